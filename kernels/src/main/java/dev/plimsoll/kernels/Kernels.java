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
}
