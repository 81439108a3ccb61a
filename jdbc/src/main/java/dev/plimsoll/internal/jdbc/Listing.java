package dev.plimsoll.internal.jdbc;

import dev.plimsoll.internal.api.ArraySource;
import dev.plimsoll.internal.columnar.CanIgnoreReturnValue;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.frontend.Internals;
import dev.plimsoll.internal.jdbc.base.SqlExceptions;
import dev.plimsoll.internal.sql.SqlParser;
import dev.plimsoll.internal.text.Zone;
import java.sql.*;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows that the driver itself makes, for a result set that belongs to no statement. */
final class Listing {
  private final List<Field> fields;
  private final List<@Nullable Object[]> rows = new ArrayList<>();

  Listing(List<Field> fields) {
    this.fields = fields;
  }

  /**
   * Takes names apart by spaces. A column is text unless {@code :int}, {@code :short}, {@code
   * :long} or {@code :boolean} follows.
   */
  static Listing of(String columns) {
    return new Listing(
        Arrays.stream(columns.split(" "))
            .map(column -> column.split(":", -1))
            .map(
                parts ->
                    new Field(
                        parts[0],
                        parts.length == 1 ? DataType.VARCHAR : SqlParser.parseType(parts[1])))
            .toList());
  }

  /** Adds a row, with NULL in the columns that it leaves out at the end. */
  @CanIgnoreReturnValue
  Listing add(@Nullable Object... values) {
    rows.add(Arrays.copyOf(values, fields.size()));
    return this;
  }

  ResultSet toResultSet() throws SQLException {
    return new JdbcResultSet(
        null,
        SqlExceptions.translated(() -> Internals.wrap(ArraySource.ofRows(fields, rows, Zone.UTC))),
        new Timeout(() -> {}, 0),
        0);
  }
}
