package dev.plimsoll.internal.exec.join;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.exec.hash.KeyHashing;
import dev.plimsoll.kernels.Masks;

/** Walks the ranges of a {@link RangeIndex}, one left row after another. */
final class RangeCandidates extends Candidates {
  private final RangeIndex index;
  private final JoinCondition.Operands operands;

  /** What is left of each row's range. */
  private int[] from = {};

  private int[] to = {};
  private long[] thresholds = {};

  /** The row whose turn it is. */
  private int current;

  /** The most candidates that a row takes in one turn. It starts low if one match is enough. */
  private int quota;

  RangeCandidates(JoinIndex index, JoinSpec spec, boolean[] marks) {
    super(index, spec, marks);
    this.index = requireNonNull(index.ranges());
    operands =
        new JoinCondition.Operands(
            index.condition().bounds().stream().map(JoinCondition.Bound::left));
  }

  @Override
  void start(Batch batch, Workspace workspace) {
    long[] selection = filtered(batch, workspace);
    Vector[] values = operands.evaluate(batch, selection, workspace);
    for (Vector value : values) {
      selection = Vectors.present(value, selection, workspace);
    }
    int[] heads = lookUp(batch, selection, workspace);

    from = workspace.ints(batchSize);
    to = workspace.ints(batchSize);
    thresholds =
        index.search(
            heads,
            count == batchSize ? values : KeyHashing.gather(values, rows, count, workspace),
            count,
            from,
            to,
            workspace);
    quota = rules.onlyTestsLeft() ? 1 : Integer.MAX_VALUE;
    dropFinished();
  }

  @Override
  Pairs next(long[] matched, Workspace workspace) {
    int room = Math.max(batchRows, batchSize);
    int[] leftRows = workspace.ints(room);
    int[] rightRows = workspace.ints(room);
    boolean sameRows = current == 0 && count == batchSize;
    int size = 0;
    while (current < count && size < room) {
      int end = size;
      if (rules.onlyTestsLeft() && Masks.get(matched, rows[current])) {
        from[current] = to[current];
      } else {
        end = take(rightRows, size, size + Math.min(quota, room - size));
      }
      sameRows &= end == size + 1;
      for (; size < end; size++) {
        leftRows[size] = rows[current];
      }
      if (size < room || from[current] >= to[current] || rules.onlyTestsLeft()) {
        current++;
      }
    }

    if (current == count) {
      quota = rules.onlyTestsLeft() ? Math.min(2 * quota, room) : quota;
      if (rules.onlyTestsLeft() && residual == null) {
        count = 0;
      }
      dropFinished();
    }
    return new Pairs(leftRows, rightRows, size, sameRows && size == batchSize);
  }

  /** Writes the current row's next candidates from {@code at} on, and returns where they end. */
  private int take(int[] rightRows, int at, int limit) {
    boolean skipsMarked = rules.onlyTestsRight();
    int end = to[current];
    long threshold = thresholds[current];
    int position = from[current];
    int size = at;
    while (size < limit && (position = index.next(position, end, threshold)) < end) {
      int row = index.rowAt(position);
      if (skipsMarked && marks[row]) {
        index.remove(position);
      } else {
        rightRows[size++] = row;
      }
      position++;
    }
    from[current] = position;
    return size;
  }

  private void dropFinished() {
    int kept = 0;
    for (int i = 0; i < count; i++) {
      rows[kept] = rows[i];
      from[kept] = from[i];
      to[kept] = to[i];
      thresholds[kept] = thresholds[i];
      kept += from[i] < to[i] ? 1 : 0;
    }
    count = kept;
    current = 0;
  }
}
