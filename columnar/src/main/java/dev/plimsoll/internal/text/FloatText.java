package dev.plimsoll.internal.text;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.kernels.LaneFormat;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Converts between floats of each width and decimal numbers. */
public final class FloatText {
  private static final int FIRST_PLAIN_EXPONENT = -4;
  private static final int LAST_PLAIN_EXPONENT = 15;
  private static final long[] POWERS_OF_FIVE = new long[21];

  static {
    POWERS_OF_FIVE[0] = 1;
    for (int i = 1; i < POWERS_OF_FIVE.length; i++) {
      POWERS_OF_FIVE[i] = 5 * POWERS_OF_FIVE[i - 1];
    }
  }

  /** The digits of each FLOAT16 magnitude met so far. A race only repeats the search. */
  private static final class Halves {
    static final @Nullable String[] DIGITS = new String[1 << 15];
  }

  private FloatText() {}

  /** Returns the stored format of a float type. */
  public static LaneFormat width(DataType type) {
    return type.id() == TypeId.DOUBLE
        ? LaneFormat.FLOAT64
        : type.id() == TypeId.FLOAT ? LaneFormat.FLOAT32 : LaneFormat.FLOAT16;
  }

  /**
   * Rounds once to a float type, ties to even. Too large a value gives an infinity, and too small a
   * one a zero of its sign.
   */
  public static double round(BigDecimal value, DataType type) {
    double nearest = value.doubleValue();
    if (type.id() == TypeId.DOUBLE) {
      return nearest;
    }
    // Rounding to odd first keeps the second rounding from meeting a false tie.
    if (Double.isFinite(nearest)
        && nearest != 0
        && (Double.doubleToRawLongBits(nearest) & 1) == 0) {
      int side = value.compareTo(new BigDecimal(nearest));
      nearest = side > 0 ? Math.nextUp(nearest) : side < 0 ? Math.nextDown(nearest) : nearest;
    }
    return Double.longBitsToDouble(width(type).round(nearest));
  }

  /**
   * Appends the shortest text that reads back as the same value of this type. Every NaN is {@code
   * nan}.
   */
  public static void append(double value, DataType type, TextBuffer out) {
    if (Double.isNaN(value)) {
      out.append("nan");
      return;
    }
    if (Double.doubleToRawLongBits(value) < 0) {
      out.append('-');
    }
    if (type.id() == TypeId.DOUBLE
        && (tryAppendShort(Math.abs(value), out) || tryAppendPlain(Math.abs(value), out))) {
      return;
    }
    // The search for digits ends only on a value of the type.
    double magnitude = Double.longBitsToDouble(width(type).round(Math.abs(value)));
    if (magnitude == 0 || Double.isInfinite(magnitude)) {
      out.append(magnitude == 0 ? "0.0" : "inf");
      return;
    }
    StringBuilder text = out.scratch();
    // The JDK prints at least two digits, which is one too many for a few subnormals.
    if (type.id() == TypeId.FLOAT16) {
      text.append(halfDigits(magnitude));
    } else if (magnitude
        < 100.0 * (type.id() == TypeId.FLOAT ? Float.MIN_VALUE : Double.MIN_VALUE)) {
      text.append(search(magnitude, type));
    } else if (type.id() == TypeId.FLOAT) {
      text.append((float) magnitude);
    } else {
      text.append(magnitude);
    }
    layOut(text, out);
  }

  /**
   * Measured values seldom have more than six decimals. No two numbers of 15 digits read back as
   * one DOUBLE, so one that does is the shortest.
   */
  private static boolean tryAppendShort(double magnitude, TextBuffer out) {
    double millionths = Math.rint(magnitude * 1e6);
    if (!(magnitude >= 1e-4 && magnitude < 1e9 && millionths / 1e6 == magnitude)) {
      return false;
    }
    out.appendUnsigned((long) millionths / 1_000_000, 1)
        .appendBillionths((int) ((long) millionths % 1_000_000) * 1000);
    return true;
  }

