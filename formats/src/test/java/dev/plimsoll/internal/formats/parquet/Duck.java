package dev.plimsoll.internal.formats.parquet;

import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Struct;
import java.sql.Timestamp;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** DuckDB as a second reader and writer. Its values come in the forms of {@link Fixtures}. */
public final class Duck implements AutoCloseable {
  private final Connection connection;

  public Duck() throws SQLException {
    connection = DriverManager.getConnection("jdbc:duckdb:");
  }

  public void run(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  public long count(String sql) throws SQLException {
    return ((BigDecimal) rows(sql).getFirst().getFirst()).longValueExact();
  }

  List<List<Object>> rows(String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      List<List<Object>> rows = new ArrayList<>();
      Object[] row = new Object[result.getMetaData().getColumnCount()];
      while (result.next()) {
        for (int i = 0; i < row.length; i++) {
          Object value = result.getObject(i + 1);
          row[i] =
              value instanceof Timestamp ? result.getObject(i + 1, LocalDateTime.class) : value;
        }
        rows.add(plainAll(row));
      }
      return rows;
    }
  }

  private static List<Object> plainAll(Object... values) throws SQLException {
    List<Object> all = new ArrayList<>();
    for (Object value : values) {
      all.add(plain(value));
    }
    return all;
  }

  private static Object plain(Object value) throws SQLException {
    return switch (value) {
      case null -> null;
      case Float number -> Fixtures.Bits.of(number);
      case Double number -> Fixtures.Bits.of(number);
      case BigDecimal number -> number;
      case Number number -> new BigDecimal(number.toString());
      case Blob blob ->
          Fixtures.blob(blob.length() == 0 ? new byte[0] : blob.getBytes(1, (int) blob.length()));
      case byte[] bytes -> Fixtures.blob(bytes);
      case Timestamp time -> time.toLocalDateTime().toInstant(ZoneOffset.UTC);
      case LocalDateTime time -> time.toInstant(ZoneOffset.UTC);
      case OffsetDateTime time -> time.toInstant();
      case OffsetTime time -> time.toLocalTime();
      case UUID uuid -> uuid.toString();
      case Array array -> plainAll((Object[]) array.getArray());
      case Struct struct -> plainAll(struct.getAttributes());
      case Map<?, ?> map -> {
        List<Object> entries = new ArrayList<>();
        for (Map.Entry<?, ?> entry : map.entrySet()) {
          entries.add(plainAll(entry.getKey(), entry.getValue()));
        }
        yield entries;
      }
      default -> value;
    };
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
