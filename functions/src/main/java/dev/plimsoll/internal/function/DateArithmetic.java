package dev.plimsoll.internal.function;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Int128;
import dev.plimsoll.internal.columnar.Interval;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.text.CivilDate;
import dev.plimsoll.internal.text.Zone;

/**
 * Calendar arithmetic on the raw values of dates, times and timestamps. A result out of range
 * throws {@link ArithmeticException}.
 */
public final class DateArithmetic {
  public static final long NANOS_PER_SECOND = 1_000_000_000L;
  static final long MICROS_PER_DAY = Interval.NANOS_PER_DAY / 1000;

  private DateArithmetic() {}

  public static long unitsPerDay(DataType type) {
    return type.id() == TypeId.DATE ? 1 : 86_400 * type.unitsPerSecond();
  }

  public static long nanosPerUnit(DataType type) {
    return type.id() == TypeId.DATE ? Interval.NANOS_PER_DAY : countsMicros(type) ? 1000 : 1;
  }

  private static boolean countsMicros(DataType type) {
    return type.id() == TypeId.TIMESTAMP || type.id() == TypeId.TIMESTAMPTZ;
  }

  /**
   * Returns the days since 1970. Each divisor is a constant, which compiles to a multiplication.
   */
  public static long day(DataType type, long value) {
    if (type.id() == TypeId.DATE) {
      return value;
    }
    if (type.id() == TypeId.TIME) {
      return 0;
    }
    return countsMicros(type)
        ? Math.floorDiv(value, MICROS_PER_DAY)
        : Math.floorDiv(value, Interval.NANOS_PER_DAY);
  }

  public static long nanosOfDay(DataType type, long value) {
    return (value - day(type, value) * unitsPerDay(type)) * nanosPerUnit(type);
  }

  /**
   * Returns the raw value of a day and some nanoseconds past its start, which may be more than a
   * day's or negative.
   */
  public static long raw(DataType type, long day, long nanos) {
    Int128 units =
        Int128.product(day, unitsPerDay(type))
            .plus(
                Int128.of(
                    countsMicros(type)
                        ? Math.floorDiv(nanos, 1000)
                        : Math.floorDiv(nanos, nanosPerUnit(type))));
    if (!units.fitsLong()) {
      throw new ArithmeticException();
    }
    return finite(type, units.low());
  }

  public static long finite(DataType type, long value) {
    if (Math.absExact(value) >= CivilDate.infinity(type)) {
      throw new ArithmeticException();
    }
    return value;
  }

  /** Returns the months since January 1970. */
  public static long month(long day) {
    return month(CivilDate.ofEpochDay(day));
  }

  private static long month(CivilDate date) {
    return 12L * (date.year() - 1970) + date.month() - 1;
  }

  /** Returns a day of a month counted from January 1970, or the month's last if it is shorter. */
  public static long dayInMonth(long month, int dayOfMonth) {
    long year = 1970 + Math.floorDiv(month, 12);
    int monthOfYear = Math.floorMod(month, 12) + 1;
    return CivilDate.epochDay(
        year, monthOfYear, Math.min(dayOfMonth, CivilDate.monthLength(year, monthOfYear)));
  }

  /** Returns 1 for Monday up to 7 for Sunday. */
  public static int isoDayOfWeek(long day) {
    return Math.floorMod(day + 3, 7) + 1;
  }

  /** Adds the months, then the days, then the rest. An infinity stays as it is. */
  public static long add(DataType type, long value, Interval interval) {
    if (CivilDate.isInfinite(type, value)) {
      return value;
    }
    long day = day(type, value);
    if (interval.months() != 0) {
      CivilDate date = CivilDate.ofEpochDay(day);
      day = dayInMonth(month(date) + interval.months(), date.day());
    }
    return raw(
        type,
        day + interval.days() + interval.nanos() / Interval.NANOS_PER_DAY,
        nanosOfDay(type, value) + interval.nanos() % Interval.NANOS_PER_DAY);
  }

  /**
   * Adds an interval to an instant: months and days by the zone's calendar, and the rest as elapsed
   * time. As in DuckDB, the time comes before the days if any part is negative.
   */
  public static long add(DataType type, long instant, Interval interval, Zone zone) {
    if (zone.isUtc() || CivilDate.isInfinite(type, instant)) {
      return add(type, instant, interval);
    }
    long moved =
        interval.months() == 0
            ? instant
            : zone.toInstant(
                type,
                add(type, zone.toLocal(type, instant), new Interval(interval.months(), 0, 0)));
    long elapsed = Math.floorDiv(interval.nanos(), nanosPerUnit(type));
    long early = (interval.months() | interval.days() | elapsed) < 0 ? elapsed : 0;
    moved = finite(type, Math.addExact(moved, early));
    return finite(
        type, Math.addExact(addDays(type, moved, interval.days(), zone), elapsed - early));
  }

  /** Keeps the time on the clock, and the offset too where that time occurs twice. */
  private static long addDays(DataType type, long instant, long days, Zone zone) {
    long moved = finite(type, Math.addExact(instant, Math.multiplyExact(days, unitsPerDay(type))));
    int offset = zone.offsetAt(type, instant);
    if (zone.offsetAt(type, moved) == offset) {
      return moved;
    }
    long local = Math.addExact(moved, offset * type.unitsPerSecond());
    long reached = zone.toInstant(type, local);
    // A step back into a whole day that the zone skipped goes on to the day before.
    return days < 0 && zone.toLocal(type, reached) - local >= unitsPerDay(type)
        ? addDays(type, instant, days - 1, zone)
        : reached;
  }

  /** Returns the time from one finite instant to another, in the zone's whole days and the rest. */
  public static Interval between(DataType type, long from, long to, Zone zone) {
    if (to < from) {
      return times(between(type, to, from, zone), -1);
    }
    long days = Math.max(0, zone.localDay(type, to) - zone.localDay(type, from));
    long reached = addDays(type, from, days, zone);
    while (reached > to) {
      reached = addDays(type, from, --days, zone);
    }
    return new Interval(0, Math.toIntExact(days), (to - reached) * nanosPerUnit(type));
  }

  public static Interval times(Interval interval, long factor) {
    return new Interval(
        Math.toIntExact(Math.multiplyExact(factor, interval.months())),
        Math.toIntExact(Math.multiplyExact(factor, interval.days())),
        Math.multiplyExact(interval.nanos(), factor));
  }
}
