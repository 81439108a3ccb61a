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
    implements AggregateFunction<Serializable, Double> {
  /** Travels between tasks as the bytes of its moments. */
  private record State(Moments moments) implements Serializable {
    private Object writeReplace() {
      return moments.toBytes();
    }
  }

  private static Moments moments(Serializable state) {
    return state instanceof State live ? live.moments() : Moments.fromBytes((byte[]) state);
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
  public Serializable newAggregationState() {
    return new State(new Moments(statistic));
  }

  @Override
  public Serializable update(Serializable state, InternalRow arguments) {
    int last = arguments.numFields() - 1;
    if (!arguments.isNullAt(0) && !arguments.isNullAt(last)) {
      ((State) state).moments().add(arguments.getDouble(0), arguments.getDouble(last));
    }
    return state;
  }

  @Override
  public Serializable merge(Serializable left, Serializable right) {
    Moments merged = moments(left);
    merged.merge(moments(right));
    return new State(merged);
  }

  @Override
  public @Nullable Double produceResult(Serializable state) {
    Moments moments = moments(state);
    return moments.count() < statistic.minimumRows() ? null : moments.get(statistic);
  }
}
