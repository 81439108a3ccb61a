package dev.plimsoll.kernels;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** The reference is {@link Moments}, which {@link MomentsTest} holds to exact fractions. */
class RangeMomentsTest {
  private static final int ROWS = 200;
  private static final int SHAPES = 11;

  private static double draw(int shape, SplittableRandom random) {
    return switch (shape) {
      case 0 -> random.nextGaussian();
      case 1 -> Math.rint(12_000 + 30 * random.nextGaussian()) / 100;
      case 2 -> random.nextInt(3);
      // The variances of these cancel more and more bits.
      case 3 -> Math.scalb(1.0, 24) + random.nextDouble();
      case 4 -> Math.scalb(1.0, 52) + random.nextInt(4);
      case 5 -> Math.scalb(random.nextGaussian(), random.nextInt(-60, 60));
      case 6 -> -Math.scalb(1.0, 20) + random.nextGaussian();
      case 7 -> random.nextInt(20) == 0 ? random.nextGaussian() : 0.1;
      case 8 -> random.nextInt(40) == 0 ? Double.NaN : Double.POSITIVE_INFINITY;
      case 9 -> 1 + 3 * random.nextDouble();
      default -> new double[] {-0.0, 0, 1, Double.NaN, 1e-310, 0.1}[random.nextInt(6)];
    };
  }

  @Test
  void whatItProvesIsExact() {
    for (int seed = 0; seed < 1500; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      Statistic statistic = Statistic.values()[seed % Statistic.values().length];
      int shape = seed % SHAPES;
      int scale = seed % 5 == 0 ? random.nextInt(-1000, 1000) : 0;
      long[][] columns = new long[2][ROWS];
      for (long[] column : columns) {
        Arrays.setAll(
            column, _ -> Double.doubleToRawLongBits(Math.scalb(draw(shape, random), scale)));
      }
      long[] mask = random.longs(Masks.words(ROWS)).map(word -> word | word >>> 7).toArray();
      int[] starts = random.ints(ROWS, 0, ROWS).toArray();
      int[] ends =
          Arrays.stream(starts).map(start -> Math.min(ROWS, start + random.nextInt(30))).toArray();
      long[] lanes = new long[ROWS];
      long[] presence = Masks.fill(new long[mask.length], ROWS, true);
      int[] unproved = new int[ROWS];
      int left =
          new RangeMoments(statistic, columns[0], columns[1], mask, 0, ROWS, 30, long[]::new)
              .results(starts, ends, ROWS, lanes, presence, unproved);
      boolean easy =
          shape == 0
              || (statistic.ignoresShifts() && !statistic.isPaired() && (shape == 3 || shape == 6))
              || (shape == 7 && statistic == Statistic.SAMPLE_DEVIATION);
      assertTrue(!easy || scale != 0 || left < ROWS / 8, "seed " + seed + " proves too few");
      for (int range = 0; range < ROWS; range++) {
        Moments exact = new Moments(statistic);
        for (int row = starts[range]; row < ends[range]; row++) {
          if (Masks.get(mask, row)) {
            exact.add(
                Double.longBitsToDouble(columns[0][row]), Double.longBitsToDouble(columns[1][row]));
          }
        }
        assertEquals(exact.count() >= statistic.minimumRows(), Masks.get(presence, range));
        if (Masks.get(presence, range) && Arrays.binarySearch(unproved, 0, left, range) < 0) {
          assertEquals(
              Double.doubleToLongBits(exact.get(statistic)),
              lanes[range],
              "seed " + seed + ", range " + range);
        }
      }
    }
  }
}
