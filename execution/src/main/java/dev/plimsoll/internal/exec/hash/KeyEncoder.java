package dev.plimsoll.internal.exec.hash;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.BytesVector;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.kernels.LaneOrder;
import dev.plimsoll.kernels.Masks;
import org.jspecify.annotations.Nullable;

/**
 * Packs or hashes each row of keys into one 64-bit code, so that one {@link CodeTable} serves every
 * kind of key. Encoders are immutable, and threads share them.
 */
sealed interface KeyEncoder
    permits KeyEncoder.Hashed, KeyEncoder.FloatBits, KeyEncoder.Packed, SuffixEncoder {
  /** Returns codes that are the same for equal rows. */
  long[] encode(Vector[] keys, int count, Workspace workspace);

  /** Returns whether only equal rows share a code. If not, rows with one code must be compared. */
  default boolean isExact() {
    return true;
  }

  /** Returns whether a row that it does not cover gets a negative code. */
  default boolean hasRanges() {
    return false;
  }

  /** Returns a number that all codes of stored rows lie below, or {@code Long.MAX_VALUE}. */
  default long codeLimit() {
    return Long.MAX_VALUE;
  }

  /** Returns an encoder that distinguishes these rows as well as those that this one does. */
  default KeyEncoder covering(Vector[] keys, int count) {
    return this;
  }

  /**
   * Returns the best encoder for keys of these types. It may look at their first rows, but need not
   * cover any.
   */
  static KeyEncoder forKeys(Vector[] keys, int count) {
    if (keys.length == 1 && keys[0] instanceof BytesVector strings) {
      return SuffixEncoder.of(strings, Math.min(count, Batch.DEFAULT_ROWS));
    }
    boolean integers = true;
    for (Vector key : keys) {
      integers &= key instanceof FixedWidthVector && !key.type().isFloat();
    }
    if (integers) {
      return new Packed(new long[keys.length], new long[keys.length], new int[keys.length]);
    }
    return keys.length == 1 && keys[0].type().isFloat() ? new FloatBits() : new Hashed();
  }

  /** For any keys: the code is the row's hash. */
  record Hashed() implements KeyEncoder {
    @Override
    public long[] encode(Vector[] keys, int count, Workspace workspace) {
      return KeyHashing.hash(keys, count, workspace);
    }

    @Override
    public boolean isExact() {
      return false;
    }
  }

  /**
   * For one float: the code is its canonical raw value, which leaves -0.0 free to stand for NULL.
   */
  record FloatBits() implements KeyEncoder {
    @Override
    public long[] encode(Vector[] keys, int count, Workspace workspace) {
      long[] codes = workspace.longs(count);
      KeyHashing.canonicalLongs((FixedWidthVector) keys[0], count, codes);
      KeyHashing.fillNulls(keys[0], count, codes, LaneOrder.NEGATIVE_ZERO);
      return codes;
    }
  }

  /**
   * For integers: a mixed-radix number with one digit for each key, counted from the start of the
   * key's range, with one more digit value for NULL. A row with a key outside its range gets a
   * negative code.
   */
  final class Packed implements KeyEncoder {
    private static final long MAX_CODES = 1L << 62;

    /**
     * The first few times, a range grows by this part: its first rows may have just missed its
     * ends.
     */
    private static final int SMALL_GROWTH = 16;

    private static final int SMALL_GROWTHS = 2;

    private final long[] starts;
    private final long[] widths;

    /** How often each range has grown. */
    private final int[] growths;

    private Packed(long[] starts, long[] widths, int[] growths) {
      this.starts = starts;
      this.widths = widths;
      this.growths = growths;
    }

    @Override
    public long[] encode(Vector[] keys, int count, Workspace workspace) {
      long[] codes = workspace.longs(count);
      long weight = 1;
      for (int key = 0; key < keys.length; key++) {
        long[] digits = key == 0 ? codes : workspace.longs(count);
        toDigits(
            ((FixedWidthVector) keys[key]).longs(), starts[key], widths[key] - 1, count, digits);
        KeyHashing.fillNulls(keys[key], count, digits, widths[key]);
        if (key > 0) {
          addDigits(digits, weight, count, codes);
        }
        weight *= widths[key] + 1;
      }
      return codes;
    }

    @Override
    public boolean hasRanges() {
      return true;
    }

    long start(int key) {
      return starts[key];
    }

    long width(int key) {
      return widths[key];
    }

    /** Returns what one step of a key's digit adds to the code. */
    long weight(int key) {
      long weight = 1;
      for (int before = 0; before < key; before++) {
        weight *= widths[before] + 1;
      }
      return weight;
    }

    /** Gives -1 for a raw value outside the range. */
    private static void toDigits(long[] longs, long start, long last, int count, long[] digits) {
      for (int i = 0; i < count; i++) {
        long digit = longs[i] - start;
        digits[i] = digit | ((digit | (last - digit)) >> 63);
      }
    }

    private static void addDigits(long[] digits, long weight, int count, long[] codes) {
      for (int i = 0; i < count; i++) {
        codes[i] = (codes[i] + digits[i] * weight) | ((codes[i] | digits[i]) >> 63);
      }
    }

    @Override
    public long codeLimit() {
      long limit = 1;
      for (long width : widths) {
        if (width < 0 || width >= MAX_CODES / limit) {
          return Long.MAX_VALUE;
        }
        limit *= width + 1;
      }
      return limit;
    }

    @Override
    public KeyEncoder covering(Vector[] keys, int count) {
      return covering(keys, count, false);
    }

    /** Returns an encoder for a new table, whose ranges are as wide as these, or cover the rows. */
    KeyEncoder movedTo(Vector[] keys, int count) {
      return covering(keys, count, true);
    }

    private KeyEncoder covering(Vector[] keys, int count, boolean moving) {
      Packed wider = new Packed(starts.clone(), widths.clone(), growths.clone());
      try {
        for (int key = 0; key < keys.length; key++) {
          wider.cover(key, (FixedWidthVector) keys[key], count, moving);
        }
      } catch (ArithmeticException _) {
        return new Hashed();
      }
      return wider.codeLimit() == Long.MAX_VALUE ? new Hashed() : wider;
    }

    /** A range that keeps growing doubles, so that the stored rows are seldom coded again. */
    private void cover(int key, FixedWidthVector values, int count, boolean moving) {
      long[] ends = ends(values.longs(), values.presence(), count);
      long min = ends[0];
      long max = ends[1];
      long width = widths[key];
      long first = starts[key];
      long last = first + width - 1;
      if (min > max || (width > 0 && min >= first && max <= last)) {
        return;
      }
      if (width > 0 && moving) {
        max = Math.max(max, Math.addExact(min, width - 1));
      } else if (width > 0) {
        long step = growths[key]++ < SMALL_GROWTHS ? width / SMALL_GROWTH : width;
        min = min < first ? Math.min(min, Math.subtractExact(first, step)) : first;
        max = max > last ? Math.max(max, Math.addExact(last, step)) : last;
      }
      starts[key] = min;
      widths[key] = Math.incrementExact(Math.subtractExact(max, min));
    }

    private static long[] ends(long[] longs, long @Nullable [] presence, int count) {
      long min = Long.MAX_VALUE;
      long max = Long.MIN_VALUE;
      for (int row = 0; row < count; row++) {
        if (presence == null || Masks.get(presence, row)) {
          min = Math.min(min, longs[row]);
          max = Math.max(max, longs[row]);
        }
      }
      return new long[] {min, max};
    }
  }
}
