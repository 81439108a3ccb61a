package dev.plimsoll.internal.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.plimsoll.internal.columnar.Names;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AuditCommandTest {
  @TempDir Path folder;
  private String output;

  private int run(String... arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    int status =
        Main.run(new Console(InputStream.nullInputStream(), out, out, () -> false), arguments);
    output = out.toString(StandardCharsets.UTF_8);
    return status;
  }

  /** Returns the rest of each line of the last output that has a label. */
  private List<String> after(String label) {
    return output
        .lines()
        .filter(line -> line.contains(label))
        .map(line -> line.substring(line.indexOf(label) + label.length()))
        .toList();
  }

  private void assertQueriesGiveTheirCounts(List<String> counts) {
    List<String> queries = after("wrong: ");
    assertEquals(counts, after("The right count: "));
    for (int i = 0; i < queries.size(); i++) {
      assertEquals(0, run("sql", "--format", "csv", queries.get(i)), output);
      assertEquals(counts.get(i), output.lines().toList().getLast());
    }
  }

  @Test
  void thePrintedRepairRemovesTheHazard() throws IOException {
    Path original =
        Path.of(
            System.getProperty("plimsoll.root"),
            "..",
            "shared",
            "data",
            "parquet-testing",
            "nan_in_stats.parquet");
    assumeTrue(Files.exists(original), "the public test data is absent");
    assertEquals(1, run("audit", Files.copy(original, folder.resolve("it's")).toString()), output);
    String repair = after("Repair: ").getFirst();
    assertQueriesGiveTheirCounts(List.of("1"));
    assertEquals(0, run("sql", repair), output);
    assertEquals(0, run("audit", folder.resolve("it's.repaired.parquet").toString()), output);
  }

  @Test
  void findsMixedZerosInAnyFormatAndAtAnyDepth() throws IOException {
    Files.writeString(folder.resolve("a.csv"), "\"x\u001b\"\n0.0\n-0.0\n1.5\n");
    assertEquals(1, run("audit", folder.resolve("a.csv").toString()), output);
    assertTrue(output.contains("x\\u001b") && !output.contains("\u001b"), output);
    Path nested = folder.resolve("b.parquet");
    assertEquals(
        0,
        run(
            "sql",
            "COPY (SELECT {'v': [[0.0::DOUBLE], [-0.0::DOUBLE, 0.0::DOUBLE]]} AS s) TO "
                + Names.quoteText(nested.toString())),
        output);
    assertEquals(1, run("audit", nested.toString()));
    assertQueriesGiveTheirCounts(List.of("3"));
    assertEquals(1, run("audit", "--format", "json", folder.toString()));
    assertEquals(List.of("\"mixed_zeros\",", "\"mixed_zeros\","), after("\"kind\" : "));
  }

  @Test
  void aMissingFileIsAnError() {
    assertEquals(2, run("audit", folder.resolve("none.parquet").toString()));
    assertTrue(output.startsWith("Error: Cannot read") && output.lines().count() == 1, output);
  }
}
