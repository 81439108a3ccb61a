package dev.plimsoll.internal.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Walks expressions. */
public final class Expressions {
  private Expressions() {}

  /**
   * Returns the expression and all its parts, without entering subqueries. It leaves out the uses
   * of a lambda's parameters, which are no columns.
   */
  public static List<Expression> parts(Expression root) {
    List<Expression> parts = new ArrayList<>(List.of(root));
    List<Expression> inLambdas = new ArrayList<>();
    for (int i = 0; i < parts.size(); i++) {
      if (parts.get(i) instanceof Expression.Lambda lambda) {
        parts(lambda.body()).stream()
            .filter(part -> !(part instanceof Expression.Name name && lambda.binds(name)))
            .forEach(inLambdas::add);
      } else {
        parts.addAll(children(parts.get(i)));
      }
    }
    parts.addAll(inLambdas);
    return parts;
  }

  /** Returns the direct parts of an expression. */
  public static List<Expression> children(Expression expression) {
    List<Expression> children = new ArrayList<>();
    map(
        expression,
        child -> {
          children.add(child);
          return child;
        });
    return children;
  }

  /** Returns the members of a row such as {@code (a, b)}, or any other expression alone. */
  public static List<Expression> members(Expression expression) {
    return expression instanceof Expression.Call row && row.name().equals("row")
        ? row.values()
        : List.of(expression);
  }

  /** Replaces the outermost parts for which the rule gives something. */
  public static Expression replace(
      Expression root, Function<Expression, @Nullable Expression> rule) {
    Expression replaced = rule.apply(root);
    return replaced != null ? replaced : map(root, child -> replace(child, rule));
  }

  /** Returns an expression with each of its direct parts replaced. */
  public static Expression map(Expression expression, UnaryOperator<Expression> rule) {
    int position = expression.position();
    return switch (expression) {
      case Expression.Constant _,
          Expression.Numeral _,
          Expression.Text _,
          Expression.Parameter _,
          Expression.Name _,
          Expression.Positional _,
          Expression.Ordinal _,
          Expression.WholeRow _,
          Expression.Subquery _ ->
          expression;
      case Expression.Columns columns ->
          new Expression.Columns(columns.star(), optional(columns.selector(), rule), position);
      case Expression.Operation operation ->
          new Expression.Operation(
              operation.symbol(), ReaderContext.each(operation.operands(), rule), position);
      case Expression.Compare compare ->
          new Expression.Compare(
              compare.op(), rule.apply(compare.left()), rule.apply(compare.right()), position);
      case Expression.NotDistinct same ->
          new Expression.NotDistinct(rule.apply(same.left()), rule.apply(same.right()), position);
      case Expression.Logical logical ->
          new Expression.Logical(
              logical.isAnd(), ReaderContext.each(logical.terms(), rule), position);
      case Expression.Lambda lambda ->
          new Expression.Lambda(lambda.parameters(), rule.apply(lambda.body()), position);
      case Expression.Not not -> new Expression.Not(rule.apply(not.operand()), position);
      case Expression.IsNull isNull ->
          new Expression.IsNull(rule.apply(isNull.operand()), position);
      case Expression.Between between ->
          new Expression.Between(
              rule.apply(between.operand()),
              rule.apply(between.low()),
              rule.apply(between.high()),
              position);
      case Expression.InList in ->
          new Expression.InList(
              rule.apply(in.operand()), ReaderContext.each(in.items(), rule), position);
      case Expression.Any any ->
          new Expression.Any(
              any.op(),
              rule.apply(any.operand()),
              (Expression.Subquery) rule.apply(any.subquery()),
              position);
      case Expression.Exists exists ->
          new Expression.Exists((Expression.Subquery) rule.apply(exists.subquery()), position);
      case Expression.Cast cast ->
          new Expression.Cast(rule.apply(cast.operand()), cast.type(), cast.lenient(), position);
      case Expression.Case choice ->
          new Expression.Case(
              optional(choice.subject(), rule),
              ReaderContext.each(
                  choice.arms(),
                  arm ->
                      new Expression.When(rule.apply(arm.condition()), rule.apply(arm.result()))),
              optional(choice.otherwise(), rule),
              position);
      case Expression.Call call ->
          new Expression.Call(
              call.name(),
              ReaderContext.each(
                  call.arguments(),
                  argument ->
                      new Expression.Argument(argument.name(), rule.apply(argument.value()))),
              map(call.modifiers(), rule),
              position);
    };
  }

  private static Expression.Modifiers map(
      Expression.Modifiers modifiers, UnaryOperator<Expression> rule) {
    Expression.Window window = modifiers.window();
    return new Expression.Modifiers(
        modifiers.distinct(),
        map(modifiers.order(), rule),
        optional(modifiers.filter(), rule),
        modifiers.ignoreNulls(),
        window == null
            ? null
            : new Expression.Window(
                window.base(),
                ReaderContext.each(window.partition(), rule),
                map(window.order(), rule),
                window.frame() == null ? null : map(window.frame(), rule)));
  }

  private static Expression.Frame map(Expression.Frame frame, UnaryOperator<Expression> rule) {
    UnaryOperator<Expression.FrameBound> moved =
        bound -> new Expression.FrameBound(bound.side(), optional(bound.offset(), rule));
    return new Expression.Frame(
        frame.unit(),
        moved.apply(frame.start()),
        moved.apply(frame.end()),
        frame.exclusion(),
        frame.position());
  }

  private static List<Expression.SortItem> map(
      List<Expression.SortItem> order, UnaryOperator<Expression> rule) {
    return ReaderContext.each(
        order, item -> new Expression.SortItem(rule.apply(item.expression()), item.direction()));
  }

  private static @Nullable Expression optional(
      @Nullable Expression part, UnaryOperator<Expression> rule) {
    return part == null ? null : rule.apply(part);
  }
}
