package dev.plimsoll.internal.exec.parallel;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.exec.Execution;
import dev.plimsoll.internal.memory.MemoryBudget;
import dev.plimsoll.internal.scan.BatchStream;
import dev.plimsoll.internal.scan.Cursor;
import dev.plimsoll.internal.scan.Morsels;
import dev.plimsoll.internal.scan.Workers;
import dev.plimsoll.kernels.Masks;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Delivers rows in order while worker threads read a bounded way ahead.
 *
 * <p>The consumer starts each stage by itself. Workers start only when it asks for a second batch,
 * and only if producing rows costs more than copying them between threads. So a small result, a
 * small LIMIT and a plain scan involve no other thread and no copy. Nor do they start while memory
 * is tight, because a result that is left open keeps what they hold.
 */
public final class ReadAhead implements BatchStream {
  /** How many rows one morsel's reader may run ahead. */
  private static final int MAX_WAITING_ROWS = 1 << 16;

  /** Wide rows wait in no more than the query's memory divided by this. */
  private static final int MEMORY_SHARES = 8;

  private static final int MORSELS_AHEAD_PER_THREAD = 2;

  /**
   * Morsels that give few rows end faster than the reader wakes, so helpers may run further through
   * those.
   */
  private static final int SPARSE_MORSELS_AHEAD_PER_THREAD = 32;

  /** About what it costs to copy a value to another thread. */
  private static final int HANDOVER_NANOS = 3;

  /** About what it costs to start helpers, for each row of a batch. */
  private static final int START_NANOS = 150;

  /** The least and the most that a helper's first batch is expected to take. */
  private static final long MIN_EXPECTED_BYTES = 256 << 10;

  private static final long MAX_EXPECTED_BYTES = 4 << 20;

  /** The part of a morsel that has been read but not delivered. */
  private static final class Waiting {
    final Deque<Batch> batches = new ArrayDeque<>();
    int rows;
    boolean complete;
    @Nullable Throwable failure;
  }

  private final Workers workers;
  private final Map<Integer, Waiting> waiting = new HashMap<>();
  private @Nullable Morsels stage;
  private @Nullable Cursor ownCursor;
  private int ownBatches;
  private int lastOwnMorsel;
  private final long startNanos;

  /** The time that the consumer has spent producing rows, less what workers would have cost. */
  private long lostNanos;

  private boolean asked;
  private int delivering;
  private int unclaimed;
  private long waitingRows;
  private long waitingBytes;

  /** Reserved from the helpers' start, or many results could start theirs before any had grown. */
  private long expectedBytes;

  private boolean throttled;
  private final MemoryBudget.Reservation memory;

  /** What ended a helper outside any morsel. */
  private @Nullable Error helperFailure;

  private int helpers;

  /** Made early, because closing may have to free a full heap. */
  @SuppressWarnings("UnnecessaryLambda")
  private final BooleanSupplier helpersLeft = () -> helpers == 0;

  private boolean helped;
  private volatile boolean closed;

  private ReadAhead(Morsels morsels, Workers workers, int batchRows) {
    this.startNanos = (long) START_NANOS * batchRows;
    this.stage = morsels;
    this.workers = workers;
    this.memory = workers.memory().newBufferReservation();
  }

  /**
   * Returns the rows in order, without empty batches. The execution closes the stream at the
   * latest.
   */
  public static BatchStream of(Morsels morsels, Execution execution) {
    ReadAhead stream =
        new ReadAhead(morsels, execution.workers(), execution.settings().batchRows());
    execution.own(stream::close);
    return stream;
  }

  @Override
  public @Nullable Batch next() {
    while (stage != null && !closed) {
      workers.step();
      if (delivering >= stage.count()) {
        startStage(stage.next());
        continue;
      }
      Batch batch = !helped || delivering == lastOwnMorsel ? readOwn(stage) : take();
      if (batch == null) {
        advance();
      } else if (!Masks.isEmpty(batch.selection(), batch.size())) {
        return batch;
      }
    }
    return null;
  }

  private synchronized void startStage(@Nullable Morsels next) {
    stage = next;
    ownCursor = null;
    delivering = 0;
    helped = false;
    expectedBytes = 0;
    reserve();
  }

  private synchronized void advance() {
    waiting.remove(delivering++);
    ownBatches = 0;
    notifyAll();
  }

  private @Nullable Batch readOwn(Morsels morsels) {
    if (!helped
        && workers.threads() > 1
        && lostNanos > startNanos
        && workers.memory().hasRoomForHelpers()) {
      startHelpers(morsels);
    }
    long start = System.nanoTime();
    ownCursor = ownCursor == null ? morsels.newCursor() : ownCursor;
    if (ownBatches++ == 0) {
      ownCursor.start(delivering);
    }
    Batch batch = ownCursor.next();
    int rows = batch == null ? 0 : batch.selectedCount();
    // Loading is part of the cost, but a LIMIT may want only a few rows of the first batch.
    long values = batch != null && rows > 0 && asked ? (long) rows * batch.columns().size() : 0;
    asked |= rows > 0;
    lostNanos = Math.max(0, lostNanos + System.nanoTime() - start - values * HANDOVER_NANOS);
    return batch;
  }

