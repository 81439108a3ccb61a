package dev.plimsoll;

import dev.plimsoll.internal.columnar.Field;

/**
 * A column of a result or a table, or a member of a struct.
 *
 * @param name the name, in the letter case in which it was written
 * @param type the SQL type
 */
public record Column(String name, Type type) {
  static Column of(Field field) {
    return new Column(field.name(), new Type(field.type()));
  }
}
