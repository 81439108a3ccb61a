package dev.plimsoll.kernels.internal;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Bit packing in an interleaved layout, after FastLanes (Afroozeh and Boncz, VLDB 2023).
 *
 * <p>A unit is 4,096 values of one width, in {@code width} rows of 64 words. Each word is cut into
 * fields of 16, 32 or 64 bits, the smallest that is wider than a value, and each field's column
 * down the rows is a bit stream of its own. So one shift and mask of a row gives a <em>window</em>
 * of 256, 128 or 64 consecutive values, each alone in its field, and a filter compares all the
 * fields of a word or a SIMD register at once.
 *
 * <p>The loops on arrays load the row after the last that they need, so those have one to spare.
 */
public final class BitPacking {
  public static final int UNIT = 4096;
  public static final int ROW_WORDS = 64;

  /** The values in the largest window. Ranges of whole such groups are the fast ones. */
  public static final int GROUP = 256;

  private static final ValueLayout.OfLong WORD =
      ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

  /** Covers every index of an output. It tells the compiler that adding to one cannot overflow. */
  private static final int INDEXES = (1 << 30) - 1;

  private BitPacking() {}

  /** Returns the width of the fields, which is also the number of windows in a unit. */
  public static int fieldBits(int width) {
    return width < 16 ? 16 : width < 32 ? 32 : 64;
  }

  /** Returns the word with a 1 in each field. */
  public static long ones(int field) {
    return field == 16 ? 0x0001_0001_0001_0001L : field == 32 ? 0x1_0000_0001L : 1;
  }

  public static int window(int width, int value) {
    return (value * fieldBits(width)) >>> 12;
  }

  /** Returns the row in which a window starts. It may go on in the next. */
  public static int row(int width, int window) {
    return (window * width) >>> Integer.numberOfTrailingZeros(fieldBits(width));
  }

  /** Returns where in its fields a window would end if they were wide enough. */
  private static int end(int width, int window) {
    return (window * width & (fieldBits(width) - 1)) + width;
  }

  /** Returns how many of a window's bits, the low ones, go to the bottom of the next row. */
  private static int spill(int width, int window) {
    return Math.max(0, end(width, window) - fieldBits(width));
  }

  /** Returns the shift to the right that brings the other bits from their row into place. */
  private static int shift(int width, int window) {
    return end(width, window) - width - spill(width, window);
  }

  /**
   * Returns the word at which a window's first row starts, counted from the row of an earlier
   * window. The mask changes nothing, but with it the compiler checks bounds once for a row.
   */
  public static int rowStart(int width, int first, int window) {
    return ((row(width, window) - row(width, first)) * ROW_WORDS) & (UNIT - 1);
  }

  /** Returns the same for the row that holds a window's lowest bits. */
  public static int lowRowStart(int width, int first, int window) {
    return (rowStart(width, first, window) + Math.min(1, spill(width, window)) * ROW_WORDS)
        & (UNIT - 1);
  }

  /**
   * Returns each field of a word with a value's bits where a window has them: the high ones as in
   * its first row, and those that spill as in the next. That keeps the order of values.
   */
  public static long scatter(int width, int window, long value) {
    long low = (1L << spill(width, window)) - 1;
    return ((value & ~low) << shift(width, window) | (value & low)) * ones(fieldBits(width));
  }

  /** Packs a unit, less {@code base}, into words that are zero. The width is from 1 to 64. */
  public static void pack(long[] values, int from, long base, int width, long[] words) {
    for (int first = 0; first < UNIT; first += ROW_WORDS) {
      int window = window(width, first);
      int row = row(width, window) * ROW_WORDS;
      int place = place(width, first);
      int shift = shift(width, window) + place;
      long low = (1L << spill(width, window)) - 1;
      merge(values, from + first, base, ~low, shift, words, row);
      if (low != 0) {
        merge(values, from + first, base, low, place, words, row + ROW_WORDS);
      }
    }
  }

  private static void merge(
      long[] values, int from, long base, long kept, int shift, long[] words, int row) {
    for (int i = 0; i < ROW_WORDS; i++) {
      words[row + i] |= ((values[from + i] - base) & kept) << shift;
    }
  }

  /** Returns the bit of a word at which a value's field starts. */
  private static int place(int width, int value) {
    return (value >>> 6) * fieldBits(width) & 63;
  }

