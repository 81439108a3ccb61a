package dev.plimsoll.kernels.internal.backend;

import static dev.plimsoll.kernels.internal.backend.SimdBackend.DOUBLES;
import static dev.plimsoll.kernels.internal.backend.SimdBackend.FLOATS;
import static dev.plimsoll.kernels.internal.backend.SimdBackend.HALF_FLOATS;
import static dev.plimsoll.kernels.internal.backend.SimdBackend.HALF_INTS;
import static dev.plimsoll.kernels.internal.backend.SimdBackend.INTS;
import static dev.plimsoll.kernels.internal.backend.SimdBackend.LONGS;
import static dev.plimsoll.kernels.internal.backend.SimdBackend.STEP;
import static dev.plimsoll.kernels.internal.backend.SimdBackend.floatWeights;
import static dev.plimsoll.kernels.internal.backend.SimdBackend.justBelow;
import static dev.plimsoll.kernels.internal.backend.SimdBackend.magnitudes;
import static dev.plimsoll.kernels.internal.backend.SimdBackend.nextSpreadOf;
import static dev.plimsoll.kernels.internal.backend.SimdBackend.spreadOf;
import static dev.plimsoll.kernels.internal.backend.SimdBackend.storeMasked;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static jdk.incubator.vector.VectorOperators.ADD;
import static jdk.incubator.vector.VectorOperators.ASHR;
import static jdk.incubator.vector.VectorOperators.EQ;
import static jdk.incubator.vector.VectorOperators.F2D;
import static jdk.incubator.vector.VectorOperators.GE;
import static jdk.incubator.vector.VectorOperators.GT;
import static jdk.incubator.vector.VectorOperators.I2L;
import static jdk.incubator.vector.VectorOperators.LE;
import static jdk.incubator.vector.VectorOperators.LT;
import static jdk.incubator.vector.VectorOperators.OR;
import static jdk.incubator.vector.VectorOperators.XOR;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.stream.IntStream;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorMask;

/**
 * The zero-copy half of the SIMD back end. These kernels cannot share their bodies with {@link
 * SimdBackend}: a loop that has met both arrays and mapped files is several times slower.
 *
 * <p>Each also reads one byte in the plain way. The JVM turns a fault in a mapped file that has
 * shrunk into an error only in compiled code that has such a read; without one, it crashes.
 */
public abstract class SimdInPlaceKernels implements InPlaceKernels {
  private static final int[] WEIGHTS =
      IntStream.range(0, Integer.SIZE).map(bit -> 1 << bit).toArray();

  @Override
  public boolean tryDoublesUpTo(MemorySegment values, double high, int words, long[] out) {
    out[0] = values.get(ValueLayout.JAVA_BYTE, 0);
    DoubleVector highs = DoubleVector.broadcast(DOUBLES, high);
    for (int word = 0; word < words; word++) {
      LongVector bits = LongVector.zero(LONGS);
      for (int bit = 0; bit < 64; bit += STEP) {
        bits = bits.or(floatWeights(bit, doubles(values, word, bit).compare(LE, highs)));
      }
      out[word] = bits.reduceLanes(OR);
    }
    return true;
  }

  @Override
  public boolean tryDoublesBetween(
      MemorySegment values, double low, double high, int words, long[] out) {
    out[0] = values.get(ValueLayout.JAVA_BYTE, 0);
    DoubleVector lows = DoubleVector.broadcast(DOUBLES, low);
    DoubleVector highs = DoubleVector.broadcast(DOUBLES, high);
    for (int word = 0; word < words; word++) {
      LongVector bits = LongVector.zero(LONGS);
      for (int bit = 0; bit < 64; bit += STEP) {
        DoubleVector x = doubles(values, word, bit);
        bits = bits.or(floatWeights(bit, x.compare(GE, lows).and(x.compare(LE, highs))));
      }
      out[word] = bits.reduceLanes(OR);
    }
    return true;
  }

