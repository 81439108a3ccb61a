package dev.plimsoll.kernels.internal.sum;

/**
 * The floats of some neighbouring exponents, which are all below {@code 2^bound}, and 0.0. Turning
 * a float's bits left by one puts those in order of magnitude, with -0.0 among the least.
 *
 * @param least one less than the turned bits of the least float
 * @param most the turned bits of the greatest
 */
record Scale(int bound, long least, long most) {
  private static final int FIELDS = 1 << 11;

  /** Past this bound, or its inverse, a sum of products may leave the normal floats. */
  private static final int MAX_BOUND = 400;

  static Scale of(int bound, int exponents) {
    return new Scale(
        bound,
        ((long) (bound - exponents + Double.MAX_EXPONENT) << 53) - 1,
        ((long) (bound + Double.MAX_EXPONENT) << 53) - 1);
  }

  /**
   * Returns the scale of so many exponents that has the most of some floats, with room above them.
   */
  static Scale covering(long[] lanes, int count, int exponents, int power) {
    short[] tallies = new short[FIELDS];
    for (int row = 0; row < count; row++) {
      tallies[(int) (lanes[row] >>> 52) & (FIELDS - 1)]++;
    }
    int reach = 2 * MAX_BOUND / power;
    int first = Double.MAX_EXPONENT - reach;
    int best = 0;
    int lowest = Double.MAX_EXPONENT;
    int highest = lowest;
    for (int top = first, inside = 0; top < Double.MAX_EXPONENT + reach; top++) {
      inside += tallies[top] - (top - exponents < first ? 0 : tallies[top - exponents]);
      if (inside > best) {
        best = inside;
        lowest = top;
        highest = top;
      } else if (inside == best && highest == top - 1 && best > 0) {
        highest = top;
      }
    }
    return of(lowest + (highest - lowest) / 4 + 1 - Double.MAX_EXPONENT, exponents);
  }

  /** Zero passes without a branch of its own, as it is common: 0 - 1 wraps around. */
  static boolean fits(long lane, long least, long most) {
    long turned = Long.rotateLeft(lane, 1);
    return Long.compareUnsigned(turned, most) <= 0 && Long.compareUnsigned(turned - 1, least) >= 0;
  }

  /** Returns whether the normal floats from one exponent field to another all fit. */
  boolean covers(int smallest, int largest) {
    return smallest > 0
        && smallest <= largest
        && fits((long) smallest << 52, least, most)
        && fits((long) largest << 52, least, most);
  }
}
