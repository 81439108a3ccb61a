package dev.plimsoll.internal.store;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.store.VersionWriter.Effect;
import dev.plimsoll.internal.store.file.FileName;
import dev.plimsoll.internal.store.index.IndexType;
import dev.plimsoll.internal.store.index.IndexTypes;
import dev.plimsoll.internal.store.log.CheckConstraint;
import dev.plimsoll.internal.store.log.ColumnDefinition;
import dev.plimsoll.internal.store.log.IndexDefinition;
import dev.plimsoll.internal.store.log.StoredColumn;
import dev.plimsoll.internal.store.log.TableState;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The changes to one table's definition that write no rows. Each is all or nothing. */
public final class SchemaEditor {
  private final VersionWriter versions;

  SchemaEditor(VersionWriter versions) {
    this.versions = versions;
  }

  public boolean hasColumn(String column) {
    return position(column) >= 0;
  }

  /** Adds a column that is NULL in the rows so far. */
  public void addColumn(ColumnDefinition column) {
    if (column.notNull() && table().liveRows() > 0) {
      throw new PlimsollException(
          ErrorCode.NOT_NULL,
          "The column "
              + Names.quote(column.name())
              + " cannot be added as NOT NULL, because the table "
              + Names.quote(versions.name())
              + " has rows that would hold NULL");
    }
    versions.put(withMoreColumns(table(), List.of(column)), "ALTER TABLE", Effect.REPLACES);
  }

  static TableState withMoreColumns(TableState table, List<ColumnDefinition> more) {
    List<StoredColumn> columns = new ArrayList<>(table.columns());
    int id = table.nextColumnId();
    for (ColumnDefinition column : more) {
      if (column.nanAsNull() && !column.type().isFloat()) {
        throw new PlimsollException(
            ErrorCode.TYPE_MISMATCH,
            "The column "
                + Names.quote(column.name())
                + " is "
                + column.type()
                + ", and only a float can be NAN AS NULL");
      }
      columns.add(new StoredColumn(id++, column));
    }
    return withColumns(table, columns);
  }

  private static TableState withColumns(TableState table, List<StoredColumn> columns) {
    if (columns.isEmpty()) {
      throw new PlimsollException(
          ErrorCode.INVALID_QUERY,
          "The table " + Names.quote(table.name()) + " must have at least one column");
    }
    Set<String> names = new HashSet<>();
    for (StoredColumn column : columns) {
      if (!names.add(Names.fold(column.name()))) {
        throw new PlimsollException(
            ErrorCode.DUPLICATE_NAME,
            "The table "
                + Names.quote(table.name())
                + " already has a column named "
                + Names.quote(column.name()));
      }
    }
    return table.withColumns(columns);
  }

  /** Drops a column, with its indexes and the checks of it alone. */
  public void dropColumn(String column) {
    int id = column(column).id();
    Stream.concat(
            table().keys().stream()
                .filter(key -> key.columns().contains(id))
                .map(IndexDefinition::name),
            table().checks().stream()
                .filter(check -> check.columns().containsValue(id) && check.columns().size() > 1)
                .map(CheckConstraint::name))
        .findFirst()
        .ifPresent(
            constraint -> {
              throw new PlimsollException(
                  ErrorCode.INVALID_QUERY,
                  "The column "
                      + Names.quote(column)
                      + " cannot be dropped, because the constraint "
                      + Names.quote(constraint)
                      + " depends on it");
            });
    List<StoredColumn> columns = new ArrayList<>(table().columns());
    columns.remove(column(column));
    versions.put(withColumns(table(), columns), "ALTER TABLE", Effect.REPLACES);
  }

  public void renameColumn(String column, String newName) {
    redefine(column, definition -> definition.withName(newName));
  }

  /**
   * Changes what a column is declared as, but not its type. The caller checks that the rows fit.
   */
  public void redefine(String column, UnaryOperator<ColumnDefinition> change) {
    StoredColumn old = column(column);
    List<StoredColumn> columns = new ArrayList<>(table().columns());
    columns.set(position(column), new StoredColumn(old.id(), change.apply(old.definition())));
    versions.put(withColumns(table(), columns), "ALTER TABLE", Effect.REPLACES);
  }

  /** Creates an index under a name that the caller has found free. */
  public void createIndex(
      String index, String typeName, List<String> columns, Map<String, String> options) {
    createIndex(index, typeName, columns, options, IndexDefinition.Role.PLAIN);
  }

  /** Creates an index that may be a key, and then fails if two rows share one. */
  public void createIndex(
      String index,
      String typeName,
      List<String> columns,
      Map<String, String> options,
      IndexDefinition.Role role) {
    IndexType type = IndexTypes.named(typeName);
    List<StoredColumn> indexed = columns.stream().map(this::column).toList();
    type.validate(indexed, options);
    IndexDefinition created =
        new IndexDefinition(
            FileName.randomId(),
            index,
            type.name(),
            indexed.stream().map(StoredColumn::id).toList(),
            Map.copyOf(options),
            role);
    if (created.isKey() && !type.name().equals("btree")) {
      throw new PlimsollException(ErrorCode.UNSUPPORTED, "Only a btree index can be UNIQUE");
    }
    List<IndexDefinition> indexes = new ArrayList<>(table().indexes());
    indexes.add(created);
    versions.putChecked(
        table().withIndexes(indexes),
        created::equals,
        created.isConstraint() ? "ALTER TABLE" : "CREATE INDEX",
        Effect.KEEPS);
  }

  public void dropIndex(String index) {
    versions.put(
        table()
            .withIndexes(
                table().indexes().stream()
                    .filter(
                        other ->
                            other.isConstraint()
                                || !Names.fold(other.name()).equals(Names.fold(index)))
                    .toList()),
        "DROP INDEX",
        Effect.KEEPS);
  }

  /** Adds a check that names some columns. The caller tests the rows. */
  public void addCheck(String check, String sql, Collection<String> columns) {
    List<CheckConstraint> checks = new ArrayList<>(table().checks());
    checks.add(
        new CheckConstraint(
            check,
            sql,
            columns.stream()
                .collect(
                    Collectors.toUnmodifiableMap(
                        column -> column, column -> column(column).id()))));
    versions.put(table().withChecks(checks), "ALTER TABLE", Effect.KEEPS);
  }

  public void dropConstraint(String constraint) {
    Predicate<String> stays = other -> !Names.fold(other).equals(Names.fold(constraint));
    versions.put(
        table()
            .withChecks(
                table().checks().stream().filter(check -> stays.test(check.name())).toList())
            .withIndexes(
                table().indexes().stream()
                    .filter(index -> !index.isConstraint() || stays.test(index.name()))
                    .toList()),
        "ALTER TABLE",
        Effect.KEEPS);
  }

  private int position(String column) {
    return table().columns().stream()
        .map(each -> Names.fold(each.name()))
        .toList()
        .indexOf(Names.fold(column));
  }

  private StoredColumn column(String column) {
    int position = position(column);
    if (position < 0) {
      throw new PlimsollException(
          ErrorCode.UNKNOWN_NAME,
          "The table "
              + Names.quote(versions.name())
              + " has no column named "
              + Names.quote(column)
              + Names.suggestion(
                  column, table().columns().stream().map(StoredColumn::name).toList()));
    }
    return table().columns().get(position);
  }

  private TableState table() {
    return versions.table();
  }
}
