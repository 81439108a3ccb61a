package dev.plimsoll.internal.store;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.CanIgnoreReturnValue;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.scan.Morsels;
import dev.plimsoll.internal.scan.Workers;
import dev.plimsoll.internal.store.VersionWriter.Effect;
import dev.plimsoll.internal.store.codec.Codec;
import dev.plimsoll.internal.store.file.CheckedFile;
import dev.plimsoll.internal.store.file.FileCache;
import dev.plimsoll.internal.store.file.FileName;
import dev.plimsoll.internal.store.file.NewFiles;
import dev.plimsoll.internal.store.fragment.DeletedRows;
import dev.plimsoll.internal.store.fragment.Loader;
import dev.plimsoll.internal.store.index.IndexBuilder;
import dev.plimsoll.internal.store.index.IndexTypes;
import dev.plimsoll.internal.store.log.ColumnDefinition;
import dev.plimsoll.internal.store.log.FragmentEntry;
import dev.plimsoll.internal.store.log.IndexDefinition;
import dev.plimsoll.internal.store.log.StoredColumn;
import dev.plimsoll.internal.store.log.TableState;
import dev.plimsoll.internal.text.ValueText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The changes that a transaction can make to one table's rows. Each is all or nothing. */
public final class TableEditor {

  private static final int MAX_SHOWN_CHARS = 100;

  private final VersionWriter versions;
  private final Transaction transaction;
  private final FileCache cache;
  private final Workers workers;
  private @Nullable Codec forced;
  private Set<List<Integer>> keptKeys = Set.of();
  private List<FragmentEntry> added = List.of();

  TableEditor(VersionWriter versions) {
    this.versions = versions;
    this.transaction = versions.transaction();
    this.cache = versions.cache();
    this.workers = versions.workers();
  }

  /** Has new blocks take one codec wherever it can hold their values. Null chooses for each. */
  @CanIgnoreReturnValue
  public TableEditor forcing(@Nullable Codec codec) {
    forced = codec;
    return this;
  }

  /**
   * Spares the check of some keys, given as positions of columns, which the statement cannot break.
   */
  @CanIgnoreReturnValue
  public TableEditor keeping(Set<List<Integer>> keys) {
    keptKeys = keys;
    return this;
  }

  /** Returns the rows that this editor last wrote. */
  public StoredTable added() {
    return transaction.hold(table().withIndexes(List.of()).withFragments(added));
  }

  /** Returns some rows of an earlier state of the table, and then the {@link #added} ones. */
  public StoredTable addedAfter(TableState earlier, DeletedRows rows) {
    List<FragmentEntry> fragments =
        new ArrayList<>(rows.selectFrom(earlier, cache, transaction.files()));
    fragments.addAll(added);
    return transaction.hold(table().withIndexes(List.of()).withFragments(fragments));
  }

  /** Appends rows that have all the table's columns, and returns how many. */
  @CanIgnoreReturnValue
  public long append(Morsels rows) {
    return write("INSERT", null, rows);
  }

  /**
   * Appends rows and then deletes others, so reading the new rows may fill {@code deleted}. Returns
   * how many were appended.
   *
   * @param operation what the list of versions shows
   */
  @CanIgnoreReturnValue
  public long change(String operation, DeletedRows deleted, Morsels rows) {
    return write(operation, deleted, rows);
  }

  private long write(String operation, @Nullable DeletedRows deleted, Morsels rows) {
    TableState table = table();
    NewFiles files = transaction.files();
    added =
        IndexBuilder.complete(
                table.withFragments(new Loader(table, files, forced, workers).load(rows)),
                files,
                workers)
            .fragments();
    List<FragmentEntry> fragments =
        new ArrayList<>(deleted == null ? table.fragments() : deleted.applyTo(table, cache, files));
    for (IndexDefinition key : table.keys()) {
      if (!keptKeys.contains(table.positionsOf(key))) {
        versions.requireDistinct(table, key, added, fragments);
      }
    }
    fragments.addAll(added);
    TableState changed = table.withFragments(fragments);
    // A long transaction merges its own fragments. Merging others' here could make an append
    // conflict.
    int tail = Compaction.mergeableTail(fragments, fragment -> files.contains(fragment.data()));
    versions.put(
        tail < 0 ? changed : Compaction.mergeTail(changed, tail, files, forced, workers),
        operation,
        deleted != null ? Effect.DELETES : Effect.KEEPS);
    return table.withFragments(added).liveRows();
  }

