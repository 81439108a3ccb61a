package dev.plimsoll.internal.store.log;

import dev.plimsoll.internal.columnar.DataType;

/** A column under the id by which fragments know it. A table never uses an id twice. */
public record StoredColumn(int id, ColumnDefinition definition) {
  public String name() {
    return definition.name();
  }

  public DataType type() {
    return definition.type();
  }
}
