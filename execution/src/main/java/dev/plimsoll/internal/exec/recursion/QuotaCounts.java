package dev.plimsoll.internal.exec.recursion;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.exec.hash.GroupHashTable;
import dev.plimsoll.internal.function.RowLoops;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.Plans;
import java.util.Arrays;
import java.util.List;

/** Counts a recursion's rows toward the {@link Plan.Quota} of each key. */
final class QuotaCounts {
  private final int[] keyColumns;
  private final int weightColumn;
  private final int neededColumn;
  private final GroupHashTable keys;
  private long[] counts = {};

  QuotaCounts(Plan.Recursive loop, Plan.Quota quota) {
    keyColumns = Plans.positions(loop, quota.keys());
    weightColumn = loop.outputs().indexOf(quota.weight());
    neededColumn = loop.outputs().indexOf(quota.needed());
    keys = new GroupHashTable(quota.keys().stream().map(Column::type).toList());
  }

  /** Counts a round, and returns those of its rows whose keys need more. */
  int[] add(List<Vector> round, int size, Workspace workspace) {
    int[] ids = new int[size];
    for (int from = 0; from < size; from += Batch.DEFAULT_ROWS) {
      workspace.reset();
      int count = Math.min(Batch.DEFAULT_ROWS, size - from);
      Vector[] values = new Vector[keyColumns.length];
      for (int key = 0; key < values.length; key++) {
        values[key] = Vectors.slice(round.get(keyColumns[key]), from, count, workspace);
      }
      System.arraycopy(keys.insert(values, count, workspace), 0, ids, from, count);
    }
    if (counts.length < keys.size()) {
      counts = Arrays.copyOf(counts, 2 * keys.size());
    }
    long[] weights = RowLoops.longs(round.get(weightColumn));
    long[] needed = RowLoops.longs(round.get(neededColumn));
    for (int row = 0; row < size; row++) {
      counts[ids[row]] += weights[row];
    }
    int[] open = new int[size];
    int found = 0;
    for (int row = 0; row < size; row++) {
      open[found] = row;
      found += counts[ids[row]] < needed[row] ? 1 : 0;
    }
    return Arrays.copyOf(open, found);
  }

  long retainedBytes() {
    return keys.retainedBytes() + (long) Long.BYTES * counts.length;
  }
}
