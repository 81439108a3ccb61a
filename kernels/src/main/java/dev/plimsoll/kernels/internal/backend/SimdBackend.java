package dev.plimsoll.kernels.internal.backend;

import static jdk.incubator.vector.VectorOperators.ADD;
import static jdk.incubator.vector.VectorOperators.ASHR;
import static jdk.incubator.vector.VectorOperators.D2F;
import static jdk.incubator.vector.VectorOperators.EQ;
import static jdk.incubator.vector.VectorOperators.F2D;
import static jdk.incubator.vector.VectorOperators.GE;
import static jdk.incubator.vector.VectorOperators.GT;
import static jdk.incubator.vector.VectorOperators.LE;
import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.LT;
import static jdk.incubator.vector.VectorOperators.MAX;
import static jdk.incubator.vector.VectorOperators.MIN;
import static jdk.incubator.vector.VectorOperators.OR;
import static jdk.incubator.vector.VectorOperators.XOR;

import dev.plimsoll.kernels.internal.DecimalUnit;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.ShortVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;

/**
 * The kernels on the Vector API.
 *
 * <p>They use only operations that compile to single instructions on both NEON and AVX.
 * VectorMask.toLong is not one, so a comparison builds its mask by giving each SIMD lane the weight
 * of its bit, and reducing once a word.
 */
public final class SimdBackend extends SimdInPlaceKernels implements KernelBackend {
  /** The system property that sets the vector width in bits, in place of the processor's own. */
  public static final String WIDTH_PROPERTY = "plimsoll.vectorBits";

  private static final VectorShape SHAPE =
      VectorShape.forBitSize(
          Integer.getInteger(
              WIDTH_PROPERTY,
              Math.clamp(
                  Integer.highestOneBit(VectorShape.preferredShape().vectorBitSize()), 128, 512)));
  static final VectorSpecies<Long> LONGS = VectorSpecies.of(long.class, SHAPE);
  static final VectorSpecies<Double> DOUBLES = VectorSpecies.of(double.class, SHAPE);
  static final VectorSpecies<Integer> INTS = VectorSpecies.of(int.class, SHAPE);

  private static final VectorSpecies<Byte> BYTES = VectorSpecies.of(byte.class, SHAPE);
  static final VectorSpecies<Float> FLOATS = VectorSpecies.of(float.class, SHAPE);
  static final VectorSpecies<Float> HALF_FLOATS =
      VectorSpecies.of(float.class, VectorShape.forBitSize(SHAPE.vectorBitSize() / 2));
  static final VectorSpecies<Integer> HALF_INTS = HALF_FLOATS.withLanes(int.class);
  static final int STEP = LONGS.length();
  private static final long[] WEIGHTS = new long[64];
  private static final byte[] BIT_IN_BYTE = new byte[64];
  private static final byte[] BYTE_IN_WORD = new byte[64];

  /** For each byte of a mask, its eight bits spread over whole lanes. */
  private static final long[] SPREAD_BITS = new long[256 * Byte.SIZE];

  static {
    for (int i = 0; i < SPREAD_BITS.length; i++) {
      SPREAD_BITS[i] = -(((i / Byte.SIZE) >> (i % Byte.SIZE)) & 1);
    }
    for (int bit = 0; bit < 64; bit++) {
      WEIGHTS[bit] = 1L << bit;
      BIT_IN_BYTE[bit] = (byte) (1 << (bit % 8));
      BYTE_IN_WORD[bit] = (byte) (bit / 8);
    }
  }

  /** Returns the back end. Callers need not load this class, or the Vector API, before they ask. */
  public static KernelBackend create() {
    return new SimdBackend();
  }

  @Override
  public void floatsBetween(long[] lanes, double low, double high, int words, long[] out) {
    DoubleVector lows = DoubleVector.broadcast(DOUBLES, low);
    DoubleVector highs = DoubleVector.broadcast(DOUBLES, high);
    for (int word = 0; word < words; word++) {
      LongVector bits = LongVector.zero(LONGS);
      for (int bit = 0; bit < 64; bit += STEP) {
        DoubleVector x = floats(lanes, (word << 6) + bit);
        bits = bits.or(floatWeights(bit, x.compare(GE, lows).and(x.compare(LE, highs))));
      }
      out[word] = bits.reduceLanes(OR);
    }
  }

