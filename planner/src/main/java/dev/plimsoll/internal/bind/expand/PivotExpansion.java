package dev.plimsoll.internal.bind.expand;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.internal.bind.context.BindContext;
import dev.plimsoll.internal.bind.context.BindErrors;
import dev.plimsoll.internal.bind.scope.Scope;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.Exprs;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.Plans;
import dev.plimsoll.internal.sql.Expression;
import dev.plimsoll.internal.sql.ExpressionText;
import dev.plimsoll.internal.sql.Expressions;
import dev.plimsoll.internal.sql.Identifier;
import dev.plimsoll.internal.sql.Query;
import dev.plimsoll.internal.sql.SqlLimits;
import dev.plimsoll.internal.sql.TableRef;
import dev.plimsoll.internal.text.ValueText;
import dev.plimsoll.kernels.Comparison;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Writes a PIVOT as a grouping. A few new columns each get a filtered aggregate. Many are read from
 * lists, so that the work grows with the rows plus the cells, and not with their product.
 */
public final class PivotExpansion {
  /** With more headings than this, it pays to group by the keys too, and then spread the groups. */
  private static final int MAX_FILTERED_HEADINGS = 4;

  /** The values of the keys that one new column is for. */
  private record Heading(String name, List<Expression> values) {
    Heading plus(Heading other) {
      return new Heading(
          values.isEmpty() ? other.name : name + '_' + other.name,
          Plans.concat(values, other.values));
    }
  }

  private final TableRef.Pivot pivot;
  private final Expander binder;
  private final BindContext binding;
  private final StarExpansion stars;
  private final int position;
  private final List<Expression> keys = new ArrayList<>();
  private final List<Query.Output> measures = new ArrayList<>();
  private final List<Query.Output> groups = new ArrayList<>();
  private List<Heading> headings = List.of(new Heading("", List.of()));

  /** Whether a heading holds a float, which can equal several decimals. */
  private boolean hasFloat;

  /** The conditions that every row under some heading meets. */
  private final List<Expression> listed = new ArrayList<>();

  private PivotExpansion(TableRef.Pivot pivot, Scope source, Expander binder) {
    this.pivot = pivot;
    this.binder = binder;
    this.binding = binder.binding();
    this.stars = new StarExpansion(source, binder);
    this.position = pivot.position();
  }

  public static Query of(TableRef.Pivot pivot, Scope source, Expander binder) {
    return new PivotExpansion(pivot, source, binder).query();
  }

  private Query query() {
    pivot.measures().forEach(this::addMeasures);
    if (measures.isEmpty()) {
      addMeasures(new Query.Output(Expression.Call.of("count", position, List.of()), null));
    }
    pivot.keys().forEach(this::addKey);
    if (pivot.groups().isEmpty() && !keys.isEmpty()) {
      groups.addAll(stars.others(Plans.concat(keys, expressionsOf(measures)), position));
    }
    pivot.groups().forEach(group -> groups.addAll(stars.outputs(new Query.Output(group, null))));
    if (groups.isEmpty() && headings.isEmpty()) {
      throw BindErrors.invalid("This PIVOT has no columns, as its keys have no values");
    }
    Query twice = headings.size() > MAX_FILTERED_HEADINGS ? groupedTwice() : null;
    return twice != null
        ? twice
        : grouped(
            groups,
            cells(
                (call, heading) ->
                    AggregateCalls.with(call, matches(keys, headings.get(heading)), null)),
            pivot.source());
  }

  private void addMeasures(Query.Item item) {
    for (Query.Output measure : stars.outputs(item)) {
      Expression value = MacroExpansion.expandAll(measure.expression(), binding);
      if (AggregateCalls.in(value, binding).isEmpty()) {
        throw BindErrors.invalid("A PIVOT's value needs an aggregate, such as sum or first")
            .at(value.position());
      }
      boolean isNamed =
          pivot.keys().isEmpty()
              || pivot.measures().size() > 1
              || (item instanceof Query.Output written && written.alias() != null);
      measures.add(
          new Query.Output(
              value,
              isNamed && measure.alias() == null
                  ? new Identifier(ExpressionText.of(measure.expression()), position)
                  : measure.alias()));
    }
  }

