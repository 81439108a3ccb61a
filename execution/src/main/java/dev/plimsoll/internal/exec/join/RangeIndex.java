package dev.plimsoll.internal.exec.join;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.exec.Execution;
import dev.plimsoll.internal.exec.Settings;
import dev.plimsoll.internal.exec.hash.JoinHashTable;
import dev.plimsoll.internal.exec.parallel.ParallelRanges;
import dev.plimsoll.internal.exec.rows.MaxTree;
import dev.plimsoll.internal.exec.rows.RowStore;
import dev.plimsoll.internal.exec.sort.SortedRows;
import dev.plimsoll.internal.scan.Morsels;
import dev.plimsoll.internal.scan.RangeMorsels;
import dev.plimsoll.internal.sort.SortColumn;
import dev.plimsoll.kernels.Masks;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The right rows of a band or inequality join, sorted by their keys and then by one operand. Bounds
 * on that operand give a left row a range of positions. A {@link MaxTree} skips those that fail a
 * bound on a second operand, such as an interval's end. So the time grows with the matches, and not
 * with the pairs.
 */
final class RangeIndex {
  /** What the index takes for each row while it is sorted, beyond a hash table. */
  static final int BYTES_PER_ROW = 64;

  private static final int BATCHES_PER_MORSEL = 8;

  private final List<JoinCondition.Bound> bounds;
  private final Execution execution;

  /** The right row at each position. */
  private final long[] rows;

  /** The positions of each key's rows, by the head of its chain. Empty without keys. */
  private final int[] starts;

  private final int[] ends;

  /**
   * The keys of the first operand at each position. They run so that the first bound starts a
   * range.
   */
  private final long[] sorted;

  private final @Nullable OrderKeys first;
  private final @Nullable OrderKeys second;
  private final @Nullable MaxTree tree;

  /**
   * Indexes the selected rows, of which there is at least one, and in which no operand is NULL.
   *
   * @param operands the right operand of each bound
   * @param shrinks whether rows will be removed
   */
  RangeIndex(
      List<JoinCondition.Bound> bounds,
      Vector[] operands,
      @Nullable JoinHashTable table,
      long[] selection,
      int size,
      boolean shrinks,
      Execution execution) {
    this.bounds = bounds;
    this.execution = execution;
    first = bounds.isEmpty() ? null : orderKeys(bounds.getFirst(), operands[0], selection);
    second =
        bounds.isEmpty() || bounds.getLast().primary()
            ? null
            : orderKeys(bounds.getLast(), operands[bounds.size() - 1], selection);

    List<Vector> keys = new ArrayList<>();
    if (table != null) {
      keys.add(table.chainHeads(selection, execution));
    }
    if (first != null) {
      keys.add(
          new FixedWidthVector(
              DataType.BIGINT,
              size,
              null,
              keysOf(
                  first,
                  size,
                  (from, count, workspace) -> Vectors.slice(operands[0], from, count, workspace))));
    }
    List<Vector> columns = sort(keys, true, selection, size);
    rows = ((FixedWidthVector) columns.getLast()).longs();
    sorted =
        first == null ? new long[0] : ((FixedWidthVector) columns.get(keys.size() - 1)).longs();
    starts = new int[table == null ? 0 : size];
    ends = new int[starts.length];
    if (table != null) {
      findRuns(((FixedWidthVector) columns.getFirst()).longs());
    }

    if (second != null) {
      tree =
          new MaxTree(
              keysOf(
                  second,
                  rows.length,
                  (from, count, workspace) ->
                      inOrder(operands[bounds.size() - 1], from, count, workspace)),
              execution,
              execution.workers());
    } else {
      tree = shrinks ? new MaxTree(new long[rows.length], execution, execution.workers()) : null;
    }
  }

  private OrderKeys orderKeys(JoinCondition.Bound bound, Vector operand, long[] selection) {
    return new OrderKeys(
        bound.isLower(),
        operand instanceof FixedWidthVector
            ? null
            : sort(List.of(operand), bound.isLower(), selection, operand.size()).getFirst());
  }

