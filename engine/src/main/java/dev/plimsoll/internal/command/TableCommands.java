package dev.plimsoll.internal.command;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.bind.BoundStatement;
import dev.plimsoll.internal.bind.BoundStatement.IfExists;
import dev.plimsoll.internal.bind.context.Catalog;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.exec.physical.PlanRunner;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.Plans;
import dev.plimsoll.internal.scan.RowSource;
import dev.plimsoll.internal.scan.Workers;
import dev.plimsoll.internal.sql.SqlLimits;
import dev.plimsoll.internal.store.SchemaEditor;
import dev.plimsoll.internal.store.Store;
import dev.plimsoll.internal.store.StoredTable;
import dev.plimsoll.internal.store.TableEditor;
import dev.plimsoll.internal.store.TableTags;
import dev.plimsoll.internal.store.Transaction;
import dev.plimsoll.internal.store.codec.Codec;
import dev.plimsoll.internal.store.file.FileName;
import dev.plimsoll.internal.store.log.ColumnDefinition;
import dev.plimsoll.internal.store.log.IndexDefinition;
import dev.plimsoll.internal.store.log.Relation;
import dev.plimsoll.internal.store.log.Snapshot;
import dev.plimsoll.internal.store.log.StoredColumn;
import dev.plimsoll.internal.store.log.StoredQuery;
import dev.plimsoll.internal.store.log.StoredSequence;
import dev.plimsoll.internal.store.log.TableState;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Applies a table statement to a transaction. A statement that fails leaves the transaction as it
 * was.
 */
public final class TableCommands {
  private static final long NO_COUNT = -1;

  /**
   * What a statement did: how many rows it changed, or -1, and the plan of those that it returns.
   */
  public record Outcome(long changedRows, @Nullable Plan returned) {}

  private final Transaction transaction;
  private final PlanRunner runner;
  private final Catalog catalog;

  private TableCommands(Transaction transaction, PlanRunner runner, Catalog catalog) {
    this.catalog = catalog;
    this.transaction = transaction;
    this.runner = runner;
  }

  /** Runs a statement, with its plans if they are made. See {@link RowCommands#references}. */
  public static Outcome run(
      BoundStatement statement,
      Namespace names,
      PlanRunner runner,
      Catalog catalog,
      @Nullable OptimizedPlans plans,
      int references) {
    Transaction transaction = target(statement, names);
    Snapshot before = transaction.snapshot();
    boolean done = false;
    try {
      Outcome changed =
          new TableCommands(transaction, runner, catalog).run(statement, plans, references);
      done = true;
      return changed;
    } finally {
      if (!done) {
        transaction.revert(before);
      }
    }
  }

  public static Transaction target(BoundStatement statement, Namespace names) {
    return switch (statement) {
      case BoundStatement.OnTable change -> names.holding(change.table());
      case BoundStatement.CreateTable create when create.temporary() -> names.temporary();
      case BoundStatement.CreateView create when create.temporary() -> names.temporary();
      case BoundStatement.CreateSequence create when create.temporary() -> names.temporary();
      case BoundStatement.Drop drop -> {
        String table =
            drop.table() == null && drop.kind() == BoundStatement.ObjectKind.INDEX
                ? tableOfIndex(drop.name(), names.tables())
                : drop.table();
        yield names.holding(table == null ? drop.name() : table);
      }
      default -> names.stored();
    };
  }

  /** Runs VACUUM, which is only possible when no transaction is open. */
  public static void vacuum(BoundStatement.Vacuum vacuum, Store store, Workers workers) {
    if (vacuum.retainedTime() != null) {
      store.vacuum(vacuum.table(), vacuum.retainedTime(), workers);
    } else {
      store.vacuum(
          vacuum.table(), Objects.requireNonNullElse(vacuum.retainedVersions(), 1L), workers);
    }
  }

