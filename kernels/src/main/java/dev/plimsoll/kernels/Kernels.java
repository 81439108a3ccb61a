package dev.plimsoll.kernels;

import dev.plimsoll.kernels.internal.BitPacking;
import dev.plimsoll.kernels.internal.DecimalUnit;
import dev.plimsoll.kernels.internal.OutOfLine;
import dev.plimsoll.kernels.internal.SequentialPacking;
import dev.plimsoll.kernels.internal.VectorModule;
import dev.plimsoll.kernels.internal.backend.BackendProvider;
import dev.plimsoll.kernels.internal.backend.KernelBackend;
import dev.plimsoll.kernels.internal.backend.ScalarBackend;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * The kernels over 64-bit lanes, on one back end. Every back end gives the same bits, and threads
 * may share one.
 *
 * <p>Masks are those of {@link Masks}. Every kernel ignores bits past the last row in its inputs,
 * and clears them in the last word that it writes.
 */
public final class Kernels {

  private static final String HOW_TO_ENABLE =
      "start Java with --add-modules " + VectorModule.NAME + " to turn SIMD on";
  private static final int MAX_RANGE_PASSES = 12;
  private static final Kernels SCALAR =
      new Kernels(
          "scalar",
          "the scalar kernels were asked for",
          BackendProvider.of(ScalarBackend.INSTANCE));

  /** Holds the choice, so that it is made at first use. */
  private static final class Best {
    static final Kernels KERNELS = choose();

    private static Kernels choose() {
      if (VectorModule.isAvailable()) {
        return new Kernels("SIMD", "the Vector API is present", BackendProvider.warming());
      }
      String reason = "the Vector API is absent: " + HOW_TO_ENABLE;
      System.getLogger(Kernels.class.getName())
          .log(System.Logger.Level.INFO, "Plimsoll uses its scalar kernels, as " + reason);
      return new Kernels("scalar", reason, BackendProvider.of(ScalarBackend.INSTANCE));
    }
  }

  private final String name;
  private final String reason;
  private final BackendProvider provider;

  Kernels(String name, String reason, BackendProvider provider) {
    this.name = name;
    this.reason = reason;
    this.provider = provider;
  }

  /**
   * Returns the fastest back end that this JVM can run. With SIMD, each loop runs in scalar form
   * until the JVM has compiled its SIMD form, which is slow before that.
   */
  public static Kernels best() {
    return Best.KERNELS;
  }

  /** Returns the back end in plain Java. */
  public static Kernels scalar() {
    return SCALAR;
  }

  /**
   * Returns the back end that uses the Vector API from the first call, for tests and benchmarks.
   *
   * @throws UnsupportedOperationException if this JVM was started without the Vector API
   */
  public static Kernels simd() {
    if (!VectorModule.load()) {
      throw new UnsupportedOperationException("The Vector API is absent: " + HOW_TO_ENABLE);
    }
    return new Kernels("SIMD", "the SIMD kernels were asked for", BackendProvider.simd());
  }

  /** Returns {@code SIMD} or {@code scalar}. */
  public String name() {
    return name;
  }

  /** Says why this back end is in use. */
  public String reason() {
    return reason;
  }

  KernelBackend backend() {
    return provider.backend();
  }

  /** Sets the bit of each row where {@code left[row] op right[row]}, and clears the others. */
  public void compare(
      LaneOrder order, Comparison op, long[] left, long[] right, int rows, long[] out) {
    int words = rows >>> 6;
    boolean floats = order == LaneOrder.FLOAT;
    boolean swaps = op == Comparison.GREATER || op == Comparison.LESS_OR_EQUAL;
    long[] first = swaps ? right : left;
    long[] second = swaps ? left : right;
    if (op == Comparison.EQUAL || op == Comparison.NOT_EQUAL) {
      if (floats) {
        backend().floatsEqual(first, second, words, out);
      } else {
        backend().integersEqual(first, second, words, out);
      }
    } else if (floats) {
      backend().floatsLess(first, second, words, out);
    } else {
      backend().integersLess(first, second, order.key(0), words, out);
    }
    if (op == Comparison.NOT_EQUAL
        || op == Comparison.LESS_OR_EQUAL
        || op == Comparison.GREATER_OR_EQUAL) {
      Masks.not(out, words << 6, out);
    }
    long tail = 0;
    for (int row = words << 6; row < rows; row++) {
      tail |= (op.holds(order.compare(left[row], right[row])) ? 1L : 0L) << row;
      out[words] = tail;
    }
  }

