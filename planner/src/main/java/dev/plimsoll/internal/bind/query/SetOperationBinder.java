package dev.plimsoll.internal.bind.query;

import dev.plimsoll.internal.bind.coercion.ComparisonKeys;
import dev.plimsoll.internal.bind.coercion.TermCoercion;
import dev.plimsoll.internal.bind.context.BindErrors;
import dev.plimsoll.internal.bind.scope.Scope;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.function.Coercions;
import dev.plimsoll.internal.function.RowLoops;
import dev.plimsoll.internal.function.ScalarFunction;
import dev.plimsoll.internal.function.aggregate.BuiltinAggregate;
import dev.plimsoll.internal.plan.AggregateCall;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Exprs;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.Plans;
import dev.plimsoll.internal.sql.Expression;
import dev.plimsoll.internal.sql.Query;
import dev.plimsoll.kernels.Comparison;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Binds UNION, INTERSECT and EXCEPT, the last two as groupings over UNION ALL. */
final class SetOperationBinder {
  /** The difference of two counts, which cannot overflow. */
  private static final ScalarFunction MINUS =
      new ScalarFunction(
          "surplus",
          List.of(DataType.BIGINT, DataType.BIGINT),
          DataType.BIGINT,
          ScalarFunction.Behavior.TOTAL,
          () ->
              RowLoops.skippingNulls(
                  RowLoops.longs("surplus", DataType.BIGINT, (left, right) -> left - right)));

  private SetOperationBinder() {}

  static Plan bind(Query.SetOperation operation, Environment environment, List<DataType> targets) {
    int position = operation.position();
    boolean isUnion = operation.operator() == Query.SetOperator.UNION;
    if (operation.byName() && !isUnion) {
      throw BindErrors.unsupported("Only UNION takes BY NAME");
    }
    List<DataType> stored = isUnion && operation.all() && !operation.byName() ? targets : List.of();
    List<Plan> inputs = new ArrayList<>();
    environment.binding().descend(1, position);
    for (Query query : operation.inputs()) {
      Plan input = QueryBinder.bind(query, environment, stored);
      int width = input.outputs().size();
      if (!operation.byName() && !inputs.isEmpty()) {
        requireWidth(input, inputs.getFirst(), operation, query);
      }
      inputs.add(
          stored.size() == width
              ? QueryBinder.stored(input, stored, environment.binding(), position)
              : input);
    }
    if (!operation.byName() && stored.isEmpty()) {
      adaptLiterals(operation.inputs(), inputs, environment);
    }
    environment.binding().ascend(1);
    if (isUnion) {
      Plan all =
          union(withCommonTypes(operation.byName() ? alignedByName(inputs) : inputs, operation));
      return operation.all() ? all : GroupingBinder.by(all, all.outputs(), List.of());
    }
    Plan result = inputs.getFirst();
    for (Plan right : inputs.subList(1, inputs.size())) {
      result = comparedExactly(result, right, operation);
    }
    return result;
  }

  static void requireWidth(Plan side, Plan first, Query.SetOperation operation, Query written) {
    if (side.outputs().size() != first.outputs().size()) {
      throw BindErrors.invalid(
              "This side of "
                  + operation.operator()
                  + " has "
                  + BindErrors.count(side.outputs().size(), "column")
                  + ", but the first has "
                  + first.outputs().size())
          .at(written.position());
    }
  }

  /**
   * Where the common type rounds, as DOUBLE does a BIGINT, rows must also match in an exact key.
   */
  private static Plan comparedExactly(Plan left, Plan right, Query.SetOperation operation) {
    List<Column> common = withCommonTypes(List.of(left, right), operation).getFirst().outputs();
    List<Expr> leftKeys = new ArrayList<>();
    List<Expr> rightKeys = new ArrayList<>();
    List<Column> leftColumns = left.outputs();
    List<Column> rightColumns = right.outputs();
    for (int i = 0; i < common.size(); i++) {
      Column first = leftColumns.get(i);
      Column second = rightColumns.get(i);
      DataType type = common.get(i).type();
      if (type.holdsFloat()) {
        Expr leftKey = ComparisonKeys.meeting(first.ref(), second.type());
        Expr rightKey = ComparisonKeys.meeting(second.ref(), first.type());
        if (leftKey.type().equals(rightKey.type()) && !leftKey.type().equals(type)) {
          leftKeys.add(leftKey);
          rightKeys.add(rightKey);
        }
      }
    }
    Plan rows =
        compared(
            withCommonTypes(List.of(keyed(left, leftKeys), keyed(right, rightKeys)), operation),
            operation);
    if (leftKeys.isEmpty()) {
      return rows;
    }
    Plan kept = Plans.keep(rows, rows.outputs().subList(0, common.size()));
    return operation.all() ? kept : GroupingBinder.by(kept, kept.outputs(), List.of());
  }

  private static Plan keyed(Plan side, List<Expr> keys) {
    return keys.isEmpty()
        ? side
        : Plans.extend(
            side, keys, keys.stream().map(key -> new Column("exact key", key.type())).toList());
  }

