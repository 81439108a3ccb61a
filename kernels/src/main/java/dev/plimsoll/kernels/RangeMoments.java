package dev.plimsoll.kernels;

import dev.plimsoll.kernels.internal.OutOfLine;
import dev.plimsoll.kernels.internal.sum.Estimate;
import dev.plimsoll.kernels.internal.sum.SumSet;
import java.util.Arrays;
import java.util.function.IntFunction;

/**
 * An exact {@link Statistic} of many ranges of the same rows, as differences of prefix sums.
 *
 * <p>Each summand is split into two integers, on one scale. That gives a sum of floats of a like
 * size exactly, and any other as an {@link Estimate}, which nearly always proves the result.
 */
public final class RangeMoments {
  /** One running total counts a range's values, its NaNs and its -0.0s, in this many bits each. */
  private static final int COUNT_BITS = 21;

  /** The most rows that the ranges may span. */
  public static final int MAX_ROWS = (1 << COUNT_BITS) - 1;

  /** A range's sum of either integer stays within this many bits, so that it is a float. */
  private static final int SUM_BITS = 50;

  /** Within these exponents the scaling neither overflows nor underflows. */
  private static final int MAX_EXPONENT = 800;

  private final Statistic statistic;
  private final int first;
  private final int rows;
  private final int bits;
  private final IntFunction<long[]> scratch;
  private final long[] counts;
  private final long[] xs;
  private final PrefixSums[] sums = new PrefixSums[SumSet.COUNT];

  /**
   * Sums the rows of a mask from {@code first} to before {@code end}.
   *
   * @param mask its first bit is for the row {@code first}
   * @param widest the most rows in a range
   * @param scratch lends arrays of at least a given length
   */
  public RangeMoments(
      Statistic statistic,
      long[] x,
      long[] y,
      long[] mask,
      int first,
      int end,
      int widest,
      IntFunction<long[]> scratch) {
    if (end - first > MAX_ROWS) {
      throw new IllegalArgumentException("The ranges span more than " + MAX_ROWS + " rows");
    }
    this.statistic = statistic;
    this.first = first;
    this.rows = end - first;
    this.bits = SUM_BITS - (Integer.SIZE - Integer.numberOfLeadingZeros(widest | 1));
    this.scratch = scratch;
    counts = scratch.apply(rows + 1);
    long[] xs = scratch.apply(rows);
    long[] ys = statistic.isPaired() ? scratch.apply(rows) : xs;
    count(x, statistic.isPaired() ? y : x, mask, xs, ys);
    if (statistic.ignoresShifts()) {
      shiftTowardZero(xs);
      if (statistic.isPaired()) {
        shiftTowardZero(ys);
      }
    }
    this.xs = xs;
    long[] ones = scratch.apply(rows);
    Arrays.fill(ones, 0, rows, Double.doubleToRawLongBits(1));
    double largestX = largest(xs);
    double largestY = statistic.isPaired() ? largest(ys) : largestX;
    for (int sum = 0; sum < sums.length; sum++) {
      boolean ofY = sum == SumSet.Y || sum == SumSet.YY;
      boolean linear = sum == SumSet.X || sum == SumSet.Y;
      sums[sum] =
          !statistic.sums().has(sum)
              ? sums[SumSet.X]
              : new PrefixSums(
                  ofY ? ys : xs,
                  linear ? ones : sum == SumSet.XX ? xs : ys,
                  (ofY ? largestY : largestX)
                      * (linear ? 1 : sum == SumSet.XX ? largestX : largestY));
    }
  }

  /**
   * Takes the least magnitude off values of one sign, so that their common digits do not cancel
   * later. Cut to the last place of the greatest, it leaves every difference exact.
   */
  private void shiftTowardZero(long[] lanes) {
    long least = Long.MAX_VALUE;
    long greatest = Long.MIN_VALUE;
    for (int i = 0; i < rows; i++) {
      if (isSummed(i)) {
        least = Math.min(least, lanes[i]);
        greatest = Math.max(greatest, lanes[i]);
      }
    }
    long places = (greatest >> 52) - (least >> 52);
    if ((least ^ greatest) < 0 || places > 1 || (greatest & Long.MAX_VALUE) >= LaneOrder.INFINITY) {
      return;
    }
    double origin = Double.longBitsToDouble(least & (-1L << places));
    for (int i = 0; i < rows; i++) {
      if (isSummed(i)) {
        lanes[i] = Double.doubleToRawLongBits(Double.longBitsToDouble(lanes[i]) - origin);
      }
    }
  }

  /** Returns whether a row counts and is not NaN. */
  private boolean isSummed(int row) {
    return ((counts[row + 1] - counts[row]) & (1 | 1L << COUNT_BITS)) == 1;
  }

  /** Returns for each row the first from which on all summed values up to it are equal. */
  private long[] runStarts() {
    long[] starts = scratch.apply(rows);
    for (int i = 0, start = 0, last = -1; i < rows; i++) {
      if (isSummed(i)) {
        start = last >= 0 && xs[i] != xs[last] ? last + 1 : start;
        last = i;
      }
      starts[i] = start;
    }
    return starts;
  }

