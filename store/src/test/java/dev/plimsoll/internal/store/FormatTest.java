package dev.plimsoll.internal.store;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.domain.Domain;
import dev.plimsoll.internal.domain.Key;
import dev.plimsoll.internal.domain.RowFilter;
import dev.plimsoll.internal.scan.BatchStream;
import dev.plimsoll.internal.scan.IndexUse;
import dev.plimsoll.internal.scan.ScanRequest;
import dev.plimsoll.internal.scan.Workers;
import dev.plimsoll.internal.store.index.IndexType;
import dev.plimsoll.internal.store.index.IndexTypes;
import dev.plimsoll.internal.store.log.ColumnDefinition;
import dev.plimsoll.internal.store.log.IndexDefinition;
import dev.plimsoll.internal.store.log.TableState;
import dev.plimsoll.internal.store.log.TableStateCodec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FormatTest {
  @TempDir Path folder;

  @Test
  void stringsThatOutgrowTheirDictionaryKeepTheirOrder() {
    List<ColumnDefinition> columns = List.of(Rows.column("s", DataType.VARCHAR));
    List<List<Value>> rows =
        IntStream.range(0, 70_000)
            .mapToObj(row -> List.of(Value.of("v" + (row < 9000 ? 0 : row))))
            .toList();
    try (Store store = Store.temporary();
        Transaction transaction = store.begin()) {
      transaction.createTable("t", columns);
      transaction.append("t", Rows.morsels(columns, rows), Workers.serial());

      transaction.append("t", Rows.morsels(columns, rows), Rows.THREADS);
      assertEquals(
          Stream.of(rows, rows).flatMap(List::stream).toList(), Rows.read(transaction.table("t")));
    }
  }

  private void fill() {
    try (Store store = Rows.withFiles(folder)) {
      Rows.create(store);
      Rows.insert(store, 0, 4000);
      Rows.commit(
          store,
          transaction -> {
            IndexTypes.ALL.stream()
                .map(IndexType::name)
                .filter(kind -> !kind.equals("vector"))
                .forEach(
                    kind ->
                        transaction
                            .alter("t", Rows.THREADS)
                            .createIndex(kind, kind, List.of("x"), Map.of()));
            Rows.replace(transaction, id -> id % 5 == 0, List.of());
          });
      store.vacuum(null, 2, Workers.serial());
      Rows.insert(store, 4000, 1);
    }
  }

  private List<List<Value>> lookUp() {
    try (Store store = Rows.unsynced(folder);
        Transaction transaction = store.begin()) {
      StoredTable table = transaction.table("t");
      RowFilter filter = new RowFilter.In(1, Domain.anyOf(List.of(Key.of(Value.of(1.5)))));
      return Rows.matching(
          Rows.read(table, Rows.request(table, filter, IndexUse.ALWAYS, true, 2048)), filter);
    }
  }

  @Test
  void damageIsFoundAndIsNeverAWrongAnswer() throws IOException {
    fill();
    List<List<Value>> expected = lookUp();
    Random random = new Random(3);
    for (Path file : Rows.files(folder)) {
      byte[] good = Files.readAllBytes(file);
      for (int trial = 0;
          trial < 9
              && good.length > 0
              && !file.endsWith("plimsoll.lock")
              && !file.endsWith("plimsoll.reserve");
          trial++) {
        byte[] bad = Arrays.copyOf(good, trial == 0 ? good.length / 2 : good.length);
        bad[trial == 1 ? 0 : trial == 2 ? bad.length - 1 : random.nextInt(bad.length)] ^=
            (byte) 0x40;
        Files.write(file, bad);
        List<String> problems = DatabaseCheck.of(folder).problems();
        assertTrue(
            problems.size() == 1 && problems.getFirst().contains(file.getFileName().toString()),
            file + " " + problems);
        try {
          assertEquals(expected, lookUp());
        } catch (PlimsollException e) {
          assertEquals(ErrorCode.FILE_DAMAGED, e.code());
        }
      }
      Files.write(file, good);
    }
  }

  @Test
  void aMissingFileIsDamage() throws IOException {
    fill();
    for (Path file :
        Stream.concat(
                Rows.files(folder.resolve("data")).stream(),
                Stream.of(
                    folder.resolve("plimsoll.format"), folder.resolve("log/000000000002.commit")))
            .toList()) {
      Path away = Files.move(file, folder.resolve("away"));
      assertEquals(1, DatabaseCheck.of(folder).problems().size(), file.toString());
      Files.move(away, file);
    }
  }

  @Test
  void losingTheNewestCommitIsDamageUntilItIsAccepted() throws IOException {
    try (Store store = Rows.unsynced(folder)) {
      Rows.create(store);
      Rows.insert(store, 0, 1);
      Rows.insert(store, 1, 1);
    }
    Files.delete(folder.resolve("log/000000000003.commit"));
    assertTrue(
        DatabaseCheck.of(folder)
            .problems()
            .getFirst()
            .contains("ends at commit 2, but commit 3 was made"));
    try (Store store = Rows.unsynced(folder)) {
      assertEquals(
          ErrorCode.FILE_DAMAGED, assertThrows(PlimsollException.class, store::begin).code());
    }
    Files.delete(folder.resolve("plimsoll.lock"));
    try (Store store = Rows.unsynced(folder)) {
      assertEquals(List.of(0L), Rows.firstColumn(Rows.read(store)));
    }
  }

  @Test
  void theLogHoldsAnIndexWithOptionsAndSeveralColumns() {
    try (Store store = Store.temporary()) {
      Rows.create(store);
      TableState table =
          store
              .latest()
              .tables()
              .getFirst()
              .withIndexes(
                  List.of(
                      new IndexDefinition(7, "i", "other", List.of(2, 0), Map.of("bits", "8"))));
      assertEquals(table, TableStateCodec.decode(TableStateCodec.encode(table), store.folder));
    }
  }

  @Test
  void aNewerFormatIsRefusedByName() throws IOException {
    Files.writeString(folder.resolve("plimsoll.format"), "Plimsoll database format 3\n");
    assertTrue(
        assertThrows(PlimsollException.class, () -> Store.open(folder))
            .getMessage()
            .contains("format version 3"));
  }

  @Test
  void noNameReachesOutsideTheFolder() throws IOException {
    Path database = folder.resolve("a/b");
    String name = "../../\0escaped";
    try (Store store = Store.open(database)) {
      Rows.commit(
          store,
          transaction -> {
            transaction.createTable(name, List.of(Rows.column(name, DataType.BIGINT)));
            transaction.append(
                name,
                Rows.morsels(Rows.COLUMNS.subList(0, 1), List.of(List.of(Value.of(1)))),
                Rows.THREADS);
            transaction
                .alter(name, Rows.THREADS)
                .createIndex(name, "btree", List.of(name), Map.of());
          });
    }
    assertTrue(
        Rows.files(folder).stream()
            .allMatch(file -> file.startsWith(database) && !file.toString().contains("escaped")));
    try (Store store = Store.open(database);
        Transaction transaction = store.begin()) {
      assertEquals(List.of(name), transaction.names());
    }
  }

  @Test
  void closingReleasesMappingsAndRemovesATemporaryFolder() {
    Store store = Store.temporary();
    Rows.create(store);
    Rows.insert(store, 0, 100_000);
    StoredTable table = store.begin().table("t");
    Batch unread = BatchStream.serial(table.scan(ScanRequest.everything(table))).next();
    store.close();
    assertEquals(
        ErrorCode.CLOSED, assertThrows(PlimsollException.class, () -> unread.column(0)).code());
    assertFalse(Files.exists(Path.of(store.folder.location())));
  }
}
