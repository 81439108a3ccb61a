package dev.plimsoll.internal.store;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.formats.io.LocalObjectStore;
import dev.plimsoll.internal.scan.Workers;
import dev.plimsoll.internal.store.FaultyDisk.Fault;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Fails each operation of each kind of change in turn. The old or the new state must be left, the
 * new one if it was acknowledged, and the old one if it failed with a known outcome.
 */
class FaultTest {
  @TempDir Path folder;
  private int copies;

  @TestFactory
  Stream<DynamicTest> aFaultLeavesTheOldOrTheNewVersion() {
    Path start = folder.resolve("start");
    try (Store store = Rows.withFiles(start)) {
      Rows.create(store);
      Rows.alter(store, table -> table.createIndex("i", "btree", List.of("x"), Map.of()));
      IntStream.range(0, 7).forEach(i -> Rows.insert(store, 2L * i, 2));
      Rows.commit(
          store, transaction -> transaction.tags("t").put("early", transaction.table("t", 3)));
    }
    Map<String, Consumer<Store>> changes =
        Map.of(
            "an insert that starts a merge",
            store -> Rows.insert(store, 100, 2),
            "a small insert that starts a merge",
            store -> Rows.insert(store, 100, 2),
            "an update",
            store ->
                Rows.commit(
                    store,
                    transaction ->
                        Rows.replace(
                            transaction, id -> id % 3 == 0, Rows.make(Rows.COLUMNS, 100, 40))),
            "an optimize and a vacuum",
            store -> {
              Rows.edit(store, TableEditor::optimize);
              store.vacuum(null, 1, Workers.serial());
            },
            "a replaced table",
            store ->
                Rows.commit(
                    store,
                    transaction -> {
                      transaction.drop("t");
                      transaction.createTable("t", Rows.COLUMNS);
                      Rows.insert(transaction, 7, 1);
                      transaction.tags("t").put("early", transaction.table("t"));
                    }));
    return changes.keySet().stream()
        .sorted()
        .flatMap(
            name ->
                Stream.of(Fault.values())
                    .map(
                        fault ->
                            DynamicTest.dynamicTest(
                                name + ", " + fault,
                                () ->
                                    failEachOperation(
                                        start, changes.get(name), fault, name.contains("small")))));
  }

  private void failEachOperation(Path start, Consumer<Store> change, Fault fault, boolean embeds)
      throws IOException {
    Path untroubled = copy(start);
    try (Store store = Rows.unsynced(untroubled)) {
      change.accept(store);
    }
    List<?> before = state(start);
    List<?> after = state(untroubled);
    Random random = new Random(1);
    for (int operation = 0; ; operation++) {
      Path database = copy(start);
      FaultyDisk disk = new FaultyDisk(fault, operation);
      disk.onLostLocks = () -> commitAndVacuumWithoutSeeingLocks(database);
      ErrorCode failure = null;
      try (Store store =
          embeds
              ? Store.open(new LocalObjectStore(database, disk))
              : Rows.withFiles(database, disk)) {
        change.accept(store);
      } catch (PlimsollException e) {
        failure = e.code();
        Set<ErrorCode> expected =
            switch (fault) {
              case ONCE, FULL, POWER_CUT -> Set.of(ErrorCode.IO, ErrorCode.COMMIT_UNKNOWN);
              case INTERRUPT -> Set.of(ErrorCode.CANCELLED);
              case FALSE_EEXIST -> Set.of();
              case LOST_LOCKS -> Set.of(ErrorCode.CONFLICT);
            };
        assertTrue(expected.contains(failure), "Operation " + operation + ": " + e);
      }
      Thread.interrupted();
      // The log and the data are different folders, so either may get ahead of the other.
      int way = operation % 3;
      if (fault == Fault.POWER_CUT || !disk.hasFailed()) {
        disk.cutPower(
            file ->
                way == 0
                    ? random.nextBoolean()
                    : file.getParent().endsWith(way == 1 ? "log" : "data"));
      }
      List<?> found = state(database);
      assertTrue(
          failure == ErrorCode.COMMIT_UNKNOWN
              ? found.equals(after) || found.equals(before)
              : found.equals(failure == null ? after : before),
          "Operation " + operation);
      try (Store store = Rows.unsynced(database)) {
        Rows.insert(store, 500, 1);
        store.vacuum(null, 1, Workers.serial());
      }
      DatabaseCheck check = DatabaseCheck.of(database);
      assertEquals(List.of(), check.problems());
      assertEquals(check.files(), Rows.files(database.resolve("data")).size());
      if (!disk.hasFailed()) {
        assertTrue(operation > (embeds ? 4 : 8));
        return;
      }
    }
  }