  /** Returns one value of the unit at a byte offset. */
  public static long get(MemorySegment words, long offset, int width, int value) {
    int window = window(width, value);
    long column = offset + (long) (value & (ROW_WORDS - 1)) * Long.BYTES;
    long word = words.get(WORD, column + (long) rowStart(width, 0, window) * Long.BYTES);
    long below = words.get(WORD, column + (long) lowRowStart(width, 0, window) * Long.BYTES);
    int place = place(width, value);
    long low = (1L << spill(width, window)) - 1;
    return ((word >>> (shift(width, window) + place)) & (-1L >>> -width) & ~low)
        | ((below >>> place) & low);
  }

  /**
   * Decodes whole groups of a unit. Each value is added to {@code base}.
   *
   * @param words starts with the first row of the value {@code from}
   * @param unit what to multiply the sums by, if anything. It drops no bits.
   */
  public static void unpack(
      long[] words,
      int width,
      int from,
      int count,
      long base,
      @Nullable DecimalUnit unit,
      long[] out,
      int at) {
    Objects.checkIndex(at + count, INDEXES);
    int first = window(width, from);

    int end = first + window(width, count);
    switch (fieldBits(width)) {
      case 16 -> unpackFours(words, width, first, end, base, unit, out, at);
      case 32 -> unpackTwos(words, width, first, end, base, unit, out, at);
      default -> unpackOnes(words, width, first, end, base, unit, out, at);
    }
  }

  // There is a loop for each size of field, since only constant shifts make one instruction of a
  // field's extraction. In plain Java they match the Vector API on NEON, and need no warming.

  private static void unpackFours(
      long[] words,
      int width,
      int first,
      int end,
      long base,
      @Nullable DecimalUnit unit,
      long[] out,
      int at) {
    boolean scales = unit != null;
    double high = unit == null ? 0 : unit.high();
    double low = unit == null ? 0 : unit.low();
    for (int window = first; window < end; window++) {
      int row = rowStart(width, first, window);
      int shift = shift(width, window);
      long below = below(width, window);
      long here = here(width, window);
      int to = (at + (window - first) * 4 * ROW_WORDS) & INDEXES;
      for (int i = 0; i < ROW_WORDS; i++) {
        long fields = fields(words, row + i, shift, here, below);
        put((fields & 0xffff) + base, scales, high, low, out, to + i);
        put(((fields >>> 16) & 0xffff) + base, scales, high, low, out, to + ROW_WORDS + i);
        put(((fields >>> 32) & 0xffff) + base, scales, high, low, out, to + 2 * ROW_WORDS + i);
        put((fields >>> 48) + base, scales, high, low, out, to + 3 * ROW_WORDS + i);
      }
    }
  }

  private static void unpackTwos(
      long[] words,
      int width,
      int first,
      int end,
      long base,
      @Nullable DecimalUnit unit,
      long[] out,
      int at) {
    boolean scales = unit != null;
    double high = unit == null ? 0 : unit.high();
    double low = unit == null ? 0 : unit.low();
    for (int window = first; window < end; window++) {
      int row = rowStart(width, first, window);
      int shift = shift(width, window);
      long below = below(width, window);
      long here = here(width, window);
      int to = (at + (window - first) * 2 * ROW_WORDS) & INDEXES;
      for (int i = 0; i < ROW_WORDS; i++) {
        long fields = fields(words, row + i, shift, here, below);
        put((fields & 0xffff_ffffL) + base, scales, high, low, out, to + i);
        put((fields >>> 32) + base, scales, high, low, out, to + ROW_WORDS + i);
      }
    }
  }

  private static void unpackOnes(
      long[] words,
      int width,
      int first,
      int end,
      long base,
      @Nullable DecimalUnit unit,
      long[] out,
      int at) {
    boolean scales = unit != null;
    double high = unit == null ? 0 : unit.high();
    double low = unit == null ? 0 : unit.low();
    for (int window = first; window < end; window++) {
      int row = rowStart(width, first, window);
      int shift = shift(width, window);
      long below = below(width, window);
      long here = here(width, window);
      int to = (at + (window - first) * ROW_WORDS) & INDEXES;
      for (int i = 0; i < ROW_WORDS; i++) {
        long fields = fields(words, row + i, shift, here, below);
        put(fields + base, scales, high, low, out, to + i);
      }
    }
  }

  private static void put(
      long integer, boolean scales, double high, double low, long[] out, int at) {
    if (scales) {
      out[at] = DecimalUnit.product(integer, high, low);
    } else {
      out[at] = integer;
    }
  }