  /**
   * Finds the digits of a number that needs no exponent, as Giulietti's Schubfach does. In this
   * range the scaled number is exact in 128 bits, and no candidate lies on an end of its rounding
   * interval.
   */
  private static boolean tryAppendPlain(double magnitude, TextBuffer out) {
    long fraction = Double.doubleToRawLongBits(magnitude) & ((1L << 52) - 1);
    // Below a power of two the interval is narrower.
    if (!(magnitude >= 1e-4 && magnitude < 1e15) || fraction == 0) {
      return false;
    }
    // With this many decimals, the interval is from 1 to 10 units wide. 1233 / 4096 is log10(2).
    int exponent = Math.getExponent(magnitude) - 52;
    int decimals = -((exponent * 1233) >> 12);
    int shift = -exponent - decimals;
    long width = POWERS_OF_FIVE[decimals];
    long significand = fraction | 1L << 52;
    long low = significand * width;
    long whole = Math.multiplyHigh(significand, width) << -shift | low >>> shift;
    long rest = low & ((1L << shift) - 1);
    long pastTen = ((whole % 10) << shift) + rest;
    long digits =
        2 * pastTen < width
            ? whole - whole % 10
            : 2 * ((10L << shift) - pastTen) < width
                ? whole - whole % 10 + 10
                : whole + ((rest + (whole & 1) + (1L << (shift - 1)) - 1) >>> shift);
    long units = (long) magnitude;
    out.appendUnsigned(units, 1)
        .append('.')
        .appendUnsigned(digits - ((units * width) << decimals), decimals);
    int end = out.length();
    while (out.array()[end - 1] == '0' && out.array()[end - 2] != '.') {
      end--;
    }
    out.truncate(end);
    return true;
  }

  private static String halfDigits(double magnitude) {
    int bits = Float.floatToFloat16((float) magnitude);
    String digits = Halves.DIGITS[bits];
    if (digits == null) {
      digits = search(magnitude, DataType.FLOAT16);
      Halves.DIGITS[bits] = digits;
    }
    return digits;
  }

  /** Finds the fewest digits that read back, and writes them as the JDK would. */
  private static String search(double magnitude, DataType type) {
    BigDecimal exact = new BigDecimal(magnitude);
    for (int precision = 1; ; precision++) {
      // The gap above a power of two is the wider one, so rounding up may read back when the
      // nearest does not.
      for (RoundingMode mode : List.of(RoundingMode.HALF_EVEN, RoundingMode.UP)) {
        BigDecimal candidate = exact.round(new MathContext(precision, mode));
        if (round(candidate, type) == magnitude) {
          String digits = candidate.unscaledValue().toString();
          return digits.charAt(0)
              + "."
              + digits.substring(1)
              + "E"
              + (digits.length() - 1 - candidate.scale());
        }
      }
    }
  }

  /**
   * Turns the JDK's {@code 1.25E7} into {@code 12500000.0}, and its {@code 1.0E-7} into {@code
   * 1e-07}.
   */
  private static void layOut(StringBuilder text, TextBuffer out) {
    int mark = text.indexOf("E");
    if (mark < 0) {
      out.appendAscii(text, 0, text.length());
      return;
    }
    int exponent = Integer.parseInt(text, mark + 1, text.length(), 10);
    int digits = mark - 1;
    text.deleteCharAt(1);
    while (text.charAt(digits - 1) == '0') {
      digits--;
    }
    if (exponent < FIRST_PLAIN_EXPONENT || exponent > LAST_PLAIN_EXPONENT) {
      out.append(text.charAt(0));
      if (digits > 1) {
        out.append('.').appendAscii(text, 1, digits);
      }
      out.append('e').append(exponent < 0 ? '-' : '+').appendUnsigned(Math.abs(exponent), 2);
      return;
    }
    for (int at = Math.min(exponent, 0); at < Math.max(digits, exponent + 2); at++) {
      out.append(at >= 0 && at < digits ? text.charAt(at) : '0');
      if (at == exponent) {
        out.append('.');
      }
    }
  }
}
