package dev.plimsoll.internal.exec.join;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.Workspace;
import java.util.Arrays;

/**
 * Pairs every left row with every right one, in runs along the longer side. Along the left, a whole
 * batch stays where it is and meets one right row after another.
 */
final class CrossCandidates extends Candidates {
  /** The left side counts as the longer one from this many rows of a batch on. */
  private static final int LONG_RUN = 256;

  private final int[] rightRows;

  /** The pairs of this batch that have been given. */
  private long done;

  CrossCandidates(JoinIndex index, JoinSpec spec, boolean[] marks) {
    super(index, spec, marks);
    rightRows = index.everyRow();
  }

  @Override
  boolean needsOnlyFirst() {
    return rightRows.length == 1;
  }

  @Override
  long[] findInPlace(Batch batch, int[] heads, Workspace workspace) {
    Arrays.fill(heads, 0, batch.size(), rightRows[0]);
    return filtered(batch, workspace);
  }

  @Override
  void start(Batch batch, Workspace workspace) {
    lookUp(batch, filtered(batch, workspace), workspace);
    done = 0;
  }

  @Override
  Pairs next(long[] matched, Workspace workspace) {
    Pairs pairs = count >= LONG_RUN ? alongLeft(workspace) : alongRight(workspace);
    done += pairs.size();
    if (done == (long) count * rightRows.length) {
      count = 0;
    }
    return pairs;
  }

  private Pairs alongLeft(Workspace workspace) {
    int[] right = workspace.ints(count);
    Arrays.fill(right, 0, count, rightRows[(int) (done / count)]);
    return new Pairs(rows, right, count, count == batchSize);
  }

  private Pairs alongRight(Workspace workspace) {
    int size = (int) Math.min(batchRows, (long) count * rightRows.length - done);
    int[] left = workspace.ints(size);
    int[] right = workspace.ints(size);
    int row = (int) (done / rightRows.length);
    for (int at = 0, from = (int) (done % rightRows.length); at < size; row++, from = 0) {
      int run = Math.min(size - at, rightRows.length - from);
      Arrays.fill(left, at, at + run, rows[row]);
      System.arraycopy(rightRows, from, right, at, run);
      at += run;
    }
    return new Pairs(left, right, size, false);
  }
}
