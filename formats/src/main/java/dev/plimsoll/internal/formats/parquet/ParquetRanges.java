package dev.plimsoll.internal.formats.parquet;

import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.domain.RowFilter;
import dev.plimsoll.internal.formats.io.Input;
import dev.plimsoll.internal.formats.io.Prefetcher;
import dev.plimsoll.internal.formats.parquet.metadata.ParquetException;
import dev.plimsoll.internal.formats.parquet.metadata.ParquetFile;
import dev.plimsoll.internal.formats.parquet.metadata.SchemaNode;
import dev.plimsoll.internal.scan.ScanRequest;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageLocation;

/** The bytes of a remote file that a scan reads: the chunks and pages that pruning leaves. */
@SuppressWarnings("NullAway") // Thrift marks even the fields that it requires as nullable.
final class ParquetRanges {
  /** What prunes so many row groups is fetched together. */
  private static final int GROUPS_AT_ONCE = 64;

  /** The reader steps over a page by its header, and reads this much of it. */
  private static final int HEADER_BYTES = 512;

  private final ParquetFile file;
  private final ScanRequest request;
  private final List<SchemaNode.Leaf> leaves;
  private final Pruner pruner;
  private final BitSet announced = new BitSet();
  private final BitSet whole = new BitSet();

  ParquetRanges(ParquetFile file, ScanRequest request, List<SchemaNode.Leaf> leaves) {
    this.file = file;
    this.request = request;
    this.leaves = leaves;
    this.pruner = new Pruner(file, leaf -> new ColumnReader(file, leaf, Workspace.unpooled()));
  }

  /** Shows the ranges for some rows of a group. */
  void locate(int group, long first, int count, Prefetcher.Sink sink) {
    RowFilter filter = request.useStatistics() ? request.filter().get() : RowFilter.all();
    if (!announced.get(group)) {
      announceMetadata(filter, group);
    }
    if (whole.get(group) || pruner.reasonToSkip(filter, group) != null) {
      return;
    }
    BitSet rows = pruner.candidateRows(filter, group, first, count);
    boolean all = rows.cardinality() == count;
    if (all && filter.equals(RowFilter.all())) {
      whole.set(group);
    }
    for (SchemaNode.Leaf leaf : rows.isEmpty() ? List.<SchemaNode.Leaf>of() : leaves) {
      ColumnChunk column = file.chunk(group, leaf);
      ColumnMetaData chunk = column.getMeta_data();
      if (chunk == null) {
        continue;
      }
      if (whole.get(group)
          || (all && count == file.rows(group))
          || !column.isSetOffset_index_offset()) {
        sink.add(file.input(), PageReader.start(chunk), chunk.getTotal_compressed_size());
      } else {
        locatePages(column, first, rows, sink);
      }
    }
  }

  private void locatePages(ColumnChunk column, long first, BitSet rows, Prefetcher.Sink sink) {
    List<PageLocation> pages;
    try {
      pages =
          file.parse(column.getOffset_index_offset(), "the offset index", new OffsetIndex())
              .value()
              .getPage_locations();
    } catch (ParquetException _) {
      // A scan that needs the index reports it.
      return;
    }
    long start = PageReader.start(column.getMeta_data());
    for (int i = 0;
        i < pages.size() && pages.get(i).getFirst_row_index() < first + rows.length();
        i++) {
      PageLocation page = pages.get(i);
      if (i == 0) {
        sink.add(file.input(), start, page.getOffset() - start);
      }
      long end = i + 1 < pages.size() ? pages.get(i + 1).getFirst_row_index() : Long.MAX_VALUE;
      int next = rows.nextSetBit(Math.clamp(page.getFirst_row_index() - first, 0, rows.length()));
      sink.add(
          file.input(),
          page.getOffset(),
          next >= 0 && first + next < end ? page.getCompressed_page_size() : HEADER_BYTES);
    }
  }

  /** Asks for the page indexes, dictionaries and bloom filters that the pruner will read. */
  private void announceMetadata(RowFilter filter, int firstGroup) {
    Set<SchemaNode.Leaf> tested = new LinkedHashSet<>();
    var _ =
        filter.mapLeaves(
            in -> {
              tested.add(Pruner.prunable(file, in.column()));
              return in;
            });
    tested.remove(null);
    int end = Math.min(file.groupCount(), firstGroup + GROUPS_AT_ONCE);
    announced.set(firstGroup, end);
    List<Input.Range> ranges = new ArrayList<>();
    for (int group = firstGroup; group < end && !tested.isEmpty(); group++) {
      if (!pruner.statisticsMayMatch(filter, group)) {
        continue;
      }
      for (SchemaNode.Leaf leaf : leaves) {
        ColumnChunk column = file.chunk(group, leaf);
        ranges.add(
            new Input.Range(column.getOffset_index_offset(), column.getOffset_index_length()));
        ColumnMetaData chunk = column.getMeta_data();
        if (chunk != null && tested.contains(leaf)) {
          ranges.add(
              new Input.Range(column.getColumn_index_offset(), column.getColumn_index_length()));
          if (chunk.isSetBloom_filter_offset()) {
            ranges.add(new Input.Range(chunk.getBloom_filter_offset(), HEADER_BYTES));
          }
          if (Pruner.isWhollyCoded(column)) {
            ranges.add(
                new Input.Range(
                    PageReader.start(chunk),
                    chunk.getData_page_offset() - PageReader.start(chunk)));
          }
        }
      }
    }
    file.input().prefetch(ranges);
  }
}
