package dev.plimsoll.bench.harness;

import dev.plimsoll.internal.columnar.Names;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.sql.Types;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** One engine, reached through JDBC. Both are driven by the same code. */
public final class Peer implements AutoCloseable {
  private final Connection connection;

  /** Takes up what is fetched, so that no read can be optimized away. */
  @SuppressWarnings("unused")
  private volatile long consumed;

  Peer(String url, int threads) throws SQLException {
    this(url, threads, new Properties());
  }

  Peer(String url, int threads, Properties properties) throws SQLException {
    this(DriverManager.getConnection(url, properties), threads);
  }

  private Peer(Connection connection, int threads) throws SQLException {
    this.connection = connection;
    execute("SET threads = " + threads);
  }

  public static Peer duckDb(int threads) throws SQLException {
    return new Peer("jdbc:duckdb:", threads);
  }

  public static Peer plimsoll(Path database, int threads) throws SQLException {
    return new Peer("jdbc:plimsoll:" + database, threads);
  }

  /** Returns another release of Plimsoll, from a folder of its jars. */
  public static Peer release(Path jars, Path database, int threads)
      throws SQLException, IOException, ReflectiveOperationException {
    List<URL> urls = new ArrayList<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(jars, "*.jar")) {
      for (Path file : files) {
        urls.add(file.toUri().toURL());
      }
    }
    ClassLoader loader =
        new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
    Driver driver =
        loader
            .loadClass("dev.plimsoll.jdbc.PlimsollDriver")
            .asSubclass(Driver.class)
            .getConstructor()
            .newInstance();
    return new Peer(driver.connect("jdbc:plimsoll:" + database, new Properties()), threads);
  }

  /** Returns a path as a SQL string. */
  public static String quote(Path path) {
    return Names.quoteText(path.toString());
  }

  public Connection connection() {
    return connection;
  }

  public void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /** Runs a query, and returns false if it had to be stopped after so many seconds. */
  public boolean finishes(String sql, int seconds) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setQueryTimeout(seconds);
      statement.execute(sql);
      return true;
    } catch (SQLTimeoutException _) {
      return false;
    }
  }

  /** Runs a query, reads every value with the getter of its type, and returns the milliseconds. */
  public double time(String sql) throws SQLException {
    long start = System.nanoTime();
    long sum = 0;
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      ResultSetMetaData columns = rows.getMetaData();
      int[] types = new int[columns.getColumnCount()];
      for (int i = 0; i < types.length; i++) {
        types[i] = columns.getColumnType(i + 1);
      }
      while (rows.next()) {
        for (int column = 1; column <= types.length; column++) {
          sum +=
              switch (types[column - 1]) {
                case Types.INTEGER, Types.BIGINT -> rows.getLong(column);
                case Types.REAL, Types.FLOAT, Types.DOUBLE ->
                    Double.doubleToRawLongBits(rows.getDouble(column));
                case Types.TIMESTAMP ->
                    Objects.hashCode(rows.getObject(column, LocalDateTime.class));
                default -> rows.getObject(column) == null ? 0 : 1;
              };
        }
      }
    }
    consumed = sum;
    return (System.nanoTime() - start) / 1e6;
  }

  /** Returns a query's rows, with numbers as doubles and everything else as text. */
  public List<List<@Nullable Object>> rows(Suite.Query query) throws SQLException {
    List<List<@Nullable Object>> all = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(query.sql())) {
      int columns = rows.getMetaData().getColumnCount();
      while (rows.next()) {
        List<@Nullable Object> row = new ArrayList<>();
        for (int column = 0; column < columns; column++) {
          if (query.comparedColumn() < 0 || query.comparedColumn() == column) {
            Object value = rows.getObject(column + 1);
            row.add(
                value instanceof Number number
                    ? (Object) number.doubleValue()
                    : value == null
                        ? null
                        : rows.getString(column + 1).replaceAll("(?<=:\\d\\d)\\.0$", ""));
          }
        }
        all.add(row);
      }
    }
    return all;
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
