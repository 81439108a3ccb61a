package dev.plimsoll.internal.jdbc;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.Result;
import dev.plimsoll.Task;
import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.jdbc.base.SqlExceptions;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Runs SQL text. A script runs to its end, and its last statement gives the result. */
class JdbcStatement extends StatementOptions {
  /** Runs one entry of a batch, and returns its count of changed rows. */
  @FunctionalInterface
  interface BatchEntry {
    long run(int index) throws SQLException;
  }

  private final JdbcConnection connection;
  private final List<String> batch = new ArrayList<>();
  private final AtomicInteger cancellations = new AtomicInteger();

  /** The warnings of this execution's earlier statements. */
  private final Set<String> notices = new LinkedHashSet<>();

  private volatile @Nullable Task task;
  private @Nullable Result result;
  private @Nullable JdbcResultSet resultSet;
  private @Nullable GeneratedKeys keys;
  private long updateCount = -1;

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
    GeneratedKeys wanted = keys;
    var session = connection.session();
    var returning =
        wanted == null
            ? null
            : SqlExceptions.<dev.plimsoll.@Nullable Statement>translated(
                () -> wanted.returning(statement, session));
    Task next =
        SqlExceptions.translated(
            () -> (returning == null ? statement : returning).newTask(parameters));
    task = next;
    Timeout timeout = new Timeout(next::cancel, getQueryTimeout());
    Result outcome = timeout.within(next::run);
    result = outcome;
    if (wanted != null && returning != null) {
      updateCount =
          SqlExceptions.translated(
              () -> {
                wanted.collect(outcome);
                return outcome.changedRows();
              });
      return false;
    }
    if (outcome.hasRows()) {
      resultSet = new JdbcResultSet(this, outcome, timeout, getLargeMaxRows());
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
      throw SqlExceptions.outOfTurn(
          rows
              ? "The statement gives no rows: use execute or executeUpdate for it"
              : "The statement gives rows: use execute or executeQuery for it");
    }
  }

  /** Ends the last execution, with its result and its warnings. */
  final void startExecution() throws SQLException {
    clearWarnings();
    dropResult();
    forgetKeys();
  }

  final void forgetKeys() {
    if (keys != null) {
      keys.clear();
    }
  }

  final boolean wantsKeys() {
    return keys != null;
  }

  /** Says which keys the executions from now on return. */
  final void wantKeys(@Nullable GeneratedKeys wanted) {
    keys = wanted;
  }

  private List<dev.plimsoll.Statement> start(String sql) throws SQLException {
    return start(sql, null);
  }

  private List<dev.plimsoll.Statement> start(String sql, @Nullable GeneratedKeys wanted)
      throws SQLException {
    startExecution();
    List<dev.plimsoll.Statement> script = parse(sql);
    keys = wanted;
    return script;
  }

  List<dev.plimsoll.Statement> parse(String sql) throws SQLException {
    checkOpen();
    var session = connection.session();
    return SqlExceptions.translated(() -> session.prepareScript(sql));
  }

  private boolean runScript(List<dev.plimsoll.Statement> script) throws SQLException {
    dropResult();
    int cancelledBefore = cancellations.get();
    for (dev.plimsoll.Statement statement : script) {
      while (resultSet != null && resultSet.next()) {
        // Only the errors of the earlier statements matter.
      }
      checkNotCancelledSince(cancelledBefore);
      forgetKeys();
      run(statement);
    }
    return resultSet != null;
  }

  /** A cancel may come between two statements, when there is no task for it to stop. */
  private void checkNotCancelledSince(int count) throws SQLException {
    if (cancellations.get() != count) {
      throw SqlExceptions.of(new PlimsollException(ErrorCode.CANCELLED, "The query was cancelled"));
    }
  }

  @Override
  public boolean execute(String sql) throws SQLException {
    return runScript(start(sql));
  }

  @Override
  public boolean execute(String sql, int generatedKeys) throws SQLException {
    return runScript(start(sql, GeneratedKeys.of(generatedKeys)));
  }

  @Override
  public boolean execute(String sql, int[] columnIndexes) throws SQLException {
    return runScript(start(sql, GeneratedKeys.of(columnIndexes)));
  }

  @Override
  public boolean execute(String sql, String[] columnNames) throws SQLException {
    return runScript(start(sql, GeneratedKeys.of(columnNames)));
  }

  @Override
  public ResultSet executeQuery(String sql) throws SQLException {
    var script = start(sql);
    if (script.isEmpty()) {
      throw SqlExceptions.of(
          new PlimsollException(ErrorCode.SYNTAX, "There is no statement to run"));
    }
    expect(script.getLast(), true);
    runScript(script);
    return requireNonNull(resultSet);
  }

  @Override
  public long executeLargeUpdate(String sql) throws SQLException {
    return updateBy(start(sql));
  }

  private long updateBy(List<dev.plimsoll.Statement> script) throws SQLException {
    if (!script.isEmpty()) {
      expect(script.getLast(), false);
    }
    runScript(script);
    return Math.max(0, updateCount);
  }

  @Override
  public long executeLargeUpdate(String sql, int generatedKeys) throws SQLException {
    return updateBy(start(sql, GeneratedKeys.of(generatedKeys)));
  }

  @Override
  public long executeLargeUpdate(String sql, int[] columnIndexes) throws SQLException {
    return updateBy(start(sql, GeneratedKeys.of(columnIndexes)));
  }

  @Override
  public long executeLargeUpdate(String sql, String[] columnNames) throws SQLException {
    return updateBy(start(sql, GeneratedKeys.of(columnNames)));
  }

  @Override
  public ResultSet getGeneratedKeys() throws SQLException {
    checkOpen();
    return GeneratedKeys.resultSet(keys);
  }

  @Override
  public int executeUpdate(String sql) throws SQLException {
    return narrow(executeLargeUpdate(sql));
  }

  @Override
  public int executeUpdate(String sql, int generatedKeys) throws SQLException {
    return narrow(executeLargeUpdate(sql, generatedKeys));
  }

  @Override
  public int executeUpdate(String sql, int[] columnIndexes) throws SQLException {
    return narrow(executeLargeUpdate(sql, columnIndexes));
  }

  @Override
  public int executeUpdate(String sql, String[] columnNames) throws SQLException {
    return narrow(executeLargeUpdate(sql, columnNames));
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
    startExecution();
    keys = null;
    try {
      return runEach(batch.size(), index -> updateBy(parse(batch.get(index))));
    } finally {
      batch.clear();
    }
  }

  final long[] runEach(int entries, BatchEntry entry) throws SQLException {
    // A batch may run again after a conflict.
    forgetKeys();
    long[] counts = new long[entries];
    int cancelledBefore = cancellations.get();
    for (int done = 0; done < entries; done++) {
      try {
        checkNotCancelledSince(cancelledBefore);
        counts[done] = entry.run(done);
      } catch (SQLException failure) {
        throw SqlExceptions.ofBatch(
            "Entry " + (done + 1) + " of the batch failed: ", Arrays.copyOf(counts, done), failure);
      }
    }
    return counts;
  }

  @Override
  public void cancel() throws SQLException {
    checkOpen();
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
  public long getLargeUpdateCount() throws SQLException {
    checkOpen();
    return updateCount;
  }

  @Override
  public int getUpdateCount() throws SQLException {
    checkOpen();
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
    SqlExceptions.requireAmong(
        current, "current result", CLOSE_CURRENT_RESULT, KEEP_CURRENT_RESULT, CLOSE_ALL_RESULTS);
    if (current == KEEP_CURRENT_RESULT) {
      throw SqlExceptions.unsupported("several open results of one statement");
    }
    return getMoreResults();
  }

  @Override
  public @Nullable SQLWarning getWarnings() throws SQLException {
    checkOpen();
    keepNotices();
    return SqlExceptions.warnings(notices);
  }

  private void keepNotices() {
    if (result != null) {
      notices.addAll(result.notices());
    }
  }

  @Override
  public void clearWarnings() throws SQLException {
    checkOpen();
    notices.clear();
    result = null;
  }

  @Override
  public void closeOnCompletion() throws SQLException {
    checkOpen();
    closeOnCompletion = true;
  }

  @Override
  public boolean isCloseOnCompletion() throws SQLException {
    checkOpen();
    return closeOnCompletion;
  }

  @Override
  public JdbcConnection getConnection() throws SQLException {
    checkOpen();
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

  final AtomicBoolean connectionClosed() {
    return connection.closed;
  }

  /** Called when the user closes the result set. */
  final void resultSetClosed() {
    closed |= closeOnCompletion;
  }

  private void dropResult() {
    if (resultSet != null) {
      resultSet.release();
    }
    keepNotices();
    resultSet = null;
    result = null;
    updateCount = -1;
  }
}