  private double largest(long[] lanes) {
    long largest = 0;
    for (int i = 0; i < rows; i++) {
      largest = Math.max(largest, lanes[i] & Long.MAX_VALUE);
    }
    return Double.longBitsToDouble(largest);
  }

  /** Counts the rows, and copies their values, with 0.0 for a NaN or a row that is left out. */
  private void count(long[] x, long[] y, long[] mask, long[] xs, long[] ys) {
    long total = 0;
    counts[0] = 0;
    for (int i = 0; i < rows; i++) {
      int row = first + i;
      long kept = 0;
      if (Masks.get(mask, i)) {
        kept = -1;
        total += x[row] == LaneOrder.NEGATIVE_ZERO ? 1 + (1L << (2 * COUNT_BITS)) : 1;
        if (LaneOrder.isNaN(x[row]) || LaneOrder.isNaN(y[row])) {
          total += 1L << COUNT_BITS;
          kept = 0;
        }
      }
      xs[i] = x[row] & kept;
      ys[i] = y[row] & kept;
      counts[i + 1] = total;
    }
  }

  /**
   * Writes the lane of each range's result, and clears the presence bit of those with too few rows.
   * Lists the ranges whose result it cannot prove, and returns their number.
   */
  public int results(
      int[] starts, int[] ends, int count, long[] lanes, long[] presence, int[] unproved) {
    return results(new int[][] {starts}, new int[][] {ends}, count, lanes, presence, unproved);
  }

  /**
   * The same for unions of ascending ranges that do not overlap. The first index is that of the
   * piece.
   */
  public int results(
      int[][] starts, int[][] ends, int count, long[] lanes, long[] presence, int[] unproved) {
    long[] tallies = differences(counts, starts, ends, count);
    for (int sum = 0; sum < sums.length; sum++) {
      if (statistic.sums().has(sum)) {
        sums[sum].select(starts, ends, count);
      }
    }
    int left = 0;
    boolean linear = statistic.sums() == SumSet.LINEAR;
    PrefixSums x = sums[SumSet.X];
    boolean root =
        statistic == Statistic.POPULATION_DEVIATION || statistic == Statistic.SAMPLE_DEVIATION;
    boolean spread =
        root
            || statistic == Statistic.POPULATION_VARIANCE
            || statistic == Statistic.SAMPLE_VARIANCE;
    if (spread) {
      spreads(tallies, count, root, lanes);
    }
    for (int i = 0; i < count; i++) {
      long tally = tallies[i];
      long size = tally & MAX_ROWS;
      if (size < statistic.minimumRows()) {
        Masks.clear(presence, i);
      } else if ((tally >>> COUNT_BITS & MAX_ROWS) > 0) {
        lanes[i] = LaneOrder.CANONICAL_NAN;
      } else if (linear && tally >>> (2 * COUNT_BITS) == size) {
        lanes[i] = LaneOrder.NEGATIVE_ZERO;
      } else {
        double result =
            linear && x.exact
                ? x.quotient(i, statistic == Statistic.MEAN ? size : 1)
                : spread ? Double.longBitsToDouble(lanes[i]) : tryRound(i, size);
        lanes[i] = Double.doubleToRawLongBits(result);
        if (Double.isNaN(result)) {
          unproved[left++] = i;
        }
      }
    }
    return left > 0 && spread
        ? settleConstant(starts[0], ends[ends.length - 1], lanes, unproved, left)
        : left;
  }

  /**
   * No estimate proves a variance of zero, which a sensor at rest has. Returns how many are left.
   */
  private int settleConstant(int[] starts, int[] ends, long[] lanes, int[] unproved, int count) {
    long[] runStarts = runStarts();
    int left = 0;
    for (int i = 0; i < count; i++) {
      int range = unproved[i];
      if (Double.isFinite(sums[SumSet.X].highUnit)
          && runStarts[ends[range] - 1 - first] <= starts[range] - first) {
        lanes[range] = 0;
      } else {
        unproved[left++] = range;
      }
    }
    return left;
  }

  private long[] differences(long[] totals, int[][] starts, int[][] ends, int count) {
    long[] out = scratch.apply(count);
    Arrays.fill(out, 0, count, 0);
    for (int piece = 0; piece < starts.length; piece++) {
      addDifferences(totals, starts[piece], ends[piece], count, out);
    }
    return out;
  }

