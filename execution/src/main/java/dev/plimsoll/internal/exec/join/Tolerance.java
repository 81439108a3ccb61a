package dev.plimsoll.internal.exec.join;

import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Interval;
import dev.plimsoll.internal.columnar.Layout;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.domain.Domain;
import dev.plimsoll.internal.domain.Key;
import dev.plimsoll.internal.function.Argument;
import dev.plimsoll.internal.function.DateArithmetic;
import dev.plimsoll.internal.function.RowLoops;
import dev.plimsoll.internal.function.ScalarFunction;
import dev.plimsoll.internal.function.math.ArithmeticOperators;
import dev.plimsoll.internal.function.scalar.Call;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.DomainPredicate;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Exprs;
import dev.plimsoll.internal.plan.Plans;
import dev.plimsoll.internal.text.CalendarUnit;
import dev.plimsoll.kernels.Arithmetic;
import dev.plimsoll.kernels.Comparison;
import dev.plimsoll.kernels.LaneOrder;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds the band that a test of {@code x - y}, {@code epoch(x - y)}, {@code date_diff} or the
 * {@code abs} of one implies, which an index can search. The band may be wider than the test, so
 * that still runs on each pair in it.
 *
 * @param centre the operand from the join's left input
 * @param other the operand from its right input
 * @param sign 1 if the difference is {@code centre - other}, and otherwise -1
 * @param stepNanos the unit in which the test counts the time between timestamps, give or take one,
 *     or 0 if it sees the difference itself
 * @param slackNanos how far a time zone's changes of clock can take the test from the elapsed time
 */
