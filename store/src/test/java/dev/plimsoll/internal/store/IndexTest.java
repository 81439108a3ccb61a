package dev.plimsoll.internal.store;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.columnar.ValueOrder;
import dev.plimsoll.internal.domain.Domain;
import dev.plimsoll.internal.domain.Key;
import dev.plimsoll.internal.domain.RowFilter;
import dev.plimsoll.internal.scan.BatchStream;
import dev.plimsoll.internal.scan.IndexUse;
import dev.plimsoll.internal.scan.ScanRequest;
import dev.plimsoll.internal.scan.Workers;
import dev.plimsoll.internal.store.index.IndexTypes;
import dev.plimsoll.internal.store.log.ColumnDefinition;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IndexTest {
  private static final List<ColumnDefinition> COLUMNS =
      Stream.of(
              DataType.BIGINT,
              DataType.DOUBLE,
              DataType.VARCHAR,
              DataType.BLOB,
              DataType.UBIGINT,
              DataType.decimal(38, 0),
              DataType.INTERVAL)
          .map(type -> Rows.column(type.id().name(), type))
          .toList();

  private final Store store = Store.temporary();

  @AfterEach
  void close() {
    store.close();
  }

  /** Each column is in order in one table, so that zones and blocks really are skipped. */
  @ParameterizedTest
  @ValueSource(strings = {"btree", "bitmap", "zonemap", "bloom"})
  void anIndexFindsEveryMatch(String kind) {
    Random random = new Random(IndexTypes.ALL.indexOf(IndexTypes.named(kind)));
    List<List<Value>> unsorted = Rows.make(COLUMNS, -4000, 9000);
    List<List<Value>> sorted =
        IntStream.range(0, COLUMNS.size())
            .mapToObj(
                column ->
                    unsorted.stream()
                        .map(row -> row.get(column))
                        .sorted((a, b) -> ValueOrder.compare(a.vector(), 0, b.vector(), 0))
                        .toList())
            .toList();
    List<List<Value>> rows =
        new ArrayList<>(
            IntStream.range(0, 9000)
                .mapToObj(row -> sorted.stream().map(column -> column.get(row)).toList())
                .toList());
    rows.addAll(unsorted.subList(0, 300));
    try (Transaction transaction = store.begin()) {
      transaction.createTable("t", COLUMNS);
      transaction.append("t", Rows.morsels(COLUMNS, rows), Workers.serial());
      COLUMNS.forEach(
          column ->
              transaction
                  .alter("t", Rows.THREADS)
                  .createIndex(column.name(), kind, List.of(column.name()), Map.of()));
      StoredTable table = transaction.table("t");
      long delivered = 0;
      for (int trial = 0; trial < 60; trial++) {
        RowFilter filter = Rows.randomFilter(COLUMNS, random);
        List<Long> expected = Rows.firstColumn(Rows.matching(rows, filter));
        ScanRequest request =
            Rows.request(table, filter, IndexUse.ALWAYS, trial % 2 == 0, 500)
                .with(List.of(0), () -> filter);
        List<Long> found = Rows.firstColumn(Rows.read(table, request));
        assertTrue(new HashSet<>(found).containsAll(expected), filter::toString);
        if (kind.equals("btree") || kind.equals("bitmap")) {
          assertEquals(expected, found);
        }
        assertTrue(kind.equals("bloom") || !request.report().notes().isEmpty());
        delivered += trial % 2 == 0 ? 0 : found.size();
      }
      assertTrue(delivered < 28L * rows.size());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"btree", "bitmap", "zonemap", "bloom"})
  void anIndexIsUsedWhenItIsCheaper(String kind) {
    Rows.create(store);
    Rows.insert(store, 0, 20_000);
    Rows.alter(store, table -> table.createIndex("i", kind, List.of("id"), Map.of()));
    List<String> named = List.of("index i (" + kind + " on id)");
    Domain point = Domain.anyOf(List.of(new Key.FixedWidth(12_345)));
    assertEquals(named, notes(point, IndexUse.AUTO));
    assertEquals(List.of(), notes(point, IndexUse.NEVER));
    assertEquals(List.of(), notes(point.otherValues(), IndexUse.AUTO));
    assertEquals(
        kind.equals("bloom") ? List.of() : named, notes(point.otherValues(), IndexUse.ALWAYS));
  }

  @Test
  void scatteredHitsComeInOneBatchWithoutDeletedRows() {
    Rows.create(store);
    Rows.alter(store, table -> table.createIndex("i", "btree", List.of("id"), Map.of()));
    Rows.insert(store, 0, 20_000);
    Rows.commit(store, transaction -> Rows.replace(transaction, id -> id == 3000, List.of()));
    RowFilter filter =
        new RowFilter.In(
            0,
            Domain.anyOf(
                LongStream.range(0, 20).mapToObj(i -> new Key.FixedWidth(1000 * i)).toList()));
    try (Transaction transaction = store.begin()) {
      StoredTable table = transaction.table("t");
      ScanRequest request = Rows.request(table, filter, IndexUse.AUTO, true, 2048);
      assertEquals(19, BatchStream.serial(table.scan(request)).next().size());
      assertEquals(Rows.matching(Rows.read(table), filter), Rows.read(table, request));
    }
  }

  @Test
  void statisticsSkipBlocksDespiteNan() {
    Rows.create(store);
    Rows.commit(
        store,
        transaction ->
            transaction.append(
                "t",
                Rows.morsels(Rows.COLUMNS, Rows.make(Rows.COLUMNS, 0, 20_000)),
                Workers.serial()));
    try (Transaction transaction = store.begin()) {
      StoredTable table = transaction.table("t");
      ScanRequest request =
          Rows.request(
              table,
              new RowFilter.In(0, Domain.anyOf(List.of(new Key.FixedWidth(9000)))),
              IndexUse.AUTO,
              true,
              2048);
      assertEquals(16_384, Rows.read(table, request).size());
      assertEquals(Map.of("blocks skipped by statistics", 1L), request.report().counts());
      assertEquals(
          Domain.between(new Key.FixedWidth(0), new Key.FixedWidth(19_999)), table.bounds(0));
      assertTrue(table.bounds(1).contains(Key.NAN) && table.bounds(1).hasNull());
    }
  }

  private List<String> notes(Domain domain, IndexUse use) {
    try (Transaction transaction = store.begin()) {
      ScanRequest request =
          Rows.request(transaction.table("t"), new RowFilter.In(0, domain), use, true, 2048);
      assertTrue(transaction.table("t").scan(request).count() > 0);
      return request.report().notes();
    }
  }
}
