package dev.plimsoll.internal.formats.arrow;

import dev.plimsoll.internal.columnar.BytesVector;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.ListVector;
import dev.plimsoll.internal.columnar.Span;
import dev.plimsoll.internal.columnar.StructVector;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.WideVector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.formats.GrowableBytes;
import dev.plimsoll.internal.formats.arrow.ArrowType.Kind;
import dev.plimsoll.internal.text.UuidText;
import dev.plimsoll.kernels.LaneFormat;
import dev.plimsoll.kernels.Masks;
import dev.plimsoll.kernels.internal.ByteArrays;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Gathers the buffers of one array. What lies under a NULL is overwritten, so no stale value leaks.
 */
final class ArrayEncoder {
  private static final int SHORT_STRING = 2 * Long.BYTES;

  final ArrowType type;
  final List<ArrayEncoder> children = new ArrayList<>();

  int length;
  int nulls;

  private final Bits validity = new Bits();
  private final Bits booleans = new Bits();
  private final GrowableBytes values = new GrowableBytes();
  private final GrowableBytes data = new GrowableBytes();

  ArrayEncoder(ArrowType type) {
    this.type = type;

    for (ArrowType child : type.storedChildren()) {
      children.add(new ArrayEncoder(child));
    }
    clear();
  }

  void clear() {
    length = 0;
    nulls = 0;
    validity.clear();
    booleans.clear();
    values.clear();
    data.clear();
    if (type.kind() == Kind.BYTES || type.kind() == Kind.LIST) {
      values.zeros(Integer.BYTES);
    }
    children.forEach(ArrayEncoder::clear);
  }

  long bytes() {
    long bytes = (long) values.size() + data.size() + length / 4;
    for (ArrayEncoder child : children) {
      bytes += child.bytes();
    }
    return bytes;
  }

  /**
   * Returns one of the array's buffers. A bitmap is first written to {@code scratch}, which is
   * empty.
   */
  GrowableBytes buffer(int index, GrowableBytes scratch) {
    if (index > 0 && type.kind() != Kind.BOOLEAN) {
      return index == 1 ? values : data;
    }
    if (index > 0 || nulls > 0) {
      (index == 0 ? validity : booleans).writeTo(scratch);
    }
    return scratch;
  }

  void append(Vector vector, int from, int count, Workspace workspace) {
    if (count == 0) {
      return;
    }
    long[] presence = vector.presence();
    long[] present =
        presence == null
            ? workspace.mask(count, true)
            : Masks.slice(presence, from, count, workspace.mask(count));
    int start = values.size();
    switch (type.kind()) {
      case NULL -> Masks.fill(present, count, false);
      case BOOLEAN ->
          appendBooleans(((FixedWidthVector) vector).longs(), from, count, present, workspace);
      case FIXED_WIDTH ->
          values.put(type.format(), ((FixedWidthVector) vector).longs(), from, count);
      case LONG_DECIMAL, MONTHS_DAYS_NANOS ->
          values.put(LaneFormat.INT64, wordPairs(vector, from, count, workspace), 0, 2 * count);

      case FIXED_BYTES -> appendUuids((BytesVector) vector, from, count);
      case BYTES -> appendStrings((BytesVector) vector, from, count, workspace);
      case LIST, FIXED_LIST -> appendLists((ListVector) vector, from, count, workspace);
      case STRUCT -> {
        for (int i = 0; i < children.size(); i++) {
          Vector member = ((StructVector) vector).members().get(i);
          if (presence == null) {
            children.get(i).append(member, from, count, workspace);
          } else {
            Vector part = Vectors.slice(member, from, count, workspace);
            children
                .get(i)
                .append(
                    part.withPresence(Vectors.present(part, present, workspace)),
                    0,
                    count,
                    workspace);
          }
        }
      }
      default -> throw new IllegalStateException(type.kind() + " is never written");
    }
    int absent = count - Masks.count(present, count);
    if (absent > 0 && (type.kind() == Kind.FIXED_WIDTH || type.rowBytes() == 16)) {
      fillAbsent(start, present, count);
    }
    validity.append(present, count);
    length = Math.addExact(length, count);
    nulls += absent;
  }

  private void fillAbsent(int start, long[] present, int count) {
    int width = (int) type.rowBytes();
    for (int word = 0; word < Masks.words(count); word++) {
      for (long bits = ~present[word]; bits != 0; bits &= bits - 1) {
        int row = 64 * word + Long.numberOfTrailingZeros(bits);
        if (row < count) {
          Arrays.fill(values.array(), start + row * width, start + (row + 1) * width, (byte) 0);
        }
      }
    }
  }

