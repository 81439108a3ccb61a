package dev.plimsoll.kernels;

import static dev.plimsoll.kernels.internal.sum.SumSet.X;
import static dev.plimsoll.kernels.internal.sum.SumSet.XX;
import static dev.plimsoll.kernels.internal.sum.SumSet.XY;
import static dev.plimsoll.kernels.internal.sum.SumSet.Y;
import static dev.plimsoll.kernels.internal.sum.SumSet.YY;

import dev.plimsoll.kernels.internal.sum.BlockSummation;
import dev.plimsoll.kernels.internal.sum.Estimate;
import dev.plimsoll.kernels.internal.sum.FloatSource;
import dev.plimsoll.kernels.internal.sum.PowerSums;
import dev.plimsoll.kernels.internal.sum.Superaccumulator;
import java.math.BigInteger;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The count and the exact sums behind a mean, a variance or a covariance. No result depends on the
 * order in which values were added or states merged, and no intermediate overflows or underflows.
 *
 * <p>A sum or mean is NaN with a NaN or both infinities, an infinity with one of them, and -0.0 if
 * every value is. The other statistics are NaN with any value that is not finite. Not thread-safe.
 */
public final class Moments {
  private static final byte FORMAT_VERSION = 1;

  private final Statistic statistic;
  private final PowerSums sums;

  /** Reused for intermediate values, so that computing many results allocates nothing. */
  private Superaccumulator @Nullable [] scratch;

  /** Creates an empty state for the count, sum, mean, variances and deviations. */
  public Moments() {
    this(Statistic.SAMPLE_VARIANCE);
  }

  /** Creates an empty state that keeps only what one statistic needs. */
  public Moments(Statistic statistic) {
    this.statistic = statistic;
    this.sums = new PowerSums(statistic.sums());
  }

  /** Adds one value. */
  public void add(double value) {
    requireSingle();
    sums.update(value, value, 1);
  }

  /** Adds one pair. A statistic of single values ignores {@code y}. */
  public void add(double x, double y) {
    sums.update(x, y, 1);
  }

  /** Adds the float lanes in the rows of a mask. */
  public void add(Kernels kernels, long[] lanes, long[] mask, int rows) {
    requireSingle();
    add(kernels, lanes, lanes, mask, rows);
  }

  /**
   * Adds the pairs of float lanes in the rows of a mask. A statistic of single values ignores
   * {@code y}.
   */
  public void add(Kernels kernels, long[] x, long[] y, long[] mask, int rows) {
    BlockSummation.add(
        new FloatSource.Lanes(kernels.backend(), x),
        new FloatSource.Lanes(kernels.backend(), y),
        mask,
        rows,
        sums);
  }

  /**
   * Takes out what {@link #add(double, double)} added, leaving no trace. Do not mix this with
   * adding lanes.
   */
  public void remove(double x, double y) {
    sums.update(x, y, -1);
  }

  /** Adds all that another state holds. The other is only read. */
  public void merge(Moments other) {
    requireGives(other.statistic, statistic);
    sums.merge((equals(other) ? fromBytes(toBytes()) : other).sums);
  }

  /** Returns the number of values or pairs. */
  public long count() {
    return sums.count();
  }

  /** Returns the mean, or NaN if there is no value. */
  public double mean() {
    return get(Statistic.MEAN);
  }

  /** Returns the sample variance, or NaN with fewer than two values. */
  public double variance() {
    return get(Statistic.SAMPLE_VARIANCE);
  }

  /**
   * Returns a statistic, or NaN if there are too few rows for it.
   *
   * @throws IllegalArgumentException if this state does not keep what the statistic needs
   */
  public double get(Statistic wanted) {
    requireGives(statistic, wanted);
    boolean linear = wanted == Statistic.SUM || wanted == Statistic.MEAN;
    long count = sums.count();
    if (count < wanted.minimumRows() || sums.isNaN()) {
      return Double.NaN;
    }
    if (sums.infinity() != 0) {
      return linear ? sums.infinity() : Double.NaN;
    }
    long degrees = count - wanted.minimumRows() + 1;
    return switch (wanted) {
      case SUM, MEAN ->
          sums.isAllNegativeZero() ? -0.0 : sumOver(wanted == Statistic.SUM ? 1 : count);
      case POPULATION_VARIANCE, SAMPLE_VARIANCE ->
          centred(X, X, XX).roundQuotient(count, degrees, false);
      case POPULATION_DEVIATION, SAMPLE_DEVIATION ->
          centred(X, X, XX).roundQuotient(count, degrees, true);
      case POPULATION_COVARIANCE, SAMPLE_COVARIANCE ->
          centred(X, Y, XY).roundQuotient(count, degrees, false);
      case CORRELATION, SLOPE, INTERCEPT, DETERMINATION -> fit(wanted);
      case STANDARD_ERROR ->
          WideNumber.of(centred(X, X, XX))
              .over(new WideNumber(BigInteger.valueOf(count).pow(3), 0), true);
      case SUM_OF_SQUARES -> centred(X, X, XX).roundQuotient(count, 1, false);
      case SUM_OF_PRODUCTS -> centred(X, Y, XY).roundQuotient(count, 1, false);
      case WEIGHTED_MEAN -> {
        WideNumber weight = WideNumber.of(sums.sum(Y));
        WideNumber sign = new WideNumber(BigInteger.valueOf(weight.units.signum()), 0);
        yield WideNumber.of(sums.sum(XY)).times(sign).over(weight.times(sign), false);
      }
    };
  }

