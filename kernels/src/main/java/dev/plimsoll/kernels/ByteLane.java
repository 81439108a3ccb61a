package dev.plimsoll.kernels;

import java.util.Arrays;

/**
 * Floats quantized to int8 or uint8, with a presence mask: a NaN becomes NULL, and never a real
 * code.
 */
public final class ByteLane {
  private final Quantizer quantizer;
  private final byte[] codes;
  private final long[] presence;

  private ByteLane(FloatColumn values, Quantizer quantizer) {
    this.quantizer = quantizer;
    this.codes = new byte[values.rows()];
    this.presence = values.quantize(quantizer, (row, code) -> codes[row] = (byte) code);
  }

  /** Quantizes to the codes from -127 to 127. */
  public static ByteLane int8(FloatColumn values, double step) {
    return new ByteLane(values, Quantizer.symmetric(step, Byte.MAX_VALUE));
  }

  /** Quantizes to the codes from 0 to 255, of which {@code zero} stands for zero. */
  public static ByteLane uint8(FloatColumn values, double step, int zero) {
    return new ByteLane(values, new Quantizer(step, 0, zero, 255));
  }

  /** Returns the lane's own codes. A NULL stores 0. */
  public byte[] codes() {
    return codes;
  }

  /** Returns the lane's own mask of the rows that are not NULL. */
  public long[] presence() {
    return presence;
  }

  /** Returns the numbers that the codes stand for, and NaN for each NULL. */
  public double[] decode() {
    int keep = quantizer.lowest() < 0 ? -1 : 0xff;
    double[] values = new double[codes.length];
    Arrays.setAll(
        values, row -> Masks.get(presence, row) ? quantizer.value(codes[row] & keep) : Double.NaN);
    return values;
  }
}
