package dev.plimsoll;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.internal.api.ArraySource;
import dev.plimsoll.internal.api.RowInsert;
import dev.plimsoll.internal.columnar.CanIgnoreReturnValue;
import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.session.Prepared;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Appends to one table and manages its versions and indexes. Threads may share it. */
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
    BLOOM,
    /** For the nearest vectors in a column of float arrays. */
    VECTOR
  }

  /**
   * An index.
   *
   * @param name the index's name
   * @param kind how it finds rows
   * @param column the name of the column that it covers
   */
  public record Index(String name, IndexKind kind, String column) {}

  /**
   * A committed state of a table.
   *
   * @param number what {@code FOR VERSION AS OF} takes, counted from 1
   * @param committedAt when it was committed
   * @param operation the kind of statement that made it
   * @param rows how many rows the table then had
   * @param tags the names that it has been given
   */
  public record Version(
      long number, Instant committedAt, String operation, long rows, List<String> tags) {}

  private final Session session;
  private final String name;
  private final String table;

  Table(Session session, String name) {
    this.session = session;
    this.name = name;
    this.table = Names.quote(name);
  }

  /** Returns the names and types of the columns. */
  public List<Column> columns() {
    return fields().stream().map(Column::of).toList();
  }

  /**
   * Appends rows from one array for each column, in the table's order, and returns their number.
   *
   * <p>An array is of a primitive type, or of objects as {@link Statement#run} lists them with null
   * for NULL. Values are cast as by INSERT. All the rows are appended, as one version, or none. The
   * arrays are free again when this returns.
   */
  @CanIgnoreReturnValue
  public long append(Object... columns) {
    List<Field> fields = fields();
    // Java spreads a lone array of objects over the arguments, so that is the one column.
    List<?> arrays =
        fields.size() == 1 && columns.getClass() != Object[].class
            ? List.of((Object) columns)
            : Arrays.asList(columns);
    Prepared insert =
        session
            .prepare("INSERT INTO " + table + " FROM " + Names.quote(RowInsert.SOURCE))
            .internal();
    return new Statement(
            insert.reading(RowInsert.SOURCE, new ArraySource(fields, arrays, insert.zone())))
        .run()
        .changedRows();
  }

  /** Returns the committed versions that can still be read, oldest first. */
  public List<Version> versions() {
    Map<Long, List<String>> tags =
        session
            .internal()
            .inspect(names -> names.holding(name).state(name).retention().tags())
            .stream()
            .collect(
                Collectors.groupingBy(
                    tag -> tag.version(),
                    Collectors.mapping(tag -> tag.name(), Collectors.toUnmodifiableList())));
    List<Version> versions = new ArrayList<>();
    for (List<@Nullable Object> row : session.query("SHOW VERSIONS FROM " + table).toList()) {
      long number = cell(row, 0, Long.class);
      versions.add(
          new Version(
              number,
              cell(row, 1, OffsetDateTime.class).toInstant(),
              cell(row, 2, String.class),
              cell(row, 3, Long.class),
              tags.getOrDefault(number, List.of())));
    }
    return versions.stream().sorted(Comparator.comparingLong(Version::number)).toList();
  }

  /** Names the current version, which then survives {@link #vacuum()}. */
  public void tag(String tag) {
    session.execute("CREATE TAG " + Names.quote(tag) + " ON " + table);
  }

  /** Names an earlier version, which then survives {@link #vacuum()}. */
  public void tag(String tag, long version) {
    session.execute(
        "CREATE TAG " + Names.quote(tag) + " ON " + table + " FOR VERSION AS OF " + version);
  }

  /** Removes a tag. */
  public void dropTag(String tag) {
    session.execute("DROP TAG " + Names.quote(tag) + " ON " + table);
  }

  /** Commits the rows of an earlier version as a new version. */
  public void restore(long version) {
    session.execute("RESTORE " + table + " TO VERSION " + version);
  }

  /** Commits the rows of a tagged version as a new version. */
  public void restore(String tag) {
    session.execute("RESTORE " + table + " TO VERSION " + Names.quoteText(tag));
  }

  /** Returns the indexes. */
  public List<Index> indexes() {
    return session.query("SHOW INDEXES FROM " + table).toList().stream()
        .map(
            row ->
                new Index(
                    cell(row, 0, String.class),
                    IndexKind.valueOf(cell(row, 3, String.class).toUpperCase(Locale.ROOT)),
                    cell(row, 2, String.class)))
        .toList();
  }

  /** Builds an index on one column. */
  public void createIndex(String index, IndexKind kind, String column) {
    session.execute(
        "CREATE INDEX %s ON %s USING %s (%s)"
            .formatted(Names.quote(index), table, kind, Names.quote(column)));
  }

  /** Removes an index. */
  public void dropIndex(String index) {
    session.execute("DROP INDEX " + Names.quote(index) + " ON " + table);
  }

  /** Rewrites small fragments and those with deleted rows. */
  public void optimize() {
    session.execute("OPTIMIZE " + table);
  }

  /** Removes old versions, except those that are tagged or in use. */
  public void vacuum() {
    session.execute("VACUUM " + table);
  }

  /** Like {@link #vacuum()}, but keeps this many of the newest versions. */
  public void vacuum(int versions) {
    session.execute("VACUUM " + table + " RETAIN " + versions + " VERSIONS");
  }

  /** A name that is no table must not be taken for a file's. */
  private List<Field> fields() {
    return session
        .internal()
        .inspect(
            names ->
                names.holding(name).state(name).columns().stream()
                    .map(
                        column -> new Field(column.definition().name(), column.definition().type()))
                    .toList());
  }

  private static <T> T cell(List<@Nullable Object> row, int column, Class<T> type) {
    return requireNonNull(type.cast(row.get(column)));
  }
}
