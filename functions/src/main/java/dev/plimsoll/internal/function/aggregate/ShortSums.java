package dev.plimsoll.internal.function.aggregate;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Span;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.kernels.Masks;
import dev.plimsoll.kernels.Moments;
import dev.plimsoll.kernels.Statistic;
import dev.plimsoll.kernels.internal.sum.Estimate;
import org.jspecify.annotations.Nullable;

/**
 * The exact sums or means of short ranges of floats. A total and the total of its rounding errors
 * nearly always hold such a sum, and stay in registers.
 */
final class ShortSums {
  private static final int MAX_MEAN_LENGTH = 32;

  /** A sum from here up stays a normal number when it is divided by a count. */
  private static final double LEAST_SCALABLE = 0x1p-900;

  private ShortSums() {}

  /** Returns null if the ranges are long. */
  static @Nullable Vector of(
      Statistic statistic,
      FixedWidthVector column,
      int[] starts,
      int[] ends,
      int count,
      Workspace workspace) {
    long total = 0;
    for (int i = 0; i < count; i++) {
      total += ends[i] - starts[i];
    }
    if (total > (long) MAX_MEAN_LENGTH * count) {
      return null;
    }
    long[] out = workspace.longs(count);
    long[] presence = workspace.mask(count, true);
    for (int i = 0; i < count; i++) {
      double result = tryRound(statistic == Statistic.MEAN, column, starts[i], ends[i]);
      if (Double.isNaN(result)) {
        Moments whole = moments(statistic, column, starts[i], ends[i]);
        if (whole.isUndefined(statistic)) {
          Masks.clear(presence, i);
        } else {
          result = whole.get(statistic);
        }
      }
      out[i] = Double.doubleToLongBits(result);
    }
    return new FixedWidthVector(DataType.DOUBLE, count, presence, out);
  }

  /** Returns NaN if there is no value, or two floats do not prove the result. */
  private static double tryRound(boolean mean, FixedWidthVector column, int from, int to) {
    long[] values = column.longs();
    long[] presence = column.presence();
    double sum = -0.0;
    double errors = 0;
    long largest = 0;
    long least = Long.MAX_VALUE;
    int rows = 0;
    // The JIT compiler does not unroll a loop over a shrinking span, which would slow short ranges.
    for (long left = Span.of(from, to - from); Span.length(left) != 0; left += Span.of(1, -1)) {
      int row = Span.offset(left);
      if (presence == null || Masks.get(presence, row)) {
        Estimate added = Estimate.sum(sum, Double.longBitsToDouble(values[row]), 0);
        sum = added.high();
        errors += added.low();
        largest = Math.max(largest, values[row] & Long.MAX_VALUE);
        least = Math.min(least, (values[row] - 1) & Long.MAX_VALUE);
        rows++;
      }
    }
    // The errors are multiples of the last place of the least value but zero, so their total is
    // exact unless the exponents lie far apart.
    int rowBits = Integer.SIZE - Integer.numberOfLeadingZeros(rows);
    if (rows == 0 || (largest >> 52) - (least >> 52) + 2L * rowBits > 52) {
      return Double.NaN;
    }
    int divisor = mean ? rows : 1;
    if (errors == 0) {
      return sum / divisor;
    }
    double rounded = sum + errors;
    return Integer.bitCount(divisor) == 1
            && Math.abs(rounded) >= LEAST_SCALABLE
            && Double.isFinite(rounded)
        ? rounded / divisor
        : Estimate.sum(sum, errors, 0).over(Estimate.of(divisor)).tryRound();
  }

  private static Moments moments(Statistic statistic, FixedWidthVector column, int from, int to) {
    Moments whole = new Moments(statistic);
    for (int row = from; row < to; row++) {
      if (!column.isNull(row)) {
        whole.add(column.getDouble(row));
      }
    }
    return whole;
  }
}