  /**
   * Like {@link #unpack}, for a width below 16 and into integers. Returns whether no value is above
   * {@code greatest} before the base is added. That is from 0 to 32,767.
   */
  public static boolean unpackCodes(
      long[] words, int width, int from, int count, int base, int greatest, int[] out, int at) {
    Objects.checkIndex(at + count, INDEXES);
    long ones = ones(Short.SIZE);
    long toTop = (Short.MAX_VALUE - greatest) * ones;
    long carries = 0;
    int first = window(width, from);
    for (int window = first; window < first + window(width, count); window++) {
      int row = rowStart(width, first, window);
      int shift = shift(width, window);
      long below = below(width, window);
      long here = here(width, window);
      int to = (at + (window - first) * 4 * ROW_WORDS) & INDEXES;
      for (int i = 0; i < ROW_WORDS; i++) {
        long fields = fields(words, row + i, shift, here, below);
        carries |= fields + toTop;
        out[to + i] = (int) (fields & 0xffff) + base;
        out[to + ROW_WORDS + i] = ((int) fields >>> 16) + base;
        out[to + 2 * ROW_WORDS + i] = (int) ((fields >>> 32) & 0xffff) + base;
        out[to + 3 * ROW_WORDS + i] = (int) (fields >>> 48) + base;
      }
    }
    return (carries & (ones << 15)) == 0;
  }

  /**
   * Writes the mask of the values in whole groups of a unit, of a width below 16, for which a table
   * has a 1 and not a 0. Its length is a power of two, and {@code base} is added to each value.
   */
  public static void lookUp(
      long[] words, int width, int from, int count, int base, byte[] table, long[] out, int at) {
    int first = window(width, from);
    int last = table.length - 1;
    for (int window = first; window < first + window(width, count); window++) {
      int row = rowStart(width, first, window);
      int shift = shift(width, window);
      long below = below(width, window);
      long here = here(width, window);
      long one = 0;
      long two = 0;
      long three = 0;
      long four = 0;
      for (int i = ROW_WORDS - 1; i >= 0; i--) {
        long fields = fields(words, row + i, shift, here, below);
        one = one << 1 | table[((int) (fields & 0xffff) + base) & last];
        two = two << 1 | table[(((int) fields >>> 16) + base) & last];
        three = three << 1 | table[((int) ((fields >>> 32) & 0xffff) + base) & last];
        four = four << 1 | table[((int) (fields >>> 48) + base) & last];
      }
      int word = at + 4 * (window - first);
      out[word] = one;
      out[word + 1] = two;
      out[word + 2] = three;
      out[word + 3] = four;
    }
  }

  /** Returns the bits of a window's fields that come from the next row. */
  public static long below(int width, int window) {
    return ((1L << spill(width, window)) - 1) * ones(fieldBits(width));
  }

  /** Returns those that come from its own. */
  private static long here(int width, int window) {
    return ((-1L >>> -width) * ones(fieldBits(width))) & ~below(width, window);
  }

  private static long fields(long[] words, int word, int shift, long here, long below) {
    return ((words[word] >>> shift) & here) | (words[word + ROW_WORDS] & below);
  }

  /**
   * Writes the mask of the values in whole groups of a unit that lie from {@code low} to {@code
   * high}, both of which fit the width. That is below 64, so the top bit of each field is free to
   * take a carry.
   *
   * @param words starts with the first row of the value {@code from}
   */
  public static void between(
      long[] words, int width, int from, int count, long low, long high, long[] out, int at) {
    int first = window(width, from);
    int field = fieldBits(width);
    long tops = ones(field) << (field - 1);
    long reachesLow = tops - low * ones(field);
    long passesHigh = tops - (high + 1) * ones(field);
    for (int window = first; window < first + window(width, count); window++) {
      int row = rowStart(width, first, window);
      int shift = shift(width, window);
      long below = below(width, window);
      long here = here(width, window);
      for (int part = 0; part < ROW_WORDS; part += 16) {
        long bits = 0;
        for (int i = 0; i < 16; i++) {
          long x = fields(words, row + part + i, shift, here, below);
          bits = (bits >>> 1) | (((x + reachesLow) ^ (x + passesHigh)) & tops);
        }
        // The top 16 bits of each field move into a mask word of its own.
        for (int end = field, word = at + (window - first) * (Long.SIZE / field);
            end <= Long.SIZE;
            end += field, word++) {
          out[word] = (out[word] >>> 16) | (bits >>> (end - 16) << 48);
        }
      }
    }
  }
}
