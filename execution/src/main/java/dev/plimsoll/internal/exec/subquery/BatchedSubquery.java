package dev.plimsoll.internal.exec.subquery;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.exec.Execution;
import dev.plimsoll.internal.exec.hash.KeyHashing;
import dev.plimsoll.internal.exec.parallel.ReadAhead;
import dev.plimsoll.internal.optimize.Optimizer;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Exprs;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.Plans;
import dev.plimsoll.internal.scan.BatchStream;
import dev.plimsoll.internal.scan.MemorySource;
import dev.plimsoll.internal.scan.Morsels;
import dev.plimsoll.kernels.Masks;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A correlated subquery as a join with a batch of outer rows. It computes nothing that those rows
 * do not ask for, so it raises exactly the query's own errors.
 */
public final class BatchedSubquery {
  private final Plan.WorkTable table;
  private final Plan plan;
  private final DataType type;

  /** Plans a subquery; {@code optimizer} makes the plan runnable. */
  public BatchedSubquery(Expr.Subquery subquery, UnaryOperator<Plan> optimizer) {
    List<Column> columns = new ArrayList<>(List.of(new Column("outer row", DataType.BIGINT)));
    columns.addAll(Plans.outerColumns(subquery.plan()));
    Expr overColumns =
        Exprs.mapChildren(
            subquery,
            operand -> {
              columns.add(new Column("operand", operand.type()));
              return columns.getLast().ref();
            });

    table = new Plan.WorkTable(new Object(), columns, columns, Batch.DEFAULT_ROWS);
    plan = optimizer.apply(Optimizer.forRows(table, (Expr.Subquery) overColumns));
    type = subquery.type();
  }

  /** Returns what {@link #evaluate} needs of the outer rows. */
  static List<Expr> inputsOf(Expr.Subquery subquery) {
    return Stream.concat(
            Plans.outerColumns(subquery.plan()).stream().map(Column::ref),
            Exprs.children(subquery).stream())
        .toList();
  }

  Vector evaluate(
      Vector[] inputs,
      long[] selection,
      SubqueryEvaluator.Runner runner,
      Execution execution,
      Workspace workspace) {
    int size = inputs[0].size();
    int[] rows = workspace.ints(size);
    int count = Masks.toRows(selection, size, rows);
    int[] places = workspace.ints(size);
    Arrays.fill(places, 0, size, -1);
    VectorBuilder values = new VectorBuilder(type, count);

    if (count > 0) {
      List<Vector> columns =
          new ArrayList<>(List.of(KeyHashing.longsOf(rows, count, Workspace.unpooled())));
      for (Vector input : inputs) {
        columns.add(
            new VectorBuilder(input.type(), count).appendRows(input, rows, 0, count).build());
      }
      try (Execution nested = execution.nested()) {
        Morsels outer = MemorySource.morsels(count, columns, count, execution.settings().kernels());
        BatchStream results = ReadAhead.of(runner.openWith(plan, table, outer, nested), nested);
        for (Batch batch = results.next(); batch != null; batch = results.next()) {
          long[] ids = ((FixedWidthVector) batch.column(0)).longs();
          int[] selected = new int[batch.size()];
          int found = Masks.toRows(batch.selection(), batch.size(), selected);
          for (int i = 0; i < found; i++) {
            places[(int) ids[selected[i]]] = values.size() + i;
          }
          values.appendRows(batch.column(1), selected, 0, found);
        }
      }
    }
    return Vectors.gatherOrNull(values.build(), places, size, workspace);
  }
}
