package dev.plimsoll.internal.function.aggregate;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.EncodedColumn;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.kernels.Kernels;
import dev.plimsoll.kernels.LaneOrder;
import dev.plimsoll.kernels.Masks;
import dev.plimsoll.kernels.internal.OutOfLine;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** min and max of fixed-width values, by {@link LaneOrder#place place}. */
final class MinMax extends ArrayAccumulator implements Accumulator.Portable {
  private static final long WORST = Long.MIN_VALUE;

  private static final int ROWS_PER_GROUP_BETWEEN_FLOORS = 16;
  private static final int MIN_ROWS_BETWEEN_FLOORS = 4096;
  private static final int ROWS_PER_PICKED_ROW = 32;
  private static final int TABLE_CELLS_PER_RANGE = 24;

  private final DataType type;
  private final LaneOrder order;

  /**
   * All ones for min, else 0. A value's score is its place XOR this, so the highest score always
   * wins.
   */
  private final long flip;

  private long[] best = {};

  /** The groups that have seen the lowest score, which otherwise marks an empty group. */
  private long[] hasWorst = {};

  /** A lower bound on the scores of the first {@code groupsAtFloor} groups. */
  private long floor = WORST;

  private int groupsAtFloor;
  private long rowsSinceFloor;

  MinMax(DataType type, boolean largest) {
    this.type = type;
    this.order = type.order();
    this.flip = largest ? 0 : -1;
  }

  @Override
  protected void grow(int from, int to) {
    best = Arrays.copyOf(best, to);
    Arrays.fill(best, from, to, WORST);
    hasWorst = Arrays.copyOf(hasWorst, Masks.words(to));
  }

  private void offer(int group, long score) {
    if (score > best[group]) {
      best[group] = score;
    } else if (score == WORST) {
      Masks.set(hasWorst, group);
    }
  }

  /**
   * Returns a lower bound on all groups' scores. With few groups, one SIMD range test against it
   * discards most rows.
   */
  private long floor(int rows) {
    rowsSinceFloor += rows;
    if (rowsSinceFloor
        > (long) ROWS_PER_GROUP_BETWEEN_FLOORS * groupCount() + MIN_ROWS_BETWEEN_FLOORS) {
      floor = Long.MAX_VALUE;
      for (int group = 0; group < groupCount(); group++) {
        floor = Math.min(floor, best[group]);
      }
      groupsAtFloor = groupCount();
      rowsSinceFloor = 0;
    }
    return groupsAtFloor == groupCount() ? floor : WORST;
  }

  /** Returns whether max has reached the greatest key. Any NaN has, whatever its payload. */
  private boolean isUnbeatable(long score) {
    return flip == 0 && order.key(order.laneOfPlace(score)) == order.maxKey();
  }

  /** Returns the lowest or the highest key of the raw values that may beat a score. */
  private long keyToBeat(long score, boolean lowest) {
    if (lowest != (flip == 0)) {
      return lowest ? Long.MIN_VALUE : Long.MAX_VALUE;
    }
    return order.key(order.laneOfPlace((Math.min(score, Long.MAX_VALUE - 1) + 1) ^ flip));
  }

  private long[] aboveFloor(long[] values, int size, long[] rows, Workspace workspace) {
    long reached = floor(size);
    if (reached == WORST || isUnbeatable(reached)) {
      return reached == WORST ? rows : workspace.mask(size, false);
    }
    long[] above = workspace.mask(size);
    workspace
        .kernels()
        .inRange(order, values, keyToBeat(reached, true), keyToBeat(reached, false), size, above);
    floor = 2 * Masks.count(above, size) > size ? WORST : floor;
    return Masks.and(above, rows, size, above);
  }

  @Override
  public long[] addEncoded(
      int @Nullable [] groups,
      int group,
      EncodedColumn[] arguments,
      int size,
      long[] rows,
      Workspace workspace) {
    EncodedColumn column = arguments[0];

    if (groups == null && Masks.count(rows, size) == size && tryOffer(group, column.zone())) {
      return workspace.mask(size, false);
    }
    long reached = groups == null ? best[group] : floor(size);
    if (reached == WORST) {
      return rows;
    }
    long low = keyToBeat(reached, true);
    long high = keyToBeat(reached, false);
    long[] above = workspace.mask(size, false);
    EncodedColumn.Zone zone = column.zone();
    if (isUnbeatable(reached) || (zone != null && !OutOfLine.test(() -> zone.mayHold(low, high)))) {
      return above;
    }
    if (!column.trySelect(low, high, above, workspace)) {
      return rows;
    }
    Masks.and(above, column.present(rows, workspace), size, above);
    if (Masks.count(above, size) > size / ROWS_PER_PICKED_ROW) {
      return above;
    }
    long[] values = longs(column.decode(above, workspace));
    for (int row = Masks.next(above, 0, size); row >= 0; row = Masks.next(above, row + 1, size)) {
      offer(groups == null ? group : groups[row], order.place(values[row]) ^ flip);
    }
    return Masks.fill(above, size, false);
  }

  /** Takes the best value from statistics, unless it is a float zero, whose sign they lack. */
  private boolean tryOffer(int group, EncodedColumn.@Nullable Zone zone) {
    OptionalLong key = zone == null ? OptionalLong.empty() : zone.extremeKey(flip == 0);
    if (key.isEmpty() || (order == LaneOrder.FLOAT && key.getAsLong() == 0)) {
      return false;
    }
    offer(group, order.place(order.lane(key.getAsLong())) ^ flip);
    return true;
  }

  /** Adds every row without a branch, and returns false if one has the lowest score. */
  private boolean offerAll(int[] groups, long[] values, int size) {
    long[] scores = best;
    long least = Long.MAX_VALUE;
    for (int row = 0; row < size; row++) {
      long score = order.place(values[row]) ^ flip;
      scores[groups[row]] = Math.max(scores[groups[row]], score);
      least = Math.min(least, score);
    }
    return least != WORST;
  }

  private boolean isEmpty(int group) {
    return best[group] == WORST && !Masks.get(hasWorst, group);
  }

  @Override
  public void add(int[] groups, Vector[] arguments, int size, long[] rows, Workspace workspace) {
    long[] values = longs(arguments[0]);
    long[] present =
        aboveFloor(values, size, complete(arguments, size, rows, workspace), workspace);
    if (Masks.count(present, size) == size && offerAll(groups, values, size)) {
      return;
    }
    for (int word = 0; word < Masks.words(size); word++) {
      for (long bits = Masks.word(present, word, size); bits != 0; bits &= bits - 1) {
        int row = (word << 6) + Long.numberOfTrailingZeros(bits);
        offer(groups[row], order.place(values[row]) ^ flip);
      }
    }
  }

  @Override
  public void addAll(int group, Vector[] arguments, int size, long[] rows, Workspace workspace) {
    long[] present = complete(arguments, size, rows, workspace);
    long[] values = longs(arguments[0]);
    int first = Masks.next(present, 0, size);
    if (first < 0) {
      return;
    }
    offer(group, order.place(values[first]) ^ flip);
    if (Masks.get(present, size - 1)) {
      // In sorted data the first or the last row wins, so the kernel finds no better candidate.
      offer(group, order.place(values[size - 1]) ^ flip);
    }
    long start = order.laneOfPlace(best[group] ^ flip);
    Kernels kernels = workspace.kernels();
    offer(
        group,
        order.place(
                flip == 0
                    ? kernels.max(order, start, values, present, size)
                    : kernels.min(order, start, values, present, size))
            ^ flip);
  }

  @Override
  public void merge(Accumulator other, int[] from, int[] into, int count) {
    MinMax others = (MinMax) other;
    for (int i = 0; i < count; i++) {
      if (!others.isEmpty(from[i])) {
        offer(into[i], others.best[from[i]]);
      }
    }
  }

  @Override
  public Vector finish(int firstGroup, int count, Workspace workspace) {
    long[] values = workspace.longs(count);
    long[] presence = workspace.mask(count, true);
    for (int i = 0; i < count; i++) {
      values[i] = order.laneOfPlace(best[firstGroup + i] ^ flip);
      if (isEmpty(firstGroup + i)) {
        Masks.clear(presence, i);
      }
    }
    return new FixedWidthVector(type, count, presence, values);
  }

  /**
   * Ranges that overlap much use a sparse table, in which each is two whose length is a power of
   * two.
   */
  @Override
  public @Nullable Vector ofRanges(
      List<Vector> arguments,
      long @Nullable [] counted,
      int[] starts,
      int[] ends,
      int count,
      Workspace workspace) {
    int first = Integer.MAX_VALUE;
    int end = 0;
    int lengths = 1;
    long total = 0;
    for (int i = 0; i < count; i++) {
      first = Math.min(first, starts[i]);
      end = Math.max(end, ends[i]);
      lengths |= ends[i] - starts[i];
      total += ends[i] - starts[i];
    }
    int span = end - first;
    if (total <= 2L * span && counted == null && arguments.getFirst().presence() == null) {
      return scan(longs(arguments.getFirst()), starts, ends, count, workspace);
    }
    long[][] levels = new long[Integer.SIZE - Integer.numberOfLeadingZeros(lengths)][];
    if ((long) span * levels.length > (long) TABLE_CELLS_PER_RANGE * count) {
      return null;
    }
    levels[0] = workspace.longs(span);
    if (!toScores(arguments.getFirst(), counted, first, span, levels[0])) {
      return null;
    }
    for (int level = 1; level < levels.length; level++) {
      levels[level] = workspace.longs(span);
      widen(levels[level - 1], 1 << (level - 1), span - (1 << level) + 1, levels[level]);
    }
    return lookUp(levels, first, starts, ends, count, workspace);
  }

  private Vector scan(long[] values, int[] starts, int[] ends, int count, Workspace workspace) {
    long[] out = workspace.longs(count);
    long[] presence = workspace.mask(count, true);
    for (int i = 0; i < count; i++) {
      long score = WORST;
      for (int row = starts[i], end = ends[i]; row < end; row++) {
        score = Math.max(score, order.place(values[row]) ^ flip);
      }
      out[i] = order.laneOfPlace(score ^ flip);
      if (starts[i] == ends[i]) {
        Masks.clear(presence, i);
      }
    }
    return new FixedWidthVector(type, count, presence, out);
  }

  /** Rows that do not count get the lowest score. Returns false if another has it too. */
  private boolean toScores(
      Vector column, long @Nullable [] counted, int first, int span, long[] scores) {
    long[] values = longs(column);
    long[] presence = column.presence();
    boolean distinct = true;
    for (int i = 0; i < span; i++) {
      int row = first + i;
      boolean counts =
          (presence == null || Masks.get(presence, row))
              && (counted == null || Masks.get(counted, row));
      scores[i] = counts ? order.place(values[row]) ^ flip : WORST;
      distinct &= !counts || scores[i] != WORST;
    }
    return distinct;
  }

  private static void widen(long[] halves, int half, int count, long[] out) {
    System.arraycopy(halves, half, out, 0, count);
    for (int i = 0; i < count; i++) {
      out[i] = Math.max(out[i], halves[i]);
    }
  }

  private Vector lookUp(
      long[][] levels, int first, int[] starts, int[] ends, int count, Workspace workspace) {
    long[] values = workspace.longs(count);
    long[] presence = workspace.mask(count, true);
    for (int i = 0; i < count; i++) {
      int level = 31 - Integer.numberOfLeadingZeros(ends[i] - starts[i]);
      long score =
          level < 0
              ? WORST
              : Math.max(
                  levels[level][starts[i] - first], levels[level][ends[i] - first - (1 << level)]);
      values[i] = order.laneOfPlace(score ^ flip);
      if (score == WORST) {
        Masks.clear(presence, i);
      }
    }
    return new FixedWidthVector(type, count, presence, values);
  }

  @Override
  public void writeState(int group, ByteBuffer out) {
    if (!isEmpty(group)) {
      out.putLong(best[group]);
    }
  }

  @Override
  public void addState(int group, ByteBuffer in) {
    if (in.hasRemaining()) {
      offer(group, in.getLong());
    }
  }

  @Override
  public long retainedBytes() {
    return 8L * (best.length + hasWorst.length);
  }
}
