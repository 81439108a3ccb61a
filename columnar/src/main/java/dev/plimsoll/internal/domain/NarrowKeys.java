package dev.plimsoll.internal.domain;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Int128;
import dev.plimsoll.internal.columnar.Interval;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.WideVector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.kernels.LaneOrder;
import dev.plimsoll.kernels.Masks;

/**
 * Keys of 64 bits for intervals and long decimals, so that the kernels can compare most of them.
 */
final class NarrowKeys {
  private NarrowKeys() {}

  /**
   * Returns each wide value's key if that is well within a long, and else the long of its sign that
   * is furthest from 0. So the keys order as the values do, but those two stand for many.
   */
  static FixedWidthVector of(WideVector vector, Workspace workspace) {
    long[] high = vector.high();
    long[] low = vector.low();
    long[] keys = workspace.longs(vector.size());
    if (vector.type().id() == TypeId.INTERVAL) {
      narrowIntervals(high, low, vector.size(), keys);
    } else {
      for (int row = 0; row < vector.size(); row++) {
        keys[row] = narrow(high[row], low[row]);
      }
    }
    return new FixedWidthVector(DataType.BIGINT, vector.size(), vector.presence(), keys);
  }

  private static void narrowIntervals(long[] high, long[] low, int size, long[] keys) {
    for (int row = 0; row < size; row++) {
      Int128 length = Interval.unpack(new Int128(high[row], low[row])).length();
      keys[row] = narrow(length.high(), length.low());
    }
  }

  /** Is {@link #of(WideVector, Workspace)} for one key. */
  static long narrow(long high, long low) {
    long beyond = high ^ (low >> 63);
    long saturates = (beyond | -beyond) >> 63;
    return low ^ (saturates & (low ^ Long.MAX_VALUE ^ (high >> 63)));
  }

  /** Returns the mask of those of {@code rows} whose narrow keys stand for many values. */
  static long[] saturated(FixedWidthVector keys, long[] rows, Workspace workspace) {
    long[] exact = workspace.mask(keys.size());
    workspace
        .kernels()
        .inRange(
            LaneOrder.SIGNED,
            keys.longs(),
            Long.MIN_VALUE + 1,
            Long.MAX_VALUE - 1,
            keys.size(),
            exact);
    return Masks.andNot(rows, exact, keys.size(), exact);
  }
}
