package dev.plimsoll.internal.bind.series;

import static dev.plimsoll.error.PlimsollException.NO_POSITION;

import dev.plimsoll.internal.bind.coercion.ComparisonKeys;
import dev.plimsoll.internal.bind.coercion.TermCoercion;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.function.Argument;
import dev.plimsoll.internal.function.FunctionDefinition;
import dev.plimsoll.internal.function.ScalarFunction;
import dev.plimsoll.internal.function.cast.Casts;
import dev.plimsoll.internal.function.catalog.FunctionCatalog;
import dev.plimsoll.internal.function.datetime.DateFunction;
import dev.plimsoll.internal.function.datetime.DatePart;
import dev.plimsoll.internal.function.math.MathFunction;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Exprs;
import dev.plimsoll.internal.plan.Plans;
import dev.plimsoll.kernels.Comparison;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Recognizes a condition of an ASOF join that bounds the distance between its times, such as {@code
 * l.t - r.t < 5}, so that the search for a match can stop.
 *
 * <p>A farther row may pass where a nearer one fails: calendars bend the order of times a little,
 * and infinities make NaN or NULL. The bound then also holds wherever that can happen.
 */
final class AsofTolerance {
  /** How a value changes as the right row moves away from the left one. */
  private enum Trend {
    STEADY,
    RISES,
    FALLS,
    UNKNOWN;

    Trend negated() {
      return this == RISES ? FALLS : this == FALLS ? RISES : this;
    }

    Trend plus(Trend other) {
      return this == STEADY ? other : other == STEADY || other == this ? this : UNKNOWN;
    }
  }

  private final Expr leftTime;
  private final Expr rightTime;
  private final Trend away;
  private final List<Column> rightColumns;
  private final FunctionCatalog functions;
  private final CalendarSlack slack = new CalendarSlack();

  /** Where one of these holds, the test's trend tells nothing. */
  private final List<Expr> doubts = new ArrayList<>();

  /** Each holds where the right time seems past the left one, and a magnitude rises again. */
  private final List<Expr> overshoots = new ArrayList<>();

  /** Whether a time is rounded, so that even one that was not moved may seem so. */
  private boolean rounds;

  /** The right time, or the local time that it is cast from if the test uses that. */
  private Expr movedTime;

  /** Takes the comparison of times. It serves one test. */
  AsofTolerance(Expr.Compare time, List<Column> rightColumns, FunctionCatalog functions) {
    this.leftTime = source(time.left());
    this.rightTime = unmerged(time.right());
    this.movedTime = rightTime;
    this.rounds =
        !unmerged(time.left()).equals(leftTime)
            || !source(time.right()).equals(rightTime)
            || ComparisonKeys.mergedSource(time.left()) != null
            || ComparisonKeys.mergedSource(time.right()) != null;
    this.away = time.op().holds(1) ? Trend.FALLS : Trend.RISES;
    this.rightColumns = rightColumns;
    this.functions = functions;
  }

  /** Returns a value without the conversions that keep its order. */
  static Expr source(Expr expr) {
    return keepsOrder(expr) ? source(Exprs.children(expr).getFirst()) : expr;
  }

  private static boolean keepsOrder(Expr expr) {
    return ComparisonKeys.isKey(expr)
        || (expr instanceof Expr.Cast cast
            && !cast.lenient()
            && ((cast.type().isNumeric() && cast.operand().type().isNumeric())
                || (cast.type().isMoment() && cast.operand().type().isMoment())));
  }

  /** Keeps a cast that makes ties, as the join does not put those in their operand's order. */
  private static Expr unmerged(Expr time) {
    boolean merges = time instanceof Expr.Cast cast && mayMerge(cast.operand().type(), cast.type());
    return keepsOrder(time) && !merges ? unmerged(Exprs.children(time).getFirst()) : time;
  }

  private static boolean mayMerge(DataType from, DataType to) {
    if (from.isMoment()) {
      return from.isTimestamp()
          && (!to.isTimestamp()
              || to.unitsPerSecond() / to.tick() < from.unitsPerSecond() / from.tick());
    }
    if (to.isFloat()) {
      return !Casts.preservesKeys(from, to)
          && !(from.isInteger() && to.id() == TypeId.DOUBLE && from.integerBits() <= 32);
    }
    return from.isFloat() || to.scale() < from.scale();
  }

