package dev.plimsoll.internal.store;

import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.domain.RowFilter;
import dev.plimsoll.internal.formats.arrow.ArrowArray;
import dev.plimsoll.internal.formats.io.Prefetcher;
import dev.plimsoll.internal.scan.Cursor;
import dev.plimsoll.internal.scan.Morsels;
import dev.plimsoll.internal.scan.ScanRequest;
import dev.plimsoll.internal.store.file.FileCache;
import dev.plimsoll.internal.store.file.StoredFile;
import dev.plimsoll.internal.store.fragment.DeletedRows;
import dev.plimsoll.internal.store.fragment.DeletionLayers;
import dev.plimsoll.internal.store.fragment.Fragment;
import dev.plimsoll.internal.store.fragment.FragmentSummary;
import dev.plimsoll.internal.store.index.IndexChoice;
import dev.plimsoll.internal.store.log.FragmentEntry;
import dev.plimsoll.internal.store.log.TableState;
import dev.plimsoll.kernels.internal.BitPacking;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * One scan of a table. It asks indexes and statistics first, and makes morsels of the blocks that
 * are left.
 */
final class TableScan implements Morsels {
  private static final int BATCHES_PER_MORSEL = 16;

  /**
   * A table is cut into at least so many morsels, if it has the blocks, so that every thread gets
   * some.
   */
  private static final int FEW_MORSELS = 256;

  /** When morsels are cut, a row that an index found weighs as much as this many scanned ones. */
  private static final int HIT_WEIGHT = 64;

  /** Hits this far apart are gathered into batches, or each would pay for a batch of its own. */
  private static final int SCATTERED_GAP = 512;

  /**
   * A fragment as this scan reads it.
   *
   * @param columns null for the row id
   */
  record Source(
      int position,
      Fragment fragment,
      Fragment.@Nullable Column[] columns,
      int batchRows,
      long @Nullable [] deleted,
      @Nullable RoaringBitmap hits) {}

  /** Rows of one block, or one row to be gathered with others. */
  record Run(Source source, int block, int from, int to, boolean gathered) {}

  private final TableState table;
  private final FileCache files;
  private final ScanRequest request;
  private final RowFilter firstFilter;
  private final List<List<Run>> morsels = new ArrayList<>();
  private final long morselRows;
  private long morselWeight = Long.MAX_VALUE;
  private long skippedBlocks;
  private final @Nullable Prefetcher prefetcher;

  /** Reads only the chosen rows, or without any those that the indexes leave for the filter. */
  TableScan(TableState table, FileCache files, ScanRequest request, @Nullable IndexChoice chosen) {
    this.table = table;
    this.files = files;
    this.request = request;

    long rows = table.fragments().stream().mapToLong(FragmentEntry::rows).sum();
    this.morselRows =
        Math.clamp(
            rows / FEW_MORSELS / request.batchRows() * request.batchRows(),
            (long) request.batchRows(),
            (long) request.batchRows() * BATCHES_PER_MORSEL);
    this.firstFilter = request.filter().get();
    if (files.isRemote()) {
      Fragment.prefetch(table.fragments().stream().filter(this::mayMatch).toList(), files);
    }
    IndexChoice indexes =
        chosen != null ? chosen : IndexChoice.of(table, files, firstFilter, request.indexUse());
    long skippedRows = 0;
    for (int position = 0; position < table.fragments().size(); position++) {
      RoaringBitmap hits = indexes == null ? null : indexes.rows().apply(position);
      skippedRows +=
          hits == null ? 0 : table.fragments().get(position).rows() - hits.getCardinality();
      if (hits == null || !hits.isEmpty()) {
        addFragment(position, hits);
      }
    }
    if (indexes != null) {
      indexes.names().forEach(request.report()::note);
      request.report().count("rows skipped by index", skippedRows);
    }
    reportSkipped(skippedBlocks);
    this.prefetcher =
        files.isRemote() ? new Prefetcher(morsels.size(), new ScanRanges(this::remaining)) : null;
  }

