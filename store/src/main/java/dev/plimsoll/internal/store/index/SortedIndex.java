package dev.plimsoll.internal.store.index;

import dev.plimsoll.internal.columnar.Layout;
import dev.plimsoll.internal.columnar.Span;
import dev.plimsoll.internal.columnar.ValueOrder;
import dev.plimsoll.internal.domain.Domain;
import dev.plimsoll.internal.domain.Key;
import dev.plimsoll.internal.formats.io.Input;
import dev.plimsoll.internal.store.file.CheckedFile;
import dev.plimsoll.internal.store.file.Section;
import dev.plimsoll.internal.store.file.SectionWriter;
import dev.plimsoll.internal.store.log.StoredColumn;
import dev.plimsoll.kernels.LaneFormat;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * A btree or a bitmap index: the distinct keys as a packed tree of two levels, and each key's rows,
 * as a list or as a bitmap. NULL's rows follow the last key's.
 */
final class SortedIndex implements IndexPart {
  static final IndexType BTREE = new Type("btree", false, 128);
  static final IndexType BITMAP = new Type("bitmap", true, 8);
  static final int LEAF_KEYS = 512;

  // The file's sections, in the order in which SortedIndexWriter writes them.
  private static final int KEY_COUNT = 0;
  private static final int KEYS = 1;
  private static final int KEY_OFFSETS = 2;
  private static final int ROOT_KEYS = 3;
  private static final int ROOT_OFFSETS = 4;
  private static final int STARTS = 5;
  private static final int POSTINGS = 6;
  private static final int BITMAP_OFFSETS = 7;

  /** Up to here, sorting rows costs less than the buffers of a bitmap's bulk writer. */
  private static final int FEW_ROWS = 1024;

  private static final int MAX_GUESSED_BYTES = 64 << 10;

  private record Type(String name, boolean bitmaps, int rowCost) implements IndexType {
    @Override
    public void validate(List<StoredColumn> columns, Map<String, String> options) {
      IndexType.super.validate(columns.subList(0, 1), options);
      columns.forEach(IndexType::requireScalar);
    }

    @Override
    public void write(List<IndexedColumn> columns, Map<String, String> options, SectionWriter out) {
      SortedIndexWriter.write(columns, bitmaps, out);
    }

    @Override
    public IndexPart open(
        CheckedFile file, List<StoredColumn> columns, Map<String, String> options, int rows) {
      return new SortedIndex(file, columns, bitmaps, rows);
    }
  }

  /** One level of the tree. */
  private interface Keys {
    /**
     * Returns the first position from {@code low} up to {@code high} whose key is not below the
     * given one.
     */
    int search(Key key, int low, int high);

    Key get(int position);

    /** Writes a number for each of some keys, which is the same for equal keys. */
    void fingerprints(int from, int count, long[] out, int at);
  }

  /**
   * One copy of a node costs less than reading its keys one by one, above all before the code is
   * compiled.
   */
  private record LongKeys(Section keys) implements Keys {
    @Override
    public int search(Key key, int low, int high) {
      return low + position(copy(low, high), key);
    }

    @Override
    public Key get(int position) {
      return new Key.FixedWidth(keys.getLong(position));
    }

    @Override
    public void fingerprints(int from, int count, long[] out, int at) {
      LaneFormat.INT64.widen(
          keys.slice((long) from * Long.BYTES, (long) count * Long.BYTES), 0, out, at, count);
    }

    long[] copy(int low, int high) {
      long[] node = new long[high - low];
      fingerprints(low, node.length, node, 0);
      return node;
    }

    static int position(long[] node, Key key) {
      int found = Arrays.binarySearch(node, ((Key.FixedWidth) key).key());
      return found >= 0 ? found : -found - 1;
    }
  }