  private static boolean changesZone(Expr.Call call) {
    return call.function().nameWithoutZone().equals("cast")
        && call.type().isMoment()
        && call.arguments().getFirst().type().isMoment();
  }

  /**
   * Returns a condition that holds wherever the test does at that row or a farther one, or null if
   * none is known. Mostly it is the test, once constants are folded.
   */
  @Nullable Expr bound(Expr test) {
    if (!(test instanceof Expr.Compare written) || written.op().swapped() == written.op()) {
      return null;
    }
    Expr.Compare below = written.op().holds(1) ? written.swapped() : written;
    if (trend(below.left()).plus(trend(below.right()).negated()) != Trend.RISES) {
      return null;
    }
    List<Expr> exceptions = new ArrayList<>(doubts);
    exceptions.addAll(
        slack.relax(
            Exprs.or(Plans.concat(List.of(test), overshoots)), movedTime, away == Trend.FALLS));
    List<Expr> ways = new ArrayList<>(List.of(test));
    if (rounds) {
      ways.addAll(overshoots);
    }
    if (!exceptions.isEmpty()) {
      ways.add(Exprs.and(List.of(mayBeLong(below), Exprs.or(exceptions))));
    }
    return Exprs.or(ways);
  }

  /** A short distance between the times themselves has no exceptions. */
  private Expr mayBeLong(Expr.Compare below) {
    Expr limit = source(below.right());
    if (Exprs.usesAny(limit, rightColumns) || !isDistance(below.left())) {
      return Expr.TRUE;
    }
    return rightTime.type().isMoment()
        ? CalendarSlack.mayCountDays(limit)
        : new Expr.Not(call("isfinite", limit));
  }

  private boolean isDistance(Expr expr) {
    return isDifferenceOfTimes(expr)
        || (source(expr) instanceof Expr.Call call
            && (function(call) == MathFunction.ABS || function(call) == DatePart.EPOCH)
            && isDistance(call.arguments().getFirst()));
  }

  private boolean isDifferenceOfTimes(Expr expr) {
    if (!(source(expr) instanceof Expr.Call call)
        || !call.function().nameWithoutZone().equals("-")) {
      return false;
    }
    List<Expr> operands = call.arguments().stream().map(AsofTolerance::source).toList();
    return operands.contains(leftTime) && operands.contains(rightTime);
  }

  private @Nullable FunctionDefinition function(Expr.Call call) {
    return functions.find(call.function().nameWithoutZone());
  }

  private Trend trend(Expr expr) {
    if (expr.equals(rightTime)) {
      return away;
    }
    if (!Exprs.usesAny(expr, rightColumns)) {
      return Trend.STEADY;
    }
    if (rightTime instanceof Expr.Call cast
        && changesZone(cast)
        && cast.type().isZoned()
        && expr.equals(unmerged(cast.arguments().getFirst()))) {
      slack.allowForClocks(cast);
      movedTime = expr;
      return away;
    }
    if (keepsOrder(expr)) {
      return trend(Exprs.children(expr).getFirst());
    }
    // A TIME wraps around at midnight.
    return expr instanceof Expr.Call call && call.type().id() != TypeId.TIME
        ? trend(call, call.arguments().getFirst(), call.arguments().getLast())
        : Trend.UNKNOWN;
  }

