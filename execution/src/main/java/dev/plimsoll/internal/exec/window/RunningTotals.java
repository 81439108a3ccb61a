package dev.plimsoll.internal.exec.window;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.WideVector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.function.RowLoops;
import dev.plimsoll.internal.function.aggregate.Accumulator;
import dev.plimsoll.internal.scan.Workers;
import dev.plimsoll.kernels.LaneOrder;
import dev.plimsoll.kernels.Masks;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Counts and integer sums over any frames, as differences of prefix sums. Threads may share it. */
final class RunningTotals implements WindowAggregates.OverFrames {
  private static final int BLOCK_ROWS = 1 << 15;

  private final DataType result;

  /** The totals before each row and after the last. There are no counts if every row counts. */
  private final int @Nullable [] counts;

  private final long @Nullable [] sums;

  private RunningTotals(DataType result, int @Nullable [] counts, long @Nullable [] sums) {
    this.result = result;
    this.counts = counts;
    this.sums = sums;
  }

  /** Returns null for any other function, and for values whose sums might not fit a long. */
  static @Nullable RunningTotals of(AggregateInput input) {
    Accumulator.Total total = input.newAccumulator(0).total();
    if (total == null) {
      return null;
    }
    int size = input.rows().size();
    Workers workers = input.rows().workers();
    long[] counted = input.counted();
    for (Vector argument : input.arguments()) {
      counted =
          counted == null
              ? argument.presence()
              : Vectors.present(argument, counted, Workspace.unpooled());
    }
    long[] sums =
        total == Accumulator.Total.ROWS
            ? null
            : sums(RowLoops.longs(input.arguments().getFirst()), counted, size, workers);
    return total == Accumulator.Total.RAW_VALUES && sums == null
        ? null
        : new RunningTotals(
            input.function().result(),
            counted == null ? null : counts(counted, size, workers),
            sums);
  }

  private static int[] counts(long[] counted, int size, Workers workers) {
    int[] counts = new int[size + 1];
    for (int word = 0, count = 0; word < size >>> 6; word++) {
      count += Long.bitCount(counted[word]);
      counts[(word + 1) << 6] = count;
    }
    workers.forEach(
        Math.ceilDiv(size, BLOCK_ROWS),
        (_, block) -> {
          int from = block * BLOCK_ROWS;
          for (int row = from, count = counts[from], end = blockEnd(from, size); row < end; row++) {
            count += (int) (counted[row >>> 6] >>> row) & 1;
            counts[row + 1] = count;
          }
        });
    return counts;
  }

  /** Threads first find the total of each block, and then the running sums within it. */
  private static long @Nullable [] sums(
      long[] values, long @Nullable [] counted, int size, Workers workers) {
    int blocks = Math.ceilDiv(size, BLOCK_ROWS);
    long[] before = new long[blocks + 1];
    long[] magnitudes = new long[blocks];
    workers.forEach(
        blocks,
        (_, block) -> {
          long sum = 0;
          long bits = 0;
          for (int row = block * BLOCK_ROWS, end = blockEnd(row, size); row < end; row++) {
            long value = valueAt(values, counted, row);
            bits |= value ^ (value >> 63);
            sum += value;
          }
          before[block + 1] = sum;
          magnitudes[block] = bits;
        });
    for (int block = 0; block < blocks; block++) {
      if (magnitudes[block] >= Long.MAX_VALUE / size / 2) {
        return null;
      }
      before[block + 1] += before[block];
    }
    long[] sums = new long[size + 1];
    workers.forEach(
        blocks,
        (_, block) -> {
          long sum = before[block];
          for (int row = block * BLOCK_ROWS, end = blockEnd(row, size); row < end; row++) {
            sum += valueAt(values, counted, row);
            sums[row + 1] = sum;
          }
        });
    return sums;
  }

  private static int blockEnd(int from, int size) {
    return from + Math.min(BLOCK_ROWS, size - from);
  }

  private static long valueAt(long[] values, long @Nullable [] counted, int row) {
    return counted == null ? values[row] : values[row] & -(counted[row >>> 6] >>> row & 1);
  }

  @Override
  public Vector aggregate(FrameBatch frames, Workspace workspace) {
    int count = frames.count();
    long[] rows = workspace.longs(count);
    long[] low = workspace.longs(count);
    Arrays.fill(rows, 0, count, 0);
    Arrays.fill(low, 0, count, 0);
    for (int piece = 0; piece < frames.pieces(); piece++) {
      int[] starts = frames.starts()[piece];
      int[] ends = frames.ends()[piece];
      for (int i = 0; i < count; i++) {
        rows[i] += counts == null ? ends[i] - starts[i] : counts[ends[i]] - counts[starts[i]];
        low[i] += sums == null ? 0 : sums[ends[i]] - sums[starts[i]];
      }
    }
    if (sums == null) {
      return new FixedWidthVector(result, count, null, rows);
    }
    long[] presence = workspace.mask(count);
    workspace.kernels().inRange(LaneOrder.SIGNED, rows, 1, Long.MAX_VALUE, count, presence);
    long[] high = workspace.longs(count);
    for (int i = 0; i < count; i++) {
      high[i] = low[i] >> 63;
    }
    return new WideVector(
        result, count, Masks.count(presence, count) == count ? null : presence, high, low);
  }
}
