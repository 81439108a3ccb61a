package dev.plimsoll.internal.function;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.ValueOrder;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.kernels.LaneOrder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds values among a list's elements, by the one equality. An integer equals a float only if it
 * does so exactly.
 */
final class Elements {
  private static final int LONGEST_SCAN = 16;

  private final Vector elements;
  private final int from;
  private final int to;

  /** For a long list, a hash table of each distinct value's first index plus one. */
  private final int @Nullable [] table;

  /** Prepares for many searches in a list argument. */
  Elements(Row row, int argument) {
    elements = row.elements(argument);
    from = row.start(argument);
    to = row.end(argument);
    int[] slots =
        to - from <= LONGEST_SCAN
            ? null
            : new int[(int) Math.min(Integer.highestOneBit(to - from) * 4L, 1 << 30)];
    for (int i = to - 1; slots != null && i >= from; i--) {
      slots[slot(slots, elements, i)] = i + 1;
    }
    table = slots;
  }

  /** Returns the index among the elements of the first that equals a value, or -1. */
  int indexOf(Vector values, int index) {
    return table == null
        ? scan(elements, from, to, values, index)
        : table[slot(table, values, index)] - 1;
  }

  private int slot(int[] slots, Vector values, int index) {
    long hash =
        values.type().isInteger() && !values.isNull(index)
            ? LaneOrder.FLOAT.hash(Loops.lane(approximate(values, index)))
            : ValueOrder.hash(values, index);
    int slot = (int) hash & (slots.length - 1);
    while (slots[slot] != 0 && !equal(elements, slots[slot] - 1, values, index)) {
      slot = (slot + 1) & (slots.length - 1);
    }
    return slot;
  }

  /** Searches once, without a table. */
  static int scan(Vector elements, int from, int to, Vector values, int index) {
    for (int i = from; i < to; i++) {
      if (equal(elements, i, values, index)) {
        return i;
      }
    }
    return -1;
  }

  /**
   * Returns the type in which a value of one type is compared with one of another, or null if they
   * cannot be.
   */
  static @Nullable DataType comparedAs(Argument side, Argument other) {
    DataType type = side.type();
    DataType otherType = other.type();
    if (type.isFloat() ? otherType.isNumeric() : type.isInteger() && otherType.isFloat()) {
      return type;
    }
    return type.id() == TypeId.DECIMAL && otherType.isFloat()
        ? otherType
        : Coercions.commonType(List.of(side, other));
  }

  private static boolean equal(Vector left, int leftIndex, Vector right, int rightIndex) {
    if (left.type().isFloat() == right.type().isFloat()
        || left.isNull(leftIndex)
        || right.isNull(rightIndex)) {
      return ValueOrder.compare(left, leftIndex, right, rightIndex) == 0;
    }
    if (left.type().isFloat()) {
      return equal(right, rightIndex, left, leftIndex);
    }
    long magnitude = DecimalMath.abs(DecimalMath.unscaled(left, leftIndex)).low();
    boolean isDouble =
        64 - Long.numberOfLeadingZeros(magnitude) - Long.numberOfTrailingZeros(magnitude)
            <= Double.PRECISION;
    return isDouble && approximate(left, leftIndex) == Loops.real(Loops.lanes(right)[rightIndex]);
  }

  /** Returns an integer as a DOUBLE, which is exact if there is such a DOUBLE. */
  private static double approximate(Vector integers, int index) {
    long lane = Loops.lanes(integers)[index];
    return lane < 0 && integers.type().isUnsigned() ? 2 * (double) (lane >>> 1) : (double) lane;
  }
}
