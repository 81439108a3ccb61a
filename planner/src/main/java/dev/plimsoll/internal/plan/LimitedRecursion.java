package dev.plimsoll.internal.plan;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A LIMIT that may be what ends a recursion that depends on an outer row, in the form that a {@link
 * Plan.Quota} can stand for.
 *
 * @param counts whether a row of the recursion reaches the LIMIT
 * @param rows how many of those it needs
 */
public record LimitedRecursion(Plan.Recursive loop, Expr counts, long rows) {
  /** Each projection that is written out can multiply the size of the condition. */
  private static final int MAX_COMPUTING_PROJECTIONS = 4;

  /** Returns null unless the counts are known, and only filters and projections lie between. */
  public static @Nullable LimitedRecursion of(Plan.Limit limit) {
    RowRange range = RowRange.of(limit);
    Expr counts = Expr.TRUE;
    int computing = 0;
    Plan plan = limit.input();
    for (;
        plan instanceof Plan.Filter || plan instanceof Plan.Project;
        plan = Plans.inputs(plan).getFirst()) {
      if (plan instanceof Plan.Filter filter) {
        counts = Exprs.and(List.of(filter.condition(), counts));
      } else if (!counts.equals(Expr.TRUE)) {
        List<Expr> values = Plans.expressions(plan);
        computing += values.stream().allMatch(Expr.Ref.class::isInstance) ? 0 : 1;
        if (computing > MAX_COMPUTING_PROJECTIONS) {
          return null;
        }
        counts = Exprs.substitute(counts, Exprs.pair(plan.outputs(), values));
      }
    }
    return range != null
            && plan instanceof Plan.Recursive loop
            && isCorrelated(loop)
            && !Exprs.isVolatile(counts)
            && !Exprs.hasSubquery(counts)
        ? new LimitedRecursion(loop, Exprs.when(counts, Expr.TRUE, Expr.FALSE), range.last())
        : null;
  }

  /**
   * Returns whether a plan has such a LIMIT in another form, so that it must run for one outer row
   * at a time.
   */
  public static boolean needsSingleRows(Plan plan) {
    return Plans.any(
        plan,
        node -> node instanceof Plan.Limit limit && streamsFromOne(limit) && of(limit) == null);
  }

  private static boolean streamsFromOne(Plan plan) {
    return switch (plan) {
      case Plan.Recursive loop -> isCorrelated(loop);
      case Plan.Sort _, Plan.Aggregate _, Plan.Window _ -> false;
      default -> Plans.inputs(plan).stream().anyMatch(LimitedRecursion::streamsFromOne);
    };
  }

  private static boolean isCorrelated(Plan.Recursive loop) {
    return !Plans.outerColumns(loop).isEmpty();
  }
}
