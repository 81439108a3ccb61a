package dev.plimsoll.internal.function.cast;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Int128;
import dev.plimsoll.internal.columnar.Layout;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.WideVector;
import dev.plimsoll.internal.function.Coercions;
import dev.plimsoll.internal.function.DecimalMath;
import dev.plimsoll.internal.function.Integers;
import dev.plimsoll.internal.function.RawFunction;
import dev.plimsoll.internal.function.RowLoops;
import dev.plimsoll.internal.function.cast.CastRule.Run;
import dev.plimsoll.internal.text.Decimals;
import dev.plimsoll.internal.text.FloatText;
import dev.plimsoll.kernels.LaneFormat;
import dev.plimsoll.kernels.LaneOrder;
import dev.plimsoll.kernels.Masks;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** Casts between booleans, integers, decimals and floats. Each rounds once. */
final class NumberCasts {
  private static final long LARGEST_EXACT_INTEGER = 1L << 53;

  /** A DOUBLE halfway between two FLOATs or FLOAT16s has these bits clear. */
  private static final long BELOW_FLOAT_TIE = (1L << 28) - 1;

  private static final int QUICK_DIGITS = 14;

  /** The powers of ten up to this one are DOUBLEs. */
  private static final int MAX_EXACT_POWER = 22;

  private NumberCasts() {}

  static CastRule find(DataType source, DataType to) {
    DataType from = source.id() == TypeId.BOOLEAN ? DataType.decimal(1, 0) : source;
    if (to.id() == TypeId.BOOLEAN) {
      return new CastRule(true, NumberCasts::toBoolean);
    }
    if (from.isFloat()) {
      if (to.isFloat()) {
        return Casts.preservesKeys(from, to)
            ? new CastRule(true, NumberCasts::widenFloat)
            : new CastRule(false, NumberCasts::narrowFloat);
      }
      return new CastRule(
          false, to.isInteger() ? NumberCasts::floatToInteger : NumberCasts::floatToDecimal);
    }
    int wholeDigits = Coercions.wholeDigits(from);
    if (to.isFloat()) {
      boolean plain = from.isInteger() && from.id() != TypeId.UBIGINT && to.id() == TypeId.DOUBLE;
      return new CastRule(
          to.id() != TypeId.FLOAT16 || wholeDigits < 5,
          plain ? NumberCasts::integerToDouble : NumberCasts::exactToFloat);
    }
    if (to.isInteger()) {
      boolean total = !to.isUnsigned() && wholeDigits < Coercions.wholeDigits(to);
      return new CastRule(
          total, from.isInteger() ? NumberCasts::narrowInteger : NumberCasts::rescale);
    }
    // Rounding may carry into one more digit.
    boolean total = wholeDigits + (to.scale() < from.scale() ? 1 : 0) <= Coercions.wholeDigits(to);
    boolean grows = total && to.scale() >= from.scale();
    if (grows && to.layout() == Layout.FIXED_WIDTH) {
      return new CastRule(true, NumberCasts::growRaw);
    }
    if (grows && to.scale() == from.scale()) {
      return new CastRule(
          true,
          run ->
              run.result(DecimalMath.high(run.input, run.workspace), DecimalMath.low(run.input)));
    }
    return new CastRule(total, NumberCasts::rescale);
  }

  private static Vector toBoolean(Run run) {
    long[] low = DecimalMath.low(run.input);
    long[] high = run.input instanceof WideVector wide ? wide.high() : low;
    long significant = run.input.type().isFloat() ? Long.MAX_VALUE : -1;
    long[] out = run.workspace.longs(run.size);
    for (int row = 0; row < run.size; row++) {
      out[row] = ((low[row] | high[row]) & significant) != 0 ? 1 : 0;
    }
    return run.result(out);
  }

  /** A wider float has the same raw values, except that a change of width makes a NaN canonical. */
  private static Vector widenFloat(Run run) {
    return run.result(run.map(raw -> RowLoops.raw(RowLoops.real(raw))));
  }

