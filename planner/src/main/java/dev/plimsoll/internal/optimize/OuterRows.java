package dev.plimsoll.internal.optimize;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.optimize.join.CardinalityEstimate;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Exprs;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.Plan.JoinKind;
import dev.plimsoll.internal.plan.RowOrder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The rows that subqueries are joined to, and the joins so far. If a domain needs the rows too,
 * they are computed once into a work table, unless reading them again is as cheap.
 */
final class OuterRows {
  private final Plan rows;
  private final Column rowId = new Column("outer row", DataType.BIGINT);
  private final List<UnaryOperator<Plan>> joins = new ArrayList<>();
  private final Map<Object, Plan> workTables = new LinkedHashMap<>();
  private @Nullable Plan shared;
  private @Nullable Plan numbered;

  OuterRows(Plan rows) {
    this.rows = rows;
  }

  /** Returns the rows for one more reader. */
  Plan read() {
    if (shared == null) {
      shared = share(rows);
    }
    return shared;
  }

  /** Returns the rows with a last column that tells them all apart, for one more reader. */
  Plan readNumbered() {
    if (numbered == null) {
      numbered = share(RowOrder.numbered(read(), List.of(), List.of(), rowId));
    }
    return numbered;
  }

  /**
   * Returns whether many rows may be alike in some columns, which none of the joins adds.
   *
   * @param surely whether statistics must show that the columns have few values
   */
  boolean mayRepeat(Set<Column> columns, boolean surely) {
    CardinalityEstimate estimate = CardinalityEstimate.of(rows);
    // Lists seldom repeat, and a vector index needs the join as it is written.
    return rows.outputs().containsAll(columns)
        && columns.stream().noneMatch(column -> column.type().isNested())
        && estimate.rows() > CorrelatedSubquery.MANY_PARTNERS
        && (!surely || estimate.groups(columns) <= CorrelatedSubquery.MANY_PARTNERS);
  }

  Column rowId() {
    return rowId;
  }

  /** Returns a plan with the same rows and columns that several joins may read. */
  Plan share(Plan plan) {
    if (isCheap(plan)) {
      return plan;
    }
    Object key = new Object();
    workTables.put(key, plan);
    return new Plan.WorkTable(
        key, plan.outputs(), plan.outputs(), CardinalityEstimate.of(plan).rows());
  }

  /** A filter is not: it may read many rows to give a few. */
  private static boolean isCheap(Plan plan) {
    return switch (plan) {
      case Plan.Scan _, Plan.WorkTable _ -> true;
      case Plan.Project project ->
          project.expressions().stream().allMatch(Expr.Ref.class::isInstance)
              && isCheap(project.input());
      default -> false;
    };
  }

  void join(JoinKind kind, Plan inner, List<Expr> conditions, @Nullable Column mark) {
    joins.add(outer -> new Plan.Join(kind, outer, inner, Exprs.and(conditions), mark));
  }

  /** Returns the rows with all joins. They are complete only under {@link #define}. */
  Plan joined() {
    Plan plan = numbered != null ? numbered : shared != null ? shared : rows;
    for (UnaryOperator<Plan> join : joins) {
      plan = join.apply(plan);
    }
    return plan;
  }

  /** Returns a plan within the definitions of the work tables that it reads. */
  Plan define(Plan body) {
    Plan plan = body;
    for (Object key : List.copyOf(workTables.keySet()).reversed()) {
      plan = new Plan.With(key, requireNonNull(workTables.get(key)), plan);
    }
    return plan;
  }
}
