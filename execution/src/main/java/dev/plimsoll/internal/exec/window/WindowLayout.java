package dev.plimsoll.internal.exec.window;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.exec.rows.OrderedRows;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.SortKey;
import dev.plimsoll.internal.sort.SortColumn;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Where a window's input columns are while it runs.
 *
 * <p>Distances, defaults and frame offsets are nearly always constants, which are not worth storing
 * or sorting.
 */
final class WindowLayout {
  private final Plan.Window plan;
  private final Map<Column, Value> constants = new HashMap<>();
  private final List<Column> stored = new ArrayList<>();
  private final List<Integer> storedInputs = new ArrayList<>();
  private final Map<Column, Integer> positions = new HashMap<>();

  WindowLayout(Plan.Window plan) {
    this.plan = plan;
    List<Column> inputs = plan.input().outputs();
    for (int input = 0; input < inputs.size(); input++) {
      Column column = inputs.get(input);
      if (plan.input() instanceof Plan.Project project
          && project.expressions().get(input) instanceof Expr.Literal(Value value)) {
        constants.put(column, value);
      } else {
        storedInputs.add(input);
      }
    }
    storedInputs.sort(Comparator.comparing(input -> isSameThroughoutPartitions(inputs.get(input))));
    storedInputs.forEach(input -> store(inputs.get(input)));
  }

  /** Creates the layout of one partition, in which the last of the stored columns are constants. */
  WindowLayout(WindowLayout all, OrderedRows partition) {
    plan = all.plan;
    constants.putAll(all.constants);
    for (Column column : all.stored) {
      if (isSameThroughoutPartitions(column)) {
        constants.put(column, Value.of(all.read(partition, column, 0, 1, Workspace.unpooled()), 0));
      } else {
        store(column);
      }
    }
  }

  private void store(Column column) {
    positions.put(column, stored.size());
    stored.add(column);
  }

  private boolean isSameThroughoutPartitions(Column column) {
    return column.type().hasOneSpelling() && plan.partition().contains(column);
  }

  Plan.Window plan() {
    return plan;
  }

  List<DataType> storedTypes() {
    return stored.stream().map(Column::type).toList();
  }

  /** Returns an input batch without its constants. */
  Batch toStored(Batch batch) {
    return new Batch(
        batch.size(),
        batch.selection(),
        stored.size(),
        (column, _) -> batch.column(storedInputs.get(column)));
  }

  boolean isConstant(Column column) {
    return constants.containsKey(column);
  }

  /** Reads a range of any input column, given the stored ones. */
  Vector read(OrderedRows rows, Column column, int from, int count, Workspace workspace) {
    Value constant = constants.get(column);
    return constant == null
        ? rows.read(position(column), from, count, workspace)
        : Vectors.repeat(constant.vector(), 0, count, workspace);
  }

  int position(Column column) {
    return requireNonNull(positions.get(column));
  }

  /** Returns the positions of those columns that are stored. */
  List<Integer> positions(List<Column> columns) {
    return columns.stream().filter(positions::containsKey).map(this::position).toList();
  }

  List<SortColumn> partitionTerms() {
    return positions(plan.partition()).stream().map(SortColumn::ascending).toList();
  }

  List<SortColumn> orderTerms() {
    return SortKey.terms(
        plan.order().stream().filter(key -> positions.containsKey(key.column())).toList(), stored);
  }
}
