package dev.plimsoll;

import static dev.plimsoll.SqlFunction.Volatility.IMMUTABLE;
import static dev.plimsoll.SqlFunction.Volatility.VOLATILE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.plimsoll.error.PlimsollException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Functions written in Java, and the two text types as Java sees them. */
class SqlFunctionTest {
  @AutoClose private final Database database = Database.temporary();

  private List<?> row(String sql, Object... parameters) {
    try (Result result = database.query(sql, parameters)) {
      return result.toList().getFirst();
    }
  }

  private void assertFails(String sql, String cause) {
    String message = assertThrows(PlimsollException.class, () -> row(sql)).getMessage();
    assertTrue(message.contains(cause), message);
  }

  @Test
  void aBodySeesOnlyWantedRowsWithoutNull() {
    database.createFunction(
        "Inverse",
        SqlFunction.byValue(
            List.of("INTEGER"), "BIGINT", VOLATILE, in -> 12 / (Integer) in.getFirst()));
    assertEquals(
        List.of(List.of(12L, -1L, 4L, -1L)),
        row(
            "SELECT list(coalesce(CASE WHEN n IS DISTINCT FROM 0 THEN inverse(n) END, -1)) FROM (VALUES (1), (0), (3), (NULL)) t(n)"));
    assertFails("SELECT inverse(0)", "The function inverse failed: / by zero");
  }

  @Test
  void aSpilledJoinPartitionsByAKeyThatCanFail() {
    AtomicLong calls = new AtomicLong();
    database.createFunction(
        "next",
        SqlFunction.byValue(
            List.of("BIGINT"),
            "BIGINT",
            IMMUTABLE,
            in -> {
              calls.incrementAndGet();
              return Math.incrementExact((Long) in.getFirst());
            }));
    database.execute("SET memory_limit = '100KB'; SET batch_rows = 64");
    database.execute("CREATE TABLE t AS SELECT range AS id, range % 2 AS g FROM range(20000)");
    for (String other : List.of("true", "a.g = b.g")) {
      calls.set(0);
      assertEquals(
          List.of(20_000L),
          row("SELECT count(*) FROM t a JOIN t b ON next(a.id) = next(b.id) AND " + other));
      // A join in blocks computes one side's keys again for each block.
      assertTrue(calls.get() <= 6 * 20_000, calls + " calls");
    }
    database.execute("INSERT INTO t VALUES (?, NULL)", Long.MAX_VALUE);
    database.execute("DELETE FROM t WHERE id BETWEEN 1500 AND 20000");
    assertEquals(
        List.of(1500L),
        row(
            "SELECT count(*) FROM t a JOIN t b ON next(a.id) = next(b.id) AND coalesce(a.g + b.g, 1) <> 1"));
  }

  @Test
  void aCheckedExceptionIsAnErrorToo() {
    database.createFunction(
        "sly", SqlFunction.ofDouble(VOLATILE, _ -> undeclared(new IOException("no file"))));
    assertFails("SELECT sum(sly(range)) FROM range(1000000)", "The function sly failed: no file");
  }

  /** Throws as Kotlin and Scala do. */
  @SuppressWarnings("unchecked")
  private static <T extends Exception> double undeclared(Exception failure) throws T {
    throw (T) failure;
  }

  @Test
  void aVolatileFunctionRunsOnceForEachRow() {
    AtomicLong calls = new AtomicLong();
    database.createFunction(
        "ticket", SqlFunction.byValue(List.of(), "BIGINT", VOLATILE, _ -> calls.incrementAndGet()));
    assertEquals(List.of(10_000L), row("SELECT count(DISTINCT ticket()) FROM range(10000)"));
    assertEquals(10_000, calls.get());
    assertThrows(
        PlimsollException.class, () -> database.execute("CREATE RULE r AS SELECT ticket()"));
  }

  @Test
  void batchesKeepZerosAndGiveOneNan() {
    database.createFunction("negate", SqlFunction.ofDouble(IMMUTABLE, x -> -x));
    database.createFunction(
        "short",
        SqlFunction.byBatch(
            List.of("DOUBLE"), "FLOAT", IMMUTABLE, (_, rows) -> new double[rows + 1]));
    assertEquals(
        List.of(-0.0, 0x7ff8_0000_0000_0000L), row("SELECT negate(0), float_bits(negate('NaN'))"));
    assertFails("SELECT short(1)", "must return an array of 1 values");
    assertThrows(
        PlimsollException.class,
        () -> database.createFunction("ABS", SqlFunction.ofDouble(IMMUTABLE, x -> x)));
  }

  @Test
  void uuidAndJsonPassThroughFiles(@TempDir Path folder) throws IOException {
    UUID id = UUID.fromString("a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11");
    database.execute("CREATE TABLE t (u UUID, j JSON)");
    database.execute("INSERT INTO t VALUES (?, ?)", id, "{\"a\":[1]}");
    for (String name : List.of("t.parquet", "t.arrow", "t.csv", "t.jsonl")) {
      String file = folder.resolve(name).toString();
      database.execute("COPY t TO ?", file);
      if (name.matches(".*(parquet|arrow)")) {
        assertEquals(List.of(id), row("SELECT u FROM ? WHERE u = ?", file, id), name);
      }
      database.execute("TRUNCATE t");
      database.execute("COPY t FROM ?", file);
      assertEquals(List.of(id, "{\"a\":[1]}"), row("FROM t WHERE u = ?", id), name);
    }
    database.execute("COPY (SELECT 'none' AS u) TO ?", folder.resolve("text.parquet").toString());
    assertEquals(
        List.of(List.of(id.toString(), "none")),
        row("SELECT list(u) FROM ?", folder + "/t*.parquet"));
    String lines = folder.resolve("j.jsonl").toString();
    database.execute(
        "COPY (SELECT unnest(['{\"a\":\n[1]}', '\"12\"', '12', '\"NA\"'])::JSON AS j) TO ?", lines);
    assertEquals(
        List.of("{\"j\":{\"a\": [1]}}", "{\"j\":\"12\"}", "{\"j\":12}", "{\"j\":\"NA\"}"),
        Files.readAllLines(Path.of(lines)));
    assertEquals(
        List.of(List.of("{\"a\": [1]}", "\"12\"", "12", "\"NA\"")),
        row("SELECT list(j) FROM read_json(?, types => {'j': 'JSON'})", lines));
    database.execute(
        "COPY (SELECT 'a0' AS u, '1' AS j) TO ?", folder.resolve("bad.csv").toString());
    assertThrows(
        PlimsollException.class,
        () -> database.execute("COPY t FROM ? (HEADER)", folder.resolve("bad.csv").toString()));
  }
}
