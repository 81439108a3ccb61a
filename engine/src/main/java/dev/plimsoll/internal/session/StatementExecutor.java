package dev.plimsoll.internal.session;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.bind.Binder;
import dev.plimsoll.internal.bind.BoundStatement;
import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.command.Namespace;
import dev.plimsoll.internal.command.OptimizedPlans;
import dev.plimsoll.internal.command.TableCommands;
import dev.plimsoll.internal.exec.Execution;
import dev.plimsoll.internal.exec.Settings;
import dev.plimsoll.internal.exec.eval.ConstantFolding;
import dev.plimsoll.internal.exec.physical.PlanRunner;
import dev.plimsoll.internal.exec.physical.QueryProfile;
import dev.plimsoll.internal.files.FileTables;
import dev.plimsoll.internal.formats.io.Locations;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.SeededDraws;
import dev.plimsoll.internal.scan.BatchStream;
import dev.plimsoll.internal.store.TableLock;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Binds and runs a statement on one snapshot. */
final class StatementExecutor implements AutoCloseable {
  private final Session session;
  private final Prepared statement;
  private final Execution execution;

  private final TransactionLease lease;
  private final boolean autocommit;
  private volatile QueryProfile profile = new QueryProfile(false);

  StatementExecutor(Session session, Prepared statement, Execution execution, ConflictRetry retry) {
    this.session = session;
    this.statement = statement;
    this.execution = execution;

    TransactionLease open = session.shareTransaction();
    this.autocommit = open == null;
    this.lease = open == null ? session.newLease(retry) : open;
    execution.own(lease::release);
  }

  QueryProfile profile() {
    return profile;
  }

  boolean isAutocommit() {
    return autocommit;
  }

  StatementResult run(Function<Namespace, SessionCatalog> catalogs) {
    synchronized (lease) {
      return reading(() -> bindAndRun(catalogs.apply(lease.names())));
    }
  }

  /** Runs work that reads the snapshot, which is a conflict if VACUUM has removed that. */
  <T extends @Nullable Object> T reading(Supplier<T> work) {
    try {
      return work.get();
    } catch (PlimsollException failure) {
      lease.names().checkExpired(failure);
      throw failure;
    }
  }

  private StatementResult bindAndRun(SessionCatalog catalog) {
    PlanRunner runner = new PlanRunner(execution, profile, session::seeded);
    KeptPlan last = statement.kept();
    KeptPlan plan =
        last == null || isSeeded(last.plans().rows())
            ? null
            : last.forRun(execution, lease.names(), catalog);
    statement.keep(plan);
    if (plan == null) {
      Binder.Result bound = bind(catalog);
      OptimizedPlans plans = optimize(bound.statement(), runner, catalog);
      if (plans == null) {
        noteTarget(bound.statement());
        return run(bound.statement(), runner, catalog);
      }
      plan =
          new KeptPlan(
              Dependencies.of(execution.settings(), execution.parameters(), catalog),
              bound.statement(),
              plans,
              references(bound.statement(), catalog),
              catalog.gaveSequence(),
              false,
              lease.names().snapshots());
      if (bound.reusable()
          && !catalog.gaveTransient()
          && !isSeeded(requireNonNull(BoundStatement.rowsOf(bound.statement())))) {
        statement.keep(plan);
      }
    }
    if (plan.statement() instanceof BoundStatement.Query) {
      Plan rows = plan.plans().rows();
      return StatementResult.rows(fields(rows), runner.start(rows), execution);
    }
    noteTarget(plan.statement());
    return change(plan.statement(), plan.plans(), plan.references(), runner, catalog);
  }

  private Binder.Result bind(SessionCatalog catalog) {
    Settings settings = execution.settings();
    return settings
        .timeZone()
        .binding(
            () ->
                Binder.bind(
                    statement.parsed(),
                    catalog,
                    ConstantFolding::evaluate,
                    execution.parameters(),
                    settings.integerDivision()));
  }

  /** Returns null for anything but a query or a change to rows. */
  private @Nullable OptimizedPlans optimize(
      BoundStatement bound, PlanRunner runner, SessionCatalog catalog) {
    return switch (bound) {
      case BoundStatement.Query query ->
          new OptimizedPlans(runner.optimize(session.rewriteQuery(query.plan())), List.of());
      case BoundStatement.OnTable change when BoundStatement.rowsOf(change) != null ->
          OptimizedPlans.of(change, lease.names(), runner, catalog);
      default -> null;
    };
  }

  /** After setseed, each run has its random numbers fixed in its plan. */
  private boolean isSeeded(Plan plan) {
    return session.isSeeded() && SeededDraws.areNeeded(plan);
  }

  private static int references(BoundStatement bound, SessionCatalog catalog) {
    return bound instanceof BoundStatement.OnTable change ? catalog.references(change.table()) : 0;
  }