  @Override
  public void floatsUpTo(long[] lanes, double high, int words, long[] out) {
    DoubleVector highs = DoubleVector.broadcast(DOUBLES, high);
    for (int word = 0; word < words; word++) {
      LongVector bits = LongVector.zero(LONGS);
      for (int bit = 0; bit < 64; bit += STEP) {
        bits = bits.or(floatWeights(bit, floats(lanes, (word << 6) + bit).compare(LE, highs)));
      }
      out[word] = bits.reduceLanes(OR);
    }
  }

  @Override
  public void integersBetween(long[] lanes, long low, long span, int words, long[] out) {
    LongVector lows = LongVector.broadcast(LONGS, low + Long.MIN_VALUE);
    LongVector spans = LongVector.broadcast(LONGS, span + Long.MIN_VALUE);
    for (int word = 0; word < words; word++) {
      LongVector outside = LongVector.zero(LONGS);
      for (int bit = 0; bit < 64; bit += STEP) {
        outside =
            outside.or(weights(bit, longs(lanes, (word << 6) + bit).sub(lows).compare(GT, spans)));
      }
      out[word] = ~outside.reduceLanes(OR);
    }
  }

  @Override
  public boolean unpackCodeGroups(
      byte[] source, int offset, int width, int last, int groups, int[] out, int at) {
    return SimdPacking.unpackCodes(source, offset, width, last, groups, out, at);
  }

  @Override
  public void scaleIntegers(long[] values, int from, int words, DecimalUnit unit) {
    SimdPacking.scale(values, from, from + 64 * words, unit);
  }

  @Override
  public void floatsLess(long[] left, long[] right, int words, long[] out) {
    for (int word = 0; word < words; word++) {
      LongVector bits = LongVector.zero(LONGS);
      for (int bit = 0; bit < 64; bit += STEP) {
        DoubleVector x = floats(left, (word << 6) + bit);
        DoubleVector y = floats(right, (word << 6) + bit);
        // x < y in the float order just if x is a number and x >= y is false, as it is for a NaN y.
        bits = bits.or(floatWeights(bit, x.compare(EQ, x).xor(x.compare(GE, y))));
      }
      out[word] = bits.reduceLanes(OR);
    }
  }

  @Override
  public void floatsEqual(long[] left, long[] right, int words, long[] out) {
    for (int word = 0; word < words; word++) {
      LongVector unequal = LongVector.zero(LONGS);
      for (int bit = 0; bit < 64; bit += STEP) {
        DoubleVector x = floats(left, (word << 6) + bit);
        DoubleVector y = floats(right, (word << 6) + bit);
        unequal =
            unequal.or(
                floatWeights(bit, x.compare(EQ, x).or(y.compare(EQ, y)).xor(x.compare(EQ, y))));
      }
      out[word] = ~unequal.reduceLanes(OR);
    }
  }

  @Override
  public void integersLess(long[] left, long[] right, long bias, int words, long[] out) {
    LongVector biases = LongVector.broadcast(LONGS, bias);
    for (int word = 0; word < words; word++) {
      LongVector bits = LongVector.zero(LONGS);
      for (int bit = 0; bit < 64; bit += STEP) {
        LongVector x = longs(left, (word << 6) + bit).lanewise(XOR, biases);
        bits =
            bits.or(
                weights(bit, x.compare(LT, longs(right, (word << 6) + bit).lanewise(XOR, biases))));
      }
      out[word] = bits.reduceLanes(OR);
    }
  }

  @Override
  public void integersEqual(long[] left, long[] right, int words, long[] out) {
    for (int word = 0; word < words; word++) {
      LongVector bits = LongVector.zero(LONGS);
      for (int bit = 0; bit < 64; bit += STEP) {
        bits =
            bits.or(
                weights(
                    bit,
                    longs(left, (word << 6) + bit).compare(EQ, longs(right, (word << 6) + bit))));
      }
      out[word] = bits.reduceLanes(OR);
    }
  }

