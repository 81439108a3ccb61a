package dev.plimsoll.kernels.internal.backend;

import dev.plimsoll.kernels.internal.CodeGroups;
import dev.plimsoll.kernels.internal.DecimalUnit;

/**
 * The kernels: the innermost loops, which are all that differs between {@link ScalarBackend} and
 * {@link SimdBackend}. The design follows Lucene's VectorUtilSupport. To add a kernel, declare it
 * here, mark its {@link Size}, and write it in those two classes.
 *
 * <p>A kernel takes whole words of 64 rows or a padded block. It does not branch on its data or on
 * an option, since a branch that warm-up never took would throw its compiled code away.
 */
public interface KernelBackend extends InPlaceKernels {
  /** The length of a padded block is a multiple of this, which is two of the widest vectors. */
  int PADDING = 16;

  /** A distance is summed in this many parts, whatever the vector width. */
  int PARTIAL_SUMS = 8;

  /** The products of this many words of rows add up within an int. */
  int MAX_DOT_WORDS = 256;

  /**
   * Marks the float lanes from {@code low} to {@code high}, two numbers in order. No NaN is marked.
   */
  void floatsBetween(long[] lanes, double low, double high, @Size(unit = 64) int words, long[] out);

  /** Marks the float lanes up to the number {@code high}. No NaN is marked. */
  void floatsUpTo(long[] lanes, double high, @Size(unit = 64) int words, long[] out);

  /** Marks the lanes that exceed {@code low} by at most {@code span}, wrapping around. */
  void integersBetween(long[] lanes, long low, long span, @Size(unit = 64) int words, long[] out);

  /** Is {@link SequentialPacking#unpackCodes}, for whole groups from a byte on. */
  boolean unpackCodeGroups(
      byte[] source,
      int offset,
      int width,
      int last,
      @Size(unit = 8) int groups,
      int[] out,
      int at);

  /** Replaces integers by their products with a unit. */
  void scaleIntegers(long[] values, int from, @Size(unit = 64) int words, DecimalUnit unit);

  void floatsLess(long[] left, long[] right, @Size(unit = 64) int words, long[] out);

  void floatsEqual(long[] left, long[] right, @Size(unit = 64) int words, long[] out);

  /** Compares as signed integers after flipping the bits of {@code bias}. */
  void integersLess(long[] left, long[] right, long bias, @Size(unit = 64) int words, long[] out);

  void integersEqual(long[] left, long[] right, @Size(unit = 64) int words, long[] out);

  /** Adds a padded block of DOUBLEs. NaNs come out canonical, here and in the next three. */
  void add(long[] left, long[] right, @Size int count, long[] out);

  void subtract(long[] left, long[] right, @Size int count, long[] out);

  void multiply(long[] left, long[] right, @Size int count, long[] out);

  void divide(long[] left, long[] right, @Size int count, long[] out);

  /** Rounds a padded block of DOUBLEs to FLOATs, in place. The canonical NaN stays as it is. */
  void roundToFloats(long[] lanes, @Size int count);

  /**
   * Copies some words' floats to the start of {@code out}, with 0.0 for each row outside the mask,
   * and measures them. The result's upper half is the upper 32 bits of the largest magnitude. Its
   * lower half is the same of the float just below the smallest magnitude other than zero, or all
   * ones if there are only zeros.
   */
  long copyMasked(long[] lanes, long[] mask, int firstWord, @Size(unit = 64) int words, long[] out);

  /**
   * Sums a padded block by error-free extraction: each float is added to a running total that
   * starts at {@code offset}, and the rounding errors are summed apart. Writes both sums, the first
   * without the offset. The caller chooses an offset for which both are exact in any order.
   */
  void splitSum(long[] lanes, @Size int count, double offset, double[] sums);

  /**
   * Like {@link #splitSum}, but returns the first sum, and leaves each rounding error in its lane.
   */
  double extractHighParts(long[] lanes, @Size int count, double offset);

  /**
   * Takes some words' lanes from {@code set} in the rows of the mask, and from {@code clear} in the
   * others.
   */
  void blend(long[] mask, long[] set, long[] clear, @Size(unit = 64) int words, long[] out);

  /** Keeps some bits of each float in a padded block and then flips some, with canonical NaNs. */
  void changeSign(long[] lanes, long kept, long flipped, @Size int count, long[] out);

  /** Widens a padded block of FLOATs, and returns NaN if any is one. A NaN may lose its bits. */
  float widen(float[] floats, @Size int count, long[] lanes, int at);

  /** Like {@link #splitSum} on both outputs of {@link #exactProducts}, which makes four sums. */
  void splitProducts(
      long[] left,
      long[] right,
      @Size int count,
      double productOffset,
      double errorOffset,
      double[] sums);

  /** Writes the rounded products of a padded block, and their rounding errors (TwoProduct). */
  void exactProducts(long[] left, long[] right, @Size int count, long[] products, long[] errors);

  /**
   * For each pair of starts, writes eight sums, each of every eighth squared difference. The count
   * is a multiple of eight.
   */
  void sumSquaredDifferences(
      long[] left,
      int[] leftAt,
      long[] right,
      int[] rightAt,
      @Size(unit = 64) int pairs,
      @Size int count,
      double[] partials);

  /** Like {@link #sumSquaredDifferences}, for the products. */
  void sumProducts(
      long[] left,
      int[] leftAt,
      long[] right,
      int[] rightAt,
      @Size(unit = 64) int pairs,
      @Size int count,
      double[] partials);

  /**
   * Sums the products of the selected unsigned bytes from index {@code at} on, minus those marked
   * negative.
   */
  int signedDot(
      byte[] left,
      byte[] right,
      int at,
      long[] selected,
      long[] negative,
      @Size(unit = 64) int words);

  /**
   * Marks each block of 64 positions at one of which the text has a part's first, middle and last
   * byte in their places. The marks start out clear.
   */
  void markPart(byte[] text, int from, byte[] part, @Size(unit = 8) int blocks, long[] out);

  /** Does what {@link CodeGroups#dots} does. */
  void groupDots(
      byte[] groups, @Size(unit = 128) int count, short[] levels, short[] scratch, int[] out);

  /** Does what {@link CodeGroups#estimates} does. */
  void groupEstimates(
      byte[] groups,
      int quads,
      @Size(unit = 128) int count,
      int[] dots,
      int offset,
      float[] factors,
      float[] out);
}
