package dev.plimsoll.bench;

import dev.plimsoll.bench.harness.DataSet;
import dev.plimsoll.bench.harness.Processes;
import dev.plimsoll.bench.harness.Suite;
import dev.plimsoll.bench.harness.TableSource;
import dev.plimsoll.bench.harness.Times;
import dev.plimsoll.bench.harness.Timing;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.duckdb.DuckDBDriver;

/**
 * Times a query from the start of a process to its exit: the launcher, beside a minimal program on
 * DuckDB's JDBC driver.
 */
final class FirstQuery {
  /** The sweep's first query of each kind. */
  static final String QUERIES = ".*-1";

  private static final int MAX_RUNS = 3;

  /** The least that a program can do to print the first column of a query on a database. */
  public static final class MinimalDuckDb {
    private MinimalDuckDb() {}

    public static void main(String[] arguments) throws SQLException {
      try (Connection connection = DriverManager.getConnection("jdbc:duckdb:" + arguments[0]);
          Statement statement = connection.createStatement();
          ResultSet rows = statement.executeQuery(arguments[1])) {
        while (rows.next()) {
          System.out.println(rows.getString(1));
        }
      }
    }
  }

  private FirstQuery() {}

  static List<Timing> measure(Setup setup) throws Exception {
    DataSet data = setup.sweep();
    List<Timing> results = new ArrayList<>();
    for (TableSource source : TableSource.values()) {
      results.addAll(measure(setup, data, source, data.queries(source, QUERIES)));
    }
    return results;
  }

  static List<Timing> measure(
      Setup setup, DataSet data, TableSource source, List<Suite.Query> queries) throws Exception {
    String launcher = setup.options().text("--launcher");
    // The launcher prepares its cache on its first run.
    Processes.run(launcher, "sql", "SELECT 1");
    data.plimsoll(source, Setup.THREADS).close();
    String duckFile = data.duckDbFile(source, Setup.THREADS).toString();
    String database = data.database(source).toString();
    List<Timing> results = new ArrayList<>();
    for (Suite.Query query : queries) {
      Times ours = new Times();
      Times theirs = new Times();
      for (int run = 0; run < Math.min(MAX_RUNS, setup.runs()); run++) {
        ours.add(Processes.run(launcher, "sql", "--db", database, query.sql()));
        theirs.add(duckDb(duckFile, query.sql()));
      }
      results.add(data.timing(source, query, ours.median(), theirs.median()));
    }
    return results;
  }

  /**
   * Returns the milliseconds of a new JVM that runs a query on a DuckDB file, or on none if its
   * name is empty.
   */
  static double duckDb(String database, String query) throws IOException, URISyntaxException {
    return Processes.java(
        home(DuckDBDriver.class) + File.pathSeparator + home(FirstQuery.class),
        MinimalDuckDb.class,
        database,
        query);
  }

  private static Path home(Class<?> type) throws URISyntaxException {
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
  }
}
