package dev.plimsoll.internal.function.aggregate;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Int128;
import dev.plimsoll.internal.columnar.Layout;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.WideVector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.kernels.LaneOrder;
import dev.plimsoll.kernels.Masks;
import dev.plimsoll.kernels.internal.Prefetch;
import dev.plimsoll.kernels.internal.sum.Superaccumulator;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The exact sum or mean of integers, decimals or times. Only a result can overflow, never a partial
 * sum, so an error does not depend on the order of the rows either.
 */
final class IntegerSum extends ArrayAccumulator implements Accumulator.Portable {
  /**
   * A group is its count, and its sum in three words from the lowest up. The lowest is signed, so
   * that adding to it seldom touches the others.
   */
  private static final int WORDS = 4;

  private static final BigInteger DECIMAL_LIMIT = BigInteger.TEN.pow(DataType.MAX_DECIMAL_DIGITS);

  private final DataType input;
  private final DataType result;
  private final double unitsInOne;

  /** All ones if a raw value's top bit is a sign. */
  private final long signed;

  /** Takes the small values. A group's total is that of both states. */
  private final PackedSums small = new PackedSums();

  /** Empty until a value or a sum is large. */
  private long[] state = {};

  /**
   * Gives the sum if {@code result} is a DECIMAL or, for booleans, a BIGINT, and else the mean: as
   * a DOUBLE, or in the input's units.
   */
  IntegerSum(DataType input, DataType result) {
    this.input = input;
    this.result = result;
    this.unitsInOne = Math.pow(10, input.scale());
    this.signed = input.order() == LaneOrder.SIGNED ? -1 : 0;
  }

  @Override
  protected void grow(int from, int to) {
    small.grow(to);
  }

  private long[] wideState() {
    if (state.length < (long) small.capacity() * WORDS) {
      state = Arrays.copyOf(state, Math.multiplyExact(small.capacity(), WORDS));
    }
    return state;
  }

  private void widen(int group) {
    addSmall(wideState(), group * WORDS, group);
    small.clear(group);
  }

  private void addSmall(long[] words, int at, int group) {
    long sum = small.sum(group);
    add(words, at, small.count(group), sum >> 63, sum >> 63, sum);
  }

  private void add(int group, long rows, long top, long high, long low) {
    add(wideState(), group * WORDS, rows, top, high, low);
  }

  private static void add(long[] state, int at, long rows, long top, long high, long low) {
    long lowSum = state[at + 1] + low;
    long highSum =
        state[at + 2] + high + carry(state[at + 1] ^ Long.MIN_VALUE, low, lowSum ^ Long.MIN_VALUE);
    state[at] += rows;
    state[at + 3] += top + carry(state[at + 2], high, highSum);
    state[at + 2] = highSum;
    state[at + 1] = lowSum;
  }

  private static long carry(long left, long right, long sum) {
    return ((left & right) | ((left | right) & ~sum)) >>> 63;
  }

  /** Adds a row if {@code flip} is 0, and takes it out if -1. */
  private void addRow(int group, Vector vector, int row, long flip) {
    long low = vector instanceof WideVector wide ? wide.low()[row] : longs(vector)[row];
    long high = vector instanceof WideVector wide ? wide.high()[row] : low >> 63 & signed;
    add(group, flip | 1, (high >> 63) ^ flip, high ^ flip, low ^ flip);
    if (flip != 0) {
      add(group, 0, 0, 0, 1);
    }
  }

  @Override
  public void add(int[] groups, Vector[] arguments, int size, long[] rows, Workspace workspace) {
    long[] present = complete(arguments, size, rows, workspace);
    Vector values = arguments[0];
    long[] low = values instanceof WideVector wide ? wide.low() : longs(values);
    boolean inLongs = fitsLongs(values, size);
    if (inLongs && PackedSums.suits(low, size)) {
      boolean full = small.add(groups, low, present, size);
      for (int row = 0; full && row < size; row++) {
        if (small.isHalfFull(groups[row])) {
          widen(groups[row]);
        }
      }
      return;
    }
    Prefetch.records(wideState(), WORDS, groups, 0, size);
    for (int word = 0; word < Masks.words(size); word++) {
      long bits = Masks.word(present, word, size);
      for (bits = inLongs ? addLongs(groups, low, word << 6, bits) : bits;
          bits != 0;
          bits &= bits - 1) {
        int row = (word << 6) + Long.numberOfTrailingZeros(bits);
        addRow(groups[row], values, row, 0);
      }
    }
  }

