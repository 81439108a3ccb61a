package dev.plimsoll.internal.function;

import dev.plimsoll.internal.columnar.BytesVector;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.ListVector;
import dev.plimsoll.internal.columnar.StructVector;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.ValueOrder;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.kernels.LaneOrder;
import dev.plimsoll.kernels.Masks;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds values among a list's elements, as {@code =} compares them. An integer equals a float only
 * if it does so exactly.
 */
public final class ElementSearch {
  private static final int LONGEST_SCAN = 16;

  private final Vector elements;
  private final int from;
  private final int to;

  /** For a long list, a hash table of each distinct value's first index plus one. */
  private final int @Nullable [] table;

  /** Prepares for many searches in a list argument. */
  public ElementSearch(Row row, int argument) {
    this(row.elements(argument), row.start(argument), row.end(argument));
  }

  public ElementSearch(Vector elements, int from, int to) {
    this.elements = elements;
    this.from = from;
    this.to = to;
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
  public int indexOf(Vector values, int index) {
    return table == null
        ? scan(elements, from, to, values, index)
        : table[slot(table, values, index)] - 1;
  }

  /** Returns whether some values can be the keys of a map: they differ, and none is NULL. */
  public static boolean areKeys(Vector values, int from, int to) {
    ElementSearch seen = new ElementSearch(values, from, to);
    return IntStream.range(from, to)
        .allMatch(i -> !values.isNull(i) && seen.indexOf(values, i) == i);
  }

  private int slot(int[] slots, Vector values, int index) {
    int slot = (int) hash(values, index) & (slots.length - 1);
    while (slots[slot] != 0 && !equal(elements, slots[slot] - 1, values, index)) {
      slot = (slot + 1) & (slots.length - 1);
    }
    return slot;
  }

  /** Searches once, without a table. */
  public static int scan(Vector elements, int from, int to, Vector values, int index) {
    if (elements instanceof FixedWidthVector own
        && values instanceof FixedWidthVector sought
        && !sought.isNull(index)
        && own.type().order() == sought.type().order()) {
      LaneOrder order = own.type().order();
      long key = order.key(sought.longs()[index]);
      for (int i = from; i < to; i++) {
        if (order.key(own.longs()[i]) == key && !own.isNull(i)) {
          return i;
        }
      }
      return -1;
    }
    if (elements instanceof BytesVector own
        && values instanceof BytesVector sought
        && !Vector.isNullAt(sought, index)) {
      long[] presence = own.presence();
      long[] spans = own.spans();
      long span = sought.spans()[index];
      for (int i = from; i < to; i++) {
        if ((presence == null || Masks.get(presence, i))
            && ValueOrder.equalBytes(own.heap(), spans[i], sought.heap(), span)) {
          return i;
        }
      }
      return -1;
    }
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
  public static @Nullable DataType comparedAs(Argument side, Argument other) {
    DataType type = side.type();
    DataType otherType = other.type();
    if (Coercions.isList(type)
        && type.isNested()
        && Coercions.isList(otherType)
        && otherType.isNested()) {
      DataType element = comparedAs(Argument.of(type.element()), Argument.of(otherType.element()));
      return element == null ? null : Coercions.withElement(type, element);
    }
    if (type.id() == TypeId.STRUCT
        && otherType.id() == TypeId.STRUCT
        && Arrays.equals(
            Coercions.places(type, otherType),
            IntStream.range(0, otherType.fields().size()).toArray())) {
      return membersComparedAs(type, otherType);
    }
    if (type.isFloat() ? otherType.isNumeric() : type.isInteger() && otherType.isFloat()) {
      return type;
    }
    return type.id() == TypeId.DECIMAL && otherType.isFloat()
        ? otherType
        : Coercions.commonType(List.of(side, other));
  }

  private static @Nullable DataType membersComparedAs(DataType struct, DataType other) {
    List<Field> fields = new ArrayList<>();
    for (Field field : struct.fields()) {
      DataType member =
          comparedAs(
              Argument.of(field.type()), Argument.of(other.fields().get(fields.size()).type()));
      if (member == null) {
        return null;
      }
      fields.add(new Field(field.name(), member));
    }
    return DataType.struct(fields);
  }

  private static boolean equal(Vector left, int leftIndex, Vector right, int rightIndex) {
    if (Vector.isNullAt(left, leftIndex) || Vector.isNullAt(right, rightIndex)) {
      return left.isNull(leftIndex) == right.isNull(rightIndex);
    }
    if (left instanceof FixedWidthVector one
        && right instanceof FixedWidthVector other
        && one.type().isFloat() != other.type().isFloat()) {
      return one.type().isFloat()
          ? equal(other, rightIndex, one, leftIndex)
          : asDouble(one, leftIndex) == other.getDouble(rightIndex);
    }
    if (left instanceof ListVector one && right instanceof ListVector other) {
      boolean same = one.length(leftIndex) == other.length(rightIndex);
      for (int i = 0; same && i < one.length(leftIndex); i++) {
        same =
            equal(
                one.elements(),
                one.offset(leftIndex) + i,
                other.elements(),
                other.offset(rightIndex) + i);
      }
      return same;
    }
    if (left instanceof StructVector one && right instanceof StructVector other) {
      boolean same = true;
      for (int i = 0; same && i < one.members().size(); i++) {
        same = equal(one.members().get(i), leftIndex, other.members().get(i), rightIndex);
      }
      return same;
    }
    return ValueOrder.compare(left, leftIndex, right, rightIndex) == 0;
  }

  /** Hashes an integer as the float that equals it, if there is one. */
  private static long hash(Vector values, int index) {
    if (Vector.isNullAt(values, index)) {
      return 0;
    }
    long hash = 1;
    if (values instanceof ListVector list) {
      for (int i = 0; i < list.length(index); i++) {
        hash = ValueOrder.combine(hash, hash(list.elements(), list.offset(index) + i));
      }
    } else if (values instanceof StructVector struct) {
      for (int i = 0; i < struct.members().size(); i++) {
        hash = ValueOrder.combine(hash, hash(struct.members().get(i), index));
      }
    } else {
      double equalFloat =
          values instanceof FixedWidthVector raw && raw.type().isInteger()
              ? asDouble(raw, index)
              : Double.NaN;
      hash =
          Double.isNaN(equalFloat)
              ? ValueOrder.hash(values, index)
              : LaneOrder.FLOAT.hash(RowLoops.raw(equalFloat));
    }
    return hash;
  }

  /** Returns the DOUBLE that equals an integer, or NaN if none does. */
  private static double asDouble(Vector integers, int index) {
    long value = RowLoops.longs(integers)[index];
    boolean aboveSigned = value < 0 && integers.type().isUnsigned();
    long magnitude = aboveSigned ? value : Math.abs(value);
    if (64 - Long.numberOfLeadingZeros(magnitude) - Long.numberOfTrailingZeros(magnitude)
        > Double.PRECISION) {
      return Double.NaN;
    }
    return aboveSigned ? 2 * (double) (value >>> 1) : (double) value;
  }
}
