package dev.plimsoll.spark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Times the connector's features in one Spark session, beside Spark's own Parquet source and
 * aggregates. The arguments are a folder that the workload benchmark has filled, and the number of
 * timed rounds, which follow as many untimed ones.
 */
public final class ConnectorBenchmark {
  private static final List<String> QUERIES =
      List.of(
          "SELECT count(*) FROM %s",
          "SELECT count(*) FROM %s WHERE a > 0.5",
          "SELECT count(*) FROM %s WHERE a < b",
          "SELECT count(*) FROM %s WHERE site LIKE 'site-1%%' AND sensor IN (3, 5, 8)",
          "SELECT sum(a), avg(b) FROM %s WHERE a > -1 AND a < 1 AND b < 0.5 AND sensor < 500",
          "SELECT id, a FROM %s WHERE a BETWEEN 0.5 AND 0.50001",
          "SELECT * FROM %s WHERE a > 2.31 AND a < 1e300",
          "SELECT * FROM %s LIMIT 100",
          "SELECT site, max(ts), avg(c) FROM %s GROUP BY site",
          "SELECT exact_sum(c), exact_avg(level) FROM %s",
          "SELECT exact_stddev_samp(c), exact_corr(c, level) FROM %s",
          "SELECT site, exact_sum(c) FROM %s GROUP BY site",
          "SELECT sensor, exact_var_samp(c) FROM %s GROUP BY sensor");

  /** Each way returns a summary of its answer. */
  private record Job(String name, Supplier<Object> ours, Supplier<Object> theirs) {}

  private ConnectorBenchmark() {}

  public static void main(String[] arguments) throws IOException {
    Path folder = Path.of(arguments[0]);
    int runs = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 7;
    SparkSession spark = SparkSession.builder().appName("Plimsoll benchmark").getOrCreate();
    String file = folder.resolve("t.parquet").toString();
    spark
        .read()
        .format("plimsoll")
        .option("table", "t")
        .load(folder.resolve("tables").toString())
        .createOrReplaceTempView("stored");
    spark.read().format("plimsoll").load(file).createOrReplaceTempView("parquet");
    spark.read().parquet(file).createOrReplaceTempView("theirs");
    Stream<Job> queries =
        Stream.of("stored", "parquet")
            .flatMap(view -> QUERIES.stream().map(sql -> query(spark, sql, view)));
    Job write = write(spark.table("stored"), Files.createDirectories(folder.resolve("written")));
    measure(Stream.concat(queries, Stream.of(write)).toList(), runs);
    spark.stop();
  }

  private static Job query(SparkSession spark, String sql, String view) {
    return new Job(
        sql.formatted(view),
        () -> answer(spark.sql(sql.formatted(view))),
        () -> answer(spark.sql(sql.formatted("theirs").replace("exact_", ""))));
  }

  private static Object answer(Dataset<Row> query) {
    List<Row> rows = query.collectAsList();
    return rows.size() == 1 ? rows.getFirst() : rows.size() + " rows";
  }

  private static Job write(Dataset<Row> rows, Path folder) {
    return new Job(
        "write",
        () -> save(rows, "plimsoll", folder.resolve("tables")),
        () -> save(rows, "parquet", folder.resolve("parquet")));
  }

  private static Object save(Dataset<Row> rows, String format, Path target) {
    rows.write().format(format).option("table", "t").mode("overwrite").save(target.toString());
    return format;
  }

  private static void measure(List<Job> jobs, int runs) {
    double[][][] millis = new double[jobs.size()][2][2 * runs];
    Object[][] answers = new Object[jobs.size()][2];
    // Every round runs every job, so that Spark's own warming up is not charged to the first.
    for (int round = 0; round < 2 * runs; round++) {
      for (int i = 0; i < jobs.size(); i++) {
        for (int way = 0; way < 2; way++) {
          long start = System.nanoTime();
          answers[i][way] = (way == 0 ? jobs.get(i).ours : jobs.get(i).theirs).get();
          millis[i][way][round] = (System.nanoTime() - start) / 1e6;
        }
      }
    }
    System.out.println("Our warm ms and Spark's, the ratio warm and first, the job, both answers");
    for (int i = 0; i < jobs.size(); i++) {
      double ours = warmMedian(millis[i][0]);
      double theirs = warmMedian(millis[i][1]);
      System.out.printf(
          Locale.ROOT,
          "%7.0f %7.0f %6.2f %6.2f  %s  %s%n",
          ours,
          theirs,
          theirs / ours,
          millis[i][1][0] / millis[i][0][0],
          jobs.get(i).name,
          Arrays.toString(answers[i]));
    }
  }

  private static double warmMedian(double[] millis) {
    return Arrays.stream(millis).skip(millis.length / 2).sorted().toArray()[millis.length / 4];
  }
}