  private void addKey(TableRef.PivotKey key) {
    List<Expression> parts = Expressions.members(key.key());
    if (!key.values().isEmpty()) {
      addListed(parts, key.values().stream().map(value -> written(value, parts.size())).toList());
      return;
    }
    for (Expression part : parts) {
      for (Expression each : stars.expressions(part)) {
        List<Heading> own = found(each, key.query());
        if (key.query() != null && !own.isEmpty()) {
          addListed(List.of(each), own);
        } else {
          extend(List.of(each), own);
          listed.add(new Expression.Not(new Expression.IsNull(each, position), position));
        }
      }
    }
  }

  private void addListed(List<Expression> parts, List<Heading> own) {
    extend(parts, own);
    listed.add(
        new Expression.Logical(
            false, own.stream().map(heading -> matches(parts, heading)).toList(), position));
  }

  private void extend(List<Expression> parts, List<Heading> own) {
    binding.countColumns(
        Math.clamp((long) headings.size() * own.size() * measures.size(), 0, Integer.MAX_VALUE),
        position);
    keys.addAll(parts);
    headings = headings.stream().flatMap(heading -> own.stream().map(heading::plus)).toList();
  }

  /** Reads a value of an IN list, in which a bare word is text. */
  private Heading written(Query.Output value, int width) {
    List<Expression> values = new ArrayList<>();
    List<String> names = new ArrayList<>();
    for (Expression member : Expressions.members(value.expression())) {
      Value constant = binder.option(member, "the values of a PIVOT");
      values.add(
          member instanceof Expression.Name
                  && constant.type().id() == TypeId.VARCHAR
                  && !constant.isNull()
              ? new Expression.Text(constant.string(), member.position())
              : member);
      names.add(member instanceof Expression.Numeral number ? number.text() : nameOf(constant));
      hasFloat |= !(member instanceof Expression.Numeral) && constant.type().holdsFloat();
    }
    if (values.size() != width) {
      throw BindErrors.invalid("This key of the PIVOT takes " + BindErrors.count(width, "value"))
          .at(value.expression().position());
    }
    return new Heading(
        value.alias() == null ? String.join("_", names) : value.alias().text(), values);
  }

  private static String nameOf(Value value) {
    String text = ValueText.format(value);
    return text.isEmpty() ? "''" : text;
  }

  /** Runs the query of a key's values. Without one, they are the source's, in the order of text. */
  private List<Heading> found(Expression key, @Nullable Query given) {
    Expression value = new Expression.Positional(0, position);
    Expression text = new Expression.Cast(value, DataType.VARCHAR, false, position);
    Query values =
        given != null
            ? given
            : grouped(List.of(new Query.Output(key, null)), List.of(), pivot.source());
    Plan plan =
        binder.plan(
            new Query.Ordered(
                Query.Select.of(
                    List.of(new Query.Output(value, null), new Query.Output(text, null)),
                    new TableRef.Derived(values, position)),
                given != null
                    ? List.of()
                    : List.of(
                        new Expression.SortItem(text, new Expression.Direction(false, false))),
                null,
                numeral(SqlLimits.MAX_COLUMNS + 2),
                null,
                position));
    if (!Plans.outerColumns(plan).isEmpty()
        || !Plans.workTables(plan).isEmpty()
        || Plans.isVolatile(plan)) {
      throw BindErrors.unsupported(
              "This PIVOT's rows are volatile or depend on an outer query, so list the key's values with IN (...)")
          .at(key.position());
    }
    hasFloat |= given != null && plan.outputs().getFirst().type().holdsFloat();
    return binding.rows(plan).stream()
        .filter(row -> given != null || !row.getFirst().isNull())
        .map(
            row ->
                new Heading(
                    nameOf(row.getLast()),
                    List.of(new Expression.Constant(row.getFirst(), position))))
        .toList();
  }

