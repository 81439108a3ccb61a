package dev.plimsoll.internal.session;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Work that is larger than the heap finishes, in a JVM that exits if the heap is ever full. */
class SmallHeapTest {
  @Test
  void everythingFinishes() throws Exception {
    ChildJvm.run(SmallHeapTest.class, "-Xmx56m", "-XX:MaxDirectMemorySize=10m", "-XX:+UseSerialGC");
  }

  public static void main(String[] arguments) {
    try (Engine engine = Engine.temporary();
        Engine other = Engine.temporary()) {
      Session session = engine.newSession();
      groupingsAtOnce(engine, other);
      longStrings(session);
      onePartition(session);
      index(session);
      tinyTables(session);
    }
  }

  private static void expect(Session session, String query, String row) {
    assertEquals(List.of(row), Sql.lines(session, query), query);
  }

  private static void groupingsAtOnce(Engine engine, Engine other) {
    String query =
        "SELECT count(*), max(n) FROM (SELECT count(*) AS n FROM range(200000)"
            + " GROUP BY 'a key of some length ' || range * 7919 % 200003)";
    try (StatementRun open =
        engine.newSession().execute("SELECT range FROM range(300000) ORDER BY -range")) {
      assertNotNull(open.next());
      IntStream.range(0, 6)
          .mapToObj(i -> (i % 2 == 0 ? engine : other).newSession())
          .map(
              session ->
                  CompletableFuture.runAsync(
                      () -> expect(session, query, "200000 1"), task -> new Thread(task).start()))
          .toList()
          .forEach(CompletableFuture::join);
    }
  }

  private static void longStrings(Session session) {
    expect(
        session,
        "SELECT sum(n), sum(length(s)) FROM (SELECT s, row_number() OVER (ORDER BY s) AS n"
            + " FROM (SELECT (1000 + range) || repeat('x', 20000) AS s FROM range(3000)))",
        3000 * 3001 / 2 + " " + 3000 * 20004);
    expect(
        session,
        "SELECT sum(n), sum(length(s)) FROM (SELECT s, row_number() OVER (ORDER BY -a.range) AS n FROM range(3000) a"
            + " JOIN (SELECT range AS k, repeat('x', 20000) || range AS s FROM range(4)) ON a.range % 4 = k)",
        3000 * 3001 / 2 + " " + 3000 * 20001);
  }

  private static void onePartition(Session session) {
    long rows = 2_000_000;
    expect(
        session,
        "SELECT sum(total - before), sum(n) FROM (SELECT sum(range) OVER (w ROWS 1 PRECEDING)"
            + " AS total, lag(range, 1, 0) OVER w AS before, rank() OVER w AS n FROM range("
            + rows
            + ") WINDOW w AS (ORDER BY range))",
        rows * (rows - 1) / 2 + " " + rows * (rows + 1) / 2);
  }

  /** Each key is in two rows, and the keys take several passes. */
  private static void index(Session session) {
    Sql.run(
        session,
        """
        SET threads = 1;
        CREATE TABLE t AS SELECT range AS id, nullif('key ' || range % 250000, 'key 7') AS k
        FROM range(500000);
        CREATE INDEX i ON t (k);
        SET use_indexes = 'always'
        """);
    for (int key = 0; key < 250_000; key += 9973) {
      expect(session, "SELECT sum(id) FROM t WHERE k = 'key " + key + "'", 2 * key + 250_000 + "");
    }
    expect(session, "SELECT sum(id) FROM t WHERE k IS NULL", "250014");
    expect(session, "SELECT count(*) FROM t WHERE k >= 'key 1' AND k < 'key 2'", "222222");
  }

  private static void tinyTables(Session session) {
    for (int table = 0; table < 220; table++) {
      Sql.run(session, "CREATE TABLE t" + table + " AS SELECT hash(range) AS h FROM range(7000)");
      expect(session, "SELECT count(DISTINCT h) FROM t" + table, "7000");
    }
    expect(session, "SELECT count(DISTINCT h) FROM t0", "7000");
  }
}
