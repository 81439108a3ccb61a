package dev.plimsoll.internal.command;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.session.Engine;
import dev.plimsoll.internal.session.Session;
import dev.plimsoll.internal.session.Sql;
import dev.plimsoll.internal.store.DatabaseCheck;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Opens a database in format 2 that {@code format2.sql} made, and computes that script's values
 * again in Java. It must never be written again: later releases have to read these bytes.
 */
class Format2Test {
  private static final String CODECS =
      "plain sequence packed scaled delta runs periodic patched alp trimmed alp_rd dictionary tokens templates hex";

  @TempDir Path folder;
  private Engine engine;
  private Session session;

  @BeforeEach
  void open() throws IOException {
    Format1Test.copy(Path.of("src/test/resources/format2"), folder);
    engine = Engine.open(folder);
    session = engine.newSession();
  }

  @AfterEach
  void close() {
    session.close();
    engine.close();
  }

  private static String line(Object... values) {
    return Stream.of(values)
        .map(value -> value == null ? "NULL" : value.toString())
        .collect(Collectors.joining(" "));
  }

  private void assertLines(String sql, LongStream rows, LongFunction<String> line) {
    assertEquals(rows.mapToObj(line).toList(), Sql.lines(session, sql), sql);
  }

  private void assertLine(String sql, Object... values) {
    assertEquals(List.of(line(values)), Sql.lines(session, sql), sql);
  }

  @Test
  void everyCodecGivesItsValues() throws NoSuchAlgorithmException {
    MessageDigest md5 = MessageDigest.getInstance("MD5");
    for (String codec : CODECS.split(" ", -1)) {
      assertTrue(
          Sql.lines(session, "SHOW STORAGE FROM with_" + codec).stream()
              .anyMatch(column -> column.matches(".*\\b" + codec + "\\b.*")),
          codec);
      assertLines(
          "SELECT i, n, p, q, float_bits(x), float_bits(f), s, h FROM with_" + codec,
          LongStream.range(0, 80),
          i ->
              line(
                  i,
                  6 * (i == 50 ? 1_000_000_007 : i * i % 11),
                  i % 5 * (i % 5),
                  3 * i,
                  i == 10
                      ? 0x7ff8_0000_0000_0005L
                      : Double.doubleToLongBits(i == 9 ? -0.0 : (i * i - 500) / 100.0),
                  i % 9 == 0 ? null : Float.floatToIntBits((float) Math.sqrt((double) i)),
                  "the valve é%d:%02d".formatted(i * i, i % 60),
                  "0x"
                      + HexFormat.of()
                          .formatHex(
                              md5.digest(Long.toString(i).getBytes(StandardCharsets.UTF_8)))));
    }
  }

  @Test
  void wholeUnitsAndTheOtherTypesGiveTheirValues() {
    List<Double> decimals = new ArrayList<>();
    assertLines(
        "SELECT i, narrow, middle, wide, float_bits(x), rising FROM units",
        LongStream.range(0, 4200),
        i -> {
          long r = i * i * 7919 % 1_000_003;
          decimals.add(i % 500 > 9 ? r % 1000 / 100.0 : 0);
          Long bits = i % 500 > 9 ? Double.doubleToLongBits(decimals.getLast()) : null;
          return line(i, r % 1000, r, r * r % (1L << 33), bits, 1000 * i + r % 8);
        });
    // Batches of one unit take its stored sum.
    Sql.run(session, "SET batch_rows = 1024");
    assertLine(
        "SELECT float_bits(sum(x)), count(others) FROM units",
        Double.doubleToLongBits(
            decimals.stream()
                .map(BigDecimal::new)
                .reduce(BigDecimal.ZERO, BigDecimal::add)
                .doubleValue()),
        3);
    assertLine(
        "SELECT others::VARCHAR FROM units WHERE i = 2",
        "{'h': 0.5, 'b': false, 'u': 18446744073709551615, 'd': 2020-03-01, 't': '01:02:03',",
        "'z': '2020-01-01 00:00:00.000000001', 'p': '1 month 2 days 00:00:03', 'l': [2, NULL], 'm': {k=2}, 'y': ab}");
  }

  @Test
  void indexesDeletionsAndVersionsAnswer() {
    assertEquals(List.of(), DatabaseCheck.of(folder).problems());
    Sql.run(session, "SET use_indexes = 'always'");
    Map.<String, LongPredicate>of(
            "x = 0", id -> id % 10 == 7,
            "x IS NULL", id -> id % 10 == 3,
            "s = 's2'", id -> id % 3 == 2,
            "s = 's1' AND n > 280", id -> id % 3 == 1 && id > 280,
            "d < 2", id -> id == 1 || id == 299,
            "n BETWEEN 5 AND 9", id -> id >= 5 && id <= 9,
            "id > 290", id -> id > 290)
        .forEach(
            (condition, holds) -> {
              String query = "SELECT id, later FROM v WHERE " + condition + " ORDER BY id";
              assertTrue(
                  Sql.lines(session, "EXPLAIN " + query).toString().contains("index"), query);
              assertLines(
                  query,
                  LongStream.rangeClosed(1, 300).filter(holds.and(id -> id % 4 > 0)),
                  id -> id + " NULL");
            });
    String nearest = "SELECT id FROM t ORDER BY array_distance(v, [100, 2]), id LIMIT 3";
    assertTrue(Sql.lines(session, "EXPLAIN " + nearest).toString().contains("v_vector"));
    assertEquals(List.of("99", "101", "98"), Sql.lines(session, nearest));
    assertLine("SELECT count(*), sum(n) FROM t FOR VERSION AS OF 'loaded'", 300, 45_150);
    assertLine("SELECT count(*), max(d) FROM t FOR VERSION AS OF 3", 225, "299.50");
    assertLine("SELECT twice(c) FROM r", 450);
  }

  @Test
  void constraintsAndSequencesGoOn() {
    Map.of(
            "(id) VALUES (5)", ErrorCode.DUPLICATE_KEY,
            "(id, s, n) VALUES (0, 's2', 5)", ErrorCode.DUPLICATE_KEY,
            "(id, n) VALUES (0, -1)", ErrorCode.CHECK_FAILED)
        .forEach(
            (row, code) ->
                assertEquals(
                    code,
                    assertThrows(
                            PlimsollException.class, () -> Sql.run(session, "INSERT INTO t " + row))
                        .code()));
    assertLine("INSERT INTO t (n) VALUES (1) RETURNING id, s", 301, "none");
    assertLine("SELECT nextval('tickets')", 110);
  }
}
