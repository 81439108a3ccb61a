package dev.plimsoll.internal.optimize.aggregate;

import dev.plimsoll.internal.function.aggregate.AggregateFunction;
import dev.plimsoll.internal.plan.AggregateCall;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.Plans;
import java.util.List;

/**
 * Gives an aggregate that would keep every value a small state, which nearly always proves its
 * result. Where it does not, the rows are read again and kept.
 */
public final class BoundedStates {
  private BoundedStates() {}

  public static Plan apply(Plan original) {
    Plan plan = Plans.mapInputs(original, BoundedStates::apply);
    if (!(plan instanceof Plan.Aggregate grouping) || !isRepeatable(grouping)) {
      return plan;
    }
    List<AggregateCall> calls = grouping.calls().stream().map(BoundedStates::bounded).toList();
    return calls.equals(grouping.calls())
        ? plan
        : new Plan.Speculative(
            new Plan.Aggregate(grouping.input(), grouping.keys(), grouping.keyOutputs(), calls),
            plan);
  }

  private static AggregateCall bounded(AggregateCall call) {
    AggregateFunction bounded = call.function().bounded();
    return bounded == null
        ? call
        : new AggregateCall(
            call.output(), bounded, call.arguments(), call.distinct(), call.filter(), call.order());
  }

  private static boolean isRepeatable(Plan.Aggregate grouping) {
    return !Plans.any(
            grouping.input(),
            node ->
                !(node instanceof Plan.Scan
                    || node instanceof Plan.Filter
                    || node instanceof Plan.Project))
        && !Plans.isVolatile(grouping)
        && !Plans.anyExpression(grouping, Expr.Subquery.class::isInstance);
  }
}
