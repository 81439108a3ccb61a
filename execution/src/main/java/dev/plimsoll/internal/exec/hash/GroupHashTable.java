package dev.plimsoll.internal.exec.hash;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.CanIgnoreReturnValue;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.EntryCache;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.exec.Execution;
import dev.plimsoll.internal.exec.parallel.ParallelRanges;
import dev.plimsoll.internal.scan.Workers;
import dev.plimsoll.kernels.Masks;
import dev.plimsoll.kernels.internal.OutOfLine;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Maps rows of keys to dense ids, from 0 up, by the one equality of values. NULL is a key like any
 * other.
 *
 * <p>One thread inserts. Once it has finished, any number may look up at once. A key vector may
 * have another type than the table's, if it has the same layout, order and scale.
 */
public final class GroupHashTable {
  private static final int BATCHES_BETWEEN_TRIES = 8;

  /** With more than one row in this many new, a {@link PerfectHashLookup} only adds work. */
  private static final int ROWS_PER_MISS = 4;

  private static final int REBUILD_ROWS = 1024;

  /** More keys seldom fit one code, and finding that out takes a table for each. */
  private static final int MAX_PACKED_KEYS = 16;

  /** Fewer keys are looked up before another thread has woken. */
  private static final int PARALLEL_KEYS = 1 << 14;

  private final KeyColumn[] stored;
  private final int expectedKeys;

  /** Set for the keys that are packed by their numbers. */
  private final @Nullable KeyNumbers[] numbers;

  private KeyEncoder encoder = new KeyEncoder.Hashed();
  private CodeTable table = new CodeTable(0, 0);
  private int size;

  /** Set while the table is direct. */
  private @Nullable DirectLookup direct;

  private Hint hint = Hint.NONE;
  private @Nullable PerfectHashLookup known;
  private int batchesBeforeTrying;

  /** Since {@link #known} was last built. */
  private long rowsSeen;

  private long rowsMissed;

  /** Creates a table for one or more keys. */
  public GroupHashTable(List<DataType> types) {
    this(types, 0);
  }

  public GroupHashTable(List<DataType> types, int expectedKeys) {
    this.expectedKeys = expectedKeys;
    stored = new KeyColumn[types.size()];
    numbers = new KeyNumbers[stored.length];
    for (int key = 0; key < stored.length; key++) {
      stored[key] = new KeyColumn(types.get(key), expectedKeys);
    }
  }

  /** What a table has learned of its keys, for another whose keys vary about as widely. */
  public static final class Hint {
    public static final Hint NONE = new Hint(null, false);

    private final KeyEncoder.@Nullable Packed ranges;
    private final boolean hashes;

    private Hint(KeyEncoder.@Nullable Packed ranges, boolean hashes) {
      this.ranges = ranges;
      this.hashes = hashes;
    }
  }

  public Hint hint() {
    return new Hint(
        table.isDirect() && encoder instanceof KeyEncoder.Packed packed ? packed : null,
        size > 0 && !encoder.isExact());
  }

  /** Takes a hint, before any row. */
  public void follow(Hint given) {
    hint = given;
  }

  DataType type(int key) {
    return stored[key].type();
  }

  /** Returns the number of ids. */
  public int size() {
    return size;
  }

  /** Returns the keys by id, with 0.0 for both zeros and one NaN, inside nested values too. */
  public Vector[] keys() {
    Vector[] keys = new Vector[stored.length];
    for (int key = 0; key < keys.length; key++) {
      keys[key] = stored[key].canonical();
    }
    return keys;
  }

  /** Keeps only the {@link #keys}: nothing can be inserted or looked up afterwards. */
  public void dropIndex() {
    table = new CodeTable(0, 0);
    direct = null;
    known = null;
    Arrays.fill(numbers, null);
  }

  public long retainedBytes() {
    long bytes = table.retainedBytes();
    for (int key = 0; key < stored.length; key++) {
      KeyNumbers numbered = numbers[key];
      bytes += stored[key].retainedBytes() + (numbered == null ? 0 : numbered.retainedBytes());
    }
    return bytes;
  }

