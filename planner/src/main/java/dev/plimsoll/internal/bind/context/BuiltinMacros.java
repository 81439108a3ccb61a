package dev.plimsoll.internal.bind.context;

import org.jspecify.annotations.Nullable;

/** The functions that are written in SQL. A macro or a Java function of the same name hides one. */
final class BuiltinMacros {
  private BuiltinMacros() {}

  /** Returns the statement that defines the macro of a lower-case name, or null. */
  static @Nullable String definition(String name) {
    String overloads =
        switch (name) {
          case "add" -> "(x) AS +x, (x, y) AS x + y";
          case "subtract" -> "(x) AS -x, (x, y) AS x - y";
          case "multiply" -> "(x, y) AS x * y";
          case "divide" -> "(x, y) AS x // y";
          case "days_in_month" -> "(x) AS day(last_day(x))";
          case "array_push_front" -> "(l, x) AS list_prepend(x, l)";
          case "array_cross_product" ->
              """
              (a, b) AS CASE
                WHEN len(a) <> 3 OR len(b) <> 3 THEN error('array_cross_product takes vectors of 3')
                WHEN a IS NOT NULL AND b IS NOT NULL THEN array_value(
                  1.0 * a[2] * b[3] - 1.0 * a[3] * b[2],
                  1.0 * a[3] * b[1] - 1.0 * a[1] * b[3],
                  1.0 * a[1] * b[2] - 1.0 * a[2] * b[1]) END""";
          case "list_approx_count_distinct" -> "(l) AS list_unique(l)";
          case "reservoir_quantile" -> "(x, fraction, size := 0) AS quantile_disc(x, fraction)";
          case "json_group_array" -> "(x) AS to_json(list(x))";
          case "json_group_object" ->
              "(k, x) AS ('{' || string_agg((json_object(k, x)::VARCHAR)[2:-2], ',') || '}')::JSON";
          default -> null;
        };
    return overloads == null ? null : "CREATE MACRO " + name + overloads;
  }
}
