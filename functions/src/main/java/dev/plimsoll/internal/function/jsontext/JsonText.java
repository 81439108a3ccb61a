package dev.plimsoll.internal.function.jsontext;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.text.TextBuffer;
import dev.plimsoll.kernels.internal.ByteArrays;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.stream.Stream;

/**
 * Steps through JSON text where its UTF-8 bytes lie. Only {@link #check} takes text that may be
 * malformed.
 */
public final class JsonText {
  private static final int MAX_DEPTH = 500;
  private static final long ONES = 0x0101_0101_0101_0101L;
  private static final int TRUE = 't' | 'r' << 8 | 'u' << 16 | 'e' << 24;
  private static final int NULL = 'n' | 'u' << 8 | 'l' << 16 | 'l' << 24;
  private static final long FALSE = 'f' | 'a' << 8 | 'l' << 16 | 's' << 24 | (long) 'e' << 32;
  private static final byte[][] WORDS =
      Stream.of("true", "false", "null", "NaN", "Infinity", "-Infinity")
          .map(word -> word.getBytes(StandardCharsets.US_ASCII))
          .toArray(byte[][]::new);

  private JsonText() {}

  /**
   * Returns where the one value of a text starts, or the complement of where the text is malformed.
   */
  public static int check(byte[] text, int from, int to) {
    int start = skipSpace(text, from, to);
    int end = skipValue(text, start, to, 0);
    if (end < 0) {
      return end;
    }
    end = skipSpace(text, end, to);
    return end == to ? start : ~end;
  }

  private static int skipSpace(byte[] text, int from, int to) {
    // Nearly always there is one space or none.
    if (from >= to || text[from] > ' ') {
      return from;
    }
    if (text[from] == ' ' && from + 1 < to && text[from + 1] > ' ') {
      return from + 1;
    }
    return skipLongSpace(text, from, to);
  }

  private static int skipLongSpace(byte[] text, int from, int to) {
    int at = from;
    while (at < to
        && text[at] <= ' '
        && (text[at] == ' ' || text[at] == '\n' || text[at] == '\t' || text[at] == '\r')) {
      at++;
    }
    return at;
  }

  /** Returns where the one value of a text starts. */
  public static int start(byte[] text, int from, int to) {
    return skipSpace(text, from, to);
  }

  public static int end(byte[] text, int at, int to) {
    return skipValue(text, at, to, 0);
  }

  private static int literalEnd(byte[] text, int from, int to) {
    int at = from + 1;
    // Setting one bit turns a bracket into a brace.
    while (at < to && text[at] > ' ' && text[at] != ',' && (text[at] | 0x20) != '}') {
      at++;
    }
    return at;
  }

  private static int skipWord(byte[] text, int from, int to, int malformed) {
    for (byte[] word : WORDS) {
      int same = 0;
      while (same < word.length && from + same < to && text[from + same] == word[same]) {
        same++;
      }
      if (same == word.length) {
        return from + same;
      }
    }
    return malformed;
  }

  /** Returns where a value ends, or the complement of where it is malformed. */
  static int skipValue(byte[] text, int at, int to, int depth) {
    int length = at <= text.length - Long.BYTES ? shortLength(ByteArrays.getLong(text, at)) : 0;
    return length > 0 && length < to - at ? at + length : skipLongValue(text, at, to, depth);
  }

  /** Returns the length of a plain scalar that ends within these eight bytes, or else 0. */
  private static int shortLength(long word) {
    int first = (int) word & 0xff;
    if (first == '"') {
      int bit = Long.numberOfTrailingZeros(specials(word >>> Byte.SIZE)) & -Byte.SIZE;
      return (byte) (word >>> Byte.SIZE >>> bit) == '"' ? 2 + (bit >>> 3) : 0;
    }
    if (first < '1' || first > '9') {
      return (int) word == TRUE || (int) word == NULL ? 4 : word << 24 == FALSE << 24 ? 5 : 0;
    }
    long others = nonDigits(word);
    int bit = Long.numberOfTrailingZeros(others) & -Byte.SIZE;
    if ((byte) (word >>> bit) == '.') {
      int point = bit;
      bit = Long.numberOfTrailingZeros(others & (others - 1)) & -Byte.SIZE;
      bit = bit == point + Byte.SIZE ? Long.SIZE : bit;
    }
    return bit == Long.SIZE || (byte) ((word >>> bit) | 0x20) == 'e' ? 0 : bit >>> 3;
  }

  /** Marks the bytes that are not digits. Those after one above ASCII may be marked too. */
  private static long nonDigits(long word) {
    long values = word ^ ('0' * ONES);
    return (values | (values + (0x80 - 10) * ONES)) & (ONES << 7);
  }

  private static int skipLongValue(byte[] text, int at, int to, int depth) {
    if (at >= to) {
      return ~at;
    }
    byte first = text[at];
    return first == '"'
        ? skipLongString(text, at, to)
        : first == '{' || first == '['
            ? skipContainer(text, at, to, depth)
            : skipLiteral(text, at, to);
  }

