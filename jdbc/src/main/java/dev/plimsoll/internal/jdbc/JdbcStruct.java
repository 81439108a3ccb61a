package dev.plimsoll.internal.jdbc;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.jdbc.base.SqlExceptions;
import dev.plimsoll.internal.text.Zone;
import java.sql.*;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A struct, with members as the Java API gives them, and as a parameter passes them on. */
record JdbcStruct(DataType type, Map<?, ?> members, Map<?, ?> given) implements Struct {
  static JdbcStruct of(DataType type, @Nullable Object[] attributes, Zone zone)
      throws SQLException {
    if (type.id() != TypeId.STRUCT || type.fields().size() != attributes.length) {
      throw SqlExceptions.invalid(
          "The type " + type + " is not a STRUCT with " + attributes.length + " members");
    }
    Map<String, @Nullable Object> members = new LinkedHashMap<>();
    Map<String, @Nullable Object> given = new LinkedHashMap<>();
    for (int i = 0; i < attributes.length; i++) {
      Field field = type.fields().get(i);
      Object value = JdbcValues.toJava(attributes[i], null);
      members.put(field.name(), JdbcValues.stored(value, field.type(), zone));
      given.put(field.name(), JdbcValues.passed(value, members.get(field.name()), field.type()));
    }
    return new JdbcStruct(type, members, given);
  }

  @Override
  public String getSQLTypeName() {
    return type.toString();
  }

  @Override
  public @Nullable Object[] getAttributes() {
    @Nullable Object[] values = members.values().toArray();
    for (int i = 0; i < values.length; i++) {
      values[i] = JdbcValues.toJdbc(values[i], type.fields().get(i).type());
    }
    return values;
  }

  @Override
  public @Nullable Object[] getAttributes(Map<String, Class<?>> map) throws SQLException {
    SqlExceptions.refuseTypeMap(map);
    return getAttributes();
  }

  @Override
  public String toString() {
    return JdbcValues.text(members, type);
  }
}
