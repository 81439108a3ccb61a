package dev.plimsoll.internal.s3;

import static dev.plimsoll.internal.s3.TestServer.PROXY;
import static dev.plimsoll.internal.s3.TestServer.rows;

import dev.plimsoll.Database;
import dev.plimsoll.internal.formats.io.RoundTrips;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.LongSupplier;
import java.util.stream.LongStream;

/**
 * Measures queries on S3Proxy with 30 ms added to each request. Its argument is the number of rows.
 * A cold run has a new client and an empty cache, in a JVM that is warm.
 */
public final class LatencyBenchmark {
  private static final int DELAY_MILLIS = 30;

  /** So long that what is asked for together is all sent before the first reply, on any machine. */
  private static final int COUNTING_DELAY_MILLIS = 400;

  private static final int RUNS = 7;
  private static final String SCAN = "SELECT sum(x), sum(y), max(z) FROM ";

  /** The longest chain of requests, each made after the one before was answered. */
  private static final AtomicInteger CHAIN = new AtomicInteger();

  private LatencyBenchmark() {}

  public static void main(String[] arguments) {
    long count = Long.parseLong(arguments[0]);
    Path folder = TestServer.SCRATCH.resolve("local");

    try (Database local = Database.open(folder)) {
      local.execute(
          "CREATE TABLE t AS SELECT i id, 'u' || (i * 7919 % 1000003) AS name, sin(i) x, cos(i) y,"
              + " sqrt(i) z FROM range("
              + count
              + ") r(i)");
      local.execute("CREATE INDEX by_id ON t (id); CREATE INDEX by_name ON t (name)");
      for (int i = 0; i < 70; i++) {
        local.execute("CREATE OR REPLACE VIEW v AS SELECT " + i);
      }
      local.execute("BACKUP TO 's3://bucket/db'");
      lookups(local);
      PROXY.behaviour = request -> delayed(request, DELAY_MILLIS);
      selective(local, count);
      scans("Table", local, "t", _ -> "t", machine -> TestServer.open(machine, "db"));
      for (String name : List.of("a.parquet", "a.arrow")) {
        Path file = TestServer.SCRATCH.resolve(name);
        local.execute("COPY t TO '" + file + "'; COPY t TO 's3://bucket/" + name + "'");
        scans(
            name,
            local,
            "'" + file + "'",
            run -> "'s3://bucket/run" + run + "/" + name + "'",
            _ -> Database.temporary());
        machine().delete(name);
      }
    }
    System.exit(0);
  }

  private static void lookups(Database local) {
    PROXY.behaviour = request -> delayed(request, COUNTING_DELAY_MILLIS);
    for (String lookup : List.of("id = 1234567", "name = 'u4242'")) {
      CHAIN.set(0);
      try (Database cold = TestServer.open(machine(), "db")) {
        check(local, cold, "FROM t WHERE " + lookup);
        System.out.printf("Lookup of %s: %d round trips in a row%n", lookup, CHAIN.get());
      }
    }
  }

  private static Bucket machine() {
    return TestServer.machine(PROXY, 4L << 30);
  }

  private static byte[] delayed(FaultProxy.Request request, int millis) throws Exception {
    int place = request.is(".*/leases/.*") ? 0 : CHAIN.get() + 1;
    Thread.sleep(millis);
    // Each run knows a file by another name, so that nothing is cached or presumed.
    byte[] reply =
        PROXY.forward(
            new FaultProxy.Request(request.head().replaceFirst("/run\\d+/", "/"), request.body()));
    CHAIN.accumulateAndGet(place, Math::max);
    return reply;
  }

  private static void check(Database local, Database remote, String query) {
    if (!rows(local, query).equals(rows(remote, query))) {
      throw new AssertionError(query);
    }
  }

  private static long fetched() {
    return PROXY.seen.stream().mapToLong(FaultProxy.Request::rangeBytes).sum();
  }

  private static void selective(Database local, long count) {
    double rowBytes =
        rows(local, "SHOW STORAGE FROM t").stream()
                .filter(row -> row.matches("(id|x)\\|.*"))
                .mapToDouble(row -> Double.parseDouble(row.split("\\|", -1)[1]))
                .sum()
            / count;
    for (int blocks : new int[] {1, 4, 32}) {
      try (Database cold = TestServer.open(machine(), "db")) {
        cold.execute("SET use_indexes = 'never'");
        PROXY.seen.clear();
        check(
            local,
            cold,
            "SELECT sum(x) FROM t WHERE id >= 163840 AND id < " + (10 + blocks) * 16384);
        System.out.printf(
            "%d blocks: %d bytes, %.2f times their own%n",
            blocks, fetched(), fetched() / (rowBytes * blocks * 16384));
      }
    }
  }

  private static void scans(
      String title,
      Database local,
      String localSource,
      IntFunction<String> sources,
      Function<Bucket, Database> opener) {
    long[] cold = new long[RUNS];
    long[] download = new long[RUNS];
    Bucket machine = machine();
    var _ = median(() -> micros(() -> rows(local, SCAN + localSource)));
    for (int run = 0; run < RUNS; run++) {
      machine = machine();
      String source = sources.apply(run);
      try (Database database = opener.apply(machine)) {
        rows(database, "SHOW TABLES");
        PROXY.seen.clear();
        // The server shares this heap.
        System.gc();
        cold[run] = micros(() -> rows(database, SCAN + source));
      }
      System.gc();
      download[run] = download(machine);
    }
    long bytes = fetched();
    try (Database database = opener.apply(machine)) {
      for (String query : List.of(SCAN, "SELECT sum(exp(x) * ln(z + 1)), median(y) FROM ")) {
        long here = median(() -> micros(() -> rows(local, query + localSource)));
        long cached = median(() -> micros(() -> rows(database, query + sources.apply(RUNS - 1))));
        System.out.printf(
            "%s cached: %d ms, local %d ms, ratio %.2f%n",
            title, cached / 1000, here / 1000, (double) cached / here);
      }
    }
    Arrays.sort(cold);
    Arrays.sort(download);
    System.out.printf(
        "%s cold: %d MB in %d ms, download %d ms, ratio %.2f%n",
        title,
        bytes >> 20,
        cold[RUNS / 2] / 1000,
        download[RUNS / 2] / 1000,
        (double) cold[RUNS / 2] / download[RUNS / 2]);
  }

  /** Repeats the last query's range requests, 32 at a time, and throws the bytes away. */
  private static long download(Bucket machine) {
    List<FaultProxy.Request> ranges =
        PROXY.seen.stream().filter(each -> each.rangeBytes() > 0).toList();
    PROXY.seen.clear();
    Semaphore slots = new Semaphore(32);
    return micros(
        () ->
            RoundTrips.overlap(
                ranges.size(),
                index -> {
                  FaultProxy.Request range = ranges.get(index);
                  slots.acquireUninterruptibly();
                  machine
                      .client()
                      .getObject(
                          get ->
                              get.bucket("bucket")
                                  .key(range.line().replace("GET /bucket/", ""))
                                  .range(range.header("Range")),
                          (_, body) ->
                              body.readNBytes(
                                  new byte[(int) range.rangeBytes()], 0, (int) range.rangeBytes()));
                  slots.release();
                }));
  }

  private static long median(LongSupplier run) {
    return LongStream.generate(run).limit(4 + RUNS).skip(4).sorted().toArray()[RUNS / 2];
  }

  private static long micros(Runnable action) {
    long start = System.nanoTime();
    action.run();
    return (System.nanoTime() - start) / 1000;
  }
}
