package dev.plimsoll.internal.exec.hash;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.DictionaryColumn;
import dev.plimsoll.internal.columnar.EntryCache;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.exec.Execution;
import dev.plimsoll.internal.sort.RowSorter;
import dev.plimsoll.kernels.Masks;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * The hash table of a join's build side. Threads build it together, and the rows of one key form a
 * chain.
 */
public final class JoinHashTable {

  private static final int SAMPLED_ROWS = 128;
  private static final int LONGEST_WALK = 1024;

  /** With up to this many rows, each thread remembers the chains of hashed keys that it has met. */
  private static final int MEMO_ROWS = 1 << 15;

  /** The keys as they were given, and as they are indexed. */
  private final Vector[] written;

  private final Vector[] keys;
  private final KeyEncoder encoder;
  private final CodeTable table;
  private final @Nullable CodeBloomFilter filter;
  private final @Nullable KeyRangeBitmap bitmap;
  private final int[] next;

  /**
   * Set in the rare case that two keys share a hash: the table then indexes the keys' ids in this
   * one.
   */
  private final @Nullable GroupHashTable ids;

  private final boolean repeats;

  private JoinHashTable(
      Vector[] written,
      Vector[] keys,
      long[] wanted,
      @Nullable GroupHashTable ids,
      Execution execution) {
    this.written = written;
    this.keys = keys;
    this.ids = ids;
    int rows = keys[0].size();
    encoder = encoderOf(keys, execution);
    table = new CodeTable(rows, encoder.codeLimit());
    boolean mostlyFull = table.isDirect() && rows > encoder.codeLimit() / 2;
    bitmap =
        !mostlyFull && encoder instanceof KeyEncoder.Packed packed
            ? bitmapOf(keys, packed, execution)
            : null;
    filter = table.isDirect() || bitmap != null ? null : new CodeBloomFilter(rows);
    next = new int[rows];
    repeats = new ChainBuilder(table, filter, next).build(keys, encoder, wanted, execution);
  }

  private static KeyEncoder encoderOf(Vector[] keys, Execution execution) {
    KeyEncoder first = KeyEncoder.forKeys(keys, keys[0].size());
    if (first instanceof SuffixEncoder suffixes) {
      AtomicBoolean covers = new AtomicBoolean(true);
      ChainBuilder.forEachPiece(
          keys,
          execution,
          (slice, _, count, workspace) -> {
            if (covers.get() && !suffixes.covers(slice, count, workspace)) {
              covers.set(false);
            }
          });
      return covers.get() ? suffixes : new KeyEncoder.Hashed();
    }
    return first instanceof KeyEncoder.Packed
        ? first.covering(
            Arrays.stream(keys)
                .map(key -> KeyHashing.extremes(asSigned(key), execution))
                .toArray(Vector[]::new),
            2)
        : first;
  }

  /**
   * A packed code counts from the least raw value in signed order, whatever the key's own order is.
   */
  private static Vector asSigned(Vector key) {
    return new FixedWidthVector(
        DataType.BIGINT, key.size(), key.presence(), ((FixedWidthVector) key).longs());
  }

  /**
   * Builds a bitmap on the key with the widest range. One of several keys must reject most values
   * by itself.
   */
  private static @Nullable KeyRangeBitmap bitmapOf(
      Vector[] keys, KeyEncoder.Packed encoder, Execution execution) {
    int widest = 0;
    for (int key = 1; key < keys.length; key++) {
      widest = encoder.width(key) > encoder.width(widest) ? key : widest;
    }
    long range = encoder.width(widest) + 1;
    if (!KeyRangeBitmap.suits(keys[0].size(), range)) {
      return null;
    }
    KeyRangeBitmap bitmap = new KeyRangeBitmap(keys, widest, range, execution.workers());
    return keys.length == 1 || bitmap.count() < range / 8 ? bitmap : null;
  }

  /** Indexes the rows of the mask {@code wanted}, by one or more keys. */
  public static JoinHashTable of(Vector[] keys, long[] wanted, Execution execution) {
    JoinHashTable index = new JoinHashTable(keys, keys, wanted, null, execution);
    if (!index.chainsMixKeys(execution)) {
      return index;
    }
    int rows = keys[0].size();
    GroupHashTable ids = new GroupHashTable(Arrays.stream(keys).map(Vector::type).toList());
    Workspace workspace = Workspace.unpooled();
    Vector[] exact = {KeyHashing.longsOf(ids.insert(keys, rows, workspace), rows, workspace)};
    return new JoinHashTable(keys, exact, wanted, ids, execution);
  }

