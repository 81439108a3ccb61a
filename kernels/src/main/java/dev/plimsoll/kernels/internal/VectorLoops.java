package dev.plimsoll.kernels.internal;

import static jdk.incubator.vector.VectorOperators.ADD;
import static jdk.incubator.vector.VectorOperators.EQ;
import static jdk.incubator.vector.VectorOperators.GE;
import static jdk.incubator.vector.VectorOperators.GT;
import static jdk.incubator.vector.VectorOperators.LE;
import static jdk.incubator.vector.VectorOperators.LT;
import static jdk.incubator.vector.VectorOperators.MAX;
import static jdk.incubator.vector.VectorOperators.OR;
import static jdk.incubator.vector.VectorOperators.XOR;

import dev.plimsoll.kernels.Arithmetic;
import dev.plimsoll.kernels.LaneOrder;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;

/**
 * The loops on the Vector API.
 *
 * <p>They use only operations that compile to single instructions on both NEON and AVX. So a
 * comparison reaches its mask by giving each lane the weight of its bit, and reducing once a word.
 */
public final class VectorLoops implements Loops {
  /** The system property that sets the vector width in bits, in place of the processor's own. */
  public static final String WIDTH_PROPERTY = "plimsoll.vectorBits";

  private static final VectorShape SHAPE =
      VectorShape.forBitSize(
          Integer.getInteger(
              WIDTH_PROPERTY,
              Math.clamp(
                  Integer.highestOneBit(VectorShape.preferredShape().vectorBitSize()), 128, 512)));
  private static final VectorSpecies<Long> LONGS = VectorSpecies.of(long.class, SHAPE);
  private static final VectorSpecies<Double> DOUBLES = VectorSpecies.of(double.class, SHAPE);
  private static final VectorSpecies<Integer> INTS = VectorSpecies.of(int.class, SHAPE);
  private static final int STEP = LONGS.length();
  private static final long[] WEIGHTS = new long[64];

  static {
    for (int bit = 0; bit < 64; bit++) {
      WEIGHTS[bit] = 1L << bit;
    }
  }

  /** Returns the back end. Callers need not load this class, or the Vector API, before they ask. */
  public static Loops create() {
    return new VectorLoops();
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
  public void floatsLess(long[] left, long[] right, int words, long[] out) {
    for (int word = 0; word < words; word++) {
      LongVector bits = LongVector.zero(LONGS);
      for (int bit = 0; bit < 64; bit += STEP) {
        DoubleVector x = floats(left, (word << 6) + bit);
        DoubleVector y = floats(right, (word << 6) + bit);
        // A number is less than whatever it does not reach, and that includes NaN.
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
  public void arithmetic(Arithmetic op, long[] left, long[] right, int count, long[] out) {
    // The operator must be a constant in each loop, or the vectors become objects.
    switch (op) {
      case ADD -> {
        for (int i = 0; i < count; i += STEP) {
          storeCanonical(floats(left, i).add(floats(right, i)), out, i);
        }
      }
      case SUBTRACT -> {
        for (int i = 0; i < count; i += STEP) {
          storeCanonical(floats(left, i).sub(floats(right, i)), out, i);
        }
      }
      case MULTIPLY -> {
        for (int i = 0; i < count; i += STEP) {
          storeCanonical(floats(left, i).mul(floats(right, i)), out, i);
        }
      }
      case DIVIDE -> {
        for (int i = 0; i < count; i += STEP) {
          storeCanonical(floats(left, i).div(floats(right, i)), out, i);
        }
      }
    }
  }

  @Override
  public int largestExponent(long[] lanes, int count) {
    LongVector field = LongVector.broadcast(LONGS, LaneOrder.INFINITY);
    IntVector even = IntVector.zero(INTS);
    IntVector odd = IntVector.zero(INTS);
    for (int i = 0; i < count; i += 2 * STEP) {
      even = even.max(longs(lanes, i).and(field).reinterpretAsInts());
      odd = odd.max(longs(lanes, i + STEP).and(field).reinterpretAsInts());
    }
    return even.max(odd).reduceLanes(MAX) >>> 20;
  }

  @Override
  public long splitSum(long[] lanes, int count, double coarse, double fine, long[] sums) {
    DoubleVector coarseCut = DoubleVector.broadcast(DOUBLES, coarse);
    DoubleVector fineCut = DoubleVector.broadcast(DOUBLES, fine);
    LongVector upperSum = LongVector.zero(LONGS);
    LongVector lowerSum = LongVector.zero(LONGS);
    LongVector left = LongVector.zero(LONGS);
    for (int i = 0; i < count; i += STEP) {
      DoubleVector value = floats(lanes, i);
      DoubleVector upper = value.add(coarseCut);
      DoubleVector rest = value.sub(upper.sub(coarseCut));
      DoubleVector lower = rest.add(fineCut);
      upperSum = upperSum.add(upper.reinterpretAsLongs());
      lowerSum = lowerSum.add(lower.reinterpretAsLongs());
      left = left.or(rest.sub(lower.sub(fineCut)).reinterpretAsLongs());
    }
    sums[0] = upperSum.reduceLanes(ADD);
    sums[1] = lowerSum.reduceLanes(ADD);
    return left.reduceLanes(OR) << 1;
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

  private static LongVector longs(long[] lanes, int at) {
    return LongVector.fromArray(LONGS, lanes, at);
  }

  private static DoubleVector floats(long[] lanes, int at) {
    return LongVector.fromArray(LONGS, lanes, at).reinterpretAsDoubles();
  }

  private static LongVector weights(int bit, VectorMask<Long> set) {
    return LongVector.zero(LONGS).blend(longs(WEIGHTS, bit), set);
  }

  private static LongVector floatWeights(int bit, VectorMask<Double> set) {
    return DoubleVector.zero(DOUBLES).blend(floats(WEIGHTS, bit), set).reinterpretAsLongs();
  }

  private static void storeCanonical(DoubleVector x, long[] out, int at) {
    DoubleVector.broadcast(DOUBLES, Double.NaN)
        .blend(x, x.compare(EQ, x))
        .reinterpretAsLongs()
        .intoArray(out, at);
  }
}
