package dev.plimsoll.internal.bind;

import dev.plimsoll.internal.bind.coercion.ComparisonKeys;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.function.Coercions;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Exprs;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.Plans;
import dev.plimsoll.internal.text.ValueText;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Infers whether a parameter is meant as a local time or as an instant, for values such as JDBC's
 * Timestamp that are both. It is a data-flow analysis: the statement is bound with local times, and
 * each is followed through expressions and subqueries to the columns that it is stored in or
 * compared with.
 */
public final class ZoneInference {
  private final Set<Integer> undecided;
  private final Map<Integer, TimeFlow> parameters = new HashMap<>();
  private final Map<Column, TimeFlow> columns = new HashMap<>();
  private final Set<Plan> visited = Collections.newSetFromMap(new IdentityHashMap<>());
  private final List<List<TimeFlow>> comparisons = new ArrayList<>();

  private ZoneInference(Set<Integer> undecided) {
    this.undecided = undecided;
  }

  /**
   * Returns the types of the undecided parameters, by position, with a zone in each part that is
   * meant as an instant. The statement comes from {@link Binder#describe}.
   */
  public static Map<Integer, DataType> infer(BoundStatement statement, Set<Integer> undecided) {
    ZoneInference inference = new ZoneInference(undecided);
    Plan rows = BoundStatement.rowsOf(statement);
    if (rows != null) {
      inference.visit(rows);
      if (statement instanceof BoundStatement.OnTable) {
        rows.outputs().forEach(stored -> inference.flow(stored).store());
      }
    }
    inference.comparisons.forEach(TimeFlow::agree);
    Map<Integer, DataType> types = new HashMap<>();
    inference.parameters.forEach((index, flow) -> types.put(index, flow.inferredType(index)));
    return types;
  }

  private void visit(Plan plan) {
    if (!visited.add(plan)) {
      return;
    }
    if (plan instanceof Plan.Recursive loop) {
      visit(loop.seed());
      copy(loop.seed().outputs(), loop.outputs());
    }
    Plans.inputs(plan).forEach(this::visit);
    switch (plan) {
      case Plan.Scan scan ->
          scan.outputs().forEach(column -> columns.put(column, TimeFlow.ofColumn(column.type())));
      case Plan.Values values -> values.rows().forEach(row -> assign(row, values.outputs()));
      case Plan.Project project -> assign(project.expressions(), project.outputs());
      case Plan.Aggregate group -> {
        copy(group.keys(), group.keyOutputs());
        group.calls().forEach(call -> compute(call.output(), call.arguments()));
      }
      case Plan.Window window ->
          window.calls().forEach(call -> compute(call.output(), call.arguments()));
      case Plan.Unnest unnest -> {
        for (int i = 0; i < unnest.elements().size(); i++) {
          flow(unnest.elements().get(i)).take(flow(unnest.lists().get(i)).element());
        }
      }
      case Plan.AsofJoin join -> {
        Plans.expressions(plan).forEach(this::flow);
        compare(List.of(flow(join.leftTime()), flow(join.rightTime())));
        for (int i = 0; i < join.leftKeys().size(); i++) {
          compare(List.of(flow(join.leftKeys().get(i)), flow(join.rightKeys().get(i))));
        }
      }
      case Plan.Union _, Plan.Shared _, Plan.Recursive _ ->
          Plans.inputs(plan).forEach(input -> copy(input.outputs(), plan.outputs()));
      case Plan.WorkTable table -> copy(table.stored(), table.outputs());
      case Plan.Filter _,
          Plan.Join _,
          Plan.Sort _,
          Plan.Limit _,
          Plan.Sample _,
          Plan.With _,
          Plan.Speculative _ ->
          Plans.expressions(plan).forEach(this::flow);
    }
  }

  private void copy(List<Column> from, List<Column> to) {
    assign(Exprs.refs(from), to);
  }

  private void assign(List<Expr> values, List<Column> outputs) {
    for (int i = 0; i < values.size(); i++) {
      flow(outputs.get(i)).take(flow(values.get(i)));
    }
  }

  private void compute(Column output, List<Column> arguments) {
    flow(output)
        .take(TimeFlow.computed(output.type(), arguments.stream().map(this::flow).toList()));
  }

