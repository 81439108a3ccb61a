package dev.plimsoll.internal.exec.hash;

import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.exec.Execution;
import dev.plimsoll.kernels.Masks;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows that have a given key, among fixed rows. Threads build it together, and the rows
 * of one key form a chain.
 */
public final class RowIndex {

  private final Vector[] keys;
  private final KeyCoder coder;
  private final CodeTable table;
  private final @Nullable CodeFilter filter;
  private final int[] next;

  /** In the rare case that two keys share a hash, the index is of their ids in this table. */
  private final @Nullable KeyTable ids;

  private final boolean repeats;

  private RowIndex(Vector[] keys, long[] wanted, @Nullable KeyTable ids, Execution execution) {
    this.keys = keys;
    this.ids = ids;
    int rows = keys[0].size();
    coder = KeyCoder.forKeys(keys).covering(keys, rows);
    table = new CodeTable(rows, coder.codeLimit());
    filter = table.isDirect() ? null : new CodeFilter(rows, coder.codeLimit());
    next = new int[rows];
    repeats = new ChainBuilder(table, filter, next).build(keys, coder, wanted, execution);
  }

  /** Indexes the rows of the mask {@code wanted}, by one or more keys. */
  public static RowIndex of(Vector[] keys, long[] wanted, Execution execution) {
    RowIndex index = new RowIndex(keys, wanted, null, execution);
    if (!index.chainsMixKeys(execution)) {
      return index;
    }
    int rows = keys[0].size();
    KeyTable ids = new KeyTable(Arrays.stream(keys).map(Vector::type).toList());
    Workspace workspace = Workspace.unpooled();
    Vector[] exact = {KeyRows.lanesOf(ids.insert(keys, rows, workspace), rows, workspace)};
    return new RowIndex(exact, wanted, ids, execution);
  }

  private boolean chainsMixKeys(Execution execution) {
    AtomicBoolean mixed = new AtomicBoolean();
    if (repeats && !coder.isExact()) {
      ChainBuilder.forEachPiece(
          keys,
          execution,
          (slice, first, count, workspace) -> {
            int[] followers = workspace.ints(count);
            System.arraycopy(next, first, followers, 0, count);
            if (!Masks.isEmpty(
                KeyRows.mismatches(slice, keys, followers, count, workspace), count)) {
              mixed.set(true);
            }
          });
    }
    return mixed.get();
  }

  /** Returns whether some key has several rows. */
  public boolean repeats() {
    return repeats;
  }

  /** Returns, for each row, the next one of its chain or -1. Callers do not write to it. */
  public int[] chains() {
    return next;
  }

  /** Returns a reader for one thread. */
  public Reader newReader() {
    return new Reader();
  }

  /** Looks up keys, and learns whether the filter is worth asking first. */
  public final class Reader {
    /** After a batch that the filter mostly let through, this many go without it. */
    private static final int UNFILTERED_BATCHES = 15;

    private int unfiltered;

    private Reader() {}

    /**
     * Looks up the selected rows. Writes those that have a chain to {@code rows} and the start of
     * each chain to {@code heads}, and returns how many there are.
     */
    public int find(
        Vector[] wanted, int size, long[] selection, int[] rows, int[] heads, Workspace workspace) {
      int count = Masks.count(selection, size);
      boolean dense = count == size;
      int[] selected = dense ? rows : workspace.ints(size);
      if (!dense) {
        Masks.toRows(selection, size, selected);
      }
      Vector[] picked = dense ? wanted : KeyRows.gather(wanted, selected, count, workspace);
      if (ids != null) {
        picked =
            new Vector[] {KeyRows.lanesOf(ids.lookup(picked, count, workspace), count, workspace)};
      }
      int found = findCodes(coder.encode(picked, count, workspace), count, rows, heads, workspace);
      if (!coder.isExact()) {
        found = dropCollisions(picked, rows, heads, found, workspace);
      }
      for (int i = 0; !dense && i < found; i++) {
        rows[i] = selected[rows[i]];
      }
      return found;
    }

    private int findCodes(long[] codes, int count, int[] rows, int[] heads, Workspace workspace) {
      if (filter == null || unfiltered > 0) {
        unfiltered = Math.max(0, unfiltered - 1);
        table.find(codes, count, heads);
        for (int i = 0; i < count; i++) {
          rows[i] = i;
        }
        return dropMisses(rows, heads, count);
      }
      int passed = filter.select(codes, count, rows, workspace);
      unfiltered = passed > count - count / 8 ? UNFILTERED_BATCHES : 0;
      table.find(Vectors.gather(codes, rows, passed, workspace), passed, heads);
      return dropMisses(rows, heads, passed);
    }

    private int dropCollisions(
        Vector[] wanted, int[] rows, int[] heads, int count, Workspace workspace) {
      long[] wrong =
          KeyRows.mismatches(
              KeyRows.gather(wanted, rows, count, workspace), keys, heads, count, workspace);
      for (int i = Masks.next(wrong, 0, count); i >= 0; i = Masks.next(wrong, i + 1, count)) {
        heads[i] = -1;
      }
      return dropMisses(rows, heads, count);
    }

    private static int dropMisses(int[] rows, int[] heads, int count) {
      if (!KeyRows.anyNegative(heads, count)) {
        return count;
      }
      int kept = 0;
      for (int i = 0; i < count; i++) {
        int head = heads[i];
        rows[kept] = rows[i];
        heads[kept] = head;
        kept += ~head >>> 31;
      }
      return kept;
    }
  }
}
