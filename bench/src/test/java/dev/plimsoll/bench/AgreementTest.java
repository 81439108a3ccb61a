package dev.plimsoll.bench;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the benchmarks' queries at a small scale, and compares the answers with DuckDB's. */
class AgreementTest {
  @TempDir Path folder;

  @Test
  void all22TpchQueriesAgreeWithDuckDb() throws Exception {
    assertEquals(22, new TpchSuite().queries(false).size());
    assertEquals(List.of(), differences(DataSet.in(folder, new TpchSuite(), 400_000), false));
  }

  @Test
  void theFloatWorkloadsAgreeWithDuckDb() throws Exception {
    for (Suite suite : List.of(new SensorSuite(), new ShapeSuite())) {
      for (boolean onFiles : List.of(false, true)) {
        assertEquals(List.of(), differences(DataSet.in(folder, suite, 50_000), onFiles));
      }
    }
  }

  private static List<String> differences(DataSet data, boolean onFiles) throws Exception {
    data.generate(2);
    List<String> differences = new ArrayList<>();
    try (Peer ours = data.plimsoll(onFiles, 2);
        Peer theirs = data.duckDb(false, 2)) {
      for (Suite.Query query : data.queries(onFiles)) {
        String difference = Agreement.difference(query, ours, theirs);
        if (difference != null) {
          differences.add(query.name() + ": " + difference);
        }
      }
    }
    return differences;
  }
}
