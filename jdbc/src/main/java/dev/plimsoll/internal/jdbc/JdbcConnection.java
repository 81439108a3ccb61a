package dev.plimsoll.internal.jdbc;

import dev.plimsoll.Session;
import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.exec.Settings;
import dev.plimsoll.internal.sql.SqlParser;
import java.sql.Array;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLNonTransientException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.sql.Struct;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * A session. Without auto-commit, a transaction begins with the first statement after the last one
 * ended.
 */
public final class JdbcConnection extends RefusingConnection {
  private static final int BATCH_ATTEMPTS = 10;

  private final String url;
  private final SharedDatabase database;
  private final Session session;
  private final AtomicBoolean closed = new AtomicBoolean();
  private volatile boolean autoCommit = true;
  private volatile boolean readOnly;

  private JdbcConnection(String url, SharedDatabase database) {
    this.url = url;
    this.database = database;
    this.session = database.database().newSession();
  }

  public static Connection open(String url, String location, Properties properties)
      throws SQLException {
    JdbcConnection connection =
        Errors.translated(() -> new JdbcConnection(url, SharedDatabase.acquire(location)));
    try {
      for (String name : Settings.NAMES) {
        if (properties.containsKey(name)) {
          connection.run(
              "SET " + name + " = " + Names.quoteText(String.valueOf(properties.get(name))));
        }
      }
      return connection;
    } catch (SQLException failure) {
      connection.close();
      throw failure;
    }
  }

  String url() {
    return url;
  }

  Session session() throws SQLException {
    checkOpen();
    return session;
  }

  /** Gets ready for a statement, or refuses it. */
  synchronized void admit(dev.plimsoll.Statement statement) throws SQLException {
    if (readOnly && StatementKinds.changesTables(statement)) {
      throw new SQLNonTransientException("The connection is read-only", "25006");
    }
    if (!autoCommit && !session.inTransaction()) {
      run("BEGIN");
    }
  }

  /** Runs the entries of a batch. */
  @FunctionalInterface
  interface BatchRun {
    long[] run() throws SQLException;
  }

  /**
   * Runs a batch in the open transaction, or in one of its own that starts again after a conflict.
   */
  long[] atomically(BatchRun batch) throws SQLException {
    if (!autoCommit || session.inTransaction()) {
      return batch.run();
    }
    for (int attempt = 1; ; attempt++) {
      run("BEGIN");
      try {
        long[] counts = batch.run();
        run("COMMIT");
        return counts;
      } catch (SQLException failure) {
        if (session.inTransaction()) {
          run("ROLLBACK");
        }
        if (!ErrorCode.CONFLICT.sqlState().equals(failure.getSQLState())
            || attempt == BATCH_ATTEMPTS) {
          throw Errors.ofBatch("The batch was rolled back. ", new long[0], failure);
        }
      }
    }
  }

  @Override
  public DatabaseMetaData getMetaData() throws SQLException {
    checkOpen();
    return new JdbcDatabaseMetaData(this);
  }

  @Override
  public Array createArrayOf(String typeName, Object[] elements) throws SQLException {
    DataType element = Errors.translated(() -> SqlParser.parseType(typeName));
    return new JdbcArray(DataType.list(element), JdbcValues.stored(elements, _ -> element));
  }

  @Override
  public Struct createStruct(String typeName, Object[] attributes) throws SQLException {
    return JdbcStruct.of(Errors.translated(() -> SqlParser.parseType(typeName)), attributes);
  }

  void run(String sql) throws SQLException {
    checkOpen();
    Errors.translated(() -> session.execute(sql));
  }

  @Override
  public Statement createStatement() throws SQLException {
    checkOpen();
    return new JdbcStatement(this);
  }

  @Override
  public Statement createStatement(int type, int concurrency) throws SQLException {
    checkCursor(type, concurrency);
    return createStatement();
  }

  @Override
  public Statement createStatement(int type, int concurrency, int holdability) throws SQLException {
    return createStatement(type, concurrency);
  }

  @Override
  public PreparedStatement prepareStatement(String sql) throws SQLException {
    checkOpen();
    return new JdbcPreparedStatement(this, Errors.translated(() -> session.prepare(sql)));
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int type, int concurrency)
      throws SQLException {
    checkCursor(type, concurrency);
    return prepareStatement(sql);
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int type, int concurrency, int holdability)
      throws SQLException {
    return prepareStatement(sql, type, concurrency);
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int generatedKeys) throws SQLException {
    return prepareStatement(sql);
  }

