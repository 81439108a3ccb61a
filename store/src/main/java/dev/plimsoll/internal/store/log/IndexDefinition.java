package dev.plimsoll.internal.store.log;

/** An index on the column with an id. Each fragment has its own part of it. */
public record IndexDefinition(long id, String name, IndexKind kind, int column) {}
