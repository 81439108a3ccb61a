package dev.plimsoll.internal.exec.join;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.exec.Settings;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.scan.MemorySource;
import dev.plimsoll.internal.scan.Morsels;
import dev.plimsoll.internal.scan.Workers;
import java.util.Arrays;
import java.util.List;

/** Rows of a join's right input, collected into whole columns. */
final class RowBuffer {
  /** What the index of a {@link JoinTable} takes for each row, at most. */
  static final int INDEX_BYTES_PER_ROW = 32;

  private final VectorBuilder[] columns;
  private int rows;

  RowBuffer(List<Column> layout) {
    columns = new VectorBuilder[layout.size()];
    Arrays.setAll(columns, column -> new VectorBuilder(layout.get(column).type()));
  }

  int rows() {
    return rows;
  }

  /** Adds a batch in which every row is selected. */
  void add(Batch batch) {
    for (int column = 0; column < columns.length; column++) {
      columns[column].appendRange(batch.column(column), 0, batch.size());
    }
    rows += batch.size();
  }

  /** Adds the rows of other buffers, sharing out the columns if there are many rows. */
  void addAll(List<RowBuffer> others, Workers workers) {
    int added = others.stream().mapToInt(RowBuffer::rows).sum();
    (added > Batch.DEFAULT_ROWS ? workers : Workers.serial())
        .forEach(
            columns.length,
            (_, column) -> {
              for (RowBuffer other : others) {
                columns[column].appendRange(other.columns[column].build(), 0, other.rows);
              }
            });
    rows += added;
  }

  /** Returns the bytes that these rows take once they are indexed. */
  long indexedBytes() {
    long bytes = (long) rows * INDEX_BYTES_PER_ROW;
    for (VectorBuilder column : columns) {
      bytes += column.retainedBytes();
    }
    return bytes;
  }

  List<Vector> columns() {
    return Arrays.stream(columns).map(VectorBuilder::build).toList();
  }

  Morsels morsels(Settings settings) {
    return MemorySource.morsels(rows, columns(), settings.batchRows(), settings.kernels());
  }
}
