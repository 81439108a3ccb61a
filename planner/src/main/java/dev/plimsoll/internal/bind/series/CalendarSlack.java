package dev.plimsoll.internal.bind.series;

import static dev.plimsoll.error.PlimsollException.NO_POSITION;

import dev.plimsoll.internal.bind.coercion.TermCoercion;
import dev.plimsoll.internal.bind.coercion.TryBinder;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Interval;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.function.Argument;
import dev.plimsoll.internal.function.DateArithmetic;
import dev.plimsoll.internal.function.ScalarFunction;
import dev.plimsoll.internal.function.scalar.Call;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Exprs;
import dev.plimsoll.internal.text.CalendarUnit;
import dev.plimsoll.internal.text.CivilDate;
import dev.plimsoll.kernels.Comparison;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

/**
 * The distance below which an expression may reverse the order of two times. A month after 30
 * January 18:00 is later than one after 31 January 06:00, and changes of the clocks do the like.
 */
final class CalendarSlack {
  private static final long DAY_SECONDS = 86_400;

  /** The last four days of a month can meet in February. */
  private static final long MONTH_END_SECONDS = 4 * DAY_SECONDS;

  /** The seconds that are needed where a condition holds. */
  private record Part(Expr applies, long seconds) {}

  private final List<Part> parts = new ArrayList<>();

  private void add(Expr applies, long seconds) {
    if (seconds > 0) {
      parts.add(new Part(applies, seconds));
    }
  }

  private static long clockSeconds(Expr.Call call) {
    return call.function().zone().slack(DataType.TIMESTAMP) / DataType.TIMESTAMP.unitsPerSecond();
  }

  void allowForClocks(Expr.Call call) {
    add(Expr.TRUE, clockSeconds(call));
  }

  void allowForAdding(Expr.Call call, Expr amount) {
    add(
        has("has_months", amount, step -> step.months() != 0),
        MONTH_END_SECONDS + clockSeconds(call));
    add(has("has_days", amount, step -> step.days() != 0), clockSeconds(call));
  }

  /** Takes a call of {@code date_diff}, or of {@code date_sub}, which counts whole units. */
  void allowForCounting(Expr.Call call, boolean whole) {
    CalendarUnit unit =
        call.arguments().getFirst() instanceof Expr.Literal(Value name) && !name.isNull()
            ? CalendarUnit.named(name.string())
            : null;
    if (unit != null && unit.compareTo(CalendarUnit.HOUR) > 0) {
      // A change of the clocks moves the start of a minute by less than one.
      add(Expr.TRUE, unit == CalendarUnit.MINUTE ? Math.min(60, clockSeconds(call)) : 0);
    } else {
      boolean ofMonths = whole && (unit == null || unit.length().months() != 0);
      add(Expr.TRUE, clockSeconds(call) + (ofMonths ? MONTH_END_SECONDS : 0));
    }
  }

  /** Returns whether a limit, in seconds or as an interval, is near a day or over it. */
  static Expr mayCountDays(Expr limit) {
    Value half =
        limit.type().id() == TypeId.INTERVAL
            ? Value.ofWide(DataType.INTERVAL, new Interval(0, 0, Interval.NANOS_PER_DAY / 2).pack())
            : Value.of(DAY_SECONDS / 2.0);
    return new Expr.Compare(
        Comparison.GREATER,
        TermCoercion.cast(limit, half.type(), false, NO_POSITION),
        new Expr.Literal(half));
  }

  /** Returns the test for a time that is later or earlier by the slack, if there is any. */
  List<Expr> relax(Expr test, Expr time, boolean later) {
    if (parts.isEmpty() || !time.type().isMoment()) {
      return List.of();
    }
    DataType type = time.type();
    Expr moved = time;
    for (Part part : parts) {
      long units =
          Math.ceilDiv(
              part.seconds * DateArithmetic.NANOS_PER_SECOND, DateArithmetic.nanosPerUnit(type));
      Expr amount = Exprs.when(part.applies, whole(later ? units : -units), whole(0));
      ScalarFunction plus =
          call("saturating_plus", type, DataType.BIGINT)
              .rawPairs(type, (raw, step) -> plus(type, raw, step));
      moved = new Expr.Call(plus, List.of(moved, amount), NO_POSITION);
    }
    Expr applies = Exprs.or(parts.stream().map(Part::applies).toList());
    // The moved time must raise no error, as the written test does not see it.
    Expr relaxed =
        new Expr.Coalesce(
            List.of(
                TryBinder.bind(replace(test, time, moved)), new Expr.Not(new Expr.IsNull(test))));
    return List.of(Exprs.and(List.of(applies, relaxed)));
  }

  private static long plus(DataType type, long raw, long step) {
    long last = CivilDate.infinity(type) - 1;
    if (CivilDate.isInfinite(type, raw)) {
      return raw;
    }
    return step > 0 ? Math.min(raw, last - step) + step : Math.max(raw, -last - step) + step;
  }

  private static Expr whole(long value) {
    return new Expr.Literal(Value.of(value));
  }

  private static Expr replace(Expr expr, Expr old, Expr replacement) {
    return expr.equals(old)
        ? replacement
        : Exprs.mapChildren(expr, child -> replace(child, old, replacement));
  }

  private static Expr has(String name, Expr interval, Predicate<Interval> test) {
    return new Expr.Call(
        call(name, DataType.INTERVAL)
            .rows(DataType.BOOLEAN, row -> row.put(test.test(row.interval(0)))),
        List.of(interval),
        NO_POSITION);
  }

  private static Call call(String name, DataType... types) {
    return new Call(name, Arrays.stream(types).map(Argument::of).toList()).takes(types).total();
  }
}