  @Override
  public void add(long[] left, long[] right, int count, long[] out) {
    for (int i = 0; i < count; i += STEP) {
      storeCanonical(floats(left, i).add(floats(right, i)), out, i);
    }
  }

  @Override
  public void subtract(long[] left, long[] right, int count, long[] out) {
    for (int i = 0; i < count; i += STEP) {
      storeCanonical(floats(left, i).sub(floats(right, i)), out, i);
    }
  }

  @Override
  public void multiply(long[] left, long[] right, int count, long[] out) {
    for (int i = 0; i < count; i += STEP) {
      storeCanonical(floats(left, i).mul(floats(right, i)), out, i);
    }
  }

  @Override
  public void divide(long[] left, long[] right, int count, long[] out) {
    for (int i = 0; i < count; i += STEP) {
      storeCanonical(floats(left, i).div(floats(right, i)), out, i);
    }
  }

  @Override
  public void roundToFloats(long[] lanes, int count) {
    for (int i = 0; i < count; i += STEP) {
      floats(lanes, i)
          .convertShape(D2F, HALF_FLOATS, 0)
          .convertShape(F2D, DOUBLES, 0)
          .reinterpretAsLongs()
          .intoArray(lanes, i);
    }
  }

  @Override
  public long copyMasked(long[] lanes, long[] mask, int firstWord, int words, long[] out) {
    IntVector largest = IntVector.zero(INTS);
    IntVector smallest = IntVector.broadcast(INTS, Integer.MAX_VALUE);
    int first = firstWord << 6;
    for (int i = 0; i < words << 6; i += 2 * STEP) {
      long bits = mask[(first + i) >>> 6] >>> i;
      LongVector even = storeMasked(longs(lanes, first + i), spreadOf(bits), out, i);
      LongVector odd =
          storeMasked(longs(lanes, first + i + STEP), nextSpreadOf(bits), out, i + STEP);
      largest = largest.max(even.reinterpretAsInts().max(odd.reinterpretAsInts()));
      smallest = smallest.min(justBelow(even).min(justBelow(odd)));
    }
    return magnitudes(largest, smallest);
  }

  /** Returns where the lowest bits lie in {@link #SPREAD_BITS}. */
  static int spreadOf(long bits) {
    return ((int) bits & 0xff) * Byte.SIZE;
  }

  /** Returns the same for the bits of the next vector. */
  static int nextSpreadOf(long bits) {
    return STEP < Byte.SIZE ? spreadOf(bits) + STEP : spreadOf(bits >>> STEP);
  }

  /** Takes one off each magnitude and flips its sign bit, so that zero sorts last. */
  static IntVector justBelow(LongVector magnitudes) {
    return magnitudes.add(Long.MAX_VALUE).reinterpretAsInts();
  }

  static LongVector masked(LongVector lanes, int spread) {
    return lanes.and(longs(SPREAD_BITS, spread));
  }

  /** Stores the floats of the mask and 0.0 for the others, and returns their magnitudes. */
  static LongVector storeMasked(LongVector floats, int spread, long[] out, int at) {
    LongVector kept = masked(floats, spread);
    kept.intoArray(out, at);
    return kept.and(Long.MAX_VALUE);
  }

  /**
   * Packs the result of {@link #copyMasked}. Minimum and maximum run on ints, since not every
   * processor has them for longs; only those of the upper halves are used.
   */
  static long magnitudes(IntVector largest, IntVector smallest) {
    return largest.reinterpretAsLongs().reduceLanes(MAX) >>> 32 << 32
        | (smallest.reinterpretAsLongs().reduceLanes(MIN) ^ Long.MIN_VALUE) >>> 32;
  }

