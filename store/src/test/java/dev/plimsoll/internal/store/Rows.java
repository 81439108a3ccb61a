package dev.plimsoll.internal.store;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Int128;
import dev.plimsoll.internal.columnar.Interval;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.domain.Domain;
import dev.plimsoll.internal.domain.Key;
import dev.plimsoll.internal.domain.RowFilter;
import dev.plimsoll.internal.formats.io.FileOperations;
import dev.plimsoll.internal.formats.io.LocalObjectStore;
import dev.plimsoll.internal.formats.io.RemotePath;
import dev.plimsoll.internal.scan.BatchStream;
import dev.plimsoll.internal.scan.IndexUse;
import dev.plimsoll.internal.scan.MemorySource;
import dev.plimsoll.internal.scan.Morsels;
import dev.plimsoll.internal.scan.RowSource;
import dev.plimsoll.internal.scan.ScanReport;
import dev.plimsoll.internal.scan.ScanRequest;
import dev.plimsoll.internal.scan.Workers;
import dev.plimsoll.internal.store.file.Folder;
import dev.plimsoll.internal.store.fragment.DeletedRows;
import dev.plimsoll.internal.store.log.ColumnDefinition;
import dev.plimsoll.kernels.Comparison;
import dev.plimsoll.kernels.Kernels;
import dev.plimsoll.kernels.LaneOrder;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** StoredTable statements on rows of one shape, each a list of values, with the id first. */
final class Rows {
  static final Workers THREADS =
      new Workers(
          Executors.newCachedThreadPool(task -> Thread.ofPlatform().daemon().unstarted(task)), 3);
  static final List<ColumnDefinition> COLUMNS =
      List.of(
          column("id", DataType.BIGINT),
          column("x", DataType.DOUBLE),
          column("s", DataType.VARCHAR));
  private static final double[] FLOATS = {
    0.0,
    -0.0,
    Double.NaN,
    Double.longBitsToDouble(0xfff8_0000_0000_0042L),
    Double.POSITIVE_INFINITY,
    Double.NEGATIVE_INFINITY,
    Double.MIN_VALUE,
    1.5,
    -2
  };

  private Rows() {}

  static ColumnDefinition column(String name, DataType type) {
    return new ColumnDefinition(name, type, false, false);
  }

  /** Returns the value that a number stands for. One in eleven is NULL. */
  static Value value(DataType type, long number) {
    int pick = (int) (LaneOrder.mix(number) >>> 40);
    return number % 11 == 10
        ? Value.ofNull(type)
        : switch (type.id()) {
          case DOUBLE ->
              Value.of(pick % 2 == 0 ? FLOATS[pick % FLOATS.length] : pick % 1000 / 8.0 - 50);
          case VARCHAR ->
              Value.of(
                  "long common start ".repeat(pick % 3 * 2)
                      + "é".repeat(pick % 2)
                      + "\0".repeat(pick % 5 / 4)
                      + pick % 40);
          case DECIMAL ->
              Value.ofWide(type, Int128.product(pick % 9 - 4L, Long.MAX_VALUE - pick % 7));
          case INTERVAL -> Value.ofWide(type, new Interval(pick % 3 - 1, pick % 5 * 15, 0).pack());
          case BLOB ->
              Value.ofBytes(
                  type,
                  ("ÿ".repeat(pick % 4 * 33) + (pick % 6)).getBytes(StandardCharsets.ISO_8859_1));
          default -> Value.ofRaw(type, pick % 101 - 50L);
        };
  }

  static List<List<Value>> make(List<ColumnDefinition> columns, long firstId, int count) {
    return LongStream.range(firstId, firstId + count)
        .mapToObj(
            id ->
                Stream.concat(
                        Stream.of(Value.of(id)),
                        columns.stream().skip(1).map(column -> value(column.type(), id)))
                    .toList())
        .toList();
  }

  static Morsels morsels(List<ColumnDefinition> columns, List<List<Value>> rows) {
    List<Vector> vectors = new ArrayList<>();
    for (ColumnDefinition column : columns) {
      VectorBuilder builder = new VectorBuilder(column.type());
      rows.forEach(row -> builder.append(row.get(vectors.size()).vector(), 0));
      vectors.add(builder.build());
    }
    return MemorySource.morsels(rows.size(), vectors, 100, Kernels.best());
  }

  static void commit(Store store, Consumer<Transaction> change) {
    try (Transaction transaction = store.begin()) {
      try {
        change.accept(transaction);
      } catch (PlimsollException failure) {
        transaction.checkExpired(failure);
        throw failure;
      }
      transaction.commit(THREADS);
    }
  }

