package dev.plimsoll.internal.function.math;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Int128;
import dev.plimsoll.internal.columnar.Layout;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.function.Coercions;
import dev.plimsoll.internal.function.DecimalMath;
import dev.plimsoll.internal.function.Integers;
import dev.plimsoll.internal.function.RawFunction;
import dev.plimsoll.internal.function.RowLoops;
import dev.plimsoll.internal.function.ScalarFunction;
import dev.plimsoll.internal.function.Variation;
import dev.plimsoll.internal.function.cast.Casts;
import dev.plimsoll.internal.function.scalar.Call;
import dev.plimsoll.internal.text.Decimals;
import java.math.RoundingMode;

/** Rounds floats, decimals and integers to a number of digits after the point. */
final class Rounding {
  /** Every DOUBLE from here up is a whole number. */
  private static final double WHOLE = 0x1p52;

  /** Adding a full half would carry the last number below 0.5 up to 1. */
  private static final double HALF = 0x1.fffffffffffffp-2;

  private Rounding() {}

  static ScalarFunction resolve(Call call, RoundingMode mode) {
    boolean directed = mode == RoundingMode.FLOOR || mode == RoundingMode.CEILING;
    DataType given = Coercions.computed(call.type(0));
    DataType type = !given.isNumeric() || (directed && given.isInteger()) ? DataType.DOUBLE : given;
    if (directed) {
      call.takes(type);
    } else {
      call.takesAtLeast(1, type, DataType.BIGINT);
    }
    if (type.isFloat()) {
      return call.count() == 1
          ? call.total().longs(type, toWhole(mode)).varying(Variation.ASCENDING)
          : toDigits(call.total(), type, mode);
    }
    Value constant = call.constant(1);
    long fixedDigits =
        call.count() == 1
            ? 0
            : constant != null ? Casts.apply(constant, DataType.BIGINT).raw() : Long.MIN_VALUE;
    if (fixedDigits >= type.scale()) {
      return call.identity();
    }
    // Digits that vary from row to row leave the type as it is.
    DataType result =
        type.isInteger() || fixedDigits == Long.MIN_VALUE
            ? type
            : DataType.decimal(type.precision(), (int) Math.max(0, fixedDigits));
    if (fixedDigits >= 0 && type.layout() == Layout.FIXED_WIDTH) {
      return call.total()
          .longs(result, DecimalMath.droppingDigits(type.scale() - result.scale(), mode));
    }
    return call.totalIf(fixedDigits >= 0)
        .rows(
            result,
            row -> {
              int digits =
                  Math.clamp(
                      row.count() > 1 ? row.raw(1) : 0,
                      -DataType.MAX_DECIMAL_DIGITS - 1,
                      type.scale());
              Int128 kept = DecimalMath.dropDigits(row.unscaled(0), type.scale() - digits, mode);
              Int128 value =
                  DecimalMath.rescale(
                      kept, Math.min(result.scale() - digits, DataType.MAX_DECIMAL_DIGITS));
              row.put(
                  result.isInteger()
                      ? Int128.of(Integers.exact(value, result))
                      : DecimalMath.exact(value, result));
            });
  }

  /** Each mode has a lambda, and with it a loop, of its own. */
  private static RawFunction toWhole(RoundingMode mode) {
    return switch (mode) {
      case FLOOR -> raw -> RowLoops.raw(Math.floor(RowLoops.real(raw)));
      case CEILING -> raw -> RowLoops.raw(Math.ceil(RowLoops.real(raw)));
      case HALF_EVEN -> raw -> RowLoops.raw(Math.rint(RowLoops.real(raw)));
      default -> {
        double half = mode == RoundingMode.HALF_UP ? HALF : 0;
        yield raw -> RowLoops.raw(towardZero(RowLoops.real(raw), half));
      }
    };
  }

  private static double towardZero(double value, double added) {
    return Math.copySign(Math.floor(Math.abs(value) + added), value);
  }

  private static ScalarFunction toDigits(Call call, DataType type, RoundingMode mode) {
    RawFunction whole = toWhole(mode);
    boolean narrow = type.id() == TypeId.FLOAT;
    return call.specializing(
        call.rawPairs(
            type, (raw, digits) -> toDigits(raw, digits < 0, unit(digits), whole, narrow)),
        row -> {
          boolean tens = row.raw(1) < 0;
          double unit = unit(row.raw(1));
          return RowLoops.longs(
              call.name(),
              type,
              0,
              mode == RoundingMode.HALF_UP && !tens && !narrow
                  ? raw -> halfUp(raw, unit)
                  : raw -> toDigits(raw, tens, unit, whole, narrow));
        },
        1);
  }

  /** The usual case of {@link #toDigits}, which spares its loop the tests and the shared call. */
  private static long halfUp(long raw, double unit) {
    double value = RowLoops.real(raw);
    double scaled = value * unit;
    return Math.abs(scaled) < WHOLE
        ? Double.doubleToRawLongBits(towardZero(scaled, HALF) / unit)
        : RowLoops.raw(value);
  }

  private static double unit(long digits) {
    return digits >= 0 && digits <= DataType.MAX_LONG_DIGITS
        ? (double) Decimals.power((int) digits)
        : StrictMath.pow(10, Math.abs((double) digits));
  }

  private static long toDigits(
      long raw, boolean tens, double unit, RawFunction toWhole, boolean narrow) {
    double value = RowLoops.real(raw);
    double scaled = tens ? value / unit : value * unit;
    if (!(Math.abs(scaled) < WHOLE)) {
      return RowLoops.raw(value);
    }
    double whole = RowLoops.real(toWhole.apply(Double.doubleToRawLongBits(scaled)));
    double rounded = !tens ? whole / unit : whole == 0 ? whole : whole * unit;
    if (tens && Double.isInfinite(rounded)) {
      return raw;
    }
    return Double.doubleToRawLongBits(narrow ? (float) rounded : rounded);
  }
}
