package dev.plimsoll.internal.jdbc;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.jdbc.base.SqlExceptions;
import dev.plimsoll.internal.text.Zone;
import java.sql.*;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A list, with elements as the Java API gives them. */
final class JdbcArray implements Array {
  private final DataType type;
  private final List<?> elements;
  private final List<?> given;
  private boolean freed;

  /** Takes the elements, and the same as a parameter passes them on. */
  JdbcArray(DataType type, List<?> elements, List<?> given) {
    this.type = type;
    this.elements = elements;
    this.given = given;
  }

  static JdbcArray of(DataType element, @Nullable Object[] objects, Zone zone) throws SQLException {
    List<@Nullable Object> elements = new ArrayList<>();
    List<@Nullable Object> given = new ArrayList<>();
    for (Object object : objects) {
      Object value = JdbcValues.toJava(object, null);
      elements.add(JdbcValues.stored(value, element, zone));
      given.add(JdbcValues.passed(value, elements.getLast(), element));
    }
    return new JdbcArray(DataType.list(element), elements, given);
  }

  /** Returns the list as a parameter. */
  Object toParameter() throws SQLException {
    checkOpen();
    return JdbcValues.typed(given, type);
  }

  @Override
  public String getBaseTypeName() throws SQLException {
    checkOpen();
    return type.element().toString();
  }

  @Override
  public int getBaseType() throws SQLException {
    checkOpen();
    return JdbcType.of(type.element()).code();
  }

  @Override
  public Object getArray() throws SQLException {
    return getArray(1, elements.size());
  }

  @Override
  public Object getArray(Map<String, Class<?>> map) throws SQLException {
    SqlExceptions.refuseTypeMap(map);
    return getArray();
  }

  @Override
  public Object getArray(long position, int count) throws SQLException {
    @Nullable Object[] values =
        slice(position, count).stream()
            .map(element -> JdbcValues.toJdbc(element, type.element()))
            .toArray();
    Class<?> component = JdbcValues.classOf(type.element());
    return Arrays.stream(values).allMatch(value -> value == null || component.isInstance(value))
        ? Arrays.copyOf(values, values.length, component.arrayType().asSubclass(Object[].class))
        : values;
  }

  @Override
  public Object getArray(long position, int count, Map<String, Class<?>> map) throws SQLException {
    SqlExceptions.refuseTypeMap(map);
    return getArray(position, count);
  }

  @Override
  public ResultSet getResultSet() throws SQLException {
    return getResultSet(1, elements.size());
  }

  @Override
  public ResultSet getResultSet(Map<String, Class<?>> map) throws SQLException {
    SqlExceptions.refuseTypeMap(map);
    return getResultSet();
  }

  @Override
  public ResultSet getResultSet(long position, int count) throws SQLException {
    Listing listing =
        new Listing(
            List.of(new Field("INDEX", DataType.BIGINT), new Field("VALUE", type.element())));
    long next = position;
    for (Object element : slice(position, count)) {
      listing.add(next++, element);
    }
    return listing.toResultSet();
  }

  @Override
  public ResultSet getResultSet(long position, int count, Map<String, Class<?>> map)
      throws SQLException {
    SqlExceptions.refuseTypeMap(map);
    return getResultSet(position, count);
  }

  @Override
  public void free() {
    freed = true;
  }

  @Override
  public String toString() {
    return JdbcValues.text(elements, type);
  }

  private List<?> slice(long position, int count) throws SQLException {
    checkOpen();
    if (position < 1 || position > elements.size() + 1L || count < 0) {
      throw SqlExceptions.invalid(
          "An array of "
              + elements.size()
              + " has no "
              + count
              + " elements from position "
              + position);
    }
    return elements.subList(
        (int) position - 1, (int) Math.min(elements.size(), position - 1 + count));
  }

  private void checkOpen() throws SQLException {
    if (freed) {
      throw SqlExceptions.outOfTurn("The array has been freed");
    }
  }
}
