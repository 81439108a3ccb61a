package dev.plimsoll.internal.store.vector;

import dev.plimsoll.kernels.internal.CodeGroups;
import dev.plimsoll.kernels.internal.CodeGroups.Field;
import dev.plimsoll.kernels.internal.PackedDot;

/**
 * One vector's residual, its offset from a centroid, as 8-bit codes. Element {@code i} is about
 * {@code step * (code[i] - 127.5)}. The high halves of the codes make the coarse record, in {@link
 * CodeGroups}, and the low halves the fine one, which few rows need. That starts with a long: the
 * sum of its halves, and its error.
 *
 * <p>The radius, the errors and the norm are the lengths of the residual, of what the codes miss of
 * it, and of the vector. They are floats.
 */
final class RowCodes {
  static final int FINE_HEADER = 1;
  static final double MIDDLE = 127.5;

  /** Within these lengths, no distance overflows or vanishes even as a FLOAT. */
  private static final double MIN_NORM = 0x1p-50;

  private static final double MAX_NORM = 0x1p50;

  private RowCodes() {}

  /** Returns the size of the coarse records of so many rows. */
  static int coarseBytes(int dimension, int rows) {
    return Math.ceilDiv(rows, CodeGroups.ROWS) * CodeGroups.bytes(CodeGroups.quads(dimension));
  }

  static int fineWords(int dimension) {
    return FINE_HEADER + PackedDot.words(dimension);
  }

  /** Returns a vector's length, or NaN if the bounds do not hold for it. */
  static double regularNorm(long[] vector, int at, int dimension) {
    double squares = 0;
    long bits = 0;
    for (int i = 0; i < dimension; i++) {
      double element = Double.longBitsToDouble(vector[at + i]);
      squares += element * element;
      bits |= vector[at + i] << 1;
    }
    double norm = Math.sqrt(squares);
    return bits == 0 || (norm >= MIN_NORM && norm <= MAX_NORM) ? norm : Double.NaN;
  }

  /** Sets the residual of a vector, given as bits, and returns its largest magnitude. */
  static double subtract(long[] vector, int at, long[] centroids, int centroidAt, double[] out) {
    double largest = 0;
    for (int i = 0; i < out.length; i++) {
      out[i] =
          Double.longBitsToDouble(vector[at + i])
              - Double.longBitsToDouble(centroids[centroidAt + i]);
      largest = Math.max(largest, Math.abs(out[i]));
    }
    return largest;
  }

  /** Any code would be right, since the error that it leaves is measured. */
  private static int code(double element, double perStep) {
    return Math.clamp((int) (element * perStep + (MIDDLE + 0.5)), 0, 255);
  }

  static float radius(double[] residual) {
    double squares = 0;
    for (double element : residual) {
      squares += element * element;
    }
    return (float) Math.sqrt(squares);
  }

  /** Writes the records at a position of arrays that start out zero. */
  static void encode(
      double[] residual, double largest, double norm, byte[] coarse, long[] fine, int position) {
    int quads = CodeGroups.quads(residual.length);
    int fineAt = position * fineWords(residual.length);
    float step = (float) (largest / MIDDLE);
    double perStep = 1.0 / step;
    double coarseMiss = 0;
    double fineMiss = 0;

    int lows = 0;
    for (int i = 0; i < residual.length; i++) {
      int code = code(residual[i], perStep);
      CodeGroups.putCode(coarse, quads, position, i, code >>> 4);
      PackedDot.putCode(fine, fineAt + FINE_HEADER, i, code & 15);

      lows += code & 15;
      double coarseError = residual[i] - step * ((code & -16) + 7.5 - MIDDLE);
      double fineError = residual[i] - step * (code - MIDDLE);
      coarseMiss += coarseError * coarseError;
      fineMiss += fineError * fineError;
    }
    CodeGroups.set(coarse, quads, position, Field.RADIUS, radius(residual));
    CodeGroups.set(coarse, quads, position, Field.ERROR, (float) Math.sqrt(coarseMiss));
    CodeGroups.set(coarse, quads, position, Field.STEP, step);
    CodeGroups.set(coarse, quads, position, Field.NORM, (float) norm);
    fine[fineAt] = (long) lows << 32 | Float.floatToRawIntBits((float) Math.sqrt(fineMiss));
  }

  /** Returns the bits of the vector that the codes stand for. */
  static long[] decode(
      byte[] coarse, int row, long[] fine, long[] centroids, int centroidAt, int dimension) {
    int quads = CodeGroups.quads(dimension);
    double step = CodeGroups.get(coarse, quads, row, Field.STEP);
    long[] vector = new long[dimension];
    for (int i = 0; i < dimension; i++) {
      int code = 16 * CodeGroups.code(coarse, quads, row, i) + PackedDot.code(fine, FINE_HEADER, i);
      vector[i] =
          Double.doubleToRawLongBits(
              Double.longBitsToDouble(centroids[centroidAt + i]) + step * (code - MIDDLE));
    }
    return vector;
  }

  static int fineSum(long[] fine) {
    return (int) (fine[0] >>> 32);
  }

  static double fineError(long[] fine) {
    return Float.intBitsToFloat((int) fine[0]);
  }
}