  /** Tells a statement that will run again after a conflict which table to lock. */
  private void noteTarget(BoundStatement bound) {
    ConflictRetry retry = lease.retry();
    if (retry == null) {
      return;
    }
    switch (bound) {
      case BoundStatement.Explain explain when explain.analyze() -> noteTarget(explain.statement());
      case BoundStatement.CreateTable create ->
          retry.changes(TableCommands.target(bound, lease.names()).lock(create.name()));
      case BoundStatement.OnTable change ->
          retry.changes(TableCommands.target(bound, lease.names()).lock(change.table()));
      default -> {}
    }
  }

  private StatementResult run(BoundStatement bound, PlanRunner runner, SessionCatalog catalog) {
    Namespace names = lease.names();
    switch (bound) {
      case BoundStatement.Query query -> {
        return StatementResult.rows(
            fields(query.plan()), runner.open(session.rewriteQuery(query.plan())), execution);
      }
      case BoundStatement.Explain explain -> {
        return explain(explain, catalog);
      }
      case BoundStatement.ShowTables _,
          BoundStatement.ShowVersions _,
          BoundStatement.ShowStorage _,
          BoundStatement.ShowIndexes _ -> {
        return StatementResult.rows(TableCommands.show(bound, names), execution);
      }
      case BoundStatement.CopyTo copy -> {
        return StatementResult.changed(
            FileTables.copyTo(
                copy.path(),
                copy.options(),
                fields(copy.rows()),
                () -> runner.open(copy.rows()),
                execution.workers()));
      }
      case BoundStatement.Setting setting -> session.set(setting.name(), setting.value());
      case BoundStatement.Prepare prepare ->
          session.preparedTexts().compute(prepare.name(), (_, _) -> prepare.text());
      case BoundStatement.Begin _ -> {
        if (autocommit) {
          session.starvation().beforeBegin(execution.workers());
        }
        session.begin(null);
      }
      case BoundStatement.Rollback _ -> {
        session.endTransaction().release();
        session.starvation().ended(List.of());
      }
      case BoundStatement.Commit _ -> commit();
      case BoundStatement.Savepoint point -> {
        if (autocommit) {
          throw new PlimsollException(
              ErrorCode.TRANSACTION_STATE, "A savepoint needs a transaction: BEGIN one first");
        }
        names.savepoint(point.action(), point.name());
      }
      case BoundStatement.Backup backup ->
          session
              .engine()
              .store()
              .backup(Locations.path(backup.path()).toString(), execution.workers());
      case BoundStatement.Vacuum vacuum when autocommit -> {
        boolean temporary = vacuum.table() != null && names.isTemporary(vacuum.table());
        // This statement's own snapshot would keep old files alive.
        names.close();
        TableCommands.vacuum(
            vacuum,
            temporary ? session.temporaryStore() : session.engine().store(),
            execution.workers());
      }
      default -> {
        return change(bound, null, references(bound, catalog), runner, catalog);
      }
    }
    return StatementResult.NOTHING;
  }

  private StatementResult change(
      BoundStatement bound,
      @Nullable OptimizedPlans plans,
      int references,
      PlanRunner runner,
      SessionCatalog catalog) {
    Namespace names = lease.names();
    TableCommands.Outcome outcome =
        TableCommands.run(
            bound, names, runner, catalog, plans, lease.retry() == null ? 0 : references);
    if (autocommit) {
      execution.workers().checkCancelled();
      names.commit(execution.workers());
    }
    execution.workers().settle();
    Plan returned = outcome.returned();
    return returned == null
        ? StatementResult.changed(outcome.changedRows())
        : new StatementResult(
            fields(returned),
            StatementResult.rows(
                    fields(returned),
                    new PlanRunner(execution, new QueryProfile(false)).open(returned),
                    execution)
                .rows(),
            outcome.changedRows());
  }

  private void commit() {
    TransactionLease ended = session.endTransaction();
    execution.own(ended::release);
    List<TableLock> lost = List.of();
    try {
      ended.names().commit(execution.workers());
    } catch (PlimsollException failure) {
      lost =
          failure.code() == ErrorCode.CONFLICT && ended.retry() == null
              ? ended.names().locksOfChanges()
              : lost;
      throw failure;
    } finally {
      session.starvation().ended(lost);
    }
  }

  private StatementResult explain(BoundStatement.Explain explain, SessionCatalog catalog) {
    Plan plan = Explanation.planOf(explain.statement());
    profile = new QueryProfile(explain.analyze());
    PlanRunner runner = new PlanRunner(execution, profile);
    long start = System.nanoTime();
    if (!explain.analyze()) {
      runner.planScans(
          runner.optimize(
              explain.statement() instanceof BoundStatement.Query
                  ? session.rewriteQuery(plan)
                  : plan));
    } else {
      BatchStream rows = run(explain.statement(), runner, catalog).rows();
      while (rows != null && rows.next() != null) {
        // The figures are wanted, not the rows.
      }
    }
    return StatementResult.rows(
        Explanation.of(
            plan,
            profile,
            execution.settings(),
            explain.analyze() ? System.nanoTime() - start : -1),
        execution);
  }

  static List<Field> fields(Plan plan) {
    return plan.outputs().stream().map(column -> new Field(column.name(), column.type())).toList();
  }

  @Override
  public void close() {
    execution.close();
  }
}
