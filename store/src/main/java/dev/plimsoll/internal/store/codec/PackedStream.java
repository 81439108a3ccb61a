package dev.plimsoll.internal.store.codec;

import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.kernels.LaneFormat;
import dev.plimsoll.kernels.LaneOrder;
import dev.plimsoll.kernels.Masks;
import dev.plimsoll.kernels.internal.BitPacking;
import dev.plimsoll.kernels.internal.DecimalUnit;
import dev.plimsoll.kernels.internal.MappedCopy;
import dev.plimsoll.kernels.internal.OutOfLine;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Frame of reference with bit packing. Each unit of {@link BitPacking} has its own base and width.
 * The values after the last whole unit are packed one after the other, so that a short stream has
 * no padding.
 */
final class PackedStream extends CodedStream {
  private static final int UNIT = BitPacking.UNIT;
  private static final int GROUP = BitPacking.GROUP;
  private static final int ROW_WORDS = BitPacking.ROW_WORDS;

  /** Room for a unit of the greatest width, and the row to spare. */
  private static final int SCRATCH_WORDS = UNIT + ROW_WORDS;

  /** All streams share it, since a workspace would hold a copy for each column of a batch. */
  private static final ThreadLocal<long[]> SCRATCH =
      ThreadLocal.withInitial(() -> new long[SCRATCH_WORDS]);

  private final long[] bases;
  private final byte[] widths;

  /** The word at which each unit starts, and then the end. */
  private final int[] starts;

  private final MemorySegment words;

  PackedStream(BlockInput in, int count, LaneOrder order) {
    super(count, order);
    int units = Math.ceilDiv(count, UNIT);
    bases = new long[units];
    widths = new byte[units];
    starts = new int[units + 1];
    for (int unit = 0; unit < units; unit++) {
      bases[unit] = in.readSigned();
      widths[unit] = (byte) Objects.checkIndex(in.readByte(), Long.SIZE + 1);
      starts[unit + 1] = starts[unit] + wordCount(count - unit * UNIT, widths[unit]);
    }
    if (count >= UNIT) {
      in.align();
    }
    words = in.take((long) starts[units] * Long.BYTES);
  }

  private static int wordCount(int valuesLeft, int width) {
    return Masks.words(Math.min(UNIT, valuesLeft) * width);
  }

  static void write(long[] values, StreamWriter writer) {
    BlockOutput out = writer.out;
    out.put(Codec.PACKED);
    int units = Math.ceilDiv(values.length, UNIT);
    long[] bases = new long[units];
    int[] widths = new int[units];
    for (int unit = 0; unit < units; unit++) {
      Frame frame = Frame.of(values, unit * UNIT, Math.min(values.length, (unit + 1) * UNIT));
      bases[unit] = frame.least();
      widths[unit] = frame.width();
      out.putSigned(bases[unit]);
      out.putByte(widths[unit]);
    }
    if (values.length >= UNIT) {
      out.align();
    }
    for (int unit = 0; unit < units; unit++) {
      int left = values.length - unit * UNIT;
      int length = wordCount(left, widths[unit]);
      if (writer.isTrial() || length == 0) {
        out.extend((long) length * Long.BYTES);
        continue;
      }
      long[] words = new long[length + ROW_WORDS];
      if (left >= UNIT) {
        BitPacking.pack(values, unit * UNIT, bases[unit], widths[unit], words);
      } else {
        packTail(values, unit * UNIT, bases[unit], widths[unit], words);
      }
      out.put(LaneFormat.INT64, words, 0, length);
    }
  }

  private static void packTail(long[] values, int from, long base, int width, long[] words) {
    for (int i = from, bit = 0; i < values.length; i++, bit += width) {
      words[bit >>> 6] |= (values[i] - base) << bit;
      words[(bit >>> 6) + 1] |= (values[i] - base) >>> 1 >>> ~bit;
    }
  }

  private static long tailValue(long word, long next, int bit, int width) {
    return (word >>> bit | next << 1 << ~bit) & -1L >>> -width;
  }

  private boolean isTail(int unit) {
    return unit == count / UNIT;
  }

  @Override
  public long get(int index, Workspace workspace) {
    int unit = index / UNIT;
    int value = index & UNIT - 1;
    int width = widths[unit];
    if (width == 0) {
      return bases[unit];
    }
    if (isTail(unit)) {
      int bit = value * width;
      int last = (bit + width - 1) >>> 6;
      return bases[unit] + tailValue(word(unit, bit >>> 6), word(unit, last), bit, width);
    }
    return bases[unit] + BitPacking.get(words, (long) starts[unit] * Long.BYTES, width, value);
  }

  private long word(int unit, int word) {
    return LaneFormat.INT64.get(words, ((long) starts[unit] + word) * Long.BYTES);
  }

  /** Copies a unit's words from one up to another, or up to its end. */
  private long[] copy(int unit, int from, int to, long[] scratch) {
    int length = Math.min(to, starts[unit + 1] - starts[unit]) - from;
    MappedCopy.copy(words, ((long) starts[unit] + from) * Long.BYTES, scratch, 0, length);
    return scratch;
  }

  /** Copies the rows of words that hold some values of a whole unit. */
  private long[] copyRows(int unit, int first, int length, long[] scratch) {
    int width = widths[unit];
    return copy(
        unit,
        BitPacking.row(width, BitPacking.window(width, first)) * ROW_WORDS,
        (BitPacking.row(width, BitPacking.window(width, first + length - 1)) + 2) * ROW_WORDS,
        scratch);
  }

  @Override
  public void decode(int from, int length, long[] out, int at, Workspace workspace) {
    decode(from, length, null, out, at, workspace);
  }