  @Override
  public boolean tryDoublesLess(MemorySegment left, MemorySegment right, int words, long[] out) {
    out[0] = left.get(ValueLayout.JAVA_BYTE, 0);
    for (int word = 0; word < words; word++) {
      LongVector bits = LongVector.zero(LONGS);
      for (int bit = 0; bit < 64; bit += STEP) {
        DoubleVector x = doubles(left, word, bit);
        bits =
            bits.or(
                floatWeights(bit, x.compare(EQ, x).xor(x.compare(GE, doubles(right, word, bit)))));
      }
      out[word] = bits.reduceLanes(OR);
    }
    return true;
  }

  @Override
  public boolean tryLongsBetween(MemorySegment values, long low, long span, int words, long[] out) {
    out[0] = values.get(ValueLayout.JAVA_BYTE, 0);
    LongVector lows = LongVector.broadcast(LONGS, low + Long.MIN_VALUE);
    LongVector spans = LongVector.broadcast(LONGS, span + Long.MIN_VALUE);
    for (int word = 0; word < words; word++) {
      LongVector outside = LongVector.zero(LONGS);
      for (int bit = 0; bit < 64; bit += STEP) {
        outside =
            outside.or(
                SimdBackend.weights(
                    bit, longs(values, 64L * word + bit).sub(lows).compare(GT, spans)));
      }
      out[word] = ~outside.reduceLanes(OR);
    }
    return true;
  }

  @Override
  public boolean tryIntsBetween(
      MemorySegment values, int flipIfNegative, int low, int span, int words, long[] out) {
    out[0] = values.get(ValueLayout.JAVA_BYTE, 0);
    IntVector flips = IntVector.broadcast(INTS, flipIfNegative);
    IntVector lows = IntVector.broadcast(INTS, low + Integer.MIN_VALUE);
    IntVector spans = IntVector.broadcast(INTS, span + Integer.MIN_VALUE);
    for (int half = 0; half < 2 * words; half++) {
      IntVector outside = IntVector.zero(INTS);
      for (int bit = 0; bit < Integer.SIZE; bit += 2 * STEP) {
        IntVector x = ints(values, half, bit);
        outside =
            outside.or(
                weights(
                    bit,
                    x.lanewise(XOR, x.lanewise(ASHR, 31).and(flips)).sub(lows).compare(GT, spans)));
      }
      putHalf(~outside.reduceLanes(OR), half, out);
    }
    return true;
  }

  @Override
  public boolean tryIntsLess(MemorySegment left, MemorySegment right, int words, long[] out) {
    out[0] = left.get(ValueLayout.JAVA_BYTE, 0);
    for (int half = 0; half < 2 * words; half++) {
      IntVector bits = IntVector.zero(INTS);
      for (int bit = 0; bit < Integer.SIZE; bit += 2 * STEP) {
        bits = bits.or(weights(bit, ints(left, half, bit).compare(LT, ints(right, half, bit))));
      }
      putHalf(bits.reduceLanes(OR), half, out);
    }
    return true;
  }

  @Override
  public boolean tryPackedShortsBetween(
      MemorySegment words,
      int width,
      int first,
      int windows,
      long low,
      long high,
      long[] out,
      int at) {
    SimdPacking.shortsBetween(words, width, first, windows, low, high, out, at);
    return true;
  }

  @Override
  public boolean tryPackedIntsBetween(
      MemorySegment words,
      int width,
      int first,
      int windows,
      long low,
      long high,
      long[] out,
      int at) {
    SimdPacking.intsBetween(words, width, first, windows, low, high, out, at);
    return true;
  }

  @Override
  public long tryCopyMasked(
      MemorySegment values, long[] mask, int firstWord, int words, long[] out) {
    out[0] = values.get(ValueLayout.JAVA_BYTE, 64L * firstWord * Double.BYTES);
    IntVector largest = IntVector.zero(INTS);
    IntVector smallest = IntVector.broadcast(INTS, Integer.MAX_VALUE);
    int first = firstWord << 6;
    for (int i = 0; i < words << 6; i += 2 * STEP) {
      long bits = mask[(first + i) >>> 6] >>> i;
      LongVector even = storeMasked(longs(values, (long) first + i), spreadOf(bits), out, i);
      LongVector odd =
          storeMasked(longs(values, (long) first + i + STEP), nextSpreadOf(bits), out, i + STEP);
      largest = largest.max(even.reinterpretAsInts().max(odd.reinterpretAsInts()));
      smallest = smallest.min(justBelow(even).min(justBelow(odd)));
    }
    return magnitudes(largest, smallest);
  }

