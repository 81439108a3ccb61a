package dev.plimsoll.internal.random;

import dev.plimsoll.internal.random.Values.Moment;
import dev.plimsoll.internal.random.Values.Real;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.DayOfWeek;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Scalar functions and their meanings. A new one is an entry in {@link #ALL}. */
@SuppressWarnings("UnnecessaryLambda") // Named, they keep the entries short.
final class Functions {
  enum Trait {
    /** It can raise an error. */
    FAILS,
    /** A NULL argument does not simply give NULL. */
    SEES_NULL,
    /** Its arguments cannot hold a subquery. */
    NO_SUBQUERY,
    /** DuckDB means something else by it. */
    OWN
  }

  /** A call whose arguments, one for each {@code %s}, have one type. */
  record Entry(
      String template,
      Predicate<Type> takes,
      UnaryOperator<Type> gives,
      BiFunction<Type, List<Object>, Object> meaning,
      Set<Trait> traits) {
    int arity() {
      return template.split("%s", -1).length - 1;
    }
  }

  private static final UnaryOperator<Type> SAME = type -> type;
  private static final Predicate<Type> ANY = _ -> true;
  private static final Predicate<Type> TEXT = type -> type.is("text");
  private static final Predicate<Type> LIST = type -> type.family().endsWith("[]");
  private static final Predicate<Type> WHOLE = type -> type.holds(BigInteger.class);

  static final List<Entry> ALL =
      List.of(
          entry(
              "nullif(%s, %s)",
              ANY,
              SAME,
              (_, x) -> Values.compare(x.get(0), x.get(1)) == 0 ? null : x.get(0),
              Trait.SEES_NULL),
          entry("least(%s, %s)", ANY, SAME, (_, x) -> Aggregates.extreme(x, 1), Trait.SEES_NULL),
          entry(
              "greatest(%s, %s)", ANY, SAME, (_, x) -> Aggregates.extreme(x, -1), Trait.SEES_NULL),
          real("(%s + %s)", (x, y) -> x + y),
          real("(%s - %s)", (x, y) -> x - y),
          real("(%s * %s)", (x, y) -> x * y),
          real("(%s / %s)", (x, y) -> x / y),
          real("(%s + 0)", (x, _) -> x + 0.0),
          real("(%s * -0.0)", (x, _) -> x * -0.0, Trait.OWN),
          real("(- %s)", (x, _) -> -x),
          real("abs(%s)", (x, _) -> Math.abs(x)),
          real("floor(%s)", (x, _) -> Math.floor(x)),
          entry(
              "sqrt(%s::DOUBLE)",
              Type::isFloat,
              _ -> Types.DOUBLE,
              (_, x) -> Real.of(Math.sqrt(number(x.getFirst())), 64),
              Trait.OWN),
          entry(
              "pow(%s, 3)",
              Type::isFloat,
              _ -> Types.DOUBLE,
              (_, x) -> Real.of(cube(number(x.getFirst())), 64),
              Trait.OWN),
          entry(
              "hypot(%s, %s)",
              Type::isFloat,
              _ -> Types.DOUBLE,
              (_, x) -> Real.of(hypot(number(x.get(0)), number(x.get(1))), 64),
              Trait.OWN),
          elementary("exp", Math::exp, Series::exp),
          elementary("ln", Math::log, Series::ln),
          elementary("sin", Math::sin, Series::sin),
          real("round(%s)", (x, _) -> rounded(x)),
          entry(
              "round(%s)",
              type -> type.isExact() && type.wholeDigits() < 38,
              type ->
                  type.holds(BigInteger.class)
                      ? type
                      : Types.decimal(type.wholeDigits() + type.scale(), 0),
              (type, x) ->
                  type.holds(BigInteger.class)
                      ? x.getFirst()
                      : ((BigDecimal) x.getFirst()).setScale(0, RoundingMode.HALF_UP)),
          truncation("hour", time -> time.truncatedTo(ChronoUnit.HOURS)),
          truncation("week", time -> time.with(DayOfWeek.MONDAY).with(LocalTime.MIN)),
          truncation("month", time -> time.withDayOfMonth(1).with(LocalTime.MIN)),
          ofTimestamp(
              "(%s AT TIME ZONE 'America/St_Johns' AT TIME ZONE 'Asia/Kathmandu')",
              time ->
                  time.atZone(ZoneId.of("America/St_Johns"))
                      .withLaterOffsetAtOverlap()
                      .withZoneSameInstant(ZoneId.of("Asia/Kathmandu"))
                      .toLocalDateTime()),
          test("isnan(%s)", Type::isFloat, x -> Double.isNaN(number(x))),
          test("isfinite(%s)", Type::isFloat, x -> Double.isFinite(number(x))),
          test("signbit(%s)", Type::isFloat, x -> Double.compare(number(x), 0.0) < 0, Trait.OWN),
          test("isinf(%s)", type -> type.is("moment"), x -> ((Moment) x).isInfinite()),
          real("(%s * 2)", (x, _) -> x * 2),
          real("ceil(%s)", (x, _) -> Math.ceil(x)),
          entry(
              "(%s // 3)",
              WHOLE,
              SAME,
              (_, x) -> ((BigInteger) x.getFirst()).divide(BigInteger.valueOf(3)),
              Trait.OWN),
          test("starts_with(%s, 'a')", TEXT, x -> ((String) x).startsWith("a")),
          whole("(%s + %s)", BigInteger::add),
          whole("(%s - %s)", BigInteger::subtract),
          whole("(%s * %s)", BigInteger::multiply),
          entry(
              "try(%s * %s)",
              WHOLE,
              SAME,
              (type, x) ->
                  type.fit().apply(((BigInteger) x.get(0)).multiply((BigInteger) x.get(1))),
              Trait.FAILS,
              Trait.NO_SUBQUERY,
              Trait.OWN),
          entry(
              "(%s %% 3)::INTEGER",
              WHOLE,
              _ -> Types.INTEGER,
              (_, x) -> ((BigInteger) x.getFirst()).remainder(BigInteger.valueOf(3))),
          entry(
              "xor(%s, %s)",
              WHOLE, SAME, (_, x) -> ((BigInteger) x.get(0)).xor((BigInteger) x.get(1))),
          entry(
              "abs(%s)",
              Type::isExact,
              SAME,
              (type, x) -> type.cast(Values.decimal(x.getFirst()).abs()),
              Trait.FAILS),
          entry("(%s || %s)", TEXT, SAME, (_, x) -> (String) x.get(0) + x.get(1)),
          entry(
              "substring(%s, 2, 9)",
              TEXT,
              SAME,
              (_, x) ->
                  ((String) x.getFirst())
                      .codePoints()
                      .skip(1)
                      .limit(9)
                      .mapToObj(Character::toString)
                      .collect(Collectors.joining())),
          entry(
              "upper(%s)", TEXT, SAME, (_, x) -> ((String) x.getFirst()).toUpperCase(Locale.ROOT)),
          entry(
              "length(%s)",
              TEXT,
              _ -> Types.BIGINT,
              (_, x) -> BigInteger.valueOf(((String) x.getFirst()).codePoints().count())),
          entry(
              "starts_with(%s, %s)",
              TEXT,
              _ -> Types.BOOLEAN,
              (_, x) -> ((String) x.get(0)).startsWith((String) x.get(1))),
          entry(
              "contains(%s, %s)",
              TEXT, _ -> Types.BOOLEAN, (_, x) -> ((String) x.get(0)).contains((String) x.get(1))),
          entry(
              "len(%s)",
              LIST,
              _ -> Types.BIGINT,
              (_, x) -> BigInteger.valueOf(((List<?>) x.getFirst()).size())),
          entry(
              "list_contains([%s, %s], %s)",
              ANY,
              _ -> Types.BOOLEAN,
              (_, x) ->
                  x.get(2) == null
                      ? null
                      : Values.compare(x.get(0), x.get(2)) == 0
                          || Values.compare(x.get(1), x.get(2)) == 0,
              Trait.SEES_NULL),
          entry(
              "list_transform([%s], lambda e: coalesce(e, %s))[1]",
              ANY, SAME, (_, x) -> x.get(0) != null ? x.get(0) : x.get(1), Trait.SEES_NULL),
          entry(
              "len([e FOR e IN [%s, %s] IF e = %s])",
              ANY,
              _ -> Types.BIGINT,
              (_, x) ->
                  BigInteger.valueOf(
                      x.subList(0, 2).stream()
                          .filter(
                              e ->
                                  e != null && x.get(2) != null && Values.compare(e, x.get(2)) == 0)
                          .count()),
              Trait.SEES_NULL),
          entry(
              "list_position([%s, NULL, %s], %s)",
              ANY,
              _ -> Types.INTEGER,
              (_, x) -> position(Arrays.asList(x.get(0), null, x.get(1)), x.get(2)),
              Trait.SEES_NULL),
          entry(
              "list_contains([%s, %s], 'a')",
              TEXT, _ -> Types.BOOLEAN, (_, x) -> x.contains("a"), Trait.SEES_NULL),
          entry(
              "list_contains([%s, %s], 0)",
              Type::isFloat,
              _ -> Types.BOOLEAN,
              (_, x) -> x.stream().anyMatch(e -> e != null && number(e) == 0),
              Trait.SEES_NULL),
          entry(
              "list_max([%s, %s])",
              ANY, SAME, (_, x) -> Aggregates.extreme(x, -1), Trait.SEES_NULL, Trait.OWN),
          ofPresent("list_sum([%s, %s, %s])", x -> ExactStatistics.quotient(x, 1)),
          ofPresent("list_avg([%s, %s, %s])", x -> ExactStatistics.quotient(x, x.size())),
          entry(
              "split(%s, 'a')[2]",
              TEXT,
              SAME,
              (_, x) ->
                  Stream.of(((String) x.getFirst()).split("a", -1))
                      .skip(1)
                      .findFirst()
                      .orElse(null)),
          real("list_reduce([%s, %s], lambda p, q: p - q)", (x, y) -> x - y),
          entry("list_select([%s, %s], [2])[1]", ANY, SAME, (_, x) -> x.get(1), Trait.SEES_NULL),
          entry(
              "(hash(%s::DOUBLE) = hash(%s::DOUBLE))",
              Type::isFloat,
              _ -> Types.BOOLEAN,
              (_, x) -> Values.compare(x.get(0), x.get(1)) == 0,
              Trait.SEES_NULL),
          entry("(json_object('k', %s) ->> 'k')", TEXT, SAME, (_, x) -> x.getFirst()),
          entry("(json_array(1, %s)[1] ->> '$')", TEXT, SAME, (_, x) -> x.getFirst()),
          real("multiply(%s, %s)", (x, y) -> x * y),
          entry("url_decode(url_encode(%s))", TEXT, SAME, (_, x) -> x.getFirst()),
          entry("[%s, %s][2]", ANY, SAME, (_, x) -> x.get(1), Trait.SEES_NULL),
          entry("{'x': %s}.x", ANY, SAME, (_, x) -> x.getFirst(), Trait.SEES_NULL));

  private Functions() {}

  private static Entry entry(
      String template,
      Predicate<Type> takes,
      UnaryOperator<Type> gives,
      BiFunction<Type, List<Object>, Object> meaning,
      Trait... traits) {
    return new Entry(template, takes, gives, meaning, Set.of(traits));
  }

  private static Entry test(
      String template, Predicate<Type> takes, Predicate<Object> meaning, Trait... traits) {
    return entry(template, takes, _ -> Types.BOOLEAN, (_, x) -> meaning.test(x.getFirst()), traits);
  }

  /** One operation in double, rounded to float, gives what it would in float. */
  private static Entry real(String template, DoubleBinaryOperator meaning, Trait... traits) {
    return entry(
        template,
        Type::isFloat,
        type -> type.equals(Types.DOUBLE) ? type : Types.FLOAT,
        (type, x) ->
            Real.of(
                meaning.applyAsDouble(number(x.getFirst()), number(x.getLast())),
                type.equals(Types.DOUBLE) ? 64 : 32),
        traits);
  }

  /** An aggregate of the floats that are not NULL. */
  private static Entry ofPresent(String template, Function<List<Object>, Object> meaning) {
    return entry(
        template,
        Type::isFloat,
        _ -> Types.DOUBLE,
        (_, x) -> Aggregates.some(meaning).apply(x),
        Trait.SEES_NULL,
        Trait.OWN);
  }

  private static BigInteger position(List<Object> elements, Object sought) {
    for (int i = 0; i < elements.size(); i++) {
      if (Values.compare(elements.get(i), sought) == 0) {
        return BigInteger.valueOf(i + 1);
      }
    }
    return null;
  }

  private static Entry whole(String template, BinaryOperator<BigInteger> meaning) {
    return entry(
        template,
        WHOLE,
        SAME,
        (type, x) -> type.cast(meaning.apply((BigInteger) x.get(0), (BigInteger) x.get(1))),
        Trait.FAILS);
  }

  /** The JDK gives the zeros, infinities and NaN, and a series the digits of any other result. */
  private static Entry elementary(
      String name, DoubleUnaryOperator outline, UnaryOperator<BigDecimal> series) {
    return entry(
        name + "(%s)",
        Type::isFloat,
        _ -> Types.DOUBLE,
        (_, arguments) -> {
          double x = number(arguments.getFirst());
          double rough = outline.applyAsDouble(x);
          return Real.of(
              rough == 0 || !Double.isFinite(rough)
                  ? rough
                  : series.apply(new BigDecimal(x)).doubleValue(),
              64);
        },
        Trait.OWN);
  }

  private static Entry truncation(String part, UnaryOperator<LocalDateTime> start) {
    return ofTimes(
        "date_trunc('" + part + "', %s)",
        type -> type.name().matches("TIMESTAMP\\w*"),
        time -> start.apply(time.withNano(0)));
  }

  private static Entry ofTimestamp(String template, UnaryOperator<LocalDateTime> meaning) {
    return ofTimes(
        template, type -> type.equals(Types.TIMESTAMP) || type.equals(Types.TIMESTAMP_NS), meaning);
  }

  private static Entry ofTimes(
      String template, Predicate<Type> takes, UnaryOperator<LocalDateTime> meaning) {
    return entry(
        template,
        takes,
        SAME,
        (type, x) -> {
          Moment moment = (Moment) x.getFirst();
          if (moment.isInfinite()) {
            return moment;
          }
          BigInteger whole = moment.nanos().subtract(moment.nanos().mod(Values.SECOND));
          long seconds = whole.divide(Values.SECOND).longValue();
          return type.cast(
              Moment.of(
                  meaning.apply(
                      LocalDateTime.ofEpochSecond(
                          seconds, moment.nanos().mod(Values.SECOND).intValue(), ZoneOffset.UTC))));
        },
        Trait.FAILS,
        Trait.OWN);
  }

  private static double rounded(double x) {
    return Double.isFinite(x)
        ? Math.copySign(new BigDecimal(x).setScale(0, RoundingMode.HALF_UP).doubleValue(), x)
        : x;
  }

  private static double cube(double x) {
    return x == 0 || !Double.isFinite(x) ? x : new BigDecimal(x).pow(3).doubleValue();
  }

  private static double hypot(double x, double y) {
    if (!Double.isFinite(x) || !Double.isFinite(y)) {
      return Math.hypot(x, y);
    }
    MathContext digits = new MathContext(80);
    return new BigDecimal(x)
        .pow(2)
        .add(new BigDecimal(y).pow(2), digits)
        .sqrt(digits)
        .doubleValue();
  }

  private static double number(Object value) {
    return ((Real) value).value();
  }
}
