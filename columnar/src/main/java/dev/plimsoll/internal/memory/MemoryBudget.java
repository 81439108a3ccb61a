package dev.plimsoll.internal.memory;

import java.util.concurrent.atomic.AtomicLong;

/**
 * One query's part of the {@link MemoryPool}. An operator that is refused more spills to disk.
 *
 * <p>Any growth may wait for the query's admission, and fail if it is cancelled meanwhile.
 */
public final class MemoryBudget {
  /** The budget of the query that this thread works for. */
  public static final ScopedValue<MemoryBudget> CURRENT = ScopedValue.newInstance();

  /** The pool hears of whole steps only, so that tiny queries never meet at its monitor. */
  private static final long STEP_BYTES = 256 << 10;

  /** What a thread's other workspaces count for at most, beside its largest. */
  private static final long OTHER_WORKSPACE_BYTES = 1 << 20;

  private final MemoryPool pool;
  private final MemoryPool.Account account =
      new MemoryPool.Account(CURRENT.isBound() ? CURRENT.get().account : null);
  private final long limit;
  private final int threads;
  private final Runnable checkWait;
  private final AtomicLong rows = new AtomicLong();
  private final AtomicLong buffers = new AtomicLong();
  private final AtomicLong largestWorkspace = new AtomicLong();
  private final AtomicLong allWorkspaces = new AtomicLong();
  private final AtomicLong bufferOfEachThread = new AtomicLong();
  private volatile boolean closed;

  /**
   * The limit is for what operators could spill. Buffers count only in the pool.
   *
   * @param checkWait throws to end a wait for admission
   */
  public MemoryBudget(MemoryPool pool, long limit, int threads, Runnable checkWait) {
    this.pool = pool;
    this.limit = limit;
    this.threads = threads;
    this.checkWait = checkWait;
  }

  /** Returns what operators may hold now. It falls while other queries need memory. */
  public long limit() {
    return Math.min(limit, Math.max(pool.smallBytes(), share() - bufferBytes()));
  }

  private long share() {
    return pool.share(account, pool.capacityFor(limit));
  }

  public long available() {
    return Math.max(0, limit() - rows.get());
  }

  /** Returns whether there is room for threads that read ahead, which a query can do without. */
  public boolean hasRoomForHelpers() {
    return pool.hasRoomFor(account, threads);
  }

  /** Returns the size of the largest workspace so far, which tells about how large a batch is. */
  public long largestWorkspace() {
    return largestWorkspace.get();
  }

  /** Returns whether the pool has anything to get back from this query. */
  public boolean isInPool() {
    return account.admitted || account.bytes > 0;
  }

  /** Returns a reservation for rows or states, which counts toward the limit. */
  public Reservation newReservation() {
    return new Reservation(rows);
  }

  /** Returns a reservation for memory that cannot spill, such as a writer's buffers. */
  public Reservation newBufferReservation() {
    return new Reservation(buffers);
  }

  /** Notes that each thread of the current query may hold a buffer of this size. */
  public static void noteThreadBuffer(long bytes) {
    if (bytes >= STEP_BYTES && CURRENT.isBound()) {
      MemoryBudget budget = CURRENT.get();
      budget.bufferOfEachThread.accumulateAndGet(bytes, Math::max);
      budget.report();
    }
  }

  /**
   * Notes that a workspace of the current query is about to grow to this size. Workspaces are
   * dropped without notice, so all that were ever made count, up to a little over the largest for
   * each thread.
   */
  public static void noteWorkspace(long bytes, long growth) {
    if (CURRENT.isBound()) {
      MemoryBudget budget = CURRENT.get();
      budget.allWorkspaces.addAndGet(growth);
      budget.largestWorkspace.accumulateAndGet(bytes, Math::max);
      budget.report();
    }
  }

  /** Tells waiting queries that this one is at work, and so will end. */
  public void noteProgress() {
    if (!account.progressed) {
      account.progressed = true;
    }
  }

  /** Tells waiting queries whether this one goes on only when its reader asks for more. */
  public void setAwaitsReader(boolean awaits) {
    account.awaitsReader = awaits;
  }

  /** Admits the query at once if it asks, until {@link #endUrgent}: it holds up others. */
  public void beginUrgent() {
    account.urgency.incrementAndGet();
  }

  public void endUrgent() {
    account.urgency.decrementAndGet();
  }

  /** Gives up the grant of a query that has no more work. */
  public void finish() {
    if (account.admitted) {
      pool.finish(account);
    }
  }

  /** Gives everything back. */
  public void close() {
    closed = true;
    record();
    finish();
  }

  private long bufferBytes() {
    long mostInUse = (largestWorkspace.get() + OTHER_WORKSPACE_BYTES) * threads;
    return buffers.get()
        + bufferOfEachThread.get() * threads
        + Math.min(allWorkspaces.get(), mostInUse);
  }

  private long total() {
    return closed ? 0 : (rows.get() + bufferBytes()) & -STEP_BYTES;
  }

  /** Reports growth, which may wait. */
  private void report() {
    if (!record()) {
      pool.admit(account, threads, this::record, checkWait);
      record();
    }
  }

  /** Tells the pool what is held. Returns false if that takes admission. */
  private boolean record() {
    noteProgress();
    if (total() == account.bytes) {
      return true;
    }
    // Under the pool's monitor, so that the latest total is the last one recorded.
    synchronized (pool) {
      return pool.tryRecord(account, total());
    }
  }

  private void admit() {
    pool.admit(account, threads, () -> false, checkWait);
  }

  /** The bytes that one operator has reserved. Not thread-safe. */
  public final class Reservation implements AutoCloseable {
    private final AtomicLong sum;
    private long held;

    private Reservation(AtomicLong sum) {
      this.sum = sum;
    }

    /**
     * Asks to hold this many bytes in all. If that would pass the limit, nothing changes and it
     * returns false.
     */
    public boolean tryResize(long bytes) {
      if (bytes > held && bytes - held > available()) {
        // Admission may bring room. It is not worth waiting for if the query's own limit refuses.
        long wanted = rows.get() + bytes - held;
        if (account.admitted || closed || wanted > limit) {
          return false;
        }
        admit();
        return tryResize(bytes);
      }
      resize(bytes);
      return true;
    }

    /**
     * Sets the reserved bytes even past the limit: for the minimum that an operator needs, or 0 to
     * release.
     */
    public void resize(long bytes) {
      long change = bytes - held;
      if (change != 0) {
        held = bytes;
        sum.addAndGet(change);
        if (change > 0) {
          report();
        } else {
          record();
        }
      }
    }

    /** Holds this many bytes, or what the pool has room for. */
    public void resizeUpTo(long bytes) {
      if (bytes > pool.smallBytes() && !account.admitted && !closed) {
        admit();
      }
      resize(Math.min(bytes, roomInAll()));
    }

    /** Returns the most that the pool would let this hold now, whatever the query's limit. */
    public long roomInAll() {
      return Math.max(pool.smallBytes(), share() - rows.get() - bufferBytes() + held);
    }

    @Override
    public void close() {
      resize(0);
    }
  }
}
