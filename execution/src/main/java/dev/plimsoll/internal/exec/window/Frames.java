package dev.plimsoll.internal.exec.window;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.exec.sort.EqualRuns;
import dev.plimsoll.internal.exec.sort.SortedSearch;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.SortKey;
import dev.plimsoll.internal.plan.WindowCall;
import dev.plimsoll.internal.plan.WindowCall.Bound;
import dev.plimsoll.internal.plan.WindowCall.Exclusion;
import dev.plimsoll.internal.plan.WindowCall.Side;
import dev.plimsoll.internal.plan.WindowCall.Unit;
import dev.plimsoll.internal.sort.SortColumn;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Finds each row's frame: its first row, and the row after its last. Threads may share it. */
final class Frames {
  private final WindowCall.Frame frame;
  private final WindowRows rows;
  private final EqualRuns partitions;
  private final @Nullable EqualRuns peers;
  private final @Nullable Vector sortKey;

  Frames(WindowCall.Frame frame, WindowRows rows) {
    this.frame = frame;
    this.rows = rows;
    this.partitions = rows.partitions();
    boolean toPeers =
        frame.start().side() == Side.CURRENT_ROW || frame.end().side() == Side.CURRENT_ROW;
    boolean toValues = frame.start().value() != null || frame.end().value() != null;
    boolean excludesPeers =
        frame.exclusion() == Exclusion.GROUP || frame.exclusion() == Exclusion.TIES;
    this.peers =
        (frame.keepsPeers() && toPeers) || frame.unit() == Unit.GROUPS || excludesPeers
            ? rows.peers()
            : null;
    this.sortKey =
        frame.unit() == Unit.RANGE && toValues
            ? rows.whole(rows.order().getFirst().column())
            : null;
  }

  boolean exclude() {
    return frame.exclusion() != Exclusion.NO_OTHERS;
  }

  boolean startWithPartition() {
    return frame.exclusion() == Exclusion.NO_OTHERS
        && reaches(frame, frame.start(), !rows.order().isEmpty(), Side.UNBOUNDED_PRECEDING);
  }

  boolean areWholePartitions() {
    return areWholePartitions(frame, !rows.order().isEmpty());
  }

  static boolean areWholePartitions(WindowCall.Frame frame, boolean ordered) {
    return frame.exclusion() == Exclusion.NO_OTHERS
        && reaches(frame, frame.start(), ordered, Side.UNBOUNDED_PRECEDING)
        && reaches(frame, frame.end(), ordered, Side.UNBOUNDED_FOLLOWING);
  }

  /** Without an order, all rows are peers. */
  private static boolean reaches(WindowCall.Frame frame, Bound bound, boolean ordered, Side edge) {
    return bound.side() == edge
        || (frame.keepsPeers() && bound.side() == Side.CURRENT_ROW && !ordered);
  }

  FrameBatch of(int from, int count, Workspace workspace) {
    int[] starts = bounds(frame.start(), false, from, count, workspace);
    int[] ends = bounds(frame.end(), true, from, count, workspace);
    for (int i = 0; i < count; i++) {
      ends[i] = Math.max(ends[i], starts[i]);
    }
    if (frame.exclusion() == Exclusion.NO_OTHERS) {
      return new FrameBatch(new int[][] {starts}, new int[][] {ends}, count);
    }
    boolean withPeers = frame.exclusion() != Exclusion.CURRENT_ROW;
    int[] gapStarts =
        clamp(currentRows(withPeers, false, from, count, workspace), starts, ends, count);
    int[] gapEnds =
        clamp(currentRows(withPeers, true, from, count, workspace), starts, ends, count);
    if (frame.exclusion() != Exclusion.TIES) {
      return new FrameBatch(new int[][] {starts, gapEnds}, new int[][] {gapStarts, ends}, count);
    }
    int[] ownStarts = clamp(currentRows(false, false, from, count, workspace), starts, ends, count);
    int[] ownEnds = clamp(currentRows(false, true, from, count, workspace), starts, ends, count);
    return new FrameBatch(
        new int[][] {starts, ownStarts, gapEnds}, new int[][] {gapStarts, ownEnds, ends}, count);
  }

  private static int[] clamp(int[] rows, int[] starts, int[] ends, int count) {
    for (int i = 0; i < count; i++) {
      rows[i] = Math.min(Math.max(rows[i], starts[i]), ends[i]);
    }
    return rows;
  }

