package dev.plimsoll.kernels.internal;

import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Double.longBitsToDouble;

import dev.plimsoll.kernels.Arithmetic;
import dev.plimsoll.kernels.LaneOrder;

/**
 * The loops in plain Java. Comparisons use integer arithmetic, which no profile turns into a
 * branch.
 */
public final class ScalarLoops implements Loops {
  public static final ScalarLoops INSTANCE = new ScalarLoops();

  private ScalarLoops() {}

  @Override
  public void floatsBetween(long[] lanes, double low, double high, int words, long[] out) {
    long first = LaneOrder.FLOAT.rank(doubleToRawLongBits(low == 0 ? -0.0 : low));
    long last = LaneOrder.FLOAT.rank(doubleToRawLongBits(high == 0 ? 0.0 : high));
    between(lanes, Long.MAX_VALUE, first, last - first, words, out);
  }

  @Override
  public void integersBetween(long[] lanes, long low, long span, int words, long[] out) {
    between(lanes, 0, low, span, words, out);
  }

  private static void between(
      long[] lanes, long flipIfNegative, long low, long span, int words, long[] out) {
    for (int word = 0; word < words; word++) {
      long outside = 0;
      for (int bit = 63; bit >= 0; bit--) {
        long lane = lanes[(word << 6) + bit];
        outside = outside << 1 | below(span, (lane ^ (lane >> 63 & flipIfNegative)) - low);
      }
      out[word] = ~outside;
    }
  }

  @Override
  public void floatsLess(long[] left, long[] right, int words, long[] out) {
    for (int word = 0; word < words; word++) {
      long bits = 0;
      for (int bit = 63; bit >= 0; bit--) {
        bits =
            bits << 1
                | below(
                    unsignedKey(left[(word << 6) + bit]), unsignedKey(right[(word << 6) + bit]));
      }
      out[word] = bits;
    }
  }

  @Override
  public void floatsEqual(long[] left, long[] right, int words, long[] out) {
    for (int word = 0; word < words; word++) {
      long bits = 0;
      for (int bit = 63; bit >= 0; bit--) {
        bits =
            bits << 1
                | same(unsignedKey(left[(word << 6) + bit]), unsignedKey(right[(word << 6) + bit]));
      }
      out[word] = bits;
    }
  }

  @Override
  public void integersLess(long[] left, long[] right, long bias, int words, long[] out) {
    long flip = bias ^ Long.MIN_VALUE;
    for (int word = 0; word < words; word++) {
      long bits = 0;
      for (int bit = 63; bit >= 0; bit--) {
        bits = bits << 1 | below(left[(word << 6) + bit] ^ flip, right[(word << 6) + bit] ^ flip);
      }
      out[word] = bits;
    }
  }

  @Override
  public void integersEqual(long[] left, long[] right, int words, long[] out) {
    for (int word = 0; word < words; word++) {
      long bits = 0;
      for (int bit = 63; bit >= 0; bit--) {
        bits = bits << 1 | same(left[(word << 6) + bit], right[(word << 6) + bit]);
      }
      out[word] = bits;
    }
  }

  @Override
  public void arithmetic(Arithmetic op, long[] left, long[] right, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] =
          Double.doubleToLongBits(op.apply(longBitsToDouble(left[i]), longBitsToDouble(right[i])));
    }
  }

  @Override
  public int largestExponent(long[] lanes, int count) {
    int even = 0;
    int odd = 0;
    for (int i = 0; i < count; i += 2) {
      even = Math.max(even, (int) (lanes[i] << 1 >>> 53));
      odd = Math.max(odd, (int) (lanes[i + 1] << 1 >>> 53));
    }
    return Math.max(even, odd);
  }

  @Override
  public long splitSum(long[] lanes, int count, double coarse, double fine, long[] sums) {
    long upperSum = 0;
    long lowerSum = 0;
    long left = 0;
    for (int i = 0; i < count; i++) {
      double value = longBitsToDouble(lanes[i]);
      double upper = value + coarse;
      double rest = value - (upper - coarse);
      double lower = rest + fine;
      upperSum += doubleToRawLongBits(upper);
      lowerSum += doubleToRawLongBits(lower);
      left |= doubleToRawLongBits(rest - (lower - fine));
    }
    sums[0] = upperSum;
    sums[1] = lowerSum;
    return left << 1;
  }

  @Override
  public void exactProducts(long[] left, long[] right, int count, long[] products, long[] errors) {
    for (int i = 0; i < count; i++) {
      double x = longBitsToDouble(left[i]);
      double y = longBitsToDouble(right[i]);
      products[i] = doubleToRawLongBits(x * y);
      errors[i] = doubleToRawLongBits(Math.fma(x, y, -(x * y)));
    }
  }

  /**
   * Orders floats as {@link LaneOrder#key} does, when read without a sign. Every NaN is all ones.
   */
  private static long unsignedKey(long lane) {
    long sign = lane >> 63;
    return ((lane ^ (sign | Long.MIN_VALUE)) - sign)
        | ((LaneOrder.INFINITY - (lane & Long.MAX_VALUE)) >> 63);
  }

  private static long below(long left, long right) {
    return (long) Long.compareUnsigned(left, right) >>> 63;
  }

  private static long same(long left, long right) {
    return (long) Long.numberOfLeadingZeros(left ^ right) >>> 6;
  }
}
