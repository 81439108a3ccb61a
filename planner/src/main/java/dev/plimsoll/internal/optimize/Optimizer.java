package dev.plimsoll.internal.optimize;

import dev.plimsoll.internal.optimize.aggregate.BoundedStates;
import dev.plimsoll.internal.optimize.aggregate.EagerAggregation;
import dev.plimsoll.internal.optimize.join.JoinOrder;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.ConstantFolder;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Applies a fixed list of rewrites, in order. */
public final class Optimizer {
  /** A pass over a whole plan. It keeps the rows and their bits, and adds no error. */
  private record Rewrite(String name, UnaryOperator<Plan> pass) {}

  private final Simplifier simplifier;

  public Optimizer(ConstantFolder constants) {
    this.simplifier = new Simplifier(constants);
  }

  private List<Rewrite> rewrites(List<Column> outputs, Strategy strategy) {
    List<Rewrite> all = new ArrayList<>();
    all.add(
        new Rewrite(
            "simplification", plan -> Plans.rewriteExpressions(plan, simplifier::simplify)));
    all.addAll(relationalRewrites(outputs, strategy));
    all.add(new Rewrite("extreme partners", ExtremePartners::apply));
    all.add(new Rewrite("eager aggregation", EagerAggregation::apply));
    all.add(new Rewrite("common groupings", CommonGroupings::apply));
    if (strategy == Strategy.SPECULATIVE) {
      all.add(new Rewrite("bounded states", BoundedStates::apply));
    }
    all.add(new Rewrite("common subexpressions", CommonSubexpressions::apply));
    return all;
  }

  /** The rewrites that move operators. Each subquery that did not become a join gets them too. */
  private static List<Rewrite> relationalRewrites(List<Column> outputs, Strategy strategy) {
    return List.of(
        new Rewrite("filter pushdown", FilterPushdown::apply),
        new Rewrite("common joins", CommonJoins::apply),
        new Rewrite("decorrelation", plan -> decorrelate(plan, strategy)),
        new Rewrite("loop invariants", LoopInvariants::apply),
        new Rewrite("anti joins", AntiJoins::apply),
        new Rewrite("cross products", plan -> CrossProducts.apply(plan, strategy)),
        new Rewrite("prefilters", Prefilters::apply),
        new Rewrite("join order", JoinOrder::apply),
        new Rewrite("column pruning", plan -> ColumnPruning.keep(plan, outputs)));
  }

  /** Returns a plan with the same outputs. */
  public Plan optimize(Plan plan) {
    return apply(rewrites(plan.outputs(), Strategy.SPECULATIVE), plan);
  }

  /** Returns the plan that runs in the place of a speculation that has failed. */
  public Plan optimizeFallback(Plan.Speculative failed) {
    return apply(rewrites(failed.outputs(), Strategy.CAUTIOUS), failed.fallback());
  }

  /**
   * Returns a plan that computes a correlated subquery for exactly the given outer rows, and has
   * still to be optimized. Its outputs are the rows' first column and the subquery's value.
   */
  public static Plan forRows(Plan.WorkTable rows, Expr.Subquery subquery) {
    return Decorrelation.forRows(rows, subquery);
  }

  /** Returns the names of the rewrites that change a plan, for EXPLAIN. */
  public List<String> rewritesThatChange(Plan plan) {
    List<String> names = new ArrayList<>();
    Plan before = plan;
    for (Rewrite rewrite : rewrites(plan.outputs(), Strategy.SPECULATIVE)) {
      Plan after = rewrite.pass().apply(before);
      if (!after.equals(before)) {
        names.add(rewrite.name());
      }
      before = after;
    }
    return names;
  }

  /** Returns the value of an operation on literals, and any other expression as it is. */
  public Expr fold(Expr expr) {
    return simplifier.fold(expr);
  }

  /**
   * Does only what a plan needs to run. That removes lateral joins, and drops unused columns, as a
   * file may refuse one.
   */
  public static Plan makeRunnable(Plan plan) {
    return ColumnPruning.keep(
        Plans.mapUncorrelated(
            new Decorrelation(Strategy.LATERAL_ONLY).apply(plan), Optimizer::makeRunnable),
        plan.outputs());
  }

  private static Plan apply(List<Rewrite> rewrites, Plan plan) {
    Plan result = plan;
    for (Rewrite rewrite : rewrites) {
      result = rewrite.pass().apply(result);
    }
    return result;
  }

  /** A subquery that is still correlated is planned when a row needs it. */
  private static Plan decorrelate(Plan plan, Strategy strategy) {
    boolean needed =
        Plans.anyExpression(plan, Expr.Subquery.class::isInstance)
            || Plans.any(plan, node -> node instanceof Plan.Join join && Plans.isLateral(join));
    return needed
        ? Plans.mapUncorrelated(
            FilterPushdown.apply(new Decorrelation(strategy).apply(plan)),
            subquery -> apply(relationalRewrites(subquery.outputs(), strategy), subquery))
        : plan;
  }
}
