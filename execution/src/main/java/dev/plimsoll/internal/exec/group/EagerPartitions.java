package dev.plimsoll.internal.exec.group;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.exec.Execution;
import dev.plimsoll.internal.exec.MemoryReservation;
import dev.plimsoll.internal.exec.hash.HashPartitions;
import java.util.Arrays;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Aggregates hash partitions while the input is still being read, so that rows with repeating keys
 * neither pile up nor spill. It stops once keys seldom repeat or memory is short.
 */
final class EagerPartitions {
  /** A partition waits for enough rows to repay bringing its groups into the cache. */
  private static final int LEAST_BATCHES = 16;

  private static final int ROWS_PER_GROUP = 4;
  private static final double SHARES = 3;

  private static final class Slot {
    final ReentrantLock lock = new ReentrantLock();
    @Nullable AggregationTable groups;
    long rows;
    long bytes;
  }

  private final Slot[] slots = new Slot[HashPartitions.COUNT];
  private final Supplier<AggregationTable> newGroups;
  private final MemoryReservation memory;
  private final int batchRows;
  private volatile boolean pays = true;

  EagerPartitions(Supplier<AggregationTable> newGroups, Execution execution) {
    this.newGroups = newGroups;
    this.memory = new MemoryReservation(execution, SHARES, Long.MAX_VALUE);
    this.batchRows = execution.settings().batchRows();
    Arrays.setAll(slots, _ -> new Slot());
  }

  /**
   * Aggregates a partition's buffered rows if there are enough, unless another thread is doing so.
   */
  void offer(HashPartitions rows, int partition, Workspace workspace) {
    Slot slot = slots[partition];
    if (pays && slot.lock.tryLock()) {
      try {
        long groups = slot.groups == null ? 0 : slot.groups.size();
        if (rows.rows(partition)
            >= Math.max((long) LEAST_BATCHES * batchRows, ROWS_PER_GROUP * groups)) {
          fold(slot, rows, partition, workspace);
        }
      } finally {
        slot.lock.unlock();
      }
    }
  }

  private void fold(Slot slot, HashPartitions rows, int partition, Workspace workspace) {
    AggregationTable groups = slot.groups == null ? newGroups.get() : slot.groups;
    slot.groups = groups;
    for (long left = rows.rows(partition); left > 0 && pays; ) {
      workspace.reset();
      Batch batch = rows.takeLast(partition, workspace);
      groups.add(batch, workspace);
      slot.rows += batch.size();
      left -= batch.size();
      long before = slot.bytes;
      slot.bytes = groups.retainedBytes();
      if (!memory.add(slot.bytes - before)) {
        pays = false;
      }
    }
    if (slot.rows < 2L * groups.size()) {
      pays = false;
    }
  }

  /** Hands over a partition's groups, if it has any, once the input has ended. */
  @Nullable AggregationTable take(int partition) {
    Slot slot = slots[partition];
    slots[partition] = new Slot();
    memory.tryAdd(-slot.bytes);
    return slot.groups;
  }
}