  /** Returns the rows of a SHOW statement. */
  public static RowSource show(BoundStatement statement, Namespace names) {
    return switch (statement) {
      case BoundStatement.ShowVersions show -> names.holding(show.table()).versions(show.table());
      case BoundStatement.ShowStorage show -> names.holding(show.table()).storage(show.table());
      case BoundStatement.ShowIndexes show -> Listings.indexes(names, show.table());
      default -> Listings.tables(names);
    };
  }

  private Outcome run(BoundStatement statement, @Nullable OptimizedPlans plans, int references) {
    if (statement instanceof BoundStatement.CreateTable create) {
      return new Outcome(createTable(create), null);
    }
    if (statement instanceof BoundStatement.OnTable change
        && BoundStatement.rowsOf(change) != null) {
      Constraints constraints = constraints(change.table());
      return new RowCommands(transaction, edit(change.table()), constraints, runner, references)
          .run(change, plans != null ? plans : OptimizedPlans.of(change, constraints));
    }
    define(statement, references);
    return new Outcome(NO_COUNT, null);
  }

  private Constraints constraints(String table) {
    return new Constraints(transaction, transaction.state(table).name(), runner, catalog);
  }

  private void define(BoundStatement statement, int references) {
    switch (statement) {
      case BoundStatement.CreateView create -> {
        StoredQuery query = new StoredQuery(create.name(), create.isRule(), create.sql());
        if (mayCreate(create.name(), Transaction.kind(query), create.ifExists())) {
          transaction.putQuery(query);
        }
      }
      case BoundStatement.CreateIndex create -> createIndex(create);
      case BoundStatement.CreateTag create -> {
        TableTags tags = transaction.tags(create.table());
        if (!tags.has(create.name()) || replaces(create.ifExists(), "tag", create.name())) {
          tags.put(create.name(), version(create.table(), create.version()));
        }
      }
      case BoundStatement.Drop drop -> drop(drop);
      case BoundStatement.AddColumn add -> {
        if (!add.ifNotExists() || !alter(add.table()).hasColumn(add.column().name())) {
          if (transaction.state(add.table()).columns().size() >= SqlLimits.MAX_COLUMNS) {
            throw SqlLimits.exceeded(
                "columns", SqlLimits.MAX_COLUMNS, PlimsollException.NO_POSITION);
          }
          if (add.rows() == null) {
            alter(add.table()).addColumn(stored(add.column()));
          } else {
            edit(add.table())
                .rewrite(
                    Plans.concat(columns(add.table()), List.of(stored(add.column()))),
                    runner.open(add.rows()));
          }
          add.constraints().forEach(constraints(add.table())::add);
        }
      }
      case BoundStatement.AddConstraint add -> constraints(add.table()).add(add.constraint());
      case BoundStatement.DropConstraint drop ->
          constraints(drop.table()).drop(drop.name(), drop.ifExists());
      case BoundStatement.SetNotNull set ->
          constraints(set.table()).setNotNull(set.column(), set.notNull());
      case BoundStatement.SetDefault set ->
          alter(set.table())
              .redefine(
                  set.column(),
                  column -> column.withDefault(set.sql(), ColumnDefinition.Identity.NONE));
      case BoundStatement.SetType set -> {
        List<ColumnDefinition> columns = new ArrayList<>(columns(set.table()));
        columns.set(set.column(), columns.get(set.column()).withType(set.type()));
        edit(set.table()).rewrite(columns, runner.open(set.rows()));
        Constraints constraints = constraints(set.table());
        constraints.verify(
            requireNonNull(transaction.table(set.table())), constraints.violations());
      }
      case BoundStatement.CreateSequence create -> {
        if (mayCreate(create.name(), "sequence", create.ifExists())) {
          if (transaction.relation(create.name()) instanceof StoredSequence old) {
            requireUnused(old);
          }
          transaction.drop(create.name());
          createSequence(create.name(), create.series(), 0);
        }
      }
      case BoundStatement.DropColumn drop -> {
        if (!drop.ifExists() || alter(drop.table()).hasColumn(drop.column())) {
          alter(drop.table()).dropColumn(drop.column());
        }
      }
      case BoundStatement.RenameColumn rename ->
          alter(rename.table()).renameColumn(rename.column(), rename.newName());
      case BoundStatement.RenameTable rename ->
          transaction.renameTable(rename.table(), rename.newName());
      case BoundStatement.Optimize optimize -> edit(optimize.table()).optimize();
      case BoundStatement.Restore restore -> {
        if (references > 0) {
          transaction.preconditions().requireUnchanged(restore.table());
        }
        edit(restore.table()).restore(version(restore.table(), restore.version()));
      }
      case BoundStatement.Vacuum _ ->
          throw new PlimsollException(
              ErrorCode.TRANSACTION_STATE,
              "VACUUM cannot be undone, so it cannot run inside a transaction");
      default ->
          throw new IllegalArgumentException(
              "Not a table statement: " + statement.getClass().getSimpleName());
    }
  }

