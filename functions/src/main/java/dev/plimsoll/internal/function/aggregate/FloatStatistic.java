package dev.plimsoll.internal.function.aggregate;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.EncodedColumn;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.FlatColumn;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.kernels.GroupedMoments;
import dev.plimsoll.kernels.Magnitudes;
import dev.plimsoll.kernels.Masks;
import dev.plimsoll.kernels.Moments;
import dev.plimsoll.kernels.Statistic;
import dev.plimsoll.kernels.StoredDoubles;
import dev.plimsoll.kernels.internal.OutOfLine;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An exact statistic of one float argument, or of two. */
public final class FloatStatistic implements Accumulator.Portable {
  private final Statistic statistic;
  private final GroupedMoments moments;

  /** The index of the second argument, or of the only one. */
  private final int last;

  public FloatStatistic(Statistic statistic) {
    this.statistic = statistic;
    this.moments = new GroupedMoments(statistic);
    this.last = statistic.isPaired() ? 1 : 0;
  }

  @Override
  public void ensureGroups(int groups) {
    moments.ensureGroups(groups);
  }

  @Override
  public void add(int[] groups, Vector[] arguments, int size, long[] rows, Workspace workspace) {
    long[] complete = ArrayAccumulator.complete(arguments, size, rows, workspace);
    moments.add(
        groups,
        ArrayAccumulator.longs(arguments[0]),
        ArrayAccumulator.longs(arguments[last]),
        complete,
        size);
  }

  @Override
  public long[] addEncoded(
      int @Nullable [] groups,
      int group,
      EncodedColumn[] arguments,
      int size,
      long[] rows,
      Workspace workspace) {
    EncodedColumn column = arguments[0];
    if (groups == null
        && column instanceof EncodedColumn.Compressed compressed
        && Masks.count(rows, size) == size) {
      double[] parts = compressed.sumParts();
      if (parts != null
          && moments.tryAddSum(group, Masks.count(column.present(rows, workspace), size), parts)) {
        return workspace.mask(size, false);
      }
    }
    boolean decodes = groups != null || column instanceof EncodedColumn.Compressed;
    EncodedColumn.Zone zone = decodes && last == 0 ? column.zone() : null;
    Magnitudes known = zone == null ? null : zone.magnitudes();
    if (known != null) {
      long[] values = ArrayAccumulator.longs(column.decode(rows, workspace));
      long[] present = column.present(rows, workspace);
      OutOfLine.run(
          groups == null
              ? () -> moments.add(workspace.kernels(), group, values, known, present, size)
              : () -> moments.add(groups, values, values, known, present, size));
      return workspace.mask(size, false);
    }
    StoredDoubles x = arguments[0] instanceof FlatColumn flat ? flat.doubles() : null;
    StoredDoubles y = arguments[last] instanceof FlatColumn flat ? flat.doubles() : null;
    if (x == null || y == null || groups != null) {
      return rows;
    }
    long[] complete = ArrayAccumulator.complete(arguments, rows, workspace);
    int added =
        OutOfLine.getAsInt(
            () -> moments.addInPlace(workspace.kernels(), null, group, x, y, complete, size));
    long[] left = workspace.mask(size, false);
    if (added < size) {
      System.arraycopy(rows, added >>> 6, left, added >>> 6, Masks.words(size) - (added >>> 6));
    }
    return left;
  }

  @Override
  public void addAll(int group, Vector[] arguments, int size, long[] rows, Workspace workspace) {
    long[] complete = ArrayAccumulator.complete(arguments, size, rows, workspace);
    moments.add(
        workspace.kernels(),
        group,
        ArrayAccumulator.longs(arguments[0]),
        ArrayAccumulator.longs(arguments[last]),
        complete,
        size);
  }

  @Override
  public void merge(Accumulator other, int[] from, int[] into, int count) {
    moments.merge(((FloatStatistic) other).moments, from, into, count);
  }

  @Override
  public void seal() {
    moments.flush();
  }

  @Override
  public Vector finish(int firstGroup, int count, Workspace workspace) {
    return finish(statistic, firstGroup, count, workspace);
  }

  @Override
  public @Nullable AggregateResults resultsOf(Accumulator other) {
    return other instanceof FloatStatistic wanted && moments.gives(wanted.statistic)
        ? (first, count, workspace) -> finish(wanted.statistic, first, count, workspace)
        : null;
  }

  private Vector finish(Statistic wanted, int firstGroup, int count, Workspace workspace) {
    long[] values = workspace.longs(count);
    long[] presence = workspace.mask(count);
    moments.results(wanted, firstGroup, count, values, presence);
    return new FixedWidthVector(DataType.DOUBLE, count, presence, values);
  }

  @Override
  public void writeState(int group, ByteBuffer out) {
    moments.writeState(group, out);
  }

  @Override
  public void addState(int group, ByteBuffer in) {
    moments.addState(group, in);
  }

  @Override
  public long retainedBytes() {
    return moments.retainedBytes();
  }

  @Override
  public @Nullable Vector ofRanges(
      List<Vector> arguments,
      long @Nullable [] counted,
      int[] starts,
      int[] ends,
      int count,
      Workspace workspace) {
    return counted == null && (statistic == Statistic.SUM || statistic == Statistic.MEAN)
        ? ShortSums.of(
            statistic, (FixedWidthVector) arguments.getFirst(), starts, ends, count, workspace)
        : null;
  }

  @Override
  public Sliding sliding() {
    Moments frame = new Moments(statistic);
    return new Sliding() {
      @Override
      public void add(Vector[] arguments, int row) {
        if (ArrayAccumulator.isComplete(arguments, row)) {
          frame.add(value(arguments[0], row), value(arguments[last], row));
        }
      }

      @Override
      public void remove(Vector[] arguments, int row) {
        if (ArrayAccumulator.isComplete(arguments, row)) {
          frame.remove(value(arguments[0], row), value(arguments[last], row));
        }
      }

      @Override
      public void appendResult(VectorBuilder out) {
        if (frame.isUndefined(statistic)) {
          out.appendNull();
        } else {
          out.appendRaw(Double.doubleToLongBits(frame.get(statistic)));
        }
      }
    };
  }

  private static double value(Vector vector, int row) {
    return ((FixedWidthVector) vector).getDouble(row);
  }
}
