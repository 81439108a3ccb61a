package dev.plimsoll.internal.function.math;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Layout;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.function.Coercions;
import dev.plimsoll.internal.function.DateArithmetic;
import dev.plimsoll.internal.function.DecimalMath;
import dev.plimsoll.internal.function.Divisor;
import dev.plimsoll.internal.function.Integers;
import dev.plimsoll.internal.function.RowLoops;
import dev.plimsoll.internal.function.ScalarFunction;
import dev.plimsoll.internal.function.Variation;
import dev.plimsoll.internal.function.datetime.TemporalOperators;
import dev.plimsoll.internal.function.scalar.Call;
import dev.plimsoll.internal.text.FloatText;
import dev.plimsoll.kernels.Arithmetic;
import dev.plimsoll.kernels.LaneFormat;
import dev.plimsoll.kernels.Masks;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/** The arithmetic and bit operators. */
public final class ArithmeticOperators {
  private static final String NUMBERS = "two numbers";

  private ArithmeticOperators() {}

  /** Returns the type in which the arguments compute, or null unless they are numbers. */
  static @Nullable DataType number(Call call, int count) {
    DataType common = call.count() == count ? Coercions.commonType(call.arguments()) : null;
    if (common == null
        || call.type(0).id() == TypeId.BOOLEAN
        || call.type(1).id() == TypeId.BOOLEAN) {
      return null;
    }
    for (int literal = 0; count == 2 && literal < 2; literal++) {
      if (adapts(call.constant(literal), call.type(1 - literal))) {
        return call.type(1 - literal);
      }
    }
    return common.id() == TypeId.NULL
        ? DataType.BIGINT
        : common.isNumeric() ? Coercions.computed(common) : null;
  }

  /** Returns whether an integer literal takes the narrower or unsigned integer type beside it. */
  private static boolean adapts(@Nullable Value literal, DataType type) {
    if (literal == null || !literal.type().isInteger()) {
      return false;
    }
    boolean mayAdapt =
        literal.type().id() == TypeId.INTEGER ? type.isInteger() : type.id() == TypeId.UBIGINT;
    return mayAdapt && Integers.fits(Integers.widen(literal.raw(), literal.type()), type);
  }

  public static ScalarFunction arithmetic(Call call, Arithmetic op) {
    DataType type = number(call, 2);
    if (type == null) {
      return switch (op) {
        case ADD -> TemporalOperators.add(call, 1);
        case SUBTRACT -> TemporalOperators.add(call, -1);
        case MULTIPLY -> TemporalOperators.multiply(call);
        case DIVIDE -> TemporalOperators.divide(call);
      };
    }
    // A column without any value may stand for floats, so the result takes no type either.
    if (call.arguments().stream()
        .anyMatch(each -> each.type().id() == TypeId.NULL && each.constant() == null)) {
      return call.always(Value.ofNull(DataType.NULL));
    }
    if (type.isFloat() || op == Arithmetic.DIVIDE) {
      return onFloats(call, op, type.isFloat() ? type : DataType.DOUBLE);
    }
    if (type.isInteger()) {
      return type.id() == TypeId.UBIGINT
          ? onUnsignedLongs(call.castingAll(type), op)
          : call.castingAll(type).rawPairs(type, checked(op, type));
    }
    return op == Arithmetic.MULTIPLY
        ? DecimalOperators.multiply(call, type)
        : DecimalOperators.add(call, type, op == Arithmetic.SUBTRACT);
  }

  private static ScalarFunction onFloats(Call call, Arithmetic op, DataType type) {
    LaneFormat width = FloatText.width(type);
    // Every float is held as the bits of a DOUBLE, so widening needs no cast.
    return call.casting(
            call.type(0).isFloat() ? call.type(0) : type,
            call.type(1).isFloat() ? call.type(1) : type)
        .total()
        .batch(
            type,
            (in, size, _, workspace) -> {
              long[] out = workspace.longs(size);
              workspace
                  .kernels()
                  .floatArithmetic(
                      op, width, RowLoops.longs(in[0]), RowLoops.longs(in[1]), size, out);
              return new FixedWidthVector(type, size, null, out);
            })
        .varying((row, varying) -> new Variation(0, ascends(op, varying, row.real(1 - varying))));
  }

  /** Rounding never reverses an order, and a NaN stays last if the constant is finite. */
  private static boolean ascends(Arithmetic op, int varying, double constant) {
    return Double.isFinite(constant)
        && switch (op) {
          case ADD -> true;
          case SUBTRACT -> varying == 0;
          case MULTIPLY -> constant > 0;
          case DIVIDE -> varying == 0 && constant > 0;
        };
  }

