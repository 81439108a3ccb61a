package dev.plimsoll.internal.random;

import dev.plimsoll.internal.random.Values.Real;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes queries with window functions. */
final class Windows {
  private static final int UNBOUNDED = 1 << 29;

  /** A row's place in its sorted partition, and where its peers start and end. */
  private record Place(
      List<Row> rows, int at, int firstPeer, int endOfPeers, int denseRank, int[] groups) {}

  /** A function and the rest of its OVER clause. Ties are broken by the ids if it needs that. */
  private record Call(
      String sql, boolean breaksTies, String frame, Function<Place, Object> meaning) {}

  private record Window(List<Term> partition, Order order, List<Term> ids) {
    String over(Call call) {
      return call.sql
          + " OVER ("
          + (partition.isEmpty() ? "" : "PARTITION BY " + Term.list(partition))
          + (call.frame == null
              ? ""
              : " ORDER BY " + (call.breaksTies ? order.then(ids) : order) + call.frame)
          + ")";
    }

    List<Place> places(List<Row> input) {
      List<Place> places = new ArrayList<>();
      for (List<Row> members : Groupings.partition(input, partition).values()) {
        List<Row> rows = order.then(ids).sort(members);
        int[] groups = new int[rows.size()];
        for (int first = 0, rank = 1; first < rows.size(); rank++) {
          int end = first + 1;
          while (end < rows.size() && order.compare(rows.get(first), rows.get(end)) == 0) {
            end++;
          }
          for (int at = first; at < end; at++) {
            groups[at] = rank;
            places.add(new Place(rows, at, first, end, rank, groups));
          }
          first = end;
        }
      }
      return places;
    }
  }

  private static final List<Call> RANKS =
      List.of(
          new Call("row_number()", true, "", place -> BigInteger.valueOf(place.at + 1)),
          new Call("rank()", false, "", place -> BigInteger.valueOf(place.firstPeer + 1)),
          new Call("dense_rank()", false, "", place -> BigInteger.valueOf(place.denseRank)),
          new Call(
              "cume_dist()",
              false,
              "",
              place -> Real.of((double) place.endOfPeers / place.rows.size(), 64)));

  private static final List<String> EXCLUSIONS =
      List.of("", " EXCLUDE CURRENT ROW", " EXCLUDE GROUP", " EXCLUDE TIES");

  private Windows() {}

  static Statement query(Draft draft) {
    From from = draft.relations.any(1);
    Window window = window(draft, from);
    List<Call> calls = draft.dice.some(2, () -> call(draft, from.scope(), window.order));
    String sql =
        "SELECT %s, %s FROM %s"
            .formatted(
                Term.list(window.ids), Term.list(calls.stream().map(window::over).toList()), from);
    // The model reads each row's whole frame, so of many rows it checks a sample.
    boolean sampled = !draft.isTiny() && calls.stream().anyMatch(call -> !"".equals(call.frame));
    int step = sampled ? draft.data.size().least / 3 + 1 : 1;
    Term id = window.ids.getFirst();
    return Statement.query(
        sampled ? "FROM (" + sql + ") w(id) WHERE id % " + step + " = 3" : sql,
        false,
        () -> {
          List<List<Object>> result = new ArrayList<>();
          for (Place place : window.places(from.rows(Row.NONE))) {
            Row row = place.rows.get(place.at);
            if (!sampled || (id.on(row) instanceof BigInteger n && n.intValue() % step == 3)) {
              draft.spend(sampled ? place.rows.size() / 4 : place.rows.size() / 50_000);
              List<Object> values = new ArrayList<>(Term.values(window.ids, row));
              calls.forEach(call -> values.add(call.meaning.apply(place)));
              result.add(values);
            }
          }
          return result;
        });
  }

  static Statement qualify(Draft draft) {
    From from = draft.relations.any(1);
    Window window = window(draft, from);
    Call call = draft.dice.pick(RANKS.subList(0, 3));
    int most = 1 + draft.dice.below(3);
    return Statement.query(
        "SELECT %s FROM %s QUALIFY %s <= %d"
            .formatted(Term.list(window.ids), from, window.over(call), most),
        false,
        () ->
            window.places(from.rows(Row.NONE)).stream()
                .filter(place -> ((BigInteger) call.meaning.apply(place)).intValue() <= most)
                .map(place -> Term.values(window.ids, place.rows.get(place.at)))
                .toList());
  }

  private static Window window(Draft draft, From from) {
    Scope scope = from.scope();
    return new Window(
        draft.dice.below(3) == 0
            ? List.of()
            : draft.dice.some(2, () -> draft.key("windows", draft.terms.operand(scope))),
        Order.any(draft, scope, "windows"),
        scope.named("id"));
  }

