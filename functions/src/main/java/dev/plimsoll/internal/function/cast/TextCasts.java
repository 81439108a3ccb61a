package dev.plimsoll.internal.function.cast;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.internal.columnar.BytesVector;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Int128;
import dev.plimsoll.internal.columnar.Span;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.function.DateArithmetic;
import dev.plimsoll.internal.function.Integers;
import dev.plimsoll.internal.function.cast.CastRule.Run;
import dev.plimsoll.internal.text.CivilDate;
import dev.plimsoll.internal.text.TextBuffer;
import dev.plimsoll.internal.text.TextParser;
import dev.plimsoll.internal.text.ValueText;
import dev.plimsoll.internal.text.Zone;
import dev.plimsoll.kernels.Masks;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Casts to and from VARCHAR. */
final class TextCasts {
  private static final DataType WHOLE = DataType.decimal(DataType.MAX_DECIMAL_DIGITS, 0);

  private static final int USUAL_BYTES = 24;

  private TextCasts() {}

  static @Nullable CastRule find(DataType from, DataType to, Zone zone) {
    if (to.id() == TypeId.VARCHAR) {
      return new CastRule(true, run -> write(run, printer(run.input, zone)));
    }
    if (to.id() == TypeId.BLOB) {
      return new CastRule(false, run -> write(run, (row, out) -> unescape(run, row, out)));
    }
    if (to.isNested()) {
      return NestedTextParser.conversion(to, zone);
    }
    return to.id() == TypeId.NULL
        ? null
        : new CastRule(false, run -> parse(run, to.isZoned() ? zone : Zone.UTC));
  }

  private static Writer printer(Vector input, Zone zone) {
    if (input.type().id() == TypeId.DECIMAL && input.type().precision() == input.type().scale()) {
      // Such a type has no digit before the point.
      return (row, out) -> out.append(ValueText.format(input, row).replace("0.", "."));
    }
    if (!(input instanceof FixedWidthVector values)) {
      return (row, out) -> ValueText.append(input, row, out.in(zone));
    }
    DataType type = values.type();
    long[] raw = values.longs();
    return type.isZoned()
        ? (row, out) -> ValueText.appendRaw(type, raw[row], out.in(zone))
        : (row, out) -> ValueText.appendRaw(type, raw[row], out);
  }

  interface Writer {
    void write(int row, TextBuffer out);
  }

  static Vector write(Run run, Writer writer) {
    TextBuffer out = new TextBuffer(run.workspace.bytes(USUAL_BYTES * run.size));
    long[] spans = run.workspace.longs(run.size);
    for (int row = 0; row < run.size; row++) {
      int start = out.length();
      if (run.wants(row)) {
        writer.write(row, out);
      }
      spans[row] = Span.of(start, out.length() - start);
    }
    return new BytesVector(run.to, run.size, run.presence(), spans, out.array());
  }

  private static void unescape(Run run, int row, TextBuffer out) {
    BytesVector input = (BytesVector) run.input;
    byte[] text = input.heap();
    int at = input.offset(row);
    int end = at + input.length(row);
    while (at < end) {
      if (text[at] != '\\') {
        out.append((char) text[at++]);
      } else if (end - at >= 4
          && text[at + 1] == 'x'
          && HexFormat.isHexDigit(text[at + 2])
          && HexFormat.isHexDigit(text[at + 3])) {
        out.append(
            (char)
                (HexFormat.fromHexDigit(text[at + 2]) << 4 | HexFormat.fromHexDigit(text[at + 3])));
        at += 4;
      } else {
        run.reject(row, ErrorCode.CONVERSION, "a backslash must start an escape such as \\x5C");
        return;
      }
    }
  }

  private static Vector parse(Run run, Zone zone) {
    BytesVector input = (BytesVector) run.input;
    TextParser parser = new TextParser();
    long[] high = run.workspace.longs(run.size);
    long[] low = run.workspace.longs(run.size);
    for (int row = Masks.next(run.rows, 0, run.size);
        row >= 0;
        row = Masks.next(run.rows, row + 1, run.size)) {
      if (parser.parse(run.to, input.heap(), input.offset(row), input.length(row))) {
        high[row] = parser.wide().high();
        low[row] = parser.raw();
        if (!zone.isUtc() && !parser.hadZone()) {
          try {
            low[row] = zone.toInstant(run.to, low[row]);
          } catch (ArithmeticException _) {
            run.check(row, false);
          }
        }
      } else {
        OptionalLong value = parseLoosely(parser, run.to, input.getBytes(row));
        run.check(row, value.isPresent());
        low[row] = value.orElse(0);
      }
    }
    return run.result(high, low);
  }

  /**
   * A cast also rounds a fraction to an integer, and takes the date or the time from a timestamp.
   */
  private static OptionalLong parseLoosely(TextParser parser, DataType to, byte[] text) {
    if (to.isInteger()
        && parser.parse(WHOLE, text, 0, text.length)
        && Integers.fits(parser.wide(), to)) {
      return OptionalLong.of(parser.raw());
    }
    if (to.isInteger()) {
      return parseWithRadix(to, new String(text, StandardCharsets.UTF_8).strip());
    }
    if (to.id() == TypeId.DATE && parser.parse(DataType.TIMESTAMP, text, 0, text.length)) {
      return OptionalLong.of(DateArithmetic.day(DataType.TIMESTAMP, parser.raw()));
    }
    for (DataType type : List.of(DataType.TIMESTAMP_NS, DataType.TIMESTAMP)) {
      if (to.id() == TypeId.TIME
          && parser.parse(type, text, 0, text.length)
          && !CivilDate.isInfinite(type, parser.raw())) {
        return OptionalLong.of(DateArithmetic.nanosOfDay(type, parser.raw()));
      }
    }
    return OptionalLong.empty();
  }

  /** Reads an integer as code writes it: {@code 0xff}, {@code 0b101} or {@code 1_000}. */
  private static OptionalLong parseWithRadix(DataType to, String text) {
    int radix =
        text.regionMatches(true, 0, "0x", 0, 2)
            ? 16
            : text.regionMatches(true, 0, "0b", 0, 2) ? 2 : 10;
    boolean negative = text.startsWith("-");
    int start = radix != 10 ? 2 : negative ? 1 : 0;
    BigInteger value = BigInteger.ZERO;
    for (int at = start; at < text.length(); at++) {
      char unit = text.charAt(at);
      if (unit == '_' && at > start && at + 1 < text.length() && text.charAt(at + 1) != '_') {
        continue;
      }
      if (unit > 'z' || Character.digit(unit, radix) < 0 || value.bitLength() > Long.SIZE) {
        return OptionalLong.empty();
      }
      value =
          value
              .multiply(BigInteger.valueOf(radix))
              .add(BigInteger.valueOf(Character.digit(unit, radix)));
    }
    Int128 whole = Int128.of(negative ? value.negate() : value);
    return start < text.length() && Integers.fits(whole, to)
        ? OptionalLong.of(whole.low())
        : OptionalLong.empty();
  }
}
