package dev.plimsoll.internal.exec.sort;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Layout;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.exec.parallel.ParallelRanges;
import dev.plimsoll.internal.exec.parallel.PerThread;
import dev.plimsoll.internal.exec.rows.ChunkSlice;
import dev.plimsoll.internal.exec.rows.OrderedRows;
import dev.plimsoll.internal.exec.rows.RowSequence;
import dev.plimsoll.internal.exec.rows.RowStore;
import dev.plimsoll.internal.function.RowLoops;
import dev.plimsoll.internal.scan.Workers;
import dev.plimsoll.internal.sort.SortColumn;
import dev.plimsoll.kernels.Masks;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Rows that all threads have sorted and put back in their store, where any range of them can be
 * read.
 */
public final class SortedRows {
  /** A multiple of 64, so that threads write different words of a presence mask. */
  private static final int COPY_ROWS = 1 << 14;

  private static final long BATCH_BYTES = 4 << 20;

  /** The most rows that a view can have. */
  public static final int MAX_ROWS = Integer.MAX_VALUE - 64;

  private final RowStore store;
  private final RowSequence rows;
  private final long[] starts;

  private SortedRows(RowStore store, RowSequence rows) {
    this.store = store;
    this.rows = rows;
    this.starts = new long[rows.slices().size() + 1];
    for (int slice = 1; slice < starts.length; slice++) {
      starts[slice] = starts[slice - 1] + rows.slices().get(slice - 1).count();
    }
  }

  /** Sorts the rows and releases them. Without terms they keep their order. */
  public static SortedRows sort(RowStore store, RowSequence rows, List<SortColumn> terms) {
    if (terms.isEmpty() || (terms.size() == 1 && areInOrder(store, rows, terms.getFirst()))) {
      return new SortedRows(store, rows);
    }
    List<SortBuckets.Bucket> buckets = SortBuckets.covering(store, rows, terms, 0, Long.MAX_VALUE);
    Workers workers = store.execution().workers();
    PerThread<SortedBucket> sorters =
        new PerThread<>(workers, () -> new SortedBucket(store, terms));
    RowSequence[] sorted = new RowSequence[buckets.size()];
    store.allocator().startFile();
    workers.forEach(
        sorted.length,
        (worker, bucket) -> {
          SortedBucket sorter = sorters.get(worker);
          sorter.sort(buckets.get(bucket).rows());
          sorted[bucket] = sorter.keepIn(store);
          sorter.release();
        });
    RowSequence all = new RowSequence();
    Arrays.stream(sorted).forEach(all::addAll);
    return new SortedRows(store, all);
  }

  /** Returns true if the rows plainly need no sort, as those of a time series seldom do. */
  private static boolean areInOrder(RowStore store, RowSequence rows, SortColumn term) {
    DataType type = store.types().get(term.column());
    // Floats have a rule for their zeros.
    if (type.layout() != Layout.FIXED_WIDTH || type.isFloat()) {
      return false;
    }
    long flip = type.order().key(0) ^ (term.descending() ? -1 : 0);
    Workers workers = store.execution().workers();
    PerThread<Workspace> workspaces = new PerThread<>(workers, store.execution()::newWorkspace);
    AtomicBoolean inOrder = new AtomicBoolean(true);
    List<ChunkSlice> slices = rows.slices();
    workers.forEach(
        slices.size(),
        (worker, index) -> {
          ChunkSlice before = index == 0 ? null : slices.get(index - 1);
          if (inOrder.get()
              && !ascends(before, slices.get(index), term.column(), flip, workspaces.get(worker))) {
            inOrder.set(false);
          }
        });
    return inOrder.get();
  }

