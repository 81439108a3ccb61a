package dev.plimsoll.internal.bind.query;

import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.bind.coercion.BoundTerm;
import dev.plimsoll.internal.bind.coercion.TermCoercion;
import dev.plimsoll.internal.bind.scope.NamedExpr;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.domain.Domain;
import dev.plimsoll.internal.domain.Key;
import dev.plimsoll.internal.plan.AggregateCall;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Exprs;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.SortKey;
import dev.plimsoll.kernels.Comparison;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The grouping sets of one GROUP BY. Several become one grouping: each row is repeated for each
 * set, with the set's number as one more key, and with NULL for the keys that the set leaves out.
 */
final class GroupingSets {
  private static final String NUMBER = "grouping set";

  private final List<Set<Column>> sets = new ArrayList<>();
  private final Column numberOutput = new Column(NUMBER, DataType.BIGINT);

  /** Adds a set, given as the outputs of its keys. */
  void add(Set<Column> keys) {
    sets.add(keys);
  }

  /**
   * Returns a BIGINT with a bit for each key, the last one lowest, that is set where it is left
   * out.
   */
  Expr absence(List<Column> keys) {
    List<Expr.When> arms = new ArrayList<>();
    for (Set<Column> set : sets) {
      long bits = 0;
      for (Column key : keys) {
        bits = bits << 1 | (set.contains(key) ? 0 : 1);
      }
      arms.add(
          new Expr.When(
              new Expr.Compare(Comparison.EQUAL, numberOutput.ref(), literal(arms.size())),
              literal(bits)));
    }
    return sets.size() == 1 ? literal(0) : new Expr.Case(arms, literal(0));
  }

  /** Applies the sets to a grouping by all of their keys. */
  Plan group(Plan.Aggregate byAll) {
    if (sets.size() <= 1) {
      return byAll;
    }
    UnnestBinder repeats = new UnnestBinder();
    List<BoundTerm> numbers =
        IntStream.range(0, sets.size()).mapToObj(set -> BoundTerm.of(literal(set))).toList();
    Column number =
        repeats.add(
            new NamedExpr(
                TermCoercion.nested(
                        BoundTerm.Nested.LIST, numbers, List.of(), PlimsollException.NO_POSITION)
                    .expr(),
                NUMBER),
            NUMBER);
    Operands operands = new Operands();
    List<Column> keys = new ArrayList<>(List.of(operands.add(number.ref(), NUMBER)));
    for (int i = 0; i < byAll.keys().size(); i++) {
      Column output = byAll.keyOutputs().get(i);
      Domain holders =
          Domain.anyOf(
              IntStream.range(0, sets.size())
                  .filter(set -> sets.get(set).contains(output))
                  .mapToObj(Key.FixedWidth::new)
                  .toList());
      keys.add(
          operands.add(
              new Expr.Case(
                  List.of(
                      new Expr.When(new Expr.In(number.ref(), holders), byAll.keys().get(i).ref())),
                  Exprs.nullOf(output.type())),
              output.name()));
    }
    Column isRow = operands.add(Expr.TRUE, "is a row");
    List<AggregateCall> calls =
        byAll.calls().stream()
            .map(
                call ->
                    new AggregateCall(
                        call.output(),
                        call.function(),
                        call.arguments().stream().map(operands::copy).toList(),
                        call.distinct(),
                        call.filter() == null ? isRow : operands.copy(call.filter()),
                        call.order().stream()
                            .map(
                                key ->
                                    new SortKey(
                                        operands.copy(key.column()),
                                        key.descending(),
                                        key.nullsFirst()))
                            .toList()))
            .toList();
    Plan rows =
        new Plan.Project(
            repeats.over(byAll.input(), true), operands.values, Column.copies(operands.columns));
    return new Plan.Aggregate(
        new Plan.Union(withPadding(rows), operands.columns),
        keys,
        Stream.concat(Stream.of(numberOutput), byAll.keyOutputs().stream()).toList(),
        calls);
  }

  /**
   * An empty set has its one group even without rows, so it gets a row that no aggregate counts.
   */
  private List<Plan> withPadding(Plan rows) {
    List<List<Expr>> padding = new ArrayList<>();
    for (int set = 0; set < sets.size(); set++) {
      if (sets.get(set).isEmpty()) {
        padding.add(
            Stream.concat(
                    Stream.of(literal(set)),
                    rows.outputs().stream().skip(1).map(column -> Exprs.nullOf(column.type())))
                .toList());
      }
    }
    return padding.isEmpty()
        ? List.of(rows)
        : List.of(rows, new Plan.Values(padding, Column.copies(rows.outputs())));
  }

  private static Expr literal(long value) {
    return new Expr.Literal(Value.of(value));
  }

  /** The columns that the grouping reads, and what the repeated rows hold in them. */
  private static final class Operands {
    private final List<Expr> values = new ArrayList<>();
    private final List<Column> columns = new ArrayList<>();
    private final Map<Column, Column> copies = new HashMap<>();

    Column add(Expr value, String name) {
      values.add(value);
      columns.add(new Column(name, value.type()));
      return columns.getLast();
    }

    Column copy(Column column) {
      return copies.computeIfAbsent(column, _ -> add(column.ref(), column.name()));
    }
  }
}
