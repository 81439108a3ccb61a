package dev.plimsoll.internal.exec.group;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.exec.Execution;
import dev.plimsoll.internal.exec.hash.Allowance;
import dev.plimsoll.internal.exec.hash.KeyRows;
import dev.plimsoll.internal.exec.hash.Partitions;
import dev.plimsoll.internal.exec.hash.Stages;
import dev.plimsoll.internal.scan.Morsels;
import dev.plimsoll.internal.scan.Workers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One parallel aggregation.
 *
 * <p>Each thread aggregates into groups of its own. Once those stop paying, or pass their share of
 * memory, it sets further rows aside by hash partition instead. In the end each partition is
 * finished on its own: see {@link PartitionCursor}. No state is ever written to disk, only rows.
 */
final class Grouping {
  private static final int BATCHES_PER_MORSEL = 8;

  /** The threads' groups together take a quarter of the budget, and rows set aside half of it. */
  private static final int TABLE_SHARES = 4;

  private static final double ROW_SHARES = 1.6;

  /** One thread merges this many groups faster than several can share them out. */
  private static final int FEW_GROUPS = 4096;

  /** Past this many groups, cache misses cost more than partitioning the rows does. */
  private static final int CACHED_GROUPS = 1 << 17;

  /**
   * With this many rows a group, the keys are clustered or skewed, and those in use stay cached.
   */
  private static final int CLUSTERED_ROWS = 3;

  private final GroupSpec spec;
  private final Execution execution;
  private final List<Local> locals = new ArrayList<>();
  private @Nullable Partitions partitions;

  Grouping(GroupSpec spec, Execution execution) {
    this.spec = spec;
    this.execution = execution;
  }

  /** Returns the sink of one more thread. */
  synchronized Workers.Sink newSink() {
    locals.add(new Local());
    return locals.getLast();
  }

  private synchronized Partitions partitions() {
    if (partitions == null) {
      partitions = new Partitions(execution, ROW_SHARES);
    }
    return partitions;
  }

  /** Returns the groups, once every sink has had its rows. */
  Morsels finish() {
    if (locals.isEmpty()) {
      locals.add(new Local());
    }
    Local largest = locals.getFirst();
    long total = 0;
    for (Local local : locals) {
      total += local.groups.size();
      largest = local.groups.size() > largest.groups.size() ? local : largest;
    }
    boolean few = spec.keys().isEmpty() || total - largest.groups.size() <= FEW_GROUPS;
    Morsels results = partitions == null && few ? mergeInto(largest) : mergeByPartition();
    return Stages.finallyDo(
        results,
        () -> {
          locals.forEach(local -> local.memory.hold(0));
          locals.clear();
          if (partitions != null) {
            partitions.close();
          }
        });
  }

  private Morsels mergeInto(Local target) {
    for (Local local : locals) {
      if (!local.equals(target)) {
        int[] ids = new int[local.groups.size()];
        Arrays.setAll(ids, id -> id);
        target.groups.merge(
            local.groups, local.groups.keys(), ids, 0, ids.length, target.workspace);
      }
    }
    return target.groups.results(execution.settings(), BATCHES_PER_MORSEL);
  }

  private Morsels mergeByPartition() {
    Partitions rows = partitions();
    PartitionCursor.Partial[] partials = new PartitionCursor.Partial[locals.size()];
    execution
        .workers()
        .forEach(partials.length, (_, index) -> partials[index] = locals.get(index).close(rows));
    return Stages.of(
        Partitions.COUNT, () -> new PartitionCursor(spec, List.of(partials), rows, execution));
  }

  private final class Local implements Workers.Sink {
    final Workspace workspace = execution.newWorkspace();
    final Groups groups = new Groups(spec, 0);
    final Allowance memory =
        new Allowance(execution, TABLE_SHARES * execution.settings().threads());
    private Partitions.@Nullable Writer setAside;
    private long rows;

    @Override
    public void accept(Batch batch) {
      workspace.reset();
      if (spec.keys().isEmpty()) {
        groups.add(batch, workspace);
        return;
      }
      int count = batch.selectedCount();
      if (count == 0) {
        return;
      }
      if (setAside != null) {
        Batch dense = batch.compact(workspace);
        setAside.add(dense, GroupSpec.columns(dense, spec.keys()), workspace);
        return;
      }
      groups.add(count < batch.size() / 2 ? batch.compact(workspace) : batch, workspace);
      rows += count;
      if (!memory.hold(groups.retainedBytes()) || !staysInCache()) {
        setAside = partitions().newWriter();
      }
    }

    private boolean staysInCache() {
      return groups.size() < CACHED_GROUPS || rows >= (long) groups.size() * CLUSTERED_ROWS;
    }

    @Override
    public void endMorsel() {
      if (spec.keys().isEmpty()) {
        memory.hold(groups.retainedBytes());
      }
    }

    /** Ends the input, and sorts the groups into the partitions of the rows. */
    PartitionCursor.Partial close(Partitions target) {
      if (setAside != null) {
        setAside.flush();
      }
      Vector[] keys = groups.keys();
      int size = groups.size();
      byte[] assigned = new byte[size];
      for (int first = 0; first < size; first += Batch.DEFAULT_ROWS) {
        workspace.reset();
        int count = Math.min(Batch.DEFAULT_ROWS, size - first);
        target.assign(
            KeyRows.slice(keys, first, count, workspace), count, assigned, first, workspace);
      }
      int[] ids = new int[size];
      return new PartitionCursor.Partial(groups, keys, ids, Partitions.sort(assigned, size, ids));
    }
  }
}
