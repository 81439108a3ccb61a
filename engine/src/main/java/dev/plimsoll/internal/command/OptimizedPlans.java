package dev.plimsoll.internal.command;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.internal.bind.BoundStatement;
import dev.plimsoll.internal.bind.context.Catalog;
import dev.plimsoll.internal.exec.physical.PlanRunner;
import dev.plimsoll.internal.plan.Plan;
import java.util.List;

/**
 * What a query or a change to a table's rows runs.
 *
 * @param violations for a change that adds rows, the plan of one that breaks each of the checks
 */
public record OptimizedPlans(Plan rows, List<Plan> violations) {
  public static OptimizedPlans of(
      BoundStatement.OnTable change, Namespace names, PlanRunner runner, Catalog catalog) {
    return of(
        change, new Constraints(names.holding(change.table()), change.table(), runner, catalog));
  }

  static OptimizedPlans of(BoundStatement.OnTable change, Constraints constraints) {
    return new OptimizedPlans(
        constraints.runner().optimize(requireNonNull(BoundStatement.rowsOf(change))),
        change instanceof BoundStatement.Delete ? List.of() : constraints.violations());
  }

  public OptimizedPlans withRows(Plan other) {
    return new OptimizedPlans(other, violations);
  }
}
