package dev.plimsoll.internal.domain;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.BytesVector;
import dev.plimsoll.internal.columnar.CompressedText;
import dev.plimsoll.internal.columnar.DictionaryColumn;
import dev.plimsoll.internal.columnar.EncodedColumn;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.FlatColumn;
import dev.plimsoll.internal.columnar.Int128;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.WideVector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.kernels.LaneOrder;
import dev.plimsoll.kernels.Masks;
import dev.plimsoll.kernels.internal.ByteArrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Tests the rows of vectors against one domain. Each thread has its own. */
public final class DomainMatcher {
  /** Up to here, one kernel pass for each range beats a look-up for each row. */
  private static final int MAX_KERNEL_PASSES = 3;

  /** The same, beside a search for each row. */
  private static final int MAX_UNSEARCHED_RANGES = 8;

  private static final int MAX_MEMBER_SPAN = 1 << 18;
  private static final int ROWS_PER_PICKED_ROW = 32;

  private static final Key LEAST = new Key.FixedWidth(Long.MIN_VALUE);

  private final Domain domain;
  private final List<Domain.Range> ranges;
  private long @Nullable [] firstLongKeys;
  private long @Nullable [] lastLongKeys;
  private byte @Nullable [] members;
  private @Nullable RangeSearch search;
  private boolean triedListing;
  private @Nullable ListedStrings listed;
  private @Nullable StringEdges stringEdges;

  private @Nullable MatchingCodes matchingCodes;

  public DomainMatcher(Domain domain) {
    this.domain = domain;
    this.ranges = domain.ranges();
  }

  /** Returns the mask of those of {@code rows} that are in the domain. */
  public long[] select(Vector vector, long[] rows, Workspace workspace) {
    long[] present = Vectors.present(vector, rows, workspace);
    long[] out = workspace.mask(vector.size(), domain.hasAllValues());
    DictionaryColumn coded = DictionaryColumn.of(vector);
    if (testsValues() && (coded == null || !trySelectCodes(coded, out, workspace))) {
      selectValues(vector, present, out, workspace);
    }
    return withNulls(out, present, rows, vector.size(), workspace);
  }

  private boolean testsValues() {
    return domain.hasValues() && !domain.hasAllValues();
  }

  /** Sets the bits of the matching {@code rows} in an empty mask, and perhaps those of others. */
  private void selectValues(Vector vector, long[] rows, long[] out, Workspace workspace) {
    if (vector instanceof FixedWidthVector longs) {
      selectLongs(longs, out, workspace);
      return;
    }
    ListedStrings few = vector instanceof BytesVector ? listed() : null;
    if (few != null) {
      few.select((BytesVector) vector, rows, out);
      return;
    }
    int size = vector.size();
    long[] open = rows;
    if (vector instanceof WideVector wide) {
      FixedWidthVector keys = NarrowKeys.of(wide, workspace);
      open = NarrowKeys.saturated(keys, rows, workspace);
      selectLongs(keys, out, workspace);
      Masks.andNot(out, open, size, out);
    }
    for (int row = Masks.next(open, 0, size); row >= 0; row = Masks.next(open, row + 1, size)) {
      out[row >>> 6] |= (contains(vector, row) ? 1L : 0L) << row;
    }
  }

  /** Returns the batch's selected rows that are in the domain, decoding only if that is needed. */
  public long[] select(Batch batch, int column, Workspace workspace) {
    long[] inPlace = trySelect(batch.encoded(column), batch.selection(), workspace);
    return inPlace != null ? inPlace : select(batch.column(column), batch.selection(), workspace);
  }

  /**
   * Like {@link #select(Vector, long[], Workspace)}, without decoding. Returns null if the column
   * should be decoded.
   */
  public long @Nullable [] trySelect(
      @Nullable EncodedColumn column, long[] rows, Workspace workspace) {
    if (column == null) {
      return null;
    }
    long[] present = column.present(rows, workspace);
    long[] out = workspace.mask(column.size(), domain.hasAllValues());
    return !testsValues()
            || (column instanceof DictionaryColumn coded
                ? trySelectCodes(coded, out, workspace)
                : column instanceof CompressedText text
                    ? stringEdges().trySelect(text, out, workspace)
                    : trySelectRanges(column, out, workspace))
        ? withNulls(out, present, rows, column.size(), workspace)
        : null;
  }

  private boolean trySelectRanges(EncodedColumn column, long[] out, Workspace workspace) {
    Domain.Range first = ranges.getFirst();
    // Each pass over a flat column reads all its bytes from memory again.
    if (ranges.size() > (column instanceof FlatColumn ? 1 : MAX_KERNEL_PASSES)
        || !(first.from() instanceof Key.FixedWidth || first.to() instanceof Key.FixedWidth)) {
      return false;
    }
    long[] matches = ranges.size() == 1 ? out : workspace.mask(column.size());
    for (Domain.Range range : ranges) {
      if (!column.trySelect(range.firstLongKey(), range.lastLongKey(), matches, workspace)) {
        return false;
      }
      if (ranges.size() > 1) {
        Masks.or(out, matches, column.size(), out);
      }
    }
    return true;
  }

  private boolean trySelectCodes(DictionaryColumn column, long[] out, Workspace workspace) {
    if (matchingCodes == null || !matchingCodes.isOf(column.entries())) {
      matchingCodes = new MatchingCodes(column.entries(), MAX_KERNEL_PASSES);
    }
    return matchingCodes.trySelect(
        column, entries -> matches(entries, Workspace.unpooled()), out, workspace);
  }

