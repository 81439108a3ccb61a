package dev.plimsoll.internal.function.statistics;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.function.RowLoops;
import dev.plimsoll.internal.function.aggregate.Accumulator;
import java.math.BigInteger;
import java.util.Arrays;

/**
 * The geometric mean, from the sum of binary logarithms in fixed point. Each is rounded by itself,
 * to about 2^-60, and their sum is exact, so no order changes it.
 */
final class GeometricMean extends ListedRows {
  private static final int FRACTION_BITS = 61;
  private static final long FRACTION = (1L << FRACTION_BITS) - 1;
  private static final double LN_2 = 0x1.62e42fefa39efp-1;
  private static final double UNITS_PER_NAT = 0x1.71547652b82fep61;

  // A group's words: the sum's whole and fractional parts, and some counts.
  private static final int WHOLE = 0;
  private static final int PART = 1;
  private static final int ROWS = 2;
  private static final int ZEROS = 3;
  private static final int INFINITIES = 4;
  private static final int UNDEFINED = 5;
  private static final int WORDS = 6;

  // The inverse of the middle of each 256th of the range from 1 to 2, and minus its logarithm.
  private static final double[] INVERSES = new double[256];
  private static final long[] LOGARITHMS = new long[256];

  static {
    for (int i = 0; i < INVERSES.length; i++) {
      INVERSES[i] = 256 / (256.5 + i);
      LOGARITHMS[i] = (1L << FRACTION_BITS) - bitByBit(2 * INVERSES[i]);
    }
  }

  private long[] words = {};

  /** Returns the logarithm of a number from 1 to 2. Each squaring gives one bit. */
  private static long bitByBit(double value) {
    long power = Double.doubleToRawLongBits(value) << 11 | Long.MIN_VALUE;
    long bits = 0;
    for (int i = 0; i <= FRACTION_BITS; i++) {
      long square = Math.unsignedMultiplyHigh(power, power);
      bits = bits << 1 | square >>> 63;
      power = square < 0 ? square : square << 1 | (power * power) >>> 63;
    }
    return (bits + 1) >> 1;
  }

  /** Returns the logarithm of a normal number's significand. */
  private static long logarithm(long bits) {
    int cell = (int) (bits >>> 44) & 255;
    double significand = Double.longBitsToDouble((bits & ((1L << 52) - 1)) | 0x3ffL << 52);
    double r = Math.fma(significand, INVERSES[cell], -1);
    double square = r * r;
    double tail =
        Math.fma(
            square,
            Math.fma(square, -1.0 / 6, Math.fma(r, 0.2, -0.25)),
            Math.fma(r, 1.0 / 3, -0.5));
    return LOGARITHMS[cell] + (long) (Math.fma(square, tail, r) * UNITS_PER_NAT);
  }

  @Override
  protected void grow(int from, int to) {
    words = Arrays.copyOf(words, Math.multiplyExact(to, WORDS));
  }

  @Override
  void addRows(int[] groups, Vector[] arguments, int[] rows, int count, Workspace workspace) {
    long[] values = RowLoops.longs(arguments[0]);
    long[] state = words;
    for (int i = 0; i < count; i++) {
      update(state, groups[rows[i]] * WORDS, values[rows[i]], 1);
    }
  }

  /** Adds a value if {@code sign} is 1, and takes it out if -1. */
  private static void update(long[] state, int at, long bits, int sign) {
    state[at + ROWS] += sign;
    long field = bits >> 52;
    if (field > 0 && field < 0x7ff) {
      add(state, at, sign * (field - 0x3ff), sign * logarithm(bits));
    } else {
      updateUnusual(state, at, RowLoops.real(bits), sign);
    }
  }

  private static void updateUnusual(long[] state, int at, double value, int sign) {
    if (value > 0 && Double.isFinite(value)) {
      double normal = value * 0x1p64;
      add(
          state,
          at,
          sign * (Math.getExponent(normal) - 64L),
          sign * logarithm(RowLoops.raw(normal)));
    } else {
      state[at + (value == 0 ? ZEROS : value > 0 ? INFINITIES : UNDEFINED)] += sign;
    }
  }

  private static void add(long[] state, int at, long whole, long part) {
    long sum = state[at + PART] + part;
    state[at + PART] = sum & FRACTION;
    state[at + WHOLE] += whole + (sum >> FRACTION_BITS);
  }

  @Override
  public void merge(Accumulator other, int[] from, int[] into, int count) {
    long[] source = ((GeometricMean) other).words;
    for (int i = 0; i < count; i++) {
      int at = from[i] * WORDS;
      add(words, into[i] * WORDS, source[at + WHOLE], source[at + PART]);
      for (int word = ROWS; word < WORDS; word++) {
        words[into[i] * WORDS + word] += source[at + word];
      }
    }
  }

  @Override
  public Vector finish(int firstGroup, int count, Workspace workspace) {
    VectorBuilder out = new VectorBuilder(DataType.DOUBLE, count);
    for (int group = firstGroup; group < firstGroup + count; group++) {
      append(words, group * WORDS, out);
    }
    return out.build();
  }

  private static void append(long[] state, int at, VectorBuilder out) {
    boolean zero = state[at + ZEROS] > 0;
    boolean infinite = state[at + INFINITIES] > 0;
    if (state[at + ROWS] == 0) {
      out.appendNull();
    } else if (state[at + UNDEFINED] > 0 || (zero && infinite)) {
      out.appendDouble(Double.NaN);
    } else if (zero || infinite) {
      out.appendDouble(zero ? 0 : Double.POSITIVE_INFINITY);
    } else {
      out.appendDouble(root(state[at + WHOLE], state[at + PART], state[at + ROWS]));
    }
  }

  private static double root(long whole, long part, long rows) {
    long mean =
        BigInteger.valueOf(Math.floorMod(whole, rows))
            .shiftLeft(FRACTION_BITS)
            .add(BigInteger.valueOf(part))
            .divide(BigInteger.valueOf(rows))
            .longValue();
    double guess =
        Math.clamp(
            StrictMath.pow(2, Math.scalb((double) mean, -FRACTION_BITS)), 1, Math.nextDown(2.0));
    // One step of Newton's method takes out the error of the guess.
    double excess =
        Math.scalb((double) (mean - logarithm(RowLoops.raw(guess))) * LN_2, -FRACTION_BITS);
    return Math.scalb(Math.fma(guess, excess, guess), (int) Math.floorDiv(whole, rows));
  }

  @Override
  public long retainedBytes() {
    return 8L * words.length;
  }

  @Override
  public Sliding sliding() {
    long[] frame = new long[WORDS];
    return new Sliding() {
      @Override
      public void add(Vector[] arguments, int row) {
        if (!arguments[0].isNull(row)) {
          update(frame, 0, RowLoops.longs(arguments[0])[row], 1);
        }
      }

      @Override
      public void remove(Vector[] arguments, int row) {
        if (!arguments[0].isNull(row)) {
          update(frame, 0, RowLoops.longs(arguments[0])[row], -1);
        }
      }

      @Override
      public void appendResult(VectorBuilder out) {
        append(frame, 0, out);
      }
    };
  }
}