  private boolean fitsLongs(Vector values, int size) {
    if (!(values instanceof WideVector wide)) {
      return signed != 0;
    }
    long[] low = wide.low();
    long[] high = wide.high();
    long misfits = 0;
    for (int row = 0; row < size; row++) {
      misfits |= high[row] ^ (low[row] >> 63);
    }
    return misfits == 0;
  }

  /** Adds the rows of one word of a mask until one would carry, and returns those that are left. */
  private long addLongs(int[] groups, long[] values, int first, long rows) {
    long[] words = state;
    for (long bits = rows; bits != 0; bits &= bits - 1) {
      int row = first + Long.numberOfTrailingZeros(bits);
      int at = groups[row] * WORDS;
      long sum = words[at + 1] + values[row];
      if (((sum ^ words[at + 1]) & (sum ^ values[row])) < 0) {
        return bits;
      }
      words[at + 1] = sum;
      words[at]++;
    }
    return 0;
  }

  @Override
  public void addAll(int group, Vector[] arguments, int size, long[] rows, Workspace workspace) {
    if (!(arguments[0] instanceof FixedWidthVector vector)) {
      super.addAll(group, arguments, size, rows, workspace);
      return;
    }
    long[] present = complete(arguments, size, rows, workspace);
    int count = Masks.count(present, size);
    long[] longs = vector.longs();
    long bias = ~signed << 63;
    long[] sums = new long[2];
    // Where most rows count, it is quicker to add all and take the others out again.
    int added = 2 * count > size ? size & -2 : 0;
    addPairs(longs, added, bias, sums);
    if (count < size || added < size) {
      correct(longs, added, present, size, bias, sums);
    }
    long upper = sums[0] + (bias >>> 32) * count;
    long wrapped = sums[1];
    add(group, count, upper >> 63, upper >> 32, upper << 32);
    add(group, 0, 0, 0, wrapped - (upper << 32));
  }

  /**
   * Sums the upper 32 bits, and all 64. The first sum cannot overflow in a batch, and gives the
   * carries that the second drops.
   */
  private static void addPairs(long[] longs, int count, long bias, long[] sums) {
    long upper = 0;
    long wrapped = 0;
    for (int i = 0; i < count; i += 2) {
      upper += ((longs[i] ^ bias) >> 32) + ((longs[i + 1] ^ bias) >> 32);
      wrapped += longs[i] + longs[i + 1];
    }
    sums[0] = upper;
    sums[1] = wrapped;
  }

  /** Turns the sums of the first rows into those of a mask's rows. */
  private static void correct(
      long[] longs, int added, long[] rows, int size, long bias, long[] sums) {
    long upper = sums[0];
    long wrapped = sums[1];
    for (int word = 0; word < Masks.words(size); word++) {
      long taken =
          word < Masks.words(added) ? (added >>> 6 == word ? Masks.lastWord(added) : -1) : 0;
      for (long bits = Masks.word(rows, word, size) ^ taken; bits != 0; bits &= bits - 1) {
        int row = (word << 6) + Long.numberOfTrailingZeros(bits);
        long sign = row < added ? -1 : 1;
        upper += sign * ((longs[row] ^ bias) >> 32);
        wrapped += sign * longs[row];
      }
    }
    sums[0] = upper;
    sums[1] = wrapped;
  }

  @Override
  public void merge(Accumulator other, int[] from, int[] into, int count) {
    IntegerSum others = (IntegerSum) other;
    Prefetch.records(others.state, WORDS, from, 0, count);
    for (int i = 0; i < count; i++) {
      long[] words = others.state;
      int at = from[i] * WORDS;
      if (others.hasWide(from[i])) {
        add(into[i], words[at], top(words, at), high(words, at), words[at + 1]);
      }
      if (small.merge(others.small, from[i], into[i])) {
        widen(into[i]);
      }
    }
  }

  private boolean hasWide(int group) {
    return group < state.length / WORDS;
  }

  @Override
  public Vector finish(int firstGroup, int count, Workspace workspace) {
    return finish(result, firstGroup, count);
  }

