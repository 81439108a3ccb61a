package dev.plimsoll.internal.exec.group;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.exec.Execution;
import dev.plimsoll.internal.exec.MemoryReservation;
import dev.plimsoll.internal.exec.hash.HashPartitions;
import dev.plimsoll.internal.exec.parallel.PerThread;
import dev.plimsoll.internal.exec.parallel.Stages;
import dev.plimsoll.internal.scan.Morsels;
import dev.plimsoll.internal.scan.Workers;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Two-phase parallel hash aggregation (Leis et al., "Morsel-Driven Parallelism").
 *
 * <p>Each thread pre-aggregates into its own table. While a key ascends, it starts a new table now
 * and then: see {@link PartialAggregation}. Once pre-aggregation stops reducing the rows, or passes
 * its share of memory, further rows are hash-partitioned instead, for {@link EagerPartitions}. Each
 * partition is then finished on its own: see {@link PartitionCursor}.
 */
final class HashAggregation implements Grouping {
  private static final int BATCHES_PER_MORSEL = 2;

  /**
   * The threads' tables together take a quarter of the budget, and the partitioned rows over half.
   */
  private static final int TABLE_SHARES = 4;

  private static final double ROW_SHARES = 1.6;
  private static final double PARTIAL_SHARES = 2;

  /**
   * With ascending keys, a table is sealed at this many batches of groups, while it still fits in
   * the cache.
   */
  private static final int PARTIAL_BATCHES = 6;

  /** Up to this many groups, a serial merge is faster than a partitioned one. */
  private static final int FEW_GROUPS = 4096;

  /** Partitioning a group and inserting it anew takes this many times as long as merging it. */
  private static final int PARTITIONED_COST = 2;

  /** Finishing this many kept rows, as for a median, takes about as long as merging a group. */
  private static final int HOLISTIC_ROWS_PER_GROUP = 16;

  /** Past a few times this many groups, cache misses cost more than partitioning the rows does. */
  private static final int CACHED_GROUPS = 1 << 17;

  /**
   * With this many rows a group, the keys are clustered or skewed, and those in use stay cached.
   */
  private static final int CLUSTERED_ROWS = 3;

  private final GroupSpec spec;
  private final Execution execution;
  private final AggregateSpillContext spillContext;
  private final MemoryReservation partialMemory;
  private final List<Local> locals = new ArrayList<>();
  private @Nullable HashPartitions partitions;
  private @Nullable EagerPartitions early;

  /** The first key that any thread has seen ascend, or -1. */
  private final AtomicInteger ascendingKey = new AtomicInteger(-1);

  HashAggregation(GroupSpec spec, Execution execution) {
    this.spec = spec;
    this.execution = execution;
    this.spillContext = new AggregateSpillContext(execution);
    this.partialMemory = new MemoryReservation(execution, PARTIAL_SHARES, Long.MAX_VALUE);
  }

  @Override
  public synchronized Workers.Sink newSink() {
    locals.add(new Local());
    return locals.getLast();
  }

  private synchronized HashPartitions partitions() {
    if (partitions == null) {
      partitions = new HashPartitions(execution, ROW_SHARES);
      early = new EagerPartitions(() -> newGroups(0), execution);
    }
    return partitions;
  }

  private EagerPartitions early() {
    return requireNonNull(early);
  }

  private AggregationTable newGroups(int expected) {
    AggregationTable groups = new AggregationTable(spec, expected);
    groups.use(spillContext);
    return groups;
  }

  @Override
  public Morsels finish() {
    if (locals.isEmpty()) {
      locals.add(new Local());
    }
    Local largest = locals.getFirst();
    long total = 0;
    long rows = 0;
    boolean whole = partitions == null;
    for (Local local : locals) {
      total += local.groups.size();
      rows += local.rows;
      largest = local.groups.size() > largest.groups.size() ? local : largest;
      whole &= local.partials.isEmpty();
    }
    long work = largest.groups.isHolistic() ? rows / HOLISTIC_ROWS_PER_GROUP : 0;
    boolean few = spec.keys().isEmpty() || work + total - largest.groups.size() <= FEW_GROUPS;
    boolean serial = whole && (few || serialMergePays(largest, total));
    return Stages.finallyDo(serial ? mergeInto(largest) : mergeByPartition(), this::release);
  }

  /** Merging into the largest table moves none of its groups, which outweighs a few threads. */
  private boolean serialMergePays(Local largest, long total) {
    long moved = total - largest.groups.size();
    return !largest.groups.isHolistic()
        && moved * execution.workers().threads() <= PARTITIONED_COST * total
        && partialMemory.tryAdd(
            locals.stream().mapToLong(local -> local.groups.retainedBytes()).sum());
  }

  private void release() {
    locals.forEach(local -> local.memory.hold(0));
    locals.clear();
    partialMemory.hold(0);
    spillContext.close();
    if (partitions != null) {
      partitions.close();
    }
  }

