package dev.plimsoll.bench;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.kernels.Kernels;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Times queries in Plimsoll and DuckDB, alternating, and prints DuckDB's time over ours as a
 * Markdown table.
 */
public final class Workload {
  private static final List<Suite> SUITES =
      List.of(new SensorSuite(), new ShapeSuite(), new TpchSuite(), new VectorSuite());

  private static final String HELP =
      """
      --suite REGEX   sensors (the default), shapes, tpch or vectors
      --source REGEX  table or parquet; both by default
      --only REGEX    the queries to run, by name
      --rows N        20000000 by default, which is scale 1 for tpch
      --runs N        the warm runs of which the median counts; 7 by default
      --warmup N      the seconds of untimed rounds before those; 10 by default
      --threads N     2 by default
      --data FOLDER   where the data is kept between runs; bench/target/data by default
      --alone true    leaves DuckDB out, for profiling""";

  private final Map<String, String> options =
      new HashMap<>(
          Map.of(
              "--suite",
              "sensors",
              "--source",
              ".*",
              "--only",
              ".*",
              "--rows",
              "20000000",
              "--runs",
              "7",
              "--warmup",
              "10",
              "--threads",
              "2",
              "--data",
              "bench/target/data",
              "--alone",
              "false"));
  private boolean disagreed;

  /** The milliseconds of each run of one query. */
  private record Timing(Suite.Query query, List<Double> ours, List<Double> theirs) {
    Timing(Suite.Query query) {
      this(query, new ArrayList<>(), new ArrayList<>());
    }
  }

  private Workload() {}

  public static void main(String[] arguments) throws SQLException, IOException {
    Workload workload = new Workload();
    for (int i = 0; i < arguments.length; i += 2) {
      if (i + 1 == arguments.length
          || workload.options.replace(arguments[i], arguments[i + 1]) == null) {
        System.out.println(HELP);
        System.exit(arguments[i].equals("--help") ? 0 : 2);
      }
    }
    for (Suite suite : SUITES) {
      for (String source : List.of("table", "parquet")) {
        if (suite.name().matches(workload.option("--suite"))
            && source.matches(workload.option("--source"))) {
          workload.run(suite, source);
        }
      }
    }
    System.exit(workload.disagreed ? 1 : 0);
  }

  private String option(String name) {
    return requireNonNull(options.get(name));
  }

  private int number(String name) {
    return Integer.parseInt(option(name));
  }

  private void run(Suite suite, String source) throws SQLException, IOException {
    boolean onFiles = source.equals("parquet");
    int threads = number("--threads");
    DataSet data = DataSet.in(Path.of(option("--data")), suite, number("--rows"));
    data.generate(threads);
    System.out.printf(
        Locale.ROOT,
        "%n%s, %,d rows, %s, %d threads, %s kernels. Milliseconds, and DuckDB's time over ours.%n%n",
        suite.name(),
        data.rows(),
        source,
        threads,
        Kernels.best().name());
    System.out.println(
        "| Query | Plimsoll | DuckDB | Ratio | Plimsoll, first run | DuckDB, first run |\n| --- | ---: | ---: | ---: | ---: | ---: |");
    try (Peer ours = data.plimsoll(onFiles, threads);
        Peer theirs =
            Boolean.parseBoolean(option("--alone")) ? null : data.duckDb(onFiles, threads)) {
      List<Timing> timings =
          data.queries(onFiles).stream()
              .filter(query -> query.name().matches(option("--only")))
              .map(Timing::new)
              .toList();
      round(timings, ours, theirs);
      for (long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(number("--warmup"));
          System.nanoTime() < end; ) {
        round(timings, ours, theirs);
      }
      for (int run = 0; run < number("--runs"); run++) {
        round(timings, ours, theirs);
      }
      double logRatios = 0;
      for (Timing timing : timings) {
        logRatios +=
            Math.log(
                report(
                    timing,
                    theirs == null ? null : Agreement.difference(timing.query, ours, theirs)));
      }
      System.out.printf(
          Locale.ROOT, "| geometric mean | | | %.2f | | |%n", Math.exp(logRatios / timings.size()));
    }
  }

  /**
   * Every query runs between two runs of the same one, so the JIT compiler cannot specialize on it.
   */
  private static void round(List<Timing> timings, Peer ours, @Nullable Peer theirs)
      throws SQLException {
    for (Timing timing : timings) {
      timing.ours.add(ours.time(timing.query.sql()));
      timing.theirs.add(theirs == null ? Double.NaN : theirs.time(timing.query.sql()));
    }
  }

  /** Prints a query's line, and returns its ratio. */
  private double report(Timing timing, @Nullable String difference) {
    disagreed |= difference != null;
    double ours = warmMedian(timing.ours);
    double theirs = warmMedian(timing.theirs);
    System.out.printf(
        Locale.ROOT,
        "| %s | %s | %s | %.2f | %s | %s |%s%n",
        timing.query.name(),
        millis(ours),
        millis(theirs),
        theirs / ours,
        millis(timing.ours.getFirst()),
        millis(timing.theirs.getFirst()),
        difference == null ? "" : " THE ANSWERS DIFFER: " + difference);
    return theirs / ours;
  }

  private double warmMedian(List<Double> times) {
    int runs = number("--runs");
    return times.stream()
        .skip(times.size() - runs)
        .mapToDouble(time -> time)
        .sorted()
        .toArray()[runs / 2];
  }

  private static String millis(double time) {
    return String.format(Locale.ROOT, time < 1 ? "%.3f" : time < 100 ? "%.1f" : "%.0f", time);
  }
}
