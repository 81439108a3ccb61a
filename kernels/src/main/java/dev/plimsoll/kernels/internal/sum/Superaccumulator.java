package dev.plimsoll.kernels.internal.sum;

import dev.plimsoll.kernels.internal.DoubleBits;
import java.math.BigInteger;
import java.util.Arrays;

/**
 * A superaccumulator: a mutable fixed-point number wide enough to hold any sum of floats, or of
 * their products, exactly.
 *
 * <p>It has 32-bit digits in 64-bit words, so additions need not carry (the small superaccumulator
 * of Neal, arXiv 1505.05571), and holds only the digits that have been touched.
 */
public final class Superaccumulator {
  private static final long DIGIT = 0xffff_ffffL;
  private static final int ADDITIONS_BETWEEN_CARRIES = 1 << 29;
  private static final int ESTIMATED_DIGITS = 4;
  private static final long[] NO_DIGITS = {};

  private long[] digits = NO_DIGITS;

  /** The place of {@code digits[0]}; the digit at place p is worth 2^(32p). */
  private int origin;

  /** The places in use are those from {@code low} up to, but not including, {@code high}. */
  private int low;

  private int high;
  private int additions;

  public void clear() {
    Arrays.fill(digits, low - origin, high - origin, 0);
    low = high = origin;
    additions = 0;
  }

  /** Adds {@code value * 2^exponent}. */
  public void add(long value, int exponent) {
    if (value == 0) {
      return;
    }
    int place = exponent >> 5;
    int shift = exponent & 31;
    cover(place, place + 3);
    int at = place - origin;
    digits[at] += (value << shift) & DIGIT;
    digits[at + 1] += (value << shift) >>> 32;
    digits[at + 2] += value >> 1 >> (63 - shift);
    if (++additions == ADDITIONS_BETWEEN_CARRIES) {
      carry();
    }
  }

  /** Adds a 128-bit integer times {@code 2^exponent}. */
  public void add(long upper, long lower, int exponent) {
    add(lower, exponent);
    add(upper, exponent + 64);
    add(lower >>> 63, exponent + 64);
  }

  /** Adds a finite float. */
  public void add(double value) {
    add(significand(value), exponent(value));
  }

  /** Adds another number, which is only read. */
  public void add(Superaccumulator other) {
    for (int place = other.low; place < other.high; place++) {
      add(other.digit(place), 32 * place);
    }
  }

  /** Adds {@code value * 2^exponent}. */
  public void add(BigInteger value, int exponent) {
    for (int bit = 0; bit <= value.bitLength(); bit += 32) {
      long rest = value.shiftRight(bit).longValue();
      add(bit + 32 > value.bitLength() ? rest : rest & DIGIT, exponent + bit);
    }
  }

  /** Adds the exact product of two finite floats. */
  public void addProduct(double left, double right) {
    long x = significand(left);
    long y = significand(right);
    add(Math.multiplyHigh(x, y), x * y, exponent(left) + exponent(right));
  }

  /**
   * Adds the product of two other numbers, times a sign. This propagates their carries, so it
   * writes to them.
   */
  public void addProduct(Superaccumulator left, Superaccumulator right, int sign) {
    left.carry();
    right.carry();
    for (int i = left.low; i < left.high; i++) {
      for (int j = right.low; j < right.high; j++) {
        add(sign * left.digit(i) * right.digit(j), 32 * (i + j));
      }
    }
  }

  /** Returns the sign. This propagates carries, so it is a write. */
  public int signum() {
    carry();
    return low == high ? 0 : Long.signum(digit(high - 1));
  }

  /** Returns the leading digits as an estimate. This propagates carries, so it is a write. */
  public Estimate estimate() {
    carry();

    Estimate total = Estimate.sum(0, 0, Math.scalb(1.0, 32 * (high - ESTIMATED_DIGITS)));
    for (int place = Math.max(low, high - ESTIMATED_DIGITS); place < high; place++) {
      total = total.plus(Estimate.of(Math.scalb((double) digit(place), 32 * place)));
    }
    return total;
  }

  /** Returns the integer that gives this number when multiplied by two to the {@link #scale}. */
  public BigInteger unscaled() {
    BigInteger value = BigInteger.ZERO;
    for (int place = high - 1; place >= low; place--) {
      value = value.shiftLeft(32).add(BigInteger.valueOf(digit(place)));
    }
    return value;
  }