  private Trend trend(Expr.Call call, Expr first, Expr last) {
    String name = call.function().nameWithoutZone();
    boolean binary = call.arguments().size() == 2;
    if (binary && (name.equals("+") || name.equals("-"))) {
      return sum(call, trend(first), name.equals("+") ? trend(last) : trend(last).negated());
    }
    if (binary && (name.equals("*") || name.equals("/")) && call.type().isNumeric()) {
      return isPositiveLiteral(last) ? trend(first) : Trend.UNKNOWN;
    }
    if (changesZone(call)) {
      slack.allowForClocks(call);
      return ofTime(trend(first));
    }
    FunctionDefinition function = function(call);
    if (function == DateFunction.DATE_DIFF || function == DateFunction.DATE_SUB) {
      Expr start = call.arguments().get(1);
      slack.allowForCounting(call, function == DateFunction.DATE_SUB);
      if (!List.of(source(start), source(last)).contains(leftTime)) {
        doubtInfinite(leftTime);
      }
      return trend(first) == Trend.STEADY
          ? ofTime(trend(last).plus(trend(start).negated()))
          : Trend.UNKNOWN;
    }
    if (function == DatePart.EPOCH
        || function == DateFunction.EPOCH_MS
        || function == DateFunction.EPOCH_US
        || function == DateFunction.EPOCH_NS) {
      if (last.type().isMoment()) {
        doubtInfinite(leftTime);
      }
      // An interval's seconds count a year as longer than its 12 months.
      return rightTime.type().id() == TypeId.INTERVAL ? Trend.UNKNOWN : trend(last);
    }
    return function == MathFunction.ABS && first.type().isNumeric() && isDistance(first)
        ? magnitude(first)
        : Trend.UNKNOWN;
  }

  /** Slack is a span of the right side's time, so that must be a date or a timestamp. */
  private Trend ofTime(Trend trend) {
    return rightTime.type().isMoment() ? trend : Trend.UNKNOWN;
  }

  private Trend magnitude(Expr distance) {
    Expr zero =
        TermCoercion.cast(new Expr.Literal(Value.of(0L)), distance.type(), false, NO_POSITION);
    Comparison passed = trend(distance) == Trend.RISES ? Comparison.LESS : Comparison.GREATER;
    overshoots.add(new Expr.Compare(passed, distance, zero));
    if (rightTime.type().isFloat()) {
      doubtInfinite(leftTime);
    }
    rounds |= Exprs.any(distance, part -> keepsOrder(part) && unmerged(part).equals(part));
    return Trend.RISES;
  }

  private Trend sum(Expr.Call call, Trend first, Trend second) {
    Expr moving = call.arguments().get(first == Trend.STEADY ? 1 : 0);
    Expr steady = call.arguments().get(first == Trend.STEADY ? 0 : 1);
    Trend trend = first.plus(second);
    if (!call.type().isFloat() && !call.type().isMoment() && !moving.type().isMoment()) {
      return trend;
    }
    if (first != Trend.STEADY && second != Trend.STEADY) {
      return Trend.UNKNOWN;
    }
    if (moving.type().isMoment()) {
      if (steady.type().id() == TypeId.INTERVAL) {
        slack.allowForAdding(call, steady);
      } else {
        slack.allowForClocks(call);
      }
      return ofTime(trend);
    }
    if (!call.type().isFloat()) {
      return moving.type().id() == TypeId.INTERVAL ? Trend.UNKNOWN : trend;
    }
    doubtInfinite(steady);
    // A NaN stays the greatest value when it is subtracted.
    if (rightTime.type().isFloat() && first == Trend.STEADY && trend != trend(moving)) {
      if (away == Trend.RISES) {
        return Trend.UNKNOWN;
      }
      if (!source(steady).equals(leftTime)) {
        doubts.add(call("isnan", leftTime));
      }
    }
    return trend;
  }

  private static boolean isPositiveLiteral(Expr expr) {
    if (!(source(expr) instanceof Expr.Literal(Value value))) {
      return false;
    }
    Value number = TermCoercion.tryCast(value, DataType.DOUBLE);
    return number != null
        && !number.isNull()
        && number.raw() > 0
        && Double.isFinite(Double.longBitsToDouble(number.raw()));
  }

  private void doubtInfinite(Expr value) {
    if (value.type().isFloat() || value.type().isMoment()) {
      doubts.add(call("isinf", value));
    }
  }

  private Expr call(String name, Expr value) {
    ScalarFunction function = functions.scalar(name, List.of(Argument.of(value.type())));
    DataType parameter = function.parameters().getFirst();
    return new Expr.Call(
        function, List.of(TermCoercion.cast(value, parameter, false, NO_POSITION)), NO_POSITION);
  }
}
