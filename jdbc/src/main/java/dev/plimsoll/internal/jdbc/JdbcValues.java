package dev.plimsoll.internal.jdbc;

import dev.plimsoll.internal.api.JavaInput;
import dev.plimsoll.internal.api.JavaOutput;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.jdbc.base.SqlExceptions;
import dev.plimsoll.internal.text.ValueText;
import dev.plimsoll.internal.text.Zone;
import java.sql.*;
import java.sql.Date;
import java.time.*;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Converts between JDBC's classes and those of the Java API. */
final class JdbcValues {

  private JdbcValues() {}

  /** Returns the class that {@code getObject} gives. */
  static Class<?> classOf(DataType type) {
    return switch (JdbcType.of(type).code()) {
      case Types.DATE -> Date.class;
      case Types.TIMESTAMP -> Timestamp.class;
      case Types.ARRAY -> Array.class;
      case Types.STRUCT -> Struct.class;
      default -> JavaOutput.classOf(type);
    };
  }

  /**
   * Returns a value of the Java API as an object of {@link #classOf} its type. A TIME stays a
   * LocalTime, as Time drops digits, and so does any other value that JDBC's class cannot hold.
   */
  static @Nullable Object toJdbc(@Nullable Object value, DataType type) {
    return switch (value) {
      case LocalDate date -> Objects.requireNonNullElse(LegacyTimes.date(date, null), date);
      case LocalDateTime time ->
          Objects.requireNonNullElse(LegacyTimes.timestamp(time, null), time);
      case List<?> elements -> new JdbcArray(type, elements, elements);
      case Map<?, ?> members when type.id() == TypeId.STRUCT ->
          new JdbcStruct(type, members, members);
      case null, default -> value;
    };
  }

  /** Returns a parameter as the Java API takes it, safe from later changes to the original. */
  static @Nullable Object toParameter(@Nullable Object value, @Nullable Calendar zone)
      throws SQLException {
    if (value instanceof Double
        || value instanceof Long
        || value instanceof Integer
        || value instanceof String
        || value instanceof TemporalAccessor
        || value == null) {
      return value;
    }

    Object converted = toJava(value, zone);
    return converted instanceof Map<?, ?> || TimeParameters.isUndecided(converted)
        ? converted
        : SqlExceptions.translated(() -> JavaInput.value(converted));
  }

  /** Returns a value in the classes of the Java API, but for {@link TimeParameters}' own. */
  @SuppressWarnings("JavaUtilDate") // JDBC lists it.
  static @Nullable Object toJava(@Nullable Object value, @Nullable Calendar zone)
      throws SQLException {
    return switch (value) {
      case Date date ->
          TimeParameters.Undecided.ofDay(LegacyTimes.fields(date, zone).toLocalDate(), zone);
      case Time time -> LegacyTimes.fields(time, zone).toLocalTime();
      case java.util.Date time ->
          new TimeParameters.Undecided(LegacyTimes.fields(time, zone), time.toInstant());
      case Calendar calendar -> toJava(calendar.getTime(), calendar);
      case Blob blob ->
          blob.length() == 0 ? new byte[0] : blob.getBytes(1, Math.toIntExact(blob.length()));
      case Clob clob ->
          clob.length() == 0 ? "" : clob.getSubString(1, Math.toIntExact(clob.length()));
      case java.net.URL url -> url.toString();
      case JdbcArray array -> array.toParameter();
      case JdbcStruct struct -> typed(struct.given(), struct.type());
      case Array array -> toJava(array.getArray(), zone);
      case List<?> list -> toJava(list.toArray(), zone);
      case Object[] array -> {
        List<@Nullable Object> elements = new ArrayList<>(array.length);
        for (Object element : array) {
          elements.add(toJava(element, zone));
        }
        yield elements;
      }
      case Map<?, ?> map -> {
        Map<@Nullable Object, @Nullable Object> copy = new LinkedHashMap<>();
        for (Map.Entry<?, ?> entry : map.entrySet()) {
          copy.put(toJava(entry.getKey(), zone), toJava(entry.getValue(), zone));
        }
        yield copy;
      }
      case byte[] bytes -> bytes.clone();
      case null, default -> value;
    };
  }

  /** Returns what {@link #toJava} gave as a parameter of a named type. */
  static Object typed(Object value, DataType type) throws SQLException {
    return TimeParameters.isUndecided(value)
        ? new TimeParameters.Typed(value, type)
        : SqlExceptions.translated(() -> JavaInput.value(value, type));
  }

  /** Returns what {@link #toJava} gave as the Java API would, had it been stored in a type. */
  static @Nullable Object stored(@Nullable Object value, DataType type, Zone zone)
      throws SQLException {
    return SqlExceptions.<@Nullable Object>translated(
        () ->
            JavaOutput.of(
                JavaInput.value(TimeParameters.settle(value, type), type, zone).vector(), 0));
  }

  /** Returns what to pass on for a part of an array or a struct: an undecided time stays so. */
  static @Nullable Object passed(@Nullable Object given, @Nullable Object stored, DataType type)
      throws SQLException {
    return given != null && TimeParameters.isUndecided(given) ? typed(given, type) : stored;
  }

  static String text(Object value, DataType type) {
    return ValueText.format(JavaInput.value(value, type));
  }
}
