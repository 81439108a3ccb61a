package dev.plimsoll.internal.spark.function;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.kernels.internal.Dyadic;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.catalog.functions.AggregateFunction;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.jspecify.annotations.Nullable;

/**
 * The sum of integers or decimals, as a DECIMAL of 38 digits, or their mean as a DOUBLE rounded
 * once.
 */
record DecimalTotal(String name, int scale, boolean mean)
    implements AggregateFunction<DecimalTotal.State, Object> {
  private static final int DIGITS = 38;

  record State(BigDecimal sum, long count) implements Serializable {}

  @Override
  public String canonicalName() {
    return "plimsoll." + name;
  }

  @Override
  public DataType[] inputTypes() {
    return new DataType[] {DataTypes.createDecimalType(DIGITS, scale)};
  }

  @Override
  public DataType resultType() {
    return mean ? DataTypes.DoubleType : inputTypes()[0];
  }

  @Override
  public State newAggregationState() {
    return new State(BigDecimal.valueOf(0, scale), 0);
  }

  @Override
  public State update(State state, InternalRow arguments) {
    return arguments.isNullAt(0)
        ? state
        : merge(state, new State(arguments.getDecimal(0, DIGITS, scale).toJavaBigDecimal(), 1));
  }

  @Override
  public State merge(State left, State right) {
    return new State(left.sum().add(right.sum()), left.count() + right.count());
  }

  @Override
  public @Nullable Object produceResult(State state) {
    if (state.count() == 0) {
      return null;
    }
    if (mean) {
      return Dyadic.roundRatio(
          state.sum().unscaledValue(),
          BigInteger.TEN.pow(scale).multiply(BigInteger.valueOf(state.count())),
          0,
          false);
    }
    if (state.sum().precision() > DIGITS) {
      throw new PlimsollException(
          ErrorCode.OUT_OF_RANGE, "The result of " + name + " has more than " + DIGITS + " digits");
    }
    return Decimal.apply(state.sum(), DIGITS, scale);
  }
}
