package dev.plimsoll.internal.optimize;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.optimize.join.NullRejection;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Exprs;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.Plan.JoinKind;
import dev.plimsoll.internal.plan.Plans;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites {@code LEFT JOIN ... WHERE right.x IS NULL}, so that it does not make the pairs that it
 * drops.
 */
final class AntiJoins {
  private AntiJoins() {}

  static Plan apply(Plan original) {
    Plan plan = Plans.mapInputs(original, AntiJoins::apply);
    if (!(plan instanceof Plan.Filter(Plan.Join join, Expr condition))
        || join.kind() != JoinKind.LEFT
        || Exprs.isVolatile(condition)
        || Exprs.isVolatile(join.condition())
        || Exprs.hasSubquery(join.condition())
        || Plans.isLateral(join)) {
      return plan;
    }
    List<Expr> terms = Exprs.conjuncts(condition);
    for (Expr term : terms) {
      Plan rows =
          term instanceof Expr.IsNull(Expr.Ref(Column column))
                  && join.right().outputs().contains(column)
              ? withNullIn(column, join)
              : null;
      if (rows != null) {
        return Plans.filter(rows, terms.stream().filter(other -> !other.equals(term)).toList());
      }
    }
    return plan;
  }

  /** Returns the join's rows in which a right column is NULL, or null if a filter is as quick. */
  private static @Nullable Plan withNullIn(Column column, Plan.Join join) {
    Plan right = join.right();
    if (NullRejection.requiredBy(Exprs.conjuncts(join.condition())).contains(column)) {
      return Plans.extend(
          new Plan.Join(JoinKind.ANTI, join.left(), right, join.condition()),
          right.outputs().stream().map(padded -> Exprs.nullOf(padded.type())).toList(),
          right.outputs());
    }
    if (!Plans.isCheapToReread(right) || !CrossProducts.multiplies(join, Plans.inputs(join))) {
      return null;
    }
    // The column may be NULL in a partner too, so a second join finds those.
    Column matched = new Column("matched", DataType.BOOLEAN);
    Column paired = new Column("paired", DataType.BOOLEAN);
    Plan both =
        join.with(
            new Plan.Join(JoinKind.MARK, join.left(), right, join.condition(), matched),
            Plans.extend(
                new Plan.Filter(right, new Expr.IsNull(column.ref())),
                List.of(Expr.TRUE),
                List.of(paired)),
            join.condition());
    return Plans.keep(
        new Plan.Filter(both, Exprs.or(List.of(paired.ref(), new Expr.Not(matched.ref())))),
        join.outputs());
  }
}
