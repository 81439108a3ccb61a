package dev.plimsoll.internal.formats.arrow;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.formats.io.Input;
import dev.plimsoll.internal.formats.io.Prefetcher;
import dev.plimsoll.internal.scan.Morsels;
import dev.plimsoll.internal.scan.RowSource;
import dev.plimsoll.internal.scan.ScanRequest;
import java.util.ArrayList;
import java.util.List;

/** An Arrow IPC file or stream. */
public final class ArrowSource implements RowSource {
  /** With smaller batches, a request for each header costs more than fetching all. */
  private static final int MIN_FETCHED_BATCH_BYTES = 256 << 10;

  private static final int USUAL_FOOTER_BYTES = 16 << 10;

  private final Input file;
  private final List<ArrowBatch> batches = new ArrayList<>();
  private final List<Field> fields;
  private final List<ArrowScan.BatchColumns> chunks = new ArrayList<>();
  private long rows;

  private ArrowSource(Input file) {
    this.file = file;
    ArrowFile arrow = ArrowFile.ofFileOrStream(file);
    this.fields =
        arrow.columns().stream().map(column -> new Field(column.name(), column.type())).toList();
    Prefetcher headers = null;
    if (file.size() < (long) MIN_FETCHED_BATCH_BYTES * arrow.batchCount()) {
      file.expectSequentialReads();
    } else if (file.isRemote()) {
      headers = new Prefetcher(arrow.batchCount(), arrow::locateHeader);
    }
    for (int index = 0; index < arrow.batchCount(); index++) {
      if (headers != null) {
        headers.reach(index);
      }
      ArrowBatch batch = arrow.batch(index);
      batches.add(batch);
      chunks.add(new ArrowScan.BatchColumns(batch.rows(), !batch.isCompressed(), batch::column));
      rows = Math.addExact(rows, batch.rows());
    }
  }

  /** Reads the metadata. The source owns the input, and closes it also if this fails. */
  public static ArrowSource open(Input file) {
    try {
      file.prefetch(
          List.of(
              new Input.Range(0, Long.BYTES),
              new Input.Range(file.size() - USUAL_FOOTER_BYTES, USUAL_FOOTER_BYTES)));
      if (!ArrowFile.isArrow(file)) {
        throw new PlimsollException(
            ErrorCode.FILE_DAMAGED,
            "The file '" + file.location() + "' is not an Arrow IPC file or stream");
      }
      return new ArrowSource(file);
    } catch (RuntimeException e) {
      file.close();
      throw ArrowException.explain(file.location(), "the Arrow metadata", e);
    }
  }

  @Override
  public List<Field> fields() {
    return fields;
  }

  @Override
  public String describe() {
    return "Arrow " + Names.quoteText(file.location());
  }

  @Override
  public boolean isColumnar() {
    return true;
  }

  @Override
  public long estimatedRows() {
    return rows;
  }

  @Override
  public Morsels scan(ScanRequest request) {
    ArrowScan scan = new ArrowScan(file.location(), fields, chunks, request);
    if (file.isRemote()) {
      scan.prefetch(
          file,
          (chunk, sink) ->
              request.columns().forEach(column -> batches.get(chunk).locate(column, sink)));
    }
    return scan;
  }

  @Override
  public void close() {
    file.close();
  }
}
