package dev.plimsoll.internal.formats.arrow;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.formats.codec.Codecs;
import dev.plimsoll.internal.formats.io.Prefetcher;
import dev.plimsoll.internal.memory.MemoryBudget;
import dev.plimsoll.kernels.LaneFormat;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.zip.DataFormatException;
import org.apache.arrow.flatbuf.BodyCompression;
import org.apache.arrow.flatbuf.BodyCompressionMethod;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.CompressionType;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.MetadataVersion;
import org.apache.arrow.flatbuf.RecordBatch;

/** The header of one record batch, which locates each column's array. Threads share it. */
public final class ArrowBatch {
  private static final long STORED_PLAIN = -1;

  /** A place in the header's lists, which describe the arrays depth first. */
  private static final class Position {
    int node;
    int buffer;
    int view;
  }

  private final ArrowFile file;
  private final List<ArrowType> columns;
  private final RecordBatch header;
  private final ArrowFile.FramedMessage framed;
  private final Map<Long, ArrowDictionary> dictionaries;
  private final int[] starts;
  private final Codecs codec;

  ArrowBatch(
      ArrowFile file,
      List<ArrowType> columns,
      RecordBatch header,
      ArrowFile.FramedMessage framed,
      Map<Long, ArrowDictionary> dictionaries) {
    this.file = file;
    this.columns = columns;
    this.header = header;
    this.framed = framed;
    this.dictionaries = dictionaries;
    this.starts = new int[3 * columns.size()];
    Position at = new Position();
    for (int column = 0; column < columns.size(); column++) {
      ArrowException.require(
          at.node < header.nodesLength() && header.nodes(at.node).length() == header.length(),
          "columns differ in length");
      starts[3 * column] = at.node;
      starts[3 * column + 1] = at.buffer;
      starts[3 * column + 2] = at.view;
      skip(columns.get(column), at);
    }
    ArrowException.require(
        header.length() >= 0
            && at.node == header.nodesLength()
            && at.buffer == header.buffersLength(),
        "a record batch does not match the schema");
    BodyCompression compression = header.compression();
    this.codec =
        compression == null
            ? Codecs.NONE
            : switch (compression.method() == BodyCompressionMethod.BUFFER
                ? compression.codec()
                : -1) {
              case CompressionType.LZ4_FRAME -> Codecs.LZ4_FRAME;
              case CompressionType.ZSTD -> Codecs.ZSTD;
              default ->
                  throw new ArrowException(ErrorCode.UNSUPPORTED, "it uses an unknown compression");
            };
  }

  public long rows() {
    return header.length();
  }

  boolean isCompressed() {
    return codec != Codecs.NONE;
  }

  /** Returns a column's array, decompressing it if need be. */
  public ArrowArray column(int column) {
    Position at = new Position();
    at.node = starts[3 * column];
    at.buffer = starts[3 * column + 1];
    at.view = starts[3 * column + 2];
    return array(columns.get(column), at);
  }

  /** Shows where a column's buffers lie. */
  void locate(int column, Prefetcher.Sink sink) {
    int end = column + 1 < columns.size() ? starts[3 * column + 4] : header.buffersLength();
    for (int i = starts[3 * column + 1]; i < end; i++) {
      file.locate(framed.body() + header.buffers(i).offset(), header.buffers(i).length(), sink);
    }
  }

  private void skip(ArrowType type, Position at) {
    at.node++;
    at.buffer = Math.addExact(at.buffer, bufferCount(type, at));
    for (ArrowType child : type.storedChildren()) {
      skip(child, at);
    }
  }

  private int bufferCount(ArrowType type, Position at) {
    if (type.isUnion() && framed.message().version() == MetadataVersion.V4) {
      // Unions then had a validity bitmap.
      return type.kind().buffers() + 1;
    }
    if (type.kind() != ArrowType.Kind.BYTES_VIEW) {
      return type.kind().buffers();
    }
    long extra =
        header.variadicBufferCounts(
            Objects.checkIndex(at.view++, header.variadicBufferCountsLength()));
    return type.kind().buffers() + (int) Objects.checkIndex(extra, header.buffersLength());
  }

  private ArrowArray array(ArrowType type, Position at) {
    FieldNode node = header.nodes(at.node++);
    List<MemorySegment> buffers = new ArrayList<>(3);
    for (int left = bufferCount(type, at); left > 0; left--) {
      buffers.add(buffer(header.buffers(at.buffer++)));
    }
    List<ArrowArray> children = new ArrayList<>();
    for (ArrowType child : type.storedChildren()) {
      children.add(array(child, at));
    }
    Supplier<Vector> dictionary = null;
    if (type.kind() == ArrowType.Kind.DICTIONARY) {
      // A stream may hold a dictionary back while all its codes are NULL.
      ArrowDictionary sent = dictionaries.get(type.parameter());
      dictionary = sent != null ? sent : new ArrowDictionary(type.type());
    }
    return new ArrowArray(
        type,
        node.length(),
        node.nullCount(),
        List.copyOf(buffers),
        List.copyOf(children),
        dictionary);
  }

  private MemorySegment buffer(Buffer buffer) {
    if (buffer.length() == 0) {
      return MemorySegment.NULL;
    }
    Objects.checkFromIndexSize(buffer.offset(), buffer.length(), framed.message().bodyLength());
    MemorySegment stored = file.slice(framed.body() + buffer.offset(), buffer.length());
    if (codec == Codecs.NONE) {
      return stored;
    }
    long size = LaneFormat.INT64.get(stored, 0);
    MemorySegment content = stored.asSlice(Long.BYTES);
    if (size == STORED_PLAIN) {
      return content;
    }
    ArrowException.require(
        codec.canExpand(content.byteSize(), size), "a buffer declares more bytes than it can hold");
    MemoryBudget.noteWorkspace(ArrowDecoder.checkedSize(size), size);
    MemorySegment plain = MemorySegment.ofArray(new byte[(int) size]);
    try {
      codec.decompress(content, plain);
    } catch (DataFormatException e) {
      throw new ArrowException(ErrorCode.FILE_DAMAGED, String.valueOf(e.getMessage()));
    }
    return plain;
  }
}