  /**
   * Returns the id of each of {@code rows}, giving new keys the next ids. Other rows get any id, or
   * 0.
   */
  @CanIgnoreReturnValue
  public int[] insert(Vector[] keys, int size, long[] rows, Workspace workspace) {
    return insert(key -> keys[key], size, rows, workspace);
  }

  int[] insert(KeySource source, int size, long[] rows, Workspace workspace) {
    int[] ids = workspace.ints(size);
    if (OutOfLine.test(() -> tryInsertDirectly(source, size, rows, ids, workspace))) {
      return ids;
    }
    Vector[] keys = new Vector[stored.length];
    Arrays.setAll(keys, source::column);
    rowsSeen += size;
    PerfectHashLookup quick = known;
    // Looking up every row spares compacting the batch.
    Found found =
        quick == null || batchesBeforeTrying-- > 0
            ? Found.DECLINED
            : OutOfLine.get(() -> quick.find(keys, size, rows, ids, workspace));
    if (found == Found.DECLINED) {
      return OutOfLine.get(() -> idsOfRows(keys, size, rows, true, workspace));
    }
    batchesBeforeTrying = 0;
    if (found == Found.SOME) {
      OutOfLine.run(() -> insertMissed(keys, size, rows, ids, workspace));
    }
    return ids;
  }

  private boolean tryInsertDirectly(
      KeySource keys, int count, long[] rows, int[] ids, Workspace workspace) {
    if (direct == null) {
      return false;
    }
    int[] newRows = workspace.ints(count);
    int added = direct.insert(keys, count, rows, ids, size, newRows, workspace);
    append(keys, newRows, added, workspace);
    return added >= 0;
  }

  private void append(KeySource keys, int[] newRows, int added, Workspace workspace) {
    if (added > 0) {
      size += added;
      for (int key = 0; key < stored.length; key++) {
        stored[key].append(keys.column(key), newRows, added, workspace);
      }
    }
  }

  private void insertMissed(Vector[] keys, int size, long[] rows, int[] ids, Workspace workspace) {
    int[] missed = workspace.ints(size);
    int count = EntryCache.listMissing(ids, rows, size, missed);
    int[] found = insertEach(KeyHashing.gather(keys, missed, count, workspace), count, workspace);
    for (int i = 0; i < count; i++) {
      ids[missed[i]] = found[i];
    }
    rowsMissed += count;
    batchesBeforeTrying = ROWS_PER_MISS * count > size ? BATCHES_BETWEEN_TRIES : 0;
  }

  /**
   * Returns the id of every row. New keys get the next ids, but not always in the order of their
   * rows: one whose hash collides comes later.
   */
  @CanIgnoreReturnValue
  public int[] insert(Vector[] keys, int count, Workspace workspace) {
    return insert(keys, count, workspace.mask(count, true), workspace);
  }

  /** Gives keys that differ from each other and from all here the next ids, in their order. */
  public void appendDistinct(Vector[] keys, int count, Workspace workspace) {
    if (count == 0) {
      return;
    }
    int first = size;
    Vector[] coded = numberedForInsert(keys, count, workspace);
    if (lacksRoom(count) || isOutOfRange(encoder.encode(coded, count, workspace), count)) {
      coded = rebuild(keys, coded, count, workspace);
    }
    place(encoder.encode(coded, count, workspace), first, count, workspace);
    int[] rows = workspace.ints(count);
    int[] ids = workspace.ints(count);
    for (int row = 0; row < count; row++) {
      rows[row] = row;
      ids[row] = first + row;
    }
    append(key -> keys[key], rows, count, workspace);
    noteSpellings(keys, ids, count);
  }

  private Vector[] numberedForInsert(Vector[] keys, int count, Workspace workspace) {
    if (size == 0 && !hint.hashes && keys.length <= MAX_PACKED_KEYS) {
      chooseCoder(keys, count);
    }
    return numbered(keys, count, true, workspace);
  }

