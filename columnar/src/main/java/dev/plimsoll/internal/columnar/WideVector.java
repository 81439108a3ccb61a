package dev.plimsoll.internal.columnar;

import org.jspecify.annotations.Nullable;

/** Values of 128 bits: long decimals and intervals. */
public record WideVector(
    DataType type, int size, long @Nullable [] presence, long[] high, long[] low)
    implements Vector {
  public Int128 get(int row) {
    return new Int128(high[row], low[row]);
  }

  @Override
  public WideVector withPresence(long @Nullable [] presence) {
    return new WideVector(type, size, presence, high, low);
  }
}
