package dev.plimsoll.kernels.internal.sum;

/**
 * Sums of floats and of their products, as integers. On a scale of a few exponents a float is an
 * integer of 63 bits, and a product one of 126.
 *
 * <p>No carry is passed on. Each word adds the term's bits from some place up, and wraps around.
 * The next word tells what it has lost, as long as a group has under {@code 2^ROW_BITS} rows.
 */
final class FixedPointSums extends ScaledSums {
  static final int EXPONENTS = 63 - 52;
  private static final int ROW_BITS = 21;

  /** The places of a term's words are this far apart. */
  private static final int LIMB_BITS = 42;

  private static final long LIMB = (1L << LIMB_BITS) - 1;

  /** How a value's floats become integers. */
  private record Units(long least, long most, double factor, double unit) {
    static final Units NONE = new Units(0, 0, 1, 1);

    static Units covering(long[] lanes, int count) {
      Scale scale = Scale.covering(lanes, count, EXPONENTS, 2);
      double factor = Math.scalb(1.0, 63 - scale.bound());
      return new Units(scale.least(), scale.most(), factor, 1 / factor);
    }

    boolean fits(long lane) {
      return Scale.fits(lane, least, most);
    }

    long of(long lane) {
      return (long) (Double.longBitsToDouble(lane) * factor);
    }
  }

  private final SumSet set;
  private Units xUnits = Units.NONE;
  private Units yUnits = Units.NONE;

  /**
   * Whether both values have only their upper limb, as small whole numbers do. Each of the five
   * sums then takes one word. Otherwise a sum of values takes two, and one of products three.
   */
  private boolean coarse;

  FixedPointSums(DoubleDoubleSums target, SumSet set) {
    super(target, 1 << (ROW_BITS - 1));
    this.set = set;
  }

  @Override
  long[] rescale(GroupedRows rows, int sampled) {
    xUnits = Units.covering(rows.xs, sampled);
    yUnits = set.isPaired() ? Units.covering(rows.ys, sampled) : xUnits;
    long bits = 0;
    for (int row = 0; row < sampled; row++) {
      bits |= xUnits.fits(rows.xs[row]) ? xUnits.of(rows.xs[row]) : 0;
      bits |= yUnits.fits(rows.ys[row]) ? yUnits.of(rows.ys[row]) : 0;
    }
    coarse = set.isPaired() && (bits & LIMB) == 0;
    return new long[coarse || set == SumSet.SQUARES ? 5 : set == SumSet.CROSS ? 7 : 13];
  }

  @Override
  boolean covers(int smallest, int largest) {
    return false;
  }

  @Override
  int add(GroupedRows rows, boolean covered, int from, int to, int listed) {
    if (coarse) {
      return addCoarse(rows, from, to, listed);
    }
    return switch (set) {
      case LINEAR, SQUARES -> addSquares(rows, from, to, listed);
      case CROSS -> addProducts(rows, from, to, listed);
      case ALL -> addAll(rows, from, to, listed);
    };
  }

  private int addSquares(GroupedRows rows, int from, int to, int listed) {
    int[] groups = rows.groups;
    long[] xs = rows.xs;
    long[] words = totals;
    Units x = xUnits;
    long counts = 0;
    int next = listed;
    for (int row = from; row < to; row++) {
      long left = x.of(xs[row]);
      if (x.fits(xs[row])) {
        int at = groups[row] * 5;
        addProduct(left, left, words, at + 2);
        counts |= addValue(left, words, at);
      } else {
        rows.listed[next++] = row;
      }
    }
    bitsOfCounts = counts;
    return next;
  }

  private int addProducts(GroupedRows rows, int from, int to, int listed) {
    int[] groups = rows.groups;
    long[] xs = rows.xs;
    long[] ys = rows.ys;
    long[] words = totals;
    Units x = xUnits;
    Units y = yUnits;
    long counts = 0;
    int next = listed;
    for (int row = from; row < to; row++) {
      long left = x.of(xs[row]);
      long right = y.of(ys[row]);
      if (x.fits(xs[row]) && y.fits(ys[row])) {
        int at = groups[row] * 7;
        addProduct(left, right, words, at + 4);
        counts |= addValue(left, words, at);
        counts |= addValue(right, words, at + 2);
      } else {
        rows.listed[next++] = row;
      }
    }
    bitsOfCounts = counts;
    return next;
  }

