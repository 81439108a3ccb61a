package dev.plimsoll.internal.columnar;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.kernels.Masks;
import dev.plimsoll.kernels.internal.ByteArrays;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A growing vector that owns its rows. Appended vectors must have the layout of its type. */
public final class VectorBuilder {
  private static final int MAX_ARRAY_LENGTH = Integer.MAX_VALUE - 64;
  private static final long[] NO_LONGS = {};

  /** A string this short is copied as two words, which beats a call to copy its exact length. */
  private static final int SHORT_BYTES = 16;

  private static final int SHORT_LIST = 8;

  private final DataType type;
  private final Layout layout;
  private final List<VectorBuilder> children = new ArrayList<>();
  private int size;
  private int capacity;

  /** Raw values, spans or low words. */
  private long[] longs = NO_LONGS;

  private long[] high = NO_LONGS;

  /** Made at the first NULL. The bits of rows still to come are set. */
  private long @Nullable [] presence;

  private byte[] heap = {};
  private int heapSize;

  public VectorBuilder(DataType type) {
    this(type, 0);
  }

  public VectorBuilder(DataType type, int expectedRows) {
    this.type = type;
    this.layout = type.layout();
    for (Field field : type.fields()) {
      children.add(new VectorBuilder(field.type()));
    }
    reserve(expectedRows);
  }

  public DataType type() {
    return type;
  }

  public int size() {
    return size;
  }

  /** Returns the builder of a list's elements (0) or of a struct's member. */
  public VectorBuilder child(int index) {
    return children.get(index);
  }

  @CanIgnoreReturnValue
  public VectorBuilder appendNull() {
    reserve(1);
    if (layout == Layout.STRUCT) {
      children.forEach(VectorBuilder::appendNull);
    } else {
      longs[size] = 0;
    }
    markNull(size++);
    return this;
  }

  @CanIgnoreReturnValue
  public VectorBuilder appendRaw(long raw) {
    reserve(1);
    longs[size++] = raw;
    return this;
  }

  @CanIgnoreReturnValue
  public VectorBuilder appendDouble(double value) {
    return appendRaw(Double.doubleToRawLongBits(value));
  }

  /** Appends an interval's bits, or the unscaled value of a decimal of either layout. */
  @CanIgnoreReturnValue
  public VectorBuilder appendWide(Int128 value) {
    appendRaw(value.low());
    if (layout == Layout.WIDE) {
      high[size - 1] = value.high();
    }
    return this;
  }

  @CanIgnoreReturnValue
  public VectorBuilder appendBytes(byte[] source, int offset, int length) {
    reserveHeap(length);
    System.arraycopy(source, offset, heap, heapSize, length);
    heapSize += length;
    return appendRaw(Span.of(heapSize - length, length));
  }

  @CanIgnoreReturnValue
  public VectorBuilder appendString(String value) {
    byte[] bytes = value.getBytes(StandardCharsets.UTF_8);
    return appendBytes(bytes, 0, bytes.length);
  }

  /** Appends the list made of the last {@code length} rows of the element builder. */
  @CanIgnoreReturnValue
  public VectorBuilder endList(int length) {
    return appendRaw(Span.of(child(0).size - length, length));
  }

  /** Appends the struct made of the last row of each member's builder. */
  @CanIgnoreReturnValue
  public VectorBuilder endStruct() {
    reserve(1);
    size++;
    return this;
  }

  @CanIgnoreReturnValue
  public VectorBuilder append(Vector source, int row) {
    if (Vector.isNullAt(source, row)) {
      return appendNull();
    }
    return switch (layout) {
      case FIXED_WIDTH -> appendRaw(((FixedWidthVector) source).longs()[row]);
      case WIDE -> appendWide(((WideVector) source).get(row));
      case BYTES -> {
        BytesVector bytes = (BytesVector) source;
        yield appendBytes(bytes.heap(), bytes.offset(row), bytes.length(row));
      }
      case LIST -> {
        ListVector list = (ListVector) source;
        child(0).appendRange(list.elements(), list.offset(row), list.length(row));
        yield endList(list.length(row));
      }
      case STRUCT -> {
        for (int member = 0; member < children.size(); member++) {
          child(member).append(((StructVector) source).members().get(member), row);
        }
        yield endStruct();
      }
    };
  }

