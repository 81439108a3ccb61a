package dev.plimsoll.internal.text;

import dev.plimsoll.internal.columnar.BytesVector;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Int128;
import dev.plimsoll.internal.columnar.Interval;
import dev.plimsoll.internal.columnar.ListVector;
import dev.plimsoll.internal.columnar.StructVector;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.WideVector;
import java.util.Arrays;
import java.util.List;

/** Prints values as a cast to VARCHAR does. */
public final class ValueText {
  private static final long NANOS_PER_SECOND = 1_000_000_000L;
  private static final String HEX_DIGITS = "0123456789ABCDEF";

  private static final boolean[] PUNCTUATION = new boolean[256];

  static {
    for (char mark : "\"'(),:=[\\]{}".toCharArray()) {
      PUNCTUATION[mark] = true;
    }
  }

  private ValueText() {}

  public static String format(Value value) {
    return format(value.vector(), 0);
  }

  /** Returns a row as text, which is {@code NULL} for a NULL. */
  public static String format(Vector vector, int row) {
    return format(vector, row, Zone.UTC);
  }

  /** Returns a row as text, with instants as local times of a zone. */
  public static String format(Vector vector, int row, Zone zone) {
    TextBuffer out = new TextBuffer().in(zone);
    append(vector, row, out);
    return out.toString();
  }

  /** Appends a row's text, which is {@code NULL} for a NULL. */
  public static void append(Vector vector, int row, TextBuffer out) {
    if (Vector.isNullAt(vector, row)) {
      out.append("NULL");
      return;
    }
    switch (vector) {
      case FixedWidthVector values -> appendRaw(values.type(), values.longs()[row], out);
      case WideVector wide -> appendWide(wide, row, out);
      case BytesVector bytes -> appendBytes(bytes, row, out);
      case ListVector list -> appendList(list, row, out);
      case StructVector struct -> appendStruct(struct, row, out);
    }
  }

  /** Appends a value of a type that has the fixed-width layout. */
  public static void appendRaw(DataType type, long raw, TextBuffer out) {
    switch (type.id()) {
      case BOOLEAN -> out.append(raw != 0 ? "true" : "false");
      case UBIGINT -> out.appendUnsigned(raw, 1);
      case FLOAT16, FLOAT, DOUBLE -> FloatText.append(Double.longBitsToDouble(raw), type, out);
      case DECIMAL -> appendDecimal(raw, type.scale(), out);
      case TIME -> appendClock(raw, out);
      case DATE, TIMESTAMP, TIMESTAMPTZ, TIMESTAMP_NS, TIMESTAMPTZ_NS ->
          appendMoment(type, raw, out);
      default -> out.appendLong(raw);
    }
  }

  private static void appendDecimal(long unscaled, int scale, TextBuffer out) {
    if (unscaled < 0) {
      out.append('-');
    }
    long unit = Decimals.power(scale);
    out.appendUnsigned(Math.abs(unscaled / unit), 1);
    if (scale > 0) {
      out.append('.').appendUnsigned(Math.abs(unscaled % unit), scale);
    }
  }

  private static void appendWide(WideVector vector, int row, TextBuffer out) {
    Int128 bits = vector.get(row);
    if (vector.type().id() == TypeId.INTERVAL) {
      appendInterval(Interval.unpack(bits), out);
    } else if (bits.fitsLong() && vector.type().scale() <= DataType.MAX_LONG_DIGITS) {
      appendDecimal(bits.low(), vector.type().scale(), out);
    } else {
      out.append(Decimals.get(vector, row).toPlainString());
    }
  }

  private static void appendMoment(DataType type, long raw, TextBuffer out) {
    if (CivilDate.isInfinite(type, raw)) {
      out.append(raw < 0 ? "-infinity" : "infinity");
      return;
    }
    if (type.id() == TypeId.DATE) {
      appendDate(raw, out);
      return;
    }
    int offset = type.isZoned() ? out.zone().offsetAt(type, raw) : 0;
    long seconds = Zone.wholeSeconds(type, raw);
    long day = Math.floorDiv(seconds + offset, 86_400);
    appendDate(day, out);
    appendClock(seconds + offset - 86_400 * day, Zone.nanosOfSecond(type, raw), out.append(' '));
    if (type.isZoned()) {
      Zone.appendOffset(
          offset - offset % 60, out); // DuckDB drops the seconds of a local mean time.
    }
  }

  private static void appendDate(long day, TextBuffer out) {
    CivilDate date = out.dateOf(day);
    int year = date.year() > 0 ? date.year() : 1 - date.year();
    out.appendPairOrMore(year / 100).appendPairs(year % 100, date.month(), date.day(), '-');
    if (date.year() <= 0) {
      out.append(" (BC)");
    }
  }

