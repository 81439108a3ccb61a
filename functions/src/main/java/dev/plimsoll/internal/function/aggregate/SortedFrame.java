package dev.plimsoll.internal.function.aggregate;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Layout;
import dev.plimsoll.internal.columnar.ValueOrder;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.kernels.LaneOrder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The values of a window frame, for order statistics. It keeps their ranks sorted, in blocks short
 * enough to insert into. For a value wider than 64 bits it keeps the row number, and compares
 * through that.
 */
public abstract class SortedFrame implements Accumulator.Sliding {
  private static final int BLOCK_RANKS = 256;

  private static final class Block {
    final long[] ranks = new long[BLOCK_RANKS];
    int size;
  }

  /** A block that was read, and the number of ranks before it: a later read is near one. */
  private static final class Cursor {
    int block;
    int before;
  }

  final LaneOrder order;

  /** Ascending. None is empty, unless it is the only one. */
  private final List<Block> blocks = new ArrayList<>(List.of(new Block()));

  private int size;

  /** The values, unless they are fixed-width. */
  @Nullable Vector values;

  private final Cursor[] cursors = {new Cursor(), new Cursor(), new Cursor()};

  protected SortedFrame(DataType input) {
    this.order = input.layout() == Layout.FIXED_WIDTH ? input.order() : LaneOrder.SIGNED;
  }

  @Override
  public void add(Vector[] arguments, int row) {
    if (arguments[0].isNull(row)) {
      return;
    }
    long rank = rank(arguments[0], row);
    int index = blockOf(rank);
    Block block = blocks.get(index);
    int place = search(block, rank);
    System.arraycopy(block.ranks, place, block.ranks, place + 1, block.size++ - place);
    block.ranks[place] = rank;
    boolean splits = block.size == BLOCK_RANKS;
    changed(index, 1, splits);
    if (splits) {
      Block upper = new Block();
      upper.size = BLOCK_RANKS / 2;
      block.size -= upper.size;
      System.arraycopy(block.ranks, block.size, upper.ranks, 0, upper.size);
      blocks.add(index + 1, upper);
    }
  }

  @Override
  public void remove(Vector[] arguments, int row) {
    if (arguments[0].isNull(row)) {
      return;
    }
    long rank = rank(arguments[0], row);
    int index = blockOf(rank);
    Block block = blocks.get(index);
    int place = search(block, rank);
    System.arraycopy(block.ranks, place + 1, block.ranks, place, --block.size - place);
    boolean vanishes = block.size == 0 && blocks.size() > 1;
    changed(index, -1, vanishes);
    if (vanishes) {
      blocks.remove(index);
    }
  }

  /** Notes that a block gained or lost a rank, and whether the list gained or lost a block so. */
  private void changed(int index, int step, boolean blockToo) {
    size += step;
    for (Cursor cursor : cursors) {
      if (index < cursor.block) {
        cursor.before += step;
        cursor.block += blockToo ? step : 0;
      }
    }
  }

  private long rank(Vector argument, int row) {
    if (argument instanceof FixedWidthVector longs) {
      return order.rank(longs.longs()[row]);
    }
    values = argument;
    return row;
  }

  private int compare(long left, long right) {
    return values == null
        ? Long.compare(left, right)
        : ValueOrder.compareStrictly(values, (int) left, values, (int) right);
  }

  /** Returns the first place in a block that is not below a rank. */
  private int search(Block block, long rank) {
    int low = 0;
    for (int high = block.size; low < high; ) {
      int middle = (low + high) >>> 1;
      if (compare(block.ranks[middle], rank) < 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** Returns the first block that reaches a rank, or else the last. */
  private int blockOf(long rank) {
    int low = 0;
    for (int high = blocks.size() - 1; low < high; ) {
      int middle = (low + high) >>> 1;
      Block block = blocks.get(middle);
      if (compare(block.ranks[block.size - 1], rank) < 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  @Override
  public final void appendResult(VectorBuilder out) {
    if (size == 0) {
      out.appendNull();
    } else {
      append(size, out);
    }
  }

  /** Appends the result for a frame of one or more values. */
  protected abstract void append(int count, VectorBuilder out);

  /** Returns the rank at a place in the order. Each third of the places has a cursor. */
  protected final long rankAt(int index) {
    Cursor cursor = cursors[(int) ((long) index * cursors.length / size)];
    while (index < cursor.before) {
      cursor.before -= blocks.get(--cursor.block).size;
    }
    while (index >= cursor.before + blocks.get(cursor.block).size) {
      cursor.before += blocks.get(cursor.block++).size;
    }
    return blocks.get(cursor.block).ranks[index - cursor.before];
  }
}