  private static Call call(Draft draft, Scope scope, Order order) {
    Dice dice = draft.dice;
    int form = dice.below(9);
    if (form < 2) {
      return dice.pick(RANKS);
    }
    Term value = draft.terms.operand(scope);
    if (form == 2) {
      int by = dice.pick(List.of(-1, 1, 2));
      return new Call(
          (by < 0 ? "lag(" : "lead(") + value + ", " + Math.abs(by) + ")",
          true,
          "",
          place ->
              rows(place, by, by).stream()
                  .map(value::on)
                  .filter(Objects::nonNull)
                  .findAny()
                  .orElse(null));
    }
    if (value.type().is("number") && dice.oneIn(8)) {
      draft.portableIf(false);
      return dice.oneIn(2) || scope.named("id").size() > 1
          ? halving(value)
          : filling(value, scope.named("id").getFirst());
    }
    int before = dice.pick(List.of(-UNBOUNDED, 0, -1, -3, -100, 1));
    int after = dice.pick(Stream.of(0, 0, 2, UNBOUNDED, -1).filter(end -> end >= before).toList());
    if (dice.oneIn(8)) {
      draft.portableIf(false);
      return inOwnOrder(
          dice, Order.of(dice, List.of(value)), scope.named("id").getFirst(), before, after);
    }
    Aggregates.Call function =
        form == 3
            ? picker(dice, value)
            : form == 6 && dice.oneIn(3)
                ? Aggregates.modeOfFrame(draft, value)
                : Aggregates.call(draft, scope, value, true);
    // The sum in a row that the sample leaves out could overflow.
    if (function.type() == null
        && !draft.isTiny()
        && value.type().isExact()
        && value.type().wholeDigits() + value.type().scale() > 30) {
      return RANKS.getFirst();
    }
    Function<Function<Place, List<Row>>, Function<Place, Object>> over =
        frame -> frame.andThen(function.meaning());
    Order.Key key = order.keys().getFirst();
    if (form == 4) {
      return new Call(function.sql(), false, null, over.apply(Place::rows));
    }
    if (form == 5) {
      return new Call(
          function.sql(),
          false,
          " RANGE UNBOUNDED PRECEDING",
          over.apply(place -> place.rows.subList(0, place.endOfPeers)));
    }
    Type type = key.term().type();
    boolean isTime = type.is("moment") || type.is("time") || type.is("interval");
    if (form > 6 && order.keys().size() == 1 && (isTime || type.is("number"))) {
      draft.portableIf(false);
      long micros = isTime ? dice.pick(List.of(1L, 3_600_000_000L, 86_400_000_000L)) : 0;
      IntFunction<String> offset =
          size -> isTime ? "INTERVAL '" + size * micros + " microseconds'" : "" + size;
      return new Call(
          function.sql(),
          false,
          " RANGE" + bounds(before, after, offset),
          over.apply(place -> range(place, key, before, after, isTime ? micros * 1000 : 1)));
    }
    if (dice.oneIn(2) && form != 3 && form != 6) {
      int exclusion = dice.below(4);
      draft.portableIf(false);
      return new Call(
          function.sql(),
          false,
          " GROUPS" + bounds(before, after, Integer::toString) + EXCLUSIONS.get(exclusion),
          over.apply(
              place ->
                  frame(
                      place,
                      exclusion,
                      at -> {
                        int by = place.groups[at] - place.denseRank;
                        return by >= before && by <= after;
                      })));
    }
    if (dice.oneIn(3)) {
      draft.portableIf(false);
      // The ids break all ties, so the row has no peer.
      return new Call(
          function.sql(),
          true,
          " ROWS" + bounds(before, after, Integer::toString) + dice.pick(EXCLUSIONS.subList(1, 3)),
          over.apply(
              place -> frame(place, 1, at -> at - place.at >= before && at - place.at <= after)));
    }
    return new Call(
        function.sql(),
        true,
        " ROWS" + bounds(before, after, Integer::toString),
        over.apply(place -> rows(place, before, after)));
  }

  private static List<Row> frame(Place place, int exclusion, IntPredicate inside) {
    return IntStream.range(0, place.rows.size())
        .filter(inside)
        .filter(
            at ->
                exclusion == 0
                    || (at == place.at
                        ? exclusion == 3
                        : exclusion == 1 || place.groups[at] != place.denseRank))
        .mapToObj(place.rows::get)
        .toList();
  }

  /** Makes a function with an ORDER BY among its arguments. */
  private static Call inOwnOrder(Dice dice, Order order, Term id, int before, int after) {
    int form = dice.below(4);
    return new Call(
        List.of("rank(%2$s)", "cume_dist(%2$s)", "nth_value(%s, 2 %s)", "last_value(%s %s)")
            .get(form)
            .formatted(id, "ORDER BY " + order),
        true,
        " ROWS" + bounds(before, after, Integer::toString),
        place -> {
          List<Row> rows = order.sort(rows(place, before, after));
          long ahead =
              rows.stream()
                  .filter(row -> order.compare(row, place.rows.get(place.at)) < form)
                  .count();
          return switch (form) {
            case 0 -> BigInteger.valueOf(ahead + 1);
            case 1 -> Real.of((double) ahead / Math.max(1, rows.size()), 64);
            case 2 -> rows.size() < 2 ? null : id.on(rows.get(1));
            default -> rows.isEmpty() ? null : id.on(rows.getLast());
          };
        });
  }

