package dev.plimsoll.internal.store;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.CanIgnoreReturnValue;
import dev.plimsoll.internal.formats.io.LocalObjectStore;
import dev.plimsoll.internal.formats.io.ObjectStore;
import dev.plimsoll.internal.formats.io.Presumptions;
import dev.plimsoll.internal.scan.Workers;
import dev.plimsoll.internal.store.file.CheckedFile;
import dev.plimsoll.internal.store.file.Fence;
import dev.plimsoll.internal.store.file.FileCache;
import dev.plimsoll.internal.store.file.Folder;
import dev.plimsoll.internal.store.file.Locks;
import dev.plimsoll.internal.store.log.CommitLog;
import dev.plimsoll.internal.store.log.Snapshot;
import dev.plimsoll.internal.store.log.TableState;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A database: a folder of tables, views and rules that threads and processes share. */
public final class Store implements AutoCloseable {
  private static final int COMMITS_PER_EVICTION = 16;

  final Folder folder;
  final CommitLog log;
  final Locks locks;
  final Fence fence;
  final FileCache files;
  final GroupCommit commits = new GroupCommit(this);
  final Sequences sequences = new Sequences(this);

  private final Set<Transaction> transactions = new HashSet<>();

  /** The latest snapshot that this store has seen, and the epoch and the fence at that time. */
  private @Nullable Snapshot head;

  private long epoch;
  private long knownFence;
  private long lastEviction;
  private boolean closed;

  public Store(Folder folder) {
    this.folder = folder;
    this.log = new CommitLog(folder);
    this.fence = new Fence(folder.objects());
    this.locks = new Locks(folder.objects());
    this.files = new FileCache(folder);
    this.head = folder.objects().isTemporary() ? Snapshot.EMPTY : null;
  }

  /** Opens the database in a folder, and creates it if there is none. */
  public static Store open(Path folder) {
    return open(ObjectStore.at(folder));
  }

  public static Store open(ObjectStore objects) {
    return new Store(Folder.open(objects, true));
  }

  public static boolean exists(Path folder) {
    return new Folder(ObjectStore.at(folder)).holdsDatabase();
  }

  /** Opens the database in a folder, and fails if there is none. */
  public static Store openExisting(Path folder) {
    return new Store(Folder.open(ObjectStore.at(folder), false));
  }

  /** Returns a database that is gone when it is closed. */
  public static Store temporary() {
    return new Store(new Folder(LocalObjectStore.temporary()));
  }

  /** Starts a transaction on the latest snapshot. It never waits for a writer. */
  public Transaction begin() {
    if (folder.objects().isRemote()) {
      var _ = Presumptions.ask(this, knownCommit(), this::refresh);
    }
    synchronized (this) {
      Transaction transaction = new Transaction(this, pinHead());
      transactions.add(transaction);
      return transaction;
    }
  }

  private synchronized @Nullable Long knownCommit() {
    return head == null ? null : head.commit();
  }

  /**
   * Brings the head of a remote database up to date, and returns its number. Threads wait for the
   * server side by side.
   */
  @CanIgnoreReturnValue
  private long refresh() {
    Snapshot latest = log.latest(known());
    long passed = latest.commit() == 0 ? fence.read() : 0;
    if (passed > 0) {
      latest = log.latest(latest);
      if (latest.commit() < passed) {
        throw lostCommits(latest.commit(), passed, fence.marker(passed));
      }
    }
    synchronized (this) {
      head = head == null || head.commit() < latest.commit() ? latest : head;
    }
    return latest.commit();
  }

  /**
   * Removes old versions and the files that only they need. Tagged versions stay, and so do those
   * in use.
   *
   * @param table null for all tables
   * @param retained how many of the newest versions stay
   * @return the number of data files removed
   */
  @CanIgnoreReturnValue
  public long vacuum(@Nullable String table, long retained, Workers workers) {
    return new Vacuum(this).run(table, retained, null, workers);
  }

  /**
   * Like {@link #vacuum}, but keeps each version that was the latest within some time before now.
   */
  public void vacuum(@Nullable String table, Duration retained, Workers workers) {
    new Vacuum(this).run(table, 1, retained, workers);
  }

  /** Copies the database to a new or empty folder, while others may write. */
  public void backup(String location, Workers workers) {
    try (ObjectStore target = ObjectStore.at(location)) {
      new Backup(this, new Folder(target), workers).run();
    }
  }

  /** Returns a recent snapshot without looking at the log. */
  synchronized Snapshot known() {
    return head != null ? head : Snapshot.EMPTY;
  }

  /** Returns the latest snapshot. */
  Snapshot latest() {
    if (folder.objects().isRemote()) {
      refresh();
    }
    synchronized (this) {
      Snapshot latest = pinHead();
      locks.unpin(latest.commit());
      return latest;
    }
  }

