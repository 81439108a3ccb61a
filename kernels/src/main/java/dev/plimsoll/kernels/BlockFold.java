package dev.plimsoll.kernels;

import dev.plimsoll.kernels.internal.Dyadic;
import dev.plimsoll.kernels.internal.Loops;
import dev.plimsoll.kernels.internal.OutOfLine;

/**
 * Adds masked lanes to {@link Moments} a block at a time. Each thread has its own.
 *
 * <p>The rows that count are first brought into a padded block, so the loops need no mask and no
 * tail. One pass finds the bits that the block's floats occupy. Added to a large enough offset,
 * each float then falls in two parts without error, and both parts add up exactly in plain DOUBLE
 * arithmetic.
 */
final class BlockFold {
  private static final int ROW_BITS = 10;
  private static final int ROWS = 1 << ROW_BITS;

  /**
   * How many bits the upper part takes, and both together; a sum's growth uses the rest of each.
   */
  private static final int UPPER_BITS = 52 - ROW_BITS;

  private static final int SPLIT_BITS = UPPER_BITS + 53 - ROW_BITS;

  private static final int MAX_BOUND = Double.MAX_EXPONENT - ROW_BITS - 2;
  private static final long FRACTION = (1L << 52) - 1;
  private static final int SMALLEST_UNIT = Double.MIN_EXPONENT - 52;
  private static final ThreadLocal<BlockFold> LOCAL = ThreadLocal.withInitial(BlockFold::new);

  private final Block xs = new Block();
  private final Block ys = new Block();
  private final Block products = new Block();
  private final Block errors = new Block();
  private final double[] sums = new double[2];

  /** One for each 32 exponents. A block adds less than 2^63 to each. */
  private final long[] bins = new long[65];

  /**
   * Floats that are multiples of two to the {@code unit}, and at most two to the {@code bound} in
   * size.
   */
  private static final class Block {
    final long[] lanes = new long[ROWS];
    final long[] picked = new long[Masks.words(ROWS)];
    int length;
    int bound;
    int unit;
    boolean onlyZeros;

    /** Takes the rows of the mask, among any number of zeros. */
    void gather(Loops loops, long[] source, long[] mask, int from, int to, boolean dense) {
      int words;
      long magnitudes;
      if (dense && (to & 63) == 0) {
        words = (to - from) >>> 6;
        magnitudes = loops.keep(source, mask, from >>> 6, words, lanes);
      } else {
        int count = pick(source, mask, from, to);
        words = Masks.words(count);
        magnitudes = loops.keep(lanes, Masks.fill(picked, count, true), 0, words, lanes);
      }
      onlyZeros = (int) magnitudes == -1;
      int largest = onlyZeros ? 0 : (int) (magnitudes >>> 52) - Double.MAX_EXPONENT;
      int smallest = onlyZeros ? 0 : ((int) magnitudes >>> 20) - Double.MAX_EXPONENT;
      describe(words << 6, largest + 1, smallest - 52);
    }

    void describe(int newLength, int newBound, int newUnit) {
      length = newLength;
      bound = newBound;
      unit = newUnit;
    }

    private int pick(long[] source, long[] mask, int from, int to) {
      int count = 0;
      for (int word = from >>> 6; word < Masks.words(to); word++) {
        for (long bits = Masks.word(mask, word, to); bits != 0; bits &= bits - 1) {
          lanes[count++] = source[(word << 6) + Long.numberOfTrailingZeros(bits)];
        }
      }
      return count;
    }

    /**
     * Returns whether the floats, or with {@code power} 2 their products, stay well within DOUBLE.
     */
    boolean splits(int power) {
      return power * bound <= MAX_BOUND && power * unit >= SMALLEST_UNIT;
    }

    /** Returns the middle of a binade that is so wide that no sum of the block leaves it. */
    double offset() {
      return Double.longBitsToDouble(
          (long) (bound + ROW_BITS + 1 + Double.MAX_EXPONENT) << 52 | 1L << 51);
    }
  }

