package dev.plimsoll.internal.api;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.columnar.Int128;
import dev.plimsoll.internal.columnar.Interval;
import dev.plimsoll.internal.columnar.LaneVector;
import dev.plimsoll.internal.columnar.ListVector;
import dev.plimsoll.internal.columnar.Span;
import dev.plimsoll.internal.columnar.StructVector;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.function.Casts;
import dev.plimsoll.internal.function.Coercions;
import dev.plimsoll.kernels.LaneFormat;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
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
import java.util.stream.IntStream;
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

  @SuppressWarnings("JavaPeriodGetDays") // Its months are read too.
  private static Value convert(@Nullable Object object) {
    return switch (object) {
      case null -> Value.ofNull(DataType.NULL);
      case Double number -> Value.of(number.doubleValue());
      case Long number -> Value.of(number.longValue());
      case Integer number -> Value.ofLane(DataType.INTEGER, number);
      case String text -> Value.of(text);
      case Float number -> Value.ofLane(DataType.FLOAT, lane(number));
      case Boolean flag -> Value.of(flag.booleanValue());
      case Short number -> Value.ofLane(DataType.SMALLINT, number);
      case Byte number -> Value.ofLane(DataType.TINYINT, number);
      case Character _, UUID _ -> Value.of(object.toString());
      case byte[] bytes -> Value.ofBytes(DataType.BLOB, bytes);
      case BigDecimal number -> decimal(number);
      case BigInteger number -> decimal(new BigDecimal(number));
      case LocalDate date -> Value.ofLane(DataType.DATE, (long) Math.toIntExact(date.toEpochDay()));
      case LocalTime time -> Value.ofLane(DataType.TIME, time.toNanoOfDay());
      case LocalDateTime time ->
          timestamp(time.toInstant(ZoneOffset.UTC), DataType.TIMESTAMP, DataType.TIMESTAMP_NS);
      case Instant time -> timestamp(time, DataType.TIMESTAMPTZ, DataType.TIMESTAMPTZ_NS);
      case OffsetDateTime time -> convert(time.toInstant());
      case ZonedDateTime time -> convert(time.toInstant());
      case Duration time -> interval(0, 0, time.toNanos());
      case Period period -> interval(Math.toIntExact(period.toTotalMonths()), period.getDays(), 0);
      case dev.plimsoll.Interval interval ->
          interval(interval.months(), interval.days(), interval.nanos());
      case List<?> list -> list(list.toArray());
      case Map<?, ?> members -> struct(members);
      default -> {
        if (!object.getClass().isArray()) {
          throw new PlimsollException(
              ErrorCode.TYPE_MISMATCH, "There is no SQL type for a " + object.getClass().getName());
        }
        yield list(object);
      }
    };
  }

  /**
   * Returns the type of the elements of an array of primitives or strings, or null for any other
   * array.
   */
  static @Nullable DataType plainType(Object array) {
    return switch (array) {
      case double[] _ -> DataType.DOUBLE;
      case float[] _ -> DataType.FLOAT;
      case long[] _ -> DataType.BIGINT;
      case int[] _ -> DataType.INTEGER;
      case short[] _ -> DataType.SMALLINT;
      case byte[] _ -> DataType.TINYINT;
      case boolean[] _ -> DataType.BOOLEAN;
      case String[] _ -> DataType.VARCHAR;
      default -> null;
    };
  }

  /** Returns a run of an array that has a {@link #plainType}. */
  static Vector slice(Object array, DataType type, int from, int count, Workspace workspace) {
    if (array instanceof String[] strings) {
      VectorBuilder out = new VectorBuilder(type, count);
      for (int i = from; i < from + count; i++) {
        if (strings[i] == null) {
          out.appendNull();
        } else {
          out.appendString(strings[i]);
        }
      }
      return out.build();
    }
    long[] lanes = workspace.longs(count);
    if (array instanceof boolean[] flags) {
      for (int i = 0; i < count; i++) {
        lanes[i] = flags[from + i] ? 1 : 0;
      }
    } else {
      LaneFormat format =
          array instanceof double[]
              ? LaneFormat.FLOAT64
              : array instanceof float[]
                  ? LaneFormat.FLOAT32
                  : LaneFormat.valueOf("INT" + type.integerBits());
      format.widen(segment(array), (long) from * format.bytes(), lanes, 0, count);
    }
    return new LaneVector(type, count, null, lanes);
  }

  private static MemorySegment segment(Object array) {
    return switch (array) {
      case double[] values -> MemorySegment.ofArray(values);
      case float[] values -> MemorySegment.ofArray(values);
      case long[] values -> MemorySegment.ofArray(values);
      case int[] values -> MemorySegment.ofArray(values);
      case short[] values -> MemorySegment.ofArray(values);
      default -> MemorySegment.ofArray((byte[]) array);
    };
  }

  /** Returns all of an array, in the one type that holds its elements. */
  static Vector vector(Object array) {
    DataType type = plainType(array);
    if (type != null) {
      return slice(array, type, 0, Array.getLength(array), Workspace.unpooled());
    }
    List<Value> values =
        IntStream.range(0, Array.getLength(array))
            .mapToObj(i -> value(Array.get(array, i)))
            .toList();
    type = DataType.NULL;
    for (Value value : values) {
      DataType common = type.equals(value.type()) ? type : Coercions.commonType(type, value.type());
      if (common == null) {
        throw new PlimsollException(
            ErrorCode.TYPE_MISMATCH,
            "One array holds both " + type + " and " + value.type() + " values");
      }
      type = common;
    }
    VectorBuilder out = new VectorBuilder(type, values.size());
    for (Value value : values) {
      out.append((value.type().equals(type) ? value : Casts.apply(value, type)).vector(), 0);
    }
    return out.build();
  }

  private static long lane(float value) {
    return LaneFormat.FLOAT32.widen(Integer.toUnsignedLong(Float.floatToRawIntBits(value)));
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
        digits <= DataType.MAX_LANE_DIGITS ? DataType.MAX_LANE_DIGITS : DataType.MAX_DECIMAL_DIGITS;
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
    return Value.ofLane(type, units.low());
  }

  private static Value interval(int months, int days, long nanos) {
    return Value.ofWide(DataType.INTERVAL, new Interval(months, days, nanos).pack());
  }

  private static Value list(Object array) {
    Vector elements = vector(array);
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
}