  /**
   * Returns whether SQL gives NULL for a statistic: with too few rows, and for the intercept and R
   * squared of a vertical line.
   */
  public boolean isUndefined(Statistic wanted) {
    return sums.count() < wanted.minimumRows()
        || ((wanted == Statistic.INTERCEPT || wanted == Statistic.DETERMINATION)
            && !sums.isNaN()
            && centred(Y, Y, YY).signum() == 0);
  }

  /** Returns the state in a form that every later release reads. */
  public byte[] toBytes() {
    byte[] name = statistic.name().getBytes(StandardCharsets.US_ASCII);
    ByteBuffer out = ByteBuffer.allocate(2 + name.length + PowerSums.MAX_BYTES);
    out.put(FORMAT_VERSION).put((byte) name.length).put(name);
    sums.write(out);
    return Arrays.copyOf(out.array(), out.position());
  }

  /**
   * Reads what {@link #toBytes} wrote.
   *
   * @throws IllegalArgumentException if the bytes are not such a state
   */
  public static Moments fromBytes(byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    try {
      if (in.get() != FORMAT_VERSION) {
        throw new IllegalArgumentException("The version is unknown");
      }
      Moments moments =
          new Moments(
              Statistic.valueOf(
                  new String(PowerSums.take(in, in.get()), StandardCharsets.US_ASCII)));
      moments.sums.read(in);
      return moments;
    } catch (BufferUnderflowException | IllegalArgumentException damage) {
      throw new IllegalArgumentException(
          "These " + bytes.length + " bytes are not a state of Moments", damage);
    }
  }

  Statistic statistic() {
    return statistic;
  }

  PowerSums sums() {
    return sums;
  }

  private double sumOver(long divisor) {
    double quick = sums.sum(X).tryRoundQuotient(divisor);
    if (!Double.isNaN(quick)) {
      return quick;
    }
    Superaccumulator total = scratch(0);
    total.add(sums.sum(X));
    return total.roundQuotient(divisor, 1, false);
  }

  /** Returns the count times the sum of the products of the deviations from the means. */
  private Superaccumulator centred(int left, int right, int products) {
    Superaccumulator result = scratch(0);
    Superaccumulator rows = scratch(1);
    rows.add(sums.count(), 0);
    result.addProduct(rows, sums.sum(products), 1);
    result.addProduct(sums.sum(left), sums.sum(right), -1);
    return result;
  }

  private double fit(Statistic wanted) {
    Superaccumulator spread = centred(Y, Y, YY);
    if (spread.signum() == 0) {
      return Double.NaN;
    }
    Estimate yy = spread.estimate();
    double quick =
        wanted == Statistic.INTERCEPT
            ? Double.NaN
            : wanted.tryRoundFit(centred(X, X, XX).estimate(), centred(X, Y, XY).estimate(), yy);
    return Double.isNaN(quick) ? fitExactly(wanted) : quick;
  }

  private double fitExactly(Statistic wanted) {
    WideNumber cross = WideNumber.of(centred(X, Y, XY));
    WideNumber first = WideNumber.of(centred(X, X, XX));
    WideNumber second = WideNumber.of(centred(Y, Y, YY));

    return switch (wanted) {
      case SLOPE -> cross.over(second, false);
      case INTERCEPT ->
          WideNumber.of(sums.sum(X))
              .times(WideNumber.of(sums.sum(YY)))
              .minus(WideNumber.of(sums.sum(Y)).times(WideNumber.of(sums.sum(XY))))
              .over(second, false);
      case DETERMINATION ->
          first.units.signum() == 0 ? 1 : cross.times(cross).over(first.times(second), false);
      default ->
          cross
              .times(new WideNumber(cross.units.abs(), cross.scale))
              .over(first.times(second), true);
    };
  }

  /**
   * The number {@code units * 2^scale}, for products that are too wide for a {@link
   * Superaccumulator}.
   */
  private record WideNumber(BigInteger units, int scale) {
    static WideNumber of(Superaccumulator value) {
      return new WideNumber(value.unscaled(), value.scale());
    }

    WideNumber times(WideNumber other) {
      return new WideNumber(units.multiply(other.units), scale + other.scale);
    }

    WideNumber minus(WideNumber other) {
      int least = Math.min(scale, other.scale);
      return new WideNumber(
          units.shiftLeft(scale - least).subtract(other.units.shiftLeft(other.scale - least)),
          least);
    }

    double over(WideNumber divisor, boolean root) {
      return divisor.units.signum() <= 0
          ? Double.NaN
          : Superaccumulator.roundRatio(units, divisor.units, scale - divisor.scale, root);
    }
  }

  private Superaccumulator scratch(int index) {
    if (scratch == null) {
      scratch = new Superaccumulator[] {new Superaccumulator(), new Superaccumulator()};
    }
    scratch[index].clear();
    return scratch[index];
  }

  private void requireSingle() {
    if (statistic.isPaired()) {
      throw new IllegalStateException("The state for " + statistic + " takes pairs of values");
    }
  }

  private static void requireGives(Statistic kept, Statistic wanted) {
    if (!kept.gives(wanted)) {
      throw new IllegalArgumentException("The state for " + kept + " does not give " + wanted);
    }
  }
}