  static void add(Loops loops, long[] x, long[] y, long[] mask, int rows, Moments into) {
    BlockFold fold = LOCAL.get();
    int from = 0;
    while (from < rows) {
      // A block is as many words as can be copied whole, or as many as fill it when picked from.
      int to = Math.min(rows, from + ROWS);
      int count = count(mask, from, to);
      boolean dense = 2 * count > to - from;
      while (!dense && to < rows && count <= ROWS - 64) {
        count += Long.bitCount(Masks.word(mask, to >>> 6, rows));
        to = Math.min(rows, to + 64);
      }
      if (count == 0 || into.isNaN() || fold.addBlock(loops, x, y, mask, from, to, dense, into)) {
        into.addCount(count, false);
      } else {
        addRows(x, y, mask, from, to, into);
      }
      from = to;
    }
  }

  private static int count(long[] mask, int from, int to) {
    int count = 0;
    for (int word = from >>> 6; word < Masks.words(to); word++) {
      count += Long.bitCount(Masks.word(mask, word, to));
    }
    return count;
  }

  private static void addRows(long[] x, long[] y, long[] mask, int from, int to, Moments into) {
    for (int row = Masks.next(mask, from, to); row >= 0; row = Masks.next(mask, row + 1, to)) {
      into.update(Double.longBitsToDouble(x[row]), Double.longBitsToDouble(y[row]), 1);
    }
  }

  /** Adds a block's sums, unless its floats are too extreme. */
  private boolean addBlock(
      Loops loops, long[] x, long[] y, long[] mask, int from, int to, boolean dense, Moments into) {
    Statistic statistic = into.statistic();
    boolean paired = statistic.isPaired();
    OutOfLine.run(() -> xs.gather(loops, x, mask, from, to, dense));
    if (paired) {
      OutOfLine.run(() -> ys.gather(loops, y, mask, from, to, dense));
    }
    if (!xs.splits(paired || statistic.needs(Moments.XX) ? 2 : 1) || (paired && !ys.splits(2))) {
      return false;
    }
    into.addCount(0, !xs.onlyZeros || hasPositiveZero(x, mask, from, to));
    if (statistic.needs(Moments.XX)) {
      sumProducts(loops, xs, xs, into.sum(Moments.XX));
    }
    if (statistic.needs(Moments.YY)) {
      sumProducts(loops, ys, ys, into.sum(Moments.YY));
    }
    if (paired) {
      sumProducts(loops, xs, ys, into.sum(Moments.XY));
      sum(loops, ys, into.sum(Moments.Y));
    }
    sum(loops, xs, into.sum(Moments.X));
    return true;
  }

  private static boolean hasPositiveZero(long[] x, long[] mask, int from, int to) {
    int row = Masks.next(mask, from, to);
    while (row >= 0 && x[row] != 0) {
      row = Masks.next(mask, row + 1, to);
    }
    return row >= 0;
  }

  private void sumProducts(Loops loops, Block left, Block right, Dyadic sum) {
    loops.exactProducts(left.lanes, right.lanes, left.length, products.lanes, errors.lanes);
    products.describe(left.length, left.bound + right.bound, left.unit + right.unit + 52);
    errors.describe(left.length, left.bound + right.bound - 54, left.unit + right.unit);
    sum(loops, products, sum);
    sum(loops, errors, sum);
  }

  /**
   * For floats that lie too far apart to split: each goes into the two integers that its exponent
   * picks.
   */
  private void sumByExponent(Block block, Dyadic sum) {
    for (int i = 0; i < block.length; i++) {
      long bits = block.lanes[i];
      int stored = (int) (bits >>> 52) & 0x7ff;
      // A subnormal has no leading one, and the scale of the smallest normal float.
      int isNormal = -stored >>> 31;
      int exponent = stored - isNormal;
      long significand =
          (((bits & FRACTION) | (long) isNormal << 52) ^ (bits >> 63)) - (bits >> 63);
      bins[exponent >>> 5] += (significand << (exponent & 31)) & 0xffff_ffffL;
      bins[(exponent >>> 5) + 1] += significand >> (32 - (exponent & 31));
    }
    for (int bin = 0; bin < bins.length; bin++) {
      sum.add(bins[bin], SMALLEST_UNIT + 32 * bin);
      bins[bin] = 0;
    }
  }

  private void sum(Loops loops, Block block, Dyadic sum) {
    OutOfLine.run(() -> addTo(sum, block, loops));
  }

  private void addTo(Dyadic sum, Block block, Loops loops) {
    if (block.bound - block.unit > SPLIT_BITS) {
      sumByExponent(block, sum);
      return;
    }
    loops.splitSum(block.lanes, block.length, block.offset(), sums);
    sum.add(sums[0]);
    sum.add(sums[1]);
  }
}
