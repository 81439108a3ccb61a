package dev.plimsoll.kernels;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.plimsoll.kernels.internal.sum.FloatSource;
import dev.plimsoll.kernels.internal.sum.SumSet;
import dev.plimsoll.kernels.internal.sum.SummandBlocks;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/**
 * A split sum is exact only if its block's description is true, which no sample of sums can show.
 */
class FloatBlockTest {
  private final SplittableRandom random = new SplittableRandom(1);

  /** Values from just above 2^low to just below 2^high, the ends among them. */
  private long[] lanes(int low, int high) {
    double[] values =
        random
            .doubles(128, 1, 2)
            .map(value -> Math.scalb(value, random.nextInt(low, high)))
            .toArray();
    values[0] = Math.nextUp(Math.scalb(1.0, low));
    values[1] = Math.nextDown(Math.scalb(1.0, high));
    values[2] = -0.0;
    Arrays.setAll(
        values,
        row ->
            row > 2 && row < 64
                ? Math.scalb(random.nextDouble(1, 2), row % 2 == 0 ? low : high - 1)
                : values[row]);
    return Fixtures.lanes(values);
  }

  @Test
  void everyTermLiesWithinTheDescription() {
    for (Kernels kernels : List.of(Kernels.scalar(), Kernels.simd())) {
      SummandBlocks terms = SummandBlocks.ofThisThread();
      assertTrue(
          terms.load(
              SumSet.ALL,
              new FloatSource.Lanes(kernels.backend(), lanes(-20, 7)),
              new FloatSource.Lanes(kernels.backend(), lanes(3, 30)),
              new long[] {-1, -1},
              0,
              128));
      terms.feed(
          kernels.backend(),
          SumSet.ALL,
          (_, _, block) -> {
            int bound = Integer.MIN_VALUE;
            int unit = Integer.MAX_VALUE;
            for (int row = 0; row < block.length; row++) {
              Exact term = Exact.of(Double.longBitsToDouble(block.lanes[row])).abs();
              if (term.signum() != 0) {
                bound = Math.max(bound, term.scale() + term.units().bitLength());
                unit = Math.min(unit, term.scale() + term.units().getLowestSetBit());
              }
            }
            assertEquals(List.of(bound, unit), List.of(block.bound, block.unit));
          });
    }
  }

  @Test
  void magnitudesLeaveOutZerosNanAndOtherRows() {
    long[] lanes =
        Fixtures.lanes(
            1e300,
            -4,
            0.25,
            -0.0,
            Double.NaN,
            Double.MIN_VALUE,
            Double.NEGATIVE_INFINITY,
            Double.NaN);
    assertEquals(
        new Magnitudes(1021, 1025, false), Magnitudes.NONE.and(lanes, 1, new long[] {0b111}, 7));
    assertEquals(
        new Magnitudes(1021, 1025, true),
        new Magnitudes(1021, 1025, false).and(lanes, 3, new long[] {0b11}, 2));
    assertEquals(
        new Magnitudes(0, 2047, true), Magnitudes.NONE.and(lanes, 5, new long[] {0b111}, 3));
  }
}
