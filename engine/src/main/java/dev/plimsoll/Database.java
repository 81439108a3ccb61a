package dev.plimsoll;

import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.api.JavaScalar;
import dev.plimsoll.internal.columnar.CanIgnoreReturnValue;
import dev.plimsoll.internal.formats.io.Locations;
import dev.plimsoll.internal.session.Engine;
import dev.plimsoll.internal.warmup.WarmUp;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A database: a folder of versioned tables, or a temporary one for querying files.
 *
 * {@snippet :
 * try (Database database = Database.temporary();
 *     Result result = database.query("SELECT sum(x) FROM 'a.parquet' WHERE x > ?", 0.5)) {
 *   System.out.println(result.toList());
 * }
 * }
 *
 * <p>Threads may share a database, and several processes may open one folder. The methods here use
 * one default session, so a thread that needs its own transaction or settings takes a {@link
 * #newSession}. Failures are {@link PlimsollException}s.
 */
public final class Database implements AutoCloseable {
  private final Engine engine;
  private final Session session;

  private Database(Engine engine) {
    this.engine = engine;
    this.session = newSession();
  }

  /** Opens the database in a folder, creating it if need be. */
  public static Database open(Path folder) {
    // Path.of takes a URL such as dbfs:/lake for a relative path.
    return new Database(
        Engine.open(folder.isAbsolute() ? folder : Locations.path(folder.toString())));
  }

  /**
   * Opens the database in a folder or at a URL such as {@code s3://bucket/prefix}, creating it if
   * need be. S3 needs the module {@code plimsoll-s3}.
   */
  public static Database open(String location) {
    return open(Locations.path(location));
  }

  /** Creates a database whose tables are deleted when it is closed. */
  public static Database temporary() {
    return new Database(Engine.temporary());
  }

  /**
   * Has the JVM compile the engine now, so that a service's first queries run at nearly full speed.
   * It runs sample queries on every core for some seconds, in a temporary database of its own. Once
   * it has finished, later calls in this JVM return at once. An interrupt cancels it.
   */
  public static void warmUp() {
    WarmUp.once();
  }

  /** Returns a session with its own settings and transaction. */
  public Session newSession() {
    return new Session(engine.newSession());
  }

  /** Runs {@link Session#query} in the database's default session. */
  public Result query(String sql, @Nullable Object... parameters) {
    return session.query(sql, parameters);
  }

  /** Runs {@link Session#execute} in the database's default session. */
  @CanIgnoreReturnValue
  public long execute(String sql, @Nullable Object... parameters) {
    return session.execute(sql, parameters);
  }

  /** Runs {@link Session#contentHash} in the database's default session. */
  public ContentHash contentHash(String query, @Nullable Object... parameters) {
    return session.contentHash(query, parameters);
  }

  /** Runs {@link Session#prepare} in the database's default session. */
  public Statement prepare(String sql) {
    return session.prepare(sql);
  }

  /**
   * Adds a function for all sessions, until the database is closed. No function may have its name
   * yet.
   */
  public void createFunction(String name, SqlFunction function) {
    JavaScalar scalar = function.named(name);
    engine.addFunction(scalar, scalar.isVolatile());
  }

  /** Returns {@link Session#table} of the database's default session. */
  public Table table(String name) {
    return session.table(name);
  }

  /**
   * Copies the database as of one commit, with its versions and tags, to a new or empty folder.
   * Others may write meanwhile.
   */
  public void backup(Path folder) {
    try (Session own = newSession()) {
      own.execute("BACKUP TO ?", folder.toAbsolutePath().toString());
    }
  }

  /**
   * Cancels what is running, rolls back open transactions, and releases every thread and mapping.
   */
  @Override
  public void close() {
    engine.close();
  }
}
