package dev.plimsoll.kernels.internal.backend;

import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Double.longBitsToDouble;

import dev.plimsoll.kernels.internal.Bitmaps;
import dev.plimsoll.kernels.internal.ByteArrays;
import dev.plimsoll.kernels.internal.CodeGroups;
import dev.plimsoll.kernels.internal.DecimalUnit;
import dev.plimsoll.kernels.internal.DoubleBits;
import dev.plimsoll.kernels.internal.SequentialPacking;

/**
 * The kernels in plain Java. Comparisons use integer arithmetic, which the JIT compiler never turns
 * into a branch.
 */
public final class ScalarBackend implements KernelBackend {

  public static final ScalarBackend INSTANCE = new ScalarBackend();

  private ScalarBackend() {}

  @Override
  public void floatsBetween(long[] lanes, double low, double high, int words, long[] out) {
    long first = rank(low == 0 ? -0.0 : low);
    long last = rank(high == 0 ? 0.0 : high);
    between(lanes, Long.MAX_VALUE, first, last - first, words, out);
  }

  @Override
  public void floatsUpTo(long[] lanes, double high, int words, long[] out) {
    floatsBetween(lanes, Double.NEGATIVE_INFINITY, high, words, out);
  }

  @Override
  public void integersBetween(long[] lanes, long low, long span, int words, long[] out) {
    between(lanes, 0, low, span, words, out);
  }

  /** Maps a bound as {@link #between} maps each float. */
  private static long rank(double number) {
    long bits = doubleToRawLongBits(number);
    return bits ^ (bits >> 63 & Long.MAX_VALUE);
  }

  private static void between(
      long[] lanes, long flipIfNegative, long low, long span, int words, long[] out) {
    // The test below takes at most half of all values, so a wider range goes by its complement.
    boolean wide = span < 0;
    long first = wide ? low + span + 1 : low;
    long last = wide ? ~span - 1 : span;
    for (int word = 0; word < words; word++) {
      long outside = 0;
      for (int row = (word << 6) + 62; row >= word << 6; row -= 2) {
        long even = (lanes[row] ^ (lanes[row] >> 63 & flipIfNegative)) - first;
        long odd = (lanes[row + 1] ^ (lanes[row + 1] >> 63 & flipIfNegative)) - first;
        outside = outside << 2 | (odd | (last - odd)) >>> 63 << 1 | (even | (last - even)) >>> 63;
      }
      out[word] = wide ? outside : ~outside;
    }
  }

  @Override
  public boolean unpackCodeGroups(
      byte[] source, int offset, int width, int last, int groups, int[] out, int at) {
    return SequentialPacking.unpackCodes(
        source,
        (long) offset * Byte.SIZE,
        width,
        last,
        out,
        at,
        at + groups * SequentialPacking.GROUP);
  }

  @Override
  public void scaleIntegers(long[] values, int from, int words, DecimalUnit unit) {
    for (int i = from; i < from + 64 * words; i++) {
      values[i] = unit.times(values[i]);
    }
  }

  @Override
  public void floatsLess(long[] left, long[] right, int words, long[] out) {
    for (int word = 0; word < words; word++) {
      long bits = 0;
      for (int row = (word << 6) + 63; row >= word << 6; row--) {
        // The difference is negative just where two numbers are in order: adding 0.0 turns a
        // difference of -0.0 into 0.0, and doubleToLongBits clears the sign of a NaN.
        long less =
            Double.doubleToLongBits(
                longBitsToDouble(left[row]) - longBitsToDouble(right[row]) + 0.0);
        long leftIsNaN = DoubleBits.INFINITY - (left[row] & Long.MAX_VALUE);
        long rightIsNaN = DoubleBits.INFINITY - (right[row] & Long.MAX_VALUE);
        bits = bits << 1 | (less | (rightIsNaN & ~leftIsNaN)) >>> 63;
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
  public void add(long[] left, long[] right, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = Double.doubleToLongBits(longBitsToDouble(left[i]) + longBitsToDouble(right[i]));
    }
  }

  @Override
  public void subtract(long[] left, long[] right, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = Double.doubleToLongBits(longBitsToDouble(left[i]) - longBitsToDouble(right[i]));
    }
  }

  @Override
  public void multiply(long[] left, long[] right, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = Double.doubleToLongBits(longBitsToDouble(left[i]) * longBitsToDouble(right[i]));
    }
  }

