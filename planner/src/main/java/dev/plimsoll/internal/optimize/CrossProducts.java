package dev.plimsoll.internal.optimize;

import dev.plimsoll.internal.optimize.join.CardinalityEstimate;
import dev.plimsoll.internal.optimize.join.InnerJoins;
import dev.plimsoll.internal.optimize.join.JoinOrder;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Exprs;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.Plan.JoinKind;
import dev.plimsoll.internal.plan.Plans;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Removes the cross products and the joins on weak keys that filter pushdown leaves: those whose
 * other conditions can fail, or use a computed column, or belong to a semi join above them.
 */
final class CrossProducts {
  /** A join of fewer pairs costs too little to speculate against. */
  private static final double FEW_PAIRS = 1 << 16;

  private static final int MAX_GROWTH = 8;

  private final boolean speculates;

  /** The keys of the recursions around the current node. */
  private final Set<Object> recursions = new HashSet<>();

  private CrossProducts(boolean speculates) {
    this.speculates = speculates;
  }

  static Plan apply(Plan plan, Strategy strategy) {
    return new CrossProducts(strategy == Strategy.SPECULATIVE).rewrite(plan);
  }

  private Plan rewrite(Plan original) {
    if (original instanceof Plan.Recursive loop) {
      recursions.add(loop.key());
    }
    Plan plan = Plans.mapInputs(original, this::rewrite);
    if (plan instanceof Plan.Join join && join.kind() == JoinKind.SEMI && isBetterAsInner(join)) {
      plan = asInner(join);
    }
    boolean holdsConditions =
        plan instanceof Plan.Filter
            || (plan instanceof Plan.Join join && !Exprs.isMovable(join.condition()));
    if (!speculates || !holdsConditions || isLastJoinEnough(plan)) {
      return plan;
    }

    int before = count(plan, false);
    if (before == 0 && !hasWithheldLink(plan)) {
      return plan;
    }
    Plan.Speculative bold = new Plan.Speculative(FilterPushdown.boldly(plan), plan);
    return count(bold.input(), true) < before || (hasWithheldLink(plan) && joinsFewerRows(bold))
        ? bold
        : plan;
  }

  /** Returns whether a condition that could not move might link the two sides of a join below. */
  private static boolean hasWithheldLink(Plan plan) {
    return Plans.inputs(plan).stream().anyMatch(FilterPushdown::isAboveJoin)
        && Exprs.conjuncts(Plans.expressions(plan).getFirst()).stream()
            .anyMatch(
                term ->
                    !Exprs.hasSubquery(term)
                        && !Exprs.isVolatile(term)
                        && !Exprs.freeColumns(term).isEmpty());
  }

  /** Estimates cannot tell how often a string repeats, so one more key counts as a gain too. */
  private static boolean joinsFewerRows(Plan.Speculative bold) {
    if (bold.fallback() instanceof Plan.Filter && bold.input().equals(bold.fallback())) {
      return false;
    }
    List<Plan.Join> before = joinsAtTop(JoinOrder.apply(bold.fallback())).toList();
    List<Plan.Join> after = joinsAtTop(Plans.inputs(JoinOrder.apply(bold)).getFirst()).toList();
    double most =
        before.stream()
            .mapToDouble(
                join ->
                    CardinalityEstimate.of(join.left()).rows()
                        * CardinalityEstimate.of(join.right()).rows())
            .max()
            .orElse(0);
    return most > FEW_PAIRS
        && (keys(after) > keys(before)
            || (before.stream().anyMatch(CrossProducts::multipliesRows)
                && 2 * rows(after) < rows(before)));
  }

  private static Stream<Plan.Join> joinsAtTop(Plan plan) {
    Stream<Plan.Join> below =
        FilterPushdown.isAboveJoin(plan)
            ? Plans.inputs(plan).stream().flatMap(CrossProducts::joinsAtTop)
            : Stream.empty();
    return plan instanceof Plan.Join join ? Stream.concat(Stream.of(join), below) : below;
  }

  private static long keys(List<Plan.Join> joins) {
    return joins.stream()
        .flatMap(join -> Exprs.conjuncts(join.condition()).stream())
        .filter(InnerJoins::hasKey)
        .count();
  }

