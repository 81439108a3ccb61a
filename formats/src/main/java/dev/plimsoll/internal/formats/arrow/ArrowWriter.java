package dev.plimsoll.internal.formats.arrow;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.formats.BatchWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes an uncompressed Arrow IPC file or stream. */
public final class ArrowWriter implements BatchWriter {
  private static final int RECORD_BATCH_ROWS = 1 << 16;

  private final List<ArrowType> columns;
  private final ArrowFileWriter file;
  private final int batchRows;

  public ArrowWriter(OutputStream out, List<Field> fields) {
    this(out, fields, RECORD_BATCH_ROWS);
  }

  public ArrowWriter(OutputStream out, List<Field> fields, int batchRows) {
    this(out, fields, batchRows, false);
  }

  /** Returns a writer of the stream form, which can be read as it comes. */
  public static ArrowWriter ofStream(OutputStream out, List<Field> fields) {
    return new ArrowWriter(out, fields, RECORD_BATCH_ROWS, true);
  }

  private ArrowWriter(OutputStream out, List<Field> fields, int batchRows, boolean isStream) {
    this.batchRows = batchRows;
    this.columns = fields.stream().map(field -> ArrowType.of(field.name(), field.type())).toList();
    this.file = new ArrowFileWriter(out, columns, isStream);
  }

  @Override
  public int chunkRows() {
    return batchRows;
  }

  @Override
  public Encoder newEncoder() {
    return new Encoder() {
      private final BatchEncoder encoder = new BatchEncoder(columns);
      private BatchEncoder.@Nullable Encoded encoded;

      @Override
      public void encode(Batch chunk) {
        encoder.append(chunk.columns(), 0, chunk.size());
        encoded = encoder.flush();
      }

      @Override
      public void write() throws IOException {
        file.write(requireNonNull(encoded));
      }
    };
  }

  @Override
  public void finish() throws IOException {
    file.finish();
  }
}
