package dev.plimsoll.internal.exec.asof;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.exec.Execution;
import dev.plimsoll.internal.exec.hash.GroupHashTable;
import dev.plimsoll.internal.exec.hash.KeyHashing;
import dev.plimsoll.internal.exec.parallel.ParallelRanges;
import dev.plimsoll.internal.exec.rows.OrderedRows;
import dev.plimsoll.internal.exec.sort.EqualRuns;
import dev.plimsoll.internal.exec.sort.SortedSearch;
import dev.plimsoll.internal.scan.Workers;
import dev.plimsoll.internal.sort.SortColumn;
import dev.plimsoll.kernels.Comparison;
import dev.plimsoll.kernels.Masks;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Right rows in memory, sorted by their keys and then their time. Threads may search it at once.
 */
final class AsofIndex {
  private final Comparison op;
  private final List<Vector> columns;
  private final Vector times;
  private final EqualRuns runs;

  /** Maps each key to its run of sorted rows; null for a join without keys. */
  private final @Nullable GroupHashTable keys;

  AsofIndex(
      OrderedRows rows,
      int columnCount,
      List<Integer> keyColumns,
      int timeColumn,
      Comparison op,
      Execution execution) {
    this.op = op;
    this.columns = IntStream.range(0, columnCount).mapToObj(rows::whole).toList();
    this.times = columns.get(timeColumn);
    this.runs = EqualRuns.of(rows, keyColumns, execution, execution.workers());
    this.keys =
        keyColumns.isEmpty()
            ? null
            : numberKeys(
                keyColumns.stream().map(columns::get).toArray(Vector[]::new), runs, execution);
  }

  private static GroupHashTable numberKeys(Vector[] keys, EqualRuns runs, Execution execution) {
    GroupHashTable table =
        new GroupHashTable(Arrays.stream(keys).map(Vector::type).toList(), runs.count());
    ParallelRanges.forEach(
        execution,
        Workers.serial(),
        runs.count(),
        Batch.DEFAULT_ROWS,
        (_, from, count, workspace) -> {
          int[] firstRows = workspace.ints(count);
          for (int i = 0; i < count; i++) {
            firstRows[i] = runs.start(from + i);
          }
          table.appendDistinct(
              KeyHashing.gather(keys, firstRows, count, workspace), count, workspace);
        });
    return table;
  }

  /**
   * Returns whether the match is the last right row before the left row's place, or else the first
   * after it.
   */
  static boolean looksBack(Comparison op) {
    return op.holds(1);
  }

  /** Returns whether a left row's place is after the right rows with its time. */
  static boolean followsTies(Comparison op) {
    return op.holds(0) == looksBack(op);
  }

  int size() {
    return times.size();
  }

  /** Returns how many rows a search can try, from one that matches on. */
  int reach(int match) {
    int run = runs.runOf(match);
    return looksBack(op) ? match + 1 - runs.start(run) : runs.end(run) - match;
  }

  /** Returns whether a row can match. Those without a time come last for their keys. */
  boolean hasTime(int row) {
    return !times.isNull(row);
  }

  Vector column(int column) {
    return columns.get(column);
  }

  /**
   * Returns the right row for each of {@code rows}, or -1. Among right rows with the same time it
   * takes the last when it looks back, and else the first.
   *
   * @param hints where recent searches ended, by key; its length is a power of two
   */
  int[] match(Vector[] leftKeys, Vector leftTimes, long[] rows, int[] hints, Workspace workspace) {
    int size = leftTimes.size();
    long[] timed = Vectors.present(leftTimes, rows, workspace);
    int[] ids =
        keys == null
            ? onlyRun(timed, size, workspace)
            : keys.lookup(leftKeys, size, timed, workspace);
    int[] matches = workspace.ints(size);
    int[] ends = workspace.ints(size);
    for (int row = 0; row < size; row++) {
      matches[row] = ids[row] < 0 ? 0 : runs.start(ids[row]);
      ends[row] = ids[row] < 0 ? 0 : runs.end(ids[row]);
    }
    new SortedSearch(SortColumn.ascending(0), times, leftTimes, followsTies(op), workspace)
        .place(matches, ends, ids, hints);
    int back = looksBack(op) ? 1 : 0;
    for (int row = 0; row < size; row++) {
      int match = matches[row] - back;
      matches[row] =
          ids[row] >= 0
                  && match >= runs.start(ids[row])
                  && match < runs.end(ids[row])
                  && hasTime(match)
              ? match
              : -1;
    }
    return matches;
  }

  private static int[] onlyRun(long[] rows, int size, Workspace workspace) {
    int[] ids = workspace.ints(size);
    for (int row = 0; row < size; row++) {
      ids[row] = Masks.get(rows, row) ? 0 : -1;
    }
    return ids;
  }
}
