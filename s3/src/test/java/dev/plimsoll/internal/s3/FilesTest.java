package dev.plimsoll.internal.s3;

import static dev.plimsoll.internal.s3.TestServer.PROXY;
import static dev.plimsoll.internal.s3.TestServer.rows;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.plimsoll.Database;
import dev.plimsoll.error.PlimsollException;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code s3://} in SQL. In these statements {@code #} stands for the test's own folder. */
class FilesTest {
  private static final Bucket BUCKET = TestServer.machine(PROXY, 0);

  private final String key = TestServer.newKey() + "/";
  private final Database database = Database.temporary();

  @AfterEach
  void close() {
    database.close();
  }

  private String expand(String sql) {
    return sql.replace("#", "s3://bucket/" + key);
  }

  private void execute(String sql) {
    database.execute(expand(sql));
  }

  private String query(String sql) {
    return String.join(" ", rows(database, expand(sql)));
  }

  private void assertRefused(String reason, String sql) {
    String message = assertThrows(PlimsollException.class, () -> execute(sql)).getMessage();
    assertTrue(message.contains(expand(reason)), message);
  }

  private void put(String name, String text) {
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    BUCKET.put(key + name, bytes, bytes.length);
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.parquet", "a.arrow", "a b+%41é&.csv", "a.csv.gz", "a.json"})
  void everyFormatKeepsItsBits(String name) {
    String source = "SELECT i, CASE i WHEN 0 THEN -0e0 ELSE sin(i) END x FROM range(3000) r(i)";
    execute("COPY (" + source + ") TO '#" + name + "'");
    assertEquals(query(source), query("FROM '#" + name + "'"));
    assertEquals("3000", query("SELECT count(*) FROM '#a*'"));
    execute("CREATE TABLE t (i BIGINT, x DOUBLE); COPY t FROM '#" + name + "'");
    assertEquals(query(source), query("FROM t"));
    execute("COPY (SELECT 7 i) TO '#" + name + "'");
    assertEquals("7", query("FROM '#" + name + "'"));
  }

  @Test
  void patternsAndPartitionFoldersSpanPages() {
    put("t/year=2023/a.csv", "n\n1\n");
    put("t/year=2024/a.csv", "n\n2\n");
    put("t/year=2024/b.csv", "n\n3\n");
    put("t/_SUCCESS", "");
    put("t/_temporary/c.csv", "n\n4\n");
    put("t2/[1].csv", "n\n5\n");
    PROXY.behaviour = request -> PROXY.forward(request.paged(2));
    for (String pattern : List.of("#t", "#t/", "#t/**", "#t/*/*.csv", "#t/year=202[34]/?.csv")) {
      assertEquals("1|2023 2|2024 3|2024", query("FROM '" + pattern + "'"));
    }
    assertEquals("2|2024 3|2024", query("FROM '#t/year=2024/*.csv'"));
    assertEquals("5", query("FROM '#t2/[1].csv'"));
    assertEquals(
        expand("5|#t2/[1].csv"),
        query("FROM read_csv('s3a://bucket/" + key + "t2', filename => true)"));
    assertRefused("No files match '#t/none.csv'", "FROM '#t/none.csv'");
    assertRefused("no such bucket", "FROM 's3://absent/a.csv'");
  }

  @Test
  void copyWritesPartitionsOnlyIfAllGoesWell() {
    String copy =
        "COPY (SELECT %s n, i p FROM range(%d) r(i)) TO '#t' (FORMAT parquet, PARTITION_BY p%s)";
    execute(copy.formatted("i", 3, ""));
    assertRefused("the folder is not empty", copy.formatted("i", 3, ""));
    assertRefused(
        "x", copy.formatted("(CASE i WHEN 2 THEN 'x' ELSE '1' END)::INT", 3, ", OVERWRITE"));
    assertEquals("0|0 1|1 2|2", query("FROM '#t'"));
    execute(copy.formatted("i + 10", 2, ", OVERWRITE"));
    execute(copy.formatted("i + 20", 1, ", APPEND"));
    assertEquals("10|0 11|1 20|0", query("FROM '#t' ORDER BY n"));
    put("t/notes.md", "mine");
    assertRefused("OVERWRITE would delete '#t/notes.md'", copy.formatted("i", 1, ", OVERWRITE"));
  }

  private static final String COPY =
      "COPY (SELECT i + %d n, i p FROM range(%d) r(i)) TO '#%s' (FORMAT csv, PARTITION_BY p%s)";

  private String sum(String pattern) {
    try {
      return query("SELECT sum(n) FROM '#" + pattern + "'");
    } catch (PlimsollException failure) {
      assertTrue(failure.getMessage().startsWith("No files match"), failure.getMessage());
      return "none";
    }
  }

  /** The writer is cut off at each of the requests that change what a listing shows. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"'' | none none | 21 11", ", APPEND | 3 1 | 24 12", ", OVERWRITE | 3 1 | 21 11"})
  void aCopyThatIsCutOffLeavesAllOrNothing(String mode, String before, String after) {
    Set<String> outcomes = new HashSet<>();
    for (int allowed = 0, refused = 1; refused > 0; allowed++) {
      String table = "t" + allowed;
      for (int p = 0; p < 3 && !mode.isEmpty(); p++) {
        put(table + "/p=" + p + "/old.csv", "n\n" + p + "\n");
      }
      AtomicInteger left = new AtomicInteger(allowed);
      PROXY.behaviour =
          request ->
              request.is("POST .*uploadId.*|DELETE [^?]*") && left.getAndDecrement() <= 0
                  ? FaultProxy.error(403, "Killed", "")
                  : PROXY.forward(request);
      String copy = COPY.formatted(10, 2, table, mode);
      try {
        execute(copy);
        refused = 0;
      } catch (PlimsollException failure) {
        assertTrue(failure.getMessage().contains("Killed"), failure.getMessage());
      }
      PROXY.reset();
      String outcome = sum(table) + " " + sum(table + "/p=1/*.csv");
      outcomes.add(outcome);
      if (outcome.equals(before)) {
        assertEquals(1, refused);
        execute(copy);
        assertEquals(after.split(" ", -1)[0], sum(table));
      } else {
        execute(COPY.formatted(50, 1, table, ", OVERWRITE"));
        assertEquals("50", sum(table));
        assertEquals(1, BUCKET.list(key + table + "/", true, null).size());
      }
    }
    assertEquals(Set.of(before, after), outcomes);
  }

  @ParameterizedTest
  @CsvSource({"APPEND, 36", "OVERWRITE, 33"})
  void aCopyBetweenTwoPagesOfAListingIsSeenWhole(String mode, String expected) {
    execute(COPY.formatted(0, 3, "t", ""));
    AtomicBoolean due = new AtomicBoolean(true);
    PROXY.behaviour =
        request -> {
          if (request.is(".*continuation-token.*") && due.getAndSet(false)) {
            try (Database writer = Database.temporary()) {
              writer.execute(expand(COPY.formatted(10, 3, "t", ", " + mode)));
            }
          }
          return PROXY.forward(request.is(".*delimiter.*") ? request : request.paged(2));
        };
    assertEquals(expected, sum("t"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SET s3_secret_access_key = 'hush'",
        "CREATE SECRET (TYPE s3, SECRET 'hush')",
        "FROM a b 's3://id:hush@bucket/a.csv'",
        "FROM s3://id:hush@bucket/a.csv",
        "FROM \"s3://id:hush@bucket/a.csv\"",
        "FROM \"s3://id:hush@bucket/a\"",
        "SET s3_secret_access_key 'hush'",
        "FROM read_csv('s3:/id:hush@bucket/a.csv')",
        "ATTACH 's3://id:hush@bucket/db'"
      })
  void aMistakeDoesNotRepeatCredentials(String sql) {
    String message = assertThrows(PlimsollException.class, () -> execute(sql)).getMessage();
    assertFalse(message.contains("hush"), message);
  }

  @Test
  void anOverwriteReplacesAllOfAnAppendThatItsListingMeets() {
    execute(COPY.formatted(0, 3, "t", ""));
    AtomicInteger step = new AtomicInteger();
    PROXY.behaviour =
        request -> {
          if (request.is("POST .*")) {
            step.compareAndSet(0, 1);
          } else if (request.is(".*continuation-token.*") && step.compareAndSet(1, 2)) {
            try (Database writer = Database.temporary()) {
              writer.execute(expand(COPY.formatted(10, 3, "t", ", APPEND")));
            }
          }
          return PROXY.forward(request.is(".*delimiter.*") ? request : request.paged(2));
        };
    execute(COPY.formatted(50, 1, "t", ", OVERWRITE"));
    assertEquals(2, step.get());
    assertEquals("50", sum("t"));
  }

  @Test
  void aTableFormatsFolderIsRefused() {
    execute("COPY (SELECT 1 n) TO '#t/p=1/a.parquet'");
    put("t/_delta_log/0.json", "{}");
    assertRefused("is a Delta Lake table", "FROM '#t'");
    assertRefused("is a Delta Lake table", "FROM '#t/p=1/*.parquet'");
  }

  @Test
  void aFailedCopyLeavesTheOldObject() {
    put("a.csv", "n\n1\n");
    assertRefused("x", "COPY (SELECT ('x' || i)::INT FROM range(9) r(i)) TO '#a.csv'");
    assertEquals("1", query("FROM '#a.csv'"));
  }

  @Test
  void anArrowFileFetchesOnlyItsColumnsAndAllAtOnce() {
    execute("COPY (SELECT i, sin(i) x, cos(i) y FROM range(300000) r(i)) TO '#a.arrow'");
    execute("SET threads = 1");
    PROXY.reset();
    CountDownLatch together = new CountDownLatch(2);
    PROXY.behaviour =
        request -> {
          if (request.rangeBytes() > 64 << 10) {
            together.countDown();
            assertTrue(together.await(20, TimeUnit.SECONDS));
          }
          return PROXY.forward(request);
        };
    assertEquals("44999850000", query("SELECT sum(i) FROM '#a.arrow'"));
    long fetched = PROXY.seen.stream().mapToLong(FaultProxy.Request::rangeBytes).sum();
    assertTrue(fetched < 1.3 * 300000 * 8, fetched + " bytes");
  }

  @Test
  void parquetFetchesWhatPruningLeavesAndThenNothing() {
    execute(
        "COPY (SELECT i, sin(i) x, cos(i) y FROM range(200000) r(i)) TO '#a.parquet'"
            + " (ROW_GROUP_SIZE 50000, COMPRESSION uncompressed)");
    String query = "SELECT count(x), max(x) <= 1 FROM '#a.parquet' WHERE i >= 50000 AND i < 100000";
    PROXY.reset();
    assertEquals("50000|true", query(query));
    long fetched = PROXY.seen.stream().mapToLong(FaultProxy.Request::rangeBytes).sum();
    assertTrue(fetched < 1.3 * 50000 * 16, fetched + " bytes");
    assertTrue(PROXY.seen.size() <= 6, PROXY.seen.size() + " requests");
    PROXY.reset();
    assertEquals("50000|true", query(query));
    assertEquals(
        List.of("HEAD /bucket/" + key + "a.parquet"),
        PROXY.seen.stream().map(FaultProxy.Request::line).toList());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "s3://id:hush@bucket/a.csv",
        "s3a://id:hu/sh+hush@bucket/a.csv",
        "s3://bucket/a.csv?X-Amz-Signature=hush",
        "s3://bucket/a.csv?AWSAccessKeyId=id&Signature=hush",
        "s3://bucket/a.csv?s3_access_key_id=id&s3_secret_access_key=hush"
      })
  void aUrlWithCredentialsIsRefusedAndNotRepeated(String url) {
    for (String sql :
        List.of(
            "CREATE VIEW v AS FROM '%s'",
            "CREATE VIEW v AS WITH unused AS (FROM '%s') SELECT 1",
            "CREATE MACRO m() AS TABLE FROM '%s'",
            "EXPLAIN FROM read_csv('%s')",
            "COPY (SELECT 1) TO '%s'",
            "BACKUP TO '%s'")) {
      String message =
          assertThrows(PlimsollException.class, () -> execute(sql.formatted(url))).getMessage();
      assertTrue(message.contains("A URL cannot hold credentials"), message);
      assertFalse(message.contains("hush"), message);
    }
    assertEquals(List.of(), PROXY.seen);
  }
}
