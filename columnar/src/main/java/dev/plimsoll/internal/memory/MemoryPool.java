package dev.plimsoll.internal.memory;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The memory that all queries share, with admission control as in SQL Server's memory grants.
 *
 * <p>A large query waits once, in order of arrival, for a grant: enough to finish by spilling.
 * Beyond its grant it takes what is free, and is refused the rest. A small query needs no grant,
 * unless those without one already hold their part of the pool. Every query starts small, so that
 * bounds what any number of them hold while they wait.
 *
 * <p>Nobody waits for a query that is not working. That one may be waiting for its reader, or for a
 * lock or a function that in turn waits for the queue.
 */
public final class MemoryPool {
  private static final long HEAP_BYTES = Runtime.getRuntime().maxMemory();

  /** The one that all databases use. */
  public static final MemoryPool PROCESS = unshared();

  /** The rest of the heap is for buffers, results and the program around the engine. */
  private static final double HEAP_SHARE = 0.6;

  private static final long GRANT_BYTES = 32 << 20;
  private static final long GRANT_BYTES_PER_THREAD = 16 << 20;
  private static final long MIN_THREAD_BYTES = 8 << 20;
  private static final long MIN_SMALL_BYTES = 4 << 20;
  private static final int SMALL_SHARES = 64;

  /** The part of the pool that is for queries without a grant. */
  private static final double UNGRANTED_SHARE = 1.0 / 3;

  /** About what a query holds that nobody counts: its cursors, and a table's latest growth. */
  private static final long UNCOUNTED_BYTES = 2 << 20;

  /** Once other queries hold this part of the pool, nobody takes memory just to be faster. */
  private static final double TIGHT_SHARE = 0.5;

  /** Once this part of the heap is taken, it is better to wait for slow readers than to fail. */
  private static final double CRITICAL_HEAP_SHARE = 0.75;

  /** Time is counted in polls, so that a pause of the whole process makes nobody look stalled. */
  private static final int STALLED_POLLS = 200;

  /** A result loses its grant if it is left unread for this long at a stretch, */
  private static final int UNREAD_POLLS = 2;

  /** or for this long in all. */
  private static final int TOTAL_UNREAD_POLLS = 20;

  private static final int RECENT_POLLS = 10;

  /** Those behind the head of the queue wake only to see if they were cancelled. */
  private static final int POLLS_PER_CHECK = 5;

  /** One query's entry. The pool's monitor guards its sizes and counts of polls. */
  static final class Account {
    /** The query whose function runs this one. */
    final @Nullable Account outer;

    /** Above 0 while others may be blocked behind this query. */
    final AtomicInteger urgency = new AtomicInteger();

    volatile boolean progressed;
    volatile boolean awaitsReader;

    volatile long bytes;
    volatile long grant;
    volatile boolean admitted;
    private boolean revoked;
    private int stalledPolls;
    private int unreadPolls;

    Account(@Nullable Account outer) {
      this.outer = outer;
    }

    long committed() {
      return Math.max(bytes, grant);
    }

    private long ungranted() {
      return admitted || bytes == 0 ? 0 : bytes + UNCOUNTED_BYTES;
    }

    /** An admitted query may be waiting for this one, which therefore must not wait for it. */
    private boolean skipsQueue() {
      return urgency.get() > 0 || (outer != null && (outer.admitted || outer.skipsQueue()));
    }
  }

  private final long heap;
  private final Duration poll;

  /** The admitted queries that have work left, whether or not they still have their grants. */
  private final List<Account> running = new ArrayList<>();

  private final Deque<Account> queue = new ArrayDeque<>();
  private volatile long committed;
  private volatile long held;
  private long ungranted;
  private volatile int granted;
  private long lastPoll = System.nanoTime();

  MemoryPool(long heap, Duration poll) {
    this.heap = heap;
    this.poll = poll;
  }

  /** Returns a pool as large as that of the process, which nothing else uses. */
  public static MemoryPool unshared() {
    return new MemoryPool(HEAP_BYTES, Duration.ofMillis(10));
  }

  public long capacity() {
    return (long) (heap * HEAP_SHARE);
  }

  /** Returns how many threads one query can give their buffers. */
  public int maxThreads() {
    return Math.clamp(capacity() / MIN_THREAD_BYTES, 1, Integer.MAX_VALUE);
  }

  /** A higher limit enlarges the pool for its query, unless no heap of this size could hold it. */
  long capacityFor(long limit) {
    return limit < heap ? Math.max(limit, capacity()) : capacity();
  }

