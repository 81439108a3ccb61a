package dev.plimsoll.internal.session;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Makes tables rich in special floats, and queries whose rows the rules fix.
 *
 * <p>Portable SQL leaves out what DuckDB means otherwise: FLOAT16, bare float literals, BIGINT
 * beside a float, errors, and anything that shows the sign of a zero or the last digits of a sum.
 */
final class RandomSql {
  static final List<String> TABLES = List.of("t0", "t1", "t2");

  private static final List<String> FLOATS =
      List.of("0.0", "-0.0", "NaN", "-NaN", "inf", "-inf", "1", "-1", "0.5", "2", "3", "-2.5");
  private static final List<String> HARD_DOUBLES =
      List.of(
          "0.1",
          "5e-324",
          "1.7976931348623157e308",
          "-1e308",
          "9007199254740992",
          "1e-160",
          "16777217");
  private static final List<String> COMPARISONS =
      List.of("=", "=", "<>", "<", "<=", ">", ">=", "IS DISTINCT FROM", "IS NOT DISTINCT FROM");

  private final SplittableRandom random;
  private final boolean portable;
  private final Map<String, List<String>> columns = new LinkedHashMap<>();
  private int aliases;

  RandomSql(long seed, boolean portable) {
    this.random = new SplittableRandom(seed);
    this.portable = portable;
    columns.put("DOUBLE", List.of("d", "e"));
    columns.put("INTEGER", List.of("i", "j"));
    columns.put("FLOAT", List.of("f"));
    columns.put("VARCHAR", List.of("s"));
    columns.put("BOOLEAN", List.of("b"));
    if (!portable) {
      columns.put("FLOAT16", List.of("h"));
      columns.put("BIGINT", List.of("n"));
      columns.put("DECIMAL(9,2)", List.of("m"));
    }
  }

  /** Returns the statements that create and fill the tables. */
  List<String> schema() {
    List<String> statements = new ArrayList<>();
    for (String table : TABLES) {
      List<String> declarations = new ArrayList<>(List.of("id INTEGER"));
      List<String> types = new ArrayList<>();
      columns.forEach(
          (type, names) ->
              names.forEach(
                  name -> {
                    declarations.add(
                        name
                            + " "
                            + type
                            + (name.equals("e") && !portable && oneIn(3) ? " NAN AS NULL" : ""));
                    types.add(type);
                  }));
      statements.add("CREATE TABLE " + table + " (" + String.join(", ", declarations) + ")");
      String rows =
          IntStream.range(0, 1 + random.nextInt(table.equals("t0") ? 40 : 12))
              .mapToObj(
                  id ->
                      types.stream()
                          .map(this::constant)
                          .collect(Collectors.joining(", ", "(" + id + ", ", ")")))
              .collect(Collectors.joining(", "));
      statements.add("INSERT INTO " + table + " VALUES " + rows);
    }
    return statements;
  }

  /**
   * Returns a query that gives one row only if {@code p}, {@code NOT p} and {@code p IS NULL} do
   * not share out the rows.
   */
  SqlTree partitionViolation() {
    List<String> scope = new ArrayList<>();
    SqlTree from = from(scope, 1);
    return SqlTree.of(
        "query",
        "SELECT 'not a partition' WHERE (SELECT count(*) FROM %1$s) <> (SELECT count(*) FROM %1$s WHERE %2$s)"
            + " + (SELECT count(*) FROM %1$s WHERE NOT (%2$s)) + (SELECT count(*) FROM %1$s WHERE (%2$s) IS NULL)",
        from,
        value("BOOLEAN", scope, 3));
  }

