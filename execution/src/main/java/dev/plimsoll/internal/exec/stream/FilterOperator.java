package dev.plimsoll.internal.exec.stream;

import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.domain.Domain;
import dev.plimsoll.internal.exec.DomainFilter;
import dev.plimsoll.internal.exec.Execution;
import dev.plimsoll.internal.exec.Operator;
import dev.plimsoll.internal.exec.RuntimeFilter;
import dev.plimsoll.internal.exec.eval.Conjunction;
import dev.plimsoll.internal.exec.eval.ConstantFolding;
import dev.plimsoll.internal.exec.eval.ExprCompiler;
import dev.plimsoll.internal.exec.eval.Preimage;
import dev.plimsoll.internal.plan.DomainPredicate;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Exprs;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.Plans;
import dev.plimsoll.internal.scan.Morsels;
import dev.plimsoll.internal.scan.WrappedMorsels;
import java.util.List;
import java.util.function.Supplier;

/** Narrows each batch's selection. It moves no rows, and passes on batches that it leaves empty. */
public final class FilterOperator implements Operator {
  private final Plan.Filter plan;
  private final ExprCompiler compiler;
  private final Execution execution;
  private Operator input;

  public FilterOperator(
      Plan.Filter plan, Operator input, ExprCompiler compiler, Execution execution) {
    this.plan = plan;
    this.input = input;
    this.compiler = compiler;
    this.execution = execution;
  }

  @Override
  public void restrict(int output, Supplier<Domain> domain) {
    input.restrict(output, domain);
  }

  @Override
  public boolean pushFilter(int output, RuntimeFilter runtimeFilter) {
    if (runtimeFilter instanceof DomainFilter
        && computes()
        && !Plans.mayFail(plan)
        && !Plans.isVolatile(plan)) {
      input = RuntimeFilterOperator.of(input, output, runtimeFilter, execution);
      return true;
    }
    return input.pushFilter(output, runtimeFilter);
  }

  /** Returns whether the condition costs more than comparing columns with constants. */
  private boolean computes() {
    return Exprs.conjuncts(plan.condition()).stream()
        .map(DomainPredicate::of)
        .anyMatch(
            test -> test == null || !(Exprs.withoutWidening(test.operand()) instanceof Expr.Ref));
  }

  @Override
  public Morsels open() {
    Expr known =
        execution.settings().useOptimizer() ? withResults(plan.condition()) : plan.condition();
    if (!known.equals(plan.condition())) {
      Exprs.conjuncts(known).forEach(this::prune);
    }
    return WrappedMorsels.map(
        LongValues.slice(input.open(), List.of(known), execution),
        execution::newWorkspace,
        () -> {
          Conjunction condition = compiler.compileFilter(known, plan.outputs());
          return (batch, workspace) -> {
            condition.narrow(batch, workspace);
            return batch;
          };
        });
  }

  /**
   * Puts the results of uncorrelated subqueries in their places, so that statistics and encodings
   * serve {@code ts > (SELECT max(ts) - INTERVAL 1 DAY FROM t)} as they do a constant. Those that
   * only some rows reach, and those that fail, are left until a row needs them.
   */
  private Expr withResults(Expr expr) {
    if (!Exprs.hasSubquery(expr)) {
      return expr;
    }
    if (!Exprs.freeColumns(expr).isEmpty() || Exprs.isVolatile(expr)) {
      return switch (expr) {
        case Expr.And _, Expr.Not _, Expr.Compare _, Expr.Call _, Expr.Cast _ ->
            Exprs.mapChildren(expr, this::withResults);
        default -> expr;
      };
    }
    try {
      return new Expr.Literal(ConstantFolding.evaluate(expr, compiler, execution.newWorkspace()));
    } catch (PlimsollException _) {
      execution.workers().checkCancelled();
      return expr;
    }
  }

  private void prune(Expr term) {
    DomainPredicate test = DomainPredicate.of(term);
    Preimage passing = test == null ? null : Preimage.of(test.operand(), test.whenTrue());
    if (passing != null && plan.outputs().contains(passing.column())) {
      input.restrict(plan.outputs().indexOf(passing.column()), passing::values);
    }
  }
}
