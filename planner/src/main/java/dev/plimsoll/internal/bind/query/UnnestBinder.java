package dev.plimsoll.internal.bind.query;

import dev.plimsoll.internal.bind.coercion.BoundTerm;
import dev.plimsoll.internal.bind.context.BindErrors;
import dev.plimsoll.internal.bind.scope.NamedExpr;
import dev.plimsoll.internal.bind.scope.ProjectionBuilder;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Layout;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Exprs;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.sql.Expression;
import dev.plimsoll.internal.sql.ExpressionText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The calls of unnest in one select list. Those at one depth of nesting run side by side. */
final class UnnestBinder {
  private record Level(List<NamedExpr> lists, List<Column> elements) {}

  private final List<Level> levels = new ArrayList<>();
  private final Map<Column, Integer> depths = new HashMap<>();
  private final CallDeduplicator written = new CallDeduplicator();

  BoundTerm call(Expression.Call call, Expression list, Clause clause) {
    return written.result(call, clause, () -> add(clause.operand(list), ExpressionText.of(call)));
  }

  /** Adds a list, and returns the column of its elements. */
  Column add(NamedExpr operand, String name) {
    Expr list =
        operand.expr().type().id() == TypeId.NULL
            ? Exprs.nullOf(DataType.list(DataType.NULL))
            : operand.expr();
    if (list.type().layout() != Layout.LIST) {
      throw BindErrors.mismatch("unnest takes a list here, not " + list.type());
    }
    int depth =
        Exprs.freeColumns(list).stream()
            .mapToInt(column -> depths.getOrDefault(column, 0))
            .max()
            .orElse(0);
    if (depth == levels.size()) {
      levels.add(new Level(new ArrayList<>(), new ArrayList<>()));
    }
    Column element = new Column(name, list.type().element());
    levels.get(depth).lists.add(new NamedExpr(list, operand.name()));
    levels.get(depth).elements.add(element);
    depths.put(element, depth + 1);
    return element;
  }

  Plan over(Plan input) {
    return over(input, false);
  }

  /** See {@link Plan.Unnest#byElement}. */
  Plan over(Plan input, boolean byElement) {
    Plan plan = input;
    for (Level level : levels) {
      ProjectionBuilder operands = new ProjectionBuilder(plan);
      List<Column> lists = operands.columns(level.lists);
      plan = new Plan.Unnest(operands.plan(), lists, level.elements, byElement);
    }
    return plan;
  }
}