  private boolean lacksRoom(int count) {
    return size == 0 || size + count > table.capacity() || hasTooManyNumbers();
  }

  private boolean isOutOfRange(long[] codes, int count) {
    return encoder.hasRanges() && KeyHashing.anyNegative(codes, count);
  }

  private void noteSpellings(Vector[] keys, int[] ids, int count) {
    for (int key = 0; key < stored.length; key++) {
      stored[key].noteSpellings(keys[key], ids, count);
    }
  }

  private int[] insertEach(Vector[] keys, int count, Workspace workspace) {
    int[] ids = workspace.ints(count);
    if (count == 0) {
      return ids;
    }
    int sizeBefore = size;
    Vector[] coded = numberedForInsert(keys, count, workspace);
    // A direct table gets here only with keys outside its ranges.
    if (direct != null || lacksRoom(count)) {
      coded = rebuild(keys, coded, count, workspace);
      if (tryInsertDirectly(key -> keys[key], count, workspace.mask(count, true), ids, workspace)) {
        return ids;
      }
    }
    long[] codes = encoder.encode(coded, count, workspace);
    long[] unsure = workspace.mask(count, true);
    if (!table.find(codes, count, ids, workspace)) {
      if (isOutOfRange(codes, count)) {
        coded = rebuild(keys, coded, count, workspace);
        codes = encoder.encode(coded, count, workspace);
        Arrays.fill(ids, 0, count, -1);
      }
      addMissing(keys, codes, count, ids, unsure, workspace);
    }
    settleCollisions(keys, codes, count, ids, unsure, true, workspace);
    noteSpellings(keys, ids, count);
    if (size == sizeBefore && direct == null) {
      buildLookup();
    }
    return ids;
  }

  /** A perfect hash sees no new keys, and must be earned by many rows. */
  private void buildLookup() {
    if ((known == null || rowsMissed > rowsSeen / PerfectHashLookup.ROWS_PER_KEY)
        && stored.length == 1
        && size > 1
        && size <= PerfectHashLookup.MAX_KEYS
        && rowsSeen >= (long) PerfectHashLookup.ROWS_PER_KEY * size
        && stored[0].comparable() instanceof FixedWidthVector values) {
      known = new PerfectHashLookup(values);
      rowsSeen = 0;
      rowsMissed = 0;
    }
  }

  /**
   * Inserts the keys of other tables, and returns for each table the id here of each of its own.
   * Threads share the looking up, so only the keys that are new here are inserted in turn.
   */
  public int[][] insertAll(List<GroupHashTable> others, Execution execution) {
    int[][] ids = new int[others.size()][];
    Arrays.setAll(ids, other -> new int[others.get(other).size]);
    Workspace workspace = execution.newWorkspace();
    for (int other = 0; other < ids.length; other++) {
      Vector[] keys = others.get(other).keys();
      int[] all = ids[other];
      // Every spelling must be noted, even that of a known key.
      boolean known = !hasSpellings();
      ParallelRanges.forEach(
          execution,
          all.length > PARALLEL_KEYS ? execution.workers() : Workers.serial(),
          all.length,
          Batch.DEFAULT_ROWS,
          (_, first, count, space) -> {
            if (known) {
              int[] found = lookup(KeyHashing.slice(keys, first, count, space), count, space);
              System.arraycopy(found, 0, all, first, count);
            } else {
              Arrays.fill(all, first, first + count, -1);
            }
          });
      insertUnknown(keys, all, workspace);
    }
    return ids;
  }

  private void insertUnknown(Vector[] keys, int[] ids, Workspace workspace) {
    for (int next = 0; next < ids.length; ) {
      workspace.reset();
      int[] missed = workspace.ints(Batch.DEFAULT_ROWS);
      int count = 0;
      for (; next < ids.length && count < Batch.DEFAULT_ROWS; next++) {
        missed[count] = next;
        count += ids[next] >>> 31;
      }
      int[] found = insert(KeyHashing.gather(keys, missed, count, workspace), count, workspace);
      for (int i = 0; i < count; i++) {
        ids[missed[i]] = found[i];
      }
    }
  }

