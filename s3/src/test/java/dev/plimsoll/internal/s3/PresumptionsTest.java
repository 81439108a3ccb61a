package dev.plimsoll.internal.s3;

import static dev.plimsoll.internal.s3.TestServer.PROXY;
import static dev.plimsoll.internal.s3.TestServer.rows;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.plimsoll.Database;
import dev.plimsoll.SqlFunction;
import dev.plimsoll.error.PlimsollException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A query starts on what the server said last, and still never gives an old answer. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class PresumptionsTest {
  private static final Bucket BUCKET = TestServer.machine(PROXY, 0);
  private static final String LISTING = "GET .*list-type.*log.*";

  private final String key = TestServer.newKey();
  private final Database reader = TestServer.open(BUCKET, key);
  private final Database writer = TestServer.open(BUCKET, key);

  @AfterEach
  void close() {
    PROXY.reset();
    reader.close();
    writer.close();
  }

  @Test
  void aQueryReadsWhileTheLogIsChecked() {
    writer.execute("CREATE TABLE t AS SELECT i, sin(i) x FROM range(30000) r(i)");
    assertEquals(
        List.of("t"),
        rows(reader, "SHOW TABLES").stream().map(row -> row.split("\\|", -1)[0]).toList());
    CountDownLatch read = new CountDownLatch(1);
    PROXY.behaviour =
        request -> {
          if (request.rangeBytes() > 0) {
            read.countDown();
          }
          return !request.is(LISTING) || read.await(20, TimeUnit.SECONDS)
              ? PROXY.forward(request)
              : FaultProxy.error(403, "NothingWasRead", "");
        };
    assertEquals(List.of("0"), rows(reader, "SELECT i FROM t WHERE x = 0"));
  }

  @Test
  void rowsErrorsAndEndlessWorkOfAnOldVersionAreDropped() {
    assertThrows(PlimsollException.class, () -> rows(reader, "FROM v"));
    writer.execute("CREATE VIEW v AS SELECT 1");
    assertEquals(List.of("1"), rows(reader, "FROM v"));
    writer.execute(
        "CREATE OR REPLACE VIEW v AS SELECT sum(sin(i)) FROM range(10000000000000) r(i)");
    assertEquals(List.of("2"), rows(reader, "SELECT 2"));
    writer.execute("CREATE OR REPLACE VIEW v AS SELECT 3");
    PROXY.reset();
    assertEquals(List.of("3"), rows(reader, "FROM v"));
    assertEquals(1, PROXY.seen.stream().filter(request -> request.is(LISTING)).count());
  }

  @Test
  void noRowIsGivenIfTheCheckFails() {
    reader.execute("CREATE VIEW v AS SELECT 1");
    PROXY.behaviour = _ -> FaultProxy.error(403, "AccessDenied", "");
    String message =
        assertThrows(PlimsollException.class, () -> reader.query("FROM v")).getMessage();
    assertTrue(message.contains("permission denied"), message);
  }

  @Test
  void aSequenceIsDrawnFromOnce() {
    reader.execute("CREATE SEQUENCE s");
    PROXY.behaviour =
        request -> {
          // The draw would come before the answer.
          Thread.sleep(request.is(LISTING) ? 50 : 0);
          return PROXY.forward(request);
        };
    for (int draw = 1; draw <= 4; draw++) {
      writer.execute("CREATE OR REPLACE VIEW v AS SELECT " + draw);
      assertEquals(List.of("" + draw), rows(reader, "SELECT nextval('s')"));
    }
  }

  @Test
  void aVolatileFunctionSeesNoRowOfAnOldVersion() {
    List<Double> seen = new CopyOnWriteArrayList<>();
    reader.createFunction(
        "note",
        SqlFunction.ofDouble(
            SqlFunction.Volatility.VOLATILE,
            x -> {
              seen.add(x);
              return x;
            }));
    reader.execute("CREATE TABLE t AS SELECT 1.0 AS x");
    writer.execute("UPDATE t SET x = 2");
    PROXY.behaviour =
        request -> {
          Thread.sleep(request.is(LISTING) ? 300 : 0);
          return PROXY.forward(request);
        };
    assertEquals(List.of("2"), rows(reader, "SELECT note(x)::INTEGER FROM t"));
    assertEquals(List.of(2.0), seen);
  }

  @Test
  void filesThatComeChangeAndGoAreSeen() {
    String sum = "SELECT sum(n) FROM 's3://bucket/" + key + "-files/*.csv'";
    put("a", 1);
    assertEquals(List.of("1"), rows(reader, sum));
    put("b", 2);
    assertEquals(List.of("3"), rows(reader, sum));
    put("a", 4);
    assertEquals(List.of("6"), rows(reader, sum));
    BUCKET.delete(key + "-files/b.csv");
    assertEquals(List.of("4"), rows(reader, sum));
    BUCKET.delete(key + "-files/a.csv");
    assertThrows(PlimsollException.class, () -> rows(reader, sum));
  }

  private void put(String name, int value) {
    byte[] text = ("n\n" + value + "\n").getBytes(StandardCharsets.UTF_8);
    BUCKET.put(key + "-files/" + name + ".csv", text, text.length);
  }
}
