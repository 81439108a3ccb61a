package dev.plimsoll.kernels;

import dev.plimsoll.kernels.internal.ScalarKernels;

/** A back end for the loops over lanes. Every back end gives the same bits. */
public interface Kernels {
  /** Returns the fastest back end that this JVM can run. */
  static Kernels best() {
    return scalar();
  }

  /** Returns the back end in plain Java. */
  static Kernels scalar() {
    return ScalarKernels.INSTANCE;
  }

  /** Returns {@code SIMD} or {@code scalar}. */
  String name();

  /** Sets the bit of each row where {@code left[row] op right[row]}, and clears the others. */
  void compare(LaneOrder order, Comparison op, long[] left, long[] right, int rows, long[] out);

  /**
   * Sets the bit of each row whose {@link LaneOrder#key key} lies in the inclusive range, and
   * clears the others.
   */
  void inRange(LaneOrder order, long[] lanes, long lowKey, long highKey, int rows, long[] out);

  /**
   * Writes {@code left[row] op right[row]} on float lanes, by IEEE 754, rounded once to {@code
   * width}, which is FLOAT32 or FLOAT64. A NaN result is canonical. {@code out} may be one of the
   * inputs.
   */
  void floatArithmetic(
      Arithmetic op, LaneFormat width, long[] left, long[] right, int rows, long[] out);

  /**
   * Adds, subtracts or multiplies integer lanes of one format. {@code out} may be one of the
   * inputs.
   *
   * @return the first row of the mask {@code checked} whose result does not fit the format, or -1;
   *     in the first case {@code out} is incomplete
   */
  int integerArithmetic(
      Arithmetic op,
      LaneFormat format,
      long[] left,
      long[] right,
      long[] checked,
      int rows,
      long[] out);
}
