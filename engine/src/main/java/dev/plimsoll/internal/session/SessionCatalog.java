package dev.plimsoll.internal.session;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.bind.context.Catalog;
import dev.plimsoll.internal.bind.context.TableRules;
import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.command.Namespace;
import dev.plimsoll.internal.command.TableCommands;
import dev.plimsoll.internal.exec.Execution;
import dev.plimsoll.internal.exec.parallel.ReadAhead;
import dev.plimsoll.internal.exec.physical.PlanRunner;
import dev.plimsoll.internal.exec.physical.QueryProfile;
import dev.plimsoll.internal.files.FileTables;
import dev.plimsoll.internal.formats.files.RejectedRows;
import dev.plimsoll.internal.formats.io.Locations;
import dev.plimsoll.internal.formats.io.Presumptions;
import dev.plimsoll.internal.function.catalog.FunctionCatalog;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.scan.BatchStream;
import dev.plimsoll.internal.scan.RowSource;
import dev.plimsoll.internal.store.Transaction;
import dev.plimsoll.internal.store.log.ColumnDefinition;
import dev.plimsoll.internal.store.log.IndexDefinition;
import dev.plimsoll.internal.store.log.Relation;
import dev.plimsoll.internal.store.log.StoredQuery;
import dev.plimsoll.internal.store.log.StoredSequence;
import dev.plimsoll.internal.store.log.TableState;
import java.nio.file.Files;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The names that one statement can see. */
final class SessionCatalog implements Catalog {
  private final Session session;
  private final Namespace names;
  private final Map<String, RowSource> registered;

  private final Execution execution;
  private final Map<List<?>, RowSource> files;
  private final Map<String, Integer> references = new HashMap<>();
  private @Nullable RejectedRows rejected;
  private final Map<String, @Nullable Relation> consulted = new HashMap<>();
  private boolean gaveTransient;
  private boolean gaveSequence;

  /** The files that it opens go into {@code files}, and close with the execution. */
  SessionCatalog(
      Session session,
      Namespace names,
      Map<String, RowSource> registered,
      Map<List<?>, RowSource> files,
      Execution execution) {
    this.files = files;

    this.session = session;
    this.names = names;
    this.registered = registered;
    this.execution = execution;
  }

  /**
   * Returns whether it gave out something that is good for this statement only, such as a file, an
   * earlier version or a list of names.
   */
  boolean gaveTransient() {
    return gaveTransient || !files.isEmpty();
  }

  boolean gaveSequence() {
    return gaveSequence;
  }

  boolean isRegistered(String foldedName) {
    return registered.containsKey(foldedName);
  }

  @Nullable Relation relation(String name) {
    return names.holding(name).relation(name);
  }

  /** Returns what each name meant that was looked up so far. */
  Map<String, @Nullable Relation> consulted() {
    return new HashMap<>(consulted);
  }

  private Transaction consult(String name) {
    Transaction transaction = names.holding(name);
    consulted.put(Names.fold(name), transaction.relation(name));
    return transaction;
  }

  /** Returns how often the statement and its views name the current version of a table. */
  int references(String table) {
    return references.getOrDefault(Names.fold(table), 0);
  }

  @Override
  public Catalog.@Nullable Table table(String name, @Nullable Value version) {
    RowSource source = version == null ? registered.get(Names.fold(name)) : null;
    if (source != null) {
      gaveTransient = true;
      return new Catalog.Table(name, source, TableRules.NONE);
    }
    Transaction transaction = consult(name);
    var table = transaction.table(name);
    if (table == null) {
      RowSource rejects =
          version == null && Names.fold(name).equals("reject_errors") ? session.rejects() : null;
      gaveTransient |= rejects != null;
      return rejects == null ? null : new Catalog.Table(name, rejects, TableRules.NONE);
    }
    gaveTransient |= version != null;
    if (version == null) {
      references.merge(Names.fold(name), 1, Integer::sum);
    }
    var wanted = version == null ? table : TableCommands.version(transaction, name, version);
    return new Catalog.Table(wanted.name(), wanted, rules(wanted.state()));
  }

