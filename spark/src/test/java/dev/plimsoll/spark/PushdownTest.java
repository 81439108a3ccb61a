package dev.plimsoll.spark;

import static dev.plimsoll.spark.Sparks.*;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.SparkPlan;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A pushed filter gives the rows that Spark's own evaluation does. */
class PushdownTest {
  private static final List<String> PUSHED =
      List.of(
          "a = 0",
          "a = -0.0d",
          "a <> 0",
          "a > 1",
          "a >= -0.0d",
          "a < 0",
          "1 >= a",
          "a = double('NaN')",
          "a < double('NaN')",
          "a > double('inf')",
          "a IN (0, 1)",
          "a IN (-0.0d, double('NaN'))",
          "a IN (1, NULL)",
          "a IN (0, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, double('NaN'))",
          "a IN (-0.0d, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, NULL)",
          "a <=> 0",
          "a <=> double('NaN')",
          "a IS NULL",
          "a BETWEEN -1 AND 0.1",
          "a < b",
          "a = b",
          "b >= f",
          "f > 0.1",
          "f = 0.1f",
          "f = 0",
          "h = 0.1f",
          "h < 0.1f",
          "h <= 1e30f",
          "h = f",
          "m > 1",
          "m IS NULL",
          "m = double('NaN')",
          "n = 3",
          "n < id",
          "n > 2.5",
          "u > -1",
          "u IN (3, 300)",
          "d >= 1.5",
          "w < 2",
          "s = 'é'",
          "s > 'ab'",
          "s LIKE 'a%'",
          "s IN ('', 'b')",
          "flag",
          "day > DATE '1970-01-03'",
          "moment <= TIMESTAMP_NTZ '1970-01-01 00:00:02'",
          "bytes = X'61'",
          "items IS NULL");
  private static final List<String> LEFT_TO_SPARK =
      List.of(
          "a + 1 > 1",
          "a <=> b",
          "s LIKE '%b'",
          "s COLLATE UTF8_LCASE = 'AB'",
          "s < CAST(X'ff' AS STRING)",
          "huge > 3",
          "float(a) = 0.1f",
          "items[0] = 1");

  @TempDir static Path folder;

  @BeforeAll
  static void createEveryPairOfSpecialValues() {
    execute(
        folder,
        "CREATE TABLE v AS SELECT row_number() OVER () k, x::DOUBLE x FROM (VALUES ('-inf'), ('-1'), ('-0.0'), ('0'), ('0.1'), ('1'), ('2'), ('inf'), ('NaN'), ('-NaN'), (NULL)) v(x)",
        "CREATE TABLE t (id BIGINT, a DOUBLE, b DOUBLE, f FLOAT, h FLOAT16, m DOUBLE NAN AS NULL, n INTEGER, u UTINYINT, huge UBIGINT, d DECIMAL(9,2), w DECIMAL(30,2), s VARCHAR, flag BOOLEAN, day DATE, moment TIMESTAMP, bytes BLOB, items INTEGER[])");
    for (int part = 0; part < 6; part++) {
      execute(
          folder,
          """
          INSERT INTO t SELECT id, a, b, b, b, b, n, n, n, n / 2, n, ['', 'a', 'ab', 'AB', 'aé', 'b', 'é'][n + 1], n > 2, DATE '1970-01-01' + n,
            TIMESTAMP '1970-01-01' + to_seconds(n), CASE WHEN n > 1 THEN 'a'::BLOB END, CASE WHEN n < 5 THEN [n] END
          FROM (SELECT l.k * 11 + r.k - 12 id, l.x a, r.x b, nullif((l.k + r.k) %% 8, 7)::INTEGER n FROM v l, v r WHERE l.k // 2 = %d)"""
              .formatted(part));
    }
    execute(
        folder,
        "CREATE INDEX by_a ON t USING btree (a)",
        "CREATE INDEX by_h ON t USING bloom (h)",
        "CREATE INDEX by_s ON t USING bitmap (s)",
        "COPY t TO '" + folder + "/t.parquet'");
  }

  @Test
  void filtersOnATableAgreeWithSpark() {
    checkFilters(table(folder, "t"), 1);
  }

  @Test
  void filtersOnParquetAgreeWithSpark() {
    checkFilters(reader().load(folder + "/t.parquet"), 2);
  }