  /** Returns the id of each of {@code rows} whose key is here, and -1 for every other row. */
  public int[] lookup(Vector[] keys, int size, long[] rows, Workspace workspace) {
    return idsOfRows(keys, size, rows, false, workspace);
  }

  /** Returns the id of each row whose key is here, and -1 for the others. */
  public int[] lookup(Vector[] keys, int count, Workspace workspace) {
    int[] ids = workspace.ints(count);
    if (size == 0) {
      Arrays.fill(ids, 0, count, -1);
      return ids;
    }
    long[] codes = encoder.encode(numbered(keys, count, false, workspace), count, workspace);
    table.find(codes, count, ids, workspace);
    settleCollisions(keys, codes, count, ids, workspace.mask(count, true), false, workspace);
    return ids;
  }

  private int[] idsOfRows(
      Vector[] keys, int size, long[] rows, boolean adding, Workspace workspace) {
    if (Masks.count(rows, size) == size) {
      return adding ? insertEach(keys, size, workspace) : lookup(keys, size, workspace);
    }
    int[] positions = workspace.ints(size);
    int count = Masks.toRows(rows, size, positions);
    Vector[] picked = KeyHashing.gather(keys, positions, count, workspace);
    int[] found = adding ? insertEach(picked, count, workspace) : lookup(picked, count, workspace);
    int[] ids = workspace.ints(size);
    Arrays.fill(ids, 0, size, adding ? 0 : -1);
    for (int i = 0; i < count; i++) {
      ids[positions[i]] = found[i];
    }
    return ids;
  }

  private void chooseCoder(Vector[] keys, int count) {
    Vector[] shapes = keys.clone();
    for (int key = 0; key < keys.length; key++) {
      if (KeyNumbers.suits(keys[key], count, keys.length == 1)) {
        numbers[key] = new KeyNumbers(keys[key].type());
        shapes[key] = new FixedWidthVector(DataType.BIGINT, 0, null, new long[0]);
      }
    }
    encoder = KeyEncoder.forKeys(shapes, count);
    if (!encoder.isExact()) {
      Arrays.fill(numbers, null);
    }
  }

  /** Returns the keys as the encoder takes them. An unknown value's number is -1. */
  private Vector[] numbered(Vector[] keys, int count, boolean adding, Workspace workspace) {
    Vector[] coded = keys.clone();
    for (int key = 0; key < keys.length; key++) {
      KeyNumbers numbered = numbers[key];
      if (numbered != null) {
        coded[key] =
            KeyHashing.longsOf(
                adding
                    ? numbered.insert(keys[key], count, workspace.mask(count, true), workspace)
                    : numbered.lookup(keys[key], count, workspace),
                count,
                workspace);
      }
    }
    return coded;
  }

  private boolean hasSpellings() {
    return Arrays.stream(stored).anyMatch(KeyColumn::hasSpellings);
  }

  private boolean hasTooManyNumbers() {
    for (KeyNumbers numbered : numbers) {
      if (numbered != null && numbered.isFull()) {
        return true;
      }
    }
    return false;
  }

