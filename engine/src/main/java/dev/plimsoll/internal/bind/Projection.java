package dev.plimsoll.internal.bind;

import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Exprs;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.Plans;
import dev.plimsoll.internal.plan.SortKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Computes expressions as extra columns, for the operations whose operands must be columns. */
final class Projection {
  private final Plan input;
  private final Set<Column> inputColumns;
  private final Map<Expr, Column> shared = new HashMap<>();
  private final List<Expr> expressions = new ArrayList<>();
  private final List<Column> outputs = new ArrayList<>();

  Projection(Plan input) {
    this.input = input;
    this.inputColumns = new HashSet<>(input.outputs());
  }

  /** Returns a column of {@link #plan} that holds the expression. */
  Column column(Expr expr, String name) {
    if (expr instanceof Expr.Ref ref && inputColumns.contains(ref.column())) {
      return ref.column();
    }
    boolean shareable = !Exprs.isVolatile(expr);
    Column column = shareable ? shared.get(expr) : null;
    if (column == null) {
      column = new Column(name, expr.type());
      expressions.add(expr);
      outputs.add(column);
      if (shareable) {
        shared.put(expr, column);
      }
    }
    return column;
  }

  Column column(Operand operand) {
    return column(operand.expr(), operand.name());
  }

  List<Column> columns(List<Operand> operands) {
    return operands.stream().map(this::column).toList();
  }

  @Nullable Column optional(@Nullable Operand operand) {
    return operand == null ? null : column(operand);
  }

  List<SortKey> sortKeys(List<Operand.Sorted> keys) {
    return keys.stream().map(key -> key.on(column(key.operand()))).toList();
  }

  Plan plan() {
    return outputs.isEmpty() ? input : Plans.extend(input, expressions, outputs);
  }
}
