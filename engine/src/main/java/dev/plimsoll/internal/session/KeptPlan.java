package dev.plimsoll.internal.session;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.internal.bind.BoundStatement;
import dev.plimsoll.internal.bind.query.SequenceBinder;
import dev.plimsoll.internal.command.Namespace;
import dev.plimsoll.internal.command.OptimizedPlans;
import dev.plimsoll.internal.exec.Execution;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.Plans;
import dev.plimsoll.internal.scan.RowSource;
import dev.plimsoll.internal.store.StoredTable;
import dev.plimsoll.internal.store.log.Snapshot;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The optimized plan of a query or a change. It depends on definitions only, so a later run points
 * it at the tables' present rows.
 *
 * @param references how often a change names its table
 * @param hasMoved whether it has been pointed at other rows before, and so can be again
 * @param snapshots those whose rows the plan reads
 */
record KeptPlan(
    Dependencies dependencies,
    BoundStatement statement,
    OptimizedPlans plans,
    int references,
    boolean usesSequences,
    boolean hasMoved,
    List<Snapshot> snapshots) {

  /** Returns the plan for another run, or null if the statement must be bound again. */
  @Nullable KeptPlan forRun(Execution execution, Namespace names, SessionCatalog catalog) {
    if (!dependencies.holdFor(execution.settings(), execution.parameters(), catalog)) {
      return null;
    }
    List<Snapshot> now = names.snapshots();
    if (!usesSequences && areSame(now)) {
      return this;
    }
    if (!hasMoved && !canMove()) {
      return null;
    }
    Plan moved = Plans.mapSources(plans.rows(), scan -> current(scan.source(), names));
    return new KeptPlan(
        dependencies,
        statement,
        plans.withRows(usesSequences ? SequenceBinder.rebind(moved, catalog) : moved),
        references,
        usesSequences,
        true,
        now);
  }

  @SuppressWarnings("ReferenceEquality") // Snapshots are too large to compare.
  private boolean areSame(List<Snapshot> now) {
    return now.size() == snapshots.size()
        && now.getFirst() == snapshots.getFirst()
        && now.getLast() == snapshots.getLast();
  }

  /** Fallbacks and RETURNING are planned as they run, from plans that are not moved. */
  private boolean canMove() {
    return !Plans.any(plans.rows(), Plan.Speculative.class::isInstance)
        && !(statement instanceof BoundStatement.Returning returning
            && Plans.any(returning.plan(), this::readsCatalog));
  }

  private boolean readsCatalog(Plan node) {
    return (node instanceof Plan.Scan scan && scan.source() instanceof StoredTable)
        || (usesSequences && Plans.isVolatile(node));
  }

  private static RowSource current(RowSource source, Namespace names) {
    if (!(source instanceof StoredTable old)) {
      return source;
    }
    StoredTable table = requireNonNull(names.holding(old.name()).table(old.name()));
    return old.allowsApproximation() ? table : table.withoutApproximation();
  }
}
