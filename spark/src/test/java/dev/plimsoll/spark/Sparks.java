package dev.plimsoll.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.plimsoll.Database;
import dev.plimsoll.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.function.Executable;

/** The Spark session that the tests share, and ways to compare its answers with the engine's. */
final class Sparks {
  private Sparks() {}

  /** Returns the settings for a Spark that listens on loopback alone. */
  static SparkSession.Builder builder(String master) {
    assertEquals("127.0.0.1", System.getenv("SPARK_LOCAL_IP"));
    SparkSession.Builder builder = SparkSession.builder().master(master);
    Map.of(
            "spark.driver.host",
            "127.0.0.1",
            "spark.driver.bindAddress",
            "127.0.0.1",
            "spark.ui.enabled",
            "false",
            "spark.sql.artifact.isolation.enabled",
            "false",
            "spark.sql.shuffle.partitions",
            "2",
            "spark.sql.session.timeZone",
            "UTC",
            "spark.sql.warehouse.dir",
            "target/warehouse")
        .forEach(builder::config);
    return builder;
  }

  /** Returns the shared session, in which a task has two attempts. */
  static SparkSession local() {
    return builder("local[2,2]").getOrCreate();
  }

  static void stop() {
    if (SparkSession.getDefaultSession().isDefined()) {
      SparkSession.getDefaultSession().get().stop();
    }
  }

  static DataFrameReader reader() {
    return local().read().format("plimsoll");
  }

  static Dataset<Row> table(Path database, String name) {
    return reader().option("table", name).load(database.toString());
  }

  static void write(Dataset<Row> rows, String mode, Path database, String name) {
    rows.write().format("plimsoll").mode(mode).option("table", name).save(database.toString());
  }

  /** Runs statements in the embedded engine. */
  static void execute(Path database, String... statements) {
    try (Database engine = Database.open(database)) {
      for (String statement : statements) {
        engine.execute(statement);
      }
    }
  }

  /** Returns the embedded engine's rows, as text that shows every bit of a float. */
  static List<String> engine(Path database, String query) {
    try (Database engine = Database.open(database);
        Result result = engine.query(query)) {
      return result.toList().stream().map(row -> line(row.stream())).toList();
    }
  }

  static List<String> lines(Dataset<Row> rows) {
    return rows.collectAsList().stream()
        .map(row -> line(IntStream.range(0, row.size()).mapToObj(row::get)))
        .toList();
  }

  static List<String> sql(String query) {
    return lines(local().sql(query));
  }

  private static String line(Stream<?> values) {
    return values
        .map(
            value ->
                switch (value) {
                  case Double number ->
                      number + "#" + Long.toHexString(Double.doubleToRawLongBits(number));
                  case Float number ->
                      number + "#" + Integer.toHexString(Float.floatToRawIntBits(number));
                  case null, default -> String.valueOf(value);
                })
        .collect(Collectors.joining("|"));
  }

  static void assertFails(String message, Executable action) {
    Exception failure = assertThrows(Exception.class, action);
    StringBuilder messages = new StringBuilder();
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      messages.append(cause.getMessage()).append('\n');
    }
    assertTrue(messages.toString().contains(message), messages::toString);
  }

  /**
   * Vacuums until so many data files are left. DataFrames that are out of use hold files until they
   * are collected.
   */
  static void assertVacuumLeaves(int files, Path database, String table)
      throws IOException, InterruptedException {
    for (int attempt = 0; attempt < 50 && dataFiles(database).size() > files; attempt++) {
      System.gc();
      Thread.sleep(20);
      execute(database, "VACUUM " + table);
    }
    assertEquals(files, dataFiles(database).size());
  }

  static List<String> dataFiles(Path database) throws IOException {
    try (Stream<Path> files = Files.list(database.resolve("data"))) {
      return files.map(file -> file.getFileName().toString()).sorted().toList();
    }
  }
}