  private Snapshot pinHead() {
    if (closed) {
      throw FileCache.closed();
    }
    if (folder.objects().isRemote()) {
      locks.pin(known().commit());
      return known();
    }
    while (true) {
      Snapshot known = head;
      long expected = known != null ? epoch : locks.epoch();
      knownFence = known != null ? knownFence : fence.read();
      long mark = known != null ? 0 : locks.mark();
      long commit = known != null ? known.commit() : log.list().newest();
      // If the pin or the checks below fail, the next round lists the log.
      head = null;
      if (!locks.tryPin(commit)) {
        continue;
      }
      boolean keepsPin = false;
      try {
        Snapshot pinned =
            known != null ? known : log.consistently(listing -> log.read(listing, commit));
        Snapshot latest = folder.objects().isTemporary() ? pinned : log.catchUp(pinned);
        // This comes after the reading, so that it holds even if the pin is lost meanwhile.
        if (isUnswept(expected)) {
          // A mark that was read while it changed may be too high, so it is read again.
          if (latest.commit() < mark && locks.mark() == mark) {
            throw lostCommits(latest.commit(), mark, Locks.KEY);
          }
          if (latest.commit() < knownFence) {
            throw lostCommits(latest.commit(), knownFence, fence.marker(knownFence));
          }
          head = latest;
          epoch = expected;
          keepsPin = latest.commit() == commit;
          if (keepsPin) {
            return latest;
          }
        }
      } catch (CommitLog.Gap | PlimsollException failure) {
        if (failure instanceof PlimsollException && isUnswept(expected)) {
          throw failure;
        }
      } finally {
        if (!keepsPin) {
          locks.unpin(commit);
        }
      }
    }
  }

  private boolean isUnswept(long expectedEpoch) {
    return locks.epoch() == expectedEpoch && fence.read(knownFence) == knownFence;
  }

  /** Polls until a condition holds, or the statement is cancelled or its thread interrupted. */
  static void await(BooleanSupplier condition, Workers workers) {
    while (!condition.getAsBoolean()) {
      workers.checkCancelled();
      if (Thread.currentThread().isInterrupted()) {
        throw new PlimsollException(ErrorCode.CANCELLED, "The thread was interrupted");
      }
      LockSupport.parkNanos(1_000_000);
    }
  }

  private PlimsollException lostCommits(long newest, long mark, String witness) {
    return new PlimsollException(
        ErrorCode.FILE_DAMAGED,
        "The log '"
            + folder.objects().location(Folder.LOG)
            + "' is damaged: it ends at commit "
            + newest
            + ", but commit "
            + mark
            + " was made. Restore its files, or accept the loss by deleting '"
            + folder.objects().location(witness)
            + "' while nothing uses the database");
  }

  /** Caches a durable commit of this store, so that it need not be read back. */
  synchronized void committed(Snapshot snapshot) {
    if (!closed) {
      locks.mark(snapshot.commit());
    }
    if (head != null && head.commit() < snapshot.commit()) {
      head = snapshot;
    }
  }

  /** Keeps a table's mappings open for a transaction. */
  synchronized void hold(TableState table, Set<String> held) {
    table.forEachFile(
        file -> {
          if (file.size() >= ObjectStore.SMALL_BYTES) {
            held.add(file.name());
          }
        });
  }

  /** Ends a transaction's pins, and returns false if they had ended. */
  synchronized boolean end(Transaction transaction) {
    boolean open = transactions.remove(transaction);
    if (open) {
      transaction.pinned().forEach(locks::unpin);
    }
    return open;
  }

  /** Keeps an earlier commit for a transaction. */
  synchronized void pin(Transaction transaction, long commit) {
    if (!transactions.contains(transaction)) {
      throw FileCache.closed();
    }
    if (transaction.pinned().add(commit)) {
      locks.pin(commit);
    }
  }

  /**
   * Closes the files that neither the latest snapshot nor an open transaction needs. Unless {@code
   * now}, it does so only every few commits.
   */
  void evict(boolean now) {
    List<CheckedFile> unused;
    synchronized (this) {
      if (head == null
          || files.isEmpty()
          || (!now && head.commit() < lastEviction + COMMITS_PER_EVICTION)) {
        return;
      }
      lastEviction = head.commit();
      Set<String> needed = new HashSet<>();
      Set<Snapshot> snapshots = Collections.newSetFromMap(new IdentityHashMap<>());
      snapshots.add(head);
      for (Transaction transaction : transactions) {
        snapshots.add(transaction.base());
        needed.addAll(transaction.held());
      }
      snapshots.forEach(
          snapshot ->
              snapshot
                  .tables()
                  .forEach(table -> table.forEachFile(file -> needed.add(file.name()))));
      unused = files.retain(needed);
    }
    unused.forEach(CheckedFile::close);
  }

  /** Rolls back open transactions and releases every file. */
  @Override
  public void close() {
    sequences.release();
    List<Transaction> open;
    synchronized (this) {
      if (closed) {
        return;
      }
      closed = true;
      open = List.copyOf(transactions);
    }
    open.forEach(Transaction::close);
    files.close();
    locks.close();
    folder.objects().close();
  }
}
