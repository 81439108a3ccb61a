package dev.plimsoll.internal.function.math;

import static dev.plimsoll.internal.columnar.DataType.BIGINT;
import static dev.plimsoll.internal.columnar.DataType.BOOLEAN;
import static dev.plimsoll.internal.columnar.DataType.DOUBLE;
import static dev.plimsoll.internal.function.Signature.POSITIONAL;
import static dev.plimsoll.internal.function.Signature.args;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Int128;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.domain.Domain;
import dev.plimsoll.internal.domain.Key;
import dev.plimsoll.internal.function.DecimalMath;
import dev.plimsoll.internal.function.Integers;
import dev.plimsoll.internal.function.RawFunction;
import dev.plimsoll.internal.function.RowLoops;
import dev.plimsoll.internal.function.ScalarFunction;
import dev.plimsoll.internal.function.Signature;
import dev.plimsoll.internal.function.scalar.Call;
import dev.plimsoll.internal.function.scalar.ScalarDefinition;
import dev.plimsoll.internal.text.CivilDate;
import dev.plimsoll.internal.text.FloatText;
import dev.plimsoll.kernels.BinaryElementary;
import dev.plimsoll.kernels.Elementary;
import dev.plimsoll.kernels.LaneOrder;
import java.math.RoundingMode;
import java.util.List;

/** Mathematical functions. */
public enum MathFunction implements ScalarDefinition {
  ABS(args("x")),
  SIGN(args("x")),
  SIGNBIT(args("x")),
  ISNAN(args("x")),
  ISINF(args("x")),
  ISFINITE(args("x")),
  FLOAT_BITS(args("x")),
  DOUBLE_FROM_BITS(args("n")),
  NEXTAFTER(args("x, y")),
  ROUND(args("x, precision?")),
  ROUND_EVEN(args("x, precision?").alias("roundbankers")),
  TRUNC(args("x, precision?")),
  FLOOR(args("x")),
  CEIL(args("x").alias("ceiling")),
  SQRT(args("x")),
  CBRT(args("x")),
  POW(args("x, y").alias("power")),
  EXP(args("x")),
  EXPM1(args("x")),
  LN(args("x")),
  LOG(args("x | b, x")),
  LOG10(args("x")),
  LOG2(args("x")),
  LOG1P(args("x")),
  HYPOT(args("x, y")),
  SIN(args("x")),
  COS(args("x")),
  TAN(args("x")),
  COT(args("x")),
  ASIN(args("x")),
  ACOS(args("x")),
  ATAN(args("x")),
  ATAN2(args("y, x")),
  SINH(args("x")),
  COSH(args("x")),
  TANH(args("x")),
  ASINH(args("x")),
  ACOSH(args("x")),
  ATANH(args("x")),
  DEGREES(args("x")),
  RADIANS(args("x")),
  PI(POSITIONAL),
  RANDOM(POSITIONAL),
  MOD(args("left, right")),
  XOR(args("left, right")),
  GCD(args("x, y")),
  LCM(args("x, y")),
  FACTORIAL(args("x")),
  BIT_COUNT(args("x"));

  @SuppressWarnings("ImmutableEnumChecker") // Its collections are unmodifiable.
  private final Signature signature;

  MathFunction(Signature signature) {
    this.signature = signature;
  }

  @Override
  public Signature signature() {
    return signature;
  }

  @Override
  public ScalarFunction resolve(Call call) {
    return switch (this) {
      case ABS -> ArithmeticOperators.changeSign(call, false);
      case SIGN -> sign(call);
      case SIGNBIT -> signbit(call);
      case ISNAN ->
          magnitudeIn(call, LaneOrder.NAN_KEY, Long.MAX_VALUE)
              .trueFor(Domain.anyOf(List.of(Key.NAN)));
      case ISINF -> isInfinite(call, true);
      case ISFINITE -> isInfinite(call, false);
      case FLOAT_BITS ->
          call.takes(anyFloat(call)).total().longs(BIGINT, FloatText.width(anyFloat(call))::narrow);
      case DOUBLE_FROM_BITS ->
          call.takes(BIGINT)
              .total()
              .batch(
                  DOUBLE,
                  (in, size, _, _) ->
                      new FixedWidthVector(DOUBLE, size, null, RowLoops.longs(in[0])));
      case NEXTAFTER -> nextAfter(call);
      case ROUND -> Rounding.resolve(call, RoundingMode.HALF_UP);
      case ROUND_EVEN -> Rounding.resolve(call, RoundingMode.HALF_EVEN);
      case TRUNC -> Rounding.resolve(call, RoundingMode.DOWN);
      case FLOOR -> Rounding.resolve(call, RoundingMode.FLOOR);
      case CEIL -> Rounding.resolve(call, RoundingMode.CEILING);
      case SQRT -> unary(call, x -> RowLoops.raw(Math.sqrt(RowLoops.real(x))));
      case CBRT,
          EXP,
          EXPM1,
          LN,
          LOG10,
          LOG2,
          LOG1P,
          SIN,
          COS,
          TAN,
          COT,
          ASIN,
          ACOS,
          ATAN,
          SINH,
          COSH,
          TANH,
          ASINH,
          ACOSH,
          ATANH ->
          ElementaryCalls.resolve(call, Elementary.valueOf(name()));
      case POW -> ElementaryCalls.resolve(call, BinaryElementary.POW);
      case HYPOT -> ElementaryCalls.resolve(call, BinaryElementary.HYPOT);
      case ATAN2 -> ElementaryCalls.resolve(call, BinaryElementary.ATAN2);
      case LOG ->
          call.accepts(DOUBLE)
              ? ElementaryCalls.resolve(call, Elementary.LOG10)
              : ElementaryCalls.resolve(call, BinaryElementary.LOG);
      case DEGREES -> unary(call, x -> RowLoops.raw(RowLoops.real(x) * (180 / Math.PI)));
      case RADIANS -> unary(call, x -> RowLoops.raw(RowLoops.real(x) * (Math.PI / 180)));
      case PI -> call.takes().always(Value.of(Math.PI));
      case RANDOM -> {
        call.takes();
        yield RandomDraws.RANDOM;
      }
      case MOD -> ArithmeticOperators.divide(call, true);
      case XOR -> ArithmeticOperators.bits(call);
      case GCD -> call.takes(BIGINT, BIGINT).rawPairs(BIGINT, Integers::gcd);
      case LCM ->
          call.takes(BIGINT, BIGINT)
              .rawPairs(
                  BIGINT,
                  (a, b) ->
                      a == 0 || b == 0
                          ? 0
                          : Math.absExact(Math.multiplyExact(a / Integers.gcd(a, b), b)));
      case FACTORIAL -> factorial(call);
      case BIT_COUNT -> bitCount(call);
    };
  }

