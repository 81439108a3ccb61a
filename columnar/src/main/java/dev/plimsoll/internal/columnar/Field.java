package dev.plimsoll.internal.columnar;

import java.io.Serializable;

/** A named column of a source, or a member of a struct. */
public record Field(String name, DataType type) implements Serializable {}
