package dev.plimsoll.internal.session;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.plimsoll.internal.columnar.Value;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The ways that only many rows take, each against a plain model. */
class ManyRowsTest {
  private static final List<String> SETTINGS =
      List.of(
          "SET threads = 1; SET memory_limit = '200MB'; SET batch_rows = 4096",
          "SET threads = 3; SET memory_limit = '200MB'; SET batch_rows = 500",
          "SET threads = 2; SET memory_limit = '300KB'; SET batch_rows = 64");

  /** Scrambles the row number {@code i} into a number below 1,000,003. */
  private static final String MIXED = "(i * i % 1000003 * 7919 + i * 31) % 1000003";

  private static Engine engine;
  private static Session session;

  @BeforeAll
  static void open() {
    engine = Engine.temporary();
    session = engine.newSession();
  }

  @AfterAll
  static void close() {
    engine.close();
  }

  private static List<List<Value>> fill(String columns, int rows) {
    Sql.run(session, SETTINGS.getFirst());
    return Sql.rows(
        session,
        "CREATE OR REPLACE TABLE t AS SELECT i, %s FROM (SELECT i, %s AS m FROM range(%d) r(i)); SELECT * FROM t"
            .formatted(columns, MIXED, rows));
  }

  private static void assertOnEverySetting(
      List<?> expected, String query, Function<List<Value>, ?> read) {
    for (String settings : SETTINGS) {
      Sql.run(session, settings);
      List<?> actual = Sql.rows(session, query).stream().map(read).toList();
      assertEquals(expected.size(), actual.size(), settings + "; " + query);
      for (int row = 0; row < actual.size(); row++) {
        assertEquals(expected.get(row), actual.get(row), settings + "; " + query + ": row " + row);
      }
    }
  }

  private static double real(Value value) {
    return Double.longBitsToDouble(value.raw());
  }

  @Test
  void rowsThatMayBeIgnoredAreTakenOneAtATime() {
    List<List<Value>> rows = fill("nullif(m % 7001, 5) AS a, (m // 7 % 5003)::DOUBLE AS b", 12_000);
    Set<Long> firstKeys = new HashSet<>();
    Set<Long> secondKeys = new HashSet<>();
    List<Long> expected = new ArrayList<>();
    for (List<Value> row : rows) {
      long first = row.get(1).isNull() ? -1 - row.get(0).raw() : row.get(1).raw();
      if (!firstKeys.contains(first) && secondKeys.add(row.get(2).raw())) {
        firstKeys.add(first);
        expected.add(row.get(0).raw());
      }
    }
    assertOnEverySetting(
        expected,
        "CREATE OR REPLACE TABLE u (i BIGINT, a BIGINT UNIQUE, b DOUBLE UNIQUE); INSERT OR IGNORE INTO u FROM t; FROM u",
        row -> row.getFirst().raw());
  }

  @Test
  void quantilesOfLargeGroupsAreThoseOfTheSortedValues() {
    int[] percents = {0, 1, 30, 35, 45, 50, 55, 65, 70, 99, 100};
    String fractions =
        Arrays.stream(percents)
            .mapToObj(percent -> BigDecimal.valueOf(percent, 2).toString())
            .collect(Collectors.joining(", "));
    for (String values :
        List.of(
            "(m - 500000) / 7",
            "i::DOUBLE",
            "(m % 3)::DOUBLE",
            "CASE m % 10 WHEN 0 THEN NULL WHEN 1 THEN 'NaN'::DOUBLE WHEN 2 THEN 0e0 WHEN 3 THEN '-0.0'::DOUBLE"
                + " WHEN 4 THEN '-inf'::DOUBLE ELSE (m - 500000) * '5e-324'::DOUBLE END")) {
      List<List<Value>> rows = fill("least(m % 7, 2) AS g, " + values + " AS x", 60_000);
      List<List<Long>> expected = new ArrayList<>();
      for (int group = 0; group < 3; group++) {
        long key = group;
        double[] sorted =
            rows.stream()
                .filter(row -> row.get(1).raw() == key && !row.get(2).isNull())
                .mapToDouble(row -> real(row.get(2)))
                .sorted()
                .toArray();
        expected.add(
            Arrays.stream(percents)
                .mapToObj(
                    percent ->
                        Double.doubleToLongBits(
                            sorted[Math.max(0, Math.ceilDiv(percent * sorted.length, 100) - 1)]))
                .toList());
      }
      assertOnEverySetting(
          expected.stream().flatMap(List::stream).toList(),
          "SELECT unnest(q) FROM (SELECT g, quantile_disc(x, ["
              + fractions
              + "]) AS q FROM t GROUP BY g ORDER BY g)",
          row -> row.getFirst().raw());
    }
  }

