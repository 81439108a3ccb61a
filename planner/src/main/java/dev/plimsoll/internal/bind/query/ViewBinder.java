package dev.plimsoll.internal.bind.query;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.bind.context.BindContext;
import dev.plimsoll.internal.bind.context.BindErrors;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.Plans;
import dev.plimsoll.internal.sql.Identifier;
import dev.plimsoll.internal.sql.Query;
import dev.plimsoll.internal.text.Zone;
import java.util.List;

/** Binds the query of a view or a rule, when it is created and at every use. */
public final class ViewBinder {
  private ViewBinder() {}

  /** Binds it apart from the statement around it. A rule is checked again, as tables can change. */
  public static Plan bind(Identifier name, Query query, boolean isRule, BindContext binding) {
    if (!binding.openViews().add(name.folded())) {
      throw BindErrors.invalid("The query of " + name + " refers to " + name + " itself")
          .at(name.position());
    }
    int earlierCalls = binding.volatileCalls().size();
    // A view follows the session's time zone. A rule's result has a stable identity.
    Zone zone = isRule ? Zone.UTC : Zone.current();
    Plan plan =
        binding.inView(
            isRule, () -> zone.binding(() -> QueryBinder.nested(query, Environment.of(binding))));
    binding.openViews().remove(name.folded());
    if (isRule && binding.volatileCalls().size() > earlierCalls) {
      Identifier call = binding.volatileCalls().get(earlierCalls);
      throw refusal(
              ErrorCode.RULE_VOLATILE,
              name,
              (call.text().contains(" ") ? "takes " + call.text() : "calls " + call.text() + "()")
                  + ", so its result would change from run to run")
          .at(call.position());
    }
    List<FloatKeys.FloatKey> keys = isRule ? FloatKeys.of(plan) : List.of();
    if (!keys.isEmpty()) {
      throw refusal(
              ErrorCode.RULE_FLOAT_KEY,
              name,
              "uses the float column "
                  + Names.quote(keys.getFirst().column())
                  + " as a key of "
                  + keys.getFirst().kind()
                  + ", which merges values that a content hash tells apart")
          .at(name.position());
    }
    return isRule ? exact(plan) : plan;
  }

  private static Plan exact(Plan plan) {
    return plan instanceof Plan.Scan scan
        ? new Plan.Scan(scan.source().withoutApproximation(), scan.positions(), scan.outputs())
        : Plans.mapInputsAndSubqueries(plan, ViewBinder::exact);
  }

  private static PlimsollException refusal(ErrorCode code, Identifier rule, String reason) {
    return new PlimsollException(code, "The rule " + rule + " " + reason + " (" + code.id() + ")");
  }
}
