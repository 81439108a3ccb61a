package dev.plimsoll.internal.function.aggregate;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.sort.SortColumn;
import dev.plimsoll.kernels.Statistic;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate, resolved for its arguments. Constant arguments, such as a quantile's fraction, are
 * taken at resolution and are still passed.
 *
 * @param parameters the types to which the binder casts the arguments
 * @param ordered whether the result depends on row order. If so, the accumulator gets one more
 *     argument at the end: a BIGINT that ascends with row order.
 * @param statistic the exact statistic of floats that it computes, if it is one
 */
public record AggregateFunction(
    String name,
    List<DataType> parameters,
    DataType result,
    boolean ordered,
    boolean ignoresDuplicates,
    @Nullable Statistic statistic,
    Supplier<Accumulator> accumulators) {
  /** See {@link Accumulator#orderedBy}. */
  public AggregateFunction orderedBy(List<SortColumn> terms, List<DataType> types) {
    return new AggregateFunction(
        name,
        parameters,
        result,
        ordered,
        ignoresDuplicates,
        statistic,
        () -> accumulators.get().orderedBy(terms, types));
  }

  /** See {@link Accumulator#bounded}. */
  public @Nullable AggregateFunction bounded() {
    Supplier<Accumulator> bounded = ordered ? null : accumulators.get().bounded();
    return bounded == null
        ? null
        : new AggregateFunction(
            "proved_" + name, parameters, result, false, ignoresDuplicates, statistic, bounded);
  }

  /** Two resolutions of one overload are equal, so that equal calls can be recognized. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof AggregateFunction function
        && name.equals(function.name)
        && parameters.equals(function.parameters)
        && result.equals(function.result);
  }

  @Override
  public int hashCode() {
    return Objects.hash(name, parameters, result);
  }
}
