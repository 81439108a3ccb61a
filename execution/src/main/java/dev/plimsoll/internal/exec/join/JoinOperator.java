package dev.plimsoll.internal.exec.join;

import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.CanIgnoreReturnValue;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.domain.Domain;
import dev.plimsoll.internal.exec.Execution;
import dev.plimsoll.internal.exec.MemoryReservation;
import dev.plimsoll.internal.exec.Operator;
import dev.plimsoll.internal.exec.RuntimeFilter;
import dev.plimsoll.internal.exec.eval.Evaluator;
import dev.plimsoll.internal.exec.hash.HashPartitions;
import dev.plimsoll.internal.exec.parallel.Stages;
import dev.plimsoll.internal.exec.rows.MaterializedRows;
import dev.plimsoll.internal.exec.stream.LongValues;
import dev.plimsoll.internal.exec.stream.RuntimeFilterOperator;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.Plans;
import dev.plimsoll.internal.scan.BatchStream;
import dev.plimsoll.internal.scan.Morsels;
import dev.plimsoll.internal.scan.Workers;
import dev.plimsoll.internal.scan.WrappedMorsels;
import dev.plimsoll.kernels.Masks;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a {@link Plan.Join}. It holds the right input in memory and streams the left one past it. If
 * the right input does not fit, both go through hash partitions: see {@link GraceHashJoin}.
 */
public final class JoinOperator implements Operator {
  /** Columns are copied as they grow, so the right input takes at most this part of the budget. */
  private static final double TABLE_SHARES = 2;

  private static final double PARTITION_SHARES = 4;

  /**
   * A thread reserves this fraction more than it needs, to lessen contention on the reservation.
   */
  private static final int RESERVE_AHEAD = 16;

  /** Keys that put this part of the rows in one partition are too few to join by. */
  private static final double SKEWED_SHARE = 1.0 / 16;

  private final JoinSpec spec;
  private final Plan.Join plan;
  private Operator left;
  private Operator right;
  private final Execution execution;
  private final MemoryReservation memory;
  private final int indexBytesPerRow;

  /** Set when the right input turns out too large. */
  private volatile @Nullable HashPartitions rightPartitions;

  public JoinOperator(
      Plan.Join plan,
      Operator left,
      Operator right,
      Evaluator.Compiler compiler,
      Execution execution) {
    this.plan = plan;
    this.left = left;
    this.right = right;
    this.execution = execution;
    spec =
        new JoinSpec(
            JoinSemantics.of(plan.kind()),
            JoinCondition.of(plan, compiler),
            plan.left().outputs(),
            plan.right().outputs(),
            execution);
    memory = new MemoryReservation(execution, TABLE_SHARES);
    indexBytesPerRow = spec.condition().indexBytesPerRow();
  }

  @Override
  public void restrict(int output, Supplier<Domain> domain) {
    if (!mayFilter(output)) {
      return;
    }
    if (output < leftOutputs()) {
      left.restrict(output, domain);
    } else {
      right.restrict(output - leftOutputs(), domain);
    }
  }

  @Override
  public boolean pushFilter(int output, RuntimeFilter runtimeFilter) {
    boolean ofLeft = output < leftOutputs();
    // A column is computed only when it is asked for, and a runtime filter asks in rows that may
    // not match.
    if (!mayFilter(output) || Plans.mayFail(ofLeft ? plan.left() : plan.right())) {
      return false;
    }
    if (ofLeft) {
      left = RuntimeFilterOperator.of(left, output, runtimeFilter, execution);
    } else {
      right = RuntimeFilterOperator.of(right, output - leftOutputs(), runtimeFilter, execution);
    }
    return true;
  }

  private int leftOutputs() {
    return spec.rules().pairs() || spec.rules().left() != JoinSemantics.Alone.NONE
        ? spec.left().size()
        : 0;
  }

  /**
   * Returns whether an output's side may be filtered: that must not leave a row of the other side
   * newly unmatched.
   */
  private boolean mayFilter(int output) {
    return !plan.outputs().get(output).equals(plan.mark())
        && (output < leftOutputs() ? spec.rules().right() : spec.rules().left())
            == JoinSemantics.Alone.NONE;
  }

