package dev.plimsoll.internal.store;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.formats.io.FileOperations;
import dev.plimsoll.internal.formats.io.LocalObjectStore;
import dev.plimsoll.internal.scan.Workers;
import dev.plimsoll.internal.store.log.ColumnDefinition;
import dev.plimsoll.internal.store.log.IndexDefinition;
import dev.plimsoll.kernels.LaneOrder;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Conflicts by row and by key, the size of small changes, and commits that share a sync. */
class RowConflictTest {
  @TempDir Path folder;

  private static List<Long> ids(Store store) {
    return Rows.firstColumn(Rows.read(store));
  }

  private static void addKey(Store store) {
    Rows.alter(
        store,
        table ->
            table.createIndex(
                "pk", "btree", List.of("id"), Map.of(), IndexDefinition.Role.PRIMARY_KEY));
  }

  private static boolean commits(Transaction transaction) {
    try (transaction) {
      transaction.commit(Rows.THREADS);
      return true;
    } catch (PlimsollException e) {
      assertEquals(ErrorCode.CONFLICT, e.code(), e.getMessage());
      return false;
    }
  }

  /**
   * The model knows each key's last change. A commit must fail exactly if one came after its start.
   */
  @Test
  void transactionsConflictExactlyWhereTheyMeetInARowOrAKey() {
    record Open(Transaction transaction, int start, Set<Long> deleted, Set<Long> added) {}
    Random random = new Random(Long.getLong("plimsoll.seed", 1));
    try (Store one = Rows.unsynced(folder);
        Store other = Rows.withFiles(folder)) {
      Rows.create(one);
      addKey(one);
      Rows.insert(one, 0, 100);
      Set<Long> live = new TreeSet<>(ids(one));
      Map<Long, Integer> deletedAt = new HashMap<>();
      List<Open> open = new ArrayList<>();
      int conflicts = 0;
      for (int time = 1; time < Integer.getInteger("plimsoll.steps", 600); time++) {
        Store store = random.nextBoolean() ? one : other;
        int choice = random.nextInt(40);
        if (choice == 0) {
          Rows.edit(store, TableEditor::optimize);
        } else if (choice == 1) {
          store.vacuum(null, 1, Rows.THREADS);
        } else if (open.size() < random.nextInt(1, 14)) {
          Open next = new Open(store.begin(), time, new HashSet<>(), new HashSet<>());
          for (long id : random.longs(random.nextInt(1, 4), 0, 150).distinct().toArray()) {
            boolean adds = !live.contains(id) || random.nextInt(3) > 0;
            if (live.contains(id)) {
              next.deleted.add(id);
            }
            if (adds) {
              next.added.add(id);
            }
            Rows.replace(
                next.transaction, row -> row == id, Rows.make(Rows.COLUMNS, id, adds ? 1 : 0));
          }
          open.add(next);
        } else {
          Open ended = open.remove(random.nextInt(open.size()));
          boolean meets =
              ended.deleted.stream().anyMatch(id -> deletedAt.getOrDefault(id, 0) > ended.start)
                  || ended.added.stream()
                      .anyMatch(id -> !ended.deleted.contains(id) && live.contains(id));
          assertEquals(!meets, commits(ended.transaction), "At step " + time);
          if (meets) {
            conflicts++;
          } else {
            for (long id : ended.deleted) {
              live.remove(id);
              deletedAt.put(id, time);
            }
            live.addAll(ended.added);
          }
          assertEquals(List.copyOf(live), ids(store).stream().sorted().toList());
        }
      }
      assertTrue(conflicts > 10);
    }
    assertEquals(List.of(), DatabaseCheck.of(folder).problems());
  }

  /** A delete finds its rows after a compaction by their ranks, so that must keep their order. */
  @Test
  void compactionDoesNotJoinFragmentsThatARestoreHasParted() {
    try (Store store = Rows.unsynced(folder)) {
      Rows.create(store);
      LongStream.range(0, 3).forEach(id -> Rows.insert(store, id, 1));
      Rows.commit(store, transaction -> Rows.replace(transaction, id -> id == 1, List.of()));
      Transaction optimizing = store.begin();
      optimizing.edit("t", Rows.THREADS).optimize();
      Rows.commit(
          store,
          transaction -> transaction.edit("t", Rows.THREADS).restore(transaction.table("t", 4)));
      Transaction deleting = store.begin();
      Rows.replace(deleting, id -> id == 2, List.of());
      boolean optimized = commits(optimizing);
      assertTrue(commits(deleting));
      assertEquals(List.of(0L, 1L), ids(store));
      assertFalse(optimized);
    }
  }

