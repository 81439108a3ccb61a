package dev.plimsoll.internal.random;

import dev.plimsoll.internal.random.Values.Real;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The float rules for sums, moments and quantiles, in fractions. Lists have no NULL. */
final class ExactStatistics {
  private static final Real NAN = Real.of(Double.NaN, 64);
  private static final BigDecimal LN_2 = Series.ln(BigDecimal.TWO);

  private ExactStatistics() {}

  /** Returns the sum of numbers over a divisor. */
  static Real quotient(List<Object> values, int divisor) {
    double special = -0.0;
    for (Object value : values) {
      special +=
          value instanceof Real real && (!isFinite(real) || real.value() == 0) ? real.value() : 0.0;
    }
    if (!Double.isFinite(special)) {
      return Real.of(special, 64);
    }
    Ratio sum = sum(values.stream().map(Ratio::of));
    return sum.top().signum() == 0 ? Real.of(special, 64) : rounded(sum.over(Ratio.of(divisor)));
  }

  /** Returns a function of the variance, with {@code lost} degrees of freedom. */
  static Real variance(List<Object> values, int lost, UnaryOperator<Ratio> finish) {
    int count = values.size();
    if (count <= lost) {
      return null;
    }
    if (!values.stream().allMatch(ExactStatistics::isFinite)) {
      return NAN;
    }
    return rounded(finish.apply(comoment(values, values).over(Ratio.of(count - lost))));
  }

  /** Returns the sample skewness for a power of 3, and the population's excess kurtosis for 4. */
  static Real shape(List<Object> values, int power) {
    return shape(values, power, excess -> excess);
  }

  static Real sampleKurtosis(List<Object> values) {
    int n = values.size();
    return n < 4
        ? null
        : shape(
            values,
            4,
            excess ->
                excess
                    .times(Ratio.of(n + 1))
                    .plus(Ratio.of(6))
                    .times(Ratio.of(n - 1))
                    .over(Ratio.of(n - 2))
                    .over(Ratio.of(n - 3)));
  }

  private static Real shape(List<Object> values, int power, UnaryOperator<Ratio> ofExcess) {
    int n = values.size();
    if (n < (power == 3 ? 3 : 2)) {
      return null;
    }
    if (!values.stream().allMatch(ExactStatistics::isFinite)) {
      return NAN;
    }
    // The results have no unit, so n times each deviation serves.
    List<BigDecimal> x =
        values.stream()
            .map(value -> new BigDecimal(((Real) Types.DOUBLE.cast(value)).value()))
            .toList();
    BigDecimal total = x.stream().reduce(BigDecimal.ZERO, BigDecimal::add);
    IntFunction<Ratio> moment =
        k ->
            Ratio.of(
                    x.stream()
                        .map(each -> each.multiply(BigDecimal.valueOf(n)).subtract(total).pow(k))
                        .reduce(BigDecimal.ZERO, BigDecimal::add))
                .over(Ratio.of(n));
    Ratio second = moment.apply(2);
    if (second.top().signum() == 0) {
      return null;
    }
    Ratio high = moment.apply(power);
    Ratio ratio = high.over(second.times(second));
    return rounded(
        power == 4
            ? ofExcess.apply(ratio.minus(Ratio.of(3)))
            : ratio
                .times(high)
                .over(second)
                .times(Ratio.of(n * (n - 1)))
                .over(Ratio.of((n - 2) * (n - 2)))
                .root()
                .times(Ratio.of(high.top().signum())));
  }

  static Real product(List<Object> values) {
    List<Real> factors = values.stream().map(value -> (Real) Types.DOUBLE.cast(value)).toList();
    double kind =
        factors.stream()
            .mapToDouble(real -> isFinite(real) ? Math.signum(real.value()) : real.value())
            .reduce(1, (x, y) -> x * y);
    return Math.abs(kind) != 1
        ? Real.of(kind, 64)
        : Real.of(
            Math.copySign(
                factors.stream().map(Ratio::of).reduce(Ratio::times).orElseThrow().round(64), kind),
            64);
  }

  static Object medianDeviation(List<Object> values) {
    BigDecimal half = new BigDecimal("0.5");
    double median = ((Real) quantile(values, half)).value();
    return quantile(
        values.stream()
            .<Object>map(value -> Real.of(Math.abs(((Real) value).value() - median), 64))
            .toList(),
        half);
  }