  /** Returns the mask of the rows in the domain, for a vector without NULLs. */
  private long[] matches(Vector values, Workspace workspace) {
    long[] out = workspace.mask(values.size(), false);
    selectValues(values, workspace.mask(values.size(), true), out, workspace);
    return out;
  }

  /** Keeps the matches that are present, and adds the other rows if NULL matches. */
  private long[] withNulls(
      long[] matches, long[] present, long[] rows, int size, Workspace workspace) {
    Masks.and(matches, present, size, matches);
    return domain.hasNull()
        ? Masks.or(matches, Masks.andNot(rows, present, size, workspace.mask(size)), size, matches)
        : matches;
  }

  private void selectLongs(FixedWidthVector vector, long[] out, Workspace workspace) {
    if (firstLongKeys == null || lastLongKeys == null) {
      List<Domain.Range> narrow =
          ranges.stream()
              .map(range -> new Domain.Range(narrow(range.from()), narrow(range.to())))
              .filter(
                  range -> !Objects.equals(range.from(), range.to()) && !LEAST.equals(range.to()))
              .toList();
      firstLongKeys = narrow.stream().mapToLong(Domain.Range::firstLongKey).toArray();
      lastLongKeys = narrow.stream().mapToLong(Domain.Range::lastLongKey).toArray();
      members =
          vector.type().order() == LaneOrder.SIGNED ? members(firstLongKeys, lastLongKeys) : null;
      if (members == null && narrow.size() > MAX_UNSEARCHED_RANGES) {
        search = new RangeSearch(vector.type().order(), firstLongKeys, lastLongKeys);
      }
    }
    if (search != null) {
      search.select(vector.longs(), vector.size(), out, workspace);
    } else if (members == null) {
      workspace
          .kernels()
          .inRanges(
              vector.type().order(),
              vector.longs(),
              firstLongKeys,
              lastLongKeys,
              vector.size(),
              out);
    } else {
      int size = vector.size();
      pack(
          lookUp(members, vector.longs(), size, workspace.bytes(64 * Masks.words(size))),
          0,
          size,
          out);
      keepBetween(
          firstLongKeys[0],
          lastLongKeys[lastLongKeys.length - 1],
          vector.longs(),
          size,
          out,
          workspace);
    }
  }

  /** See {@link NarrowKeys}. */
  private static @Nullable Key narrow(@Nullable Key key) {
    return key instanceof Key.Wide(Int128 wide)
        ? new Key.FixedWidth(NarrowKeys.narrow(wide.high(), wide.low()))
        : key;
  }

  /**
   * Returns 1 for each key in the domain, by its low bits, if there are several ranges and they lie
   * close together.
   */
  private static byte @Nullable [] members(long[] firstKeys, long[] lastKeys) {
    long span =
        firstKeys.length <= MAX_KERNEL_PASSES ? -1 : lastKeys[lastKeys.length - 1] - firstKeys[0];
    if (span < 0 || span >= MAX_MEMBER_SPAN) {
      return null;
    }
    byte[] members = new byte[2 * Integer.highestOneBit((int) span)];
    for (int i = 0; i < firstKeys.length; i++) {
      for (long step = lastKeys[i] - firstKeys[i]; step >= 0; step--) {
        members[(int) (firstKeys[i] + step) & (members.length - 1)] = 1;
      }
    }
    return members;
  }

  /** Clears the rows of a mask whose integers lie outside a range. */
  private static void keepBetween(
      long first, long last, long[] longs, int size, long[] rows, Workspace workspace) {
    if (Masks.count(rows, size) > size / ROWS_PER_PICKED_ROW) {
      long[] inside = workspace.mask(size);
      workspace.kernels().inRange(LaneOrder.SIGNED, longs, first, last, size, inside);
      Masks.and(rows, inside, size, rows);
      return;
    }
    for (int row = Masks.next(rows, 0, size); row >= 0; row = Masks.next(rows, row + 1, size)) {
      if (longs[row] < first || longs[row] > last) {
        Masks.clear(rows, row);
      }
    }
  }

  private static byte[] lookUp(byte[] table, long[] longs, int size, byte[] out) {
    for (int row = 0; row < size; row++) {
      out[row] = table[(int) longs[row] & (table.length - 1)];
    }
    return out;
  }

  /** Makes a mask of one bit of each byte. One multiplication gathers eight of them. */
  static void pack(byte[] bytes, int bit, int size, long[] out) {
    for (int word = 0; word < Masks.words(size); word++) {
      long bits = 0;
      for (int part = 0; part < 64; part += Byte.SIZE) {
        long eight = ByteArrays.getLong(bytes, (word << 6) + part) >>> bit & 0x0101_0101_0101_0101L;
        bits |= ((eight * 0x0102_0408_1020_4080L) >>> 56) << part;
      }
      out[word] = bits;
    }
  }

  private @Nullable ListedStrings listed() {
    if (!triedListing) {
      triedListing = true;
      listed = ListedStrings.of(domain);
    }
    return listed;
  }

  private StringEdges stringEdges() {
    if (stringEdges == null) {
      stringEdges = new StringEdges(ranges);
    }
    return stringEdges;
  }

  private boolean contains(Vector vector, int row) {
    return vector instanceof BytesVector strings
        ? stringEdges().contains(strings.heap(), strings.spans()[row])
        : domain.contains(Key.of(vector, row));
  }
}
