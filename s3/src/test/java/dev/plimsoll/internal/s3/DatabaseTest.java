package dev.plimsoll.internal.s3;

import static dev.plimsoll.internal.s3.TestServer.PROXY;
import static dev.plimsoll.internal.s3.TestServer.rows;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.plimsoll.Database;
import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.formats.io.ObjectStore;
import dev.plimsoll.internal.store.DatabaseCheck;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Databases in a bucket, used from several machines. */
class DatabaseTest {
  private static final String SUMMARY = "SELECT count(*), sum(id), sum(x) FROM t";

  private final String key = TestServer.newKey();
  private final FaultProxy other = new FaultProxy(TestServer.PORT);
  private final Bucket here = TestServer.machine(PROXY, 64 << 20);
  private final Bucket there = TestServer.machine(other, 0);

  @AfterEach
  void close() throws IOException {
    other.close();
  }

  private static String insert(int from, int to) {
    return "INSERT INTO t SELECT i, sin(i), 'k' || i % 7 FROM range(" + from + ", " + to + ") r(i)";
  }

  private void create(Database database) {
    database.execute("CREATE TABLE t (id BIGINT PRIMARY KEY, x DOUBLE, s VARCHAR)");
  }

  private void assertIntact() {
    assertEquals(List.of(), DatabaseCheck.of(new S3Path(here, key, null)).problems());
  }

  @Test
  void anotherMachineSearchesAVectorIndex() {
    try (Database first = TestServer.open(here, key);
        Database second = TestServer.open(there, key)) {
      first.execute(
          """
          CREATE TABLE t AS SELECT i AS id, [i // 100, i % 100]::FLOAT[2] AS v FROM range(10000) r(i);
          CREATE INDEX i ON t USING vector (v);
          DELETE FROM t WHERE id = 2031""");
      String search = "SELECT id FROM t ORDER BY array_distance(v, [20, 30.75]), id LIMIT 3";
      assertEquals(
          List.of(List.of(2030L), List.of(1931L), List.of(2131L)), second.query(search).toList());
      String plan = second.query("EXPLAIN ANALYZE " + search).toList().toString();
      assertTrue(plan.contains("rows skipped by index: 99"), plan);
    }
  }

  @Test
  void aVectorIndexIsFetchedInFewRequests() {
    String search = "SELECT id FROM t ORDER BY v <-> (SELECT v FROM t WHERE id = 7) LIMIT 1";
    try (Database first = TestServer.open(here, key);
        Database second = TestServer.open(there, key)) {
      first.execute(
          """
          CREATE TABLE t AS SELECT i AS id, [sin(i * j * j) FOR j IN range(1, 65)]::FLOAT[64] AS v FROM range(1, 8000) r(i);
          CREATE INDEX i ON t USING vector (v)""");
      second.execute("SET use_indexes = 'always'");
      assertEquals(List.of("7"), rows(second, search));
      // The index has 45 pages.
      long requests = other.seen.stream().filter(request -> request.is("GET .*index")).count();
      assertTrue(requests > 0 && requests <= 5, requests + " requests");
    }
  }

  @Test
  void machinesShareVersionsIndexesAndKeys(@TempDir Path backup) {
    other.behaviour = request -> other.forward(request.paged(2));
    try (Database local = Database.temporary();
        Database first = Database.open("s3://bucket/" + key + "/");
        Database second = TestServer.open(there, key)) {
      List<String> changes =
          List.of(
              "CREATE TABLE t (id BIGINT PRIMARY KEY, x DOUBLE, s VARCHAR)",
              insert(0, 40_000),
              insert(40_000, 45_000),
              "CREATE INDEX by_s ON t (s)",
              "DELETE FROM t WHERE id % 3 = 0",
              "UPDATE t SET x = -x WHERE id < 100");
      for (int i = 0; i < changes.size(); i++) {
        local.execute(changes.get(i));
        (i % 2 == 0 ? first : second).execute(changes.get(i));
      }
      for (String query :
          List.of(
              SUMMARY,
              SUMMARY + " FOR VERSION AS OF 2",
              "FROM t WHERE id = 31234",
              SUMMARY + " WHERE s = 'k3'")) {
        assertEquals(rows(local, query), rows(first, query));
        assertEquals(rows(local, query), rows(second, query));
      }
      String message =
          assertThrows(PlimsollException.class, () -> second.execute(insert(1, 2))).getMessage();
      assertTrue(message.contains("key"), message);
      second.execute("BACKUP TO '" + backup + "'");
      local.execute("BACKUP TO 's3a://bucket/" + key + "-copy'");
      for (String location : List.of(backup.toString(), "s3://bucket/" + key + "-copy")) {
        try (Database copy = Database.open(location)) {
          assertEquals(rows(local, SUMMARY), rows(copy, SUMMARY));
        }
      }
    }
    assertIntact();
  }