  private synchronized void startHelpers(Morsels morsels) {
    helped = true;
    lastOwnMorsel = delivering;
    unclaimed = delivering + 1;
    int count = Math.min(workers.threads(), morsels.count() - unclaimed);
    expectedBytes =
        count
            * Math.clamp(
                workers.memory().largestWorkspace(), MIN_EXPECTED_BYTES, MAX_EXPECTED_BYTES);
    reserve();
    for (int i = 0; i < count; i++) {
      workers.executor().execute(() -> help(morsels));
      helpers++;
    }
  }

  private synchronized @Nullable Batch take() {
    Waiting morsel = waitingFor(delivering);
    awaitUntil(
        () -> !morsel.batches.isEmpty() || morsel.complete || closed || helperFailure != null);
    if (helperFailure != null) {
      throw helperFailure;
    }
    Batch batch = morsel.batches.poll();
    if (batch != null) {
      if (morsel.rows >= MAX_WAITING_ROWS || throttled) {
        throttled = false;
        notifyAll();
      }
      morsel.rows -= batch.size();
      waitingRows -= batch.size();
      waitingBytes -= Vectors.footprint(batch.columns());
      reserve();
    } else if (morsel.failure instanceof RuntimeException failure) {
      throw failure;
    } else if (morsel.failure instanceof Error failure) {
      throw failure;
    }
    return batch;
  }

  private void reserve() {
    memory.resize(Math.max(waitingBytes, expectedBytes));
  }

  private boolean isFull() {
    boolean full = waitingBytes > workers.memory().limit() / MEMORY_SHARES;
    throttled |= full;
    return full;
  }

  private void help(Morsels morsels) {
    Error failure = null;
    try {
      readMorsels(morsels);
    } catch (Error thrown) {
      failure = thrown;
    } finally {
      leave(failure);
    }
  }

  /** Allocates nothing, because the heap may be full. */
  private synchronized void leave(@Nullable Error failure) {
    helperFailure = failure == null ? helperFailure : failure;
    helpers--;
    notifyAll();
  }

  private void readMorsels(Morsels morsels) {
    Cursor cursor = null;
    for (int morsel = claim(morsels); morsel >= 0; morsel = claim(morsels)) {
      Throwable failure = null;
      try {
        cursor = cursor == null ? morsels.newCursor() : cursor;
        cursor.start(morsel);
        for (Batch batch = cursor.next(); batch != null && !closed; batch = cursor.next()) {
          workers.step();
          if (!Masks.isEmpty(batch.selection(), batch.size())) {
            put(morsel, batch.copy());
          }
        }
      } catch (RuntimeException | Error thrown) {
        failure = thrown;
      }
      complete(morsel, failure, morsels);
    }
  }

  /** Returns the next morsel for a helper, or -1 when the helper is done. */
  @SuppressWarnings("ReferenceEquality") // A helper serves one stage.
  private synchronized int claim(Morsels morsels) {
    BooleanSupplier done = () -> closed || stage != morsels || unclaimed >= morsels.count();
    awaitUntil(
        () ->
            done.getAsBoolean()
                || unclaimed - delivering
                    <= (waitingRows < MAX_WAITING_ROWS / 4
                            ? SPARSE_MORSELS_AHEAD_PER_THREAD
                            : MORSELS_AHEAD_PER_THREAD)
                        * workers.threads());
    if (done.getAsBoolean()) {
      return -1;
    }
    return unclaimed++;
  }

  private synchronized void put(int index, Batch batch) {
    Waiting morsel = waitingFor(index);
    morsel.batches.add(batch);
    morsel.rows += batch.size();
    waitingRows += batch.size();
    waitingBytes += Vectors.footprint(batch.columns());
    if (index == delivering) {
      notifyAll();
    }
    reserve();
    // The morsel that the reader waits for goes on, whatever the later ones hold.
    awaitUntil(
        () ->
            closed || (morsel.rows < MAX_WAITING_ROWS && (morsel.batches.isEmpty() || !isFull())));
  }

  private synchronized void complete(int index, @Nullable Throwable failure, Morsels morsels) {
    Waiting morsel = waitingFor(index);
    morsel.complete = true;
    morsel.failure = failure;
    if (failure != null) {
      unclaimed = morsels.count();
    }
    notifyAll();
  }

  private Waiting waitingFor(int morsel) {
    return waiting.computeIfAbsent(morsel, _ -> new Waiting());
  }

  /** Returns once no helper is reading any more, so that what they read can be released. */
  @Override
  public synchronized void close() {
    closed = true;
    notifyAll();
    awaitUntil(helpersLeft);
    waiting.clear();
    memory.close();
  }

  /** An interrupt cancels the query, which ends every wait here soon. */
  private synchronized void awaitUntil(BooleanSupplier condition) {
    boolean interrupted = false;
    while (!condition.getAsBoolean()) {
      try {
        wait();
      } catch (InterruptedException _) {
        interrupted = true;
        workers.cancel(new PlimsollException(ErrorCode.CANCELLED, "The query was interrupted"));
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
