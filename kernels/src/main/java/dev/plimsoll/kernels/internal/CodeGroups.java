package dev.plimsoll.kernels.internal;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Vectors of 4-bit codes, in groups of 32 that lie element by element, so that each SIMD lane works
 * on a row of its own.
 *
 * <p>A group starts with 32 floats for each {@link Field}. Then comes a quad for every four
 * elements: 16 bits for each row, in the order 0, 16, 1, 17 and so on.
 */
public final class CodeGroups {
  public static final int ROWS = 32;
  public static final int FIELD_BYTES = ROWS * Float.BYTES;
  public static final int HEADER_BYTES = 4 * FIELD_BYTES;
  public static final int QUAD_BYTES = ROWS * Short.BYTES;

  /** Past this, a product could overflow an int. */
  public static final int MAX_DIMENSION = 1 << 16;

  public static final int MAX_LEVEL = 127;

  /** The products of so many quads add up within 16 bits, if they start from the bias. */
  public static final int QUADS_PER_SUM = 4;

  public static final int BIAS = 1 << 15;

  private static final long LOW_BITS = 0x000f_000f_000f_000fL;
  private static final long BIASES = 0x8000_8000_8000_8000L;
  private static final VarHandle SHORTS =
      MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle FLOATS =
      MethodHandles.byteArrayViewVarHandle(float[].class, ByteOrder.LITTLE_ENDIAN);

  /** The numbers that a row has beside its codes. */
  public enum Field {
    RADIUS,
    ERROR,
    STEP,
    NORM
  }

  private CodeGroups() {}

  public static int quads(int dimension) {
    return Math.ceilDiv(dimension, 4);
  }

  public static int bytes(int quads) {
    return HEADER_BYTES + quads * QUAD_BYTES;
  }

  public static float get(byte[] groups, int quads, int row, Field field) {
    return (float) FLOATS.get(groups, offset(quads, row, field));
  }

  public static void set(byte[] groups, int quads, int row, Field field, float value) {
    FLOATS.set(groups, offset(quads, row, field), value);
  }

  private static int offset(int quads, int row, Field field) {
    return row / ROWS * bytes(quads) + field.ordinal() * FIELD_BYTES + row % ROWS * Float.BYTES;
  }

  public static int code(byte[] groups, int quads, int row, int index) {
    return ((short) SHORTS.get(groups, offset(quads, row, index)) >> (4 * (index & 3))) & 15;
  }

  /** Puts a code from 0 to 15 in bytes that start out zero. Threads may fill different rows. */
  public static void putCode(byte[] groups, int quads, int row, int index, int code) {
    groups[offset(quads, row, index) + (index >> 1 & 1)] |= (byte) (code << (4 * (index & 1)));
  }

  private static int offset(int quads, int row, int index) {
    return row / ROWS * bytes(quads)
        + HEADER_BYTES
        + (index >> 2) * QUAD_BYTES
        + 4 * (row & 15)
        + (row >> 3 & 2);
  }

  /**
   * Gives each row's sum of its codes times some levels, of which there are four to a quad. One
   * multiplication does four rows.
   */
  public static void dots(byte[] groups, int count, short[] levels, int[] out) {
    int quads = levels.length / 4;
    for (int group = 0; group < count; group++) {
      for (int row = 0; row < ROWS / 2; row += 2) {
        fourDots(
            groups, group * bytes(quads) + HEADER_BYTES + 4 * row, levels, out, group * ROWS + row);
      }
    }
  }

  private static void fourDots(byte[] groups, int at, short[] levels, int[] out, int row) {
    int quads = levels.length / 4;
    long early = 0;
    long late = 0;
    long sums = BIASES;
    for (int quad = 0; quad < quads; quad++) {
      long codes = ByteArrays.getLong(groups, at + quad * QUAD_BYTES);
      sums +=
          (codes & LOW_BITS) * levels[4 * quad]
              + (codes >>> 4 & LOW_BITS) * levels[4 * quad + 1]
              + (codes >>> 8 & LOW_BITS) * levels[4 * quad + 2]
              + (codes >>> 12 & LOW_BITS) * levels[4 * quad + 3];
      if (endsSum(quad, quads)) {
        early += sums & 0x0000_ffff_0000_ffffL;
        late += sums >>> 16 & 0x0000_ffff_0000_ffffL;
        sums = BIASES;
      }
    }
    int biases = biases(quads);
    out[row] = (int) early - biases;
    out[row + 1] = (int) (early >>> 32) - biases;
    out[row + ROWS / 2] = (int) late - biases;
    out[row + ROWS / 2 + 1] = (int) (late >>> 32) - biases;
  }

  public static boolean endsSum(int quad, int quads) {
    return (quad & (QUADS_PER_SUM - 1)) == QUADS_PER_SUM - 1 || quad == quads - 1;
  }

  /** Returns what the biases of a row's sums add up to. */
  public static int biases(int quads) {
    return Math.ceilDiv(quads, QUADS_PER_SUM) * BIAS;
  }

  /**
   * Gives for each row a polynomial in its fields and in twice its dot product less an offset.
   *
   * @param factors those of the radius squared and the radius, the same for the error and for the
   *     norm, and that of the step times the product
   */
  public static void estimates(
      byte[] groups, int quads, int count, int[] dots, int offset, float[] factors, float[] out) {
    for (int group = 0; group < count; group++) {
      for (int i = 0, at = group * bytes(quads); i < ROWS; i++, at += Float.BYTES) {
        float radius = (float) FLOATS.get(groups, at);
        float error = (float) FLOATS.get(groups, at + FIELD_BYTES);
        float step = (float) FLOATS.get(groups, at + 2 * FIELD_BYTES);
        float norm = (float) FLOATS.get(groups, at + 3 * FIELD_BYTES);
        out[group * ROWS + i] =
            (radius * factors[0] + factors[1]) * radius
                + (error * factors[2] + factors[3]) * error
                + (norm * factors[4] + factors[5]) * norm
                + step * (float) (2 * dots[group * ROWS + i] - offset) * factors[6];
      }
    }
  }
}