  @CanIgnoreReturnValue
  public VectorBuilder appendRange(Vector source, int from, int count) {
    reserve(count);
    if (source instanceof StructVector struct) {
      if (struct.presence() != null) {
        for (int i = 0; i < count; i++) {
          append(source, from + i);
        }
        return this;
      }
      for (int member = 0; member < children.size(); member++) {
        child(member).appendRange(struct.members().get(member), from, count);
      }
      size += count;
      return this;
    }
    System.arraycopy(words(source), from, longs, size, count);
    if (source instanceof WideVector wide) {
      System.arraycopy(wide.high(), from, high, size, count);
    }
    long[] present = source.presence();
    if (present != null) {
      markNulls(present, from, from + count);
    }
    return finishRows(source, count);
  }

  /** Appends the rows {@code rows[from]} to {@code rows[from + count - 1]}. */
  @CanIgnoreReturnValue
  public VectorBuilder appendRows(Vector source, int[] rows, int from, int count) {
    reserve(count);
    if (source instanceof StructVector struct) {
      return appendStructs(struct, rows, from, count);
    }
    pick(words(source), rows, from, count, longs, size);
    if (source instanceof WideVector wide) {
      pick(wide.high(), rows, from, count, high, size);
    }
    long[] present = source.presence();
    if (present != null) {
      markNulls(present, rows, from, count);
    }
    return finishRows(source, count);
  }

  /** Goes member by member between the NULLs. */
  private VectorBuilder appendStructs(StructVector source, int[] rows, int from, int count) {
    for (int at = from, end = from + count; at < end; at++) {
      int first = at;
      while (at < end && !source.isNull(rows[at])) {
        at++;
      }
      for (int member = 0; at > first && member < children.size(); member++) {
        child(member).appendRows(source.members().get(member), rows, first, at - first);
      }
      size += at - first;
      if (at < end) {
        appendNull();
      }
    }
    return this;
  }

  /** Returns what {@link #longs} takes of a vector other than a struct. */
  private static long[] words(Vector source) {
    return switch (source) {
      case FixedWidthVector values -> values.longs();
      case BytesVector bytes -> bytes.spans();
      case WideVector wide -> wide.low();
      default -> ((ListVector) source).spans();
    };
  }

  private static void pick(long[] values, int[] rows, int from, int count, long[] out, int at) {
    for (int i = 0; i < count; i++) {
      out[at + i] = values[rows[from + i]];
    }
  }

  private void markNulls(long[] present, int from, int to) {
    for (int row = from; row < to; row = (row | 63) + 1) {
      long inRange = (-1L << row) & Masks.lastWord(Math.min(to, (row | 63) + 1));
      for (long absent = ~present[row >>> 6] & inRange; absent != 0; absent &= absent - 1) {
        markNull(size + (row & -64) + Long.numberOfTrailingZeros(absent) - from);
      }
    }
  }

  private void markNulls(long[] present, int[] rows, int from, int count) {
    for (int i = 0; i < count; i++) {
      if (!Masks.get(present, rows[from + i])) {
        markNull(size + i);
      }
    }
  }

  /** Counts rows whose raw values were just copied. Spans still point into the source. */
  private VectorBuilder finishRows(Vector source, int count) {
    if (source instanceof BytesVector bytes) {
      adoptBytes(bytes.heap(), size, size + count);
    } else if (source instanceof ListVector lists) {
      adoptElements(lists.elements(), size, size + count);
    }
    size += count;
    return this;
  }

  /** Puts the lists end to end. Short ones that lie apart are picked together. */
  private void adoptElements(Vector source, int from, int to) {
    if (presence != null) {
      Span.clearAbsent(longs, presence, from, to);
    }
    VectorBuilder elements = child(0);
    int first = elements.size;
    long total = Span.totalLength(longs, from, to);
    if (total > elements.capacity - first) {
      elements.grow(total);
    }
    int start = Span.startIfAdjacent(longs, from, to);
    if (start >= 0) {
      elements.appendRange(source, start, (int) total);
    } else if (total <= (long) SHORT_LIST * (to - from)) {
      elements.appendRows(source, Span.positions(longs, from, to, (int) total), 0, (int) total);
    } else {
      for (int row = from; row < to; row++) {
        if (Span.length(longs[row]) > 0) {
          elements.appendRange(source, Span.offset(longs[row]), Span.length(longs[row]));
        }
      }
    }
    Span.layEndToEnd(longs, from, to, first);
  }

