package dev.plimsoll.internal.bind.query;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.bind.coercion.BoundTerm;
import dev.plimsoll.internal.bind.coercion.NumericLiteral;
import dev.plimsoll.internal.bind.coercion.TermCoercion;
import dev.plimsoll.internal.bind.coercion.TypeLimits;
import dev.plimsoll.internal.bind.context.BindContext;
import dev.plimsoll.internal.bind.context.BindErrors;
import dev.plimsoll.internal.bind.expand.StarExpansion;
import dev.plimsoll.internal.bind.scope.BoundRelation;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.function.aggregate.BuiltinAggregate;
import dev.plimsoll.internal.plan.AggregateCall;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.Plans;
import dev.plimsoll.internal.plan.SortKey;
import dev.plimsoll.internal.sql.Expression;
import dev.plimsoll.internal.sql.ExpressionText;
import dev.plimsoll.internal.sql.Query;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Binds one SELECT together with its ORDER BY, which may use the SELECT's input columns. */
final class SelectBinder {
  private final Query.Select select;
  private final BoundRelation source;
  private final SelectList list;
  private final StarExpansion stars;
  private final GroupingBinder grouping;
  private final WindowBinder windows;
  private final UnnestBinder unnests = new UnnestBinder();
  private final Clause clause;

  /** The select items, and after them what only ORDER BY and DISTINCT ON need. */
  private final List<Expr> values = new ArrayList<>();

  private final List<Column> columns = new ArrayList<>();
  private final Map<String, Integer> bySignature = new HashMap<>();

  SelectBinder(Query.Select select, BoundRelation source, Environment environment) {
    this.select = select;
    this.source = source;
    this.stars = new StarExpansion(source.scope(), environment);
    this.list = new SelectList(select.items(), source.scope(), environment);
    this.grouping = new GroupingBinder(select.groupBy() != null || select.having() != null);
    this.windows = new WindowBinder(select.windows());
    this.clause =
        new Clause(
            environment,
            "the select list",
            source.scope(),
            list.aliases(),
            grouping,
            windows,
            unnests);
  }

  /**
   * Returns the rows, sorted if {@code ordered} is given.
   *
   * @param targets the types in which the rows will be stored, or none
   */
  Plan bind(Query.@Nullable Ordered ordered, List<DataType> targets) {
    int width = list.items().size();
    if (width == 0) {
      throw BindErrors.invalid("The select list has no columns left").at(select.position());
    }
    Plan plan =
        Plans.filter(
            source.plan(),
            List.of(clause.perRow("WHERE").condition(stars.condition(select.where()))));
    if (select.groupBy() != null) {
      groupBy(select.groupBy());
    }
    for (int i = 0; i < width; i++) {
      add(item(i, targets.size() == width ? targets.get(i) : null), list.names().get(i));
    }
    Expr having = clause.beforeWindows("HAVING").condition(select.having());
    Expr qualify =
        new Clause(
                clause.environment(),
                "QUALIFY",
                source.scope(),
                list.aliases(),
                grouping,
                windows,
                null)
            .condition(select.qualify());
    if (select.qualify() != null && windows.depth() == 0) {
      throw BindErrors.invalid("QUALIFY needs a window function, there or in the select list")
          .at(select.qualify().position());
    }
    List<Integer> distinctOn =
        select.distinctOn().stream()
            .flatMap(key -> stars.expressions(key).stream())
            .map(key -> valueOf(key, "DISTINCT ON"))
            .toList();
    List<SortKey> order = ordered == null ? List.of() : orderBy(ordered);
    clause.binding().descend(windows.depth(), select.position());
    clause.binding().ascend(windows.depth());

    plan = Plans.filter(grouping.over(plan), List.of(having));
    plan = Plans.filter(windows.over(plan), List.of(qualify));
    plan = new Plan.Project(unnests.over(plan), values, columns);
    List<Column> outputs = columns;
    if (select.distinct()) {
      Plan.Aggregate distinct =
          distinct(
              plan,
              distinctOn.isEmpty()
                  ? columns.subList(0, width)
                  : distinctOn.stream().distinct().map(columns::get).toList(),
              order);
      Map<Column, Column> after = replacements(distinct);
      plan = distinct;
      outputs = columns.stream().map(column -> requireNonNull(after.get(column))).toList();
      order =
          order.stream()
              .map(
                  key ->
                      new SortKey(
                          requireNonNull(after.get(key.column())),
                          key.descending(),
                          key.nullsFirst()))
              .toList();
    }
    return Plans.keep(
        order.isEmpty() ? plan : new Plan.Sort(plan, order), outputs.subList(0, width));
  }

