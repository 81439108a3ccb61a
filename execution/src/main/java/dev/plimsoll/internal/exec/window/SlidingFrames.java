package dev.plimsoll.internal.exec.window;

import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.function.aggregate.Accumulator;
import java.util.function.Supplier;

/**
 * Moves one state from frame to frame, adding the rows that enter and taking out those that leave.
 */
final class SlidingFrames implements WindowAggregates.OverFrames {
  /** Taking out more rows than this costs more than a new state. */
  private static final int RESTART_ROWS = 64;

  private static final int CHECK_MASK = (1 << 16) - 1;

  private final AggregateInput input;
  private final Vector[] arguments;
  private final Supplier<Accumulator.Sliding> states;
  private final boolean restarts;
  private final VectorBuilder results;
  private Accumulator.Sliding state;

  /** For each piece of the frame, the rows that the state holds. */
  private final int[] starts = new int[3];

  private final int[] ends = new int[3];

  /**
   * Starts with an empty frame.
   *
   * @param restarts whether a new state is cheap
   */
  SlidingFrames(AggregateInput input, Supplier<Accumulator.Sliding> states, boolean restarts) {
    this.input = input;
    this.arguments = input.arguments().toArray(new Vector[0]);
    this.states = states;
    this.restarts = restarts;
    this.results = new VectorBuilder(input.function().result());
    this.state = states.get();
  }

  @Override
  public Vector aggregate(FrameBatch frames, Workspace workspace) {
    results.clear();
    for (int i = 0; i < frames.count(); i++) {
      // A row that moves between pieces leaves before it enters, so no state holds it twice.
      for (int piece = 0; piece < frames.pieces(); piece++) {
        shrinkTo(
            piece,
            frames.starts()[piece][i],
            frames.ends()[piece][i],
            restarts && frames.pieces() == 1);
      }
      for (int piece = 0; piece < frames.pieces(); piece++) {
        growTo(piece, frames.starts()[piece][i], frames.ends()[piece][i]);
      }
      state.appendResult(results);
    }
    return results.build();
  }

  private void shrinkTo(int piece, int nextStart, int nextEnd, boolean mayRestart) {
    int start = starts[piece];
    int end = ends[piece];
    if (nextStart >= end || nextEnd <= start) {
      if (mayRestart && end - start > RESTART_ROWS) {
        state = states.get();
      } else {
        remove(start, end);
      }
      start = nextStart;
      end = nextStart;
    }
    remove(start, nextStart);
    for (int row = end - 1; row >= nextEnd; row--) {
      remove(row, row + 1);
    }
    starts[piece] = start;
    ends[piece] = end;
  }

  private void growTo(int piece, int nextStart, int nextEnd) {
    for (int row = starts[piece] - 1; row >= nextStart; row--) {
      add(row, row + 1);
    }
    add(ends[piece], nextEnd);
    starts[piece] = nextStart;
    ends[piece] = nextEnd;
  }

  private void add(int from, int to) {
    for (int row = from; row < to; row++) {
      if ((row & CHECK_MASK) == 0) {
        input.rows().execution().workers().checkCancelled();
      }
      if (input.counts(row)) {
        state.add(arguments, row);
      }
    }
  }

  private void remove(int from, int to) {
    for (int row = from; row < to; row++) {
      if (input.counts(row)) {
        state.remove(arguments, row);
      }
    }
  }
}
