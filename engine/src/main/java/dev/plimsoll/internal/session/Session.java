package dev.plimsoll.internal.session;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.LruCache;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.command.Namespace;
import dev.plimsoll.internal.exec.Settings;
import dev.plimsoll.internal.formats.text.InferenceCache;
import dev.plimsoll.internal.function.catalog.FunctionCatalog;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.SeededDraws;
import dev.plimsoll.internal.scan.RowSource;
import dev.plimsoll.internal.sql.SqlParser;
import dev.plimsoll.internal.store.Store;
import dev.plimsoll.internal.store.Transaction;
import dev.plimsoll.internal.store.log.ColumnDefinition;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One user's settings and transaction. Threads may share it; within a transaction their statements
 * take turns.
 */
public final class Session implements AutoCloseable {
  private static final int RECENT_SCRIPTS = 64;
  private static final int MAX_RECENT_LENGTH = 8192;

  /** A text that comes again is not parsed again, and keeps its plan as a prepared one does. */
  private final Map<String, List<Prepared>> recent = LruCache.create(RECENT_SCRIPTS);

  private final InferenceCache inferenceCache = new InferenceCache();

  private final StarvationGuard starvation = new StarvationGuard();

  /** The value that this session last drew from each sequence, by its id. */
  private final Map<Long, Long> lastDrawn = new ConcurrentHashMap<>();

  private final Engine engine;
  private final Set<RunResources> runs = ConcurrentHashMap.newKeySet();
  private final Map<String, RowSource> registered = new ConcurrentHashMap<>();
  private volatile Settings settings = Settings.defaults();
  private final UnaryOperator<Plan> extraRewrite;
  private @Nullable TransactionLease transaction;
  private volatile @Nullable Store temporaryStore;
  private volatile boolean closed;
  private volatile @Nullable RowSource rejects;
  private final Map<String, String> preparedTexts = new ConcurrentHashMap<>();
  private volatile @Nullable SplittableRandom seeds;

  Session(Engine engine, UnaryOperator<Plan> extraRewrite) {
    this.extraRewrite = extraRewrite;
    this.engine = engine;
  }

  /** Parses a script. Names are looked up when each statement runs. */
  public List<Prepared> prepare(String script) {
    checkOpen();
    List<Prepared> statements = recent.get(script);
    if (statements == null) {
      statements =
          Failures.explained(
              script,
              () ->
                  SqlParser.parse(script).stream()
                      .map(parsed -> new Prepared(this, script, parsed))
                      .toList());
      if (script.length() <= MAX_RECENT_LENGTH) {
        recent.put(script, statements);
      }
    }
    return statements;
  }

  /** Runs a script to its end, and returns the last statement's result, which the caller closes. */
  public StatementRun execute(String script) {
    List<Prepared> statements = prepare(script);
    if (statements.isEmpty()) {
      throw new PlimsollException(ErrorCode.SYNTAX, "There is no statement to run");
    }
    for (Prepared statement : statements.subList(0, statements.size() - 1)) {
      try (StatementRun run = statement.newRun(List.of()).start()) {
        while (run.next() != null) {
          // Only the errors of the earlier statements matter.
        }
      }
    }
    return statements.getLast().newRun(List.of()).start();
  }

  /**
   * Lets queries read a source by name, ahead of any table; null removes it. The caller closes the
   * source.
   */
  public void register(String name, @Nullable RowSource source) {
    registered.compute(Names.fold(name), (_, _) -> source);
  }

  /** Reads the definitions of tables and views as this session now sees them. */
  public <T> T inspect(Function<Namespace, T> reading) {
    checkOpen();
    TransactionLease open = shareTransaction();
    TransactionLease lease = open == null ? newLease(null) : open;
    try {
      synchronized (lease) {
        return reading.apply(lease.names());
      }
    } finally {
      lease.release();
    }
  }

  /**
   * Returns the columns of a table or a view, or none if there is no such thing or the view no
   * longer binds.
   */
  public List<ColumnDefinition> columns(String name) {
    return inspect(
        names -> {
          Transaction transaction = names.holding(name);
          var table = transaction.table(name);
          if (table != null) {
            return table.columns();
          }
          try {
            return transaction.query(name) == null
                ? List.of()
                : requireNonNull(
                        prepare("FROM " + Names.quote(name))
                            .getFirst()
                            .describe(List.of())
                            .columns())
                    .stream()
                    .map(field -> new ColumnDefinition(field.name(), field.type(), false, false))
                    .toList();
          } catch (PlimsollException _) {
            return List.of();
          }
        });
  }

