package dev.plimsoll.bench;

import static dev.plimsoll.bench.harness.TableSource.TABLE;

import dev.plimsoll.Session;
import dev.plimsoll.bench.harness.Agreement;
import dev.plimsoll.bench.harness.DataSet;
import dev.plimsoll.bench.harness.FirstRuns;
import dev.plimsoll.bench.harness.Markdown;
import dev.plimsoll.bench.harness.Options;
import dev.plimsoll.bench.harness.Peer;
import dev.plimsoll.bench.harness.Processes;
import dev.plimsoll.bench.harness.Race;
import dev.plimsoll.bench.harness.Suite;
import dev.plimsoll.bench.harness.Times;
import dev.plimsoll.bench.harness.Timing;
import dev.plimsoll.bench.suite.FeatureSuite;
import dev.plimsoll.bench.suite.SweepSuite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Times each feature and each kind of the sweep's queries through the launcher, JDBC, the Java API
 * and Python, at two sizes. DuckDB always runs through JDBC.
 */
public final class Interfaces {
  private static final String HELP =
      """
      --ways REGEX     launcher, first (JDBC in a new JVM), warm (JDBC and Java) or python [.*]
      --python FILE    a Python that has the package; without one, Python is left out []
      --seed N         picks the sweep's data and queries [100]
      --rows N         the large size [6000000]
      --small N        the small size [10000]
      --runs N         the warm runs of which the median counts [3]
      --warmup N       the seconds of untimed runs before those [10]
      --data FOLDER    where the data is kept [bench/target/data]
      --launcher FILE  the launcher to time [./plimsoll]""";

  private static final Comparator<Timing> WORST_FIRST = Comparator.comparingDouble(Timing::ratio);

  private record Way(String name, long rows) {}

  private final Setup setup;
  private final Map<Way, List<Timing>> results = new LinkedHashMap<>();

  private Interfaces(Setup setup) {
    this.setup = setup;
  }

  public static void main(String[] arguments) throws Exception {
    Options options = new Options(HELP, arguments);
    Interfaces bench = new Interfaces(new Setup(options));
    int seed = options.number("--seed");
    for (int rows : new int[] {options.number("--small"), options.number("--rows")}) {
      bench.measure(bench.setup.data(new FeatureSuite(), rows), ".*");
      bench.measure(bench.setup.data(new SweepSuite(seed, seed), rows), FirstQuery.QUERIES);
    }
    bench.print();
  }

  private void measure(DataSet data, String names) throws Exception {
    List<Suite.Query> queries = data.queries(TABLE, names);
    Options options = setup.options();
    boolean python = options.picks("--ways", "python") && !options.text("--python").isEmpty();
    if (options.picks("--ways", "launcher")) {
      add("The launcher", FirstQuery.measure(setup.withRuns(1), data, TABLE, queries));
    }
    // Python's times stand beside DuckDB's in these two.
    List<Timing> first =
        python || options.picks("--ways", "first")
            ? add("JDBC, first", FirstRuns.measure(data, TABLE, queries, Setup.THREADS, false))
            : List.of();
    List<Timing> warm = python || options.picks("--ways", "warm") ? warm(data, queries) : List.of();
    if (python) {
      List<String[]> times = python(data, queries);
      add("Python, first", withOurs(first, times.stream().map(line -> Double.valueOf(line[0]))));
      add("Python, warm", withOurs(warm, times.stream().map(line -> Double.valueOf(line[1]))));
    }
  }

  private List<Timing> warm(DataSet data, List<Suite.Query> queries)
      throws SQLException, IOException {
    try (Peer ours = data.plimsoll(TABLE, Setup.THREADS);
        Peer theirs = data.duckDb(TABLE, Setup.THREADS)) {
      Race race = new Race(data, TABLE, queries, ours, theirs);
      Agreement.require(race.differences());
      race.warmUp(setup.warmUpSeconds());
      List<Timing> jdbc = add("JDBC, warm", race.measure(setup.runs()));
      Session session = ours.connection().unwrap(Session.class);
      List<Times> times = queries.stream().map(_ -> new Times()).toList();
      for (int round = 0; round < setup.runs(); round++) {
        for (int i = 0; i < queries.size(); i++) {
          long start = System.nanoTime();
          session.query(queries.get(i).sql()).toList();
          times.get(i).add((System.nanoTime() - start) / 1e6);
        }
      }
      add("Java, warm", withOurs(jdbc, times.stream().map(Times::median)));
      return jdbc;
    }
  }

  private List<String[]> python(DataSet data, List<Suite.Query> queries) throws IOException {
    Path times = Files.createTempFile("times", ".txt");
    try {
      Processes.run(
          Stream.concat(
                  Stream.of(
                      setup.options().text("--python"),
                      "bench/python_times.py",
                      data.database(TABLE),
                      Setup.THREADS,
                      setup.warmUpSeconds(),
                      setup.runs(),
                      times),
                  queries.stream().map(Suite.Query::sql))
              .map(Object::toString)
              .toArray(String[]::new));
      return Files.readAllLines(times).stream().map(line -> line.split(" ", -1)).toList();
    } finally {
      Files.delete(times);
    }
  }

  private static List<Timing> withOurs(List<Timing> timings, Stream<Double> millis) {
    List<Double> ours = millis.toList();
    return IntStream.range(0, ours.size())
        .mapToObj(i -> timings.get(i).withOurs(ours.get(i)))
        .toList();
  }

  private List<Timing> add(String way, List<Timing> timings) {
    results
        .computeIfAbsent(new Way(way, timings.getFirst().rows()), _ -> new ArrayList<>())
        .addAll(timings);
    return timings;
  }

  private void print() {
    Markdown means = new Markdown("Way", "Rows", "Geometric mean", "Worst", "Losses");
    Markdown losses = new Markdown("Way", "Rows", "Query", "Plimsoll", "DuckDB", "Ratio");
    results.forEach(
        (way, timings) -> {
          String rows = Markdown.format("%,d", way.rows);
          List<Timing> lost =
              timings.stream().filter(timing -> timing.ratio() < 1).sorted(WORST_FIRST).toList();
          means.row(
              way.name,
              rows,
              Markdown.ratio(Timing.geometricMean(timings)),
              Markdown.ratio(Collections.min(timings, WORST_FIRST).ratio()),
              lost.size() + " of " + timings.size());
          for (Timing timing : lost) {
            losses.row(
                way.name,
                rows,
                timing.query(),
                Markdown.millis(timing.ours()),
                Markdown.millis(timing.theirs()),
                Markdown.ratio(timing.ratio()));
          }
        });
    System.out.printf("Milliseconds, and DuckDB's time over ours.%n%n%s%n%s", means, losses);
  }
}
