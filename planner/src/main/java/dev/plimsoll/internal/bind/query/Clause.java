package dev.plimsoll.internal.bind.query;

import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.bind.coercion.BoundTerm;
import dev.plimsoll.internal.bind.coercion.TermCoercion;
import dev.plimsoll.internal.bind.context.BindContext;
import dev.plimsoll.internal.bind.scope.Aliases;
import dev.plimsoll.internal.bind.scope.NamedExpr;
import dev.plimsoll.internal.bind.scope.Scope;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Exprs;
import dev.plimsoll.internal.sql.Expression;
import dev.plimsoll.internal.sql.ExpressionText;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The clause in which an expression is bound: the names in scope, and the kinds of call that it
 * allows.
 *
 * @param name what errors call the place
 * @param grouping collects aggregates, if they are allowed; columns then stand for its keys
 * @param windows collects window functions, if they are allowed
 * @param unnests collects calls of unnest, if they are allowed
 */
public record Clause(
    Environment environment,
    String name,
    Scope scope,
    Aliases aliases,
    @Nullable GroupingBinder grouping,
    @Nullable WindowBinder windows,
    @Nullable UnnestBinder unnests) {

  BindContext binding() {
    return environment.binding();
  }

  BoundTerm term(Expression expression) {
    return new ExpressionBinder(this).bind(expression);
  }

  /** Binds an expression that keeps its own type. */
  Expr expr(Expression expression) {
    try {
      return term(expression).expr();
    } catch (PlimsollException e) {
      throw e.at(expression.position());
    }
  }

  Expr expr(Expression expression, DataType type) {
    try {
      return TermCoercion.convert(term(expression), type, expression.position());
    } catch (PlimsollException e) {
      throw e.at(expression.position());
    }
  }

  /** Returns whether an expression is the word DEFAULT, and no column of that name. */
  public static boolean isDefault(Expression expression, Scope scope) {
    return expression instanceof Expression.Name word
        && word.parts().size() == 1
        && word.parts().getFirst().equalsIgnoreCase("default")
        && scope.find(word.parts()) == null;
  }

  /** Binds a value that is to be stored, for which DEFAULT means NULL. */
  public Expr stored(Expression expression, DataType type) {
    boolean isDefault = isDefault(expression, scope);
    if (isDefault || !type.isTimestamp()) {
      return isDefault ? Exprs.nullOf(type) : expr(expression, type);
    }
    return TermCoercion.stored(expr(expression), type, binding(), expression.position());
  }

  /** Binds a condition. A missing one is TRUE. */
  public Expr condition(@Nullable Expression expression) {
    return expression == null
        ? Expr.TRUE
        : TermCoercion.condition(term(expression), expression.position());
  }

  List<BoundTerm> terms(List<Expression> expressions) {
    List<BoundTerm> terms = new ArrayList<>(expressions.size());
    for (Expression expression : expressions) {
      terms.add(term(expression));
    }
    return terms;
  }

  NamedExpr operand(Expression expression) {
    return NamedExpr.of(expr(expression), expression);
  }

  @Nullable NamedExpr filter(@Nullable Expression expression) {
    return expression == null ? null : NamedExpr.of(condition(expression), expression);
  }

  List<NamedExpr.Sorted> sorted(List<Expression.SortItem> items) {
    return items.stream()
        .map(
            item ->
                new NamedExpr.Sorted(
                    operand(item.expression()), binding().resolved(item.direction())))
        .toList();
  }

  /** Returns the clause whose scope has the columns of FROM: this one, or that around a lambda. */
  Clause outsideLambdas() {
    Clause outer = environment.outer();
    return outer != null && name.equals(LambdaBinder.PLACE) ? outer.outsideLambdas() : this;
  }

  /** Returns a clause with the same scope that allows no aggregates or window functions. */
  Clause perRow(String place) {
    return new Clause(environment, place, scope, aliases, null, null, null);
  }

  /** Returns a clause with the same scope that allows no window functions. */
  Clause beforeWindows(String place) {
    return new Clause(environment, place, scope, aliases, grouping, null, null);
  }

  /** Returns the clause of the select item at an index. */
  Clause atItem(int index) {
    return new Clause(environment, name, scope, aliases.before(index), grouping, windows, unnests);
  }

  /** Returns text that is the same for two expressions only if they compute the same thing. */
  String signature(Expression expression) {
    return ExpressionText.of(expression, this::signatureOfName);
  }

  /** Returns the macro's argument that a name means. It hides a column, but not a table. */
  Environment.@Nullable MacroArgument macroArgument(Expression.Name word) {
    Environment.MacroArgument argument = environment.argument(word);
    return argument != null
            && word.parts().size() > 1
            && scope.tables().contains(Names.fold(word.parts().getFirst()))
        ? null
        : argument;
  }

  /** Returns a clause that takes any call, to learn of an expression without adding to a query. */
  Clause trial() {
    return new Clause(
        environment,
        name,
        scope,
        aliases,
        new GroupingBinder(false),
        windows == null ? new WindowBinder(List.of()) : windows.empty(),
        new UnnestBinder());
  }

  private String signatureOfName(Expression.Name word) {
    if (macroArgument(word) != null) {
      return "$" + ExpressionText.of(word);
    }
    Scope.Match match;
    try {
      match = scope.find(word.parts());
    } catch (PlimsollException e) {
      throw e.at(word.position());
    }
    int alias = match == null ? aliases.indexOf(word.parts().getFirst()) : -1;
    StringBuilder text = new StringBuilder();
    if (match != null) {
      text.append('#').append(match.index());
    } else if (alias >= 0) {
      binding().descend(1, word.position());
      text.append(atItem(alias).signature(aliases.items().get(alias)));
      binding().ascend(1);
    }
    List<String> rest =
        match != null
            ? match.fields()
            : word.parts().subList(alias >= 0 ? 1 : 0, word.parts().size());
    rest.forEach(part -> text.append('.').append(Names.quote(Names.fold(part))));
    return text.toString();
  }
}