  @Override
  public @Nullable AggregateResults resultsOf(Accumulator other) {
    return other instanceof IntegerSum wanted
        ? (first, count, _) -> finish(wanted.result, first, count)
        : null;
  }

  private Vector finish(DataType type, int firstGroup, int count) {
    VectorBuilder out = new VectorBuilder(type, count);
    long[] words = new long[WORDS];
    for (int i = 0; i < count; i++) {
      append(total(firstGroup + i, words), type, out);
    }
    return out.build();
  }

  /** Returns the middle word of a sum in two's complement. */
  private static long high(long[] state, int at) {
    return state[at + 2] + (state[at + 1] >> 63);
  }

  private static long top(long[] state, int at) {
    return state[at + 3] + (state[at + 2] == 0 ? state[at + 1] >> 63 : 0);
  }

  /** Writes the words of a group's total. */
  private long[] total(int group, long[] words) {
    for (int word = 0; word < WORDS; word++) {
      words[word] = hasWide(group) ? state[group * WORDS + word] : 0;
    }
    addSmall(words, 0, group);
    return words;
  }

  long count(int group) {
    return total(group, new long[WORDS])[0];
  }

  BigInteger sum(int group) {
    return sum(total(group, new long[WORDS]));
  }

  private static BigInteger sum(long[] words) {
    return new BigInteger(
        ByteBuffer.allocate(24)
            .putLong(top(words, 0))
            .putLong(high(words, 0))
            .putLong(words[1])
            .array());
  }

  private void append(long[] words, DataType type, VectorBuilder out) {
    long count = words[0];
    long low = words[1];
    boolean fitsLong = words[2] == 0 && words[3] == 0;
    if (count == 0) {
      out.appendNull();
    } else if (type.id() == TypeId.DECIMAL) {
      if (!fitsLong && sum(words).abs().compareTo(DECIMAL_LIMIT) >= 0) {
        throw new PlimsollException(
            ErrorCode.OUT_OF_RANGE,
            "The sum "
                + new BigDecimal(sum(words), type.scale()).toPlainString()
                + " does not fit "
                + type);
      }
      out.appendWide(new Int128(high(words, 0), low));
    } else if (type.id() == TypeId.BIGINT) {
      out.appendRaw(low);
    } else if (type.id() != TypeId.DOUBLE) {
      out.appendRaw(
          new BigDecimal(sum(words))
              .divide(BigDecimal.valueOf(count), 0, RoundingMode.HALF_UP)
              .longValue());
    } else {
      double divisor = count * unitsInOne;
      // A division of two exact floats rounds once.
      out.appendDouble(
          fitsLong && low > -(1L << 53) && low < 1L << 53 && divisor < 0x1p53
              ? (double) low / divisor
              : Superaccumulator.roundRatio(
                  sum(words),
                  BigInteger.TEN.pow(input.scale()).multiply(BigInteger.valueOf(count)),
                  0,
                  false));
    }
  }

  @Override
  public void writeState(int group, ByteBuffer out) {
    long[] words = total(group, new long[WORDS]);
    out.putLong(words[0]).putLong(top(words, 0)).putLong(high(words, 0)).putLong(words[1]);
  }

  @Override
  public void addState(int group, ByteBuffer in) {
    add(group, in.getLong(), in.getLong(), in.getLong(), in.getLong());
  }

  @Override
  public long retainedBytes() {
    return 8L * state.length + 8L * small.capacity();
  }

  @Override
  public @Nullable Total total() {
    return result.id() == TypeId.DECIMAL && input.layout() == Layout.FIXED_WIDTH && signed != 0
        ? Total.RAW_VALUES
        : null;
  }

  @Override
  public Sliding sliding() {
    IntegerSum frame = new IntegerSum(input, result);
    frame.ensureGroups(1);
    return new Sliding() {
      @Override
      public void add(Vector[] arguments, int row) {
        if (!arguments[0].isNull(row)) {
          frame.addRow(0, arguments[0], row, 0);
        }
      }

      @Override
      public void remove(Vector[] arguments, int row) {
        if (!arguments[0].isNull(row)) {
          frame.addRow(0, arguments[0], row, -1);
        }
      }

      @Override
      public void appendResult(VectorBuilder out) {
        frame.append(frame.wideState(), result, out);
      }
    };
  }
}
