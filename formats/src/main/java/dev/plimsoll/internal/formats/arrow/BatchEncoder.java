package dev.plimsoll.internal.formats.arrow;

import com.google.flatbuffers.FlatBufferBuilder;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.formats.GrowableBytes;
import dev.plimsoll.kernels.Kernels;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjIntConsumer;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;

/** Gathers rows and encodes them as record batches, with every buffer on a 64-byte boundary. */
public final class BatchEncoder {
  /** An encoded message. Its body is borrowed until the encoder's next message. */
  public record Encoded(byte[] header, GrowableBytes body) {}

  /** Takes a batch's arrays, depth first, each followed by its buffers. */
  public interface ArraySink {
    void array(int length, int nulls);

    /** The bytes are borrowed for this call. */
    void buffer(GrowableBytes bytes);
  }

  private final GrowableBytes bitmap = new GrowableBytes();
  private final List<ArrayEncoder> columns = new ArrayList<>();
  private final Workspace workspace = new Workspace(Kernels.scalar());
  private final GrowableBytes body = new GrowableBytes();
  private int rows;

  /** Takes types from {@link ArrowType#of}. */
  public BatchEncoder(List<ArrowType> types) {
    for (ArrowType type : types) {
      columns.add(new ArrayEncoder(type));
    }
  }

  public int rows() {
    return rows;
  }

  /** Returns about the size of the rows gathered. */
  public long bytes() {
    long bytes = 0;
    for (ArrayEncoder column : columns) {
      bytes += column.bytes();
    }
    return bytes;
  }

  public void append(List<? extends Vector> vectors, int from, int count) {
    for (int column = 0; column < columns.size(); column++) {
      workspace.reset();
      columns.get(column).append(vectors.get(column), from, count, workspace);
    }
    rows += count;
  }

  /** Returns the rows gathered as a record batch, and starts the next. */
  public Encoded flush() {
    FlatBufferBuilder out = new FlatBufferBuilder();
    body.clear();
    int batch =
        layOut(
            out,
            (bytes, padding) -> {
              body.put(bytes.array(), 0, bytes.size());
              body.zeros(padding);
            });
    return new Encoded(
        ArrowFileWriter.header(out, MessageHeader.RecordBatch, batch, body.size()), body);
  }

  /**
   * Like {@link #flush}, but returns the framed header and then the pieces of the body, which are
   * not copied. They are borrowed until the next rows are appended.
   */
  public List<MemorySegment> flushInPieces() {
    List<MemorySegment> pieces = new ArrayList<>();
    FlatBufferBuilder out = new FlatBufferBuilder();
    int batch =
        layOut(
            out,
            (bytes, padding) -> {
              pieces.add(
                  bytes.equals(bitmap) ? MemorySegment.ofArray(bytes.toArray()) : bytes.segment());
              pieces.add(MemorySegment.ofArray(new byte[padding]));
            });
    long size = pieces.stream().mapToLong(MemorySegment::byteSize).sum();
    pieces.addFirst(
        ArrowFileWriter.frame(
                ArrowFileWriter.header(out, MessageHeader.RecordBatch, batch, size), 0)
            .segment());
    return pieces;
  }

  /** Hands over the rows gathered, and starts the next batch. */
  public void drain(ArraySink sink) {
    columns.forEach(column -> drain(column, sink));
    columns.forEach(ArrayEncoder::clear);
    rows = 0;
  }

  private void drain(ArrayEncoder array, ArraySink sink) {
    sink.array(array.length, array.nulls);
    for (int index = 0; index < array.type.kind().buffers(); index++) {
      bitmap.clear();
      sink.buffer(array.buffer(index, bitmap));
    }
    array.children.forEach(child -> drain(child, sink));
  }

  /** Hands over each buffer with the padding that follows it, and returns the batch's offset. */
  private int layOut(FlatBufferBuilder out, ObjIntConsumer<GrowableBytes> sink) {
    int length = rows;
    List<int[]> arrays = new ArrayList<>();
    List<int[]> buffers = new ArrayList<>();
    drain(
        new ArraySink() {
          private int position;

          @Override
          public void array(int length, int nulls) {
            arrays.add(new int[] {length, nulls});
          }

          @Override
          public void buffer(GrowableBytes bytes) {
            int padding = -bytes.size() & (ArrowFileWriter.ALIGNMENT - 1);
            buffers.add(new int[] {position, bytes.size()});
            sink.accept(bytes, padding);
            position = Math.addExact(position, bytes.size() + padding);
          }
        });
    RecordBatch.startNodesVector(out, arrays.size());
    for (int[] array : arrays.reversed()) {
      FieldNode.createFieldNode(out, array[0], array[1]);
    }
    int nodes = out.endVector();
    RecordBatch.startBuffersVector(out, buffers.size());
    for (int[] buffer : buffers.reversed()) {
      Buffer.createBuffer(out, buffer[0], buffer[1]);
    }
    return RecordBatch.createRecordBatch(out, length, nodes, out.endVector(), 0, 0);
  }
}
