package dev.plimsoll.internal.session;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.plimsoll.internal.columnar.Names;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Expressions agree with DuckDB on rows that are many and repetitive enough for evaluation by
 * entry, bodies for constants, and pruning through functions.
 */
class ExpressionPathsTest {
  private static final String DATA =
      """
      CREATE TABLE t AS SELECT i,
        CASE WHEN i = 1500 THEN 'infinity'::TIMESTAMP WHEN i % 97 <> 0
          THEN TIMESTAMP '1969-12-31 12:00:00' + to_milliseconds(i * 12500) END AS ts,
        TIMESTAMP '2023-11-20' + to_minutes(i * 7919 % 6000 * 37) AS shuffled,
        DATE '2023-12-25' + (i // 40)::INTEGER AS day,
        CASE WHEN i % 13 <> 0 THEN ['7', '12', 'n/a', '', 'Élan 5', 'pump 1'][1 + i % 6] END AS s,
        ['x', 'y', 'z'][1 + i // 7 % 3] AS k,
        'Order ' || i * 7919 % 10007 || CASE WHEN i % 2500 = 9 THEN ' É' ELSE ' for Pump' END AS note,
        CASE WHEN i % 11 <> 0 THEN (i % 41 - 20)::TINYINT END AS n,
        (i - 3000) / 8 AS x, ((i - 3000) / 8)::DECIMAL(9, 3) AS d
      FROM range(6000) r(i)""";

  private static final String EXPRESSIONS =
      """
      upper(s); length(s || '/' || k); coalesce(s, 'none'); nullif(s, '12'); try_cast(s AS INTEGER)
      CASE WHEN s IN ('7', '12') THEN s::INTEGER END; CASE WHEN s IS NULL THEN k ELSE lower(s) END
      CASE WHEN i % 6 < 2 THEN s::INTEGER + n END; split(s, ' ')[1]; s LIKE '%1%'; lpad(s, 3, '*')
      CASE WHEN x > 0 THEN k WHEN i % 5 = 0 THEN 'fifth' WHEN i % 7 = 0 THEN NULL ELSE s END
      length(CASE WHEN i % 3 = 0 THEN s WHEN i % 2 = 0 THEN upper(k) ELSE '' END); (x > 0) = (n > 0)
      CASE WHEN i < 4500 THEN k ELSE note END; coalesce(nullif(s, ''), CASE WHEN x < 0 THEN k END, '-')
      round(x / 7 + 500, 3); round(x * 1e300, 12); x * 3; -n
      n::VARCHAR; coalesce(n::VARCHAR, '?'); CASE WHEN i % 41 <> 20 THEN (100 // n)::VARCHAR END
      repeat('x', n); n % 7; i // 7; (i - 3000) // 7; (i - 3000) % 7; x % 0.3; round(x, 1); round(d, 2)
      d::INTEGER; d::DOUBLE; x::INTEGER; least(n, i); greatest(x, n, 0); sign(x)
      hour(ts); minute(ts); second(ts); millisecond(ts); ts::DATE; epoch_ms(ts); dayofweek(ts)
      date_trunc('hour', ts); strftime(ts, '%d %H:%M'); strftime(ts, '%p'); strftime(ts, '%S')
      time_bucket(INTERVAL 7 MINUTE, ts); time_bucket(INTERVAL 1 HOUR, ts, TIMESTAMP '2000-01-01 00:10:00')
      date_diff('hour', TIMESTAMP '1970-01-01 03:30:00', ts); date_diff('minute', ts, shuffled)
      hour(ts) * 60 + minute(ts); hour(ts) + epoch(ts); ts - INTERVAL 90 MINUTE; dayname(ts)
      year(shuffled) * 100 + month(shuffled); date_trunc('week', shuffled); last_day(shuffled)
      shuffled + INTERVAL 1 MONTH; week(day); strftime(day, '%b') || k
      printf('%d|%.2f|%.0f|%s', i, x, x / 3, s); translate(note, 'eÉ1', 'üE'); hex(i); [s, k, note][i % 4]
      length(note); upper(note); note ILIKE '%R 12%pump'; note LIKE 'Order 1%'; note LIKE '%Pump'
      note LIKE '%99%'; contains(note, '7 for P'); note > 'Order 5'; split_part(note, ' ', 2)
      replace(note, 'r', 'rr'); regexp_matches(note, '\\d{2} for Pump$'); regexp_extract(note, '[0-9]+')""";

