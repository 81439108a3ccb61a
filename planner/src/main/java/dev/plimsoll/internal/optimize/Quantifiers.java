package dev.plimsoll.internal.optimize;

import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Exprs;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.Plans;
import java.util.List;

/**
 * Simplifies a correlated EXISTS or ANY, which asks only whether some row matches. It needs no
 * DISTINCT, and can ask each input of a union by itself. Its joins then stop at a first match.
 */
final class Quantifiers {
  /** Each input costs a join with all outer rows. */
  private static final int MAX_INPUTS = 16;

  private Quantifiers() {}

  static Expr simplify(Expr.Subquery test) {
    if (Plans.outerColumns(test.plan()).isEmpty()
        || Exprs.isVolatile(test)
        || Exprs.children(test).stream().anyMatch(Exprs::hasSubquery)) {
      return test;
    }
    List<Plan> parts = partsOf(SubqueryJoins.visiblePart(test));
    return parts.size() > MAX_INPUTS
        ? test
        : Exprs.or(parts.stream().map(part -> Exprs.mapPlan(test, _ -> part)).toList());
  }

  /** Returns plans that together give the values of a plan's rows, if not as often. */
  private static List<Plan> partsOf(Plan plan) {
    if (Plans.outerColumns(plan).isEmpty()) {
      return List.of(plan);
    }
    return switch (plan) {
      case Plan.Project project
          when project.expressions().stream().allMatch(FilterPushdown::isPlain) ->
          partsOf(project.input()).stream()
              .map(part -> Plans.mapInputs(project, _ -> part))
              .toList();
      case Plan.Aggregate group when group.calls().isEmpty() && !group.keys().isEmpty() ->
          partsOf(new Plan.Project(group.input(), Exprs.refs(group.keys()), group.keyOutputs()));
      case Plan.Union union ->
          union.inputs().stream()
              .map(input -> new Plan.Project(input, Exprs.refs(input.outputs()), union.outputs()))
              .flatMap(input -> partsOf(input).stream())
              .toList();
      default -> List.of(plan);
    };
  }
}