  private Expr item(int index, @Nullable DataType target) {
    Expression item = list.items().get(index);
    try {
      BoundTerm term = clause.atItem(index).term(item);
      boolean isStoredLiteral =
          target != null
              && (term instanceof NumericLiteral
                  || (term instanceof BoundTerm.Nested && BindContext.isConstant(term.expr())));
      return isStoredLiteral
          ? TermCoercion.convert(term, requireNonNull(target), item.position())
          : term.expr();
    } catch (PlimsollException e) {
      throw e.at(item.position());
    }
  }

  private void add(Expr value, String name) {
    TypeLimits.check(value.type());
    values.add(value);
    columns.add(new Column(name, value.type()));
  }

  private void groupBy(Query.GroupBy groupBy) {
    Clause rows = clause.perRow("GROUP BY");
    for (List<Expression> set : groupBy.sets()) {
      Set<Column> keys = new HashSet<>();
      for (int i = 0; groupBy.all() && i < list.items().size(); i++) {
        if (isKeyOfAll(i)) {
          keys.add(grouping.addKey(list.items().get(i), rows.atItem(i)));
        }
      }
      for (Expression key :
          set.stream().flatMap(each -> stars.expressions(each).stream()).toList()) {
        int index = list.ordinal(key, "GROUP BY");
        if (index < 0
            && list.aliased(key) >= 0
            && source.scope().find(((Expression.Name) key).parts()) == null) {
          index = list.aliased(key);
        }
        keys.add(
            index < 0
                ? grouping.addKey(key, rows)
                : grouping.addKey(list.items().get(index), rows.atItem(index)));
      }
      grouping.sets().add(keys);
    }
  }

  /** GROUP BY ALL takes each item that uses columns and no aggregate or window function. */
  private boolean isKeyOfAll(int index) {
    GroupingBinder aggregates = new GroupingBinder(false);
    WindowBinder calls = new WindowBinder(select.windows());
    Clause trial =
        new Clause(
            clause.environment(),
            clause.name(),
            source.scope(),
            list.aliases().before(index),
            aggregates,
            calls,
            new UnnestBinder());
    BoundTerm term = trial.term(list.items().get(index));
    return !aggregates.isActive()
        && calls.depth() == 0
        && (aggregates.sawColumn()
            || !(term instanceof NumericLiteral || BindContext.isConstant(term.expr())));
  }

  private List<SortKey> orderBy(Query.Ordered ordered) {
    Map<Column, SortKey> keys = new LinkedHashMap<>();
    Expression.Direction all =
        ordered.byAll() == null ? null : clause.binding().resolved(ordered.byAll());
    if (all != null) {
      columns
          .subList(0, list.items().size())
          .forEach(
              column -> keys.put(column, new SortKey(column, all.descending(), all.nullsFirst())));
    }
    for (Expression.SortItem item : ordered.order()) {
      if (item.expression() instanceof Expression.Text text) {
        throw BindErrors.invalid(
                "ORDER BY a string has no effect; a column's name takes double quotes")
            .at(text.position());
      }
      Expression.Direction direction = clause.binding().resolved(item.direction());
      for (Expression key : stars.expressions(item.expression())) {
        Column column = columns.get(valueOf(key, "ORDER BY"));
        keys.putIfAbsent(
            column, new SortKey(column, direction.descending(), direction.nullsFirst()));
      }
    }
    return List.copyOf(keys.values());
  }

  /** Returns the index among {@link #values} of a key, which is added if no item has it. */
  private int valueOf(Expression key, String place) {
    int index = list.ordinal(key, place);
    index = index >= 0 ? index : list.aliased(key);
    index = index >= 0 ? index : list.named(key);
    if (index >= 0) {
      return index;
    }
    if (bySignature.isEmpty()) {
      for (int i = 0; i < list.items().size(); i++) {
        bySignature.putIfAbsent(clause.atItem(i).signature(list.items().get(i)), i);
      }
    }
    return bySignature.computeIfAbsent(
        clause.signature(key),
        _ -> {
          add(clause.expr(key), ExpressionText.of(key));
          return values.size() - 1;
        });
  }

  /** Keeps one row for each key: the first in the query's order. */
  private Plan.Aggregate distinct(Plan input, List<Column> keys, List<SortKey> order) {
    Set<Column> isKey = new HashSet<>(keys);
    List<SortKey> withinGroup =
        order.stream().filter(key -> !isKey.contains(key.column())).toList();
    return GroupingBinder.by(
        input,
        keys,
        columns.stream()
            .filter(column -> !isKey.contains(column))
            .map(
                column ->
                    AggregateCall.of(BuiltinAggregate.FIRST, List.of(column), null, withinGroup))
            .toList());
  }

  private static Map<Column, Column> replacements(Plan.Aggregate distinct) {
    Map<Column, Column> after = new HashMap<>();
    for (int i = 0; i < distinct.keys().size(); i++) {
      after.put(distinct.keys().get(i), distinct.keyOutputs().get(i));
    }
    distinct.calls().forEach(call -> after.put(call.arguments().getFirst(), call.output()));
    return after;
  }
}
