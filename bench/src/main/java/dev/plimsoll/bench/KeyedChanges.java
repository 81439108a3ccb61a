package dev.plimsoll.bench;

import dev.plimsoll.bench.harness.Folders;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Times loads, upserts and concurrent commits on a table with a key, beside DuckDB on its file.
 *
 * <p>The arguments are the rows (20,000,000), a pattern for the jobs (scattered, load, upsert and
 * commits; all by default), the folder for the data, and {@code alone} to leave DuckDB out.
 */
public final class KeyedChanges {
  private static final int THREADS = 2;
  private static final int WRITERS = 8;
  private static final int COMMITS = 2000;
  private static final int UPSERTED_ROWS = 100_000;
  private static final int RUNS = 5;
  private static final int COMMIT_RUNS = 3;

  /** One timed run on the database at a URL. */
  @FunctionalInterface
  private interface Job {
    void run(String url, int run) throws Exception;
  }

  private final List<String> urls;

  private KeyedChanges(List<String> urls) {
    this.urls = urls;
  }

  public static void main(String[] arguments) throws Exception {
    long rows = arguments.length > 0 ? Long.parseLong(arguments[0]) : 20_000_000;
    String only = arguments.length > 1 ? arguments[1] : ".*";
    Path folder =
        Files.createTempDirectory(
            Files.createDirectories(
                Path.of(arguments.length > 2 ? arguments[2] : "bench/target/data")),
            "keyed");
    List<String> urls =
        List.of(
                "jdbc:plimsoll:" + folder.resolve("ours"),
                "jdbc:duckdb:" + folder.resolve("theirs.db"))
            .subList(0, arguments.length > 3 ? 1 : 2);
    System.out.printf(
        Locale.ROOT,
        "%,d rows, %d threads. Milliseconds of each run, and DuckDB's median over ours.%n",
        rows,
        THREADS);
    // An open connection keeps each database open between the runs.
    try (Connection _ = DriverManager.getConnection(urls.getFirst());
        Connection _ = DriverManager.getConnection(urls.getLast())) {
      new KeyedChanges(urls).run(rows, only);
    } finally {
      Folders.delete(folder);
    }
  }

  private void run(long rows, String only) throws Exception {
    if ("scattered".matches(only)) {
      compare(
          "load, scattered keys",
          1,
          (url, _) -> load(url, "s", "i * 2654435761 % 4294967291", rows));
    }
    if ("load".matches(only) || "upsert".matches(only)) {
      compare("load, ascending keys", 1, (url, _) -> load(url, "t", "i", rows));
    }
    if ("upsert".matches(only)) {
      // Nine in ten rows meet a stored one, all over the table.
      compare(
          "upsert " + UPSERTED_ROWS + " rows",
          RUNS + 1,
          (url, run) ->
              execute(
                  url,
                  "INSERT INTO t SELECT (i * 2654435761 + %d) %% %d, i %% 97, i * 0.25, 1 FROM range(%d) r(i) ON CONFLICT (id) DO UPDATE SET a = excluded.a, n = n + 1"
                      .formatted(run, rows + rows / 9, UPSERTED_ROWS)));
      requireAgreement("SELECT count(*) || ' ' || sum(id * (n + 1)) FROM t");
    }
    if ("commits".matches(only)) {
      long size = rows / 20;
      for (String url : urls) {
        load(url, "c", "i", size);
      }
      // The first round includes compiling the engine, and the second is warm.
      for (int round = 0; round < 2; round++) {
        commits("inserts", "INSERT INTO c VALUES (? + " + size + ", 1, 0.5, 0)", size, round);
        commits("updates", "UPDATE c SET n = n + 1 WHERE id = ?", size, round);
        commits(
            "upserts",
            "INSERT INTO c VALUES (?, 1, 0.5, 0) ON CONFLICT DO UPDATE SET n = n + 1",
            size,
            round);
      }
      requireAgreement("SELECT count(*) || ' ' || sum(id * (n + 1)) FROM c");
    }
  }

  private static void load(String url, String table, String key, long rows) throws SQLException {
    execute(
        url,
        "CREATE TABLE " + table + " (id BIGINT PRIMARY KEY, sensor INTEGER, a DOUBLE, n INTEGER)");
    execute(
        url,
        "INSERT INTO "
            + table
            + " SELECT "
            + key
            + ", i % 1000, i * 7919 % 100003 / 100, 0 FROM range("
            + rows
            + ") r(i)");
  }

  /** Has several threads commit one-row changes, each to another row. */
  private void commits(String name, String sql, long rows, int round) throws Exception {
    compare(
        COMMITS + " one-row " + name + " on " + WRITERS + " threads" + (round > 0 ? ", warm" : ""),
        COMMIT_RUNS,
        (url, run) -> {
          AtomicLong next = new AtomicLong(((long) round * COMMIT_RUNS + run) * COMMITS);
          Callable<Boolean> writer =
              () -> {
                try (Connection connection = DriverManager.getConnection(url);
                    PreparedStatement change = connection.prepareStatement(sql)) {
                  for (int i = 0; i < COMMITS / WRITERS; i++) {
                    change.setLong(1, next.getAndIncrement() * 7919 % rows);
                    change.executeUpdate();
                  }
                }
                return true;
              };
          try (ExecutorService threads = Executors.newFixedThreadPool(WRITERS)) {
            for (Future<Boolean> done : threads.invokeAll(Collections.nCopies(WRITERS, writer))) {
              done.get();
            }
          }
        });
  }

  private static void execute(String url, String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.execute("SET threads = " + THREADS);
      statement.execute(sql);
    }
  }

  private void requireAgreement(String sql) throws SQLException {
    Set<String> answers = new HashSet<>();
    for (String url : urls) {
      try (Connection connection = DriverManager.getConnection(url);
          Statement statement = connection.createStatement();
          ResultSet rows = statement.executeQuery(sql)) {
        answers.add(rows.next() ? rows.getString(1) : "");
      }
    }
    if (answers.size() > 1) {
      throw new IllegalStateException("The answers differ: " + answers);
    }
  }

  private void compare(String name, int runs, Job job) throws Exception {
    long[][] times = new long[urls.size()][runs];
    for (int run = 0; run < runs; run++) {
      for (int engine = 0; engine < urls.size(); engine++) {
        long start = System.nanoTime();
        job.run(urls.get(engine), run);
        times[engine][run] = (System.nanoTime() - start) / 1_000_000;
      }
    }
    long[] theirs = times[urls.size() - 1];
    System.out.printf(
        Locale.ROOT,
        "%s: Plimsoll %s, DuckDB %s, ratio %.2f%n",
        name,
        Arrays.toString(times[0]),
        Arrays.toString(theirs),
        median(theirs) / median(times[0]));
  }

  private static double median(long[] times) {
    return Arrays.stream(times).sorted().toArray()[times.length / 2];
  }
}
