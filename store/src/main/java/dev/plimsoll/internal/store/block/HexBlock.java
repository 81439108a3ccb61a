package dev.plimsoll.internal.store.block;

import dev.plimsoll.internal.columnar.BytesVector;
import dev.plimsoll.internal.columnar.CompressedText;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.EncodedColumn;
import dev.plimsoll.internal.columnar.Span;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.ValueOrder;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.store.codec.Bitmap;
import dev.plimsoll.internal.store.codec.BlockInput;
import dev.plimsoll.internal.store.codec.Codec;
import dev.plimsoll.internal.store.codec.CodedStream;
import dev.plimsoll.internal.store.codec.PatchedStream;
import dev.plimsoll.internal.store.codec.StreamWriter;
import dev.plimsoll.internal.text.Utf8Validator;
import dev.plimsoll.kernels.LaneFormat;
import dev.plimsoll.kernels.LaneOrder;
import dev.plimsoll.kernels.Masks;
import dev.plimsoll.kernels.internal.ByteArrays;
import dev.plimsoll.kernels.internal.MappedCopy;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Strings such as UUIDs and digests: one {@link HexPattern}, and its numbers for each row. */
final class HexBlock extends Block {
  private final HexPattern pattern;
  private final CodedStream[] numbers;

  HexBlock(BlockInput in, DataType type, int count, @Nullable Bitmap nulls) {
    super(type, nulls);
    byte[] text = MappedCopy.toBytes(in.take(in.readByte()));
    BlockInput.require(type.id() == TypeId.BLOB || Utf8Validator.isValid(text, 0, text.length));
    pattern = new HexPattern(text, in.readByte() != 0);
    numbers = new CodedStream[pattern.numbers()];
    Arrays.setAll(numbers, _ -> in.readIntegers(count));
  }

  /** Returns false, and writes nothing, unless the strings differ in digits of one case alone. */
  static boolean tryWrite(BytesVector strings, StreamWriter writer) {
    int size = strings.size();
    long[] nulls = ColumnEncoder.nullsOf(strings);
    int[] rows = new int[size];
    int count = Masks.toRows(Masks.not(nulls, size, nulls.clone()), size, rows);
    byte[] text = count == 0 ? null : sharedText(strings, rows, count);
    for (int upper = 0; text != null && upper <= 1; upper++) {
      long[][] numbers = new HexPattern(text, upper == 1).parse(strings, rows, count);
      if (numbers != null) {
        writer.out.put(Codec.HEX);
        writer.out.putByte(text.length);
        writer.out.put(text);
        writer.out.putByte(upper);
        for (long[] stream : numbers) {
          PatchedStream.fillGaps(stream, nulls);
          writer.write(stream, LaneFormat.INT64);
        }
        return true;
      }
    }
    return false;
  }

  /** Returns the bytes that all rows share and zeros for the others, or null if none is zero. */
  private static byte @Nullable [] sharedText(BytesVector strings, int[] rows, int count) {
    long[] spans = strings.spans();
    int length = strings.length(rows[0]);
    if (length > HexPattern.MAX_BYTES
        || Arrays.stream(rows, 0, count).anyMatch(row -> Span.length(spans[row]) != length)) {
      return null;
    }
    byte[] text = strings.getBytes(rows[0]);
    for (int from = 0; from < length; from += Long.BYTES) {
      long differences = differences(strings.heap(), spans, rows, count, from);
      for (int at = from; at < Math.min(length, from + Long.BYTES); at++) {
        text[at] = (byte) (differences >>> (Byte.SIZE * at)) == 0 ? text[at] : 0;
      }
    }
    return IntStream.range(0, length).anyMatch(at -> text[at] == 0) ? text : null;
  }

  /** Returns the bits of the word at an offset in which some row differs from the first. */
  private static long differences(byte[] heap, long[] spans, int[] rows, int count, int offset) {
    long first = ByteArrays.getPadded(heap, Span.offset(spans[rows[0]]) + offset);
    long differences = 0;
    for (int i = 1; i < count; i++) {
      differences |= first ^ ByteArrays.getPadded(heap, Span.offset(spans[rows[i]]) + offset);
    }
    return differences;
  }

  @Override
  public BytesVector read(int from, int count, long @Nullable [] wanted, Workspace workspace) {
    long[][] values = new long[numbers.length][];
    for (int number = 0; number < numbers.length; number++) {
      values[number] = workspace.longs(count);
      numbers[number].decodeWanted(from, count, wanted, values[number], workspace);
    }
    int[] rows = workspace.ints(count);
    int picked = Masks.toRows(wanted == null ? workspace.mask(count, true) : wanted, count, rows);
    byte[] heap = workspace.bytes(Math.multiplyExact(picked, pattern.stride()));
    pattern.fill(values, rows, picked, heap);
    long[] spans = workspace.longs(count);
    Arrays.fill(spans, 0, count, 0);
    for (int i = 0; i < picked; i++) {
      spans[rows[i]] = Span.of(i * pattern.stride(), pattern.length);
    }
    return new BytesVector(type, count, presence(from, count, workspace), spans, heap);
  }

  @Override
  public @Nullable EncodedColumn encoded(Slice slice, long[] wanted) {
    return BlockRows.isSparse(wanted, slice.count()) ? null : new Rows(slice);
  }

  @Override
  public String describe() {
    return CodedStream.describe(Codec.HEX, numbers);
  }

  /** The first number decides a comparison, but for the few rows that share the key's. */
  private final class Rows extends BlockRows implements CompressedText {
    private long @Nullable [] firsts;

    Rows(Slice slice) {
      super(HexBlock.this, slice);
    }

    @Override
    public long[] below(byte[] key, Workspace workspace) {
      if (firsts == null) {
        firsts = slice.reading(() -> numbers[0].decode(slice.from(), size(), slice.workspace()));
      }
      long pivot = pattern.pivot(key);
      long[] below = workspace.mask(size());
      long[] tied = workspace.mask(size());
      workspace.kernels().inRange(LaneOrder.SIGNED, firsts, Long.MIN_VALUE, pivot, size(), below);
      workspace.kernels().inRange(LaneOrder.SIGNED, firsts, pivot, pivot, size(), tied);
      if (!Masks.isEmpty(tied, size())) {
        BytesVector strings = (BytesVector) decode(tied, workspace);
        long whole = Span.of(0, key.length);
        for (int row = Masks.next(tied, 0, size());
            row >= 0;
            row = Masks.next(tied, row + 1, size())) {
          if (ValueOrder.compareBytes(strings.heap(), strings.spans()[row], key, whole) >= 0) {
            Masks.clear(below, row);
          }
        }
      }
      return below;
    }

    @Override
    public long[] lengths(boolean inBytes, Workspace workspace) {
      long[] lengths = workspace.longs(size());
      Arrays.fill(
          lengths,
          0,
          size(),
          IntStream.range(0, pattern.length)
              .filter(at -> inBytes || (pattern.text[at] & 0xc0) != 0x80)
              .count());
      return lengths;
    }
  }
}