  private Expression matches(List<Expression> operands, Heading heading) {
    List<Expression> terms = new ArrayList<>();
    for (Expression value : heading.values) {
      Expression key = operands.get(terms.size());
      boolean isPresent =
          value instanceof Expression.Numeral
              || value instanceof Expression.Text
              || (value instanceof Expression.Constant constant && !constant.value().isNull());
      terms.add(
          isPresent
              ? new Expression.Compare(Comparison.EQUAL, key, value, position)
              : new Expression.NotDistinct(key, value, position));
    }
    return terms.size() == 1 ? terms.getFirst() : new Expression.Logical(true, terms, position);
  }

  /** Returns the new columns. The function gives an aggregate's result under a heading's index. */
  private List<Query.Output> cells(BiFunction<Expression.Call, Integer, Expression> cell) {
    if (keys.isEmpty()) {
      return measures;
    }
    List<Query.Output> cells = new ArrayList<>();
    for (int i = 0; i < headings.size(); i++) {
      int heading = i;
      for (Query.Output measure : measures) {
        String suffix = measure.alias() == null ? "" : '_' + measure.alias().text();
        cells.add(
            new Query.Output(
                AggregateCalls.replace(
                    measure.expression(), binding, call -> cell.apply(call, heading)),
                new Identifier(headings.get(heading).name + suffix, position)));
      }
    }
    return cells;
  }

  /**
   * Groups by the keys too, joins each such group to its headings' numbers, and then gathers each
   * aggregate's results in a list with a place for every heading. Returns null if a value uses a
   * column outside its aggregates, or if the headings cannot be looked up.
   */
  private @Nullable Query groupedTwice() {
    List<Query.Output> keyOutputs = keys.stream().map(key -> new Query.Output(key, null)).toList();
    List<Query.Output> inner = Plans.concat(groups, keyOutputs);
    List<Query.Output> outer = new ArrayList<>();
    for (Query.Output group : groups) {
      String name =
          group.expression() instanceof Expression.Name column
              ? column.parts().getLast()
              : ExpressionText.of(group.expression());
      outer.add(
          new Query.Output(
              column(outer.size()),
              group.alias() == null ? new Identifier(name, position) : group.alias()));
    }
    List<Query.Output> results = new ArrayList<>();
    Map<Expression.Call, Integer> places = new HashMap<>();
    Map<Expression.Call, Value> ofNoRows = new HashMap<>();
    Expression nothing = new Expression.Constant(Value.TRUE, position);
    for (Query.Output measure : measures) {
      Expression around = AggregateCalls.replace(measure.expression(), binding, _ -> nothing);
      if (!stars.mentionedBy(around).isEmpty()
          || Expressions.parts(around).stream().anyMatch(Expression.Subquery.class::isInstance)) {
        return null;
      }
      for (Expression.Call call : AggregateCalls.in(measure.expression(), binding)) {
        Plan alone =
            binder.plan(Query.Select.of(List.of(new Query.Output(call, null)), pivot.source()));
        if (!(alone instanceof Plan.Project project
            && project.input() instanceof Plan.Aggregate aggregate
            && project.expressions().equals(Exprs.refs(aggregate.outputs())))) {
          return null;
        }
        ofNoRows.put(call, aggregate.calls().getFirst().resultOfNoRows());
        places.put(call, results.size());
        // A row under no heading must raise no error.
        results.add(
            new Query.Output(
                Plans.mayFail(alone)
                    ? AggregateCalls.with(
                        call, new Expression.Logical(true, listed, position), null)
                    : call,
                null));
      }
    }
    Query first = grouped(inner, results, pivot.source());
    Query numbers =
        numberedHeadings(binder.plan(first).outputs().subList(groups.size(), inner.size()));
    if (numbers == null) {
      return null;
    }
    Query lists = grouped(outer, scattered(results.size()), joined(first, results.size(), numbers));
    List<Query.Output> cells =
        cells(
            (call, heading) -> {
              Expression cell =
                  new Expression.Operation(
                      Expression.Operation.SUBSCRIPT,
                      List.of(
                          column(groups.size() + requireNonNull(places.get(call))),
                          numeral(heading + 1)),
                      position);
              Value empty = requireNonNull(ofNoRows.get(call));
              return empty.isNull()
                  ? cell
                  : Expression.Call.of(
                      "coalesce",
                      position,
                      List.of(cell, new Expression.Constant(empty, position)));
            });
    return Query.Select.of(
        List.copyOf(Plans.concat(outer, cells)), new TableRef.Derived(lists, position));
  }

