package dev.plimsoll.internal.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.plimsoll.Database;
import dev.plimsoll.Session;
import java.io.*;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jline.terminal.Size;
import org.jline.terminal.Terminal;
import org.jline.terminal.impl.DumbTerminal;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShellTest {
  private final Database database = Database.temporary();
  private final Session session = database.newSession();
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private volatile Terminal terminal;

  @TempDir Path folder;

  @AfterEach
  void close() {
    database.close();
  }

  private String type(String keys) throws IOException {
    try (Terminal opened =
        new DumbTerminal(
            new ByteArrayInputStream(keys.getBytes(StandardCharsets.UTF_8)),
            OutputStream.nullOutputStream())) {
      terminal = opened;
      terminal.setSize(Size.of(50, 20));
      new Shell(
              session,
              new Console(InputStream.nullInputStream(), out, out, () -> true),
              terminal,
              OutputFormat.TABLE)
          .run(folder.resolve("history"));
    }
    return shown();
  }

  private String shown() {
    return out.toString(StandardCharsets.UTF_8);
  }

  @Test
  void aStatementSpansLinesAndAnErrorEndsOnlyItself() throws IOException {
    String shown = type("SELEC 1;\nSELECT 'a;\n\\b!!'\nAS s;\n");
    assertTrue(shown.contains("Error: ") && shown.contains("a;\\n\\b!!\n(1 row)\nTime: "), shown);
    assertTrue(Files.readString(folder.resolve("history")).contains("AS s;"));
  }

  @Test
  void aLongResultShowsBothEnds() throws IOException {
    String shown = type(".maxrows 4\nFROM range(5000);\n");
    assertTrue(shown.contains("    0\n    1\n    ⋮\n 4998\n 4999\n(5,000 rows, 4 shown"), shown);
  }

  @Test
  void aWideResultFitsAndKeepsEveryNumber() throws IOException {
    String shown = type("SELECT repeat('日', 99) AS s, pi() AS a, -pi() AS b, 2 * pi() AS c;\n");
    for (String part :
        List.of("日".repeat(15) + "…", "" + Math.PI, "" + -Math.PI, "" + 2 * Math.PI)) {
      assertTrue(shown.contains(part), shown);
    }
    assertTrue(shown.lines().skip(1).allMatch(line -> line.length() <= 50), shown);
  }

  @Test
  void noFormatLetsDataSteerTheTerminal() throws IOException {
    String shown = type(".format csv\nSELECT chr(27) || '[2J' AS s;\n");
    assertTrue(shown.contains("\\u001b[2J"), shown);
  }

  @Test
  void controlCCancelsOnlyTheQuery() throws IOException {
    try (var timer = Executors.newSingleThreadScheduledExecutor()) {
      AtomicBoolean pressed = new AtomicBoolean();
      var _ =
          timer.scheduleAtFixedRate(
              () -> {
                if (shown().contains("% [") && !pressed.getAndSet(true)) {
                  terminal.raise(Terminal.Signal.INT);
                }
              },
              0,
              20,
              TimeUnit.MILLISECONDS);
      String shown =
          type(
              "CREATE TABLE t AS SELECT 4242 AS n;\nSELECT sum(sin(range)) FROM range(1000000000000); DROP TABLE t;\nFROM t;\n");
      assertTrue(shown.matches("(?s).*Error: The query was cancelled.*4242.*"), shown);
    }
  }

  @Test
  void completesTablesColumnsAndKeywords() {
    session.execute(
        "CREATE TABLE readings (level DOUBLE, \"Low tide\" INT); CREATE TABLE lots (label VARCHAR)");
    ShellInput input = new ShellInput(session);
    assertEquals(List.of("readings"), input.words("FROM rea", "rea"));
    assertEquals(
        List.of("lots", "level", "\"Low tide\""), input.words("FROM readings WHERE l", "l"));
    assertEquals(List.of("label"), input.words("SELECT la", "la"));
    assertEquals(List.of("SELECT"), input.words("SEL", "SEL"));
  }
}
