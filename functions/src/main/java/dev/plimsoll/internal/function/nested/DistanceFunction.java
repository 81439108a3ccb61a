package dev.plimsoll.internal.function.nested;

import static dev.plimsoll.internal.function.Signature.args;

import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Layout;
import dev.plimsoll.internal.columnar.ListVector;
import dev.plimsoll.internal.columnar.Span;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.function.RowLoops;
import dev.plimsoll.internal.function.ScalarFunction;
import dev.plimsoll.internal.function.Signature;
import dev.plimsoll.internal.function.scalar.Call;
import dev.plimsoll.internal.function.scalar.ScalarDefinition;
import dev.plimsoll.kernels.Distance;
import dev.plimsoll.kernels.DistanceMeter;
import dev.plimsoll.kernels.LaneFormat;
import dev.plimsoll.kernels.Masks;
import org.jspecify.annotations.Nullable;

/**
 * Distances between vectors of floats. One that is undefined or NaN, or has a NULL element, is
 * NULL.
 */
public enum DistanceFunction implements ScalarDefinition {
  ARRAY_DISTANCE(Distance.EUCLIDEAN),
  ARRAY_COSINE_DISTANCE(Distance.COSINE),
  ARRAY_COSINE_SIMILARITY(Distance.COSINE_SIMILARITY),
  ARRAY_INNER_PRODUCT(Distance.INNER_PRODUCT),
  ARRAY_DOT_PRODUCT(Distance.INNER_PRODUCT),
  ARRAY_NEGATIVE_INNER_PRODUCT(Distance.NEGATIVE_INNER_PRODUCT),
  LIST_DISTANCE(Distance.EUCLIDEAN),
  LIST_COSINE_DISTANCE(Distance.COSINE),
  LIST_COSINE_SIMILARITY(Distance.COSINE_SIMILARITY),
  LIST_INNER_PRODUCT(Distance.INNER_PRODUCT),
  LIST_DOT_PRODUCT(Distance.INNER_PRODUCT),
  LIST_NEGATIVE_INNER_PRODUCT(Distance.NEGATIVE_INNER_PRODUCT);

  private static final int UNKNOWN = -1;

  private final Distance distance;

  DistanceFunction(Distance distance) {
    this.distance = distance;
  }

  /** Returns what a resolved function measures, or null if it is not one of these. */
  public static @Nullable Distance distanceOf(ScalarFunction function) {
    for (DistanceFunction each : values()) {
      if (each.name().equalsIgnoreCase(function.name())) {
        return each.distance;
      }
    }
    return null;
  }

  @Override
  public Signature signature() {
    return args("array1, array2 | list1, list2");
  }

  @Override
  public ScalarFunction resolve(Call call) {
    call.require(
        call.count() == 2 && isVector(call.type(0)) && isVector(call.type(1)),
        "two arrays or lists of numbers");
    DataType left = parameter(call.type(0));
    DataType right = parameter(call.type(1));
    int leftDimension = dimension(call, 0);
    int rightDimension = dimension(call, 1);
    boolean known = leftDimension != UNKNOWN && rightDimension != UNKNOWN;
    if (known && leftDimension != rightDimension) {
      throw wrongDimension(call.name(), leftDimension, rightDimension);
    }
    DataType result =
        left.element().id() == TypeId.DOUBLE || right.element().id() == TypeId.DOUBLE
            ? DataType.DOUBLE
            : DataType.FLOAT;
    String name = call.name();
    return call.casting(left, right)
        .totalIf(known)
        .batch(
            result,
            (in, size, rows, workspace) ->
                measure(
                    name, result, (ListVector) in[0], (ListVector) in[1], size, rows, workspace));
  }

