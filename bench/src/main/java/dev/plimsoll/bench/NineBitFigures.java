package dev.plimsoll.bench;

import dev.plimsoll.kernels.NineBitLane;
import dev.plimsoll.kernels.OddTable;
import dev.plimsoll.kernels.Quantizer;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntFunction;

/** Prints how closely int8 and the 9-bit lane follow tanh. */
public final class NineBitFigures {
  static final double GATE = 0.9973;
  static final double RANGE = 4;
  private static final int POINTS = 2_000_001;
  private static final int SAMPLES = 200_000;
  private static final double TOLERANCE = 0.010;

  private NineBitFigures() {}

  record Errors(double max, double rms) {
    @Override
    public String toString() {
      return String.format(Locale.ROOT, "%.6f, %.6f", max, rms);
    }
  }

  public static void main(String[] arguments) {
    System.out.printf("%-52s %-20s %s%n", "Error against tanh on [-4, 4]", "int8", "9-bit");
    row("Output quantization only: max, RMS", top -> errors(outputOnly(top)).toString());
    row("Through the table: max, RMS", top -> errors(through(table(top))).toString());
    row(
        "Largest input below the top output code",
        top -> String.format(Locale.ROOT, "%.3f", largestBelowTop(top)));
    row(
        "Share of inputs with table error at most 0.010",
        top -> String.format(Locale.ROOT, "%.3f", share(table(top))));
    row("Gate: a share of at least " + GATE, top -> share(table(top)) >= GATE ? "passes" : "fails");
  }

  private static void row(String measure, IntFunction<String> figure) {
    System.out.printf(
        "%-52s %-20s %s%n", measure, figure.apply(Byte.MAX_VALUE), figure.apply(NineBitLane.TOP));
  }

  static OddTable table(int top) {
    return OddTable.of(StrictMath::tanh, RANGE, top);
  }

  static DoubleUnaryOperator outputOnly(int top) {
    Quantizer output = Quantizer.symmetric(1.0 / top, top);
    return x -> output.value(output.code(StrictMath.tanh(x)));
  }

  static DoubleUnaryOperator through(OddTable table) {
    Quantizer input = Quantizer.symmetric(RANGE / table.top(), table.top());
    Quantizer output = Quantizer.symmetric(1.0 / table.top(), table.top());
    return x -> output.value(table.apply(input.code(x)));
  }

  static Errors errors(DoubleUnaryOperator approximation) {
    double max = 0;
    double squares = 0;
    for (int i = 0; i < POINTS; i++) {
      double error = error(approximation, point(i));
      max = Math.max(max, error);
      squares += error * error;
    }
    return new Errors(max, Math.sqrt(squares / POINTS));
  }

  static double largestBelowTop(int top) {
    Quantizer output = Quantizer.symmetric(1.0 / top, top);
    int index = POINTS - 1;
    while (output.code(StrictMath.tanh(point(index))) == top) {
      index--;
    }
    return point(index);
  }

  /** Returns the share of seeded uniform inputs on which a table is within the tolerance. */
  static double share(OddTable table) {
    DoubleUnaryOperator approximation = through(table);
    return (double)
            new SplittableRandom(9)
                .doubles(SAMPLES, -RANGE, RANGE)
                .filter(x -> error(approximation, x) <= TOLERANCE)
                .count()
        / SAMPLES;
  }

  private static double error(DoubleUnaryOperator approximation, double x) {
    return Math.abs(approximation.applyAsDouble(x) - StrictMath.tanh(x));
  }

  private static double point(int index) {
    return -RANGE + 2 * RANGE * index / (POINTS - 1);
  }
}
