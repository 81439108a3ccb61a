package dev.plimsoll.internal.session;

import dev.plimsoll.internal.scan.Workers;
import dev.plimsoll.internal.store.TableLock;
import java.time.Duration;
import java.util.List;

/**
 * Lets a session whose transactions keep losing conflicts win the next: that one starts by locking
 * the tables, for about twice as long as the last one took.
 */
final class StarvationGuard {
  private static final int OPTIMISTIC_ATTEMPTS = 2;
  private static final Duration SLACK = Duration.ofMillis(200);
  private static final Duration MAX_HOLD = Duration.ofMinutes(10);

  private List<TableLock> locks = List.of();
  private int conflicts;
  private long started;
  private long lastNanos;

  /** Comes before a transaction takes its snapshot. It may wait. */
  void beforeBegin(Workers workers) {
    List<TableLock> wanted;
    long holdNanos;
    synchronized (this) {
      wanted = conflicts >= OPTIMISTIC_ATTEMPTS ? locks : List.of();
      holdNanos = Math.min(2 * lastNanos + SLACK.toNanos(), MAX_HOLD.toNanos());
    }
    Duration hold = Duration.ofNanos(holdNanos);
    for (TableLock lock : wanted) {
      lock.releaseAfter(hold);
      lock.acquire(workers);
      lock.releaseAfter(hold);
    }
    synchronized (this) {
      started = System.nanoTime();
    }
  }

  /** Ends a transaction, given the locks of its tables if it lost a conflict. */
  synchronized void ended(List<TableLock> lost) {
    locks.forEach(TableLock::close);
    locks = lost;
    conflicts = lost.isEmpty() ? 0 : conflicts + 1;
    lastNanos = System.nanoTime() - started;
  }
}
