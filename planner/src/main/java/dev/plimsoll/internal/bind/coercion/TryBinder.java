package dev.plimsoll.internal.bind.coercion;

import dev.plimsoll.internal.bind.context.BindErrors;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Exprs;
import java.util.ArrayList;
import java.util.List;

/** Closes the argument of {@code try} over the columns and parameters that it uses. */
public final class TryBinder {
  private final List<Column> variables;
  private final List<Expr> operands;

  private TryBinder(Expr argument) {
    variables = new ArrayList<>(Exprs.freeColumns(argument));
    operands = new ArrayList<>(Exprs.refs(variables));
  }

  public static Expr bind(Expr argument) {
    if (Exprs.hasSubquery(argument) || Exprs.isVolatile(argument)) {
      throw BindErrors.invalid(
          "The argument of try cannot hold a subquery or a volatile function. Make it a column first");
    }
    if (!Exprs.mayFail(argument)) {
      return argument;
    }
    if (argument instanceof Expr.Cast cast && !cast.type().isNested()) {
      return new Expr.Cast(bind(cast.operand()), cast.type(), true, cast.position());
    }
    TryBinder binder = new TryBinder(argument);
    Expr body = binder.liftParameters(argument);
    return new Expr.Try(List.copyOf(binder.operands), List.copyOf(binder.variables), body);
  }

  private Expr liftParameters(Expr expr) {
    if (!(expr instanceof Expr.Parameter)) {
      return Exprs.mapChildren(expr, this::liftParameters);
    }
    operands.add(expr);
    variables.add(new Column("parameter", expr.type()));
    return variables.getLast().ref();
  }
}
