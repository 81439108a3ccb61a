package dev.plimsoll.internal.optimize;

import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.StructVector;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.function.RowLoops;
import dev.plimsoll.internal.function.ScalarFunction;
import dev.plimsoll.internal.plan.AggregateCall;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Exprs;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.Plans;
import dev.plimsoll.internal.plan.RowRange;
import dev.plimsoll.kernels.Comparison;
import dev.plimsoll.kernels.LaneOrder;
import dev.plimsoll.kernels.Masks;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The functions that decorrelated plans call. */
final class SubqueryFunctions {
  private SubqueryFunctions() {}

  static Expr call(
      String name,
      List<Expr> arguments,
      DataType result,
      ScalarFunction.Behavior behavior,
      ScalarFunction.Body body) {
    return new Expr.Call(
        new ScalarFunction(
            name, arguments.stream().map(Expr::type).toList(), result, behavior, () -> body),
        arguments,
        PlimsollException.NO_POSITION);
  }

  /** Returns an aggregate's result, or its result for no rows where no group was found. */
  static Expr orResultOfNoRows(AggregateCall call, Column result, Column found) {
    Value empty = call.resultOfNoRows();
    return empty.isNull()
        ? result.ref()
        : Exprs.when(found.ref(), result.ref(), new Expr.Literal(empty));
  }

  /** Returns a row's number plus an amount that cannot make it overflow. */
  static Expr plus(Column number, long amount) {
    return call(
        "plus",
        List.of(number.ref(), new Expr.Literal(Value.of(amount))),
        DataType.BIGINT,
        ScalarFunction.Behavior.TOTAL,
        RowLoops.skippingNulls(RowLoops.longs("plus", DataType.BIGINT, Long::sum)));
  }

  /**
   * Returns a fixed-width value as a BIGINT in the same order, moved by a step that may wrap
   * around.
   */
  static Expr orderedKey(Expr value, long step) {
    LaneOrder order = value.type().order();
    return call(
        "ordered_key",
        List.of(value, new Expr.Literal(Value.of(step))),
        DataType.BIGINT,
        ScalarFunction.Behavior.TOTAL,
        RowLoops.skippingNulls(
            RowLoops.longs(
                "ordered_key", DataType.BIGINT, (lane, steps) -> order.key(lane) + steps)));
  }

  /** Returns the number of the last row that a limit keeps, as in {@link RowRange}. */
  static Expr lastRow(Plan.Limit limit) {
    RowRange known = RowRange.of(limit);
    if (known != null) {
      return new Expr.Literal(Value.of(known.last()));
    }
    return call(
        "last_row",
        List.of(limit.limit(), limit.offset()),
        DataType.BIGINT,
        ScalarFunction.Behavior.MAY_FAIL,
        (arguments, size, rows, workspace) -> {
          long[] last = workspace.longs(size);
          int first = Masks.next(rows, 0, size);
          if (first >= 0) {
            Arrays.fill(
                last,
                0,
                size,
                RowRange.of(Value.of(arguments[0], first), Value.of(arguments[1], first)).last());
          }
          return new FixedWidthVector(DataType.BIGINT, size, null, last);
        });
  }

  /** Returns whether a limit keeps the row with a number, counted from 1. */
  static Expr isWithin(Plan.Limit limit, Column number) {
    RowRange known = RowRange.of(limit);
    if (known != null) {
      return Exprs.and(
          List.of(
              new Expr.Compare(
                  Comparison.GREATER, number.ref(), new Expr.Literal(Value.of(known.skipped()))),
              new Expr.Compare(
                  Comparison.LESS_OR_EQUAL,
                  number.ref(),
                  new Expr.Literal(Value.of(known.last())))));
    }
    return call(
        Plans.WITHIN_LIMIT,
        List.of(number.ref(), limit.limit(), limit.offset()),
        DataType.BOOLEAN,
        ScalarFunction.Behavior.MAY_FAIL,
        (arguments, size, rows, workspace) -> {
          long[] kept = workspace.mask(size, false);
          int first = Masks.next(rows, 0, size);
          if (first >= 0) {
            RowRange range =
                RowRange.of(Value.of(arguments[1], first), Value.of(arguments[2], first));
            if (range.skipped() < range.last()) {
              workspace
                  .kernels()
                  .inRange(
                      LaneOrder.SIGNED,
                      ((FixedWidthVector) arguments[0]).longs(),
                      range.skipped() + 1,
                      range.last(),
                      size,
                      kept);
            }
          }
          return Vectors.booleans(kept, size, null, workspace);
        });
  }

  /** Returns the values as one struct, which is never NULL and in which NULL equals NULL. */
  static Expr row(List<Expr> members) {
    DataType type =
        DataType.struct(
            IntStream.range(0, members.size())
                .mapToObj(i -> new Field("v" + i, members.get(i).type()))
                .toList());
    return call(
        "row",
        members,
        type,
        ScalarFunction.Behavior.TOTAL,
        (arguments, size, _, _) -> new StructVector(type, size, null, List.of(arguments)));
  }
}
