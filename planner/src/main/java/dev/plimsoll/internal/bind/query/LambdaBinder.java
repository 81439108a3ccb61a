package dev.plimsoll.internal.bind.query;

import dev.plimsoll.internal.bind.coercion.BoundTerm;
import dev.plimsoll.internal.bind.coercion.TermCoercion;
import dev.plimsoll.internal.bind.coercion.TypeLimits;
import dev.plimsoll.internal.bind.context.BindErrors;
import dev.plimsoll.internal.bind.scope.Scope;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.function.Coercions;
import dev.plimsoll.internal.function.LambdaFunction;
import dev.plimsoll.internal.function.cast.Casts;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Exprs;
import dev.plimsoll.internal.sql.Expression;
import dev.plimsoll.internal.sql.Expressions;
import dev.plimsoll.internal.sql.Identifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Binds a call of a list function that takes a lambda. */
record LambdaBinder(Clause clause, Expression.Call call) {
  static final String PLACE = "a lambda";

  BoundTerm bind(LambdaFunction function, List<Expression> arguments) {
    boolean reduces = function == LambdaFunction.LIST_REDUCE;
    CallArguments.requireCount(call, 2, reduces ? 3 : 2);
    int fewest = reduces ? 2 : 1;
    if (!(arguments.get(1) instanceof Expression.Lambda lambda)
        || lambda.parameters().size() < fewest
        || lambda.parameters().size() > fewest + 1) {
      throw BindErrors.invalid(
          call.name()
              + " takes a list and a lambda, as in "
              + (reduces ? "lambda total, x: total + x" : "lambda x: x > 0")
              + ". One more parameter gets the position");
    }
    Expr list = clause.expr(arguments.getFirst());
    if (!Coercions.isList(list.type())) {
      throw BindErrors.mismatch(call.name() + " takes a list, not " + list.type());
    }
    if (list.type().id() == TypeId.NULL) {
      return BoundTerm.of(Exprs.nullOf(DataType.NULL));
    }
    DataType element = list.type().element();
    if (reduces) {
      return reduce(list, lambda, arguments.size() > 2 ? clause.term(arguments.getLast()) : null);
    }
    List<Column> variables = variables(lambda, element, DataType.BIGINT);
    BoundTerm body = body(lambda, variables);
    Expr result =
        function == LambdaFunction.LIST_FILTER
            ? TermCoercion.condition(body, lambda.position())
            : body.expr();
    Expr bound = new Expr.Lambda(function, List.of(list), variables, result, call.position());
    TypeLimits.check(bound.type());
    return BoundTerm.of(bound);
  }

  /** The running value has a type that holds the start, and the lambda's first result too. */
  private BoundTerm reduce(Expr list, Expression.Lambda lambda, @Nullable BoundTerm initial) {
    int position = call.position();
    DataType element = list.type().element();
    DataType running =
        initial == null ? element : widest(TermCoercion.typeBeside(initial, element), element);
    List<Column> variables = variables(lambda, running, element, DataType.BIGINT);
    BoundTerm body = body(lambda, variables);
    DataType widened =
        initial != null && initial.type().equals(body.type())
            ? body.type()
            : widest(running, body.type());
    if (!widened.equals(running)) {
      running = widened;
      variables = variables(lambda, running, element, DataType.BIGINT);
      body = body(lambda, variables);
    }
    if (initial == null && !Casts.exists(element, running)) {
      throw Casts.missing(element, running);
    }
    if (initial == null && !element.equals(running) && Casts.usesZone(element, running)) {
      // The evaluator would cast the first element in UTC.
      return reduce(
          TermCoercion.convert(BoundTerm.of(list), DataType.list(running), position), lambda, null);
    }
    return BoundTerm.of(
        new Expr.Lambda(
            LambdaFunction.LIST_REDUCE,
            initial == null
                ? List.of(list)
                : List.of(list, TermCoercion.convert(initial, running, position)),
            variables,
            TermCoercion.convert(body, running, position),
            position));
  }

  private static DataType widest(DataType type, DataType other) {
    return Objects.requireNonNullElse(Coercions.commonType(type, other), type);
  }

  private static List<Column> variables(Expression.Lambda lambda, DataType... types) {
    List<Column> variables = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    for (String name : lambda.parameters()) {
      if (!seen.add(Names.fold(name))) {
        throw BindErrors.duplicate("parameter", new Identifier(name, lambda.position()));
      }
      variables.add(new Column(name, types[variables.size()]));
    }
    return variables;
  }

  /** The parameters hide the names around them, as a subquery's columns do. */
  private BoundTerm body(Expression.Lambda lambda, List<Column> variables) {
    if (Expressions.parts(lambda.body()).stream().anyMatch(Expression.Subquery.class::isInstance)) {
      throw BindErrors.unsupported("A lambda cannot hold a subquery; use a named column")
          .at(lambda.position());
    }
    Map<String, Environment.MacroArgument> visible =
        new HashMap<>(clause.environment().arguments());
    lambda.parameters().forEach(name -> visible.remove(Names.fold(name)));
    return clause
        .environment()
        .inMacro(visible)
        .inside(clause)
        .clause(PLACE, Scope.of("", variables))
        .term(lambda.body());
  }
}