  private static int skipContainer(byte[] text, int from, int to, int depth) {
    if (depth == MAX_DEPTH) {
      throw new PlimsollException(
          ErrorCode.LIMIT_EXCEEDED,
          "JSON is nested too deeply: the limit is " + MAX_DEPTH + " levels");
    }
    int closer = text[from] + 2;
    int at = skipSpace(text, from + 1, to);
    while (at < to && text[at] != closer) {
      if (closer == '}') {
        at = text[at] == '"' ? skipString(text, at, to) : ~at;
        if (at < 0) {
          return at;
        }
        at = skipSpace(text, at, to);
        if (at == to || text[at] != ':') {
          return ~at;
        }
        at = skipSpace(text, at + 1, to);
      }
      at = skipValue(text, at, to, depth + 1);
      if (at < 0) {
        return at;
      }
      at = skipSpace(text, at, to);
      if (at < to && text[at] == ',') {
        at = skipSpace(text, at + 1, to);
      } else if (at < to && text[at] != closer) {
        return ~at;
      }
    }
    return at < to ? at + 1 : ~at;
  }

  /** Returns a word whose lowest bit is in the first quote, backslash or control character. */
  private static long specials(long word) {
    return ((word - ' ' * ONES) | ((word ^ ('"' * ONES)) - ONES) | ((word ^ ('\\' * ONES)) - ONES))
        & ~word
        & (ONES << 7);
  }

  /**
   * Returns where the next quote, backslash or control character is, or {@code to}. It tests eight
   * bytes at once.
   */
  static int nextSpecial(byte[] text, int from, int to) {
    int at = from;
    for (; at < to && at <= text.length - Long.BYTES; at += Long.BYTES) {
      long hits = specials(ByteArrays.getLong(text, at));
      if (hits != 0) {
        return Math.min(to, at + (Long.numberOfTrailingZeros(hits) >>> 3));
      }
    }
    while (at < to && (text[at] & 0xff) >= ' ' && text[at] != '"' && text[at] != '\\') {
      at++;
    }
    return Math.min(at, to);
  }

  private static int skipString(byte[] text, int from, int to) {
    if (from + 1 + Long.BYTES <= text.length) {
      // Most strings, and keys above all, end within a word.
      long word = ByteArrays.getLong(text, from + 1);
      int bit = Long.numberOfTrailingZeros(specials(word)) & -Byte.SIZE;
      int end = from + 2 + (bit >>> 3);
      if (bit < Long.SIZE && (byte) (word >>> bit) == '"' && end <= to) {
        return end;
      }
    }
    return skipLongString(text, from, to);
  }

  private static int skipLongString(byte[] text, int from, int to) {
    for (int at = nextSpecial(text, from + 1, to); at < to; ) {
      int unit = text[at] & 0xff;
      if (unit == '"') {
        return at + 1;
      }
      int length = unit == '\\' ? escapeLength(text, at, to) : 0;
      if (length == 0) {
        return ~at;
      }
      at = nextSpecial(text, at + length, to);
    }
    return ~to;
  }

  /** Returns 0 for a bad escape, as half of a surrogate pair is. */
  private static int escapeLength(byte[] text, int at, int to) {
    if (at + 1 < to && "\"\\/bfnrt".indexOf(text[at + 1]) >= 0) {
      return 2;
    }
    int unit = codeUnit(text, at, to);
    if (unit < 0 || Character.isLowSurrogate((char) unit)) {
      return 0;
    }
    return !Character.isHighSurrogate((char) unit)
        ? 6
        : Character.isLowSurrogate((char) codeUnit(text, at + 6, to)) ? 12 : 0;
  }

  private static int codeUnit(byte[] text, int at, int to) {
    if (to - at < 6 || text[at] != '\\' || text[at + 1] != 'u') {
      return -1;
    }
    int unit = 0;
    for (int i = at + 2; i < at + 6; i++) {
      if (!HexFormat.isHexDigit(text[i])) {
        return -1;
      }
      unit = (unit << 4) | HexFormat.fromHexDigit(text[i]);
    }
    return unit;
  }

  private static int skipLiteral(byte[] text, int from, int to) {
    int start = text[from] == '-' ? from + 1 : from;
    int at = skipDigits(text, start, to);
    if (at < 0) {
      return skipWord(text, from, to, at);
    }
    if (text[start] == '0' && at > start + 1) {
      return ~start;
    }
    if (at < to && text[at] == '.') {
      at = skipDigits(text, at + 1, to);
    }
    if (at >= 0 && at < to && (text[at] | 0x20) == 'e') {
      at =
          skipDigits(
              text,
              at + 1 < to && (text[at + 1] == '+' || text[at + 1] == '-') ? at + 2 : at + 1,
              to);
    }
    return at;
  }

