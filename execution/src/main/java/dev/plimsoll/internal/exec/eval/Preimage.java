package dev.plimsoll.internal.exec.eval;

import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.domain.Domain;
import dev.plimsoll.internal.domain.Key;
import dev.plimsoll.internal.function.DateArithmetic;
import dev.plimsoll.internal.function.ScalarFunction.Body;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.kernels.Kernels;
import dev.plimsoll.kernels.LaneOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Carries a predicate through ascending functions, squares and {@code abs} to their column, so that
 * statistics can prune {@code year(ts) = 2024}. Bisection with the function itself finds the
 * bounds, so no algebra has to mind rounding. The result only prunes: it may hold more values than
 * the predicate accepts.
 */
public record Preimage(Column column, Domain values) {
  /** These days, from 1700 to 2250, fit every timestamp type. */
  private static final long FIRST_DAY = -98_615;

  private static final long LAST_DAY = 102_268;

  /** Returns the values of a column that may give an operand one of these, or null if unknown. */
  public static @Nullable Preimage of(Expr operand, Domain results) {
    if (operand instanceof Expr.Ref ref) {
      return new Preimage(ref.column(), results);
    }
    UnaryCall call = UnaryCall.of(operand);
    if (call != null && call.variation().magnitude()) {
      return of(call.operand(), withEitherSign(results));
    }
    UnaryCall square = UnaryCall.ofSquare(operand);
    try {
      if (square != null) {
        // The key below zero's gives zero too, so starting there leaves zero itself to be tested.
        Domain roots = arguments(square, results, -1, LaneOrder.NAN_KEY, 0);
        return roots == null ? null : of(square.operand(), withEitherSign(roots));
      }
      if (call == null || !call.variation().ascends()) {
        return null;
      }
      Domain values = arguments(call, results);
      return values == null ? null : of(call.operand(), values);
    } catch (PlimsollException _) {
      return null;
    }
  }

  /** Returns the floats whose magnitudes are in a domain. Negating a float negates its key. */
  private static Domain withEitherSign(Domain magnitudes) {
    List<Domain> excluded = new ArrayList<>(List.of(Domain.NOT_NULL));
    for (Domain.Range range : magnitudes.ranges()) {
      long first = Math.max(0, range.firstLongKey());
      long last = Math.min(LaneOrder.NAN_KEY, range.lastLongKey());
      if (first <= last) {
        excluded.add(between(first, last).otherValues());
      }
      if (first <= Math.min(last, LaneOrder.INFINITY)) {
        excluded.add(between(-Math.min(last, LaneOrder.INFINITY), -first).otherValues());
      }
    }
    return Domain.intersection(excluded).otherValues().withNull(magnitudes.hasNull());
  }

  private static @Nullable Domain arguments(UnaryCall call, Domain results) {
    DataType type = call.parameter();
    long low =
        type.isMoment() ? FIRST_DAY * DateArithmetic.unitsPerDay(type) : type.order().minKey();
    long high =
        type.isMoment() ? LAST_DAY * DateArithmetic.unitsPerDay(type) : type.order().maxKey();
    return arguments(call, results, low, high, call.variation().slack());
  }

  private static @Nullable Domain arguments(
      UnaryCall call, Domain results, long low, long high, long slack) {
    List<Domain.Range> ranges = results.ranges();
    long[] starts =
        lastBelow(
            call,
            ranges.stream().<@Nullable Key>map(Domain.Range::from).toList(),
            false,
            low,
            high);
    long[] ends =
        lastBelow(
            call, ranges.stream().<@Nullable Key>map(Domain.Range::to).toList(), true, low, high);
    if (starts == null || ends == null) {
      return null;
    }
    // Outside the bounds a function may fail or give NULL, so those rows must be read.
    List<Domain> excluded = new ArrayList<>(List.of(between(low + slack + 1, high - slack)));

    for (int i = 0; i < starts.length; i++) {
      if (starts[i] - slack < ends[i] + slack) {
        excluded.add(between(starts[i] - slack + 1, ends[i] + slack).otherValues());
      }
    }
    return Domain.intersection(excluded).otherValues().withNull(results.hasNull());
  }

  private static Domain between(long first, long last) {
    return Domain.between(new Key.FixedWidth(first), new Key.FixedWidth(last));
  }

  /**
   * For each bound, returns the last key up to {@code high} whose result is below it, or {@code
   * low} if none after it is. A missing bound lies at one end. Returns null if the function gives
   * NULL.
   */
  private static long @Nullable [] lastBelow(
      UnaryCall call, List<@Nullable Key> bounds, boolean missingIsLast, long low, long high) {
    int count = bounds.size();
    LaneOrder order = call.parameter().order();
    Body body = call.function().bodies().get();
    Workspace workspace = new Workspace(Kernels.scalar());
    // Two more rows hold the ends. If neither fails, no key between them does.
    long[] longs = new long[count + 2];
    longs[count] = order.lane(low);
    longs[count + 1] = order.lane(high);
    long[] rows = workspace.mask(longs.length, true).clone();
    Vector[] arguments =
        call.argumentsFor(
            new FixedWidthVector(call.parameter(), longs.length, null, longs),
            new Workspace(Kernels.scalar()));
    long[] distances = new long[count];
    for (long bit = Long.highestOneBit(high - low); bit != 0; bit >>>= 1) {
      for (int i = 0; i < count; i++) {
        longs[i] =
            order.lane(
                Long.compareUnsigned(distances[i] | bit, high - low) > 0
                    ? high
                    : low + (distances[i] | bit));
      }
      workspace.reset();
      Vector computed = body.apply(arguments, longs.length, rows, workspace);
      if (computed.isNull(count) || computed.isNull(count + 1)) {
        return null;
      }
      for (int i = 0; i < count; i++) {
        Key bound = bounds.get(i);
        if (Long.compareUnsigned(distances[i] | bit, high - low) <= 0
            && (bound == null ? missingIsLast : Key.of(computed, i).compareTo(bound) < 0)) {
          distances[i] |= bit;
        }
      }
    }
    return Arrays.stream(distances).map(distance -> low + distance).toArray();
  }
}