  public int scale() {
    return 32 * low;
  }

  public long retainedBytes() {
    return 48 + 8L * digits.length;
  }

  /**
   * Divides by two positive integers, takes the square root if asked to, and rounds once, ties to
   * even. The number is used up: clear it before adding again.
   */
  public double roundQuotient(long divisor, long secondDivisor, boolean root) {
    if ((divisor | secondDivisor) > Integer.MAX_VALUE) {
      return roundRatio(
          unscaled(),
          BigInteger.valueOf(divisor).multiply(BigInteger.valueOf(secondDivisor)),
          scale(),
          root);
    }
    int sign = signum();
    if (sign == 0) {
      return 0;
    }
    toMagnitude(sign);
    long both = divisor * secondDivisor;
    int needed = (root ? 112 : 62) + 64 - Long.numberOfLeadingZeros(both);
    cover((topBit() - needed) >> 5, high);
    boolean inexact = both <= Integer.MAX_VALUE ? divide(both) : divide(divisor);
    inexact |= both > Integer.MAX_VALUE && divide(secondDivisor);
    return sign * roundMagnitude(inexact, root);
  }

  /**
   * Like {@link #roundQuotient} with one divisor, but the number keeps its value. It gives NaN if
   * the number needs more than 128 bits, as few sums of measurements do.
   */
  public double tryRoundQuotient(long divisor) {
    if (high - low > 4) {
      carry();
    }
    long top = digitOrZero(low + 3);
    if (high - low > 4 || Math.abs(top) >= 1 << 30 || divisor > Integer.MAX_VALUE) {
      return Double.NaN;
    }
    long second = digitOrZero(low + 1) + (digitOrZero(low) >> 32);
    long lower = second << 32 | (digitOrZero(low) & DIGIT);
    long upper = (top << 32) + digitOrZero(low + 2) + (second >> 32);
    if ((upper | lower) == 0) {
      return 0;
    }
    long sign = upper >> 63;
    upper = (upper ^ sign) + (lower == 0 ? -sign : 0);
    lower = (lower ^ sign) - sign;
    return (sign | 1) * roundWide(upper, lower, scale(), divisor);
  }

  /** Rounds a positive 128-bit integer times {@code 2^exponent / divisor}. */
  private static double roundWide(long upper, long lower, int exponent, long divisor) {
    int zeros =
        upper == 0 ? 64 + Long.numberOfLeadingZeros(lower) : Long.numberOfLeadingZeros(upper);
    long first = upper == 0 ? lower << zeros : upper << zeros | lower >>> 1 >>> (63 - zeros);
    long rest = upper == 0 ? 0 : lower << zeros;
    // Long division in two steps: the leading 60 bits, then enough more for a quotient that long.
    int more = 63 - Long.numberOfLeadingZeros(divisor);
    long next = first << 60 | rest >>> 4;
    long quotient = (first >>> 4) / divisor;
    long dividend = ((first >>> 4) - quotient * divisor) << more | next >>> 1 >>> (63 - more);
    long tail = dividend / divisor;
    long dropped = (dividend - tail * divisor) | next << more | (rest & 15);
    return round(quotient << more | tail | (dropped == 0 ? 0 : 1), exponent + 68 - zeros - more);
  }

  /**
   * Rounds {@code numerator / denominator * 2^exponent}, or its square root. The denominator is
   * positive.
   */
  public static double roundRatio(
      BigInteger numerator, BigInteger denominator, int exponent, boolean root) {
    if (numerator.signum() == 0) {
      return 0;
    }
    int shift = Math.max(0, 114 + denominator.bitLength() - numerator.bitLength());
    BigInteger[] parts = numerator.abs().shiftLeft(shift).divideAndRemainder(denominator);
    Superaccumulator quotient = new Superaccumulator();
    quotient.add(parts[0], exponent - shift);
    quotient.toMagnitude(1);
    return numerator.signum() * quotient.roundMagnitude(parts[1].signum() != 0, root);
  }