  private static Vector narrowFloat(Run run) {
    long[] in = run.longs();
    long[] out = run.workspace.longs(run.size);
    boolean half = run.to.id() == TypeId.FLOAT16;
    for (int row = 0; row < run.size; row++) {
      out[row] = narrow(RowLoops.real(in[row]), half);
      run.check(row, (out[row] & Long.MAX_VALUE) != LaneOrder.INFINITY || out[row] == in[row]);
    }
    return run.result(out);
  }

  private static long narrow(double value, boolean half) {
    return half ? LaneFormat.FLOAT16.round(value) : RowLoops.raw((float) value);
  }

  private static Vector floatToInteger(Run run) {
    double limit = Math.scalb(1.0, run.to.integerBits() - (run.to.isUnsigned() ? 0 : 1));
    LaneOrder order = LaneOrder.FLOAT;
    // Both bounds are even, so a tie goes to them.
    run.failAll(
        run.outside(
            order,
            run.longs(),
            order.key(RowLoops.raw((double) Integers.min(run.to) - 0.5)),
            order.key(RowLoops.raw(limit - 0.5)) - 1));
    return run.result(
        run.map(
            run.to.id() == TypeId.UBIGINT
                ? raw -> toUnsigned(Math.rint(RowLoops.real(raw)))
                : raw -> (long) Math.rint(RowLoops.real(raw))));
  }

  private static long toUnsigned(double whole) {
    return (long) (whole >= 0x1p63 ? whole - 0x1p64 : whole);
  }

  /**
   * Rounds the number as it prints, so 2.675 becomes 2.68 although the nearest DOUBLE is just below
   * it.
   */
  private static Vector floatToDecimal(Run run) {
    long[] in = run.longs();
    double unit = StrictMath.pow(10, run.to.scale());
    long[] low = run.map(raw -> roundAsPrinted(raw, unit));
    long[] high =
        run.to.layout() == Layout.WIDE
            ? RowLoops.map((RawFunction) raw -> raw >> 63, low, run.size, run.workspace)
            : run.workspace.longs(run.size);
    long largest = Decimals.power(Math.min(run.to.precision(), QUICK_DIGITS)) - 1;
    long[] others =
        run.to.scale() > MAX_EXACT_POWER
            ? run.rows
            : run.outside(LaneOrder.SIGNED, low, -largest, largest);
    for (int row = Masks.next(others, 0, run.size);
        row >= 0;
        row = Masks.next(others, row + 1, run.size)) {
      double value = RowLoops.real(in[row]);
      Int128 unscaled = Double.isFinite(value) ? fit(value, run.to) : null;
      run.check(row, unscaled != null);
      high[row] = unscaled == null ? 0 : unscaled.high();
      low[row] = unscaled == null ? 0 : unscaled.low();
    }
    return run.result(high, low);
  }

  /**
   * Is right for up to {@link #QUICK_DIGITS}, and gives a number with more for all else. The tie
   * then has at most 15 digits, so the DOUBLE nearest to it prints as it, and others on their side.
   */
  private static long roundAsPrinted(long raw, double unit) {
    double magnitude = Math.abs(RowLoops.real(raw));
    double whole = Math.floor(magnitude * unit);
    long below = Double.doubleToRawLongBits(magnitude - (whole + 0.5) / unit) >>> 63;
    long rounded = (Math.min((long) whole, 1L << 60) + 1 - below) | (RowLoops.nanMask(raw) >>> 3);
    return (rounded ^ (raw >> 63)) - (raw >> 63);
  }

  private static @Nullable Int128 fit(double value, DataType to) {
    return Decimals.fit(
        Math.abs(value) < 0x1p53 ? BigDecimal.valueOf(value) : new BigDecimal(value), to);
  }

  private static Vector integerToDouble(Run run) {
    return run.result(run.map(raw -> Double.doubleToRawLongBits((double) raw)));
  }