record Tolerance(
    Expr centre, Expr other, int sign, DataType difference, long stepNanos, long slackNanos) {
  private static final Argument DOUBLE = Argument.of(DataType.DOUBLE);
  private static final ScalarFunction MINUS =
      ArithmeticOperators.arithmetic(new Call("-", List.of(DOUBLE, DOUBLE)), Arithmetic.SUBTRACT);

  /** Returns the bounds on right operands that some conjuncts imply. */
  static List<Expr> bands(List<Expr> terms, List<Column> left, List<Column> right) {
    List<Expr> bounds = new ArrayList<>();
    for (DomainPredicate test :
        DomainPredicate.allOf(
            terms.stream().map(DomainPredicate::of).filter(Objects::nonNull).toList())) {
      List<Expr> magnitude = argumentsOf("abs", test.operand());
      Tolerance tolerance =
          of(magnitude.isEmpty() ? test.operand() : magnitude.getFirst(), left, right);
      if (tolerance != null && !test.whenTrue().hasNull() && !test.whenTrue().ranges().isEmpty()) {
        tolerance.addBounds(test.whenTrue(), !magnitude.isEmpty(), bounds);
      }
    }
    return bounds;
  }

  private static List<Expr> argumentsOf(String function, Expr expr) {
    return expr instanceof Expr.Call call && call.function().nameWithoutZone().equals(function)
        ? call.arguments()
        : List.of();
  }

  private static @Nullable Tolerance of(Expr written, List<Column> left, List<Column> right) {
    Expr test = Exprs.withoutWidening(written);
    Expr measure = test;
    List<Expr> operands = argumentsOf("-", test);
    long stepNanos = 0;
    List<Expr> seconds = argumentsOf("epoch", test);
    List<Expr> counted =
        Plans.concat(argumentsOf("date_diff", test), argumentsOf("datediff", test));
    if (!seconds.isEmpty() && seconds.getFirst().type().id() == TypeId.INTERVAL) {
      measure = seconds.getFirst();
      operands = argumentsOf("-", measure);
      stepNanos = DateArithmetic.NANOS_PER_SECOND;
    } else if (!counted.isEmpty()) {
      operands = List.of(counted.getLast(), counted.get(1));
      stepNanos = fixedNanos(counted.getFirst());
    }
    boolean isCounted = !seconds.isEmpty() || !counted.isEmpty();
    if (operands.size() != 2
        || (isCounted
            && (stepNanos == 0 || !operands.stream().allMatch(value -> value.type().isTimestamp())))
        || Exprs.isVolatile(test)
        || Exprs.hasSubquery(test)) {
      return null;
    }
    boolean leftFirst = Exprs.usesAny(operands.getFirst(), left);
    Expr centre = operands.get(leftFirst ? 0 : 1);
    Expr other = operands.get(leftFirst ? 1 : 0);
    return JoinTerms.usesOnly(centre, left, right) && JoinTerms.usesOnly(other, right, left)
        ? new Tolerance(
            centre,
            other,
            leftFirst ? 1 : -1,
            test.type(),
            stepNanos,
            ((Expr.Call) measure).function().zone().slack(DataType.TIMESTAMP_NS))
        : null;
  }

  /** Returns the length of a constant unit from a microsecond to a day, or else 0. */
  private static long fixedNanos(Expr part) {
    CalendarUnit unit =
        part instanceof Expr.Literal(Value name) && !name.isNull()
            ? CalendarUnit.named(name.string())
            : null;
    return unit == null || unit.compareTo(CalendarUnit.DAY) < 0 || unit == CalendarUnit.NANOSECOND
        ? 0
        : unit.length().length().low();
  }

  private void addBounds(Domain values, boolean magnitude, List<Expr> bounds) {
    Domain.Range first = values.ranges().getFirst();
    Domain.Range last = values.ranges().getLast();
    if (difference.isFloat() && stepNanos == 0) {
      // A NaN is above every number, so it passes a test that has no upper end.
      boolean passesNaN = last.lastLongKey() >= LaneOrder.NAN_KEY;
      double most = passesNaN ? Double.NaN : real(last.lastLongKey());
      addFloatBound(sign, most, false, bounds);
      addFloatBound(-sign, magnitude ? most : -real(first.firstLongKey()), passesNaN, bounds);
    } else if (subtractsRawValues()) {
      BigInteger most = last.to() == null ? null : whole(last.to(), RoundingMode.CEILING);
      BigInteger least = first.from() == null ? null : whole(first.from(), RoundingMode.FLOOR);
      most = most == null || stepNanos > 0 ? most : most.subtract(BigInteger.ONE);
      addWholeBound(sign, most, bounds);
      addWholeBound(-sign, magnitude ? most : least == null ? null : least.negate(), bounds);
    }
  }

  private static double real(long key) {
    return Double.longBitsToDouble(
        LaneOrder.FLOAT.lane(Math.clamp(key, -LaneOrder.INFINITY, LaneOrder.INFINITY)));
  }

  /**
   * Rounding is monotonic, so what rounds to c or less is exactly below the float after c. If a NaN
   * on either side must pass, the side that has to be the smaller takes it as the least value.
   */
  private void addFloatBound(int side, double most, boolean passesNaN, List<Expr> bounds) {
    double radius =
        difference.id() == TypeId.DOUBLE ? Math.nextUp(most) : Math.nextUp((float) most);
    if (Double.isFinite(radius)) {
      Expr operand = widened(other);
      Expr limit = call(MINUS, widened(centre), Value.of(side * radius));
      bounds.add(
          bound(
              side,
              passesNaN && side < 0 ? nanFirst(operand) : operand,
              passesNaN && side > 0 ? nanFirst(limit) : limit));
    }
  }

  private static Expr nanFirst(Expr value) {
    return Exprs.when(
        new Expr.Compare(Comparison.EQUAL, value, new Expr.Literal(Value.of(Double.NaN))),
        new Expr.Literal(Value.of(Double.NEGATIVE_INFINITY)),
        value);
  }

  private static Expr widened(Expr value) {
    return value.type().id() == TypeId.DOUBLE
        ? value
        : new Expr.Cast(value, DataType.DOUBLE, false, PlimsollException.NO_POSITION);
  }

  private boolean subtractsRawValues() {
    DataType type = centre.type();
    if (type.id() == TypeId.DECIMAL) {
      return hasScale(type, difference.scale()) && hasScale(other.type(), difference.scale());
    }
    return type.equals(other.type())
        && (type.isMoment() || type.isInteger())
        && type.order() == LaneOrder.SIGNED;
  }

  private static boolean hasScale(DataType type, int scale) {
    return type.id() == TypeId.DECIMAL
        && type.layout() == Layout.FIXED_WIDTH
        && type.scale() == scale;
  }

  /**
   * Returns a key of the test as an integer, rounded if it is a float's. An infinity gives null.
   */
  private @Nullable BigInteger whole(Key key, RoundingMode mode) {
    if (key instanceof Key.Wide wide) {
      return wide.key().toBigInteger();
    }
    long number = ((Key.FixedWidth) key).key();
    if (!difference.isFloat()) {
      return BigInteger.valueOf(number);
    }
    return Double.isFinite(real(number))
        ? new BigDecimal(real(number)).setScale(0, mode).toBigInteger()
        : null;
  }

  private void addWholeBound(int side, @Nullable BigInteger most, List<Expr> bounds) {
    if (most == null) {
      return;
    }
    // An interval's key counts nanoseconds. Division rounds a negative one up, which is safe.
    long unit = centre.type().isTimestamp() ? DateArithmetic.nanosPerUnit(centre.type()) : 1;
    BigInteger length =
        stepNanos == 0 ? most : most.add(BigInteger.ONE).multiply(BigInteger.valueOf(stepNanos));
    BigInteger radius = withSlack(length).divide(BigInteger.valueOf(unit));
    if (radius.abs().bitLength() < Long.SIZE) {
      bounds.add(bound(side, rawLess(other, 0), rawLess(centre, side * radius.longValue())));
    }
  }

  /** Seconds, and differences of less than a day, are elapsed time in any zone. */
  private BigInteger withSlack(BigInteger nanos) {
    boolean elapsed =
        stepNanos <= DateArithmetic.NANOS_PER_SECOND
            && nanos.abs().compareTo(BigInteger.valueOf(Interval.NANOS_PER_DAY - slackNanos)) < 0;
    return elapsed ? nanos : nanos.add(BigInteger.valueOf(slackNanos));
  }

  private static Expr bound(int side, Expr operand, Expr limit) {
    return new Expr.Compare(
        side > 0 ? Comparison.GREATER_OR_EQUAL : Comparison.LESS_OR_EQUAL, operand, limit);
  }

  /** Returns a raw value less an amount, or the nearest BIGINT. */
  private static Expr rawLess(Expr value, long amount) {
    String name = "saturating_minus";
    return call(
        new ScalarFunction(
            name,
            List.of(value.type(), DataType.BIGINT),
            DataType.BIGINT,
            ScalarFunction.Behavior.TOTAL,
            () ->
                RowLoops.skippingNulls(
                    RowLoops.longs(name, DataType.BIGINT, Tolerance::saturatingMinus))),
        value,
        Value.of(amount));
  }

  private static long saturatingMinus(long value, long amount) {
    return amount > 0
        ? Math.max(value, Long.MIN_VALUE + amount) - amount
        : Math.min(value, Long.MAX_VALUE + amount) - amount;
  }

  private static Expr call(ScalarFunction function, Expr value, Value amount) {
    return new Expr.Call(
        function, List.of(value, new Expr.Literal(amount)), PlimsollException.NO_POSITION);
  }
}
