package dev.plimsoll.internal.command;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.scan.Workers;
import dev.plimsoll.internal.sql.SqlStatement;
import dev.plimsoll.internal.store.Store;
import dev.plimsoll.internal.store.TableLock;
import dev.plimsoll.internal.store.Transaction;
import dev.plimsoll.internal.store.log.Relation;
import dev.plimsoll.internal.store.log.Snapshot;
import dev.plimsoll.internal.store.log.StoredQuery;
import dev.plimsoll.internal.store.log.StoredSequence;
import dev.plimsoll.internal.store.log.TableState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One transaction over a database and over a session's temporary tables, which are a database of
 * their own. A temporary name hides a stored one.
 */
public final class Namespace implements AutoCloseable {
  private record Savepoint(String name, Snapshot stored, @Nullable Snapshot temporary) {}

  private final List<Savepoint> savepoints = new ArrayList<>();
  private final Supplier<Store> temporaryStore;
  private final Transaction stored;
  private final Instant start;
  private @Nullable Transaction temporary;

  /** Most sessions have no temporary store, so it is asked for only if it exists or is needed. */
  public Namespace(Store store, Supplier<Store> temporaryStore, boolean exists) {
    this.temporaryStore = temporaryStore;
    this.temporary = exists ? temporaryStore.get().begin() : null;
    this.stored = store.begin();
    this.start = Instant.now();
  }

  public Instant start() {
    return start;
  }

  Transaction stored() {
    return stored;
  }

  Transaction temporary() {
    if (temporary == null) {
      temporary = temporaryStore.get().begin();
    }
    return temporary;
  }

  public boolean isTemporary(String name) {
    return temporary != null && temporary.relation(name) != null;
  }

  /** Returns the transaction that has a table, view or rule, or the stored one if neither does. */
  public Transaction holding(String name) {
    return isTemporary(name) ? temporary() : stored;
  }

  /** Returns the names of all tables, views and rules, in order. */
  public List<String> names() {
    return names(false);
  }

  public List<String> macroNames() {
    return names(true);
  }

  private List<String> names(boolean ofMacros) {
    return relations().stream()
        .filter(relation -> ofMacros == (relation instanceof StoredQuery query && query.isMacro()))
        .map(Relation::name)
        .toList();
  }

  List<TableState> tables() {
    return relations().stream()
        .filter(TableState.class::isInstance)
        .map(TableState.class::cast)
        .toList();
  }

  private Collection<Relation> relations() {
    Map<String, Relation> relations = new TreeMap<>();
    snapshots().forEach(snapshot -> relations.putAll(snapshot.relations()));
    relations.values().removeIf(StoredSequence.class::isInstance);
    return relations.values();
  }

  /** Returns what it sees, the stored tables first. */
  public List<Snapshot> snapshots() {
    return temporary == null
        ? List.of(stored.snapshot())
        : List.of(stored.snapshot(), temporary.snapshot());
  }

  /** Sets, releases or goes back to a savepoint. Of two with one name, the later counts. */
  public void savepoint(SqlStatement.SavepointAction action, String name) {
    if (action == SqlStatement.SavepointAction.SET) {
      savepoints.add(
          new Savepoint(
              Names.fold(name),
              stored.snapshot(),
              temporary == null ? null : temporary.snapshot()));
      return;
    }
    int position = savepoints.size() - 1;
    while (position >= 0 && !savepoints.get(position).name.equals(Names.fold(name))) {
      position--;
    }
    if (position < 0) {
      throw new PlimsollException(
          ErrorCode.UNKNOWN_NAME, "There is no savepoint named " + Names.quote(name));
    }
    if (action == SqlStatement.SavepointAction.ROLLBACK) {
      Savepoint point = savepoints.get(position);
      stored.revert(point.stored);
      if (temporary != null) {
        temporary.revert(point.temporary != null ? point.temporary : temporary.base());
      }
    }
    // A rollback keeps its savepoint, and a release does not.
    savepoints
        .subList(
            action == SqlStatement.SavepointAction.ROLLBACK ? position + 1 : position,
            savepoints.size())
        .clear();
  }

  /** Returns the locks, not yet acquired, of the stored tables that it has changed. */
  public List<TableLock> locksOfChanges() {
    return stored.changedTables().stream().map(stored::lock).toList();
  }

  /** Commits the stored tables first, since that is where another session can cause a conflict. */
  public void commit(Workers workers) {
    boolean changesStored = stored.hasChanges();
    stored.commit(workers);
    if (temporary != null) {
      try {
        // It is too late to cancel.
        temporary.commit(Workers.serial());
      } catch (PlimsollException failure) {
        throw changesStored
            ? new PlimsollException(
                ErrorCode.COMMIT_UNKNOWN,
                "The stored tables were committed, but not the temporary ones. "
                    + failure.getMessage(),
                failure)
            : failure;
      }
    }
  }

  /** See {@link Transaction#checkExpired}. */
  public void checkExpired(PlimsollException failure) {
    stored.checkExpired(failure);
  }

  @Override
  public void close() {
    try (stored) {
      if (temporary != null) {
        temporary.close();
      }
    }
  }
}
