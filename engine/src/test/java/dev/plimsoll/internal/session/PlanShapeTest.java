package dev.plimsoll.internal.session;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the optimizer and the joins spare a query, and that its answer stays the same. */
class PlanShapeTest {
  private static final String TOTALS = "SELECT k % 3 AS g, sum(v) AS s FROM f GROUP BY g";

  private final Engine engine = Engine.temporary();
  private final Session session = engine.newSession();

  @BeforeEach
  void load() {
    Sql.run(
        session,
        "CREATE TABLE f AS SELECT range % 100 AS k, range AS v FROM range(1000);"
            + "CREATE TABLE d AS FROM (VALUES (1, 1), (98, 2), (NULL, 3)) t(k, n)");
  }

  @AfterEach
  void close() {
    engine.close();
  }

  private String plan(String query) {
    return String.join("\n", Sql.lines(session, "EXPLAIN ANALYZE " + query));
  }

  @Test
  void aJoinsKeysSpareAGroupingTheOtherGroups() {
    String query = "SELECT n, (SELECT sum(v) FROM f WHERE f.k = d.k) FROM d ORDER BY n";
    assertEquals(List.of("1 4510", "2 5480", "3 NULL"), Sql.lines(session, query));
    assertTrue(plan(query).contains("by outer k  [2 rows]"), plan(query));
  }

  @Test
  void aConditionThatCanFailIsAlsoTestedBelowItsJoin() {
    String query = "SELECT count(*) FROM f JOIN f g ON f.k = g.k WHERE f.v * 2 = 10";
    assertEquals(List.of("10"), Sql.lines(session, query));
    assertTrue(plan(query).matches("(?s).*Filter prefilter[^\\n]*\\[1 row.*"), plan(query));
  }

  @Test
  void aKeyThatCanFailJoinsAWeakOne() {
    for (String from :
        List.of(
            "f JOIN f g USING (k)",
            "f LEFT JOIN f g USING (k)",
            "f JOIN f g USING (k) LEFT JOIN d ON d.k = g.k")) {
      String plan = plan("SELECT count(*) FROM " + from + " WHERE f.v = g.v + 100");
      assertTrue(plan.matches("(?s).*Join inner on [^\\n]*100[^\\n]*\\[900 rows.*"), plan);
    }
  }

  @Test
  void aKeyThatIsTriedEarlyAddsNoError() {
    // The division fails only where g.v is 7, and the second join drops that row.
    String query =
        "SELECT count(*) FROM f JOIN f g USING (k) JOIN (FROM f WHERE v <> 7) h ON h.v = g.v LEFT JOIN d ON d.k = g.k WHERE f.v = g.v + 0 // (g.v - 7)";
    assertEquals(List.of("999"), Sql.lines(session, query));
    assertTrue(plan(query).contains("Speculative"), plan(query));
  }

  @Test
  void aLeftJoinThatKeepsOnlyItsPaddingMakesNoPairs() {
    String latest = "SELECT count(*), min(f.v) FROM f LEFT JOIN f g ON g.v > f.v WHERE ";
    assertEquals(List.of("1 999"), Sql.lines(session, latest + "g.v IS NULL"));
    assertTrue(plan(latest + "g.v IS NULL").contains("Join anti"));
    assertEquals(List.of("1 999"), Sql.lines(session, latest + "g.k IS NULL"));
    assertTrue(plan(latest + "g.k IS NULL").contains("Join mark"));
  }

  @Test
  void anAggregateOverABandIsAWindow() {
    String query =
        "SELECT sum((SELECT avg(b.range) FROM range(2000) b WHERE b.range BETWEEN a.range - 500 AND a.range)) FROM range(2000) a";
    assertTrue(plan(query).contains("Window avg"), plan(query));
  }

  @Test
  void aRepeatedJoinRunsOnceUnlessItsUsesFilterIt() {
    String with =
        "WITH j AS (SELECT v, n FROM f JOIN d ON f.k = d.k) SELECT (SELECT max(v) FROM j), ";
    assertTrue(plan(with + "sum(n) FROM j").contains("common joins"));
    assertFalse(plan(with + "sum(n) FROM j WHERE v > 5").contains("common joins"));
    assertTrue(
        plan(with.replace("d.k)", "d.k WHERE n > 1)") + "sum(n) FROM j").contains("common joins"));
  }