  /** Returns a column's name and value, for an error. */
  public static String describe(StoredColumn column, Vector values, int row) {
    String text = values.isNull(row) ? "NULL" : ValueText.format(values, row);
    return Names.quoteIfNeeded(column.name())
        + ": "
        + (text.codePointCount(0, text.length()) > MAX_SHOWN_CHARS
            ? text.substring(0, text.offsetByCodePoints(0, MAX_SHOWN_CHARS)) + "..."
            : text);
  }

  /** Refuses a table whose rows must be checked, for a writer that does not check them. */
  public static void requireUnconstrained(TableState table) {
    if (!table.keys().isEmpty()
        || !table.checks().isEmpty()
        || table.columns().stream()
            .anyMatch(
                column -> column.definition().identity() == ColumnDefinition.Identity.ALWAYS)) {
      throw new PlimsollException(
          ErrorCode.UNSUPPORTED,
          "The table "
              + Names.quote(table.name())
              + " has a key, a check or a generated id, which this writer cannot enforce. Write to another table, and copy the rows with INSERT");
    }
  }

  /** Adds {@link Transaction#adopt adopted} fragments after the table's rows, or in their place. */
  public void attach(List<FragmentEntry> adopted, boolean replace) {
    requireUnconstrained(table());
    // Another machine wrote them, so a folder that is not really shared must fail before the
    // commit.
    adopted.forEach(
        fragment ->
            fragment.forEachFile(
                file -> CheckedFile.open(transaction.files().folder(), file).close()));
    List<FragmentEntry> fragments = new ArrayList<>(replace ? List.of() : table().fragments());
    fragments.addAll(adopted);
    versions.put(
        table().withFragments(fragments),
        replace ? "OVERWRITE" : "INSERT",
        replace ? Effect.REPLACES : Effect.KEEPS);
  }

  public void optimize() {
    versions.put(
        Compaction.optimize(table(), cache, transaction.files(), forced, workers),
        VersionWriter.OPTIMIZE,
        Effect.KEEPS);
  }

  /**
   * Makes a new version with the columns, constraints and rows of an earlier one. Today's indexes
   * stay, where their columns do.
   */
  public void restore(StoredTable earlier) {
    TableState old = earlier.state();
    TableState restored =
        table().withColumns(old.columns()).withChecks(old.checks()).withFragments(old.fragments());
    List<IndexDefinition> indexes =
        Stream.concat(
                old.indexes().stream().filter(IndexDefinition::isConstraint),
                restored.indexes().stream().filter(index -> !index.isConstraint()))
            .toList();
    versions.putChecked(
        restored.withIndexes(indexes),
        key -> !old.indexes().contains(key),
        "RESTORE",
        Effect.REPLACES);
    transaction.preconditions().requireRetained(earlier.state());
  }

  /**
   * Replaces the columns and all rows. Each column takes over the keys, checks and indexes of the
   * one at its position.
   */
  public void rewrite(List<ColumnDefinition> definitions, Morsels rows) {
    TableState table = table();
    List<StoredColumn> all = SchemaEditor.withMoreColumns(table.emptied(), definitions).columns();
    Map<Integer, Integer> ids = new HashMap<>();
    for (int position = 0; position < table.columns().size(); position++) {
      ids.put(table.columns().get(position).id(), all.get(position).id());
    }
    TableState changed =
        table
            .withColumns(all)
            .withChecks(table.checks().stream().map(check -> check.withColumns(ids)).toList())
            .withIndexes(
                table.indexes().stream()
                    .map(
                        index ->
                            new IndexDefinition(
                                FileName.randomId(),
                                index.name(),
                                index.type(),
                                index.columns().stream()
                                    .map(id -> requireNonNull(ids.get(id)))
                                    .toList(),
                                index.options(),
                                index.role()))
                    .toList());
    changed
        .indexes()
        .forEach(
            index ->
                IndexTypes.named(index.type()).validate(changed.columnsOf(index), index.options()));
    added = new Loader(changed, transaction.files(), forced, workers).load(rows);
    versions.putChecked(changed.withFragments(added), _ -> true, "ALTER TABLE", Effect.REPLACES);
  }

  private TableState table() {
    return versions.table();
  }
}
