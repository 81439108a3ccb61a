package dev.plimsoll.internal.scan;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.memory.MemoryBudget;
import dev.plimsoll.internal.memory.MemoryPool;
import dev.plimsoll.kernels.internal.OutOfLine;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The threads that one query may use. */
public final class Workers {
  /** One thread's share of the work on a stream of morsels. */
  public interface Sink {
    /**
     * Says that the batches that follow are from this morsel; numbers ascend with row order, across
     * stages too.
     */
    default void startMorsel(int morsel) {}

    void accept(Batch batch);

    /** Says that the morsel has no more batches. */
    default void endMorsel() {}
  }

  /** Numbered work for one thread. */
  @FunctionalInterface
  public interface Task {
    /**
     * Does the piece of work {@code index}. No two threads run with the same {@code worker} at
     * once.
     */
    void run(int worker, int index);
  }

  /** A wait for another thread of the query. */
  @FunctionalInterface
  public interface Wait {
    void run() throws InterruptedException;
  }

  /** What a helper thread may allocate before any of it is counted. */
  private static final long HELPER_BYTES = 128 << 10;

  private static final ScopedValue<Workers> CURRENT = ScopedValue.newInstance();

  private final Executor executor;
  private volatile int threads;
  private final MemoryBudget memory;
  private volatile @Nullable RuntimeException stop;
  private boolean settled;
  private volatile boolean closed;

  /** The user's thread, while it works for the query. */
  private volatile @Nullable Thread caller;

  /** Stands in for the status of a thread that was interrupted in {@link #await}. */
  private volatile boolean interrupted;

  /** Creates workers outside any query, whose memory neither counts nor waits. */
  public Workers(Executor executor, int threads) {
    this(executor, threads, MemoryPool.unshared(), Long.MAX_VALUE);
  }

  /**
   * The calling thread always works too, so the executor supplies {@code threads - 1} more. Whoever
   * creates these closes their {@link #memory}.
   */
  public Workers(Executor executor, int threads, MemoryPool pool, long memoryLimit) {
    this.executor = task -> executor.execute(() -> scope().run(task));
    this.threads = threads;
    this.memory = new MemoryBudget(pool, memoryLimit, threads, this::checkWait);
  }

  private ScopedValue.Carrier scope() {
    return ScopedValue.where(CURRENT, this).where(MemoryBudget.CURRENT, memory);
  }

  /** Returns workers that do everything on the calling thread. */
  public static Workers serial() {
    return new Workers(Runnable::run, 1);
  }

  public int threads() {
    return threads;
  }

  /** Does the rest of the query's work on one thread. Nothing may be running at the time. */
  public void useOneThread() {
    threads = 1;
  }

  public MemoryBudget memory() {
    return memory;
  }

  public Executor executor() {
    return executor;
  }

  /** Makes all work fail with this error at its next batch. */
  public synchronized void cancel(RuntimeException reason) {
    if (!settled) {
      stop = reason;
    }
  }

  /** Like {@link #cancel}, but gives way to any other reason, and can be undone. */
  public synchronized void suspend(RuntimeException reason) {
    stop = stop == null ? reason : stop;
  }

  /** Lets work run again, unless it was stopped for another reason than this. */
  public synchronized void resume(@Nullable RuntimeException reason) {
    stop = Objects.equals(stop, reason) ? null : stop;
  }

  /**
   * Says that the statement's change is made. An error would now tell the user that it was not, so
   * only closing stops what is left of the work.
   */
  public synchronized void settle() {
    settled = true;
    stop = null;
  }

  /** Stops all work for good. Every statement ends so, and makes no error unless work is left. */
  public void close() {
    closed = true;
  }

  /** Throws if the query was cancelled. Long loops call this now and then. */
  public void checkCancelled() {
    if (closed) {
      throw new PlimsollException(ErrorCode.CLOSED, "The result is closed");
    }
    RuntimeException reason = stop;
    if (reason != null) {
      throw reason;
    }
  }