  private TimeFlow flow(Column column) {
    return columns.computeIfAbsent(column, _ -> new TimeFlow(column.type()));
  }

  private TimeFlow flow(Expr expr) {
    switch (expr) {
      case Expr.Ref ref -> {
        return flow(ref.column());
      }
      case Expr.Parameter(int index, DataType type) -> {
        return undecided.contains(index)
            ? parameters.computeIfAbsent(index, _ -> TimeFlow.ofParameter(type))
            : TimeFlow.ofColumn(type);
      }
      case Expr.Let let -> {
        flow(let.variable()).take(flow(let.value()));
        return flow(let.body());
      }
      case Expr.Subquery subquery -> visit(subquery.plan());
      default -> {}
    }
    List<TimeFlow> operands = Exprs.children(expr).stream().map(this::flow).toList();
    switch (expr) {
      case Expr.Compare _, Expr.NotDistinct _ -> compare(operands);
      case Expr.Any any -> {
        for (int i = 0; i < operands.size(); i++) {
          compare(List.of(operands.get(i), flow(any.plan().outputs().get(i))));
        }
      }
      default -> {}
    }
    return switch (expr) {
      case Expr.Scalar scalar -> flow(scalar.plan().outputs().getFirst());
      case Expr.Cast cast -> cast(operands.getFirst(), cast.type());
      case Expr.Call call -> call(call, operands);
      case Expr.Case _, Expr.Coalesce _ -> TimeFlow.oneOf(expr.type(), operands);
      default -> new TimeFlow(expr.type());
    };
  }

  private TimeFlow call(Expr.Call call, List<TimeFlow> arguments) {
    if (ComparisonKeys.isKey(call)) {
      return arguments.getFirst();
    }
    List<DataType> members = call.type().fields().stream().map(Field::type).toList();
    if (call.type().id() == TypeId.STRUCT
        && members.equals(arguments.stream().map(TimeFlow::type).toList())) {
      return new TimeFlow(call.type(), arguments);
    }
    TimeFlow member = extractedMember(call, arguments);
    if (member != null) {
      return member;
    }
    if (!call.type().isNested()) {
      compare(arguments.stream().map(TimeFlow::innermost).toList());
    }
    return TimeFlow.computed(call.type(), arguments);
  }

  /** Returns the member that a call picks from a struct by a constant name or position. */
  private static @Nullable TimeFlow extractedMember(Expr.Call call, List<TimeFlow> arguments) {
    if (arguments.size() != 2
        || arguments.getFirst().type().id() != TypeId.STRUCT
        || !(call.arguments().getLast() instanceof Expr.Literal key)) {
      return null;
    }
    String text = ValueText.format(key.value());
    List<Field> fields = arguments.getFirst().type().fields();
    for (int i = 0; i < fields.size(); i++) {
      String name = key.type().isInteger() ? Integer.toString(i + 1) : fields.get(i).name();
      if (name.equalsIgnoreCase(text) && fields.get(i).type().equals(call.type())) {
        return arguments.getFirst().parts().get(i);
      }
    }
    return null;
  }

  private static TimeFlow cast(TimeFlow value, DataType type) {
    if (!type.isNested() || type.layout() != value.type().layout()) {
      return value.castTo(type);
    }
    int[] sources = Coercions.places(type, value.type());
    List<TimeFlow> parts = new ArrayList<>();
    for (Field field : type.fields()) {
      int source = sources[parts.size()];
      parts.add(
          source < 0 ? new TimeFlow(field.type()) : cast(value.parts().get(source), field.type()));
    }
    return new TimeFlow(type, parts);
  }

  /** Notes that values meet, part by part if they are nested. */
  private void compare(List<TimeFlow> values) {
    if (values.size() < 2) {
      return;
    }
    int parts = values.stream().mapToInt(value -> value.parts().size()).min().orElseThrow();
    if (parts == 0) {
      TimeFlow.meet(values);
      comparisons.add(values);
    }
    for (int i = 0; i < parts; i++) {
      int part = i;
      compare(values.stream().map(value -> value.parts().get(part)).toList());
    }
  }
}
