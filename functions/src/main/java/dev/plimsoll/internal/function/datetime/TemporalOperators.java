package dev.plimsoll.internal.function.datetime;

import static dev.plimsoll.internal.columnar.DataType.BIGINT;
import static dev.plimsoll.internal.columnar.DataType.DATE;
import static dev.plimsoll.internal.columnar.DataType.DOUBLE;
import static dev.plimsoll.internal.columnar.DataType.INTERVAL;
import static dev.plimsoll.internal.columnar.DataType.TIME;
import static dev.plimsoll.internal.columnar.DataType.TIMESTAMP;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Interval;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.WideVector;
import dev.plimsoll.internal.function.Coercions;
import dev.plimsoll.internal.function.DateArithmetic;
import dev.plimsoll.internal.function.Divisor;
import dev.plimsoll.internal.function.RawFunction;
import dev.plimsoll.internal.function.RowLoops;
import dev.plimsoll.internal.function.ScalarFunction;
import dev.plimsoll.internal.function.Variation;
import dev.plimsoll.internal.function.scalar.Call;
import dev.plimsoll.internal.text.CivilDate;
import dev.plimsoll.internal.text.Zone;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Arithmetic on dates, times, timestamps and intervals. */
public final class TemporalOperators {
  private static final String NUMBERS = "two numbers";

  private TemporalOperators() {}

  /** Returns the timestamp type for an argument: its own if it is one. */
  static DataType timestampFor(DataType type) {
    return type.isTimestamp() ? type.withEveryTick() : TIMESTAMP;
  }

  public static ScalarFunction add(Call call, int sign) {
    if (call.accepts(INTERVAL, INTERVAL)) {
      return call.rows(
          INTERVAL,
          row -> row.put(sum(row.interval(0), DateArithmetic.times(row.interval(1), sign))));
    }
    for (int first = 0; first <= (sign > 0 ? 1 : 0); first++) {
      ScalarFunction shift = shift(call, first, 1 - first, sign);
      if (shift != null) {
        return shift;
      }
    }
    if (sign > 0) {
      throw call.mismatch(NUMBERS);
    }
    if (call.accepts(DATE, DATE)) {
      ScalarFunction.Body days = RowLoops.longs(call.name(), BIGINT, (left, right) -> left - right);
      return call.total().batch(BIGINT, DateFunction.whereFinite(days, 0, 1));
    }
    if (call.accepts(TIME, TIME)) {
      return call.total()
          .rows(INTERVAL, row -> row.put(new Interval(0, 0, row.raw(0) - row.raw(1))));
    }
    DataType type =
        timestampFor(Objects.requireNonNullElse(Coercions.commonType(call.arguments()), TIMESTAMP));
    Zone zone = call.zone(type);
    call.require(call.accepts(type, type), NUMBERS);
    return zone.isUtc()
        ? call.batch(INTERVAL, differences(call.name(), type))
            .varying((_, varying) -> new Variation(0, varying == 0))
        : call.rows(
            INTERVAL,
            row ->
                row.put(
                    DateArithmetic.between(
                        type,
                        DateArithmetic.finite(type, row.raw(1)),
                        DateArithmetic.finite(type, row.raw(0)),
                        zone)));
  }