  SqlTree query() {
    String type = type();
    if (oneIn(8)) {
      return SqlTree.of(
          "query",
          "(%s) "
              + pick("UNION", "UNION ALL", "INTERSECT", "EXCEPT", "INTERSECT ALL", "EXCEPT ALL")
              + " (%s)",
          column(type, List.of(), 2),
          column(type, List.of(), 2));
    }
    List<String> scope = new ArrayList<>();
    SqlTree from = from(scope, 2);
    SqlTree where = value("BOOLEAN", scope, random.nextInt(4));
    SqlTree first = value(type, scope, 2);
    SqlTree second = value(type(), scope, 1);
    String ids = scope.stream().map(alias -> alias + ".id").collect(Collectors.joining(", "));
    String order = pick("", " DESC", " NULLS FIRST", " DESC NULLS FIRST");
    return switch (random.nextInt(7)) {
      case 0 ->
          SqlTree.of(
              "query", "SELECT DISTINCT %s, %s FROM %s WHERE %s", first, second, from, where);
      case 1 ->
          SqlTree.of(
              "query",
              "SELECT %s, %s FROM %s WHERE %s",
              aggregate(type, scope),
              aggregate("DOUBLE", scope),
              from,
              where);
      case 2 ->
          SqlTree.of(
              "query",
              "SELECT * FROM (SELECT %s AS k, %s AS v, count(*) FROM %s WHERE %s GROUP BY 1) WHERE k "
                  + pick(COMPARISONS)
                  + " %s",
              first,
              aggregate("DOUBLE", scope),
              from,
              where,
              value(type, List.of(), 0));
      case 3 ->
          SqlTree.of(
              "query",
              "SELECT %s, %s, "
                  + ids
                  + " FROM %s WHERE %s ORDER BY 1"
                  + order
                  + ", 2, "
                  + ids
                  + " LIMIT "
                  + random.nextInt(9)
                  + " OFFSET "
                  + random.nextInt(3),
              first,
              second,
              from,
              where);
      case 4 ->
          SqlTree.of(
              "query",
              "SELECT "
                  + ids
                  + ", rank() OVER (PARTITION BY %1$s ORDER BY %2$s"
                  + order
                  + "), %3$s OVER (ORDER BY %2$s, "
                  + ids
                  + " ROWS BETWEEN "
                  + random.nextInt(4)
                  + " PRECEDING AND 1 FOLLOWING) FROM %4$s WHERE %5$s",
              first,
              second,
              SqlTree.of(
                  "window",
                  pick(
                          "min",
                          "max",
                          "count",
                          portable ? "max" : "sum",
                          portable ? "min" : "var_pop")
                      + "(%s)",
                  value("DOUBLE", scope, 1)),
              from,
              where);
      default -> SqlTree.of("query", "SELECT %s, %s FROM %s WHERE %s", first, second, from, where);
    };
  }

  /** Returns a query of one column, which may look at the outer rows. */
  private SqlTree column(String type, List<String> outer, int depth) {
    String alias = alias();
    List<String> scope = Stream.concat(outer.stream(), Stream.of(alias)).toList();
    return SqlTree.of(
        "column " + type,
        "SELECT %s FROM " + pick(TABLES) + " " + alias + " WHERE %s",
        value(type, oneIn(5) ? scope : List.of(alias), depth - 1),
        correlation(outer, alias, scope, depth));
  }

  private SqlTree correlation(List<String> outer, String alias, List<String> scope, int depth) {
    SqlTree other = value("BOOLEAN", oneIn(3) ? scope : List.of(alias), depth - 1);
    return outer.isEmpty() || oneIn(4)
        ? other
        : SqlTree.of("BOOLEAN", "(%s AND %s)", key(outer, List.of(alias)), other);
  }

  private SqlTree key(List<String> left, List<String> right) {
    String type = type();
    return SqlTree.of(
        "BOOLEAN",
        "(%s " + (oneIn(4) ? pick(COMPARISONS) : "=") + " %s)",
        oneIn(5) ? value(type, left, 1) : reference(type, left),
        reference(comparable(type), right));
  }

