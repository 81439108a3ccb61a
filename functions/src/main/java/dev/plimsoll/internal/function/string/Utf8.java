package dev.plimsoll.internal.function.string;

import static dev.plimsoll.internal.text.Utf8Validator.skipAscii;

import dev.plimsoll.internal.text.TextBuffer;
import dev.plimsoll.kernels.internal.ByteArrays;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Steps through valid UTF-8 by characters, and searches it. Ranges run from {@code from} up to
 * {@code to}.
 */
public final class Utf8 {
  private static final long ONES = 0x0101_0101_0101_0101L;

  private static final long HIGH_BITS = ONES << 7;

  private Utf8() {}

  /** Returns eight bytes, the first in the lowest bits. */
  static long word(byte[] text, int at) {
    return ByteArrays.getLong(text, at);
  }

  static boolean startsCharacter(byte value) {
    return value >= (byte) 0xc0;
  }

  static int codePointAt(byte[] text, int at, int to) {
    return text[at] >= 0
        ? text[at]
        : new String(text, at, skip(text, at, to, 1) - at, StandardCharsets.UTF_8).codePointAt(0);
  }

  public static int count(byte[] text, int from, int to) {
    int ascii = skipAscii(text, from, to);
    int count = ascii - from;
    for (int at = ascii; at < to; at++) {
      count += startsCharacter(text[at]) ? 1 : 0;
    }
    return count;
  }

  /**
   * Returns the position some characters after {@code from}, or {@code to} if there are too few.
   */
  public static int skip(byte[] text, int from, int to, long characters) {
    int most = Math.clamp(characters, 0, to - from);
    if (most < 8
        && from <= text.length - 8
        && (word(text, from) & HIGH_BITS & ~(-1L << (8 * most))) == 0) {
      return from + most;
    }
    int at = skipAscii(text, from, from + most);
    for (long left = characters - (at - from); left > 0 && at < to; left--) {
      do {
        at++;
      } while (at < to && !startsCharacter(text[at]));
    }
    return at;
  }

  /**
   * Returns the position some characters before {@code to}, or {@code from} if there are too few.
   */
  public static int skipBack(byte[] text, int from, int to, long characters) {
    int at = to;
    for (long left = characters; left > 0 && at > from; left--) {
      do {
        at--;
      } while (at > from && !startsCharacter(text[at]));
    }
    return at;
  }

  /**
   * Returns where a part first occurs, or -1. Its first, middle and last bytes are tested at eight
   * positions at once.
   */
  public static int indexOf(byte[] text, int from, int to, byte[] part, int partFrom, int partTo) {
    int length = partTo - partFrom;
    if (length == 0) {
      return from;
    }
    long first = (part[partFrom] & 0xff) * ONES;
    long middle = (part[partFrom + length / 2] & 0xff) * ONES;
    long last = (part[partTo - 1] & 0xff) * ONES;
    int starts = to - length + 1;
    int wordStarts = Math.min(starts, text.length - length - 6);
    int at = from;
    for (; at < wordStarts; at += 8) {
      long differences =
          (word(text, at) ^ first)
              | (word(text, at + length / 2) ^ middle)
              | (word(text, at + length - 1) ^ last);
      for (long hits = zeroBytes(differences); hits != 0; hits &= hits - 1) {
        int hit = at + (Long.numberOfTrailingZeros(hits) >>> 3);
        if (hit >= starts) {
          return -1;
        }
        if (length <= 3 || occursAt(text, hit, part, partFrom, length)) {
          return hit;
        }
      }
    }
    for (; at < starts; at++) {
      if (occursAt(text, at, part, partFrom, length)) {
        return at;
      }
    }
    return -1;
  }

  /** Returns a bit for each of 1 to 64 bytes that has a value. It reads whole words. */
  static long places(byte[] text, int from, int count, byte value) {
    long sought = (value & 0xff) * ONES;
    long places = 0;
    for (int at = 0, end = (count + 7) & -Long.BYTES; at != end; at += Long.BYTES) {
      // The product gathers the eight marks in its top byte.
      places |= (zeroBytes(word(text, from + at) ^ sought) * 0x0002_0408_1020_4081L) >>> 56 << at;
    }
    return places & (-1L >>> -count);
  }

  /** Sets the top bit of each byte that is zero, and no other. */
  private static long zeroBytes(long word) {
    return ~(((word & ~HIGH_BITS) + ~HIGH_BITS) | word) & HIGH_BITS;
  }

  /** Appends text in one letter case, a character for a character, whatever the locale. */
  static void changeCase(byte[] text, int from, int to, boolean upper, TextBuffer out) {
    int at = skipAscii(text, from, to);
    int start = out.length();
    // With room for one more word, the last one may run past the text.
    out.append(text, from, at - from).reserve(8);
    changeAsciiCase(out.array(), start, out.length(), upper);
    if (at < to) {
      out.append(
          string(
              new String(text, at, to - at, StandardCharsets.UTF_8)
                  .codePoints()
                  .map(each -> upper ? Character.toUpperCase(each) : Character.toLowerCase(each))));
    }
  }

  /** Changes ASCII text in place, and up to seven bytes after it. */
  static void changeAsciiCase(byte[] text, int from, int to, boolean upper) {
    long first = (upper ? 'a' : 'A') * ONES;
    for (int word = from; word < to; word += 8) {
      long bytes = word(text, word);
      long fromFirst = (bytes | HIGH_BITS) - first;
      long isLetter = fromFirst & ~((fromFirst | HIGH_BITS) - 26 * ONES) & HIGH_BITS;
      ByteArrays.setLong(text, word, bytes ^ (isLetter >>> 2));
    }
  }

  /**
   * Returns whether the text has a part at a position, from which it has at least as many bytes.
   */
  static boolean occursAt(byte[] text, int at, byte[] part, int partFrom, int length) {
    if (length > Long.BYTES) {
      return Arrays.equals(text, at, at + length, part, partFrom, partFrom + length);
    }
    int differences = 0;
    for (int i = 0; i < length; i++) {
      differences |= text[at + i] ^ part[partFrom + i];
    }
    return differences == 0;
  }

  static String string(IntStream codePoints) {
    return codePoints
        .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
        .toString();
  }
}
