package dev.plimsoll.kernels.internal;

/**
 * What an integer counts when it stands for a float, such as 0.01, with twice a DOUBLE's digits.
 */
public record DecimalUnit(double high, double low, int droppedBits) {
  /** Returns {@code multiple / power}, for floats that leave so many low bits of a DOUBLE zero. */
  public static DecimalUnit of(long multiple, double power, int droppedBits) {
    double high = multiple / power;
    return new DecimalUnit(high, Math.fma(-high, power, (double) multiple) / power, droppedBits);
  }

  /**
   * Returns the bits of an integer times {@code high + low}, with one rounding that matters, and
   * then rounded half up so that the dropped bits are zero.
   */
  public long times(long integer) {
    long bits = product(integer, high, low);
    return droppedBits == 0 ? bits : (bits + (1L << droppedBits >>> 1)) & (-1L << droppedBits);
  }

  static long product(long integer, double high, double low) {
    double value = (double) integer;
    return Double.doubleToRawLongBits(Math.fma(value, high, value * low));
  }
}
