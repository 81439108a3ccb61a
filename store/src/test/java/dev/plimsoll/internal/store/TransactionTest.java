package dev.plimsoll.internal.store;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.scan.Workers;
import dev.plimsoll.internal.store.log.StoredQuery;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TransactionTest {
  @TempDir Path folder;
  private Store store;

  @BeforeEach
  void open() {
    store = Rows.withFiles(folder);
    Rows.create(store);
    Rows.insert(store, 0, 3);
  }

  @AfterEach
  void close() {
    store.close();
  }

  private List<Long> ids() {
    return Rows.firstColumn(Rows.read(store));
  }

  private void race(Consumer<Transaction> loser, Consumer<Transaction> winner) {
    Rows.commit(
        store,
        transaction -> {
          loser.accept(transaction);
          Rows.commit(store, winner);
        });
  }

  private void assertConflict(Consumer<Transaction> loser, Consumer<Transaction> winner) {
    assertEquals(
        ErrorCode.CONFLICT,
        assertThrows(PlimsollException.class, () -> race(loser, winner)).code());
  }

  private static Consumer<Transaction> insert(long id) {
    return transaction -> Rows.insert(transaction, id, 1);
  }

  private static Consumer<Transaction> delete(long id) {
    return transaction -> Rows.replace(transaction, other -> other == id, List.of());
  }

  private static Consumer<Transaction> alter(Consumer<SchemaEditor> change) {
    return transaction -> change.accept(transaction.alter("t", Rows.THREADS));
  }

  private static Consumer<Transaction> edit(Consumer<TableEditor> change) {
    return transaction -> change.accept(transaction.edit("t", Rows.THREADS));
  }

  @Test
  void aTableLockLastsOnlyWhileItsHolderRuns() throws Exception {
    try (Transaction holder = store.begin();
        TableLock running = holder.lock("other")) {
      running.acquire(Rows.THREADS);
      // Nothing renews this lease, as in a frozen process.
      assertNotNull(store.locks.tryLease("t"));
      CompletableFuture.runAsync(() -> Rows.insert(store, 3, 1)).get(5, TimeUnit.MINUTES);
      assertEquals(List.of(0L, 1L, 2L, 3L), ids());
      // A pause of this JVM may have ended the other lease too.
      running.acquire(Rows.THREADS);
      assertTrue(CompletableFuture.supplyAsync(() -> store.locks.mustWaitFor("other")).get());
    }
    assertFalse(CompletableFuture.supplyAsync(() -> store.locks.mustWaitFor("other")).get());
  }

  @Test
  void damageThatVacuumFindsIsNoConflict() {
    Transaction statement = store.begin();
    statement.close();
    store.vacuum(null, 1, Rows.THREADS);
    assertDoesNotThrow(
        () -> statement.checkExpired(new PlimsollException(ErrorCode.FILE_DAMAGED, "damaged")));
  }

  @Test
  void appendsGoWithOtherChanges() {
    race(insert(4), insert(3));
    race(delete(1), insert(5));
    race(insert(6), delete(0));
    race(edit(TableEditor::optimize), insert(7));
    race(insert(8), edit(TableEditor::optimize));
    race(alter(table -> table.createIndex("a", "btree", List.of("id"), Map.of())), insert(9));
    race(insert(10), alter(table -> table.createIndex("b", "bloom", List.of("x"), Map.of())));
    assertEquals(LongStream.rangeClosed(2, 10).boxed().toList(), ids());
    try (Transaction transaction = store.begin()) {
      assertEquals(16, transaction.table("t").version());
      transaction
          .state("t")
          .fragments()
          .forEach(fragment -> assertEquals(2, fragment.indexes().size()));
    }
  }

  @Test
  void conflictingChangesFailAndChangeNothing() {
    assertConflict(delete(1), delete(1));
    assertConflict(edit(TableEditor::optimize), delete(2));

    assertConflict(insert(9), alter(table -> table.dropColumn("s")));
    assertConflict(alter(table -> table.dropColumn("x")), insert(3));
    assertConflict(
        transaction -> transaction.createTable("u", Rows.COLUMNS),
        transaction -> transaction.putQuery(new StoredQuery("U", false, "SELECT 1")));
    assertEquals(List.of(0L, 3L), ids());
    assertConflict(insert(9), transaction -> transaction.drop("t"));
  }

  @Test
  void aRestoredColumnIsNotLostToAMergeThatDroppedIt() {
    IntStream.range(0, 6).forEach(i -> Rows.insert(store, 3 + 3L * i, 3));
    Rows.alter(store, table -> table.dropColumn("s"));
    assertConflict(
        transaction -> transaction.edit("t", Rows.THREADS).restore(transaction.table("t", 8)),
        transaction -> Rows.insert(transaction, 21, 3));
  }

  @Test
  void threadsThatRetryLoseNoUpdate() {
    Rows.commit(store, transaction -> Rows.replace(transaction, id -> id > 0, List.of()));
    Rows.THREADS.forEach(
        90,
        (_, task) -> {
          while (task % 10 != 0) {
            try {
              Rows.commit(
                  store,
                  transaction ->
                      Rows.replace(
                          transaction,
                          _ -> true,
                          Rows.make(
                              Rows.COLUMNS,
                              Rows.firstColumn(Rows.read(transaction.table("t"))).getFirst() + 1,
                              1)));
              return;
            } catch (PlimsollException e) {
              assertEquals(ErrorCode.CONFLICT, e.code(), e.getMessage());
            }
          }
          store.vacuum("t", 1, Workers.serial());
        });
    assertEquals(List.of(81L), ids());
  }

  @Test
  void vacuumSparesWhatIsBeingRead() throws IOException {
    Rows.commit(
        store, transaction -> Rows.replace(transaction, _ -> true, Rows.make(Rows.COLUMNS, 5, 1)));
    try (Store other = Rows.unsynced(folder);
        Transaction reader = other.begin()) {
      StoredTable past = reader.table("t", 2);
      Rows.commit(store, delete(5));
      assertEquals(0, store.vacuum("t", 1, Workers.serial()));
      assertEquals(List.of(0L, 1L, 2L), Rows.firstColumn(Rows.read(past)));
      assertEquals(List.of(5L), Rows.firstColumn(Rows.read(reader.table("t"))));
    }
    assertEquals(2, store.vacuum("t", 1, Workers.serial()));
    assertEquals(2, Rows.files(folder.resolve("log")).size());
  }

  @Test
  void anIdleStoreFindsTheHeadAfterAnotherHasVacuumed() {
    Rows.commit(store, transaction -> transaction.tags("t").put("kept", transaction.table("t")));
    try (Store other = Rows.unsynced(folder)) {
      Rows.insert(other, 3, 1);
      Rows.insert(other, 4, 1);
      other.vacuum(null, 1, Workers.serial());
    }
    Rows.insert(store, 5, 1);
    assertEquals(List.of(0L, 1L, 2L, 3L, 4L, 5L), ids());
  }

  @Test
  void rollingBackAndDroppingLeaveNoFiles() throws IOException {
    try (Transaction transaction = store.begin()) {
      Rows.insert(transaction, 3, 1);
    }
    assertEquals(1, Rows.files(folder.resolve("data")).size());
    Rows.commit(store, transaction -> transaction.drop("t"));
    assertEquals(List.of(), Rows.files(folder.resolve("data")));
  }

  /**
   * What makes a commit or a scan slower is the size of the commit and the number of fragments, so
   * those are what is bounded.
   */
  @Test
  void tenThousandInsertsLeaveFewFragmentsAndSmallCommits() throws IOException {
    store.close();
    store = Rows.unsynced(folder);
    for (int id = 3; id < 10_000; id++) {
      Rows.insert(store, id, 1);
      assertTrue(store.latest().tables().getFirst().fragments().size() < 40);
    }
    assertEquals(Rows.make(Rows.COLUMNS, 0, 10_000), Rows.read(store));
    long bytes = 0;
    for (Path file : Rows.files(folder.resolve("log"))) {
      assertTrue(Files.size(file) < (file.toString().endsWith(".commit") ? 10_000 : 60_000));
      bytes += Files.size(file);
    }
    assertTrue(bytes < 10_000 * 1000, bytes + " bytes");
    assertTrue(Rows.files(folder.resolve("data")).size() < 100);
    try (Transaction transaction = store.begin()) {
      assertEquals(5001, transaction.table("t", 5000).estimatedRows());
    }
  }
}