  /** A store that opens a new lock file sees none of the locks on the old one. */
  private static void commitAndVacuumWithoutSeeingLocks(Path database) {
    try {
      Files.delete(database.resolve("plimsoll.lock"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    try (Store other = Rows.unsynced(database)) {
      Rows.commit(other, transaction -> transaction.createTable("u", Rows.COLUMNS));
      Rows.commit(other, transaction -> transaction.createTable("v", Rows.COLUMNS));
      other.vacuum(null, 1, Workers.serial());
    }
  }

  @Test
  void aStoreWithoutLocksFindsTheHeadAndItsOldSnapshotExpires() {
    try (Store store = Rows.withFiles(folder)) {
      Rows.create(store);
      Rows.insert(store, 0, 1);
      try (Transaction reader = store.begin()) {
        Rows.commit(store, transaction -> Rows.replace(transaction, _ -> true, List.of()));
        store.files.retain(Set.of());
        commitAndVacuumWithoutSeeingLocks(folder);
        PlimsollException missing =
            assertThrows(PlimsollException.class, () -> Rows.read(reader.table("t")));
        assertEquals(
            ErrorCode.CONFLICT,
            assertThrows(PlimsollException.class, () -> reader.checkExpired(missing)).code());
      }
      try (Transaction transaction = store.begin()) {
        assertEquals(List.of("t", "u", "v"), transaction.names());
      }
    }
  }

  @Test
  void aCommittedTransactionNeverReportsAConflict() {
    try (Store store = Rows.withFiles(folder)) {
      Rows.create(store);
      try (Transaction writer = store.begin()) {
        Rows.insert(writer, 0, 1);
        writer.commit(Workers.serial());
        commitAndVacuumWithoutSeeingLocks(folder);
        assertDoesNotThrow(
            () ->
                writer.checkExpired(
                    new PlimsollException(ErrorCode.FILE_NOT_FOUND, "Rows to return are gone")));
      }
    }
  }

  @Test
  void raisingTheFenceRevokesACommitThatHasPassedItsCheck() {
    try (Store store = Rows.withFiles(folder)) {
      String commit = store.log.commitFile(2);
      assertThrows(
          PlimsollException.class,
          () -> store.folder.publish(commit, new byte[1], 0, () -> store.fence.raise(1)));
      assertFalse(store.folder.objects().exists(commit));
    }
  }

  @Test
  void vacuumAndDropTableFreeSpaceOnAFullDisk() throws IOException {
    try (Store store = Rows.withFiles(folder)) {
      Rows.create(store);
      Rows.insert(store, 0, 100);
      Rows.insert(store, 100, 100);
      Rows.edit(store, TableEditor::optimize);
    }
    try (Store store = Store.open(new LocalObjectStore(folder, new FaultyDisk(Fault.FULL, 0)))) {
      assertEquals(
          ErrorCode.IO,
          assertThrows(PlimsollException.class, () -> Rows.insert(store, 200, 1)).code());
      assertEquals(2, store.vacuum(null, 1, Workers.serial()));
      assertEquals(Rows.make(Rows.COLUMNS, 0, 200), Rows.read(store));
    }
    try (Store store = Store.open(new LocalObjectStore(folder, new FaultyDisk(Fault.FULL, 0)))) {
      Rows.commit(store, transaction -> transaction.drop("t"));
    }
    assertEquals(List.of(), Rows.files(folder.resolve("data")));
  }

  @Test
  void aDatabaseThatWasHalfCreatedOpensEmpty() throws IOException {
    for (int operation = 0; operation < 16; operation++) {
      Path database = folder.resolve("new" + operation);
      FaultyDisk disk = new FaultyDisk(Fault.POWER_CUT, operation);
      try {
        Store.open(new LocalObjectStore(database, disk)).close();
      } catch (PlimsollException e) {
        assertTrue(e.code() == ErrorCode.IO || e.code() == ErrorCode.COMMIT_UNKNOWN);
      }
      disk.cutPower(_ -> false);
      try (Store store = Rows.unsynced(database)) {
        Rows.create(store);
        assertEquals(List.of(), Rows.read(store));
      }
    }
  }

  private static List<?> state(Path database) {
    assertEquals(List.of(), DatabaseCheck.of(database).problems());
    try (Store store = Rows.unsynced(database);
        Transaction transaction = store.begin()) {
      return List.of(
          Rows.read(transaction.table("t")), Rows.read(transaction.taggedTable("t", "early")));
    }
  }

  private Path copy(Path database) throws IOException {
    Path copy = folder.resolve("copy" + copies++);
    for (Path file : Rows.files(database)) {
      Path target = copy.resolve(database.relativize(file));
      Files.createDirectories(target.getParent());
      if (file.endsWith("plimsoll.reserve")) {
        Files.copy(file, target);
      } else if (!file.endsWith("plimsoll.lock")) {
        Files.createLink(target, file);
      }
    }
    return copy;
  }
}