  /** Removes a source, unless another has taken its name since. */
  public void unregister(String name, RowSource source) {
    registered.remove(Names.fold(name), source);
  }

  public FunctionCatalog functions() {
    return engine.functions();
  }

  public Settings settings() {
    return settings;
  }

  public synchronized boolean inTransaction() {
    return transaction != null;
  }

  /** Stops every statement of this session that is running or being read. */
  public void cancel() {
    runs.forEach(RunResources::cancel);
  }

  /** Ends the statements, rolls back the transaction and drops the temporary tables. */
  @Override
  public void close() {
    closed = true;
    cancel();
    runs.forEach(RunResources::close);
    if (inTransaction()) {
      endTransaction().release();
    }
    starvation.ended(List.of());
    engine.forget(this);
    Store temporary;
    synchronized (this) {
      temporary = temporaryStore;
    }
    if (temporary != null) {
      temporary.close();
    }
  }

  TransactionLease newLease(@Nullable ConflictRetry retry) {
    return new TransactionLease(
        new Namespace(engine.store(), this::temporaryStore, temporaryStore != null), retry);
  }

  synchronized Store temporaryStore() {
    checkOpen();
    Store store = temporaryStore;
    if (store == null) {
      store = Store.temporary();
      temporaryStore = store;
    }
    return store;
  }

  InferenceCache inferenceCache() {
    return inferenceCache;
  }

  StarvationGuard starvation() {
    return starvation;
  }

  Map<Long, Long> lastDrawn() {
    return lastDrawn;
  }

  Engine engine() {
    return engine;
  }

  Map<String, RowSource> registered() {
    return registered;
  }

  synchronized void set(String name, @Nullable Value value) {
    settings = SettingChanges.apply(settings, name, value);
  }

  /** Returns the statements that PREPARE has named. */
  Map<String, String> preparedTexts() {
    return preparedTexts;
  }

  void setSeed(long seed) {
    seeds = new SplittableRandom(seed);
  }

  /** Returns the rows that the last statement with {@code store_rejects} left out. */
  @Nullable RowSource rejects() {
    return rejects;
  }

  void keepRejects(@Nullable RowSource rows) {
    if (rows != null) {
      rejects = rows;
    }
  }

  boolean isSeeded() {
    return seeds != null;
  }

  /** After setseed, each statement that draws random numbers takes the next seed. */
  Plan seeded(Plan plan) {
    SplittableRandom sequence = seeds;
    if (sequence == null || !SeededDraws.areNeeded(plan)) {
      return plan;
    }
    synchronized (sequence) {
      return SeededDraws.apply(plan, sequence.nextLong());
    }
  }

  Plan rewriteQuery(Plan plan) {
    return extraRewrite.apply(plan);
  }

  void opened(RunResources run) {
    runs.add(run);
    checkOpen();
  }

  void closed(RunResources run) {
    runs.remove(run);
  }

  /** Begins a transaction. With a retry, it conflicts where one auto-commit statement would. */
  public synchronized void begin(@Nullable ConflictRetry retry) {
    checkOpen();
    if (transaction != null) {
      throw new PlimsollException(
          ErrorCode.TRANSACTION_STATE,
          "A transaction is already open: COMMIT or ROLLBACK it first");
    }
    transaction = newLease(retry);
  }

  /** Returns a share of the open transaction, or null outside one. */
  synchronized @Nullable TransactionLease shareTransaction() {
    return transaction == null ? null : transaction.share();
  }

  /** Hands the open transaction to the caller, who releases it. */
  synchronized TransactionLease endTransaction() {
    TransactionLease ended = transaction;
    if (ended == null) {
      throw new PlimsollException(ErrorCode.TRANSACTION_STATE, "No transaction is open");
    }
    transaction = null;
    return ended;
  }

  private void checkOpen() {
    if (closed) {
      throw new PlimsollException(ErrorCode.CLOSED, "The session is closed");
    }
  }
}
