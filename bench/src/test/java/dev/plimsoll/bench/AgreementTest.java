package dev.plimsoll.bench;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.plimsoll.bench.harness.DataSet;
import dev.plimsoll.bench.harness.Peer;
import dev.plimsoll.bench.harness.Race;
import dev.plimsoll.bench.harness.Suite;
import dev.plimsoll.bench.harness.TableSource;
import dev.plimsoll.bench.suite.CliffSuite;
import dev.plimsoll.bench.suite.DbBenchmarkSuite;
import dev.plimsoll.bench.suite.FeatureSuite;
import dev.plimsoll.bench.suite.SensorSuite;
import dev.plimsoll.bench.suite.ShapeSuite;
import dev.plimsoll.bench.suite.SweepSuite;
import dev.plimsoll.bench.suite.TpchSuite;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the benchmarks' queries at a small scale, and compares the answers with DuckDB's. */
class AgreementTest {
  @TempDir Path folder;

  @Test
  void all22TpchQueriesAgreeWithDuckDb() throws Exception {
    assertEquals(22, new TpchSuite().queries(TableSource.TABLE).size());
    assertEquals(
        List.of(), differences(DataSet.in(folder, new TpchSuite(), 400_000), TableSource.TABLE));
  }

  @Test
  void theFloatWorkloadsAgreeWithDuckDb() throws Exception {
    for (Suite suite : List.of(new SensorSuite(), new ShapeSuite())) {
      for (TableSource source : TableSource.values()) {
        assertEquals(List.of(), differences(DataSet.in(folder, suite, 50_000), source));
      }
    }
  }

  @Test
  void theSweepAndTheOtherShapesAgreeWithDuckDb() throws Exception {
    for (DataSet data :
        List.of(
            DataSet.in(folder, new SweepSuite(1, 1), 20_000),
            DataSet.in(folder, new FeatureSuite(), 20_000),
            DataSet.in(folder, new DbBenchmarkSuite(), 20_000),
            DataSet.in(folder, new CliffSuite(), 1_000))) {
      assertEquals(List.of(), differences(data, TableSource.TABLE));
    }
  }

  private static List<String> differences(DataSet data, TableSource source) throws Exception {
    data.generate(2);
    try (Peer ours = data.plimsoll(source, 2);
        Peer theirs = data.duckDb(TableSource.TABLE, 2)) {
      return new Race(data, source, data.queries(source), ours, theirs).differences();
    }
  }
}
