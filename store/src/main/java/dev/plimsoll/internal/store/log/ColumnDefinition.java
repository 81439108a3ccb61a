package dev.plimsoll.internal.store.log;

import dev.plimsoll.internal.columnar.DataType;

/** A column as it is declared. */
public record ColumnDefinition(String name, DataType type, boolean notNull, boolean nanAsNull) {}
