package dev.plimsoll;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DatabaseTest {
  @TempDir Path folder;

  private static ErrorCode failure(Runnable work) {
    return assertThrows(PlimsollException.class, work::run).code();
  }

  @Test
  void appendsArraysAndReadsPrimitives() {
    try (Database database = Database.temporary()) {
      database.execute(
          "CREATE TABLE \"a \"\"b\" (n BIGINT, x DOUBLE, f FLOAT, s VARCHAR, d DATE, v FLOAT[2], m MAP(VARCHAR, INT))");
      double nan = Double.longBitsToDouble(0xfff8000000000123L);
      assertEquals(
          2,
          database
              .table("a \"b")
              .append(
                  new Object[] {(1L << 53) + 1, 2.0},
                  new double[] {-0.0, nan},
                  new float[] {-0f, 0.1f},
                  new String[] {"é", null},
                  new LocalDate[] {null, LocalDate.EPOCH},
                  new float[][] {{1, 2}, null},
                  new Object[] {Map.of("k", 1), Map.of()}));
      try (Result result = database.query("FROM \"a \"\"b\"")) {
        Rows rows = result.next();
        assertEquals(
            Arrays.asList((1L << 53) + 1, -0.0, -0f, "é", null, List.of(1f, 2f), Map.of("k", 1)),
            rows.row(0));
        assertEquals(
            0xfff8000000000123L, Double.doubleToRawLongBits(rows.column("X").getDouble(1)));
        assertEquals(0.1f, rows.column(2).getFloat(1));
        assertEquals(ErrorCode.CONVERSION, failure(() -> rows.column("s").getDouble(1)));
        assertNull(result.next());
        assertEquals(ErrorCode.CLOSED, failure(() -> rows.column(0).getLong(0)));
      }
    }
  }

  /** New York is five hours behind UTC in January. */
  @Test
  void castsJavaValuesInTheSessionsZone() {
    try (Database database = Database.temporary()) {
      database.execute("SET TimeZone = 'America/New_York'; CREATE TABLE t (a TIMESTAMPTZ, b DATE)");
      database.table("t").append(new LocalDate[] {LocalDate.EPOCH}, new Instant[] {Instant.EPOCH});
      database.createFunction(
          "first_day",
          SqlFunction.byValue(
              List.of("DATE"),
              "TIMESTAMPTZ",
              SqlFunction.Volatility.IMMUTABLE,
              _ -> LocalDate.EPOCH));
      assertEquals(
          List.of(List.of(18000.0, LocalDate.of(1969, 12, 31), 18000.0)),
          database.query("SELECT epoch(a), b, epoch(first_day(b)) FROM t").toList());
    }
  }

  @Test
  void appendsAllOrNothing() {
    try (Database database = Database.temporary()) {
      database.execute("CREATE TABLE t (n TINYINT)");
      Table table = database.table("t");
      assertEquals(ErrorCode.OUT_OF_RANGE, failure(() -> table.append(new int[] {1, 300})));
      assertEquals(ErrorCode.INVALID_ARGUMENT, failure(() -> table.append(new int[1], new int[1])));
      assertEquals(ErrorCode.UNKNOWN_NAME, failure(() -> database.table("u").append(new int[1])));
      table.append((Object[]) new String[] {"7", "8"});
      assertEquals(
          List.of(List.of((byte) 7), List.of((byte) 8)), database.query("FROM t").toList());
    }
  }

  @Test
  void managesVersionsAndIndexes() {
    try (Database database = Database.open(folder);
        Session session = database.newSession()) {
      session.execute("CREATE TABLE t (x DOUBLE); CREATE VIEW v AS FROM t");
      assertEquals(
          List.of(List.of("t"), List.of("v")), List.of(session.tableNames(), session.viewNames()));
      Table table = session.table("T");
      table.append(new double[] {1});
      table.append(new double[] {2, 3});
      table.tag("one, only", 2);
      assertEquals(
          List.of(0L, 1L, 3L), table.versions().stream().map(Table.Version::rows).toList());
      assertEquals(List.of("one, only"), table.versions().get(1).tags());
      table.restore("one, only");
      table.createIndex("i", Table.IndexKind.BLOOM, "x");
      assertEquals(List.of(new Table.Index("i", Table.IndexKind.BLOOM, "x")), table.indexes());
      table.vacuum(1);
      assertEquals(List.of(1L, 1L), table.versions().stream().map(Table.Version::rows).toList());
    }
  }

  @Test
  void threadsShareADatabaseAndAStatement() throws InterruptedException, ExecutionException {
    try (Database database = Database.temporary();
        ExecutorService threads = Executors.newFixedThreadPool(4)) {
      database.execute("CREATE TABLE t (n INT)");
      Statement count = database.prepare("SELECT count(*) FROM t WHERE n = ?");
      List<Future<?>> checks = new ArrayList<>();
      for (int n : IntStream.rangeClosed(1, 24).toArray()) {
        checks.add(
            threads.submit(
                () -> {
                  database.table("t").append(IntStream.generate(() -> n).limit(n).toArray());
                  assertEquals(List.of(List.of((long) n)), count.run(n).toList());
                }));
      }
      for (Future<?> check : checks) {
        check.get();
      }
    }
  }

  @Test
  void aFileThatWasJustReadIsReadAsItIsNowAndThenUnmapped()
      throws IOException, InterruptedException {
    Path maps = Path.of("/proc/self/maps");
    assumeTrue(Files.exists(maps));
    Path file = folder.resolve("t.arrow");
    Path other = folder.resolve("other.arrow");
    String copy = "COPY (SELECT %d::BIGINT AS n FROM range(200000)) TO '%s'";
    String query = "SELECT min(n + 0), max(n + 0) FROM '" + file + "'";
    try (Database database = Database.temporary()) {
      database.execute(copy.formatted(1, file));
      FileTime time = Files.getLastModifiedTime(file);
      assertEquals(List.of(List.of(1L, 1L)), database.query(query).toList());
      for (long n = 2; n <= 3; n++) {
        database.execute(copy.formatted(n, other));
        if (n == 2) {
          Files.write(file, Files.readAllBytes(other));
        } else {
          Files.move(other, file, StandardCopyOption.REPLACE_EXISTING);
        }
        Files.setLastModifiedTime(file, time);
        assertEquals(List.of(List.of(n, n)), database.query(query).toList());
      }
      for (int wait = 0; Files.readString(maps).contains(file.toString()); wait++) {
        assertTrue(wait < 600);
        Thread.sleep(50);
      }
      assertEquals(List.of(List.of(3L, 3L)), database.query(query).toList());
    }
    assertFalse(Files.readString(maps).contains(file.toString()));
  }

  @Test
  void closingReleasesThreadsAndMappings() throws IOException, InterruptedException {
    Path maps = Path.of("/proc/self/maps");
    assumeTrue(Files.exists(maps));
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    Database database = Database.open(folder.resolve("db"));
    String file = "'" + folder.resolve("t.parquet") + "'";
    // Hashes do not compress, and a small file would be read and not mapped.
    database.execute(
        "SET threads = 3; CREATE TABLE t AS SELECT hash(range) AS h FROM range(600000); COPY t TO "
            + file);
    Result abandoned = database.query("FROM t UNION ALL FROM " + file);
    abandoned.next();
    abandoned.next();
    assertTrue(Files.readString(maps).contains(folder.toString()));
    List<Thread> started =
        Thread.getAllStackTraces().keySet().stream()
            .filter(thread -> !before.contains(thread) && thread.getName().matches("plimsoll-\\d+"))
            .toList();
    assertFalse(started.isEmpty());
    database.close();
    assertFalse(Files.readString(maps).contains(folder.toString()));
    try (Stream<Path> open = Files.list(Path.of("/proc/self/fd"))) {
      assertEquals(List.of(), open.filter(link -> leadsInto(link, folder)).toList());
    }
    for (Thread thread : started) {
      assertTrue(thread.join(java.time.Duration.ofSeconds(10)));
    }
    assertThrows(PlimsollException.class, abandoned::next);
    assertEquals(ErrorCode.CLOSED, failure(() -> database.query("SELECT 1")));
  }

  private static boolean leadsInto(Path link, Path folder) {
    try {
      return Files.readSymbolicLink(link).startsWith(folder);
    } catch (IOException _) {
      return false;
    }
  }
}
