package dev.plimsoll.kernels;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class QuantizedLaneTest {
  private final SplittableRandom random = new SplittableRandom(13);

  /** Encodes codes or NaNs, then puts garbage under every clear bit and past the last row. */
  private NineBitLane dirty(double[] codes) {
    NineBitLane lane = NineBitLane.encode(FloatColumn.of(codes), 1);
    for (int row = 0; row < lane.magnitudes().length; row++) {
      if (row >= codes.length || Double.isNaN(codes[row])) {
        lane.magnitudes()[row] = (byte) random.nextInt();
        lane.signs()[row / 64] |= random.nextLong(2) << row;
        lane.presence()[row / 64] |= row >= codes.length ? 1L << row : 0;
      }
    }
    return lane;
  }

  private static void checkDot(
      double[] x, double[] y, NineBitLane left, NineBitLane right, long[] filter) {
    long[] products =
        IntStream.range(0, x.length)
            .filter(row -> Masks.get(filter, row) && !Double.isNaN(x[row] * y[row]))
            .mapToLong(row -> (long) (x[row] * y[row]))
            .toArray();
    for (Kernels kernels : Fixtures.BACK_ENDS) {
      assertEquals(
          new NineBitLane.Dot(Arrays.stream(products).sum(), products.length),
          left.dot(kernels, right, filter),
          kernels.name());
    }
  }

  private static double codeOrNull(int index) {
    return index == 511 ? Double.NaN : index - 255;
  }

  @Test
  void theDotProductIsRightOnEveryPair() {
    double[] every = IntStream.range(0, 512).mapToDouble(QuantizedLaneTest::codeOrNull).toArray();
    NineBitLane left = dirty(every);
    for (double code : every) {
      double[] same = new double[512];
      Arrays.fill(same, code);
      NineBitLane right = dirty(same);
      // The products of all codes cancel, so each of two complementary samples is summed alone.
      long[] sample = random.longs(8).toArray();
      checkDot(every, same, left, right, sample);
      checkDot(every, same, left, right, Masks.not(sample, 512, sample));
    }
  }

  @Test
  void theDotProductIsRightOnFilteredBlocksAndNeverOverflows() {
    for (int rows : Fixtures.LENGTHS) {
      double[] x =
          random
              .ints(rows, 0, 600)
              .mapToDouble(index -> codeOrNull(Math.min(index, 511)))
              .toArray();
      double[] y =
          random
              .ints(rows, 0, 600)
              .mapToDouble(index -> codeOrNull(Math.min(index, 511)))
              .toArray();
      checkDot(x, y, dirty(x), dirty(y), Fixtures.mask(rows, random));
      assertArrayEquals(x, dirty(x).decode(1));
    }
    double[] high = random.ints(40_000, 254, 256).asDoubleStream().toArray();
    double[] low = Arrays.stream(high).map(code -> -code).toArray();
    checkDot(high, high, dirty(high), dirty(high), dirty(high).presence());
    checkDot(high, low, dirty(high), dirty(low), dirty(high).presence());
  }

  @Test
  void quantizingRoundsToEvenSaturatesAndKeepsNull() {
    FloatColumn values =
        FloatColumn.of(
            new double[] {0.25, 0.75, -1.25, -0.1, Double.NaN, 1e9, Double.NEGATIVE_INFINITY});
    NineBitLane lane = NineBitLane.encode(values, 0.5);
    assertArrayEquals(new double[] {0, 1, -1, 0, Double.NaN, 127.5, -127.5}, lane.decode(0.5));
    assertArrayEquals(new long[] {0b1000100}, lane.signs());
    assertArrayEquals(new long[] {0b1101111}, lane.presence());
    assertEquals(0, lane.magnitudes()[4]);
    assertArrayEquals(new byte[] {0, 2, -2, 0, 0, 127, -127}, ByteLane.int8(values, 0.5).codes());
    assertArrayEquals(new long[] {0b1101111}, ByteLane.int8(values, 0.5).presence());
    assertArrayEquals(
        new double[] {0, 1, -1, 0, Double.NaN, 122, -5.5},
        ByteLane.uint8(values, 0.5, 11).decode());
    assertThrows(IllegalArgumentException.class, () -> ByteLane.int8(values, 0));
    assertThrows(
        IllegalArgumentException.class, () -> Quantizer.symmetric(1, 127).code(Double.NaN));
  }

  @Test
  void aTablePassesTheSignThroughExceptAtZero() {
    NineBitLane mapped =
        dirty(new double[] {-1, -255, 128, Double.NaN})
            .map(OddTable.of(x -> x * x * x, 1, NineBitLane.TOP));
    assertArrayEquals(new double[] {0, -255, 32, Double.NaN}, mapped.decode(1));
    assertArrayEquals(new long[] {0b0010}, mapped.signs());
    assertArrayEquals(new long[] {0b0111}, mapped.presence());
  }
}
