package dev.plimsoll.internal.function.datetime;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Interval;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.function.DateArithmetic;
import dev.plimsoll.internal.function.RowLoops;
import dev.plimsoll.internal.function.ScalarFunction;
import dev.plimsoll.internal.function.scalar.Call;
import dev.plimsoll.internal.text.CivilDate;
import dev.plimsoll.internal.text.Zone;

/**
 * Timestamps at the steps of an interval, as {@code range} and {@code generate_series} give them.
 */
public final class TimestampSeries {
  private static final int MAX_VALUES = 100_000_000;

  private TimestampSeries() {}

  /** Returns the type of the values between two bounds. */
  public static DataType type(DataType start, DataType stop) {
    DataType type = TemporalOperators.timestampFor(start.isTimestamp() ? start : stop);
    return stop.isZoned() ? type.withZone() : type;
  }

  /** Resolves the form that gives a list. */
  public static ScalarFunction list(Call call, boolean inclusive) {
    DataType type = type(call.type(0), call.type(1));
    Zone zone = call.zone(type);
    return call.takes(type, type, DataType.INTERVAL)
        .rows(
            DataType.list(type),
            row ->
                row.out()
                    .endList(
                        append(
                            row.raw(0),
                            row.raw(1),
                            row.interval(2),
                            inclusive,
                            zone,
                            row.out().child(0))));
  }

  /** Appends the values, each one step from the one before, and returns their number. */
  public static int append(
      long start, long stop, Interval step, boolean inclusive, Zone zone, VectorBuilder out) {
    DataType type = out.type();
    if (CivilDate.isInfinite(type, start) || CivilDate.isInfinite(type, stop)) {
      throw RowLoops.invalid("The bounds of a series must be finite");
    }
    long units = step.nanos() / DateArithmetic.nanosPerUnit(type);
    boolean rises = step.months() > 0 || step.days() > 0 || units > 0;
    if (rises && (step.months() < 0 || step.days() < 0 || units < 0)) {
      throw RowLoops.invalid("The parts of the step of a series must have one sign");
    }
    double length =
        (30.0 * step.months() + step.days()) * (double) DateArithmetic.unitsPerDay(type)
            + (double) units;
    if (length == 0) {
      return 0;
    }
    if (((double) stop - (double) start) / length >= MAX_VALUES) {
      throw new PlimsollException(
          ErrorCode.LIMIT_EXCEEDED,
          "A series has at most "
              + MAX_VALUES
              + " values, unless it stands in FROM with constant bounds and a step of fixed length");
    }
    Interval whole =
        new Interval(step.months(), step.days(), units * DateArithmetic.nanosPerUnit(type));
    boolean isFixed = step.months() == 0 && step.days() == 0;
    int before = out.size();
    long value = start;
    try {
      while (value == stop ? inclusive : (value < stop) == rises) {
        out.appendRaw(value);
        value =
            isFixed ? Math.addExact(value, units) : DateArithmetic.add(type, value, whole, zone);
      }
    } catch (ArithmeticException _) {
      // The next value lies past the end of the type, and so past the stop.
    }
    return out.size() - before;
  }
}
