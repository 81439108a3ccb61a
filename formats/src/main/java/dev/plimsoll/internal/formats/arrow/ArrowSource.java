package dev.plimsoll.internal.formats.arrow;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.formats.MappedFile;
import dev.plimsoll.internal.scan.Morsels;
import dev.plimsoll.internal.scan.RowSource;
import dev.plimsoll.internal.scan.ScanRequest;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A mapped Arrow IPC file or stream. */
public final class ArrowSource implements RowSource {
  private final MappedFile file;
  private final List<Field> fields;
  private final List<ArrowScan.Chunk> chunks = new ArrayList<>();
  private long rows;

  private ArrowSource(MappedFile file) {
    this.file = file;
    ArrowFile arrow = new ArrowFile(file.segment(), (_, _) -> {});
    this.fields =
        arrow.columns().stream().map(column -> new Field(column.name(), column.type())).toList();
    for (int index = 0; index < arrow.batchCount(); index++) {
      ArrowBatch batch = arrow.batch(index);
      chunks.add(new ArrowScan.Chunk(batch.rows(), !batch.isCompressed(), batch::column));
      rows = Math.addExact(rows, batch.rows());
    }
  }

  public static ArrowSource open(Path path) {
    MappedFile file = MappedFile.open(path);
    try {
      if (!ArrowFile.isArrow(file.segment())) {
        throw new PlimsollException(
            ErrorCode.FILE_DAMAGED, "The file '" + path + "' is not an Arrow IPC file or stream");
      }
      return new ArrowSource(file);
    } catch (RuntimeException e) {
      file.close();
      throw ArrowProblem.explain(path, "the Arrow metadata", e);
    }
  }

  @Override
  public List<Field> fields() {
    return fields;
  }

  @Override
  public String describe() {
    return "Arrow " + Names.quoteText(file.path().toString());
  }

  @Override
  public long estimatedRows() {
    return rows;
  }

  @Override
  public Morsels scan(ScanRequest request) {
    return new ArrowScan(file.path(), fields, chunks, request);
  }

  @Override
  public void close() {
    file.close();
  }
}