  @Override
  public Morsels open() {
    List<Collector> collectors = execution.workers().drain(right.open(), Collector::new);
    HashPartitions partitions = rightPartitions;
    return partitions == null ? joinInMemory(collectors) : joinByPartition(collectors, partitions);
  }

  private Morsels joinInMemory(List<Collector> collectors) {
    BuildSide table = new BuildSide(spec, gather(collectors));
    if (!spec.rules().keepsUnmatchedLeft()) {
      if (table.indexes().stream().allMatch(JoinIndex::isEmpty)) {
        return finish(spec.morsels(new Batch(0, List.of())), table);
      }
      if (table.indexes().size() == 1) {
        KeyFilters.push(table.indexes().getFirst(), left, execution);
      }
    }
    return finish(probe(left, table), table);
  }

  private Morsels finish(Morsels probed, BuildSide table) {
    return Stages.finallyDo(Stages.concat(probed, table::unpairedRows), () -> memory.hold(0));
  }

  /** Returns whether a kind of join leaves its build side as it found it. */
  public static boolean canKeepBuildSide(Plan.JoinKind kind) {
    return JoinSemantics.of(kind).right() == JoinSemantics.Alone.NONE;
  }

  /**
   * Reads the right input for use with many left inputs, in place of {@link #open}. Returns what
   * joins one with it, or null if it does not fit in memory.
   */
  public @Nullable UnaryOperator<Operator> keepBuildSide() {
    List<Collector> collectors = execution.workers().drain(right.open(), Collector::new);
    HashPartitions partitions = rightPartitions;
    if (partitions != null) {
      collectors.forEach(collector -> collector.spill().flush());
      discard(partitions);
      return null;
    }
    BuildSide table = new BuildSide(spec, gather(collectors));
    return input -> () -> probe(input, table);
  }

  private Batch gather(List<Collector> collectors) {
    List<BuildBuffer> buffers =
        collectors.isEmpty()
            ? List.of(new BuildBuffer(spec.right()))
            : collectors.stream().map(Collector::take).toList();
    memory.hold(buffers.stream().mapToLong(buffer -> buffer.bytes(indexBytesPerRow)).sum());
    return BuildBuffer.concatenate(buffers, execution.workers());
  }

  private Morsels probe(Operator input, BuildSide table) {
    Morsels pairs =
        new WrappedMorsels(
            input.open(),
            cursor -> {
              JoinProbe probe = new JoinProbe(spec, table);
              return probe.over(cursor, probe::start);
            });
    // A long value is copied for each left row that it meets.
    return LongValues.slice(
        pairs, spec.rules().pairs() ? table.variableBytesPerRow() : 0, execution);
  }

  private Morsels joinByPartition(List<Collector> collectors, HashPartitions rightRows) {
    execution
        .workers()
        .forEach(collectors.size(), (_, index) -> collectors.get(index).spill().flush());
    JoinCondition condition = spec.condition();
    boolean triesAllKeys =
        condition.allKeys().size() > condition.partitionKeys().size() && isSkewed(rightRows);
    if (!triesAllKeys && !condition.partitionKeys().isEmpty()) {
      return joinPartitions(
          spec, partition(spec, left.open(), JoinCondition.Equality::left), rightRows);
    }
    MaterializedRows all = MaterializedRows.of(left.open(), execution);
    Morsels joined = triesAllKeys ? tryAllKeys(all, rightRows) : null;
    if (joined != null) {
      return joined;
    }
    if (!condition.partitionKeys().isEmpty()) {
      HashPartitions leftRows = partition(spec, all.morsels(), JoinCondition.Equality::left);
      all.close();
      return joinPartitions(spec, leftRows, rightRows);
    }
    // All right rows are in the first partition, and threads share the left rows instead.
    return Stages.finallyDo(
        new BlockJoin(spec, all::morsels, rightRows.read(0), rightRows.rows(0), memory).open(),
        () -> {
          discard(rightRows);
          all.close();
        });
  }

  private static boolean isSkewed(HashPartitions partitions) {
    LongSummaryStatistics rows =
        IntStream.range(0, HashPartitions.COUNT).mapToLong(partitions::rows).summaryStatistics();
    return rows.getMax() > SKEWED_SHARE * rows.getSum();
  }