  /**
   * One division of two exact DOUBLEs rounds correctly. Other values, and those at risk of double
   * rounding, take the exact slow path.
   */
  private static Vector exactToFloat(Run run) {
    if (run.to.id() == TypeId.DOUBLE
        && run.input.type().layout() == Layout.FIXED_WIDTH
        && run.input.type().id() == TypeId.DECIMAL
        && Masks.isEmpty(
            run.outside(
                LaneOrder.SIGNED, run.longs(), -LARGEST_EXACT_INTEGER, LARGEST_EXACT_INTEGER),
            run.size)) {
      double unit = (double) Decimals.power(run.input.type().scale());
      return run.result(run.map(raw -> Double.doubleToRawLongBits((double) raw / unit)));
    }
    long[] high = DecimalMath.high(run.input, run.workspace);
    long[] low = DecimalMath.low(run.input);
    long[] out = run.workspace.longs(run.size);
    int scale = run.input.type().scale();
    boolean divisible = scale <= DataType.MAX_LONG_DIGITS;
    double unit = divisible ? (double) Decimals.power(scale) : 1;
    boolean narrows = run.to.id() != TypeId.DOUBLE;
    boolean half = run.to.id() == TypeId.FLOAT16;
    for (int row = 0; row < run.size; row++) {
      long unscaled = low[row];
      double quotient = (double) unscaled / unit;
      long raw = Double.doubleToRawLongBits(quotient);
      long rounded = narrows ? narrow(quotient, half) : raw;
      boolean exact =
          divisible
              && high[row] == unscaled >> 63
              && unscaled >= -LARGEST_EXACT_INTEGER
              && unscaled <= LARGEST_EXACT_INTEGER;
      if (!(exact && (rounded == raw || scale == 0 || (raw & BELOW_FLOAT_TIE) != 0))
          && run.wants(row)) {
        rounded = RowLoops.raw(FloatText.round(Decimals.get(run.input, row), run.to));
      }
      out[row] = rounded;
      run.check(row, !half || (rounded & Long.MAX_VALUE) != LaneOrder.INFINITY);
    }
    return run.result(out);
  }

  private static Vector narrowInteger(Run run) {
    long[] in = run.longs();
    long min = run.input.type().isUnsigned() ? 0 : Integers.min(run.to);
    run.failAll(run.outside(LaneOrder.SIGNED, in, min, Integers.max(run.to)));
    return run.result(in);
  }

  private static Vector growRaw(Run run) {
    long[] in = run.longs();
    long factor = Decimals.power(run.to.scale() - run.input.type().scale());
    if (factor == 1) {
      return run.result(in);
    }
    return run.result(run.map(raw -> raw * factor));
  }

  private static Vector rescale(Run run) {
    int digits = run.to.scale() - run.input.type().scale();
    boolean toInteger = run.to.isInteger();
    if (digits <= 0
        && run.input.type().id() == TypeId.DECIMAL
        && run.input.type().layout() == Layout.FIXED_WIDTH
        && run.to.layout() == Layout.FIXED_WIDTH) {
      long[] out = run.map(DecimalMath.droppingDigits(-digits, RoundingMode.HALF_UP));
      long max = toInteger ? Integers.max(run.to) : Decimals.power(run.to.precision()) - 1;
      run.failAll(run.outside(LaneOrder.SIGNED, out, toInteger ? Integers.min(run.to) : -max, max));
      return run.result(out);
    }
    long[] high = run.workspace.longs(run.size);
    long[] low = run.workspace.longs(run.size);
    for (int row = Masks.next(run.rows, 0, run.size);
        row >= 0;
        row = Masks.next(run.rows, row + 1, run.size)) {
      Int128 value = DecimalMath.rescale(DecimalMath.unscaled(run.input, row), digits);
      high[row] = value.high();
      low[row] = value.low();
      run.check(
          row,
          toInteger ? Integers.fits(value, run.to) : DecimalMath.fits(value, run.to.precision()));
    }
    return run.result(high, low);
  }
}
