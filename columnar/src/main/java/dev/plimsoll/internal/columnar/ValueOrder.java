package dev.plimsoll.internal.columnar;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.plimsoll.kernels.LaneOrder;
import dev.plimsoll.kernels.internal.ByteArrays;
import java.util.Arrays;
import java.util.function.IntBinaryOperator;

/**
 * Extends {@link LaneOrder} to every type: the one order, equality and hash of values.
 *
 * <p>Two vectors that meet here have the same layout, order and scale. Strings order by their
 * bytes, lists and structs member by member. NULL equals NULL and comes last; SQL's three-valued
 * logic at the top level is the caller's job.
 */
public final class ValueOrder {
  private static final long NULL_HASH = 0x6a09_e667_f3bc_c909L;
  private static final Hasher64 BYTES_HASHER = Hashing.komihash5_0();

  /** Strings up to this long are handled as two words. */
  private static final int SHORT_BYTES = 16;

  /** What tells equal values apart. Under the last two, so do the parts of an interval. */
  private enum TieBreak {
    NONE,
    SIGN_OF_ZERO,
    BITS
  }

  private ValueOrder() {}

  /** Compares by value: the zeros tie. */
  public static int compare(Vector left, int leftRow, Vector right, int rightRow) {
    return compare(left, leftRow, right, rightRow, TieBreak.NONE);
  }

  private static int compare(Vector left, int leftRow, Vector right, int rightRow, TieBreak ties) {
    if (Vector.isNullAt(left, leftRow) || Vector.isNullAt(right, rightRow)) {
      return Boolean.compare(left.isNull(leftRow), right.isNull(rightRow));
    }
    return compareValues(left, leftRow, right, rightRow, ties);
  }

  private static int compareValues(
      Vector left, int leftRow, Vector right, int rightRow, TieBreak ties) {
    return switch (left) {
      case FixedWidthVector values ->
          compareRaw(
              values.type().order(),
              values.longs()[leftRow],
              ((FixedWidthVector) right).longs()[rightRow],
              ties);
      case WideVector wide -> {
        int byValue = wideKey(wide, leftRow).compareTo(wideKey((WideVector) right, rightRow));
        yield byValue == 0 && ties != TieBreak.NONE
            ? wide.get(leftRow).compareTo(((WideVector) right).get(rightRow))
            : byValue;
      }
      case BytesVector bytes -> {
        BytesVector other = (BytesVector) right;
        yield compareBytes(
            bytes.heap(), bytes.spans()[leftRow], other.heap(), other.spans()[rightRow]);
      }
      case ListVector list -> {
        ListVector other = (ListVector) right;
        int sign =
            compareElements(
                list.elements(),
                list.offset(leftRow),
                other.elements(),
                other.offset(rightRow),
                Math.min(list.length(leftRow), other.length(rightRow)),
                ties);
        yield sign != 0 ? sign : Integer.compare(list.length(leftRow), other.length(rightRow));
      }
      case StructVector struct -> {
        int sign = 0;
        for (int i = 0; sign == 0 && i < struct.members().size(); i++) {
          sign =
              compare(
                  struct.members().get(i),
                  leftRow,
                  ((StructVector) right).members().get(i),
                  rightRow,
                  ties);
        }
        yield sign;
      }
    };
  }

  private static int compareRaw(LaneOrder order, long left, long right, TieBreak ties) {
    int byValue = order.compare(left, right);
    if (byValue != 0 || ties == TieBreak.NONE) {
      return byValue;
    }
    return ties == TieBreak.BITS
        ? Long.compare(left, right)
        : Long.compare(order.rank(left), order.rank(right));
  }

  /** Compares so many elements of two lists. */
  private static int compareElements(
      Vector left, int leftAt, Vector right, int rightAt, int count, TieBreak ties) {
    int sign = 0;
    if (left instanceof FixedWidthVector one
        && right instanceof FixedWidthVector other
        && one.presence() == null
        && other.presence() == null) {
      LaneOrder order = one.type().order();
      for (int i = 0; sign == 0 && i < count; i++) {
        sign = compareRaw(order, one.longs()[leftAt + i], other.longs()[rightAt + i], ties);
      }
    } else {
      for (int i = 0; sign == 0 && i < count; i++) {
        sign = compare(left, leftAt + i, right, rightAt + i, ties);
      }
    }
    return sign;
  }

  /**
   * Compares by value and breaks a tie, -0.0 first: a choice among equals that no row order
   * changes. NaNs still tie, so a chosen value goes through {@link Vectors#canonicalizeNans}.
   */
  public static int compareStrictly(Vector left, int leftRow, Vector right, int rightRow) {
    int byValue = compare(left, leftRow, right, rightRow, TieBreak.NONE);
    return byValue != 0 ? byValue : compare(left, leftRow, right, rightRow, TieBreak.SIGN_OF_ZERO);
  }

