package dev.plimsoll.internal.jdbc;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.Result;
import dev.plimsoll.Task;
import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Runs SQL text. A script runs to its end, and its last statement gives the result. */
class JdbcStatement extends RefusingStatement {
  /** Runs one entry of a batch, and returns its count of changed rows. */
  @FunctionalInterface
  interface BatchEntry {
    long run(int index) throws SQLException;
  }

  private final JdbcConnection connection;
  private final List<String> batch = new ArrayList<>();
  private final AtomicInteger cancellations = new AtomicInteger();
  private volatile @Nullable Task task;
  private @Nullable Result result;
  private @Nullable JdbcResultSet resultSet;
  private long updateCount = -1;
  private long maxRows;
  private int timeoutSeconds;
  private int fetchSize;
  private boolean poolable;
  private boolean closeOnCompletion;
  private volatile boolean closed;

  JdbcStatement(JdbcConnection connection) {
    this.connection = connection;
  }

  /** Runs one statement, and returns whether it gave rows. */
  final boolean run(dev.plimsoll.Statement statement, @Nullable Object... parameters)
      throws SQLException {
    checkOpen();
    dropResult();
    connection.admit(statement);
    Task next = Errors.translated(() -> statement.newTask(parameters));
    task = next;
    Timeout timeout = new Timeout(next::cancel, timeoutSeconds);
    Result outcome = timeout.within(next::run);
    result = outcome;
    if (outcome.hasRows()) {
      resultSet = new JdbcResultSet(this, outcome, timeout, maxRows);
    } else {
      updateCount = Math.max(0, outcome.changedRows());
    }
    return outcome.hasRows();
  }

  final long update(dev.plimsoll.Statement statement, @Nullable Object... parameters)
      throws SQLException {
    expect(statement, false);
    run(statement, parameters);
    return updateCount;
  }

  /** Refuses the wrong kind of statement before it can change anything. */
  static void expect(dev.plimsoll.Statement statement, boolean rows) throws SQLException {
    if (StatementKinds.givesRows(statement) != rows) {
      throw Errors.outOfTurn(
          rows
              ? "The statement gives no rows: use execute or executeUpdate for it"
              : "The statement gives rows: use execute or executeQuery for it");
    }
  }

  List<dev.plimsoll.Statement> parse(String sql) throws SQLException {
    checkOpen();
    var session = connection.session();
    return Errors.translated(() -> session.prepareScript(sql));
  }

  private boolean runScript(List<dev.plimsoll.Statement> script) throws SQLException {
    dropResult();
    int cancelledBefore = cancellations.get();
    for (dev.plimsoll.Statement statement : script) {
      while (resultSet != null && resultSet.next()) {
        // Only the errors of the earlier statements matter.
      }
      checkNotCancelledSince(cancelledBefore);
      run(statement);
    }
    return resultSet != null;
  }

  /** A cancel may come between two statements, when there is no task for it to stop. */
  private void checkNotCancelledSince(int count) throws SQLException {
    if (cancellations.get() != count) {
      throw Errors.of(new PlimsollException(ErrorCode.CANCELLED, "The query was cancelled"));
    }
  }

  @Override
  public boolean execute(String sql) throws SQLException {
    return runScript(parse(sql));
  }

  @Override
  public boolean execute(String sql, int generatedKeys) throws SQLException {
    return execute(sql);
  }

  @Override
  public ResultSet executeQuery(String sql) throws SQLException {
    var script = parse(sql);
    if (script.isEmpty()) {
      throw Errors.of(new PlimsollException(ErrorCode.SYNTAX, "There is no statement to run"));
    }
    expect(script.getLast(), true);
    runScript(script);
    return requireNonNull(resultSet);
  }

  @Override
  public long executeLargeUpdate(String sql) throws SQLException {
    var script = parse(sql);
    if (!script.isEmpty()) {
      expect(script.getLast(), false);
    }
    runScript(script);
    return Math.max(0, updateCount);
  }

  @Override
  public long executeLargeUpdate(String sql, int generatedKeys) throws SQLException {
    return executeLargeUpdate(sql);
  }

  /** No column is generated, so there never are any. */
  @Override
  public ResultSet getGeneratedKeys() throws SQLException {
    checkOpen();
    return Listing.of("GENERATED_KEY:long").toResultSet();
  }

  @Override
  public int executeUpdate(String sql) throws SQLException {
    return narrow(executeLargeUpdate(sql));
  }

  @Override
  public int executeUpdate(String sql, int generatedKeys) throws SQLException {
    return executeUpdate(sql);
  }

  static int narrow(long count) {
    return (int) Math.min(count, Integer.MAX_VALUE);
  }

  @Override
  public void addBatch(String sql) throws SQLException {
    checkOpen();
    batch.add(sql);
  }

  @Override
  public void clearBatch() throws SQLException {
    checkOpen();
    batch.clear();
  }

