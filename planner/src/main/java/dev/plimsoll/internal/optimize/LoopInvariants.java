package dev.plimsoll.internal.optimize;

import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.Plans;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Moves the work tables that are the same in every round out of a recursion's step. They are then
 * filled once, and the joins with them keep their build sides.
 */
final class LoopInvariants {
  private final List<Plan.With> moved = new ArrayList<>();

  /** The keys of the work tables that change from round to round. */
  private final Set<Object> changing = new HashSet<>();

  private LoopInvariants() {}

  static Plan apply(Plan original) {
    Plan plan = Plans.mapInputs(original, LoopInvariants::apply);
    if (!(plan instanceof Plan.Recursive)) {
      return plan;
    }
    LoopInvariants invariants = new LoopInvariants();
    Plan result = invariants.without(plan);
    for (Plan.With table : invariants.moved.reversed()) {
      result = new Plan.With(table.key(), table.definition(), result);
    }
    return result;
  }

  private Plan without(Plan plan) {
    if (plan instanceof Plan.Recursive loop) {
      changing.add(loop.key());
    } else if (plan instanceof Plan.With table) {
      if (!Plans.isVolatile(table.definition())
          && Plans.workTables(table.definition()).stream().noneMatch(changing::contains)) {
        moved.add(table);
        return without(table.body());
      }
      changing.add(table.key());
    }
    return Plans.mapInputs(plan, this::without);
  }
}
