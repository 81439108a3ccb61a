package dev.plimsoll.kernels;

import dev.plimsoll.kernels.internal.backend.KernelBackend;
import java.util.Arrays;

/** Measures one {@link Distance} between vectors of float lanes. Each thread needs its own. */
public final class DistanceMeter {
  /** A sum of squares whose exponent is within this of 0 has neither overflowed nor underflowed. */
  private static final int SAFE_EXPONENT = 500;

  private final Kernels kernels;
  private final Distance distance;
  private final int dimension;
  private double[] partials = {};

  /** Creates a meter for vectors of {@code dimension} elements. */
  public DistanceMeter(Kernels kernels, Distance distance, int dimension) {
    this.kernels = kernels;
    this.distance = distance;
    this.dimension = dimension;
  }

  /**
   * Returns the distance between the vectors that start at two indexes, or NaN if it is undefined.
   */
  public double measure(long[] left, int leftAt, long[] right, int rightAt) {
    return measure(left, new int[] {leftAt}, right, new int[] {rightAt}, 1)[0];
  }

  /**
   * Returns the distances between the first {@code pairs} pairs of vectors, given by where they
   * start.
   */
  public double[] measure(long[] left, int[] leftAt, long[] right, int[] rightAt, int pairs) {
    double[] out = sums(distance == Distance.EUCLIDEAN, left, leftAt, right, rightAt, pairs);
    boolean angles = distance == Distance.COSINE || distance == Distance.COSINE_SIMILARITY;
    double[] leftSquares = angles ? squares(left, leftAt, pairs) : out;
    double[] rightSquares = angles ? squares(right, rightAt, pairs) : out;
    for (int pair = 0; pair < pairs; pair++) {
      double sum = out[pair];
      if (angles) {
        double cosine =
            isSafe(leftSquares[pair]) && isSafe(rightSquares[pair])
                ? cosine(sum, leftSquares[pair], rightSquares[pair])
                : scaledCosine(left, leftAt[pair], right, rightAt[pair]);
        out[pair] = distance == Distance.COSINE ? 1 - cosine : cosine;
      } else if (distance == Distance.EUCLIDEAN) {
        out[pair] =
            isSafe(sum) || Double.isNaN(sum)
                ? Math.sqrt(sum)
                : scaledEuclidean(left, leftAt[pair], right, rightAt[pair]);
      } else if (distance == Distance.NEGATIVE_INNER_PRODUCT) {
        out[pair] = -sum;
      }
    }
    return out;
  }

  private static double cosine(double product, double leftSquares, double rightSquares) {
    return Math.clamp(product / Math.sqrt(leftSquares * rightSquares), -1.0, 1.0);
  }

  private double scaledEuclidean(long[] left, int leftAt, long[] right, int rightAt) {
    long[] differences = new long[dimension];
    Arrays.setAll(
        differences,
        i -> Double.doubleToRawLongBits(element(left, leftAt + i) - element(right, rightAt + i)));
    int exponent = normalize(differences);
    return Math.scalb(Math.sqrt(product(differences, differences)), exponent);
  }

  /** Gives NaN for a zero vector, and for one with an infinity. */
  private double scaledCosine(long[] left, int leftAt, long[] right, int rightAt) {
    long[] x = Arrays.copyOfRange(left, leftAt, leftAt + dimension);
    long[] y = Arrays.copyOfRange(right, rightAt, rightAt + dimension);
    normalize(x);
    normalize(y);
    return cosine(product(x, y), product(x, x), product(y, y));
  }

  private double product(long[] left, long[] right) {
    int[] start = {0};
    return sums(false, left, start, right, start, 1)[0];
  }

  /** Returns the vectors' squared lengths. One side of a search is the same vector throughout. */
  private double[] squares(long[] lanes, int[] starts, int count) {
    if (count < 2 || !Arrays.equals(starts, 0, count - 1, starts, 1, count)) {
      return sums(false, lanes, starts, lanes, starts, count);
    }
    double[] squares = new double[count];
    Arrays.fill(squares, squares(lanes, starts, 1)[0]);
    return squares;
  }

  /** Sums the squared differences, or the products, of each pair. */
  private double[] sums(
      boolean differences, long[] left, int[] leftAt, long[] right, int[] rightAt, int pairs) {
    if (dimension < KernelBackend.PARTIAL_SUMS) {
      return shortSums(differences, left, leftAt, right, rightAt, pairs);
    }
    if (partials.length < pairs * KernelBackend.PARTIAL_SUMS) {
      partials = new double[pairs * KernelBackend.PARTIAL_SUMS];
    }
    double[] parts = partials;
    int whole = dimension & -KernelBackend.PARTIAL_SUMS;
    if (differences) {
      kernels.backend().sumSquaredDifferences(left, leftAt, right, rightAt, pairs, whole, parts);
    } else {
      kernels.backend().sumProducts(left, leftAt, right, rightAt, pairs, whole, parts);
    }
    for (int i = whole; i < dimension; i++) {
      addTerms(differences, left, leftAt, right, rightAt, pairs, i);
    }
    double[] sums = new double[pairs];
    for (int pair = 0, at = 0; pair < pairs; pair++, at += KernelBackend.PARTIAL_SUMS) {
      sums[pair] =
          ((parts[at] + parts[at + 1]) + (parts[at + 2] + parts[at + 3]))
              + ((parts[at + 4] + parts[at + 5]) + (parts[at + 6] + parts[at + 7]));
    }
    return sums;
  }

  /** Each partial sum has at most one term, so none needs memory. They start from 0.0. */
  private double[] shortSums(
      boolean differences, long[] left, int[] leftAt, long[] right, int[] rightAt, int pairs) {
    double[] sums = new double[pairs];
    for (int pair = 0; pair < pairs; pair++) {
      int x = leftAt[pair];
      int y = rightAt[pair];
      double sum =
          twoTerms(differences, left, x, right, y, 0) + twoTerms(differences, left, x, right, y, 2);
      if (dimension > 4) {
        sum +=
            twoTerms(differences, left, x, right, y, 4)
                + twoTerms(differences, left, x, right, y, 6);
      }
      sums[pair] = sum + 0.0;
    }
    return sums;
  }

  private double twoTerms(
      boolean differences, long[] left, int leftAt, long[] right, int rightAt, int i) {
    return (i < dimension ? term(differences, left[leftAt + i], right[rightAt + i]) : 0)
        + (i + 1 < dimension ? term(differences, left[leftAt + i + 1], right[rightAt + i + 1]) : 0);
  }

  private static double term(boolean differences, long left, long right) {
    double x = Double.longBitsToDouble(left);
    double y = Double.longBitsToDouble(right);
    return differences ? (x - y) * (x - y) : x * y;
  }

  /** Adds one element's term of each pair, as a loop over a short vector's elements is slow. */
  private void addTerms(
      boolean differences,
      long[] left,
      int[] leftAt,
      long[] right,
      int[] rightAt,
      int pairs,
      int i) {
    double[] parts = partials;
    int part = i % KernelBackend.PARTIAL_SUMS;
    for (int pair = 0; pair < pairs; pair++) {
      parts[pair * KernelBackend.PARTIAL_SUMS + part] +=
          term(differences, left[leftAt[pair] + i], right[rightAt[pair] + i]);
    }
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