  static void alter(Store store, Consumer<SchemaEditor> change) {
    commit(store, transaction -> change.accept(transaction.alter("t", THREADS)));
  }

  static void edit(Store store, Consumer<TableEditor> change) {
    commit(store, transaction -> change.accept(transaction.edit("t", THREADS)));
  }

  static void create(Store store) {
    commit(store, transaction -> transaction.createTable("t", COLUMNS));
  }

  static void insert(Transaction transaction, long firstId, int count) {
    List<ColumnDefinition> columns = transaction.table("t").columns();
    transaction.append("t", morsels(columns, make(columns, firstId, count)), THREADS);
  }

  static void insert(Store store, long firstId, int count) {
    commit(store, transaction -> insert(transaction, firstId, count));
  }

  /** Deletes the rows whose ids pass a test, and appends others. */
  static void replace(Transaction transaction, LongPredicate test, List<List<Value>> added) {
    StoredTable table = transaction.table("t");
    DeletedRows deleted = new DeletedRows();
    for (List<Value> row :
        read(table, ScanRequest.of(List.of(0, ScanRequest.ROW_ID), RowFilter.all()))) {
      if (test.test(row.get(0).raw())) {
        assertTrue(deleted.add((FixedWidthVector) row.get(1).vector(), new long[] {1}));
      }
    }
    transaction.edit("t", THREADS).change("UPDATE", deleted, morsels(table.columns(), added));
  }

  static List<List<Value>> read(RowSource source, ScanRequest request) {
    List<List<Value>> rows = new ArrayList<>();
    BatchStream batches = BatchStream.serial(source.scan(request));
    for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
      Batch dense = batch.copy();
      IntStream.range(0, dense.size())
          .forEach(
              row ->
                  rows.add(dense.columns().stream().map(column -> Value.of(column, row)).toList()));
    }
    return rows;
  }

  static List<List<Value>> read(RowSource source) {
    return read(source, ScanRequest.everything(source));
  }

  static List<List<Value>> read(Store store) {
    try (Transaction transaction = store.begin()) {
      return read(transaction.table("t"));
    }
  }

  static List<Long> firstColumn(List<List<Value>> rows) {
    return rows.stream().map(row -> row.getFirst().raw()).toList();
  }

  static ScanRequest request(
      RowSource source, RowFilter filter, IndexUse indexUse, boolean statistics, int batchRows) {
    return new ScanRequest(
        ScanRequest.everything(source).columns(),
        () -> filter,
        batchRows,
        statistics,
        indexUse,
        Kernels.best(),
        new ScanReport());
  }

  static List<List<Value>> matching(List<List<Value>> rows, RowFilter filter) {
    return rows.stream()
        .filter(
            row ->
                filter.mayMatch(
                    (column, domain) ->
                        row.get(column).isNull()
                            ? domain.hasNull()
                            : domain.contains(Key.of(row.get(column)))))
        .toList();
  }

  /** Returns a comparison, a list or a NULL test on one column, or a few of those joined. */
  static RowFilter randomFilter(List<ColumnDefinition> columns, Random random) {
    if (random.nextInt(4) == 0) {
      List<RowFilter> terms = List.of(randomFilter(columns, random), randomFilter(columns, random));
      return random.nextBoolean() ? new RowFilter.And(terms) : new RowFilter.Or(terms);
    }
    int column = random.nextInt(columns.size());
    List<Key> keys =
        random
            .longs(3, 0, 300)
            .mapToObj(number -> Key.of(value(columns.get(column).type(), number * 11)))
            .toList();
    return new RowFilter.In(
        column,
        switch (random.nextInt(5)) {
          case 0 -> Domain.ONLY_NULL;
          case 1 -> Domain.anyOf(keys).withNull(random.nextBoolean());
          case 2 -> Domain.between(keys.get(0), keys.get(1));
          default -> Domain.compare(Comparison.values()[random.nextInt(6)], keys.getFirst());
        });
  }

  static List<Path> files(Path folder) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(Files::isRegularFile).sorted().toList();
    }
  }

  static Store unsynced(Path folder) {
    return folder instanceof RemotePath
        ? Store.open(folder)
        : Store.open(new LocalObjectStore(folder, FileOperations.system(false)));
  }

  /** Opens a store that embeds no file in its log, however small. */
  static Store withFiles(Path folder, FileOperations disk) {
    return new Store(
        new Folder(Folder.open(new LocalObjectStore(folder, disk), true).objects(), 0));
  }

  static Store withFiles(Path folder) {
    return withFiles(folder, FileOperations.system(false));
  }
}
