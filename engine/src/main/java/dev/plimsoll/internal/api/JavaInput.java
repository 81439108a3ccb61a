package dev.plimsoll.internal.api;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Int128;
import dev.plimsoll.internal.columnar.Interval;
import dev.plimsoll.internal.columnar.ListVector;
import dev.plimsoll.internal.columnar.Span;
import dev.plimsoll.internal.columnar.StructVector;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.function.Argument;
import dev.plimsoll.internal.function.ScalarFunction;
import dev.plimsoll.internal.function.cast.Casts;
import dev.plimsoll.internal.function.nested.StructFunction;
import dev.plimsoll.internal.text.CivilDate;
import dev.plimsoll.internal.text.Zone;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Java objects as values, each in the type that holds it exactly. */
public final class JavaInput {
  private static final int NANOS_PER_MICRO = 1000;

  private JavaInput() {}

  public static Value value(@Nullable Object object) {
    try {
      return convert(object);
    } catch (ArithmeticException cause) {
      throw new PlimsollException(
          ErrorCode.OUT_OF_RANGE,
          "The value " + object + " is out of range for its SQL type",
          cause);
    }
  }

  /** Returns an object cast to a type, with local times in UTC. */
  public static Value value(@Nullable Object object, DataType type) {
    return value(object, type, Zone.UTC);
  }

  /** Returns an object cast to a type, as INSERT would cast it in a session with this zone. */
  public static Value value(@Nullable Object object, DataType type, Zone zone) {
    Value value =
        type.id() == TypeId.MAP && object instanceof Map<?, ?> entries
            ? map(entries)
            : value(object);
    return value.type().equals(type) ? value : Casts.apply(value, type, false, zone);
  }

  public static List<Value> values(@Nullable Object[] objects) {
    List<Value> values = new ArrayList<>(objects.length);
    for (Object object : objects) {
      values.add(value(object));
    }
    return values;
  }

