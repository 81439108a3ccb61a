package dev.plimsoll.internal.formats.files;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.scan.Cursor;
import dev.plimsoll.internal.scan.Morsels;
import dev.plimsoll.internal.scan.ScanRequest;
import org.jspecify.annotations.Nullable;

/** Morsels whose columns are made, when they are asked for, from the batches of other morsels. */
record MappedMorsels(Morsels input, ScanRequest request, MappedMorsels.Columns columns)
    implements Morsels {
  /** Makes one column of the request. The input's selection has the rows that are wanted. */
  @FunctionalInterface
  interface Columns {
    Vector load(Batch input, int column, Workspace workspace);
  }

  @Override
  public int count() {
    return input.count();
  }

  @Override
  public @Nullable Morsels next() {
    Morsels next = input.next();
    return next == null ? null : new MappedMorsels(next, request, columns);
  }

  @Override
  public Cursor newCursor() {
    Cursor cursor = input.newCursor();
    Workspace workspace = new Workspace(request.kernels());
    return new Cursor() {
      @Override
      public void start(int morsel) {
        cursor.start(morsel);
      }

      @Override
      public @Nullable Batch next() {
        Batch batch = cursor.next();
        workspace.reset();
        return batch == null
            ? null
            : new Batch(
                batch.size(),
                batch.selection(),
                request.columns().size(),
                (column, wanted) -> {
                  batch.narrow(wanted);
                  return columns.load(batch, column, workspace);
                });
      }
    };
  }
}