  /** The two usual widths need only the processor's own test for overflow. */
  private static LongBinaryOperator checked(Arithmetic op, DataType type) {
    boolean isLong = type.id() == TypeId.BIGINT;
    if (!isLong && type.id() != TypeId.INTEGER) {
      return checked(op, Integers.min(type), Integers.max(type));
    }
    return switch (op) {
      case ADD -> isLong ? Math::addExact : (left, right) -> Math.toIntExact(left + right);
      case SUBTRACT ->
          isLong ? Math::subtractExact : (left, right) -> Math.toIntExact(left - right);
      case MULTIPLY ->
          isLong ? Math::multiplyExact : (left, right) -> Math.toIntExact(left * right);
      case DIVIDE -> throw new IllegalArgumentException("Integers divide as floats");
    };
  }

  /** Returns an operator on signed raw values, which throws unless the result lies in a range. */
  static LongBinaryOperator checked(Arithmetic op, long min, long max) {
    return switch (op) {
      case ADD -> (left, right) -> within(Math.addExact(left, right), min, max);
      case SUBTRACT -> (left, right) -> within(Math.subtractExact(left, right), min, max);
      case MULTIPLY -> (left, right) -> within(Math.multiplyExact(left, right), min, max);
      case DIVIDE -> throw new IllegalArgumentException("Integers divide as floats");
    };
  }

  private static long within(long value, long min, long max) {
    if (value < min || value > max) {
      throw new ArithmeticException();
    }
    return value;
  }

  private static ScalarFunction onUnsignedLongs(Call call, Arithmetic op) {
    DataType type = DataType.of(TypeId.UBIGINT);
    return call.batch(
        type,
        (in, size, rows, workspace) -> {
          long[] out = workspace.longs(size);
          int failed =
              workspace
                  .kernels()
                  .integerArithmetic(
                      op,
                      LaneFormat.UINT64,
                      RowLoops.longs(in[0]),
                      RowLoops.longs(in[1]),
                      rows,
                      size,
                      out);
          if (failed >= 0) {
            throw RowLoops.outOfRange(call.name(), in, failed, type);
          }
          return new FixedWidthVector(type, size, null, out);
        });
  }

  public static ScalarFunction divide(Call call, boolean remainder) {
    DataType type = number(call, 2);
    if (type == null) {
      throw call.mismatch(NUMBERS);
    }
    if (!remainder && !Coercions.isWhole(type)) {
      return arithmetic(call, Arithmetic.DIVIDE);
    }
    if (type.isFloat()) {
      return call.castingAll(type)
          .total()
          .rawPairs(
              type,
              (left, right) -> RowLoops.raw(remainder(RowLoops.real(left), RowLoops.real(right))));
    }
    if (!type.isInteger()) {
      return DecimalOperators.divide(call, type, remainder);
    }
    Value divisor = call.constant(1);
    ScalarFunction general =
        call.castingAll(type)
            .totalIf(divisor != null && divisor.type().isInteger() && divisor.raw() > 0)
            .batch(
                type, (in, _, rows, workspace) -> divideIntegers(in, remainder, rows, workspace));
    if (type.id() == TypeId.UBIGINT) {
      return call.specializing(
          general,
          row -> {
            if (row.raw(1) <= 0) {
              return null;
            }
            Divisor constant = new Divisor(row.raw(1));
            return RowLoops.longs(
                "unsigned " + call.name(),
                type,
                0,
                remainder ? constant::unsignedRemainder : constant::unsignedQuotient);
          },
          1);
    }
    return call.specializing(
            general,
            row -> {
              if (row.raw(1) <= 0) {
                return null;
              }
              Divisor constant = new Divisor(row.raw(1));
              return RowLoops.longs(
                  call.name(), type, 0, remainder ? constant::remainder : constant::quotient);
            },
            1)
        .varying((row, varying) -> new Variation(0, !remainder && varying == 0 && row.raw(1) > 0));
  }

  /** Equals {@code left % right}, which is several times slower. */
  private static double remainder(double left, double right) {
    double unit = Math.abs(right);
    double times = Math.floor(Math.abs(left) / unit);
    if (!(times < 0x1p52) || Double.isInfinite(unit)) {
      return left % right;
    }
    // The quotient may have been rounded up to a whole number. Either way both steps are exact.
    double rest = Math.fma(-times, unit, Math.abs(left));
    return Math.copySign(rest < 0 ? rest + unit : rest, left);
  }

