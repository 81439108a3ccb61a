package dev.plimsoll.internal.text;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Int128;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.WideVector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** Powers of ten, and the exact values of DECIMAL rows. */
public final class Decimals {
  private static final long[] POWERS = new long[DataType.MAX_LONG_DIGITS + 1];

  static {
    POWERS[0] = 1;
    for (int i = 1; i < POWERS.length; i++) {
      POWERS[i] = 10 * POWERS[i - 1];
    }
  }

  private Decimals() {}

  /** Returns ten to a power from 0 to 18. */
  public static long power(int exponent) {
    return POWERS[exponent];
  }

  /** Returns the exact value of an integer or a decimal. */
  public static BigDecimal get(Vector vector, int row) {
    int scale = vector.type().scale();
    if (vector instanceof WideVector wide) {
      return new BigDecimal(wide.get(row).toBigInteger(), scale);
    }
    long raw = ((FixedWidthVector) vector).longs()[row];
    return raw < 0 && vector.type().isUnsigned()
        ? new BigDecimal(new Int128(0, raw).toBigInteger())
        : BigDecimal.valueOf(raw, scale);
  }

  /**
   * Rounds half away from zero to a DECIMAL type. Returns the unscaled value, or null if it does
   * not fit.
   */
  public static @Nullable Int128 fit(BigDecimal value, DataType type) {
    // Judge by magnitude first: rescaling 1e999999999 would never end.
    long wholeDigits = (long) value.precision() - value.scale();
    if (value.signum() == 0 || wholeDigits < -type.scale()) {
      return Int128.of(0);
    }
    if (wholeDigits > type.precision() - type.scale()) {
      return null;
    }
    BigDecimal rounded = value.setScale(type.scale(), RoundingMode.HALF_UP);
    return rounded.precision() > type.precision() ? null : Int128.of(rounded.unscaledValue());
  }

  /**
   * Returns the values of the eight digits of a number below 10^8, the first in the lowest byte.
   * Each step halves all fields at once.
   */
  public static long eightDigits(long value) {
    long high = (value * 109_951_163) >>> 40;
    long fours = high | ((value - 10_000 * high) << 32);
    long hundreds = ((fours * 10_486) >>> 20) & 0x7f_0000_007fL;
    long twos = hundreds | ((fours - 100 * hundreds) << 16);
    long tens = ((twos * 103) >>> 10) & 0x000f_000f_000f_000fL;
    return tens | ((twos - 10 * tens) << 8);
  }
}
