package dev.plimsoll.internal.aggregate;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.kernels.LaneOrder;
import dev.plimsoll.kernels.Masks;
import java.util.Arrays;

/**
 * Quantiles of lanes. It keeps their ranks, and finds each wanted one by selection, without a full
 * sort.
 */
final class LaneQuantiles extends GroupArrays {
  private static final int SORT_BELOW = 24;

  private final DataType input;
  private final LaneOrder order;
  private final Quantiles quantiles;
  private final LaneLists ranks = new LaneLists();

  LaneQuantiles(DataType input, Quantiles quantiles) {
    this.input = input;
    this.order = input.order();
    this.quantiles = quantiles;
  }

  @Override
  void grow(int from, int to) {
    ranks.grow(from, to);
  }

  @Override
  public void add(int[] groups, Vector[] arguments, int size, long[] rows, Workspace workspace) {
    long[] present = Vectors.present(arguments[0], rows, workspace);
    long[] lanes = lanes(arguments[0]);
    for (int word = 0; word < Masks.words(size); word++) {
      for (long bits = Masks.word(present, word, size); bits != 0; bits &= bits - 1) {
        int row = (word << 6) + Long.numberOfTrailingZeros(bits);
        ranks.add(groups[row], order.rank(lanes[row]));
      }
    }
  }

  @Override
  public void merge(Accumulator other, int[] from, int[] into, int count) {
    for (int i = 0; i < count; i++) {
      ranks.addAll(into[i], ((LaneQuantiles) other).ranks, from[i]);
    }
  }

  @Override
  public Vector finish(int firstGroup, int count, Workspace workspace) {
    VectorBuilder out = new VectorBuilder(quantiles.resultType(input), count);
    for (int group = firstGroup; group < firstGroup + count; group++) {
      int size = ranks.size(group);
      if (size == 0) {
        out.appendNull();
      } else {
        quantiles.append(input, size, new Selection(ranks.lanes(group), size), out);
      }
    }
    return out.build();
  }

  @Override
  public Sliding sliding() {
    return new SlidingQuantiles(input, quantiles);
  }

  @Override
  public long retainedBytes() {
    return ranks.retainedBytes();
  }

  /** Reorders one group's ranks in place. */
  private final class Selection implements Quantiles.RankedLanes {
    private final long[] values;
    private final int size;

    /** The index selected last: nothing before it is larger, and nothing after it smaller. */
    private int settled = -1;

    Selection(long[] values, int size) {
      this.values = values;
      this.size = size;
    }

    @Override
    public LaneOrder order() {
      return order;
    }

    @Override
    public long select(int index) {
      int from = index > settled ? settled + 1 : 0;
      int to = index > settled ? size : settled + 1;
      // Past this many rounds the pivots have been bad, and sorting bounds the time.
      for (int rounds = 64; to - from >= SORT_BELOW && rounds > 0; rounds--) {
        long pivot = pivot(from, to);
        int smaller = partition(from, to, pivot, 0);
        if (index < smaller) {
          to = smaller;
        } else if (smaller > from) {
          from = smaller;
        } else {
          from = partition(from, to, pivot, 1);
          to = index < from ? from : to;
        }
      }
      Arrays.sort(values, from, to);
      settled = index;
      return order.laneOfRank(values[index]);
    }

    private long pivot(int from, int to) {
      long seed = LaneOrder.mix((long) from << 32 | to);
      long first = values[from + (int) ((seed >>> 1) % (to - from))];
      long second = values[from + (int) ((seed >>> 24) % (to - from))];
      return Math.clamp(
          values[(from + to) >>> 1], Math.min(first, second), Math.max(first, second));
    }

    /**
     * Moves the ranks below the pivot, and with {@code orEqual} 1 those equal, to the front,
     * without a branch.
     */
    private int partition(int from, int to, long pivot, int orEqual) {
      int end = from;
      for (int at = from; at < to; at++) {
        long value = values[at];
        values[at] = values[end];
        values[end] = value;
        end +=
            (Long.compareUnsigned(value ^ Long.MIN_VALUE, pivot ^ Long.MIN_VALUE) - orEqual) >>> 31;
      }
      return end;
    }
  }
}