  /** Multiplies by a factor in the same pass, if there is one. It drops no bits. */
  void decode(
      int from, int length, @Nullable DecimalUnit factor, long[] out, int at, Workspace workspace) {
    long[] scratch = SCRATCH.get();
    for (int done = 0, step; done < length; done += step) {
      int unit = (from + done) / UNIT;
      int first = from + done & UNIT - 1;
      int width = widths[unit];
      step = Math.min(length - done, UNIT - first);
      if (width == 0 || step == 1) {
        long value = get(from + done, workspace);
        Arrays.fill(out, at + done, at + done + step, factor == null ? value : factor.times(value));
      } else if (isTail(unit)) {
        decodeTail(unit, first, step, scratch, out, at + done);
        if (factor != null) {
          workspace
              .kernels()
              .scaleIntegers(out, at + done, at + done + step, factor.high(), factor.low(), 0);
        }
      } else if ((first & GROUP - 1) == 0 && step >= GROUP) {
        step &= -GROUP;
        decodeGroups(unit, first, step, factor, scratch, out, at + done);
      } else {
        long[] group = workspace.longs(GROUP);
        step = Math.min(step, GROUP - (first & GROUP - 1));
        decodeGroups(unit, first & -GROUP, GROUP, factor, scratch, group, 0);
        System.arraycopy(group, first & GROUP - 1, out, at + done, step);
      }
    }
  }

  @Override
  public void decodeInts(
      int from, int length, long first, int last, int[] out, Workspace workspace) {
    for (int done = 0, step; done < length; done += step) {
      int unit = (from + done) / UNIT;
      int start = (from + done) % UNIT;
      int width = widths[unit];
      long base = bases[unit] - first;
      step = Math.min(length - done, UNIT - start);
      if (isTail(unit)
          || (start | step) % GROUP != 0
          || width >= Short.SIZE
          || base < 0
          || base > last) {
        super.decodeInts(from, length, first, last, out, workspace);
        return;
      }
      if (width == 0) {
        Arrays.fill(out, done, done + step, (int) base);
        continue;
      }
      long[] words = copyRows(unit, start, step, SCRATCH.get());
      int greatest = (int) Math.min(last - base, Short.MAX_VALUE);
      int count = step;
      int at = done;
      BlockInput.require(
          OutOfLine.test(
              () ->
                  BitPacking.unpackCodes(
                      words, width, start, count, (int) base, greatest, out, at)));
    }
  }

  private void decodeGroups(
      int unit,
      int first,
      int length,
      @Nullable DecimalUnit factor,
      long[] scratch,
      long[] out,
      int at) {
    int width = widths[unit];
    copyRows(unit, first, length, scratch);
    OutOfLine.run(
        () -> BitPacking.unpack(scratch, width, first, length, bases[unit], factor, out, at));
  }

  private void decodeTail(int unit, int first, int length, long[] scratch, long[] out, int at) {
    int width = widths[unit];
    long base = bases[unit];
    copy(unit, (first * width) >>> 6, Masks.words((first + length) * width), scratch);
    for (int i = 0, bit = first * width & 63; i < length; i++, bit += width) {
      long value = tailValue(scratch[bit >>> 6], scratch[(bit >>> 6) + 1], bit, width);
      out[at + i] = base + value;
    }
  }

  @Override
  public boolean trySelect(
      int from, int length, long low, long high, long[] out, Workspace workspace) {
    if (order != LaneOrder.SIGNED || (from | length) % GROUP != 0) {
      return false;
    }
    for (int done = 0, step; done < length; done += step) {
      int unit = (from + done) / UNIT;
      if (isTail(unit) || widths[unit] == Long.SIZE) {
        return false;
      }
      step = Math.min(length - done, UNIT - (from + done) % UNIT);
      selectGroups(from + done, step, low, high, out, done >>> 6, workspace);
    }
    return true;
  }

  @Override
  public boolean tryLookUp(int from, int length, long first, byte[] table, long[] out) {
    for (int done = 0, step; done < length; done += step) {
      int unit = (from + done) / UNIT;
      int start = (from + done) % UNIT;
      int width = widths[unit];
      step = Math.min(length - done, UNIT - start);
      if (isTail(unit) || (start | step) % GROUP != 0 || width == 0 || width >= Short.SIZE) {
        return false;
      }
      long[] rows = copyRows(unit, start, step, SCRATCH.get());
      int base = (int) (bases[unit] - first);
      int count = step;
      int at = done >>> 6;
      OutOfLine.run(() -> BitPacking.lookUp(rows, width, start, count, base, table, out, at));
    }
    return true;
  }

  private void selectGroups(
      int from, int length, long low, long high, long[] out, int at, Workspace workspace) {
    int unit = from / UNIT;
    int width = widths[unit];
    long base = bases[unit];
    long greatest = (1L << width) - 1;
    long first = low <= base ? 0 : low - base;
    long last = Long.compareUnsigned(high - base, greatest) > 0 ? greatest : high - base;
    boolean none = high < base || Long.compareUnsigned(first, last) > 0;
    if (none || (first == 0 && last == greatest)) {
      Arrays.fill(out, at, at + Masks.words(length), none ? 0 : -1);
      return;
    }
    MemorySegment stored =
        words.asSlice((long) starts[unit] * Long.BYTES, (long) width * ROW_WORDS * Long.BYTES);
    int start = from % UNIT;
    if (!workspace.kernels().tryPackedInRange(stored, width, start, length, first, last, out, at)) {
      long[] scratch = copyRows(unit, start, length, SCRATCH.get());
      OutOfLine.run(() -> BitPacking.between(scratch, width, start, length, first, last, out, at));
    }
  }

  @Override
  public String describe() {
    return Codec.PACKED.toString();
  }
}
