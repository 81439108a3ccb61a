package dev.plimsoll.internal.text;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.TypeId;
import java.time.Year;

/** A day of the proleptic Gregorian calendar, in which 1 BC is the year 0. */
public record CivilDate(int year, int month, int day) {
  /** The raw value of the DATE {@code infinity}. Its negation is {@code -infinity}. */
  public static final long INFINITE_DATE = Integer.MAX_VALUE;

  /** The raw value of the timestamp {@code infinity}. Its negation is {@code -infinity}. */
  public static final long INFINITE_TIMESTAMP = Long.MAX_VALUE;

  public static final CivilDate EPOCH = new CivilDate(1970, 1, 1);

  private static final int DAYS_PER_ERA = 146_097;

  /** Counting from 1 March of the year 0 puts each leap day at the end of a year. */
  private static final int EPOCH_FROM_MARCH = 719_468;

  public static CivilDate ofEpochDay(long epochDay) {
    long shifted = epochDay + EPOCH_FROM_MARCH;
    long century = Math.floorDiv(4 * shifted + 3, DAYS_PER_ERA);
    int quarterDays = (int) (4 * shifted + 3 - century * DAYS_PER_ERA) | 3;
    int fifthDays = 5 * (quarterDays % 1461 / 4) + 2;
    int month = fifthDays / 153 + 3;
    int year = (int) (100 * century) + quarterDays / 1461;
    return new CivilDate(
        month > 12 ? year + 1 : year, month > 12 ? month - 12 : month, fifthDays % 153 / 5 + 1);
  }

  public static long epochDay(long year, int month, int day) {
    long years = month > 2 ? year : year - 1;
    long leapDays = (years >> 2) - Math.floorDiv(years, 100) + Math.floorDiv(years, 400);
    return 365 * years
        + leapDays
        + (153 * (month > 2 ? month - 3 : month + 9) + 2) / 5
        + day
        - 1
        - EPOCH_FROM_MARCH;
  }

  public static int monthLength(long year, int month) {
    return month == 2 ? (Year.isLeap(year) ? 29 : 28) : 30 + ((month + month / 8) & 1);
  }

  /** Returns whether the calendar has this day, and a DATE can hold it. */
  public static boolean isValid(long year, long month, long day) {
    return month >= 1
        && month <= 12
        && day >= 1
        && (day <= 28 || day <= monthLength(year, (int) month))
        && year == (int) year
        && Math.abs(epochDay(year, (int) month, (int) day)) < INFINITE_DATE;
  }

  /** Returns the raw value of {@code infinity} in a DATE or a timestamp type. */
  public static long infinity(DataType type) {
    return type.id() == TypeId.DATE ? INFINITE_DATE : INFINITE_TIMESTAMP;
  }

  /** Rounds a raw timestamp to the nearest value of its type, ties away from 1970 if that fits. */
  public static long toTick(DataType type, long value) {
    long tick = type.tick();
    if (tick == 1 || isInfinite(type, value)) {
      return value;
    }
    long rest = value % tick;
    boolean away = 2 * Math.abs(rest) >= tick && Math.abs(value) < INFINITE_TIMESTAMP - tick;
    return value - rest + (away ? Long.signum(value) * tick : 0);
  }

  /** Returns whether a DATE or timestamp raw value is one of the two infinities. */
  public static boolean isInfinite(DataType type, long value) {
    return Math.abs(value) == infinity(type);
  }
}
