package dev.plimsoll.internal.sql;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.session.Engine;
import dev.plimsoll.internal.session.Session;
import dev.plimsoll.internal.session.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SqlParserTest {
  @Test
  void splitsAScriptOutsideQuotesAndComments() {
    String script = "; SELECT '😀;' /* ; */ AS \";\" ;; -- ;\n BEGIN";
    assertEquals(
        List.of("SELECT '😀;' /* ; */ AS \";\"", "BEGIN"),
        SqlParser.parse(script).stream()
            .map(parsed -> script.substring(parsed.start(), parsed.end()))
            .toList());
  }

  @Test
  void knowsWhenAShellHasAWholeStatement() {
    assertTrue(SqlParser.isComplete("SELECT 1; -- done"));
    for (String text :
        List.of("SELECT 1", "SELECT ';", "SELECT 1 /* ;", "SELECT \"a;", "SELECT $$a;")) {
      assertFalse(SqlParser.isComplete(text), text);
    }
  }

  /** Each statement marks the place of its error with an @. */
  @Test
  void errorsPointAtTheirCause() {
    try (Engine engine = Engine.temporary();
        Session session = engine.newSession()) {
      Sql.run(
          session,
          "CREATE TABLE t (a INT); CREATE VIEW v AS SELECT 'x'::INT + a FROM t; INSERT INTO t VALUES (1)");
      for (String marked :
          List.of(
              "SELECT '😀', 1 + @)",
              "SELECT a @FORM t",
              "SELECT 1; SELECT @b FROM t",
              "SELECT a FROM t WHERE a @+ [1] > 0",
              "SELECT a, @nope(a) FROM t",
              "SELECT count(*), 1 + @a FROM t",
              "FROM t JOIN @u USING (a)",
              "SELECT 1::@NOPE",
              "SELECT 1, * FROM @v",
              "SELECT (1@")) {
        PlimsollException error =
            assertThrows(PlimsollException.class, () -> Sql.run(session, marked.replace("@", "")));
        assertEquals(marked.indexOf('@'), error.position(), marked);
      }
    }
  }

  /** Drops, repeats and swaps the tokens of the language's cases. */
  @Test
  void damagedStatementsGiveOnlyClearErrors() throws IOException {
    Pattern token = Pattern.compile("'[^']*'|\"[^\"]*\"|[\\w.]+|[<>=!:|]+|\\S");
    List<String> lines = Files.readAllLines(Path.of("src/test/resources/cases/language.slt"));
    List<String> statements =
        IntStream.range(1, lines.size())
            .filter(i -> lines.get(i - 1).matches("query|statement ok"))
            .mapToObj(lines::get)
            .toList();
    List<List<String>> samples =
        statements.stream()
            .filter(sql -> !sql.contains("922337"))
            .map(sql -> token.matcher(sql).results().map(MatchResult::group).toList())
            .toList();
    Random random = new Random(Long.getLong("plimsoll.seed", 1));
    List<String> failures = new ArrayList<>();
    try (Engine engine = Engine.temporary();
        Session session = engine.newSession()) {
      statements.stream()
          .filter(sql -> sql.matches("(CREATE|INSERT).*"))
          .forEach(sql -> Sql.run(session, sql));
      for (int round = 0; round < Integer.getInteger("plimsoll.rounds", 1500); round++) {
        List<String> tokens = new ArrayList<>(samples.get(random.nextInt(samples.size())));
        List<String> donor =
            random.nextBoolean() ? tokens : samples.get(random.nextInt(samples.size()));
        String other = random.nextInt(8) == 0 ? "NULL" : donor.get(random.nextInt(donor.size()));
        int at = random.nextInt(tokens.size());
        switch (random.nextInt(5)) {
          case 0 -> tokens.remove(at);
          case 1 -> tokens.add(at, other);
          default -> tokens.set(at, other);
        }
        String sql = String.join(" ", tokens);
        Sql.run(session, "BEGIN");
        try {
          Sql.run(session, sql);
        } catch (PlimsollException error) {
          if (error.code() == ErrorCode.INTERNAL) {
            failures.add(
                sql
                    + "\n"
                    + error.getMessage()
                    + Stream.of(error.getCause().getStackTrace()).limit(4).toList());
          }
        }
        if (session.inTransaction()) {
          Sql.run(session, "ROLLBACK");
        }
      }
    }
    assertEquals("", String.join("\n\n", failures));
  }
}
