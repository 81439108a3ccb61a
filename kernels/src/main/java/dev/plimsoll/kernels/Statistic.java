package dev.plimsoll.kernels;

import dev.plimsoll.kernels.internal.sum.Estimate;
import dev.plimsoll.kernels.internal.sum.SumSet;

/** What {@link Moments} can give: each is the exact mathematical result, rounded once. */
public enum Statistic {
  SUM(SumSet.LINEAR, 1),
  MEAN(SumSet.LINEAR, 1),
  POPULATION_VARIANCE(SumSet.SQUARES, 1),
  SAMPLE_VARIANCE(SumSet.SQUARES, 2),
  POPULATION_DEVIATION(SumSet.SQUARES, 1),
  SAMPLE_DEVIATION(SumSet.SQUARES, 2),
  POPULATION_COVARIANCE(SumSet.CROSS, 1),
  SAMPLE_COVARIANCE(SumSet.CROSS, 2),
  CORRELATION(SumSet.ALL, 1),
  /** Of the least-squares line that predicts each pair's first value from its second. */
  SLOPE(SumSet.ALL, 1),
  /** Of the same line as {@link #SLOPE}. */
  INTERCEPT(SumSet.ALL, 1),
  /** The share of the first value's variance that the line explains, or R squared. */
  DETERMINATION(SumSet.ALL, 1),
  /** The population deviation over the root of the count. */
  STANDARD_ERROR(SumSet.SQUARES, 1),
  /** The sum of the squares of the deviations from the mean. */
  SUM_OF_SQUARES(SumSet.SQUARES, 1),
  /** The sum of the products of each pair's deviations from the two means. */
  SUM_OF_PRODUCTS(SumSet.CROSS, 1),
  /** The mean of each pair's first value, weighted by its second. */
  WEIGHTED_MEAN(SumSet.CROSS, 1);

  private final SumSet sums;
  private final int minimumRows;

  Statistic(SumSet sums, int minimumRows) {
    this.sums = sums;
    this.minimumRows = minimumRows;
  }

  /** Returns the number of rows below which the statistic is undefined. */
  public int minimumRows() {
    return minimumRows;
  }

  /** Returns whether this is a statistic of pairs of values. */
  public boolean isPaired() {
    return sums.isPaired();
  }

  /** Returns whether adding a constant to each of a row's values changes nothing. */
  boolean ignoresShifts() {
    return sums != SumSet.LINEAR && this != INTERCEPT && this != WEIGHTED_MEAN;
  }

  SumSet sums() {
    return sums;
  }

  /** Returns whether the state for this statistic also gives the other. */
  boolean gives(Statistic other) {
    return sums.covers(other.sums);
  }

  /**
   * Returns the result for estimates of the sums of finite values, or NaN if they do not prove it.
   * Sums that the statistic does not need may be any.
   */
  double tryRound(long rows, Estimate x, Estimate xx, Estimate y, Estimate xy, Estimate yy) {
    Estimate count = Estimate.of((double) rows);
    Estimate divisor = count.times(Estimate.of((double) (rows - minimumRows + 1)));
    return switch (this) {
      case SUM -> x.tryRound();
      case MEAN -> x.over(count).tryRound();
      case POPULATION_VARIANCE, SAMPLE_VARIANCE ->
          centred(count, x, x, xx).over(divisor).tryRound();
      case POPULATION_DEVIATION, SAMPLE_DEVIATION ->
          centred(count, x, x, xx).over(divisor).root().tryRound();
      case POPULATION_COVARIANCE, SAMPLE_COVARIANCE ->
          centred(count, x, y, xy).over(divisor).tryRound();
      case STANDARD_ERROR -> centred(count, x, x, xx).over(divisor.times(count)).root().tryRound();
      case SUM_OF_SQUARES -> centred(count, x, x, xx).over(count).tryRound();
      case SUM_OF_PRODUCTS -> centred(count, x, y, xy).over(count).tryRound();
      case WEIGHTED_MEAN -> xy.over(y).tryRound();
      case INTERCEPT -> x.times(yy).minus(y.times(xy)).over(centred(count, y, y, yy)).tryRound();
      case SLOPE, CORRELATION, DETERMINATION ->
          tryRoundFit(centred(count, x, x, xx), centred(count, x, y, xy), centred(count, y, y, yy));
    };
  }

  /** Returns the slope, the correlation or R squared for centred sums, or NaN if it is unproved. */
  double tryRoundFit(Estimate xx, Estimate xy, Estimate yy) {
    if (this == SLOPE) {
      return xy.over(yy).tryRound();
    }
    Estimate correlation = xy.over(xx.times(yy).root());
    return (this == CORRELATION ? correlation : correlation.times(correlation)).tryRound();
  }

  /** Returns the count times the sum of the products of the deviations from the means. */
  private static Estimate centred(
      Estimate count, Estimate left, Estimate right, Estimate products) {
    return count.times(products).minus(left.times(right));
  }
}
