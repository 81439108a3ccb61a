package dev.plimsoll.internal.exec.stream;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.domain.Domain;
import dev.plimsoll.internal.exec.Evaluator;
import dev.plimsoll.internal.exec.Execution;
import dev.plimsoll.internal.exec.Operator;
import dev.plimsoll.internal.exec.Sieve;
import dev.plimsoll.internal.exec.eval.ExprCompiler;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Exprs;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.scan.Morsels;
import java.util.List;
import java.util.function.Supplier;

/** Computes each output when it is first asked for, in the rows still selected then. */
public record ProjectOperator(
    Plan.Project plan, Operator input, ExprCompiler compiler, Execution execution)
    implements Operator {
  @Override
  public void restrict(int output, Supplier<Domain> domain) {
    if (Exprs.withoutWidening(plan.expressions().get(output)) instanceof Expr.Ref ref) {
      input.restrict(plan.input().outputs().indexOf(ref.column()), domain);
    }
  }

  @Override
  public boolean sift(int output, Sieve sieve) {
    return Exprs.withoutWidening(plan.expressions().get(output)) instanceof Expr.Ref ref
        && input.sift(plan.input().outputs().indexOf(ref.column()), sieve);
  }

  @Override
  public Morsels open() {
    return WrappedMorsels.map(
        input.open(),
        execution,
        () -> {
          List<Evaluator> outputs = compiler.compileAll(plan.expressions(), plan.input().outputs());
          return (batch, workspace) ->
              new Batch(
                  batch.size(),
                  batch.selection(),
                  outputs.size(),
                  (column, wanted) -> {
                    batch.narrow(wanted);
                    return outputs.get(column).evaluate(batch, wanted, workspace);
                  });
        });
  }
}
