package dev.plimsoll.internal.formats.arrow;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.internal.formats.io.Input;
import dev.plimsoll.internal.formats.io.Prefetcher;
import dev.plimsoll.kernels.LaneFormat;
import dev.plimsoll.kernels.internal.MappedCopy;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.arrow.flatbuf.DictionaryBatch;
import org.apache.arrow.flatbuf.Footer;
import org.apache.arrow.flatbuf.KeyValue;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.MetadataVersion;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.flatbuf.Schema;
import org.jspecify.annotations.Nullable;

/**
 * The schema, dictionaries and record batches of Arrow IPC bytes, in the file or the stream form.
 */
public final class ArrowFile {
  static final String MAGIC = "ARROW1";
  static final int CONTINUATION = -1;

  /** A message's header, and where its body starts. */
  record FramedMessage(Message message, long body) {}

  private record BatchLocation(
      long offset, long headerBytes, Map<Long, ArrowDictionary> dictionaries) {}

  private final Input input;
  private final Map<Long, ArrowType> dictionaryTypes = new HashMap<>();
  private final List<BatchLocation> locations = new ArrayList<>();
  private List<ArrowType> columns = List.of();
  private Map<Long, ArrowDictionary> dictionaries = new HashMap<>();

  private ArrowFile(Input input) {
    this.input = input;
  }

  /** Reads the metadata of the file form. Failures are for {@link ArrowException#explain}. */
  public static ArrowFile ofFile(Input input) {
    ArrowFile file = new ArrowFile(input);
    file.readFile();
    return file;
  }

  static ArrowFile ofFileOrStream(Input input) {
    if (hasMagic(input, 0)) {
      return ofFile(input);
    }
    ArrowFile stream = new ArrowFile(input);
    // Only each message tells where the next one is.
    input.expectSequentialReads();
    stream.readStream();
    return stream;
  }

  /** Returns whether an input starts as a file or a stream does. */
  static boolean isArrow(Input input) {
    return hasMagic(input, 0)
        || (input.size() >= 8
            && LaneFormat.INT32.get(input.read(0, Integer.BYTES), 0) == CONTINUATION);
  }

  /** Returns a value from the footer's custom metadata. */
  public static @Nullable String metadata(Input input, String key) {
    Footer footer = footer(input);
    for (int i = 0; i < footer.customMetadataLength(); i++) {
      KeyValue entry = footer.customMetadata(i);
      if (key.equals(entry.key())) {
        return entry.value();
      }
    }
    return null;
  }

  public List<ArrowType> columns() {
    return columns;
  }

  public int batchCount() {
    return locations.size();
  }

  /** Parses the header of a record batch. */
  public ArrowBatch batch(int index) {
    BatchLocation location = locations.get(index);
    FramedMessage framed = framed(location.offset());
    ArrowException.require(
        framed.message().headerType() == MessageHeader.RecordBatch, "a record batch is missing");
    return new ArrowBatch(
        this,
        columns,
        (RecordBatch) framed.message().header(new RecordBatch()),
        framed,
        location.dictionaries());
  }

  /** Shows where a record batch's header lies. */
  void locateHeader(int index, Prefetcher.Sink sink) {
    locate(locations.get(index).offset(), locations.get(index).headerBytes(), sink);
  }

  void locate(long offset, long length, Prefetcher.Sink sink) {
    sink.add(input, offset, length);
  }

  MemorySegment slice(long offset, long length) {
    ArrowException.require(input.contains(offset, length), "the data is cut off");

    return input.read(offset, length);
  }

  private static boolean hasMagic(Input input, long at) {
    return input.contains(at, MAGIC.length())
        && Arrays.equals(
            input.readBytes(at, MAGIC.length()), MAGIC.getBytes(StandardCharsets.US_ASCII));
  }

  private static Footer footer(Input input) {
    long end = input.size() - MAGIC.length() - Integer.BYTES;
    ArrowException.require(
        end > 8 && hasMagic(input, end + Integer.BYTES), "the footer is cut off");
    long length = LaneFormat.INT32.get(input.read(end, Integer.BYTES), 0);
    return Footer.getRootAsFooter(onHeap(input.read(end - length, length)));
  }

  private static ByteBuffer onHeap(MemorySegment header) {
    return ByteBuffer.wrap(MappedCopy.toBytes(header));
  }

