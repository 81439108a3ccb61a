package dev.plimsoll.internal.store;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.CanIgnoreReturnValue;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.formats.io.Locations;
import dev.plimsoll.internal.scan.Morsels;
import dev.plimsoll.internal.scan.RowSource;
import dev.plimsoll.internal.scan.Workers;
import dev.plimsoll.internal.store.VersionWriter.Effect;
import dev.plimsoll.internal.store.file.FileName;
import dev.plimsoll.internal.store.file.NewFiles;
import dev.plimsoll.internal.store.log.ColumnDefinition;
import dev.plimsoll.internal.store.log.CommitLog;
import dev.plimsoll.internal.store.log.FragmentEntry;
import dev.plimsoll.internal.store.log.Relation;
import dev.plimsoll.internal.store.log.Retention;
import dev.plimsoll.internal.store.log.Snapshot;
import dev.plimsoll.internal.store.log.StoredQuery;
import dev.plimsoll.internal.store.log.StoredSequence;
import dev.plimsoll.internal.store.log.TableState;
import dev.plimsoll.internal.store.log.TableVersion;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot of the whole database, and changes to it that are committed together or not at all.
 * One thread uses it at a time. A change that fails leaves it as it was.
 */
public final class Transaction implements AutoCloseable {

  private final Store store;
  private final Snapshot base;
  private final Set<Long> pinned = new HashSet<>();
  private final Set<String> held = new HashSet<>();
  private final Preconditions preconditions;

  /** The draws so far of each sequence that this transaction created. */
  private final Map<Long, AtomicLong> draws = new ConcurrentHashMap<>();

  private Snapshot current;
  private @Nullable NewFiles files;
  private volatile boolean finished;
  private volatile boolean stored;
  private boolean closed;
  private boolean droppedTable;

  Transaction(Store store, Snapshot base) {
    this.store = store;
    this.base = base;
    this.current = base;
    this.preconditions = new Preconditions(base, store.files);
    pinned.add(base.commit());
  }

  /**
   * Returns what this transaction sees. The same object means the same tables, in any transaction.
   */
  public Snapshot snapshot() {
    return current;
  }

  /** Returns the names of all tables, views and rules, in order. */
  public List<String> names() {
    return relations().stream().map(Relation::name).toList();
  }

  /** Returns all tables, views and rules, in the order of their names. */
  public List<Relation> relations() {
    return new TreeMap<>(current.relations())
        .values().stream().filter(relation -> !(relation instanceof StoredSequence)).toList();
  }

  public @Nullable Relation relation(String name) {
    return current.relations().get(Names.fold(name));
  }

  public @Nullable StoredQuery query(String name) {
    return relation(name) instanceof StoredQuery query ? query : null;
  }

  public @Nullable StoredTable table(String name) {
    return relation(name) instanceof TableState table ? new StoredTable(table, store.files) : null;
  }

  /**
   * Returns a version of a table, and keeps VACUUM from removing it while this transaction is open.
   */
  public StoredTable table(String name, long version) {
    return new StoredTable(new TimeTravel(store, this).find(state(name), version), store.files);
  }

  public StoredTable taggedTable(String name, String tag) {
    return table(name, TimeTravel.tag(state(name), tag).version());
  }

  /** Returns the version that was the latest at a time, in microseconds since 1970. */
  public StoredTable tableAsOf(String name, long micros) {
    return table(name, new TimeTravel(store, this).versionAt(state(name), micros));
  }

  /** Creates a sequence, under a name that must be free. */
  public void createSequence(StoredSequence sequence) {
    checkFree(sequence.name());
    put(sequence);
  }

  /** Writes the next values of a sequence. Any thread may call this, and no rollback undoes it. */
  public void nextValues(StoredSequence sequence, int count, long[] out, Workers workers) {
    boolean committed =
        base.relations().get(Names.fold(sequence.name())) instanceof StoredSequence old
            && old.id() == sequence.id();
    if (!committed) {
      checkOpen();
    }
    sequence.values(
        committed
            ? store.sequences.take(sequence, count, workers)
            : draws.computeIfAbsent(sequence.id(), _ -> new AtomicLong()).getAndAdd(count),
        count,
        out);
  }

  /** Lists the committed versions of a table that can be read. */
  public RowSource versions(String name) {
    return new TimeTravel(store, this).list(state(name));
  }

