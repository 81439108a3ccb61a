package dev.plimsoll.kernels.internal;

import dev.plimsoll.kernels.Comparison;
import dev.plimsoll.kernels.Kernels;
import dev.plimsoll.kernels.LaneOrder;
import dev.plimsoll.kernels.Masks;

/** The kernels in plain Java. */
public final class ScalarKernels implements Kernels {
  public static final Kernels INSTANCE = new ScalarKernels();

  private ScalarKernels() {}

  @Override
  public String name() {
    return "scalar";
  }

  @Override
  public void compare(
      LaneOrder order, Comparison op, long[] left, long[] right, int rows, long[] out) {
    Masks.fill(out, rows, false);
    for (int row = 0; row < rows; row++) {
      out[row >>> 6] |= (op.holds(order.compare(left[row], right[row])) ? 1L : 0L) << row;
    }
  }

  @Override
  public void inRange(
      LaneOrder order, long[] lanes, long lowKey, long highKey, int rows, long[] out) {
    Masks.fill(out, rows, false);
    for (int row = 0; row < rows; row++) {
      long key = order.key(lanes[row]);
      out[row >>> 6] |= (key >= lowKey && key <= highKey ? 1L : 0L) << row;
    }
  }
}
