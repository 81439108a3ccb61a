package dev.plimsoll.internal.memory;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.plimsoll.internal.scan.Workers;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The pool holds 120 MB, and a query of one thread is granted 48. */
@Timeout(60)
class MemoryPoolTest {
  private static final long MB = 1 << 20;

  /** Nobody looks stalled to this one. */
  private final MemoryPool patient = new MemoryPool(200 * MB, Duration.ofHours(1));

  private final MemoryPool hasty = new MemoryPool(200 * MB, Duration.ofMillis(1));

  private static MemoryBudget query(MemoryPool pool) {
    return new MemoryBudget(pool, pool.capacity(), 1, () -> {});
  }

  private static MemoryBudget holding(MemoryPool pool, long bytes) {
    MemoryBudget query = query(pool);
    assertTrue(query.newReservation().tryResize(bytes));
    return query;
  }

  private CompletableFuture<MemoryBudget> queued() {
    return queued(10 * MB);
  }

  /** Returns once a query that asks for this much is in the queue. */
  private CompletableFuture<MemoryBudget> queued(long bytes) {
    Semaphore asked = new Semaphore(0);
    MemoryBudget query = new MemoryBudget(patient, patient.capacity(), 1, asked::release);
    CompletableFuture<MemoryBudget> admitted =
        CompletableFuture.supplyAsync(
            () -> {
              query.newReservation().resize(bytes);
              return query;
            },
            Thread::startVirtualThread);
    asked.acquireUninterruptibly();
    return admitted;
  }

  @Test
  void queriesShareThePoolAndGiveItBack() {
    MemoryBudget first = holding(patient, 60 * MB);
    MemoryBudget second = holding(patient, 48 * MB);
    assertFalse(first.newReservation().tryResize(13 * MB));
    second.close();
    assertTrue(first.newReservation().tryResize(60 * MB));
    first.close();
    assertEquals(120 * MB, query(patient).available());
  }

  @Test
  void largeQueriesWaitInOrderAndSmallOnesPass() {
    MemoryBudget first = holding(patient, 48 * MB);
    MemoryBudget second = holding(patient, 48 * MB);
    CompletableFuture<MemoryBudget> third = queued();
    CompletableFuture<MemoryBudget> fourth = queued();
    holding(patient, 2 * MB).close();
    assertFalse(third.isDone());
    first.close();
    assertTrue(third.join().limit() >= 48 * MB);
    assertFalse(fourth.isDone());
    second.close();
    assertTrue(fourth.join().limit() >= 48 * MB);
  }

  @Test
  void nobodyWaitsForAResultThatIsLeftOpen() {
    MemoryBudget open = holding(hasty, 100 * MB);
    open.setAwaitsReader(true);
    MemoryBudget next = new MemoryBudget(hasty, hasty.capacity(), 1, open::noteProgress);
    assertTrue(next.newReservation().tryResize(10 * MB));
    assertEquals(20 * MB, next.limit());
  }

  @Test
  void nobodyWaitsForAQueryThatIsBlocked() {
    holding(hasty, 100 * MB);
    assertEquals(20 * MB, holding(hasty, 10 * MB).limit());
  }

  @Test
  void anUnreadResultDelaysOthersByTwoPollsAtMost() {
    holding(hasty, 100 * MB).setAwaitsReader(true);
    AtomicInteger waits = new AtomicInteger();
    new MemoryBudget(hasty, hasty.capacity(), 1, waits::incrementAndGet)
        .newReservation()
        .resize(10 * MB);
    // A wait may end just before its poll is due.
    assertTrue(waits.get() <= 6, waits + " waits");
  }

  @Test
  void aQueryInsideAnotherSharesItsTurn() {
    MemoryBudget outer = holding(patient, 100 * MB);
    CompletableFuture<MemoryBudget> other = queued();
    MemoryBudget inner =
        ScopedValue.where(MemoryBudget.CURRENT, outer).call(() -> holding(patient, 10 * MB));
    assertFalse(other.isDone());
    inner.close();
    outer.close();
    other.join();
  }

  @Test
  void aQueryThatHoldsUpOthersDoesNotWait() {
    holding(patient, 100 * MB);
    MemoryBudget committing = query(patient);
    committing.beginUrgent();
    assertTrue(committing.newReservation().tryResize(10 * MB));
  }

  @Test
  void smallQueriesHoldAThirdOfThePoolAtMost() {
    MemoryBudget large = holding(patient, 80 * MB);
    // Each counts for 2 MB more than it says.
    List<MemoryBudget> small = Stream.generate(() -> holding(patient, 2 * MB)).limit(10).toList();
    CompletableFuture<MemoryBudget> eleventh = queued(2 * MB);
    holding(patient, 100_000).close();
    assertFalse(eleventh.isDone());
    small.getFirst().close();
    eleventh.join();
    large.close();
  }

  @Test
  void slowReadersAreWaitedForOnceTheHeapIsNearlyFull() {
    MemoryBudget slow = holding(hasty, 100 * MB);
    slow.newBufferReservation().resize(60 * MB);
    slow.setAwaitsReader(true);
    AtomicInteger waits = new AtomicInteger();
    Runnable reader =
        () -> {
          if (waits.incrementAndGet() < 100) {
            slow.noteProgress();
          }
        };
    new MemoryBudget(hasty, hasty.capacity(), 1, reader).newReservation().resize(10 * MB);
    assertTrue(waits.get() >= 100);
  }

  @Test
  void aQueryWaitsBeforeItStartsItsThreads() {
    MemoryBudget large = holding(patient, 80 * MB);
    Stream.generate(() -> holding(patient, 2 * MB)).limit(10).forEach(_ -> {});
    AtomicInteger started = new AtomicInteger();
    Workers workers = new Workers(_ -> started.incrementAndGet(), 16, patient, 100 * MB);
    workers.cancel(new CancellationException());
    assertThrows(CancellationException.class, () -> workers.forEach(16, (_, _) -> {}));
    assertEquals(0, started.get());
    large.close();
  }

  @Test
  void helpersNeedAGrantOrRoom() {
    MemoryBudget large = holding(patient, 50 * MB);
    assertTrue(query(patient).hasRoomForHelpers());
    large.newReservation().resize(20 * MB);
    assertFalse(query(patient).hasRoomForHelpers());
    assertTrue(large.hasRoomForHelpers());
  }

  @Test
  void aCancelledQueryLeavesTheQueue() {
    MemoryBudget first = holding(patient, 100 * MB);
    MemoryBudget cancelled =
        new MemoryBudget(
            patient,
            100 * MB,
            1,
            () -> {
              throw new CancellationException();
            });
    assertThrows(CancellationException.class, () -> cancelled.newReservation().resize(10 * MB));
    cancelled.close();
    first.close();
    holding(patient, 120 * MB);
  }

  @Test
  void aLimitHoldsBelowAndAboveThePool() {
    assertEquals(MB, new MemoryBudget(patient, MB, 1, () -> {}).limit());
    assertEquals(150 * MB, new MemoryBudget(patient, 150 * MB, 1, () -> {}).limit());
    assertEquals(120 * MB, new MemoryBudget(patient, 4000 * MB, 1, () -> {}).limit());
  }
}