  private static Vector divideIntegers(
      Vector[] in, boolean remainder, long[] rows, Workspace workspace) {
    DataType type = in[0].type();
    int size = in[0].size();
    long[] left = RowLoops.longs(in[0]);
    long[] right = RowLoops.longs(in[1]);
    long[] out = workspace.longs(size);
    boolean unsigned = type.id() == TypeId.UBIGINT;
    long min = Integers.min(type);
    for (int row = 0; row < size; row++) {
      long divisor = right[row];
      if (divisor == 0 || (divisor == -1 && left[row] == min && !unsigned && !remainder)) {
        if (Masks.get(rows, row)) {
          throw divisor == 0 ? RowLoops.divisionByZero() : RowLoops.outOfRange("//", in, row, type);
        }
      } else {
        long quotient = unsigned ? Long.divideUnsigned(left[row], divisor) : left[row] / divisor;
        out[row] = remainder ? left[row] - quotient * divisor : quotient;
      }
    }
    return new FixedWidthVector(type, size, null, out);
  }

  /** Returns the type in which the one argument changes its sign. */
  public static DataType signed(Call call) {
    DataType type =
        call.count() == 1 && call.type(0).id() == TypeId.INTERVAL
            ? DataType.INTERVAL
            : number(call, 1);
    if (type == null) {
      throw call.mismatch("a number", "an INTERVAL");
    }
    return type;
  }

  /** Negates every value, or only those below zero. */
  public static ScalarFunction changeSign(Call call, boolean always) {
    DataType type = signed(call);
    call.casting(type);
    if (type.id() == TypeId.INTERVAL) {
      return call.rows(
          type,
          row ->
              row.put(
                  DateArithmetic.times(
                      row.interval(0), always || row.interval(0).length().high() < 0 ? -1 : 1)));
    }
    if (type.layout() == Layout.WIDE) {
      return call.total()
          .rows(
              type,
              row ->
                  row.put(
                      always
                          ? DecimalMath.negate(row.unscaled(0))
                          : DecimalMath.abs(row.unscaled(0))));
    }
    if (type.isUnsigned()) {
      return always
          ? call.longs(
              type, raw -> Integers.exact(DecimalMath.negate(Integers.widen(raw, type)), type))
          : call.identity();
    }
    if (type.isFloat()) {
      return call.total()
          .batch(type, (in, _, _, workspace) -> changeFloatSign(in[0], always, workspace))
          .varying(always ? Variation.UNKNOWN : Variation.MAGNITUDE);
    }
    long min = type.isInteger() ? Integers.min(type) : Long.MIN_VALUE;
    return call.totalIf(!type.isInteger())
        .longs(
            type,
            always
                ? raw -> -within(raw, min + 1, Long.MAX_VALUE)
                : raw -> Math.abs(within(raw, min + 1, Long.MAX_VALUE)));
  }

  private static Vector changeFloatSign(Vector input, boolean always, Workspace workspace) {
    long[] out = workspace.longs(input.size());
    workspace.kernels().changeSign(always, RowLoops.longs(input), input.size(), out);
    return new FixedWidthVector(input.type(), input.size(), null, out);
  }

  public static ScalarFunction bits(Call call) {
    boolean unary = call.name().equals("~");
    DataType type = number(call, unary ? 1 : 2);
    if (type == null || !type.isInteger()) {
      throw call.mismatch(unary ? "an integer" : "two integers");
    }
    call.castingAll(type).totalIf(!call.name().equals("<<"));
    int width = type.integerBits();
    long allBits = type.isUnsigned() ? -1L >>> (64 - width) : -1;
    return call.rawPairs(
        type,
        switch (call.name()) {
          case "&" -> (left, right) -> left & right;
          case "|" -> (left, right) -> left | right;
          case "xor" -> (left, right) -> left ^ right;
          case "~" -> (raw, _) -> raw ^ allBits;
          case ">>" ->
              (raw, count) ->
                  count < 0 || count >= width
                      ? 0
                      : type.isUnsigned() ? raw >>> count : raw >> count;
          default -> (raw, count) -> shiftLeft(type, raw, count);
        });
  }

  private static long shiftLeft(DataType type, long raw, long count) {
    int room =
        Long.numberOfLeadingZeros(raw) - (64 - type.integerBits()) - (type.isUnsigned() ? 0 : 1);
    if (count < 0 || (raw != 0 && count > room)) {
      throw new ArithmeticException();
    }
    return raw << count;
  }
}