  private static double rows(List<? extends Plan> plans) {
    return plans.stream().mapToDouble(plan -> CardinalityEstimate.of(plan).rows()).sum();
  }

  /** Returns whether some inner joins seem to give many times the rows of their relations. */
  static boolean multipliesRows(Plan joins) {
    return multiplies(joins, InnerJoins.of(joins, true).relations());
  }

  static boolean multiplies(Plan join, List<Plan> relations) {
    return CardinalityEstimate.of(join).rows() > MAX_GROWTH * rows(relations);
  }

  /** {@link JoinOrder} gives the last join the conditions of the filter above it. */
  private static boolean isLastJoinEnough(Plan plan) {
    return plan instanceof Plan.Filter filter
        && JoinOrder.canJoinOn(filter.condition())
        && InnerJoins.startAt(filter.input(), false)
        && count(filter.input(), false) == 1
        && InnerJoins.of(filter.input(), false).crossProducts(InnerJoins::hasKey) == 1
        && InnerJoins.of(filter.input(), false).crossProducts(_ -> true) == 1;
  }

  /** Counts the large cross products that a condition at the top of a plan might reach. */
  private static int count(Plan plan, boolean bold) {
    if (InnerJoins.startAt(plan, bold)) {
      InnerJoins joins = InnerJoins.of(plan, bold);
      int own = joins.crossProducts(_ -> true);
      return (own > 0 && pairs(joins) > FEW_PAIRS ? own : 0)
          + joins.relations().stream().mapToInt(relation -> count(relation, bold)).sum();
    }
    return plan instanceof Plan.Join
            || plan instanceof Plan.Filter
            || plan instanceof Plan.Project
            || plan instanceof Plan.Union
            || (plan instanceof Plan.Aggregate group && !group.keys().isEmpty())
        ? Plans.inputs(plan).stream().mapToInt(input -> count(input, bold)).sum()
        : 0;
  }

  private static double pairs(InnerJoins joins) {
    return joins.relations().stream()
        .mapToDouble(relation -> CardinalityEstimate.of(relation).rows())
        .reduce(1, (a, b) -> a * b);
  }

  /**
   * An inner join can come between the relations of a cross product, and can keep an index of its
   * left side for the rounds of a recursion.
   */
  private boolean isBetterAsInner(Plan.Join join) {
    return InnerJoins.of(join.left(), false).crossProducts(InnerJoins::hasKey) > 0
        || (!recursions.isEmpty()
            && !Collections.disjoint(Plans.workTables(join.right()), recursions)
            && Collections.disjoint(Plans.workTables(join.left()), recursions));
  }

  /** A semi join on equalities is an inner join with the distinct keys of its right side. */
  private static Plan asInner(Plan.Join join) {
    List<Expr> keys = new ArrayList<>();
    List<Column> distinct = new ArrayList<>();
    List<Expr> conditions = new ArrayList<>();
    for (Expr term : Exprs.conjuncts(join.condition())) {
      List<Expr> rightSides =
          Exprs.children(term).stream()
              .filter(side -> Exprs.usesAny(side, join.right().outputs()))
              .toList();
      if (!Exprs.isEquality(term)
          || Exprs.isVolatile(term)
          || rightSides.size() != 1
          || !Exprs.isMovable(rightSides.getFirst())
          || Exprs.usesAny(rightSides.getFirst(), join.left().outputs())) {
        return join;
      }
      keys.add(rightSides.getFirst());
      distinct.add(new Column("key", keys.getLast().type()));
      conditions.add(
          Exprs.mapChildren(
              term, side -> side.equals(keys.getLast()) ? distinct.getLast().ref() : side));
    }
    if (keys.isEmpty()) {
      return join;
    }

    List<Column> columns = Column.copies(distinct);
    Plan right =
        new Plan.Aggregate(
            new Plan.Project(join.right(), keys, columns), columns, distinct, List.of());
    return Plans.keep(
        new Plan.Join(JoinKind.INNER, join.left(), right, Exprs.and(conditions)), join.outputs());
  }
}