  /** Makes a moving average of signs, in which each row halves the weight of those before. */
  private static Call halving(Term value) {
    return new Call(
        "ewma(coalesce(sign(" + value + "), 1), 0.5, false)",
        true,
        "",
        place ->
            Real.of(
                place.rows.subList(0, place.at + 1).stream()
                    .mapToDouble(
                        row ->
                            value.on(row) == null
                                ? 1
                                : Math.signum(Trapezoids.number(value.on(row))))
                    .map(sign -> Double.isNaN(sign) ? 0 : sign)
                    .reduce((mean, sign) -> mean == sign ? mean : 0.5 * mean + 0.5 * sign)
                    .orElseThrow(),
                64));
  }

  /** Fills the gaps that a value's NULLs leave in the ids. */
  private static Call filling(Term value, Term id) {
    return new Call(
        "fill(CASE WHEN %s IS NOT NULL THEN %s::DOUBLE END ORDER BY %2$s)".formatted(value, id),
        true,
        "",
        place -> {
          Object own = id.on(place.rows.get(place.at));
          double[] known =
              place.rows.stream()
                  .filter(row -> value.on(row) != null)
                  .map(id::on)
                  .filter(Objects::nonNull)
                  .mapToDouble(Trapezoids::number)
                  .sorted()
                  .toArray();
          if (known.length == 0 || own == null) {
            return null;
          }
          double at = Trapezoids.number(own);
          int found = Arrays.binarySearch(known, at);
          if (found >= 0 || known.length == 1) {
            return Real.of(known[Math.max(0, found)], 64);
          }
          int next = Math.clamp(~found, 1, known.length - 1);
          double from = known[next - 1];
          double to = known[next];
          double share = (at - from) / (to - from);
          return Real.of(from * (1 - share) + to * share, 64);
        });
  }

  private static Aggregates.Call picker(Dice dice, Term value) {
    int form = dice.below(4);
    return new Aggregates.Call(
        List.of(
                "first_value(%s)",
                "nth_value(%s, 2)", "last_value(%s)", "last_value(%s IGNORE NULLS)")
            .get(form)
            .formatted(value),
        value.type(),
        frame ->
            (form < 2 ? frame : frame.reversed())
                .stream()
                    .map(row -> Optional.ofNullable(value.on(row)))
                    .filter(each -> form < 3 || each.isPresent())
                    .skip(form == 1 ? 1 : 0)
                    .findFirst()
                    .flatMap(each -> each)
                    .orElse(null));
  }

  private static String bounds(int start, int end, IntFunction<String> size) {
    return " BETWEEN " + bound(start, size) + " AND " + bound(end, size);
  }

  private static String bound(int offset, IntFunction<String> size) {
    return offset == 0
        ? "CURRENT ROW"
        : (Math.abs(offset) == UNBOUNDED ? "UNBOUNDED" : size.apply(Math.abs(offset)))
            + (offset < 0 ? " PRECEDING" : " FOLLOWING");
  }

  private static List<Row> rows(Place place, int from, int to) {
    int size = place.rows.size();
    return place.rows.subList(
        Math.clamp((long) place.at + from, 0, size), Math.clamp(place.at + to + 1L, 0, size));
  }

  private static List<Row> range(Place place, Order.Key key, int from, int to, long unit) {
    Function<Row, Object> position = row -> shifted(key.term().on(row), 0);
    Object own = key.term().on(place.rows.get(place.at));
    Object low = shifted(own, (key.descending() ? -from : from) * unit);
    Object high = shifted(own, (key.descending() ? -to : to) * unit);
    return place.rows.stream()
        .filter(row -> from == -UNBOUNDED || key.compare(position.apply(row), low) >= 0)
        .filter(row -> to == UNBOUNDED || key.compare(position.apply(row), high) <= 0)
        .toList();
  }

  /** Moves a value on a line without ends. Times are in nanoseconds. */
  private static Object shifted(Object value, long by) {
    return switch (value) {
      case null -> null;
      case Real real -> Real.of(real.value() + by, Math.max(32, real.width()));
      case Values.Moment moment -> shifted(moment.nanos(), moment.isInfinite() ? 0 : by);
      case Values.Clock clock -> shifted(BigInteger.valueOf(clock.nanos()), by);
      case Values.Span span -> shifted(span.length(), by);
      default -> Values.decimal(value).add(BigDecimal.valueOf(by));
    };
  }
}
