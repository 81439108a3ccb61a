package dev.plimsoll.internal.random;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Aggregates and their meanings. A new one is an entry in {@link #ALL}. */
@SuppressWarnings("UnnecessaryLambda") // Named, they keep the entries short.
final class Aggregates {
  /** A call and its meaning. The type is null if the model has none for it. */
  record Call(String sql, Type type, Function<List<Row>, Object> meaning) {
    @Override
    public String toString() {
      return sql;
    }
  }

  /**
   * An aggregate. Its template takes an argument, an order and a second argument, in that order.
   *
   * @param portable the types on which DuckDB gives the same
   * @param meaning takes the argument's values, NULLs too, or the pairs that have no NULL
   */
  private record Entry(
      String template,
      Predicate<Type> takes,
      Predicate<Type> portable,
      UnaryOperator<Type> gives,
      Function<List<Object>, Object> meaning) {
    boolean isOrdered() {
      return template.contains("ORDER BY");
    }
  }

  private static final Predicate<Type> ANY = _ -> true;
  private static final Predicate<Type> NONE = _ -> false;
  private static final Predicate<Type> NUMBER = type -> type.is("number");
  private static final UnaryOperator<Type> SAME = type -> type;
  private static final UnaryOperator<Type> DOUBLE = _ -> Types.DOUBLE;
  private static final UnaryOperator<Type> BIGINT = _ -> Types.BIGINT;
  private static final UnaryOperator<Type> UNKNOWN = _ -> null;

  private static final List<Entry> ALL =
      List.of(
          new Entry("count(*)", ANY, ANY, BIGINT, x -> BigInteger.valueOf(x.size())),
          new Entry("count(%s)", ANY, ANY, BIGINT, x -> BigInteger.valueOf(present(x).size())),
          new Entry(
              "count(DISTINCT %s)", ANY, ANY, BIGINT, x -> BigInteger.valueOf(distinct(x).size())),
          new Entry("min(%s)", ANY, ANY, SAME, x -> extreme(x, 1)),
          new Entry("max(%s)", ANY, ANY, SAME, x -> extreme(x, -1)),
          new Entry(
              "sum(%s)", Type::isFloat, NONE, DOUBLE, some(x -> ExactStatistics.quotient(x, 1))),
          new Entry(
              "sum(DISTINCT %s)",
              Type::isFloat, NONE, DOUBLE, some(x -> ExactStatistics.quotient(distinct(x), 1))),
          new Entry("sum(%s)", Type::isExact, ANY, UNKNOWN, some(Aggregates::exactSum)),
          new Entry(
              "sum(DISTINCT %s)", Type::isExact, ANY, UNKNOWN, some(x -> exactSum(distinct(x)))),
          new Entry(
              "avg(%s)", NUMBER, NONE, DOUBLE, some(x -> ExactStatistics.quotient(x, x.size()))),
          new Entry(
              "var_samp(%s)",
              NUMBER, NONE, DOUBLE, some(x -> ExactStatistics.variance(x, 1, v -> v))),
          new Entry(
              "stddev_pop(%s)",
              NUMBER, NONE, DOUBLE, some(x -> ExactStatistics.variance(x, 0, Ratio::root))),
          new Entry(
              "median(%s)",
              NUMBER, NONE, DOUBLE, some(x -> ExactStatistics.quantile(x, new BigDecimal("0.5")))),
          new Entry(
              "quantile_cont(%s, 0.1)",
              NUMBER, NONE, DOUBLE, some(x -> ExactStatistics.quantile(x, new BigDecimal("0.1")))),
          new Entry(
              "quantile_disc(%s, 0.25)",
              ANY,
              ANY,
              SAME,
              some(
                  x ->
                      Values.computed(
                          x.stream().sorted(Values::rank).toList().get((x.size() - 1) / 4)))),
          new Entry("covar_pop(%s, %3$s)", NUMBER, NONE, DOUBLE, some(ExactStatistics::covariance)),
          new Entry("skewness(%s)", NUMBER, NONE, DOUBLE, some(x -> ExactStatistics.shape(x, 3))),
          new Entry(
              "kurtosis_pop(%s)", NUMBER, NONE, DOUBLE, some(x -> ExactStatistics.shape(x, 4))),
          new Entry("kurtosis(%s)", NUMBER, NONE, DOUBLE, some(ExactStatistics::sampleKurtosis)),
          new Entry("mad(%s)", Type::isFloat, NONE, DOUBLE, some(ExactStatistics::medianDeviation)),
          new Entry(
              "entropy(%s)", ANY, NONE, DOUBLE, x -> ExactStatistics.entropy(counts(x).values())),
          new Entry(
              "histogram(%s)",
              type -> type.isFloat() || type.is("text"),
              NONE,
              UNKNOWN,
              some(
                  x ->
                      counts(x).entrySet().stream()
                          .map(
                              entry ->
                                  List.of(
                                      Values.key(entry.getKey()),
                                      BigInteger.valueOf(entry.getValue())))
                          .toList())),
          new Entry(
              "weighted_avg(%s, %3$s)", NUMBER, NONE, DOUBLE, some(ExactStatistics::weightedMean)),
          new Entry(
              "regr_sxy(%s, %3$s)", NUMBER, NONE, DOUBLE, some(ExactStatistics::sumOfProducts)),
          new Entry(
              "regr_sxx(%s, %3$s)",
              NUMBER,
              NONE,
              DOUBLE,
              some(
                  x ->
                      ExactStatistics.variance(
                          doubles(x, 1), 0, v -> v.times(Ratio.of(x.size()))))),
          new Entry(
              "regr_avgy(%s, %3$s)",
              NUMBER, NONE, DOUBLE, some(x -> ExactStatistics.quotient(doubles(x, 0), x.size()))),
          new Entry(
              "arg_max(%s, %3$s, 3 ORDER BY %2$s)",
              ANY,
              NONE,
              UNKNOWN,
              some(
                  x ->
                      x.stream()
                          .map(pair -> (List<?>) pair)
                          .sorted((one, other) -> Values.compare(other.get(1), one.get(1)))
                          .limit(3)
                          .map(List::getFirst)
                          .toList())),
          new Entry("product(%s)", NUMBER, NONE, DOUBLE, some(ExactStatistics::product)),
          new Entry(
              "sem(%s)",
              NUMBER,
              NONE,
              DOUBLE,
              some(x -> ExactStatistics.variance(x, 0, v -> v.over(Ratio.of(x.size())).root()))),
          new Entry(
              "regr_count(%s, %3$s)",
              NUMBER, NONE, BIGINT, x -> BigInteger.valueOf(present(x).size())),
          new Entry(
              "min(%s, 2)",
              Type::isFloat,
              NONE,
              UNKNOWN,
              some(x -> x.stream().sorted(Values::rank).limit(2).map(Values::computed).toList())),
          new Entry("corr(%s, %3$s)", NUMBER, NONE, DOUBLE, some(ExactStatistics::correlation)),
          new Entry(
              "integral(%s, %3$s::DOUBLE)",
              NUMBER, NONE, DOUBLE, some(x -> Trapezoids.of(x, false))),
          new Entry(
              "time_weighted_avg(%s, %3$s::DOUBLE)",
              NUMBER, NONE, DOUBLE, some(x -> Trapezoids.of(x, true))),
          new Entry("regr_slope(%s, %3$s)", NUMBER, NONE, DOUBLE, some(ExactStatistics::slope)),
          new Entry(
              "arg_min(%s, %3$s ORDER BY %2$s)",
              ANY,
              NONE,
              SAME,
              some(
                  x ->
                      ((List<?>)
                              Collections.min(
                                  x,
                                  Comparator.comparing(
                                      pair -> ((List<?>) pair).get(1), Values::compare)))
                          .getFirst())),
          new Entry(
              "count_if(%s)",
              type -> type.is("boolean"),
              NONE,
              BIGINT,
              some(x -> BigInteger.valueOf(Collections.frequency(x, true)))),
          new Entry(
              "bool_and(%s)", type -> type.is("boolean"), ANY, SAME, some(x -> !x.contains(false))),
          new Entry(
              "first(%s ORDER BY %s)", ANY, ANY, SAME, x -> x.isEmpty() ? null : x.getFirst()),
          new Entry("last(%s ORDER BY %s)", ANY, ANY, SAME, x -> x.isEmpty() ? null : x.getLast()),
          new Entry("any_value(%s ORDER BY %s)", ANY, ANY, SAME, some(List::getFirst)),
          new Entry("mode(%s ORDER BY %s)", ANY, NONE, SAME, some(Aggregates::mode)),
          new Entry("list(%s ORDER BY %s)", ANY, ANY, UNKNOWN, x -> x.isEmpty() ? null : x));

  private Aggregates() {}

  static Call call(Draft draft, Scope scope, Term argument, boolean inWindow) {
    Dice dice = draft.dice;
    Entry entry =
        dice.pick(
            ALL.stream()
                .filter(
                    each ->
                        each.takes.test(argument.type())
                            && !(inWindow && each.isOrdered() && !draft.isTiny()))
                .toList());
    draft.portableIf(entry.portable.test(argument.type()));
    Order order =
        !entry.isOrdered()
            ? null
            : Order.of(dice, dice.oneIn(2) ? List.of(draft.terms.column(scope)) : List.of())
                .then(scope.named("id"));
    Term filter = dice.oneIn(6) ? draft.conditions.simple(scope, 0) : null;
    Term second =
        entry.template.contains("%3$s") ? draft.terms.comparableColumn(argument, scope) : null;
    Function<Row, Object> input =
        second == null
            ? argument.meaning()
            : row -> {
              List<Object> pair = Term.values(List.of(argument, second), row);
              return pair.contains(null) ? null : pair;
            };
    return new Call(
        entry.template.formatted(argument, order, second)
            + (filter == null ? "" : " FILTER (WHERE " + filter + ")"),
        entry.gives.apply(argument.type()),
        rows ->
            entry.meaning.apply(
                (order == null ? rows : order.sort(rows))
                    .stream()
                        .filter(row -> filter == null || filter.holds(row))
                        .map(input)
                        .toList()));
  }

  /** Returns a call for a frame whose rows have one order. */
  static Call modeOfFrame(Draft draft, Term argument) {
    draft.portableIf(false);
    return new Call(
        "mode(" + argument + ")",
        argument.type(),
        rows -> some(Aggregates::mode).apply(rows.stream().map(argument.meaning()).toList()));
  }

  /** Returns the least value, or with a sign of -1 the greatest. */
  static Object extreme(List<Object> values, int sign) {
    return Values.computed(
        present(values).stream().min((x, y) -> sign * Values.rank(x, y)).orElse(null));
  }

  /** Skips NULLs, and gives NULL if nothing is left. */
  static Function<List<Object>, Object> some(Function<List<Object>, Object> meaning) {
    return values -> present(values).isEmpty() ? null : meaning.apply(present(values));
  }

  private static List<Object> present(List<Object> values) {
    return values.stream().filter(Objects::nonNull).toList();
  }

  private static List<Object> distinct(List<Object> values) {
    Set<Object> keys = new TreeSet<>(Values::compare);
    present(values).forEach(value -> keys.add(Values.key(value)));
    return List.copyOf(keys);
  }

  private static Object exactSum(List<Object> values) {
    BigDecimal sum = values.stream().map(Values::decimal).reduce(BigDecimal::add).orElseThrow();
    if (sum.precision() > 38) {
      throw NoAnswer.error();
    }
    return sum;
  }

  /** Returns one side of each pair, as a DOUBLE. */
  private static List<Object> doubles(List<Object> pairs, int side) {
    return pairs.stream().map(pair -> Types.DOUBLE.cast(((List<?>) pair).get(side))).toList();
  }

  private static Map<Object, Integer> counts(List<Object> values) {
    Map<Object, Integer> counts = new TreeMap<>(Values::compare);
    present(values).forEach(value -> counts.merge(value, 1, Integer::sum));
    return counts;
  }

  private static Object mode(List<Object> values) {
    Map<Object, Integer> counts = counts(values);
    int most = Collections.max(counts.values());
    return values.stream().filter(value -> counts.get(value) == most).findFirst().orElseThrow();
  }
}
