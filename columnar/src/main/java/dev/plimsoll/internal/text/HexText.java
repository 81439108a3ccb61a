package dev.plimsoll.internal.text;

import dev.plimsoll.kernels.internal.ByteArrays;

/** Writes and checks hexadecimal digits, eight at a time. */
public final class HexText {
  private static final long ONES = 0x0101_0101_0101_0101L;

  private HexText() {}

  /** Appends two digits for each byte of a range. */
  public static void append(byte[] bytes, int from, int to, boolean upper, TextBuffer out) {
    for (int at = from; at < to; at += Integer.BYTES) {
      int count = Math.min(Integer.BYTES, to - at);
      long bits = Long.reverseBytes(ByteArrays.getPadded(bytes, at)) >>> 32;
      out.appendWord(digits(bits, upper), 2 * count);
    }
  }

  /** Returns the eight digits of the low 32 bits, the first in the lowest byte. */
  public static long digits(long bits, boolean upper) {
    long spread = bits & 0xffff_ffffL;
    spread = (spread | (spread << 16)) & 0x0000_ffff_0000_ffffL;
    spread = (spread | (spread << 8)) & 0x00ff_00ff_00ff_00ffL;
    spread = (spread | (spread << 4)) & 0x0f0f_0f0f_0f0f_0f0fL;
    long letters = ((spread + 6 * ONES) >>> 4) & ONES;
    return Long.reverseBytes(spread + '0' * ONES + letters * ((upper ? 'A' : 'a') - '0' - 10));
  }

  /** The inverse of {@link #digits}, in either letter case. A zero byte counts as the digit 0. */
  public static long bits(long digits) {
    long values = Long.reverseBytes((digits + 9 * ((digits >>> 6) & ONES)) & 15 * ONES);
    values = (values | (values >>> 4)) & 0x00ff_00ff_00ff_00ffL;
    values = (values | (values >>> 8)) & 0x0000_ffff_0000_ffffL;
    return (values | (values >>> 16)) & 0xffff_ffffL;
  }

  /** Returns whether all eight bytes are digits, in either letter case. */
  static boolean areDigits(long word) {
    long high = ONES << 7;
    return ((within(word, '0', '9') | within(word | ' ' * ONES, 'a', 'f')) & ~word & high) == high;
  }

  /** Sets the high bit of each ASCII byte that is in a range. */
  private static long within(long word, char first, char last) {
    return (word + (0x80 - first) * ONES) & ~(word + (0x7f - last) * ONES);
  }
}
