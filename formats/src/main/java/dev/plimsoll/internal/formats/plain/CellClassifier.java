package dev.plimsoll.internal.formats.plain;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.text.TextParser;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigDecimal;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Set;

/** Finds the {@link Clue clues} in cells, for one thread. The usual numbers are not even parsed. */
public final class CellClassifier {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final Set<String> MISSING_WORDS =
      Set.of("NA", "N/A", "n/a", "#N/A", "<NA>", "NULL", "null", "Null", "None", "\\N");
  private static final int MAX_TYPED_BYTES = 1100;
  private static final int SAFE_DIGITS = 15;

  /**
   * With fewer digits than this, and an exponent of two, a number neither overflows nor vanishes.
   */
  private static final int SAFE_EXPONENT = 200;

  /** A signed run of this many digits is more likely a telephone number. */
  private static final int TELEPHONE_DIGITS = 8;

  private final Notation notation;
  private final TextParser parser = new TextParser();
  private final NumberForms numbers = new NumberForms();
  private final DateForms dates = new DateForms();
  private int wholeDigits;
  private int fractionDigits;

  public CellClassifier(Notation notation) {
    this.notation = notation;
  }

  /** Moves the digit counts of the numbers since the last call into a column's evidence. */
  public void moveDigitsTo(Evidence evidence) {
    evidence.addDigits(wholeDigits, fractionDigits);
    wholeDigits = 0;
    fractionDigits = 0;
  }

  public int classify(byte[] text, int offset, int length) {
    if (length == 0) {
      return Clue.EMPTY;
    }
    int end = offset + length;
    int start = text[offset] == '-' ? offset + 1 : offset;
    int point = skipDigits(text, start, end);
    int whole = point - start;
    if (whole > 0 && whole <= SAFE_DIGITS) {
      boolean zero = text[start] == '0';
      if (point == end && (!zero || length == 1)) {
        wholeDigits = Math.max(wholeDigits, whole);
        return Clue.NUMBER;
      }
      if (point < end - 1
          && text[point] == '.'
          && (!zero || whole == 1)
          && notation.decimal() != ',') {
        int stop = skipDigits(text, point + 1, end);
        int fraction = stop - point - 1;
        if (fraction < SAFE_EXPONENT && (stop == end || isShortExponent(text, stop, end))) {
          wholeDigits = Math.max(wholeDigits, whole);
          fractionDigits = Math.max(fractionDigits, fraction);
          if (fraction == 3 && whole <= 3 && !zero && stop == end && notation.decimal() == 0) {
            return Clue.NUMBER | Clue.MAYBE_POINT;
          }
          boolean onlyFloat =
              stop < end || (text[end - 1] == '0' && isNegativeZero(text, offset, end));
          return Clue.NUMBER | Clue.FRACTION | Clue.POINT | (onlyFloat ? Clue.FLOAT : 0);
        }
      }
      if (whole == 4 && length >= 10 && start == offset && text[point] == '-') {
        int clues = moment(text, offset, length, length > 10);
        if (clues != Clue.TEXT) {
          return clues;
        }
      }
    }
    return length > MAX_TYPED_BYTES ? Clue.TEXT : classifyUnusual(text, offset, end);
  }

  /** Reads eight bytes at a time where the array has them. */
  private static int skipDigits(byte[] text, int from, int to) {
    int at = from;
    for (; at <= text.length - Long.BYTES; at += Long.BYTES) {
      long offsets = (long) WORDS.get(text, at) ^ 0x3030303030303030L;
      long others = ((offsets + 0x7676767676767676L) | offsets) & 0x8080808080808080L;
      if (others != 0 || at >= to) {
        return Math.min(to, at + (Long.numberOfTrailingZeros(others) >>> 3));
      }
    }
    return NumberForms.skipDigits(text, Math.min(at, to), to);
  }

  private static boolean isShortExponent(byte[] text, int from, int to) {
    int digits =
        from + 1 < to && (text[from + 1] == '-' || text[from + 1] == '+') ? from + 2 : from + 1;
    return (text[from] | 0x20) == 'e'
        && digits < to
        && to - digits <= 2
        && NumberForms.skipDigits(text, digits, to) == to;
  }

  private static boolean isNegativeZero(byte[] text, int from, int to) {
    int at = from + 1;
    while (at < to && (text[at] == '0' || text[at] == '.')) {
      at++;
    }
    return text[from] == '-' && at == to;
  }

  /** Returns whether the text is a word that stands for no value, such as NA. */
  public static boolean isMissing(byte[] text, int offset, int length) {
    return length >= 2
        && length <= 4
        && "Nn#<\\".indexOf(text[offset]) >= 0
        && MISSING_WORDS.contains(new String(text, offset, length, StandardCharsets.ISO_8859_1));
  }

  private int classifyUnusual(byte[] text, int from, int to) {
    int length = to - from;
    if (isMissing(text, from, length)) {
      return Clue.MISSING;
    }
    if ((length == 4 || length == 5)
        && text[from] > '9'
        && text[to - 1] > '9'
        && parser.parseBoolean(text, from, length)) {
      return Clue.BOOLEAN;
    }
    int clues = number(text, from, to);
    if (clues != Clue.TEXT) {
      return clues;
    }
    if (length >= 4
        && NumberForms.isDigit(text[from])
        && (text[from + 1] == ':' || text[from + 2] == ':')) {
      boolean fullMinutes = NumberForms.isDigit(text[to - 2]) || length > 8;
      return fullMinutes && parser.parseTemporal(DataType.TIME, text, from, length)
          ? Clue.TIME
          : Clue.TEXT;
    }
    return date(text, from, to);
  }

