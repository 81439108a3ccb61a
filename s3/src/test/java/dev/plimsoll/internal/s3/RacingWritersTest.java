package dev.plimsoll.internal.s3;

import static dev.plimsoll.internal.s3.TestServer.rows;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.plimsoll.Database;
import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.formats.io.RoundTrips;
import dev.plimsoll.internal.store.DatabaseCheck;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/**
 * Writers without leases commit, compact and vacuum through proxies that inject faults. A writer is
 * killed by cutting it off for good at some request, which may arrive at once, much later or never.
 * {@code -Dplimsoll.kills=300} makes a long run, and {@code -Dplimsoll.seed} another.
 */
class RacingWritersTest {
  private static final int KILLS = Integer.getInteger("plimsoll.kills", 6);
  private static final long SEED = Long.getLong("plimsoll.seed", 1);
  private static final int WRITERS = 3;
  private static final int ROWS = 1500;

  private final String key = TestServer.newKey();
  private final Set<String> acknowledged = ConcurrentHashMap.newKeySet();
  private final Set<String> refused = ConcurrentHashMap.newKeySet();
  private final Faults faults = new Faults();
  private final AtomicInteger started = new AtomicInteger();

  private final AtomicInteger ids = new AtomicInteger();

  @Test
  void nothingAcknowledgedIsLost() throws IOException {
    Bucket observer = TestServer.machine(TestServer.PROXY, 0);
    try (Database database = TestServer.open(observer, key)) {
      database.execute("CREATE TABLE ledger (id BIGINT PRIMARY KEY)");
      database.execute("CREATE TABLE t (id BIGINT, x DOUBLE)");
    }
    RoundTrips.overlap(WRITERS, _ -> killWriters());
    faults.deliverTheRest();
    verify(observer);
    try (Database database = TestServer.open(observer, key)) {
      database.execute("VACUUM");
    }
    verify(observer);
    assertEquals(List.of(), DatabaseCheck.of(new S3Path(observer, key, null)).problems());
    assertTrue(acknowledged.size() > 0);
    System.out.printf(
        "%d kills, %d other faults, %d acknowledged commits, %d refused%n",
        KILLS, faults.count(), acknowledged.size(), refused.size());
  }

  private void killWriters() {
    try (FaultProxy proxy = new FaultProxy(TestServer.PORT)) {
      Bucket machine = TestServer.machine(proxy, 16 << 20);
      for (int number; (number = started.incrementAndGet()) <= KILLS; ) {
        Random random = new Random(SEED * 1_000_003 + number * 7919L);
        AtomicInteger writesLeft = new AtomicInteger(1 + random.nextInt(24));
        proxy.behaviour = request -> misbehave(proxy, request, random, writesLeft);
        try (Database database = TestServer.open(machine, key)) {
          while (writesLeft.get() > 0) {
            act(database, random, writesLeft);
          }
        }
      }
    } catch (IOException e) {
      started.set(KILLS);
      throw new UncheckedIOException(e);
    }
  }

  private byte[] misbehave(
      FaultProxy proxy, FaultProxy.Request request, Random random, AtomicInteger writesLeft)
      throws IOException {
    byte[] dead = FaultProxy.error(403, "Killed", "");
    if (writesLeft.get() <= 0 || request.is(".*/leases/.*")) {
      return dead;
    }
    return faults.reply(
        proxy, request, random, request.writes() && writesLeft.decrementAndGet() <= 0);
  }

  private void act(Database database, Random random, AtomicInteger writesLeft) {
    int id = ids.incrementAndGet();
    try {
      switch (random.nextInt(8)) {
        case 0 -> database.execute("VACUUM t RETAIN 2 VERSIONS; VACUUM ledger RETAIN 1 VERSIONS");
        case 1 -> database.execute("OPTIMIZE ledger");
        default -> {
          database.execute("BEGIN");
          database.execute("INSERT INTO ledger VALUES (?)", id);
          database.execute("INSERT INTO t SELECT ?, sin(i) FROM range(" + ROWS + ") r(i)", id);
          database.execute("COMMIT");
          acknowledged.add("" + id);
        }
      }
    } catch (PlimsollException failure) {
      if (failure.code() != ErrorCode.COMMIT_UNKNOWN) {
        refused.add("" + id);
      }
      if (writesLeft.get() > 0) {
        if (failure.code() != ErrorCode.CONFLICT) {
          started.set(KILLS);
          throw failure;
        }
        rollBack(database);
      }
    }
  }

  private static void rollBack(Database database) {
    try {
      database.execute("ROLLBACK");
    } catch (PlimsollException _) {
      // The failure had ended the transaction.
    }
  }

  private void verify(Bucket observer) {
    try (Database database = TestServer.open(observer, key)) {
      List<String> found = rows(database, "SELECT id FROM ledger ORDER BY id");
      Set<String> lost = new HashSet<>(acknowledged);
      found.forEach(lost::remove);
      assertEquals(Set.of(), lost, "Acknowledged commits are lost");
      assertEquals(List.of(), found.stream().filter(refused::contains).toList());
      assertEquals(
          found.stream().map(id -> id + "|" + ROWS).toList(),
          rows(database, "SELECT id, count(x) FROM t GROUP BY id ORDER BY id"));
    }
  }
}
