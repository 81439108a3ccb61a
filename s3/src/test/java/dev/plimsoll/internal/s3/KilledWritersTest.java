package dev.plimsoll.internal.s3;

import static dev.plimsoll.internal.s3.TestServer.rows;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.plimsoll.Database;
import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.formats.io.RoundTrips;
import dev.plimsoll.internal.store.DatabaseCheck;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/**
 * Processes that share a bucket and a cache commit, compact and vacuum amid {@link Faults} until
 * they are killed, each at a random request after its first commit. {@code -Dplimsoll.kills=300}
 * makes a long run.
 */
class KilledWritersTest {
  private static final int KILLS = Integer.getInteger("plimsoll.kills", 3);
  private static final long SEED = Long.getLong("plimsoll.seed", 1);
  private static final int WRITERS = 3;
  private static final int ROWS = 1500;
  private static final String ACKNOWLEDGED = "committed ";

  private final String key = TestServer.newKey();
  private final Bucket observer = TestServer.machine(TestServer.PROXY, 0);
  private final Set<String> acknowledged = ConcurrentHashMap.newKeySet();
  private final Faults faults = new Faults();
  private final AtomicInteger started = new AtomicInteger();

  /** A writer. Its arguments are the database and its first id. */
  public static void main(String[] arguments) {
    long first = Long.parseLong(arguments[1]);
    Random random = new Random(SEED * 1_000_003 + first);
    for (long id = first; ; ) {
      try (Database database = Database.open(arguments[0])) {
        while (true) {
          database.execute("BEGIN");
          database.execute("INSERT INTO ledger VALUES (?)", ++id);
          database.execute("INSERT INTO t SELECT ?, sin(i) FROM range(" + ROWS + ") r(i)", id);
          database.execute("COMMIT");
          System.out.println(ACKNOWLEDGED + id);
          switch (random.nextInt(4)) {
            case 0 -> database.execute("VACUUM");
            case 1 -> database.execute("OPTIMIZE t");
            default -> {}
          }
        }
      } catch (PlimsollException failure) {
        if (failure.code() != ErrorCode.CONFLICT) {
          throw failure;
        }
      }
    }
  }

  @Test
  void nothingAcknowledgedIsLost() throws IOException {
    try (Database database = TestServer.open(observer, key)) {
      database.execute("CREATE TABLE ledger (id BIGINT PRIMARY KEY)");
      database.execute("CREATE TABLE t (id BIGINT, x DOUBLE)");
    }
    RoundTrips.overlap(
        WRITERS,
        _ -> {
          for (int number; (number = started.incrementAndGet()) <= KILLS; ) {
            try {
              runAndKill(number);
            } catch (IOException | InterruptedException e) {
              throw new IllegalStateException(e);
            }
            // As if ten minutes had passed, and the living had lost their leases too.
            observer.list(key + "/leases/", true, null).keySet().forEach(observer::delete);
          }
        });
    faults.deliverTheRest();
    verify();
    try (Database database = TestServer.open(observer, key)) {
      database.execute("VACUUM");
    }
    verify();
    assertEquals(List.of(), DatabaseCheck.of(new S3Path(observer, key, null)).problems());
    System.out.printf(
        "%d kills, %d other faults, %d acknowledged commits%n",
        KILLS, faults.count(), acknowledged.size());
  }

  private void runAndKill(int number) throws IOException, InterruptedException {
    Random random = new Random(SEED * 1_000_003 + number * 7919L);
    AtomicInteger writesLeft = new AtomicInteger(1 + random.nextInt(20));

    List<String> output = new ArrayList<>();
    try (FaultProxy proxy = new FaultProxy(TestServer.PORT)) {
      ProcessBuilder builder =
          TestServer.child(
              Path.of(System.getProperty("java.home"), "bin", "java").toString(),
              "-Xmx256m",
              "-XX:TieredStopAtLevel=1",
              "-XX:+UseSerialGC",
              "-cp",
              System.getProperty("java.class.path"),
              KilledWritersTest.class.getName(),
              "s3://bucket/" + key,
              "" + number * 1_000_000L);
      builder.environment().put("AWS_ENDPOINT_URL", proxy.endpoint().toString());
      proxy.behaviour = request -> faults.reply(proxy, request, random, false);
      Process writer = builder.redirectErrorStream(true).start();
      try (BufferedReader lines = writer.inputReader()) {
        FaultProxy.Behaviour killing =
            request -> {
              boolean last = request.writes() && writesLeft.decrementAndGet() == 0;
              if (last) {
                // Unlike the process's own method, this leaves its output to be read.
                writer.toHandle().destroyForcibly();
              }
              return faults.reply(proxy, request, random, last);
            };
        for (String line; (line = lines.readLine()) != null; ) {
          output.add(line);
          if (line.startsWith(ACKNOWLEDGED)) {
            acknowledged.add(line.substring(ACKNOWLEDGED.length()));
            proxy.behaviour = killing;
          }
        }
      } finally {
        writer.destroyForcibly().waitFor();
      }
    }
    assertTrue(writesLeft.get() <= 0, () -> "A writer ended by itself: " + output);
  }

  private void verify() {
    try (Database database = TestServer.open(observer, key)) {
      List<String> found = rows(database, "SELECT id FROM ledger ORDER BY id");
      Set<String> lost = new HashSet<>(acknowledged);
      found.forEach(lost::remove);
      assertEquals(Set.of(), lost, "Acknowledged commits are lost");
      assertEquals(
          found.stream().map(id -> id + "|" + ROWS).toList(),
          rows(database, "SELECT id, count(x) FROM t GROUP BY id ORDER BY id"));
    }
  }
}
