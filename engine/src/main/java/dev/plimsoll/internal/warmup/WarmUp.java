package dev.plimsoll.internal.warmup;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.api.JavaOutput;
import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.formats.io.LocalObjectStore;
import dev.plimsoll.internal.formats.io.ObjectStore;
import dev.plimsoll.internal.session.Engine;
import dev.plimsoll.internal.session.Session;
import dev.plimsoll.internal.session.StatementRun;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/** Runs varied queries on made-up rows, in a temporary folder. */
public final class WarmUp {
  /** Enough for several morsels, and for hash tables that grow and are partitioned. */
  private static final int ROWS = 200_000;

  private static final int ROUNDS = 90;

  /** The system property with the seconds after which no further round starts. */
  private static final String LIMIT_PROPERTY = "plimsoll.warmUpSeconds";

  /** The compiler counts calls, so small batches get the code around the loops compiled too. */
  private static final int SMALL_BATCH_ROWS = 512;

  private static final Duration PAUSE = Duration.ofMillis(50);
  private static final int MAX_PAUSES = 30;

  private static boolean done;

  private WarmUp() {}

  /** Warms this JVM up, unless that has been done. */
  public static synchronized void once() {
    if (!done) {
      run(ROWS, ROUNDS, Duration.ofSeconds(Integer.getInteger(LIMIT_PROPERTY, 30)));
      awaitCompiler();
      done = true;
    }
  }

  /** Runs each kind of query once a round, and differently each time. */
  public static void run(int rows, int rounds) {
    run(rows, rounds, Duration.ofDays(1));
  }

  private static void run(int rows, int rounds, Duration limit) {
    long start = System.nanoTime();
    try (ObjectStore scratch = LocalObjectStore.temporary()) {
      scratch.createFolder("database");
      Path folder = Path.of(scratch.location("database"));
      String file = Names.quoteText(scratch.location("sample.parquet"));
      Templates templates = new Templates(Map.of("rows", Integer.toString(rows), "file", file));
      execute(folder, templates.all("setup"));
      for (int round = 0; round < rounds && System.nanoTime() - start < limit.toNanos(); round++) {
        List<String> statements = new ArrayList<>(templates.all("query"));
        if (round % 3 != 0) {
          statements.addFirst("SET batch_rows = " + SMALL_BATCH_ROWS);
        }
        execute(folder, statements);
      }
    }
  }

  /** Opens the database anew, since reading its log and verifying its files need compiling too. */
  private static void execute(Path folder, List<String> statements) {
    try (Engine engine = Engine.open(folder);
        Session session = engine.newSession()) {
      for (String sql : statements) {
        if (Thread.currentThread().isInterrupted()) {
          throw new PlimsollException(ErrorCode.CANCELLED, "The warm-up was interrupted");
        }
        try (StatementRun run = session.execute(sql)) {
          for (Batch batch = run.next(); batch != null; batch = run.next()) {
            batch.columns().forEach(column -> JavaOutput.of(column, 0));
          }
        }
      }
    }
  }

  /** Waits a little for the process to go idle, or the compiler's backlog would slow the caller. */
  private static void awaitCompiler() {
    for (int pause = 0; pause < MAX_PAUSES; pause++) {
      Duration before = processorTime();
      LockSupport.parkNanos(PAUSE.toNanos());
      if (processorTime().minus(before).compareTo(PAUSE.dividedBy(2)) < 0) {
        return;
      }
    }
  }

  private static Duration processorTime() {
    return ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO);
  }
}