  private void addDifferences(long[] totals, int[] from, int[] to, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] += totals[to[i] - first] - totals[from[i] - first];
    }
  }

  /**
   * Writes each range's variance or its root, or NaN if that is unproved. In short loops the
   * processor works on several ranges at once.
   */
  private void spreads(long[] tallies, int count, boolean root, long[] lanes) {
    Estimates all = new Estimates(scratch.apply(count), scratch.apply(count), scratch.apply(count));
    OutOfLine.run(() -> centre(tallies, count, all));
    OutOfLine.run(() -> divide(tallies, count, all));
    if (root) {
      OutOfLine.run(() -> all.takeRoots(count));
    }
    OutOfLine.run(() -> all.tryRound(count, lanes));
  }

  private void centre(long[] tallies, int count, Estimates out) {
    PrefixSums values = sums[SumSet.X];
    PrefixSums squares = sums[SumSet.XX];
    for (int i = 0; i < count; i++) {
      int size = (int) tallies[i] & MAX_ROWS;
      Estimate x = values.estimate(i, size);
      out.set(i, squares.estimate(i, size).times(size).minus(x.times(x)));
    }
  }

  private void divide(long[] tallies, int count, Estimates all) {
    double lost = statistic.minimumRows() - 1;
    for (int i = 0; i < count; i++) {
      double size = (int) tallies[i] & MAX_ROWS;
      all.set(i, all.get(i).over(size * (size - lost)));
    }
  }

  /** The parts of an estimate for each range, as lanes. */
  private record Estimates(long[] highs, long[] lows, long[] errors) {
    Estimate get(int i) {
      return new Estimate(
          Double.longBitsToDouble(highs[i]),
          Double.longBitsToDouble(lows[i]),
          Double.longBitsToDouble(errors[i]));
    }

    void set(int i, Estimate value) {
      highs[i] = Double.doubleToRawLongBits(value.high());
      lows[i] = Double.doubleToRawLongBits(value.low());
      errors[i] = Double.doubleToRawLongBits(value.error());
    }

    void takeRoots(int count) {
      for (int i = 0; i < count; i++) {
        set(i, get(i).root());
      }
    }

    void tryRound(int count, long[] lanes) {
      for (int i = 0; i < count; i++) {
        lanes[i] = Double.doubleToRawLongBits(get(i).tryRound());
      }
    }
  }

  private double tryRound(int range, long size) {
    Estimate x = sums[SumSet.X].estimate(range, size);
    Estimate xx = sums[SumSet.XX].estimate(range, size);
    return statistic.isPaired()
        ? statistic.tryRound(
            size,
            x,
            xx,
            sums[SumSet.Y].estimate(range, size),
            sums[SumSet.XY].estimate(range, size),
            sums[SumSet.YY].estimate(range, size))
        : statistic.tryRound(size, x, xx, x, x, x);
  }

  /** The totals of some products before each row, and after the last. They may wrap around. */
  private final class PrefixSums {
    private final long[] highs = scratch.apply(rows + 1);
    private final long[] lows = scratch.apply(rows + 1);

    /** NaN if the products are too extreme, which makes every estimate NaN. */
    private final double highUnit;

    private final double lowUnit;
    private final boolean exact;

    /** The sums over the ranges that were last selected. */
    private long[] rangeHighs = highs;

    private long[] rangeLows = lows;

    PrefixSums(long[] left, long[] right, double largest) {
      int top = largest == 0 ? 0 : Math.getExponent(largest) + 1;
      highUnit = Math.abs(top) > MAX_EXPONENT ? Double.NaN : Math.scalb(1.0, top - bits);
      lowUnit = Math.scalb(highUnit, -bits);
      exact = split(left, right, 1 / highUnit, 1 / lowUnit) && !Double.isNaN(highUnit);
    }

    /** Returns whether nothing was lost, if the products are floats. At most a low unit is. */
    private boolean split(long[] left, long[] right, double perHighUnit, double perLowUnit) {
      long highTotal = 0;
      long lowTotal = 0;
      long lost = 0;
      highs[0] = 0;
      lows[0] = 0;
      for (int i = 0; i < rows; i++) {
        double x = Double.longBitsToDouble(left[i]);
        double y = Double.longBitsToDouble(right[i]);
        double high = Math.rint(x * y * perHighUnit);
        double rest = Math.fma(x, y, -high * highUnit);
        double low = Math.rint(rest * perLowUnit);
        lost |= Double.doubleToRawLongBits(rest - low * lowUnit);
        highTotal += (long) high;
        lowTotal += (long) low;
        highs[i + 1] = highTotal;
        lows[i + 1] = lowTotal;
      }
      return (lost & Long.MAX_VALUE) == 0;
    }

    void select(int[][] starts, int[][] ends, int count) {
      rangeHighs = differences(highs, starts, ends, count);
      rangeLows = differences(lows, starts, ends, count);
    }

    Estimate estimate(int range, long size) {
      return Estimate.sum(
          (double) rangeHighs[range] * highUnit,
          (double) rangeLows[range] * lowUnit,
          (double) size * lowUnit);
    }

    /**
     * Returns an exact sum over a divisor, rounded once.
     *
     * <p>The sum has at most 100 bits, so the remainder after a first estimate is a float, and
     * exact. Its quotient is exact when the result is a tie, and otherwise errs by less than the
     * distance from one.
     */
    double quotient(int range, long divisor) {
      Estimate sum = estimate(range, 0);
      if (divisor == 1) {
        return sum.high();
      }
      double guess = sum.high() / divisor;
      return guess + (Math.fma(-guess, (double) divisor, sum.high()) + sum.low()) / divisor;
    }
  }
}
