package dev.plimsoll.internal.store;

import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.domain.RowFilter;
import dev.plimsoll.internal.store.file.FileCache;
import dev.plimsoll.internal.store.log.Rebase;
import dev.plimsoll.internal.store.log.Snapshot;
import dev.plimsoll.internal.store.log.TableState;
import dev.plimsoll.internal.store.log.TableVersion;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** What other writers must not have done since a transaction began, for it to commit. */
public final class Preconditions {
  private final Snapshot base;
  private final FileCache files;
  private final List<PendingCommit.Precondition> checks = new ArrayList<>();

  /** By table id, the filters that no row added by another writer may pass. */
  private final Map<Long, List<RowFilter>> watched = new HashMap<>();

  Preconditions(Snapshot base, FileCache files) {
    this.base = base;
    this.files = files;
  }

  /** Makes the commit conflict with any new version of a table, even one that only adds rows. */
  public void requireUnchanged(String name) {
    if (base.relations().get(Names.fold(name)) instanceof TableState read) {
      requireSame(read, TableVersion::number);
    }
  }

  /** Makes the commit conflict if any row of a table is deleted or updated. */
  public void requireNoneDeleted(String name) {
    if (base.relations().get(Names.fold(name)) instanceof TableState read) {
      requireSame(read, TableVersion::lastRewrite);
    }
  }

  private void requireSame(TableState read, Function<TableVersion, Long> part) {
    checks.add(
        (latest, _) -> {
          TableState now = latest.table(read.id());
          if (now == null || !part.apply(now.version()).equals(part.apply(read.version()))) {
            throw Rebase.conflict(read.name());
          }
        });
  }

  /** Makes the commit conflict if a table gains a row that may pass a filter. */
  public void requireNoneAdded(String name, RowFilter filter) {
    if (base.relations().get(Names.fold(name)) instanceof TableState read) {
      List<RowFilter> filters = watched.computeIfAbsent(read.id(), _ -> new ArrayList<>());
      if (filters.isEmpty()) {
        checks.add(
            (_, steps) ->
                steps.forEach(
                    read.id(),
                    (before, after) -> {
                      if (RowRebase.mayAddMatch(before, after, new RowFilter.Or(filters), files)) {
                        throw Rebase.conflict(read.name());
                      }
                    }));
      }
      filters.add(filter);
    }
  }

  /** Makes the commit conflict if VACUUM has expired a version whose files it names again. */
  void requireRetained(TableState version) {
    checks.add(
        (latest, _) -> {
          TableState now = latest.table(version.id());
          if (now != null && !now.retention().keeps(version.version().number())) {
            throw Rebase.conflict(now.name());
          }
        });
  }

  List<PendingCommit.Precondition> checks() {
    return checks;
  }
}
