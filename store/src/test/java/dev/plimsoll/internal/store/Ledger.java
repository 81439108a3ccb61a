package dev.plimsoll.internal.store;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.domain.Domain;
import dev.plimsoll.internal.domain.Key;
import dev.plimsoll.internal.domain.RowFilter;
import dev.plimsoll.internal.scan.BatchStream;
import dev.plimsoll.internal.scan.IndexUse;
import dev.plimsoll.internal.scan.ScanRequest;
import dev.plimsoll.internal.scan.Workers;
import dev.plimsoll.internal.store.log.ColumnDefinition;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The soak's two tables. Each transaction changes the rows of {@code t} and notes that in {@code
 * ledger}, so a snapshot holds only whole commits exactly if the two agree.
 */
final class Ledger {
  private static final int ROWS_PER_ENTRY = 8;
  private static final int USUAL_ENTRIES = 20;

  /** An entry's id if its rows were added, and the negated id if they were deleted. */
  private static final List<ColumnDefinition> COLUMNS =
      List.of(Rows.column("entry", DataType.BIGINT));

  private static final RowFilter ZEROS =
      new RowFilter.In(1, Domain.anyOf(List.of(Key.of(Value.of(0.0)))));

  private Ledger() {}

  static void create(Store store) {
    Rows.commit(
        store,
        transaction -> {
          transaction.createTable("t", Rows.COLUMNS);
          transaction.createTable("ledger", COLUMNS);
          transaction
              .alter("t", Workers.serial())
              .createIndex("i", "btree", List.of("x"), Map.of());
        });
  }

  /** Commits the rows of a new entry, and if {@code replaces} also deletes those of some others. */
  static void add(Store store, long id, boolean replaces) {
    Rows.commit(
        store,
        transaction -> {
          Set<Long> noted = new HashSet<>(Set.of(id));
          if (replaces) {
            List<Long> entries =
                ids(transaction.table("t")).stream()
                    .map(row -> row / ROWS_PER_ENTRY)
                    .distinct()
                    .collect(Collectors.toList());
            Collections.shuffle(entries, new Random(id));
            entries.stream()
                .limit(1 + entries.size() / USUAL_ENTRIES)
                .forEach(entry -> noted.add(-entry));
            Rows.replace(transaction, row -> noted.contains(-(row / ROWS_PER_ENTRY)), rows(id));
          } else {
            Rows.insert(transaction, id * ROWS_PER_ENTRY, ROWS_PER_ENTRY);
          }
          transaction.append(
              "ledger",
              Rows.morsels(COLUMNS, noted.stream().map(entry -> List.of(Value.of(entry))).toList()),
              Workers.serial());
        });
  }

  /**
   * Checks that a snapshot's tables and index agree, and returns the ids of all transactions in it.
   */
  static Set<Long> verify(Transaction transaction) {
    List<Long> entries = ids(transaction.table("ledger"));
    Set<Long> noted = new HashSet<>(entries);
    assertEquals(entries.size(), noted.size(), "An entry was added or deleted twice");
    StoredTable table = transaction.table("t");
    List<List<Value>> rows = Rows.read(table);
    assertEquals(
        entries.stream()
            .filter(id -> id > 0 && !noted.contains(-id))
            .sorted()
            .flatMap(id -> rows(id).stream())
            .toList(),
        rows.stream().sorted(Comparator.comparingLong(row -> row.getFirst().raw())).toList(),
        "The snapshot holds part of a commit");
    assertEquals(
        Rows.matching(rows, ZEROS),
        Rows.matching(
            Rows.read(table, Rows.request(table, ZEROS, IndexUse.ALWAYS, true, 2048)), ZEROS));
    noted.removeIf(id -> id < 0);
    return noted;
  }

  private static List<List<Value>> rows(long id) {
    return Rows.make(Rows.COLUMNS, id * ROWS_PER_ENTRY, ROWS_PER_ENTRY);
  }

  private static List<Long> ids(StoredTable table) {
    List<Long> ids = new ArrayList<>();
    BatchStream batches =
        BatchStream.serial(table.scan(ScanRequest.of(List.of(0), RowFilter.all())));
    for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
      Batch dense = batch.copy();
      Arrays.stream(((FixedWidthVector) dense.column(0)).longs(), 0, dense.size())
          .forEach(ids::add);
    }
    return ids;
  }
}