  private static void appendClock(long nanos, TextBuffer out) {
    if (nanos < 0) {
      out.append('-');
    }
    appendClock(Math.abs(nanos / NANOS_PER_SECOND), (int) Math.abs(nanos % NANOS_PER_SECOND), out);
  }

  private static void appendClock(long seconds, int nanos, TextBuffer out) {
    int hours = (int) (seconds / 3600);
    int rest = (int) (seconds - 3600L * hours);
    if (hours >= 100) {
      out.appendLong(hours / 100);
      hours %= 100;
    }
    out.appendPairs(hours, rest / 60, rest % 60, ':');
    if (nanos != 0) {
      out.appendBillionths(nanos);
    }
  }

  private static void appendInterval(Interval interval, TextBuffer out) {
    int start = out.length();
    appendCount(interval.months() / 12, " year", out);
    appendCount(interval.months() % 12, " month", out);
    appendCount(interval.days(), " day", out);
    if (interval.nanos() != 0 || out.length() == start) {
      appendClock(interval.nanos(), out);
    } else {
      out.truncate(out.length() - 1);
    }
  }

  private static void appendCount(int count, String unit, TextBuffer out) {
    if (count != 0) {
      out.appendLong(count).append(unit).append(count == 1 || count == -1 ? " " : "s ");
    }
  }

  private static void appendBytes(BytesVector vector, int row, TextBuffer out) {
    if (vector.type().isText()) {
      out.append(vector.heap(), vector.offset(row), vector.length(row));
      return;
    }
    for (int at = vector.offset(row), end = at + vector.length(row); at < end; at++) {
      int value = vector.heap()[at] & 0xff;
      if (value >= ' ' && value <= '~' && value != '\\' && value != '\'' && value != '"') {
        out.append((char) value);
      } else {
        out.append('\\')
            .append('x')
            .append(HEX_DIGITS.charAt(value >> 4))
            .append(HEX_DIGITS.charAt(value & 15));
      }
    }
  }

  private static void appendList(ListVector list, int row, TextBuffer out) {
    boolean isMap = list.type().id() == TypeId.MAP;
    out.append(isMap ? '{' : '[');
    for (int i = 0; i < list.length(row); i++) {
      if (i > 0) {
        out.appendWord(',' | ' ' << 8, 2);
      }
      int element = list.offset(row) + i;
      if (isMap) {
        List<Vector> entry = ((StructVector) list.elements()).members();
        appendInner(entry.get(0), element, out);
        appendInner(entry.get(1), element, out.append('='));
      } else if (list.type().element().id() == TypeId.JSON) {
        append(list.elements(), element, out);
      } else {
        appendInner(list.elements(), element, out);
      }
    }
    out.append(isMap ? '}' : ']');
  }

  private static void appendStruct(StructVector struct, int row, TextBuffer out) {
    List<Field> fields = struct.type().fields();
    boolean named = fields.isEmpty() || !fields.getFirst().name().isEmpty();
    out.append(named ? '{' : '(');
    for (int i = 0; i < fields.size(); i++) {
      if (i > 0) {
        out.appendWord(',' | ' ' << 8, 2);
      }
      if (named) {
        int start = out.length();
        quoteFrom(start, out.append(fields.get(i).name()));
        out.append(':').append(' ');
      }
      appendInner(struct.members().get(i), row, out);
    }
    out.append(named ? "}" : fields.size() == 1 ? ",)" : ")");
  }

  /**
   * Appends a part of a nested value, in quotes if it would otherwise read back as something else.
   */
  private static void appendInner(Vector vector, int row, TextBuffer out) {
    int start = out.length();
    append(vector, row, out);
    boolean isPlain = vector instanceof FixedWidthVector values && values.type().isNumeric();
    if (!isPlain
        && !Vector.isNullAt(vector, row)
        && !vector.type().isNested()
        && needsQuotes(out.array(), start, out.length())) {
      quoteFrom(start, out);
    }
  }

  private static boolean needsQuotes(byte[] text, int from, int to) {
    if (from == to
        || TextScanner.isSpace(text[from])
        || TextScanner.isSpace(text[to - 1])
        || TextScanner.isWord(text, from, to, "null")) {
      return true;
    }
    for (int at = from; at < to; at++) {
      if (PUNCTUATION[text[at] & 0xff]) {
        return true;
      }
    }
    return false;
  }

  private static void quoteFrom(int start, TextBuffer out) {
    byte[] text = Arrays.copyOfRange(out.array(), start, out.length());
    out.truncate(start);
    out.append('\'');
    for (byte each : text) {
      if (each == '\'' || each == '\\') {
        out.append('\\');
      }
      out.append((char) each);
    }
    out.append('\'');
  }
}