  /** Returns {@link #compareStrictly} for the rows of one vector, as a sort calls it. */
  public static IntBinaryOperator strictOrder(Vector vector) {
    if (vector instanceof BytesVector bytes && bytes.presence() == null) {
      byte[] heap = bytes.heap();
      long[] spans = bytes.spans();
      return (left, right) -> compareBytes(heap, spans[left], heap, spans[right]);
    }
    if (vector instanceof FixedWidthVector values && values.presence() == null) {
      LaneOrder order = values.type().order();
      long[] raw = values.longs();
      return (left, right) -> Long.compare(order.rank(raw[left]), order.rank(raw[right]));
    }
    return (left, right) -> compareStrictly(vector, left, vector, right);
  }

  /** Returns whether two rows have the same bits. */
  public static boolean identical(Vector left, int leftRow, Vector right, int rightRow) {
    return compare(left, leftRow, right, rightRow, TieBreak.BITS) == 0;
  }

  public static int compareBytes(byte[] leftHeap, long leftSpan, byte[] rightHeap, long rightSpan) {
    // Most strings differ within two words, which compare faster than the library call starts.
    for (int at = 0; at < SHORT_BYTES; at += Long.BYTES) {
      long left = word(leftHeap, Span.offset(leftSpan) + at, Span.length(leftSpan) - at);
      long right = word(rightHeap, Span.offset(rightSpan) + at, Span.length(rightSpan) - at);
      if (left != right) {
        return Long.compareUnsigned(Long.reverseBytes(left), Long.reverseBytes(right));
      }
    }
    return Arrays.compareUnsigned(
        leftHeap,
        Span.offset(leftSpan),
        Span.end(leftSpan),
        rightHeap,
        Span.offset(rightSpan),
        Span.end(rightSpan));
  }

  /**
   * Returns eight bytes of a string, padded with zeros, as a signed number that orders as they do.
   */
  public static long orderWord(byte[] heap, long span, int at) {
    return Long.reverseBytes(word(heap, Span.offset(span) + at, Span.length(span) - at))
        ^ Long.MIN_VALUE;
  }

  /** Returns the integer by which a wide value orders. */
  public static Int128 wideKey(WideVector vector, int row) {
    return vector.type().id() == TypeId.INTERVAL
        ? Interval.unpack(vector.get(row)).length()
        : vector.get(row);
  }

  /**
   * Returns a hash that is the same for equal values. It is for memory only, and may change between
   * releases.
   */
  public static long hash(Vector vector, int row) {
    if (Vector.isNullAt(vector, row)) {
      return NULL_HASH;
    }
    return switch (vector) {
      case FixedWidthVector values -> values.type().order().hash(values.longs()[row]);
      case WideVector wide -> {
        Int128 key = wideKey(wide, row);
        yield combine(LaneOrder.mix(key.high()), LaneOrder.mix(key.low()));
      }
      case BytesVector bytes -> hashBytes(bytes.heap(), bytes.spans()[row]);
      case ListVector list -> {
        long hash = list.length(row);
        for (int i = 0; i < list.length(row); i++) {
          hash = combine(hash, hash(list.elements(), list.offset(row) + i));
        }
        yield hash;
      }
      case StructVector struct -> {
        long hash = 0;
        for (Vector member : struct.members()) {
          hash = combine(hash, hash(member, row));
        }
        yield hash;
      }
    };
  }

  public static long hashBytes(byte[] heap, long span) {
    int offset = Span.offset(span);
    int length = Span.length(span);
    if (length > SHORT_BYTES) {
      return BYTES_HASHER.hashBytesToLong(heap, offset, length);
    }
    long start = LaneOrder.mix(word(heap, offset, length)) + length;
    return LaneOrder.mix(
        Long.rotateLeft(start, 32) * 0x9e37_79b9_7f4a_7c15L + word(heap, offset + 8, length - 8));
  }

  /** Returns whether {@link #compareBytes} gives 0, faster. */
  public static boolean equalBytes(
      byte[] leftHeap, long leftSpan, byte[] rightHeap, long rightSpan) {
    int length = Span.length(leftSpan);
    int left = Span.offset(leftSpan);
    int right = Span.offset(rightSpan);
    if (length != Span.length(rightSpan)) {
      return false;
    }
    if (length > SHORT_BYTES) {
      return Arrays.equals(leftHeap, left, left + length, rightHeap, right, right + length);
    }
    return word(leftHeap, left, length) == word(rightHeap, right, length)
        && word(leftHeap, left + 8, length - 8) == word(rightHeap, right + 8, length - 8);
  }

  /** Reads up to 8 of {@code length} bytes, padded with zeros, without branching on the length. */
  public static long word(byte[] heap, int offset, int length) {
    long word = ByteArrays.getPadded(heap, offset);
    int halfBits = 4 * Math.min(Math.max(length, 0), Long.BYTES);
    return word & ~(-1L << halfBits << halfBits);
  }

  /** Returns the hash of a sequence, from that of its start and that of its next value. */
  public static long combine(long start, long next) {
    return LaneOrder.mix(start + 0x243f_6a88_85a3_08d3L) + next;
  }
}
