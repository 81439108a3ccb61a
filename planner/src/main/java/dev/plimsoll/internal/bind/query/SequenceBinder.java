package dev.plimsoll.internal.bind.query;

import dev.plimsoll.internal.bind.coercion.BoundTerm;
import dev.plimsoll.internal.bind.context.BindErrors;
import dev.plimsoll.internal.bind.context.Catalog;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.function.ScalarFunction;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.Plans;
import dev.plimsoll.internal.sql.Expression;
import dev.plimsoll.internal.sql.Identifier;
import dev.plimsoll.kernels.Masks;
import java.util.Arrays;
import java.util.List;

/** Binds {@code nextval} and {@code currval}, which read the catalog. */
public final class SequenceBinder {
  private SequenceBinder() {}

  static boolean binds(String function) {
    return function.equals("nextval") || function.equals("currval");
  }

  static BoundTerm call(Expression.Call call, Environment environment) {
    CallArguments.requireCount(call, 1, 1);
    Value name = environment.constant(call.values().getFirst(), "the name of a sequence");
    if (name.isNull()
        || name.type().id() != TypeId.VARCHAR
        || !call.modifiers().equals(Expression.Modifiers.NONE)) {
      throw BindErrors.mismatch(
          call.name() + " takes only the name of a sequence, in single quotes");
    }
    Expr.Call bound = bind(call.name(), name, call.position(), environment.binding().catalog());
    environment.binding().volatileCalls().add(new Identifier(call.name(), call.position()));
    return BoundTerm.of(bound);
  }

  /** Returns a plan whose calls draw from the sequences of another run's catalog. */
  public static Plan rebind(Plan plan, Catalog catalog) {
    return Plans.rewriteExpressions(
        plan,
        expr ->
            expr instanceof Expr.Call call
                    && binds(call.function().name())
                    && call.arguments().getFirst() instanceof Expr.Literal name
                ? bind(call.function().name(), name.value(), call.position(), catalog)
                : expr);
  }

  private static Expr.Call bind(String function, Value name, int position, Catalog catalog) {
    Catalog.Sequence sequence = catalog.sequence(name.string());
    boolean draws = function.equals("nextval");
    ScalarFunction.Body body =
        (_, size, rows, workspace) -> {
          long[] values = workspace.longs(size);
          int count = Masks.count(rows, size);
          if (count > 0 && draws) {
            long[] drawn = workspace.longs(count);
            sequence.next(count, drawn);
            for (int i = 0, row = -1; i < count; i++) {
              row = Masks.next(rows, row + 1, size);
              values[row] = drawn[i];
            }
          } else if (count > 0) {
            Arrays.fill(values, 0, size, sequence.current());
          }
          return new FixedWidthVector(DataType.BIGINT, size, null, values);
        };
    return new Expr.Call(
        new ScalarFunction(
            function,
            List.of(DataType.VARCHAR),
            DataType.BIGINT,
            ScalarFunction.Behavior.VOLATILE,
            () -> body),
        List.of(new Expr.Literal(name)),
        position);
  }
}
