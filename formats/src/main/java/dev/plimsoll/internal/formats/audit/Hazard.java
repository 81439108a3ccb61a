package dev.plimsoll.internal.formats.audit;

import org.jspecify.annotations.Nullable;

/**
 * A way in which other engines can misread a column.
 *
 * @param detail what was found, and where
 * @param query one that counts rows, which they can get wrong
 * @param count its right answer
 * @param repair the statement that writes a copy without the hazard, if there is one
 */
public record Hazard(
    Kind kind, String column, String detail, String query, long count, @Nullable String repair) {
  /** The names, in lower case, are part of the JSON report. */
  public enum Kind {
    BOUNDS_HIDE_NAN,
    NAN_BOUND,
    WRONG_BOUNDS,
    WRONG_COUNT,
    DICTIONARY_NEGATIVE_ZERO,
    BLOOM_NEGATIVE_ZERO,
    MIXED_ZEROS
  }
}