  /** Returns the selected rows' keys in order, and then their row numbers. */
  private List<Vector> sort(List<Vector> keys, boolean ascending, long[] selection, int size) {
    Settings settings = execution.settings();
    Morsels morsels =
        RangeMorsels.of(
            size,
            settings.batchRows(),
            BATCHES_PER_MORSEL,
            settings.kernels(),
            (start, count, workspace) -> {
              List<Vector> columns = new ArrayList<>();
              keys.forEach(key -> columns.add(Vectors.slice(key, (int) start, count, workspace)));
              long[] numbers = workspace.longs(count);
              for (int i = 0; i < count; i++) {
                numbers[i] = start + i;
              }
              columns.add(new FixedWidthVector(DataType.BIGINT, count, null, numbers));
              return new Batch(
                  count,
                  Masks.slice(selection, (int) start, count, workspace.mask(count)),
                  columns);
            });

    RowStore store =
        new RowStore(
            Stream.concat(keys.stream().map(Vector::type), Stream.of(DataType.BIGINT)).toList(),
            execution);
    SortedRows result =
        SortedRows.sort(
            store,
            store.collect(morsels),
            IntStream.range(0, keys.size())
                .mapToObj(key -> new SortColumn(key, !ascending, false, false))
                .toList());
    List<Vector> columns =
        IntStream.rangeClosed(0, keys.size()).mapToObj(result.view()::whole).toList();
    result.release();
    return columns;
  }

  private void findRuns(long[] heads) {
    ParallelRanges.forEach(
        execution,
        execution.workers(),
        rows.length,
        Batch.DEFAULT_ROWS,
        (_, from, count, _) -> {
          for (int at = from; at < from + count; at++) {
            if (at == 0 || heads[at] != heads[at - 1]) {
              starts[(int) heads[at]] = at;
            }
            if (at == rows.length - 1 || heads[at] != heads[at + 1]) {
              ends[(int) heads[at]] = at + 1;
            }
          }
        });
  }

  @FunctionalInterface
  private interface Values {
    Vector read(int from, int count, Workspace workspace);
  }

  private long[] keysOf(OrderKeys mapping, int size, Values values) {
    long[] keys = new long[size];
    ParallelRanges.forEach(
        execution,
        execution.workers(),
        size,
        Batch.DEFAULT_ROWS,
        (_, from, count, workspace) ->
            System.arraycopy(
                mapping.of(values.read(from, count, workspace), false, workspace),
                0,
                keys,
                from,
                count));
    return keys;
  }

  /** Returns an operand's values at some positions. */
  private Vector inOrder(Vector operand, int from, int count, Workspace workspace) {
    int[] picked = workspace.ints(count);
    for (int i = 0; i < count; i++) {
      picked[i] = rowAt(from + i);
    }
    return Vectors.gather(operand, picked, count, workspace);
  }

  /**
   * Finds the range of positions for each of some left rows.
   *
   * @param heads the chain of each row's key, if there are keys
   * @param values the left operand of each bound, none of them NULL
   * @return the threshold in the tree for each row
   */
  long[] search(
      int[] heads, Vector[] values, int count, int[] from, int[] to, Workspace workspace) {
    for (int i = 0; i < count; i++) {
      from[i] = starts.length == 0 ? 0 : starts[heads[i]];
      to[i] = starts.length == 0 ? rows.length : ends[heads[i]];
    }

    for (int index = 0; index < bounds.size(); index++) {
      JoinCondition.Bound bound = bounds.get(index);
      boolean isEnd = bound.primary() && index > 0;
      boolean afterTies = bound.isStrict() != isEnd;
      long[] keys =
          requireNonNull(bound.primary() ? first : second).of(values[index], afterTies, workspace);
      int[] places =
          bound.primary()
              ? OrderKeys.search(sorted, keys, from, to, count, isEnd, workspace)
              : from;
      for (int i = 0; afterTies && i < count; i++) {
        // No key is above the greatest one.
        places[i] = keys[i] == Long.MIN_VALUE ? to[i] : places[i];
      }
      if (!bound.primary()) {
        return keys;
      }
      System.arraycopy(places, 0, isEnd ? to : from, 0, count);
    }
    long[] thresholds = workspace.longs(count);
    Arrays.fill(thresholds, 0, count, 0);
    return thresholds;
  }

  /** Returns the first position of a range that passes the second bound, or its end. */
  int next(int from, int to, long threshold) {
    return tree == null ? from : tree.next(from, to, threshold);
  }

  int rowAt(int position) {
    return (int) rows[position];
  }

  /** Lets later searches skip a position. */
  void remove(int position) {
    requireNonNull(tree).remove(position);
  }
}
