package dev.plimsoll.internal.function.series;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.function.RowLoops;
import dev.plimsoll.internal.function.aggregate.Accumulator;
import dev.plimsoll.internal.function.aggregate.ArrayAccumulator;
import dev.plimsoll.internal.sort.RowSorter;
import dev.plimsoll.internal.sort.SortColumn;
import dev.plimsoll.kernels.Masks;
import java.util.Arrays;
import java.util.List;

/** Keeps each group's points, and sorts them by time at the end. Those of one time go by value. */
final class SeriesPoints extends ArrayAccumulator {
  private static final long[] EMPTY = {};

  private final DataType time;
  private final boolean averages;
  private long[][] times = {};
  private long[][] values = {};
  private int[] sizes = {};
  private long capacity;

  SeriesPoints(DataType time, boolean averages) {
    this.time = time;
    this.averages = averages;
  }

  @Override
  protected void grow(int from, int to) {
    sizes = Arrays.copyOf(sizes, to);
    times = Arrays.copyOf(times, to);
    values = Arrays.copyOf(values, to);
    Arrays.fill(times, from, to, EMPTY);
    Arrays.fill(values, from, to, EMPTY);
  }

  @Override
  public void add(int[] groups, Vector[] arguments, int size, long[] rows, Workspace workspace) {
    int[] kept = workspace.ints(size);
    int count =
        Masks.toRows(
            Vectors.present(
                arguments[0], Vectors.present(arguments[1], rows, workspace), workspace),
            size,
            kept);
    long[] newValues = RowLoops.longs(arguments[0]);
    long[] newTimes = RowLoops.longs(arguments[1]);
    for (int i = 0; i < count; i++) {
      int row = kept[i];
      int group = groups[row];
      makeRoom(group, 1);
      times[group][sizes[group]] = newTimes[row];
      values[group][sizes[group]++] = newValues[row];
    }
  }

  private void makeRoom(int group, int more) {
    long needed = (long) sizes[group] + more;
    if (needed <= times[group].length) {
      return;
    }
    int length = Math.clamp(2L * sizes[group] + 2, groupSize(needed), MAX_GROUP_VALUES);
    capacity += length - times[group].length;
    times[group] = Arrays.copyOf(times[group], length);
    values[group] = Arrays.copyOf(values[group], length);
  }

  @Override
  public void merge(Accumulator other, int[] from, int[] into, int count) {
    SeriesPoints points = (SeriesPoints) other;
    for (int i = 0; i < count; i++) {
      int more = points.sizes[from[i]];
      makeRoom(into[i], more);
      System.arraycopy(points.times[from[i]], 0, times[into[i]], sizes[into[i]], more);
      System.arraycopy(points.values[from[i]], 0, values[into[i]], sizes[into[i]], more);
      sizes[into[i]] += more;
    }
  }

  @Override
  public Vector finish(int firstGroup, int count, Workspace workspace) {
    VectorBuilder out = new VectorBuilder(DataType.DOUBLE, count);
    TrapezoidSum sum = new TrapezoidSum(time, averages);
    RowSorter sorter = new RowSorter(List.of(SortColumn.ascending(0), SortColumn.ascending(1)));
    for (int group = firstGroup; group < firstGroup + count; group++) {
      int size = sizes[group];
      if (size == 0) {
        out.appendNull();
        continue;
      }
      List<Vector> columns =
          List.of(
              new FixedWidthVector(time, size, null, times[group]),
              new FixedWidthVector(DataType.DOUBLE, size, null, values[group]));
      append(times[group], values[group], sorter.sort(size, columns::get), size, sum, out);
    }
    return out.build();
  }

  /**
   * A value is a side of the trapezoids before and after it, so it counts for both their widths.
   */
  private static void append(
      long[] times, long[] values, int[] order, int size, TrapezoidSum sum, VectorBuilder out) {
    for (int row = 0; row < size; row++) {
      if (!sum.isFinite(times[row], values[row])) {
        out.appendDouble(Double.NaN);
        return;
      }
    }
    sum.clear();
    for (int i = 0; i < size; i++) {
      sum.add(
          times[order[Math.max(0, i - 1)]],
          times[order[Math.min(size - 1, i + 1)]],
          values[order[i]],
          1);
    }
    sum.appendResult(times[order[0]], times[order[size - 1]], out);
  }

  @Override
  public boolean isHolistic() {
    return true;
  }

  @Override
  public long retainedBytes() {
    return 44L * sizes.length + 16 * capacity;
  }

  @Override
  public Sliding sliding() {
    return new SlidingTrapezoids(time, new TrapezoidSum(time, averages));
  }
}
