package dev.plimsoll.bench;

import dev.plimsoll.bench.harness.DataSet;
import dev.plimsoll.bench.harness.FirstRuns;
import dev.plimsoll.bench.harness.Markdown;
import dev.plimsoll.bench.harness.Options;
import dev.plimsoll.bench.harness.Peer;
import dev.plimsoll.bench.harness.Race;
import dev.plimsoll.bench.harness.Suite;
import dev.plimsoll.bench.harness.TableSource;
import dev.plimsoll.bench.harness.Timing;
import dev.plimsoll.bench.suite.CliffSuite;
import dev.plimsoll.bench.suite.DbBenchmarkSuite;
import dev.plimsoll.bench.suite.FeatureSuite;
import dev.plimsoll.bench.suite.FunctionSuite;
import dev.plimsoll.bench.suite.SensorSuite;
import dev.plimsoll.bench.suite.ShapeSuite;
import dev.plimsoll.bench.suite.SweepSuite;
import dev.plimsoll.bench.suite.TpchSuite;
import dev.plimsoll.bench.suite.VectorSuite;
import dev.plimsoll.kernels.Kernels;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** Times queries in Plimsoll and DuckDB, and prints DuckDB's time over ours as a Markdown table. */
public final class Workload {
  private static final String HELP =
      """
      --suite REGEX   sweep, db-benchmark, cliffs, features, functions, sensors, shapes, tpch or vectors [sweep]
      --source REGEX  table or parquet [.*]
      --only REGEX    the queries to run, by name [.*]
      --sql TEXT      queries of your own on the suite's tables, separated by semicolons []
      --rows N        the size; 20000000 is scale 1 for tpch [6000000]
      --data-seed N   picks the sweep's data [1]
      --seed N        picks the sweep's queries [1]
      --runs N        the warm runs of which the median counts [7]
      --warmup N      the seconds of untimed runs before those [10]
      --mode NAME     warm; first, in new JVMs; warmed-up, the same after warmUp(); check only compares answers; load only writes the data [warm]
      --threads N     for both engines [2]
      --data FOLDER   where the data is kept between runs [bench/target/data]
      --python FILE   a Python with pyarrow, which then writes the Parquet files in DuckDB's place []
      --alone true    leaves DuckDB out, for profiling [false]""";

  private Workload() {}

  public static void main(String[] arguments) throws SQLException, IOException {
    Options options = new Options(HELP, arguments);
    boolean agreed = true;
    for (Suite suite :
        List.of(
            new SweepSuite(options.number("--data-seed"), options.number("--seed")),
            new DbBenchmarkSuite(),
            new CliffSuite(),
            new FeatureSuite(),
            new FunctionSuite(),
            new SensorSuite(),
            new ShapeSuite(),
            new TpchSuite(),
            new VectorSuite())) {
      for (TableSource source : TableSource.values()) {
        if (options.picks("--suite", suite.name().replaceAll("\\d", ""))
            && options.picks("--source", source.name().toLowerCase(Locale.ROOT))) {
          DataSet data =
              DataSet.in(Path.of(options.text("--data")), suite, options.number("--rows"));
          data.generate(options.number("--threads"));
          String python = options.text("--python");
          agreed &= run(options, python.isEmpty() ? data : data.byPyarrow(python), source);
        }
      }
    }
    System.exit(agreed ? 0 : 1);
  }

  private static boolean run(Options options, DataSet data, TableSource source)
      throws SQLException, IOException {
    int threads = options.number("--threads");
    String mode = options.text("--mode");
    List<Suite.Query> queries = queries(options, data, source);
    System.out.printf(
        Locale.ROOT,
        "%n%s, %,d rows, %s, %d threads, %s kernels. Milliseconds, and DuckDB's time over ours.%n%n",
        data.suite().name(),
        data.rows(),
        source.label(),
        threads,
        Kernels.best().name());
    if (mode.equals("first") || mode.equals("warmed-up")) {
      print(FirstRuns.measure(data, source, queries, threads, mode.equals("warmed-up")), queries);
      return true;
    }
    try (Peer ours = data.plimsoll(source, threads);
        Peer theirs =
            Boolean.parseBoolean(options.text("--alone")) ? null : data.duckDb(source, threads)) {
      Race race = new Race(data, source, queries, ours, theirs);
      List<String> differences = mode.equals("load") ? List.of() : race.differences();
      differences.forEach(difference -> System.out.println("THE ANSWERS DIFFER in " + difference));
      if (mode.equals("warm")) {
        race.warmUp(options.number("--warmup"));
        print(race.measure(options.number("--runs")), queries);
      }
      return differences.isEmpty();
    }
  }

  private static List<Suite.Query> queries(Options options, DataSet data, TableSource source) {
    if (options.text("--sql").isEmpty()) {
      return data.queries(source, options.text("--only"));
    }
    List<Suite.Query> queries = new ArrayList<>();
    for (String sql : options.text("--sql").split(";", -1)) {
      if (!sql.isBlank()) {
        queries.add(new Suite.Query("query-" + (queries.size() + 1), sql.strip()));
      }
    }
    return queries;
  }

  private static void print(List<Timing> results, List<Suite.Query> queries) {
    Markdown table = new Markdown("Query", "Plimsoll", "DuckDB", "Ratio", "SQL");
    for (int i = 0; i < results.size(); i++) {
      Timing result = results.get(i);
      table.row(
          result.query(),
          Markdown.millis(result.ours()),
          Markdown.millis(result.theirs()),
          Markdown.ratio(result.ratio()),
          queries.get(i).sql().replaceAll("\\s+", " ").replace("|", "\\|"));
    }
    System.out.printf(
        "%s%nGeometric mean %s, worst %s, %d losses of %d.%n",
        table,
        Markdown.ratio(Timing.geometricMean(results)),
        Markdown.ratio(Collections.min(results, Comparator.comparingDouble(Timing::ratio)).ratio()),
        results.stream().filter(result -> result.ratio() < 1).count(),
        results.size());
  }
}
