package dev.plimsoll.internal.text;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.CanIgnoreReturnValue;
import dev.plimsoll.kernels.internal.ByteArrays;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Growing UTF-8 text, for one thread. */
public final class TextBuffer {
  private static final int MAX_LENGTH = Integer.MAX_VALUE - 64;
  private static final long ZEROS = 0x3030_3030_3030_3030L;
  private static final long WORD_POWER = 100_000_000;

  /** A string this short is copied as two words, which beats a call to copy its exact length. */
  private static final int SHORT_BYTES = 16;

  private Zone zone = Zone.UTC;
  private byte[] bytes;
  private int length;
  private @Nullable StringBuilder scratch;
  private long lastDay;
  private CivilDate lastDate = CivilDate.EPOCH;

  public TextBuffer() {
    this(new byte[64]);
  }

  /** Starts empty, in room that the caller lends. */
  public TextBuffer(byte[] room) {
    bytes = room;
  }

  /** Returns the array whose first {@link #length} bytes are the text. Appending may replace it. */
  public byte[] array() {
    return bytes;
  }

  /** Sets the time zone in which {@link ValueText} writes instants here. */
  @CanIgnoreReturnValue
  public TextBuffer in(Zone newZone) {
    zone = newZone;
    return this;
  }

  public Zone zone() {
    return zone;
  }

  public int length() {
    return length;
  }

  /** Keeps only the first bytes. */
  public void truncate(int newLength) {
    length = newLength;
  }

  /** Appends one byte, such as an ASCII character. */
  @CanIgnoreReturnValue
  public TextBuffer append(char ascii) {
    reserve(1);
    bytes[length++] = (byte) ascii;
    return this;
  }

  @CanIgnoreReturnValue
  public TextBuffer append(String text) {
    if (text.length() <= SHORT_BYTES && text.length() <= bytes.length - length) {
      int all = 0;
      for (int i = 0; i < text.length(); i++) {
        bytes[length + i] = (byte) text.charAt(i);
        all |= text.charAt(i);
      }
      if (all < 0x80) {
        length += text.length();
        return this;
      }
    }
    byte[] encoded = text.getBytes(StandardCharsets.UTF_8);
    return append(encoded, 0, encoded.length);
  }

  @CanIgnoreReturnValue
  public TextBuffer append(byte[] source, int offset, int count) {
    if (count == 1) {
      return append((char) source[offset]);
    }
    if (count <= SHORT_BYTES
        && offset <= source.length - SHORT_BYTES
        && length <= bytes.length - SHORT_BYTES) {
      ByteArrays.setLong(bytes, length, ByteArrays.getLong(source, offset));
      ByteArrays.setLong(bytes, length + 8, ByteArrays.getLong(source, offset + 8));
    } else {
      reserve(count);
      System.arraycopy(source, offset, bytes, length, count);
    }
    length += count;
    return this;
  }

  void appendAscii(StringBuilder text, int from, int to) {
    reserve(to - from);
    byte[] target = bytes;
    int shift = length - from;
    for (int at = from; at < to; at++) {
      target[shift + at] = (byte) text.charAt(at);
    }
    length = shift + to;
  }

  /** Appends a number below 100 as two digits. */
  @CanIgnoreReturnValue
  TextBuffer appendPair(int value) {
    int tens = (value * 103) >>> 10;
    appendWord(tens | (value - 10 * tens) << 8 | 0x3030, 2);
    return this;
  }

  /** Appends a number that is not negative as two digits, or as many as it has. */
  @CanIgnoreReturnValue
  TextBuffer appendPairOrMore(int value) {
    return value < 100 ? appendPair(value) : appendUnsigned(value, 2);
  }

  /** Appends three numbers below 100 as two digits each, with a separator between them. */
  void appendPairs(int first, int second, int third, char separator) {
    long values = first | (long) second << 24 | (long) third << 48;
    // 103 / 1024 divides a number below 100 by ten.
    long tens = ((values * 103) >>> 10) & 0x000f_0000_0f00_000fL;
    appendWord(
        tens | (values - 10 * tens) << 8 | 0x3030_0030_3000_3030L | separator * 0x0100_0001_0000L,
        8);
  }

  /** Appends a point and the nine decimals of a fraction, without the zeros after the first. */
  void appendBillionths(int fraction) {
    int first = fraction / (int) WORD_POWER;
    long digits = Decimals.eightDigits(fraction - first * WORD_POWER);
    appendWord('.' | ('0' + first) << 8, 2);
    appendWord(digits | ZEROS, Long.BYTES - Long.numberOfLeadingZeros(digits) / Byte.SIZE);
  }

  /** Appends the first bytes of a word, starting with the lowest. */
  public void appendWord(long characters, int count) {
    reserve(Long.BYTES);
    ByteArrays.setLong(bytes, length, characters);
    length += count;
  }

  /** Puts some copies of a byte before the text from a position on. */
  public void insert(int position, char ascii, int count) {
    reserve(count);
    System.arraycopy(bytes, position, bytes, position + count, length - position);
    Arrays.fill(bytes, position, position + count, (byte) ascii);
    length += count;
  }

  @CanIgnoreReturnValue
  public TextBuffer appendLong(long value) {
    return value < 0 ? append('-').appendUnsigned(-value, 1) : appendUnsigned(value, 1);
  }

  /** Appends an unsigned number, padded with zeros to at least {@code minDigits}. */
  @CanIgnoreReturnValue
  public TextBuffer appendUnsigned(long value, int minDigits) {
    if (value < 0 || value >= WORD_POWER || minDigits > Long.BYTES) {
      long high = (value >>> 1) / (WORD_POWER / 2);
      appendUnsigned(high, minDigits - Long.BYTES);
      appendWord(Decimals.eightDigits(value - high * WORD_POWER) | ZEROS, Long.BYTES);
      return this;
    }
    long digits = Decimals.eightDigits(value);
    int count =
        Math.max(Math.max(1, minDigits), Long.BYTES - (Long.numberOfTrailingZeros(digits) >>> 3));
    appendWord((digits | ZEROS) >>> (Byte.SIZE * -count), count);
    return this;
  }

  /** Makes room for {@code count} more bytes, or refuses at once if no text can be that long. */
  public void reserve(long count) {
    if (count > bytes.length - length) {
      grow(count);
    }
  }

  private void grow(long count) {
    if (count > MAX_LENGTH - length) {
      throw new PlimsollException(
          ErrorCode.LIMIT_EXCEEDED, "The text is too long: the limit is 2 GB");
    }
    bytes = Arrays.copyOf(bytes, Math.clamp(2L * bytes.length, length + (int) count, MAX_LENGTH));
  }

  /** Returns the date of a day since 1970. Neighbouring rows often have the same. */
  CivilDate dateOf(long day) {
    if (day != lastDay) {
      lastDay = day;
      lastDate = CivilDate.ofEpochDay(day);
    }
    return lastDate;
  }

  /**
   * Returns a reused, empty builder, into which the JDK can print a number without making a string.
   */
  StringBuilder scratch() {
    if (scratch == null) {
      scratch = new StringBuilder(32);
    }
    scratch.setLength(0);
    return scratch;
  }

  @Override
  public String toString() {
    return new String(bytes, 0, length, StandardCharsets.UTF_8);
  }
}
