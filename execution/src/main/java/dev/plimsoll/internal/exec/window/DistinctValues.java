package dev.plimsoll.internal.exec.window;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.exec.hash.GroupHashTable;
import dev.plimsoll.internal.exec.hash.KeyHashing;
import dev.plimsoll.internal.exec.parallel.ParallelRanges;
import dev.plimsoll.internal.exec.rows.MaxTree;
import dev.plimsoll.internal.exec.sort.EqualRuns;
import dev.plimsoll.internal.function.aggregate.Accumulator;
import dev.plimsoll.internal.scan.Workers;
import dev.plimsoll.kernels.Masks;
import java.util.Arrays;
import java.util.List;

/**
 * Finds the rows of a windowed DISTINCT aggregate that repeat a value. Equal values are made
 * canonical, as keys are.
 */
final class DistinctValues {
  private final AggregateInput input;
  private final int[] ids;
  private final int idCount;

  /** For each row that counts, the last such row before it with its value, or -1. */
  private final int[] previous;

  DistinctValues(AggregateInput raw) {
    WindowRows rows = raw.rows();
    GroupHashTable table = new GroupHashTable(raw.arguments().stream().map(Vector::type).toList());
    ids = new int[rows.size()];
    ParallelRanges.forEach(
        rows.execution(),
        Workers.serial(),
        ids.length,
        Batch.DEFAULT_ROWS,
        (_, from, count, workspace) -> {
          Vector[] keys =
              raw.arguments().stream()
                  .map(argument -> Vectors.slice(argument, from, count, workspace))
                  .toArray(Vector[]::new);
          System.arraycopy(table.insert(keys, count, workspace), 0, ids, from, count);
        });
    idCount = table.size();
    input =
        new AggregateInput(
            raw.function(),
            List.of(KeyHashing.gather(table.keys(), ids, ids.length, Workspace.unpooled())),
            raw.keys(),
            raw.counted(),
            rows);
    previous = new int[ids.length];
    int[] lastSeen = new int[idCount];
    Arrays.fill(lastSeen, -1);
    for (int row = 0; row < ids.length; row++) {
      if (input.counts(row)) {
        previous[row] = lastSeen[ids[row]];
        lastSeen[ids[row]] = row;
      }
    }
  }

  AggregateInput input() {
    return input;
  }

  /** Returns the input in which a value counts only the first time in each partition. */
  AggregateInput firstInPartitions() {
    EqualRuns partitions = input.rows().partitions();
    long[] first = new long[Masks.words(ids.length)];
    for (int row = 0; row < ids.length; row++) {
      if (input.counts(row) && previous[row] < partitions.start(partitions.runOf(row))) {
        Masks.set(first, row);
      }
    }
    return new AggregateInput(
        input.function(), input.arguments(), input.keys(), first, input.rows());
  }

  /** Returns a state that holds each value once, for as long as any of its rows is in the frame. */
  Accumulator.Sliding newSliding() {
    Accumulator.Sliding state = requireNonNull(input.newAccumulator(0).sliding());
    int[] copies = new int[idCount];
    return new Accumulator.Sliding() {
      @Override
      public void add(Vector[] arguments, int row) {
        if (copies[ids[row]]++ == 0) {
          state.add(arguments, row);
        }
      }

      @Override
      public void remove(Vector[] arguments, int row) {
        if (--copies[ids[row]] == 0) {
          state.remove(arguments, row);
        }
      }

      @Override
      public void appendResult(VectorBuilder out) {
        state.appendResult(out);
      }
    };
  }

  /** Returns whether an earlier row of a frame has this row's value. */
  private boolean repeats(int row, FrameBatch frames, int frame) {
    for (int other = previous[row]; other >= frames.starts()[0][frame]; other = previous[other]) {
      for (int piece = 0; piece < frames.pieces(); piece++) {
        if (other >= frames.starts()[piece][frame] && other < frames.ends()[piece][frame]) {
          return true;
        }
      }
    }
    return false;
  }

  /**
   * Aggregates each frame afresh, since states that may hold the same value cannot be merged. It
   * takes time by a frame's values and not its rows: a tree finds those whose previous row lies
   * before the frame.
   */
  WindowAggregates.OverFrames eachAfresh() {
    long[] keys = new long[previous.length];
    Arrays.setAll(keys, row -> input.counts(row) ? ~previous[row] : Long.MIN_VALUE);
    MaxTree firsts = new MaxTree(keys, input.rows().execution(), input.rows().workers());
    return (frames, workspace) -> aggregateEach(firsts, frames, workspace);
  }

  private Vector aggregateEach(MaxTree firsts, FrameBatch frames, Workspace workspace) {
    int count = frames.count();
    VectorBuilder results = new VectorBuilder(input.function().result(), count);
    AccumulatorFeeder feeder = new AccumulatorFeeder(input, 0);
    Workspace scratch = new Workspace(workspace.kernels());
    for (int frame = 0; frame < count; frame++) {
      feeder.restart(1);
      for (int piece = 0; piece < frames.pieces(); piece++) {
        int start = frames.starts()[piece][frame];
        int end = frames.ends()[piece][frame];
        for (int row = firsts.next(start, end, -start);
            row < end;
            row = firsts.next(row + 1, end, -start)) {
          if (!repeats(row, frames, frame)) {
            feeder.feed(row, row + 1, 0);
          }
        }
      }
      scratch.reset();
      results.append(feeder.finish().finish(0, 1, scratch), 0);
    }
    return results.build();
  }
}
