package dev.plimsoll.kernels;

import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;

/**
 * An odd function, such as tanh, on symmetric codes: the magnitude indexes a table and the sign
 * passes through.
 */
public final class OddTable {
  private final int[] entries;

  private OddTable(int[] entries) {
    this.entries = entries;
  }

  /**
   * Tabulates a function with values from -1 to 1. An input code counts steps of {@code range /
   * top}, and an output code steps of {@code 1 / top}.
   */
  public static OddTable of(DoubleUnaryOperator function, double range, int top) {
    Quantizer input = Quantizer.symmetric(range / top, top);
    Quantizer output = Quantizer.symmetric(1.0 / top, top);
    int[] entries = new int[top + 1];
    Arrays.setAll(
        entries, magnitude -> output.code(function.applyAsDouble(input.value(magnitude))));
    return of(entries);
  }

  /** Takes the output code of each magnitude from 0 up. */
  public static OddTable of(int[] entries) {
    if (entries.length == 0
        || entries[0] != 0
        || Arrays.stream(entries)
            .anyMatch(code -> code <= -entries.length || code >= entries.length)) {
      throw new IllegalArgumentException(
          "An odd function's table starts with 0 and has no code beyond its last index");
    }
    return new OddTable(entries.clone());
  }

  /** Returns the largest code. */
  public int top() {
    return entries.length - 1;
  }

  /** Returns the output code for an input code. */
  public int apply(int code) {
    return Integer.signum(code) * entries[Math.abs(code)];
  }
}
