package dev.plimsoll.internal.store.log;

/** A view or a rule, as the text of its query. */
public record StoredQuery(String name, boolean isRule, String sql) implements Relation {}
