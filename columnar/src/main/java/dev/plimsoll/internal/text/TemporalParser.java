package dev.plimsoll.internal.text;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Int128;
import dev.plimsoll.internal.columnar.Interval;
import dev.plimsoll.internal.columnar.TypeId;
import java.nio.charset.StandardCharsets;

/** Reads dates, times and timestamps. */
final class TemporalParser {
  private static final long NANOS_PER_SECOND = 1_000_000_000L;
  private static final long SECONDS_PER_DAY = 86_400;
  private static final long MAX_SECONDS = Long.MAX_VALUE / 1_000_000 - SECONDS_PER_DAY;
  private static final long INVALID = Long.MIN_VALUE;

  private final TextScanner in;
  long raw;
  boolean hadZone;
  private long nanosOfDay;

  TemporalParser(TextScanner in) {
    this.in = in;
  }

  boolean parse(DataType type) {
    hadZone = false;
    nanosOfDay = 0;
    if (type.id() == TypeId.TIME) {
      nanosOfDay = timeOfDay();
      raw = nanosOfDay;
      return nanosOfDay >= 0 && in.atEnd();
    }
    boolean negative = in.take('-');
    if (!TextScanner.isDigit(in.peek())) {
      boolean infinite = in.restIs("infinity");
      raw = infinite ? (negative ? -1 : 1) * CivilDate.infinity(type) : 0;
      hadZone = !infinite;
      return infinite || (!negative && in.restIs("epoch"));
    }
    long day = epochDay(negative);
    if (type.id() == TypeId.DATE || day == INVALID) {
      raw = day;
      return day != INVALID && in.atEnd();
    }
    if (in.take('T') || in.take(' ')) {
      in.skipSpaces();
      nanosOfDay = timeOfDay();
    } else if (!in.atEnd()) {
      return false;
    }
    return finishTimestamp(type, day, nanosOfDay, type.isZoned());
  }

  /** Reads the zone, if any text is left, and makes the raw value of a day and a time. */
  boolean finishTimestamp(DataType type, long day, long time, boolean appliesOffset) {
    long seconds = day * SECONDS_PER_DAY + time / NANOS_PER_SECOND;
    long offset = in.atEnd() ? 0 : zoneOffset(seconds);
    if (time < 0 || offset == INVALID || !in.atEnd()) {
      return false;
    }
    long nanos = time % NANOS_PER_SECOND;
    long unit = type.unitsPerSecond();
    Int128 units =
        Int128.product(seconds - (appliesOffset ? offset : 0), unit)
            .plus(Int128.of(unit == NANOS_PER_SECOND ? nanos : nanos / 1000));
    raw = CivilDate.toTick(type, units.low());
    return units.fitsLong() && !CivilDate.isInfinite(type, raw);
  }

  int fractionDigits() {
    int digits = 9;
    for (long rest = nanosOfDay; digits > 0 && rest % 10 == 0; rest /= 10) {
      digits--;
    }
    return digits;
  }

  private long epochDay(boolean negative) {
    int start = in.at;
    long year = in.digits(7);
    // In 01/02/03 nothing says which number is the year.
    boolean isYear = in.at - start > 2;
    char separator = (char) in.peek();
    if (!isYear || !(in.take('-') || in.take('/'))) {
      return INVALID;
    }
    long month = in.digits(2);
    long day = in.take(separator) ? in.digits(2) : -1;
    if (negative) {
      year = -year;
    } else if (year > 0 && in.end - in.at > 1 && in.text[in.at + 1] == '(' && in.take(" (bc)")) {
      year = 1 - year;
    }
    return CivilDate.isValid(year, month, day)
        ? CivilDate.epochDay(year, (int) month, (int) day)
        : INVALID;
  }

  private long timeOfDay() {
    long hours = in.digits(2);
    long rest = hours >= 0 && in.take(':') ? minutesAndSeconds(in) : -1;
    long nanos = hours * 3600 * NANOS_PER_SECOND + rest;
    return rest >= 0 && nanos <= Interval.NANOS_PER_DAY ? nanos : -1;
  }

  /** Reads {@code MM[:SS[.fraction]]} as nanoseconds, or returns -1. */
  static long minutesAndSeconds(TextScanner in) {
    long minutes = in.digits(2);
    boolean hasSeconds = in.take(':');
    long seconds = hasSeconds ? in.digits(2) : 0;
    if (minutes < 0 || minutes > 59 || seconds < 0 || seconds > 59) {
      return -1;
    }
    return (60 * minutes + seconds) * NANOS_PER_SECOND
        + (hasSeconds && in.take('.') ? billionths(in) : 0);
  }

  /** Reads the digits after a point, dropping those past the ninth. */
  static long billionths(TextScanner in) {
    int start = in.at;
    long fraction = Math.max(0, in.digits(9)) * Decimals.power(9 - (in.at - start));
    in.skipDigits();
    return fraction;
  }

  /**
   * Reads {@code Z}, {@code +HH[:MM[:SS]]}, {@code +HHMM} or a zone's name, as seconds ahead of
   * UTC.
   */
  private long zoneOffset(long localSeconds) {
    hadZone = true;
    in.skipSpaces();
    if (in.restIs("z") || in.restIs("utc") || in.restIs("gmt")) {
      in.at = in.end;
      return 0;
    }
    if (in.peek() != '+' && in.peek() != '-') {
      String name = new String(in.text, in.at, in.end - in.at, StandardCharsets.UTF_8);
      in.at = in.end;
      Zone zone = Zone.find(name);
      long micros = Math.clamp(localSeconds, -MAX_SECONDS, MAX_SECONDS) * 1_000_000;
      return zone == null
          ? INVALID
          : (micros - zone.toInstant(DataType.TIMESTAMP, micros)) / 1_000_000;
    }

    boolean behind = in.takeMinus();
    long hours = in.digits(2);
    long minutes = in.take(':') || !in.atEnd() ? in.digits(2) : 0;
    long seconds = in.take(':') ? in.digits(2) : 0;
    if (hours < 0 || hours > 23 || minutes < 0 || minutes > 59 || seconds < 0 || seconds > 59) {
      return INVALID;
    }
    return (behind ? -1 : 1) * (3600 * hours + 60 * minutes + seconds);
  }
}
