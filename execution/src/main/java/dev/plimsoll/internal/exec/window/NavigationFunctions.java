package dev.plimsoll.internal.exec.window;

import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.exec.rows.RankSelectBitmap;
import dev.plimsoll.internal.exec.sort.EqualRuns;
import dev.plimsoll.internal.function.WindowKind;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.WindowCall;
import org.jspecify.annotations.Nullable;

/** The functions that give the value of another row. */
final class NavigationFunctions implements WindowFunction {
  /** In place of a row: there is none so far away. */
  private static final int OUTSIDE = -1;

  /** In place of a row: the distance is NULL. */
  private static final int UNKNOWN = -2;

  private final WindowCall call;
  private final WindowRows rows;

  /** The whole column, unless the partition is too large for that, or it is read in order. */
  private final @Nullable Vector values;

  private final boolean shifts;
  private final @Nullable Frames frames;

  /** The call's own order, if it has one. */
  private final @Nullable FrameRanks ranks;

  /** The rows that count, or null if all do. */
  private final @Nullable RankSelectBitmap counted;

  /** How far ahead every row looks, if that is all that decides its source. */
  private final @Nullable Long distance;

  NavigationFunctions(WindowCall call, WindowRows rows) {
    this.call = call;
    this.rows = rows;

    this.shifts = call.kind() == WindowKind.LAG || call.kind() == WindowKind.LEAD;
    this.frames = shifts && call.order().isEmpty() ? null : new Frames(call.frame(), rows);
    long[] presence = call.ignoreNulls() ? rows.presence(call.arguments().getFirst()) : null;
    this.ranks =
        call.order().isEmpty() ? null : new FrameRanks(new CallOrder(call, rows), rows, presence);
    this.counted =
        presence != null ? new RankSelectBitmap(presence, rows.size(), rows.workers()) : null;
    this.distance = shifts && frames == null && counted == null ? constantDistance() : null;
    this.values =
        rows.isOversized() || distance != null ? null : rows.whole(call.arguments().getFirst());
  }

  private @Nullable Long constantDistance() {
    Column offset = call.arguments().get(1);
    return rows.isConstant(offset)
            && rows.read(offset, 0, 1, Workspace.unpooled()) instanceof FixedWidthVector value
            && !value.isNull(0)
        ? signed(value.longs()[0])
        : null;
  }

  private long signed(long offset) {
    return (call.kind() == WindowKind.LEAD ? 1L : -1L)
        * Math.clamp(offset, -Integer.MAX_VALUE, Integer.MAX_VALUE);
  }

  @Override
  public Vector evaluate(int from, int count, Workspace workspace) {
    if (frames != null && !shifts) {
      return gather(inFrames(frames, from, count, workspace), count, workspace);
    }
    int[] sources = workspace.ints(count);
    Vector found;
    if (distance == null) {
      found = gather(shifted(from, count, sources, workspace), count, workspace);
    } else {
      long first = from + distance;
      EqualRuns partitions = rows.partitions();
      int run = partitions.runOf(from);
      if (first >= partitions.start(run) && Math.max(from, first) + count <= partitions.end(run)) {
        return rows.read(call.arguments().getFirst(), (int) first, count, workspace);
      }
      found = acrossEdges(from, first, count, sources, workspace);
    }
    Column fallback = call.arguments().get(2);
    if (rows.isConstant(fallback) && rows.read(fallback, from, 1, workspace).isNull(0)) {
      return found;
    }
    Vector defaults = rows.read(fallback, from, count, workspace);
    VectorBuilder mixed = null;
    for (int i = 0; i < count; i++) {
      if (sources[i] == OUTSIDE && !defaults.isNull(i)) {
        mixed = mixed == null ? new VectorBuilder(found.type(), count) : mixed;
        mixed.appendRange(found, mixed.size(), i - mixed.size()).append(defaults, i);
      }
    }
    return mixed == null
        ? found
        : mixed.appendRange(found, mixed.size(), count - mixed.size()).build();
  }

