package dev.plimsoll.internal.bind.query;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.bind.coercion.TermCoercion;
import dev.plimsoll.internal.bind.context.BindContext;
import dev.plimsoll.internal.bind.context.BindErrors;
import dev.plimsoll.internal.bind.scope.BoundRelation;
import dev.plimsoll.internal.bind.scope.Scope;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Exprs;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.sql.Expression;
import dev.plimsoll.internal.sql.ExpressionText;
import dev.plimsoll.internal.sql.Identifier;
import dev.plimsoll.internal.sql.Query;
import dev.plimsoll.internal.sql.SqlLimits;
import dev.plimsoll.internal.sql.TableRef;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Binds a query to a plan whose outputs are its named columns. */
public final class QueryBinder {
  private QueryBinder() {}

  /** Binds a subquery, a CTE or a view. */
  static Plan nested(Query query, Environment environment) {
    environment.binding().descend(SqlLimits.QUERY_DEPTH, query.position());
    Plan plan = bind(query, environment, List.of());
    environment.binding().ascend(SqlLimits.QUERY_DEPTH);
    return plan;
  }

  /**
   * Binds a query.
   *
   * @param targets the types in which its rows will be stored, or none. Literals take them
   *     directly; the caller converts the rest.
   */
  public static Plan bind(Query query, Environment environment, List<DataType> targets) {
    try {
      return switch (query) {
        case Query.Select select -> select(select, environment).bind(null, targets);
        case Query.Ordered ordered ->
            limit(sort(ordered, environment, targets), ordered, environment);
        case Query.Values values -> values(values, environment, targets);
        case Query.SetOperation operation ->
            SetOperationBinder.bind(operation, environment, targets);
        case Query.With with -> CteScope.bind(with, environment, targets);
        case Query.InMacro body ->
            MacroBinder.bind(body, requireNonNull(environment.outer()), environment);
        case Query.Describe describe -> DescribeBinder.describe(describe.subject(), environment);
        case Query.Summarize summarize ->
            DescribeBinder.summarize(summarize.subject(), environment);
      };
    } catch (PlimsollException e) {
      throw e.at(query.position());
    }
  }

  /** Binds a select list over rows that are already bound. */
  public static Plan over(
      BoundRelation rows, List<Query.Item> items, Identifier name, Environment environment) {
    return new SelectBinder(
            Query.Select.of(items, new TableRef.Named(name, null)), rows, environment)
        .bind(null, List.of());
  }

  private static SelectBinder select(Query.Select select, Environment environment) {
    return new SelectBinder(
        select, new RelationBinder(environment).bind(select.from()), environment);
  }

  private static Plan sort(Query.Ordered ordered, Environment environment, List<DataType> targets) {
    if (ordered.input() instanceof Query.Select select) {
      return select(select, environment).bind(ordered, targets);
    }
    if (ordered.order().isEmpty() && ordered.byAll() == null) {
      return bind(ordered.input(), environment, targets);
    }
    Plan input = bind(ordered.input(), environment, List.of());
    List<String> names = input.outputs().stream().map(column -> Names.fold(column.name())).toList();
    List<Expression.SortItem> order = new ArrayList<>();
    for (Expression.SortItem item : ordered.order()) {
      // After a set operation, a key may repeat an item of the first query, such as t.x or sum(x).
      Expression key = item.expression();
      int index =
          key instanceof Expression.Numeral || isField(key, input)
              ? -1
              : names.indexOf(
                  Names.fold(
                      key instanceof Expression.Name name
                          ? name.parts().getLast()
                          : ExpressionText.of(key)));
      order.add(
          index < 0
              ? item
              : new Expression.SortItem(
                  new Expression.Numeral(Integer.toString(index + 1), key.position()),
                  item.direction()));
    }
    List<Query.Item> items = new ArrayList<>();
    for (Column column : input.outputs()) {
      items.add(
          new Query.Output(
              new Expression.Positional(items.size(), ordered.position()),
              new Identifier(column.name(), ordered.position())));
    }
    Query.Select select =
        Query.Select.of(items, new TableRef.Derived(ordered.input(), ordered.position()));
    return new SelectBinder(select, BoundRelation.of("", input), environment)
        .bind(
            new Query.Ordered(select, order, ordered.byAll(), null, null, ordered.position()),
            List.of());
  }

