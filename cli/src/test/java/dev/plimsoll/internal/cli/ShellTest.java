package dev.plimsoll.internal.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.plimsoll.Database;
import dev.plimsoll.Session;
import dev.plimsoll.internal.cli.print.OutputFormat;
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
    return type(Terminal.TYPE_DUMB, keys);
  }

  private String type(String terminalType, String keys) throws IOException {
    try (Terminal opened =
        new DumbTerminal(
            "test",
            terminalType,
            new ByteArrayInputStream(keys.getBytes(StandardCharsets.UTF_8)),
            OutputStream.nullOutputStream(),
            StandardCharsets.UTF_8)) {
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
  void theHistoryKeepsNoCredentials() throws IOException {
    type(
        """
        SELECT 's3://id:hush@bucket/a.csv'
        AS url;
        SELECT 's3://bucket/a.csv?X-Amz-Signature=hush';
        SET s3_secret_access_key = 'hush';
        CREATE OR REPLACE PERSISTENT SECRET mine (TYPE s3, SECRET 'hush');
        SELECT 's3://bucket/kept@home.csv';
        """);
    List<String> history = Files.readAllLines(folder.resolve("history"));
    assertEquals(
        List.of("SELECT 's3://bucket/kept@home.csv';"),
        history.stream().map(line -> line.replaceFirst("\\d+:", "")).toList());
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
    assertEquals(List.of("readings"), complete("FROM rea|"));
    assertEquals(List.of("lots", "level", "\"Low tide\""), complete("FROM readings WHERE l|"));
    assertEquals(List.of("label"), complete("SELECT la|"));
    assertEquals(List.of("SELECT"), complete("SELEC|"));
    assertEquals(List.of("label"), complete("SELECT t.| FROM readings r JOIN lots AS t"));
    assertEquals(List.of("level"), complete("-- it's\nSELECT readings.le|"));
  }

  private List<String> complete(String line) {
    return new Completions(session).words(line.replace("|", ""), line.indexOf('|'));
  }

  @Test
  void tabFinishesAQuotedNameAndAPath() throws IOException {
    session.execute("CREATE TABLE t AS SELECT 4242 AS \"Low tide\"");
    Files.writeString(
        Files.createDirectory(folder.resolve("it's here")).resolve("data.csv"), "a\n777\n");
    String shown = type("xterm", "SELECT \"Low t\t FROM t;\rFROM '" + folder + "/it\t\t;\r");
    assertTrue(shown.contains("4242") && shown.contains("777"), shown);
    assertEquals(List.of(folder + "/it's here/"), complete(".read " + folder + "/i|"));
  }

  @Test
  void otherShellsWordsNeedNoSemicolon() throws IOException {
    session.execute("CREATE TABLE tides (height DOUBLE)");
    String shown = type("help\n\\d\n\\d tides\nexit\nSELECT 4242;\n");
    assertTrue(shown.matches("(?s).*\\.plot.*tides.*height.*") && !shown.contains("4242"), shown);
  }

  @Test
  void theSchemaShowsDefinitionsWithTodaysNames() throws IOException {
    String definitions =
        """
        CREATE SEQUENCE s INCREMENT BY 2 MINVALUE 1 MAXVALUE 9 START WITH 3 CYCLE;
        CREATE TABLE "my t" (
          id BIGINT NOT NULL GENERATED ALWAYS AS IDENTITY,
          x DOUBLE NAN AS NULL DEFAULT 0.5,
          "order" INTEGER,
          year INTEGER,
          PRIMARY KEY (id),
          CHECK (x > 0 OR 'x' = '')
        );
        CREATE INDEX i ON "my t" USING bloom (x);
        CREATE VIEW b AS SELECT id FROM "my t";
        CREATE VIEW a AS FROM b;
        """;
    session.execute(definitions + "ALTER TABLE \"my t\" RENAME COLUMN x TO y");
    String shown = type(".schema\n");
    assertTrue(shown.endsWith(definitions.replaceAll("x(?=[ )])", "y")), shown);
  }

  @Test
  void theSchemaKeepsNamesOfConstraintsAndTheStartOfAnIdentity() throws IOException {
    String definition =
        """
        CREATE TABLE t (
          id BIGINT NOT NULL GENERATED ALWAYS AS IDENTITY (INCREMENT BY 5 MINVALUE 1 MAXVALUE 900 START WITH 100),
          CONSTRAINT own PRIMARY KEY (id),
          CONSTRAINT small CHECK (id < 500)
        );
        """;
    session.execute(definition);
    String shown = type(".schema\n");
    assertTrue(shown.endsWith(definition), shown);
  }

  @Test
  void aWideTableIsOneBlock() throws IOException {
    String columns = "SELECT range AS id, pi() AS a, pi() AS b, pi() AS c, 'end' AS z FROM range";
    String shown = type(columns + "(2);\n" + columns + "(3);\n.format line\n" + columns + "(1);\n");
    assertTrue(shown.contains("\nb       3.141592653589793  3.141592653589793\n"), shown);
    assertTrue(
        shown.contains("\n 2  3.141592653589793  …  3.141592653589793  end\n(1 column hidden"),
        shown);
    assertTrue(shown.contains("\nid = 0\n a = 3.141592653589793\n"), shown);
  }

  @Test
  void aHistogramCountsNanAndNullApart() throws IOException {
    String shown =
        type(
            "SELECT unnest([-0.0, 0, 0.3, 0.3, 0.3, 1.9, 'NaN', NULL, NULL]::DOUBLE[]) AS x;\n.plot\n");
    for (String bar :
        List.of("\\[0, 0.1\\) +2 +█", "\\[0.3, 0.4\\) +3 +█", "NaN +1 +×", "NULL +2 +∅")) {
      assertTrue(shown.matches("(?s).*\n" + bar + ".*"), shown);
    }
  }

  @Test
  void aLineBreaksAtNanAndMarksIt() throws IOException {
    String shown =
        type(
            "FROM (VALUES (3, 1e308), (1, -1e308), (2, 'NaN'::DOUBLE), (NULL, 0)) t(x, y);\n.plot\n.plot z\n");
    String chart = shown.substring(shown.indexOf("y by x"));
    // The top right dot and the bottom left one, with nothing between them.
    assertEquals("⠈⡀", chart.replaceAll("[^\\u2800-\\u28ff]", ""), shown);
    assertTrue(chart.contains("NaN │" + " ".repeat(20) + "×\n"), shown);
    assertTrue(chart.contains("(4 rows, 1 NaN, 1 without a finite x)"), shown);
    assertTrue(chart.contains("no column \"z\""), shown);
  }
}
