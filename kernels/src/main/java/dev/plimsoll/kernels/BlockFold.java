package dev.plimsoll.kernels;

import dev.plimsoll.kernels.internal.Dyadic;
import dev.plimsoll.kernels.internal.Loops;
import java.util.Arrays;

/**
 * Adds masked lanes to {@link Moments} a block at a time. Each thread has its own.
 *
 * <p>The rows that count are first brought into a padded block, so the loops need no mask and no
 * tail. The block's largest exponent then fixes two cuts, between which every float is a pair of
 * integers.
 */
final class BlockFold {
  /** The integers have 52 bits, so this many of them add up within a long. */
  private static final int ROWS = 1024;

  private static final int FINE_CUT = 52;
  private static final int LARGEST_BOUND = 1020;
  private static final int SMALLEST_BOUND = -960;
  private static final ThreadLocal<BlockFold> LOCAL = ThreadLocal.withInitial(BlockFold::new);

  private final long[] xs = new long[ROWS];
  private final long[] ys = new long[ROWS];
  private final long[] products = new long[ROWS];
  private final long[] errors = new long[ROWS];
  private final long[] sums = new long[2];

  static void add(Loops loops, long[] x, long[] y, long[] mask, int rows, Moments into) {
    BlockFold fold = LOCAL.get();
    for (int from = 0; from < rows; from += ROWS) {
      fold.addBlock(loops, x, y, mask, from, Math.min(rows, from + ROWS), into);
    }
  }

  private void addBlock(
      Loops loops, long[] x, long[] y, long[] mask, int from, int to, Moments into) {
    int count = 0;
    for (int word = from >>> 6; word < Masks.words(to); word++) {
      count += Long.bitCount(Masks.word(mask, word, to));
    }
    if (count == 0 || into.isNaN()) {
      into.addCount(count, false);
      return;
    }
    Statistic statistic = into.statistic();
    boolean paired = statistic.isPaired();
    boolean multiplies = paired || statistic.needs(Moments.XX);
    boolean dense = 4 * count > 3 * (to - from);
    int length = gather(x, mask, from, to, dense, xs);
    int xBound = bound(loops, xs, length);
    int yBound = paired ? bound(loops, ys, gather(y, mask, from, to, dense, ys)) : xBound;
    if (!isSplittable(xBound, multiplies) || !isSplittable(yBound, multiplies)) {
      for (int row = Masks.next(mask, from, to); row >= 0; row = Masks.next(mask, row + 1, to)) {
        into.update(Double.longBitsToDouble(x[row]), Double.longBitsToDouble(y[row]), 1);
      }
      return;
    }
    into.addCount(count, true);
    boolean tiny = sum(loops, xs, length, xBound, into.sum(Moments.X));
    if (paired) {
      tiny |= sum(loops, ys, length, yBound, into.sum(Moments.Y));
      sumProducts(loops, xs, ys, length, xBound + yBound, tiny, into.sum(Moments.XY));
    }
    if (statistic.needs(Moments.XX)) {
      sumProducts(loops, xs, xs, length, 2 * xBound, tiny, into.sum(Moments.XX));
    }
    if (statistic.needs(Moments.YY)) {
      sumProducts(loops, ys, ys, length, 2 * yBound, tiny, into.sum(Moments.YY));
    }
  }

  /** Fills a block with the rows of the mask, and zeros, and returns its padded length. */
  private static int gather(
      long[] lanes, long[] mask, int from, int to, boolean dense, long[] block) {
    int length = 0;
    if (dense) {
      length = to - from;
      System.arraycopy(lanes, from, block, 0, length);
      for (int word = from >>> 6; word < Masks.words(to); word++) {
        for (long holes = ~mask[word]; holes != 0; holes &= holes - 1) {
          block[(word << 6) + Long.numberOfTrailingZeros(holes) - from] = 0;
        }
      }
    } else {
      for (int word = from >>> 6; word < Masks.words(to); word++) {
        for (long bits = Masks.word(mask, word, to); bits != 0; bits &= bits - 1) {
          block[length++] = lanes[(word << 6) + Long.numberOfTrailingZeros(bits)];
        }
      }
    }
    int padded = (length + Loops.PADDING - 1) & -Loops.PADDING;
    Arrays.fill(block, length, padded, 0);
    return padded;
  }

  /** Returns a power of two that no magnitude in the block reaches. */
  private static int bound(Loops loops, long[] block, int length) {
    return loops.largestExponent(block, length) - Double.MAX_EXPONENT + 1;
  }

  private static boolean isSplittable(int bound, boolean multiplies) {
    // A float with no bits below the fine cut must be zero or have exact products.
    return multiplies
        ? Math.abs(bound) <= Moments.EXACT_PRODUCT_EXPONENT - 2 * FINE_CUT
        : bound >= SMALLEST_BOUND && bound <= LARGEST_BOUND;
  }

  /** Adds a block to a sum, and returns whether it has a float too small for exact products. */
  private boolean sum(Loops loops, long[] block, int length, int bound, Dyadic sum) {
    double coarse = cut(bound + 1);
    double fine = cut(bound + 1 - FINE_CUT);
    boolean hasRest = loops.splitSum(block, length, coarse, fine, sums) != 0;
    sum.add(sums[0] - length * Double.doubleToRawLongBits(coarse), bound + 1 - 52);
    sum.add(sums[1] - length * Double.doubleToRawLongBits(fine), bound + 1 - FINE_CUT - 52);
    boolean tiny = false;
    for (int i = 0; hasRest && i < length; i++) {
      double value = Double.longBitsToDouble(block[i]);
      double rest = value - ((value + coarse) - coarse);
      rest -= (rest + fine) - fine;
      if (rest != 0) {
        sum.add(rest);
        tiny |= !Moments.hasExactProducts(value);
      }
    }
    return tiny;
  }

  private void sumProducts(
      Loops loops, long[] left, long[] right, int length, int bound, boolean tiny, Dyadic sum) {
    if (tiny) {
      for (int i = 0; i < length; i++) {
        sum.addProduct(Double.longBitsToDouble(left[i]), Double.longBitsToDouble(right[i]));
      }
      return;
    }
    loops.exactProducts(left, right, length, products, errors);
    sum(loops, products, length, bound, sum);
    sum(loops, errors, length, bound - 53, sum);
  }

  /**
   * Returns the middle of a binade: adding a small float to it leaves that float's upper bits in
   * the fraction.
   */
  private static double cut(int exponent) {
    return Double.longBitsToDouble((long) (exponent + Double.MAX_EXPONENT) << 52 | 1L << 51);
  }
}