  private static boolean isField(Expression key, Plan input) {
    return key instanceof Expression.Name name
        && name.parts().size() > 1
        && input.outputs().stream()
            .anyMatch(
                column ->
                    column.type().isNested()
                        && column.name().equalsIgnoreCase(name.parts().getFirst()));
  }

  private static Plan limit(Plan input, Query.Ordered ordered, Environment environment) {
    if (ordered.limit() == null && ordered.offset() == null) {
      return input;
    }
    Clause clause = environment.withoutOuter().clause("LIMIT or OFFSET", Scope.EMPTY);
    return new Plan.Limit(input, count(ordered.limit(), clause), count(ordered.offset(), clause));
  }

  private static Expr count(@Nullable Expression expression, Clause clause) {
    if (expression == null) {
      return Exprs.nullOf(DataType.BIGINT);
    }
    Expr count = clause.expr(expression, DataType.BIGINT);
    if (!Exprs.freeColumns(count).isEmpty()) {
      throw BindErrors.invalid("LIMIT and OFFSET cannot use a column").at(expression.position());
    }
    if (count instanceof Expr.Literal literal
        && !literal.value().isNull()
        && literal.value().raw() < 0) {
      throw new PlimsollException(ErrorCode.INVALID_ARGUMENT, "LIMIT and OFFSET cannot be negative")
          .at(expression.position());
    }
    return count;
  }

  private static Plan values(Query.Values values, Environment environment, List<DataType> targets) {
    int width = values.rows().getFirst().size();
    environment.binding().countColumns(width, values.position());
    List<List<Expr>> rows = new ArrayList<>();
    for (List<Expression> row : values.rows()) {
      if (row.size() != width) {
        throw BindErrors.invalid(
                "This row has "
                    + BindErrors.count(row.size(), "value")
                    + ", but the first has "
                    + width)
            .at(row.getFirst().position());
      }
      rows.add(new ArrayList<>(width));
    }
    Clause clause = environment.clause("VALUES", Scope.EMPTY);
    List<Column> columns = new ArrayList<>();
    for (int i = 0; i < width; i++) {
      int column = i;
      List<Expression> written = values.rows().stream().map(row -> row.get(column)).toList();
      List<Expr> exprs =
          targets.size() == width
              ? written.stream().map(value -> clause.stored(value, targets.get(column))).toList()
              : TermCoercion.unify(
                  clause.terms(written), "column " + (i + 1) + " of VALUES", values.position());
      for (int row = 0; row < rows.size(); row++) {
        rows.get(row).add(exprs.get(row));
      }
      columns.add(new Column("col" + i, exprs.getFirst().type()));
    }
    return new Plan.Values(rows, columns);
  }

  /** Returns the rows as they are stored in columns of these types. */
  public static Plan stored(Plan plan, List<DataType> types, BindContext binding, int position) {
    return mapped(
        plan, types, (value, type) -> TermCoercion.stored(value, type, binding, position));
  }

  /** Returns the rows with each column converted to the type at its position. */
  public static Plan converted(Plan plan, List<DataType> types, int position) {
    return mapped(plan, types, (value, type) -> TermCoercion.cast(value, type, false, position));
  }

  private static Plan mapped(
      Plan plan, List<DataType> types, BiFunction<Expr, DataType, Expr> convert) {
    List<Column> inputs = plan.outputs();
    if (inputs.stream().map(Column::type).toList().equals(types)) {
      return plan;
    }
    List<Expr> exprs = new ArrayList<>();
    List<Column> outputs = new ArrayList<>();
    for (Column input : inputs) {
      DataType type = types.get(outputs.size());
      exprs.add(convert.apply(input.ref(), type));
      outputs.add(new Column(input.name(), type));
    }
    return new Plan.Project(plan, exprs, outputs);
  }
}