  @Override
  public void divide(long[] left, long[] right, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = Double.doubleToLongBits(longBitsToDouble(left[i]) / longBitsToDouble(right[i]));
    }
  }

  @Override
  public void roundToFloats(long[] lanes, int count) {
    for (int i = 0; i < count; i++) {
      lanes[i] = doubleToRawLongBits((float) longBitsToDouble(lanes[i]));
    }
  }

  @Override
  public long copyMasked(long[] lanes, long[] mask, int firstWord, int words, long[] out) {
    Bitmaps.copyMasked(lanes, mask, firstWord, words, out);
    long largest = 0;
    long smallest = Long.MAX_VALUE;
    for (int i = 0; i < words << 6; i++) {
      long magnitude = out[i] & Long.MAX_VALUE;
      // The bounds seldom move, so a branch is quicker than waiting for a maximum and a minimum.
      if (magnitude > largest || magnitude + Long.MAX_VALUE < smallest) {
        largest = Math.max(largest, magnitude);
        smallest = Math.min(smallest, magnitude + Long.MAX_VALUE);
      }
    }
    return largest >>> 32 << 32 | (smallest ^ Long.MIN_VALUE) >>> 32;
  }

  @Override
  public void splitSum(long[] lanes, int count, double offset, double[] sums) {
    // Two running totals, since each addition waits for the one before it.
    double even = offset;
    double odd = offset;
    double dropped = 0;
    for (int i = 0; i < count; i += 2) {
      double first = longBitsToDouble(lanes[i]);
      double second = longBitsToDouble(lanes[i + 1]);
      double nextEven = even + first;
      double nextOdd = odd + second;
      dropped += (first - (nextEven - even)) + (second - (nextOdd - odd));
      even = nextEven;
      odd = nextOdd;
    }
    sums[0] = (even - offset) + (odd - offset);
    sums[1] = dropped;
  }

  @Override
  public double extractHighParts(long[] lanes, int count, double offset) {
    double total = offset;
    for (int i = 0; i < count; i++) {
      double value = longBitsToDouble(lanes[i]);
      double next = total + value;
      lanes[i] = doubleToRawLongBits(value - (next - total));
      total = next;
    }
    return total - offset;
  }

  @Override
  public void blend(long[] mask, long[] set, long[] clear, int words, long[] out) {
    for (int word = 0; word < words; word++) {
      blend(mask[word], set, clear, word << 6, out);
    }
  }

  private static void blend(long word, long[] set, long[] clear, int first, long[] out) {
    long bits = word;
    for (int row = first + 63; row >= first; row--, bits <<= 1) {
      out[row] = clear[row] ^ ((clear[row] ^ set[row]) & (bits >> 63));
    }
  }

  @Override
  public void changeSign(long[] lanes, long kept, long flipped, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = Double.doubleToLongBits(longBitsToDouble((lanes[i] & kept) ^ flipped));
    }
  }

  @Override
  public float widen(float[] floats, int count, long[] lanes, int at) {
    float probe = 0;
    for (int i = 0; i < count; i += 2) {
      lanes[at + i] = doubleToRawLongBits(floats[i]);
      lanes[at + i + 1] = doubleToRawLongBits(floats[i + 1]);
      probe += floats[i] + floats[i + 1];
    }
    return probe;
  }

  @Override
  public void splitProducts(
      long[] left,
      long[] right,
      int count,
      double productOffset,
      double errorOffset,
      double[] sums) {
    double products = productOffset;
    double errors = errorOffset;
    double droppedOfProducts = 0;
    double droppedOfErrors = 0;
    for (int i = 0; i < count; i++) {
      double x = longBitsToDouble(left[i]);
      double y = longBitsToDouble(right[i]);
      double product = x * y;
      double error = Math.fma(x, y, -product);
      droppedOfProducts += product - ((products + product) - products);
      droppedOfErrors += error - ((errors + error) - errors);
      products += product;
      errors += error;
    }
    sums[0] = products - productOffset;
    sums[1] = droppedOfProducts;
    sums[2] = errors - errorOffset;
    sums[3] = droppedOfErrors;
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

  /** Orders floats as LaneOrder's key does, when read without a sign. Every NaN is all ones. */
  private static long unsignedKey(long lane) {
    long sign = lane >> 63;
    return ((lane ^ (sign | Long.MIN_VALUE)) - sign)
        | ((DoubleBits.INFINITY - (lane & Long.MAX_VALUE)) >> 63);
  }

  private static long below(long left, long right) {
    return ((~left & right) | (~(left ^ right) & (left - right))) >>> 63;
  }

  private static long same(long left, long right) {
    return (long) Long.numberOfLeadingZeros(left ^ right) >>> 6;
  }

  @Override
  public void sumSquaredDifferences(
      long[] left,
      int[] leftAt,
      long[] right,
      int[] rightAt,
      int pairs,
      int count,
      double[] partials) {
    sumTerms(true, left, leftAt, right, rightAt, pairs, count, partials);
  }

  @Override
  public void sumProducts(
      long[] left,
      int[] leftAt,
      long[] right,
      int[] rightAt,
      int pairs,
      int count,
      double[] partials) {
    sumTerms(false, left, leftAt, right, rightAt, pairs, count, partials);
  }

  private static void sumTerms(
      boolean differences,
      long[] left,
      int[] leftAt,
      long[] right,
      int[] rightAt,
      int pairs,
      int count,
      double[] partials) {
    for (int part = 0; part < pairs * PARTIAL_SUMS; part++) {
      int leftStart = leftAt[part / PARTIAL_SUMS];
      int rightStart = rightAt[part / PARTIAL_SUMS];
      double sum = 0;
      for (int i = part % PARTIAL_SUMS; i < count; i += PARTIAL_SUMS) {
        double x = longBitsToDouble(left[leftStart + i]);
        double y = longBitsToDouble(right[rightStart + i]);
        sum += differences ? (x - y) * (x - y) : x * y;
      }
      partials[part] = sum;
    }
  }

  @Override
  public void groupDots(byte[] groups, int count, short[] levels, short[] scratch, int[] out) {
    CodeGroups.dots(groups, count, levels, out);
  }

  @Override
  public void groupEstimates(
      byte[] groups, int quads, int count, int[] dots, int offset, float[] factors, float[] out) {
    CodeGroups.estimates(groups, quads, count, dots, offset, factors, out);
  }

  @Override
  public void markPart(byte[] text, int from, byte[] part, int blocks, long[] out) {
    long ones = 0x0101_0101_0101_0101L;
    int middle = part.length / 2;
    int last = part.length - 1;
    long firsts = (part[0] & 0xff) * ones;
    long middles = (part[middle] & 0xff) * ones;
    long lasts = (part[last] & 0xff) * ones;
    for (int block = 0; block < blocks; block++) {
      long hits = 0;
      for (int step = 0; step < 64; step += Long.BYTES) {
        int at = from + (block << 6) + step;
        long differences =
            (ByteArrays.getLong(text, at) ^ firsts)
                | (ByteArrays.getLong(text, at + middle) ^ middles)
                | (ByteArrays.getLong(text, at + last) ^ lasts);
        hits |= (differences - ones) & ~differences;
      }
      out[block >>> 6] |= (long) Long.signum((hits >>> 7) & ones) << block;
    }
  }

  @Override
  public int signedDot(
      byte[] left, byte[] right, int at, long[] selected, long[] negative, int words) {
    int sum = 0;
    for (int word = 0; word < words; word++) {
      sum +=
          dot(left, right, at + (word << 6), selected[word] & ~negative[word])
              - dot(left, right, at + (word << 6), selected[word] & negative[word]);
    }
    return sum;
  }

  private static int dot(byte[] left, byte[] right, int at, long rows) {
    int sum = 0;
    for (long bits = rows; bits != 0; bits &= bits - 1) {
      int row = at + Long.numberOfTrailingZeros(bits);
      sum += Byte.toUnsignedInt(left[row]) * Byte.toUnsignedInt(right[row]);
    }
    return sum;
  }
}
