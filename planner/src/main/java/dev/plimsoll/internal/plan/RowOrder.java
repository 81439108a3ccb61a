package dev.plimsoll.internal.plan;

import dev.plimsoll.internal.function.WindowKind;
import dev.plimsoll.internal.function.aggregate.AggregateFunction;
import dev.plimsoll.internal.function.aggregate.BuiltinAggregate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Fixes the order of a plan's rows, and numbers them. */
public final class RowOrder {
  private RowOrder() {}

  /**
   * Returns the rows in an order that is the same on every path. Whatever order they have is kept,
   * and where it is open, their values decide.
   */
  public static Plan fixed(Plan plan) {
    if (isFixed(plan)) {
      return plan;
    }
    if (plan instanceof Plan.Sort sort) {
      return sorted(sort.input(), sort.keys());
    }
    boolean keepsSort =
        keepsOrder(plan) && (plan instanceof Plan.Limit || isSorted(Plans.inputs(plan).getFirst()));
    return keepsSort ? Plans.mapInputs(plan, RowOrder::fixed) : sorted(plan, List.of());
  }

  private static boolean isSorted(Plan plan) {
    return plan instanceof Plan.Sort
        || (keepsOrder(plan) && isSorted(Plans.inputs(plan).getFirst()));
  }

  private static Plan sorted(Plan plan, List<SortKey> first) {
    Map<Column, SortKey> keys = new LinkedHashMap<>();
    first.forEach(key -> keys.put(key.column(), key));
    plan.outputs().forEach(column -> keys.putIfAbsent(column, new SortKey(column, false, false)));
    return keys.isEmpty() ? plan : new Plan.Sort(plan, List.copyOf(keys.values()));
  }

  /** Returns whether the rows come in the same order on every path. */
  public static boolean isFixed(Plan plan) {
    return plan instanceof Plan.Scan
        || plan instanceof Plan.Values
        || ((keepsOrder(plan) || plan instanceof Plan.Sort)
            && isFixed(Plans.inputs(plan).getFirst()));
  }

  /** A subquery may become a join, and so may whatever refers to an outer query. */
  private static boolean keepsOrder(Plan plan) {
    return switch (plan) {
      case Plan.Filter _, Plan.Project _, Plan.Unnest _, Plan.Limit _, Plan.Sample _ ->
          Plans.expressions(plan).stream().noneMatch(Exprs::hasSubquery)
              && Plans.outerColumns(plan).isEmpty();
      case Plan.Window window -> onlyNumbers(window);
      default -> false;
    };
  }

  /** Returns whether a window is {@code row_number() OVER ()}. */
  public static boolean onlyNumbers(Plan.Window window) {
    return window.partition().isEmpty()
        && window.order().isEmpty()
        && window.calls().size() == 1
        && window.calls().getFirst().equals(rowNumber(window.calls().getFirst().output()));
  }

  /** Returns the input with each row's number, from 1, as a last column. */
  public static Plan numbered(Plan input, Column number) {
    return numbered(input, List.of(), List.of(), number);
  }

  /** Returns the input with its rows' numbers in their partitions as a last column. */
  public static Plan numbered(
      Plan input, List<Column> partition, List<SortKey> order, Column number) {
    return new Plan.Window(input, partition, order, List.of(rowNumber(number)));
  }

  private static WindowCall rowNumber(Column number) {
    return call(number, WindowKind.ROW_NUMBER, null);
  }

  /** Returns the input with the count of all its rows as a last column. */
  public static Plan counted(Plan input, Column count) {
    return new Plan.Window(
        input,
        List.of(),
        List.of(),
        List.of(call(count, WindowKind.AGGREGATE, BuiltinAggregate.COUNT.resolve(List.of()))));
  }

  private static WindowCall call(
      Column output, WindowKind kind, @Nullable AggregateFunction aggregate) {

    return new WindowCall(
        output, kind, List.of(), aggregate, false, null, false, WindowCall.Frame.DEFAULT);
  }
}