  @Test
  void aQueryFetchesWhatPruningLeavesAndThenNothing() {
    try (Database database = TestServer.open(there, key)) {
      database.execute("CREATE TABLE t AS SELECT i id, sin(i) x, cos(i) y FROM range(200000) r(i)");
    }
    try (Database database = TestServer.open(here, key)) {
      String query = "SELECT count(x), max(x) <= 1 FROM t WHERE id >= 32768 AND id < 98304";
      PROXY.reset();
      assertEquals(List.of("65536|true"), rows(database, query));
      long fetched = PROXY.seen.stream().mapToLong(FaultProxy.Request::rangeBytes).sum();
      assertTrue(fetched > 65536 * 6 && fetched < 65536 * 8 * 1.3, fetched + " bytes");
      PROXY.reset();
      assertEquals(List.of("65536|true"), rows(database, query));
      assertEquals(1, PROXY.seen.stream().filter(request -> !request.is(".*/leases/.*")).count());
    }
  }

  @Test
  void theLogsBoundsSpareOpeningAFragment() {
    try (Database writer = TestServer.open(there, key);
        Database reader = TestServer.open(here, key)) {
      create(writer);
      writer.execute(insert(0, 20_000));
      String first =
          here.list(key + "/data/", true, null).firstKey().replaceFirst("-\\w+\\.\\w+$", "");
      writer.execute(insert(20_000, 40_000));
      PROXY.reset();
      assertEquals(List.of("15000"), rows(reader, "SELECT count(x) FROM t WHERE id >= 25000"));
      assertEquals(List.of("k2"), rows(reader, "SELECT s FROM t WHERE id = 35002"));
      assertEquals(
          List.of(),
          PROXY.seen.stream().filter(request -> request.line().contains(first)).toList());
    }
  }

  /** The log holds a small fragment itself, and the bounds of a larger one. */
  @ParameterizedTest
  @ValueSource(ints = {1, 5000})
  void vacuumErasesDeletedRowsFromCommitsThatStay(int count) {
    try (Database database = TestServer.open(here, key)) {
      database.execute(
          "BEGIN; CREATE TABLE t AS SELECT 'hunter2' AS s, sin(i) FROM range("
              + count
              + ") r(i);"
              + " CREATE TABLE kept AS SELECT 'stays' AS s; COMMIT; DELETE FROM kept");
      assertTrue(logHolds("hunter2"));
      database.execute("DELETE FROM t; VACUUM t");
      assertFalse(logHolds("hunter2"));
      assertEquals(List.of("stays"), rows(database, "FROM kept FOR VERSION AS OF 1"));
    }
    assertIntact();
  }

  private boolean logHolds(String text) {
    ObjectStore objects = ObjectStore.at(new S3Path(here, key, null));
    return objects.list("log/").stream()
        .anyMatch(
            name ->
                new String(objects.read("log/" + name), StandardCharsets.ISO_8859_1)
                    .contains(text));
  }

  @Test
  void aLeaseKeepsAnotherMachinesSnapshotFromVacuum() {
    try (Database writer = TestServer.open(here, key)) {
      create(writer);
      writer.execute(insert(0, 5000));
      List<String> before = rows(writer, SUMMARY);
      try (Database reader = TestServer.open(there, key)) {
        CompletableFuture<Boolean> leased = new CompletableFuture<>();
        other.behaviour =
            request -> {
              byte[] reply = other.forward(request);
              if (request.is("PUT .*/leases/.*")) {
                leased.complete(true);
              }
              return reply;
            };
        reader.execute("BEGIN");
        assertEquals(List.of("5000"), rows(reader, "SELECT count(*) FROM t"));
        assertTrue(leased.join());
        writer.execute("DELETE FROM t");
        writer.execute("VACUUM t RETAIN 1 VERSIONS");
        assertEquals(before, rows(reader, SUMMARY));
      }
      writer.execute("VACUUM t RETAIN 1 VERSIONS");
      assertEquals(List.of(), List.copyOf(here.list(key + "/data/", true, null).keySet()));
    }
  }