  /**
   * Rebuilds the encoder and the table with room for a batch, and returns the batch's keys as the
   * new encoder takes them.
   */
  private Vector[] rebuild(Vector[] keys, Vector[] coded, int count, Workspace workspace) {
    known = null;
    CodeTable old = table;
    KeyEncoder before = encoder;
    encoder =
        hasTooManyNumbers()
            ? new KeyEncoder.Hashed()
            : size == 0 && encoder instanceof KeyEncoder.Packed && hint.ranges != null
                ? hint.ranges.movedTo(coded, count)
                : encoder.covering(coded, count);
    if (!encoder.isExact()) {
      Arrays.fill(numbers, null);
    }
    boolean keepsCodes = encoder.equals(before);
    long room = Math.max(expectedKeys + (long) count, Long.highestOneBit(size + (long) count) * 2);
    table = new CodeTable(room, encoder.codeLimit());
    direct =
        table.isDirect() && encoder instanceof KeyEncoder.Packed packed && !hasSpellings()
            ? new DirectLookup(packed, table, numbers)
            : null;
    Workspace scratch = new Workspace(workspace.kernels());
    for (int first = 0; first < size; first += REBUILD_ROWS) {
      scratch.reset();
      int length = Math.min(REBUILD_ROWS, size - first);
      long[] codes =
          keepsCodes
              ? old.codesOf(first, length, scratch.longs(length))
              : encodeStored(first, length, scratch);
      place(codes, first, length, scratch);
    }
    return encoder.isExact() ? coded : keys;
  }

  /**
   * Enters the codes of distinct keys under consecutive ids. A code that is taken tries the next.
   */
  private void place(long[] codes, int firstId, int count, Workspace workspace) {
    table.readHomes(codes, count, workspace.ints(count)); // Brings the slots into the cache.
    for (int i = 0; i < count; i++) {
      while (table.findOrAdd(codes[i], firstId + i) != firstId + i) {
        codes[i]++;
      }
    }
  }

  private long[] encodeStored(int firstId, int count, Workspace workspace) {
    Vector[] keys = KeyHashing.slice(comparableKeys(), firstId, count, workspace);
    return encoder.encode(numbered(keys, count, true, workspace), count, workspace);
  }

  /** Completes the ids that are -1. A row that brings a new key is no longer unsure of its id. */
  private void addMissing(
      Vector[] keys, long[] codes, int count, int[] ids, long[] unsure, Workspace workspace) {
    int[] newRows = workspace.ints(count);
    int added = table.addMissing(codes, count, ids, size, newRows);
    append(key -> keys[key], newRows, added, workspace);
    for (int i = 0; !encoder.isExact() && i < added; i++) {
      Masks.clear(unsure, newRows[i]);
    }
  }

  /** Where a code led to the id of another key, tries the next code, until every id is right. */
  private void settleCollisions(
      Vector[] keys,
      long[] codes,
      int count,
      int[] ids,
      long[] unsure,
      boolean adding,
      Workspace workspace) {
    while (!encoder.isExact()) {
      long[] wrong = mismatches(keys, count, ids, unsure, workspace);
      if (Masks.isEmpty(wrong, count)) {
        return;
      }
      for (int row = Masks.next(wrong, 0, count);
          row >= 0;
          row = Masks.next(wrong, row + 1, count)) {
        codes[row]++;
        ids[row] = -1;
      }
      if (adding) {
        addMissing(keys, codes, count, ids, unsure, workspace);
      } else {
        table.find(codes, count, ids, workspace);
      }
    }
  }

  private long[] mismatches(Vector[] keys, int count, int[] ids, long[] rows, Workspace workspace) {
    if (2 * Masks.count(rows, count) > count) {
      return KeyHashing.mismatches(keys, comparableKeys(), ids, count, workspace);
    }
    int[] listed = workspace.ints(count);
    int length = Masks.toRows(rows, count, listed);
    int[] theirIds = workspace.ints(count);
    for (int i = 0; i < length; i++) {
      theirIds[i] = ids[listed[i]];
    }
    Vector[] picked = KeyHashing.gather(keys, listed, length, workspace);
    long[] found = KeyHashing.mismatches(picked, comparableKeys(), theirIds, length, workspace);
    long[] wrong = workspace.mask(count, false);
    for (int i = Masks.next(found, 0, length); i >= 0; i = Masks.next(found, i + 1, length)) {
      Masks.set(wrong, listed[i]);
    }
    return wrong;
  }

  private Vector[] comparableKeys() {
    Vector[] keys = new Vector[stored.length];
    for (int key = 0; key < keys.length; key++) {
      keys[key] = stored[key].comparable();
    }
    return keys;
  }
}
