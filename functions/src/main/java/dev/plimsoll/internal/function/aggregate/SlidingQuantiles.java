package dev.plimsoll.internal.function.aggregate;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.kernels.LaneOrder;

/** The quantiles of a window frame. */
final class SlidingQuantiles extends SortedFrame implements Quantiles.RankedLongs {
  private final DataType input;
  private final Quantiles quantiles;

  SlidingQuantiles(DataType input, Quantiles quantiles) {
    super(input);
    this.input = input;
    this.quantiles = quantiles;
  }

  @Override
  protected void append(int count, VectorBuilder out) {
    quantiles.append(
        input,
        count,
        values == null ? this : new Quantiles.RankedRows(values, index -> (int) rankAt(index)),
        out);
  }

  @Override
  public LaneOrder order() {
    return order;
  }

  @Override
  public long select(int index) {
    return order.laneOfRank(rankAt(index));
  }
}
