package dev.plimsoll.internal.plan;

import dev.plimsoll.internal.columnar.Value;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a LIMIT and an OFFSET keep, by their numbers from 1.
 *
 * @param last the greatest long if there is no limit
 */
public record RowRange(long skipped, long last) {
  public static final RowRange FIRST = new RowRange(0, 1);

  /** Returns null unless both counts are literals that are not negative. */
  public static @Nullable RowRange of(Plan.Limit limit) {
    return limit.limit() instanceof Expr.Literal(Value count)
            && limit.offset() instanceof Expr.Literal(Value offset)
            && (count.isNull() || count.raw() >= 0)
            && (offset.isNull() || offset.raw() >= 0)
        ? of(count, offset)
        : null;
  }

  /** Throws if a count is negative. */
  public static RowRange of(Value limit, Value offset) {
    long count = Plans.rowCount(limit, "LIMIT");
    long skipped = Math.max(0, Plans.rowCount(offset, "OFFSET"));
    return new RowRange(
        skipped, count < 0 ? Long.MAX_VALUE : skipped + Math.min(count, Long.MAX_VALUE - skipped));
  }
}
