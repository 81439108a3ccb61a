package dev.plimsoll.internal.store;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.domain.RowFilter;
import dev.plimsoll.internal.formats.io.Locations;
import dev.plimsoll.internal.scan.IndexUse;
import dev.plimsoll.internal.store.index.IndexTypes;
import dev.plimsoll.internal.store.log.ColumnDefinition;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random changes, compactions and reopenings, against lists in memory. */
class ModelTest {
  private static final List<DataType> TYPES =
      List.of(
          DataType.DOUBLE,
          DataType.VARCHAR,
          DataType.BLOB,
          DataType.UBIGINT,
          DataType.SMALLINT,
          DataType.decimal(38, 2),
          DataType.INTERVAL);

  private record Content(List<ColumnDefinition> columns, List<List<Value>> rows) {
    Content withRows(Stream<List<Value>> others) {
      return new Content(columns, others.toList());
    }
  }

  @TempDir Path folder;
  private final TreeMap<Long, Content> versions = new TreeMap<>();
  private final Map<String, Long> tags = new HashMap<>();
  private Random random;
  private Store store;
  private long nextId;

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void theStoreAgreesWithTheModel(int seed) {
    random = new Random(seed);
    String bucket = System.getProperty("plimsoll.bucket");
    folder = bucket == null ? folder : Locations.path(bucket + "/" + UUID.randomUUID());
    store = Rows.unsynced(folder);
    Rows.create(store);
    versions.put(1L, new Content(Rows.COLUMNS, List.of()));
    for (int step = 0; step < 220; step++) {
      switch (random.nextInt(24)) {
        case 0 -> {
          store.close();
          store = Rows.unsynced(folder);
        }
        case 1 -> vacuum(1 + random.nextInt(6));
        case 2 -> {
          String tag = "tag" + random.nextInt(3);
          tags.put(tag, anyVersion());
          Rows.commit(
              store,
              transaction -> transaction.tags("t").put(tag, transaction.table("t", tags.get(tag))));
          // A version that only the moved tag kept goes with it.
          vacuum(Integer.MAX_VALUE);
        }
        default -> transact();
      }
      compare(versions.lastKey());
      compare(anyVersion());
    }
    assertEquals(List.of(), DatabaseCheck.of(folder).problems());
    store.close();
  }

  private long oldest = 1;

  private void vacuum(int retained) {
    store.vacuum("t", retained, Rows.THREADS);
    oldest = Math.max(oldest, versions.lastKey() - retained + 1);
    versions.headMap(oldest).keySet().retainAll(tags.values());
    try (Transaction transaction = store.begin()) {
      assertEquals(
          List.copyOf(versions.keySet()), Rows.firstColumn(Rows.read(transaction.versions("t"))));
      if (!versions.containsKey(oldest - 1)) {
        assertThrows(PlimsollException.class, () -> transaction.table("t", oldest - 1));
      }
    }
  }

  private long anyVersion() {
    return List.copyOf(versions.keySet()).get(random.nextInt(versions.size()));
  }

  private void transact() {
    try (Transaction transaction = store.begin()) {
      Content content = versions.lastEntry().getValue();
      for (int changes = random.nextInt(8) == 0 ? 12 : 1; changes > 0; changes--) {
        content = change(transaction, content);
      }
      assertEquals(content.rows, Rows.read(transaction.table("t")));
      if (random.nextInt(10) > 0) {
        transaction.commit(Rows.THREADS);
        versions.put(versions.lastKey() + 1, content);
      }
    }
  }

  private Content change(Transaction transaction, Content content) {
    TableEditor editor = transaction.edit("t", Rows.THREADS);
    SchemaEditor schema = transaction.alter("t", Rows.THREADS);
    List<ColumnDefinition> columns = new ArrayList<>(content.columns);
    List<List<Value>> added =
        Rows.make(columns, nextId, random.nextInt(6) == 0 ? random.nextInt(150) : 1);
    nextId += added.size() + 1;
    int column = random.nextInt(columns.size());
    int kind = random.nextInt(30);
    if (kind < 5) {
      long divisor = 1L + random.nextInt(7);
      Rows.replace(transaction, id -> id % divisor == 0, added);
      return content.withRows(
          Stream.concat(
              content.rows.stream().filter(row -> row.getFirst().raw() % divisor != 0),
              added.stream()));
    } else if (kind == 5) {
      editor.optimize();
    } else if (kind == 6) {
      long version = anyVersion();
      editor.restore(transaction.table("t", version));
      return versions.get(version);
    } else if (kind < 9) {
      columns.add(Rows.column("c" + nextId, TYPES.get(random.nextInt(TYPES.size()))));
      schema.addColumn(columns.getLast());
      return new Content(
          columns,
          content.rows.stream()
              .map(
                  row ->
                      Stream.concat(row.stream(), Stream.of(Value.ofNull(columns.getLast().type())))
                          .toList())
              .toList());
    } else if (kind == 9 && column > 0) {
      schema.dropColumn(columns.remove(column).name());
      return new Content(
          columns,
          content.rows.stream()
              .map(
                  row ->
                      IntStream.range(0, row.size())
                          .filter(i -> i != column)
                          .mapToObj(row::get)
                          .toList())
              .toList());
    } else if (kind == 10) {
      schema.renameColumn(
          columns.set(column, Rows.column("r" + nextId, columns.get(column).type())).name(),
          "r" + nextId);
      return new Content(columns, content.rows);
    } else if (kind < 14) {
      String index = IndexTypes.ALL.get(random.nextInt(4)).name();
      schema.dropIndex(index);
      schema.createIndex(index, index, List.of(columns.get(column).name()), Map.of());
    } else {
      editor.append(Rows.morsels(columns, added));
      return content.withRows(Stream.concat(content.rows.stream(), added.stream()));
    }
    return content;
  }

  private void compare(long version) {
    Content expected = versions.get(version);
    try (Transaction transaction = store.begin()) {
      StoredTable table = transaction.table("t", version);
      assertEquals(expected.columns, table.columns());
      assertEquals(expected.rows.size(), table.estimatedRows());
      assertEquals(expected.rows, Rows.read(table));
      RowFilter filter = Rows.randomFilter(expected.columns, random);
      assertEquals(
          Rows.matching(expected.rows, filter),
          Rows.matching(
              Rows.read(
                  table,
                  Rows.request(table, filter, IndexUse.ALWAYS, true, 1 + random.nextInt(90))),
              filter));
    }
  }
}