  private Vector gather(int[] sources, int count, Workspace workspace) {
    return values == null
        ? rows.gatherOrNull(call.arguments().getFirst(), sources, count)
        : Vectors.gatherOrNull(values, sources, count, workspace);
  }

  /**
   * Reads the rows from {@code first} on, and notes which lie outside their readers' partitions.
   */
  private Vector acrossEdges(int from, long first, int count, int[] sources, Workspace workspace) {
    int low = Math.clamp(first, 0, rows.size() - 1);
    int high = Math.clamp(first + count, low + 1, rows.size());
    int[] starts = rows.partitions().starts(from, count, workspace);
    int[] ends = rows.partitions().ends(from, count, workspace);
    for (int i = 0; i < count; i++) {
      long source = first + i;
      sources[i] = source >= starts[i] && source < ends[i] ? (int) source - low : OUTSIDE;
    }
    return Vectors.gatherOrNull(
        rows.read(call.arguments().getFirst(), low, high - low, workspace),
        sources,
        count,
        workspace);
  }

  private int[] shifted(int from, int count, int[] sources, Workspace workspace) {
    FixedWidthVector distances =
        (FixedWidthVector) rows.read(call.arguments().get(1), from, count, workspace);
    int[] starts = rows.partitions().starts(from, count, workspace);
    int[] ends = rows.partitions().ends(from, count, workspace);
    FrameBatch batch = frames == null ? null : frames.of(from, count, workspace);
    for (int i = 0; i < count; i++) {
      int row = from + i;
      long distance = signed(distances.longs()[i]);
      if (distances.isNull(i)) {
        sources[i] = UNKNOWN;
      } else if (distance == 0) {
        sources[i] = row;
      } else if (ranks != null && batch != null) {
        sources[i] = ranks.shifted(batch, i, row, distance);
      } else {
        sources[i] =
            distance > 0 ? nth(row + 1, ends[i], distance) : nthLast(starts[i], row, -distance);
      }
    }
    return sources;
  }

  private int[] inFrames(Frames within, int from, int count, Workspace workspace) {
    FrameBatch batch = within.of(from, count, workspace);

    FixedWidthVector places =
        call.kind() == WindowKind.NTH_VALUE
            ? (FixedWidthVector) rows.read(call.arguments().get(1), from, count, workspace)
            : null;
    boolean last = call.kind() == WindowKind.LAST_VALUE;
    int[] sources = workspace.ints(count);
    for (int i = 0; i < count; i++) {
      long place = places == null ? 1 : places.isNull(i) ? 0 : places.longs()[i];
      sources[i] =
          place < 1
              ? UNKNOWN
              : ranks != null
                  ? ranks.row(
                      batch, i, from + i, last ? ranks.size(batch, i, from + i) - 1 : place - 1)
                  : last ? lastOf(batch, i) : nth(batch, i, place);
    }

    return sources;
  }

  private int nth(FrameBatch batch, int frame, long place) {
    long left = place;
    for (int piece = 0; piece < batch.pieces(); piece++) {
      int start = batch.starts()[piece][frame];
      int end = batch.ends()[piece][frame];
      if (left <= rank(end) - rank(start)) {
        return nth(start, end, left);
      }
      left -= rank(end) - rank(start);
    }
    return OUTSIDE;
  }

  private int lastOf(FrameBatch batch, int frame) {
    int row = OUTSIDE;
    for (int piece = batch.pieces() - 1; piece >= 0 && row == OUTSIDE; piece--) {
      row = nthLast(batch.starts()[piece][frame], batch.ends()[piece][frame], 1);
    }
    return row;
  }

  private int nth(int start, int end, long place) {
    return place > rank(end) - rank(start) ? OUTSIDE : member(rank(start) + (int) place - 1);
  }

  private int nthLast(int start, int end, long place) {
    return place > rank(end) - rank(start) ? OUTSIDE : member(rank(end) - (int) place);
  }

  private int rank(int row) {
    return counted == null ? row : counted.rank(row);
  }

  private int member(int rank) {
    return counted == null ? rank : counted.member(rank);
  }
}