  private Vector measure(
      String name,
      DataType result,
      ListVector left,
      ListVector right,
      int size,
      long[] rows,
      Workspace workspace) {
    long[] out = workspace.longs(size);
    long[] presence = workspace.mask(size, true);
    LaneFormat width = result.id() == TypeId.FLOAT ? LaneFormat.FLOAT32 : LaneFormat.FLOAT64;
    int[] picked = workspace.ints(size);
    int[] leftAt = workspace.ints(size);
    int[] rightAt = workspace.ints(size);
    int count = Masks.toRows(rows, size, picked);
    // Each turn takes a run of rows with one dimension, which is nearly always all of them.
    for (int from = 0, to = 0; from < count; from = to) {
      int dimension = left.length(picked[from]);
      to = listRun(left.spans(), right.spans(), dimension, picked, from, count, leftAt, rightAt);
      if (to == from) {
        throw wrongDimension(name, dimension, right.length(picked[from]));
      }
      double[] measured =
          new DistanceMeter(workspace.kernels(), distance, dimension)
              .measure(
                  RowLoops.longs(left.elements()),
                  leftAt,
                  RowLoops.longs(right.elements()),
                  rightAt,
                  to - from);
      store(measured, picked, from, width, out, presence);
    }
    clearWithNull(left, picked, count, presence);
    clearWithNull(right, picked, count, presence);
    return new FixedWidthVector(result, size, presence, out);
  }

  /** Lists where the vectors of a dimension start, and returns the end of their run of rows. */
  private static int listRun(
      long[] left,
      long[] right,
      int dimension,
      int[] rows,
      int from,
      int count,
      int[] leftAt,
      int[] rightAt) {
    for (int i = from; i < count; i++) {
      long one = left[rows[i]];
      long other = right[rows[i]];
      if (Span.length(one) != dimension || Span.length(other) != dimension) {
        return i;
      }
      leftAt[i - from] = Span.offset(one);
      rightAt[i - from] = Span.offset(other);
    }
    return count;
  }

  private static void store(
      double[] measured, int[] rows, int from, LaneFormat width, long[] out, long[] presence) {
    for (int i = 0; i < measured.length; i++) {
      out[rows[from + i]] = width.round(measured[i]);
      if (Double.isNaN(measured[i])) {
        Masks.clear(presence, rows[from + i]);
      }
    }
  }

  private static void clearWithNull(ListVector lists, int[] rows, int count, long[] presence) {
    for (int i = lists.elements().presence() == null ? count : 0; i < count; i++) {
      if (hasNull(lists, rows[i])) {
        Masks.clear(presence, rows[i]);
      }
    }
  }

  private static boolean hasNull(ListVector list, int row) {
    long[] presence = list.elements().presence();
    int end = list.offset(row) + list.length(row);
    for (int at = list.offset(row); presence != null && at < end; at = (at | 63) + 1) {
      if ((~presence[at >>> 6] & (-1L << at) & Masks.lastWord(Math.min(end, (at | 63) + 1))) != 0) {
        return true;
      }
    }
    return false;
  }

  private static boolean isVector(DataType type) {
    return type.id() == TypeId.NULL
        || (type.layout() == Layout.LIST
            && (type.element().isNumeric() || type.element().id() == TypeId.NULL));
  }

  /** Floats of every width are held as the bits of a DOUBLE, so they need no cast. */
  private static DataType parameter(DataType type) {
    if (type.id() != TypeId.NULL && type.element().isFloat()) {
      return type;
    }
    return type.id() == TypeId.ARRAY
        ? DataType.array(DataType.DOUBLE, type.length())
        : DataType.list(DataType.DOUBLE);
  }

  private static int dimension(Call call, int index) {
    Value constant = call.constant(index);
    if (constant != null && constant.vector() instanceof ListVector list) {
      return list.length(0);
    }
    return call.type(index).id() == TypeId.ARRAY ? call.type(index).length() : UNKNOWN;
  }

  private static PlimsollException wrongDimension(String name, int left, int right) {
    return RowLoops.invalid(
        "The vectors of "
            + name
            + " must have the same dimension, but have "
            + left
            + " and "
            + right);
  }
}
