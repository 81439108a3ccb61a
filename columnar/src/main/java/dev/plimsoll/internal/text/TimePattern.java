package dev.plimsoll.internal.text;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.columnar.TypeId;
import java.nio.charset.StandardCharsets;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.Month;
import java.time.temporal.IsoFields;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A format of {@code strftime} and {@code strptime}, for one thread. Names are English. */
public final class TimePattern {
  private static final String LETTERS = "aAbBdfgGHIjmMnpSuUVwWyYzZ";
  private static final long NANOS_PER_SECOND = 1_000_000_000L;
  private static final List<String> MONTHS = titles(Month.values());
  private static final List<String> WEEKDAYS = titles(DayOfWeek.values());

  /**
   * A specifier's letter, or with the letter 0 one byte of literal text.
   *
   * @param digits the fewest that a number is written in
   */
  private record Part(char letter, int digits, char literal) {}

  private final String format;
  private final Part[] parts;
  private final boolean readsZone;
  private final TextScanner in = new TextScanner();
  private final TemporalParser temporal = new TemporalParser(in);

  /** What the text gave for each specifier, by its letter. */
  private final long[] fields = new long[128];

  private long raw;

  public TimePattern(String format) {
    this.format = format;
    List<Part> found = new ArrayList<>();
    compile(format, found);
    parts = found.toArray(Part[]::new);
    readsZone = has('z') || has('Z');
  }

  private void compile(String source, List<Part> parts) {
    byte[] text = source.getBytes(StandardCharsets.UTF_8);
    int at = 0;
    while (at < text.length) {
      char next = (char) text[at++];
      if (next != '%') {
        parts.add(new Part('\0', 0, next));
        continue;
      }
      boolean padded = at == text.length || text[at] != '-';
      at += padded ? 0 : 1;
      char letter = at < text.length ? (char) text[at++] : ' ';
      switch (letter) {
        case '%' -> parts.add(new Part('\0', 0, '%'));
        case 'c' -> compile("%F %T", parts);
        case 'F', 'x' -> compile("%Y-%m-%d", parts);
        case 'T', 'X' -> compile("%H:%M:%S", parts);
        case 'h' -> compile("%b", parts);
        default -> {
          if (LETTERS.indexOf(letter) < 0) {
            throw invalid("has a % that starts no known specifier");
          }
          parts.add(new Part(letter, padded ? width(letter) : 1, '\0'));
        }
      }
    }
  }

  private PlimsollException invalid(String problem) {
    return new PlimsollException(
        ErrorCode.INVALID_ARGUMENT, "The date format " + Names.quoteText(format) + " " + problem);
  }

  private static List<String> titles(Enum<?>[] constants) {
    return Arrays.stream(constants)
        .map(each -> each.name().charAt(0) + Names.fold(each.name().substring(1)))
        .toList();
  }

  /** Returns the timestamp type that holds all that the format reads. */
  public DataType type() {
    if (readsZone()) {
      return has('n') ? DataType.TIMESTAMPTZ_NS : DataType.TIMESTAMPTZ;
    }
    return has('n') ? DataType.TIMESTAMP_NS : DataType.TIMESTAMP;
  }

  /** Returns whether the format has a time of day. */
  public boolean hasClock() {
    return Arrays.stream(parts).anyMatch(part -> "HIMS".indexOf(part.letter) >= 0);
  }

  /** Returns the longest part of a day within which the text never changes. */
  public long resolutionNanos() {
    if (has('f') || has('g') || has('n')) {
      return 1;
    }
    return NANOS_PER_SECOND
        * (has('S') ? 1 : has('M') ? 60 : hasClock() || has('p') ? 3600 : 86_400);
  }

  private boolean has(char letter) {
    return Arrays.stream(parts).anyMatch(part -> part.letter == letter);
  }