  private int addAll(GroupedRows rows, int from, int to, int listed) {
    int[] groups = rows.groups;
    long[] xs = rows.xs;
    long[] ys = rows.ys;
    long[] words = totals;
    Units x = xUnits;
    Units y = yUnits;
    long counts = 0;
    int next = listed;
    for (int row = from; row < to; row++) {
      long left = x.of(xs[row]);
      long right = y.of(ys[row]);
      if (x.fits(xs[row]) && y.fits(ys[row])) {
        int at = groups[row] * 13;
        addProduct(right, right, words, at + 10);
        counts |= addValue(left, words, at);
        counts |= addValue(right, words, at + 2);
        addProduct(left, right, words, at + 4);
        addProduct(left, left, words, at + 7);
      } else {
        rows.listed[next++] = row;
      }
    }
    bitsOfCounts = counts;
    return next;
  }

  private int addCoarse(GroupedRows rows, int from, int to, int listed) {
    int[] groups = rows.groups;
    long[] xs = rows.xs;
    long[] ys = rows.ys;
    long[] words = totals;
    Units x = xUnits;
    Units y = yUnits;
    long counts = 0;
    int next = listed;
    for (int row = from; row < to; row++) {
      long left = x.of(xs[row]);
      long right = y.of(ys[row]);
      if (x.fits(xs[row]) && y.fits(ys[row]) && ((left | right) & LIMB) == 0) {
        int at = groups[row] * 5;
        left >>= LIMB_BITS;
        right >>= LIMB_BITS;
        words[at + SumSet.YY] += right * right;
        counts |= words[at] += (left << ROW_BITS) + 1;
        words[at + SumSet.XX] += left * left;
        words[at + SumSet.Y] += right;
        words[at + SumSet.XY] += left * right;
      } else {
        rows.listed[next++] = row;
      }
    }
    bitsOfCounts = counts;
    return next;
  }

  /** The first word has the upper limb above a count, and is returned. */
  private static long addValue(long value, long[] words, int at) {
    long lower = words[at + 1] + value;
    long upper = words[at] + (value >> LIMB_BITS << ROW_BITS) + 1;
    words[at] = upper;
    words[at + 1] = lower;
    return upper;
  }

  /** Callers start with a group's last product, so that two bounds checks serve all its words. */
  private static void addProduct(long left, long right, long[] words, int at) {
    long low = left * right;
    long high = Math.multiplyHigh(left, right);
    long top = words[at + 2] + (high >> (2 * LIMB_BITS - Long.SIZE));
    long middle = words[at + 1] + (high << (Long.SIZE - LIMB_BITS) | low >>> LIMB_BITS);
    long bottom = words[at] + low;
    words[at] = bottom;
    words[at + 1] = middle;
    words[at + 2] = top;
  }

  @Override
  void drain(int at, int group) {
    double x = xUnits.unit;
    double y = yUnits.unit;
    if (coarse) {
      x *= LIMB + 1;
      y *= LIMB + 1;
      double[] units = {x, x * x, y, x * y, y * y};
      for (int sum = 0; sum < SumSet.COUNT; sum++) {
        if (set.has(sum)) {
          long total = totals[at + sum] >> (sum == SumSet.X ? ROW_BITS : 0);
          drain(total, 0, units[sum], group, target.firstPair(sum));
        }
      }
      return;
    }
    drainValues(at, x, group, SumSet.X);
    if (set.isPaired()) {
      drainValues(at + 2, y, group, SumSet.Y);
      drainProducts(at + 4, x * y, group, SumSet.XY);
    }
    if (set.has(SumSet.XX)) {
      drainProducts(at + (set.isPaired() ? 7 : 2), x * x, group, SumSet.XX);
    }
    if (set.has(SumSet.YY)) {
      drainProducts(at + 10, y * y, group, SumSet.YY);
    }
  }

  private void drainValues(int at, double unit, int group, int sum) {
    long upper = totals[at] >> ROW_BITS;
    drain(totals[at + 1] - (upper << LIMB_BITS), upper, unit, group, target.firstPair(sum));
  }

  /**
   * The upper bits go to the pair of the rounded products, and the lower to that of their errors.
   */
  private void drainProducts(int at, double unit, int group, int sum) {
    long top = totals[at + 2];
    long middle = totals[at + 1] - (top << LIMB_BITS);
    long bottom = totals[at] - (totals[at + 1] << LIMB_BITS);
    int pair = target.firstPair(sum);
    drain(top + (middle >> LIMB_BITS), 0, unit * (LIMB + 1) * (LIMB + 1), group, pair);
    drain(bottom, middle & LIMB, unit, group, pair + 1);
  }

  /** Adds {@code lower + upper * 2^LIMB_BITS} units to a pair, as two floats. */
  private void drain(long lower, long upper, double unit, int group, int pair) {
    target.accumulate(
        group,
        pair,
        (double) (upper + (lower >> LIMB_BITS)) * unit * (LIMB + 1),
        (double) (lower & LIMB) * unit);
  }
}
