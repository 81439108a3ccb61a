package dev.plimsoll.internal.command;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.plimsoll.internal.session.Engine;
import dev.plimsoll.internal.session.Session;
import dev.plimsoll.internal.session.Sql;
import dev.plimsoll.internal.store.DatabaseCheck;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Opens a database that the first release wrote, by running {@code format1.sql}. It must never be
 * written again: later releases have to read these bytes.
 */
class Format1Test {
  private static final Path STORED = Path.of("src/test/resources/format1");

  @TempDir Path folder;

  @BeforeEach
  void copyTheDatabase() throws IOException {
    copy(STORED, folder);
  }

  static void copy(Path from, Path to) throws IOException {
    try (Stream<Path> files = Files.walk(from)) {
      for (Path file : files.skip(1).toList()) {
        Files.copy(file, to.resolve(from.relativize(file)));
      }
    }
  }

  private static Map<Path, String> contents(Path root) throws IOException {
    Map<Path, String> contents = new TreeMap<>();
    try (Stream<Path> files = Files.walk(root)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        contents.put(root.relativize(file), Files.readString(file, StandardCharsets.ISO_8859_1));
      }
    }
    // These two hold no data.
    contents.remove(Path.of("plimsoll.lock"));
    contents.remove(Path.of("plimsoll.reserve"));
    return contents;
  }

  @Test
  void aDatabaseOfFormatOneOpensAndStaysAsItIs() throws IOException {
    assertAnswers();
    assertEquals(contents(STORED), contents(folder));
  }

  @Test
  void optimizeConvertsATableAndKeepsItsVersions() throws IOException {
    try (Engine engine = Engine.open(folder);
        Session session = engine.newSession()) {
      assertTrue(Sql.lines(session, "SHOW STORAGE FROM t").getFirst().endsWith("format 1"));
      Sql.run(session, "OPTIMIZE t");
      assertFalse(Sql.lines(session, "SHOW STORAGE FROM t").toString().contains("format 1"));
    }
    assertAnswers();
    // The first release refuses a commit by the version after its magic bytes.
    try (Stream<Path> log = Files.list(folder.resolve("log"))) {
      assertEquals(2, Files.readAllBytes(log.max(Comparator.naturalOrder()).orElseThrow())[8]);
    }
  }

  private void assertAnswers() {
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
