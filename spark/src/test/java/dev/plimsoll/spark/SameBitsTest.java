package dev.plimsoll.spark;

import static dev.plimsoll.spark.Sparks.*;
import static org.apache.spark.sql.functions.col;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Spark gives the embedded engine's bits, however the rows are partitioned. */
class SameBitsTest {
  private static final String AGGREGATES =
      "@sum(x), @avg(x), @var_samp(x), @var_pop(f), @stddev_samp(x), @corr(x, f), @covar_pop(x, id), @sum(h), @sum(odd), @avg(big), @sum(big), @sum(price), @avg(price), content_hash(*)";

  @TempDir static Path folder;
  private static Path database;

  @BeforeAll
  static void createSevenFragmentsAndFiles() throws IOException {
    database = folder.resolve("db");
    execute(
        database,
        "CREATE TABLE t (id BIGINT, g INTEGER, x DOUBLE, f FLOAT, h FLOAT16, odd DOUBLE, big BIGINT, price DECIMAL(9,2), s VARCHAR)");
    for (int part = 0; part < 7; part++) {
      execute(
          database,
          """
          INSERT INTO t SELECT i, i %% 5, CASE WHEN i %% 11 > 0 THEN sin(i) * pow(10, i %% 40 - 20) END, cos(i), sin(i),
            CASE i %% 5 WHEN 0 THEN '-0.0'::DOUBLE WHEN 1 THEN double_from_bits(-1 - i) WHEN 2 THEN 'inf'::DOUBLE WHEN 3 THEN 0.1 END,
            9007199254740993 + i * i, i / 7, 's' || i %% 9 FROM range(%d, %d) r(i)"""
              .formatted(part * 5000, part * 5000 + 5000));
    }
    execute(database, "DELETE FROM t WHERE id % 13 = 0");
    Files.createDirectory(folder.resolve("files"));
    for (int part = 0; part < 7; part++) {
      execute(
          database,
          "COPY (SELECT * FROM t WHERE id // 5000 = %d) TO '%s/files/%d.parquet'"
              .formatted(part, folder, part));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 7})
  void tablesAndFilesGiveTheEnginesAnswers(int partitions) {
    String grouped = "SELECT g, " + AGGREGATES + " FROM t GROUP BY g ORDER BY g";
    String rows = "SELECT id, x, f, odd, s FROM t";
    for (Dataset<Row> source :
        List.of(
            reader()
                .option("partitions", partitions)
                .option("table", "t")
                .load(database.toString()),
            reader().option("partitions", partitions).load(folder.resolve("files").toString()))) {
      assertEquals(partitions, source.rdd().getNumPartitions());
      source.createOrReplaceTempView("t");
      for (String query : List.of(rows, grouped, "SELECT " + AGGREGATES + " FROM t")) {
        assertEquals(
            engine(database, query.replace("@", "")), sql(query.replace("@", "exact_")), query);
      }
    }
  }

  @Test
  void noRowsAndOneRow() {
    table(database, "t").createOrReplaceTempView("t");
    for (String condition : List.of("id < 0", "id = 1")) {
      String query = "SELECT " + AGGREGATES + " FROM t WHERE " + condition;
      assertEquals(engine(database, query.replace("@", "")), sql(query.replace("@", "exact_")));
    }
  }

  @Test
  void dataFramesHaveTheFunctions() {
    assertEquals(
        engine(
            database,
            "SELECT sum(x), avg(x), var_samp(x), var_pop(x), content_hash(*), content_hash({id: id, h: h}) FROM t"),
        lines(
            table(database, "t")
                .repartition(7)
                .select(
                    PlimsollFunctions.exactSum(col("x")),
                    PlimsollFunctions.exactAvg(col("x")),
                    PlimsollFunctions.exactVarSamp(col("x")),
                    PlimsollFunctions.exactVarPop(col("x")),
                    PlimsollFunctions.contentHash(col("*")),
                    PlimsollFunctions.contentHash(col("id"), col("h")))));
  }

  @Test
  void aSumLosesNothingToCancellation() {
    assertEquals(
        sql("SELECT 1d"), sql("SELECT exact_sum(x) FROM VALUES (1e300d), (1d), (-1e300d) v(x)"));
    assertFails("exact_sum takes one number, not (STRING)", () -> sql("SELECT exact_sum('1')"));
  }
}
