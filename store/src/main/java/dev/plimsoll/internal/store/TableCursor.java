package dev.plimsoll.internal.store;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.LaneVector;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.scan.Cursor;
import dev.plimsoll.internal.store.fragment.DeletedRows;
import dev.plimsoll.internal.store.fragment.Fragment;
import dev.plimsoll.kernels.Masks;
import java.util.Collections;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * One thread's reader of a table scan. Deleted rows, and those that an index rules out, are not
 * selected.
 */
final class TableCursor implements Cursor {
  private final TableScan scan;
  private final Workspace workspace;
  private Iterator<TableScan.Run> runs = Collections.emptyIterator();
  private TableScan.@Nullable Run run;
  private int position;

  TableCursor(TableScan scan, Workspace workspace) {
    this.scan = scan;
    this.workspace = workspace;
  }

  @Override
  public void start(int morsel) {
    runs = scan.runs(morsel).iterator();
    run = null;
  }

  @Override
  public @Nullable Batch next() {
    while (true) {
      if (run == null || position < 0 || position >= run.to()) {
        if (!runs.hasNext()) {
          return null;
        }
        run = runs.next();
        position = run.from();
      }
      Batch batch = read(run);
      if (batch != null) {
        return batch;
      }
    }
  }

  /**
   * Reads on from the position, which is a hit if there are hits. Returns null if those rows are
   * all deleted.
   */
  private @Nullable Batch read(TableScan.Run current) {
    workspace.reset();
    TableScan.Source source = current.source();
    RoaringBitmap hits = source.hits();
    int from = position;
    int end = Math.min(current.to(), from + source.batchRows());
    int count = (hits == null ? end : (int) hits.previousValue(end - 1) + 1) - from;
    position = hits == null ? end : (int) hits.nextValue(end);
    boolean whole = hits == null || count == 1 || hits.contains(from, (long) from + count);
    long[] selection = workspace.mask(count, whole);
    if (hits != null && !whole) {
      hits.forEachInRange(from, count, row -> Masks.set(selection, row - from));
    }
    long[] deleted = source.deleted();
    if (deleted != null
        && Masks.isEmpty(
            Masks.andNot(
                selection,
                Masks.slice(deleted, from, count, workspace.mask(count)),
                count,
                selection),
            count)) {
      return null;
    }
    return new Batch(
        count,
        selection,
        source.columns().length,
        (index, wanted) -> {
          Fragment.Column column = source.columns()[index];
          return column != null
              ? column.read(current.block(), from, count, wanted, workspace)
              : rowIds(source.position(), from, count, wanted);
        });
  }

  private Vector rowIds(int fragment, int from, int count, long[] wanted) {
    long[] ids = workspace.longs(count);
    long first = DeletedRows.rowId(fragment, from);
    for (int row = Masks.next(wanted, 0, count);
        row >= 0;
        row = Masks.next(wanted, row + 1, count)) {
      ids[row] = first + row;
    }
    return new LaneVector(DataType.BIGINT, count, null, ids);
  }
}
