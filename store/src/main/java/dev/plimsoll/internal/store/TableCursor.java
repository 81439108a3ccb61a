package dev.plimsoll.internal.store;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.DictionaryColumn;
import dev.plimsoll.internal.columnar.EncodedColumn;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.FlatColumn;
import dev.plimsoll.internal.columnar.Layout;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.domain.BoundedLoader;
import dev.plimsoll.internal.domain.Domain;
import dev.plimsoll.internal.scan.Cursor;
import dev.plimsoll.internal.store.fragment.DeletedRows;
import dev.plimsoll.internal.store.fragment.Fragment;
import dev.plimsoll.kernels.Masks;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * One thread's reader of a table scan. Deleted rows, and those that an index rules out, are not
 * selected.
 */
final class TableCursor implements Cursor {
  private final TableScan scan;
  private final Workspace workspace;
  private List<TableScan.Run> runs = List.of();
  private int nextRun;
  private TableScan.@Nullable Run run;
  private int position;

  TableCursor(TableScan scan, Workspace workspace) {
    this.scan = scan;
    this.workspace = workspace;
  }

  @Override
  public void start(int morsel) {
    runs = scan.runs(morsel);
    nextRun = 0;
    run = null;
  }

  @Override
  public @Nullable Batch next() {
    while (true) {
      if (run == null || position < 0 || position >= run.to()) {
        if (nextRun == runs.size()) {
          return null;
        }
        if (runs.get(nextRun).gathered()) {
          return gather();
        }
        run = runs.get(nextRun++);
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
        new BoundedLoader() {
          // What was offered in encoded form, and may have been decoded already.
          private final @Nullable EncodedColumn[] offered =
              new EncodedColumn[source.columns().length];

          @Override
          public Vector load(int index, long[] wanted) {
            Fragment.Column column = source.columns()[index];
            EncodedColumn known =
                offered[index] == null && column != null && column.type().layout() == Layout.STRUCT
                    ? encoded(index, wanted)
                    : offered[index];
            // Codes decode for all rows that were selected when they were offered.
            if (known instanceof EncodedColumn.Compressed
                || (known instanceof DictionaryColumn && !FlatColumn.isSparse(wanted, count))) {
              return known.decode(wanted, workspace);
            }
            return column != null
                ? column.read(current.block(), from, count, wanted, workspace)
                : rowIds(source.position(), from, count, wanted);
          }

          @Override
          public @Nullable EncodedColumn encoded(int index, long[] wanted) {
            Fragment.Column column = source.columns()[index];
            EncodedColumn encoded =
                column == null
                    ? null
                    : column.encoded(
                        current.block(), from, count, wanted, scan.usesStatistics(), workspace);
            offered[index] = encoded;
            return encoded;
          }

          @Override
          public @Nullable Domain bounds(int index) {
            Fragment.Column column = source.columns()[index];
            return column == null || !scan.usesStatistics() ? null : column.zone(current.block());
          }
        });
  }

  /** Makes one batch of the next single rows. */
  private Batch gather() {
    int first = nextRun;
    TableScan.Source source = runs.get(first).source();
    while (nextRun < runs.size()
        && nextRun - first < source.batchRows()
        && runs.get(nextRun).gathered()) {
      nextRun++;
    }
    List<TableScan.Run> rows = runs.subList(first, nextRun);
    return new Batch(
        rows.size(),
        Masks.fill(new long[Masks.words(rows.size())], rows.size(), true),
        source.columns().length,
        (index, wanted) -> gather(rows, index, wanted));
  }

  private Vector gather(List<TableScan.Run> rows, int index, long[] wanted) {
    Fragment.Column example = rows.getFirst().source().columns()[index];
    VectorBuilder values =
        new VectorBuilder(example == null ? DataType.BIGINT : example.type(), rows.size());
    for (TableScan.Run row : rows) {
      Fragment.Column column = row.source().columns()[index];
      if (column == null) {
        values.appendRaw(DeletedRows.rowId(row.source().position(), row.from()));
      } else if (Masks.get(wanted, values.size())) {
        workspace.reset();
        values.append(column.read(row.block(), row.from(), 1, null, workspace), 0);
      } else {
        values.appendNull();
      }
    }
    return values.build();
  }

  private Vector rowIds(int fragment, int from, int count, long[] wanted) {
    long[] ids = workspace.longs(count);
    long first = DeletedRows.rowId(fragment, from);
    for (int word = 0; word < Masks.words(count); word++) {
      for (long bits = Masks.word(wanted, word, count); bits != 0; bits &= bits - 1) {
        int row = (word << 6) + Long.numberOfTrailingZeros(bits);
        ids[row] = first + row;
      }
    }
    return new FixedWidthVector(DataType.BIGINT, count, null, ids);
  }
}
