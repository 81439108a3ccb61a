package dev.plimsoll.kernels;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class SlidingMomentsTest {
  @Test
  void aSlidingSumAndMeanAreTheExactOnesRoundedOnce() {
    SplittableRandom random = new SplittableRandom(1);
    for (int trial = 0; trial < 300; trial++) {
      int exponent = new int[] {0, 0, 40, -1074, 990}[trial % 5];
      int spread = new int[] {1, 12, 30, 90}[random.nextInt(4)];
      // Few bits make many results fall exactly between two floats.
      long bound = 1L << new int[] {2, 53, 53}[random.nextInt(3)];
      double[] values =
          random
              .longs(60, -bound, bound)
              .mapToDouble(
                  bits ->
                      Math.scalb((double) bits, Math.min(970, exponent + random.nextInt(spread))))
              .toArray();
      int width = 1 + random.nextInt(40);
      Moments frame = new Moments(Statistic.MEAN);
      BigDecimal sum = BigDecimal.ZERO;
      for (int row = 0; row < values.length; row++) {
        frame.add(values[row]);
        sum = sum.add(new BigDecimal(values[row]));
        if (row >= width) {
          frame.remove(values[row - width], 0);
          sum = sum.subtract(new BigDecimal(values[row - width]));
        }
        assertEquals(sum.doubleValue(), frame.get(Statistic.SUM));
        assertEquals(
            sum.divide(BigDecimal.valueOf(frame.count()), new MathContext(sum.precision() + 120))
                .doubleValue(),
            frame.mean());
      }
    }
  }
}
