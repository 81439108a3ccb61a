package dev.plimsoll.internal.optimize;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Exprs;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.Plans;
import dev.plimsoll.internal.plan.SortKey;
import java.util.List;
import java.util.Map;

/**
 * Moves projections above a subquery's LIMIT. Then the LIMIT meets its sort, and does not depend on
 * the outer columns that only the select list uses.
 */
final class LateProjections {
  private LateProjections() {}

  /** Returns a projection of a limit, or a limit if nothing can move. */
  static Plan above(Plan.Limit limit) {
    return above(limit, limit.input());
  }

  private static Plan above(Plan.Limit limit, Plan input) {
    if (input instanceof Plan.Project) {
      return Plans.mapInputs(input, below -> above(limit, below));
    }
    if (input instanceof Plan.Sort(Plan.Project project, List<SortKey> keys)) {
      Map<Column, Expr> definitions = Exprs.pair(project.outputs(), project.expressions());
      List<Expr> operands =
          keys.stream().map(key -> requireNonNull(definitions.get(key.column()))).toList();
      if (CorrelatedSubquery.canInline(project)
          && usesOuterRow(project.expressions(), project.input())
          && !usesOuterRow(operands, project.input())) {
        Plan sorted = sorted(project.input(), operands, keys);
        return Plans.mapInputs(project, _ -> Plans.mapInputs(limit, _ -> sorted));
      }
    }
    return Plans.mapInputs(limit, _ -> input);
  }

  private static boolean usesOuterRow(List<Expr> values, Plan input) {
    return values.stream().anyMatch(value -> Exprs.usesOtherThan(value, input.outputs()));
  }

  private static Plan sorted(Plan rows, List<Expr> operands, List<SortKey> order) {
    List<SortKey> keys =
        order.stream()
            .map(key -> new SortKey(key.column().copy(), key.descending(), key.nullsFirst()))
            .toList();
    return new Plan.Sort(
        Plans.extend(rows, operands, keys.stream().map(SortKey::column).toList()), keys);
  }
}
