package dev.plimsoll.internal.store.vector;

import dev.plimsoll.kernels.Kernels;
import dev.plimsoll.kernels.internal.CodeGroups;
import dev.plimsoll.kernels.internal.PackedDot;

/** A query's offset from one centroid, in 8-bit levels that multiply {@link RowCodes}. */
final class QueryLevels {
  /** {@link PackedDot} takes no negative levels. */
  private static final int RAISE = 128;

  private final double[] residual;
  private final short[] levels;
  private final short[] scratch;
  private final int[] raised;
  private final long[] packed;
  private final float[] factors = new float[7];
  private boolean isPacked;
  private double step;
  private int sum;

  /** The length of the residual. */
  double radius;

  /** At least the length of what the levels miss of the residual. A fine product measures it. */
  double error;

  QueryLevels(int dimension) {
    residual = new double[dimension];
    levels = new short[4 * CodeGroups.quads(dimension)];
    scratch = new short[CodeGroups.ROWS * levels.length];
    raised = new int[PackedDot.CODES_PER_WORD * PackedDot.words(dimension)];
    packed = new long[4 * PackedDot.words(dimension)];
  }

  void set(long[] vector, int at, long[] centroids, int centroidAt) {
    double unit =
        RowCodes.subtract(vector, at, centroids, centroidAt, residual) / CodeGroups.MAX_LEVEL;

    double perUnit = unit < Double.MIN_NORMAL ? 0 : 1 / unit;
    double squares = 0;
    int total = 0;
    for (int i = 0; i < residual.length; i++) {
      // The low bits of a sum with 1.5 * 2^52 are the nearest integer.
      levels[i] = (short) Double.doubleToRawLongBits(residual[i] * perUnit + 0x1.8p52);
      squares += residual[i] * residual[i];
      total += levels[i];
    }
    step = unit;
    sum = total;
    radius = Math.sqrt(squares);
    error = perUnit == 0 ? radius : Math.min(radius, 0.501 * unit * Math.sqrt(residual.length));
    isPacked = false;
  }

  /**
   * Multiplies some groups of coarse records, and estimates each row's squared distance less this
   * residual's square.
   */
  void estimate(byte[] coarse, int groups, int[] dots, float[] out) {
    factors[0] = 1;
    combine(coarse, groups, dots, out);
  }

  /**
   * Like {@link #estimate}, but gives no more than the truth less the terms of a reach that depend
   * on the row. Rows whose value is above the {@link #limit} are out of reach.
   */
  void lowerBounds(SegmentQuery.Reach reach, byte[] coarse, int groups, int[] dots, float[] out) {
    factors[0] = (float) (1 - SegmentQuery.COARSE_SLACK);
    factors[1] = (float) (-2 * error);
    factors[2] = (float) -SegmentQuery.COARSE_SLACK;
    factors[3] = (float) (-2 * (radius + error));
    factors[4] = (float) -reach.quadratic();
    factors[5] = (float) -reach.linear();
    combine(coarse, groups, dots, out);
  }

  float limit(SegmentQuery.Reach reach) {
    double limit = reach.constant() - (1 - SegmentQuery.COARSE_SLACK) * radius * radius;
    return Math.nextUp((float) limit) + Float.MIN_NORMAL;
  }

  private void combine(byte[] coarse, int groups, int[] dots, float[] out) {
    factors[6] = (float) (-16 * step);
    Kernels kernels = Kernels.best();
    kernels.groupDots(coarse, groups, levels, scratch, dots);
    kernels.groupEstimates(coarse, levels.length / 4, groups, dots, 15 * sum, factors, out);
  }

  /** Returns the product of the levels and a row's whole codes, in units of the row's step. */
  double product(int coarseDot, long[] fine) {
    if (!isPacked) {
      double miss = 0;
      for (int i = 0; i < residual.length; i++) {
        raised[i] = levels[i] + RAISE;
        double left = residual[i] - step * levels[i];
        miss += left * left;
      }
      error = Math.sqrt(miss);
      PackedDot.packLevels(raised, packed);
      isPacked = true;
    }
    long fineDot =
        PackedDot.dot(fine, RowCodes.FINE_HEADER, packed.length / 4, packed)
            - (long) RAISE * RowCodes.fineSum(fine);
    return step * (16.0 * coarseDot + fineDot - RowCodes.MIDDLE * sum);
  }
}
