package dev.plimsoll.internal.jdbc;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.api.JavaInput;
import dev.plimsoll.internal.api.RowInsert;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.frontend.Internals;
import dev.plimsoll.internal.jdbc.base.SqlExceptions;
import dev.plimsoll.internal.session.Description;
import dev.plimsoll.internal.session.Prepared;
import dev.plimsoll.internal.session.Session;
import dev.plimsoll.internal.store.log.TableState;
import java.sql.*;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Calendar;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A parsed statement and its parameters. A value keeps the type and the bits that it was set with.
 */
final class JdbcPreparedStatement extends ParameterSetters {
  private final dev.plimsoll.Statement statement;
  private final Prepared prepared;
  private final @Nullable RowInsert rowInsert;
  private final @Nullable Object[] parameters;
  private final BitSet given = new BitSet();
  private final List<@Nullable Object[]> batch = new ArrayList<>();
  private @Nullable List<DataType> parameterTypes;

  JdbcPreparedStatement(JdbcConnection connection, dev.plimsoll.Statement statement) {
    super(connection);
    this.statement = statement;
    this.prepared = Internals.of(statement);
    this.rowInsert = RowInsert.of(prepared);
    this.parameters = new Object[statement.parameterCount()];
  }

  @Override
  void set(int position, @Nullable Object value, @Nullable Calendar zone) throws SQLException {
    checkOpen();
    int index = SqlExceptions.index(position, parameters.length, "parameter");
    parameters[index] = JdbcValues.toParameter(value, zone);
    given.set(index);
  }

  @Override
  public void clearParameters() throws SQLException {
    checkOpen();
    given.clear();
  }

  @Override
  public boolean execute() throws SQLException {
    startExecution();
    return run(statement, settled());
  }

  @Override
  public ResultSet executeQuery() throws SQLException {
    expect(statement, true);
    execute();
    return requireNonNull(getResultSet());
  }

  @Override
  public long executeLargeUpdate() throws SQLException {
    startExecution();
    return update(statement, settled());
  }

  @Override
  public int executeUpdate() throws SQLException {
    return narrow(executeLargeUpdate());
  }

  @Override
  public void addBatch() throws SQLException {
    batch.add(complete());
  }

  @Override
  public void clearBatch() throws SQLException {
    checkOpen();
    batch.clear();
  }

  /** Under auto-commit the batch commits once, as a whole or not at all. */
  @Override
  public long[] executeLargeBatch() throws SQLException {
    startExecution();
    try {
      if (batch.isEmpty()) {
        return new long[0];
      }
      if (rowInsert != null && rowInsert.onlyAppends()) {
        return insertAll(rowInsert);
      }
      return getConnection().atomically(() -> runEach(batch.size(), entries()));
    } finally {
      batch.clear();
    }
  }

  /** Returns the way to run the batch's entries. */
  private BatchEntry entries() throws SQLException {
    TimeParameters times = new TimeParameters(prepared);
    BatchEntry single =
        i -> update(statement, SqlExceptions.translated(() -> times.settle(batch.get(i))));
    RowInsert upsert = rowInsert;
    if (upsert == null
        || !upsert.isUpsert()
        || wantsKeys()
        || batch.size() < UpsertBatch.MIN_ENTRIES) {
      return single;
    }
    Session session = Internals.of(getConnection().session());
    return SqlExceptions.translated(
        () -> {
          TableState table = upsert.table(session);
          return table != null && upsert.hasIndependentRows(table)
              ? new UpsertBatch(this, upsert, settleBatch(upsert), table.liveRows(), single)
              : single;
        });
  }

  private long[] insertAll(RowInsert insert) throws SQLException {
    try {
      update(Internals.wrap(SqlExceptions.translated(() -> insert.forAll(settleBatch(insert)))));
    } catch (SQLException failure) {
      throw SqlExceptions.ofBatch("No row of the batch was inserted: ", new long[0], failure);
    }
    long[] counts = new long[batch.size()];
    Arrays.fill(counts, 1);
    return counts;
  }

  private List<@Nullable Object[]> settleBatch(RowInsert insert) {
    List<Field> destinations = insert.destinations();
    for (@Nullable Object[] row : batch) {
      for (int i = 0; i < row.length; i++) {
        if (TimeParameters.isUndecided(row[i])) {
          row[i] = TimeParameters.settle(row[i], destinations.get(i).type());
        }
      }
    }
    return batch;
  }

  @Override
  List<dev.plimsoll.Statement> parse(String sql) throws SQLException {
    throw ownSqlOnly();
  }

  @Override
  public void addBatch(String sql) throws SQLException {
    throw ownSqlOnly();
  }

  private static SQLException ownSqlOnly() {
    return SqlExceptions.outOfTurn("A prepared statement runs only its own SQL");
  }

  /**
   * Returns null for a statement without rows, and while a parameter that may decide a column's
   * type has no value.
   */
  @Override
  public @Nullable ResultSetMetaData getMetaData() throws SQLException {
    ResultSet rows = getResultSet();
    if (rows != null && !rows.isClosed()) {
      return rows.getMetaData();
    }
    if (!StatementKinds.givesRows(statement)) {
      return null;
    }
    @Nullable Object[] values = given.cardinality() == parameters.length ? settled() : null;
    Description description =
        values == null
            ? describeUnbound()
            : SqlExceptions.translated(() -> prepared.describe(JavaInput.values(values)));
    List<Field> columns =
        description == null || (values == null && description.columnsFollowParameters())
            ? null
            : description.columns();
    return columns == null ? null : new JdbcResultSetMetaData(columns);
  }

  @Override
  public ParameterMetaData getParameterMetaData() throws SQLException {
    checkOpen();
    return new JdbcParameterMetaData(parameterTypes());
  }

  private List<DataType> parameterTypes() throws SQLException {
    if (parameterTypes == null) {
      RowInsert insert = rowInsert;
      Description description = insert == null ? describeUnbound() : null;
      parameterTypes =
          insert != null
              ? SqlExceptions.translated(insert::parameters).stream().map(Field::type).toList()
              : IntStream.range(0, parameters.length)
                  .mapToObj(i -> description == null ? DataType.NULL : description.parameterType(i))
                  .toList();
    }
    return parameterTypes;
  }

  /** Returns null if the statement binds only with real values, as when one names a file. */
  private @Nullable Description describeUnbound() {
    try {
      return prepared.describe(Collections.nCopies(parameters.length, Value.ofNull(DataType.NULL)));
    } catch (PlimsollException _) {
      return null;
    }
  }

  private @Nullable Object[] complete() throws SQLException {
    checkOpen();
    if (given.nextClearBit(0) < parameters.length) {
      throw new SQLNonTransientException(
          "Parameter " + (given.nextClearBit(0) + 1) + " has no value", "07001");
    }
    return parameters.clone();
  }

  private @Nullable Object[] settled() throws SQLException {
    @Nullable Object[] values = complete();
    return SqlExceptions.translated(() -> new TimeParameters(prepared).settle(values));
  }
}
