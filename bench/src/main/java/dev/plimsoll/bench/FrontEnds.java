package dev.plimsoll.bench;

import dev.plimsoll.Session;
import dev.plimsoll.arrow.ArrowResults;
import dev.plimsoll.bench.harness.Folders;
import dev.plimsoll.bench.harness.Peer;
import dev.plimsoll.bench.harness.Processes;
import dev.plimsoll.bench.harness.Times;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBResultSet;

/**
 * Times a start from cold, fetching, appending and the small statements of a service, beside
 * DuckDB.
 *
 * <p>The arguments are a pattern for the jobs (all), the runs (15), and the launcher ({@code
 * ./plimsoll}).
 */
public final class FrontEnds {
  private static final int THREADS = 2;
  private static final int FETCHED_ROWS = 200_000;
  private static final int APPENDED_ROWS = 1_000_000;
  private static final int KEYED_ROWS = 100_000;
  private static final int STATEMENTS = 200;
  private static final String TARGET =
      "CREATE OR REPLACE TABLE target (id BIGINT, k INTEGER, x DOUBLE, s VARCHAR)";

  /** Does a job once, and returns the milliseconds of its timed part. */
  @FunctionalInterface
  private interface Job {
    double run() throws Exception;
  }

  @FunctionalInterface
  private interface Work {
    void run() throws Exception;
  }

  private final SplittableRandom random = new SplittableRandom(3);
  private final String only;
  private final int runs;

  private FrontEnds(String only, int runs) {
    this.only = only;
    this.runs = runs;
  }

  public static void main(String[] arguments) throws Exception {
    FrontEnds bench =
        new FrontEnds(
            arguments.length > 0 ? arguments[0] : ".*",
            arguments.length > 1 ? Integer.parseInt(arguments[1]) : 15);
    System.out.println(
        "Median milliseconds, and DuckDB's time over ours.\n\n| Job | Plimsoll | DuckDB | Ratio |\n| --- | ---: | ---: | ---: |");
    Path folder = Files.createTempDirectory("plimsoll-bench");
    try (Peer ours = Peer.plimsoll(folder.resolve("db"), THREADS);
        Peer duck = Peer.duckDb(THREADS)) {
      bench.start(duck, folder, arguments.length > 2 ? arguments[2] : "./plimsoll");
      bench.fetch(ours, duck);
      bench.append(ours, duck);
      bench.serve(ours, duck);
    } finally {
      Folders.delete(folder);
    }
  }

  private void start(Peer duck, Path folder, String launcher) throws Exception {
    String file = Peer.quote(folder.resolve("tiny.parquet"));
    duck.execute("COPY (SELECT range / 7 AS x FROM range(100)) TO " + file);
    String query = "SELECT count(*), sum(x) FROM " + file + " WHERE x > 1";
    compare(
        "start to exit",
        () -> Processes.run(launcher, "sql", query),
        () -> FirstQuery.duckDb("", query));
  }

  private void fetch(Peer ours, Peer duck) throws Exception {
    for (Peer peer : List.of(ours, duck)) {
      peer.execute(
          "CREATE TABLE t AS SELECT range AS id, (range % 1000)::INTEGER AS k, sin(range) AS x, cos(range)::FLOAT AS f, 'site ' || range % 500 AS s, 'note ' || range AS note, "
              + "TIMESTAMP '2024-01-01' + to_seconds(range) AS seen FROM range("
              + FETCHED_ROWS
              + ")");
    }
    Session session = ours.connection().unwrap(Session.class);
    try (RootAllocator allocator = new RootAllocator()) {
      for (String[] shape :
          new String[][] {{"numbers", "SELECT id, k, x, f FROM t"}, {"mixed", "FROM t"}}) {
        String query = shape[1];
        compare("fetch " + shape[0] + " by JDBC", () -> ours.time(query), () -> duck.time(query));
        compare(
            "fetch " + shape[0] + " by Arrow",
            () -> time(() -> drain(ArrowResults.reader(session.query(query), allocator))),
            () ->
                time(
                    () -> {
                      try (Statement statement = duck.connection().createStatement();
                          ResultSet rows = statement.executeQuery(query)) {
                        drain(
                            (ArrowReader)
                                rows.unwrap(DuckDBResultSet.class)
                                    .arrowExportStream(allocator, 8192));
                      }
                    }));
      }
    }
  }

