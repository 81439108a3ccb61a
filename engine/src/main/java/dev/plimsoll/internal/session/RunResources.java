package dev.plimsoll.internal.session;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.exec.Execution;
import java.lang.ref.Cleaner;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link StatementRun} holds. Its session and its threads know only this, so that it can be
 * released once the user has dropped the run. Its monitor is held while the statement works.
 */
final class RunResources {
  /** Starts its thread when the first run needs it. */
  private static final class Dropped {
    static final Cleaner CLEANER = Cleaner.create();
  }

  private final Session session;
  private final Execution execution;
  private volatile @Nullable StatementExecutor attempt;
  private Cleaner.@Nullable Cleanable cleanable;
  private boolean closed;

  RunResources(Session session, Execution execution) {
    this.session = session;
    this.execution = execution;
  }

  @Nullable StatementExecutor attempt() {
    return attempt;
  }

  void setAttempt(StatementExecutor next) {
    attempt = next;
  }

  /** Memory that is never given back would be lost to every database of the process. */
  synchronized void closeIfDropped(StatementRun run) {
    if (cleanable == null && !closed && execution.memory().isInPool()) {
      cleanable = Dropped.CLEANER.register(run, this::close);
    }
  }

  void cancel() {
    execution
        .workers()
        .cancel(new PlimsollException(ErrorCode.CANCELLED, "The query was cancelled"));
  }

  void close() {
    execution.workers().close();
    synchronized (this) {
      if (closed) {
        return;
      }
      closed = true;
      session.closed(this);
      StatementExecutor last = attempt;
      try (execution) {
        if (last != null) {
          last.close();
        }
      } finally {
        if (cleanable != null) {
          cleanable.clean();
        }
      }
    }
  }
}