  /** Rounds unsigned digits, below which there is a little more if {@code inexact}. */
  private double roundMagnitude(boolean inexact, boolean root) {
    if (!root) {
      int from = topBit() - 60;
      return round(bitsFrom(from) | (inexact || anyBelow(from) ? 1 : 0), from);
    }
    // 109 or 110 bits have a root of 55. Math.sqrt gets close enough that the remainder fits a
    // long.
    int from = (topBit() - 109) & -2;
    long estimate = (long) Math.sqrt(bitsFrom(from + 48) * 0x1p48);
    long remainder = bitsFrom(from) - estimate * estimate;
    while (remainder < 0) {
      remainder += 2 * --estimate + 1;
    }
    while (remainder > 2 * estimate) {
      remainder -= 2 * estimate++ + 1;
    }
    return round(
        2 * estimate + (inexact || remainder != 0 || anyBelow(from) ? 1 : 0), from / 2 - 1);
  }

  /** Rounds {@code bits * 2^exponent}, of 56 to 60 bits, the lowest of which is a sticky bit. */
  private static double round(long bits, int exponent) {
    int dropped = Math.max(11 - Long.numberOfLeadingZeros(bits), -1074 - exponent);
    if (dropped > 61) {
      return 0;
    }
    long kept = (bits + (1L << (dropped - 1)) - 1 + (bits >>> dropped & 1)) >>> dropped;
    long field = (long) exponent + dropped + 1074;
    return field >= 2046 ? Double.POSITIVE_INFINITY : Double.longBitsToDouble((field << 52) + kept);
  }

  /** Divides unsigned digits in place, and returns whether there was a remainder. */
  private boolean divide(long divisor) {
    long remainder = 0;
    for (int at = high - 1 - origin; divisor > 1 && at >= low - origin; at--) {
      long dividend = remainder << 32 | digits[at];
      digits[at] = dividend / divisor;
      remainder = dividend - digits[at] * divisor;
    }
    return remainder != 0;
  }

  /** Returns the position just above the highest set bit of unsigned digits. */
  private int topBit() {
    while (digit(high - 1) == 0) {
      high--;
    }
    return 32 * high + 32 - Long.numberOfLeadingZeros(digit(high - 1));
  }

  private long bitsFrom(int position) {
    int place = position >> 5;
    int shift = position & 31;
    return (digitOrZero(place) | digitOrZero(place + 1) << 32) >>> shift
        | digitOrZero(place + 2) << 1 << (63 - shift);
  }

  private boolean anyBelow(int position) {
    long any = digitOrZero(position >> 5) & ((1L << (position & 31)) - 1);
    for (int place = low; place < position >> 5; place++) {
      any |= digit(place);
    }
    return any != 0;
  }

  /** Turns the digits into the unsigned ones of the absolute value. */
  private void toMagnitude(int sign) {
    long carried = 0;
    for (int at = low - origin; at < high - origin; at++) {
      carried += sign * digits[at];
      digits[at] = carried & DIGIT;
      carried >>= 32;
    }
  }

  /** Brings every digit into the range of an int, and drops zeros from both ends. */
  private void carry() {
    long carried = 0;
    for (int place = low; place < high || carried != 0; place++) {
      cover(place, place + 1);
      carried += digit(place);
      digits[place - origin] = (int) carried;
      carried = (carried - (int) carried) >> 32;
    }
    while (low < high && digit(high - 1) == 0) {
      high--;
    }
    while (low < high && digit(low) == 0) {
      low++;
    }
    additions = 0;
  }

  private long digit(int place) {
    return digits[place - origin];
  }

  private long digitOrZero(int place) {
    return place >= low && place < high ? digit(place) : 0;
  }

  private void cover(int from, int to) {
    if (from < low || to > high) {
      extend(from, to);
    }
  }

  private void extend(int from, int to) {
    if (low == high) {
      low = high = from;
      origin = from - digits.length / 2;
    }
    int first = Math.min(low, from);
    int end = Math.max(high, to);
    if (first < origin || end > origin + digits.length) {
      int spare = (end - first + 1) / 2;
      long[] grown = new long[end - first + 2 * spare];
      System.arraycopy(digits, low - origin, grown, low - first + spare, high - low);
      digits = grown;
      origin = first - spare;
    }
    low = first;
    high = end;
  }

  private static long significand(double value) {
    long bits = Double.doubleToRawLongBits(value);
    long magnitude = (bits & ((1L << 52) - 1)) | ((bits & DoubleBits.INFINITY) == 0 ? 0 : 1L << 52);
    return (magnitude ^ (bits >> 63)) - (bits >> 63);
  }

  private static int exponent(double value) {
    return Math.max(Math.getExponent(value), Double.MIN_EXPONENT) - 52;
  }
}
