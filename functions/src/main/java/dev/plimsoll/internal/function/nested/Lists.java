package dev.plimsoll.internal.function.nested;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.CanIgnoreReturnValue;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.ListVector;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.ValueOrder;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.function.Argument;
import dev.plimsoll.internal.function.Coercions;
import dev.plimsoll.internal.function.ElementSearch;
import dev.plimsoll.internal.function.Row;
import dev.plimsoll.internal.function.RowLoops;
import dev.plimsoll.internal.function.ScalarFunction;
import dev.plimsoll.internal.function.cast.Casts;
import dev.plimsoll.internal.function.scalar.Call;
import dev.plimsoll.internal.text.ValueText;
import dev.plimsoll.kernels.Masks;
import java.util.List;
import java.util.function.IntBinaryOperator;
import java.util.function.IntPredicate;

/** The list functions that build one list from others. */
public final class Lists {
  private static final long MAX_RANGE = 100_000_000;

  private Lists() {}

  /** Returns the parameter for an argument that must be a list or an array. */
  static DataType parameter(Call call, int argument) {
    DataType type = call.type(argument);
    call.require(Coercions.isList(type), "a list as argument " + (argument + 1));
    return type.id() == TypeId.NULL ? DataType.list(type) : type;
  }

  public static ScalarFunction concatenate(Call call) {
    DataType common = Coercions.commonType(call.arguments());
    if (common == null || !Coercions.isList(common)) {
      throw call.mismatch("lists of a common type");
    }
    DataType type = DataType.list(common.id() == TypeId.NULL ? common : common.element());
    return call.castingAll(type).total().rows(type, row -> append(row, -1));
  }

  /**
   * Takes values, their positions and a length. Gives a list of that length with each value at its
   * position, and NULL elsewhere. A value whose position is NULL is left out.
   */
  public static ScalarFunction scatter(Call call) {
    DataType list = parameter(call, 0);
    return PickedLists.of(
        call.takes(list, DataType.list(DataType.INTEGER), DataType.BIGINT).total(),
        list.element(),
        (row, out) -> {
          int length = (int) row.raw(2);
          for (int i = 0; i < length; i++) {
            out.add(-1);
          }
          Vector positions = row.elements(1);
          long[] numbers = RowLoops.longs(positions);
          for (int i = 0; i < row.length(1); i++) {
            int at = row.start(1) + i;
            if (!positions.isNull(at)) {
              out.replace(length - (int) numbers[at], row.start(0) + i);
            }
          }
        });
  }

  /** Adds the argument {@code element} to the other one, on the side where it is written. */
  static ScalarFunction extend(Call call, int element) {
    DataType list = parameter(call.require(call.count() == 2, "a list and a value"), 1 - element);
    DataType common =
        Coercions.commonType(List.of(Argument.of(list.element()), call.arguments().get(element)));
    if (common == null) {
      throw call.mismatch("a list and a value of its element type");
    }
    DataType type = DataType.list(common);
    return call.casting(element == 0 ? common : type, element == 0 ? type : common)
        .total()
        .calledOnNull()
        .rows(type, row -> append(row, element));
  }

  private static void append(Row row, int element) {
    VectorBuilder out = row.out().child(0);
    int start = out.size();
    for (int i = 0; i < row.count(); i++) {
      if (i == element) {
        out.append(row.vector(i), row.index);
      } else if (!row.isNull(i)) {
        out.appendRange(row.elements(i), row.start(i), row.length(i));
      }
    }
    row.out().endList(out.size() - start);
  }

  /** Picks all elements in the order that the other arguments ask for. */
  static void pickSorted(Row row, boolean reversed, PickedLists out) {
    boolean descending = reversed || option(row, 1, "ASC", "DESC");
    boolean nullsFirst = option(row, reversed ? 1 : 2, "NULLS LAST", "NULLS FIRST");
    Vector elements = row.elements(0);
    IntBinaryOperator ascending = ValueOrder.strictOrder(elements);
    if (nullsFirst) {
      pick(row, true, out);
    }
    out.sortLast(
        pick(row, false, out),
        descending ? (left, right) -> ascending.applyAsInt(right, left) : ascending);
    if (!nullsFirst) {
      pick(row, true, out);
    }
  }

  /** Picks the elements that are NULL, or the others, and returns their number. */
  @CanIgnoreReturnValue
  private static int pick(Row row, boolean nulls, PickedLists out) {
    long[] presence = row.elements(0).presence();
    int count = 0;
    for (int i = row.start(0), end = nulls && presence == null ? i : row.end(0); i < end; i++) {
      if (presence == null || Masks.get(presence, i) != nulls) {
        out.add(i);
        count++;
      }
    }
    return count;
  }

