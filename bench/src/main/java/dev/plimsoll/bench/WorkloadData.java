package dev.plimsoll.bench;

import dev.plimsoll.internal.columnar.Names;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * The workload's tables. DuckDB makes them, from hashes of the row number, and writes the files.
 */
public final class WorkloadData {
  private WorkloadData() {}

  /**
   * Writes {@code t.parquet}, {@code d.parquet} and {@code t.csv}, given a folder and a row count.
   */
  public static void main(String[] arguments) throws SQLException, IOException {
    Path folder = Files.createDirectories(Path.of(arguments[0]));
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duck.createStatement()) {
      long rows = Long.parseLong(arguments[1]);
      statement.execute("CREATE TABLE t AS " + table(rows));
      statement.execute("COPY t TO " + Names.quoteText(folder.resolve("t.parquet").toString()));
      statement.execute("COPY t TO " + Names.quoteText(folder.resolve("t.csv").toString()));
      statement.execute(
          "COPY ("
              + dimension(rows)
              + ") TO "
              + Names.quoteText(folder.resolve("d.parquet").toString()));
    }
  }

  /** Returns the query for table {@code t}. */
  static String table(long rows) {
    return """
        SELECT i AS id, TIMESTAMP '2024-01-01' + to_seconds(i) AS ts,
          floor(%s * 1000)::INTEGER AS sensor, 'site-' || floor(%s * 50)::INTEGER AS site,
          %s AS a, %s AS b, (%s * 100)::FLOAT AS c,
          CASE WHEN %s < 0.0005 THEN '-0.0'::DOUBLE ELSE (floor(%s * 1000) - 500) * 0.25 END AS level
        FROM range(%d) r(i)"""
        .formatted(
            uniform(1),
            uniform(2),
            reading(3),
            reading(6),
            uniform(9),
            uniform(10),
            uniform(11),
            rows);
  }

  /**
   * Returns the query for table {@code d}: a twentieth as many of {@code a}'s values, each once.
   */
  static String dimension(long rows) {
    return """
        SELECT a AS k, %s AS w FROM (SELECT id AS i, a FROM t WHERE isfinite(a) AND a <> 0)
        ORDER BY hash(i) LIMIT %d"""
        .formatted(uniform(12), rows / 20);
  }

  /** A number in (0, 1) that depends only on the row {@code i} and the stream. */
  static String uniform(int stream) {
    return "(((hash(i * 64 + %d) >> 12)::DOUBLE + 0.5) / 4503599627370496)".formatted(stream);
  }

  /** A standard normal number, by Box and Muller's method, from two streams. */
  static String normal(int stream) {
    return "(sqrt(-2 * ln(%s)) * cos(2 * pi() * %s))"
        .formatted(uniform(stream), uniform(stream + 1));
  }

  /** Standard normal with 2% NULL, 0.5% NaN and 1% of each zero, from three streams. */
  private static String reading(int stream) {
    return """
        CASE WHEN %1$s < 0.02 THEN NULL WHEN %1$s < 0.025 THEN 'NaN'::DOUBLE
          WHEN %1$s < 0.035 THEN 0e0 WHEN %1$s < 0.045 THEN '-0.0'::DOUBLE ELSE %2$s END"""
        .formatted(uniform(stream), normal(stream + 1));
  }
}
