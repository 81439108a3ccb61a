package dev.plimsoll.kernels.internal.sum;

import dev.plimsoll.kernels.internal.Bitmaps;
import dev.plimsoll.kernels.internal.backend.KernelBackend;

/**
 * A padded block of floats, each a multiple of {@code 2^unit} and at most {@code 2^bound} in size.
 *
 * <p>Adding a float to a running total that starts at {@link #offset} is an error-free
 * transformation: it splits into a high part, which the total takes, and the rounding error. This
 * is ExtractVector of Rump, Ogita and Oishi ("Accurate Floating-Point Summation", 2008). If the
 * floats span at most {@link #SPLIT_BITS}, {@link #ROWS} of either part add up exactly in DOUBLE.
 */
public final class FloatBlock {
  private static final int ROW_BITS = 10;
  static final int ROWS = 1 << ROW_BITS;

  /**
   * The bits that the high part holds, and below those of both parts. The rest is headroom for
   * carries.
   */
  static final int UPPER_BITS = 52 - ROW_BITS;

  static final int SPLIT_BITS = UPPER_BITS + 53 - ROW_BITS;
  private static final int MAX_BOUND = Double.MAX_EXPONENT - ROW_BITS - 2;

  public final long[] lanes = new long[ROWS];
  private final long[] picked = new long[Bitmaps.words(ROWS)];
  public int length;
  public int bound;
  public int unit;

  /** Takes the rows of the mask alone, and pads them with 0.0. */
  void pick(FloatSource.Lanes source, long[] mask, int from, int to) {
    long[] values = source.lanes();
    int count = 0;
    for (int word = from >>> 6; word < Bitmaps.words(to); word++) {
      for (long bits = Bitmaps.word(mask, word, to); bits != 0; bits &= bits - 1) {
        lanes[count++] = values[(word << 6) + Long.numberOfTrailingZeros(bits)];
      }
    }
    int words = Bitmaps.words(count);
    measured(
        source.backend().copyMasked(lanes, Bitmaps.fill(picked, count, true), 0, words, lanes),
        words << 6);
  }

  /** Takes what {@link KernelBackend#copyMasked} returns. */
  void measured(long magnitudes, int rows) {
    boolean none = (int) magnitudes == -1;
    measured(
        none ? Double.MAX_EXPONENT : (int) magnitudes >>> 20,
        none ? Double.MAX_EXPONENT : (int) (magnitudes >>> 52),
        rows);
  }

  /** Takes the exponent fields of the smallest and the largest float that is not zero. */
  public void measured(int smallest, int largest, int rows) {
    describe(rows, largest - Double.MAX_EXPONENT + 1, smallest - Double.MAX_EXPONENT - 52);
  }

  void describe(int newLength, int newBound, int newUnit) {
    length = newLength;
    bound = newBound;
    unit = newUnit;
  }

  /**
   * Returns whether the floats, or with {@code power} 2 the parts of their products, are all normal
   * and well within DOUBLE.
   */
  boolean isModerate(int power) {
    return power * bound <= MAX_BOUND && power * unit >= Double.MIN_EXPONENT;
  }

  /**
   * Returns whether all {@code count} rows of the mask are -0.0. The block has 0.0 for the other
   * rows.
   */
  boolean isAllNegativeZero(int count) {
    if (!holdsOnlyZeros()) {
      return false;
    }
    int negative = 0;
    for (int row = 0; row < length; row++) {
      negative += (int) (lanes[row] >>> 63);
    }
    return negative == count;
  }

  /** Reads no further than the first value that is not zero. */
  boolean holdsOnlyZeros() {
    int row = 0;
    while (row < length
        && (lanes[row] | lanes[row + 1] | lanes[row + 2] | lanes[row + 3]) << 1 == 0) {
      row += 4;
    }
    return row == length;
  }

  boolean splits() {
    return bound - unit <= SPLIT_BITS;
  }

  /** Returns the middle of a binade that is so wide that no sum of the block leaves it. */
  double offset() {
    return Double.longBitsToDouble(
        (long) (bound + ROW_BITS + 1 + Double.MAX_EXPONENT) << 52 | 1L << 51);
  }
}