  private void addFragment(int position, @Nullable RoaringBitmap hits) {
    FragmentEntry entry = table.fragments().get(position);
    StoredFile.Summary summary = entry.data().summary();
    if (hits == null && summary != null && !mayMatch(entry)) {
      skippedBlocks += summary.blocks();
      return;
    }
    Fragment fragment = Fragment.of(entry, files);
    if (hits != null
        && hits.last() - hits.first() >= (hits.getCardinality() - 1L) * SCATTERED_GAP) {
      // Each change makes a new mask of the whole fragment, which a few rows are not worth.
      addScattered(position, fragment, DeletionLayers.live(entry, hits, files));
      return;
    }
    Source source = null;
    for (int from = 0, to; from < entry.rows(); from = to) {
      from = hits == null ? from : (int) hits.nextValue(from);
      if (from < 0) {
        return;
      }
      int block = fragment.blockOf(from);
      to = fragment.blockStart(block + 1);
      if (!mayMatch(firstFilter, fragment, block)) {
        skippedBlocks++;
        continue;
      }
      to = (int) Math.min(to, from + morselRows);

      source =
          source != null
              ? source
              : source(position, fragment, DeletedRows.mask(entry, files), hits);
      long rows =
          hits == null
              ? to - from
              : Math.min(to - from, HIT_WEIGHT * hits.rangeCardinality(from, to));
      // Wide rows come in smaller batches, and weigh as much more.
      add(new Run(source, block, from, to, false), rows * request.batchRows() / source.batchRows());
    }
  }

  private void addScattered(int position, Fragment fragment, RoaringBitmap rows) {
    Source source = source(position, fragment, null, null);
    for (int row : rows.toArray()) {
      add(new Run(source, fragment.blockOf(row), row, row + 1, true), HIT_WEIGHT);
    }
  }

  private void add(Run run, long weight) {
    if (morselWeight >= morselRows) {
      morsels.add(new ArrayList<>());
      morselWeight = 0;
    }
    morsels.getLast().add(run);
    morselWeight += weight;
  }

  private Source source(
      int position, Fragment fragment, long @Nullable [] deleted, @Nullable RoaringBitmap hits) {
    Fragment.@Nullable Column[] columns = new Fragment.Column[request.columns().size()];
    long widest = 0;
    long total = 0;
    for (int i = 0; i < columns.length; i++) {
      if (request.columns().get(i) != ScanRequest.ROW_ID) {
        Fragment.Column column = fragment.column(table.columns().get(request.columns().get(i)));
        columns[i] = column;
        widest = Math.max(widest, column.bytesPerRow());
        total += column.bytesPerRow();
      }
    }
    return new Source(position, fragment, columns, batchRows(widest, total), deleted, hits);
  }

  /** Packed values decode and compare fastest in whole groups. */
  private int batchRows(long widestBytes, long totalBytes) {
    int rows = ArrowArray.batchRows(request.batchRows(), widestBytes, totalBytes);
    return rows < BitPacking.GROUP || rows == request.batchRows() ? rows : rows & -BitPacking.GROUP;
  }

  private boolean mayMatch(FragmentEntry entry) {
    return !request.useStatistics() || FragmentSummary.mayMatch(table, entry, firstFilter);
  }

  private boolean mayMatch(RowFilter filter, Fragment fragment, int block) {
    return !request.useStatistics() || fragment.mayMatch(block, filter, table.columns());
  }

  boolean usesStatistics() {
    return request.useStatistics();
  }

  private void reportSkipped(long blocks) {
    if (blocks > 0) {
      request.report().count("blocks skipped by statistics", blocks);
    }
  }

  /**
   * Returns a morsel's runs, without those that the filter has come to exclude since the scan
   * began.
   */
  List<Run> runs(int morsel) {
    if (prefetcher != null) {
      prefetcher.reach(morsel);
    }
    List<Run> left = remaining(morsel);
    reportSkipped((long) morsels.get(morsel).size() - left.size());
    return left;
  }

  private List<Run> remaining(int morsel) {
    List<Run> runs = morsels.get(morsel);
    RowFilter filter = request.filter().get();
    if (!request.useStatistics() || filter.equals(firstFilter)) {
      return runs;
    }
    List<Run> left = new ArrayList<>(runs);
    left.removeIf(run -> !mayMatch(filter, run.source().fragment(), run.block()));

    return left;
  }

  @Override
  public int count() {
    return morsels.size();
  }

  @Override
  public Cursor newCursor() {
    return new TableCursor(this, new Workspace(request.kernels()));
  }
}