  @Override
  public void blend(long[] mask, long[] set, long[] clear, int words, long[] out) {
    for (int row = 0; row < words << 6; row += Byte.SIZE) {
      int spread = spreadOf(mask[row >>> 6] >>> row);
      for (int i = 0; i < Byte.SIZE; i += STEP) {
        longs(clear, row + i)
            .bitwiseBlend(longs(set, row + i), longs(SPREAD_BITS, spread + i))
            .intoArray(out, row + i);
      }
    }
  }

  @Override
  public void changeSign(long[] lanes, long kept, long flipped, int count, long[] out) {
    for (int i = 0; i < count; i += STEP) {
      storeCanonical(
          longs(lanes, i).and(kept).lanewise(XOR, flipped).reinterpretAsDoubles(), out, i);
    }
  }

  @Override
  public double extractHighParts(long[] lanes, int count, double offset) {
    DoubleVector offsets = DoubleVector.broadcast(DOUBLES, offset);
    DoubleVector total = offsets;
    for (int i = 0; i < count; i += STEP) {
      DoubleVector x = floats(lanes, i);
      DoubleVector next = total.add(x);
      x.sub(next.sub(total)).reinterpretAsLongs().intoArray(lanes, i);
      total = next;
    }
    return total.sub(offsets).reduceLanes(ADD);
  }

  @Override
  public void splitSum(long[] lanes, int count, double offset, double[] sums) {
    // Two running totals, since each addition waits for the one before it.
    DoubleVector offsets = DoubleVector.broadcast(DOUBLES, offset);
    DoubleVector even = offsets;
    DoubleVector odd = offsets;
    DoubleVector dropped = DoubleVector.zero(DOUBLES);
    for (int i = 0; i < count; i += 2 * STEP) {
      DoubleVector first = floats(lanes, i);
      DoubleVector second = floats(lanes, i + STEP);
      DoubleVector nextEven = even.add(first);
      DoubleVector nextOdd = odd.add(second);
      dropped = dropped.add(first.sub(nextEven.sub(even)).add(second.sub(nextOdd.sub(odd))));
      even = nextEven;
      odd = nextOdd;
    }
    sums[0] = even.sub(offsets).add(odd.sub(offsets)).reduceLanes(ADD);
    sums[1] = dropped.reduceLanes(ADD);
  }

  @Override
  public float widen(float[] floats, int count, long[] lanes, int at) {
    FloatVector probe = FloatVector.zero(FLOATS);
    for (int i = 0; i < count; i += 2 * STEP) {
      probe = probe.add(FloatVector.fromArray(FLOATS, floats, i));
      FloatVector.fromArray(HALF_FLOATS, floats, i)
          .convertShape(F2D, DOUBLES, 0)
          .reinterpretAsLongs()
          .intoArray(lanes, at + i);
      FloatVector.fromArray(HALF_FLOATS, floats, i + STEP)
          .convertShape(F2D, DOUBLES, 0)
          .reinterpretAsLongs()
          .intoArray(lanes, at + i + STEP);
    }
    return probe.reduceLanes(ADD);
  }

  @Override
  public void splitProducts(
      long[] left,
      long[] right,
      int count,
      double productOffset,
      double errorOffset,
      double[] sums) {
    DoubleVector products = DoubleVector.broadcast(DOUBLES, productOffset);
    DoubleVector excesses = DoubleVector.broadcast(DOUBLES, errorOffset);
    DoubleVector droppedOfProducts = DoubleVector.zero(DOUBLES);
    DoubleVector droppedOfExcesses = droppedOfProducts;
    for (int i = 0; i < count; i += STEP) {
      DoubleVector x = floats(left, i);
      DoubleVector y = floats(right, i);
      DoubleVector product = x.mul(y);
      DoubleVector nextProducts = products.add(product);
      droppedOfProducts = droppedOfProducts.add(product.sub(nextProducts.sub(products)));
      products = nextProducts;
      // The error's negation takes one instruction fewer.
      DoubleVector excess = x.neg().fma(y, product);
      DoubleVector nextExcesses = excesses.add(excess);
      droppedOfExcesses = droppedOfExcesses.add(excess.sub(nextExcesses.sub(excesses)));
      excesses = nextExcesses;
    }
    sums[0] = products.sub(productOffset).reduceLanes(ADD);
    sums[1] = droppedOfProducts.reduceLanes(ADD);
    sums[2] = -excesses.sub(errorOffset).reduceLanes(ADD);
    sums[3] = -droppedOfExcesses.reduceLanes(ADD);
  }

