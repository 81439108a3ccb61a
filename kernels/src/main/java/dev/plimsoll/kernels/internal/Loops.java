package dev.plimsoll.kernels.internal;

import dev.plimsoll.kernels.Arithmetic;

/**
 * The innermost loops, which are all that differs between back ends. They take whole words or
 * padded blocks and branch on no data, so that compiled code stays valid whatever comes later.
 */
public interface Loops {
  /** The length of a padded block is a multiple of this, which is two of the widest vectors. */
  int PADDING = 16;

  /**
   * Marks the float lanes from {@code low} to {@code high}, two numbers in order. No NaN is marked.
   */
  void floatsBetween(long[] lanes, double low, double high, int words, long[] out);

  /** Marks the lanes that exceed {@code low} by at most {@code span}, wrapping around. */
  void integersBetween(long[] lanes, long low, long span, int words, long[] out);

  void floatsLess(long[] left, long[] right, int words, long[] out);

  void floatsEqual(long[] left, long[] right, int words, long[] out);

  /** Compares as signed integers after flipping the bits of {@code bias}. */
  void integersLess(long[] left, long[] right, long bias, int words, long[] out);

  void integersEqual(long[] left, long[] right, int words, long[] out);

  /** Computes a padded block in DOUBLE, with canonical NaNs. */
  void arithmetic(Arithmetic op, long[] left, long[] right, int count, long[] out);

  /** Returns the largest exponent field in a padded block of floats. */
  int largestExponent(long[] lanes, int count);

  /**
   * Cuts each float of a padded block in two, without error, by adding and subtracting the {@code
   * coarse} and then the {@code fine} constant. Writes the wrapping sums of the bits of the two
   * additions to {@code sums}, and returns zero unless some float has bits below the fine cut.
   */
  long splitSum(long[] lanes, int count, double coarse, double fine, long[] sums);

  /** Writes the rounded products of a padded block, and what the rounding dropped. */
  void exactProducts(long[] left, long[] right, int count, long[] products, long[] errors);
}
