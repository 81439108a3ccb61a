package dev.plimsoll.internal.optimize;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.internal.optimize.join.InnerJoins;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Exprs;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.Plan.JoinKind;
import dev.plimsoll.internal.plan.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Turns subqueries and lateral joins into ordinary joins.
 *
 * <p>A join computes a subquery for every outer row, also for one that takes another CASE arm. So
 * if the subquery can fail, the join is a {@link Plan.Speculative} one. A correlated subquery that
 * stays in its expression runs {@link #forRows} that need it, a batch at a time.
 */
final class Decorrelation {
  private final Strategy strategy;

  Decorrelation(Strategy strategy) {
    this.strategy = strategy;
  }

  boolean speculates() {
    return strategy == Strategy.SPECULATIVE;
  }

  static Plan forRows(Plan.WorkTable rows, Expr.Subquery subquery) {
    Column id = rows.outputs().getFirst();
    List<Column> outputs = List.of(id, new Column("value", subquery.type()));

    SubqueryJoins joins = new SubqueryJoins(new Decorrelation(Strategy.LATERAL_ONLY), rows, true);
    Expr value = joins.join(subquery, false);
    return joins.finish(joined -> new Plan.Project(joined, List.of(id.ref(), value), outputs));
  }

  /** Rewrites a plan that refers to no outer query. */
  Plan apply(Plan original) {
    if (original instanceof Plan.Join join && Plans.isLateral(join)) {
      return lateral(join);
    }
    if (strategy == Strategy.LATERAL_ONLY
        || Plans.expressions(original).stream().noneMatch(Exprs::hasSubquery)) {
      return Plans.mapInputs(original, this::apply);
    }

    if (original instanceof Plan.Join join && speculates() && asksAboutPairs(join)) {
      Plan correlated = asCorrelated(join);
      if (correlated != null) {
        return Plans.keep(apply(correlated), join.outputs());
      }
    }

    Plan plan = Plans.mapInputs(original, this::apply);
    List<SubqueryJoins> joins = new ArrayList<>();
    Plan joined =
        switch (plan) {
          case Plan.Filter filter ->
              filter(filter.input(), Exprs.conjuncts(filter.condition()), joins);
          case Plan.Project project -> {
            SubqueryJoins input = joinsOver(project.input(), joins);
            List<Expr> expressions =
                project.expressions().stream().map(expr -> input.rewrite(expr, false)).toList();
            yield input.finish(rows -> new Plan.Project(rows, expressions, project.outputs()));
          }
          case Plan.Join join when join.kind() == JoinKind.INNER ->
              filter(
                  join.with(join.left(), join.right(), Expr.TRUE),
                  Exprs.conjuncts(join.condition()),
                  joins);
          case Plan.Join join ->
              joinToInputs(
                  join,
                  Exprs.conjuncts(join.condition()),
                  joins,
                  (rows, terms) -> Plans.mapExpressions(rows, _ -> Exprs.and(terms)));
          default -> plan;
        };
    joined = Plans.keep(joined, original.outputs());
    return joins.stream().anyMatch(SubqueryJoins::mayAddError)
        ? new Plan.Speculative(joined, original)
        : joined;
  }

  /** Returns whether a subquery in a join's condition uses both of its inputs. */
  private static boolean asksAboutPairs(Plan.Join join) {
    return !Exprs.isVolatile(join.condition())
        && Exprs.any(
            join.condition(),
            part ->
                part instanceof Expr.Subquery
                    && Exprs.usesAny(part, join.left().outputs())
                    && Exprs.usesAny(part, join.right().outputs()));
  }

  /**
   * Returns a join with its condition as a filter on one side, which then depends on the other.
   * There is no such form of a full join, and an inner one needs none.
   */
  private static @Nullable Plan asCorrelated(Plan.Join join) {
    Plan matches = new Plan.Filter(join.right(), join.condition());
    return Plans.isVolatile(matches)
        ? null
        : switch (join.kind()) {
          case LEFT -> join.with(join.left(), matches, Expr.TRUE);
          case RIGHT -> asCorrelated(join.mirrored());
          case SEMI -> new Plan.Filter(join.left(), new Expr.Exists(matches));
          case ANTI -> new Plan.Filter(join.left(), new Expr.Not(new Expr.Exists(matches)));
          default -> null;
        };
  }

  private SubqueryJoins joinsOver(Plan input, List<SubqueryJoins> all) {
    all.add(new SubqueryJoins(this, input, false));
    return all.getLast();
  }

  private Plan filter(Plan input, List<Expr> terms, List<SubqueryJoins> joins) {
    Map<Boolean, List<Expr>> plain =
        terms.stream()
            .collect(
                Collectors.partitioningBy(
                    term -> !Exprs.hasSubquery(term) && !Exprs.mayFail(term)));
    Plan rows = FilterPushdown.apply(Plans.filter(input, requireNonNull(plain.get(true))));
    List<Expr> rest = requireNonNull(plain.get(false));
    // A subquery's value may be the key that a cross join lacks, or drop rows before they multiply.
    return rows instanceof Plan.Join
            && (InnerJoins.of(rows, false).crossProducts(InnerJoins::hasKey) > 0
                || CrossProducts.multipliesRows(rows))
        ? joinToInputs(
            rows, rest, joins, (joined, rewritten) -> joinAbove(joined, rewritten, joins))
        : joinAbove(rows, rest, joins);
  }

  private Plan joinAbove(Plan input, List<Expr> terms, List<SubqueryJoins> joins) {
    SubqueryJoins above = joinsOver(input, joins);
    List<Expr> rest = terms.stream().map(above::filter).toList();
    return above.finish(rows -> Plans.filter(rows, rest));
  }

  /**
   * Joins each subquery that needs only one of a join's relations to that relation. The function
   * gets the new join and the rewritten terms.
   */
  private Plan joinToInputs(
      Plan join,
      List<Expr> terms,
      List<SubqueryJoins> joins,
      BiFunction<Plan, List<Expr>, Plan> above) {
    List<Expr> rewritten = new ArrayList<>(terms);
    List<SubqueryJoins> inputs = new ArrayList<>();
    Plan joined =
        mapRelations(
            join,
            relation -> {
              SubqueryJoins input = joinsOver(relation, inputs);
              rewritten.replaceAll(term -> input.rewrite(term, true));
              return input.outer().joined();
            });
    joins.addAll(inputs);
    Plan plan = above.apply(joined, rewritten);
    for (SubqueryJoins input : inputs) {
      plan = input.outer().define(plan);
    }
    return plan;
  }

  private static Plan mapRelations(Plan join, UnaryOperator<Plan> replace) {
    return Plans.mapInputs(
        join,
        input ->
            InnerJoins.startAt(join, false)
                    && input instanceof Plan.Join
                    && InnerJoins.startAt(input, false)
                ? mapRelations(input, replace)
                : replace.apply(input));
  }

  private Plan lateral(Plan.Join join) {
    boolean exact =
        strategy == Strategy.LATERAL_ONLY
            || SubqueryJoins.mayFail(Plans.filter(join.right(), List.of(join.condition())));
    Plan left = apply(join.left());
    SubqueryJoins joins = new SubqueryJoins(this, left, exact && !speculates());
    List<Expr> expressions = new ArrayList<>(Exprs.refs(join.left().outputs()));
    expressions.addAll(joins.lateral(join.kind(), join.right(), join.condition()));
    Plan joined = joins.finish(rows -> new Plan.Project(rows, expressions, join.outputs()));
    return exact && speculates() ? new Plan.Speculative(joined, join) : joined;
  }
}
