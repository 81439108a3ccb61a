package dev.plimsoll.internal.columnar;

import dev.plimsoll.kernels.Masks;
import org.jspecify.annotations.Nullable;

/**
 * A run of values of one type. Nobody writes to a vector that they did not make.
 *
 * <p>Arrays may be longer than the vector. Under a NULL, or in a row that its batch does not
 * select, a raw value holds anything, but a span or a dictionary code is always within bounds.
 */
public sealed interface Vector
    permits FixedWidthVector, WideVector, BytesVector, ListVector, StructVector {
  DataType type();

  int size();

  /** Returns the mask of the rows that are not NULL, or null if none is NULL. */
  long @Nullable [] presence();

  /** Returns the same values under another presence mask. */
  Vector withPresence(long @Nullable [] presence);

  /** For loops that meet vectors of every layout, in which a virtual call is never inlined. */
  static boolean isNullAt(Vector vector, int row) {
    return vector instanceof FixedWidthVector values
        ? values.isNull(row)
        : vector instanceof BytesVector bytes ? bytes.isNull(row) : vector.isNull(row);
  }

  default boolean isNull(int row) {
    // A call that has seen every kind of vector is slow, so the commonest is tested for.
    long[] presence = this instanceof FixedWidthVector values ? values.presence() : presence();
    return presence != null && !Masks.get(presence, row);
  }
}
