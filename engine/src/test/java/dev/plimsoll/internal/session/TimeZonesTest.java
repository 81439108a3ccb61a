package dev.plimsoll.internal.session;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.text.Zone;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compares time zones with DuckDB's, which come from ICU, around every change of some years. */
class TimeZonesTest {
  /** Changes at night, at midnight, by half an hour, and none. */
  private static final List<String> ZONES =
      List.of(
          "America/Los_Angeles",
          "America/Sao_Paulo",
          "America/Havana",
          "Australia/Lord_Howe",
          "Asia/Kathmandu",
          "Europe/Berlin");

  private static final List<String> EXPRESSIONS =
      List.of(
          "t",
          "t::DATE",
          "t::TIMESTAMP",
          "l::TIMESTAMPTZ",
          "l::DATE::TIMESTAMPTZ",
          "l::VARCHAR::TIMESTAMPTZ",
          "[t]",
          "[l]::TIMESTAMPTZ[]",
          "year(t)",
          "day(t)",
          "hour(t)",
          "minute(t)",
          "week(t)",
          "dayname(t)",
          "last_day(t)",
          "epoch(t)",
          "timezone(t)",
          "timezone_hour(t)",
          "timezone_minute(t)",
          "strftime(t, '%Y-%m-%d %H:%M %z %Z')",
          "date_trunc('day', t)",
          "date_trunc('week', t)",
          "date_trunc('month', t)",
          "t AT TIME ZONE 'Asia/Tehran'",
          "l AT TIME ZONE 'Europe/London'",
          "l AT TIME ZONE current_zone",
          "time_bucket(INTERVAL 1 DAY, t)",
          "time_bucket(INTERVAL 5 HOUR, t, current_zone)",
          "time_bucket(INTERVAL 2 MONTH, t, current_zone)",
          "t + INTERVAL 1 DAY",
          "t - INTERVAL 1 DAY",
          "t + INTERVAL 1 MONTH",
          "t + INTERVAL '1 day 1 hour'",
          "t - INTERVAL '1 day 1 hour'",
          "t + INTERVAL '-1 day 2 hour'",
          "t - TIMESTAMPTZ '2017-06-01 12:00'",
          "age(t, TIMESTAMPTZ '2017-01-31 12:00')",
          "date_diff('day', TIMESTAMPTZ '2017-06-01 12:00', t)",
          "date_diff('month', TIMESTAMPTZ '2017-06-01 12:00', t)",
          "date_sub('day', TIMESTAMPTZ '2017-06-01 12:00', t)",
          "date_sub('hour', TIMESTAMPTZ '2017-06-01 12:00', t)",
          "t < l",
          "t >= l::DATE",
          "t = l + INTERVAL 1 HOUR",
          "greatest(t, l)",
          "make_timestamptz(year(l), month(l), day(l), hour(l), minute(l), 0)",
          "range(t, t + INTERVAL 3 DAY, INTERVAL 1 DAY)",
          "count(*) OVER (ORDER BY t RANGE INTERVAL 1 DAY PRECEDING)");

  @Test
  void agreesWithDuckDb() throws SQLException {
    List<String> differences = new ArrayList<>();
    try (Engine engine = Engine.temporary();
        Session session = engine.newSession();
        Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        Statement peer = duck.createStatement()) {
      for (String zone : ZONES) {
        String setUp =
            "SET TimeZone = '"
                + zone
                + "'; CREATE OR REPLACE TABLE v AS SELECT to_timestamp(s) AS t, make_timestamp(s * 1000000) AS l FROM (VALUES ("
                + String.join("), (", secondsAroundChanges(zone))
                + ")) v(s)";
        Sql.run(session, setUp);
        peer.execute(setUp);
        for (String expression : EXPRESSIONS) {
          String query =
              "SELECT t::VARCHAR || ' ' || ("
                  + expression.replace("current_zone", "'" + zone + "'")
                  + ")::VARCHAR FROM v ORDER BY t";
          List<String> ours = Sql.lines(session, query);
          try (ResultSet rows = peer.executeQuery(query)) {
            for (int row = 0; rows.next(); row++) {
              if (!rows.getString(1).equals(ours.get(row))) {
                differences.add(
                    zone
                        + ", "
                        + expression
                        + ": "
                        + ours.get(row)
                        + " is not "
                        + rows.getString(1));
                break;
              }
            }
          }
        }
      }
    }
    assertEquals("", String.join("\n", differences));
  }

