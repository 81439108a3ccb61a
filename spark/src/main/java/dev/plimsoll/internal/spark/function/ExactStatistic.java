package dev.plimsoll.internal.spark.function;

import dev.plimsoll.kernels.Moments;
import dev.plimsoll.kernels.Statistic;
import java.io.Serializable;
import java.util.Collections;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.catalog.functions.AggregateFunction;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** A statistic of floats, whose partial states are {@link Moments}. */
record ExactStatistic(String name, Statistic statistic)
    implements AggregateFunction<ExactStatistic.State, Double> {
  /** Travels between tasks as the bytes of its moments. */
  record State(Moments moments) implements Serializable {
    private Object writeReplace() {
      return new Packed(moments.toBytes());
    }
  }

  private record Packed(byte[] bytes) implements Serializable {
    private Object readResolve() {
      return new State(Moments.fromBytes(bytes));
    }
  }

  @Override
  public String canonicalName() {
    return "plimsoll." + name;
  }

  @Override
  public DataType[] inputTypes() {
    return Collections.nCopies(statistic.isPaired() ? 2 : 1, DataTypes.DoubleType)
        .toArray(DataType[]::new);
  }

  @Override
  public DataType resultType() {
    return DataTypes.DoubleType;
  }

  @Override
  public State newAggregationState() {
    return new State(new Moments(statistic));
  }

  @Override
  public State update(State state, InternalRow arguments) {
    int last = arguments.numFields() - 1;
    if (!arguments.isNullAt(0) && !arguments.isNullAt(last)) {
      state.moments().add(arguments.getDouble(0), arguments.getDouble(last));
    }
    return state;
  }

  @Override
  public State merge(State left, State right) {
    left.moments().merge(right.moments());
    return left;
  }

  @Override
  public @Nullable Double produceResult(State state) {
    return state.moments().count() < statistic.minimumRows()
        ? null
        : state.moments().get(statistic);
  }
}
