package dev.plimsoll.internal.spark.read;

import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.domain.RowFilter;
import dev.plimsoll.internal.spark.type.SparkTypes;
import dev.plimsoll.internal.store.Store;
import dev.plimsoll.internal.store.StoredTable;
import dev.plimsoll.internal.store.Transaction;
import dev.plimsoll.internal.store.log.FragmentEntry;
import java.lang.ref.Cleaner;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * One version of a table, kept from VACUUM for as long as this object can be reached. Spark never
 * says that a DataFrame is done with, and may run it again at any time.
 */
public final class PinnedVersion implements ScanInput {
  private static final Cleaner CLEANER = Cleaner.create();

  private final Transaction transaction;
  private final StoredTable table;

  private PinnedVersion(Transaction transaction, StoredTable table) {
    this.transaction = transaction;
    this.table = table;
  }

  /** Pins a version, by number or by tag, or else the latest. Fails if there is none. */
  public static PinnedVersion open(Path database, String name, @Nullable String version) {
    return pin(
        database,
        transaction ->
            version == null
                ? transaction.table(name, transaction.state(name).version().number())
                : version.matches("-?\\d{1,18}")
                    ? transaction.table(name, Long.parseLong(version))
                    : transaction.taggedTable(name, version));
  }

  /** Pins the version that was the latest at a time, in microseconds since 1970. */
  public static PinnedVersion asOf(Path database, String name, long micros) {
    return pin(database, transaction -> transaction.tableAsOf(name, micros));
  }

  private static PinnedVersion pin(Path database, Function<Transaction, StoredTable> version) {
    Store store = Store.openExisting(database);
    try {
      Transaction transaction = store.begin();
      PinnedVersion pinned = new PinnedVersion(transaction, version.apply(transaction));
      CLEANER.register(pinned, store::close);
      return pinned;
    } catch (RuntimeException failure) {
      store.close();
      throw failure;
    }
  }

  public StoredTable table() {
    return table;
  }

  @Override
  public String name() {
    return table.describe();
  }

  @Override
  public List<Field> fields() {
    return table.fields();
  }

  @Override
  public StructType schema() {
    return DataTypes.createStructType(
        table.columns().stream()
            .map(
                column ->
                    SparkTypes.column(new Field(column.name(), column.type()), !column.notNull()))
            .toList());
  }

  @Override
  public long[] unitRows() {
    return table.state().fragments().stream().mapToLong(FragmentEntry::liveRows).toArray();
  }

  @Override
  public boolean mayMatch(int unit, RowFilter filter) {
    return table.mayMatch(unit, filter);
  }

  @Override
  public List<TaskInput> pieces(int from, int to) {
    return List.of(
        new TableTaskInput(
            transaction.split(table.state(), table.state().fragments().subList(from, to))));
  }
}