  /** Refuses half a surrogate pair, which UTF-8 would turn into a question mark. */
  static String wellFormed(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))
          && Character.isBmpCodePoint(text.codePointAt(i++))) {
        throw new PlimsollException(
            ErrorCode.CONVERSION,
            "A string holds half of a surrogate pair at index "
                + (i - 1)
                + ", so it is not Unicode text");
      }
    }
    return text;
  }

  @SuppressWarnings("JavaPeriodGetDays") // Its months are read too.
  private static Value convert(@Nullable Object object) {
    return switch (object) {
      case null -> Value.ofNull(DataType.NULL);
      case Double number -> Value.of(number.doubleValue());
      case Long number -> Value.of(number.longValue());
      case Integer number -> Value.ofRaw(DataType.INTEGER, number);
      case String text -> Value.of(wellFormed(text));
      case Value value -> value;
      case Float number -> Value.ofRaw(DataType.FLOAT, FixedWidthVector.rawOf(number));
      case Boolean flag -> Value.of(flag.booleanValue());
      case Short number -> Value.ofRaw(DataType.SMALLINT, number);
      case Byte number -> Value.ofRaw(DataType.TINYINT, number);
      case Character _, UUID _ -> convert(object.toString());
      case byte[] bytes -> Value.ofBytes(DataType.BLOB, bytes);
      case BigDecimal number -> decimal(number);
      case BigInteger number -> decimal(new BigDecimal(number));
      case LocalDate date when date.equals(LocalDate.MAX) || date.equals(LocalDate.MIN) ->
          infinity(DataType.DATE, date.getYear());
      case LocalDateTime time
          when time.equals(LocalDateTime.MAX) || time.equals(LocalDateTime.MIN) ->
          infinity(DataType.TIMESTAMP, time.getYear());
      case OffsetDateTime time
          when time.equals(OffsetDateTime.MAX) || time.equals(OffsetDateTime.MIN) ->
          infinity(DataType.TIMESTAMPTZ, time.getYear());
      case LocalDate date -> Value.ofRaw(DataType.DATE, (long) Math.toIntExact(date.toEpochDay()));
      case LocalTime time -> Value.ofRaw(DataType.TIME, time.toNanoOfDay());
      case LocalDateTime time ->
          timestamp(time.toInstant(ZoneOffset.UTC), DataType.TIMESTAMP, DataType.TIMESTAMP_NS);
      case Instant time -> timestamp(time, DataType.TIMESTAMPTZ, DataType.TIMESTAMPTZ_NS);
      case OffsetDateTime time -> convert(time.toInstant());
      case ZonedDateTime time -> convert(time.toInstant());
      case Duration time -> interval(0, 0, time.toNanos());
      case Period period -> interval(Math.toIntExact(period.toTotalMonths()), period.getDays(), 0);
      case List<?> list -> list(list.toArray());
      case Map<?, ?> members ->
          !members.isEmpty() && members.keySet().stream().allMatch(String.class::isInstance)
              ? struct(members)
              : map(members);
      default -> {
        if (object.getClass() == PublicTypes.INSTANCE.intervalClass()) {
          yield Value.ofWide(
              DataType.INTERVAL, ((Interval) PublicTypes.INSTANCE.unwrap(object)).pack());
        }
        if (!object.getClass().isArray()) {
          throw new PlimsollException(
              ErrorCode.TYPE_MISMATCH, "There is no SQL type for a " + object.getClass().getName());
        }
        yield list(object);
      }
    };
  }

  private static Value decimal(BigDecimal given) {
    BigDecimal number =
        given.scale() > DataType.MAX_DECIMAL_DIGITS
                || given.precision() > DataType.MAX_DECIMAL_DIGITS
            ? given.stripTrailingZeros()
            : given;
    int scale = Math.max(0, number.scale());
    long digits = Math.max(0, (long) number.precision() - number.scale()) + scale;
    if (digits > DataType.MAX_DECIMAL_DIGITS) {
      throw new ArithmeticException();
    }
    // Two precisions only, so that a prepared statement keeps its plan from value to value.
    int precision =
        digits <= DataType.MAX_LONG_DIGITS ? DataType.MAX_LONG_DIGITS : DataType.MAX_DECIMAL_DIGITS;
    return Value.ofWide(
        DataType.decimal(precision, scale),
        Int128.of(number.setScale(scale, RoundingMode.UNNECESSARY).unscaledValue()));
  }

  private static Value timestamp(Instant time, DataType micros, DataType nanos) {
    boolean fitsMicros = time.getNano() % NANOS_PER_MICRO == 0;
    DataType type = fitsMicros ? micros : nanos;
    Int128 units =
        Int128.product(time.getEpochSecond(), type.unitsPerSecond())
            .plus(Int128.of(time.getNano() / (fitsMicros ? NANOS_PER_MICRO : 1)));
    if (!units.fitsLong()) {
      throw new ArithmeticException();
    }
    return Value.ofRaw(type, units.low());
  }

  private static Value interval(int months, int days, long nanos) {
    return Value.ofWide(DataType.INTERVAL, new Interval(months, days, nanos).pack());
  }

  private static Value list(Object array) {
    Vector elements = JavaArrays.vector(array);
    return Value.of(
        new ListVector(
            DataType.list(elements.type()),
            1,
            null,
            new long[] {Span.of(0, elements.size())},
            elements),
        0);
  }

  private static Value struct(Map<?, ?> members) {
    List<Field> fields = new ArrayList<>();
    List<Vector> vectors = new ArrayList<>();
    members.forEach(
        (name, member) -> {
          vectors.add(value(member).vector());
          fields.add(new Field(String.valueOf(name), vectors.getLast().type()));
        });
    return Value.of(new StructVector(DataType.struct(fields), 1, null, vectors), 0);
  }

  private static Value infinity(DataType type, int sign) {
    return Value.ofRaw(type, Integer.signum(sign) * CivilDate.infinity(type));
  }

  /** Goes through SQL's own function, which refuses NULL and repeated keys. */
  private static Value map(Map<?, ?> entries) {
    Value keys = list(entries.keySet().toArray());
    Value values = list(entries.values().toArray());
    ScalarFunction map =
        StructFunction.MAP.resolve(List.of(Argument.of(keys.type()), Argument.of(values.type())));
    return Value.of(
        map.bodies()
            .get()
            .apply(
                new Vector[] {keys.vector(), values.vector()},
                1,
                new long[] {1},
                Workspace.unpooled()),
        0);
  }
}
