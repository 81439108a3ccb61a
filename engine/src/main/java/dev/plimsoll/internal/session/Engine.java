package dev.plimsoll.internal.session;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.formats.io.IdleMappings;
import dev.plimsoll.internal.function.FunctionDefinition;
import dev.plimsoll.internal.function.catalog.FunctionCatalog;
import dev.plimsoll.internal.memory.Daemons;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.store.Store;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.UnaryOperator;

/** An open database: its store and its threads. Any number of sessions may share it. */
public final class Engine implements AutoCloseable {
  /** Deep plans and expressions recurse, within the parser's limits. */
  private static final long STACK_BYTES = 16L << 20;

  private final Store store;
  private final FunctionCatalog functions = new FunctionCatalog();
  private final Set<Session> sessions = new HashSet<>();
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          Daemons.builder().name("plimsoll-", 1).stackSize(STACK_BYTES).factory());
  private volatile boolean hasSideEffects;
  private boolean closed;

  /** Takes over a store, and closes it with itself. */
  public Engine(Store store) {
    this.store = store;
  }

  /** Opens or creates the database in a folder. */
  public static Engine open(Path folder) {
    return new Engine(Store.open(folder));
  }

  /** Creates a database that is deleted when it is closed. */
  public static Engine temporary() {
    return new Engine(Store.temporary());
  }

  public Session newSession() {
    return newSession(UnaryOperator.identity());
  }

  /** Returns a session that applies a rewrite to each bound query, before the optimizer's own. */
  synchronized Session newSession(UnaryOperator<Plan> extraRewrite) {
    if (closed) {
      throw new PlimsollException(ErrorCode.CLOSED, "The database is closed");
    }
    Session session = new Session(this, extraRewrite);
    sessions.add(session);
    return session;
  }

  public Store store() {
    return store;
  }

  public FunctionCatalog functions() {
    return functions;
  }

  /** Adds a user's function. A volatile one may have side effects. */
  public void addFunction(FunctionDefinition function, boolean isVolatile) {
    if (isVolatile) {
      hasSideEffects = true;
    }
    functions.add(function);
  }

  /** Returns whether a query may call code that would notice being run twice. */
  boolean hasSideEffects() {
    return hasSideEffects;
  }

  Executor threads() {
    return threads;
  }

  synchronized void forget(Session session) {
    sessions.remove(session);
  }

  /** Closes the sessions, and releases every thread and mapping. */
  @Override
  public void close() {
    List<Session> open;
    synchronized (this) {
      if (closed) {
        return;
      }
      closed = true;
      open = List.copyOf(sessions);
    }
    try (store;
        threads) {
      open.forEach(Session::close);
    } finally {
      IdleMappings.release();
    }
  }
}
