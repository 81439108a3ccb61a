package dev.plimsoll.internal.columnar;

/** A named column of a source, or a member of a struct. */
public record Field(String name, DataType type) {}