  public void createTable(String name, List<ColumnDefinition> columns) {
    checkFree(name);
    TableState empty =
        new TableState(
            FileName.randomId(),
            name,
            new TableVersion(1, 0, "CREATE TABLE", 1, 1),
            new Retention(1, List.of()),
            0,
            List.of(),
            List.of(),
            List.of(),
            List.of());
    put(SchemaEditor.withMoreColumns(empty, columns));
  }

  /** Makes a new, empty version of a table, with other columns and no indexes. Its tags stay. */
  public void replaceTable(String name, List<ColumnDefinition> columns) {
    TableState empty = state(name).emptied().withName(name);
    put(
        VersionWriter.asNewVersion(
            base, SchemaEditor.withMoreColumns(empty, columns), "REPLACE TABLE", Effect.REPLACES));
  }

  /** Creates or replaces a view or a rule. */
  public void putQuery(StoredQuery query) {
    Locations.requireStorable(query.sql());
    if (!(relation(query.name()) instanceof StoredQuery)) {
      checkFree(query.name());
    }
    put(query);
  }

  /** Drops a table with all its versions and the sequences it owns, or whatever else has a name. */
  public void drop(String name) {
    if (relation(name) instanceof TableState table) {
      for (Relation other : current.relations().values()) {
        if (other instanceof StoredSequence sequence && sequence.owner() == table.id()) {
          remove(sequence.name());
        }
      }
    }
    remove(name);
  }

  private void remove(String name) {
    Map<String, Relation> relations = new HashMap<>(current.relations());
    droppedTable |= relations.remove(Names.fold(name)) instanceof TableState;
    change(relations);
  }

  public void renameTable(String name, String newName) {
    TableState table = state(name);
    if (!Names.fold(name).equals(Names.fold(newName))) {
      checkFree(newName);
    }
    TableState renamed =
        VersionWriter.asNewVersion(base, table, "ALTER TABLE", Effect.REPLACES).withName(newName);
    remove(name);
    put(renamed);
  }

  /** Appends rows that have all the table's columns, and returns how many. */
  @CanIgnoreReturnValue
  public long append(String name, Morsels rows, Workers workers) {
    return edit(name, workers).append(rows);
  }

  /**
   * Returns some fragments for another process, which may use them while this transaction is open.
   */
  public Split split(TableState table, List<FragmentEntry> fragments) {
    return Split.of(store.folder, base.commit(), table.withFragments(fragments));
  }

  /**
   * Takes over the files that a {@link SplitWriter} wrote. Unless a commit names them, they are
   * deleted at the end.
   */
  @CanIgnoreReturnValue
  public List<FragmentEntry> adopt(Split written) {
    TableState table = written.state(store.folder);
    table.forEachFile(files()::adopt);
    return table.fragments();
  }

  /** Returns the codecs and the size of each column of a table. */
  public RowSource storage(String name) {
    return StorageListing.of(state(name), store.files);
  }

  /** Returns the ways to change a table's rows. */
  public TableEditor edit(String name, Workers workers) {
    return new TableEditor(versionWriter(name, workers));
  }

  /** Returns the ways to change a table's columns, indexes and constraints, and keep its rows. */
  public SchemaEditor alter(String name, Workers workers) {
    return new SchemaEditor(versionWriter(name, workers));
  }

  private VersionWriter versionWriter(String name, Workers workers) {
    return new VersionWriter(this, state(name).name(), store.files, workers);
  }

  public TableTags tags(String name) {
    return new TableTags(this, name);
  }

  /**
   * Goes back to what {@link #snapshot} returned earlier, undoing a statement that failed half way.
   */
  public void revert(Snapshot earlier) {
    current = earlier;
  }

  /** Returns the names of the tables that it has changed, in order. */
  public List<String> changedTables() {
    return current.tablesChangedSince(base).stream().map(TableState::name).sorted().toList();
  }

  public boolean hasChanges() {
    return !current.relations().equals(base.relations());
  }

  public Preconditions preconditions() {
    return preconditions;
  }

  /** Returns a table's lock, not yet acquired. It outlives this transaction. */
  public TableLock lock(String name) {
    return new TableLock(store, name);
  }

  /**
   * Throws a conflict in place of a failure to find a file, if VACUUM has passed this snapshot.
   * That happens only after the process has lost its locks. A closed transaction has no snapshot to
   * lose, and a committed one must not run again.
   */
  public void checkExpired(PlimsollException failure) {
    if (!closed && !stored && isMissingFile(failure)) {
      store.fence.check(base.commit());
    }
  }

