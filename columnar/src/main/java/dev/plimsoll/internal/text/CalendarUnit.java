package dev.plimsoll.internal.text;

import dev.plimsoll.internal.columnar.Interval;
import dev.plimsoll.internal.columnar.Names;
import org.jspecify.annotations.Nullable;

/** A unit of an INTERVAL, whose length is a number of months, of days or of nanoseconds. */
public enum CalendarUnit {
  MILLENNIUM(12_000, 0, 0),
  CENTURY(1200, 0, 0),
  DECADE(120, 0, 0),
  YEAR(12, 0, 0),
  QUARTER(3, 0, 0),
  MONTH(1, 0, 0),
  WEEK(0, 7, 0),
  DAY(0, 1, 0),
  HOUR(0, 0, 3_600_000_000_000L),
  MINUTE(0, 0, 60_000_000_000L),
  SECOND(0, 0, 1_000_000_000L),
  MILLISECOND(0, 0, 1_000_000L),
  MICROSECOND(0, 0, 1000L),
  NANOSECOND(0, 0, 1L);

  private final int months;
  private final int days;
  private final long nanos;

  CalendarUnit(int months, int days, long nanos) {
    this.months = months;
    this.days = days;
    this.nanos = nanos;
  }

  public Interval length() {
    return new Interval(months, days, nanos);
  }

  /** Returns the unit with this name, plural or abbreviation, in any letter case. */
  public static @Nullable CalendarUnit named(String name) {
    return switch (Names.fold(name)) {
      case "millennium", "millenniums", "millennia", "mil", "mils" -> MILLENNIUM;
      case "century", "centuries", "cent", "c" -> CENTURY;
      case "decade", "decades", "dec", "decs" -> DECADE;
      case "year", "years", "yr", "yrs", "y" -> YEAR;
      case "quarter", "quarters" -> QUARTER;
      case "month", "months", "mon", "mons" -> MONTH;
      case "week", "weeks", "w", "weekofyear" -> WEEK;
      case "day", "days", "d", "dayofmonth" -> DAY;
      case "hour", "hours", "hr", "hrs", "h" -> HOUR;
      case "minute", "minutes", "min", "mins", "m" -> MINUTE;
      case "second", "seconds", "sec", "secs", "s" -> SECOND;
      case "millisecond", "milliseconds", "ms", "msec", "msecs", "msecond", "mseconds" ->
          MILLISECOND;
      case "microsecond", "microseconds", "us", "usec", "usecs", "usecond", "useconds" ->
          MICROSECOND;
      case "nanosecond", "nanoseconds", "ns" -> NANOSECOND;
      default -> null;
    };
  }
}