  private SqlTree from(List<String> scope, int joins) {
    SqlTree from = relation(scope);
    for (int count = random.nextInt(joins + 1); count > 0; count--) {
      List<String> left = List.copyOf(scope);
      SqlTree right = relation(scope);
      SqlTree on = key(left, List.of(scope.getLast()));
      // DuckDB has no outer join on a subquery.
      on =
          oneIn(2)
              ? on
              : SqlTree.of(
                  "BOOLEAN", "(%s " + pick("AND", "AND", "OR") + " %s)", on, comparison(scope, 1));
      String kind = pick("INNER", "INNER", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI");
      from = SqlTree.of("from", "%s " + kind + " JOIN %s ON %s", from, right, on);
      if (kind.equals("SEMI") || kind.equals("ANTI")) {
        scope.removeLast();
      }
    }
    return from;
  }

  private SqlTree relation(List<String> scope) {
    String alias = alias();
    scope.add(alias);
    List<String> own = List.of(alias);
    String table = pick(TABLES) + " " + alias;
    return switch (random.nextInt(8)) {
      case 0 ->
          SqlTree.of(
              "from",
              "(SELECT * REPLACE (%s AS d) FROM " + table + " WHERE %s) " + alias,
              value("DOUBLE", own, 1),
              value("BOOLEAN", own, 2));
      case 1 ->
          SqlTree.of(
              "from",
              "(SELECT * FROM " + table + " ORDER BY %s, id LIMIT 6) " + alias,
              reference(type(), own));
      default -> SqlTree.of("from", table);
    };
  }

  private SqlTree aggregate(String type, List<String> scope) {
    String function =
        !type.equals("DOUBLE") || portable
            ? pick("min", "max")
            : pick("min", "max", "sum", "avg", "var_samp", "stddev_pop", "median");
    String call = oneIn(5) && type.equals("DOUBLE") ? "count(DISTINCT %s)" : function + "(%s)";
    return oneIn(4)
        ? SqlTree.of(
            "aggregate",
            "(" + call + " FILTER (WHERE %s))::" + type,
            value(type, scope, 1),
            comparison(scope, 1))
        : SqlTree.of("aggregate", call + "::" + type, value(type, scope, 1));
  }

  private SqlTree value(String type, List<String> scope, int depth) {
    if (type.equals("BOOLEAN") && !scope.isEmpty() && !oneIn(12)) {
      return condition(scope, depth);
    }
    if (depth <= 0 || oneIn(3)) {
      return scope.isEmpty() || oneIn(4)
          ? SqlTree.of(type, constant(type))
          : reference(type, scope);
    }
    Supplier<SqlTree> same = () -> value(type, scope, depth - 1);
    boolean isNumber = !type.equals("VARCHAR") && !type.equals("BOOLEAN");
    return switch (random.nextInt(isNumber ? 9 : 4)) {
      case 0 ->
          SqlTree.of(
              type,
              "CASE WHEN %s THEN %s ELSE %s END",
              value("BOOLEAN", scope, depth - 1),
              same.get(),
              same.get());
      case 1 ->
          SqlTree.of(
              type,
              pick("coalesce", "nullif", "greatest", "least") + "(%s, %s)",
              same.get(),
              same.get());
      case 2 -> depth < 2 ? same.get() : scalarSubquery(type, scope, depth);
      case 3 ->
          portable
              ? same.get()
              : SqlTree.of(
                  type,
                  (oneIn(6) ? "CAST" : "TRY_CAST") + "(%s AS " + type + ")",
                  value(pick("DOUBLE", "INTEGER", "FLOAT", "VARCHAR"), scope, depth - 1));
      case 4 -> SqlTree.of(type, pick("abs(%s)", "(- %s)") + "::" + type, same.get());
      default ->
          SqlTree.of(
              type,
              "(%s "
                  + pick("+", "-", "*", type.equals("DOUBLE") && !portable ? "/" : "+")
                  + " %s)::"
                  + type,
              same.get(),
              same.get());
    };
  }

  private SqlTree scalarSubquery(String type, List<String> outer, int depth) {
    String alias = alias();
    List<String> scope = Stream.concat(outer.stream(), Stream.of(alias)).toList();
    return SqlTree.of(
        type,
        "(SELECT %s FROM " + pick(TABLES) + " " + alias + " WHERE %s)",
        aggregate(type, List.of(alias)),
        correlation(outer, alias, scope, depth - 1));
  }

  private SqlTree condition(List<String> scope, int depth) {
    String type = type();
    String not = pick("", "NOT ");
    return switch (depth <= 0 ? 9 : random.nextInt(12)) {
      case 0, 1, 2 ->
          SqlTree.of(
              "BOOLEAN", "(%s AND %s)", condition(scope, depth - 1), condition(scope, depth - 1));
      case 3, 4 ->
          SqlTree.of(
              "BOOLEAN", "(%s OR %s)", condition(scope, depth - 1), condition(scope, depth - 1));
      case 5 ->
          SqlTree.of(
              "BOOLEAN",
              pick("(NOT %s)", "(NOT %s)", "(%s IS NOT TRUE)", "(%s IS NULL)"),
              condition(scope, depth - 1));
      case 6 -> SqlTree.of("BOOLEAN", "(" + not + "EXISTS (%s))", column(type, scope, depth - 1));
      case 7 ->
          SqlTree.of(
              "BOOLEAN",
              "(%s " + pick(not + "IN", not + "IN", "> ANY", "<= ALL", "<> ANY") + " (%s))",
              reference(type, scope),
              column(comparable(type), oneIn(2) ? scope : List.of(), depth - 1));
      default -> comparison(scope, depth);
    };
  }

  private SqlTree comparison(List<String> scope, int depth) {
    String type = pick(columns.keySet().stream().filter(each -> !each.equals("BOOLEAN")).toList());
    String not = pick("", "NOT ");
    SqlTree operand = oneIn(3) ? value(type, scope, depth) : reference(type, scope);
    Supplier<SqlTree> other =
        () ->
            oneIn(3) ? value(comparable(type), scope, depth - 1) : SqlTree.of(type, literal(type));
    return switch (random.nextInt(8)) {
      case 0 -> SqlTree.of("BOOLEAN", "(%s IS " + not + "NULL)", operand);
      case 1 ->
          SqlTree.of(
              "BOOLEAN", "(%s " + not + "BETWEEN %s AND %s)", operand, other.get(), other.get());
      case 2 ->
          SqlTree.of(
              "BOOLEAN",
              "(%s " + not + "IN (%s, %s, %s))",
              operand,
              other.get(),
              other.get(),
              other.get());
      case 3 ->
          SqlTree.of(
              "BOOLEAN",
              pick("isnan", "isinf", "isfinite", portable ? "isnan" : "signbit") + "(%s)",
              value(pick("DOUBLE", "FLOAT"), scope, depth - 1));
      case 4 -> SqlTree.of("BOOLEAN", "(%s " + pick(COMPARISONS) + " %s)", other.get(), operand);
      default -> SqlTree.of("BOOLEAN", "(%s " + pick(COMPARISONS) + " %s)", operand, other.get());
    };
  }

  private SqlTree reference(String type, List<String> scope) {
    return SqlTree.of(type, pick(scope) + "." + pick(columns.get(type)));
  }

  private String comparable(String type) {
    if (type.equals("VARCHAR") || type.equals("BOOLEAN") || !oneIn(3)) {
      return type;
    }
    return portable
        ? pick("DOUBLE", "FLOAT", "INTEGER")
        : pick("DOUBLE", "FLOAT", "FLOAT16", "INTEGER", "BIGINT", "DECIMAL(9,2)");
  }

  private String literal(String type) {
    return portable || type.equals("VARCHAR") || oneIn(2)
        ? constant(type)
        : pick("0", "-0.0", "0.1", "1", "2.5", "1e-60", "1e60", "9007199254740993", "-1");
  }

  private String constant(String type) {
    String text =
        switch (type) {
          case "DOUBLE" -> pick(!portable && oneIn(4) ? HARD_DOUBLES : FLOATS);
          case "FLOAT", "FLOAT16" -> !portable && oneIn(8) ? "0.1" : pick(FLOATS);
          case "INTEGER" -> pick("0", "1", "-1", "2", "3", "7");
          case "BIGINT" -> pick("0", "1", "2", "-1", "9007199254740992", "9007199254740993");
          case "VARCHAR" ->
              pick("", "a", "ab", "1", "2", "\u00e9", "a string of more than sixteen bytes");
          case "BOOLEAN" -> pick("true", "false");
          default -> pick("0", "0.10", "0.50", "1", "-2.50");
        };
    return (oneIn(9) ? "NULL" : "'" + text + "'") + "::" + type;
  }

  private String type() {
    return oneIn(3) ? "DOUBLE" : pick(List.copyOf(columns.keySet()));
  }

  private String alias() {
    return "a" + aliases++ % 1000;
  }

  private boolean oneIn(int chances) {
    return random.nextInt(chances) == 0;
  }

  private String pick(String... choices) {
    return pick(List.of(choices));
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