  private static void checkFilters(Dataset<Row> source, int seed) {
    source.createOrReplaceTempView("t");
    Random random = new Random(seed);
    List<String> filters = new ArrayList<>();
    // Between them, the two sources see each filter and its negation.
    for (String filter : PUSHED) {
      filters.add((filters.size() + seed) % 2 == 0 ? filter : "NOT (" + filter + ")");
    }
    for (int i = 0; i < 20; i++) {
      filters.add(randomFilter(random, 2));
    }
    int pushed = filters.size();
    filters.addAll(LEFT_TO_SPARK);

    // In a SELECT list nothing is pushed.
    List<Row> verdicts =
        local().sql("SELECT id, " + String.join(", ", filters) + " FROM t").collectAsList();
    Dataset<Row> found =
        local()
            .sql(
                IntStream.range(0, filters.size())
                    .mapToObj(i -> "SELECT " + i + " k, id FROM t WHERE " + filters.get(i))
                    .collect(Collectors.joining(" UNION ALL ")));
    // One task and no generated code keep so many scans quick.
    local().conf().set("spark.sql.codegen.wholeStage", false);
    List<Row> rows;
    try {
      rows = found.coalesce(1).collectAsList();
    } finally {
      local().conf().unset("spark.sql.codegen.wholeStage");
    }
    assertEquals(121, verdicts.size());
    for (int i = 0; i < filters.size(); i++) {
      int k = i;
      assertEquals(
          verdicts.stream()
              .filter(row -> Boolean.TRUE.equals(row.get(k + 1)))
              .map(row -> row.getLong(0))
              .toList(),
          rows.stream().filter(row -> row.getInt(0) == k).map(row -> row.getLong(1)).toList(),
          filters.get(k));
    }
    String plan = found.queryExecution().optimizedPlan().toString();
    assertEquals(
        filters.size() - pushed,
        plan.lines().filter(line -> line.contains("- Filter ")).count(),
        plan);
  }

  private static String randomFilter(Random random, int depth) {
    return depth == 0
        ? "(" + PUSHED.get(random.nextInt(PUSHED.size())) + ")"
        : (random.nextBoolean() ? "(NOT (" : "((")
            + randomFilter(random, depth - 1)
            + (random.nextBoolean() ? " AND " : " OR ")
            + randomFilter(random, random.nextInt(depth))
            + "))";
  }

  @Test
  void zeroFindsNegativeZeroWhereSparksParquetSourceDoesNot() {
    String path = folder + "/zeros";
    local()
        .range(0, 3000, 1, 1)
        .selectExpr("array(-0.0d, -1d, 1d)[int(id % 3)] v")
        .write()
        .parquet(path);
    assertEquals(1000, reader().load(path).where("v = 0").count());
    assertEquals(0, local().read().parquet(path).where("v = 0").count());
  }

  @Test
  void nanIsFoundBehindBoundsWhereSparksParquetSourceLosesIt() throws IOException {
    Path file = folder.resolve("nan.parquet");
    local()
        .range(0, 3, 1, 1)
        .selectExpr("array(1d, 1.5d, 2d)[int(id)] v")
        .write()
        .option("compression", "none")
        .option("parquet.page.write-checksum.enabled", "false")
        .parquet(folder + "/bounded");
    // Other writers leave NaN out of the bounds. Putting one in the place of 1.5 gives such a file.
    try (Stream<Path> files = Files.list(folder.resolve("bounded"))) {
      String hex =
          HexFormat.of()
              .formatHex(
                  Files.readAllBytes(
                      files
                          .filter(each -> each.toString().endsWith(".parquet"))
                          .findFirst()
                          .orElseThrow()));
      Files.write(
          file, HexFormat.of().parseHex(hex.replace("000000000000f83f", "000000000000f87f")));
    }
    assertEquals(
        sql("VALUES (1d), (double('NaN')), (2d)"), lines(local().read().parquet(file.toString())));
    assertEquals(sql("SELECT double('NaN')"), lines(reader().load(file.toString()).where("v > 5")));
    assertEquals(List.of(), lines(local().read().parquet(file.toString()).where("v > 5")));
  }

  @Test
  void indexesStatisticsAndLimitsSpareRows() {
    execute(
        folder,
        "CREATE TABLE large AS SELECT i id, (i * 7919 % 200000)::DOUBLE x FROM range(200000) r(i)",
        "CREATE INDEX by_x ON large USING btree (x)");
    Dataset<Row> large = table(folder, "large");
    assertEquals(1, examined(large.where("x = 7919"), 1));
    assertTrue(examined(large.where("id < 10"), 10) < 20_000);
    assertTrue(examined(large.where("id >= 0").limit(3), 3) < 10_000);
    assertTrue(
        large.limit(3).queryExecution().executedPlan().toString().contains("PushedLimit: 3"));
    // Spark counts a row as its values and one more word.
    assertEquals(
        200_000 * 24,
        large
            .queryExecution()
            .optimizedPlan()
            .collectLeaves()
            .head()
            .stats()
            .sizeInBytes()
            .longValue());
  }

  private static long examined(Dataset<Row> query, int expectedRows) {
    assertEquals(expectedRows, query.collectAsList().size());
    SparkPlan scan = query.queryExecution().executedPlan().collectLeaves().head();
    return scan.metrics().apply("rowsExamined").value();
  }
}
