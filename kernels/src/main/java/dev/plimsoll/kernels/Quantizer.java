package dev.plimsoll.kernels;

/**
 * Maps numbers to the integer codes from {@code lowest} to {@code highest}: {@code zero} plus the
 * number of steps, rounded half to even, and saturating. NaN has no code.
 */
public record Quantizer(double step, int lowest, int zero, int highest) {
  /** Checks that the step is a positive number and that zero has a code. */
  public Quantizer {
    if (!Double.isFinite(step) || step <= 0) {
      throw new IllegalArgumentException("The step must be a positive number, but is " + step);
    }
    if (zero < lowest || zero > highest) {
      throw new IllegalArgumentException(
          "The code of zero must be from " + lowest + " to " + highest + ", but is " + zero);
    }
  }

  /** Returns the quantizer with the codes from {@code -top} to {@code top}. */
  public static Quantizer symmetric(double step, int top) {
    return new Quantizer(step, -top, 0, top);
  }

  /**
   * Returns a number's code.
   *
   * @throws IllegalArgumentException for NaN
   */
  public int code(double value) {
    if (Double.isNaN(value)) {
      throw new IllegalArgumentException("NaN has no code");
    }
    return (int) Math.clamp(Math.rint(value / step) + zero, (double) lowest, (double) highest);
  }

  /** Returns the number that a code stands for. */
  public double value(int code) {
    return ((double) code - zero) * step;
  }
}