  private boolean chainsMixKeys(Execution execution) {
    AtomicBoolean mixed = new AtomicBoolean();
    if (repeats && !encoder.isExact()) {
      ChainBuilder.forEachPiece(
          keys,
          execution,
          (slice, first, count, workspace) -> {
            int[] followers = workspace.ints(count);
            System.arraycopy(next, first, followers, 0, count);
            if (!Masks.isEmpty(
                KeyHashing.mismatches(slice, keys, followers, count, workspace), count)) {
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

  /** Returns about how many rows follow a row in its chain, on average over all rows. */
  public int typicalChainLength() {
    int step = Math.ceilDiv(next.length, SAMPLED_ROWS);
    long followers = 0;
    for (int first = 0; first < next.length; first += step) {
      for (int row = next[first], walked = 0;
          row >= 0 && walked < LONGEST_WALK;
          row = next[row], walked++) {
        followers++;
      }
    }
    return (int) (followers / Math.ceilDiv(next.length, step));
  }

  /** Returns the start of its own chain for each row of a mask of indexed rows. */
  public FixedWidthVector chainHeads(long[] selection, Execution execution) {
    long[] heads = new long[next.length];
    ChainBuilder.forEachPiece(
        written,
        execution,
        (slice, first, count, workspace) -> {
          int[] rows = workspace.ints(count);
          int[] found = workspace.ints(count);
          long[] wanted = Masks.slice(selection, first, count, workspace.mask(count));
          for (int i = newReader().find(slice, count, wanted, rows, found, workspace) - 1;
              i >= 0;
              i--) {
            heads[first + rows[i]] = found[i];
          }
        });
    return new FixedWidthVector(DataType.BIGINT, heads.length, null, heads);
  }

  /** Returns whether no row follows this one in its chain. */
  public boolean endsChain(int row) {
    return next[row] < 0;
  }

  /**
   * Moves each head one row along its chain, drops those at the end, and returns how many remain.
   */
  public int advance(int[] rows, int[] heads, int count) {
    for (int i = 0; i < count; i++) {
      heads[i] = next[heads[i]];
    }
    return dropMisses(rows, heads, count);
  }

  /** Takes the entries whose head is -1 out of both arrays, and returns how many remain. */
  public static int dropMisses(int[] rows, int[] heads, int count) {
    if (!KeyHashing.anyNegative(heads, count)) {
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

  /** Returns a reader for one thread. */
  public Reader newReader() {
    return new Reader();
  }

  /** Probes for one thread, and bypasses the filter while it rejects few rows. */
  public final class Reader {
    /** After a batch that the filter mostly let through, this many go without it. */
    private static final int UNFILTERED_BATCHES = 15;

    private int unfiltered;

    /** For each dictionary entry: one more than the start of its chain, or 0. */
    private final EntryCache headOfEntry = new EntryCache();

    /** The keys that have been looked up, and for each the start of its chain or -1. */
    private @Nullable GroupHashTable memo;

    private int[] headOfMemo = {};
    private boolean remembers =
        written.length > 1 && !encoder.isExact() && next.length <= MEMO_ROWS;

    private Reader() {}

    /**
     * Looks up the selected rows where they are, and returns the mask of those that have a chain.
     * Writes the start of each one's chain to {@code heads}, and any row for the others.
     */
    public long[] findInPlace(
        Vector[] wanted, int size, long[] selection, int[] heads, Workspace workspace) {
      long[] found = workspace.mask(size, false);
      int selected = Masks.count(selection, size);
      if (2 * selected >= size && tryFindEach(wanted, size, selection, heads, workspace)) {
        if (!KeyHashing.anyNegative(heads, size)) {
          return selection;
        }
        return Masks.andNot(selection, takeMisses(heads, size, found), size, found);
      }
      int[] rows = workspace.ints(size);
      int[] starts = workspace.ints(size);
      int count = find(wanted, size, selection, rows, starts, workspace);
      if (count == size) {
        System.arraycopy(starts, 0, heads, 0, size);
        return selection;
      }
      Arrays.fill(heads, 0, size, 0);
      for (int i = 0; i < count; i++) {
        heads[rows[i]] = starts[i];
        Masks.set(found, rows[i]);
      }
      return found;
    }

    /** Returns whether a number is looked up by hashing, rather than as an index. */
    public boolean hashes() {
      return !table.isDirect();
    }

    /** Like {@link #findInPlace}, once for each entry. Returns null if that would not pay. */
    public long @Nullable [] tryFindInPlace(
        DictionaryColumn key, long[] selection, int[] heads, Workspace workspace) {
      int size = key.size();
      if (2 * Masks.count(selection, size) < size || !headOfEntry.pays(List.of(key))) {
        return null;
      }
      findByEntry(key, selection, heads, workspace);
      long[] misses = takeMisses(heads, size, workspace.mask(size));
      return Masks.andNot(selection, misses, size, misses);
    }

    /** Writes each selected row's chain, or -1, if that takes no hashing. */
    private boolean tryFindEach(
        Vector[] wanted, int size, long[] selection, int[] heads, Workspace workspace) {
      if (wanted.length > 1) {
        return remembers && tryRecall(wanted, size, selection, heads, workspace);
      }
      if (wanted[0] instanceof FixedWidthVector key
          && key.presence() == null
          && ids == null
          && table.isDirect()
          && (bitmap == null || next.length <= MEMO_ROWS)
          && encoder instanceof KeyEncoder.Packed packed) {
        if (table.findRawValues(key.longs(), packed.start(0), packed.width(0), size, heads)
            == Found.DECLINED) {
          table.find(encoder.encode(wanted, size, workspace), size, heads, workspace);
        }
        return true;
      }
      DictionaryColumn coded = DictionaryColumn.of(wanted[0]);
      if (coded == null || !headOfEntry.pays(List.of(coded))) {
        return false;
      }
      findByEntry(coded, selection, heads, workspace);
      return true;
    }

    private boolean tryRecall(
        Vector[] wanted, int size, long[] selection, int[] heads, Workspace workspace) {
      GroupHashTable met =
          memo != null
              ? memo
              : new GroupHashTable(Arrays.stream(wanted).map(Vector::type).toList());
      int known = met.size();
      int[] numbers = met.insert(wanted, size, selection, workspace);
      remembers = met.size() <= 2 * next.length + Batch.DEFAULT_ROWS;
      memo = remembers ? met : null;
      if (!remembers) {
        return false;
      }
      int fresh = met.size() - known;
      if (fresh > 0) {
        if (headOfMemo.length < met.size()) {
          headOfMemo = Arrays.copyOf(headOfMemo, 2 * met.size());
        }
        Arrays.fill(headOfMemo, known, met.size(), -1);
        Vector[] sought = KeyHashing.slice(met.keys(), known, fresh, workspace);
        int[] rows = workspace.ints(fresh);
        for (int i = findAll(sought, fresh, rows, heads, workspace) - 1; i >= 0; i--) {
          headOfMemo[known + rows[i]] = heads[i];
        }
      }
      int[] remembered = headOfMemo;
      for (int row = 0; row < size; row++) {
        heads[row] = remembered[numbers[row]];
      }
      return true;
    }

    /** Turns each -1 into 0, and writes the mask of those rows. */
    private static long[] takeMisses(int[] heads, int size, long[] misses) {
      for (int first = 0; first < size; first += Long.SIZE) {
        long word = 0;
        for (int row = Math.min(size, first + Long.SIZE) - 1; row >= first; row--) {
          word = word << 1 | heads[row] >>> 31;
        }
        misses[first >>> 6] = word;
      }
      for (int row = 0; row < size; row++) {
        heads[row] = Math.max(heads[row], 0);
      }
      return misses;
    }

    /**
     * Looks up the selected rows. Writes those that have a chain to {@code rows} and the start of
     * each chain to {@code heads}, and returns how many there are.
     */
    public int find(
        Vector[] wanted, int size, long[] selection, int[] rows, int[] heads, Workspace workspace) {
      long[] candidates = selection;
      if (bitmap != null && ids == null && isFiltering()) {
        candidates = bitmap.select(wanted, selection, workspace);
        noteFiltered(Masks.count(selection, size), Masks.count(candidates, size));
      }
      return findSelected(wanted, size, candidates, rows, heads, workspace);
    }

    /** Returns the mask of the selected rows that may have a chain. */
    public long[] filter(Vector[] wanted, int size, long[] selection, Workspace workspace) {
      if (bitmap != null && ids == null) {
        return bitmap.select(wanted, selection, workspace);
      }
      int[] rows = workspace.ints(size);
      long[] found = workspace.mask(size, false);
      for (int i = find(wanted, size, selection, rows, workspace.ints(size), workspace) - 1;
          i >= 0;
          i--) {
        Masks.set(found, rows[i]);
      }
      return found;
    }

    private boolean isFiltering() {
      unfiltered = Math.max(-1, unfiltered - 1);
      return unfiltered < 0;
    }

    private void noteFiltered(int tested, int passed) {
      unfiltered = passed > tested - tested / 8 ? UNFILTERED_BATCHES : 0;
    }

    private int findSelected(
        Vector[] wanted, int size, long[] selection, int[] rows, int[] heads, Workspace workspace) {
      int selectedCount = Masks.count(selection, size);
      // Probing a few unselected rows, such as a table's deleted ones, costs less than compacting
      // the batch.
      boolean dense = selectedCount >= size - size / 8;
      int count = dense ? size : selectedCount;
      int[] selected = dense ? rows : workspace.ints(size);
      if (!dense) {
        Masks.toRows(selection, size, selected);
      }
      Vector[] picked = dense ? wanted : KeyHashing.gather(wanted, selected, count, workspace);
      DictionaryColumn coded = picked.length == 1 ? DictionaryColumn.of(picked[0]) : null;
      int found;
      if (coded != null && headOfEntry.pays(List.of(coded))) {
        findByEntry(coded, workspace.mask(count, true), heads, workspace);
        RowSorter.number(rows, count);
        found = dropMisses(rows, heads, count);
      } else {
        found = findAll(picked, count, rows, heads, workspace);
      }
      for (int i = 0; !dense && i < found; i++) {
        rows[i] = selected[rows[i]];
      }
      for (int i = 0; selectedCount < count && i < found; i++) {
        heads[i] = Masks.get(selection, rows[i]) ? heads[i] : -1;
      }
      return selectedCount < count ? dropMisses(rows, heads, found) : found;
    }

    private void findByEntry(
        DictionaryColumn key, long[] selection, int[] heads, Workspace workspace) {
      int count = key.size();
      int[] known =
          headOfEntry.lookUp(
              key,
              selection,
              (firsts, fresh) -> {
                Vector[] sought = {key.gather(firsts, fresh, workspace).decode(workspace)};
                int[] rows = workspace.ints(fresh);
                int[] found = workspace.ints(fresh);
                Arrays.fill(found, 0, fresh, 0);
                for (int i = findAll(sought, fresh, rows, heads, workspace) - 1; i >= 0; i--) {
                  found[rows[i]] = heads[i] + 1;
                }
                return found;
              },
              workspace);
      for (int i = 0; i < count; i++) {
        heads[i] = known[i] - 1;
      }
    }

    private int findAll(Vector[] wanted, int count, int[] rows, int[] heads, Workspace workspace) {
      Vector[] coded =
          ids == null
              ? wanted
              : new Vector[] {
                KeyHashing.longsOf(ids.lookup(wanted, count, workspace), count, workspace)
              };
      int found = findCodes(encoder.encode(coded, count, workspace), count, rows, heads, workspace);
      return encoder.isExact() ? found : dropCollisions(coded, rows, heads, found, workspace);
    }

    private int findCodes(long[] codes, int count, int[] rows, int[] heads, Workspace workspace) {
      if (filter == null || !isFiltering()) {
        table.find(codes, count, heads, workspace);
        for (int i = 0; i < count; i++) {
          rows[i] = i;
        }
        return dropMisses(rows, heads, count);
      }
      int passed = filter.select(codes, count, rows, workspace);
      noteFiltered(count, passed);
      table.find(Vectors.gather(codes, rows, passed, workspace), passed, heads, workspace);
      return dropMisses(rows, heads, passed);
    }

    private int dropCollisions(
        Vector[] wanted, int[] rows, int[] heads, int count, Workspace workspace) {
      long[] wrong =
          KeyHashing.mismatches(
              KeyHashing.gather(wanted, rows, count, workspace), keys, heads, count, workspace);
      for (int i = Masks.next(wrong, 0, count); i >= 0; i = Masks.next(wrong, i + 1, count)) {
        heads[i] = -1;
      }
      return dropMisses(rows, heads, count);
    }
  }
}
