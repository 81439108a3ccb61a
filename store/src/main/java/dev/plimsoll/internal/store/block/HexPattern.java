package dev.plimsoll.internal.store.block;

import dev.plimsoll.internal.columnar.BytesVector;
import dev.plimsoll.internal.columnar.Span;
import dev.plimsoll.internal.store.codec.BlockInput;
import dev.plimsoll.internal.text.HexText;
import dev.plimsoll.kernels.internal.ByteArrays;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The text that some equally long strings share, with a zero byte for each hexadecimal digit in
 * which they differ. Each 16 digits make a number, from the top down, less 2^63 if there are 16. So
 * the strings sort as their numbers do.
 */
final class HexPattern {
  static final int MAX_BYTES = 160;
  private static final int NUMBER_DIGITS = 16;

  /**
   * Up to eight neighbouring digits of one number.
   *
   * @param shift the bits of the number's earlier digits
   */
  private record Run(int offset, int digits, int number, int shift) {
    long bytes() {
      return -1L >>> (Byte.SIZE * -digits);
    }
  }

  final int length;
  private final boolean upper;

  /** A word of zeros follows it. */
  final byte[] text;

  private final int digits;
  private final List<Run> runs = new ArrayList<>();

  HexPattern(byte[] bytes, boolean upper) {
    this.length = bytes.length;
    this.upper = upper;
    this.text = Arrays.copyOf(bytes, length + Long.BYTES);
    int before = 0;
    for (int at = 0, count; at < length; at += Math.max(1, count), before += count) {
      int most =
          Math.min(Math.min(Long.BYTES, length - at), NUMBER_DIGITS - before % NUMBER_DIGITS);
      count = 0;
      while (count < most && text[at + count] == 0) {
        count++;
      }
      if (count > 0) {
        runs.add(new Run(at, count, before / NUMBER_DIGITS, 4 * (before % NUMBER_DIGITS)));
      }
    }
    digits = before;
    BlockInput.require(digits > 0 && length <= MAX_BYTES);
  }

  int numbers() {
    return Math.ceilDiv(digits, NUMBER_DIGITS);
  }

  /** Returns how far a number's first digit lies below the top of a long. */
  private int unusedBits(int number) {
    return 4 * Math.max(0, (number + 1) * NUMBER_DIGITS - digits);
  }

  private long bias(int number) {
    return unusedBits(number) == 0 ? Long.MIN_VALUE : 0;
  }

  /** Returns the distance between the strings that {@link #fill} writes. */
  int stride() {
    return length + Long.BYTES - 1;
  }

  /** Returns the numbers of some rows that have this text, or null if one has another digit. */
  long @Nullable [][] parse(BytesVector strings, int[] rows, int count) {
    long[][] numbers = new long[numbers()][strings.size()];
    for (int number = 0; number < numbers.length; number++) {
      Arrays.fill(numbers[number], bias(number));
    }
    for (Run run : runs) {
      if (!tryParse(run, strings.heap(), strings.spans(), rows, count, numbers[run.number])) {
        return null;
      }
    }
    return numbers;
  }

  private boolean tryParse(
      Run run, byte[] heap, long[] spans, int[] rows, int count, long[] numbers) {
    long bytes = run.bytes();
    int shift = run.shift + unusedBits(run.number);
    long differences = 0;
    for (int i = 0; i < count && differences == 0; i++) {
      long word = ByteArrays.getPadded(heap, Span.offset(spans[rows[i]]) + run.offset) & bytes;
      long bits = HexText.bits(word);
      differences = (HexText.digits(bits, upper) & bytes) ^ word;
      numbers[rows[i]] ^= bits << Integer.SIZE >>> shift;
    }
    return differences == 0;
  }

  /** Writes the strings of some rows, a {@link #stride} apart. */
  void fill(long[][] numbers, int[] rows, int count, byte[] out) {
    int bytes = count * stride();
    System.arraycopy(text, 0, out, 0, Math.min(bytes, stride()));
    for (int done = stride(); done < bytes; done *= 2) {
      System.arraycopy(out, 0, out, done, Math.min(done, bytes - done));
    }
    for (Run run : runs) {
      fill(run, numbers[run.number], rows, count, out);
    }
  }

  private void fill(Run run, long[] numbers, int[] rows, int count, byte[] out) {
    long bytes = run.bytes();
    long rest = ByteArrays.getLong(text, run.offset);
    long bias = bias(run.number);
    int shift = run.shift + unusedBits(run.number);
    int stride = stride();
    for (int i = 0, at = run.offset; i < count; i++, at += stride) {
      long bits = (numbers[rows[i]] ^ bias) << shift >>> Integer.SIZE;
      ByteArrays.setLong(out, at, (HexText.digits(bits, upper) & bytes) | rest);
    }
  }

  /**
   * Returns a first number such that the strings with a smaller one are below a key, and those with
   * a greater one are not.
   */
  long pivot(byte[] key) {
    String alphabet = upper ? "0123456789ABCDEF" : "0123456789abcdef";
    long number = 0;
    // How the strings compare with the key, once the digits so far are the number's.
    int sign = 0;
    for (int at = 0, left = Math.min(digits, NUMBER_DIGITS); left > 0; at++) {
      int wanted = at < key.length ? key[at] & 0xff : -1;
      int own = text[at] & 0xff;
      if (own == 0) {
        int digit = sign < 0 ? 15 : 0;
        while (sign == 0 && digit < 15 && alphabet.charAt(digit) < wanted) {
          digit++;
        }
        number = number << 4 | digit;
        own = alphabet.charAt(digit);
        left--;
      }
      sign = sign == 0 ? Integer.compare(own, wanted) : sign;
    }
    return number ^ bias(0);
  }
}
