package dev.plimsoll.internal.jdbc;

import dev.plimsoll.internal.jdbc.base.SqlExceptions;
import java.sql.*;
import java.sql.Date;
import java.sql.SQLException;
import java.time.*;
import java.time.DateTimeException;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/**
 * Converts to and from {@code java.sql}'s dates and times. Those hold an instant, which stands for
 * its fields in a calendar's zone, or without a calendar in the JVM's.
 */
// Converting the legacy classes is the job here, and whole seconds are read apart from the nanos.
@SuppressWarnings({"JavaUtilDate", "JavaLocalDateTimeGetNano", "JavaLocalTimeGetNano"})
final class LegacyTimes {
  private static final int NANOS_PER_MILLI = 1_000_000;

  private static final long MILLIS_PER_DAY = 86_400_000;
  private static final int LAST_JULIAN_YEAR = 1582;

  /** The milliseconds of years up to this one fit a long. */
  private static final int FAR_YEAR = 100_000_000;

  private static final long NONE = Long.MIN_VALUE;

  private LegacyTimes() {}

  /** Fails on a leap day that only the Julian calendar has. */
  static LocalDateTime fields(java.util.Date time, @Nullable Calendar zone) throws SQLException {
    try {
      return fieldsOf(time, zone);
    } catch (DateTimeException _) {
      throw SqlExceptions.invalid("The Gregorian calendar has no " + time);
    }
  }

  private static LocalDateTime fieldsOf(java.util.Date time, @Nullable Calendar zone) {
    Calendar calendar = calendar(zone);
    calendar.setTime(time);
    int year = calendar.get(Calendar.YEAR);
    return LocalDateTime.of(
        calendar.get(Calendar.ERA) == GregorianCalendar.BC ? 1 - year : year,
        calendar.get(Calendar.MONTH) + 1,
        calendar.get(Calendar.DAY_OF_MONTH),
        calendar.get(Calendar.HOUR_OF_DAY),
        calendar.get(Calendar.MINUTE),
        calendar.get(Calendar.SECOND),
        time instanceof Timestamp stamp
            ? stamp.getNanos()
            : calendar.get(Calendar.MILLISECOND) * NANOS_PER_MILLI);
  }

  /** Returns null if no instant has these fields, as in the hour that summer time skips. */
  static @Nullable Timestamp timestamp(LocalDateTime time, @Nullable Calendar zone) {
    long millis = instant(time, zone);
    if (millis == NONE) {
      return null;
    }
    Timestamp stamp = new Timestamp(millis);
    stamp.setNanos(time.getNano());
    return stamp;
  }

  /** Returns the milliseconds at which a time's second starts, or {@link #NONE}. */
  private static long instant(LocalDateTime time, @Nullable Calendar zone) {
    if (time.getYear() > LAST_JULIAN_YEAR && time.getYear() < FAR_YEAR) {
      // A calendar is many times slower. Like one, this takes the later of a repeated hour.
      TimeZone rules = zone == null ? TimeZone.getDefault() : zone.getTimeZone();
      long local = 1000 * time.toEpochSecond(ZoneOffset.UTC);
      int offset = rules.getOffset(local + MILLIS_PER_DAY);
      if (rules.getOffset(local - offset) == offset) {
        return local - offset;
      }
    }
    long millis = millis(time, zone);
    return fieldsOf(new Date(millis), zone).equals(time.withNano(0)) ? millis : NONE;
  }

  /** Returns null for a day that the Julian and Gregorian calendars do not have. */
  static @Nullable Date date(LocalDate day, @Nullable Calendar zone) {
    long millis = instant(day.atStartOfDay(), zone);
    if (millis != NONE) {
      return new Date(millis);
    }
    // Summer time may skip midnight.
    Date date = new Date(millis(day.atStartOfDay(), zone));
    return fieldsOf(date, zone).toLocalDate().equals(day) ? date : null;
  }

  /** Returns null for a time with digits below the millisecond. */
  static @Nullable Time time(LocalTime time, @Nullable Calendar zone) {
    return time.getNano() % NANOS_PER_MILLI == 0
        ? new Time(millis(LocalDate.EPOCH.atTime(time), zone) + time.getNano() / NANOS_PER_MILLI)
        : null;
  }

  static ZoneId zone(@Nullable Calendar zone) {
    return zone == null ? ZoneId.systemDefault() : zone.getTimeZone().toZoneId();
  }

  private static long millis(LocalDateTime time, @Nullable Calendar zone) {
    Calendar calendar = calendar(zone);
    calendar.clear();
    calendar.set(
        time.getYear(),
        time.getMonthValue() - 1,
        time.getDayOfMonth(),
        time.getHour(),
        time.getMinute(),
        time.getSecond());
    return calendar.getTimeInMillis();
  }

  private static Calendar calendar(@Nullable Calendar zone) {
    return new GregorianCalendar(
        zone == null ? TimeZone.getDefault() : zone.getTimeZone(), Locale.ROOT);
  }
}