  /**
   * Returns a row for each heading: its values in the keys' types, and its number. The number is
   * NULL if no key can equal the heading, as with 1.5 for an integer. Returns null if a heading may
   * equal several values of a key, or one that it cannot be cast to.
   */
  private @Nullable Query numberedHeadings(List<Column> keyColumns) {
    List<List<Expression>> rows = new ArrayList<>();
    for (Heading heading : headings) {
      List<Expression> row = new ArrayList<>();
      for (Expression value : heading.values) {
        DataType type = keyColumns.get(row.size()).type();
        if (type.id() == TypeId.NULL
            || (hasFloat && (type.id() == TypeId.DECIMAL || type.isNested()))
            || (type.isNested() && !(value instanceof Expression.Constant))) {
          return null;
        }
        row.add(new Expression.Cast(value, type, true, position));
      }
      Expression.When found = new Expression.When(matches(row, heading), numeral(rows.size() + 1));
      row.add(new Expression.Case(null, List.of(found), null, position));
      rows.add(row);
    }
    return new Query.Values(rows, position);
  }

  /** Joins the first grouping to the headings. A group stays even if it is under none. */
  private TableRef joined(Query first, int results, Query numbers) {
    int width = groups.size() + keys.size() + results;
    List<Expression> terms = new ArrayList<>();
    for (int key = 0; key < keys.size(); key++) {
      terms.add(
          new Expression.NotDistinct(column(groups.size() + key), column(width + key), position));
    }
    return new TableRef.Join(
        Plan.JoinKind.LEFT,
        false,
        new TableRef.Derived(first, position),
        new TableRef.Derived(numbers, position),
        new TableRef.On(new Expression.Logical(true, terms, position)),
        position);
  }

  /** Returns, for each aggregate in the join, the list of its results by heading. */
  private List<Query.Output> scattered(int results) {
    int start = groups.size() + keys.size();
    Expression numbers = listOf(start + results + keys.size());
    List<Query.Output> lists = new ArrayList<>();
    for (int result = 0; result < results; result++) {
      lists.add(
          new Query.Output(
              new Expression.Operation(
                  Expression.Operation.SCATTER,
                  List.of(listOf(start + result), numbers, numeral(headings.size())),
                  position),
              null));
    }
    return lists;
  }

  private Expression listOf(int column) {
    return Expression.Call.of("list", position, List.of(column(column)));
  }

  private Expression column(int index) {
    return new Expression.Positional(index, position);
  }

  private Expression numeral(int number) {
    return new Expression.Numeral(Integer.toString(number), position);
  }

  private Query grouped(List<Query.Output> by, List<Query.Output> results, TableRef source) {
    List<Expression> ordinals = new ArrayList<>();
    while (ordinals.size() < by.size()) {
      ordinals.add(numeral(ordinals.size() + 1));
    }
    return new Query.Select(
        false,
        List.of(),
        List.copyOf(Plans.concat(by, results)),
        List.of(source),
        null,
        new Query.GroupBy(false, List.of(ordinals)),
        null,
        List.of(),
        null,
        position);
  }

  private static List<Expression> expressionsOf(List<Query.Output> outputs) {
    return outputs.stream().map(Query.Output::expression).toList();
  }
}
