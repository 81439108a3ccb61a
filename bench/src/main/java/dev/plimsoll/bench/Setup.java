package dev.plimsoll.bench;

import dev.plimsoll.bench.harness.Agreement;
import dev.plimsoll.bench.harness.DataSet;
import dev.plimsoll.bench.harness.Options;
import dev.plimsoll.bench.harness.Peer;
import dev.plimsoll.bench.harness.Race;
import dev.plimsoll.bench.harness.Suite;
import dev.plimsoll.bench.harness.TableSource;
import dev.plimsoll.bench.harness.Timing;
import dev.plimsoll.bench.suite.SensorSuite;
import dev.plimsoll.bench.suite.SweepSuite;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** What every part of the report is run with. */
record Setup(Options options, int runs) {
  static final int THREADS = 2;

  /** Some shapes are quadratic in DuckDB, and would take it hours. */
  private static final int PATIENCE_SECONDS = 4;

  Setup(Options options) {
    this(options, options.number("--runs"));
  }

  Setup withRuns(int count) {
    return new Setup(options, count);
  }

  Path folder() {
    return Path.of(options.text("--data"));
  }

  long rows() {
    return options.number("--rows");
  }

  int warmUpSeconds() {
    return options.number("--warmup");
  }

  /** Returns a data set, which it writes unless it is there. */
  DataSet data(Suite suite, long size) throws SQLException, IOException {
    DataSet data = DataSet.in(folder(), suite, size);
    data.generate(THREADS);
    return data;
  }

  DataSet sensors() throws SQLException, IOException {
    return data(new SensorSuite(), rows());
  }

  DataSet sweep() throws SQLException, IOException {
    int seed = options.number("--seed");
    return data(new SweepSuite(seed, seed), rows() * 3 / 10);
  }

  /** Checks that the engines agree on a data set's queries, and times those warm. */
  List<Timing> race(DataSet data, TableSource source) throws SQLException, IOException {
    try (Peer ours = data.plimsoll(source, THREADS);
        Peer theirs = data.duckDb(source, THREADS)) {
      List<Suite.Query> queries = new ArrayList<>();
      for (Suite.Query query : data.queries(source)) {
        if (theirs.finishes(query.sql(), PATIENCE_SECONDS)) {
          queries.add(query);
        } else {
          System.err.printf(
              Locale.ROOT,
              "Left out %s at %,d rows: DuckDB takes over %d s, and Plimsoll %.0f ms.%n",
              query.name(),
              data.rows(),
              PATIENCE_SECONDS,
              ours.time(query.sql()));
        }
      }
      Race race = new Race(data, source, queries, ours, theirs);
      Agreement.require(race.differences());
      race.warmUp(warmUpSeconds());
      return race.measure(runs);
    }
  }
}
