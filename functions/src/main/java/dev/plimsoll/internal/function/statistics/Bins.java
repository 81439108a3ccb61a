package dev.plimsoll.internal.function.statistics;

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
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.function.Integers;
import dev.plimsoll.internal.function.RowLoops;
import dev.plimsoll.internal.sort.RowSort;
import dev.plimsoll.internal.text.CivilDate;
import dev.plimsoll.kernels.LaneOrder;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The bins of a histogram, each named by its upper bound, and one more for all other values. */
final class Bins {
  final DataType type;

  /** The bounds in ascending order, and then the name of the other bin. */
  final Vector names;

  final int count;
  private final boolean exact;

  /** The keys of fixed-width bounds. */
  private final long[] bounds;

  /** With {@code exact}, a bin holds only the values that equal its bound. */
  Bins(ListVector list, boolean exact) {
    this.exact = exact;
    type = list.type().element();
    Vector given = list.elements();
    int[] rows = IntStream.range(list.offset(0), list.offset(0) + list.length(0)).toArray();
    RowSort.sort(rows, (left, right) -> ValueOrder.compare(given, left, given, right));
    VectorBuilder sorted = new VectorBuilder(type);
    for (int i = 0; i < rows.length; i++) {
      if (given.isNull(rows[i])) {
        throw RowLoops.invalid("A histogram's bin cannot be NULL");
      }
      if (i == 0 || ValueOrder.compare(given, rows[i - 1], given, rows[i]) != 0) {
        sorted.append(given, rows[i]);
      }
    }
    count = sorted.size();
    appendOther(sorted, rows.length == 0 ? null : Value.of(given, rows[rows.length - 1]));
    names = Vectors.canonicalize(sorted.build());
    bounds =
        names instanceof FixedWidthVector fixed
            ? Arrays.stream(fixed.longs(), 0, count).map(type.order()::key).toArray()
            : new long[0];
  }

  /**
   * Its name is the type's greatest value, or an empty one. Past an infinite bound lies only NaN.
   */
  private void appendOther(VectorBuilder out, @Nullable Value greatest) {
    if (type.isFloat()) {
      out.appendRaw(
          greatest != null && greatest.raw() == LaneOrder.INFINITY
              ? LaneOrder.CANONICAL_NAN
              : LaneOrder.INFINITY);
    } else if (type.isInteger()) {
      out.appendRaw(type.id() == TypeId.UBIGINT ? -1 : Integers.max(type));
    } else if (type.isMoment()) {
      out.appendRaw(CivilDate.infinity(type));
    } else if (type.id() == TypeId.DECIMAL) {
      out.appendWide(Int128.of(BigInteger.TEN.pow(type.precision()).subtract(BigInteger.ONE)));
    } else if (type.id() == TypeId.TIME) {
      out.appendRaw(Interval.NANOS_PER_DAY);
    } else if (type.layout() == Layout.BYTES) {
      out.appendString("");
    } else if (type.id() == TypeId.LIST) {
      out.endList(0);
    } else {
      throw new PlimsollException(
          ErrorCode.UNSUPPORTED, "A histogram of " + type + " takes no bins");
    }
  }

  /** Writes the bin of each of some rows. */
  void classify(Vector values, int[] rows, int size, int[] out, Workspace workspace) {
    if (values instanceof FixedWidthVector fixed && count > 0) {
      long[] keys = workspace.longs(size);
      ListedRows.toKeys(type.order(), fixed.longs(), rows, size, keys);
      Arrays.fill(out, 0, size, 0);
      // All rows take each step of the binary search together, so that none waits for a load.
      for (int span = count + 1; span > 1; span -= span >> 1) {
        step(span >> 1, keys, size, out);
      }
      for (int i = 0; exact && i < size; i++) {
        out[i] = out[i] < count && bounds[out[i]] == keys[i] ? out[i] : count;
      }
      return;
    }
    for (int i = 0; i < size; i++) {
      int low = 0;
      for (int high = count; low < high; ) {
        int middle = (low + high) >>> 1;
        if (ValueOrder.compare(names, middle, values, rows[i]) < 0) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      out[i] = exact && ValueOrder.compare(names, low, values, rows[i]) != 0 ? count : low;
    }
  }

  private void step(int half, long[] keys, int size, int[] bins) {
    for (int i = 0; i < size; i++) {
      bins[i] += half & below(bounds[bins[i] + half - 1], keys[i]);
    }
  }

  /** Returns all ones if the first is less, and else zero, without a branch. */
  private static int below(long left, long right) {
    // Half the difference, rounded down, cannot overflow.
    return (int) ((((left ^ right) >> 1) - (~left & right)) >> 63);
  }
}
