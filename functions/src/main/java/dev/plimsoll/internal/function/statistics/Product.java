package dev.plimsoll.internal.function.statistics;

import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.function.RowLoops;
import dev.plimsoll.kernels.internal.sum.Estimate;
import dev.plimsoll.kernels.internal.sum.Superaccumulator;
import java.math.BigInteger;
import java.util.function.Supplier;

/**
 * The product of some floats, rounded once. A double-double with an unbounded exponent nearly
 * always proves the result. Otherwise the factors are multiplied again as wide integers (Ziv's
 * strategy).
 */
final class Product {
  private static final long FRACTION = (1L << 52) - 1;
  private static final long ONE = 0x3ffL << 52;

  /** After this many factors the double-double is brought back to the range from 1 to 2. */
  private static final int RUN = 128;

  /** Several times the relative error of one step in a run. */
  private static final double STEP_ERROR = 0x1p-96;

  /** Beyond this power of two, every product is infinite or zero. */
  private static final int OUT_OF_RANGE = 1200;

  private double high = 1;
  private double low;
  private long exponent;
  private long steps;
  private long count;
  private long negatives;
  private long zeros;
  private long infinities;
  private long nans;

  void multiply(long bits) {
    double factor = Double.longBitsToDouble(significand(bits, 1));
    low = lowOfProduct(high, low, factor);
    high *= factor;
    count++;
    if ((++steps & (RUN - 1)) == 0) {
      normalize(high, low);
    }
  }

  void multiply(Product other) {
    exponent += other.exponent;
    steps += other.steps;
    count += other.count;
    negatives += other.negatives;
    zeros += other.zeros;
    infinities += other.infinities;
    nans += other.nans;
    normalize(high * other.high, Math.fma(high, other.low, lowOfProduct(high, low, other.high)));
  }

  void multiply(long[] values, int from, int to) {
    count += to - from;
    steps += to - from;
    for (int start = from; start < to; start += RUN) {
      int end = Math.min(to, start + RUN);
      if (areModerate(values, start, end)) {
        multiplyModerate(values, start, end);
      } else {
        multiplyAny(values, start, end);
      }
    }
  }

  /** Returns whether all are from 1/8 up to 32, so that a run of them stays in range as it is. */
  private static boolean areModerate(long[] values, int from, int to) {
    long all = 0;
    for (int i = from; i < to; i++) {
      all |= values[i] - (ONE - (3L << 52));
    }
    return all >>> 55 == 0;
  }

  /** Two chains of factors keep the processor busy. */
  private void multiplyModerate(long[] values, int from, int to) {
    double oneHigh = high;
    double oneLow = low;
    int odd = (to - from) & 1;
    double otherHigh = odd == 0 ? 1 : Double.longBitsToDouble(values[from]);
    double otherLow = 0;
    for (int i = from + odd; i < to; i += 2) {
      double one = Double.longBitsToDouble(values[i]);
      double other = Double.longBitsToDouble(values[i + 1]);
      oneLow = lowOfProduct(oneHigh, oneLow, one);
      oneHigh *= one;
      otherLow = lowOfProduct(otherHigh, otherLow, other);
      otherHigh *= other;
    }
    normalize(
        oneHigh * otherHigh, Math.fma(oneHigh, otherLow, lowOfProduct(oneHigh, oneLow, otherHigh)));
  }

  private static double lowOfProduct(double high, double low, double factor) {
    return Math.fma(low, factor, Math.fma(high, factor, -(high * factor)));
  }

  /** Takes the signs and the exponents out, which leaves moderate factors. */
  private void multiplyAny(long[] values, int from, int to) {
    long[] significands = new long[to - from];
    for (int i = from; i < to; i++) {
      significands[i - from] = significand(values[i], 1);
    }
    multiplyModerate(significands, 0, significands.length);
  }

