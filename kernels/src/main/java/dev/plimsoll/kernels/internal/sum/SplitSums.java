package dev.plimsoll.kernels.internal.sum;

import dev.plimsoll.kernels.internal.DoubleBits;

/**
 * Sums of floats by error-free extraction, as in a {@link FloatBlock}. A group has a count, a total
 * that starts at a large offset, and the total of what that one drops. The last starts at -0.0, and
 * stays so only while every value is -0.0.
 */
final class SplitSums extends ScaledSums {
  private static final int ROW_BITS = 13;

  /** The two totals hold this many bits more than one float has. */
  static final int EXPONENTS = (52 - ROW_BITS) + (53 - ROW_BITS) - 52;

  private static final int WORDS = 3;

  private Scale scale = Scale.of(0, EXPONENTS);
  private double offset;

  SplitSums(DoubleDoubleSums target) {
    super(target, (1 << ROW_BITS) - STEP);
  }

  @Override
  long[] rescale(GroupedRows rows, int sampled) {
    scale = Scale.covering(rows.xs, sampled, EXPONENTS, 1);
    offset = Math.scalb(1.5, scale.bound() + ROW_BITS + 1);
    return new long[] {0, Double.doubleToRawLongBits(offset), DoubleBits.NEGATIVE_ZERO};
  }

  @Override
  boolean covers(int smallest, int largest) {
    return scale.covers(smallest, largest);
  }

  @Override
  int add(GroupedRows rows, boolean covered, int from, int to, int listed) {
    if (!covered) {
      return addFitting(rows.groups, rows.xs, from, to, rows.listed, listed);
    }
    bitsOfCounts = addAll(rows.groups, rows.xs, from, to, totals);
    return listed;
  }

  private static long addAll(int[] groups, long[] xs, int from, int to, long[] words) {
    long counts = 0;
    for (int row = from; row < to; row++) {
      counts |= split(xs[row], words, groups[row] * WORDS);
    }
    return counts;
  }

  private int addFitting(int[] groups, long[] xs, int from, int to, int[] refused, int listed) {
    long[] words = totals;
    long least = scale.least();
    long most = scale.most();
    long counts = 0;
    int next = listed;
    for (int row = from; row < to; row++) {
      long x = xs[row];
      // Unlike an integer, a split sum keeps the sign of a zero.
      if (Scale.fits(x & Long.MAX_VALUE, least, most)) {
        counts |= split(x, words, groups[row] * WORDS);
      } else {
        refused[next++] = row;
      }
    }
    bitsOfCounts = counts;
    return next;
  }

  /** Returns the new count. */
  private static long split(long lane, long[] words, int at) {
    double dropped = Double.longBitsToDouble(words[at + 2]);
    long count = words[at] + 1;
    double total = Double.longBitsToDouble(words[at + 1]);
    double value = Double.longBitsToDouble(lane);
    double next = total + value;
    words[at] = count;
    words[at + 1] = Double.doubleToRawLongBits(next);
    words[at + 2] = Double.doubleToRawLongBits(dropped + (value - (next - total)));
    return count;
  }

  @Override
  void drain(int at, int group) {
    double taken = Double.longBitsToDouble(totals[at + 1]) - offset;
    if (taken != 0) {
      target.accumulate(group, 0, taken);
    }
    target.accumulate(group, 0, Double.longBitsToDouble(totals[at + 2]));
  }
}