  @Test
  void keysThatAscendOrNearlyDoMakeEachGroupOnce() {
    for (String key :
        List.of(
            "i // 3",
            "i // 3 + m % 40",
            "i % 70000",
            "m % 5000",
            "CASE WHEN m % 999 = 0 THEN NULL ELSE i // 2 END",
            "CASE WHEN i < 100000 THEN i // 2 ELSE m % 60000 END",
            "CASE WHEN i = 140000 THEN 77 ELSE i END")) {
      String source =
          "(SELECT i, m, %s AS k FROM (SELECT i, %s AS m FROM range(150000) r(i)))"
              .formatted(key, MIXED);
      Map<Long, long[]> groups = new TreeMap<>();
      for (List<Value> row : Sql.rows(session, "SELECT coalesce(k, -1), m FROM " + source)) {
        long[] group = groups.computeIfAbsent(row.get(0).raw(), _ -> new long[2]);
        group[0]++;
        group[1] = Math.max(group[1], row.get(1).raw());
      }
      assertOnEverySetting(
          groups.entrySet().stream()
              .map(group -> List.of(group.getKey(), group.getValue()[0], group.getValue()[1]))
              .toList(),
          "SELECT coalesce(k, -1), count(*), max(m) FROM " + source + " GROUP BY k ORDER BY 1",
          row -> row.stream().map(Value::raw).toList());
    }
  }

  @Test
  void movingSumsAndMeansAreRoundedOnce() {
    for (String values :
        List.of(
            "m / 100",
            "(m - 500000) / 3 * pow(2, m % 40)",
            "1 + m * pow(2, -52)",
            "(m - 500000) / 3 * pow(2, m % 53)",
            "CASE WHEN m % 5 = 0 THEN NULL ELSE (m % 3 - 1) * (pow(2, 44) + 1 / (1 + m % 2)) + m % 2 * pow(2, -8) END")) {
      List<List<Value>> rows = fill(values + " AS x", 3000);
      for (int width : new int[] {2, 3, 6, 10}) {
        List<List<Long>> expected = new ArrayList<>();
        for (int row = 0; row < rows.size(); row++) {
          List<BigDecimal> frame =
              rows.subList(Math.max(row / 100 * 100, row - width + 1), row + 1).stream()
                  .map(List::getLast)
                  .filter(value -> !value.isNull())
                  .map(value -> new BigDecimal(real(value)))
                  .toList();
          BigDecimal sum = frame.stream().reduce(BigDecimal.ZERO, BigDecimal::add);
          expected.add(
              frame.isEmpty()
                  ? List.of()
                  : List.of(
                      Double.doubleToLongBits(sum.doubleValue()),
                      Double.doubleToLongBits(
                          sum.divide(BigDecimal.valueOf(frame.size()), new MathContext(150))
                              .doubleValue())));
        }
        assertOnEverySetting(
            expected,
            "SELECT sum(x) OVER w, avg(x) OVER w FROM t WINDOW w AS (PARTITION BY i // 100 ORDER BY i ROWS %d PRECEDING) ORDER BY i"
                .formatted(width - 1),
            row -> row.stream().filter(value -> !value.isNull()).map(Value::raw).toList());
      }
    }
  }

  @Test
  void aSearchOfManyStringsAtOnceFindsNoPartThatSpansTwo() {
    List<List<Value>> rows =
        fill(
            "CASE WHEN m % 11 > 0 THEN left(translate((m * 7919)::VARCHAR, '0123456789', 'aabbcé1234'), m % 12) END AS s",
            20_000);
    for (String pattern :
        List.of(
            "%a%", "%ab%", "%abc%", "%é1%b%", "%a_b%", "a%bb%", "%aaa%c", "%%", "%aabbaabbc%")) {
      Pattern model = Pattern.compile(pattern.replace("%", ".*").replace('_', '.'));
      for (int step : new int[] {1, 9}) {
        String wanted = step == 1 ? "true" : "i % 9 > 0";
        List<Long> expected =
            rows.stream()
                .filter(
                    row ->
                        (step == 1 || row.get(0).raw() % 9 > 0)
                            && !row.get(1).isNull()
                            && model.matcher(row.get(1).string()).matches())
                .map(row -> row.getFirst().raw())
                .toList();
        assertOnEverySetting(
            expected,
            "SELECT i FROM t WHERE CASE WHEN " + wanted + " THEN s LIKE '" + pattern + "' END",
            row -> row.getFirst().raw());
      }
    }
    assertOnEverySetting(
        rows.stream()
            .filter(row -> !row.get(1).isNull() && row.get(1).string().contains("bé"))
            .map(row -> row.getFirst().raw())
            .toList(),
        "SELECT i FROM t WHERE contains(s, 'bé')",
        row -> row.getFirst().raw());
  }

