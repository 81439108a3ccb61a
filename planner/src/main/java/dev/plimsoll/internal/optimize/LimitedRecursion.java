package dev.plimsoll.internal.optimize;

import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.function.aggregate.BuiltinAggregate;
import dev.plimsoll.internal.plan.AggregateCall;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Exprs;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.Plans;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A LIMIT that may be what ends a recursion that depends on an outer row. It supplies the columns
 * of a {@link Plan.Quota}.
 *
 * @param path what leads from the recursion to the LIMIT, and treats each row by itself
 */
record LimitedRecursion(Plan.Limit limit, Plan path, Plan.Recursive loop) {
  /** Returns null unless the rows of such a recursion stream to the LIMIT. */
  static @Nullable LimitedRecursion of(Plan.Limit limit) {
    return of(limit, limit.input());
  }

  private static @Nullable LimitedRecursion of(Plan.Limit limit, Plan plan) {
    if (plan instanceof Plan.Recursive loop) {
      return Plans.outerColumns(loop).isEmpty() ? null : new LimitedRecursion(limit, plan, loop);
    }
    for (Plan input : streamedInputs(plan)) {
      LimitedRecursion below = of(limit, input);
      if (below != null) {
        // The other inputs of a union add the same rows however long the recursion runs.
        Plan path =
            plan instanceof Plan.Union
                ? new Plan.Union(List.of(below.path), plan.outputs())
                : Plans.mapInputs(plan, other -> other.equals(input) ? below.path : other);
        return new LimitedRecursion(limit, path, below.loop);
      }
    }
    return null;
  }

  /** Returns the inputs of which each row gives its own rows, whatever others there are. */
  private static List<Plan> streamedInputs(Plan plan) {
    return switch (plan) {
      case Plan.Filter _, Plan.Project _, Plan.Unnest _, Plan.Union _ -> Plans.inputs(plan);
      case Plan.Join join ->
          switch (join.kind()) {
            case INNER -> Plans.inputs(plan);
            case LEFT, SEMI, ANTI, MARK -> List.of(join.left());
            case RIGHT, RIGHT_SEMI, RIGHT_ANTI, RIGHT_MARK -> List.of(join.right());
            case FULL -> List.of();
          };
      default -> List.of();
    };
  }

  /** Returns how many rows the LIMIT reads. */
  Expr needed() {
    return SubqueryFunctions.lastRow(limit);
  }

  /**
   * Returns how many rows reach the LIMIT from a row of the recursion with these values. If a
   * volatile call decides that, none counts, and the recursion runs to its end.
   */
  Expr weightOf(List<Expr> values) {
    Plan rows =
        FilterPushdown.apply(
            ColumnPruning.keep(
                reading(path, new Plan.Values(List.of(values), loop.outputs())), List.of()));
    Expr none = new Expr.Literal(Value.of(0L));
    if (Plans.isVolatile(rows)) {
      return none;
    }
    while (rows instanceof Plan.Project project) {
      rows = project.input();
    }
    if (rows instanceof Plan.Filter(Plan.Values row, Expr condition)) {
      return Exprs.when(
          Exprs.substitute(condition, Exprs.pair(row.outputs(), row.rows().getFirst())),
          new Expr.Literal(Value.of(1L)),
          none);
    }
    return rows instanceof Plan.Values
        ? new Expr.Literal(Value.of(1L))
        : new Expr.Scalar(
            new Plan.Aggregate(
                rows,
                List.of(),
                List.of(),
                List.of(AggregateCall.of(BuiltinAggregate.COUNT, List.of()))),
            PlimsollException.NO_POSITION);
  }

  private Plan reading(Plan plan, Plan rows) {
    return plan instanceof Plan.Recursive other && other.key().equals(loop.key())
        ? rows
        : Plans.mapInputs(plan, input -> reading(input, rows));
  }
}
