package dev.plimsoll.internal.function.aggregate;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.text.CivilDate;
import dev.plimsoll.kernels.Masks;
import java.util.Arrays;

/** The exact mean of timestamps. With one of the infinities it is that one, and with both NULL. */
final class TimestampMean extends ArrayAccumulator {
  private final DataType type;
  private final IntegerSum mean;

  /** For each group, its number of rows at -infinity and then at infinity. */
  private long[] infinities = {};

  TimestampMean(DataType type) {
    this.type = type;
    this.mean = new IntegerSum(type, type);
  }

  /** Appends the value between timestamps of which one or more are infinite. */
  static void appendInfinite(boolean negative, boolean positive, VectorBuilder out) {
    if (negative && positive) {
      out.appendNull();
    } else {
      out.appendRaw(negative ? -CivilDate.INFINITE_TIMESTAMP : CivilDate.INFINITE_TIMESTAMP);
    }
  }

  @Override
  protected void grow(int from, int to) {
    mean.ensureGroups(to);
    infinities = Arrays.copyOf(infinities, 2 * to);
  }

  private void count(long[] counts, int group, Vector values, int row, int step) {
    long value = longs(values)[row];
    if (CivilDate.isInfinite(type, value) && !values.isNull(row)) {
      counts[2 * group + (value > 0 ? 1 : 0)] += step;
    }
  }

  @Override
  public void add(int[] groups, Vector[] arguments, int size, long[] rows, Workspace workspace) {
    mean.add(groups, arguments, size, rows, workspace);
    for (int row = Masks.next(rows, 0, size); row >= 0; row = Masks.next(rows, row + 1, size)) {
      count(infinities, groups[row], arguments[0], row, 1);
    }
  }

  @Override
  public void merge(Accumulator other, int[] from, int[] into, int count) {
    TimestampMean others = (TimestampMean) other;
    mean.merge(others.mean, from, into, count);
    for (int i = 0; i < count; i++) {
      infinities[2 * into[i]] += others.infinities[2 * from[i]];
      infinities[2 * into[i] + 1] += others.infinities[2 * from[i] + 1];
    }
  }

  @Override
  public Vector finish(int firstGroup, int count, Workspace workspace) {
    Vector means = mean.finish(firstGroup, count, workspace);
    VectorBuilder out = new VectorBuilder(type, count);
    for (int i = 0; i < count; i++) {
      if (!appendedInfinite(infinities, firstGroup + i, out)) {
        out.append(means, i);
      }
    }
    return out.build();
  }

  private static boolean appendedInfinite(long[] counts, int group, VectorBuilder out) {
    boolean negative = counts[2 * group] > 0;
    boolean positive = counts[2 * group + 1] > 0;
    if (negative || positive) {
      appendInfinite(negative, positive, out);
    }
    return negative || positive;
  }

  @Override
  public long retainedBytes() {
    return mean.retainedBytes() + 8L * infinities.length;
  }

  @Override
  public Sliding sliding() {
    Sliding frame = requireNonNull(mean.sliding());
    long[] counts = new long[2];
    return new Sliding() {
      @Override
      public void add(Vector[] arguments, int row) {
        frame.add(arguments, row);
        count(counts, 0, arguments[0], row, 1);
      }

      @Override
      public void remove(Vector[] arguments, int row) {
        frame.remove(arguments, row);
        count(counts, 0, arguments[0], row, -1);
      }

      @Override
      public void appendResult(VectorBuilder out) {
        if (!appendedInfinite(counts, 0, out)) {
          frame.appendResult(out);
        }
      }
    };
  }
}
