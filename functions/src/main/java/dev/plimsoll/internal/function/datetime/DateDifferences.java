package dev.plimsoll.internal.function.datetime;

import static dev.plimsoll.internal.columnar.DataType.BIGINT;
import static dev.plimsoll.internal.columnar.DataType.INTERVAL;
import static dev.plimsoll.internal.columnar.DataType.TIMESTAMP;
import static dev.plimsoll.internal.columnar.DataType.VARCHAR;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Int128;
import dev.plimsoll.internal.columnar.Interval;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.WideVector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.function.Coercions;
import dev.plimsoll.internal.function.DateArithmetic;
import dev.plimsoll.internal.function.Divisor;
import dev.plimsoll.internal.function.Row;
import dev.plimsoll.internal.function.RowLoops;
import dev.plimsoll.internal.function.ScalarFunction;
import dev.plimsoll.internal.function.Variation;
import dev.plimsoll.internal.function.scalar.Call;
import dev.plimsoll.internal.text.CivilDate;
import dev.plimsoll.internal.text.Zone;
import dev.plimsoll.kernels.Masks;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The functions that measure between two dates or times. */
final class DateDifferences {
  private DateDifferences() {}

  /** Counts the boundaries that lie between two values, or the whole units. */
  static ScalarFunction between(Call call, boolean whole) {
    DataType common =
        call.count() == 3 ? Coercions.commonType(call.arguments().subList(1, 3)) : null;
    DataType type =
        DataType.TIME.equals(common)
            ? DataType.TIME
            : TemporalOperators.timestampFor(Objects.requireNonNullElse(common, TIMESTAMP));
    Function<Row, TimeBuckets> bucketsOf =
        row -> {
          DatePart.named(row.string(0)).checkPartOf(type);
          return BucketFunctions.calendar(type, row);
        };
    Zone zone = call.zone(type);
    ScalarFunction byRow =
        call.takes(VARCHAR, type, type)
            .compiling(
                BIGINT,
                bucketsOf,
                (row, buckets) -> {
                  long from = row.raw(1);
                  long to = row.raw(2);
                  if (CivilDate.isInfinite(type, from) || CivilDate.isInfinite(type, to)) {
                    row.putNull();
                  } else {
                    row.put(
                        whole
                            ? wholeUnits(buckets, from, to, zone)
                            : boundaries(buckets, from, to, zone));
                  }
                },
                0);
    if (whole || !zone.isUtc()) {
      return byRow;
    }
    return call.specializing(byRow, row -> boundariesBetween(call.name(), bucketsOf.apply(row)), 0)
        .varying(
            (row, varying) ->
                varying == 0
                    ? Variation.UNKNOWN
                    : new Variation(bucketsOf.apply(row).step(), varying == 2));
  }

  /** Returns null unless the buckets are days or parts of days, which start at the epoch. */
  private static ScalarFunction.@Nullable Body boundariesBetween(String name, TimeBuckets buckets) {
    if (buckets.months() > 0
        || buckets.origin() != 0
        || buckets.units() == 1
        || buckets.units() > DateArithmetic.unitsPerDay(buckets.type())) {
      return null;
    }
    Divisor width = new Divisor(buckets.units());
    return DateFunction.whereFinite(
        RowLoops.longs(name, BIGINT, (from, to) -> width.floorDiv(to) - width.floorDiv(from)),
        1,
        2);
  }

  private static int months(DataType type, long from, long to) {
    return (int)
        (DateArithmetic.month(DateArithmetic.day(type, to))
            - DateArithmetic.month(DateArithmetic.day(type, from)));
  }

  private static long wholeMonths(DataType type, long from, long to) {
    int months = months(type, from, to);
    return DateArithmetic.add(type, from, new Interval(months, 0, 0)) > to ? months - 1L : months;
  }

  private static long boundaries(TimeBuckets buckets, long from, long to, Zone zone) {
    DataType type = buckets.type();
    if (buckets.areWithinDay()) {
      return Math.subtractExact(buckets.start(to, zone), buckets.start(from, zone))
          / buckets.units();
    }
    long start = zone.toLocal(type, from);
    long end = zone.toLocal(type, to);
    return buckets.months() == 0 && buckets.units() > DateArithmetic.unitsPerDay(type)
        ? (DateArithmetic.day(type, end) - DateArithmetic.day(type, start)) / 7
        : buckets.index(end) - buckets.index(start);
  }