  private long createTable(BoundStatement.CreateTable create) {
    if (!mayCreate(create.name(), "table", create.ifExists())) {
      return NO_COUNT;
    }
    List<ColumnDefinition> columns = create.columns().stream().map(TableCommands::stored).toList();
    if (transaction.relation(create.name()) == null) {
      transaction.createTable(create.name(), columns);
    } else {
      transaction.replaceTable(create.name(), columns);
    }
    for (BoundStatement.ColumnDefinition column : create.columns()) {
      if (column.identity() != null) {
        addIdentity(create.name(), column.name(), column.identity());
      }
    }
    long count =
        create.rows() == null ? NO_COUNT : edit(create.name()).append(runner.open(create.rows()));
    create.constraints().forEach(constraints(create.name())::add);
    return count;
  }

  /** Gives a column a sequence that is dropped with its table. */
  private void addIdentity(String table, String column, BoundStatement.Identity identity) {
    String name =
        Constraints.freeName(
            table + "_" + column + "_seq", other -> transaction.relation(other) != null);
    createSequence(name, identity.series(), transaction.state(table).id());
    alter(table)
        .redefine(
            column,
            definition ->
                definition.withDefault(
                    "nextval(" + Names.quoteText(name) + ")",
                    identity.always()
                        ? ColumnDefinition.Identity.ALWAYS
                        : ColumnDefinition.Identity.BY_DEFAULT));
  }

  private void createSequence(String name, BoundStatement.Series series, long owner) {
    transaction.createSequence(
        new StoredSequence(
            FileName.randomId(),
            name,
            series.start(),
            series.increment(),
            series.min(),
            series.max(),
            series.cycles(),
            owner,
            0));
  }

  /** Refuses to drop a sequence from which a column's default draws. */
  private void requireUnused(StoredSequence sequence) {
    String quoted = Names.fold(Names.quoteText(sequence.name()));
    for (TableState table : transaction.snapshot().tables()) {
      for (StoredColumn column : table.columns()) {
        String sql = Names.fold(Objects.requireNonNullElse(column.definition().defaultSql(), ""));
        if (sql.contains("nextval") && sql.contains(quoted)) {
          throw new PlimsollException(
              ErrorCode.INVALID_QUERY,
              "The sequence "
                  + Names.quote(sequence.name())
                  + " fills the column "
                  + Names.quote(column.name())
                  + " of the table "
                  + Names.quote(table.name())
                  + ". Drop that column's default first");
        }
      }
    }
  }

  private List<ColumnDefinition> columns(String table) {
    return requireNonNull(transaction.table(table)).columns();
  }

  /** Returns whether a name is free or to be replaced, and false if CREATE should do nothing. */
  private boolean mayCreate(String name, String kind, IfExists ifExists) {
    Relation old = transaction.relation(name);
    if (old == null) {
      return true;
    }
    String oldKind = Transaction.kind(old);
    return replaces(
        ifExists == IfExists.REPLACE && !oldKind.equals(kind) ? IfExists.FAIL : ifExists,
        oldKind,
        old.name());
  }

  private static boolean replaces(IfExists ifExists, String kind, String name) {
    if (ifExists == IfExists.FAIL) {
      throw new PlimsollException(
          ErrorCode.DUPLICATE_NAME, "The " + kind + " " + Names.quote(name) + " already exists");
    }
    return ifExists == IfExists.REPLACE;
  }

