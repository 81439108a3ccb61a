package dev.plimsoll.internal.function.datetime;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Interval;
import dev.plimsoll.internal.function.Coercions;
import dev.plimsoll.internal.function.DateArithmetic;
import dev.plimsoll.internal.function.Divisor;
import dev.plimsoll.internal.function.Integers;
import dev.plimsoll.internal.function.RawFunction;
import dev.plimsoll.internal.function.RowLoops;
import dev.plimsoll.internal.text.CalendarUnit;
import dev.plimsoll.internal.text.CivilDate;
import dev.plimsoll.internal.text.Zone;

/**
 * Time cut into steps of one width, either months or a fixed length, that start at an origin.
 *
 * @param type the type of the raw values that are cut
 * @param months the width in months, or 0
 * @param units otherwise the width in the type's units
 * @param origin a month counted from January 1970, or a raw value from 0 to below the width
 * @param iso whether they are ISO years, which start on the Monday nearest to 1 January
 */
record TimeBuckets(DataType type, int months, long units, long origin, boolean iso) {
  TimeBuckets(DataType type, int months, long units, long origin) {
    this(type, months, units, origin, false);
  }

  static TimeBuckets isoYears(DataType type) {
    return new TimeBuckets(type, 12, 0, MONTH_OF_YEAR_0, true);
  }

  /** Monday, 3 January 2000, so that weeks start on a Monday. */
  static final long DEFAULT_DAY = 10_959;

  private static final long MONTH_OF_YEAR_0 = -1970 * 12;
  private static final long MONTH_OF_2000 = 30 * 12;

  /** Returns the calendar's own years, weeks, hours and so on. */
  static TimeBuckets of(DataType type, CalendarUnit unit) {
    Interval length =
        unit == CalendarUnit.NANOSECOND && !Coercions.countsNanos(type)
            ? CalendarUnit.MICROSECOND.length()
            : unit.length();
    return length.months() > 0
        ? new TimeBuckets(type, length.months(), 0, MONTH_OF_YEAR_0)
        : of(type, length);
  }

  static TimeBuckets of(DataType type, Interval width) {
    boolean fixed = width.days() != 0 || width.nanos() != 0;
    long units =
        Math.addExact(
            Math.multiplyExact(DateArithmetic.unitsPerDay(type), width.days()),
            width.nanos() / DateArithmetic.nanosPerUnit(type));
    if (fixed ? width.months() != 0 || units <= 0 : width.months() <= 0) {
      throw RowLoops.invalid(
          "A bucket's width must be above zero, and must not mix months with days or a time");
    }
    return new TimeBuckets(
        type,
        width.months(),
        units,
        fixed ? DEFAULT_DAY * DateArithmetic.unitsPerDay(type) % units : MONTH_OF_2000);
  }

  TimeBuckets from(long value) {
    return new TimeBuckets(
        type,
        months,
        units,
        months > 0
            ? DateArithmetic.month(DateArithmetic.day(type, value))
            : Math.floorMod(value, units));
  }

  /** Returns which bucket holds a finite raw value. */
  long index(long value) {
    if (iso) {
      return DatePart.ISOYEAR.of(type, value, Zone.UTC);
    }
    return months > 0
        ? Math.floorDiv(DateArithmetic.month(DateArithmetic.day(type, value)) - origin, months)
        : Math.floorDiv(value, units) - (Math.floorMod(value, units) < origin ? 1 : 0);
  }

  /** Returns the start of a raw value's bucket. An infinity stays as it is. */
  long start(long value) {
    if (CivilDate.isInfinite(type, value)) {
      return value;
    }
    if (iso) {
      long fourth = CivilDate.epochDay(index(value), 1, 4);
      return DateArithmetic.raw(type, fourth + 1 - DateArithmetic.isoDayOfWeek(fourth), 0);
    }
    return months > 0
        ? DateArithmetic.raw(type, DateArithmetic.dayInMonth(origin + index(value) * months, 1), 0)
        : startOfFixed(value, Math.floorMod(value, units));
  }

  /** Takes the value modulo the width, as subtracting the origin from the value could overflow. */
  private long startOfFixed(long value, long remainder) {
    long past = remainder - origin;
    return Math.subtractExact(value, past + (units & (past >> 63)));
  }

  /** Returns the start of a raw value's bucket, when all are moved by an offset. */
  long start(long value, Interval offset) {
    return DateArithmetic.add(
        type, start(DateArithmetic.add(type, value, DateArithmetic.times(offset, -1))), offset);
  }

  boolean areWithinDay() {
    return months == 0 && units < DateArithmetic.unitsPerDay(type);
  }

  /**
   * Returns the start of an instant's bucket on a zone's clock. An hour that the clock repeats is
   * two buckets.
   */
  long start(long instant, Zone zone) {
    long local = zone.toLocal(type, instant);
    long start = start(local);
    if (!areWithinDay()) {
      return zone.toInstant(type, start);
    }
    long elapsed = Math.subtractExact(instant, local - start);
    if (zone.offsetAt(type, elapsed) == zone.offsetAt(type, instant)) {
      return elapsed;
    }
    // The clock was changed within the bucket, as it is by half an hour.
    long byClock = zone.toInstant(type, start);
    return byClock <= instant ? byClock : elapsed;
  }

  /** Returns a number of units, at whose multiples all buckets start. */
  long step() {
    return months > 0 ? DateArithmetic.unitsPerDay(type) : Integers.gcd(units, origin);
  }

  /** Returns {@link #start} as a function that is quick on many raw values. */
  RawFunction starts() {
    if (months > 0) {
      return this::start;
    }
    Divisor width = new Divisor(units);
    long infinity = CivilDate.infinity(type);
    return value ->
        Math.abs(value) == infinity ? value : startOfFixed(value, width.floorMod(value));
  }
}
