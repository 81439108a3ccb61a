package dev.plimsoll.internal.exec.spill;

import dev.plimsoll.internal.columnar.BytesVector;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.LaneVector;
import dev.plimsoll.internal.columnar.Layout;
import dev.plimsoll.internal.columnar.ListVector;
import dev.plimsoll.internal.columnar.Span;
import dev.plimsoll.internal.columnar.StructVector;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.WideVector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.kernels.Masks;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** The bytes of a vector in a spill file. Only the process that wrote them reads them. */
final class VectorCodec {
  private VectorCodec() {}

  /** Returns a vector whose spans lie end to end in row order, as {@link #encode} needs. */
  static Vector dense(Vector vector) {
    return vector instanceof LaneVector || vector instanceof WideVector
        ? vector
        : Vectors.copy(vector);
  }

  /** Returns the encoded length of a {@link #dense} vector. */
  static long length(Vector vector) {
    long size = vector.size();
    return 1
        + (vector.presence() == null ? 0 : 8L * Masks.words(vector.size()))
        + switch (vector) {
          case LaneVector _ -> 8 * size;
          case WideVector _ -> 16 * size;
          case BytesVector bytes -> 8 * size + extent(bytes.spans(), bytes.size());
          case ListVector list -> 8 * size + length(list.elements());
          case StructVector struct ->
              struct.members().stream().mapToLong(VectorCodec::length).sum();
        };
  }

  static void encode(Vector vector, ByteBuffer out) {
    int size = vector.size();
    long[] presence = vector.presence();
    out.put((byte) (presence == null ? 0 : 1));
    if (presence != null) {
      put(presence, Masks.words(size), out);
    }
    switch (vector) {
      case LaneVector lanes -> put(lanes.lanes(), size, out);
      case WideVector wide -> {
        put(wide.high(), size, out);
        put(wide.low(), size, out);
      }
      case BytesVector bytes -> {
        put(bytes.spans(), size, out);
        out.put(bytes.heap(), 0, extent(bytes.spans(), size));
      }
      case ListVector list -> {
        put(list.spans(), size, out);
        encode(list.elements(), out);
      }
      case StructVector struct -> struct.members().forEach(member -> encode(member, out));
    }
  }

  static Vector decode(DataType type, int size, ByteBuffer in, Workspace workspace) {
    long[] presence = in.get() == 0 ? null : get(in, Masks.words(size), workspace.mask(size));
    if (type.layout() == Layout.STRUCT) {
      List<Vector> members = new ArrayList<>();
      type.fields().forEach(field -> members.add(decode(field.type(), size, in, workspace)));
      return new StructVector(type, size, presence, members);
    }
    long[] words = get(in, size, workspace.longs(size));
    return switch (type.layout()) {
      case WIDE ->
          new WideVector(type, size, presence, words, get(in, size, workspace.longs(size)));
      case BYTES -> {
        int length = extent(words, size);
        byte[] heap = workspace.bytes(length);
        in.get(heap, 0, length);
        yield new BytesVector(type, size, presence, words, heap);
      }
      case LIST ->
          new ListVector(
              type,
              size,
              presence,
              words,
              decode(type.element(), extent(words, size), in, workspace));
      default -> new LaneVector(type, size, presence, words);
    };
  }

  /** Returns where dense spans end. Those under a NULL are zero. */
  private static int extent(long[] spans, int size) {
    int row = size - 1;
    while (row >= 0 && spans[row] == 0) {
      row--;
    }
    return row < 0 ? 0 : Span.end(spans[row]);
  }

  private static void put(long[] words, int count, ByteBuffer out) {
    out.asLongBuffer().put(words, 0, count);
    out.position(out.position() + 8 * count);
  }

  private static long[] get(ByteBuffer in, int count, long[] words) {
    in.asLongBuffer().get(words, 0, count);
    in.position(in.position() + 8 * count);
    return words;
  }
}
