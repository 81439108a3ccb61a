package dev.plimsoll.kernels;

import dev.plimsoll.kernels.internal.Loops;
import java.util.Arrays;

/** Measures one {@link Distance} between vectors of float lanes. Each thread needs its own. */
public final class DistanceMeter {
  /** A sum of squares within two to the minus and plus this has lost nothing to DOUBLE's range. */
  private static final int SAFE_EXPONENT = 500;

  private final Loops loops;
  private final Distance distance;
  private final int dimension;
  private final double[] partials = new double[Loops.PARTIAL_SUMS];

  /** Creates a meter for vectors of {@code dimension} elements. */
  public DistanceMeter(Kernels kernels, Distance distance, int dimension) {
    this.loops = kernels.loops();
    this.distance = distance;
    this.dimension = dimension;
  }

  /** Returns the number of elements in a vector. */
  public int dimension() {
    return dimension;
  }

  /**
   * Returns the distance between the vectors that start at two indexes, or NaN if it is undefined.
   */
  public double measure(long[] left, int leftAt, long[] right, int rightAt) {
    return switch (distance) {
      case EUCLIDEAN -> euclidean(left, leftAt, right, rightAt);
      case COSINE -> 1 - cosine(left, leftAt, right, rightAt, true);
      case COSINE_SIMILARITY -> cosine(left, leftAt, right, rightAt, true);
      case INNER_PRODUCT -> sum(false, left, leftAt, right, rightAt);
      case NEGATIVE_INNER_PRODUCT -> -sum(false, left, leftAt, right, rightAt);
    };
  }

  private double euclidean(long[] left, int leftAt, long[] right, int rightAt) {
    double squares = sum(true, left, leftAt, right, rightAt);
    if (isSafe(squares) || Double.isNaN(squares)) {
      return Math.sqrt(squares);
    }
    long[] differences = new long[dimension];
    Arrays.setAll(
        differences,
        i -> Double.doubleToRawLongBits(element(left, leftAt + i) - element(right, rightAt + i)));
    int exponent = normalize(differences);
    return Math.scalb(Math.sqrt(sum(false, differences, 0, differences, 0)), exponent);
  }

  private double cosine(long[] left, int leftAt, long[] right, int rightAt, boolean mayScale) {
    double leftSquares = sum(false, left, leftAt, left, leftAt);
    double rightSquares = sum(false, right, rightAt, right, rightAt);
    if (isSafe(leftSquares) && isSafe(rightSquares)) {
      return Math.clamp(
          sum(false, left, leftAt, right, rightAt) / Math.sqrt(leftSquares * rightSquares),
          -1.0,
          1.0);
    }
    if (!mayScale) {
      return Double.NaN;
    }
    long[] scaledLeft = Arrays.copyOfRange(left, leftAt, leftAt + dimension);
    long[] scaledRight = Arrays.copyOfRange(right, rightAt, rightAt + dimension);
    normalize(scaledLeft);
    normalize(scaledRight);
    return cosine(scaledLeft, 0, scaledRight, 0, false);
  }

  /** Sums the squared differences, or the products. */
  private double sum(boolean differences, long[] left, int leftAt, long[] right, int rightAt) {
    double[] sums = partials;
    int whole = dimension & -Loops.PARTIAL_SUMS;
    if (differences) {
      loops.sumSquaredDifferences(left, leftAt, right, rightAt, whole, sums);
    } else {
      loops.sumProducts(left, leftAt, right, rightAt, whole, sums);
    }
    for (int i = whole; i < dimension; i++) {
      double x = element(left, leftAt + i);
      double y = element(right, rightAt + i);
      sums[i - whole] += differences ? (x - y) * (x - y) : x * y;
    }
    return ((sums[0] + sums[1]) + (sums[2] + sums[3]))
        + ((sums[4] + sums[5]) + (sums[6] + sums[7]));
  }

  private static boolean isSafe(double squares) {
    return Math.abs(Math.getExponent(squares)) <= SAFE_EXPONENT;
  }

  /** Divides a vector by the power of two of its largest element, and returns that exponent. */
  private static int normalize(long[] lanes) {
    int exponent = Double.MIN_EXPONENT;
    for (int i = 0; i < lanes.length; i++) {
      exponent = Math.max(exponent, Math.getExponent(element(lanes, i)));
    }
    for (int i = 0; i < lanes.length; i++) {
      lanes[i] = Double.doubleToRawLongBits(Math.scalb(element(lanes, i), -exponent));
    }
    return exponent;
  }

  private static double element(long[] lanes, int at) {
    return Double.longBitsToDouble(lanes[at]);
  }
}
