package dev.plimsoll.internal.text;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Names;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A time zone of the JDK's database, as a table that converts raw timestamps between instants and
 * local times. An infinity stays as it is, and a result out of range throws {@link
 * ArithmeticException}.
 */
public final class Zone {
  /** Its table is empty, so a session in UTC never loads the database. */
  public static final Zone UTC =
      new Zone("UTC", new long[] {Long.MIN_VALUE, Long.MAX_VALUE}, new int[2]);

  private static final ScopedValue<Zone> CURRENT = ScopedValue.newInstance();
  private static final Map<String, Zone> BY_NAME = new ConcurrentHashMap<>();

  /** From 2100 on, every zone repeats with the calendar, each 400 years. */
  private static final long CYCLE_START = 4_102_444_800L;

  private static final long CYCLE = 146_097 * 86_400L;

  /** The index has an entry for each 48 days. */
  private static final int INDEX_SHIFT = 22;

  private static final int MAX_OFFSET = 18 * 3600;

  private final String name;

  /** The seconds since 1970 from which each offset holds, between two sentinels. */
  private final long[] starts;

  private final int[] offsets;
  private final long first;
  private final short[] index;

  private Zone(String name, long[] starts, int[] offsets) {
    this.name = name;
    this.starts = starts;
    this.offsets = offsets;
    first = starts.length > 2 ? starts[1] - 1 : 0;
    index =
        new short
            [starts.length > 2
                ? (int) ((starts[starts.length - 2] - first) >> INDEX_SHIFT) + 1
                : 1];
    short period = 0;
    for (int i = 0; i < index.length; i++) {
      while (starts[period + 1] <= first + ((long) i << INDEX_SHIFT)) {
        period++;
      }
      index[i] = period;
    }
  }

  /** Returns the zone of the statement that this thread is binding, or else UTC. */
  public static Zone current() {
    return CURRENT.orElse(UTC);
  }

  /** Binds something in this zone. What is bound keeps the zone, to run on any thread. */
  public <T> T binding(Supplier<T> work) {
    return ScopedValue.where(CURRENT, this).call(work::get);
  }

  /** Returns the zone of a name in any letter case, or throws. */
  public static Zone named(String name) {
    Zone zone = find(name);
    if (zone == null) {
      throw new PlimsollException(
          ErrorCode.INVALID_ARGUMENT,
          "There is no time zone "
              + Names.quoteText(name)
              + ": write a name such as 'Europe/Berlin', or an offset such as 'UTC+05:30'");
    }
    return zone;
  }

  static @Nullable Zone find(String name) {
    return name.equalsIgnoreCase("UTC")
        ? UTC
        : BY_NAME.computeIfAbsent(Names.fold(name), Zone::load);
  }

  private static @Nullable Zone load(String name) {
    if (name.matches("(utc|gmt)[+-]\\d\\d?(:?\\d\\d)?")) {
      try {
        ZoneId fixed = ZoneId.of(name.toUpperCase(Locale.ROOT));
        return of(fixed.getId(), fixed.getRules());
      } catch (DateTimeException _) {
        return null;
      }
    }
    return Stream.concat(ZoneId.getAvailableZoneIds().stream(), ZoneId.SHORT_IDS.keySet().stream())
        .filter(name::equalsIgnoreCase)
        .findFirst()
        .map(id -> of(id, ZoneId.of(id, ZoneId.SHORT_IDS).getRules()))
        .orElse(null);
  }

  private static Zone of(String name, ZoneRules rules) {
    Instant dawn = Instant.ofEpochSecond(-CYCLE);
    List<ZoneOffsetTransition> changes = new ArrayList<>();
    for (ZoneOffsetTransition change = rules.nextTransition(dawn);
        change != null && change.toEpochSecond() < CYCLE_START + CYCLE;
        change = rules.nextTransition(change.getInstant())) {
      changes.add(change);
    }
    long[] starts = new long[changes.size() + 2];
    int[] offsets = new int[starts.length];
    starts[0] = Long.MIN_VALUE;
    offsets[0] = rules.getOffset(dawn).getTotalSeconds();
    for (int i = 0; i < changes.size(); i++) {
      starts[i + 1] = changes.get(i).toEpochSecond();
      offsets[i + 1] = changes.get(i).getOffsetAfter().getTotalSeconds();
    }
    starts[starts.length - 1] = Long.MAX_VALUE;
    return new Zone(name, starts, offsets);
  }