  @Override
  public void exactProducts(long[] left, long[] right, int count, long[] products, long[] errors) {
    for (int i = 0; i < count; i += STEP) {
      DoubleVector x = floats(left, i);
      DoubleVector y = floats(right, i);
      DoubleVector product = x.mul(y);
      product.reinterpretAsLongs().intoArray(products, i);
      x.fma(y, product.neg()).reinterpretAsLongs().intoArray(errors, i);
    }
  }

  @Override
  public void sumSquaredDifferences(
      long[] left,
      int[] leftAt,
      long[] right,
      int[] rightAt,
      int pairs,
      int count,
      double[] partials) {
    sumTerms(true, left, leftAt, right, rightAt, pairs, count, partials);
  }

  @Override
  public void sumProducts(
      long[] left,
      int[] leftAt,
      long[] right,
      int[] rightAt,
      int pairs,
      int count,
      double[] partials) {
    sumTerms(false, left, leftAt, right, rightAt, pairs, count, partials);
  }

  /** The eight sums take four vectors, two or one, depending on the width. */
  private static void sumTerms(
      boolean differences,
      long[] left,
      int[] leftAt,
      long[] right,
      int[] rightAt,
      int pairs,
      int count,
      double[] partials) {
    for (int pair = 0; pair < pairs; pair++) {
      int x = leftAt[pair];
      int y = rightAt[pair];
      DoubleVector first = DoubleVector.zero(DOUBLES);
      DoubleVector second = first;
      DoubleVector third = first;
      DoubleVector fourth = first;
      for (int i = 0; i < count; i += PARTIAL_SUMS) {
        first = first.add(term(differences, left, x + i, right, y + i));
        if (STEP < PARTIAL_SUMS) {
          second = second.add(term(differences, left, x + i + STEP, right, y + i + STEP));
        }
        if (2 * STEP < PARTIAL_SUMS) {
          third = third.add(term(differences, left, x + i + 2 * STEP, right, y + i + 2 * STEP));
          fourth = fourth.add(term(differences, left, x + i + 3 * STEP, right, y + i + 3 * STEP));
        }
      }
      int at = pair * PARTIAL_SUMS;
      first.intoArray(partials, at);
      if (STEP < PARTIAL_SUMS) {
        second.intoArray(partials, at + STEP);
      }
      if (2 * STEP < PARTIAL_SUMS) {
        third.intoArray(partials, at + 2 * STEP);
        fourth.intoArray(partials, at + 3 * STEP);
      }
    }
  }

  private static DoubleVector term(
      boolean differences, long[] left, int leftAt, long[] right, int rightAt) {
    DoubleVector x = floats(left, leftAt);
    DoubleVector y = floats(right, rightAt);
    return differences ? x.sub(y).mul(x.sub(y)) : x.mul(y);
  }

  @Override
  public void groupDots(byte[] groups, int count, short[] levels, short[] scratch, int[] out) {
    SimdCodeGroups.dots(groups, count, levels, scratch, out);
  }

  @Override
  public void groupEstimates(
      byte[] groups, int quads, int count, int[] dots, int offset, float[] factors, float[] out) {
    SimdCodeGroups.estimates(groups, quads, count, dots, offset, factors, out);
  }

