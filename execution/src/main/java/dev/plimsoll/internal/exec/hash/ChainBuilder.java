package dev.plimsoll.internal.exec.hash;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.exec.Execution;
import dev.plimsoll.internal.exec.parallel.ParallelRanges;
import dev.plimsoll.kernels.Masks;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Builds a join's {@link CodeTable} in parallel, chaining the rows of each code in row order.
 *
 * <p>Threads first radix-partition the rows by the table's regions, and then fill one region each.
 * So they need no locks, and their slots stay in the cache.
 */
final class ChainBuilder {
  private static final int PIECE_ROWS = 1 << 15;
  private static final int REGION_ROWS = 1 << 14;
  private static final int MOST_REGION_BITS = 8;

  /** The rows of region {@code r} and their codes lie from {@code starts[r]} on. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Piece(int[] starts, int[] rows, long[] codes) {}

  private final CodeTable table;
  private final @Nullable CodeBloomFilter filter;
  private final int[] next;
  private final int regionBits;
  private final Piece[] pieces;

  /** Each row whose slot lies past the end of its region, followed by its code. */
  private final VectorBuilder deferred = new VectorBuilder(DataType.BIGINT);

  private volatile boolean repeats;

  /** {@code next} receives each row's successor in its chain, or -1. */
  ChainBuilder(CodeTable table, @Nullable CodeBloomFilter filter, int[] next) {
    this.table = table;
    this.filter = filter;
    this.next = next;
    regionBits =
        Math.min(
            MOST_REGION_BITS,
            Integer.SIZE - Integer.numberOfLeadingZeros(next.length / REGION_ROWS));
    pieces = new Piece[Math.ceilDiv(next.length, PIECE_ROWS)];
  }

  /** Adds the rows of the mask {@code wanted}, and returns whether any two have one code. */
  boolean build(Vector[] keys, KeyEncoder encoder, long[] wanted, Execution execution) {
    forEachPiece(
        keys,
        execution,
        (slice, first, count, workspace) ->
            pieces[first / PIECE_ROWS] =
                sort(encoder.encode(slice, count, workspace), first, count, wanted, workspace));
    execution.workers().forEach(1 << regionBits, (_, region) -> fill(region));
    long[] late = ((FixedWidthVector) deferred.build()).longs();
    boolean repeated = repeats;
    for (int i = 0; i < deferred.size(); i += 2) {
      int row = (int) late[i];
      next[row] = table.replace(late[i + 1], row, 0);
      repeated |= next[row] >= 0;
    }
    return repeated;
  }

  /** Work on the keys of some consecutive rows. */
  @FunctionalInterface
  interface PieceTask {
    void run(Vector[] slice, int first, int count, Workspace workspace);
  }

  /** Divides the rows of whole key columns among the threads. */
  static void forEachPiece(Vector[] keys, Execution execution, PieceTask task) {
    ParallelRanges.forEach(
        execution,
        execution.workers(),
        keys[0].size(),
        PIECE_ROWS,
        (_, first, count, workspace) ->
            task.run(KeyHashing.slice(keys, first, count, workspace), first, count, workspace));
  }

  private Piece sort(long[] codes, int first, int count, long[] wanted, Workspace workspace) {
    table.setCodes(first, codes, count);
    Arrays.fill(next, first, first + count, -1);
    int regions = 1 << regionBits;
    int[] regionOfRow = workspace.ints(count);
    int[] starts = new int[regions + 2];
    for (int i = 0; i < count; i++) {
      regionOfRow[i] = Masks.get(wanted, first + i) ? table.region(codes[i], regionBits) : regions;
      starts[regionOfRow[i] + 1]++;
    }
    for (int region = 0; region < regions; region++) {
      starts[region + 1] += starts[region];
    }
    Piece piece = new Piece(starts.clone(), new int[count], new long[count]);
    for (int i = 0; i < count; i++) {
      int at = starts[regionOfRow[i]]++;
      piece.rows[at] = first + i;
      piece.codes[at] = codes[i];
    }
    return piece;
  }

  /** Goes backwards, since each row becomes the start of its chain. */
  private void fill(int region) {
    for (int index = pieces.length - 1; index >= 0; index--) {
      Piece piece = pieces[index];
      link(piece.rows, piece.codes, piece.starts[region], piece.starts[region + 1]);
      if (filter != null) {
        filter.add(piece.codes, piece.starts[region], piece.starts[region + 1]);
      }
    }
  }

  private void link(int[] rows, long[] codes, int from, int to) {
    boolean repeated = false;
    for (int i = to - 1; i >= from; i--) {
      int follower = table.replace(codes[i], rows[i], regionBits);
      if (follower >= 0) {
        next[rows[i]] = follower;
        repeated = true;
      } else if (follower == CodeTable.PAST_REGION) {
        defer(rows[i], codes[i]);
      }
    }
    if (repeated) {
      repeats = true;
    }
  }

  private synchronized void defer(int row, long code) {
    deferred.appendRaw(row).appendRaw(code);
  }
}
