package dev.plimsoll.internal.optimize.join;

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
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Some relations, and the conditions of the inner joins between them, which may run in any order.
 */
public record InnerJoins(List<Plan> relations, List<Expr> conditions) {
  /** Flattens a plan. Only if {@code bold} does that include joins whose conditions can fail. */
  public static InnerJoins of(Plan plan, boolean bold) {
    InnerJoins joins = new InnerJoins(new ArrayList<>(), new ArrayList<>());
    joins.add(plan, bold);
    return joins;
  }

  /** Returns whether a plan is an inner join that can be reordered, or some columns of one. */
  public static boolean startAt(Plan plan, boolean bold) {
    return switch (plan) {
      case Plan.Join join ->
          join.kind() == JoinKind.INNER
              && (bold ? !Exprs.isVolatile(join.condition()) : Exprs.isMovable(join.condition()));
      case Plan.Project project ->
          Plans.onlyDropsColumns(project) && startAt(project.input(), bold);
      default -> false;
    };
  }

  private void add(Plan plan, boolean bold) {
    if (!startAt(plan, bold)) {
      relations.add(plan);
      return;
    }
    Plans.inputs(plan).forEach(input -> add(input, bold));
    if (plan instanceof Plan.Join join) {
      conditions.addAll(Exprs.conjuncts(join.condition()));
    }
  }

  /** Returns how many cross products it takes to join the relations that no condition links. */
  public int crossProducts(Predicate<Expr> links) {
    List<Set<Column>> groups = new ArrayList<>();
    relations.stream()
        .filter(relation -> !Plans.hasAtMostOneRow(relation))
        .forEach(relation -> groups.add(new HashSet<>(relation.outputs())));
    for (Expr term : conditions.stream().filter(links).toList()) {
      Set<Column> used = Exprs.freeColumns(term);
      int[] linked =
          IntStream.range(0, groups.size())
              .filter(i -> !Collections.disjoint(groups.get(i), used))
              .toArray();
      if (linked.length == 2) {
        groups.get(linked[0]).addAll(groups.remove(linked[1]));
      }
    }
    return Math.max(0, groups.size() - 1);
  }

  /** Returns whether a hash table can find the pairs that pass a condition. */
  public static boolean hasKey(Expr condition) {
    return switch (condition) {
      case Expr.Or or -> or.terms().stream().allMatch(InnerJoins::hasKey);
      case Expr.And and -> and.terms().stream().anyMatch(InnerJoins::hasKey);
      case Expr.Let let -> hasKey(let.body());
      default ->
          Exprs.isEquality(condition)
              && Exprs.children(condition).stream()
                  .noneMatch(side -> Exprs.freeColumns(side).isEmpty());
    };
  }
}
