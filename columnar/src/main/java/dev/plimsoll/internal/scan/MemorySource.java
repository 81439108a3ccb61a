package dev.plimsoll.internal.scan;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.kernels.Kernels;
import java.util.List;

/** Rows that are already in memory, as whole columns. */
public record MemorySource(List<Field> fields, int rows, List<? extends Vector> columns)
    implements RowSource {
  private static final int BATCHES_PER_MORSEL = 16;

  @Override
  public String describe() {
    return rows + " rows in memory";
  }

  @Override
  public long estimatedRows() {
    return rows;
  }

  @Override
  public Morsels scan(ScanRequest request) {
    return morsels(
        rows,
        request.columns().stream().map(columns::get).toList(),
        request.batchRows(),
        request.kernels());
  }

  /** Cuts whole columns into morsels and batches. */
  public static Morsels morsels(
      int rows, List<? extends Vector> columns, int batchRows, Kernels kernels) {
    return RangeMorsels.of(
        rows,
        batchRows,
        BATCHES_PER_MORSEL,
        kernels,
        (from, count, workspace) ->
            new Batch(
                count,
                workspace.mask(count, true),
                columns.size(),
                (column, _) -> Vectors.slice(columns.get(column), (int) from, count, workspace)));
  }
}