  @Override
  public int[] executeBatch() throws SQLException {
    return Arrays.stream(executeLargeBatch()).mapToInt(JdbcStatement::narrow).toArray();
  }

  @Override
  public long[] executeLargeBatch() throws SQLException {
    checkOpen();
    try {
      return runEach(batch.size(), index -> executeLargeUpdate(batch.get(index)));
    } finally {
      batch.clear();
    }
  }

  final long[] runEach(int entries, BatchEntry entry) throws SQLException {
    long[] counts = new long[entries];
    int cancelledBefore = cancellations.get();
    for (int done = 0; done < entries; done++) {
      try {
        checkNotCancelledSince(cancelledBefore);
        counts[done] = entry.run(done);
      } catch (SQLException failure) {
        throw Errors.ofBatch(
            "Entry " + (done + 1) + " of the batch failed: ", Arrays.copyOf(counts, done), failure);
      }
    }
    return counts;
  }

  @Override
  public void cancel() {
    cancellations.incrementAndGet();
    Task running = task;
    if (running != null) {
      running.cancel();
    }
  }

  @Override
  public @Nullable ResultSet getResultSet() throws SQLException {
    checkOpen();
    return resultSet;
  }

  @Override
  public long getLargeUpdateCount() {
    return updateCount;
  }

  @Override
  public int getUpdateCount() {
    return narrow(updateCount);
  }

  @Override
  public boolean getMoreResults() throws SQLException {
    checkOpen();
    dropResult();
    return false;
  }

  @Override
  public boolean getMoreResults(int current) throws SQLException {
    if (current == KEEP_CURRENT_RESULT) {
      throw Errors.unsupported("several open results of one statement");
    }
    return getMoreResults();
  }

  @Override
  public @Nullable SQLWarning getWarnings() throws SQLException {
    checkOpen();
    SQLWarning first = null;
    for (String notice : result == null ? List.<String>of() : result.notices()) {
      if (first == null) {
        first = new SQLWarning(notice, "01000");
      } else {
        first.setNextWarning(new SQLWarning(notice, "01000"));
      }
    }
    return first;
  }

  @Override
  public void clearWarnings() {
    result = null;
  }

  @Override
  public long getLargeMaxRows() {
    return maxRows;
  }

  @Override
  public void setLargeMaxRows(long rows) throws SQLException {
    maxRows = notNegative(rows, "row limit");
  }

  @Override
  public int getMaxRows() {
    return narrow(maxRows);
  }

  @Override
  public void setMaxRows(int rows) throws SQLException {
    setLargeMaxRows(rows);
  }

  @Override
  public int getQueryTimeout() {
    return timeoutSeconds;
  }

  @Override
  public void setQueryTimeout(int seconds) throws SQLException {
    timeoutSeconds = (int) notNegative(seconds, "timeout");
  }

  @Override
  public int getFetchSize() {
    return fetchSize;
  }

  @Override
  public void setFetchSize(int rows) throws SQLException {
    fetchSize = (int) notNegative(rows, "fetch size");
  }

  @Override
  public int getMaxFieldSize() {
    return 0;
  }

  @Override
  public void setMaxFieldSize(int bytes) throws SQLException {
    if (bytes != 0) {
      throw Errors.unsupported("cutting values short");
    }
  }

  @Override
  public int getFetchDirection() {
    return ResultSet.FETCH_FORWARD;
  }

  @Override
  public void setFetchDirection(int direction) {}

  @Override
  public void setEscapeProcessing(boolean enabled) {}

  @Override
  public int getResultSetType() {
    return ResultSet.TYPE_FORWARD_ONLY;
  }

  @Override
  public int getResultSetConcurrency() {
    return ResultSet.CONCUR_READ_ONLY;
  }

  @Override
  public int getResultSetHoldability() {
    return ResultSet.HOLD_CURSORS_OVER_COMMIT;
  }

  @Override
  public boolean isPoolable() {
    return poolable;
  }

  @Override
  public void setPoolable(boolean hint) {
    poolable = hint;
  }

  @Override
  public void closeOnCompletion() {
    closeOnCompletion = true;
  }

  @Override
  public boolean isCloseOnCompletion() {
    return closeOnCompletion;
  }

  @Override
  public JdbcConnection getConnection() {
    return connection;
  }

  @Override
  public boolean isClosed() {
    return closed || connection.isClosed();
  }

  @Override
  public void close() {
    closed = true;
    dropResult();
  }

  /** Called when the user closes the result set. */
  final void resultSetClosed() {
    closed |= closeOnCompletion;
  }

  private void dropResult() {
    if (resultSet != null) {
      resultSet.release();
    }
    resultSet = null;
    result = null;
    updateCount = -1;
  }

  private long notNegative(long value, String what) throws SQLException {
    checkOpen();
    if (value < 0) {
      throw Errors.invalid("The " + what + " is negative");
    }
    return value;
  }

  final void checkOpen() throws SQLException {
    if (isClosed()) {
      throw Errors.outOfTurn("The statement is closed");
    }
  }
}