  /** Sets the bit of each row where {@code lanes[row] op constant}, and clears the others. */
  public void compare(
      LaneOrder order, Comparison op, long[] lanes, long constant, int rows, long[] out) {
    long key = order.key(constant);
    // A strict operator is the complement of an inclusive one, whose bound cannot overflow.
    boolean complement = !op.holds(0);
    Comparison inclusive = complement ? op.negated() : op;
    inRange(
        order,
        lanes,
        inclusive.holds(-1) ? order.minKey() : key,
        inclusive.holds(1) ? order.maxKey() : key,
        rows,
        out);
    if (complement) {
      Masks.not(out, rows, out);
    }
  }

  /**
   * Sets the bit of each row from the lane {@code low} to the lane {@code high}, and clears the
   * others.
   */
  public void between(LaneOrder order, long[] lanes, long low, long high, int rows, long[] out) {
    inRange(order, lanes, order.key(low), order.key(high), rows, out);
  }

  /**
   * Sets the bit of each row that equals one of the lanes {@code constants}, and clears the others.
   */
  public void in(LaneOrder order, long[] lanes, long[] constants, int rows, long[] out) {
    long[] keys = Arrays.stream(constants).map(order::key).sorted().distinct().toArray();
    inRanges(order, lanes, keys, keys, rows, out);
  }

  /** Like {@link #inRange}, for any of several ranges that ascend and do not overlap. */
  public void inRanges(
      LaneOrder order, long[] lanes, long[] lowKeys, long[] highKeys, int rows, long[] out) {
    if (lowKeys.length == 1) {
      inRange(order, lanes, lowKeys[0], highKeys[0], rows, out);
      return;
    }
    Masks.fill(out, rows, false);
    if (lowKeys.length <= MAX_RANGE_PASSES) {
      long[] matches = new long[Masks.words(rows)];
      for (int i = 0; i < lowKeys.length; i++) {
        inRange(order, lanes, lowKeys[i], highKeys[i], rows, matches);
        Masks.or(out, matches, rows, out);
      }
      return;
    }
    for (int row = 0; row < rows; row++) {
      long key = order.key(lanes[row]);
      int found = Arrays.binarySearch(lowKeys, key);
      out[row >>> 6] |=
          (found >= 0 || (found < -1 && key <= highKeys[-found - 2]) ? 1L : 0L) << row;
    }
  }

  /**
   * Sets the bit of each row whose {@link LaneOrder#key key} lies in the inclusive range, and
   * clears the others.
   */
  public void inRange(
      LaneOrder order, long[] lanes, long lowKey, long highKey, int rows, long[] out) {
    long low = Math.max(lowKey, order.minKey());
    long high = Math.min(highKey, order.maxKey());
    if (low > high || (low == order.minKey() && high == order.maxKey())) {
      Masks.fill(out, rows, low <= high);
      return;
    }
    int words = rows >>> 6;
    if (order != LaneOrder.FLOAT) {
      backend().integersBetween(lanes, order.lane(low), high - low, words, out);
    } else if (high == LaneOrder.NAN_KEY) {
      backend().floatsUpTo(lanes, floatOfKey(low - 1), words, out);
      Masks.not(out, words << 6, out);
    } else if (low == order.minKey()) {
      backend().floatsUpTo(lanes, floatOfKey(high), words, out);
    } else {
      backend().floatsBetween(lanes, floatOfKey(low), floatOfKey(high), words, out);
    }
    long tail = 0;
    for (int row = words << 6; row < rows; row++) {
      long key = order.key(lanes[row]);
      tail |= (key >= low && key <= high ? 1L : 0L) << row;
      out[words] = tail;
    }
  }

  /**
   * A prefilter for substring search. Cuts the positions of a text, from {@code from} on, into
   * blocks of 64, and sets the bit of each block in which the non-empty {@code part} may start.
   */
  public void markPart(byte[] text, int from, byte[] part, int blocks, long[] out) {
    int whole = Math.clamp((text.length - from - (part.length - 1)) >> 6, 0, blocks);
    backend().markPart(text, from, part, whole, Masks.fill(out, blocks, false));
    Masks.setRange(out, whole, blocks);
  }

  /**
   * Multiplies rows of 4-bit codes, packed as {@code CodeGroups} says, with levels. The scratch
   * array is 32 times as long as they.
   */
  public void groupDots(byte[] groups, int count, short[] levels, short[] scratch, int[] out) {
    backend().groupDots(groups, count, levels, scratch, out);
  }

