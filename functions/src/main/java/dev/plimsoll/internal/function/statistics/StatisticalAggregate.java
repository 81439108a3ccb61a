package dev.plimsoll.internal.function.statistics;

import static dev.plimsoll.internal.function.Signature.args;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.ListVector;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.function.Argument;
import dev.plimsoll.internal.function.Coercions;
import dev.plimsoll.internal.function.Signature;
import dev.plimsoll.internal.function.aggregate.Accumulator;
import dev.plimsoll.internal.function.aggregate.AggregateDefinition;
import dev.plimsoll.internal.function.aggregate.AggregateFunction;
import dev.plimsoll.internal.function.aggregate.Count;
import dev.plimsoll.internal.function.aggregate.FloatStatistic;
import dev.plimsoll.internal.function.cast.Casts;
import dev.plimsoll.internal.text.Zone;
import dev.plimsoll.kernels.Statistic;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The aggregates that describe a distribution, beyond its mean, variance and quantiles. */
public enum StatisticalAggregate implements AggregateDefinition {
  WEIGHTED_AVG(args("value, weight").alias("wavg")),
  SEM(args("x")),
  SKEWNESS(args("x")),
  KURTOSIS(args("x")),
  KURTOSIS_POP(args("x")),
  MAD(args("x")),
  PRODUCT(args("arg")),
  GEOMEAN(args("x").alias("geometric_mean")),
  ENTROPY(args("x")),
  HISTOGRAM(args("arg, bins?")),
  HISTOGRAM_EXACT(args("arg, bins")),
  REGR_COUNT(args("y, x")),
  REGR_AVGX(args("y, x")),
  REGR_AVGY(args("y, x")),
  REGR_SXX(args("y, x")),
  REGR_SYY(args("y, x")),
  REGR_SXY(args("y, x")),
  BIT_AND(args("arg")),
  BIT_OR(args("arg")),
  BIT_XOR(args("arg"));

  @SuppressWarnings("ImmutableEnumChecker") // Its collections are unmodifiable.
  private final Signature signature;

  StatisticalAggregate(Signature signature) {
    this.signature = signature;
  }

  @Override
  public Signature signature() {
    return signature;
  }

  @Override
  public AggregateFunction resolve(List<Argument> arguments) {
    List<DataType> types = arguments.stream().map(Argument::type).toList();
    require(
        types.size() >= signature.fewest() && types.size() <= signature.most(),
        types,
        "(" + signature.forms() + ")");
    DataType first = types.getFirst();
    return switch (this) {
      case WEIGHTED_AVG -> statistic(types, Statistic.WEIGHTED_MEAN);
      case SEM -> statistic(types, Statistic.STANDARD_ERROR);
      case REGR_SXY -> statistic(types, Statistic.SUM_OF_PRODUCTS);
      case REGR_AVGX, REGR_AVGY ->
          ofFloats(
              types,
              () -> new OneOfPair(new FloatStatistic(Statistic.MEAN), this == REGR_AVGX ? 1 : 0));
      case REGR_SXX, REGR_SYY ->
          ofFloats(
              types,
              () ->
                  new OneOfPair(
                      new FloatStatistic(Statistic.SUM_OF_SQUARES), this == REGR_SXX ? 1 : 0));
      case REGR_COUNT ->
          function(floats(types), DataType.BIGINT, () -> new OneOfPair(new Count(), 0));
      case SKEWNESS -> ofFloats(types, () -> new HigherMoments(HigherMoments.Shape.SKEWNESS));
      case KURTOSIS ->
          ofFloats(types, () -> new HigherMoments(HigherMoments.Shape.SAMPLE_KURTOSIS));
      case KURTOSIS_POP ->
          ofFloats(types, () -> new HigherMoments(HigherMoments.Shape.POPULATION_KURTOSIS));
      case PRODUCT -> ofFloats(types, Products::new);
      case GEOMEAN -> ofFloats(types, GeometricMean::new);
      case MAD -> {
        DataType type = first.id() == TypeId.DATE ? DataType.TIMESTAMP : first;
        yield type.isTimestamp() || type.id() == TypeId.TIME
            ? function(List.of(type), DataType.INTERVAL, () -> new MedianDeviation(type))
            : ofFloats(types, () -> new MedianDeviation(DataType.DOUBLE));
      }
      case ENTROPY -> function(types, DataType.DOUBLE, () -> new ValueCounts(first, true));
      case HISTOGRAM, HISTOGRAM_EXACT ->
          types.size() == 1
              ? function(
                  types, DataType.map(first, DataType.UBIGINT), () -> new ValueCounts(first, false))
              : binned(types, arguments.getLast().constant());
      case BIT_AND, BIT_OR, BIT_XOR -> {
        DataType type = first.id() == TypeId.NULL ? DataType.BIGINT : first;
        require(type.isInteger(), types, "an integer");
        yield function(
            List.of(type), type, () -> new BitwiseFold(type, this == BIT_AND, this == BIT_XOR));
      }
    };
  }

  private AggregateFunction binned(List<DataType> types, @Nullable Value bins) {
    if (bins == null || bins.isNull() || !(bins.vector() instanceof ListVector list)) {
      throw mismatch(types, "a value and a constant list of bins");
    }
    DataType value = types.getFirst();
    DataType edge = list.type().element();
    boolean keepsType =
        (value.isFloat() && edge.isNumeric())
            || (value.id() == TypeId.DATE && edge.isMoment())
            || edge.id() == TypeId.VARCHAR;
    DataType type =
        keepsType
            ? value
            : value.id() == TypeId.VARCHAR ? value : Coercions.commonType(value, edge);
    if (type == null) {
      throw mismatch(types, "a value and bins of its type");
    }
    Bins edges =
        new Bins(
            (ListVector) Casts.apply(bins, DataType.list(type), false, Zone.current()).vector(),
            this == HISTOGRAM_EXACT);
    return function(
        List.of(type, types.getLast()),
        DataType.map(type, DataType.UBIGINT),
        () -> new BinCounts(edges));
  }

  private AggregateFunction statistic(List<DataType> types, Statistic statistic) {
    return new AggregateFunction(
        Names.fold(name()),
        floats(types),
        DataType.DOUBLE,
        false,
        false,
        statistic,
        () -> new FloatStatistic(statistic));
  }

  private AggregateFunction ofFloats(List<DataType> types, Supplier<Accumulator> accumulators) {
    return function(floats(types), DataType.DOUBLE, accumulators);
  }

  /** The raw values of every float width are those of DOUBLE already. */
  private List<DataType> floats(List<DataType> types) {
    require(
        types.stream().allMatch(type -> type.isNumeric() || type.id() == TypeId.NULL),
        types,
        "numbers");
    return types.stream().map(type -> type.isFloat() ? type : DataType.DOUBLE).toList();
  }

  private AggregateFunction function(
      List<DataType> parameters, DataType result, Supplier<Accumulator> accumulators) {
    return new AggregateFunction(
        Names.fold(name()), parameters, result, false, false, null, accumulators);
  }

  private void require(boolean fits, List<DataType> types, String form) {
    if (!fits) {
      throw mismatch(types, form);
    }
  }

  private PlimsollException mismatch(List<DataType> types, String form) {
    return new PlimsollException(
        ErrorCode.TYPE_MISMATCH,
        "There is no aggregate "
            + Names.fold(name())
            + types.stream().map(DataType::toString).collect(Collectors.joining(", ", "(", ")"))
            + ": it takes "
            + form);
  }
}