  @Test
  void aLeftJoinGoesIfNothingNeedsItAndComesLastIfOthersDropItsRows() {
    String groups = " FROM f LEFT JOIN (SELECT k, max(v) AS m FROM f GROUP BY k) g ON f.k = g.k";
    assertFalse(plan("SELECT sum(v)" + groups).contains("Join"), plan("SELECT sum(v)" + groups));
    String both = plan("SELECT sum(m)" + groups + " JOIN d ON d.n = f.v");
    assertTrue(both.matches("(?s).*Join right.*Join inner.*"), both);
  }

  @Test
  void siftingKeepsRowsThatMatchOnNullOrStayUnmatched() {
    String groups = "(SELECT nullif(k, 0) AS k, count(*) AS c FROM f GROUP BY 1) g";
    assertEquals(
        List.of("30"),
        Sql.lines(
            session, "SELECT sum(c) FROM " + groups + " JOIN d ON g.k IS NOT DISTINCT FROM d.k"));
    assertEquals(
        List.of("1000"),
        Sql.lines(session, "SELECT sum(c) FROM " + groups + " LEFT JOIN d ON g.k = d.k"));
    // Without the rows of f that it matches, a row of b would come out beside a NULL.
    assertEquals(
        List.of("20"),
        Sql.lines(
            session,
            "SELECT count(*) FROM f RIGHT JOIN range(100) b(k) ON f.k = b.k JOIN d ON f.k IS NOT DISTINCT FROM d.k"));
  }

  @Test
  void rowsAreGroupedBeforeAJoinOrGroupingSetsRepeatThem() {
    String joined =
        "SELECT r.k % 2, sum(v) FROM f JOIN range(100) r(k) ON f.k = r.k GROUP BY 1 ORDER BY 1";
    assertEquals(List.of("0 249500", "1 250000"), Sql.lines(session, joined));
    assertTrue(plan(joined).contains("eager aggregation"), plan(joined));
    String rollup = "SELECT k % 2, avg(v::DOUBLE) FROM f GROUP BY ROLLUP (k % 2) ORDER BY 1";
    assertEquals(List.of("0 499.0", "1 500.0", "NULL 499.5"), Sql.lines(session, rollup));
    assertTrue(plan(rollup).contains("eager aggregation"), plan(rollup));
  }

  @Test
  void onlyTheGreatestValueOfAKeyDecidesWhetherOneIsGreater() {
    String query =
        "SELECT count(*), min(v) FROM f a WHERE NOT EXISTS (FROM f b WHERE b.k = a.k AND b.v > a.v)";
    assertEquals(List.of("100 900"), Sql.lines(session, query));
    assertTrue(plan(query).contains("extreme partners"), plan(query));
  }

  @Test
  void theExtremesOfAKeyDecideWhetherAValueDiffers() {
    String query =
        "SELECT count(*) FROM f a WHERE NOT EXISTS (FROM f b WHERE b.k = a.k AND b.v % 100 <> a.v % 100)";
    assertEquals(List.of("1000"), Sql.lines(session, query));
    assertTrue(plan(query).contains("extreme partners"), plan(query));
  }

  @Test
  void aGroupingThatIsUsedTwiceIsComputedOnce() {
    String query = "WITH t AS (" + TOTALS + ") SELECT g, s FROM t WHERE s = (SELECT max(s) FROM t)";
    assertEquals(List.of("0 169830"), Sql.lines(session, query));
    assertTrue(plan(query).contains("Computed once"), plan(query));
  }

  @Test
  void groupingsThatDifferAreNotShared() {
    List<String> queries =
        List.of(
            "SELECT sum(v) FROM f",
            "SELECT sum(k) FROM f",
            "SELECT sum(DISTINCT k) FROM f",
            "SELECT sum(k) FROM d",
            "SELECT sum(k) FILTER (k < 2) FROM f",
            "SELECT sum(k) FILTER (k < 3) FROM f",
            "SELECT max(k) FROM f",
            "SELECT quantile_disc(k, 0.095) FROM f",
            "SELECT quantile_disc(k, 0.195) FROM f",
            "SELECT length(string_agg(n::VARCHAR, ',')) FROM d",
            "SELECT length(string_agg(n::VARCHAR, ',,')) FROM d");
    assertEquals(
        List.of("499500 49500 4950 99 10 30 99 9 19 5 7"),
        Sql.lines(session, "SELECT (" + String.join("), (", queries) + ")"));
  }