  /** Combines such products with their rows' other fields, as {@code CodeGroups} says. */
  public void groupEstimates(
      byte[] groups, int quads, int count, int[] dots, int offset, float[] factors, float[] out) {
    backend().groupEstimates(groups, quads, count, dots, offset, factors, out);
  }

  /** Sets the bit of each float lane that is not NaN, and clears the others. */
  public void notNaN(long[] lanes, int rows, long[] out) {
    inRange(LaneOrder.FLOAT, lanes, -LaneOrder.INFINITY, LaneOrder.INFINITY, rows, out);
  }

  static double floatOfKey(long key) {
    return Double.longBitsToDouble(LaneOrder.FLOAT.lane(key));
  }

  /**
   * Returns the smallest of the lane {@code start} and the rows of the mask, by {@link
   * LaneOrder#rank rank}.
   */
  public long min(LaneOrder order, long start, long[] lanes, long[] mask, int rows) {
    return extreme(order, -1, start, lanes, mask, rows);
  }

  /**
   * Returns the largest of the lane {@code start} and the rows of the mask, by {@link
   * LaneOrder#rank rank}.
   */
  public long max(LaneOrder order, long start, long[] lanes, long[] mask, int rows) {
    return extreme(order, 0, start, lanes, mask, rows);
  }

  /** Few rows beat the best so far, so a range test finds them and only they are ranked. */
  private long extreme(
      LaneOrder order, long flip, long start, long[] lanes, long[] mask, int rows) {
    long best = order.rank(start) ^ flip;
    if (best != Long.MAX_VALUE) {
      long[] better = new long[Masks.words(rows)];
      long bound = order.key(order.laneOfRank((best + 1) ^ flip));
      inRange(
          order,
          lanes,
          flip == 0 ? bound : Long.MIN_VALUE,
          flip == 0 ? Long.MAX_VALUE : bound,
          rows,
          better);
      best = bestRank(order, flip, best, lanes, Masks.and(better, mask, rows, better));
    }
    return order.laneOfRank(best ^ flip);
  }

  private static long bestRank(LaneOrder order, long flip, long start, long[] lanes, long[] rows) {
    long best = start;
    for (int word = 0; word < rows.length; word++) {
      for (long bits = rows[word]; bits != 0; bits &= bits - 1) {
        best =
            Math.max(
                best, order.rank(lanes[(word << 6) + Long.numberOfTrailingZeros(bits)]) ^ flip);
      }
    }
    return best;
  }

  /**
   * Writes {@code left[row] op right[row]} on float lanes of the given width, by IEEE 754, rounded
   * to that width. A NaN result is canonical. {@code out} may be one of the inputs.
   */
  public void floatArithmetic(
      Arithmetic op, LaneFormat width, long[] left, long[] right, int rows, long[] out) {
    int padded = rows & -KernelBackend.PADDING;
    switch (op) {
      case ADD -> backend().add(left, right, padded, out);
      case SUBTRACT -> backend().subtract(left, right, padded, out);
      case MULTIPLY -> backend().multiply(left, right, padded, out);
      case DIVIDE -> backend().divide(left, right, padded, out);
    }
    for (int row = padded; row < rows; row++) {
      out[row] =
          Double.doubleToLongBits(
              op.apply(Double.longBitsToDouble(left[row]), Double.longBitsToDouble(right[row])));
    }
    // DOUBLE has over twice the digits of the narrow widths, so double rounding is harmless.
    if (width == LaneFormat.FLOAT32) {
      backend().roundToFloats(out, padded);
      roundTo(width, out, padded, rows);
    } else if (width != LaneFormat.FLOAT64) {
      roundTo(width, out, 0, rows);
    }
  }

  private static void roundTo(LaneFormat width, long[] lanes, int from, int to) {
    for (int row = from; row < to; row++) {
      lanes[row] = width.round(Double.longBitsToDouble(lanes[row]));
    }
  }

  /** Writes each float lane's negation, or else its absolute value. A NaN result is canonical. */
  public void changeSign(boolean negate, long[] lanes, int rows, long[] out) {
    long kept = negate ? -1 : Long.MAX_VALUE;
    long flipped = negate ? Long.MIN_VALUE : 0;
    int padded = rows & -KernelBackend.PADDING;
    backend().changeSign(lanes, kept, flipped, padded, out);
    for (int row = padded; row < rows; row++) {
      out[row] = Double.doubleToLongBits(Double.longBitsToDouble((lanes[row] & kept) ^ flipped));
    }
  }

