package dev.plimsoll.internal.bind.query;

import dev.plimsoll.internal.bind.context.Catalog;
import dev.plimsoll.internal.bind.context.TableRules;
import dev.plimsoll.internal.bind.scope.BoundRelation;
import dev.plimsoll.internal.bind.scope.Scope;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Exprs;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.sql.Identifier;
import dev.plimsoll.internal.sql.Query;
import dev.plimsoll.internal.sql.SqlParser;
import dev.plimsoll.internal.sql.TableRef;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds DESCRIBE and SUMMARIZE as queries. Their columns are those that DuckDB gives. */
final class DescribeBinder {
  private static final int MIN_PASS_COLUMNS = 200;
  private static final int MAX_PASSES = 25;

  private DescribeBinder() {}

  static Plan describe(Query subject, Environment environment) {
    Plan plan = QueryBinder.nested(subject, environment);
    Plan.Scan scan =
        plan instanceof Plan.Project project
                && project.input() instanceof Plan.Scan input
                && project.expressions().equals(Exprs.refs(input.outputs()))
            ? input
            : null;
    Catalog.Table table = scan == null ? null : table(subject, environment);
    List<List<Expr>> rows = new ArrayList<>();
    for (Column column : plan.outputs()) {
      TableRules rules = table == null ? TableRules.NONE : table.rules();
      boolean notNull = rules.notNull().contains(rows.size());
      boolean nanAsNull = scan != null && scan.source().isNanAsNull(rows.size());
      rows.add(
          List.of(
              text(column.name()),
              text(column.type().toString()),
              text(notNull ? "NO" : "YES"),
              text(rules.keyMark(rows.size())),
              text(rules.defaults().get(rows.size())),
              text(nanAsNull ? "NAN AS NULL" : null)));
    }
    return new Plan.Values(
        rows,
        Stream.of("column_name", "column_type", "null", "key", "default", "extra")
            .map(name -> new Column(name, DataType.VARCHAR))
            .toList());
  }

  private static Catalog.@Nullable Table table(Query subject, Environment environment) {
    return subject instanceof Query.Select select
            && select.from().size() == 1
            && select.from().getFirst() instanceof TableRef.Named named
        ? environment
            .binding()
            .catalog()
            .table(
                named.name().text(),
                named.version() == null ? null : environment.version(named.version()))
        : null;
  }

  private static Expr text(@Nullable String text) {
    return text == null ? Exprs.nullOf(DataType.VARCHAR) : new Expr.Literal(Value.of(text));
  }

  /**
   * A very wide subject is read in several passes, since each count of distinct values costs a
   * little for every other.
   */
  static Plan summarize(Query subject, Environment environment) {
    Plan plan = QueryBinder.nested(subject, environment);
    int columns = plan.outputs().size();
    int step = Math.max(MIN_PASS_COLUMNS, Math.ceilDiv(columns, MAX_PASSES));
    List<Plan> passes = new ArrayList<>();
    for (int from = 0; from < columns; from += step) {
      passes.add(
          summarize(
              from == 0 ? plan : QueryBinder.nested(subject, environment),
              from,
              Math.min(columns, from + step),
              subject.position(),
              environment));
    }
    return passes.size() == 1
        ? passes.getFirst()
        : new Plan.Union(passes, Column.copies(passes.getFirst().outputs()));
  }

  /**
   * Computes every figure of some columns at once, and turns the one row into a row for each
   * column.
   */
  private static Plan summarize(
      Plan plan, int from, int to, int position, Environment environment) {
    Map<String, StringJoiner> figures = new LinkedHashMap<>();
    List<Identifier> names = new ArrayList<>();
    List<Column> columns = plan.outputs().subList(from, to);
    for (Column column : columns) {
      String name = "c" + names.size();
      names.add(new Identifier(name, position));
      figures(column, name)
          .forEach(
              (figure, sql) ->
                  figures.computeIfAbsent(figure, _ -> new StringJoiner(", ")).add(sql));
    }
    String sql =
        figures.entrySet().stream()
            .map(figure -> "unnest([" + figure.getValue() + "]) AS " + figure.getKey())
            .collect(Collectors.joining(", ", "SELECT ", ""));
    Scope scope = Scope.of("", columns).renamed(new Identifier("subject", position), names);
    return new SelectBinder(
            (Query.Select) SqlParser.parseStoredQuery(sql, position),
            new BoundRelation(plan, scope),
            environment)
        .bind(null, List.of());
  }

  private static Map<String, String> figures(Column column, String name) {
    DataType type = column.type();
    boolean numeric = type.isNumeric();
    Map<String, String> figures = new LinkedHashMap<>();
    figures.put("column_name", Names.quoteText(column.name()));
    figures.put("column_type", Names.quoteText(type.toString()));
    figures.put("min", asText(true, "min(" + name + ")"));
    figures.put("max", asText(true, "max(" + name + ")"));
    figures.put("approx_unique", "count(DISTINCT " + name + ")");
    figures.put("avg", asText(numeric, "avg(" + name + ")"));
    figures.put("std", asText(numeric, "stddev_samp(" + name + ")"));
    for (int quartile = 1; quartile <= 3; quartile++) {
      String quantiles =
          (type.isFloat() ? "quantile_cont(" : "quantile_disc(")
              + name
              + ", [0.25, 0.5, 0.75])["
              + quartile
              + "]";
      figures.put(
          "q" + 25 * quartile,
          asText(numeric || type.isTimestamp() || type.id() == TypeId.DATE, quantiles));
    }
    figures.put("count", "count(*)");
    figures.put(
        "null_percentage",
        "(100 * (count(*) - count(" + name + "))::DOUBLE / nullif(count(*), 0))::DECIMAL(9, 2)");
    return figures;
  }

  private static String asText(boolean applies, String sql) {
    return (applies ? sql : "NULL") + "::VARCHAR";
  }
}
