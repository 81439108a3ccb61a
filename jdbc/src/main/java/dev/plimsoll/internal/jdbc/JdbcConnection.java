package dev.plimsoll.internal.jdbc;

import dev.plimsoll.Session;
import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.exec.Settings;
import dev.plimsoll.internal.frontend.Internals;
import dev.plimsoll.internal.jdbc.base.SqlExceptions;
import dev.plimsoll.internal.scan.Workers;
import dev.plimsoll.internal.session.ConflictRetry;
import dev.plimsoll.internal.sql.SqlParser;
import dev.plimsoll.internal.text.Zone;
import java.sql.Array;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLNonTransientException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.sql.Struct;
import java.util.Properties;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * A session. Without auto-commit, a transaction begins with the first statement after the last one
 * ended.
 */
public final class JdbcConnection extends ConnectionOptions {

  private static final String TRIAL = Names.quote("part of a batch");

  private final String url;
  private final SharedDatabase database;
  private final Session session;
  final AtomicBoolean closed = new AtomicBoolean();
  private volatile boolean autoCommit = true;
  private volatile boolean readOnly;
  private int savepoints;

  private JdbcConnection(String url, SharedDatabase database) {
    this.url = url;
    this.database = database;
    this.session = database.database().newSession();
  }

  public static Connection open(String url, String location, Properties properties)
      throws SQLException {
    JdbcConnection connection =
        SqlExceptions.translated(() -> new JdbcConnection(url, SharedDatabase.acquire(location)));
    try {
      for (String name : Settings.NAMES) {
        Object value = properties.getOrDefault(name, properties.getProperty(name));
        if (value != null) {
          connection.run("SET " + name + " = " + Names.quoteText(value.toString()));
        }
      }
      WarmUpProperty.apply(properties);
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
    if (!autoCommit) {
      beginUnlessOpen();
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
    try (ConflictRetry retry = new ConflictRetry()) {
      while (true) {
        SqlExceptions.translated(
            () -> {
              Internals.of(session).begin(retry);
              return null;
            });
        try {
          return commit(batch);
        } catch (SQLException failure) {
          if (!ErrorCode.CONFLICT.sqlState().equals(failure.getSQLState())
              || !SqlExceptions.translated(() -> retry.afterConflict(Workers.serial()))) {
            throw SqlExceptions.ofBatch("The batch was rolled back. ", new long[0], failure);
          }
        }
      }
    }
  }

  /** Work that tells whether its changes should stay. */
  @FunctionalInterface
  interface Trial {
    boolean run() throws SQLException;
  }

  /** Runs a part of a batch, and undoes it if it says so. Returns whether it stays. */
  boolean tentatively(Trial trial) throws SQLException {
    beginUnlessOpen();
    run("SAVEPOINT " + TRIAL);
    try {
      boolean stays = trial.run();
      if (!stays) {
        run("ROLLBACK TO SAVEPOINT " + TRIAL);
      }
      return stays;
    } finally {
      run("RELEASE SAVEPOINT " + TRIAL);
    }
  }

  private synchronized void beginUnlessOpen() throws SQLException {
    if (!session.inTransaction()) {
      run("BEGIN");
    }
  }

  /** Whatever fails, auto-commit must not leave a transaction open for later statements to join. */
  private long[] commit(BatchRun batch) throws SQLException {
    try {
      long[] counts = batch.run();
      run("COMMIT");
      return counts;
    } finally {
      if (session.inTransaction()) {
        run("ROLLBACK");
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
    return JdbcArray.of(type(typeName), elements, zone());
  }

  @Override
  public Struct createStruct(String typeName, Object[] attributes) throws SQLException {
    return JdbcStruct.of(type(typeName), attributes, zone());
  }

  private Zone zone() {
    return Internals.of(session).settings().timeZone();
  }

  private DataType type(@Nullable String name) throws SQLException {
    checkOpen();
    if (name == null) {
      throw SqlExceptions.invalid("The type's name is null");
    }
    return SqlExceptions.translated(() -> SqlParser.parseType(name));
  }

  private void run(String sql) throws SQLException {
    checkOpen();
    SqlExceptions.translated(() -> session.execute(sql));
  }

  @Override
  public Statement createStatement() throws SQLException {
    checkOpen();
    return new JdbcStatement(this);
  }

  @Override
  public Statement createStatement(int type, int concurrency) throws SQLException {
    return createStatement(type, concurrency, getHoldability());
  }

  @Override
  public Statement createStatement(int type, int concurrency, int holdability) throws SQLException {
    checkCursor(type, concurrency, holdability);
    return createStatement();
  }

  @Override
  public PreparedStatement prepareStatement(String sql) throws SQLException {
    return prepare(sql, null);
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int type, int concurrency)
      throws SQLException {
    return prepareStatement(sql, type, concurrency, getHoldability());
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int type, int concurrency, int holdability)
      throws SQLException {
    checkCursor(type, concurrency, holdability);
    return prepareStatement(sql);
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int generatedKeys) throws SQLException {
    return prepare(sql, GeneratedKeys.of(generatedKeys));
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int[] columnIndexes) throws SQLException {
    return prepare(sql, GeneratedKeys.of(columnIndexes));
  }

  @Override
  public PreparedStatement prepareStatement(String sql, String[] columnNames) throws SQLException {
    return prepare(sql, GeneratedKeys.of(columnNames));
  }

  private PreparedStatement prepare(String sql, @Nullable GeneratedKeys keys) throws SQLException {
    checkOpen();
    JdbcPreparedStatement statement =
        new JdbcPreparedStatement(this, SqlExceptions.translated(() -> session.prepare(sql)));
    statement.wantKeys(keys);
    return statement;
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

  @Override
  public Savepoint setSavepoint() throws SQLException {
    return savepoint(null);
  }

  @Override
  public Savepoint setSavepoint(String name) throws SQLException {
    return savepoint(name);
  }

  private synchronized Savepoint savepoint(@Nullable String name) throws SQLException {
    if (getAutoCommit()) {
      throw new SQLNonTransientException(
          "Cannot set a savepoint while auto-commit is on", ErrorCode.TRANSACTION_STATE.sqlState());
    }
    beginUnlessOpen();
    JdbcSavepoint savepoint = new JdbcSavepoint(this, ++savepoints, name);
    run("SAVEPOINT " + savepoint.sqlName());
    return savepoint;
  }

  @Override
  public void rollback(Savepoint savepoint) throws SQLException {
    run("ROLLBACK TO SAVEPOINT " + own(savepoint).sqlName());
  }

  @Override
  public void releaseSavepoint(Savepoint savepoint) throws SQLException {
    run("RELEASE SAVEPOINT " + own(savepoint).sqlName());
  }

  private JdbcSavepoint own(@Nullable Savepoint savepoint) throws SQLException {
    if (savepoint instanceof JdbcSavepoint own && own.connection().equals(this)) {
      return own;
    }
    throw SqlExceptions.invalid("The savepoint is not one of this connection's");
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
        try {
          session.close();
        } finally {
          database.release();
        }
      } catch (PlimsollException failure) {
        throw SqlExceptions.of(failure);
      }
    }
  }

  @Override
  public void abort(@Nullable Executor executor) throws SQLException {
    if (executor == null) {
      throw SqlExceptions.invalid("The executor is null");
    }
    close();
  }

  @Override
  public boolean isClosed() {
    return closed.get();
  }

  @Override
  public boolean isValid(int timeout) throws SQLException {
    SqlExceptions.requireNotNegative(timeout, "timeout");
    return !isClosed();
  }

  @Override
  public void setReadOnly(boolean enabled) throws SQLException {
    checkOpen();
    readOnly = enabled;
  }

  @Override
  public boolean isReadOnly() throws SQLException {
    checkOpen();
    return readOnly;
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    return type == Session.class ? type.cast(session) : super.unwrap(type);
  }

  @Override
  public boolean isWrapperFor(Class<?> type) {
    return type == Session.class || super.isWrapperFor(type);
  }
}