  @Override
  public void markPart(byte[] text, int from, byte[] part, int blocks, long[] out) {
    int middle = part.length / 2;
    int last = part.length - 1;
    ByteVector firsts = ByteVector.broadcast(BYTES, part[0]);
    ByteVector middles = ByteVector.broadcast(BYTES, part[middle]);
    ByteVector lasts = ByteVector.broadcast(BYTES, part[last]);
    ByteVector ones = ByteVector.broadcast(BYTES, (byte) 1);
    for (int block = 0; block < blocks; block++) {
      ByteVector hits = ByteVector.zero(BYTES);
      for (int step = 0; step < 64; step += BYTES.length()) {
        int at = from + (block << 6) + step;
        hits =
            hits.blend(
                ones,
                ByteVector.fromArray(BYTES, text, at)
                    .eq(firsts)
                    .and(ByteVector.fromArray(BYTES, text, at + middle).eq(middles))
                    .and(ByteVector.fromArray(BYTES, text, at + last).eq(lasts)));
      }
      out[block >>> 6] |= (long) hits.reduceLanes(MAX) << block;
    }
  }

  @Override
  public int signedDot(
      byte[] left, byte[] right, int at, long[] selected, long[] negative, int words) {
    // Nothing here is a helper: in a method this large, one would not be inlined.
    ByteVector weights = ByteVector.fromArray(BYTES, BIT_IN_BYTE, 0);
    ByteVector none = ByteVector.zero(BYTES);
    ByteVector all = ByteVector.broadcast(BYTES, (byte) -1);
    IntVector sum = IntVector.zero(INTS);
    int complements = 0;
    for (int word = 0; word < words; word++) {
      ByteVector selectedBytes = LongVector.broadcast(LONGS, selected[word]).reinterpretAsBytes();
      ByteVector negativeBytes = LongVector.broadcast(LONGS, negative[word]).reinterpretAsBytes();
      // Flipping a product's 16 bits gives 65535 minus it, and the 65535s are taken off at the end.
      complements += Long.bitCount(negative[word]);
      for (int bit = 0; bit < 64; bit += BYTES.length()) {
        int row = at + (word << 6) + bit;
        ByteVector spread = ByteVector.fromArray(BYTES, BYTE_IN_WORD, bit);
        VectorMask<Byte> isSelected =
            spread.selectFrom(selectedBytes).and(weights).compare(EQ, weights);
        VectorMask<Byte> isNegative =
            spread.selectFrom(negativeBytes).and(weights).compare(EQ, weights);
        ShortVector x =
            none.blend(ByteVector.fromArray(BYTES, left, row), isSelected).reinterpretAsShorts();
        ShortVector y = ByteVector.fromArray(BYTES, right, row).reinterpretAsShorts();
        ShortVector flips = none.blend(all, isNegative).reinterpretAsShorts();
        IntVector even =
            x.and((short) 0xff)
                .mul(y.and((short) 0xff))
                .lanewise(XOR, flips.lanewise(LSHL, 8).lanewise(ASHR, 8))
                .reinterpretAsInts();
        IntVector odd =
            x.lanewise(LSHR, 8)
                .mul(y.lanewise(LSHR, 8))
                .lanewise(XOR, flips.lanewise(ASHR, 8))
                .reinterpretAsInts();
        sum =
            sum.add(
                even.and(0xffff)
                    .add(even.lanewise(LSHR, 16))
                    .add(odd.and(0xffff).add(odd.lanewise(LSHR, 16))));
      }
    }
    return sum.reduceLanes(ADD) - 0xffff * complements;
  }

  private static LongVector longs(long[] lanes, int at) {
    return LongVector.fromArray(LONGS, lanes, at);
  }

  private static DoubleVector floats(long[] lanes, int at) {
    return LongVector.fromArray(LONGS, lanes, at).reinterpretAsDoubles();
  }

  static LongVector weights(int bit, VectorMask<Long> set) {
    return LongVector.zero(LONGS).blend(longs(WEIGHTS, bit), set);
  }

  static LongVector floatWeights(int bit, VectorMask<Double> set) {
    return DoubleVector.zero(DOUBLES).blend(floats(WEIGHTS, bit), set).reinterpretAsLongs();
  }

  private static void storeCanonical(DoubleVector x, long[] out, int at) {
    DoubleVector.broadcast(DOUBLES, Double.NaN)
        .blend(x, x.compare(EQ, x))
        .reinterpretAsLongs()
        .intoArray(out, at);
  }
}
