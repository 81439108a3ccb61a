package dev.plimsoll.internal.optimize;

import dev.plimsoll.internal.function.aggregate.BuiltinAggregate;
import dev.plimsoll.internal.optimize.join.CardinalityEstimate;
import dev.plimsoll.internal.plan.AggregateCall;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Exprs;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.Plans;
import dev.plimsoll.kernels.Comparison;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Shrinks the build side of a join that only asks whether a row has a partner, by equalities and
 * one inequality. Some value of a key is above a bound exactly if its greatest is, and differs from
 * one exactly if its least or its greatest does.
 */
final class ExtremePartners {
  private static final int ROWS_PER_KEY = 64;

  private ExtremePartners() {}

  static Plan apply(Plan plan) {
    return apply(plan, false);
  }

  /** Under a speculation, an operand may be computed for rows that have no partner. */
  private static Plan apply(Plan plan, boolean bold) {
    Plan result =
        Plans.mapInputs(plan, input -> apply(input, bold || plan instanceof Plan.Speculative));
    if (!(result instanceof Plan.Join join)
        || Exprs.isVolatile(join.condition())
        || Exprs.hasSubquery(join.condition())) {
      return result;
    }
    Plan shrunk =
        switch (join.kind()) {
          case SEMI, ANTI, MARK -> shrink(join, false, bold);
          case RIGHT_SEMI, RIGHT_ANTI, RIGHT_MARK -> shrink(join.mirrored(), true, bold);
          case INNER, LEFT, RIGHT, FULL -> null;
        };
    return shrunk == null ? join : shrunk;
  }

  /** The side that was too large to hold takes that place only if it has few keys. */
  private static @Nullable Plan shrink(Plan.Join join, boolean large, boolean bold) {
    List<Column> right = join.right().outputs();
    List<Expr> operands = new ArrayList<>();
    List<Column> inputs = new ArrayList<>();
    List<Column> keys = new ArrayList<>();
    List<Column> keyOutputs = new ArrayList<>();
    List<AggregateCall> calls = new ArrayList<>();
    List<Expr> terms = new ArrayList<>();
    for (Expr term : Exprs.conjuncts(join.condition())) {
      if (!Exprs.usesAny(term, right)) {
        terms.add(term);
        continue;
      }
      Expr.Compare written = Exprs.asComparison(term);
      if (written == null) {
        return null;
      }
      Expr.Compare compare = Exprs.usesAny(written.left(), right) ? written : written.swapped();
      Expr own = compare.left();
      Expr other = compare.right();
      Comparison op = compare.op();
      if (Exprs.usesAny(other, right)
          || !right.containsAll(Exprs.freeColumns(own))
          || (!bold && Exprs.mayFail(own))
          || own.type().isNested()) {
        return null;
      }
      Column input =
          new Column(own instanceof Expr.Ref ref ? ref.column().name() : "operand", own.type());
      operands.add(own);
      inputs.add(input);
      if (op == Comparison.EQUAL) {
        keys.add(input);
        keyOutputs.add(input.copy());
        Expr key = keyOutputs.getLast().ref();
        terms.add(
            term instanceof Expr.NotDistinct
                ? new Expr.NotDistinct(key, other)
                : new Expr.Compare(op, key, other));
      } else {
        List<Expr> options = new ArrayList<>();
        for (int side : new int[] {-1, 1}) {
          if (op.holds(side)) {
            calls.add(
                AggregateCall.of(
                    side > 0 ? BuiltinAggregate.MAX : BuiltinAggregate.MIN, List.of(input)));
            options.add(new Expr.Compare(op, calls.getLast().output().ref(), other));
          }
        }
        terms.add(Exprs.or(options));
      }
    }
    // Without keys even no rows give a group, on which a condition could fail.
    if (inputs.size() != keys.size() + 1
        || (!bold
            && ((keys.isEmpty() && Exprs.mayFail(join.condition()))
                || Plans.mayFail(join.right())))) {
      return null;
    }
    Plan rows = new Plan.Project(join.right(), operands, inputs);
    Plan extremes = new Plan.Aggregate(rows, keys, keyOutputs, calls);
    CardinalityEstimate before = CardinalityEstimate.of(rows);
    // No index finds a value that differs.
    boolean mayBeQuadratic =
        calls.size() > 1
            && keys.stream().noneMatch(key -> before.hasShortRuns(key.ref(), ROWS_PER_KEY));
    return large
            && !mayBeQuadratic
            && ROWS_PER_KEY * CardinalityEstimate.of(extremes).rows() > before.rows()
        ? null
        : join.with(join.left(), extremes, Exprs.and(terms));
  }
}
