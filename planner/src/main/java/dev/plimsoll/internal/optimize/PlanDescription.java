package dev.plimsoll.internal.optimize;

import dev.plimsoll.internal.plan.AggregateCall;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Exprs;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.Plans;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A plan with numbers in place of its columns: equal descriptions mean equal rows. */
final class PlanDescription {
  private final List<Object> items = new ArrayList<>();

  /** Negative, unlike the numbers of real parameters. */
  private final Map<Column, Expr> numbers = new HashMap<>();

  private PlanDescription() {}

  /** Returns null for a plan whose rows may differ from run to run, or that has other nodes. */
  static @Nullable List<Object> of(Plan plan) {
    PlanDescription description = new PlanDescription();
    return description.add(plan) && Plans.isRepeatable(plan) && Plans.outerColumns(plan).isEmpty()
        ? description.items
        : null;
  }

  private boolean add(Plan plan) {
    if (!Plans.inputs(plan).stream().allMatch(this::add)) {
      return false;
    }
    switch (plan) {
      case Plan.Scan scan -> items.add(List.of(scan.source(), scan.positions()));
      case Plan.WorkTable table -> items.add(List.of(table.key(), table.stored()));
      case Plan.Filter _, Plan.Project _ -> {}
      case Plan.Join join -> items.add(join.kind());
      case Plan.Aggregate group -> {
        items.add(numbered(Exprs.refs(group.keys())));
        for (AggregateCall call : group.calls()) {
          items.add(List.of(call.function(), call.distinct(), call.filter() == null, call.order()));
          items.add(numbered(Exprs.refs(call.inputs())));
        }
      }
      default -> {
        return false;
      }
    }
    items.add(List.of(plan.getClass(), numbered(Plans.expressions(plan))));
    for (Column column : plan.outputs()) {
      numbers.putIfAbsent(column, new Expr.Parameter(~numbers.size(), column.type()));
    }
    return true;
  }

  private List<Expr> numbered(List<Expr> expressions) {
    return expressions.stream().map(expr -> Exprs.substitute(expr, numbers)).toList();
  }
}
