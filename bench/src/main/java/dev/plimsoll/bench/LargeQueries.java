package dev.plimsoll.bench;

import dev.plimsoll.Database;
import dev.plimsoll.Result;
import dev.plimsoll.Rows;
import dev.plimsoll.Values;
import dev.plimsoll.bench.harness.Folders;
import dev.plimsoll.bench.harness.Markdown;
import dev.plimsoll.bench.harness.Options;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.LongSupplier;

/**
 * Times sorts, joins, windows and groupings of far more rows than the heap holds. The key is a
 * permutation of the row numbers, so arithmetic gives every answer.
 */
public final class LargeQueries {
  private static final String HELP =
      """
      --rows N        a multiple of 1,000 [200000000]
      --only REGEX    the jobs to run, by name [.*]
      --data FOLDER   where the table and the spilled rows go [bench/target/data]""";

  private static final long PRIME = 1_000_003;

  private final Options options;
  private final Database database;
  private final long rows;

  private LargeQueries(Options options, Database database) {
    this.options = options;
    this.database = database;
    this.rows = options.number("--rows");
  }

  public static void main(String[] arguments) throws IOException {
    Options options = new Options(HELP, arguments);
    Path folder =
        Files.createTempDirectory(
            Files.createDirectories(Path.of(options.text("--data"))), "large");
    try (Database database = Database.open(folder)) {
      new LargeQueries(options, database).run();
    } finally {
      Folders.delete(folder);
    }
  }

  private void run() {
    System.out.print(new Markdown("Job", "Seconds"));
    database.execute(
        "CREATE TABLE t AS SELECT range AS id, range * %d %% %d AS k, k / 4 AS x FROM range(%2$d)"
            .formatted(PRIME, rows));
    time("sort", rows, this::countSorted);
    count(
        "join",
        rows,
        "t a JOIN t b ON a.id = b.k WHERE b.id * %d %% %d = a.id".formatted(PRIME, rows));
    count(
        "window over 1,000 partitions",
        rows - 1000,
        "(SELECT x - lag(x) OVER (PARTITION BY id % 1000 ORDER BY k) AS step FROM t) WHERE step = 250");
    count(
        "sliding mean over one partition",
        rows - 10,
        "(SELECT x, avg(x) OVER (ORDER BY k ROWS BETWEEN 5 PRECEDING AND 5 FOLLOWING) AS mean FROM t) WHERE mean = x");
    count(
        "a group for every two rows",
        rows / 2,
        "(SELECT k // 2 AS pair, sum(x) AS total FROM t GROUP BY ALL) WHERE total = pair + 0.25");
    count(
        "a string group for every four rows",
        rows / 4,
        "(SELECT 'key ' || k // 4, var_pop(x) AS spread FROM t GROUP BY ALL) WHERE spread = 0.078125");
  }

  private long countSorted() {
    long next = 0;
    try (Result result = database.query("SELECT k FROM t ORDER BY x")) {
      for (Rows batch : result) {
        Values keys = batch.column(0);
        for (int row = 0; row < batch.size(); row++) {
          next += keys.getLong(row) == next ? 1 : 0;
        }
      }
    }
    return next;
  }

  private void count(String job, long expected, String from) {
    time(
        job,
        expected,
        () ->
            Long.parseLong(
                String.valueOf(
                    database
                        .query("SELECT count(*) FROM " + from)
                        .toList()
                        .getFirst()
                        .getFirst())));
  }

  private void time(String job, long expected, LongSupplier work) {
    if (options.picks("--only", job)) {
      long start = System.nanoTime();
      long found = work.getAsLong();
      if (found != expected) {
        throw new IllegalStateException(job + " gave " + found + ", not " + expected);
      }
      System.out.println(Markdown.format("| %s | %.1f |", job, (System.nanoTime() - start) / 1e9));
    }
  }
}