  /** Ours is a durable commit to disk, and DuckDB's table is in memory. */
  private void append(Peer ours, Peer duck) throws Exception {
    long[] ids = LongStream.range(0, APPENDED_ROWS).toArray();
    int[] keys = new SplittableRandom(1).ints(APPENDED_ROWS, 0, 1000).toArray();
    double[] values = new SplittableRandom(2).doubles(APPENDED_ROWS).toArray();
    String[] sites = Arrays.stream(keys).mapToObj(key -> "site " + key).toArray(String[]::new);
    compare(
        "append in bulk",
        () ->
            fill(
                ours,
                () ->
                    ours.connection()
                        .unwrap(Session.class)
                        .table("target")
                        .append(ids, keys, values, sites)),
        () ->
            fill(
                duck,
                () -> {
                  try (DuckDBAppender appender =
                      duck.connection().unwrap(DuckDBConnection.class).createAppender("target")) {
                    for (int row = 0; row < APPENDED_ROWS; row++) {
                      appender
                          .beginRow()
                          .append(ids[row])
                          .append(keys[row])
                          .append(values[row])
                          .append(sites[row])
                          .endRow();
                    }
                  }
                }));
  }

  private void serve(Peer ours, Peer duck) throws Exception {
    for (Peer peer : List.of(ours, duck)) {
      peer.execute(
          """
          CREATE TABLE item (id BIGINT PRIMARY KEY, name VARCHAR, price DOUBLE);
          INSERT INTO item SELECT range, 'item ' || range %% 1000, range / 4 FROM range(%d);
          CREATE SEQUENCE ids;
          CREATE TABLE sale (
            id BIGINT DEFAULT nextval('ids') PRIMARY KEY, item BIGINT CHECK (item >= 0))"""
              .formatted(KEYED_ROWS));
    }
    Map<String, String> statements = new LinkedHashMap<>();
    statements.put("lookups", "SELECT name, price FROM item WHERE id = ?");
    statements.put("inserts", "INSERT INTO sale (item) VALUES (?) RETURNING id");
    statements.put("updates", "UPDATE item SET price = price + 1 WHERE id = ?");
    statements.put(
        "upserts", "INSERT INTO item VALUES (?, 'new', 1) ON CONFLICT DO UPDATE SET price = 1");
    for (Map.Entry<String, String> entry : statements.entrySet()) {
      String sql = entry.getValue();
      compare(
          STATEMENTS + " prepared " + entry.getKey(),
          () -> repeat(ours, sql, true),
          () -> repeat(duck, sql, true));
    }
    String upsert = "INSERT OR REPLACE INTO item VALUES (?, 'new', 1)";
    compare(
        STATEMENTS + " upserts in a batch", () -> batch(ours, upsert), () -> batch(duck, upsert));
    String lookup = "SELECT name, price FROM item WHERE id = ";
    compare(
        STATEMENTS + " lookups as text",
        () -> repeat(ours, lookup, false),
        () -> repeat(duck, lookup, false));
  }

  /** Runs a statement for scattered keys, in a transaction that is rolled back. */
  private double repeat(Peer peer, String sql, boolean prepared) throws Exception {
    peer.execute("BEGIN");
    try (PreparedStatement statement =
        peer.connection().prepareStatement(prepared ? sql : sql + "?")) {
      return time(
          () -> {
            for (int key : random.ints(STATEMENTS, 0, KEYED_ROWS).toArray()) {
              statement.setLong(1, key);
              if (!prepared) {
                peer.time(sql + key);
              } else if (statement.execute() && !statement.getResultSet().next()) {
                throw new IllegalStateException("No row came from " + sql);
              }
            }
          });
    } finally {
      peer.execute("ROLLBACK");
    }
  }

  private double batch(Peer peer, String sql) throws Exception {
    peer.execute("BEGIN");
    try (PreparedStatement statement = peer.connection().prepareStatement(sql)) {
      for (int key : random.ints(STATEMENTS, 0, 2 * KEYED_ROWS).toArray()) {
        statement.setLong(1, key);
        statement.addBatch();
      }
      return time(statement::executeBatch);
    } finally {
      peer.execute("ROLLBACK");
    }
  }

  private static double fill(Peer peer, Work work) throws Exception {
    peer.execute(TARGET);
    return time(work);
  }

  private static void drain(ArrowReader reader) throws IOException {
    try (reader) {
      long rows = 0;
      while (reader.loadNextBatch()) {
        rows += reader.getVectorSchemaRoot().getRowCount();
      }
      if (rows != FETCHED_ROWS) {
        throw new IllegalStateException("Fetched " + rows + " rows");
      }
    }
  }

  private static double time(Work work) throws Exception {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e6;
  }

  /** The engines take turns, and as many runs again come first to warm them up. */
  private void compare(String name, Job ours, Job theirs) throws Exception {
    if (!name.matches(only)) {
      return;
    }
    for (int run = 0; run < runs; run++) {
      ours.run();
      theirs.run();
    }
    Times ourTimes = new Times();
    Times theirTimes = new Times();
    for (int run = 0; run < runs; run++) {
      ourTimes.add(ours.run());
      theirTimes.add(theirs.run());
    }
    double our = ourTimes.median();
    double their = theirTimes.median();
    System.out.printf(Locale.ROOT, "| %s | %.1f | %.1f | %.2f |%n", name, our, their, their / our);
  }
}