  /** Appends a finite date or timestamp. An instant is written in the buffer's zone. */
  public void append(DataType type, long value, TextBuffer out) {
    int offset = type.isZoned() ? out.zone().offsetAt(type, value) : 0;
    long seconds = type.isTimestamp() ? Zone.wholeSeconds(type, value) + offset : 86_400 * value;
    long day = Math.floorDiv(seconds, 86_400);
    int second = (int) (seconds - 86_400 * day);
    int nanos = type.isTimestamp() ? Zone.nanosOfSecond(type, value) : 0;
    CivilDate date = out.dateOf(day);
    for (Part part : parts) {
      switch (part.letter) {
        case '\0' -> out.append(part.literal);
        case 'a', 'A' -> out.append(name(WEEKDAYS.get(Math.floorMod(day + 3, 7)), part));
        case 'b', 'B' -> out.append(name(MONTHS.get(date.month() - 1), part));
        case 'p' -> out.append(second < 12 * 3600 ? "AM" : "PM");
        case 'z' -> Zone.appendOffset(offset, out);
        case 'Z' -> out.append(type.isZoned() ? out.zone().toString() : "");
        default -> {
          int number = number(part.letter, day, date, second, nanos);
          if (number < 0) {
            out.appendLong(number);
          } else if (part.digits == 2) {
            out.appendPair(number);
          } else {
            out.appendUnsigned(number, part.digits);
          }
        }
      }
    }
  }

  private static String name(String full, Part part) {
    return Character.isUpperCase(part.letter) ? full : full.substring(0, 3);
  }

  private static int number(char letter, long day, CivilDate date, int second, int nanos) {
    return switch (letter) {
      case 'Y' -> date.year();
      case 'y' -> Math.abs(date.year() % 100);
      case 'm' -> date.month();
      case 'd' -> date.day();
      case 'H' -> second / 3600;
      case 'I' -> (second / 3600 + 11) % 12 + 1;
      case 'M' -> second / 60 % 60;
      case 'S' -> second % 60;
      case 'g' -> nanos / 1_000_000;
      case 'f' -> nanos / 1000;
      case 'n' -> nanos;
      default -> ordinal(letter, LocalDate.ofEpochDay(day));
    };
  }

  /** Returns a day's place in its week or its year. */
  private static int ordinal(char letter, LocalDate date) {
    int weekday = date.getDayOfWeek().getValue();
    return switch (letter) {
      case 'G' -> date.get(IsoFields.WEEK_BASED_YEAR);
      case 'j' -> date.getDayOfYear();
      case 'u' -> weekday;
      case 'w' -> weekday % 7;
      case 'U' -> (date.getDayOfYear() + 6 - weekday % 7) / 7;
      case 'W' -> (date.getDayOfYear() + 7 - weekday) / 7;
      default -> date.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
    };
  }

  private static int width(char letter) {
    return switch (letter) {
      case 'u', 'w' -> 1;
      case 'j', 'g' -> 3;
      case 'Y', 'G' -> 4;
      case 'f' -> 6;
      case 'n' -> 9;
      default -> 2;
    };
  }

  /** Returns the value that {@link #parse} last read. */
  public long raw() {
    return raw;
  }

  /** Returns whether the format reads a zone or an offset. */
  public boolean readsZone() {
    return readsZone;
  }

  /**
   * Reads a DATE or a timestamp, and returns whether the text has this format and the value fits.
   * An offset is always applied.
   */
  public boolean parse(DataType type, byte[] text, int offset, int length) {
    in.reset(text, offset, length);
    if (!TextScanner.isDigit(in.peek())
        && (in.restIs("infinity") || in.restIs("-infinity") || in.restIs("epoch"))) {
      boolean special = temporal.parse(type);
      raw = temporal.raw;
      return special;
    }
    Arrays.fill(fields, 'A', 'z' + 1, -1);
    int zoneStart = -1;
    int zoneEnd = -1;
    for (Part part : parts) {
      if (part.letter == 'z' || part.letter == 'Z') {
        int start = in.at;
        while (!in.atEnd()
            && (Character.isLetterOrDigit(in.peek()) || "+-:/_".indexOf(in.peek()) >= 0)) {
          in.at++;
        }
        if (part.letter == 'z' && !hasWholeFields(text, start, in.at)) {
          return false;
        }
        // An offset says more than a name.
        if (zoneStart < 0 || part.letter == 'z') {
          zoneStart = start;
          zoneEnd = in.at;
        }
      } else if (!read(part)) {
        return false;
      }
    }
    long year =
        field(
            'Y',
            fields['y'] < 0 ? field('G', 1900) : fields['y'] + (fields['y'] < 69 ? 2000 : 1900));
    long hour =
        fields['I'] < 0 && fields['p'] < 0
            ? field('H', 0)
            : field('I', field('H', 0)) % 12 + 12 * field('p', 0);
    boolean validTime =
        field('H', 0) < (fields['p'] < 0 ? 24 : 13)
            && fields['I'] != 0
            && fields['I'] <= 12
            && fields['M'] < 60
            && fields['S'] < 60;
    boolean validDay =
        fields['j'] != 0
            && (fields['j'] < 0 || fields['G'] < 0 || fields['Y'] >= 0)
            && fields['u'] != 0
            && fields['u'] <= 7
            && fields['w'] <= 6
            && fields['j'] <= 337 + CivilDate.monthLength(year, 2)
            && CivilDate.isValid(year, field('m', 1), field('d', 1));
    if (!in.atEnd() || !validTime || !validDay) {
      return false;
    }
    boolean byWeek = fields['d'] < 0 && (fields['U'] >= 0 || fields['W'] >= 0 || fields['V'] >= 0);
    if (byWeek && !hasValidWeek()) {
      return false;
    }
    long day =
        byWeek
            ? dayOfWeek(year)
            : fields['j'] > 0 && fields['d'] < 0
                ? CivilDate.epochDay(year, 1, 1) + fields['j'] - 1
                : CivilDate.epochDay(year, (int) field('m', 1), (int) field('d', 1));
    if (type.id() == TypeId.DATE) {
      raw = day;
      return true;
    }
    if (zoneStart >= 0) {
      in.reset(text, zoneStart, zoneEnd - zoneStart);
    }
    boolean parsed =
        temporal.finishTimestamp(
            type,
            day,
            (3600 * hour + 60 * field('M', 0) + field('S', 0)) * NANOS_PER_SECOND + field('n', 0),
            true);
    raw = temporal.raw;
    return parsed && (zoneStart < 0 || zoneEnd > zoneStart);
  }

