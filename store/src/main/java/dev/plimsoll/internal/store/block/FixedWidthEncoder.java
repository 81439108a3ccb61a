package dev.plimsoll.internal.store.block;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.store.codec.Bitmap;
import dev.plimsoll.internal.store.codec.BlockOutput;
import dev.plimsoll.internal.store.codec.Codec;
import dev.plimsoll.internal.store.codec.Frame;
import dev.plimsoll.internal.store.codec.PatchedStream;
import dev.plimsoll.internal.store.codec.StreamWriter;
import dev.plimsoll.internal.text.FloatText;
import dev.plimsoll.kernels.LaneFormat;
import dev.plimsoll.kernels.LaneOrder;
import dev.plimsoll.kernels.Masks;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Writes values of up to 64 bits: as one stream, or as the codes of a dictionary. */
final class FixedWidthEncoder extends ColumnEncoder {
  /** A look-up in a dictionary costs about this many bits' worth of time. */
  private static final int DICTIONARY_PENALTY_BITS = 5;

  /** The rows over which a dictionary is expected to pay, unless the fragment is known to end. */
  private static final int EXPECTED_ROWS = 1 << 19;

  private static final int PLAIN_BONUS_BITS = 9;
  private static final int NARROW_PLAIN_BONUS_BITS = 2;

  private final LaneFormat format;
  private final boolean inArray;
  private final VectorBuilder rows;
  private final DictionaryUse use;
  private CodeTable dictionary = new CodeTable();

  FixedWidthEncoder(DataType type, Options options, boolean inArray) {
    // Narrow floats must be widened anyway, except that vector searches do little else.
    super(
        type,
        options,
        type.id() == TypeId.DOUBLE || inArray ? PLAIN_BONUS_BITS : NARROW_PLAIN_BONUS_BITS);
    this.inArray = inArray;
    rows = new VectorBuilder(type);
    use = new DictionaryUse(options);
    format = type.isFloat() ? FloatText.width(type) : LaneFormat.INT64;
  }

  @Override
  public void append(Vector vector, int from, int count, Workspace workspace) {
    rows.appendRange(vector, from, count);
  }

  @Override
  public long blockBytes() {
    return (long) Long.BYTES * rows.size();
  }

  @Override
  public long endBlock(BlockOutput out, boolean last) {
    long bytes = blockBytes();
    FixedWidthVector block = (FixedWidthVector) rows.build();
    long[] values =
        block.size() == block.longs().length
            ? block.longs()
            : Arrays.copyOf(block.longs(), block.size());
    long[] nulls = nullsOf(block);
    PatchedStream.fillGaps(values, nulls);
    StreamWriter writer = writer(out);
    Bitmap.write(nulls, values.length, writer);
    if (use.isOpen()) {
      writeCodes(dictionary.encode(values), writer);
    } else {
      int start = out.size();
      long before = writer.cost();
      writeValues(values, nulls, writer);
      long[] codes = startDictionary(values, writer.cost() - before, last);
      if (codes != null) {
        out.truncate(start);
        writeCodes(codes, writer);
      } else if (type.isFloat() && (inArray || out.array()[start] == Codec.PLAIN.ordinal())) {
        UnitSums.writeNone(out);
      } else if (type.isFloat()) {
        UnitSums.write(values, nulls, out);
      }
    }
    rows.clear();
    return bytes;
  }

  /** A NULL takes a value's room, unless there are so many that leaving them out pays. */
  private void writeValues(long[] values, long[] nulls, StreamWriter writer) {
    int start = writer.out.size();
    writer.write(values, format);
    int count = values.length;
    double share = (double) Masks.count(nulls, count) / Math.max(1, count);
    double bits = (double) Byte.SIZE * (writer.out.size() - start) / Math.max(1, count);
    if (share >= 0.4 && share * bits > 4 && options.forced() == null) {
      writer.out.truncate(start);
      long[] present = Masks.not(nulls, count, new long[nulls.length]);
      long[] zeros = new long[count];
      PatchedStream.tryWrite(
          values, format, zeros, present, writer, () -> writer.write(zeros, format));
    }
  }

  /** Returns the block's codes in a new dictionary, if that beats this cost without one. */
  private long @Nullable [] startDictionary(long[] values, long cost, boolean last) {
    double bits = (double) cost / Math.max(1, values.length);
    if (values.length == 0
        || (bits <= DICTIONARY_PENALTY_BITS + 2 && !use.isForced())
        || !use.isDue()) {
      return null;
    }
    CodeTable table = new CodeTable();
    long[] codes = table.encode(values);
    double entries = last ? table.size() : DictionaryUse.population(codes, table.size());
    double codeBits = Math.ceil(Math.log(entries) / Math.log(2));
    double entryBits = entries * bits / (last ? values.length : EXPECTED_ROWS);
    if (!use.isForced()
        && (codeBits + entryBits + DICTIONARY_PENALTY_BITS > bits
            || entries * 3 * Long.BYTES > use.limit())) {
      use.reject();
      return null;
    }
    // In sorted entries, a range of values is a range of codes.
    long[] sorted = table.entries();
    LaneOrder order = type.order();
    for (int i = 0; i < sorted.length; i++) {
      sorted[i] = sortKey(order, sorted[i]);
    }
    Arrays.sort(sorted);
    for (int i = 0; i < sorted.length; i++) {
      sorted[i] = sortKey(order, sorted[i]);
    }
    dictionary.encode(sorted);
    return dictionary.encode(values);
  }

  /** Orders as the values do, keeps every bit, and is its own inverse. */
  private static long sortKey(LaneOrder order, long value) {
    return order == LaneOrder.FLOAT ? Frame.sortKey(value) : order.key(value);
  }

  private void writeCodes(long[] codes, StreamWriter writer) {
    if (use.writeCodes(codes, dictionary.size(), dictionary.retainedBytes(), writer)) {
      finish();
    }
  }

  @Override
  public void finish() {
    if (use.isOpen()) {
      use.close(
          dictionary.size(),
          writer -> {
            writer.write(dictionary.entries(), format);
            if (type.isFloat()) {
              UnitSums.writeNone(writer.out);
            }
          });
      dictionary = new CodeTable();
    }
  }
}
