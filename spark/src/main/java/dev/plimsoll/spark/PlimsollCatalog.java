package dev.plimsoll.spark;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.CanIgnoreReturnValue;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.scan.Workers;
import dev.plimsoll.internal.spark.Databases;
import dev.plimsoll.internal.spark.LatestTable;
import dev.plimsoll.internal.spark.NewTable;
import dev.plimsoll.internal.spark.ReadTable;
import dev.plimsoll.internal.spark.read.PinnedVersion;
import dev.plimsoll.internal.spark.write.WriteTarget;
import dev.plimsoll.internal.store.SchemaEditor;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.catalyst.analysis.NoSuchNamespaceException;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.catalyst.analysis.TableAlreadyExistsException;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.StagedTable;
import org.apache.spark.sql.connector.catalog.StagingTableCatalog;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.connector.catalog.TableInfo;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * One database as a Spark catalog. Set {@code spark.sql.catalog.NAME} to this class and {@code
 * spark.sql.catalog.NAME.path} to the folder. Its tables are {@code NAME.table}, with no namespace.
 */
public final class PlimsollCatalog implements StagingTableCatalog {
  private String name = "";
  private Path database = Path.of("");

  @Override
  public void initialize(String catalog, CaseInsensitiveStringMap options) {
    String path = options.get("path");
    if (path == null) {
      throw new PlimsollException(
          ErrorCode.INVALID_ARGUMENT,
          "Set spark.sql.catalog." + catalog + ".path to the database's folder");
    }
    this.name = catalog;
    this.database = Databases.path(path);
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Identifier[] listTables(String[] namespace) throws NoSuchNamespaceException {
    requireRoot(namespace);
    return Databases.tables(database).stream()
        .map(table -> Identifier.of(namespace, table))
        .toArray(Identifier[]::new);
  }

  @Override
  public boolean tableExists(Identifier table) {
    return table.namespace().length == 0 && Databases.hasTable(database, table.name());
  }

  @Override
  public Table loadTable(Identifier table) throws NoSuchTableException {
    return new LatestTable(database, PinnedVersion.open(database, existing(table), null), null);
  }

  /** Loads a version by its number or its tag. */
  @Override
  public Table loadTable(Identifier table, String version) throws NoSuchTableException {
    return new ReadTable(PinnedVersion.open(database, existing(table), version), null);
  }

  /** Loads the version that was the latest at a time, in microseconds since 1970. */
  @Override
  public Table loadTable(Identifier table, long timestamp) throws NoSuchTableException {
    return new ReadTable(PinnedVersion.asOf(database, existing(table), timestamp), null);
  }

  @Override
  public Table createTable(Identifier table, TableInfo info)
      throws TableAlreadyExistsException, NoSuchNamespaceException {
    StagedTable staged = stageCreate(table, info);
    staged.commitStagedChanges();
    return new LatestTable(database, PinnedVersion.open(database, table.name(), null), null);
  }

  @Override
  public StagedTable stageCreate(Identifier table, TableInfo info)
      throws TableAlreadyExistsException, NoSuchNamespaceException {
    requireRoot(table.namespace());
    requireFree(table);
    return stage(table, info, WriteTarget.Existing.REFUSED);
  }

  @Override
  public StagedTable stageReplace(Identifier table, TableInfo info)
      throws NoSuchTableException, NoSuchNamespaceException {
    existing(table);
    return stage(table, info, WriteTarget.Existing.REQUIRED);
  }

  @Override
  public StagedTable stageCreateOrReplace(Identifier table, TableInfo info)
      throws NoSuchNamespaceException {
    return stage(table, info, WriteTarget.Existing.REPLACED);
  }

  private StagedTable stage(Identifier table, TableInfo info, WriteTarget.Existing old)
      throws NoSuchNamespaceException {
    requireRoot(table.namespace());
    if (info.properties().containsKey(PROP_LOCATION)) {
      throw new UnsupportedOperationException(
          "A table of the catalog " + name + " lies in its database, and has no LOCATION");
    }
    return new NewTable(database, table.name(), info.schema(), info.partitions(), old);
  }

  @Override
  public Table alterTable(Identifier table, TableChange... changes) throws NoSuchTableException {
    String altered = existing(table);
    Databases.change(
        database,
        transaction -> {
          for (TableChange change : changes) {
            alter(transaction.alter(altered, Workers.serial()), change);
          }
        });
    return loadTable(table);
  }

  private static void alter(SchemaEditor editor, TableChange change) {
    switch (change) {
      case TableChange.AddColumn add
          when add.fieldNames().length == 1
              && add.position() == null
              && add.defaultValue() == null ->
          editor.addColumn(
              WriteTarget.column(add.fieldNames()[0], add.dataType(), add.isNullable()));
      case TableChange.RenameColumn rename when rename.fieldNames().length == 1 ->
          editor.renameColumn(rename.fieldNames()[0], rename.newName());
      case TableChange.DeleteColumn drop when drop.fieldNames().length == 1 -> {
        if (!drop.ifExists() || editor.hasColumn(drop.fieldNames()[0])) {
          editor.dropColumn(drop.fieldNames()[0]);
        }
      }
      default ->
          throw new IllegalArgumentException(
              "ALTER TABLE can only add a last column, or rename or drop a whole one");
    }
  }

  @Override
  public boolean dropTable(Identifier table) {
    return drop(table, false);
  }

  /** {@code DROP TABLE ... PURGE} also drops a table that has tags. */
  @Override
  public boolean purgeTable(Identifier table) {
    return drop(table, true);
  }

  private boolean drop(Identifier table, boolean withTags) {
    boolean exists = tableExists(table);
    if (exists) {
      Databases.change(
          database,
          transaction -> {
            if (!withTags) {
              transaction.tags(table.name()).requireNone("PURGE");
            }
            transaction.drop(table.name());
          });
    }
    return exists;
  }

  @Override
  public void renameTable(Identifier table, Identifier renamed)
      throws NoSuchTableException, TableAlreadyExistsException {
    String old = existing(table);
    // Spark leaves this catalog's own name in front of the new name.
    if (renamed.namespace().length > 0 && !List.of(renamed.namespace()).equals(List.of(name))) {
      throw new UnsupportedOperationException(
          "The catalog " + name + " has no namespaces, so no table can be named " + renamed);
    }
    if (!Names.fold(old).equals(Names.fold(renamed.name()))) {
      requireFree(renamed);
    }
    Databases.change(database, transaction -> transaction.renameTable(old, renamed.name()));
  }

  @CanIgnoreReturnValue
  private String existing(Identifier table) throws NoSuchTableException {
    if (!tableExists(table)) {
      throw new NoSuchTableException(table);
    }
    return table.name();
  }

  /** Views and rules take names too. */
  private void requireFree(Identifier table) throws TableAlreadyExistsException {
    if (Databases.hasName(database, table.name())) {
      throw new TableAlreadyExistsException(table);
    }
  }

  private static void requireRoot(String[] namespace) throws NoSuchNamespaceException {
    if (namespace.length > 0) {
      throw new NoSuchNamespaceException(namespace);
    }
  }
}