  private static List<String> secondsAroundChanges(String zone) {
    List<String> seconds = new ArrayList<>();
    Instant change = Instant.parse("2018-01-01T00:00:00Z");
    for (int i = 0; i < 2; i++) {
      var next = ZoneId.of(zone).getRules().nextTransition(change);
      change = next == null ? change.plusSeconds(10_000_000) : next.getInstant();
      for (long step = -100; step <= 100; step++) {
        seconds.add(change.getEpochSecond() + 1800 * step + "::BIGINT");
      }
    }
    return seconds;
  }

  @Test
  void convertsAsJavaTimeDoesInEveryEra() {
    Random random = new Random(1);
    for (String name :
        List.of(
            "Pacific/Apia",
            "Africa/Casablanca",
            "America/St_Johns",
            "Europe/Dublin",
            "UTC+05:30")) {
      Zone zone = Zone.named(name);
      for (int i = 0; i < 20_000; i++) {
        long second = random.nextLong(-1L << (31 + i % 12), 1L << (31 + i % 12)) / 900 * 900;
        LocalDateTime local = LocalDateTime.ofEpochSecond(second, 0, ZoneOffset.UTC);
        assertEquals(
            ZoneId.of(name).getRules().getOffset(Instant.ofEpochSecond(second)).getTotalSeconds(),
            zone.offsetAt(DataType.TIMESTAMP, second * 1_000_000),
            name + " " + local);
        assertEquals(
            local.atZone(ZoneId.of(name)).withLaterOffsetAtOverlap().toEpochSecond() * 1_000_000,
            zone.toInstant(DataType.TIMESTAMP, second * 1_000_000),
            name + " " + local);
      }
    }
  }

  @Test
  void readsFilesInTheSessionsZone(@TempDir Path folder) throws IOException {
    String time = "2024-07-01 12:00:00.7";
    Files.writeString(folder.resolve("a.csv"), "t,s\n" + time + "," + time + "\n");
    Files.writeString(
        folder.resolve("a.jsonl"), "{\"t\": \"" + time + "\", \"s\": \"" + time + "\"}\n");
    try (Engine engine = Engine.temporary();
        Session session = engine.newSession()) {
      Sql.run(
          session, "SET TimeZone = 'Europe/Berlin'; CREATE TABLE v (t TIMESTAMPTZ, s TIMESTAMP_S)");
      for (String file : List.of("a.csv", "a.jsonl")) {
        assertEquals(
            List.of("2024-07-01 10:00:00.7+00 2024-07-01 12:00:01"),
            Sql.lines(session, "TRUNCATE v; COPY v FROM '" + folder.resolve(file) + "'; FROM v"),
            file);
      }
    }
  }

  /** Each block holds a few minutes, so that a bound in the wrong place loses rows. */
  @Test
  void prunesWithoutLosingTheRepeatedHour() {
    try (Engine engine = Engine.temporary();
        Session session = engine.newSession()) {
      Sql.run(
          session,
          """
          SET TimeZone = 'America/St_Johns';
          CREATE TABLE v AS SELECT range AS t FROM range(TIMESTAMPTZ '2006-10-28 12:00', TIMESTAMPTZ '2006-10-29 12:00', INTERVAL 100 MILLISECOND)""");
      // The clock went back from 00:01 to 23:01.
      assertEquals(
          List.of(Long.toString((12 * 60 + 59) * 600)),
          Sql.lines(session, "SELECT count(*) FROM v WHERE t::DATE = '2006-10-28'"));
      assertEquals(
          List.of(Long.toString((12 * 60 + 1) * 600)),
          Sql.lines(session, "SELECT count(*) FROM v WHERE t::DATE = '2006-10-29'"));
      assertEquals(
          List.of("2"),
          Sql.lines(session, "SELECT count(*) FROM v WHERE t::TIMESTAMP = '2006-10-28 23:30'"));
      for (String condition :
          List.of(
              "year(t) = 2007",
              "t::DATE = '2006-11-01'",
              "date_trunc('day', t) > '2006-11-01'",
              "t AT TIME ZONE 'Asia/Tokyo' > '2006-11-01'",
              "t > DATE '2006-11-01'")) {
        String plan =
            String.join(
                "\n",
                Sql.lines(session, "EXPLAIN ANALYZE SELECT count(*) FROM v WHERE " + condition));
        assertTrue(plan.contains("(t)  [0 rows]"), plan);
      }
    }
  }
}
