package dev.plimsoll.internal.aggregate;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.LaneVector;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.kernels.LaneOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The quantiles of a window frame of lanes. It keeps their ranks sorted, in blocks short enough to
 * insert into.
 */
final class SlidingQuantiles implements Accumulator.Sliding, Quantiles.RankedLanes {
  private static final int BLOCK_RANKS = 256;

  private static final class Block {
    final long[] ranks = new long[BLOCK_RANKS];
    int size;
  }

  private final DataType input;
  private final LaneOrder order;
  private final Quantiles quantiles;

  /** Ascending. None is empty, unless it is the only one. */
  private final List<Block> blocks = new ArrayList<>(List.of(new Block()));

  private int size;

  /** The block that was read last, and the number of ranks before it: the next read is near. */
  private int cursor;

  private int beforeCursor;

  SlidingQuantiles(DataType input, Quantiles quantiles) {
    this.input = input;
    this.order = input.order();
    this.quantiles = quantiles;
  }

  @Override
  public void add(Vector[] arguments, int row) {
    if (arguments[0].isNull(row)) {
      return;
    }
    long rank = order.rank(((LaneVector) arguments[0]).lanes()[row]);
    int index = blockOf(rank);
    Block block = blocks.get(index);
    int found = Arrays.binarySearch(block.ranks, 0, block.size, rank);
    int place = found < 0 ? ~found : found;
    System.arraycopy(block.ranks, place, block.ranks, place + 1, block.size++ - place);
    block.ranks[place] = rank;
    size++;
    beforeCursor += index < cursor ? 1 : 0;
    if (block.size == BLOCK_RANKS) {
      Block upper = new Block();
      upper.size = BLOCK_RANKS / 2;
      block.size -= upper.size;
      System.arraycopy(block.ranks, block.size, upper.ranks, 0, upper.size);
      blocks.add(index + 1, upper);
      cursor += index < cursor ? 1 : 0;
    }
  }

  @Override
  public void remove(Vector[] arguments, int row) {
    if (arguments[0].isNull(row)) {
      return;
    }
    long rank = order.rank(((LaneVector) arguments[0]).lanes()[row]);
    int index = blockOf(rank);
    Block block = blocks.get(index);
    int place = Arrays.binarySearch(block.ranks, 0, block.size, rank);
    System.arraycopy(block.ranks, place + 1, block.ranks, place, --block.size - place);
    size--;
    beforeCursor -= index < cursor ? 1 : 0;
    if (block.size == 0 && blocks.size() > 1) {
      blocks.remove(index);
      cursor -= index < cursor ? 1 : 0;
    }
  }

  /** Returns the first block that reaches a rank, or else the last. */
  private int blockOf(long rank) {
    int low = 0;
    for (int high = blocks.size() - 1; low < high; ) {
      int middle = (low + high) >>> 1;
      Block block = blocks.get(middle);
      if (block.ranks[block.size - 1] < rank) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  @Override
  public void appendResult(VectorBuilder out) {
    if (size == 0) {
      out.appendNull();
    } else {
      quantiles.append(input, size, this, out);
    }
  }

  @Override
  public LaneOrder order() {
    return order;
  }

  @Override
  public long select(int index) {
    while (index < beforeCursor) {
      beforeCursor -= blocks.get(--cursor).size;
    }
    while (index >= beforeCursor + blocks.get(cursor).size) {
      beforeCursor += blocks.get(cursor++).size;
    }
    return order.laneOfRank(blocks.get(cursor).ranks[index - beforeCursor]);
  }
}
