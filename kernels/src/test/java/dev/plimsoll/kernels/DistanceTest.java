package dev.plimsoll.kernels;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DistanceTest {
  private final SplittableRandom random = new SplittableRandom(11);

  private static double measure(Distance distance, double[] x, double[] y) {
    return new DistanceMeter(Kernels.scalar(), distance, x.length)
        .measure(Fixtures.lanes(x), 0, Fixtures.lanes(y), 0);
  }

  /** The order that {@link Distance} states. */
  private static double sum(double[] x, double[] y) {
    double[] parts = new double[8];
    for (int i = 0; i < x.length; i++) {
      parts[i % 8] += x[i] * y[i];
    }
    return ((parts[0] + parts[1]) + (parts[2] + parts[3]))
        + ((parts[4] + parts[5]) + (parts[6] + parts[7]));
  }

  @Test
  void everyBackEndKeepsTheStatedOrder() {
    for (int dimension : Arrays.copyOfRange(Fixtures.LENGTHS, 1, Fixtures.LENGTHS.length)) {
      for (LaneFormat width : Fixtures.FLOATS) {
        double[] both =
            random
                .doubles(2L * dimension, -9, 9)
                .map(value -> Double.longBitsToDouble(width.round(value)))
                .toArray();
        double[] x = Arrays.copyOf(both, dimension);
        double[] y = Arrays.copyOfRange(both, dimension, both.length);
        double[] apart = IntStream.range(0, dimension).mapToDouble(i -> x[i] - y[i]).toArray();
        double cosine = Math.clamp(sum(x, y) / Math.sqrt(sum(x, x) * sum(y, y)), -1.0, 1.0);
        double[] expected = {
          Math.sqrt(sum(apart, apart)), 1 - cosine, cosine, sum(x, y), -sum(x, y)
        };
        for (Kernels kernels : Fixtures.BACK_ENDS) {
          long[] lanes = Fixtures.lanes(both);
          assertArrayEquals(
              expected,
              Arrays.stream(Distance.values())
                  .mapToDouble(
                      distance ->
                          new DistanceMeter(kernels, distance, dimension)
                              .measure(lanes, 0, lanes, dimension))
                  .toArray());
        }
      }
    }
  }

  @Test
  void hugeAndTinyVectorsKeepTheirDistances() {
    for (double unit : new double[] {0x1p-1074, 0x1p-600, 1, 0x1p600, 0x1p1020}) {
      assertEquals(
          5 * unit,
          measure(Distance.EUCLIDEAN, new double[] {3 * unit, 0}, new double[] {0, 4 * unit}));
      assertEquals(
          0.6,
          measure(
              Distance.COSINE_SIMILARITY, new double[] {3 * unit, 4 * unit}, new double[] {1, 0}));
    }
    assertEquals(
        Double.POSITIVE_INFINITY,
        measure(
            Distance.EUCLIDEAN, new double[] {Double.NEGATIVE_INFINITY, 1}, new double[] {1, 1}));
    assertEquals(
        Double.NaN,
        measure(Distance.COSINE, new double[] {Double.NEGATIVE_INFINITY, 1}, new double[] {1, 1}));
  }

  @Test
  void undefinedDistancesAreNeverFound() {
    FloatColumn vectors =
        FloatColumn.of(new float[] {0, 0, Float.NaN, 1, -1, 0, 0, 3, 2, 0, 0, -1});
    FloatColumn query = FloatColumn.of(new double[] {1, 0});
    VectorSearch search = new VectorSearch(vectors, 2, Distance.COSINE);
    assertEquals(
        List.of(4, 3, 5, 2),
        search.nearest(query, 9).stream().map(VectorSearch.Neighbour::row).toList());
    assertEquals(
        List.of(new VectorSearch.Neighbour(4, 0), new VectorSearch.Neighbour(3, 1)),
        search.nearest(query, 2));
    assertEquals(
        List.of(new VectorSearch.Neighbour(5, 1)),
        search.nearest(query, 1, new long[] {~0b011000}));
    assertArrayEquals(new long[] {0b111000}, search.within(query, -0.0, 2).matches());
    assertArrayEquals(new long[] {0b000100}, search.within(query, -0.0, 2).not().matches());
    assertEquals(0, search.within(query, -1, -0.0).count());
    assertEquals(
        "The query has dimension 3, but the vectors have 2",
        assertThrows(
                IllegalArgumentException.class,
                () -> search.nearest(FloatColumn.of(new float[3]), 1))
            .getMessage());
  }
}
