package dev.plimsoll.internal.function.aggregate;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Int128;
import dev.plimsoll.internal.columnar.Interval;
import dev.plimsoll.internal.columnar.Layout;
import dev.plimsoll.internal.columnar.ListVector;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.columnar.ValueOrder;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.WideVector;
import dev.plimsoll.internal.function.Argument;
import dev.plimsoll.internal.sort.RowSort;
import dev.plimsoll.internal.text.CivilDate;
import dev.plimsoll.kernels.LaneOrder;
import dev.plimsoll.kernels.internal.sum.Estimate;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Picks quantiles from ranked values.
 *
 * @param fractions the decimals as written, so that 0.1 of eleven values is exactly the second. A
 *     negative one counts from the greatest value.
 * @param continuous whether a quantile between two values is interpolated
 */
record Quantiles(List<BigDecimal> fractions, boolean continuous, boolean asList) {
  /** An integer of this many digits is a float. */
  private static final int MAX_EXACT_DIGITS = 15;

  private static final BigDecimal HALF = new BigDecimal("0.5");
  static final Quantiles MEDIAN = new Quantiles(List.of(HALF), true, false);

  /** The values of one group, which are brought into order only as far as is needed. */
  interface Ranked {
    /** Appends the value that has {@code index} values before it. */
    void appendAt(int index, VectorBuilder out);

    /** Returns a raw value or an unscaled decimal, for interpolation. */
    Int128 at(int index);
  }

  /** Ranked values that are fixed-width. */
  interface RankedLongs extends Ranked {
    LaneOrder order();

    /** Returns the raw value that has {@code index} raw values before it. */
    long select(int index);

    @Override
    default void appendAt(int index, VectorBuilder out) {
      out.appendRaw(select(index));
    }

    @Override
    default Int128 at(int index) {
      long value = select(index);
      return new Int128(order() == LaneOrder.UNSIGNED ? 0 : value >> 63, value);
    }
  }

  /** Ranked values of any other layout, by their rows. */
  record RankedRows(Vector values, IntUnaryOperator rows) implements Ranked {
    @Override
    public void appendAt(int index, VectorBuilder out) {
      int row = rows.applyAsInt(index);
      if (values.type().holdsFloat()) {
        Vector picked = new VectorBuilder(values.type(), 1).append(values, row).build();
        out.append(Vectors.canonicalizeNans(picked), 0);
      } else {
        out.append(values, row);
      }
    }

    @Override
    public Int128 at(int index) {
      return ValueOrder.wideKey((WideVector) values, rows.applyAsInt(index));
    }
  }

  /** Reads the constant fraction, or list of fractions, of a call. */
  static Quantiles of(String name, Argument argument, boolean continuous) {
    Value constant = argument.constant();
    boolean asList = argument.type().layout() == Layout.LIST;
    if (constant == null
        || constant.isNull()
        || !(asList ? argument.type().element() : argument.type()).isNumeric()) {
      throw new PlimsollException(
          ErrorCode.INVALID_ARGUMENT,
          "The fraction of " + name + " must be a constant from -1 to 1, or a list of them");
    }
    List<BigDecimal> fractions = new ArrayList<>();
    if (constant.vector() instanceof ListVector list) {
      for (int i = 0; i < list.length(0); i++) {
        fractions.add(fraction(name, list.elements(), list.offset(0) + i));
      }
    } else {
      fractions.add(fraction(name, constant.vector(), 0));
    }
    return new Quantiles(fractions, continuous, asList);
  }

  private static BigDecimal fraction(String name, Vector vector, int row) {
    BigDecimal fraction = decimal(vector, row);
    if (fraction == null || fraction.abs().compareTo(BigDecimal.ONE) > 0) {
      throw new PlimsollException(
          ErrorCode.INVALID_ARGUMENT,
          "The fraction of "
              + name
              + " must be from -1 to 1"
              + (fraction == null ? "" : ", but is " + fraction));
    }
    return fraction;
  }

  /** Returns a number as it was most likely written, or null if it is NULL or not finite. */
  private static @Nullable BigDecimal decimal(Vector vector, int row) {
    if (vector.isNull(row)) {
      return null;
    }
    if (vector instanceof WideVector wide) {
      return new BigDecimal(wide.get(row).toBigInteger(), wide.type().scale());
    }
    FixedWidthVector longs = (FixedWidthVector) vector;
    if (!longs.type().isFloat()) {
      return BigDecimal.valueOf(longs.longs()[row], longs.type().scale());
    }
    return Double.isFinite(longs.getDouble(row)) ? BigDecimal.valueOf(longs.getDouble(row)) : null;
  }

  /** Returns the type of one quantile of values of this type. */
  DataType valueType(DataType input) {
    return continuous && input.isNumeric() ? DataType.DOUBLE : input;
  }

