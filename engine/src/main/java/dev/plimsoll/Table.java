package dev.plimsoll;

import dev.plimsoll.internal.api.ArraySource;
import dev.plimsoll.internal.api.Internals;
import dev.plimsoll.internal.columnar.CanIgnoreReturnValue;
import dev.plimsoll.internal.columnar.Names;
import java.util.List;
import java.util.UUID;

/**
 * Appends to one table and manages its versions and indexes. Each method runs one SQL statement.
 */
public final class Table {
  /** The kinds of index. None changes an answer. */
  public enum IndexKind {
    /** For equality and ranges. */
    BTREE,
    /** For columns with few distinct values. */
    BITMAP,
    /** For ranges over a column whose values follow the row order. */
    ZONEMAP,
    /** For equality, in little space. */
    BLOOM
  }

  private final Session session;
  private final String table;

  Table(Session session, String name) {
    this.session = session;
    this.table = Names.quote(name);
  }

  /**
   * Appends rows from one array for each column, in the table's order, and returns their number.
   *
   * <p>An array is of a primitive type, or of objects as {@link Statement#run} lists them with null
   * for NULL. Values are cast as by INSERT. All the rows are appended or none.
   */
  @CanIgnoreReturnValue
  public long append(Object... columns) {
    String source = "arrays-" + UUID.randomUUID();
    Internals.of(session).register(source, new ArraySource(List.of(columns)));
    try {
      return session.execute("INSERT INTO " + table + " SELECT * FROM " + Names.quote(source));
    } finally {
      Internals.of(session).register(source, null);
    }
  }

  /** Names the current version, which then survives {@link #vacuum}. */
  public void tag(String name) {
    session.execute("CREATE TAG " + Names.quote(name) + " ON " + table);
  }

  /** Removes a tag. */
  public void dropTag(String name) {
    session.execute("DROP TAG " + Names.quote(name) + " ON " + table);
  }

  /** Commits the rows of an earlier version as a new version. */
  public void restore(long version) {
    session.execute("RESTORE " + table + " TO VERSION " + version);
  }

  /** Commits the rows of a tagged version as a new version. */
  public void restore(String tag) {
    session.execute("RESTORE " + table + " TO VERSION " + Names.quoteText(tag));
  }

  /** Builds an index on one column. */
  public void createIndex(String name, IndexKind kind, String column) {
    session.execute(
        "CREATE INDEX "
            + Names.quote(name)
            + " ON "
            + table
            + " USING "
            + kind
            + " ("
            + Names.quote(column)
            + ")");
  }

  /** Removes an index. */
  public void dropIndex(String name) {
    session.execute("DROP INDEX " + Names.quote(name) + " ON " + table);
  }

  /** Rewrites small fragments and those with deleted rows. */
  public void optimize() {
    session.execute("OPTIMIZE " + table);
  }

  /** Removes old versions, except those that are tagged or in use. */
  public void vacuum() {
    session.execute("VACUUM " + table);
  }
}
