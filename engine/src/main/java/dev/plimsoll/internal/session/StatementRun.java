package dev.plimsoll.internal.session;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.CanIgnoreReturnValue;
import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.command.Namespace;
import dev.plimsoll.internal.exec.Execution;
import dev.plimsoll.internal.formats.io.Presumptions;
import dev.plimsoll.internal.scan.BatchStream;
import dev.plimsoll.internal.scan.RowSource;
import dev.plimsoll.internal.sql.SqlStatement;
import dev.plimsoll.internal.text.Zone;
import java.lang.ref.Reference;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One run of a statement, and its result. It holds a snapshot and its files until it is closed. */
public final class StatementRun implements BatchStream {
  private final Session session;
  private final Prepared statement;
  private final Execution execution;
  private final RunResources resources;
  private volatile StatementResult outcome = StatementResult.NOTHING;

  StatementRun(Session session, Prepared statement, List<Value> parameters) {
    this.session = session;
    this.statement = statement;
    this.execution = new Execution(session.settings(), session.engine().threads(), parameters);
    this.resources = new RunResources(session, execution);
  }

  /** Runs the statement; a query runs as far as its first row needs. A failure closes the run. */
  @CanIgnoreReturnValue
  public StatementRun start() {
    synchronized (resources) {
      outcome =
          guarded(
              () -> {
                session.opened(resources);
                return runUntilCurrent();
              });
      if (!hasRows()) {
        execution.memory().finish();
      }
      resources.closeIfDropped(this);
    }
    return this;
  }

  /** A query on a bucket starts before the server has said that nothing has changed. */
  private StatementResult runUntilCurrent() {
    Presumptions presumptions =
        new Presumptions(
            execution.workers(),
            statement.parsed().statement() instanceof SqlStatement.Select
                && statement.sources().isEmpty()
                && !session.isSeeded()
                && !session.engine().hasSideEffects());
    return presumptions.run(
        () -> {
          StatementResult result = runUntilNoConflict();
          return presumptions.arePending()
              ? requireNonNull(resources.attempt()).reading(result::withFirstBatchRead)
              : result;
        },
        () -> {
          StatementExecutor abandoned = resources.attempt();
          if (abandoned != null) {
            abandoned.close();
          }
        });
  }

  private StatementResult runUntilNoConflict() {
    // All attempts share the open files, because a pipe can be read only once.
    Map<List<?>, RowSource> files = new HashMap<>();
    Function<Namespace, SessionCatalog> catalogs =
        names -> new SessionCatalog(session, names, statement.sources(), files, execution);

    try (ConflictRetry retry = new ConflictRetry()) {
      while (true) {
        StatementExecutor next =
            new StatementExecutor(session, statement, execution.nested(), retry);
        resources.setAttempt(next);
        try {
          return next.run(catalogs);
        } catch (PlimsollException failure) {
          if (failure.code() != ErrorCode.CONFLICT || !next.isAutocommit()) {
            throw failure;
          }
          next.close();
          if (!retry.afterConflict(execution.workers())) {
            throw failure;
          }
        }
      }
    }
  }

  /** Returns whether the statement gives rows, as opposed to a count or nothing. */
  public boolean hasRows() {
    return outcome.rows() != null;
  }

  /** Returns the time zone in which to show the result's instants. */
  public Zone zone() {
    return execution.settings().timeZone();
  }

  public List<Field> fields() {
    return outcome.fields();
  }

  /** Returns the number of rows that were changed or written, or -1 if the statement has none. */
  public long changedRows() {
    return outcome.changedRows();
  }

  /**
   * Returns what the user should be told besides the result, such as lines of a file that were
   * passed over.
   */
  public List<String> notices() {
    StatementExecutor current = resources.attempt();
    return current == null ? List.of() : current.profile().notices();
  }

  /** Returns about how much of the input has been read, from 0 to 1. Any thread may ask. */
  public double progress() {
    StatementExecutor current = resources.attempt();
    return current == null ? 0 : current.profile().progress();
  }

  /**
   * Returns the next rows: at least one, all selected and loaded. They are valid until the next
   * call.
   */
  @Override
  public @Nullable Batch next() {
    synchronized (resources) {
      BatchStream rows = outcome.rows();
      StatementExecutor current = resources.attempt();
      // A change that has committed must not fail for a cancellation that came too late.
      Batch batch =
          rows == null || current == null ? null : guarded(() -> current.reading(rows::next));
      if (batch == null) {
        execution.memory().finish();
      }
      resources.closeIfDropped(this);
      return batch;
    }
  }

  /**
   * Makes the statement fail soon, and change nothing unless it has committed. Any thread may call
   * this.
   */
  public void cancel() {
    resources.cancel();
  }

  /** Like {@link #cancel()}, with the error to raise. */
  public void cancel(PlimsollException reason) {
    execution.workers().cancel(reason);
  }

  @Override
  public void close() {
    resources.close();
  }

  private <T extends @Nullable Object> T guarded(Supplier<T> work) {
    try {
      return Failures.explained(statement.script(), () -> execution.workers().call(work));
    } catch (PlimsollException failure) {
      close();
      throw failure;
    } finally {
      // A run that is at work has not been dropped.
      Reference.reachabilityFence(this);
    }
  }
}
