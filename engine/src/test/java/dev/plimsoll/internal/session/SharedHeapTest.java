package dev.plimsoll.internal.session;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.memory.MemoryBudget;
import dev.plimsoll.internal.memory.MemoryPool;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Many statements share one small heap, and its pool with no other test. */
class SharedHeapTest {
  private static final String SORT =
      "SELECT range, 'some longer text ' || range FROM range(150000) ORDER BY -range";

  @Test
  void statementsWaitAndGiveMemoryBack() throws Exception {
    ChildJvm.run(SharedHeapTest.class, "-Xmx128m", "-XX:+UseG1GC");
  }

  public static void main(String[] arguments) throws Exception {
    try (Engine engine = Engine.temporary()) {
      Sql.run(
          engine.newSession(),
          "CREATE TABLE t AS SELECT range AS id, repeat('x', 30) || range AS s FROM range(600000)");
      sortsAtOnce(engine);
      partlyReadResults(engine);
      interrupts(engine);
      droppedResults(engine);
    }
  }

  private static <T> CompletableFuture<T> onOwnThread(Supplier<T> work) {
    return CompletableFuture.supplyAsync(work, Thread.ofPlatform().daemon()::start);
  }

  private static void sortsAtOnce(Engine engine) {
    Stream.generate(
            () -> onOwnThread(() -> Sql.lines(engine.newSession(), SORT + " OFFSET 149999")))
        .limit(40)
        .toList()
        .forEach(last -> assertEquals(List.of("0 some longer text 0"), last.join()));
  }

  private static void partlyReadResults(Engine engine) {
    try (Session session = engine.newSession()) {
      List<StatementRun> open = new ArrayList<>();
      for (int i = 0; i < 20; i++) {
        open.add(partlyRead(session));
      }
      System.gc();
      long used = Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
      assertTrue(used <= 70 << 20, used + " bytes are in use");
      assertEquals(List.of("600000"), Sql.lines(session, "SELECT count(DISTINCT s) FROM t"));
      open.forEach(run -> assertNotNull(run.next()));
    }
  }

  /** Reads far enough for helper threads to start. */
  private static StatementRun partlyRead(Session session) {
    StatementRun run = session.execute("SELECT id, upper(s), s || s FROM t");
    for (int batch = 0; batch < 4; batch++) {
      assertNotNull(run.next());
    }
    return run;
  }

  private static void interrupts(Engine engine) throws InterruptedException {
    MemoryBudget busy = new MemoryBudget(MemoryPool.PROCESS, Long.MAX_VALUE, 1, () -> {});
    busy.newReservation().resize(MemoryPool.PROCESS.capacity());
    for (String statement :
        List.of(
            SORT,
            "SELECT count(DISTINCT s) FROM t",
            "INSERT INTO t FROM t",
            "UPDATE t SET id = -id")) {
      FutureTask<PlimsollException> failure =
          new FutureTask<>(
              () -> {
                PlimsollException thrown =
                    assertThrows(
                        PlimsollException.class, () -> Sql.run(engine.newSession(), statement));
                assertTrue(Thread.interrupted());
                return thrown;
              });
      Thread user = Thread.ofPlatform().daemon().start(failure);
      for (int wait = 0; !user.join(Duration.ofMillis(10)); wait++) {
        assertTrue(wait < 2000, statement + " still waits");
        busy.noteProgress();
        if (wait == 20) {
          user.interrupt();
        }
      }
      assertEquals(ErrorCode.CANCELLED, failure.resultNow().code(), statement);
    }
    busy.close();
  }

  private static void droppedResults(Engine engine) throws InterruptedException {
    partlyRead(engine.newSession());
    assertNotNull(Engine.temporary().newSession().execute(SORT).next());
    MemoryBudget next = new MemoryBudget(MemoryPool.PROCESS, Long.MAX_VALUE, 1, () -> {});
    for (int wait = 0; next.available() < MemoryPool.PROCESS.capacity(); wait++) {
      assertTrue(wait < 500, "The pool has only " + next.available());
      System.gc();
      Thread.sleep(20);
    }
  }
}
