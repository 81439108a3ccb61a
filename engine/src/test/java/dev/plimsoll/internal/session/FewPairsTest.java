package dev.plimsoll.internal.session;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Subqueries and joins that would take minutes if they tested all pairs of a key's rows. */
@Timeout(60)
class FewPairsTest {
  private static final long ROWS = 300_000;

  private static Engine engine;
  private static Session session;

  @BeforeAll
  static void load() {
    engine = Engine.temporary();
    session = engine.newSession();
    Sql.run(
        session,
        "CREATE TABLE a AS SELECT range AS id, nullif(range %% 2, 0) AS k FROM range(%d); CREATE TABLE b AS FROM a"
            .formatted(ROWS));
  }

  @AfterAll
  static void close() {
    engine.close();
  }

  private static void assertGives(long expected, String query) {
    assertEquals(List.of(Long.toString(expected)), Sql.lines(session, query), query);
  }

  @Test
  void aTestOfOneSideThatCanFail() {
    assertGives(ROWS, "SELECT count(*) FROM a WHERE -id NOT IN (SELECT id FROM b WHERE b.k = a.k)");
    assertGives(ROWS, "SELECT count(*) FROM a LEFT JOIN b ON b.k = a.k AND -a.id > 0");
    assertGives(2 * ROWS, "SELECT count(*) FROM a FULL JOIN b ON b.k = a.k AND -b.id > 0");
  }

  @Test
  void aKeyOnWhichNullMatches() {
    String same = "(b.k = a.k OR (b.k IS NULL AND a.k IS NULL))";
    assertGives(
        ROWS / 2 - 1,
        "SELECT max((SELECT count(*) FROM b WHERE " + same + " AND b.id < a.id)) FROM a");
    assertGives(
        0, "SELECT count(*) FROM a WHERE EXISTS (FROM b WHERE " + same + " AND b.k <> a.id % 2)");
  }

  @Test
  void aLimit() {
    assertGives(
        ROWS - 1,
        "SELECT sum(d) FROM a, LATERAL (SELECT b.id - a.id AS d FROM b WHERE b.id > a.id AND b.id < a.id + 200000 ORDER BY b.id LIMIT 1)");
    assertGives(
        ROWS + 2,
        "SELECT max(v) FROM a, LATERAL (SELECT b.id + a.id AS v FROM b WHERE b.k = a.k ORDER BY b.id LIMIT 2)");
  }

  @Test
  void aUnionOrDistinct() {
    assertGives(
        ROWS - 2,
        "SELECT max((SELECT max(id) FROM (FROM a UNION FROM b) u WHERE u.id < a.id)) FROM a");
    assertGives(
        ROWS,
        "SELECT count(*) FROM a WHERE EXISTS (FROM b WHERE b.id < a.id UNION FROM b WHERE b.id = a.id)");
    assertGives(
        ROWS,
        "SELECT count(*) FROM a WHERE id NOT IN (SELECT DISTINCT id FROM b WHERE b.id < a.id)");
  }

  @Test
  void outerRowsThatAreAlike() {
    assertGives(ROWS / 2, "SELECT count(*) FROM a WHERE NOT EXISTS (FROM b WHERE b.id + a.k < 2)");
    assertGives(ROWS / 2, "SELECT count(*) FROM a WHERE a.k * 9 IN (SELECT b.id + a.k FROM b)");
    assertGives(ROWS, "SELECT count(*) FROM a, LATERAL (FROM b WHERE b.id + a.k < 3)");
  }

  @Test
  void aComputedKeyAboveAUnionOrDistinct() {
    for (String rows :
        List.of(
            "a.id AS i, b.id AS j FROM a, b UNION ALL SELECT 1, 1",
            "DISTINCT a.id AS i, b.id AS j FROM a, b")) {
      assertGives(ROWS - 1, "SELECT count(*) FROM (SELECT " + rows + ") WHERE i + 1 = j");
    }
  }

  @Test
  void notInForEachRound() {
    assertGives(
        20_001,
        "WITH RECURSIVE r(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM r WHERE i NOT IN (SELECT id + 20000 FROM b)) SELECT count(*) FROM r");
  }
}
