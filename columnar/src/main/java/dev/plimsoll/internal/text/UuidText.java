package dev.plimsoll.internal.text;

import dev.plimsoll.internal.columnar.BytesVector;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Span;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.kernels.internal.ByteArrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * The one form in which a UUID is held: lower-case digits with four hyphens. It sorts as the number
 * does.
 */
public final class UuidText {
  public static final int LENGTH = 36;

  /** Digits and hyphens have this bit already. */
  private static final long LOWER_CASE = 0x2020_2020_2020_2020L;

  public static final int BYTES = 16;

  private UuidText() {}

  /** Returns the UUIDs whose 16 bytes start at some spans, which it overwrites. */
  public static BytesVector fromBytes(
      long[] spans, byte[] heap, int count, long @Nullable [] presence, Workspace workspace) {
    byte[] text = workspace.bytes(Math.multiplyExact(count, LENGTH));
    for (int row = 0; row < count; row++) {
      fromBytes(heap, Span.offset(spans[row]), text, row * LENGTH);
      spans[row] = Span.of(row * LENGTH, LENGTH);
    }
    return new BytesVector(DataType.UUID, count, presence, spans, text);
  }

  public static void fromBytes(byte[] bytes, int from, byte[] out, int at) {
    write(
        Long.reverseBytes(ByteArrays.getLong(bytes, from)),
        Long.reverseBytes(ByteArrays.getLong(bytes, from + Long.BYTES)),
        out,
        at);
  }

  /** Writes the 16 bytes of a UUID, the most significant first. */
  public static void toBytes(byte[] text, int from, byte[] out, int at) {
    for (int i = 0, digit = from; i < BYTES; i++, digit += 2) {
      digit += text[digit] == '-' ? 1 : 0;
      out[at + i] =
          (byte)
              (HexFormat.fromHexDigit(text[digit]) << 4 | HexFormat.fromHexDigit(text[digit + 1]));
    }
  }

  public static void write(long high, long low, byte[] out, int at) {
    ByteArrays.setLong(out, at, digits(high >>> 32));
    writeHalves(digits(high), out, at + 8);
    // The last twelve digits have no hyphen among them.
    long third = digits(low >>> 32);
    writeHalves(third, out, at + 18);
    ByteArrays.setLong(out, at + 28, digits(low));
  }

  /** Writes a hyphen before each four of eight digits. */
  private static void writeHalves(long digits, byte[] out, int at) {
    ByteArrays.setLong(out, at, (digits << 8) | '-');
    ByteArrays.setLong(out, at + 5, ((digits >>> 32) << 8) | '-');
  }

  private static long digits(long bits) {
    return HexText.digits(bits, false);
  }

  /** Returns whether 36 bytes have the digits and hyphens of a UUID in their places. */
  private static boolean hasUsualForm(byte[] text, int at) {
    return text[at + 8] == '-'
        && text[at + 13] == '-'
        && text[at + 18] == '-'
        && text[at + 23] == '-'
        && HexText.areDigits(ByteArrays.getLong(text, at))
        && HexText.areDigits(withoutHyphen(text, at + 9))
        && HexText.areDigits(withoutHyphen(text, at + 19))
        && HexText.areDigits(ByteArrays.getLong(text, at + 28));
  }

  private static long withoutHyphen(byte[] text, int at) {
    return (ByteArrays.getLong(text, at) & 0xffff_ffffL) | (ByteArrays.getLong(text, at + 5) << 32);
  }

  /**
   * Appends the UUID of 32 digits, with any hyphens and perhaps in braces. Returns false for other
   * text.
   */
  public static boolean normalize(byte[] text, int from, int to, TextBuffer out) {
    if (to - from == LENGTH && hasUsualForm(text, from)) {
      for (int at = from; at < from + LENGTH - 4; at += Long.BYTES) {
        out.appendWord(ByteArrays.getLong(text, at) | LOWER_CASE, Long.BYTES);
      }
      out.appendWord((ByteArrays.getLong(text, to - Long.BYTES) >>> 32) | LOWER_CASE, 4);
      return true;
    }
    int braces = to - from > 2 && text[from] == '{' && text[to - 1] == '}' ? 1 : 0;
    int digits = 0;
    for (int at = from + braces; at < to - braces; at++) {
      if (HexFormat.isHexDigit(text[at])) {
        if (digits == 8 || digits == 12 || digits == 16 || digits == 20) {
          out.append('-');
        }
        out.append((char) (text[at] | 0x20));
        digits++;
      } else if (text[at] != '-') {
        return false;
      }
    }
    return digits == 32;
  }
}