  /** Each is true in a few row groups only. */
  private static final String PRUNED =
      """
      ts::DATE = DATE '1969-12-31'; date_trunc('hour', ts) IN (TIMESTAMP '1970-01-01', TIMESTAMP '1970-01-01 05:00:00')
      year(ts) <> 1970; year(day) = 2023; date_trunc('month', day) = DATE '2024-02-01'
      epoch_ms(ts) // 3600000 = 2; ts + INTERVAL 1 HOUR > TIMESTAMP '1970-01-01 07:00:00'
      x > (SELECT max(x) - 9 FROM t); day::TIMESTAMP - TIMESTAMP '2024-01-01' > INTERVAL 99 DAY
      floor(x / 5) * 5 = 10; x * 1.8 + 32 > 600; i // 500 = 3; i::DOUBLE <= 499
      abs(x) > 350; abs(x - 100) <= 3; abs(x / 2) IN (0, 187.5); abs(x) * 2 BETWEEN 10 AND 20; abs(x) < -1
      x * x > 120000; x * x <= 9; pow(x - 100, 2) BETWEEN 4 AND 400; (x * x) / 2 = 0
      note LIKE 'P%'; starts_with(note, 'Ordes')""";

  @TempDir static Path folder;
  private static Engine engine;
  private static Session session;
  private static Connection duck;

  @BeforeAll
  static void load() throws SQLException {
    engine = Engine.temporary();
    session = engine.newSession();
    String file = Names.quoteText(folder.resolve("t.parquet").toString());
    Sql.run(
        session,
        DATA + "; COPY t TO %1$s (ROW_GROUP_SIZE 500); CREATE VIEW p AS FROM %1$s".formatted(file));
    duck = DriverManager.getConnection("jdbc:duckdb:");
    try (Statement statement = duck.createStatement()) {
      statement.execute(DATA + "; CREATE VIEW p AS FROM t");
    }
  }

  @AfterAll
  static void close() throws SQLException {
    duck.close();
    session.close();
    engine.close();
  }

  private static void assertAgrees(String query) throws SQLException {
    List<String> actual =
        Sql.rows(session, query).stream()
            .map(row -> row.getFirst().isNull() ? null : row.getFirst().string())
            .toList();
    try (Statement statement = duck.createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      int count = 0;
      for (; rows.next(); count++) {
        assertEquals(rows.getString(1), actual.get(count), query + " in row " + count);
      }
      assertEquals(count, actual.size(), query);
    }
  }

  @Test
  void valuesAgree() throws SQLException {
    for (String expression : EXPRESSIONS.split("; |\n", -1)) {
      assertAgrees("SELECT (%s)::VARCHAR FROM t ORDER BY i".formatted(expression));
      assertAgrees(
          "SELECT (%s)::VARCHAR FROM p WHERE i %% 3 <> 1 ORDER BY i".formatted(expression));
      assertAgrees(
          "SELECT sum(i)::VARCHAR FROM t GROUP BY %s ORDER BY min(i)".formatted(expression));
    }
  }

  @Test
  void statisticsPruneThroughFunctions() throws SQLException {
    for (String condition : PRUNED.split("; |\n", -1)) {
      for (String form : List.of("%s", "NOT (%s)", "(%s) IS NULL")) {
        assertAgrees("SELECT sum(i)::VARCHAR FROM p WHERE " + form.formatted(condition));
      }
      String plan =
          String.join(
              "\n", Sql.lines(session, "EXPLAIN ANALYZE SELECT i FROM p WHERE " + condition));
      assertTrue(plan.contains("skipped"), plan);
    }
  }
}
