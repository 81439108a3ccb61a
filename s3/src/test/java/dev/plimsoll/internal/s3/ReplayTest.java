package dev.plimsoll.internal.s3;

import static dev.plimsoll.internal.s3.TestServer.PROXY;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.session.Engine;
import dev.plimsoll.internal.session.Session;
import dev.plimsoll.internal.session.StatementRun;
import dev.plimsoll.internal.store.Store;
import dev.plimsoll.internal.store.file.Folder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A quick slice of what {@code s3/test} runs in full. Even the smallest file is an object here. */
class ReplayTest {
  private static final Pattern CASE =
      Pattern.compile("(?ms)^(?:statement \\w+|query)\\n(.*?)\\n(?:----|$)");

  private final String key = TestServer.newKey();

  private Engine open(long cacheBytes) {
    S3Path path = new S3Path(TestServer.machine(PROXY, cacheBytes), key, null);
    return new Engine(new Store(new Folder(Folder.open(path.store(), true).objects(), 0)));
  }

  /** The engine's own tests hold the local outcomes against those that the files expect. */
  @ParameterizedTest
  @ValueSource(strings = {"versions", "vectors", "statistics"})
  void sqlCasesEndAsOnADisk(String name) throws IOException {
    Matcher cases =
        CASE.matcher(
            Files.readString(Path.of("../engine/src/test/resources/cases/" + name + ".slt")));
    int count = 0;
    try (Engine local = Engine.temporary();
        Engine remote = open(64 << 20)) {
      Session expected = local.newSession();
      Session found = remote.newSession();
      for (; cases.find(); count++) {
        assertEquals(
            outcome(expected, cases.group(1)), outcome(found, cases.group(1)), cases.group(1));
      }
    }
    assertTrue(count > 10);
  }

  @Test
  void twoMachinesAgreeWithAModel() {
    Random random = new Random(1);
    TreeMap<Long, Long> model = new TreeMap<>();
    try (Engine first = open(64 << 20);
        Engine second = open(0)) {
      List<Session> machines = List.of(first.newSession(), second.newSession());
      rows(machines.getFirst(), "CREATE TABLE t (id BIGINT PRIMARY KEY, n BIGINT)");
      for (long step = 0; step < 30; step++) {
        rows(machines.get(random.nextInt(2)), change(model, step, random));
        long from = random.nextLong(100 * step + 1);
        assertEquals(
            model.subMap(from, from + 300).entrySet().stream()
                .map(row -> List.of(Value.of(row.getKey()), Value.of(row.getValue())))
                .toList(),
            rows(
                machines.get(random.nextInt(2)),
                "FROM t WHERE id >= %d AND id < %d ORDER BY id".formatted(from, from + 300)));
      }
    }
  }

  /** Makes a random change to the model, and returns it as SQL. */
  private static String change(SortedMap<Long, Long> model, long step, Random random) {
    long from = random.nextLong(100 * step + 1);
    Map<Long, Long> chosen = model.subMap(from, from + 150);
    String range = " WHERE id >= %d AND id < %d".formatted(from, from + 150);
    return switch (random.nextInt(8)) {
      case 0 -> "OPTIMIZE t";
      case 1 -> "VACUUM t RETAIN 1 VERSIONS";
      case 2 -> {
        chosen.clear();
        yield "DELETE FROM t" + range;
      }
      case 3 -> {
        chosen.replaceAll((_, n) -> n + 1);
        yield "UPDATE t SET n = n + 1" + range;
      }
      default -> {
        for (long id = 100 * step; id < 100 * step + 100; id++) {
          model.put(id, step);
        }
        yield "INSERT INTO t SELECT %1$d * 100 + i, %1$d FROM range(100) r(i)".formatted(step);
      }
    };
  }

  private static Object outcome(Session session, String sql) {
    try {
      return rows(session, sql);
    } catch (PlimsollException failure) {
      return failure.code();
    }
  }

  private static List<List<Value>> rows(Session session, String sql) {
    List<List<Value>> rows = new ArrayList<>();
    try (StatementRun run = session.execute(sql)) {
      for (Batch batch = run.next(); batch != null; batch = run.next()) {
        Batch kept = batch.copy();
        for (int i = 0; i < kept.size(); i++) {
          int row = i;
          rows.add(kept.columns().stream().map(column -> Value.of(column, row)).toList());
        }
      }
    }
    return rows;
  }
}
