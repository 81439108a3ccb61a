package dev.plimsoll.internal.function.string;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.function.Row;
import dev.plimsoll.internal.function.RowLoops;
import dev.plimsoll.internal.text.Decimals;
import dev.plimsoll.internal.text.TextBuffer;
import dev.plimsoll.internal.text.ValueText;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;

/**
 * One field of a {@link FormatString}. Java's Formatter is no use here: it rounds a float's
 * shortest digits half up, where C rounds its exact value.
 *
 * @param align one of {@code < > ^}, or empty for the value's own side
 * @param precision -1 for none
 * @param kind a space for none
 * @param unsigned whether an integer shows as its 64 bits, as in C, and not with a sign
 */
record FormatSpecifier(
    int argument,
    String fill,
    String align,
    String flags,
    int width,
    int precision,
    char kind,
    boolean unsigned) {
  private static final int USUAL_PRECISION = 6;

  /** Appends the field to the row's text. The usual fields need no strings. */
  void append(Row row) {
    int start = row.text.length();
    DataType type = row.vector(argument).type();
    if (!isPlain() || !tryAppendValue(row, type)) {
      row.text.append(format(row));
    } else if (width > 0) {
      padFrom(start, kind != 's' && type.isNumeric(), row.text);
    }
  }

  private boolean isPlain() {
    return (flags.isEmpty() || flags.equals("0") || flags.equals("-")) && fill.charAt(0) < 0x80;
  }

  private boolean tryAppendValue(Row row, DataType type) {
    if (type.isFloat() && (kind == 'f' || !Double.isFinite(row.real(argument)))) {
      return tryAppendFixed(row.real(argument), row.text);
    }
    boolean asCast =
        precision < 0 && (kind == 's' || kind == ' ' || (kind == 'd' && type.isInteger()));
    if (asCast) {
      ValueText.append(row.vector(argument), row.index, row.text);
    }
    return asCast;
  }

  private void padFrom(int start, boolean isNumber, TextBuffer out) {
    int room = width - Utf8.count(out.array(), start, out.length());
    if (room > 0 && isNumber && align.isEmpty() && flags.equals("0")) {
      out.insert(out.array()[start] == '-' ? start + 1 : start, '0', room);
    } else if (room > 0) {
      int before = before(room, isNumber ? ">" : "<");
      out.insert(start, fill.charAt(0), before);
      out.insert(out.length(), fill.charAt(0), room - before);
    }
  }

  /**
   * Rounding the product cannot carry it across a half, so only one that lands on a half is in
   * doubt.
   */
  private boolean tryAppendFixed(double value, TextBuffer out) {
    int places = precision < 0 ? USUAL_PRECISION : precision;
    if (places > DataType.MAX_LONG_DIGITS) {
      return false;
    }
    long unit = Decimals.power(places);
    double scaled = Math.abs(value) * (double) unit;
    double whole = Math.rint(scaled);
    if (!(scaled < 0x1p51 && Math.abs(scaled - whole) < 0.5)) {
      return false;
    }
    if (Double.doubleToRawLongBits(value) < 0) {
      out.append('-');
    }
    out.appendUnsigned((long) whole / unit, 1);
    if (places > 0) {
      out.append('.').appendUnsigned((long) whole % unit, places);
    }
    return true;
  }

  private String format(Row row) {
    Vector value = row.vector(argument);
    DataType type = value.type();
    String text =
        unsigned && type.isInteger()
            ? Long.toUnsignedString(row.raw(argument))
            : ValueText.format(value, row.index, row.text.zone());
    if (kind == 's' || (kind == ' ' && !type.isNumeric())) {
      boolean cut = precision >= 0 && precision < text.codePointCount(0, text.length());
      return pad(cut ? text.substring(0, text.offsetByCodePoints(0, precision)) : text, "<");
    }
    if (!type.isNumeric()
        || ("diuxXob".indexOf(kind) >= 0
            && !type.isInteger()
            && (type.isFloat() || type.scale() > 0))) {
      throw RowLoops.invalid(
          "A field of the kind '"
              + kind
              + "' cannot show the "
              + type
              + " "
              + RowLoops.show(value, row.index));
    }
    boolean negative = text.startsWith("-");
    String sign = negative ? "-" : flags.contains("+") ? "+" : flags.contains(" ") ? " " : "";
    String digits = text.substring(negative ? 1 : 0);
    boolean finite = !type.isFloat() || Double.isFinite(row.real(argument));
    if (finite && (kind != ' ' || precision >= 0)) {
      digits =
          digits(
              type.isFloat()
                  ? new BigDecimal(Math.abs(row.real(argument)))
                  : new BigDecimal(digits));
    }
    if (Character.isUpperCase(kind)) {
      digits = digits.toUpperCase(Locale.ROOT);
    }
    if (flags.contains(",")) {
      digits = grouped(digits);
    }
    int zeros =
        finite && align.isEmpty() && flags.contains("0")
            ? width - sign.length() - digits.length()
            : 0;
    return pad(sign + "0".repeat(Math.max(0, zeros)) + digits, ">");
  }

  private String digits(BigDecimal magnitude) {
    int places = precision < 0 ? USUAL_PRECISION : precision;
    return switch (Character.toLowerCase(kind)) {
      case 'f' -> magnitude.setScale(places, RoundingMode.HALF_EVEN).toPlainString();
      case 'e' -> scientific(rounded(magnitude, places + 1), places);
      case 'g' -> general(magnitude, Math.max(1, places));
      case ' ' -> places == 0 ? general(magnitude, 1) : withZeros(magnitude, places);
      case 'x' -> whole(magnitude, 16);
      case 'o' -> whole(magnitude, 8);
      case 'b' -> whole(magnitude, 2);
      default -> whole(magnitude, 10);
    };
  }

  private String whole(BigDecimal magnitude, int radix) {
    String digits = magnitude.toBigInteger().toString(radix);
    return "0".repeat(Math.max(0, precision - digits.length())) + digits;
  }

  private static String general(BigDecimal magnitude, int significant) {
    BigDecimal rounded = rounded(magnitude, significant);
    return exponent(rounded) < -4 || exponent(rounded) >= significant
        ? scientific(rounded, rounded.precision() - 1)
        : rounded.toPlainString();
  }

  /** Without a kind, DuckDB keeps the zeros at the end, except of a plain number below 1. */
  private static String withZeros(BigDecimal magnitude, int significant) {
    BigDecimal rounded = rounded(magnitude, significant);
    int exponent = exponent(rounded);
    if (exponent < -4 || exponent >= significant) {
      return scientific(rounded, significant - 1);
    }
    return (exponent < 0
            ? rounded
            : rounded.setScale(Math.max(1, significant - 1 - exponent), RoundingMode.UNNECESSARY))
        .toPlainString();
  }

  private static BigDecimal rounded(BigDecimal magnitude, int significant) {
    return magnitude
        .round(new MathContext(significant, RoundingMode.HALF_EVEN))
        .stripTrailingZeros();
  }

  private static int exponent(BigDecimal value) {
    return value.precision() - value.scale() - 1;
  }

  private static String scientific(BigDecimal rounded, int places) {
    int exponent = exponent(rounded);
    return rounded.movePointLeft(exponent).setScale(places, RoundingMode.HALF_EVEN).toPlainString()
        + (exponent < 0 ? "e-" : "e+")
        + (Math.abs(exponent) < 10 ? "0" : "")
        + Math.abs(exponent);
  }

  private static String grouped(String digits) {
    int end = 0;
    while (end < digits.length() && Character.isDigit(digits.charAt(end))) {
      end++;
    }
    StringBuilder out = new StringBuilder(digits);
    for (int at = end - 3; at > 0; at -= 3) {
      out.insert(at, ',');
    }
    return out.toString();
  }

  private String pad(String text, String ownSide) {
    int room = Math.max(0, width - text.codePointCount(0, text.length()));
    int before = before(room, ownSide);
    return fill.repeat(before) + text + fill.repeat(room - before);
  }

  /** Returns how much of the room beside a value goes before it. */
  private int before(int room, String ownSide) {
    return switch (align.isEmpty() ? ownSide : align) {
      case "<" -> 0;
      case "^" -> room / 2;
      default -> room;
    };
  }
}