  public boolean isUtc() {
    return name.equals("UTC");
  }

  /** Returns the seconds by which local time is ahead of UTC at an instant. */
  public int offsetAt(DataType type, long instant) {
    if (starts.length == 2) {
      return offsets[0];
    }
    long second = second(type, instant);
    int period = periodNear(second);
    while (starts[period + 1] <= second) {
      period++;
    }
    return offsets[period];
  }

  public long toLocal(DataType type, long instant) {
    return shifted(type, instant, offsetAt(type, instant));
  }

  /**
   * Returns the instant of a local time. One that the clock showed twice is the later, and one that
   * it skipped moves ahead by the gap.
   */
  public long toInstant(DataType type, long local) {
    long second = second(type, local);
    int period = periodNear(second - MAX_OFFSET);
    while (starts[period + 1] + offsets[period + 1] <= second) {
      period++;
    }
    return shifted(type, local, -offsets[period]);
  }

  /** Returns the local day of a finite instant, counted from 1970. It never overflows. */
  public long localDay(DataType type, long instant) {
    return Math.floorDiv(wholeSeconds(type, instant) + offsetAt(type, instant), 86_400);
  }

  public long localNanosOfDay(DataType type, long instant) {
    return Math.floorMod(wholeSeconds(type, instant) + offsetAt(type, instant), 86_400)
            * 1_000_000_000L
        + nanosOfSecond(type, instant);
  }

  /**
   * Returns a distance in a type's units from which on two values keep their order, when both are
   * converted, truncated or moved by days.
   */
  public long slack(DataType type) {
    IntSummaryStatistics all = Arrays.stream(offsets, 0, offsets.length - 1).summaryStatistics();
    return starts.length == 2
        ? 0
        : (2L * (all.getMax() - all.getMin()) + 3600) * type.unitsPerSecond();
  }

  /** Appends an offset as {@code +HH}, with minutes and seconds if it has any. */
  static void appendOffset(int offset, TextBuffer out) {
    int seconds = Math.abs(offset);
    out.append(offset < 0 ? '-' : '+').appendPair(seconds / 3600);
    if (seconds % 3600 != 0) {
      out.append(':').appendPair(seconds / 60 % 60);
    }
    if (seconds % 60 != 0) {
      out.append(':').appendPair(seconds % 60);
    }
  }

  private int periodNear(long second) {
    return index[(int) Math.min(Math.max(0, (second - first) >> INDEX_SHIFT), index.length - 1)];
  }

  /** Returns the second that stands for a raw value in the table. */
  private static long second(DataType type, long raw) {
    long second = wholeSeconds(type, raw);
    return second < CYCLE_START + CYCLE ? second : CYCLE_START + (second - CYCLE_START) % CYCLE;
  }

  /** Each divisor is a constant, which compiles to a multiplication. */
  static long wholeSeconds(DataType type, long raw) {
    return type.unitsPerSecond() == 1_000_000
        ? Math.floorDiv(raw, 1_000_000)
        : Math.floorDiv(raw, 1_000_000_000);
  }

  static int nanosOfSecond(DataType type, long raw) {
    return type.unitsPerSecond() == 1_000_000
        ? 1000 * Math.floorMod(raw, 1_000_000)
        : Math.floorMod(raw, 1_000_000_000);
  }

  private static long shifted(DataType type, long raw, int seconds) {
    if (Math.abs(raw) == CivilDate.INFINITE_TIMESTAMP || seconds == 0) {
      return raw;
    }
    long moved = Math.addExact(raw, seconds * type.unitsPerSecond());
    if (Math.absExact(moved) == CivilDate.INFINITE_TIMESTAMP) {
      throw new ArithmeticException();
    }
    return moved;
  }

  @Override
  public String toString() {
    return name;
  }
}
