package dev.plimsoll.internal.store.block;

import dev.plimsoll.internal.columnar.BytesVector;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.EncodedColumn;
import dev.plimsoll.internal.columnar.Span;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.store.codec.Bitmap;
import dev.plimsoll.internal.store.codec.BlockInput;
import dev.plimsoll.internal.store.codec.Codec;
import dev.plimsoll.internal.store.codec.CodedStream;
import dev.plimsoll.internal.store.codec.StreamWriter;
import dev.plimsoll.internal.text.Utf8Validator;
import dev.plimsoll.kernels.Masks;
import dev.plimsoll.kernels.internal.MappedCopy;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Strings or blobs end to end: as they are, or as the tokens of a {@link TokenTable}. */
final class BytesBlock extends Block {
  /** With fewer than one row in this many wanted, plain strings are copied one by one. */
  private static final int SPARSE = 8;

  private final Extents extents;
  private final int byteCount;
  private final MemorySegment bytes;
  private final @Nullable TokenTable table;
  private final @Nullable CodedStream tokens;

  /** So many first rows are known to be valid text. A race on it only repeats a check. */
  private int validRows;

  BytesBlock(
      BlockInput in,
      Codec codec,
      DataType type,
      int count,
      @Nullable Bitmap nulls,
      SharedParts shared) {
    super(type, nulls);
    BlockInput.require(codec == Codec.PLAIN || codec == Codec.TOKENS);
    extents = new Extents(in, count);
    boolean plain = codec == Codec.PLAIN;
    byteCount = plain ? extents.total() : in.readCount();
    bytes = in.take(plain ? byteCount : 0);
    tokens = plain ? null : in.readIntegers(extents.total());
    table = plain ? null : shared.tokens(in.readUnsigned());
  }

  /** The strings have an empty span under each NULL. */
  static void writePlain(BytesVector strings, StreamWriter writer) {
    long[] spans = strings.spans();
    writer.out.put(Codec.PLAIN);
    Extents.writeSpans(spans, strings.size(), writer);
    for (int row = 0; row < strings.size(); row++) {
      writer.out.put(strings.heap(), Span.offset(spans[row]), Span.length(spans[row]));
    }
  }

  /** Writes all but the number of the table, which must follow. */
  static void writeTokens(
      BytesVector strings, long byteCount, TokenMatcher matcher, StreamWriter writer) {
    long[] ends = new long[strings.size()];
    long[] tokens = matcher.encode(strings, ends);
    writer.out.put(Codec.TOKENS);
    Extents.write(ends, writer);
    writer.out.putUnsigned(byteCount);
    writer.writeSmall(tokens);
  }

  @Override
  public Vector read(int from, int count, long @Nullable [] wanted, Workspace workspace) {
    long[] offsets = extents.offsets(from, count, workspace);
    long[] picked =
        wanted != null && Masks.count(wanted, count) < count / (table == null ? SPARSE : 2)
            ? wanted
            : null;
    byte[] heap =
        table == null || tokens == null
            ? copy(offsets, count, picked, workspace)
            : expand(table, tokens, offsets, count, picked, workspace);
    long[] spans = Extents.spans(offsets, count, workspace);
    if (from + count > validRows) {
      requireText(heap, (int) (offsets[count] - offsets[0]), spans, count);
      validRows = picked == null && from <= validRows ? from + count : validRows;
    }
    return new BytesVector(type, count, presence(from, count, workspace), spans, heap);
  }

  /** Text functions assume valid UTF-8. The strings take the first {@code length} bytes. */
  private void requireText(byte[] heap, int length, long[] spans, int count) {
    if (type.id() == TypeId.VARCHAR && !Utf8Validator.isAscii(heap, 0, length)) {
      for (int row = 0; row < count; row++) {
        BlockInput.require(
            Utf8Validator.isValid(heap, Span.offset(spans[row]), Span.length(spans[row])));
      }
    }
  }

  private byte[] copy(long[] offsets, int count, long @Nullable [] picked, Workspace workspace) {
    long first = offsets[0];
    int length = (int) (offsets[count] - first);
    byte[] heap = workspace.bytes(length);
    if (picked == null) {
      MappedCopy.copy(bytes, first, heap, 0, length);
      return heap;
    }
    int at = 0;
    for (int row = 0; row < count; row++) {
      long start = offsets[row];
      offsets[row] = at;
      if (Masks.get(picked, row)) {
        MappedCopy.copy(bytes, start, heap, at, (int) (offsets[row + 1] - start));
        at += (int) (offsets[row + 1] - start);
      }
    }
    offsets[count] = at;
    return heap;
  }

  /** Returns the strings' bytes, and turns the offsets among tokens into offsets among those. */
  private byte[] expand(
      TokenTable known,
      CodedStream stream,
      long[] offsets,
      int count,
      long @Nullable [] picked,
      Workspace workspace) {
    int first = (int) offsets[0];
    int length = (int) offsets[count] - first;
    long[] codes = workspace.longs(length + 1);
    stream.decodeWanted(
        first, length, Extents.contents(offsets, count, picked, workspace), codes, workspace);
    if (picked != null) {
      length = keepPicked(codes, offsets, count, picked);
      first = 0;
    }
    byte[] heap =
        workspace.bytes(
            (int) Math.min(byteCount, (long) length * TokenTable.MAX_BYTES) + TokenTable.MAX_BYTES);
    known.expand(codes, length, heap);
    for (int row = 0; row <= count; row++) {
      offsets[row] = codes[(int) offsets[row] - first];
    }
    return heap;
  }

  /** Moves the tokens of the picked rows together, and returns how many they are. */
  private static int keepPicked(long[] codes, long[] offsets, int count, long[] picked) {
    long first = offsets[0];
    int kept = 0;
    for (int row = 0; row < count; row++) {
      int start = (int) (offsets[row] - first);
      int length = Masks.get(picked, row) ? (int) (offsets[row + 1] - offsets[row]) : 0;
      offsets[row] = kept;
      if (length > 0) {
        System.arraycopy(codes, start, codes, kept, length);
        kept += length;
      }
    }
    offsets[count] = kept;
    return kept;
  }

  @Override
  public @Nullable EncodedColumn encoded(Slice slice, long[] wanted) {
    return table == null || tokens == null || BlockRows.isSparse(wanted, slice.count())
        ? null
        : new TokenRows(this, slice, extents, tokens, table);
  }

  @Override
  public String describe() {
    return tokens == null ? Codec.PLAIN.toString() : CodedStream.describe(Codec.TOKENS, tokens);
  }
}
