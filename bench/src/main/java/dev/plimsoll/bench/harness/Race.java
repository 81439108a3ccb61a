package dev.plimsoll.bench.harness;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs some queries in rounds, alternating between the engines. Every query runs between two runs
 * of the same one, so the JIT compiler cannot specialize on it.
 *
 * @param theirs DuckDB, or null to run Plimsoll alone
 */
public record Race(
    DataSet data, TableSource source, List<Suite.Query> queries, Peer ours, @Nullable Peer theirs) {
  /** A query that takes both engines longer than this varies little from run to run. */
  private static final double SLOW_MILLIS = 600;

  private static final int SLOW_RUNS = 3;

  /** Returns how each answer that differs does so. */
  public List<String> differences() throws SQLException {
    List<String> differences = new ArrayList<>();
    for (Suite.Query query : queries) {
      String difference =
          theirs == null ? null : Agreement.difference(query, ours.rows(query), theirs.rows(query));
      if (difference != null) {
        differences.add(query.name() + ": " + difference);
      }
    }
    return differences;
  }

  /** DuckDB gets a quarter of the time, as only its driver waits for the JIT compiler. */
  public void warmUp(double seconds) throws SQLException {
    warmUp(ours, seconds);
    if (theirs != null) {
      warmUp(theirs, seconds / 4);
    }
  }

  private void warmUp(Peer peer, double seconds) throws SQLException {
    double millis = 0;
    for (int run = 0; millis < 1000 * seconds && !queries.isEmpty(); run++) {
      millis += peer.time(queries.get(run % queries.size()).sql());
    }
  }

  /** Returns each query's median of so many rounds. Slow queries drop out after the third. */
  public List<Timing> measure(int rounds) throws SQLException {
    Times[][] times = new Times[queries.size()][];
    Arrays.setAll(times, _ -> new Times[] {new Times(), new Times()});
    for (int round = 0; round < rounds; round++) {
      for (int i = 0; i < times.length; i++) {
        if (round >= SLOW_RUNS && times[i][0].median() + times[i][1].median() > SLOW_MILLIS) {
          continue;
        }
        times[i][0].add(ours.time(queries.get(i).sql()));
        if (theirs != null) {
          times[i][1].add(theirs.time(queries.get(i).sql()));
        }
      }
    }
    return IntStream.range(0, times.length)
        .mapToObj(
            i -> data.timing(source, queries.get(i), times[i][0].median(), times[i][1].median()))
        .toList();
  }
}
