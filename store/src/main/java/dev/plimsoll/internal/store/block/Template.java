package dev.plimsoll.internal.store.block;

import dev.plimsoll.internal.store.codec.BlockInput;
import dev.plimsoll.internal.text.Decimals;
import dev.plimsoll.kernels.internal.ByteArrays;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A string with a 0 in the place of each digit, which a number fills from the right. The first run
 * of digits grows if the number needs it: {@code id0} makes {@code id7} and {@code id1234}, and
 * {@code 00:00} makes {@code 07:05} of 705.
 */
final class Template {
  static final int MAX_BYTES = 64;
  static final int MAX_DIGITS = 18;

  /** Text is copied in steps of so many bytes, so {@link #fill} may write that far past its end. */
  static final int SLACK = 4 * Long.BYTES;

  static final long ZEROS = 0x3030_3030_3030_3030L;
  private static final long WORD_POWER = 100_000_000;

  /**
   * Up to eight digits after the first run.
   *
   * @param offset from the end of the first run
   * @param power the value of its last digit
   * @param text the template's eight bytes from its first digit on
   */
  private record Run(int offset, int digits, long power, long text, @Nullable Run next) {}

  private final int length;
  private final int headBytes;
  private final int firstDigits;
  private final int tailBytes;

  // What comes before and after the first run of digits.
  private final long[] head;
  private final long[] tail;

  /** The value of the first run's last digit. */
  private final long firstPower;

  private final @Nullable Run runs;

  Template(byte[] bytes) {
    length = bytes.length;
    BlockInput.require(length <= MAX_BYTES);
    for (byte next : bytes) {
      BlockInput.require(next < '1' || next > '9');
    }
    byte[] text = Arrays.copyOf(bytes, length + MAX_BYTES);
    int at = 0;
    while (at < length && text[at] != '0') {
      at++;
    }
    headBytes = at;
    while (text[at] == '0') {
      at++;
    }
    int tailStart = at;
    firstDigits = tailStart - headBytes;
    tailBytes = length - tailStart;
    head = words(text, 0);
    tail = words(text, tailStart);
    Run found = null;
    int digits = 0;
    for (int end = length, start; end > tailStart; end = Math.min(start, end - 1)) {
      start = end;
      while (start > end - Long.BYTES && text[start - 1] == '0') {
        start--;
      }
      if (start < end) {
        found =
            new Run(
                start - tailStart,
                end - start,
                Decimals.power(digits),
                ByteArrays.getLong(text, start),
                found);
        digits += end - start;
      }
    }
    BlockInput.require(firstDigits + digits <= MAX_DIGITS);
    runs = found;
    firstPower = Decimals.power(digits);
  }

  private static long[] words(byte[] text, int from) {
    long[] words = new long[MAX_BYTES / Long.BYTES];
    Arrays.setAll(words, word -> ByteArrays.getLong(text, from + word * Long.BYTES));
    return words;
  }

  /** Returns the length that no number can exceed. */
  int mostBytes() {
    return length - firstDigits + MAX_DIGITS + 1;
  }

  /** Writes the string of a number that is not negative, and returns where it ends. */
  int fill(long number, byte[] out, int start) {
    copy(head, headBytes, out, start);
    if (firstDigits == 0) {
      return start + headBytes;
    }
    long first = runs == null ? number : number / firstPower;
    int at =
        first < WORD_POWER && firstDigits <= Long.BYTES
            ? putShort(first, firstDigits, out, start + headBytes)
            : putLong(first, firstDigits, out, start + headBytes);
    copy(tail, tailBytes, out, at);
    long rest = number - first * firstPower;
    for (Run run = runs; run != null; run = run.next) {
      long value = run.next == null ? rest : rest / run.power;
      rest -= value * run.power;
      ByteArrays.setLong(
          out,
          at + run.offset,
          run.text | (Decimals.eightDigits(value) >>> (Byte.SIZE * -run.digits)));
    }
    return at + tailBytes;
  }

  private static void copy(long[] words, int bytes, byte[] out, int at) {
    if (bytes > 0) {
      ByteArrays.setLong(out, at, words[0]);
    }
    if (bytes > Long.BYTES) {
      ByteArrays.setLong(out, at + 8, words[1]);
      ByteArrays.setLong(out, at + 16, words[2]);
      ByteArrays.setLong(out, at + 24, words[3]);
    }
    for (int done = SLACK; done < bytes; done += Long.BYTES) {
      ByteArrays.setLong(out, at + done, words[done / Long.BYTES]);
    }
  }

  /** Writes a number in at least so many digits. */
  private static int putLong(long value, int least, byte[] out, int at) {
    if (value < WORD_POWER && least <= Long.BYTES) {
      return putShort(value, least, out, at);
    }
    int end = putLong(value / WORD_POWER, Math.max(1, least - Long.BYTES), out, at);
    return putShort(value % WORD_POWER, Long.BYTES, out, end);
  }

  /** The same for up to eight digits. */
  private static int putShort(long value, int least, byte[] out, int at) {
    long digits = Decimals.eightDigits(value);
    int count = Math.max(least, Long.BYTES - (Long.numberOfTrailingZeros(digits) >>> 3));
    ByteArrays.setLong(out, at, (digits | ZEROS) >>> (Byte.SIZE * -count));
    return at + count;
  }
}