  /** Puts a factor's sign and exponent in, or with -1 takes them out. Returns what is left. */
  private long significand(long bits, int times) {
    negatives += times * (bits >>> 63);
    int field = (int) (bits >>> 52) & 0x7ff;
    long normal = field == 0 || field == 0x7ff ? unusual(bits, times) : bits;
    exponent += times * (((normal >>> 52) & 0x7ff) - 0x3ff);
    return (normal & FRACTION) | ONE;
  }

  /** Takes out a factor that was put in. */
  void divide(long bits) {
    count--;
    steps++;
    normalize(high, low);
    Estimate quotient =
        new Estimate(high, low, 0)
            .over(Estimate.of(Double.longBitsToDouble(significand(bits, -1))));
    normalize(quotient.high(), quotient.low());
  }

  /** Counts a factor that is not a normal number, and returns a normal one to use in its place. */
  private long unusual(long bits, int times) {
    double value = Double.longBitsToDouble(bits);
    if (value != 0 && Double.isFinite(value)) {
      exponent -= 64L * times;
      return Double.doubleToRawLongBits(value * 0x1p64);
    }
    zeros += value == 0 ? times : 0;
    infinities += Double.isInfinite(value) ? times : 0;
    nans += Double.isNaN(value) ? times : 0;
    return ONE;
  }

  private void normalize(double newHigh, double newLow) {
    double sum = newHigh + newLow;
    int shift = Math.getExponent(sum);
    double scale = Double.longBitsToDouble((0x3ffL - shift) << 52);
    high = sum * scale;
    low = (newLow - (sum - newHigh)) * scale;
    exponent += shift;
  }

  private boolean isOrdinary() {
    return nans + zeros + infinities == 0;
  }

  private double special() {
    return nans > 0 || (zeros > 0 && infinities > 0)
        ? Double.NaN
        : zeros > 0 ? 0 : Double.POSITIVE_INFINITY;
  }

  /** Returns the rounded double-double, or NaN if the error leaves that in doubt. */
  private double tryRound() {
    return new Estimate(high, low, 2 * STEP_ERROR * (double) steps).tryRound();
  }

  /** Appends the product, or NULL for that of nothing. It asks for the factors only if it must. */
  void appendTo(VectorBuilder out, Supplier<long[]> factors) {
    if (count == 0) {
      out.appendNull();
      return;
    }
    normalize(high, low);
    double magnitude =
        !isOrdinary()
            ? special()
            : Math.abs(exponent) > OUT_OF_RANGE
                ? (exponent > 0 ? Double.POSITIVE_INFINITY : 0)
                : magnitude(factors);
    out.appendRaw(RowLoops.raw(negatives % 2 == 0 ? magnitude : -magnitude));
  }

  private double magnitude(Supplier<long[]> factors) {
    double proved = exponent > Double.MIN_EXPONENT ? tryRound() : Double.NaN;
    return Double.isNaN(proved) ? exactly(factors.get()) : Math.scalb(proved, (int) exponent);
  }

  /** Rounds the magnitude of the product, between bounds of ever more bits. */
  private static double exactly(long[] factors) {
    for (int precision = 256; ; precision *= 4) {
      BigInteger units = BigInteger.ONE;
      long scale = 0;
      long truncations = 0;
      for (long bits : factors) {
        int field = (int) (bits >>> 52) & 0x7ff;
        long significand = (bits & FRACTION) | (field == 0 ? 0 : 1L << 52);
        int trailing = Long.numberOfTrailingZeros(significand);
        units = units.multiply(BigInteger.valueOf(significand >> trailing));
        int extra = Math.max(0, units.bitLength() - precision);
        truncations += Math.min(extra, 1);
        units = units.shiftRight(extra);
        scale += Math.max(field, 1) - 1075 + trailing + extra;
      }
      double below = Superaccumulator.roundRatio(units, BigInteger.ONE, (int) scale, false);
      if (below
          == Superaccumulator.roundRatio(
              units.add(BigInteger.valueOf(4 * truncations)), BigInteger.ONE, (int) scale, false)) {
        return below;
      }
    }
  }
}