  private void readFile() {
    Footer footer = footer(input);
    readSchema(footer.schema());
    if (input.isRemote()) {
      input.prefetch(
          IntStream.range(0, footer.dictionariesLength())
              .mapToObj(footer::dictionaries)
              .map(block -> new Input.Range(block.offset(), block.metaDataLength()))
              .toList());
    }
    for (int i = 0; i < footer.dictionariesLength(); i++) {
      readDictionary(framed(footer.dictionaries(i).offset()), false);
    }
    for (int i = 0; i < footer.recordBatchesLength(); i++) {
      locations.add(
          new BatchLocation(
              footer.recordBatches(i).offset(),
              footer.recordBatches(i).metaDataLength(),
              dictionaries));
    }
  }

  /** The format lets a stream end after any message, without its end marker. */
  private void readStream() {
    long at = 0;
    while (at < input.size() && LaneFormat.INT32.get(slice(at, 8), Integer.BYTES) != 0) {
      FramedMessage framed = framed(at);
      Message message = framed.message();
      ArrowException.require(
          (at == 0) == (message.headerType() == MessageHeader.Schema),
          "the schema is out of place");
      switch (message.headerType()) {
        case MessageHeader.Schema -> readSchema((Schema) message.header(new Schema()));
        case MessageHeader.DictionaryBatch -> readDictionary(framed, true);
        default -> locations.add(new BatchLocation(at, framed.body() - at, dictionaries));
      }
      at = framed.body() + message.bodyLength();
    }
    MemorySegment rest = slice(Math.min(at + 8, input.size()), Math.max(input.size() - at - 8, 0));
    for (long i = 0; i < rest.byteSize(); i++) {
      ArrowException.require(
          LaneFormat.UINT8.get(rest, i) == 0, "more data follows the end of the stream");
    }
  }

  private FramedMessage framed(long offset) {
    // Before version 0.15 of Arrow, the length came without a marker.
    long at = LaneFormat.INT32.get(slice(offset, 4), 0) == CONTINUATION ? offset + 4 : offset;
    long length = LaneFormat.INT32.get(slice(at, 4), 0);
    Message message = Message.getRootAsMessage(onHeap(slice(at + 4, length)));
    if (message.version() < MetadataVersion.V4 || message.version() > MetadataVersion.V5) {
      throw new ArrowException(
          ErrorCode.UNSUPPORTED,
          "version " + (message.version() + 1) + " of Arrow's metadata is not supported");
    }
    long body = at + 4 + length;
    ArrowException.require(
        message.bodyLength() >= 0 && message.bodyLength() <= input.size() - body,
        "the data is cut off");
    return new FramedMessage(message, body);
  }

  private void readSchema(Schema schema) {
    columns = ArrowSchemaReader.read(schema);
    columns.forEach(this::findDictionaries);
  }

  private void findDictionaries(ArrowType type) {
    if (type.kind() == ArrowType.Kind.DICTIONARY) {
      ArrowType other = dictionaryTypes.putIfAbsent(type.parameter(), type.children().getFirst());
      ArrowException.require(
          other == null || other.type().equals(type.type()),
          "fields of different types share a dictionary");
    }
    type.children().forEach(this::findDictionaries);
  }

  private void readDictionary(FramedMessage framed, boolean inStream) {
    ArrowException.require(
        framed.message().headerType() == MessageHeader.DictionaryBatch, "a dictionary is missing");
    DictionaryBatch header = (DictionaryBatch) framed.message().header(new DictionaryBatch());
    ArrowType type = dictionaryTypes.get(header.id());
    if (type == null) {
      throw new ArrowException(ErrorCode.FILE_DAMAGED, "a dictionary belongs to no field");
    }
    ArrowDictionary dictionary = dictionaries.get(header.id());
    if (dictionary == null || !header.isDelta()) {
      if (dictionary != null) {
        ArrowException.require(inStream, "a dictionary is given twice");
        // Earlier batches keep the dictionary that this one replaces.
        dictionaries = new HashMap<>(dictionaries);
      }
      dictionary = new ArrowDictionary(type.type());
      dictionaries.put(header.id(), dictionary);
    }
    dictionary.add(new ArrowBatch(this, List.of(type), header.data(), framed, dictionaries));
  }
}