  DataType resultType(DataType input) {
    return asList ? DataType.list(valueType(input)) : valueType(input);
  }

  Accumulator accumulator(DataType input) {
    return input.layout() == Layout.FIXED_WIDTH
        ? new FixedWidthQuantiles(input, this)
        : new ValueCollector(input, resultType(input), false, this::appendOfRows) {
          @Override
          public Sliding sliding() {
            return new SlidingQuantiles(input, Quantiles.this);
          }
        };
  }

  private void appendOfRows(Vector values, int[] rows, VectorBuilder out) {
    RowSort.sort(rows, (left, right) -> ValueOrder.compareStrictly(values, left, values, right));
    append(values.type(), rows.length, new RankedRows(values, index -> rows[index]), out);
  }

  /** Appends the result of a group of {@code count} values. */
  void append(DataType input, int count, Ranked values, VectorBuilder out) {
    VectorBuilder target = asList ? out.child(0) : out;
    for (BigDecimal fraction : fractions) {
      if (continuous) {
        BigDecimal position =
            (fraction.signum() < 0 ? fraction.add(BigDecimal.ONE) : fraction)
                .multiply(BigDecimal.valueOf(count - 1));
        interpolate(
            input,
            values,
            position.intValue(),
            position.subtract(BigDecimal.valueOf(position.intValue())),
            target);
      } else {
        int rank =
            fraction
                .abs()
                .multiply(BigDecimal.valueOf(count))
                .setScale(0, RoundingMode.CEILING)
                .intValue();
        values.appendAt(fraction.signum() < 0 ? count - rank : Math.max(0, rank - 1), target);
      }
    }
    if (asList) {
      out.endList(fractions.size());
    }
  }

  private static void interpolate(
      DataType input, Ranked values, int index, BigDecimal weight, VectorBuilder out) {
    if (weight.signum() == 0 && (input.isFloat() || !input.isNumeric())) {
      values.appendAt(index, out);
      return;
    }
    Int128 low = values.at(index);
    Int128 high = weight.signum() == 0 ? low : values.at(index + 1);
    if (input.isFloat()) {
      out.appendRaw(
          Double.doubleToLongBits(
              between(
                  Double.longBitsToDouble(low.low()),
                  Double.longBitsToDouble(high.low()),
                  weight)));
      return;
    }
    if (input.isTimestamp()
        && (CivilDate.isInfinite(input, low.low()) || CivilDate.isInfinite(input, high.low()))) {
      TimestampMean.appendInfinite(
          low.low() == -CivilDate.INFINITE_TIMESTAMP,
          high.low() == CivilDate.INFINITE_TIMESTAMP,
          out);
      return;
    }
    BigDecimal exact =
        between(new BigDecimal(low.toBigInteger()), new BigDecimal(high.toBigInteger()), weight);
    if (input.isNumeric()) {
      out.appendDouble(exact.movePointLeft(input.scale()).doubleValue());
      return;
    }
    BigInteger rounded = exact.setScale(0, RoundingMode.HALF_UP).toBigInteger();
    out.appendWide(input.id() == TypeId.INTERVAL ? interval(rounded).pack() : Int128.of(rounded));
  }

  private static Interval interval(BigInteger nanos) {
    BigInteger[] days = nanos.divideAndRemainder(BigInteger.valueOf(Interval.NANOS_PER_DAY));
    if (days[0].bitLength() > 31) {
      throw new PlimsollException(
          ErrorCode.OUT_OF_RANGE, "A quantile of " + days[0] + " days does not fit INTERVAL");
    }
    return new Interval(0, days[0].intValue(), days[1].longValue());
  }

  private static double between(double low, double high, BigDecimal weight) {
    double sum = low + high;
    // With both weights above zero, IEEE addition gives the right infinity, NaN or signed zero.
    if (!Double.isFinite(low) || !Double.isFinite(high) || (low == 0 && high == 0)) {
      return sum;
    }
    // Either the addition is exact or the halving is, so this rounds once.
    if (weight.compareTo(HALF) == 0 && Double.isFinite(sum)) {
      return sum / 2;
    }
    if (weight.scale() <= MAX_EXACT_DIGITS) {
      Estimate part = Estimate.of(weight.movePointRight(weight.scale()).doubleValue());
      Estimate whole = Estimate.of(BigDecimal.ONE.movePointRight(weight.scale()).doubleValue());
      double proved =
          Estimate.sum(high, -low, 0).times(part).over(whole).plus(Estimate.of(low)).tryRound();
      if (!Double.isNaN(proved)) {
        return proved;
      }
    }
    return between(new BigDecimal(low), new BigDecimal(high), weight).doubleValue();
  }

  private static BigDecimal between(BigDecimal low, BigDecimal high, BigDecimal weight) {
    return low.add(high.subtract(low).multiply(weight));
  }
}
