package dev.plimsoll.internal.sql;

import java.util.List;

/**
 * A statement, and where its text starts and ends in the script, without the semicolon.
 *
 * @param parameterNames folded, by number; none unless the parameters have names
 */
public record ParsedStatement(
    SqlStatement statement, int start, int end, int parameterCount, List<String> parameterNames) {}