  private static boolean ascends(
      @Nullable ChunkSlice before, ChunkSlice slice, int column, long flip, Workspace workspace) {
    long last =
        before == null
            ? Long.MIN_VALUE
            : RowLoops.longs(
                    before.chunk().read(column, before.from() + before.count() - 1, 1, workspace))[
                    0]
                ^ flip;
    for (int done = 0; done < slice.count(); done += COPY_ROWS) {
      int count = Math.min(COPY_ROWS, slice.count() - done);
      workspace.reset();
      FixedWidthVector keys =
          (FixedWidthVector) slice.chunk().read(column, slice.from() + done, count, workspace);
      long[] presence = keys.presence();
      if ((presence != null && Masks.count(presence, count) < count)
          || !ascend(last, keys.longs(), flip, count)) {
        return false;
      }
      last = keys.longs()[count - 1] ^ flip;
    }
    return true;
  }

  private static boolean ascend(long first, long[] values, long flip, int count) {
    long last = first;
    for (int i = 0; i < count; i++) {
      if ((values[i] ^ flip) < last) {
        return false;
      }
      last = values[i] ^ flip;
    }
    return true;
  }

  /** Cuts the rows into consecutive sections that each take at most about this much memory. */
  public List<SortedRows> sections(long maxBytes) {
    return rows.cut(MAX_ROWS, maxBytes).stream()
        .map(section -> new SortedRows(store, section))
        .toList();
  }

  public RowStore store() {
    return store;
  }

  public long workingBytes() {
    return rows.workingBytes();
  }

  public void release() {
    rows.release();
  }

  /** Returns a view that threads may share. */
  public OrderedRows view() {
    if (rows.count() > MAX_ROWS) {
      throw new PlimsollException(
          ErrorCode.LIMIT_EXCEEDED,
          "A window partition has " + rows.count() + " rows: the limit is " + MAX_ROWS);
    }
    return new OrderedRows() {
      @Override
      public Vector read(int column, int from, int count, Workspace workspace) {
        return range(column, from, count, workspace);
      }

      @Override
      public Vector whole(int column) {
        return store.types().get(column).layout() == Layout.FIXED_WIDTH
            ? copyLongs(column)
            : copy(column);
      }

      @Override
      public int batchRows(int most) {
        long fitting = BATCH_BYTES * rows.count() / Math.max(1, rows.columnBytes(1));
        return fitting >= most ? most : Math.max(1, Integer.highestOneBit((int) fitting));
      }

      @Override
      public int size() {
        return (int) rows.count();
      }
    };
  }

  private Vector range(int column, int from, int count, Workspace workspace) {
    int found = Arrays.binarySearch(starts, from);
    VectorBuilder joined = null;
    for (int index = found >= 0 ? found : -found - 2, done = 0; done < count; index++) {
      ChunkSlice slice = rows.slices().get(index);
      int skipped = (int) (from + done - starts[index]);
      int taken = Math.min(count - done, slice.count() - skipped);
      Vector part = slice.chunk().read(column, slice.from() + skipped, taken, workspace);
      if (taken == count) {
        return part;
      }
      joined = joined == null ? new VectorBuilder(part.type(), count) : joined;
      joined.appendRange(part, 0, taken);
      done += taken;
    }
    return requireNonNull(joined).build();
  }

  private Vector copy(int column) {
    VectorBuilder whole = new VectorBuilder(store.types().get(column), (int) rows.count());
    rows.appendTo(whole, column, store.execution().newWorkspace());
    return whole.build();
  }

  private Vector copyLongs(int column) {
    int size = (int) rows.count();
    long[] values = new long[size];
    long[] presence = Masks.fill(new long[Masks.words(size)], size, true);
    ParallelRanges.forEach(
        store.execution(),
        store.execution().workers(),
        size,
        COPY_ROWS,
        (_, from, count, workspace) -> {
          FixedWidthVector part = (FixedWidthVector) range(column, from, count, workspace);
          System.arraycopy(part.longs(), 0, values, from, count);
          if (part.presence() != null) {
            System.arraycopy(part.presence(), 0, presence, from >>> 6, Masks.words(count));
          }
        });
    return new FixedWidthVector(
        store.types().get(column),
        size,
        Masks.count(presence, size) == size ? null : presence,
        values);
  }
}