  private static void checkCursor(int type, int concurrency) throws SQLException {
    if (type != ResultSet.TYPE_FORWARD_ONLY || concurrency != ResultSet.CONCUR_READ_ONLY) {
      throw Errors.unsupported("scrollable or updatable results");
    }
  }

  @Override
  public String nativeSQL(String sql) {
    return sql;
  }

  @Override
  public synchronized void setAutoCommit(boolean enabled) throws SQLException {
    checkOpen();
    if (enabled && !autoCommit) {
      commit();
    }
    autoCommit = enabled;
  }

  @Override
  public boolean getAutoCommit() throws SQLException {
    checkOpen();
    return autoCommit;
  }

  @Override
  public void commit() throws SQLException {
    end("COMMIT");
  }

  @Override
  public void rollback() throws SQLException {
    end("ROLLBACK");
  }

  private synchronized void end(String how) throws SQLException {
    if (getAutoCommit()) {
      throw new SQLNonTransientException(
          "Cannot " + how + " while auto-commit is on", ErrorCode.TRANSACTION_STATE.sqlState());
    }
    if (session.inTransaction()) {
      run(how);
    }
  }

  @Override
  public void close() throws SQLException {
    if (!closed.getAndSet(true)) {
      try {
        session.close();
        database.release();
      } catch (PlimsollException failure) {
        throw Errors.of(failure);
      }
    }
  }

  @Override
  public void abort(Executor executor) throws SQLException {
    close();
  }

  @Override
  public boolean isClosed() {
    return closed.get();
  }

  @Override
  public boolean isValid(int timeout) throws SQLException {
    if (timeout < 0) {
      throw Errors.invalid("The timeout is negative");
    }
    return !isClosed();
  }

  @Override
  public void setReadOnly(boolean enabled) throws SQLException {
    checkOpen();
    readOnly = enabled;
  }

  @Override
  public boolean isReadOnly() {
    return readOnly;
  }

  /** Every transaction reads one snapshot, so weaker levels get that too. */
  @Override
  public void setTransactionIsolation(int level) throws SQLException {
    checkOpen();
    if (level == TRANSACTION_SERIALIZABLE || level == TRANSACTION_NONE) {
      throw Errors.unsupported("that isolation level: transactions have snapshot isolation");
    }
  }

  @Override
  public int getTransactionIsolation() {
    return TRANSACTION_REPEATABLE_READ;
  }

  @Override
  public void setHoldability(int holdability) throws SQLException {
    if (holdability != ResultSet.HOLD_CURSORS_OVER_COMMIT) {
      throw Errors.unsupported("closing results at a commit");
    }
  }

  @Override
  public int getHoldability() {
    return ResultSet.HOLD_CURSORS_OVER_COMMIT;
  }

  @Override
  public void setCatalog(String catalog) {}

  @Override
  public @Nullable String getCatalog() {
    return null;
  }

  @Override
  public void setSchema(String schema) {}

  @Override
  public @Nullable String getSchema() {
    return null;
  }

  @Override
  public @Nullable SQLWarning getWarnings() {
    return null;
  }

  @Override
  public void clearWarnings() {}

  @Override
  public Map<String, Class<?>> getTypeMap() {
    return new HashMap<>();
  }

  @Override
  public void setClientInfo(String name, String value) {}

  @Override
  public void setClientInfo(Properties properties) {}

  @Override
  public @Nullable String getClientInfo(String name) {
    return null;
  }

  @Override
  public Properties getClientInfo() {
    return new Properties();
  }

  @Override
  public void setNetworkTimeout(Executor executor, int milliseconds) {}

  @Override
  public int getNetworkTimeout() {
    return 0;
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    return type == Session.class ? type.cast(session) : super.unwrap(type);
  }

  @Override
  public boolean isWrapperFor(Class<?> type) {
    return type == Session.class || super.isWrapperFor(type);
  }

  private void checkOpen() throws SQLException {
    if (isClosed()) {
      throw new SQLNonTransientConnectionException(
          "The connection is closed", ErrorCode.CLOSED.sqlState());
    }
  }
}
