package dev.plimsoll.internal.bind.query;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.bind.coercion.TermCoercion;
import dev.plimsoll.internal.bind.context.BindContext;
import dev.plimsoll.internal.bind.context.BindErrors;
import dev.plimsoll.internal.bind.expand.Expander;
import dev.plimsoll.internal.bind.scope.Aliases;
import dev.plimsoll.internal.bind.scope.Scope;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.sql.Expression;
import dev.plimsoll.internal.sql.Identifier;
import dev.plimsoll.internal.sql.Query;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The outer query and the common table expressions that a query can refer to.
 *
 * @param outer the clause that holds it, if it is a subquery in an expression
 * @param commonTables the innermost WITH's tables that come before it
 * @param arguments those of the macro that holds it, by the folded names of the parameters
 */
public record Environment(
    BindContext binding,
    @Nullable Clause outer,
    @Nullable CteScope commonTables,
    Map<String, MacroArgument> arguments)
    implements Expander {
  /** An argument as written, and the clause in which it was. */
  record MacroArgument(Expression value, Clause caller) {}

  public static Environment of(BindContext binding) {
    return new Environment(binding, null, null, Map.of());
  }

  Environment inside(Clause clause) {
    return new Environment(binding, clause, commonTables, arguments);
  }

  Environment withoutOuter() {
    return new Environment(binding, null, commonTables, arguments);
  }

  Environment inMacro(Map<String, MacroArgument> given) {
    return new Environment(binding, outer, commonTables, given);
  }

  /** Returns what a name stands for if it starts with a parameter of a macro, or else null. */
  @Nullable MacroArgument argument(Expression expression) {
    return !arguments.isEmpty() && expression instanceof Expression.Name name
        ? arguments.get(Names.fold(name.parts().getFirst()))
        : null;
  }

  @Override
  public Plan plan(Query query) {
    return QueryBinder.nested(query, this);
  }

  @Override
  public @Nullable Plan planApart(Query query) {
    BindContext apart = binding.apart();
    try {
      return apart == null ? null : of(apart).plan(query);
    } catch (PlimsollException e) {
      if (e.code() == ErrorCode.CANCELLED) {
        throw e;
      }
      return null;
    }
  }

  /** Returns a clause over these columns that takes no aggregates, windows or aliases. */
  public Clause clause(String name, Scope scope) {
    return new Clause(this, name, scope, Aliases.NONE, null, null, null);
  }

  @Override
  public Value constant(Expression expression, String what) {
    Expr expr = withoutOuter().clause(what, Scope.EMPTY).expr(expression);
    if (!BindContext.isConstant(expr)) {
      throw BindErrors.invalid("Only a constant can stand in " + what).at(expression.position());
    }
    try {
      return binding.evaluate(expr);
    } catch (PlimsollException e) {
      throw e.at(expression.position());
    }
  }

  @Override
  public Value option(Expression expression, String what) {
    MacroArgument argument = argument(expression);
    if (argument != null) {
      return argument.caller.environment().option(argument.value, what);
    }
    return expression instanceof Expression.Name word
        ? Value.of(String.join(".", word.parts()))
        : constant(expression, what);
  }

  /** Computes the named arguments, by folded name. */
  public Map<String, Value> options(List<Expression.Argument> arguments, String what) {
    Map<String, Value> options = new LinkedHashMap<>();
    for (Expression.Argument argument : arguments) {
      if (argument.name() != null
          && options.put(Names.fold(argument.name()), option(argument.value(), what)) != null) {
        throw BindErrors.duplicate(
            "option", new Identifier(argument.name(), argument.value().position()));
      }
    }
    return options;
  }

  /** Computes a version number, as BIGINT, a tag or a time. */
  public Value version(Expression expression) {
    Value value = constant(expression, "a version");
    if (expression instanceof Expression.Cast && value.type().isTimestamp()) {
      if (value.isNull()) {
        throw BindErrors.mismatch("The time of a version cannot be NULL").at(expression.position());
      }
      return value;
    }
    Value number = value.type().isInteger() ? TermCoercion.tryCast(value, DataType.BIGINT) : null;
    if (value.isNull() || (number == null && value.type().id() != TypeId.VARCHAR)) {
      throw BindErrors.mismatch("A version is a whole number or a tag in quotes")
          .at(expression.position());
    }
    return number != null ? number : value;
  }
}
