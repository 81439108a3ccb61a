package dev.plimsoll.internal.optimize;

import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Exprs;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.Plans;
import java.util.List;
import java.util.Set;

/**
 * Copies below the joins those conditions that {@link FilterPushdown} cannot move there, because
 * they can fail or use a computed column. An {@link Expr.Prefilter} raises no error, and drops only
 * rows that the condition would reject later.
 */
final class Prefilters {
  private Prefilters() {}

  static Plan apply(Plan original) {
    Plan plan = Plans.mapInputs(original, Prefilters::apply);
    if (plan instanceof Plan.Filter filter) {
      Plan input = filter.input();
      for (Expr term : copiable(filter.condition())) {
        input = sink(input, term, false);
      }
      return new Plan.Filter(input, filter.condition());
    }
    if (!(plan instanceof Plan.Join join)) {
      return plan;
    }
    Plan.Join result = join;
    for (Expr term : copiable(join.condition())) {
      result =
          intoSide(
              result, term, !join.kind().keepsUnmatchedLeft(), !join.kind().keepsUnmatchedRight());
    }
    return result;
  }

  private static List<Expr> copiable(Expr condition) {
    return Exprs.conjuncts(condition).stream()
        .filter(term -> !Exprs.isVolatile(term) && !Exprs.hasSubquery(term))
        .toList();
  }

  /** Adds the copy as low as it goes, if that is below a join. */
  private static Plan sink(Plan plan, Expr term, boolean belowJoin) {
    return switch (plan) {
      case Plan.Join join ->
          intoSide(
              join, term, !join.kind().keepsUnmatchedRight(), !join.kind().keepsUnmatchedLeft());
      case Plan.Project project when CorrelatedSubquery.canInline(project) -> {
        Expr below = Exprs.substitute(term, Exprs.pair(project.outputs(), project.expressions()));
        yield Exprs.hasSubquery(below)
            ? plan
            : Plans.mapInputs(plan, input -> sink(input, below, belowJoin));
      }
      case Plan.Filter filter when !(filter.input() instanceof Plan.Scan) ->
          new Plan.Filter(sink(filter.input(), term, belowJoin), filter.condition());
      case Plan.Filter filter when belowJoin && !Exprs.isVolatile(filter.condition()) ->
          Plans.filter(filter.input(), List.of(filter.condition(), new Expr.Prefilter(term)));
      case Plan.Union union ->
          Plans.mapInputs(
              plan,
              input ->
                  sink(
                      input,
                      Exprs.substitute(
                          term, Exprs.pair(union.outputs(), Exprs.refs(input.outputs()))),
                      belowJoin));
      default -> belowJoin ? new Plan.Filter(plan, new Expr.Prefilter(term)) : plan;
    };
  }

  /** Enters the side that has all of the term's columns, if that may lose rows. */
  private static Plan.Join intoSide(Plan.Join join, Expr term, boolean leftMay, boolean rightMay) {
    Set<Column> used = Exprs.freeColumns(term);
    if (leftMay && !used.isEmpty() && join.left().outputs().containsAll(used)) {
      return join.with(sink(join.left(), term, true), join.right(), join.condition());
    }
    return rightMay && !used.isEmpty() && join.right().outputs().containsAll(used)
        ? join.with(join.left(), sink(join.right(), term, true), join.condition())
        : join;
  }
}