  @Test
  void fewGroupsWithManyAggregatesKeepTheirRowsApart() {
    // Group 0 is absent from the later batches, and the filter leaves holes in all of them.
    assertEquals(
        List.of("0 500 250000 250000.0 1 999 50", "1 2500 8750000 8750000.0 1001 5999 0"),
        Sql.lines(
            session,
            "SELECT least(i // 1000, 1) AS g, count(*), sum(i), sum(i::DOUBLE), first(i), max(i),"
                + " count(*) FILTER (i < 100) FROM range(6000) t(i) WHERE i % 2 = 1 GROUP BY g ORDER BY g"));
  }

  @Test
  void aLongChainOfJoinsFollowsItsKeys() {
    String query =
        IntStream.range(0, 100)
                .mapToObj(i -> "d t" + i * 37 % 100)
                .collect(Collectors.joining(", ", "SELECT count(*) FROM ", " WHERE "))
            + IntStream.range(1, 100)
                .mapToObj(i -> "t" + (i - 1) + ".n = t" + i + ".n")
                .collect(Collectors.joining(" AND "));
    assertEquals(List.of("3"), Sql.lines(session, query));
  }

  @Test
  void groupedSumsCarryPastALongInBothDirections() {
    assertEquals(
        List.of(
            "0 " + BigInteger.valueOf(Long.MAX_VALUE).multiply(BigInteger.valueOf(5000)),
            "1 " + BigInteger.valueOf(-Long.MAX_VALUE).multiply(BigInteger.valueOf(5000))),
        Sql.lines(
            session,
            "SELECT range % 2 AS g, sum((1 - 2 * (range % 2)) * 9223372036854775807) FROM range(10000) GROUP BY g ORDER BY g"));
  }

  @Test
  void anExpressionThatIsUsedTwiceIsComputedOnce() {
    String query =
        "SELECT sum(v * k), max(v * k + 1), min(CASE WHEN k > 0 THEN 1 ELSE 0 END) FROM f";
    // The sum of (100 h + k) k, for h below 10 and k below 100.
    assertEquals(
        List.of((4500 * 4950 + 10 * 328350) + " " + (999 * 99 + 1) + " 0"),
        Sql.lines(session, query));
    assertTrue(plan(query).contains("Project common, common + 1"), plan(query));
  }

  @Test
  void sharingAnExpressionAddsNoErrorAndNoVolatileValue() {
    assertEquals(
        List.of("990 10"),
        Sql.lines(
            session,
            "SELECT count(CASE WHEN k > 0 THEN v // k END), count(CASE WHEN k = 7 THEN v // k END) FROM f"));
    assertEquals(
        List.of("10 990"),
        Sql.lines(
            session, "SELECT count(v // k) FILTER (k = 7), count(v // k) FILTER (k > 0) FROM f"));
    assertEquals(
        List.of("0"),
        Sql.lines(
            session,
            "SELECT count_if(a = b) FROM (SELECT v + random() AS a, v + random() AS b FROM f)"));
  }

  @Test
  void twoSmallTablesThatEqualALargeOneMeetFirst() {
    String query =
        "SELECT count(*), sum(n) FROM (SELECT k::INTEGER AS k FROM f) f, d, (SELECT k FROM d WHERE n > 1) e"
            + " WHERE f.k = d.k AND f.k = e.k";
    assertEquals(List.of("10 20"), Sql.lines(session, query));
    assertTrue(plan(query).contains("Join inner on k = k  [1 row]"), plan(query));
  }

  @Test
  void notInManyRowsIsAJoinThatHeedsNulls() {
    Sql.run(
        session,
        "CREATE TABLE many AS SELECT range::INTEGER AS k, nullif(range, 777)::INTEGER AS holed, 5 + range % 2 * 2 AS odd FROM range(2, 1700000)");
    Map<String, List<String>> answers =
        Map.of(
            "k FROM many",
            List.of("1"),
            "holed FROM many",
            List.of(),
            "k FROM many WHERE odd <> 5 AND odd <> 7",
            List.of("1", "2", "3"));
    answers.forEach(
        (rows, expected) -> {
          String query = "SELECT n FROM d WHERE k NOT IN (SELECT " + rows + ") ORDER BY n";
          assertEquals(expected, Sql.lines(session, query));
          assertTrue(plan(query).contains(" anti on"), plan(query));
        });
  }
}