  @Test
  void keysThatTurnUpLateStillGetGroupsOfTheirOwn() {
    List<List<Value>> rows =
        fill(
            "m % 5 + i // 9000 AS a, CASE WHEN i % 3001 < 3000 THEN m % 7 - i // 11000 * 20 END AS b, 's' || (m % 3 + i // 13000) AS s, 't' || (m % 11) AS u",
            40_000);
    List<String> names = List.of("i", "a", "b", "s", "u");
    for (String keys : List.of("a", "s", "a, b", "s, u", "b, s, a")) {
      List<Integer> columns = Arrays.stream(keys.split(", ", -1)).map(names::indexOf).toList();
      Map<String, Long> sums = new TreeMap<>();
      rows.stream()
          .filter(row -> row.get(1).raw() != 4)
          .forEach(
              row ->
                  sums.merge(
                      Sql.text(columns.stream().map(row::get).toList()),
                      row.getFirst().raw(),
                      Long::sum));
      String key =
          Arrays.stream(keys.split(", ", -1))
              .map(name -> "coalesce(" + name + "::VARCHAR, 'NULL')")
              .collect(Collectors.joining(" || ' ' || "));
      for (String source : List.of("t", "range(80000) r JOIN t ON r.range = t.i")) {
        assertOnEverySetting(
            sums.entrySet().stream().map(sum -> sum.getKey() + " " + sum.getValue()).toList(),
            "SELECT %s, sum(i) FROM %s WHERE a <> 4 GROUP BY %s ORDER BY 1"
                .formatted(key, source, keys),
            Sql::text);
      }
    }
  }

  @Test
  void constantExcerptsCountCharacters() {
    List<List<Value>> rows =
        fill(
            "left(translate((m * 7919)::VARCHAR || i, '0123456789', 'aé€b😀cdefg'), m % 15) AS s",
            1500);
    for (int first : new int[] {1, 2, 9}) {
      for (int length : new int[] {0, 3, 7, 8}) {
        assertOnEverySetting(
            rows.stream()
                .map(
                    row ->
                        row.getLast()
                            .string()
                            .codePoints()
                            .skip(first - 1)
                            .limit(length)
                            .mapToObj(Character::toString)
                            .collect(Collectors.joining()))
                .toList(),
            first == 1
                ? "SELECT left(s, %d) FROM t".formatted(length)
                : "SELECT substring(s, %d, %d) FROM t".formatted(first, length),
            row -> row.getFirst().string());
      }
    }
  }

  @Test
  void aBoundOnRanksKeepsTheLeadingRowsOfEachPartition() {
    List<List<Value>> rows =
        fill("m % 7 AS g, CASE WHEN m % 401 > 0 THEN m % 1000 END AS x", 12_000);
    for (boolean descending : new boolean[] {false, true}) {
      for (boolean nullsFirst : new boolean[] {false, true}) {
        Function<List<Value>, Long> place =
            row ->
                row.get(2).isNull()
                    ? (nullsFirst ? -9999L : 9999L)
                    : descending ? -row.get(2).raw() : row.get(2).raw();
        for (String function : List.of("row_number", "rank")) {
          List<List<Long>> expected = new ArrayList<>();
          for (long group : new long[] {0, 1, 2, 3, 4, 5, 6}) {
            List<List<Value>> sorted =
                rows.stream()
                    .filter(row -> row.get(1).raw() == group)
                    .sorted(Comparator.comparing(place))
                    .toList();
            List<Long> places = sorted.stream().map(place).toList();
            for (int at = 0; at < 60; at++) {
              long rank = 1L + (function.equals("rank") ? places.indexOf(places.get(at)) : at);
              if (rank <= 9) {
                expected.add(List.of(sorted.get(at).getFirst().raw(), rank));
              }
            }
          }
          String query =
              "SELECT i, r FROM (SELECT i, %s() OVER (PARTITION BY g ORDER BY x %s NULLS %s) AS r FROM t) WHERE r < 10"
                  .formatted(function, descending ? "DESC" : "ASC", nullsFirst ? "FIRST" : "LAST");
          assertOnEverySetting(expected, query, row -> row.stream().map(Value::raw).toList());
          String plan = String.join(" ", Sql.lines(session, "EXPLAIN ANALYZE " + query));
          assertFalse(plan.matches("(?s).*Window[^\\[]*\\[12000 rows.*"), plan);
        }
      }
    }
  }
}
