package dev.plimsoll.internal.python;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.formats.arrow.ArrowSource;
import dev.plimsoll.internal.frontend.Internals;
import dev.plimsoll.internal.jdbc.JdbcConnection;
import dev.plimsoll.internal.scan.BatchStream;
import dev.plimsoll.internal.scan.RowSource;
import dev.plimsoll.internal.scan.ScanRequest;
import dev.plimsoll.internal.session.Prepared;
import dev.plimsoll.internal.session.Session;
import dev.plimsoll.internal.session.StatementRun;
import java.lang.foreign.MemorySegment;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.IntStream;

/** A JDBC connection, which has the shared databases and atomic batches, with Arrow in and out. */
final class PythonConnection {
  private final Connection connection;
  private final Session session;
  private final Map<String, RowSource> registered = new HashMap<>();

  /** An empty location is a temporary database. */
  PythonConnection(String location) throws SQLException {
    connection = JdbcConnection.open("jdbc:plimsoll:" + location, location, new Properties());
    session = Internals.of(connection.unwrap(dev.plimsoll.Session.class));
  }

  void turnOffAutoCommit() throws SQLException {
    connection.setAutoCommit(false);
  }

  /** Runs COMMIT or ROLLBACK if a transaction is open. */
  void endTransaction(String sql) {
    if (session.inTransaction()) {
      session.execute(sql).close();
    }
  }

  void interrupt() {
    session.cancel();
  }

  /** Runs a script, whose last statement takes the parameters and gives the result. */
  StatementRun execute(Call call, String script, List<MemorySegment> parameters)
      throws SQLException {
    List<Prepared> statements = session.prepare(script);
    if (statements.isEmpty()) {
      throw new PlimsollException(ErrorCode.SYNTAX, "There is no statement to run");
    }
    List<Value> values =
        parameters.isEmpty() ? List.of() : rows(parameters, statements.getLast()).getFirst();
    for (Prepared statement : statements.subList(0, statements.size() - 1)) {
      try (StatementRun run = start(call, statement, List.of())) {
        while (run.next() != null) {
          // Only the errors of the earlier statements matter.
        }
      }
    }
    return start(call, statements.getLast(), values);
  }

  private StatementRun start(Call call, Prepared statement, List<Value> values)
      throws SQLException {
    StatementRun run = statement.newRun(values);
    synchronized (this) {
      if (!connection.getAutoCommit() && !session.inTransaction()) {
        session.begin(null);
      }
    }
    call.cancelledBy(run::cancel);
    return run.start();
  }

  /** Runs a statement for each row of parameters, all or none, and counts the changed rows. */
  long executeMany(Call call, String sql, List<MemorySegment> parameters) throws SQLException {
    call.cancelledBy(session::cancel);
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      Prepared prepared = session.prepare(sql).getFirst();
      // An empty piece ends each stream. Rows whose types differ come in different streams.
      for (int from = 0, to = 0; to < parameters.size(); to++) {
        if (parameters.get(to).byteSize() == 0) {
          for (List<Value> row : rows(parameters.subList(from, to), prepared)) {
            addBatch(statement, row, prepared.parameterCount());
          }
          from = to + 1;
        }
      }
      return Arrays.stream(statement.executeLargeBatch()).sum();
    }
  }

  private static void addBatch(PreparedStatement statement, List<Value> row, int expected)
      throws SQLException {
    if (row.size() != expected) {
      throw new PlimsollException(
          ErrorCode.INVALID_ARGUMENT,
          "The statement has " + expected + " parameters, but got " + row.size() + " values");
    }
    for (int i = 0; i < row.size(); i++) {
      statement.setObject(i + 1, row.get(i));
    }
    statement.addBatch();
  }

  private static List<List<Value>> rows(List<MemorySegment> stream, Prepared statement) {
    List<List<Value>> rows = new ArrayList<>();
    try (RowSource source = ArrowSource.open(new PiecedInput("parameters", stream, false));
        BatchStream batches = BatchStream.serial(source.scan(ScanRequest.everything(source)))) {
      List<Integer> order = order(source.fields(), statement.parsed().parameterNames());
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        List<Vector> columns = batch.copy().columns();
        for (int i = 0; i < batch.size(); i++) {
          int row = i;
          rows.add(order.stream().map(column -> Value.of(columns.get(column), row)).toList());
        }
      }
    }
    return rows;
  }

  /** Returns the column of each parameter. A dict's columns are its keys, each after a colon. */
  private static List<Integer> order(List<Field> fields, List<String> names) {
    List<String> given = fields.stream().map(field -> Names.fold(field.name())).toList();
    if (given.isEmpty() || !given.getFirst().startsWith(":")) {
      return IntStream.range(0, given.size()).boxed().toList();
    }
    for (String name : names) {
      int column = given.indexOf(":" + name);
      if (column < 0 || column != given.lastIndexOf(":" + name)) {
        throw new PlimsollException(
            ErrorCode.INVALID_ARGUMENT,
            "The dict has "
                + (column < 0 ? "no value" : "several values")
                + " for the parameter $"
                + name);
      }
    }
    return names.stream().map(name -> given.indexOf(":" + name)).toList();
  }

  /** Python keeps the stream's memory until the name is unregistered or taken again. */
  synchronized void register(String name, List<MemorySegment> stream) {
    RowSource source = ArrowSource.open(new PiecedInput(name, stream, true));
    session.register(name, source);
    RowSource replaced = registered.put(Names.fold(name), source);
    if (replaced != null) {
      replaced.close();
    }
  }

  synchronized void unregister(String name) {
    RowSource source = registered.remove(Names.fold(name));
    if (source != null) {
      session.unregister(name, source);
      source.close();
    }
  }

  void close() throws SQLException {
    try {
      connection.close();
    } finally {
      synchronized (this) {
        registered.values().forEach(RowSource::close);
        registered.clear();
      }
    }
  }
}
