package dev.plimsoll.internal.exec.stream;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.exec.Execution;
import dev.plimsoll.internal.function.RowLoops;
import dev.plimsoll.internal.scan.Cursor;
import dev.plimsoll.kernels.Masks;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Gives each row as many times as one of its columns says. */
final class CopyingCursor implements Cursor {
  private final Cursor input;
  private final int countColumn;
  private final int batchRows;
  private final Workspace workspace;
  private @Nullable Batch current;

  /** The row whose turn it is, or -1, and how often it has been given. */
  private int row;

  private long given;

  CopyingCursor(Cursor input, int countColumn, Execution execution) {
    this.input = input;
    this.countColumn = countColumn;
    this.batchRows = execution.settings().batchRows();
    this.workspace = execution.newWorkspace();
  }

  @Override
  public void start(int morsel) {
    input.start(morsel);
    current = null;
    given = 0;
  }

  @Override
  public @Nullable Batch next() {
    workspace.reset();
    while (current == null || row < 0) {
      current = input.next();
      if (current == null) {
        return null;
      }
      row = Masks.next(current.selection(), 0, current.size());
    }
    Batch batch = current;
    long[] times = RowLoops.longs(batch.column(countColumn));
    int[] rows = workspace.ints(batchRows);
    int count = 0;
    while (row >= 0 && count < batchRows) {
      int taken = Math.clamp(times[row] - given, 0, batchRows - count);
      Arrays.fill(rows, count, count + taken, row);
      count += taken;
      given += taken;
      if (given >= times[row]) {
        given = 0;
        row = Masks.next(batch.selection(), row + 1, batch.size());
      }
    }
    int size = count;
    return new Batch(
        size,
        workspace.mask(size, true),
        batch.columnCount(),
        (column, _) -> Vectors.gather(batch.column(column), rows, size, workspace));
  }
}
