package dev.plimsoll.internal.formats.arrow;

import dev.plimsoll.internal.columnar.BytesVector;
import dev.plimsoll.internal.columnar.Span;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.text.Utf8Validator;
import dev.plimsoll.internal.text.UuidText;
import dev.plimsoll.kernels.LaneFormat;
import dev.plimsoll.kernels.Masks;
import dev.plimsoll.kernels.internal.MappedCopy;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/** Reads strings and blobs from Arrow's three layouts. */
final class ArrowStrings {
  private static final int VIEW_BYTES = 16;
  private static final int MAX_INLINE_BYTES = 12;

  private ArrowStrings() {}

  static Vector read(ArrowDecoder run) {
    return run.type.kind() == ArrowType.Kind.BYTES_VIEW ? views(run) : consecutive(run);
  }

  private static Vector consecutive(ArrowDecoder run) {
    int count = run.count;
    boolean fixed = run.type.kind() == ArrowType.Kind.FIXED_BYTES;
    MemorySegment data = run.buffer(fixed ? 1 : 2);
    long[] offsets = fixed ? run.workspace.longs(count + 1) : run.offsets(1, count + 1);
    for (int row = 0; fixed && row <= count; row++) {
      offsets[row] = (run.from + row) * run.type.parameter();
    }
    long first = offsets[0];
    long[] spans = run.workspace.longs(count);
    long negative = first;
    for (int row = 0; row < count; row++) {
      long length = offsets[row + 1] - offsets[row];
      negative |= length | offsets[row + 1];
      spans[row] = Span.of((int) (offsets[row] - first), (int) length);
    }
    ArrowException.require(
        negative >= 0 && offsets[count] <= data.byteSize(), "a string lies outside its buffer");
    int size = ArrowDecoder.checkedSize(offsets[count] - first);
    byte[] heap = heap(run, size);
    boolean uuids = run.type.type().id() == TypeId.UUID;
    if (run.sparse == null || uuids) {
      MappedCopy.copy(data, first, heap, 0, size);
      return uuids
          ? UuidText.fromBytes(spans, heap, count, run.presence, run.workspace)
          : checked(run, spans, heap, size);
    }
    int used = 0;
    for (int row = 0; row < count; row++) {
      int length = Masks.get(run.sparse, row) ? Span.length(spans[row]) : 0;
      if (length > 0) {
        MappedCopy.copy(data, offsets[row], heap, used, length);
      }
      spans[row] = Span.of(used, length);
      used += length;
    }
    return checked(run, spans, heap, used);
  }

  private static Vector views(ArrowDecoder run) {
    int count = run.count;
    long[] views = run.workspace.longs(2 * count);
    LaneFormat.INT64.widen(run.buffer(1), run.from * VIEW_BYTES, views, 0, 2 * count);
    long[] rows = run.rows();
    long size = 0;
    for (int row = Masks.next(rows, 0, count); row >= 0; row = Masks.next(rows, row + 1, count)) {
      size += bytesOf(run, views, row).byteSize();
    }
    byte[] heap = heap(run, ArrowDecoder.checkedSize(size));
    long[] spans = run.workspace.longs(count);
    int used = 0;
    for (int row = 0; row < count; row++) {
      int length = Masks.get(rows, row) ? (int) views[2 * row] : 0;
      if (length > 0) {
        MappedCopy.copy(bytesOf(run, views, row), 0, heap, used, length);
      }
      spans[row] = Span.of(used, length);
      used += length;
    }
    return checked(run, spans, heap, used);
  }

  /** A view is a length and then the bytes, or a prefix, a buffer's number and an offset in it. */
  private static MemorySegment bytesOf(ArrowDecoder run, long[] views, int row) {
    int length = (int) views[2 * row];
    long place = views[2 * row + 1];
    return length <= MAX_INLINE_BYTES
        ? run.buffer(1).asSlice((run.from + row) * VIEW_BYTES + Integer.BYTES, length)
        : run.buffer(2 + Objects.checkIndex((int) place, run.array.buffers().size() - 2))
            .asSlice(place >> 32, length);
  }

  /** Sizes differ from batch to batch. Rounding them up lets the workspace reuse one array. */
  private static byte[] heap(ArrowDecoder run, int size) {
    int step = Math.max(1, Integer.highestOneBit(size) >> 2);
    return run.workspace.bytes(Math.ceilDiv(size, step) * step);
  }

  private static Vector checked(ArrowDecoder run, long[] spans, byte[] heap, int size) {
    if (run.type.type().id() == TypeId.VARCHAR && !Utf8Validator.isAscii(heap, 0, size)) {
      long[] rows = run.rows();
      for (int row = 0; row < run.count; row++) {
        if (Masks.get(rows, row)) {
          ArrowException.require(
              Utf8Validator.isValid(heap, Span.offset(spans[row]), Span.length(spans[row])),
              "a string is not valid UTF-8");
        } else {
          spans[row] = 0;
        }
      }
    }
    return new BytesVector(run.type.type(), run.count, run.presence, spans, heap);
  }
}
