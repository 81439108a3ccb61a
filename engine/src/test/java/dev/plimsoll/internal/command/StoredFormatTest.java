package dev.plimsoll.internal.command;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.plimsoll.internal.session.Engine;
import dev.plimsoll.internal.session.Session;
import dev.plimsoll.internal.session.Sql;
import dev.plimsoll.internal.store.DatabaseCheck;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Opens a database that the first release wrote, by running {@code format1.sql}. It must never be
 * written again: later releases have to read these bytes.
 */
class StoredFormatTest {
  @TempDir Path folder;

  @Test
  void aDatabaseOfFormatOneStillOpens() throws IOException {
    Path stored = Path.of("src/test/resources/format1");
    try (Stream<Path> files = Files.walk(stored)) {
      for (Path file : files.skip(1).toList()) {
        Files.copy(file, folder.resolve(stored.relativize(file)));
      }
    }
    assertEquals(List.of(), DatabaseCheck.of(folder).problems());
    try (Engine engine = Engine.open(folder);
        Session session = engine.newSession()) {
      Sql.run(session, "SET use_indexes = 'always'");
      assertEquals(
          List.of("7 -0.0 s1 NULL [7, NULL] 7.50 NULL"),
          Sql.lines(session, "FROM t WHERE x = 0 AND id < 9"));
      assertEquals(
          List.of("100"), Sql.lines(session, "SELECT count(*) FROM t FOR VERSION AS OF 'loaded'"));
      Map.of(
              "x IS NULL",
              "10",
              "x = 0",
              "10",
              "s = 's2'",
              "30",
              "s < 's1'",
              "30",
              "d = 98.5",
              "1",
              "d > 97",
              "3",
              "id > 94",
              "5",
              "h IS NULL",
              "90")
          .forEach(
              (condition, count) ->
                  assertEquals(
                      List.of(count),
                      Sql.lines(session, "SELECT count(*) FROM v WHERE " + condition),
                      condition));
    }
  }
}
