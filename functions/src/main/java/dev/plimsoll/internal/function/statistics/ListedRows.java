package dev.plimsoll.internal.function.statistics;

import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.function.aggregate.ArrayAccumulator;
import dev.plimsoll.kernels.LaneOrder;
import dev.plimsoll.kernels.Masks;
import dev.plimsoll.kernels.internal.OutOfLine;

/** An accumulator that takes a list of the rows whose first argument is not NULL. */
abstract class ListedRows extends ArrayAccumulator {
  abstract void addRows(
      int[] groups, Vector[] arguments, int[] rows, int count, Workspace workspace);

  @Override
  public final void add(
      int[] groups, Vector[] arguments, int size, long[] rows, Workspace workspace) {
    int[] listed = workspace.ints(size);
    int count = Masks.toRows(Vectors.present(arguments[0], rows, workspace), size, listed);
    OutOfLine.run(() -> addRows(groups, arguments, listed, count, workspace));
  }

  /** Writes the keys of some rows' raw values, end to end. */
  static void toKeys(LaneOrder order, long[] values, int[] rows, int count, long[] keys) {
    for (int i = 0; i < count; i++) {
      keys[i] = order.key(values[rows[i]]);
    }
  }
}
