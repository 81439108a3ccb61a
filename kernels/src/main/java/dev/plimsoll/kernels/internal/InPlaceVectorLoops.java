package dev.plimsoll.kernels.internal;

import static dev.plimsoll.kernels.internal.VectorLoops.DOUBLES;
import static dev.plimsoll.kernels.internal.VectorLoops.INTS;
import static dev.plimsoll.kernels.internal.VectorLoops.LONGS;
import static dev.plimsoll.kernels.internal.VectorLoops.STEP;
import static dev.plimsoll.kernels.internal.VectorLoops.floatWeights;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static jdk.incubator.vector.VectorOperators.EQ;
import static jdk.incubator.vector.VectorOperators.GE;
import static jdk.incubator.vector.VectorOperators.GT;
import static jdk.incubator.vector.VectorOperators.LE;
import static jdk.incubator.vector.VectorOperators.OR;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.stream.IntStream;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.LongVector;

/**
 * The {@link InPlaceLoop}s on the Vector API.
 *
 * <p>Each also reads one byte in the plain way. The JVM turns a fault in a mapped file that has
 * shrunk into an error only in compiled code that has such a read; without one, it crashes.
 */
final class InPlaceVectorLoops {
  private static final int[] WEIGHTS =
      IntStream.range(0, Integer.SIZE).map(bit -> 1 << bit).toArray();

  private InPlaceVectorLoops() {}

  static void run(
      InPlaceLoop loop,
      MemorySegment left,
      MemorySegment right,
      long low,
      long high,
      int words,
      long[] out) {
    // The compiler would join the four into one method that is too large for it.
    OutOfLine.run(
        switch (loop) {
          case DOUBLES_UP_TO -> () -> doublesUpTo(left, Double.longBitsToDouble(high), words, out);
          case DOUBLES_BETWEEN ->
              () ->
                  doublesBetween(
                      left,
                      Double.longBitsToDouble(low),
                      Double.longBitsToDouble(high),
                      words,
                      out);
          case DOUBLES_LESS -> () -> doublesLess(left, right, words, out);
          case INTS_BETWEEN -> () -> intsBetween(left, (int) low, (int) high, words, out);
        });
  }

  private static void doublesUpTo(MemorySegment values, double high, int words, long[] out) {
    out[0] = values.get(ValueLayout.JAVA_BYTE, 0);
    DoubleVector highs = DoubleVector.broadcast(DOUBLES, high);
    for (int word = 0; word < words; word++) {
      LongVector bits = LongVector.zero(LONGS);
      for (int bit = 0; bit < 64; bit += STEP) {
        bits = bits.or(floatWeights(bit, doubles(values, word, bit).compare(LE, highs)));
      }
      out[word] = bits.reduceLanes(OR);
    }
  }

  private static void doublesBetween(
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
  }

  private static void doublesLess(MemorySegment left, MemorySegment right, int words, long[] out) {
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
  }

  private static void intsBetween(MemorySegment values, int low, int span, int words, long[] out) {
    out[0] = values.get(ValueLayout.JAVA_BYTE, 0);
    IntVector lows = IntVector.broadcast(INTS, low + Integer.MIN_VALUE);
    IntVector spans = IntVector.broadcast(INTS, span + Integer.MIN_VALUE);
    for (int half = 0; half < 2 * words; half++) {
      IntVector outside = IntVector.zero(INTS);
      for (int bit = 0; bit < Integer.SIZE; bit += 2 * STEP) {
        IntVector x =
            IntVector.fromMemorySegment(
                INTS, values, ((long) half * Integer.SIZE + bit) * Integer.BYTES, LITTLE_ENDIAN);
        outside =
            outside.or(
                IntVector.zero(INTS)
                    .blend(
                        IntVector.fromArray(INTS, WEIGHTS, bit), x.sub(lows).compare(GT, spans)));
      }
      out[half >>> 1] =
          out[half >>> 1] >>> Integer.SIZE | (long) ~outside.reduceLanes(OR) << Integer.SIZE;
    }
  }

  private static DoubleVector doubles(MemorySegment values, int word, int bit) {
    return DoubleVector.fromMemorySegment(
        DOUBLES, values, (64L * word + bit) * Double.BYTES, LITTLE_ENDIAN);
  }
}