  private static long wholeUnits(TimeBuckets buckets, long from, long to, Zone zone) {
    DataType type = buckets.type();
    if (buckets.months() > 0) {
      long start = zone.toLocal(type, from);
      long end = zone.toLocal(type, to);
      if (end < start && type.isZoned()) {
        // As in DuckDB, instants step back from the start, which clamps other days of the month.
        int months = months(type, start, end);
        return (DateArithmetic.add(type, start, new Interval(months, 0, 0)) < end
                ? months + 1L
                : months)
            / buckets.months();
      }
      return (end < start ? -1 : 1)
          * wholeMonths(type, Math.min(start, end), Math.max(start, end))
          / buckets.months();
    }
    return buckets.areWithinDay() || zone.isUtc()
        ? Math.subtractExact(to, from) / buckets.units()
        : DateArithmetic.between(type, from, to, zone).days()
            / (buckets.units() / DateArithmetic.unitsPerDay(type));
  }

  /** Subtracts field by field, and borrows the days of the earlier value's month. */
  static ScalarFunction age(Call call) {
    DataType type =
        TemporalOperators.timestampFor(
            Objects.requireNonNullElse(Coercions.commonType(call.arguments()), TIMESTAMP));
    Zone zone = call.zone(type);
    return call.takes(type, type)
        .batch(
            INTERVAL, (in, size, rows, workspace) -> ages(type, zone, in, size, rows, workspace));
  }

  /** Neighbouring rows often have the same two days, whose dates are then worked out once. */
  private static Vector ages(
      DataType type, Zone zone, Vector[] in, int size, long[] rows, Workspace workspace) {
    long[] lefts = RowLoops.longs(in[0]);
    long[] rights = RowLoops.longs(in[1]);
    long[] highs = workspace.longs(size);
    long[] lows = workspace.longs(size);
    long[] presence = workspace.mask(size, true);
    int[] listed = workspace.ints(size);
    int count = Masks.toRows(rows, size, listed);
    boolean zoned = !zone.equals(Zone.UTC);
    Day start = new Day(type);
    Day end = new Day(type);
    for (int i = 0; i < count; i++) {
      int row = listed[i];
      if (CivilDate.isInfinite(type, lefts[row]) || CivilDate.isInfinite(type, rights[row])) {
        Masks.clear(presence, row);
        continue;
      }
      long left;
      long right;
      try {
        left = zoned ? zone.toLocal(type, lefts[row]) : lefts[row];
        right = zoned ? zone.toLocal(type, rights[row]) : rights[row];
      } catch (ArithmeticException _) {
        throw RowLoops.outOfRange("age", in, row, INTERVAL);
      }
      long nanos = end.moveTo(Math.max(left, right)) - start.moveTo(Math.min(left, right));
      Int128 packed = age(start.date, end.date, nanos, left < right ? -1 : 1).pack();
      highs[row] = packed.high();
      lows[row] = packed.low();
    }
    return new WideVector(INTERVAL, size, presence, highs, lows);
  }

  private static Interval age(CivilDate start, CivilDate end, long nanos, int sign) {
    int days = end.day() - start.day() - (nanos < 0 ? 1 : 0);
    return new Interval(
        sign
            * (12 * (end.year() - start.year()) + end.month() - start.month() - (days < 0 ? 1 : 0)),
        sign * (days < 0 ? days + CivilDate.monthLength(start.year(), start.month()) : days),
        sign * (nanos < 0 ? nanos + Interval.NANOS_PER_DAY : nanos));
  }

  /** The date of the last timestamp. */
  private static final class Day {
    private final DataType type;
    private final long units;
    private final long nanosPerUnit;
    private long first;
    private CivilDate date = CivilDate.EPOCH;

    Day(DataType type) {
      this.type = type;
      units = 86_400 * type.unitsPerSecond();
      nanosPerUnit = Interval.NANOS_PER_DAY / units;
    }

    /** Returns the nanoseconds since the day began. */
    long moveTo(long timestamp) {
      if (timestamp < first || Long.compareUnsigned(timestamp - first, units) >= 0) {
        long day = DateArithmetic.day(type, timestamp);
        first = day * units;
        date = CivilDate.ofEpochDay(day);
        // The start of the very first day wraps around, and must match no later timestamp.
        if (first > timestamp) {
          first = Long.MAX_VALUE;
          return DateArithmetic.nanosOfDay(type, timestamp);
        }
      }
      return (timestamp - first) * nanosPerUnit;
    }
  }
}
