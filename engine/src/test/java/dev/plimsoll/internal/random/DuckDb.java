package dev.plimsoll.internal.random;

import dev.plimsoll.internal.random.Tables.Table;
import dev.plimsoll.internal.random.Values.Clock;
import dev.plimsoll.internal.random.Values.Span;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** DuckDB as a second opinion on the model, where its dialect means the same. */
final class DuckDb implements AutoCloseable {
  /** DuckDB lacks the others. */
  static final List<Type> TYPES =
      Types.ALL.stream()
          .filter(type -> !type.name().contains("FLOAT16") && !type.name().contains("TZ_NS"))
          .toList();

  private final Connection connection = DriverManager.getConnection("jdbc:duckdb:");

  DuckDb() throws SQLException {
    // Its rewrites are where DuckDB goes wrong on NaN and the zeros.
    execute("SET threads = 1; SET TimeZone = 'UTC'; PRAGMA disable_optimizer");
  }

  /** Its times and intervals hold microseconds, and its SQL text ends at a NUL. */
  static boolean holds(Object value) {
    return switch (value) {
      case Clock clock -> clock.nanos() % 1000 == 0;
      case Span span -> span.nanos() % 1000 == 0;
      case String text -> text.indexOf(0) < 0;
      case List<?> list -> list.stream().allMatch(DuckDb::holds);
      case null, default -> true;
    };
  }

  /** It compares two types in a common one, which may round. */
  static boolean comparesAlike(Type left, Type right) {
    return left.equals(right)
        || (left.isFloat() && right.isFloat())
        || Stream.of(left, right)
            .noneMatch(
                type ->
                    type.hasFloat()
                        || type.family().contains("moment")
                        || type.name().contains("DECIMAL(38,38)"));
  }

  /** Returns false if a value has stepped out of its type's range, which is narrower there. */
  boolean load(Tables data) throws SQLException {
    try {
      for (Table table : data.tables()) {
        execute("DROP TABLE IF EXISTS " + table.name() + "; " + data.script(table, _ -> true));
      }
      return true;
    } catch (SQLException failure) {
      if (failure.getMessage().startsWith("Conversion Error")) {
        return false;
      }
      throw failure;
    }
  }

  /** Returns the rows that only one side has, with floats compared by value. */
  List<String> differences(Statement statement, List<List<Object>> rows) throws SQLException {
    execute("BEGIN");
    try {
      if (statement.target() != null) {
        execute(statement.sql());
      }
      execute(
          "CREATE TABLE got AS "
              + (statement.target() == null ? statement.sql() : "FROM " + statement.target()));
      execute("CREATE TABLE wanted AS FROM got LIMIT 0");
      List<String> types = strings("SELECT column_type FROM (DESCRIBE got)");
      if (!rows.isEmpty()) {
        execute(
            rows.stream()
                .map(
                    row ->
                        IntStream.range(0, row.size())
                            .mapToObj(i -> literal(row.get(i), types.get(i)))
                            .collect(Collectors.joining(", ", "(", ")")))
                .collect(Collectors.joining(", ", "INSERT INTO wanted VALUES ", "")));
      }
      return strings(
          """
          SELECT 'DuckDB ' || d::VARCHAR FROM (FROM got EXCEPT ALL FROM wanted) d UNION ALL
          SELECT 'model ' || m::VARCHAR FROM (FROM wanted EXCEPT ALL FROM got) m LIMIT 8""");
    } finally {
      execute("ROLLBACK");
    }
  }

  private static String literal(Object value, String type) {
    if (!(value instanceof List<?> list)) {
      return Types.VARCHAR.literal(value);
    }
    return TYPES.stream()
        .filter(known -> known.name().equals(type))
        .map(known -> known.literal(value))
        .findAny()
        .orElseGet(
            () ->
                list.stream()
                    .map(each -> literal(each, type.substring(0, type.length() - 2)))
                    .toList()
                    .toString());
  }

  private List<String> strings(String query) throws SQLException {
    List<String> values = new ArrayList<>();
    try (java.sql.Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(query)) {
      while (result.next()) {
        values.add(result.getString(1));
      }
    }
    return values;
  }

  private void execute(String sql) throws SQLException {
    try (java.sql.Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
