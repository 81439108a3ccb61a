package dev.plimsoll.internal.bind;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.scan.RowSource;
import dev.plimsoll.internal.sql.SqlStatement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A statement that is ready to run. Plans are not yet optimized. Where there is a plan, the table
 * exists and is named as it was created; any other name is as written, and is checked when it runs.
 */
public sealed interface BoundStatement {
  /** Returns the plan of the rows that a statement reads or writes, if it has one. */
  static @Nullable Plan rowsOf(BoundStatement statement) {
    return switch (statement) {
      case Query query -> query.plan();
      case Explain explain -> rowsOf(explain.statement());
      case Insert insert -> insert.rows();
      case Update update -> update.rows();
      case Delete delete -> delete.rows();
      case Merge merge -> merge.rows();
      case Upsert upsert -> upsert.rows();
      case Returning returning -> rowsOf(returning.change());
      case CopyTo copy -> copy.rows();
      case CreateTable create -> create.rows();
      default -> null;
    };
  }

  /** A statement on one table that exists. */
  sealed interface OnTable extends BoundStatement {
    String table();
  }

  /** A query, also DESCRIBE and SUMMARIZE. The plan's outputs carry the result's names. */
  record Query(Plan plan) implements BoundStatement {}

  record Explain(BoundStatement statement, boolean analyze) implements BoundStatement {}

  /** SET, or with a null value RESET. The name is in lower case. */
  record Setting(String name, @Nullable Value value) implements BoundStatement {}

  /** PREPARE, or without a text DEALLOCATE. The name is in lower case. */
  record Prepare(String name, @Nullable String text) implements BoundStatement {}

  record Begin() implements BoundStatement {}

  record Commit() implements BoundStatement {}

  record Rollback() implements BoundStatement {}

  record ShowTables() implements BoundStatement {}

  record ShowVersions(String table) implements OnTable {}

  record ShowStorage(String table) implements OnTable {}

  /** Lists the indexes of one table, or of all. */
  record ShowIndexes(@Nullable String table) implements BoundStatement {}

  /** What CREATE does when the name is taken. */
  enum IfExists {
    FAIL,
    REPLACE,
    SKIP
  }

  record ColumnDefinition(
      String name,
      DataType type,
      boolean notNull,
      boolean nanAsNull,
      @Nullable String defaultSql,
      @Nullable Identity identity) {}

  /** The numbers of a sequence. The start is within the bounds, and the increment is not 0. */
  record Series(long start, long increment, long min, long max, boolean cycles) {}

  record Identity(boolean always, Series series) {}

  record CreateSequence(String name, IfExists ifExists, boolean temporary, Series series)
      implements BoundStatement {}

  /** A constraint on some columns, which exist. Without a name, it is given one. */
  sealed interface Constraint {
    @Nullable String name();

    List<String> columns();
  }

  record Key(@Nullable String name, List<String> columns, boolean primary) implements Constraint {}

  record Check(@Nullable String name, List<String> columns, String sql) implements Constraint {}

  /** CREATE TABLE, with first rows of the columns' types if it has AS. */
  record CreateTable(
      String name,
      IfExists ifExists,
      boolean temporary,
      List<ColumnDefinition> columns,
      List<Constraint> constraints,
      @Nullable Plan rows)
      implements BoundStatement {}

  /** CREATE VIEW, RULE or MACRO. The text has passed its checks. */
  record CreateView(String name, IfExists ifExists, boolean temporary, String sql, boolean isRule)
      implements BoundStatement {}

  /** CREATE INDEX. The kind is in lower case, and is btree unless given. */
  record CreateIndex(
      String name,
      IfExists ifExists,
      String table,
      String kind,
      List<String> columns,
      boolean unique)
      implements OnTable {}

  /** Names a version: a BIGINT number, a VARCHAR tag, or null for the current one. */
  record CreateTag(String name, IfExists ifExists, String table, @Nullable Value version)
      implements OnTable {}

  /** What DROP removes. */
  enum ObjectKind {
    TABLE,
    VIEW,
    RULE,
    SEQUENCE,
    MACRO,
    INDEX,
    TAG
  }

  /** DROP. The table is given for a tag, and may be for an index. */
  record Drop(
      ObjectKind kind, String name, @Nullable String table, boolean ifExists, boolean cascade)
      implements BoundStatement {}

  /** ADD COLUMN. If it has a default, the rows are the table's with the new column. */
  record AddColumn(
      String table,
      ColumnDefinition column,
      List<Constraint> constraints,
      @Nullable Plan rows,
      boolean ifNotExists)
      implements OnTable {}

  record AddConstraint(String table, Constraint constraint) implements OnTable {}

  record DropConstraint(String table, String name, boolean ifExists) implements OnTable {}

  /** Changes a column's type. The rows are the table's with the converted column. */
  record SetType(String table, int column, DataType type, Plan rows) implements OnTable {}

  record SetDefault(String table, String column, @Nullable String sql) implements OnTable {}

  record SetNotNull(String table, String column, boolean notNull) implements OnTable {}

  record DropColumn(String table, String column, boolean ifExists) implements OnTable {}

  record RenameColumn(String table, String column, String newName) implements OnTable {}

  record RenameTable(String table, String newName) implements OnTable {}

  /** INSERT or COPY FROM. The rows have the table's column order and types. */
  record Insert(String table, Plan rows) implements OnTable {}

  /** DELETE. The rows hold one row id each, and no id twice. */
  record Delete(String table, Plan rows) implements OnTable {}

  /**
   * UPDATE. The rows hold a row id and then the whole new row. With FROM an id can come twice,
   * which is an error.
   *
   * @param assigned the positions of the columns that can differ from the old row
   */
  record Update(String table, Plan rows, Set<Integer> assigned) implements OnTable {}

  /**
   * MERGE. The rows hold a row id (NULL for an insert), an INTEGER action, and then the whole new
   * row (anything for a delete). An id that comes twice had two source rows, which is an error.
   */
  record Merge(String table, Plan rows) implements OnTable {
    public static final int INSERT = 0;
    public static final int UPDATE = 1;
    public static final int DELETE = 2;
  }

  /**
   * INSERT with ON CONFLICT. The rows are as an UPDATE's, with a NULL id for each to insert.
   *
   * @param keptKeys the columns of the keys that these rows cannot break
   * @param skipsSome whether it may pass over some rows and still store others
   * @param rivalries how many more columns the rows end in. Each is a number from 1 up, and a row
   *     is passed over if an earlier one that was stored has the same number in the same column.
   */
  record Upsert(
      String table, Plan rows, Set<List<Integer>> keptKeys, boolean skipsSome, int rivalries)
      implements OnTable {}

  /** A change with RETURNING, whose plan reads the changed rows from a stand-in. */
  record Returning(OnTable change, Plan plan, RowSource standIn) implements OnTable {
    @Override
    public String table() {
      return change.table();
    }
  }

  record Backup(String path) implements BoundStatement {}

  record Savepoint(SqlStatement.SavepointAction action, String name) implements BoundStatement {}

  record Optimize(String table) implements OnTable {}

  /** VACUUM of one table or of all, keeping that many versions, or those of that much time. */
  record Vacuum(
      @Nullable String table, @Nullable Long retainedVersions, @Nullable Duration retainedTime)
      implements BoundStatement {}

  /** Commits the rows of an earlier version, given as a BIGINT number or a VARCHAR tag. */
  record Restore(String table, Value version) implements OnTable {}

  /** COPY TO. Options go by lower-case name; a bare word is VARCHAR, and no value is TRUE. */
  record CopyTo(Plan rows, String path, Map<String, Value> options) implements BoundStatement {}
}