  private static TableRules rules(TableState table) {
    Set<Integer> notNull = new HashSet<>();
    Map<Integer, String> defaults = new HashMap<>();
    Set<Integer> generated = new HashSet<>();
    for (int position = 0; position < table.columns().size(); position++) {
      ColumnDefinition column = table.columns().get(position).definition();
      if (column.notNull()) {
        notNull.add(position);
      }
      if (column.defaultSql() != null) {
        defaults.put(position, column.defaultSql());
      }
      if (column.identity() == ColumnDefinition.Identity.ALWAYS) {
        generated.add(position);
      }
    }
    return new TableRules(
        notNull,
        defaults,
        generated,
        table.keys().stream()
            .map(
                key ->
                    new TableRules.Key(
                        table.positionsOf(key), key.role() == IndexDefinition.Role.PRIMARY_KEY))
            .toList());
  }

  @Override
  public Sequence sequence(String name) {
    Transaction transaction = consult(name);
    if (!(transaction.relation(name) instanceof StoredSequence sequence)) {
      throw new PlimsollException(
          ErrorCode.UNKNOWN_NAME, "There is no sequence named " + Names.quote(name));
    }
    Presumptions.settle();
    gaveSequence = true;
    return new SessionSequence(sequence, transaction, session.lastDrawn(), execution.workers());
  }

  @Override
  public @Nullable View view(String name) {
    StoredQuery query = consult(name).query(name);
    return query == null || query.isMacro()
        ? null
        : new View(query.name(), query.sql(), query.isRule());
  }

  @Override
  public @Nullable String macro(String name) {
    StoredQuery query = consult(name).query(name);
    return query != null && query.isMacro() ? query.sql() : null;
  }

  @Override
  public Collection<String> macroNames() {
    gaveTransient = true;
    return names.macroNames();
  }

  @Override
  public boolean isTemporary(String name) {
    return names.isTemporary(name);
  }

  @Override
  public @Nullable String prepared(String name) {
    return session.preparedTexts().get(name);
  }

  @Override
  public List<List<Value>> rows(Plan plan) {
    List<List<Value>> rows = new ArrayList<>();
    try (Execution nested = execution.nested()) {
      BatchStream batches =
          ReadAhead.of(new PlanRunner(nested, new QueryProfile(false)).open(plan), nested);
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        Batch kept = batch.copy();
        IntStream.range(0, kept.size())
            .forEach(
                row ->
                    rows.add(
                        kept.columns().stream().map(column -> Value.of(column, row)).toList()));
      }
    }
    return rows;
  }

  @Override
  public Value setting(String name) {
    return SettingChanges.valueOf(execution.settings(), name);
  }

  @Override
  public Instant transactionStart() {
    return names.start();
  }

  @Override
  public String version() {
    return Version.text();
  }

  @Override
  public LongConsumer seeder() {
    return session::setSeed;
  }

  @Override
  public Collection<String> names() {
    gaveTransient = true;
    return Stream.concat(names.names().stream(), registered.keySet().stream()).toList();
  }

  @Override
  public FunctionCatalog functions() {
    return session.engine().functions();
  }

  @Override
  public Collection<String> tableFunctions() {
    return FileTables.FUNCTIONS;
  }

  /** A file that a statement names twice is opened once, so both references see the same rows. */
  @Override
  public RowSource call(
      @Nullable String function, List<Value> arguments, Map<String, Value> options) {
    return files.computeIfAbsent(
        Arrays.asList(function, arguments, options),
        _ ->
            owned(
                FileTables.open(
                    function,
                    arguments,
                    options,
                    execution.workers(),
                    session.inferenceCache(),
                    rejected())));
  }

  @Override
  public RowSource copySource(String path, Map<String, Value> options, List<Field> columns) {
    return files.computeIfAbsent(
        List.of(path, options, columns),
        _ -> {
          // An earlier attempt has read it for other columns, and a pipe would now seem empty.
          if (!files.isEmpty() && !Files.isRegularFile(Locations.path(path))) {
            throw new PlimsollException(
                ErrorCode.CONFLICT,
                "The table's columns changed during COPY, so nothing was copied");
          }
          return owned(
              FileTables.copySource(path, options, columns, execution.workers(), rejected()));
        });
  }

  private RejectedRows rejected() {
    if (rejected == null) {
      rejected = new RejectedRows();
    }
    return rejected;
  }

  private RowSource owned(RowSource source) {
    execution.own(source::close);
    session.keepRejects(rejected().table());
    return source;
  }
}
