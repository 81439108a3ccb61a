package dev.plimsoll.internal.exec.hash;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.CanIgnoreReturnValue;
import dev.plimsoll.internal.columnar.DictionaryColumn;
import dev.plimsoll.internal.columnar.EncodedColumn;
import dev.plimsoll.internal.columnar.EntryCache;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Layout;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.kernels.internal.OutOfLine;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the ids of batches' keys in one {@link GroupHashTable}, for one thread. If all keys have
 * dictionaries, it looks up each combination of entries once.
 */
public final class BatchKeys {
  /** With more entries, hashing a number costs no more than a miss in the cache of entries. */
  private static final int MAX_FIXED_WIDTH_ENTRIES = 1 << 15;

  private static final int MAX_BATCHES_BEFORE_RUNS = 32;

  private final GroupHashTable table;
  private final List<Integer> positions;
  private final EntryCache idOfEntry = new EntryCache();

  /**
   * Looking for runs decodes the keys, so each failure in a row puts off the next try for longer.
   */
  private int failures;

  private int batchesBeforeRuns;

  public BatchKeys(GroupHashTable table, List<Integer> positions) {
    this.table = table;
    this.positions = positions;
  }

  /** Returns the id of each selected row, giving new keys the next ids. Others get any id, or 0. */
  @CanIgnoreReturnValue
  public int[] insert(Batch batch, Workspace workspace) {
    List<DictionaryColumn> coded = dictionaries(batch);
    return coded == null
        ? table.insert(source(batch), batch.size(), batch.selection(), workspace)
        : idOfEntry.lookUp(
            coded,
            batch.selection(),
            (rows, count) -> insert(batch, rows, count, workspace),
            workspace);
  }

  /** Returns the ids of some rows, and decodes no others. */
  public int[] insert(Batch batch, int[] rows, int count, Workspace workspace) {
    return table.insert(pick(batch, rows, count, workspace), count, workspace);
  }

  /**
   * Only reads the table. A row that is not selected, or whose key is absent, gets any id, or 0.
   */
  public int[] find(Batch batch, Workspace workspace) {
    List<DictionaryColumn> coded = dictionaries(batch);
    return coded == null
        ? orZero(
            table.lookup(columns(batch), batch.size(), batch.selection(), workspace), batch.size())
        : idOfEntry.lookUp(
            coded,
            batch.selection(),
            (rows, count) ->
                orZero(table.lookup(pick(batch, rows, count, workspace), count, workspace), count),
            workspace);
  }

  private static int[] orZero(int[] ids, int count) {
    for (int i = 0; i < count; i++) {
      ids[i] = Math.max(ids[i], 0);
    }
    return ids;
  }

  /**
   * Returns where each run of identical keys starts, and then the size, or null if there are more
   * than {@code most} runs.
   */
  public int @Nullable [] runs(Batch batch, int most) {
    if (batchesBeforeRuns > 0) {
      batchesBeforeRuns--;
      return null;
    }
    int[] starts = findRuns(batch, most);
    failures = starts == null ? Math.min(failures + 1, MAX_BATCHES_BEFORE_RUNS) : 0;
    batchesBeforeRuns = failures - 1;
    return starts;
  }

  private int @Nullable [] findRuns(Batch batch, int most) {
    // A key's run is searched once, however many runs of the other keys it spans.
    int[] ends = new int[positions.size()];
    int[] starts = new int[most + 1];
    int runs = 0;
    for (int from = 0; from < batch.size(); starts[++runs] = from) {
      if (runs == most) {
        return null;
      }
      int end = batch.size();
      for (int key = 0; key < ends.length; key++) {
        if (ends[key] <= from) {
          DictionaryColumn coded = batch.dictionary(positions.get(key));
          ends[key] =
              coded != null
                  ? coded.runEnd(from)
                  : Vectors.runEnd(batch.column(positions.get(key)), from);
        }
        end = Math.min(end, ends[key]);
      }
      from = end;
    }
    return Arrays.copyOf(starts, runs + 1);
  }

  public long retainedBytes() {
    return idOfEntry.retainedBytes();
  }

  /** Returns the keys as codes, if all have them and looking up entries pays. */
  private @Nullable List<DictionaryColumn> dictionaries(Batch batch) {
    List<DictionaryColumn> keys = new ArrayList<>();
    for (int key = 0; key < positions.size(); key++) {
      DictionaryColumn coded = dictionary(batch, key);
      if (coded == null
          || (coded.entries() instanceof FixedWidthVector
              && coded.entries().size() > MAX_FIXED_WIDTH_ENTRIES)) {
        return null;
      }
      keys.add(coded);
    }
    return idOfEntry.pays(keys) ? keys : null;
  }

  private KeySource source(Batch batch) {
    return new KeySource() {
      @Override
      public Vector column(int key) {
        return batch.column(positions.get(key));
      }

      @Override
      public int @Nullable [] offsets(int key, long first, int last) {
        EncodedColumn encoded = batch.encoded(positions.get(key));
        // Decoding only the selected rows is quicker if they are few.
        return encoded == null || batch.selectedCount() < batch.size() / 4
            ? null
            : OutOfLine.<int @Nullable []>get(() -> encoded.offsets(first, last));
      }
    };
  }

  /** Unlike the batch, it does not load a fixed-width key to find out. */
  private @Nullable DictionaryColumn dictionary(Batch batch, int key) {
    if (table.type(key).layout() != Layout.FIXED_WIDTH) {
      return batch.dictionary(positions.get(key));
    }
    EncodedColumn encoded = batch.encoded(positions.get(key));
    return encoded == null ? null : encoded.asDictionary();
  }

  private Vector[] columns(Batch batch) {
    Vector[] keys = new Vector[positions.size()];
    for (int key = 0; key < keys.length; key++) {
      keys[key] = batch.column(positions.get(key));
    }
    return keys;
  }

  private Vector[] pick(Batch batch, int[] rows, int count, Workspace workspace) {
    Vector[] keys = new Vector[positions.size()];
    for (int key = 0; key < keys.length; key++) {
      DictionaryColumn coded = batch.dictionary(positions.get(key));
      keys[key] =
          coded != null
              ? coded.gather(rows, count, workspace).decode(workspace)
              : Vectors.gather(batch.column(positions.get(key)), rows, count, workspace);
    }
    return keys;
  }
}