  @Test
  void duplicatesAreFoundAmongManyKeys() {
    List<ColumnDefinition> columns =
        List.of(Rows.column("n", DataType.BIGINT), Rows.column("s", DataType.VARCHAR));
    for (List<String> key : List.of(List.of("n"), List.of("s"), List.of("s", "n"))) {
      try (Store store = Store.temporary();
          Transaction transaction = store.begin()) {
        Consumer<LongStream> insert =
            keys ->
                transaction.append(
                    "t",
                    Rows.morsels(
                        columns,
                        keys.mapToObj(n -> List.of(Value.of(n), Value.of("k" + n))).toList()),
                    Rows.THREADS);
        transaction.createTable("t", columns);
        transaction
            .alter("t", Rows.THREADS)
            .createIndex("k", "btree", key, Map.of(), IndexDefinition.Role.UNIQUE);
        insert.accept(LongStream.range(0, 80_000).map(n -> 2 * n));
        for (LongStream keys :
            List.of(
                LongStream.of(1, 70_000, 159_999),
                LongStream.range(0, 80_000).map(n -> n == 9 ? 159_998 : 2 * n + 1),
                LongStream.range(0, 80_000).map(n -> n == 79_999 ? 1 : 2 * n + 1))) {
          assertEquals(
              ErrorCode.DUPLICATE_KEY,
              assertThrows(PlimsollException.class, () -> insert.accept(keys)).code());
        }
        insert.accept(LongStream.range(0, 80_000).map(n -> 2 * n + 1));
        assertEquals(160_000, transaction.state("t").liveRows());
      }
    }
  }

  private long bytes() throws IOException {
    return Rows.files(folder).stream().mapToLong(file -> file.toFile().length()).sum();
  }

  @Test
  void aSmallDeleteStaysSmallAfterALargeOne() throws IOException {
    List<ColumnDefinition> columns = Rows.COLUMNS.subList(0, 1);
    try (Store store = Rows.unsynced(folder)) {
      Rows.commit(
          store,
          transaction -> {
            transaction.createTable("t", columns);
            transaction.append(
                "t", Rows.morsels(columns, Rows.make(columns, 0, 100_000)), Workers.serial());
          });
      LongPredicate scattered = id -> LaneOrder.mix(id) % 10 == 0;
      Rows.commit(store, transaction -> Rows.replace(transaction, scattered, List.of()));
      long before = bytes();
      LongStream.range(0, 20)
          .forEach(
              id ->
                  Rows.commit(
                      store,
                      transaction -> Rows.replace(transaction, row -> row == id, List.of())));
      assertTrue(bytes() - before < 20 * 700, bytes() - before + " bytes");
      assertEquals(
          LongStream.range(20, 100_000).filter(scattered.negate()).boxed().toList(), ids(store));
    }
  }

  @Test
  void concurrentCommitsShareASyncAndKeepTheirOwnVersions() throws Exception {
    FileOperations real = FileOperations.system(false);
    FileOperations slow =
        (FileOperations)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {FileOperations.class},
                (_, method, arguments) -> {
                  if (method.getName().equals("syncFile")) {
                    Thread.sleep(20);
                  }
                  return method.invoke(real, arguments);
                });
    try (Store store = Store.open(new LocalObjectStore(folder, slow));
        ExecutorService threads = Executors.newFixedThreadPool(8)) {
      Rows.create(store);
      for (Future<?> done :
          LongStream.range(0, 80)
              .mapToObj(id -> threads.submit(() -> Rows.insert(store, id, 1)))
              .toList()) {
        done.get();
      }
      assertTrue(store.latest().commit() < 60, store.latest().commit() + " commits");
    }
    try (Store store = Rows.unsynced(folder)) {
      Rows.commit(
          store,
          transaction ->
              LongStream.iterate(5, version -> version < 70, version -> version + 9)
                  .forEach(
                      version ->
                          transaction
                              .tags("t")
                              .put("v" + version, transaction.table("t", version))));
      store.vacuum(null, 4, Rows.THREADS);
      store.vacuum(null, 4, Rows.THREADS);
    }
    assertEquals(List.of(), DatabaseCheck.of(folder).problems());
    try (Store store = Rows.unsynced(folder);
        Transaction transaction = store.begin()) {
      for (long version : new long[] {5, 14, 23, 32, 41, 50, 59, 68, 78, 79, 80, 81}) {
        assertEquals(version - 1, Rows.read(transaction.table("t", version)).size());
      }
    }
  }
}
