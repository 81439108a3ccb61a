package dev.plimsoll.internal.bind.query;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.bind.coercion.BoundTerm;
import dev.plimsoll.internal.bind.coercion.NumericLiteral;
import dev.plimsoll.internal.bind.context.BindContext;
import dev.plimsoll.internal.bind.context.BindErrors;
import dev.plimsoll.internal.bind.expand.MacroExpansion;
import dev.plimsoll.internal.bind.scope.Scope;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.plan.Exprs;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.sql.Expression;
import dev.plimsoll.internal.sql.Expressions;
import dev.plimsoll.internal.sql.Identifier;
import dev.plimsoll.internal.sql.Macro;
import dev.plimsoll.internal.sql.Query;
import dev.plimsoll.internal.sql.TableRef;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Binds the calls of macros, and checks their definitions. */
public final class MacroBinder {
  /** The functions that brackets, PIVOT, COLUMNS and other syntax are written out as. */
  private static final Set<String> BEHIND_SYNTAX =
      Set.of(
          "any_value",
          "array",
          "coalesce",
          "count",
          "error",
          "list_filter",
          "list_transform",
          "list_value",
          "regexp_extract",
          "regexp_matches",
          "row",
          "struct_extract",
          "unnest",
          "unpack");

  private MacroBinder() {}

  /** Returns null if the function is not a macro. */
  static @Nullable BoundTerm scalar(Expression.Call call, Clause clause) {
    BindContext binding = clause.binding();
    Expression body = MacroExpansion.expand(call, binding);
    if (body == null) {
      return null;
    }
    int volatileCalls = binding.volatileCalls().size();
    BoundTerm term = clause.term(body);
    if (binding.volatileCalls().size() > volatileCalls) {
      MacroExpansion expansion =
          requireNonNull(
              MacroExpansion.of(call.name(), call.arguments(), call.position(), binding));
      // A trial clause, since the argument may have been bound inside an aggregate.
      Clause trial = clause.trial();
      for (Map.Entry<String, Expression> argument : expansion.arguments().entrySet()) {
        boolean callsVolatile =
            Expressions.parts(argument.getValue()).stream()
                .anyMatch(
                    part -> part instanceof Expression.Call || part instanceof Expression.Subquery);
        if (callsVolatile && expansion.uses(argument.getKey()) > 1) {
          stable(argument.getValue(), trial);
        }
      }
    }
    return term;
  }

  /** Binds an argument that may be computed several times for one row. */
  static BoundTerm stable(Expression argument, Clause caller) {
    BoundTerm term = caller.term(argument);
    if (!(term instanceof NumericLiteral) && Exprs.isVolatile(term.expr())) {
      throw BindErrors.invalid(
              "This argument is volatile, and the macro would run it twice; compute it in a subquery")
          .at(argument.position());
    }
    return term;
  }

  /** Returns null if the function is not a table macro. */
  static @Nullable Plan table(TableRef.TableFunction call, Environment environment) {
    MacroExpansion expansion =
        MacroExpansion.of(call.name(), call.arguments(), call.position(), environment.binding());
    Query query = expansion == null ? null : expansion.macro().query();
    if (expansion != null && query == null) {
      throw BindErrors.invalid(
          Names.quote(call.name()) + " is a scalar macro, so it gives no table");
    }
    return expansion == null || query == null
        ? null
        : bind(
            new Query.InMacro(query, expansion.arguments()),
            environment.clause("the arguments of a macro", Scope.EMPTY),
            environment);
  }

  /**
   * Binds a macro's query. Each mention of a parameter binds its argument in the caller, whose
   * columns it cannot name otherwise.
   */
  static Plan bind(Query.InMacro body, Clause caller, Environment environment) {
    Map<String, Environment.MacroArgument> arguments = new HashMap<>();
    body.arguments()
        .forEach(
            (name, value) -> arguments.put(name, new Environment.MacroArgument(value, caller)));
    return QueryBinder.nested(body.query(), environment.withoutOuter().inMacro(arguments));
  }

  /** Refuses the names that do not exist. Types can only be checked at each call. */
  public static void check(Identifier name, Macro macro, BindContext binding) {
    if (BEHIND_SYNTAX.contains(name.folded())) {
      throw BindErrors.invalid("A macro cannot hide " + name + ", on which SQL's syntax relies")
          .at(name.position());
    }
    Environment environment = Environment.of(binding);
    Clause clause = environment.clause("a macro", Scope.EMPTY).trial();
    Expression unknown = new Expression.Constant(Value.ofNull(DataType.NULL), name.position());
    Map<String, Expression> arguments = new HashMap<>();
    for (Macro.Parameter parameter : macro.parameters()) {
      if (arguments.put(parameter.name().folded(), unknown) != null) {
        throw BindErrors.duplicate("parameter", parameter.name());
      }
      if (parameter.defaultValue() != null) {
        environment.constant(parameter.defaultValue(), "the default of a parameter");
      }
    }
    binding.defineMacro(name.folded());
    try {
      if (macro.query() != null) {
        bind(new Query.InMacro(macro.query(), arguments), clause, environment);
      } else {
        Expression body = MacroExpansion.substitute(requireNonNull(macro.value()), arguments);
        checkNames(body, clause);
        clause.term(body);
      }
    } catch (PlimsollException e) {
      if (e.code() == ErrorCode.UNKNOWN_NAME || e.code() == ErrorCode.SYNTAX) {
        throw e;
      }
    }
  }

  /** A name that is no parameter would otherwise take its meaning from each caller. */
  private static void checkNames(Expression body, Clause clause) {
    if (body instanceof Expression.Name) {
      clause.term(body);
    } else if (body instanceof Expression.Lambda lambda) {
      Map<String, Expression> parameters = new HashMap<>();
      lambda
          .parameters()
          .forEach(
              name ->
                  parameters.put(Names.fold(name), new Expression.Text(name, lambda.position())));
      checkNames(MacroExpansion.substitute(lambda.body(), parameters), clause);
    } else {
      Expressions.children(body).forEach(part -> checkNames(part, clause));
    }
  }
}