  @Override
  public boolean trySplitSum(
      MemorySegment values, long[] mask, int firstWord, int words, double offset, double[] sums) {
    int first = firstWord << 6;
    sums[0] = values.get(ValueLayout.JAVA_BYTE, (long) first * Double.BYTES);
    DoubleVector offsets = DoubleVector.broadcast(DOUBLES, offset);
    DoubleVector total = offsets;
    DoubleVector dropped = DoubleVector.zero(DOUBLES);
    for (int i = 0; i < words << 6; i += 2 * STEP) {
      long bits = mask[(first + i) >>> 6] >>> i;
      DoubleVector even =
          SimdBackend.masked(longs(values, (long) first + i), spreadOf(bits))
              .reinterpretAsDoubles();
      DoubleVector odd =
          SimdBackend.masked(longs(values, (long) first + i + STEP), nextSpreadOf(bits))
              .reinterpretAsDoubles();
      DoubleVector middle = total.add(even);
      DoubleVector next = middle.add(odd);
      dropped = dropped.add(even.sub(middle.sub(total)).add(odd.sub(next.sub(middle))));
      total = next;
    }
    sums[1] = dropped.reduceLanes(ADD);
    sums[0] = total.sub(offsets).reduceLanes(ADD);
    return true;
  }

  @Override
  public boolean tryWidenInts(MemorySegment values, long offset, int count, long[] lanes, int at) {
    lanes[at] = values.get(ValueLayout.JAVA_BYTE, offset);
    for (int i = 0; i < count; i += STEP) {
      IntVector.fromMemorySegment(
              HALF_INTS, values, offset + (long) i * Integer.BYTES, LITTLE_ENDIAN)
          .convertShape(I2L, LONGS, 0)
          .reinterpretAsLongs()
          .intoArray(lanes, at + i);
    }
    return true;
  }

  @Override
  public boolean tryWidenFloats(
      MemorySegment values, long offset, int count, long[] lanes, int at) {
    lanes[at] = values.get(ValueLayout.JAVA_BYTE, offset);
    FloatVector probe = FloatVector.zero(FLOATS);
    for (int i = 0; i < count; i += 2 * STEP) {
      long from = offset + (long) i * Float.BYTES;
      probe = probe.add(FloatVector.fromMemorySegment(FLOATS, values, from, LITTLE_ENDIAN));
      widenHalfVector(values, from, lanes, at + i);
      widenHalfVector(values, from + (long) STEP * Float.BYTES, lanes, at + i + STEP);
    }
    return !Float.isNaN(probe.reduceLanes(ADD));
  }

  private static void widenHalfVector(MemorySegment values, long offset, long[] lanes, int at) {
    FloatVector.fromMemorySegment(HALF_FLOATS, values, offset, LITTLE_ENDIAN)
        .convertShape(F2D, DOUBLES, 0)
        .reinterpretAsLongs()
        .intoArray(lanes, at);
  }

  private static IntVector weights(int bit, VectorMask<Integer> set) {
    return IntVector.zero(INTS).blend(IntVector.fromArray(INTS, WEIGHTS, bit), set);
  }

  /** The lower half of a word comes first, and moves down when the upper one comes. */
  private static void putHalf(int bits, int half, long[] out) {
    out[half >>> 1] = out[half >>> 1] >>> Integer.SIZE | (long) bits << Integer.SIZE;
  }

  private static IntVector ints(MemorySegment values, int half, int bit) {
    return IntVector.fromMemorySegment(
        INTS, values, ((long) half * Integer.SIZE + bit) * Integer.BYTES, LITTLE_ENDIAN);
  }

  private static LongVector longs(MemorySegment values, long row) {
    return LongVector.fromMemorySegment(LONGS, values, row * Long.BYTES, LITTLE_ENDIAN);
  }

  private static DoubleVector doubles(MemorySegment values, int word, int bit) {
    return DoubleVector.fromMemorySegment(
        DOUBLES, values, (64L * word + bit) * Double.BYTES, LITTLE_ENDIAN);
  }
}