  private int number(byte[] text, int from, int to) {
    int asPoint = notation.decimal() == ',' ? Clue.TEXT : number(text, from, to, '.');
    boolean punctuated = false;
    boolean hasComma = false;
    for (int at = from; at < to; at++) {
      punctuated |= text[at] == '.' || text[at] == ',';
      hasComma |= text[at] == ',';
    }
    if (notation.decimal() == '.' || (asPoint != Clue.TEXT && (!punctuated || numbers.isSpecial))) {
      return asPoint;
    }
    int asComma = number(text, from, to, ',');
    if (notation.decimal() == ',' || (asPoint == Clue.TEXT && asComma == Clue.TEXT)) {
      return asComma;
    }
    if (asComma == Clue.TEXT) {
      return asPoint | Clue.POINT;
    }
    if (asPoint == Clue.TEXT) {
      return asComma | (hasComma ? Clue.COMMA : Clue.DOTTED);
    }
    return Clue.NUMBER | (hasComma ? Clue.MAYBE_COMMA : Clue.MAYBE_POINT);
  }

  private int number(byte[] text, int from, int to, char decimal) {
    if (!numbers.read(text, from, to, decimal, notation.thousands())) {
      return Clue.TEXT;
    }
    if (numbers.isSpecial) {
      return Clue.NUMBER | Clue.FRACTION | Clue.FLOAT;
    }
    byte[] plain = numbers.plain.array();
    int length = numbers.plain.length();
    boolean isInteger = !numbers.hasDecimal && !numbers.hasExponent;
    if ((numbers.leadsWithZero && numbers.wholeDigits > 1)
        || (isInteger && text[from] == '+' && numbers.wholeDigits >= TELEPHONE_DIGITS)) {
      return Clue.TEXT;
    }
    wholeDigits = Math.max(wholeDigits, numbers.wholeDigits);
    fractionDigits = Math.max(fractionDigits, numbers.fractionDigits);
    if (numbers.hasExponent || length > SAFE_EXPONENT) {
      if (!parser.parseDouble(plain, 0, length)
          || (parser.lane() << 1 == 0 && !isZero(plain, length))) {
        return Clue.TEXT;
      }
    }
    if (numbers.hasExponent || isNegativeZero(plain, 0, length)) {
      return Clue.NUMBER | Clue.FRACTION | Clue.FLOAT;
    }
    if (!isInteger) {
      return Clue.NUMBER | Clue.FRACTION;
    }
    return Clue.NUMBER | (numbers.wholeDigits > SAFE_DIGITS ? longInteger(plain, length) : 0);
  }

  private static boolean isZero(byte[] plain, int length) {
    for (int at = 0; at < length && plain[at] != 'e'; at++) {
      if (plain[at] > '0') {
        return false;
      }
    }
    return true;
  }

  /**
   * A DOUBLE keeps an integer that it equals, or that is its shortest form, as 1e23 written out.
   */
  private int longInteger(byte[] plain, int length) {
    boolean fits = parser.parseInteger(DataType.BIGINT, plain, 0, length);
    if (fits && plain[length - 1] != '0') {
      long value = parser.lane();
      return value != Long.MAX_VALUE && (long) (double) value == value ? 0 : Clue.LONG_DIGITS;
    }
    BigDecimal exact = new BigDecimal(new String(plain, 0, length, StandardCharsets.US_ASCII));
    double rounded = exact.doubleValue();
    boolean kept =
        new BigDecimal(rounded).compareTo(exact) == 0
            || BigDecimal.valueOf(rounded).compareTo(exact) == 0;
    return (kept ? 0 : Clue.LONG_DIGITS) | (fits ? 0 : Clue.BEYOND_BIGINT);
  }

  private int date(byte[] text, int from, int to) {
    if (notation.dateOrder() != null) {
      return date(text, from, to, notation.dateOrder());
    }
    int dayFirst = date(text, from, to, Notation.DateOrder.DMY);
    if (dayFirst != Clue.TEXT && !dates.dependsOnOrder) {
      return dayFirst;
    }
    int monthFirst = date(text, from, to, Notation.DateOrder.MDY);
    if (monthFirst == Clue.TEXT) {
      return dayFirst == Clue.TEXT ? Clue.TEXT : dayFirst | Clue.DAY_FIRST;
    }
    return monthFirst | (dayFirst == Clue.TEXT ? Clue.MONTH_FIRST : Clue.DAY_OR_MONTH);
  }

  private int date(byte[] text, int from, int to, Notation.DateOrder order) {
    return to - from >= 6 && dates.read(text, from, to, order, notation.dateOrder() != null)
        ? moment(dates.plain.array(), 0, dates.plain.length(), dates.hasClock)
        : Clue.TEXT;
  }

  private int moment(byte[] text, int offset, int length, boolean hasClock) {
    if (!parser.parseTemporal(
        hasClock ? DataType.TIMESTAMP : DataType.DATE, text, offset, length)) {
      return Clue.TEXT;
    }
    if (!hasClock) {
      return Clue.DATE;
    }
    int clues = Clue.DATE | (parser.hadZone() ? Clue.ZONED : Clue.CLOCK);
    if (length <= "2024-01-31 0:0:0.123456".length() || parser.fractionDigits() <= 6) {
      return clues;
    }
    return parser.parseTemporal(DataType.TIMESTAMP_NS, text, offset, length)
        ? clues | Clue.NANOS
        : Clue.TEXT;
  }
}
