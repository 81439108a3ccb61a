package dev.plimsoll.internal.function.statistics;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.function.RowLoops;
import dev.plimsoll.internal.function.aggregate.Accumulator;
import dev.plimsoll.internal.function.aggregate.AggregateResults;
import dev.plimsoll.kernels.internal.OutOfLine;
import dev.plimsoll.kernels.internal.sum.Estimate;
import dev.plimsoll.kernels.internal.sum.Superaccumulator;
import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Skewness and kurtosis, from the exact sums of the first four powers.
 *
 * <p>The floats of four neighbouring exponents are integers of up to 56 bits on one scale. Each
 * such bin of a group sums their powers in limbs of 56 bits, whose spare bits let the carries wait.
 */
final class HigherMoments extends ListedRows {
  enum Shape {
    SKEWNESS,
    SAMPLE_KURTOSIS,
    POPULATION_KURTOSIS
  }

  private static final int LIMB_BITS = 56;
  private static final long LIMB = (1L << LIMB_BITS) - 1;

  /** Where each power's limbs start among a bin's words, lowest first. Power 0 is the count. */
  private static final int[] STARTS = {0, 1, 3, 6, 10, 15};

  private static final int WORDS = 15;
  private static final int NOT_FINITE = 512;

  /** A row adds less than 2^58 to a limb, so this many fit between two carries. */
  private static final int ROWS_PER_CARRY = 32;

  private static final int COMMON_BITS = 2;

  private final Shape shape;
  private final GroupEntries bins = new GroupEntries();
  private long[] words = {};

  /**
   * Each group's commonest bins, by their keys' low bits: the key plus one, and below it the place.
   */
  private long[] common = {};

  HigherMoments(Shape shape) {
    this.shape = shape;
  }

  @Override
  protected void grow(int from, int to) {
    bins.grow(from, to);
    common = Arrays.copyOf(common, to << COMMON_BITS);
  }

  private int bin(int group, long key) {
    int at = bins.findOrAdd(group, key) * WORDS;
    if (at >= words.length) {
      words = Arrays.copyOf(words, Math.multiplyExact(bins.capacity(), WORDS));
    }
    return at;
  }

  @Override
  void addRows(int[] groups, Vector[] arguments, int[] rows, int count, Workspace workspace) {
    long[] values = RowLoops.longs(arguments[0]);
    int[] rare = workspace.ints(count);
    int left = OutOfLine.getAsInt(() -> addCommon(groups, values, rows, count, rare));
    for (int i = 0; i < left; i++) {
      addRare(groups[rare[i]], values[rare[i]]);
    }
  }

