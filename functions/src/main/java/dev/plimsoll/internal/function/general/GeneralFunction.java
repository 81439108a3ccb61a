package dev.plimsoll.internal.function.general;

import static dev.plimsoll.internal.function.Signature.POSITIONAL;
import static dev.plimsoll.internal.function.Signature.args;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Layout;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.columnar.ValueOrder;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.function.Coercions;
import dev.plimsoll.internal.function.Row;
import dev.plimsoll.internal.function.RowLoops;
import dev.plimsoll.internal.function.ScalarFunction;
import dev.plimsoll.internal.function.Signature;
import dev.plimsoll.internal.function.Signature.Trait;
import dev.plimsoll.internal.function.nested.ListFunction;
import dev.plimsoll.internal.function.nested.StructFunction;
import dev.plimsoll.internal.function.scalar.Call;
import dev.plimsoll.internal.function.scalar.ScalarDefinition;
import dev.plimsoll.internal.function.string.StringFunction;
import dev.plimsoll.kernels.LaneOrder;
import dev.plimsoll.kernels.Masks;
import java.util.function.LongBinaryOperator;

/** Functions on values of any type, or of several families of types. */
public enum GeneralFunction implements ScalarDefinition {
  GREATEST(POSITIONAL),
  LEAST(POSITIONAL),
  TYPEOF(args("expression")),
  ERROR(args("message")),
  LENGTH(args("string | list").alias("len", "char_length", "character_length")),
  CONCAT(POSITIONAL),
  CONTAINS(args("string, search_string | list, element | map, key").with(Trait.FINDS_ELEMENT));

  @SuppressWarnings("ImmutableEnumChecker") // Its collections are unmodifiable.
  private final Signature signature;

  GeneralFunction(Signature signature) {
    this.signature = signature;
  }

  @Override
  public Signature signature() {
    return signature;
  }

  @Override
  public ScalarFunction resolve(Call call) {
    return switch (this) {
      case GREATEST -> extreme(call, 1);
      case LEAST -> extreme(call, -1);
      case LENGTH ->
          call.type(0).layout() == Layout.LIST
              ? ListFunction.ARRAY_LENGTH.resolve(call)
              : StringFunction.length(call);
      case CONCAT ->
          call.type(0).layout() == Layout.LIST
              ? ListFunction.LIST_CONCAT.resolve(call)
              : StringFunction.concat(call);
      case CONTAINS ->
          switch (call.type(0).id()) {
            case LIST, ARRAY -> ListFunction.LIST_CONTAINS.resolve(call);
            case MAP -> StructFunction.MAP_CONTAINS.resolve(call);
            default -> StringFunction.contains(call);
          };
      case TYPEOF ->
          call.require(call.count() == 1, "one value").always(Value.of(call.type(0).toString()));
      // Being volatile keeps it from being folded, or moved to rows that never reach it.
      case ERROR ->
          call.takes(DataType.VARCHAR)
              .withBehavior(ScalarFunction.Behavior.VOLATILE)
              .rows(
                  DataType.NULL,
                  row -> {
                    throw RowLoops.invalid(row.string(0));
                  });
    };
  }

  /** Picks among the arguments that are not NULL. */
  private static ScalarFunction extreme(Call call, int sign) {
    DataType type = Coercions.commonType(call.arguments());
    if (type == null || call.count() == 0) {
      throw call.mismatch("one or more values of a common type");
    }
    call.castingAll(type).total().calledOnNull();
    if (type.layout() == Layout.FIXED_WIDTH) {
      return call.batch(type, (in, _, _, workspace) -> extremeLongs(in, sign > 0, workspace));
    }
    return call.rows(type, row -> row.put(extremeArgument(row, sign), row.index))
        .finishedBy(Vectors::canonicalizeNans);
  }

  private static Vector extremeArgument(Row row, int sign) {
    Vector best = row.vector(0);
    for (int i = 1; i < row.count(); i++) {
      if (!row.isNull(i)
          && (best.isNull(row.index)
              || Integer.signum(
                      ValueOrder.compareStrictly(row.vector(i), row.index, best, row.index))
                  == sign)) {
        best = row.vector(i);
      }
    }
    return best;
  }

  private static Vector extremeLongs(Vector[] in, boolean greatest, Workspace workspace) {
    DataType type = in[0].type();
    int size = in[0].size();
    LongBinaryOperator pick = extremeOfTwo(type.order(), greatest);
    Vector best = in[0];
    // A lone argument meets itself, which makes a NaN canonical.
    for (int i = Math.min(1, in.length - 1); i < in.length; i++) {
      long[] values =
          RowLoops.map(
              pick,
              orElse(best, in[i], workspace),
              orElse(in[i], best, workspace),
              size,
              workspace);
      long[] one = best.presence();
      long[] other = in[i].presence();
      best =
          new FixedWidthVector(
              type,
              size,
              one == null || other == null
                  ? null
                  : Masks.or(one, other, size, workspace.mask(size)),
              values);
    }
    return best;
  }

  /** Returns a vector's raw values, with another's in the place of each NULL. */
  private static long[] orElse(Vector vector, Vector other, Workspace workspace) {
    long[] presence = vector.presence();
    if (presence == null) {
      return RowLoops.longs(vector);
    }
    long[] out = workspace.longs(vector.size());
    workspace
        .kernels()
        .blend(presence, RowLoops.longs(vector), RowLoops.longs(other), vector.size(), out);
    return out;
  }

  /** Picks by {@link LaneOrder#rank}. */
  private static LongBinaryOperator extremeOfTwo(LaneOrder order, boolean greatest) {
    if (order != LaneOrder.FLOAT) {
      // Flipping every bit reverses the order.
      long flip = order.key(0) ^ (greatest ? 0 : -1);
      return (x, y) -> Math.max(x ^ flip, y ^ flip) ^ flip;
    }
    if (greatest) {
      return (x, y) -> RowLoops.raw(Math.max(RowLoops.real(x), RowLoops.real(y)));
    }
    // A NaN is the largest value, so it gives way to the other one.
    return (x, y) -> {
      double least = Math.min(RowLoops.real(x), RowLoops.real(y));
      return Double.isNaN(least)
          ? RowLoops.raw(RowLoops.real(x ^ ((x ^ y) & RowLoops.nanMask(x))))
          : Double.doubleToRawLongBits(least);
    };
  }
}
