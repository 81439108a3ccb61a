package dev.plimsoll.internal.jdbc;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLNonTransientException;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * A parsed statement and its parameters. A value keeps the type and the bits that it was set with.
 */
final class JdbcPreparedStatement extends ParameterSetters {
  private final dev.plimsoll.Statement statement;
  private final @Nullable Object[] parameters;
  private final BitSet given = new BitSet();

  JdbcPreparedStatement(JdbcConnection connection, dev.plimsoll.Statement statement) {
    super(connection);
    this.statement = statement;
    this.parameters = new Object[statement.parameterCount()];
  }

  @Override
  public void setObject(int position, @Nullable Object value) throws SQLException {
    checkOpen();
    int index = Errors.index(position, parameters.length, "parameter");
    parameters[index] = JdbcValues.toJava(value);
    given.set(index);
  }

  @Override
  public void clearParameters() {
    given.clear();
  }

  @Override
  public boolean execute() throws SQLException {
    return run(statement, complete());
  }

  @Override
  public ResultSet executeQuery() throws SQLException {
    execute();
    return expectRows();
  }

  @Override
  public long executeLargeUpdate() throws SQLException {
    execute();
    return expectCount();
  }

  @Override
  public int executeUpdate() throws SQLException {
    return narrow(executeLargeUpdate());
  }

  @Override
  public void addBatch() throws SQLException {
    @Nullable Object[] values = complete();
    addEntry(
        () -> {
          run(statement, values);
          return expectCount();
        });
  }

  @Override
  public boolean execute(String sql) throws SQLException {
    throw Errors.outOfTurn("A prepared statement runs only its own SQL");
  }

  /**
   * The columns' types follow the parameters', so they are known only once the statement has run.
   */
  @Override
  public @Nullable ResultSetMetaData getMetaData() throws SQLException {
    ResultSet rows = getResultSet();
    return rows == null ? null : rows.getMetaData();
  }

  private @Nullable Object[] complete() throws SQLException {
    if (given.nextClearBit(0) < parameters.length) {
      throw new SQLNonTransientException(
          "Parameter " + (given.nextClearBit(0) + 1) + " has no value", "07001");
    }
    return parameters.clone();
  }
}