  private static @Nullable ScalarFunction shift(Call call, int moment, int amount, int sign) {
    if (accepts(call, moment, DATE, BIGINT)) {
      return call.rawPairs(
          DATE,
          (left, right) ->
              addDays(
                  moment == 0 ? left : right,
                  Math.multiplyExact(moment == 0 ? right : left, sign)));
    }
    DataType type = timestampFor(call.type(moment));
    if (accepts(call, moment, type, INTERVAL)) {
      Zone zone = call.zone(type);
      ScalarFunction byRow =
          call.rows(
              type,
              row ->
                  row.put(
                      DateArithmetic.add(
                          type,
                          row.raw(moment),
                          DateArithmetic.times(row.interval(amount), sign),
                          zone)));
      return call.specializing(
              byRow,
              row ->
                  RowLoops.longs(
                      call.name(),
                      type,
                      moment,
                      adding(type, DateArithmetic.times(row.interval(amount), sign), zone)),
              amount)
          // Adding months may bring a later time to an earlier one, on the last day of a shorter
          // month.
          .varying(
              (row, varying) ->
                  varying == moment && row.interval(amount).months() == 0
                      ? Variation.ASCENDING.across(
                          row.interval(amount).days() == 0 ? Zone.UTC : zone, type)
                      : new Variation(1, false));
    }
    if (accepts(call, moment, TIME, INTERVAL)) {
      return call.total()
          .rows(
              TIME,
              row ->
                  row.put(
                      Math.floorMod(
                          row.raw(moment)
                              + sign * (row.interval(amount).nanos() % Interval.NANOS_PER_DAY),
                          Interval.NANOS_PER_DAY)));
    }
    if (sign > 0 && accepts(call, moment, DATE, TIME)) {
      return call.rows(TIMESTAMP, row -> row.put(atTime(row.raw(moment), row.raw(amount))));
    }
    return null;
  }

  private static boolean accepts(Call call, int position, DataType type, DataType other) {
    return position == 0 ? call.accepts(type, other) : call.accepts(other, type);
  }

  private static RawFunction adding(DataType timestamp, Interval length, Zone zone) {
    if ((length.days() != 0 || length.months() != 0) && !zone.isUtc()) {
      return value -> DateArithmetic.add(timestamp, value, length, zone);
    }
    if (length.months() != 0) {
      return new MonthShift(timestamp, length);
    }
    long units = DateArithmetic.add(timestamp, 0, length);
    return value ->
        Math.abs(value) == CivilDate.INFINITE_TIMESTAMP
            ? value
            : DateArithmetic.finite(timestamp, Math.addExact(value, units));
  }

  private static long addDays(long date, long days) {
    return CivilDate.isInfinite(DATE, date)
        ? date
        : DateArithmetic.finite(DATE, Math.addExact(date, days));
  }

  private static long atTime(long date, long nanos) {
    return CivilDate.isInfinite(DATE, date)
        ? Long.signum(date) * CivilDate.INFINITE_TIMESTAMP
        : DateArithmetic.raw(TIMESTAMP, date, nanos);
  }

  private static Interval sum(Interval left, Interval right) {
    return new Interval(
        Math.addExact(left.months(), right.months()),
        Math.addExact(left.days(), right.days()),
        Math.addExact(left.nanos(), right.nanos()));
  }

  private static ScalarFunction.Body differences(String name, DataType type) {
    Divisor day = new Divisor(DateArithmetic.unitsPerDay(type));
    long unitsPerDay = DateArithmetic.unitsPerDay(type);
    long nanosPerUnit = DateArithmetic.nanosPerUnit(type);
    ScalarFunction.Body wholeDays =
        RowLoops.longs(
            name,
            INTERVAL,
            (left, right) -> {
              long units = DateArithmetic.finite(type, left) - DateArithmetic.finite(type, right);
              // The difference may need 65 bits.
              long days =
                  ((left ^ right) & (left ^ units)) >= 0
                      ? day.quotient(units)
                      : Long.signum(left) * day.unsignedQuotient(Long.signum(left) * units);
              return Integer.toUnsignedLong(Math.toIntExact(days));
            });
    return (in, size, rows, workspace) -> {
      long[] days = RowLoops.longs(wholeDays.apply(in, size, rows, workspace));
      long[] left = RowLoops.longs(in[0]);
      long[] right = RowLoops.longs(in[1]);
      long[] nanos = workspace.longs(size);
      for (int row = 0; row < size; row++) {
        nanos[row] = (left[row] - right[row] - (int) days[row] * unitsPerDay) * nanosPerUnit;
      }
      return new WideVector(INTERVAL, size, null, days, nanos);
    };
  }