  /** The keys of a small fragment, which every lookup in its table searches. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record HeldKeys(long[] keys) implements Keys {
    @Override
    public int search(Key key, int low, int high) {
      return Math.clamp(LongKeys.position(keys, key), low, high);
    }

    @Override
    public Key get(int position) {
      return new Key.FixedWidth(keys[position]);
    }

    @Override
    public void fingerprints(int from, int count, long[] out, int at) {
      System.arraycopy(keys, from, out, at, count);
    }
  }

  private record StringKeys(Section keys, Section offsets) implements Keys {
    @Override
    public int search(Key key, int low, int high) {
      byte[] bytes = IndexedColumn.bytes(key);
      int from = low;
      for (int to = high; from < to; ) {
        int middle = (from + to) >>> 1;
        int start = offsets.getInt(middle);
        int length = Math.min(offsets.getInt(middle + 1L) - start, bytes.length);
        if (Arrays.compareUnsigned(keys.copy(start, length).array(), bytes) < 0) {
          from = middle + 1;
        } else {
          to = middle;
        }
      }
      return from;
    }

    @Override
    public Key get(int position) {
      int start = offsets.getInt(position);
      return new Key.Bytes(keys.copy(start, (long) offsets.getInt(position + 1L) - start).array());
    }

    @Override
    public void fingerprints(int from, int count, long[] out, int at) {
      ByteBuffer ends = offsets.copy((long) from * Integer.BYTES, (count + 1L) * Integer.BYTES);
      int first = ends.getInt();
      byte[] heap = keys.copy(first, (long) ends.getInt(count * Integer.BYTES) - first).array();
      for (int i = 0, start = first; i < count; i++) {
        int end = ends.getInt();
        out[at + i] = ValueOrder.hashBytes(heap, Span.of(start - first, end - start));
        start = end;
      }
    }
  }

  private final int fragmentRows;
  private final int distinct;
  private final boolean composite;
  private final Keys leaves;
  private final ToIntFunction<Key> root;
  private final Section starts;
  private final Section postings;
  private final @Nullable Section bitmapOffsets;

  /** In a remote file, the sections that are in the order of the keys. */
  private final List<Section> ordered;

  SortedIndex(CheckedFile file, List<StoredColumn> columns, boolean bitmaps, int fragmentRows) {
    this.ordered =
        file.isRemote() ? sections(file, KEYS, KEY_OFFSETS, STARTS, POSTINGS) : List.of();
    if (file.isRemote()) {
      file.prefetch(
          sections(file, KEY_COUNT, ROOT_KEYS, ROOT_OFFSETS).stream()
              .map(section -> new Input.Range(section.offset(), section.length()))
              .toList());
    }
    this.composite = columns.size() > 1;
    this.fragmentRows = fragmentRows;
    this.distinct = Objects.checkIndex(Section.of(file, KEY_COUNT).getInt(0), fragmentRows + 1);
    if (!composite && columns.getFirst().type().layout() == Layout.FIXED_WIDTH) {
      long[] firstKeys =
          new LongKeys(Section.of(file, ROOT_KEYS)).copy(0, Math.ceilDiv(distinct, LEAF_KEYS));
      LongKeys stored = new LongKeys(Section.of(file, KEYS));
      this.leaves = distinct <= LEAF_KEYS ? new HeldKeys(stored.copy(0, distinct)) : stored;
      this.root = key -> LongKeys.position(firstKeys, key);
    } else {
      this.leaves = new StringKeys(Section.of(file, KEYS), Section.of(file, KEY_OFFSETS));
      Keys firstKeys = new StringKeys(Section.of(file, ROOT_KEYS), Section.of(file, ROOT_OFFSETS));
      this.root = key -> firstKeys.search(key, 0, Math.ceilDiv(distinct, LEAF_KEYS));
    }
    this.starts = Section.of(file, STARTS);
    this.postings = Section.of(file, POSTINGS);
    this.bitmapOffsets = bitmaps ? Section.of(file, BITMAP_OFFSETS) : null;
  }

  @Override
  public Probe probe(Domain domain) {
    return probe(List.of(domain));
  }

  @Override
  public Probe probe(List<Domain> domains) {
    Domain domain = domains.getFirst();
    List<int[]> runs = new ArrayList<>();
    for (Domain.Range range : composite ? CompositeKey.ranges(domains) : domain.ranges()) {
      int from = range.from() == null ? 0 : find(range.from());
      int to = range.to() == null ? distinct : findFrom(from, range.to());
      if (from < to) {
        runs.add(new int[] {from, to});
      }
    }
    if (!composite && domain.hasNull()) {
      runs.add(new int[] {distinct, distinct + 1});
    }
    int count = 0;
    for (int[] run : runs) {
      count += starts.getInt(run[1]) - starts.getInt(run[0]);
    }
    int total = Objects.checkIndex(count, fragmentRows + 1);
    return new Probe(
        count, () -> bitmapOffsets == null ? listed(runs, total) : united(runs, bitmapOffsets));
  }