  /** Puts the strings end to end. If they already lie so, one copy moves them all. */
  private void adoptBytes(byte[] source, int from, int to) {
    if (presence != null) {
      Span.clearAbsent(longs, presence, from, to);
    }
    long total = Span.totalLength(longs, from, to);
    reserveHeap(total + SHORT_BYTES);
    int start = Span.startIfAdjacent(longs, from, to);
    if (start < 0) {
      copyEach(source, longs, from, to, heap, heapSize);
    } else {
      System.arraycopy(source, start, heap, heapSize, (int) total);
      Span.layEndToEnd(longs, from, to, heapSize);
    }
    heapSize += (int) total;
  }

  private static void copyEach(
      byte[] source, long[] spans, int from, int to, byte[] target, int start) {
    int at = start;
    for (int row = from; row < to; row++) {
      int offset = Span.offset(spans[row]);
      int length = Span.length(spans[row]);
      if (length <= SHORT_BYTES && offset <= source.length - SHORT_BYTES) {
        ByteArrays.setLong(target, at, ByteArrays.getLong(source, offset));
        ByteArrays.setLong(target, at + 8, ByteArrays.getLong(source, offset + 8));
      } else {
        System.arraycopy(source, offset, target, at, length);
      }
      spans[row] = Span.of(at, length);
      at += length;
    }
  }

  /** Makes room for a multiple of the strings so far, which spares growing step by step. */
  public void expectStrings(double factor) {
    reserveHeap((long) Math.min(heapSize * factor, MAX_ARRAY_LENGTH) - heapSize);
  }

  private void reserveHeap(long bytes) {
    if (bytes > heap.length - heapSize) {
      heap = Arrays.copyOf(heap, grown(heap.length, heapSize + bytes));
    }
  }

  /**
   * Returns the rows so far, without copying. Appending leaves the result intact; {@link #clear}
   * does not.
   */
  public Vector build() {
    return switch (layout) {
      case FIXED_WIDTH -> new FixedWidthVector(type, size, presence, longs);
      case WIDE -> new WideVector(type, size, presence, high, longs);
      case BYTES -> new BytesVector(type, size, presence, longs, heap);
      case LIST -> new ListVector(type, size, presence, longs, child(0).build());
      case STRUCT ->
          new StructVector(
              type, size, presence, children.stream().map(VectorBuilder::build).toList());
    };
  }

  /** Forgets the rows and keeps the room. */
  public void clear() {
    size = 0;
    heapSize = 0;
    presence = null;
    children.forEach(VectorBuilder::clear);
  }

  /** Returns about how many bytes the rows take, without the room for more. */
  public long usedBytes() {
    long bytes = (layout == Layout.WIDE ? 2L : 1L) * Long.BYTES * size + heapSize;
    for (VectorBuilder child : children) {
      bytes += child.usedBytes();
    }
    return bytes;
  }

  public long retainedBytes() {
    return Vectors.retainedBytes(build());
  }

  private void markNull(int row) {
    if (presence == null) {
      presence = padPresence(NO_LONGS);
    }
    Masks.clear(presence, row);
  }

  private long[] padPresence(long[] words) {
    long[] padded = Arrays.copyOf(words, Masks.words(capacity));
    Arrays.fill(padded, words.length, padded.length, -1L);
    return padded;
  }

  private void reserve(int rows) {
    if (rows > capacity - size) {
      grow(rows);
    }
  }

  private void grow(long rows) {
    capacity = grown(capacity, size + rows);
    if (layout != Layout.STRUCT) {
      longs = Arrays.copyOf(longs, capacity);
    }
    if (layout == Layout.WIDE) {
      high = Arrays.copyOf(high, capacity);
    }
    if (presence != null) {
      presence = padPresence(presence);
    }
  }

  private int grown(int current, long needed) {
    if (needed > MAX_ARRAY_LENGTH) {
      throw new PlimsollException(
          ErrorCode.LIMIT_EXCEEDED, "A run of " + type + " values is too large: the limit is 2 GB");
    }
    return Math.clamp(2L * current, (int) needed, MAX_ARRAY_LENGTH);
  }
}
