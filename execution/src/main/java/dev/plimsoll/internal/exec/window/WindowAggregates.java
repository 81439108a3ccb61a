package dev.plimsoll.internal.exec.window;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.exec.parallel.Lazy;
import dev.plimsoll.internal.exec.parallel.ParallelRanges;
import dev.plimsoll.internal.exec.parallel.PerThread;
import dev.plimsoll.internal.exec.sort.EqualRuns;
import dev.plimsoll.internal.function.aggregate.Accumulator;
import dev.plimsoll.internal.plan.WindowCall;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Picks the way to compute an aggregate over frames. */
final class WindowAggregates {
  /**
   * Merging the states of a frame costs about as much as sliding back and forth by this many rows.
   */
  private static final int STEPS_PER_MERGE = 16;

  /** A state that keeps its rows takes this many at once in the time of one such step. */
  private static final int KEPT_ROWS_PER_STEP = 8;

  /** Computes an aggregate for a batch of frames, on one thread. */
  @FunctionalInterface
  interface OverFrames {
    Vector aggregate(FrameBatch frames, Workspace workspace);
  }

  private WindowAggregates() {}

  static Supplier<WindowFunction> prepare(WindowCall call, WindowRows rows) {
    Frames frames = new Frames(call.frame(), rows);
    AggregateInput input = AggregateInput.of(call, rows);
    if (!call.distinct()) {
      return prepare(input, frames);
    }
    DistinctValues distinct = new DistinctValues(input);
    if (input.function().ignoresDuplicates()) {
      return prepare(distinct.input(), frames);
    }
    if (frames.startWithPartition()) {
      return prepare(distinct.firstInPartitions(), frames);
    }
    // A value enters by one row and leaves by another, which a state that sees row order would
    // notice.
    if (!input.function().ordered() && slides(input)) {
      return () -> over(frames, new SlidingFrames(distinct.input(), distinct::newSliding, false));
    }
    OverFrames afresh = distinct.eachAfresh();
    return () -> over(frames, afresh);
  }

  private static Supplier<WindowFunction> prepare(AggregateInput input, Frames frames) {
    if (frames.areWholePartitions()) {
      Vector results = byPartition(input);
      EqualRuns partitions = input.rows().partitions();
      return WindowFunction.shared(
          (from, count, workspace) ->
              Vectors.gather(results, partitions.runsOf(from, count, workspace), count, workspace));
    }
    RunningTotals totals = RunningTotals.of(input);
    if (totals != null) {
      return WindowFunction.shared(
          (from, count, workspace) ->
              totals.aggregate(frames.of(from, count, workspace), workspace));
    }
    SegmentTree tree = new SegmentTree(input);
    return slides(input)
        ? () -> over(frames, PrefixSumFrames.before(slidingOrMerged(input, tree), input))
        : () -> over(frames, new MergedFrames(input, tree, null));
  }

  /**
   * Sliding would be quadratic on frames that jump back and forth, so batches of those are merged.
   */
  private static OverFrames slidingOrMerged(AggregateInput input, SegmentTree tree) {
    OverFrames sliding =
        new SlidingFrames(input, () -> requireNonNull(input.newAccumulator(0).sliding()), true);
    Supplier<OverFrames> merged = new Lazy<>(() -> new MergedFrames(input, tree, null));
    boolean holistic = input.newAccumulator(0).isHolistic();
    return (frames, workspace) -> {
      long steps = frames.stepsBack();
      boolean jumps =
          steps > (long) STEPS_PER_MERGE * frames.count()
              && (!holistic || steps > frames.totalSize() / KEPT_ROWS_PER_STEP);
      return (jumps ? merged.get() : sliding).aggregate(frames, workspace);
    };
  }

  /** Returns the aggregate over frames that also hold the rows of an earlier state. */
  static WindowFunction after(Accumulator earlier, AggregateInput input, Frames frames) {
    return over(frames, new MergedFrames(input, new SegmentTree(input), earlier));
  }

  private static boolean slides(AggregateInput input) {
    // A state that sees row order knows only that of the rows' numbers.
    boolean suits = !input.function().ordered() || input.keys().isEmpty();
    return suits && input.newAccumulator(0).sliding() != null;
  }

  private static Vector byPartition(AggregateInput input) {
    WindowRows rows = input.rows();
    EqualRuns partitions = rows.partitions();
    PerThread<AccumulatorFeeder> feeders =
        new PerThread<>(rows.workers(), () -> new AccumulatorFeeder(input, partitions.count()));
    ParallelRanges.forEach(
        rows.execution(),
        rows.workers(),
        rows.size(),
        Batch.DEFAULT_ROWS,
        (worker, from, count, _) -> {
          AccumulatorFeeder feeder = feeders.get(worker);
          for (int run = partitions.runOf(from), row = from;
              row < from + count;
              row = partitions.end(run++)) {
            feeder.feed(row, Math.min(from + count, partitions.end(run)), run);
          }
        });
    List<AccumulatorFeeder> all = feeders.all();
    Accumulator total = all.getFirst().finish();
    int[] groups = IntStream.range(0, partitions.count()).toArray();
    all.stream()
        .skip(1)
        .forEach(feeder -> total.merge(feeder.finish(), groups, groups, groups.length));
    return total.finish(0, groups.length, Workspace.unpooled());
  }

  /** Neighbours with the same frame, as peers have, share one result. */
  private static WindowFunction over(Frames frames, OverFrames aggregate) {
    return (from, count, workspace) -> {
      FrameBatch batch = frames.of(from, count, workspace);
      if (batch.pieces() > 1) {
        return aggregate.aggregate(batch, workspace);
      }
      int[] starts = batch.starts()[0];
      int[] ends = batch.ends()[0];
      int[] results = workspace.ints(count);
      int last = 0;
      for (int i = 0; i < count; i++) {
        if (starts[i] != starts[last] || ends[i] != ends[last]) {
          starts[++last] = starts[i];
          ends[last] = ends[i];
        }
        results[i] = last;
      }
      Vector distinct =
          aggregate.aggregate(new FrameBatch(batch.starts(), batch.ends(), last + 1), workspace);
      return last + 1 == count ? distinct : Vectors.gather(distinct, results, count, workspace);
    };
  }
}
