package dev.plimsoll.internal.files;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.plimsoll.Database;
import dev.plimsoll.Result;
import dev.plimsoll.Session;
import dev.plimsoll.Statement;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.Names;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CopyFromTest {
  @TempDir Path folder;

  private static List<?> run(Session session, String script) {
    List<?> rows = List.of();
    for (Statement statement : session.prepareScript(script)) {
      try (Result result = statement.run()) {
        rows = result.toList();
      }
    }
    return rows;
  }

  @Test
  void columnsInAnotherOrderAreNeverSwapped() {
    try (Database database = Database.temporary();
        Session session = database.newSession()) {
      for (String type : List.of("DOUBLE", "VARCHAR")) {
        for (String format : List.of("csv", "parquet", "arrow")) {
          String file = Names.quoteText(folder.resolve("swapped." + format).toString());
          run(session, "CREATE OR REPLACE TABLE t (lat %s, lon %s)".formatted(type, type));
          run(session, "COPY (SELECT 10.5 AS lon, 60.5 AS lat) TO " + file);
          String refusal =
              String.valueOf(
                  assertThrows(PlimsollException.class, () -> run(session, "COPY t FROM " + file))
                      .getMessage());
          assertTrue(refusal.contains("in another order"), refusal);
          assertEquals(
              List.of(List.of(60.5, 10.5)),
              run(
                  session,
                  "COPY t (lon, lat) FROM " + file + "; SELECT lat::DOUBLE, lon::DOUBLE FROM t"));
        }
      }
    }
  }
}