  /** Each value's bits of information are rounded, and their mean is exact. */
  static Real entropy(Collection<Integer> counts) {
    int total = counts.stream().mapToInt(count -> count).sum();
    Map<Integer, Double> bits = new HashMap<>(Map.of(total, 0.0));
    Ratio sum = Ratio.of(0);
    for (int count : counts) {
      double information =
          bits.computeIfAbsent(
              count,
              _ ->
                  Series.ln(new BigDecimal((double) total / count))
                      .divide(LN_2, new MathContext(40))
                      .doubleValue());
      sum = sum.plus(Ratio.of(information).times(Ratio.of(count)));
    }
    return rounded(sum.over(Ratio.of(Math.max(total, 1))));
  }

  static Real weightedMean(List<Object> pairs) {
    return ofPairs(
        pairs,
        (values, weights) -> {
          List<Ratio> w = asDoubles(weights);
          List<Ratio> x = asDoubles(values);
          Ratio total = sum(w.stream());
          Ratio sign = Ratio.of(total.top().signum());
          return total.top().signum() == 0
              ? NAN
              : rounded(
                  sum(IntStream.range(0, x.size()).mapToObj(i -> x.get(i).times(w.get(i))))
                      .times(sign)
                      .over(total.times(sign)));
        });
  }

  static Real sumOfProducts(List<Object> pairs) {
    return ofPairs(pairs, (y, x) -> rounded(comoment(y, x)));
  }

  private static List<Ratio> asDoubles(List<Object> numbers) {
    return numbers.stream().map(value -> Ratio.of(Types.DOUBLE.cast(value))).toList();
  }

  static Real covariance(List<Object> pairs) {
    return ofPairs(pairs, (y, x) -> rounded(comoment(y, x).over(Ratio.of(pairs.size()))));
  }

  static Real slope(List<Object> pairs) {
    return ofPairs(
        pairs,
        (y, x) ->
            comoment(x, x).top().signum() == 0
                ? NAN
                : rounded(comoment(y, x).over(comoment(x, x))));
  }

  static Real correlation(List<Object> pairs) {
    return ofPairs(
        pairs,
        (y, x) -> {
          Ratio both = comoment(y, x);
          Ratio each = comoment(y, y).times(comoment(x, x));
          return each.top().signum() == 0
              ? NAN
              : rounded(both.times(both).over(each).root().times(Ratio.of(both.top().signum())));
        });
  }

  private static Real ofPairs(
      List<Object> pairs, BiFunction<List<Object>, List<Object>, Real> statistic) {
    IntFunction<List<Object>> side =
        at -> pairs.stream().<Object>map(pair -> ((List<?>) pair).get(at)).toList();
    return Stream.concat(side.apply(0).stream(), side.apply(1).stream())
            .allMatch(ExactStatistics::isFinite)
        ? statistic.apply(side.apply(0), side.apply(1))
        : NAN;
  }

  /** Returns the sum of the products of the distances from the means, of numbers cast to DOUBLE. */
  private static Ratio comoment(List<Object> left, List<Object> right) {
    List<Ratio> x = asDoubles(left);
    List<Ratio> y = asDoubles(right);
    Ratio count = Ratio.of(x.size());
    return sum(IntStream.range(0, x.size()).mapToObj(i -> x.get(i).times(y.get(i))))
        .times(count)
        .minus(sum(x.stream()).times(sum(y.stream())))
        .over(count);
  }

  static Object quantile(List<Object> values, BigDecimal fraction) {
    List<Object> sorted = values.stream().sorted(Values::rank).toList();
    BigDecimal place = fraction.multiply(BigDecimal.valueOf(values.size() - 1));
    Ratio weight = Ratio.of(place.remainder(BigDecimal.ONE));
    Object low = sorted.get(place.intValue());
    Object high = sorted.get(place.intValue() + weight.top().signum());
    if (!isFinite(low) || !isFinite(high) || Values.compare(low, high) == 0) {
      return quotient(List.of(low, high), 2);
    }
    return rounded(Ratio.of(low).plus(Ratio.of(high).minus(Ratio.of(low)).times(weight)));
  }

  private static boolean isFinite(Object value) {
    return !(value instanceof Real real) || Double.isFinite(real.value());
  }

  private static Ratio sum(Stream<Ratio> terms) {
    return terms.reduce(Ratio::plus).orElseThrow();
  }

  private static Real rounded(Ratio exact) {
    return Real.of(exact.round(64), 64);
  }
}
