package dev.plimsoll.internal.session;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Compares ASOF joins that may stop their search with the nearest of all pairs that pass. */
class AsofToleranceTest {
  private final Engine engine = Engine.temporary();
  private final Session session = engine.newSession();

  @AfterEach
  void close() {
    session.close();
    engine.close();
  }

  @Test
  void calendarsLoseNoMatch() {
    Sql.run(session, "SET TimeZone = 'America/New_York'");
    for (String start : List.of("2018-01-29", "2018-03-10", "2018-11-03")) {
      Sql.run(
          session,
          """
          CREATE OR REPLACE TABLE b AS
          SELECT TIMESTAMPTZ '%s' + to_minutes(37 * range) AS t, range // 58 AS k, t AS place FROM range(116) WHERE range %% 58 < 47;
          CREATE OR REPLACE TABLE a AS SELECT t + step + to_minutes(11) AS t, k, step
          FROM b, (VALUES (INTERVAL 1 DAY), (INTERVAL 1 MONTH), (INTERVAL '-1 day')) v(step)"""
              .formatted(start));
      check(
          "b.t + INTERVAL 1 MONTH >= a.t",
          "b.t + INTERVAL 1 DAY >= a.t",
          "b.t + a.step >= a.t",
          "b.t - INTERVAL 1 DAY <= a.t",
          "a.t - b.t <= INTERVAL '1 day 10 minutes'",
          "b.t - a.t < INTERVAL 20 MINUTE",
          "abs(epoch(a.t - b.t)) / 60 < 1450",
          "abs(epoch(a.t - b.t)) <= 87000",
          "date_sub('month', b.t, a.t) < 1",
          "date_diff('hour', b.t, a.t) <= 24",
          "b.t::DATE >= a.t::DATE - 1",
          "b.t::TIMESTAMP >= a.t::TIMESTAMP - INTERVAL 1 DAY");
      Sql.run(
          session,
          "CREATE OR REPLACE TABLE b AS SELECT make_timestamp(epoch_us(t)) AS t, k, make_timestamp(epoch_us(t))::TIMESTAMPTZ AS place FROM b");
      check("a.t <= b.t + INTERVAL 1 DAY", "epoch(a.t) - epoch(b.t) < 70000");
    }
  }

  @Test
  void infinitiesAndNansLoseNoMatch() {
    Sql.run(
        session,
        """
        CREATE TABLE b AS SELECT unnest(['-inf', -1e308, -2, 0, 1, 10, 1e308, 'inf', 'nan']::DOUBLE[]) AS t, 0 AS k;
        CREATE OR REPLACE TABLE b AS SELECT *, t AS place FROM b;
        CREATE TABLE a AS SELECT l.t, l.k, r.t AS step FROM b l, b r""");
    check(
        "a.t - b.t >= -3",
        "a.t - b.t <= 3",
        "b.t - a.t <= 3",
        "b.t - a.t > -3",
        "abs(a.t - b.t) <= a.step",
        "a.t - b.t <= a.step",
        "a.step - b.t < 5",
        "b.t + a.step >= a.t",
        "b.t - a.step < a.t",
        "(a.t - b.t) * 2 < 5");
  }

  @Test
  void aShortToleranceLeavesNothingElseToTest() {
    Sql.run(
        session,
        """
        SET TimeZone = 'America/Anchorage';
        CREATE TABLE a AS SELECT now() AS t, 0.5 AS x, 1::DECIMAL(18, 3) AS d, 1::DECIMAL(12, 1) AS e, 1::BIGINT AS n;
        CREATE TABLE b AS FROM a""");
    for (String condition :
        List.of(
            "a.t >= b.t AND a.t - b.t <= INTERVAL 5 MINUTE",
            "a.t >= b.t AND b.t + INTERVAL 5 MINUTE >= a.t",
            "a.t >= b.t AND epoch(a.t - b.t) < 300",
            "a.t >= b.t AND abs(epoch(a.t - b.t)) < 300",
            "a.d >= b.e AND a.d - b.e <= 5",
            "a.n >= b.e AND b.e >= a.n - 5",
            "a.x >= b.x AND abs(a.x - b.x) < 0.5")) {
      String plan = Sql.lines(session, "EXPLAIN FROM a ASOF JOIN b ON " + condition).toString();
      assertTrue(plan.contains("within"), plan);
      assertFalse(plan.contains(" OR "), plan);
    }
  }

  private void check(String... tolerances) {
    List<String> wrong = new ArrayList<>();
    for (String tolerance : tolerances) {
      for (String op : List.of(">=", "<=")) {
        String on = "a.k = b.k AND a.t %s b.t AND %s".formatted(op, tolerance);
        String joined =
            "SELECT a.t, a.step, b.place FROM a ASOF JOIN b ON %s ORDER BY ALL".formatted(on);
        String pairs =
            "SELECT a.t, a.step, %s(b.place) FROM (SELECT *, row_number() OVER () AS n FROM a) a, b WHERE (%s) IS TRUE GROUP BY a.n, a.t, a.step ORDER BY ALL"
                .formatted(op.equals(">=") ? "max" : "min", on);
        if (!Sql.lines(session, pairs).equals(Sql.lines(session, joined))) {
          wrong.add(on);
        }
      }
    }
    assertEquals(List.of(), wrong);
  }
}
