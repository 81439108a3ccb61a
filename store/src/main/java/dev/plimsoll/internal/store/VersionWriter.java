package dev.plimsoll.internal.store;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.scan.Workers;
import dev.plimsoll.internal.store.file.FileCache;
import dev.plimsoll.internal.store.fragment.Fragment;
import dev.plimsoll.internal.store.index.IndexBuilder;
import dev.plimsoll.internal.store.index.KeyCheck;
import dev.plimsoll.internal.store.log.FragmentEntry;
import dev.plimsoll.internal.store.log.IndexDefinition;
import dev.plimsoll.internal.store.log.Snapshot;
import dev.plimsoll.internal.store.log.StoredColumn;
import dev.plimsoll.internal.store.log.TableState;
import dev.plimsoll.internal.store.log.TableVersion;
import dev.plimsoll.kernels.Kernels;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Puts new versions of one table in a transaction, with their indexes built. */
record VersionWriter(Transaction transaction, String name, FileCache cache, Workers workers) {
  /** What a new version does to the rows of the one before. */
  enum Effect {
    /** It only adds rows, or arranges them. */
    KEEPS,
    DELETES,
    /** Rows cannot be followed through it. */
    REPLACES
  }

  static final String OPTIMIZE = "OPTIMIZE";

  TableState table() {
    return transaction.state(name);
  }

  void put(TableState table, String operation, Effect effect) {
    transaction.put(
        IndexBuilder.complete(
            asNewVersion(transaction.base(), table, operation, effect),
            transaction.files(),
            workers));
  }

  /** Puts a version once some of its keys have been checked over all its rows. */
  void putChecked(
      TableState table, Predicate<IndexDefinition> unchecked, String operation, Effect effect) {
    TableState indexed = IndexBuilder.complete(table, transaction.files(), workers);
    indexed.keys().stream()
        .filter(unchecked)
        .forEach(key -> requireDistinct(indexed, key, indexed.fragments(), List.of()));
    put(indexed, operation, effect);
  }

  void requireDistinct(
      TableState table,
      IndexDefinition key,
      List<FragmentEntry> fresh,
      List<FragmentEntry> others) {
    transaction.hold(table.withFragments(fresh));
    KeyCheck.Duplicate found = KeyCheck.find(table, key, fresh, others, true, cache, workers);
    if (found != null) {
      String values =
          table.columnsOf(key).stream()
              .map(column -> describe(column, found))
              .collect(Collectors.joining(", "));
      throw new PlimsollException(
          ErrorCode.DUPLICATE_KEY,
          "Duplicate key ("
              + values
              + ") violates the "
              + (key.role() == IndexDefinition.Role.PRIMARY_KEY ? "primary key " : "unique key ")
              + Names.quote(key.name())
              + " of the table "
              + Names.quote(name));
    }
  }

  private String describe(StoredColumn column, KeyCheck.Duplicate place) {
    Fragment fragment = Fragment.of(place.fragment(), cache);
    return TableEditor.describe(
        column,
        fragment
            .column(column)
            .read(
                fragment.blockOf(place.row()), place.row(), 1, null, new Workspace(Kernels.best())),
        0);
  }

  /** All of a transaction's changes to a table make one version. */
  static TableState asNewVersion(Snapshot base, TableState table, String operation, Effect effect) {
    TableState committed = base.table(table.id());
    TableVersion version = table.version();
    if (committed == null) {
      return table;
    }
    long number = committed.version().number() + 1;
    String all =
        version.number() < number
            ? operation
            : version.operation().contains(operation)
                ? version.operation()
                : version.operation() + ", " + operation;
    // Rows are followed through a compaction by their ranks, which another change would shift.
    boolean replaces =
        effect == Effect.REPLACES || (all.contains(OPTIMIZE) && !all.equals(OPTIMIZE));
    return table.withVersion(
        new TableVersion(
            number,
            0,
            all,
            replaces || effect == Effect.DELETES ? number : version.lastRewrite(),
            replaces ? number : version.lastReplace()));
  }
}
