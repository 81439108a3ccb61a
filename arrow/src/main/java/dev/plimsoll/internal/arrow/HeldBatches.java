package dev.plimsoll.internal.arrow;

import com.google.flatbuffers.FlatBufferBuilder;
import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.formats.arrow.ArrowArray;
import dev.plimsoll.internal.formats.arrow.ArrowException;
import dev.plimsoll.internal.formats.arrow.ArrowScan;
import dev.plimsoll.internal.formats.arrow.ArrowSchemaReader;
import dev.plimsoll.internal.formats.arrow.ArrowType;
import dev.plimsoll.internal.scan.Cursor;
import dev.plimsoll.internal.scan.Morsels;
import dev.plimsoll.internal.scan.RowSource;
import dev.plimsoll.internal.scan.ScanRequest;
import dev.plimsoll.internal.scan.WrappedMorsels;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.arrow.vector.util.DictionaryUtility;
import org.jspecify.annotations.Nullable;

/** Record batches in Arrow Java's memory, read by the code that reads mapped Arrow files. */
public final class HeldBatches implements RowSource {
  /** A dictionary as last decoded, and the memory that it came from. */
  private record Decoded(List<Long> place, Vector values) {}

  private final String name;
  private final List<ArrowType> types;
  private final List<Field> fields;
  private final List<ArrowScan.BatchColumns> chunks = new ArrayList<>();
  private final List<ArrowBuf> held = new ArrayList<>();
  private final Map<Long, Decoded> decoded = new HashMap<>();

  /** Once it is closed, a late read fails instead of touching freed memory. */
  private final Arena lifetime = Arena.ofShared();

  private HeldBatches(String name, Schema schema, DictionaryProvider dictionaries) {
    this.name = name;
    FlatBufferBuilder out = new FlatBufferBuilder();
    try {
      out.finish(
          new Schema(
                  schema.getFields().stream()
                      .map(
                          field ->
                              DictionaryUtility.toMessageFormat(
                                  field, dictionaries, new HashSet<>()))
                      .toList())
              .getSchema(out));
      this.types =
          ArrowSchemaReader.read(org.apache.arrow.flatbuf.Schema.getRootAsSchema(out.dataBuffer()));
    } catch (IllegalArgumentException failure) {
      throw new PlimsollException(
          ErrorCode.INVALID_ARGUMENT,
          "Cannot read the schema of '" + name + "': " + failure.getMessage(),
          failure);
    } catch (ArrowException problem) {
      throw ArrowException.explain(name, "the schema", problem);
    }
    this.fields = types.stream().map(type -> new Field(type.name(), type.type())).toList();
  }

  public static HeldBatches of(
      String name, VectorSchemaRoot root, DictionaryProvider dictionaries) {
    HeldBatches batches = new HeldBatches(name, root.getSchema(), dictionaries);
    batches.add(root, dictionaries);
    return batches;
  }

  public static HeldBatches of(String name, ArrowReader reader) throws IOException {
    HeldBatches batches = new HeldBatches(name, reader.getVectorSchemaRoot().getSchema(), reader);
    try {
      while (reader.loadNextBatch()) {
        batches.add(reader.getVectorSchemaRoot(), reader);
        // Some readers would write the next batch over this one's buffers.
        reader.getVectorSchemaRoot().clear();
      }
      return batches;
    } catch (IOException | RuntimeException failure) {
      batches.close();
      throw failure;
    }
  }

  private void add(VectorSchemaRoot root, DictionaryProvider dictionaries) {
    List<ArrowArray> columns = new ArrayList<>();
    try {
      for (ArrowType type : types) {
        FieldVector vector = root.getVector(columns.size());
        if (vector.getValueCount() < root.getRowCount()) {
          throw new PlimsollException(
              ErrorCode.INVALID_ARGUMENT,
              "The vector "
                  + Names.quote(type.name())
                  + " has fewer values than its root has rows");
        }
        columns.add(hold(type, vector, dictionaries));
      }
    } catch (RuntimeException failure) {
      close();
      throw ArrowException.explain(name, "the vectors", failure);
    }
    chunks.add(new ArrowScan.BatchColumns(root.getRowCount(), true, columns::get));
  }

  @SuppressWarnings("restricted") // Each segment is as long as its buffer, which is retained.
  private ArrowArray hold(ArrowType type, FieldVector vector, DictionaryProvider dictionaries) {
    List<MemorySegment> buffers = new ArrayList<>();
    for (ArrowBuf buffer : vector.getFieldBuffers()) {
      buffer.getReferenceManager().retain();
      held.add(buffer);
      buffers.add(
          MemorySegment.ofAddress(buffer.memoryAddress())
              .reinterpret(buffer.capacity(), lifetime, null));
    }
    List<ArrowArray> children = new ArrayList<>();
    for (ArrowType child : type.storedChildren()) {
      children.add(hold(child, vector.getChildrenFromFields().get(children.size()), dictionaries));
    }
    Vector entries = type.kind() == ArrowType.Kind.DICTIONARY ? decode(type, dictionaries) : null;
    return new ArrowArray(
        type,
        vector.getValueCount(),
        vector.getNullCount(),
        buffers,
        children,
        entries == null ? null : () -> entries);
  }

  /** A reader may replace or extend a dictionary between batches. */
  private Vector decode(ArrowType encoded, DictionaryProvider dictionaries) {
    Dictionary dictionary = dictionaries.lookup(encoded.parameter());
    FieldVector vector = dictionary.getVector();
    List<Long> place =
        Stream.concat(
                Stream.of((long) vector.getValueCount()),
                vector.getFieldBuffers().stream().map(ArrowBuf::memoryAddress))
            .toList();
    Decoded known = decoded.get(encoded.parameter());
    if (known == null || !known.place.equals(place)) {
      ArrowArray values = hold(encoded.children().getFirst(), vector, dictionaries);
      known =
          new Decoded(
              place,
              Vectors.copy(
                  values.readForeign(0, vector.getValueCount(), null, Workspace.unpooled())));
      decoded.put(encoded.parameter(), known);
    }
    return known.values;
  }

  @Override
  public List<Field> fields() {
    return fields;
  }

  @Override
  public String describe() {
    return "Arrow vectors " + Names.quote(name);
  }

  @Override
  public boolean isColumnar() {
    return true;
  }

  @Override
  public long estimatedRows() {
    return chunks.stream().mapToLong(ArrowScan.BatchColumns::rows).sum();
  }

  @Override
  public Morsels scan(ScanRequest request) {
    return new WrappedMorsels(
        new ArrowScan(name, fields, chunks, request),
        cursor ->
            new Cursor() {
              @Override
              public void start(int morsel) {
                cursor.start(morsel);
              }

              @Override
              public @Nullable Batch next() {
                if (!lifetime.scope().isAlive()) {
                  throw new PlimsollException(
                      ErrorCode.CLOSED,
                      "The Arrow table "
                          + Names.quote(name)
                          + " was closed while a query was reading it");
                }
                return cursor.next();
              }
            });
  }

  @Override
  public synchronized void close() {
    if (lifetime.scope().isAlive()) {
      lifetime.close();
      held.forEach(buffer -> buffer.getReferenceManager().release());
    }
  }
}