  static boolean isMissingFile(PlimsollException failure) {
    return failure.code() == ErrorCode.FILE_DAMAGED || failure.code() == ErrorCode.FILE_NOT_FOUND;
  }

  /**
   * Makes the changes durable and visible. If it throws, nothing has changed, unless the code is
   * {@link ErrorCode#COMMIT_UNKNOWN}.
   */
  public void commit(Workers workers) {
    if (!hasChanges()) {
      finished = true;
      return;
    }
    if (droppedTable && files == null) {
      store.folder.releaseReserve();
    }
    publish(workers);
  }

  /** Adds a commit to the log even if nothing changed. */
  void publish(Workers workers) {
    try {
      appendToLog(workers);
    } catch (CommitLog.Gap gap) {
      store.fence.check(base.commit());
      throw store.log.damaged(gap);
    } catch (PlimsollException failure) {
      checkExpired(failure);
      throw failure;
    }
  }

  private void appendToLog(Workers workers) {
    NewFiles written = files();
    for (Relation relation : draws.isEmpty() ? List.<Relation>of() : current.relations().values()) {
      if (relation instanceof StoredSequence sequence && draws.containsKey(sequence.id())) {
        put(sequence.withReserved(requireNonNull(draws.get(sequence.id())).get()));
      }
    }
    finished = true;
    PendingCommit commit =
        new PendingCommit(store, base, current, written, preconditions.checks(), workers);
    if (written.anyInFolder()) {
      // A large change does its slow part before it holds up a group.
      commit.advance(store.log.catchUp(base));
    }
    for (TableState table : current.tablesChangedSince(base)) {
      Store.await(() -> !store.locks.mustWaitFor(table.name()), workers);
    }
    workers.memory().beginUrgent();
    try {
      store.commits.commit(commit);
    } finally {
      workers.memory().endUrgent();
    }
    stored = true;
  }

  /** Ends the transaction. Changes that were not committed are undone. */
  @Override
  public void close() {
    finished = true;
    closed = true;
    if (store.end(this)) {
      boolean discarded = files != null && files.discardRest();
      store.evict(discarded || droppedTable);
      if (droppedTable) {
        new Vacuum(store).removeDroppedTables();
        store.folder.restoreReserve();
      }
    }
  }

  /** Returns the snapshot that it started from. */
  public Snapshot base() {
    return base;
  }

  /** The store's lock guards this and {@link #held}. */
  Set<Long> pinned() {
    return pinned;
  }

  Set<String> held() {
    return held;
  }

  NewFiles files() {
    checkOpen();
    if (files == null) {
      files = new NewFiles(store.folder, base.commit());
    }
    return files;
  }

  /** Returns a table, or fails with the reason why there is none. */
  public TableState state(String name) {
    Relation relation = relation(name);
    if (relation instanceof TableState table) {
      return table;
    }
    throw relation == null
        ? new PlimsollException(
            ErrorCode.UNKNOWN_NAME,
            "There is no table named " + Names.quote(name) + Names.suggestion(name, names()))
        : new PlimsollException(
            ErrorCode.INVALID_QUERY,
            Names.quote(relation.name()) + " is a " + kind(relation) + ", not a table");
  }

  /** Returns {@code table}, {@code view}, {@code rule}, {@code macro} or {@code sequence}. */
  public static String kind(Relation relation) {
    return relation instanceof StoredQuery query
        ? query.isMacro() ? "macro" : query.isRule() ? "rule" : "view"
        : relation instanceof StoredSequence ? "sequence" : "table";
  }

  /** Returns a table whose files stay open while this transaction is. */
  StoredTable hold(TableState table) {
    store.hold(table, held);
    return new StoredTable(table, store.files);
  }

  void put(Relation relation) {
    if (relation instanceof TableState table) {
      store.hold(table, held);
    }
    Map<String, Relation> relations = new HashMap<>(current.relations());
    relations.put(Names.fold(relation.name()), relation);
    change(relations);
  }

  private void change(Map<String, Relation> relations) {
    checkOpen();
    current = new Snapshot(base.commit(), relations);
  }

  private void checkFree(String name) {
    Relation other = relation(name);
    if (other != null) {
      throw new PlimsollException(
          ErrorCode.DUPLICATE_NAME,
          "A " + kind(other) + " named " + Names.quote(other.name()) + " already exists");
    }
  }

  private void checkOpen() {
    if (finished) {
      throw new PlimsollException(ErrorCode.TRANSACTION_STATE, "The transaction has ended");
    }
  }
}
