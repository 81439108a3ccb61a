package dev.plimsoll.internal.exec.physical;

import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.text.ValueText;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Writes expressions much as SQL does. Subqueries are numbered, and added to a list. */
record ExprPrinter(List<Plan> subqueries) {
  private static final int MAX_ITEMS = 20;

  String of(Expr expr) {
    return switch (expr) {
      case Expr.Ref ref -> ref.column().name();
      case Expr.Literal(Value value) ->
          value.isNull() || value.type().isNumeric() || value.type().id() == TypeId.BOOLEAN
              ? ValueText.format(value)
              : Names.quoteText(ValueText.format(value));
      case Expr.Parameter parameter -> "$" + (parameter.index() + 1);
      case Expr.Cast cast ->
          (cast.lenient() ? "TRY_CAST(" : "CAST(")
              + of(cast.operand())
              + " AS "
              + cast.type()
              + ")";
      case Expr.Call call -> call(call.function().name(), call.arguments());
      case Expr.Compare compare ->
          operand(compare.left()) + " " + compare.op().symbol() + " " + operand(compare.right());
      case Expr.NotDistinct same ->
          operand(same.left()) + " IS NOT DISTINCT FROM " + operand(same.right());
      case Expr.In in -> operand(in.operand()) + " IN (constants)";
      case Expr.IsNull isNull -> operand(isNull.operand()) + " IS NULL";
      case Expr.Not not -> "NOT " + operand(not.operand());
      case Expr.And and ->
          join(and.terms(), term -> term instanceof Expr.Or ? operand(term) : of(term), " AND ");
      case Expr.Or or -> join(or.terms(), this::of, " OR ");
      case Expr.Case choice ->
          "CASE "
              + join(
                  choice.arms(),
                  arm -> "WHEN " + of(arm.condition()) + " THEN " + of(arm.result()),
                  " ")
              + " ELSE "
              + of(choice.otherwise())
              + " END";
      case Expr.Coalesce coalesce -> call("coalesce", coalesce.operands());
      case Expr.Let let ->
          "(" + of(let.body()) + " WITH " + let.variable() + " = " + of(let.value()) + ")";
      case Expr.Prefilter early -> call("prefilter", List.of(early.condition()));
      case Expr.Try attempt -> call("try", List.of(attempt.body()));
      case Expr.Lambda lambda ->
          Names.fold(lambda.function().name())
              + "("
              + join(lambda.operands(), this::of, ", ")
              + ", lambda "
              + join(lambda.variables(), Column::name, ", ")
              + ": "
              + of(lambda.body())
              + ")";
      case Expr.Scalar scalar -> subquery(scalar);
      case Expr.Exists exists -> "EXISTS " + subquery(exists);
      case Expr.Any any ->
          join(any.operands(), this::operand, ", ")
              + " "
              + any.op().symbol()
              + " ANY "
              + subquery(any);
    };
  }

  static <T> String join(List<T> items, Function<T, String> text, String separator) {
    String shown = items.stream().limit(MAX_ITEMS).map(text).collect(Collectors.joining(separator));
    return items.size() <= MAX_ITEMS
        ? shown
        : shown + separator + "(" + (items.size() - MAX_ITEMS) + " more)";
  }

  private String call(String name, List<Expr> arguments) {
    if (!isOperator(name)) {
      return name + "(" + join(arguments, this::of, ", ") + ")";
    }
    return (arguments.size() == 1 ? name : "") + join(arguments, this::operand, " " + name + " ");
  }

  private String operand(Expr expr) {
    boolean compound =
        expr instanceof Expr.Condition
            || (expr instanceof Expr.Call call && isOperator(call.function().name()));
    return compound ? "(" + of(expr) + ")" : of(expr);
  }

  private String subquery(Expr.Subquery subquery) {
    subqueries.add(subquery.plan());
    return "(subquery " + subqueries.size() + ")";
  }

  private static boolean isOperator(String name) {
    return !Character.isLetter(name.charAt(0));
  }
}
