package dev.plimsoll.internal.formats.arrow;

import com.google.flatbuffers.FlatBufferBuilder;
import dev.plimsoll.internal.formats.GrowableBytes;
import dev.plimsoll.kernels.LaneFormat;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.flatbuf.Block;
import org.apache.arrow.flatbuf.Footer;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.MetadataVersion;

/** Frames encoded messages as an Arrow IPC file, or as the stream that such a file wraps. */
public final class ArrowFileWriter {
  static final int ALIGNMENT = 64;

  private record FileBlock(long offset, int headerBytes, long bodyBytes) {}

  private final OutputStream out;
  private final List<ArrowType> columns;
  private final List<FileBlock> batches = new ArrayList<>();

  private final boolean isStream;
  private long position;

  ArrowFileWriter(OutputStream out, List<ArrowType> columns, boolean isStream) {
    this.isStream = isStream;
    this.out = out;
    this.columns = columns;
  }

  static byte[] header(FlatBufferBuilder out, byte kind, int content, long bodyBytes) {
    out.finish(Message.createMessage(out, MetadataVersion.V5, kind, content, bodyBytes, 0));
    return out.sizedByteArray();
  }

  public void write(BatchEncoder.Encoded message) throws IOException {
    start();
    long offset = position;
    put(frame(message.header(), position));
    batches.add(new FileBlock(offset, (int) (position - offset), message.body().size()));
    put(message.body());
  }

  /** Writes the end-of-stream marker and the footer. */
  public void finish() throws IOException {
    start();
    GrowableBytes marker = new GrowableBytes();
    marker.put(LaneFormat.INT32, ArrowFile.CONTINUATION);
    marker.zeros(Integer.BYTES);
    put(marker);
    if (isStream) {
      return;
    }
    FlatBufferBuilder footer = new FlatBufferBuilder();

    footer.finish(
        Footer.createFooter(
            footer,
            MetadataVersion.V5,
            new ArrowSchemaWriter(footer).schema(columns),
            blocks(footer, List.of()),
            blocks(footer, batches),
            0));
    byte[] bytes = footer.sizedByteArray();
    GrowableBytes tail = new GrowableBytes();
    tail.put(bytes);
    tail.put(LaneFormat.INT32, bytes.length);
    tail.put(ArrowFile.MAGIC.getBytes(StandardCharsets.US_ASCII));
    put(tail);
  }

  private static int blocks(FlatBufferBuilder footer, List<FileBlock> blocks) {
    Footer.startRecordBatchesVector(footer, blocks.size());
    for (FileBlock block : blocks.reversed()) {
      Block.createBlock(footer, block.offset(), block.headerBytes(), block.bodyBytes());
    }
    return footer.endVector();
  }

  private void start() throws IOException {
    if (position == 0) {
      GrowableBytes magic = new GrowableBytes();
      magic.put(ArrowFile.MAGIC.getBytes(StandardCharsets.US_ASCII));
      magic.zeros(2);
      if (!isStream) {
        put(magic);
      }
      put(frame(schemaHeader(columns), position));
    }
  }

  /** Returns the header of the message that starts a stream. */
  public static byte[] schemaHeader(List<ArrowType> columns) {
    FlatBufferBuilder out = new FlatBufferBuilder();
    return header(out, MessageHeader.Schema, new ArrowSchemaWriter(out).schema(columns), 0);
  }

  /** Returns a header with its length, padded so that the body after it is aligned. */
  public static GrowableBytes frame(byte[] header, long position) {
    int padding = (int) (-(position + 8 + header.length) & (ALIGNMENT - 1));
    GrowableBytes framed = new GrowableBytes();
    framed.put(LaneFormat.INT32, ArrowFile.CONTINUATION);
    framed.put(LaneFormat.INT32, header.length + padding);
    framed.put(header);
    framed.zeros(padding);
    return framed;
  }

  private void put(GrowableBytes bytes) throws IOException {
    out.write(bytes.array(), 0, bytes.size());
    position += bytes.size();
  }
}
