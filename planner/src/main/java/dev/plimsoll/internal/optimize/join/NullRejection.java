package dev.plimsoll.internal.optimize.join;

import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.DomainPredicate;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Exprs;
import dev.plimsoll.internal.plan.Plan;
import java.util.ArrayList;
import java.util.List;

/** Finds the columns whose NULLs a condition rejects, so that an outer join need not pad them. */
public final class NullRejection {
  private NullRejection() {}

  /** Returns columns that are not NULL in any row that passes all the terms. */
  public static List<Column> requiredBy(List<Expr> terms) {
    List<Column> columns = new ArrayList<>();
    for (Expr term : terms) {
      DomainPredicate restriction = DomainPredicate.of(term);
      if (restriction != null && !restriction.whenTrue().hasNull()) {
        addStrictColumns(restriction.operand(), columns);
      } else if (term instanceof Expr.Compare) {
        Exprs.children(term).forEach(side -> addStrictColumns(side, columns));
      }
    }
    return columns;
  }

  /** Adds the columns whose NULL makes an expression NULL, through casts and arithmetic. */
  private static void addStrictColumns(Expr expr, List<Column> columns) {
    if (expr instanceof Expr.Ref ref) {
      columns.add(ref.column());
    } else if (expr instanceof Expr.Cast
        || (expr instanceof Expr.Call call && isArithmetic(call))) {
      Exprs.children(expr).forEach(operand -> addStrictColumns(operand, columns));
    }
  }

  private static boolean isArithmetic(Expr.Call call) {
    return switch (call.function().nameWithoutZone()) {
      case "+", "-", "*", "/", "//", "%" -> true;
      default -> false;
    };
  }

  /** Returns what some terms, which must stay above a plan, imply for its outer joins. */
  public static List<Expr> testsFor(List<Expr> terms, Plan plan) {
    return requiredBy(terms).stream()
        .distinct()
        .filter(column -> isPadded(column, plan))
        .<Expr>map(column -> new Expr.Not(new Expr.IsNull(column.ref())))
        .toList();
  }

  private static boolean isPadded(Column column, Plan plan) {
    int place = plan.outputs().indexOf(column);
    return place >= 0
        && switch (plan) {
          case Plan.Project project ->
              project.expressions().get(place) instanceof Expr.Ref ref
                  && isPadded(ref.column(), project.input());
          case Plan.Join join ->
              (join.kind().keepsUnmatchedLeft() && join.right().outputs().contains(column))
                  || (join.kind().keepsUnmatchedRight() && join.left().outputs().contains(column))
                  || isPadded(column, join.left())
                  || isPadded(column, join.right());
          default -> false;
        };
  }
}