  private static ScalarFunction unary(Call call, RawFunction function) {
    return call.takes(DOUBLE).total().longs(DOUBLE, function);
  }

  private static DataType anyFloat(Call call) {
    return call.type(0).isFloat() ? call.type(0) : DOUBLE;
  }

  private static ScalarFunction sign(Call call) {
    return call.takes(DOUBLE)
        .total()
        .longs(
            DataType.TINYINT,
            value ->
                ((value >> 63) | 1) & (-(value & Long.MAX_VALUE) >> 63) & ~RowLoops.nanMask(value));
  }

  private static ScalarFunction signbit(Call call) {
    return call.takes(anyFloat(call))
        .total()
        .longs(BOOLEAN, value -> (value & ~RowLoops.nanMask(value)) >>> 63);
  }

  private static ScalarFunction isInfinite(Call call, boolean wanted) {
    DataType type = call.type(0);
    if (type.isMoment()) {
      return call.takes(type)
          .total()
          .longs(BOOLEAN, value -> CivilDate.isInfinite(type, value) == wanted ? 1 : 0);
    }
    Domain infinite =
        Domain.anyOf(
            List.of(
                Key.of(Value.of(Double.NEGATIVE_INFINITY)),
                Key.of(Value.of(Double.POSITIVE_INFINITY))));
    return wanted
        ? magnitudeIn(call, LaneOrder.INFINITY, LaneOrder.INFINITY).trueFor(infinite)
        : magnitudeIn(call, 0, LaneOrder.INFINITY - 1)
            .trueFor(infinite.union(Domain.anyOf(List.of(Key.NAN))).otherValues());
  }

  /** Tests whether a float's bits, without the sign, lie in a range. */
  private static ScalarFunction magnitudeIn(Call call, long low, long high) {
    return call.takes(anyFloat(call))
        .total()
        .longs(
            BOOLEAN,
            value -> {
              long magnitude = value & Long.MAX_VALUE;
              return ~((magnitude - low) | (high - magnitude)) >>> 63;
            });
  }

  private static ScalarFunction nextAfter(Call call) {
    if (!DataType.FLOAT.equals(ArithmeticOperators.number(call, 2))) {
      return call.takes(DOUBLE, DOUBLE)
          .total()
          .rawPairs(
              DOUBLE, (x, y) -> RowLoops.raw(Math.nextAfter(RowLoops.real(x), RowLoops.real(y))));
    }
    return call.castingAll(DataType.FLOAT)
        .total()
        .rawPairs(
            DataType.FLOAT,
            (x, y) -> RowLoops.raw(Math.nextAfter((float) RowLoops.real(x), RowLoops.real(y))));
  }

  private static ScalarFunction factorial(Call call) {
    DataType type = DataType.decimal(DataType.MAX_DECIMAL_DIGITS, 0);
    return call.takes(BIGINT)
        .rows(
            type,
            row -> {
              if (row.raw(0) < 0) {
                throw RowLoops.invalid("The negative number " + row.raw(0) + " has no factorial");
              }
              Int128 product = Int128.of(1);
              for (long factor = 2; factor <= row.raw(0); factor++) {
                product = DecimalMath.exact(DecimalMath.multiply(product, Int128.of(factor)), type);
              }
              row.put(product);
            });
  }

  private static ScalarFunction bitCount(Call call) {
    DataType type = call.type(0).isInteger() ? call.type(0) : BIGINT;
    return call.takes(type)
        .total()
        .longs(DataType.TINYINT, value -> Long.bitCount(value << (64 - type.integerBits())));
  }
}
