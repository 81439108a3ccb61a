package dev.plimsoll.bench.suite;

import dev.plimsoll.bench.harness.Peer;
import dev.plimsoll.bench.harness.Suite;
import dev.plimsoll.bench.harness.TableSource;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/** The queries of {@code features.txt}, on the sweep's tables and one of lists and JSON. */
public final class FeatureSuite implements Suite {
  @Override
  public String name() {
    return "features";
  }

  @Override
  public List<String> tables() {
    return Stream.concat(SweepData.TABLES.stream(), Stream.of("events")).toList();
  }

  @Override
  public void generate(Peer duck, long rows) throws SQLException {
    new SweepData(1).define(duck, rows);
    duck.execute(
        """
        CREATE VIEW events AS
        SELECT id, ts AT TIME ZONE 'UTC' AS instant, name AS label, raw AS x,
          [temp, price, coalesce(flow, 0), qty] AS levels, [site, kind] AS tags,
          to_json({'id': id, 'site': {'name': site, 'device': device}, 'temp': temp, 'ok': ok,
            'levels': levels, 'message': message})::VARCHAR AS payload
        FROM t WHERE id % 3 = 0""");
  }

  @Override
  public List<String> afterLoading() {
    return List.of("CREATE MACRO fahrenheit(celsius) AS celsius * 1.8 + 32");
  }

  @Override
  public List<Query> queries(TableSource source) {
    return Resources.lines("features.txt").stream()
        .map(line -> line.split(": ", 2))
        .filter(parts -> source == TableSource.TABLE || !parts[0].equals("macro"))
        .map(parts -> new Query(parts[0], parts[1]))
        .toList();
  }
}
