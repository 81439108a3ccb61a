package dev.plimsoll.bench;

import dev.plimsoll.bench.harness.DataSet;
import dev.plimsoll.bench.harness.Markdown;
import dev.plimsoll.bench.harness.Peer;
import dev.plimsoll.bench.harness.Race;
import dev.plimsoll.bench.harness.TableSource;
import dev.plimsoll.bench.harness.Timing;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;

/** Times scans of the sensor readings on one thread and on two. */
final class ThreadScaling {
  private static final String SCANS = "filter-.*|sum|variance|top-k|narrow-range";

  private ThreadScaling() {}

  static String measure(Setup setup) throws SQLException, IOException {
    DataSet data = setup.sensors();
    Markdown table = new Markdown("Query", "On", "One thread, ms", "Two threads, ms", "Ratio");
    for (TableSource source : TableSource.values()) {
      try (Peer two = data.plimsoll(source, 2);
          Peer one = data.plimsoll(source, 1)) {
        Race race = new Race(data, source, data.queries(source, SCANS), two, one);
        race.warmUp(setup.warmUpSeconds() / 2.0);
        List<Timing> results = race.measure(setup.runs());
        for (Timing result : results) {
          table.row(
              result.query(),
              source.label(),
              Markdown.millis(result.theirs()),
              Markdown.millis(result.ours()),
              Markdown.ratio(result.ratio()));
        }
        table.row(
            "Geometric mean",
            source.label(),
            "",
            "",
            Markdown.ratio(Timing.geometricMean(results)));
      }
    }
    return "The target is 1.8.\n\n" + table;
  }
}