  /**
   * Ends a wait for memory. An interrupt of the user's thread does so too, whichever thread waits:
   * the user's may be blocked behind that one.
   */
  private void checkWait() {
    Thread user = caller;
    if (interrupted
        || Thread.currentThread().isInterrupted()
        || (user != null && user.isInterrupted())) {
      cancel(new PlimsollException(ErrorCode.CANCELLED, "The query was interrupted"));
    }
    checkCancelled();
  }

  /**
   * Waits to the end even when interrupted, since the caller may release what the other threads are
   * reading. The interrupt is kept, and ends their waits for memory.
   */
  public void await(Wait wait) {
    boolean restore = false;
    while (true) {
      try {
        wait.run();
        break;
      } catch (InterruptedException _) {
        restore = true;
        interrupted = true;
      }
    }
    if (restore) {
      Thread.currentThread().interrupt();
    }
  }

  /** Like {@link #checkCancelled}, between pieces of work and never while waiting. */
  public void step() {
    checkCancelled();
    memory.noteProgress();
  }

  /** Does some of the query's work on the calling thread, unless it was cancelled. */
  public <T extends @Nullable Object> T call(Supplier<T> work) {
    checkCancelled();
    memory.setAwaitsReader(false);
    caller = Thread.currentThread();
    try {
      return scope().call(work::get);
    } finally {
      caller = null;
      interrupted = false;
      memory.setAwaitsReader(true);
    }
  }

  /** Like {@link #checkCancelled}, for a function that may spend long on one row. */
  public static void checkCurrentQuery() {
    if (CURRENT.isBound()) {
      CURRENT.get().checkCancelled();
    }
  }

  /**
   * Runs the tasks 0 to {@code count - 1}, handing them out in order, and returns when none is
   * running. If some fail, the lowest one's failure is thrown, as on one thread.
   */
  public void forEach(int count, Task task) {
    TaskRun run =
        new TaskRun(
            count,
            (worker, index) -> {
              step();
              task.run(worker, index);
            });
    // Made early, because the heap may be full by the time that it is needed.
    Wait allEnded = run::await;
    int helpers = Math.max(0, Math.min(threads, count) - 1);
    try (MemoryBudget.Reservation scratch = memory.newBufferReservation()) {
      // A query that must wait for memory does so before it has many threads.
      scratch.resize(helpers * HELPER_BYTES);
      start(helpers, run);
      run.work(0);
      await(allEnded);
    }
    run.rethrow();
  }

  private void start(int helpers, TaskRun run) {
    try {
      for (int helper = 1; helper <= helpers; helper++) {
        int worker = helper;
        executor.execute(() -> run.work(worker));
      }
    } catch (OutOfMemoryError _) {
      // There is no room for one more thread. Those that have started do its share.
    }
  }

  /** Reads every stage into one sink for each thread that takes part, and returns those sinks. */
  public <S extends Sink> List<S> drain(Morsels morsels, Supplier<S> newSink) {
    Map<Integer, S> sinks = new ConcurrentHashMap<>();
    int morselsBefore = 0;
    for (Morsels stage = morsels; stage != null; stage = stage.next()) {
      Morsels current = stage;
      int first = morselsBefore;
      Cursor[] cursors = new Cursor[threads];
      forEach(
          stage.count(),
          (worker, morsel) -> {
            if (cursors[worker] == null) {
              cursors[worker] = current.newCursor();
            }
            read(
                cursors[worker],
                morsel,
                first + morsel,
                sinks.computeIfAbsent(worker, _ -> newSink.get()));
          });
      morselsBefore += stage.count();
    }
    return List.copyOf(sinks.values());
  }

  private void read(Cursor cursor, int morsel, int number, Sink sink) {
    cursor.start(morsel);
    sink.startMorsel(number);
    Supplier<@Nullable Batch> batches = cursor::next;
    for (Batch batch = OutOfLine.get(batches); batch != null; batch = OutOfLine.get(batches)) {
      step();
      Batch next = batch;
      OutOfLine.run(() -> sink.accept(next));
    }
    sink.endMorsel();
  }
}
