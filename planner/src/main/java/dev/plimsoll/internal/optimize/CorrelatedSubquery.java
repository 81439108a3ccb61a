package dev.plimsoll.internal.optimize;

import dev.plimsoll.internal.optimize.join.CardinalityEstimate;
import dev.plimsoll.internal.optimize.join.InnerJoins;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Exprs;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.Plans;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A subquery taken apart for a join: rows that do not depend on the outer query, the conditions
 * that do, and the subquery's outputs as expressions over both.
 */
record CorrelatedSubquery(Plan rows, List<Expr> conditions, List<Expr> outputs) {
  /** Testing this many inner rows for an outer row costs far more than grouping the outer rows. */
  static final int MANY_PARTNERS = 256;

  /**
   * Pulls the outer references up through filters, projections and inner joins.
   *
   * @param exact whether a term that can fail must stay with the correlated ones, which may be what
   *     rejects its bad rows
   * @param unnest takes apart what they cannot be pulled through, such as a grouping
   */
  static CorrelatedSubquery of(
      Plan plan, boolean exact, Function<Plan, CorrelatedSubquery> unnest) {
    if (Plans.outerColumns(plan).isEmpty()) {
      return new CorrelatedSubquery(plan, List.of(), Exprs.refs(plan.outputs()));
    }

    CorrelatedSubquery pulled =
        switch (plan) {
          case Plan.Sort sort -> of(sort.input(), exact, unnest);
          case Plan.Limit limit
              when LateProjections.above(limit) instanceof Plan.Project project
                  && canInline(project) ->
              of(project, exact, unnest);
          case Plan.Project project when canInline(project) -> {
            CorrelatedSubquery input = of(project.input(), exact, unnest);
            yield new CorrelatedSubquery(
                input.rows, input.conditions, input.inline(project.expressions(), project.input()));
          }
          case Plan.Filter filter ->
              of(filter.input(), exact, unnest).filter(filter.condition(), filter.input(), exact);
          case Plan.Join join when join.kind() == Plan.JoinKind.INNER && !Plans.isLateral(join) ->
              of(join.left(), exact, unnest).join(of(join.right(), exact, unnest), join, exact);
          default -> null;
        };
    return pulled == null ? unnest.apply(plan) : pulled;
  }

  /** Returns whether a projection's expressions may be written out where they are used. */
  static boolean canInline(Plan.Project project) {
    return project.expressions().stream()
            .noneMatch(expr -> Exprs.hasCorrelatedSubquery(expr) || Exprs.isVolatile(expr))
        && computingProjections(project) <= MAX_INLINED_PROJECTIONS;
  }

  /** Each one that is inlined can multiply the size of the expressions. */
  private static final int MAX_INLINED_PROJECTIONS = 4;

  private static int computingProjections(Plan plan) {
    return switch (plan) {
      case Plan.Project project ->
          computingProjections(project.input())
              + (project.expressions().stream().allMatch(Expr.Ref.class::isInstance) ? 0 : 1);
      case Plan.Filter filter -> computingProjections(filter.input());
      default -> 0;
    };
  }

  /** Rewrites expressions over the outputs of the plan that this stands for. */
  private List<Expr> inline(List<Expr> expressions, Plan original) {
    Map<Column, Expr> definitions = Exprs.pair(original.outputs(), outputs);
    return expressions.stream().map(expr -> Exprs.substitute(expr, definitions)).toList();
  }

  CorrelatedSubquery withRows(Plan other) {
    return new CorrelatedSubquery(other, conditions, outputs);
  }

  CorrelatedSubquery withConditions(List<Expr> others) {
    return new CorrelatedSubquery(rows, others, outputs);
  }

  /** Returns whether a condition mixes inner and outer columns, and may meet many inner rows. */
  boolean testsManyPairs() {
    if (conditions.stream().noneMatch(this::needsPairs)) {
      return false;
    }
    CardinalityEstimate estimate = CardinalityEstimate.of(rows);
    return estimate.rows() > MANY_PARTNERS
        && conditions.stream()
            .filter(term -> Exprs.isEquality(term) && !needsPairs(term))
            .flatMap(key -> Exprs.children(key).stream())
            .noneMatch(side -> estimate.hasShortRuns(side, MANY_PARTNERS));
  }

  private boolean needsPairs(Expr term) {
    boolean joinsByParts =
        Exprs.asComparison(term) != null || (term instanceof Expr.Or && InnerJoins.hasKey(term));
    return joinsByParts
        ? Exprs.children(term).stream().anyMatch(this::needsPairs)
        : Exprs.usesAny(term, rows.outputs()) && Exprs.usesOtherThan(term, rows.outputs());
  }

  /** Returns null if only the outer row connects the two sides, which would leave a cross join. */
  private @Nullable CorrelatedSubquery join(
      CorrelatedSubquery right, Plan.Join join, boolean exact) {
    CorrelatedSubquery joined =
        new CorrelatedSubquery(
                join.with(rows, right.rows, Expr.TRUE),
                Stream.concat(conditions.stream(), right.conditions.stream()).toList(),
                Stream.concat(outputs.stream(), right.outputs.stream()).toList())
            .filter(join.condition(), join, exact);
    return joined != null
            && joined.rows instanceof Plan.Filter filter
            && Exprs.conjuncts(filter.condition()).stream().anyMatch(Exprs::isEquality)
        ? joined
        : null;
  }

  /** Returns null if a subquery in the condition would end up in the join's. */
  private @Nullable CorrelatedSubquery filter(Expr condition, Plan original, boolean exact) {
    Set<Column> own = new HashSet<>(rows.outputs());
    List<Expr> inner = new ArrayList<>();
    List<Expr> lifted = new ArrayList<>(conditions);
    for (Expr term : inline(Exprs.conjuncts(condition), original)) {
      (own.containsAll(Exprs.freeColumns(term)) && !(exact && Exprs.mayFail(term)) ? inner : lifted)
          .add(term);
    }
    return lifted.stream().anyMatch(Exprs::hasCorrelatedSubquery)
        ? null
        : new CorrelatedSubquery(Plans.filter(rows, inner), lifted, outputs);
  }
}
