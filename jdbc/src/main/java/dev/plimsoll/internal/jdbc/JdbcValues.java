package dev.plimsoll.internal.jdbc;

import dev.plimsoll.Type;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** Converts between JDBC's classes and those of the Java API. */
final class JdbcValues {
  private JdbcValues() {}

  /** Returns the class that {@code getObject} gives. */
  static Class<?> classOf(Type type) {
    return switch (JdbcType.of(type).code()) {
      case Types.DATE -> Date.class;
      case Types.TIME -> LocalTime.class;
      case Types.TIMESTAMP -> Timestamp.class;
      default -> type.javaClass();
    };
  }

  /**
   * Returns a value of the Java API as an object of {@link #classOf} its type. A TIME stays a
   * LocalTime, as Time drops digits.
   */
  static Object toJdbc(Object value, Type type) {
    return switch (value) {
      case LocalDate date -> Date.valueOf(date);
      case LocalDateTime time -> Timestamp.valueOf(time);
      default -> value;
    };
  }

  /** Returns a parameter as the Java API takes it, safe from later changes to the original. */
  static @Nullable Object toJava(@Nullable Object value) throws SQLException {
    return switch (value) {
      case Timestamp time -> time.toLocalDateTime();
      case Date date -> date.toLocalDate();
      case Time time ->
          Instant.ofEpochMilli(time.getTime()).atZone(ZoneId.systemDefault()).toLocalTime();
      case byte[] bytes -> bytes.clone();
      case null, default -> value;
    };
  }
}
