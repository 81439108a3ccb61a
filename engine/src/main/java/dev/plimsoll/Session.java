package dev.plimsoll;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.api.Sources;
import dev.plimsoll.internal.columnar.CanIgnoreReturnValue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Settings and a transaction. Outside a transaction each statement commits by itself. Threads may
 * share a session.
 */
public final class Session implements AutoCloseable {
  private final dev.plimsoll.internal.session.Session session;

  Session(dev.plimsoll.internal.session.Session session) {
    this.session = session;
  }

  /**
   * Runs a statement and returns its result, which the caller closes. Without parameters the text
   * may be a script, whose last result is returned.
   *
   * @param parameters the values of {@code ?} or {@code $1}, as {@link Statement#run} lists them
   */
  public Result query(String sql, @Nullable Object... parameters) {
    return parameters.length == 0 ? new Result(session.execute(sql)) : prepare(sql).run(parameters);
  }

  /**
   * Runs a statement or a script to its end, and returns {@link Result#changedRows} of the last
   * statement.
   */
  @CanIgnoreReturnValue
  public long execute(String sql, @Nullable Object... parameters) {
    try (Result result = query(sql, parameters)) {
      while (result.next() != null) {
        // Only the errors matter.
      }
      return result.changedRows();
    }
  }

  /** Returns the content hash of a query's result, such as that of {@code FROM 'a.parquet'}. */
  public ContentHash contentHash(String query, @Nullable Object... parameters) {
    try (Result result =
        query(
            "SELECT content_hash_state(*) FROM " + Sources.subquery(session, query), parameters)) {
      return ContentHash.fromBytes((byte[]) requireNonNull(result.toList().getFirst().getFirst()));
    }
  }

  /** Parses one statement, to run many times. */
  public Statement prepare(String sql) {
    List<Statement> statements = prepareScript(sql);
    if (statements.size() != 1) {
      throw new PlimsollException(
          ErrorCode.SYNTAX, "Expected one statement, but found " + statements.size());
    }
    return statements.getFirst();
  }

  /** Parses statements that are separated by semicolons. */
  public List<Statement> prepareScript(String sql) {
    return session.prepare(sql).stream().map(Statement::new).toList();
  }

  /** Returns a handle for appending to a table and managing it. The name is a name, never SQL. */
  public Table table(String name) {
    return new Table(this, name);
  }

  /** Returns the names of the tables. */
  public List<String> tableNames() {
    return names(true);
  }

  /** Returns the names of the views and rules. */
  public List<String> viewNames() {
    return names(false);
  }

  private List<String> names(boolean ofTables) {
    return session.inspect(
        all ->
            all.names().stream()
                .filter(name -> (all.holding(name).query(name) == null) == ofTables)
                .toList());
  }

  dev.plimsoll.internal.session.Session internal() {
    return session;
  }

  /** Returns whether a {@code BEGIN} has not yet met its {@code COMMIT} or {@code ROLLBACK}. */
  public boolean inTransaction() {
    return session.inTransaction();
  }

  /** Stops this session's running statements and open results. Any thread may call this. */
  public void cancel() {
    session.cancel();
  }

  /** Closes the results and rolls back an open transaction. */
  @Override
  public void close() {
    session.close();
  }
}