  private static int skipDigits(byte[] text, int from, int to) {
    if (from + Long.BYTES <= text.length) {
      long others = nonDigits(ByteArrays.getLong(text, from));
      if (others != 0) {
        int end = Math.min(to, from + (Long.numberOfTrailingZeros(others) >>> 3));
        return end == from ? ~end : end;
      }
    }
    int at = from;
    while (at < to && (char) (text[at] - '0') <= 9) {
      at++;
    }
    return at == from ? ~at : at;
  }

  /** Returns where an array's first element or an object's first key starts, or -1. */
  public static int first(byte[] text, int container, int to) {
    return item(text, container + 1, to);
  }

  /** Returns where the element or key after a value starts, or -1. */
  public static int next(byte[] text, int value, int to) {
    return after(text, end(text, value, to), to);
  }

  /** Like {@link #next}, for the end of the value. */
  static int after(byte[] text, int end, int to) {
    int at = skipSpace(text, end, to);
    return text[at] == ',' ? item(text, at + 1, to) : -1;
  }

  /** Returns where an array or an object ends, given the end of its last item. */
  static int closedAfter(byte[] text, int lastEnd) {
    int at = lastEnd;
    while ((text[at] | 0x20) != '}') {
      at++;
    }
    return at + 1;
  }

  private static int item(byte[] text, int from, int to) {
    int at = skipSpace(text, from, to);
    return text[at] == ']' || text[at] == '}' ? -1 : at;
  }

  /** Returns where the value of a key starts. */
  public static int valueOf(byte[] text, int key, int to) {
    return skipSpace(text, skipSpace(text, skipString(text, key, to), to) + 1, to);
  }

  /** Returns where the value of an object's first member of a name starts, or -1. */
  public static int member(byte[] text, int object, int to, byte[] name) {
    for (int key = text[object] == '{' ? first(text, object, to) : -1; key >= 0; ) {
      int value = valueOf(text, key, to);
      if (isName(text, key, to, name)) {
        return value;
      }
      key = next(text, value, to);
    }
    return -1;
  }

  static boolean isName(byte[] text, int key, int to, byte[] name) {
    for (int i = 0; ; i++) {
      byte unit = text[key + 1 + i];
      if (unit == '\\') {
        TextBuffer plain = new TextBuffer();
        appendText(text, key, to, plain);
        return Arrays.equals(plain.array(), 0, plain.length(), name, 0, name.length);
      }
      if (unit == '"' || i == name.length || unit != name[i]) {
        return unit == '"' && i == name.length;
      }
    }
  }

  /** Returns the length of an array, or 0 for any other value. */
  public static int length(byte[] text, int array, int to) {
    int count = 0;
    for (int at = text[array] == '[' ? first(text, array, to) : -1;
        at >= 0;
        at = next(text, at, to)) {
      count++;
    }
    return count;
  }

  /**
   * Appends a value without the spaces between its tokens, or a comma after its last item. Strings
   * get one spelling.
   */
  public static void appendMinified(byte[] text, int value, int to, TextBuffer out) {
    int depth = 0;
    int at = value;
    do {
      byte first = text[at];
      int end = at + 1;
      if (first == '"') {
        end = plainEnd(text, at, to);
        if (end < 0) {
          TextBuffer plain = new TextBuffer();
          appendText(text, at, to, plain);
          JsonValues.quote(plain.array(), 0, plain.length(), out);
          end = skipString(text, at, to);
        } else {
          out.append(text, at, end - at);
        }
      } else if (first == ':' || first == ',') {
        if (first == ':' || item(text, end, to) >= 0) {
          out.append((char) first);
        }
      } else if ((first | 0x20) == '{' || (first | 0x20) == '}') {
        depth += (first | 0x20) == '{' ? 1 : -1;
        out.append((char) first);
      } else {
        end = literalEnd(text, at, to);
        out.append(text, at, end - at);
      }
      at = skipSpace(text, end, to);
    } while (depth > 0);
  }

  /** Returns where a literal or a string without escapes ends, or -1 for any other value. */
  static int plainEnd(byte[] text, int value, int to) {
    if (text[value] != '"') {
      return (text[value] | 0x20) == '{' ? -1 : literalEnd(text, value, to);
    }
    int special = nextSpecial(text, value + 1, to);
    return text[special] == '"' ? special + 1 : -1;
  }

  /** Appends what a string stands for, or any other value as JSON. */
  public static void appendText(byte[] text, int value, int to, TextBuffer out) {
    if (text[value] != '"') {
      appendMinified(text, value, to, out);
      return;
    }
    int done = value + 1;
    int at = nextSpecial(text, done, to);
    while (text[at] != '"') {
      out.append(text, done, at - done);
      int length = escapeLength(text, at, to);
      if (length == 2) {
        out.append("\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(text[at + 1])));
      } else {
        int unit = codeUnit(text, at, to);
        out.append(
            Character.toString(
                length == 6
                    ? unit
                    : Character.toCodePoint((char) unit, (char) codeUnit(text, at + 6, to))));
      }
      done = at + length;
      at = nextSpecial(text, done, to);
    }
    out.append(text, done, at - done);
  }
}