  private int[] bounds(Bound bound, boolean isEnd, int from, int count, Workspace workspace) {
    return switch (bound.side()) {
      case UNBOUNDED_PRECEDING -> partitions.starts(from, count, workspace);
      case UNBOUNDED_FOLLOWING -> partitions.ends(from, count, workspace);
      case CURRENT_ROW -> currentRows(frame.keepsPeers(), isEnd, from, count, workspace);
      case PRECEDING, FOLLOWING -> {
        Column column = requireNonNull(bound.value());
        int direction = bound.side() == Side.PRECEDING ? -1 : 1;
        if (frame.unit() == Unit.GROUPS) {
          yield byGroups(
              steps(column, direction, from, count, workspace), isEnd, from, count, workspace);
        }
        yield sortKey == null
            ? byRows(
                steps(column, direction, from, count, workspace), isEnd, from, count, workspace)
            : byValues(
                sortKey,
                rows.read(column, from, count, workspace),
                direction,
                isEnd,
                from,
                workspace);
      }
    };
  }

  private int[] currentRows(
      boolean withPeers, boolean isEnd, int from, int count, Workspace workspace) {
    if (withPeers && peers != null) {
      return isEnd ? peers.ends(from, count, workspace) : peers.starts(from, count, workspace);
    }
    int[] out = workspace.ints(count);
    int first = isEnd ? from + 1 : from;
    for (int i = 0; i < count; i++) {
      out[i] = first + i;
    }
    return out;
  }

  private int[] steps(Column column, int direction, int from, int count, Workspace workspace) {
    FixedWidthVector offsets =
        (FixedWidthVector) rows.read(column, from, rows.isConstant(column) ? 1 : count, workspace);
    int[] steps = workspace.ints(count);
    for (int i = 0; i < offsets.size(); i++) {
      long offset = offsets.longs()[i];
      if (offset < 0 || offsets.isNull(i)) {
        throw WindowCall.badOffset(frame.unit().name());
      }
      steps[i] = direction * (int) Math.min(offset, Integer.MAX_VALUE);
    }
    Arrays.fill(steps, offsets.size(), count, steps[0]);
    return steps;
  }

  private int[] byRows(int[] steps, boolean isEnd, int from, int count, Workspace workspace) {
    int[] out = partitions.starts(from, count, workspace);
    int[] ends = partitions.ends(from, count, workspace);
    int first = isEnd ? from + 1 : from;
    for (int i = 0; i < count; i++) {
      int row = first + i;
      out[i] = row + Math.min(Math.max(steps[i], out[i] - row), ends[i] - row);
    }
    return out;
  }

  private int[] byGroups(int[] steps, boolean isEnd, int from, int count, Workspace workspace) {
    EqualRuns groups = requireNonNull(peers);
    int[] out = groups.runsOf(from, count, workspace);
    int[] starts = partitions.starts(from, count, workspace);
    int[] ends = partitions.ends(from, count, workspace);
    for (int i = 0; i < count; i++) {
      int group = Math.clamp((long) out[i] + steps[i] + (isEnd ? 1 : 0), 0, groups.count());
      out[i] = Math.min(Math.max(groups.start(group), starts[i]), ends[i]);
    }
    return out;
  }

  private int[] byValues(
      Vector keys, Vector limits, int direction, boolean isEnd, int from, Workspace workspace) {
    int count = limits.size();
    SortKey key = rows.order().getFirst();
    SortedSearch search =
        new SortedSearch(
            new SortColumn(0, key.descending(), key.nullsFirst(), false),
            keys,
            limits,
            isEnd,
            workspace);

    int[] out = partitions.starts(from, count, workspace);
    int[] ends = partitions.ends(from, count, workspace);
    for (int i = 0; i < count; i++) {
      int row = from + i;
      if (limits.isNull(i) && !keys.isNull(row) && !keys.type().isFloat()) {
        out[i] = ends[i] = edgeOfValues(keys, row, direction < 0 ? out[i] - 1 : ends[i]);
      } else if (limits.isNull(i) != keys.isNull(row) || direction * search.compare(row, i) > 0) {
        throw WindowCall.badOffset("RANGE");
      }
    }
    // Each search starts where the one before ended, so all slots are the same one.
    search.place(out, ends, out, new int[] {from});
    return out;
  }

  /**
   * Returns where the keys that are not NULL end, from such a row toward one past its partition.
   */
  private static int edgeOfValues(Vector keys, int inside, int outside) {
    while (Math.abs(outside - inside) > 1) {
      int middle = (inside + outside) >>> 1;
      if (keys.isNull(middle)) {
        outside = middle;
      } else {
        inside = middle;
      }
    }
    return Math.max(inside, outside);
  }
}