  /** Binds a query again if a column of plain numbers in it stands beside FLOATs or DECIMALs. */
  private static void adaptLiterals(
      List<Query> queries, List<Plan> inputs, Environment environment) {
    int width = inputs.getFirst().outputs().size();
    List<DataType> neighbours = new ArrayList<>(Collections.nCopies(width, DataType.NULL));
    for (int input = 0; input < inputs.size(); input++) {
      List<Column> outputs = inputs.get(input).outputs();
      for (int i = 0; i < width; i++) {
        DataType common = Coercions.commonType(neighbours.get(i), outputs.get(i).type());
        if (common != null && numbers(queries.get(input), i, width).isEmpty()) {
          neighbours.set(i, common);
        }
      }
    }
    for (int input = 0; input < inputs.size(); input++) {
      List<DataType> types = inputs.get(input).outputs().stream().map(Column::type).toList();
      List<DataType> adapted = new ArrayList<>(types);
      for (int i = 0; i < width; i++) {
        List<Expression> numbers = numbers(queries.get(input), i, width);
        if (!numbers.isEmpty()
            && (neighbours.get(i).isFloat() || neighbours.get(i).id() == TypeId.DECIMAL)) {
          adapted.set(
              i,
              TermCoercion.commonType(
                  environment.clause("a number", Scope.EMPTY).terms(numbers),
                  neighbours.get(i),
                  "a column"));
        }
      }
      if (!adapted.equals(types)) {
        inputs.set(input, QueryBinder.bind(queries.get(input), environment, adapted));
      }
    }
  }

  /** Returns what is written for a column of a query, or nothing unless it is all numbers. */
  private static List<Expression> numbers(Query query, int column, int width) {
    List<Expression> written =
        switch (query) {
          case Query.Values values -> values.rows().stream().map(row -> row.get(column)).toList();
          case Query.Select select
              when select.items().size() == width
                  && select.items().get(column) instanceof Query.Output item ->
              List.of(item.expression());
          default -> List.of();
        };
    return written.stream().allMatch(Expression.Numeral.class::isInstance) ? written : List.of();
  }

  private static List<Plan> alignedByName(List<Plan> inputs) {
    Map<String, String> names = new LinkedHashMap<>();
    List<Scope> scopes = inputs.stream().map(input -> Scope.of("", input.outputs())).toList();
    scopes.forEach(
        scope -> scope.names().forEach(name -> names.putIfAbsent(Names.fold(name), name)));
    List<Plan> aligned = new ArrayList<>();
    for (Scope scope : scopes) {
      List<Expr> exprs = new ArrayList<>();
      List<Column> outputs = new ArrayList<>();
      for (String name : names.values()) {
        int index = scope.indexOf(null, name);
        exprs.add(
            index < 0 ? Exprs.nullOf(DataType.NULL) : scope.entries().get(index).column().ref());
        outputs.add(new Column(name, exprs.getLast().type()));
      }
      aligned.add(new Plan.Project(inputs.get(aligned.size()), exprs, outputs));
    }
    return aligned;
  }

  private static List<Plan> withCommonTypes(List<Plan> inputs, Query.SetOperation operation) {
    List<DataType> types =
        new ArrayList<>(Collections.nCopies(inputs.getFirst().outputs().size(), DataType.NULL));
    for (Plan input : inputs) {
      List<Column> outputs = input.outputs();
      for (int i = 0; i < types.size(); i++) {
        DataType type = outputs.get(i).type();
        boolean isText = type.id() == TypeId.VARCHAR || types.get(i).id() == TypeId.VARCHAR;
        types.set(
            i,
            isText
                ? DataType.VARCHAR
                : TermCoercion.common(
                    types.get(i), type, "column " + (i + 1) + " of " + operation.operator()));
      }
    }
    return inputs.stream()
        .map(input -> QueryBinder.converted(input, types, operation.position()))
        .toList();
  }

  private static Plan union(List<Plan> inputs) {
    return new Plan.Union(inputs, Column.copies(inputs.getFirst().outputs()));
  }

  /** Counts each distinct row on both sides. For ALL, the counts say how often to repeat it. */
  private static Plan compared(List<Plan> sides, Query.SetOperation operation) {
    int width = sides.getFirst().outputs().size();
    List<Plan> marked = new ArrayList<>();
    for (Plan side : sides) {
      boolean isLeft = marked.isEmpty();
      marked.add(
          Plans.extend(
              side,
              List.of(isLeft ? Expr.TRUE : Expr.FALSE, isLeft ? Expr.FALSE : Expr.TRUE),
              List.of(
                  new Column("is left", DataType.BOOLEAN),
                  new Column("is right", DataType.BOOLEAN))));
    }
    Plan both = union(marked);
    List<Column> columns = both.outputs();
    int keys = columns.size() - sides.size();
    List<AggregateCall> counts =
        columns.subList(keys, columns.size()).stream()
            .map(side -> AggregateCall.of(BuiltinAggregate.COUNT, List.of(), side, List.of()))
            .toList();
    Plan grouped = GroupingBinder.by(both, columns.subList(0, keys), counts);
    Expr left = counts.getFirst().output().ref();
    Expr right = counts.getLast().output().ref();
    boolean intersects = operation.operator() == Query.SetOperator.INTERSECT;
    Expr zero = new Expr.Literal(Value.of(0L));
    List<Expr> tests =
        !intersects && operation.all()
            ? List.of(new Expr.Compare(Comparison.GREATER, left, right))
            : List.of(
                new Expr.Compare(Comparison.GREATER, left, zero),
                new Expr.Compare(intersects ? Comparison.GREATER : Comparison.EQUAL, right, zero));
    Plan kept = Plans.filter(grouped, tests);
    if (operation.all()) {
      Expr times =
          intersects
              ? Exprs.when(new Expr.Compare(Comparison.LESS, left, right), left, right)
              : new Expr.Call(MINUS, List.of(left, right), operation.position());
      List<Column> copies = List.of(new Column("copies", DataType.BIGINT));
      kept = new Plan.Unnest(Plans.extend(kept, List.of(times), copies), copies, List.of(), false);
    }
    return Plans.keep(kept, grouped.outputs().subList(0, width));
  }
}