  private void createIndex(BoundStatement.CreateIndex create) {
    String owner = tableOfIndex(create.name(), transaction.snapshot().tables());
    if (owner != null) {
      if (!replaces(create.ifExists(), "index", create.name())) {
        return;
      }
      alter(owner).dropIndex(create.name());
    }
    alter(create.table())
        .createIndex(
            create.name(),
            create.kind(),
            create.columns(),
            Map.of(),
            create.unique() ? IndexDefinition.Role.UNIQUE_INDEX : IndexDefinition.Role.PLAIN);
  }

  private static @Nullable String tableOfIndex(String index, List<TableState> tables) {
    return tables.stream()
        .filter(
            table ->
                table.indexes().stream()
                    .anyMatch(
                        each ->
                            !each.isConstraint()
                                && Names.fold(each.name()).equals(Names.fold(index))))
        .map(TableState::name)
        .findFirst()
        .orElse(null);
  }

  private void drop(BoundStatement.Drop drop) {
    String name = drop.name();
    String kind = Names.fold(drop.kind().name());
    switch (drop.kind()) {
      case TAG -> {
        TableTags tags = transaction.tags(requireNonNull(drop.table()));
        if (!drop.ifExists() || tags.has(name)) {
          tags.drop(name);
        }
      }
      case INDEX -> {
        List<TableState> tables =
            drop.table() == null
                ? transaction.snapshot().tables()
                : List.of(transaction.state(drop.table()));
        String owner = tableOfIndex(name, tables);
        if (owner != null) {
          alter(owner).dropIndex(name);
        } else if (!drop.ifExists()) {
          throw unknown(
              kind,
              name,
              tables.stream()
                  .flatMap(table -> table.indexes().stream())
                  .map(IndexDefinition::name)
                  .toList());
        }
      }
      case SEQUENCE, TABLE, VIEW, RULE, MACRO -> {
        Relation old = transaction.relation(name);
        if (old == null && !drop.ifExists()) {
          throw unknown(kind, name, transaction.names());
        }
        if (old != null && !Transaction.kind(old).equals(kind)) {
          throw new PlimsollException(
              ErrorCode.INVALID_QUERY,
              Names.quote(old.name()) + " is a " + Transaction.kind(old) + ", not a " + kind);
        }
        if (old instanceof StoredSequence sequence) {
          requireUnused(sequence);
        }
        if (!drop.cascade()) {
          transaction.tags(name).requireNone("CASCADE");
        }
        transaction.drop(name);
      }
    }
  }

  private static PlimsollException unknown(String kind, String name, List<String> known) {
    return new PlimsollException(
        ErrorCode.UNKNOWN_NAME,
        "There is no " + kind + " named " + Names.quote(name) + Names.suggestion(name, known));
  }

  private StoredTable version(String table, @Nullable Value version) {
    return version(transaction, table, version);
  }

  /** Returns a table's version by its number, tag or time, or the current one. */
  public static StoredTable version(
      Transaction transaction, String table, @Nullable Value version) {
    if (version == null || version.type().isInteger()) {
      return transaction.table(
          table, version == null ? transaction.state(table).version().number() : version.raw());
    }
    return version.type().isTimestamp()
        ? transaction.tableAsOf(table, version.raw())
        : transaction.taggedTable(table, version.string());
  }

  private SchemaEditor alter(String table) {
    return transaction.alter(table, runner.execution().workers());
  }

  private TableEditor edit(String table) {
    return transaction
        .edit(table, runner.execution().workers())
        .forcing(Codec.named(runner.execution().settings().forceCompression()));
  }

  private static ColumnDefinition stored(BoundStatement.ColumnDefinition column) {
    return new ColumnDefinition(
        column.name(),
        column.type(),
        column.notNull(),
        column.nanAsNull(),
        column.defaultSql(),
        ColumnDefinition.Identity.NONE);
  }
}