  /** Returns how many keys there are. They have positions from 0, in ascending order. */
  int size() {
    return distinct;
  }

  Key key(int position) {
    return leaves.get(position);
  }

  void fingerprints(int from, int count, long[] out, int at) {
    leaves.fingerprints(from, count, out, at);
  }

  boolean hasNull(int position) {
    return composite && CompositeKey.hasNull(key(position));
  }

  /** Returns how many rows have the keys from one position up to another. */
  int rowCount(int from, int to) {
    return starts.getInt(to) - starts.getInt(from);
  }

  /** Returns one of the rows that have a key, in a btree. */
  int row(int position, int nth) {
    return Objects.checkIndex(postings.getInt((long) starts.getInt(position) + nth), fragmentRows);
  }

  /** Returns the position of the first key that is not below the given one. */
  int find(Key key) {
    int leaf = root.applyAsInt(key);
    if (!ordered.isEmpty() && distinct > 0) {
      prefetch(Math.max(0, leaf - 1));
    }
    return leaf == 0
        ? 0
        : leaves.search(key, (leaf - 1) * LEAF_KEYS, Math.min(distinct, leaf * LEAF_KEYS));
  }

  /**
   * Asks at once for a leaf and all that a lookup reads after it. Where entries vary in size, their
   * place is interpolated.
   */
  private void prefetch(int leaf) {
    List<Input.Range> ranges = new ArrayList<>();
    for (Section section : ordered) {
      double leafBytes = (double) section.length() * LEAF_KEYS / Math.max(1, distinct);
      if (leafBytes > 0 && leafBytes < MAX_GUESSED_BYTES) {
        ranges.add(
            new Input.Range(
                section.offset() + (long) ((leaf - 0.1) * leafBytes), (long) (1.2 * leafBytes)));
      }
    }
    starts.file().prefetch(ranges);
    // If a guess was wrong, the true keys and rows still come together.
    int low = leaf * LEAF_KEYS;
    int high = Math.min(distinct, low + LEAF_KEYS + 2);
    if (leaves instanceof StringKeys strings) {
      prefetch(strings.keys, strings.offsets.getInt(low), strings.offsets.getInt(high));
    }
    if (bitmapOffsets == null) {
      prefetch(
          postings,
          (long) starts.getInt(low) * Integer.BYTES,
          (long) starts.getInt(high) * Integer.BYTES);
    }
  }

  private static void prefetch(Section section, long from, long to) {
    if (to - from < MAX_GUESSED_BYTES) {
      section.file().prefetch(List.of(new Input.Range(section.offset() + from, to - from)));
    }
  }

  private static List<Section> sections(CheckedFile file, int... numbers) {
    return IntStream.of(numbers).mapToObj(number -> Section.of(file, number)).toList();
  }

  /** A lookup's range mostly ends within a key or two of its start. */
  private int findFrom(int start, Key key) {
    int near = Math.min(distinct, start + 2);
    int found = leaves.search(key, start, near);
    return found < near || near == distinct ? found : find(key);
  }

  private RoaringBitmap listed(List<int[]> runs, int count) {
    int[] rows = new int[count];
    int filled = 0;
    for (int[] run : runs) {
      long first = starts.getInt(run[0]);
      int length = starts.getInt(run[1]) - (int) first;
      postings
          .copy(first * Integer.BYTES, (long) length * Integer.BYTES)
          .asIntBuffer()
          .get(rows, filled, length);
      filled += length;
    }
    for (int row : rows) {
      Objects.checkIndex(row, fragmentRows);
    }
    if (count > FEW_ROWS) {
      return RoaringBitmap.bitmapOfUnordered(rows);
    }
    Arrays.sort(rows);
    return RoaringBitmap.bitmapOf(rows);
  }

  private RoaringBitmap united(List<int[]> runs, Section offsets) {
    return RoaringBitmap.or(
        runs.stream()
            .flatMapToInt(run -> IntStream.range(run[0], run[1]))
            .mapToObj(
                key ->
                    postings.bitmap(
                        offsets.getInt(key),
                        (long) offsets.getInt(key + 1L) - offsets.getInt(key),
                        fragmentRows))
            .iterator());
  }
}