  private Morsels mergeInto(Local target) {
    List<AggregationTable> others =
        locals.stream().filter(local -> !local.equals(target)).map(local -> local.groups).toList();
    boolean few = target.groups.size() <= FEW_GROUPS;
    target.groups.mergeAll(others, execution, few ? Workers.serial() : execution.workers());
    return target.groups.results(0, target.groups.size(), execution.settings(), BATCHES_PER_MORSEL);
  }

  private Morsels mergeByPartition() {
    Workers workers = execution.workers();
    workers.forEach(locals.size(), (_, index) -> locals.get(index).close());
    List<PartialAggregation> partials = new ArrayList<>();
    locals.forEach(local -> partials.addAll(local.partials));
    if (partitions == null) {
      PartialAggregation.findFinalGroups(partials, workers);
    }
    HashPartitions rows = partitions();
    PerThread<Workspace> workspaces = new PerThread<>(workers, execution::newWorkspace);
    workers.forEach(
        partials.size(),
        (worker, index) -> partials.get(index).partition(rows, workspaces.get(worker)));
    return Stages.concat(
        Stages.each(
            partials.size(), index -> partials.get(index).finalGroups(execution.settings())),
        () ->
            Stages.of(
                HashPartitions.COUNT,
                () ->
                    new PartitionCursor(
                        this::newGroups, early(), spec, partials, rows, execution)));
  }

  private final class Local implements Workers.Sink {
    final Workspace workspace = execution.newWorkspace();
    final MemoryReservation memory =
        new MemoryReservation(execution, TABLE_SHARES * execution.workers().threads());
    final List<PartialAggregation> partials = new ArrayList<>();
    AggregationTable groups = newGroups(0);
    private HashPartitions.@Nullable Writer setAside;
    private long rows;
    private boolean mayAscend = true;

    /**
     * The least key in the sealed tables. Morsels that come last first lie below the earlier ones.
     */
    private long least = Long.MAX_VALUE;

    private long leastOfEarlierMorsels = Long.MIN_VALUE;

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
      if (mayAscend && groups.size() >= (long) PARTIAL_BATCHES * execution.settings().batchRows()) {
        startAfreshIfKeysAscend();
      }
      if (!memory.hold(groups.retainedBytes()) || !staysInCache()) {
        HashPartitions target = partitions();
        Workspace spare = execution.newWorkspace();
        setAside = target.newWriter(partition -> early().offer(target, partition, spare));
      }
    }

    private boolean staysInCache() {
      long size = groups.size();
      // If one row in eight has met a known key by then, there are at most four times as many keys.
      return size < CACHED_GROUPS
          || (size < 4L * CACHED_GROUPS && 7 * rows >= 8 * size)
          || rows >= size * CLUSTERED_ROWS;
    }

    @Override
    public void endMorsel() {
      if (spec.keys().isEmpty()) {
        memory.hold(groups.retainedBytes());
      } else if (mayAscend
          && setAside == null
          && groups.size() >= execution.settings().batchRows()) {
        startAfreshIfKeysAscend();
      } else if (mayAscend && setAside == null && groups.size() > 0 && !partials.isEmpty()) {
        // Seal even a small table: other threads hold the keys between this morsel and the next.
        startAfresh();
      }
      leastOfEarlierMorsels = partials.isEmpty() ? Long.MIN_VALUE : least;
    }

    private void startAfreshIfKeysAscend() {
      mayAscend = keysAscend();
      if (mayAscend) {
        startAfresh();
      }
    }

    private void startAfresh() {
      AggregationTable next = newGroups(groups.size() + groups.size() / 16);
      next.follow(groups.hint());
      partials.add(new PartialAggregation(groups, ascendingKey.get()));
      least = Math.min(least, partials.getLast().range().min());
      mayAscend = partialMemory.add(groups.retainedBytes());
      groups = next;
      rows = 0;
    }

    private boolean keysAscend() {
      Vector[] keys = groups.keys();
      for (int key = 0; key < keys.length && ascendingKey.get() < 0; key++) {
        if (ascends(keys[key])) {
          ascendingKey.compareAndSet(-1, key);
        }
      }
      return ascendingKey.get() >= 0 && ascends(keys[ascendingKey.get()]);
    }

    /** Ids ascend in the order in which the keys were met. */
    private boolean ascends(Vector key) {
      int quarter = Math.ceilDiv(key.size(), 4);
      long latest = PartialAggregation.KeyRange.of(key, key.size() - quarter, key.size()).min();
      return PartialAggregation.KeyRange.of(key, 0, quarter).max() < latest
          && (partials.isEmpty()
              || partials.getLast().range().max() < latest
              || latest < leastOfEarlierMorsels);
    }

    void close() {
      if (setAside != null) {
        setAside.flush();
      }
      partials.add(new PartialAggregation(groups, Math.max(0, ascendingKey.get())));
    }
  }
}
