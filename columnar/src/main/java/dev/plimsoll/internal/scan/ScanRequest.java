package dev.plimsoll.internal.scan;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.domain.RowFilter;
import dev.plimsoll.kernels.Kernels;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * What a scan should deliver, and how.
 *
 * @param columns the positions in the source's fields that become the batches' columns
 * @param filter asked again for each morsel, since a top-k narrows it as the scan goes on
 * @param batchRows the most rows in a batch; any number from 1 up
 * @param useStatistics whether statistics, dictionaries and bloom filters may skip rows
 */
public record ScanRequest(
    List<Integer> columns,
    Supplier<RowFilter> filter,
    int batchRows,
    boolean useStatistics,
    IndexUse indexUse,
    Kernels kernels,
    ScanReport report) {
  /** In {@code columns}, asks a table for each row's BIGINT address in the version scanned. */
  public static final int ROW_ID = -1;

  /** Returns a request with the default settings. */
  public static ScanRequest of(List<Integer> columns, RowFilter filter) {
    return new ScanRequest(
        columns,
        () -> filter,
        Batch.DEFAULT_ROWS,
        true,
        IndexUse.AUTO,
        Kernels.best(),
        new ScanReport());
  }

  /** Returns a request for every row and column of a source. */
  public static ScanRequest everything(RowSource source) {
    return of(IntStream.range(0, source.fields().size()).boxed().toList(), RowFilter.all());
  }

  /** Returns the same settings for other columns and another filter. */
  public ScanRequest with(List<Integer> otherColumns, Supplier<RowFilter> otherFilter) {
    return new ScanRequest(
        otherColumns, otherFilter, batchRows, useStatistics, indexUse, kernels, report);
  }
}