  /** Adds the rows that fall in their groups' common bins. Lists the others, and counts them. */
  private int addCommon(int[] groups, long[] values, int[] rows, int count, int[] rare) {
    long[] known = common;
    long[] sums = words;
    int left = 0;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      long bits = values[row];
      int key = key(bits);
      long entry = known[slot(groups[row], key)];
      if ((int) (entry >>> 32) == key + 1) {
        add(sums, (int) entry, bits);
      } else {
        rare[left++] = row;
      }
    }
    return left;
  }

  private void addRare(int group, long bits) {
    int key = key(bits);
    int at = bin(group, key);
    add(words, at, bits);
    int slot = slot(group, key);
    // A rare bin does not take a fuller one's slot.
    if (common[slot] == 0 || words[at] >= words[(int) common[slot]]) {
      common[slot] = (key + 1L) << 32 | at;
    }
  }

  private void add(long[] sums, int at, long bits) {
    addPowers(sums, at, bits);
    if ((sums[at] & (ROWS_PER_CARRY - 1)) == 0) {
      carry(sums, at);
    }
  }

  private static int slot(int group, int key) {
    return (group << COMMON_BITS) + (key & ((1 << COMMON_BITS) - 1));
  }

  /** Zeros go with the numbers near 1, which keeps the common scale coarse. */
  private static int key(long bits) {
    int exponent = (int) (bits >>> 52) & 0x7ff;
    return bits << 1 == 0 ? 0x400 >> 2 : (exponent + 1) >> 2;
  }

  /** Returns a value on its bin's scale. */
  private static long units(long bits) {
    int exponent = (int) (bits >>> 52) & 0x7ff;
    long fraction = bits & ((1L << 52) - 1);
    long magnitude = exponent == 0 ? fraction << 2 : (fraction | 1L << 52) << ((exponent + 1) & 3);
    return (magnitude ^ (bits >> 63)) - (bits >> 63);
  }

  private void addPowers(long[] sums, int at, long bits) {
    long x = units(bits);
    // With both factors moved up four bits, a product's high word is its upper limb.
    long wide = x << 4;
    long square0 = (x * x) & LIMB;
    long square1 = Math.multiplyHigh(wide, wide);
    long wide0 = square0 << 4;
    long wide1 = square1 << 4;
    if (shape != Shape.SKEWNESS) {
      sums[at + 13] += Math.multiplyHigh(wide1, wide1);
      sums[at + 12] += 2 * Math.multiplyHigh(wide0, wide1) + low(square1, square1);
      sums[at + 11] += Math.multiplyHigh(wide0, wide0) + 2 * low(square0, square1);
      sums[at + 10] += low(square0, square0);
    }
    sums[at + 8] += Math.multiplyHigh(wide1, wide);
    sums[at]++;
    sums[at + 1] += x;
    sums[at + 3] += square0;
    sums[at + 4] += square1;
    sums[at + 6] += low(square0, x);
    sums[at + 7] += Math.multiplyHigh(wide0, wide) + low(square1, x);
  }

  private static long low(long left, long right) {
    return (left * right) & LIMB;
  }

  /** Brings all but the top limb of each power back to 56 bits. */
  private static void carry(long[] sums, int at) {
    carryLimb(sums, at + 1);
    carryLimb(sums, at + 3);
    carryLimb(sums, at + 4);
    carryLimb(sums, at + 6);
    carryLimb(sums, at + 7);
    carryLimb(sums, at + 8);
    carryLimb(sums, at + 10);
    carryLimb(sums, at + 11);
    carryLimb(sums, at + 12);
    carryLimb(sums, at + 13);
  }

  private static void carryLimb(long[] sums, int word) {
    sums[word + 1] += sums[word] >> LIMB_BITS;
    sums[word] &= LIMB;
  }

  @Override
  public void merge(Accumulator other, int[] from, int[] into, int count) {
    HigherMoments source = (HigherMoments) other;
    for (int i = 0; i < count; i++) {
      for (int bin = source.bins.first(from[i]); bin >= 0; bin = source.bins.next(bin)) {
        int at = bin(into[i], source.bins.key(bin));
        carry(words, at);
        for (int word = 0; word < WORDS; word++) {
          words[at + word] += source.words[bin * WORDS + word];
        }
        carry(words, at);
      }
    }
  }

  @Override
  public Vector finish(int firstGroup, int count, Workspace workspace) {
    return finish(shape, firstGroup, count);
  }

  @Override
  public @Nullable AggregateResults resultsOf(Accumulator other) {
    return other instanceof HigherMoments wanted
            && (shape != Shape.SKEWNESS || wanted.shape == shape)
        ? (first, count, _) -> finish(wanted.shape, first, count)
        : null;
  }

  private Vector finish(Shape wanted, int firstGroup, int count) {
    VectorBuilder out = new VectorBuilder(DataType.DOUBLE, count);
    for (int group = firstGroup; group < firstGroup + count; group++) {
      append(wanted, group, out);
    }
    return out.build();
  }

  private void append(Shape wanted, int group, VectorBuilder out) {
    long count = 0;
    long finest = NOT_FINITE;
    boolean finite = true;
    for (int bin = bins.first(group); bin >= 0; bin = bins.next(bin)) {
      if (words[bin * WORDS] > 0) {
        count += words[bin * WORDS];
        finest = Math.min(finest, bins.key(bin));
        finite &= bins.key(bin) != NOT_FINITE;
      }
    }
    if (count
        < switch (wanted) {
          case SKEWNESS -> 3;
          case SAMPLE_KURTOSIS -> 4;
          case POPULATION_KURTOSIS -> 2;
        }) {
      out.appendNull();
      return;
    }
    if (!finite) {
      out.appendDouble(Double.NaN);
      return;
    }
    double proved = tryRound(wanted, group, (double) count);
    if (!Double.isNaN(proved)) {
      out.appendDouble(proved);
      return;
    }
    // The results have no unit, so the finest bin's serves. Below, m2 is n^2 times the second
    // central moment, and so on.
    BigInteger n = BigInteger.valueOf(count);
    BigInteger s1 = sum(group, 1, finest);
    BigInteger s1Squared = s1.multiply(s1);
    BigInteger s2 = n.multiply(sum(group, 2, finest));
    BigInteger s3 = n.multiply(n).multiply(sum(group, 3, finest));
    BigInteger m2 = s2.subtract(s1Squared);
    if (m2.signum() == 0) {
      out.appendNull();
    } else if (wanted == Shape.SKEWNESS) {
      BigInteger m3 = s3.subtract(s1.multiply(times(s2, 3).subtract(times(s1Squared, 2))));
      out.appendDouble(
          Superaccumulator.roundRatio(
              times(m3.multiply(m3.abs()).multiply(n), count - 1),
              times(times(m2.pow(3), count - 2), count - 2),
              0,
              true));
    } else {
      BigInteger m4 =
          n.pow(3)
              .multiply(sum(group, 4, finest))
              .subtract(times(s1.multiply(s3), 4))
              .add(s1Squared.multiply(times(s2, 6).subtract(times(s1Squared, 3))));
      BigInteger square = m2.multiply(m2);
      out.appendDouble(
          wanted == Shape.POPULATION_KURTOSIS
              ? Superaccumulator.roundRatio(m4.subtract(times(square, 3)), square, 0, false)
              : Superaccumulator.roundRatio(
                  times(times(m4, count + 1).subtract(times(square, 3 * (count - 1))), count - 1),
                  times(times(square, count - 2), count - 3),
                  0,
                  false));
    }
  }

  /** Returns the result if estimates of the sums prove it, and otherwise NaN. */
  private double tryRound(Shape wanted, int group, double rows) {
    long coarsest = 0;
    for (int bin = bins.first(group); bin >= 0; bin = bins.next(bin)) {
      coarsest = Math.max(coarsest, bins.key(bin));
    }
    Estimate mean = estimate(group, 1, coarsest).over(rows);
    Estimate meanSquared = mean.times(mean);
    Estimate squares = estimate(group, 2, coarsest).over(rows);
    Estimate cubes = estimate(group, 3, coarsest).over(rows);
    Estimate m2 = squares.minus(meanSquared);
    if (wanted == Shape.SKEWNESS) {
      Estimate m3 = cubes.minus(mean.times(squares.times(3).minus(meanSquared.times(2))));
      Estimate correction = Estimate.of(rows).times(rows - 1).root().over(rows - 2);
      return m3.over(m2.times(m2.root())).times(correction).tryRound();
    }
    Estimate ratio =
        estimate(group, 4, coarsest)
            .over(rows)
            .minus(mean.times(cubes).times(4))
            .plus(meanSquared.times(squares.times(6).minus(meanSquared.times(3))))
            .over(m2.times(m2));
    return wanted == Shape.POPULATION_KURTOSIS
        ? ratio.minus(Estimate.of(3)).tryRound()
        : ratio
            .times(rows + 1)
            .minus(Estimate.of(3 * (rows - 1)))
            .times(rows - 1)
            .over(rows - 2)
            .over(rows - 3)
            .tryRound();
  }

  /** Estimates the sum of a power, on a scale at which the coarsest bin's values are below 1. */
  private Estimate estimate(int group, int power, long coarsest) {
    Estimate total = Estimate.of(0);
    for (int bin = bins.first(group); bin >= 0; bin = bins.next(bin)) {
      double unit = Math.scalb(1.0, power * (4 * (int) (bins.key(bin) - coarsest)));
      for (int word = STARTS[power + 1] - 1; word >= STARTS[power]; word--) {
        long limb = words[bin * WORDS + word];
        total =
            total.plus(
                Estimate.sum((double) (limb & -2048) * unit, (double) (limb & 2047) * unit, 0));
        unit /= 1L << LIMB_BITS;
      }
    }
    return total;
  }

  private static BigInteger times(BigInteger value, long factor) {
    return value.multiply(BigInteger.valueOf(factor));
  }

  private BigInteger sum(int group, int power, long finest) {
    BigInteger total = BigInteger.ZERO;
    for (int bin = bins.first(group); bin >= 0; bin = bins.next(bin)) {
      BigInteger sum = BigInteger.ZERO;
      for (int word = STARTS[power + 1] - 1; word >= STARTS[power]; word--) {
        sum = sum.shiftLeft(LIMB_BITS).add(BigInteger.valueOf(words[bin * WORDS + word]));
      }
      total = total.add(sum.shiftLeft(4 * power * (int) (bins.key(bin) - finest)));
    }
    return total;
  }

  @Override
  public long retainedBytes() {
    return 8L * words.length + 8L * common.length + bins.retainedBytes();
  }

  private static void multiply(long[] sums, int at, int sign) {
    for (int word = at; word < at + WORDS; word++) {
      sums[word] *= sign;
    }
  }

  @Override
  public Sliding sliding() {
    HigherMoments frame = new HigherMoments(shape);
    frame.ensureGroups(1);
    return new Sliding() {
      @Override
      public void add(Vector[] arguments, int row) {
        update(arguments[0], row, 1);
      }

      @Override
      public void remove(Vector[] arguments, int row) {
        update(arguments[0], row, -1);
      }

      private void update(Vector values, int row, int sign) {
        if (!values.isNull(row)) {
          long bits = RowLoops.longs(values)[row];
          int at = frame.bin(0, key(bits));
          // Taking out is adding to the negated sums.
          multiply(frame.words, at, sign);
          addPowers(frame.words, at, bits);
          multiply(frame.words, at, sign);
          carry(frame.words, at);
        }
      }

      @Override
      public void appendResult(VectorBuilder out) {
        frame.append(shape, 0, out);
      }
    };
  }
}
