package dev.plimsoll.internal.exec.sort;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.scan.Cursor;
import dev.plimsoll.internal.scan.Morsels;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The places from {@code from} to before {@code to} of an order. Each morsel is a bucket, which its
 * reader sorts.
 */
record SortedMorsels(
    RowStore store,
    List<Buckets.Bucket> buckets,
    List<Term> terms,
    int columnCount,
    long from,
    long to)
    implements Morsels {
  @Override
  public int count() {
    return buckets.size();
  }

  @Override
  public Cursor newCursor() {
    return new Cursor() {
      private final RowLoader loader = new RowLoader(store);
      private final RowSorter sorter = new RowSorter(terms);
      private final Workspace workspace = store.execution().newWorkspace();
      private Rows rows = new Rows();
      private int[] order = {};
      private int position;
      private int end;

      @Override
      public void start(int morsel) {
        store.execution().workers().checkCancelled();
        Buckets.Bucket bucket = buckets.get(morsel);
        rows = bucket.rows();
        int count = loader.load(rows);
        order = sorter.sort(count, loader::column);
        position = Math.clamp(from - bucket.start(), 0, count);
        end = Math.clamp(to - bucket.start(), 0, count);
      }

      @Override
      public @Nullable Batch next() {
        if (position == end) {
          rows.release();
          loader.idle();
          return null;
        }
        workspace.reset();
        int count = Math.min(store.execution().settings().batchRows(), end - position);
        int[] picked = workspace.ints(count);
        System.arraycopy(order, position, picked, 0, count);
        position += count;
        return new Batch(
            count,
            workspace.mask(count, true),
            columnCount,
            (column, _) -> Vectors.gather(loader.column(column), picked, count, workspace));
      }
    };
  }
}