  /** Returns what a query may hold without admission. */
  long smallBytes() {
    return Math.max(MIN_SMALL_BYTES, capacity() / SMALL_SHARES);
  }

  /** Returns what a query may hold in all: what it has, and its part of what is free. */
  long share(Account account, long capacity) {
    return Math.max(
        account.grant, account.committed() + (capacity - committed) / Math.max(1, granted));
  }

  /** Returns whether a query has room for threads that it could do without. */
  boolean hasRoomFor(Account account, int threads) {
    return account.grant >= fullGrant(threads) || held - account.bytes <= TIGHT_SHARE * capacity();
  }

  private long fullGrant(int threads) {
    return Math.min(capacity(), GRANT_BYTES + GRANT_BYTES_PER_THREAD * threads);
  }

  /** Records what a query holds, unless it must be admitted first. Returns whether it did. */
  synchronized boolean tryRecord(Account account, long bytes) {
    boolean allowed =
        account.admitted
            || bytes <= account.bytes
            || (bytes <= smallBytes()
                && ungranted - account.ungranted() + bytes + UNCOUNTED_BYTES
                    <= UNGRANTED_SHARE * capacity());
    if (allowed) {
      update(account, bytes, account.grant, account.admitted);
    }
    return allowed;
  }

  private synchronized void update(Account account, long bytes, long grant, boolean admitted) {
    long committedBefore = account.committed();
    long ungrantedBefore = account.ungranted();
    held += bytes - account.bytes;
    account.bytes = bytes;
    account.grant = grant;
    account.admitted = admitted;
    committed += account.committed() - committedBefore;
    ungranted += account.ungranted() - ungrantedBefore;
    if (ungrantedBefore > 0 && account.ungranted() == 0) {
      notifyAll();
    }
  }

  /**
   * Waits for the query's turn, or until it can do without one. Several of its threads may call
   * this at once.
   *
   * @param checkWait throws to end the wait, which an interrupt alone does not
   */
  synchronized void admit(
      Account account, int threads, BooleanSupplier tryWithout, Runnable checkWait) {
    long wanted = fullGrant(threads);
    queue.add(account);
    try {
      while (!account.admitted && !tryWithout.getAsBoolean()) {
        boolean first = account.equals(queue.peek());
        if (account.skipsQueue() || (first && mayStart(account, wanted))) {
          running.add(account);
          granted++;
          update(account, account.bytes, Math.clamp(room(account), 0, wanted), true);
          return;
        }
        checkWait.run();
        pause(first ? 1 : POLLS_PER_CHECK);
      }
    } finally {
      queue.removeLastOccurrence(account);
      notifyAll();
    }
  }

  @SuppressWarnings("WaitNotInLoop") // The caller loops.
  private void pause(int polls) {
    boolean interrupted = Thread.interrupted();
    try {
      wait(polls * poll.toMillis());
    } catch (InterruptedException _) {
      interrupted = true;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** Takes back the grant of a query that has no more work. What it holds still counts. */
  synchronized void finish(Account account) {
    running.remove(account);
    revoke(account);
  }

  private synchronized void revoke(Account account) {
    if (!account.revoked) {
      account.revoked = true;
      granted--;
      update(account, account.bytes, 0, true);
      notifyAll();
    }
  }

  private long room(Account account) {
    return capacity() - committed + account.bytes;
  }

  private boolean mayStart(Account account, long wanted) {
    if (room(account) < wanted && System.nanoTime() - lastPoll >= poll.toNanos()) {
      lastPoll = System.nanoTime();
      running.forEach(this::poll);
    }
    return room(account) >= wanted || running.stream().noneMatch(this::isWorthWaitingFor);
  }

  private void poll(Account account) {
    account.stalledPolls = account.progressed ? 0 : account.stalledPolls + 1;
    account.progressed = false;
    if (account.awaitsReader
        && (account.stalledPolls >= UNREAD_POLLS || ++account.unreadPolls >= TOTAL_UNREAD_POLLS)) {
      revoke(account);
    }
  }

  private boolean isWorthWaitingFor(Account account) {
    if (!account.revoked) {
      return account.stalledPolls < STALLED_POLLS;
    }
    return committed > CRITICAL_HEAP_SHARE * heap
        && account.stalledPolls < (account.awaitsReader ? RECENT_POLLS : STALLED_POLLS);
  }
}
