package dev.plimsoll.internal.command;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.internal.bind.BoundStatement;
import dev.plimsoll.internal.bind.MergeActions;
import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.exec.physical.PlanRunner;
import dev.plimsoll.internal.exec.physical.QueryProfile;
import dev.plimsoll.internal.exec.rows.MaterializedRows;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.Plans;
import dev.plimsoll.internal.scan.BatchStream;
import dev.plimsoll.internal.scan.Morsels;
import dev.plimsoll.internal.scan.RowSource;
import dev.plimsoll.internal.scan.ScanRequest;
import dev.plimsoll.internal.scan.WrappedMorsels;
import dev.plimsoll.internal.store.TableEditor;
import dev.plimsoll.internal.store.Transaction;
import dev.plimsoll.internal.store.fragment.DeletedRows;
import dev.plimsoll.internal.store.log.TableState;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;

/**
 * Runs the statements that change one table's rows.
 *
 * @param references how often the statement names its table, if it will run again after a conflict
 *     and so can afford to be serializable, and otherwise 0
 */
record RowCommands(
    Transaction transaction,
    TableEditor editor,
    Constraints constraints,
    PlanRunner runner,
    int references) {
  TableCommands.Outcome run(BoundStatement.OnTable statement, OptimizedPlans plans) {
    Plan plan = plans.rows();
    BoundStatement.OnTable change =
        statement instanceof BoundStatement.Returning returning ? returning.change() : statement;
    TableState before = transaction.state(change.table());

    ChangedRows rows =
        new ChangedRows(change, new DeletedRows(), new DeletedRows(), new LongAdder());
    if (references > 1 || (references == 1 && change instanceof BoundStatement.Merge)) {
      transaction.preconditions().requireUnchanged(change.table());
    }
    RowSource acted = null;
    switch (change) {
      case BoundStatement.Merge _
          when statement instanceof BoundStatement.Returning returning
              && returning.standIn() instanceof MergeActions actions -> {
        MaterializedRows kept = MaterializedRows.of(runner.start(plan), runner.execution());
        acted = new MergeActions(actions.table(), kept::morsels);
        replace("MERGE", kept.morsels(), Set.of(), rows);
      }
      case BoundStatement.Insert _ -> rows.inserted().add(editor.append(runner.start(plan)));
      case BoundStatement.Upsert upsert -> {
        if (references > 0 && upsert.skipsSome()) {
          transaction.preconditions().requireNoneDeleted(upsert.table());
        }
        replace(
            "INSERT",
            FirstComers.of(runner.start(plan), upsert.rivalries(), runner.execution()),
            upsert.keptKeys(),
            rows);
      }
      case BoundStatement.Update update ->
          replaceMatches("UPDATE", before, plan, untouchedKeys(before, update.assigned()), rows);
      case BoundStatement.Delete _ -> replaceMatches("DELETE", before, plan, Set.of(), rows);
      default -> replace("MERGE", plan, Set.of(), rows);
    }
    if (!plans.violations().isEmpty()) {
      constraints.verify(editor.added(), plans.violations());
    }
    return new TableCommands.Outcome(
        rows.deleted().count() + rows.inserted().sum(),
        statement instanceof BoundStatement.Returning returning
            ? returned(
                returning,
                acted != null
                    ? acted
                    : editor.addedAfter(
                        before,
                        change instanceof BoundStatement.Delete ? rows.deleted() : rows.removed()))
            : null);
  }

  private static Set<List<Integer>> untouchedKeys(TableState table, Set<Integer> assigned) {
    return table.keys().stream()
        .map(table::positionsOf)
        .filter(key -> Collections.disjoint(key, assigned))
        .collect(Collectors.toSet());
  }

  /**
   * The rows that it matched conflict by themselves, so only those that it would match are watched.
   */
  private void replaceMatches(
      String operation,
      TableState table,
      Plan plan,
      Set<List<Integer>> keptKeys,
      ChangedRows rows) {
    if (references != 1) {
      replace(operation, plan, keptKeys, rows);
      return;
    }
    WatchedScan watched = new WatchedScan(requireNonNull(transaction.table(table.name())));
    replace(
        operation,
        Plans.mapSources(
            plan, scan -> scan.positions().contains(ScanRequest.ROW_ID) ? watched : scan.source()),
        keptKeys,
        rows);
    transaction.preconditions().requireNoneAdded(table.name(), watched.read());
  }

  private void replace(String operation, Plan plan, Set<List<Integer>> keptKeys, ChangedRows rows) {
    replace(operation, runner.start(plan), keptKeys, rows);
  }

  private void replace(
      String operation, Morsels input, Set<List<Integer>> keptKeys, ChangedRows rows) {
    editor
        .keeping(keptKeys)
        .change(
            operation,
            rows.deleted(),
            WrappedMorsels.map(input, runner.execution()::newWorkspace, () -> rows));
  }

  @SuppressWarnings("ReferenceEquality") // Only this scan stands in for the rows.
  private Plan returned(BoundStatement.Returning returning, RowSource rows) {
    Plan plan =
        Plans.mapSources(
            returning.plan(), scan -> scan.source() == returning.standIn() ? rows : scan.source());
    if (Plans.any(plan, Plans::mayFail)) {
      // An error must come while the change can still be undone.
      BatchStream trial =
          BatchStream.serial(
              new PlanRunner(runner.execution(), new QueryProfile(false)).open(plan));
      for (Batch batch = trial.next(); batch != null; batch = trial.next()) {
        runner.execution().workers().checkCancelled();
        for (int column = 0; column < batch.columnCount(); column++) {
          var _ = batch.column(column);
        }
      }
    }
    return plan;
  }
}
