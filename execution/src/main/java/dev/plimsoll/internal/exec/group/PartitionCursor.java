package dev.plimsoll.internal.exec.group;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.exec.Execution;
import dev.plimsoll.internal.exec.MemoryReservation;
import dev.plimsoll.internal.exec.hash.GroupHashTable;
import dev.plimsoll.internal.exec.hash.HashPartitions;
import dev.plimsoll.internal.scan.BatchStream;
import dev.plimsoll.internal.scan.Cursor;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The second phase of an aggregation, one hash partition at a time: merges the threads' groups and
 * adds the rows that were not pre-aggregated. If memory runs out, existing groups still take their
 * rows, and the other rows are partitioned again.
 */
final class PartitionCursor implements Cursor {
  private static final int SHARES_PER_THREAD = 4;

  private record Piece(List<PartialAggregation> partials, HashPartitions rows, int partition) {}

  private final IntFunction<AggregationTable> newGroups;
  private final EagerPartitions early;
  private final GroupSpec spec;
  private final List<PartialAggregation> partials;
  private final HashPartitions rows;
  private final Execution execution;
  private final Workspace workspace;
  private final MemoryReservation memory;
  private final Deque<Piece> pending = new ArrayDeque<>();
  private @Nullable BatchStream results;

  /** Partitions are about equally large, so the last one tells how much room the next needs. */
  private int lastSize;

  private GroupHashTable.Hint hint = GroupHashTable.Hint.NONE;

  PartitionCursor(
      IntFunction<AggregationTable> newGroups,
      EagerPartitions early,
      GroupSpec spec,
      List<PartialAggregation> partials,
      HashPartitions rows,
      Execution execution) {
    this.newGroups = newGroups;
    this.early = early;
    this.spec = spec;
    this.partials = partials;
    this.rows = rows;
    this.execution = execution;
    workspace = execution.newWorkspace();
    memory = new MemoryReservation(execution, SHARES_PER_THREAD * execution.workers().threads());
  }

  @Override
  public void start(int morsel) {
    pending.clear();
    pending.push(new Piece(partials, rows, morsel));
    results = null;
  }

  @Override
  public @Nullable Batch next() {
    while (true) {
      Batch batch = results == null ? null : results.next();
      if (batch != null) {
        return batch;
      }
      results = null;
      memory.hold(0);
      if (pending.isEmpty()) {
        return null;
      }
      AggregationTable groups = aggregate(pending.pop());
      results =
          BatchStream.serial(
              groups.results(0, groups.size(), execution.settings(), Integer.MAX_VALUE));
    }
  }

  private AggregationTable aggregate(Piece piece) {
    int partition = piece.partition;
    boolean outermost = piece.rows.equals(rows);
    AggregationTable begun = outermost ? early.take(partition) : null;
    AggregationTable groups =
        begun != null ? begun : newGroups.apply(outermost ? lastSize + lastSize / 16 : 0);
    if (begun == null) {
      groups.follow(hint);
    }
    for (PartialAggregation partial : piece.partials) {
      partial.mergeInto(groups, partition, workspace);
    }
    BatchStream input = piece.rows.read(partition);
    boolean fits = true;
    for (Batch batch = input.next(); batch != null; batch = input.next()) {
      workspace.reset();
      groups.add(batch, workspace);
      fits = memory.hold(groups.retainedBytes());
      if (!fits) {
        partitionRest(groups, input, piece.rows.finer());
        break;
      }
    }
    piece.rows.release(partition);
    lastSize = fits ? groups.size() : 0;
    hint = groups.hint();
    return groups;
  }

  private void partitionRest(AggregationTable groups, BatchStream input, HashPartitions finer) {
    HashPartitions.Writer writer = finer.newWriter();
    for (Batch batch = input.next(); batch != null; batch = input.next()) {
      workspace.reset();
      Batch rest = groups.addKnown(batch, workspace);
      if (rest.size() > 0) {
        writer.add(rest, GroupSpec.columns(rest, spec.keys()), workspace);
      }
    }
    writer.flush();
    for (int partition = 0; partition < HashPartitions.COUNT; partition++) {
      if (finer.rows(partition) > 0) {
        pending.push(new Piece(List.of(), finer, partition));
      }
    }
  }
}
