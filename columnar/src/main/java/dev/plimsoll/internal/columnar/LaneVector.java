package dev.plimsoll.internal.columnar;

import org.jspecify.annotations.Nullable;

/** Values of up to 64 bits, each widened to one lane. {@link TypeId} says what a lane holds. */
public record LaneVector(DataType type, int size, long @Nullable [] presence, long[] lanes)
    implements Vector {
  public double getDouble(int row) {
    return Double.longBitsToDouble(lanes[row]);
  }

  @Override
  public LaneVector withPresence(long @Nullable [] presence) {
    return new LaneVector(type, size, presence, lanes);
  }
}
