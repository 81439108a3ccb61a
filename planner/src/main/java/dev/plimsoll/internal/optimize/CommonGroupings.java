package dev.plimsoll.internal.optimize;

import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.Plans;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/**
 * Common subplan elimination for groupings, which repeat when a statement uses a CTE or a view
 * twice. This runs late, after filters and pruning have specialized each use.
 */
final class CommonGroupings {
  /** The groupings of one description, and the key under which they share their rows. */
  private static final class Copies {
    int count;
  }

  private final IdentityHashMap<Plan, Copies> copiesOf = new IdentityHashMap<>();
  private final Map<List<Object>, Copies> byDescription = new HashMap<>();

  private CommonGroupings() {}

  static Plan apply(Plan plan) {
    List<Plan> groupings = new ArrayList<>();
    addGroupings(plan, groupings);
    if (groupings.size() < 2) {
      return plan;
    }
    CommonGroupings common = new CommonGroupings();
    groupings.forEach(common::count);
    return common.byDescription.size() == common.copiesOf.size() ? plan : common.share(plan);
  }

  private static void addGroupings(Plan plan, List<Plan> groupings) {
    if (plan instanceof Plan.Aggregate) {
      groupings.add(plan);
    }
    Plans.inputsAndSubqueries(plan).forEach(part -> addGroupings(part, groupings));
  }

  private void count(Plan grouping) {
    List<Object> description = PlanDescription.of(grouping);
    if (description != null) {
      Copies copies = byDescription.computeIfAbsent(description, _ -> new Copies());
      copies.count++;
      copiesOf.put(grouping, copies);
    }
  }

  private Plan share(Plan plan) {
    Copies copies = copiesOf.get(plan);
    return copies != null && copies.count > 1
        ? new Plan.Shared(copies, plan, plan.outputs())
        : Plans.mapInputsAndSubqueries(plan, this::share);
  }
}