  /** Returns whether an optional argument is the second of two words. */
  private static boolean option(Row row, int argument, String usual, String other) {
    if (argument >= row.count()) {
      return false;
    }
    String given = row.string(argument);
    if (!given.equalsIgnoreCase(usual) && !given.equalsIgnoreCase(other)) {
      throw RowLoops.invalid(
          "A list sorts '" + usual + "' or '" + other + "', not " + RowLoops.show(given));
    }
    return given.equalsIgnoreCase(other);
  }

  /** Keeps the first of each value but NULL. As in SELECT DISTINCT, 0.0 stands for both zeros. */
  static ScalarFunction distinct(Call call) {
    DataType list = parameter(call, 0);
    return PickedLists.of(
            call.takes(list).total(),
            list.element(),
            (row, out) -> pickDistinct(row, _ -> true, out))
        .finishedBy(Vectors::canonicalize);
  }

  /** Picks the first of each value but NULL that passes a test. */
  private static void pickDistinct(Row row, IntPredicate test, PickedLists out) {
    ElementSearch seen = new ElementSearch(row, 0);
    Vector elements = row.elements(0);
    for (int i = row.start(0); i < row.end(0); i++) {
      if (!Vector.isNullAt(elements, i) && test.test(i) && seen.indexOf(elements, i) == i) {
        out.add(i);
      }
    }
  }

  /**
   * As in INTERSECT, 0.0 stands for both zeros. A NULL second list counts as empty. Integers that
   * equal floats are given as those.
   */
  static ScalarFunction intersect(Call call) {
    Argument own =
        Argument.of(parameter(call.require(call.count() == 2, "two lists"), 0).element());
    Argument other = Argument.of(parameter(call, 1).element());
    DataType left = ElementSearch.comparedAs(own, other);
    DataType right = ElementSearch.comparedAs(other, own);
    if (left == null || right == null) {
      throw call.mismatch("two lists of comparable values");
    }
    ScalarFunction common =
        PickedLists.of(
            call.casting(DataType.list(left), DataType.list(right)).calledOnNull().total(),
            left,
            (row, out) -> {
              if (row.isNull(0)) {
                row.putNull();
              } else if (!row.isNull(1)) {
                ElementSearch others = new ElementSearch(row, 1);
                pickDistinct(row, i -> others.indexOf(row.elements(0), i) >= 0, out);
              }
            });
    DataType result = DataType.list(left.isInteger() && right.isFloat() ? DataType.DOUBLE : left);
    return common
        .then(Casts.resolve(common.result(), result, false))
        .finishedBy(Vectors::canonicalize);
  }

  static ScalarFunction flatten(Call call) {
    DataType inner = parameter(call, 0).element();
    call.require(Coercions.isList(inner), "a list of lists");
    DataType type = DataType.list(inner.id() == TypeId.NULL ? inner : inner.element());
    return call.takes(DataType.list(type))
        .total()
        .rows(
            type,
            row -> {
              ListVector lists = (ListVector) row.elements(0);
              VectorBuilder out = row.out().child(0);
              int start = out.size();
              for (int i = row.start(0); i < row.end(0); i++) {
                if (!lists.isNull(i)) {
                  out.appendRange(lists.elements(), lists.offset(i), lists.length(i));
                }
              }
              row.out().endList(out.size() - start);
            });
  }

  static void join(Row row) {
    if (row.isNull(0)) {
      row.putNull();
      return;
    }
    boolean hasSeparator = row.count() > 1 && !row.isNull(1);
    boolean started = false;
    for (int i = row.start(0); i < row.end(0); i++) {
      if (!Vector.isNullAt(row.elements(0), i)) {
        if (started && hasSeparator) {
          row.copyToText(1);
        } else if (started) {
          row.text.append(',');
        }
        ValueText.append(row.elements(0), i, row.text);
        started = true;
      }
    }
    if (started || row.length(0) == 0) {
      row.putText();
    } else {
      row.putNull();
    }
  }

  static void range(Row row, boolean inclusive) {
    long start = row.count() > 1 ? row.raw(0) : 0;
    long stop = row.raw(row.count() > 1 ? 1 : 0);
    long step = row.count() > 2 ? row.raw(2) : 1;
    if (step == 0 || (start == stop ? !inclusive : (start < stop) != (step > 0))) {
      row.out().endList(0);
      return;
    }
    // The distance and the step's magnitude are unsigned.
    long distance = (step > 0 ? stop - start : start - stop) - (inclusive ? 0 : 1);
    long last = Long.divideUnsigned(distance, Math.abs(step));
    if (Long.compareUnsigned(last, MAX_RANGE) >= 0) {
      throw new PlimsollException(
          ErrorCode.LIMIT_EXCEEDED,
          "A range as a list has at most " + MAX_RANGE + " elements: use it in FROM instead");
    }
    VectorBuilder out = row.out().child(0);
    for (long i = 0; i <= last; i++) {
      out.appendRaw(start + i * step);
    }
    row.out().endList((int) last + 1);
  }
}