  private void appendBooleans(
      long[] longs, int from, int count, long[] present, Workspace workspace) {
    long[] bits = workspace.mask(count, false);
    for (int row = 0; row < count; row++) {
      bits[row >>> 6] |= (longs[from + row] & 1) << row;
    }
    booleans.append(Masks.and(bits, present, count, bits), count);
  }

  private long[] wordPairs(Vector vector, int from, int count, Workspace workspace) {
    long[] pairs = workspace.longs(2 * count);
    WideVector wide = vector instanceof WideVector it ? it : null;
    long[] low = wide != null ? wide.low() : ((FixedWidthVector) vector).longs();
    boolean decimal = type.kind() == Kind.LONG_DECIMAL;
    for (int row = 0; row < count; row++) {
      long high = wide != null ? wide.high()[from + row] : low[from + row] >> 63;
      pairs[2 * row] = decimal ? low[from + row] : Long.rotateLeft(high, 32);
      pairs[2 * row + 1] = decimal ? high : low[from + row];
    }
    return pairs;
  }

  private void appendUuids(BytesVector uuids, int from, int count) {
    int at = values.extend((long) count * UuidText.BYTES);
    for (int row = from; row < from + count; row++, at += UuidText.BYTES) {
      if (!uuids.isNull(row)) {
        UuidText.toBytes(uuids.heap(), uuids.offset(row), values.array(), at);
      }
    }
  }

  private void appendStrings(BytesVector strings, int from, int count, Workspace workspace) {
    long[] ends = workspace.longs(count);
    long[] spans = strings.spans();
    int first = Span.offset(spans[from]);
    int start = data.size();
    long size = 0;
    boolean consecutive = true;
    for (int i = 0; i < count; i++) {
      long span = spans[from + i];
      consecutive &= Span.offset(span) == first + size;
      size += strings.isNull(from + i) ? 0 : Span.length(span);
      ends[i] = start + size;
    }
    int at = data.extend(size);
    if (consecutive) {
      System.arraycopy(strings.heap(), first, data.array(), at, (int) size);
    } else {
      for (int i = 0; i < count; at = (int) ends[i++]) {
        copyForward(
            strings.heap(), Span.offset(spans[from + i]), data.array(), at, (int) ends[i] - at);
      }
    }
    values.put(LaneFormat.INT32, ends, 0, count);
  }

  /**
   * Copies a fixed length, which is faster. It may write past the end, which the next string
   * overwrites.
   */
  private static void copyForward(byte[] source, int from, byte[] target, int to, int length) {
    if (length <= SHORT_STRING
        && from <= source.length - SHORT_STRING
        && to <= target.length - SHORT_STRING) {
      ByteArrays.setLong(target, to, ByteArrays.getLong(source, from));
      ByteArrays.setLong(target, to + Long.BYTES, ByteArrays.getLong(source, from + Long.BYTES));
    } else {
      System.arraycopy(source, from, target, to, length);
    }
  }

  /** Lists that follow each other in their elements are appended as one run. */
  private void appendLists(ListVector lists, int from, int count, Workspace workspace) {
    ArrayEncoder child = children.getFirst();
    boolean fixed = type.kind() == Kind.FIXED_LIST;
    Vector filler = null;
    int runStart = 0;
    int runEnd = 0;
    for (int row = from; row < from + count; row++) {
      boolean absent = lists.isNull(row);
      if (absent ? fixed : lists.length(row) > 0 && lists.offset(row) != runEnd) {
        child.append(lists.elements(), runStart, runEnd - runStart, workspace);
        runStart = lists.offset(row);
        runEnd = runStart;
      }
      if (!absent) {
        runEnd += lists.length(row);
      } else if (fixed) {
        filler =
            filler != null
                ? filler
                : Vectors.nulls(child.type.type(), type.type().length(), workspace);
        child.append(filler, 0, filler.size(), workspace);
      }
      if (!fixed) {
        values.put(LaneFormat.INT32, Math.addExact(child.length, runEnd - runStart));
      }
    }
    child.append(lists.elements(), runStart, runEnd - runStart, workspace);
  }

  private static final class Bits {
    private long[] words = {};
    private int size;

    void clear() {
      Arrays.fill(words, 0, Masks.words(size), 0);
      size = 0;
    }

    /** Appends a mask that has no bits past its last row. */
    void append(long[] mask, int count) {
      int needed = Masks.words(size + count) + 1;
      if (needed > words.length) {
        words = Arrays.copyOf(words, Math.max(needed, 2 * words.length));
      }
      for (int word = 0, at = size >>> 6; word < Masks.words(count); word++, at++) {
        words[at] |= mask[word] << size;
        words[at + 1] |= mask[word] >>> 1 >>> ~size;
      }
      size += count;
    }

    void writeTo(GrowableBytes out) {
      out.put(LaneFormat.INT64, words, 0, Masks.words(size));
    }
  }
}