  /**
   * Partitions both inputs also by the keys that can fail, such as {@code id + 1}. Returns null if
   * one does, since another term may reject its row, and spilling must add no error.
   */
  private @Nullable Morsels tryAllKeys(MaterializedRows leftRows, HashPartitions rightRows) {
    JoinSpec keyed =
        new JoinSpec(
            spec.rules(),
            spec.condition().partitionedByAllKeys(),
            spec.left(),
            spec.right(),
            execution);
    HashPartitions newRight = null;
    HashPartitions newLeft;
    try {
      newRight =
          partition(
              keyed,
              Stages.each(HashPartitions.COUNT, index -> rightRows.read(index).asMorsel()),
              JoinCondition.Equality::right);
      newLeft = partition(keyed, leftRows.morsels(), JoinCondition.Equality::left);
    } catch (PlimsollException _) {
      if (newRight != null) {
        discard(newRight);
      }
      return null;
    }
    discard(rightRows);
    leftRows.close();
    return joinPartitions(keyed, newLeft, newRight);
  }

  private HashPartitions partition(
      JoinSpec keyed, Morsels rows, Function<JoinCondition.Equality, JoinCondition.Operand> side) {
    HashPartitions partitions = new HashPartitions(execution, PARTITION_SHARES);
    try {
      List<PartitionSink> sinks =
          execution.workers().drain(rows, () -> new PartitionSink(keyed, side, partitions));
      execution.workers().forEach(sinks.size(), (_, index) -> sinks.get(index).flush());
      return partitions;
    } catch (PlimsollException failure) {
      discard(partitions);
      throw failure;
    }
  }

  private static void discard(HashPartitions partitions) {
    IntStream.range(0, HashPartitions.COUNT).forEach(partitions::release);
    partitions.close();
  }

  private Morsels joinPartitions(
      JoinSpec keyed, HashPartitions leftRows, HashPartitions rightRows) {
    long rows = IntStream.range(0, HashPartitions.COUNT).mapToLong(rightRows::rows).sum();
    long bytes = IntStream.range(0, HashPartitions.COUNT).mapToLong(rightRows::bytes).sum();
    return Stages.finallyDo(
        LongValues.slice(
            Stages.of(
                HashPartitions.COUNT, () -> new GraceHashJoin(keyed, leftRows, rightRows, rows)),
            bytes / Math.max(1, rows),
            execution),
        () -> {
          leftRows.close();
          rightRows.close();
        });
  }

  private synchronized HashPartitions startPartitions() {
    HashPartitions partitions = rightPartitions;
    if (partitions == null) {
      partitions = new HashPartitions(execution, PARTITION_SHARES);
      rightPartitions = partitions;
    }
    return partitions;
  }

  /** One thread's share of the right input. */
  private final class Collector implements Workers.Sink {
    private final Workspace workspace = execution.newWorkspace();
    private BuildBuffer buffer = new BuildBuffer(spec.right());
    private long held;
    private @Nullable PartitionSink sink;

    @Override
    public void accept(Batch batch) {
      if (rightPartitions != null) {
        spill().accept(batch);
      } else if (!Masks.isEmpty(batch.selection(), batch.size())) {
        workspace.reset();
        buffer.add(batch.compact(workspace));
        long bytes = buffer.bytes(indexBytesPerRow);
        if (bytes > held) {
          reserve(bytes + bytes / RESERVE_AHEAD);
        }
      }
    }

    private void reserve(long bytes) {
      if (memory.tryAdd(bytes - held)) {
        held = bytes;
      } else {
        spill();
      }
    }

    BuildBuffer take() {
      BuildBuffer taken = buffer;
      buffer = new BuildBuffer(spec.right());
      return taken;
    }

    /** Spills the rows so far to the partitions, and returns the sink for further rows. */
    @CanIgnoreReturnValue
    PartitionSink spill() {
      if (sink == null) {
        sink = new PartitionSink(spec, JoinCondition.Equality::right, startPartitions());
        sink.acceptAll(
            BatchStream.serial(
                spec.morsels(BuildBuffer.concatenate(List.of(take()), Workers.serial()))));
        memory.tryAdd(-held);
      }
      return sink;
    }
  }
}