  public static ScalarFunction multiply(Call call) {
    int interval = call.type(0).id() == TypeId.INTERVAL ? 0 : 1;
    if (accepts(call, interval, INTERVAL, BIGINT)) {
      return call.rows(
          INTERVAL,
          row -> row.put(DateArithmetic.times(row.interval(interval), row.raw(1 - interval))));
    }
    return call.require(accepts(call, interval, INTERVAL, DOUBLE), NUMBERS)
        .rows(INTERVAL, row -> row.put(scale(row.interval(interval), row.real(1 - interval), 1)));
  }

  public static ScalarFunction divide(Call call) {
    return call.require(call.accepts(INTERVAL, DOUBLE), NUMBERS)
        .rows(
            INTERVAL,
            row -> {
              if (row.real(1) == 0) {
                throw RowLoops.divisionByZero();
              }
              row.put(scale(row.interval(0), 1, row.real(1)));
            });
  }

  /**
   * Multiplies by a fraction. What is left of a month goes to the days, and of a day to the time,
   * in whole microseconds unless it had finer ones.
   */
  static Interval scale(Interval interval, double numerator, double denominator) {
    if (!Double.isFinite(numerator) || !Double.isFinite(denominator)) {
      throw new ArithmeticException();
    }
    if (interval.months() == 0 && interval.days() == 0 && interval.nanos() % 1000 == 0) {
      // Below 2^46 the roundings add up to less than 0.05, which matters only beside a tie.
      long whole = interval.nanos() / 1000;
      double micros = (double) whole * numerator / denominator;
      if (Math.abs(micros) < 0x1p46
          && Math.abs(micros - Math.rint(micros)) < 0.45
          && Math.abs(denominator) > 0x1p-500) {
        return new Interval(0, 0, 1000 * (long) Math.rint(micros));
      }
    }
    BigDecimal factor = BigDecimal.valueOf(numerator);
    BigDecimal divisor = BigDecimal.valueOf(denominator);
    BigDecimal[] months =
        carry(BigDecimal.ZERO, 0, interval.months(), factor).divideAndRemainder(divisor);
    // As in PostgreSQL, the days of months and the days proper each keep their own sign.
    BigDecimal[] ofMonths =
        carry(months[1], Interval.DAYS_PER_MONTH, 0, factor).divideAndRemainder(divisor);
    BigDecimal[] ofDays =
        carry(BigDecimal.ZERO, 0, interval.days(), factor).divideAndRemainder(divisor);
    BigDecimal[] ofRests = ofMonths[1].add(ofDays[1]).divideAndRemainder(divisor);
    int days = ofMonths[0].add(ofDays[0]).add(ofRests[0]).intValueExact();
    BigDecimal nanos =
        carry(ofRests[1], Interval.NANOS_PER_DAY, interval.nanos(), factor)
            .divide(divisor, interval.nanos() % 1000 == 0 ? -3 : 0, RoundingMode.HALF_EVEN);
    return new Interval(months[0].intValueExact(), days, nanos.longValueExact());
  }

  private static BigDecimal carry(
      BigDecimal rest, long unitsInRest, long units, BigDecimal factor) {
    return rest.multiply(BigDecimal.valueOf(unitsInRest))
        .add(factor.multiply(BigDecimal.valueOf(units)));
  }

  /**
   * Adds months, for one thread. All of a day moves equally far, so the last day's shift is kept.
   */
  private static final class MonthShift implements RawFunction {
    private final DataType type;
    private final Interval length;
    private long day = Long.MIN_VALUE;
    private long shift;

    MonthShift(DataType type, Interval length) {
      this.type = type;
      this.length = length;
    }

    @Override
    public long apply(long value) {
      if (DateArithmetic.day(type, value) == day && !CivilDate.isInfinite(type, value)) {
        return DateArithmetic.finite(type, Math.addExact(value, shift));
      }
      long moved = DateArithmetic.add(type, value, length);
      shift = moved - value;
      boolean fits = (shift < 0) == (moved < value) && !CivilDate.isInfinite(type, value);
      day = fits ? DateArithmetic.day(type, value) : Long.MIN_VALUE;
      return moved;
    }
  }
}