  /**
   * Writes the lanes of {@code set} in the rows of the mask, and those of {@code clear} in the
   * others. {@code out} may be either.
   */
  public void blend(long[] mask, long[] set, long[] clear, int rows, long[] out) {
    backend().blend(mask, set, clear, rows >>> 6, out);
    for (int row = rows & -64; row < rows; row++) {
      out[row] = Masks.get(mask, row) ? set[row] : clear[row];
    }
  }

  /**
   * Adds, subtracts or multiplies integer lanes of one format. {@code out} may be one of the
   * inputs.
   *
   * @return the first row of the mask {@code checked} whose result does not fit the format, or -1;
   *     in the first case {@code out} is incomplete
   */
  public int integerArithmetic(
      Arithmetic op,
      LaneFormat format,
      long[] left,
      long[] right,
      long[] checked,
      int rows,
      long[] out) {
    return IntegerArithmetic.apply(op, format, left, right, checked, rows, out);
  }

  /**
   * Like {@link #inRange}, on stored little-endian values where they lie. Returns false, and leaves
   * {@code out} undefined, if widening them to lanes first would be faster.
   */
  public boolean tryInRange(
      LaneFormat format, MemorySegment values, long lowKey, long highKey, int rows, long[] out) {
    return OutOfLine.test(
        () -> StoredComparisons.inRange(backend(), format, values, lowKey, highKey, rows, out));
  }

  /**
   * Marks the values from {@code low} to {@code high} among some of a table's packed unit, from the
   * word {@code at} of the mask on, or declines as {@link #tryInRange} does.
   */
  public boolean tryPackedInRange(
      MemorySegment words,
      int width,
      int from,
      int count,
      long low,
      long high,
      long[] out,
      int at) {
    int first = BitPacking.window(width, from);
    int windows = BitPacking.window(width, count);
    return switch (BitPacking.fieldBits(width)) {
      case Short.SIZE ->
          backend().tryPackedShortsBetween(words, width, first, windows, low, high, out, at);
      case Integer.SIZE ->
          backend().tryPackedIntsBetween(words, width, first, windows, low, high, out, at);
      default -> false;
    };
  }

  /**
   * Unpacks codes that follow each other from a bit on, as Parquet's do, into a range of an array.
   * Returns whether all are from 0 to {@code last}. The source has eight bytes to spare after them.
   */
  public boolean unpackCodes(
      byte[] source, long bit, int width, int last, int[] out, int from, int to) {
    int first = from;
    long start = bit;
    for (; first < to && start % Byte.SIZE != 0; start += width) {
      first++;
    }
    int offset = (int) (start / Byte.SIZE);
    int groups =
        width == 0 || width > SequentialPacking.MAX_SIMD_WIDTH
            ? 0
            : Math.clamp(
                (source.length - offset - SequentialPacking.LOAD_BYTES) / width,
                0,
                (to - first) / SequentialPacking.GROUP);
    int end = first + groups * SequentialPacking.GROUP;
    return (first == from
            || SequentialPacking.unpackCodes(source, bit, width, last, out, from, first))
        && (groups == 0
            || backend().unpackCodeGroups(source, offset, width, last, groups, out, first))
        && (end == to
            || SequentialPacking.unpackCodes(
                source, bit + (long) (end - from) * width, width, last, out, end, to));
  }

  /**
   * Replaces a range of integers, of up to 2^51 in magnitude, by the lanes of their products with
   * {@code high + low}, rounded so that the dropped bits are zero.
   */
  public void scaleIntegers(
      long[] values, int from, int to, double high, double low, int droppedBits) {
    DecimalUnit unit = new DecimalUnit(high, low, droppedBits);
    int words = (to - from) / 64;
    backend().scaleIntegers(values, from, words, unit);
    for (int i = from + 64 * words; i < to; i++) {
      values[i] = unit.times(values[i]);
    }
  }

  /** Compares two stored columns where they lie, or declines as {@link #tryInRange} does. */
  public boolean tryCompare(
      LaneFormat format,
      Comparison op,
      MemorySegment left,
      MemorySegment right,
      int rows,
      long[] out) {
    return StoredComparisons.compare(backend(), format, op, left, right, rows, out);
  }
}
