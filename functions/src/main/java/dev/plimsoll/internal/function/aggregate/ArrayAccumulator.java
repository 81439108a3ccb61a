package dev.plimsoll.internal.function.aggregate;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.EncodedColumn;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.kernels.Masks;
import java.util.ArrayList;
import java.util.List;

/** An accumulator whose state lies in arrays that are indexed by group. */
public abstract class ArrayAccumulator implements Accumulator {
  /** The most values that an aggregate can keep for one group. */
  protected static final int MAX_GROUP_VALUES = Integer.MAX_VALUE - 64;

  private int capacity;
  private int groupCount;

  /** Grows the arrays from one capacity to a larger one. The new groups are empty. */
  protected abstract void grow(int from, int to);

  @Override
  public final void ensureGroups(int groups) {
    groupCount = Math.max(groupCount, groups);
    if (groups > capacity) {
      int grown = Math.max(groups, (int) Math.min(2L * capacity, 1 << 28));
      grow(capacity, grown);
      capacity = grown;
    }
  }

  protected final int groupCount() {
    return groupCount;
  }

  /** Returns a number of values that a group is to keep, or throws if they are too many. */
  protected static int groupSize(long values) {
    if (values > MAX_GROUP_VALUES) {
      throw new PlimsollException(
          ErrorCode.LIMIT_EXCEEDED,
          "A group has more values than an aggregate can hold: the limit is " + MAX_GROUP_VALUES);
    }
    return (int) values;
  }

  /** Returns those of {@code rows} where no argument is NULL. */
  static long[] complete(Vector[] arguments, int size, long[] rows, Workspace workspace) {
    long[] complete = rows;
    for (Vector argument : arguments) {
      long[] presence = argument.presence();
      complete =
          presence == null ? complete : Masks.and(complete, presence, size, workspace.mask(size));
    }
    return complete;
  }

  static long[] complete(EncodedColumn[] arguments, long[] rows, Workspace workspace) {
    long[] complete = rows;
    for (EncodedColumn argument : arguments) {
      complete = argument.present(complete, workspace);
    }
    return complete;
  }

  static boolean isComplete(Vector[] arguments, int row) {
    for (Vector argument : arguments) {
      if (argument.isNull(row)) {
        return false;
      }
    }
    return true;
  }

  static long[] longs(Vector vector) {
    return ((FixedWidthVector) vector).longs();
  }

  /** Returns the types of an ordered function's arguments. */
  static List<DataType> withOrdinal(List<DataType> parameters) {
    List<DataType> types = new ArrayList<>(parameters);
    types.add(DataType.BIGINT);
    return types;
  }
}
