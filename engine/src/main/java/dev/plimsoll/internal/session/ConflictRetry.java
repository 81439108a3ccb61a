package dev.plimsoll.internal.session;

import dev.plimsoll.internal.scan.Workers;
import dev.plimsoll.internal.store.TableLock;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether auto-commit work runs again after a conflict. It starts optimistic, and then
 * locks its table so that faster writers cannot starve it.
 */
public final class ConflictRetry implements AutoCloseable {
  private static final int OPTIMISTIC_ATTEMPTS = 2;
  private static final int MAX_ATTEMPTS = 500;

  private int conflicts;
  private @Nullable TableLock lock;

  /** Notes the lock of the table that the work changes. */
  void changes(TableLock table) {
    if (lock == null) {
      lock = table;
    }
  }

  /** Counts a conflict, and returns whether to run again. It may wait for the lock. */
  public boolean afterConflict(Workers workers) {
    conflicts++;
    if (conflicts >= OPTIMISTIC_ATTEMPTS && lock != null) {
      lock.acquire(workers);
      workers.memory().beginUrgent();
    }
    return conflicts < MAX_ATTEMPTS;
  }

  @Override
  public void close() {
    if (lock != null) {
      lock.close();
    }
  }
}