  /** The hours, minutes and seconds of an offset have two digits each. */
  private static boolean hasWholeFields(byte[] text, int from, int to) {
    int digits = 0;
    for (int at = from; at < to && (text[at] != ':' || digits % 2 == 0); at++) {
      digits += TextScanner.isDigit(text[at]) ? 1 : 0;
    }
    return digits % 2 == 0;
  }

  /** There must be one kind of week, and ISO's weeks go with ISO's years. */
  private boolean hasValidWeek() {
    boolean iso = fields['V'] >= 0;
    return (fields['U'] >= 0 ? 1 : 0) + (fields['W'] >= 0 ? 1 : 0) + (iso ? 1 : 0) == 1
        && fields['j'] < 0
        && (iso ? fields['V'] > 0 && fields['Y'] < 0 && fields['y'] < 0 : fields['G'] < 0)
        && Math.max(fields['V'], Math.max(fields['U'], fields['W'])) <= 53;
  }

  /** Returns the day that a week's number and a weekday name, or else the week's first. */
  private long dayOfWeek(long year) {
    int firstWeekday = fields['U'] >= 0 ? 0 : 1;
    // The first week holds 4 January for ISO, and otherwise 7 January.
    long inFirst = CivilDate.epochDay(year, 1, fields['V'] >= 0 ? 4 : 7);
    long firstStart = inFirst - Math.floorMod(inFirst + 4 - firstWeekday, 7);
    long week = field('V', field('U', field('W', 1)));
    long weekday = field('u', field('w', field('a', firstWeekday)));
    return firstStart + 7 * (week - 1) + Math.floorMod(weekday - firstWeekday, 7);
  }

  private long field(char letter, long otherwise) {
    return fields[letter] < 0 ? otherwise : fields[letter];
  }

  private boolean read(Part part) {
    int start = in.at;
    char letter = part.letter;
    return switch (letter) {
      case '\0' -> readLiteral((byte) part.literal);
      case 'a', 'A' -> store('a', readName(WEEKDAYS, part));
      case 'b', 'B' -> store('m', readName(MONTHS, part));
      case 'p' -> store('p', in.take("am") ? 0 : in.take("pm") ? 1 : -1);
      case 'f', 'g', 'n' ->
          store('n', in.digits(width(letter)) * Decimals.power(9 - (in.at - start)));

      default -> store(letter, in.digits(width(letter)));
    };
  }

  private boolean store(char letter, long value) {
    fields[letter] = value;
    return value >= 0;
  }

  private boolean readLiteral(byte literal) {
    if (!TextScanner.isSpace(literal)) {
      return !in.atEnd() && in.text[in.at++] == literal;
    }
    in.skipSpaces();
    return true;
  }

  /** Returns which name comes next, counting from 1, or -1. */
  private int readName(List<String> names, Part part) {
    for (int i = 0; i < names.size(); i++) {
      if (in.take(Names.fold(name(names.get(i), part)))) {
        return i + 1;
      }
    }
    return -1;
  }
}
