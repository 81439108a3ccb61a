package dev.plimsoll.kernels.internal;

import dev.plimsoll.kernels.Arithmetic;
import dev.plimsoll.kernels.Comparison;
import dev.plimsoll.kernels.Kernels;
import dev.plimsoll.kernels.LaneFormat;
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

  @Override
  public void floatArithmetic(
      Arithmetic op, LaneFormat width, long[] left, long[] right, int rows, long[] out) {
    for (int row = 0; row < rows; row++) {
      double x = Double.longBitsToDouble(left[row]);
      double y = Double.longBitsToDouble(right[row]);
      out[row] =
          width.round(
              switch (op) {
                case ADD -> x + y;
                case SUBTRACT -> x - y;
                case MULTIPLY -> x * y;
                case DIVIDE -> x / y;
              });
    }
  }

  @Override
  public int integerArithmetic(
      Arithmetic op,
      LaneFormat format,
      long[] left,
      long[] right,
      long[] checked,
      int rows,
      long[] out) {
    boolean signed = format.order() == LaneOrder.SIGNED;
    for (int row = 0; row < rows; row++) {
      long x = left[row];
      long y = right[row];
      long result =
          switch (op) {
            case ADD -> x + y;
            case SUBTRACT -> x - y;
            case MULTIPLY -> x * y;
            case DIVIDE -> throw new IllegalArgumentException("Integer division has no kernel");
          };
      boolean wrapped =
          switch (op) {
            case ADD ->
                signed ? ((x ^ result) & (y ^ result)) < 0 : Long.compareUnsigned(result, x) < 0;
            case SUBTRACT -> signed ? ((x ^ y) & (x ^ result)) < 0 : Long.compareUnsigned(x, y) < 0;
            default ->
                signed
                    ? Math.multiplyHigh(x, y) != result >> 63
                    : Math.unsignedMultiplyHigh(x, y) != 0;
          };
      if ((wrapped || !format.holds(result)) && Masks.get(checked, row)) {
        return row;
      }
      out[row] = result;
    }
    return -1;
  }
}