  /**
   * A writer without a lease is held at one of its requests, while another machine commits and
   * vacuums. It must not see success for a commit that no one else will read.
   */
  @ParameterizedTest
  @ValueSource(strings = {"PUT .*/log/.*", "PUT .*/pending/.*", "GET .*fence.*"})
  void vacuumIsSafeBesideAStalledWriter(String stalledAt) {
    try (Database busy = TestServer.open(here, key);
        Database stalled = TestServer.open(there, key)) {
      create(busy);
      interpose(
          stalledAt,
          () -> {
            for (int round = 0; round < 2; round++) {
              busy.execute(insert(round, round + 1));
              busy.execute("VACUUM t RETAIN 1 VERSIONS");
            }
          });
      stalled.execute("BEGIN");
      stalled.execute(insert(100, 5100));
      assertEquals(
          ErrorCode.CONFLICT,
          assertThrows(PlimsollException.class, () -> stalled.execute("COMMIT")).code());
      assertEquals(List.of("2"), rows(stalled, "SELECT count(*) FROM t"));
    }
    assertIntact();
  }

  /** The writer has passed the fence's check, and nothing else takes its number. */
  @Test
  void vacuumTakesTheNumberOfAStalledWriterBeforeItDeletesItsFiles() {
    try (Database stalled = TestServer.open(there, key)) {
      other.behaviour =
          request ->
              request.is("PUT .*/leases/.*")
                  ? FaultProxy.error(403, "AccessDenied", "")
                  : other.forward(request);
      create(stalled);
      stalled.execute("BEGIN");
      stalled.execute(insert(0, 5000));
      CompletableFuture<Boolean> atPut = new CompletableFuture<>();
      CompletableFuture<Boolean> vacuumed = new CompletableFuture<>();
      other.behaviour =
          request -> {
            if (request.is("PUT .*/log/.*")) {
              atPut.complete(true);
              vacuumed.join();
            }
            return other.forward(request);
          };
      AtomicReference<CompletableFuture<Long>> commit = new AtomicReference<>();
      PROXY.behaviour =
          request -> {
            if (request.is("PUT .*/fence/.*") && !atPut.isDone()) {
              commit.set(
                  CompletableFuture.supplyAsync(
                      () -> stalled.execute("COMMIT"), Thread::startVirtualThread));
              atPut.join();
            }
            return PROXY.forward(request);
          };
      try (Database busy = TestServer.open(here, key)) {
        busy.execute("VACUUM");
      }
      vacuumed.complete(true);
      Throwable failure = commit.get().handle((_, thrown) -> thrown).join();
      assertEquals(ErrorCode.CONFLICT, ((PlimsollException) failure.getCause()).code());
    }
    assertIntact();
  }

  /** A request that was given up on arrives after its commit has been made and vacuumed. */
  @Test
  void aLateRequestCannotPutACommitAgain() throws IOException {
    AtomicReference<FaultProxy.Request> late = new AtomicReference<>();
    try (Database database = TestServer.open(there, key)) {
      create(database);
      other.behaviour =
          request ->
              request.is("PUT .*/log/.*") && late.compareAndSet(null, request)
                  ? FaultProxy.NO_REPLY
                  : other.forward(request);
      for (int round = 0; round < 3; round++) {
        database.execute(insert(round, round + 1));
        database.execute("VACUUM t RETAIN 1 VERSIONS");
      }
    }
    assertEquals("412", new String(other.forward(late.get()), 9, 3, StandardCharsets.US_ASCII));
  }

  @Test
  void checkReadsTheBucketAndNotTheCache() {
    try (Database database = TestServer.open(here, key)) {
      database.execute("CREATE TABLE t AS SELECT i id, sin(i) x FROM range(30000) r(i)");
      assertEquals(1, rows(database, SUMMARY).size());
    }
    assertIntact();
    String file = here.list(key + "/data/", true, null).firstKey();
    byte[] content = here.get(file);
    content[1000] ^= 1;
    here.put(file, content, content.length);
    assertEquals(
        List.of(
            "The file 's3://bucket/"
                + file
                + "' is damaged: the page at byte 0 fails its checksum"),
        DatabaseCheck.of(new S3Path(here, key, null)).problems());
  }

  /** Runs an action before the other machine's first such request, and refuses it leases. */
  private void interpose(String regex, Runnable action) {
    AtomicBoolean done = new AtomicBoolean();
    other.behaviour =
        request -> {
          if (request.is("PUT .*/leases/.*")) {
            return FaultProxy.error(403, "AccessDenied", "");
          }
          if (request.is(regex) && !done.getAndSet(true)) {
            action.run();
          }
          return other.forward(request);
        };
  }
}
