package dev.plimsoll.kernels.internal.backend;

import static dev.plimsoll.kernels.internal.backend.SimdBackend.DOUBLES;
import static dev.plimsoll.kernels.internal.backend.SimdBackend.INTS;
import static dev.plimsoll.kernels.internal.backend.SimdBackend.LONGS;
import static dev.plimsoll.kernels.internal.backend.SimdBackend.STEP;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.MAX;
import static jdk.incubator.vector.VectorOperators.OR;
import static jdk.incubator.vector.VectorOperators.UGT;

import dev.plimsoll.kernels.internal.BitPacking;
import dev.plimsoll.kernels.internal.DecimalUnit;
import dev.plimsoll.kernels.internal.SequentialPacking;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.stream.IntStream;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.ShortVector;
import jdk.incubator.vector.VectorSpecies;

/**
 * The SIMD back end's kernels on bit-packed values. A filter compares the fields of words as lanes,
 * with no shift: its bounds are {@link BitPacking#scatter scattered} as each window's values are.
 */
final class SimdPacking {
  private static final VectorSpecies<Short> SHORTS = LONGS.withLanes(short.class);

  /** For each of as many words as a field has bits, the word's own bit in every field. */
  private static final long[] SHORT_BITS = bitsOfWords(Short.SIZE);

  private static final long[] INT_BITS = bitsOfWords(Integer.SIZE);

  /** By width, the four bytes that hold each value of a group, counted from its half's first. */
  private static final byte[] CODE_BYTES =
      new byte[(SequentialPacking.MAX_SIMD_WIDTH + 1) * SequentialPacking.GROUP * Integer.BYTES];

  /** By width, the bit of those bytes at which each value starts. */
  private static final int[] CODE_SHIFTS = new int[CODE_BYTES.length / Integer.BYTES];

  static {
    for (int i = 0; i < CODE_BYTES.length; i++) {
      int width = i / 32;
      int value = i / 4 % 8;
      CODE_BYTES[i] = (byte) (value * width / 8 - (value < 4 ? 0 : width / 2) + i % 4);
      CODE_SHIFTS[i / 4] = value * width % 8;
    }
  }

  private SimdPacking() {}

  /**
   * An integer of up to 2^51 in magnitude, added to the bits of 1.5 * 2^52, makes that number plus
   * itself. Not every processor converts longs in SIMD.
   */
  static void scale(long[] values, int from, int to, DecimalUnit unit) {
    int droppedBits = unit.droppedBits();
    DoubleVector offset = DoubleVector.broadcast(DOUBLES, 0x1.8p52);
    DoubleVector highs = DoubleVector.broadcast(DOUBLES, unit.high());
    DoubleVector lows = DoubleVector.broadcast(DOUBLES, unit.low());
    LongVector half = LongVector.broadcast(LONGS, 1L << droppedBits >>> 1);
    LongVector kept = LongVector.broadcast(LONGS, -1L << droppedBits);
    for (int i = from; i < to; i += STEP) {
      DoubleVector x =
          LongVector.fromArray(LONGS, values, i)
              .add(offset.reinterpretAsLongs())
              .reinterpretAsDoubles()
              .sub(offset);
      LongVector bits = x.fma(highs, x.mul(lows)).reinterpretAsLongs();
      if (droppedBits == 0) {
        bits.intoArray(values, i);
      } else {
        bits.add(half).and(kept).intoArray(values, i);
      }
    }
  }

  /** A shuffle brings each value's bytes into its lane. Shuffles are quick only within 128 bits. */
  static boolean unpackCodes(
      byte[] source, int offset, int width, int last, int groups, int[] out, int at) {
    ByteVector earlyBytes = ByteVector.fromArray(ByteVector.SPECIES_128, CODE_BYTES, 32 * width);
    ByteVector lateBytes =
        ByteVector.fromArray(ByteVector.SPECIES_128, CODE_BYTES, 32 * width + 16);
    IntVector earlyShifts = IntVector.fromArray(IntVector.SPECIES_128, CODE_SHIFTS, 8 * width);
    IntVector lateShifts = IntVector.fromArray(IntVector.SPECIES_128, CODE_SHIFTS, 8 * width + 4);
    IntVector mask = IntVector.broadcast(IntVector.SPECIES_128, (1 << width) - 1);
    IntVector greatest = IntVector.zero(IntVector.SPECIES_128);
    for (int group = 0, from = offset; group < groups; group++, from += width) {
      IntVector early = codes(source, from, earlyBytes, earlyShifts, mask);
      IntVector late = codes(source, from + (width >> 1), lateBytes, lateShifts, mask);
      early.intoArray(out, at + 8 * group);
      late.intoArray(out, at + 8 * group + 4);
      greatest = greatest.max(early.max(late));
    }
    return groups == 0 || greatest.reduceLanes(MAX) <= last;
  }

  private static IntVector codes(
      byte[] source, int from, ByteVector bytes, IntVector shifts, IntVector mask) {
    return bytes
        .selectFrom(ByteVector.fromArray(ByteVector.SPECIES_128, source, from))
        .reinterpretAsInts()
        .lanewise(LSHR, shifts)
        .and(mask);
  }

  private static long[] bitsOfWords(int field) {
    return IntStream.range(0, field).mapToLong(word -> BitPacking.ones(field) << word).toArray();
  }

  static void shortsBetween(
      MemorySegment words,
      int width,
      int first,
      int windows,
      long low,
      long high,
      long[] out,
      int at) {
    out[at] = words.get(ValueLayout.JAVA_BYTE, 0);
    // A range that is open above is the opposite of one from zero, which needs no subtraction.
    boolean opposite = low > 0 && high == (1L << width) - 1;
    long from = opposite ? 0 : low;
    long to = opposite ? low - 1 : high;
    for (int window = first; window < first + windows; window++) {
      int row = BitPacking.rowStart(width, 0, window);

      long spilt = BitPacking.below(width, window);
      long start = BitPacking.scatter(width, window, from);
      LongVector here =
          LongVector.broadcast(
              LONGS, BitPacking.scatter(width, window, (1L << width) - 1) & ~spilt);
      LongVector below = LongVector.broadcast(LONGS, spilt);
      LongVector lows = LongVector.broadcast(LONGS, start);
      LongVector spans = LongVector.broadcast(LONGS, BitPacking.scatter(width, window, to) - start);

      int word = at + 4 * (window - first);
      for (int part = 0; part < 64; part += Short.SIZE) {
        ShortVector outside = ShortVector.zero(SHORTS);
        for (int i = 0; i < Short.SIZE; i += 2 * STEP) {
          long offset = offset(row + part + i);
          ShortVector x = fields(words, offset, spilt != 0, here, below).reinterpretAsShorts();
          ShortVector y =
              fields(words, offset + (long) STEP * Long.BYTES, spilt != 0, here, below)
                  .reinterpretAsShorts();
          if (from != 0) {
            x = x.sub(lows.reinterpretAsShorts());
            y = y.sub(lows.reinterpretAsShorts());
          }
          outside =
              outside
                  .lanewise(
                      OR,
                      LongVector.fromArray(LONGS, SHORT_BITS, i).reinterpretAsShorts(),
                      x.compare(UGT, spans.reinterpretAsShorts()))
                  .lanewise(
                      OR,
                      LongVector.fromArray(LONGS, SHORT_BITS, i + STEP).reinterpretAsShorts(),
                      y.compare(UGT, spans.reinterpretAsShorts()));
        }

        long fields = outside.reinterpretAsLongs().reduceLanes(OR) ^ (opposite ? 0 : -1);
        for (int field = 0; field < 4; field++) {
          out[word + field] =
              out[word + field] >>> Short.SIZE | fields >>> (Short.SIZE * field) << 48;
        }
      }
    }
  }

  static void intsBetween(
      MemorySegment words,
      int width,
      int first,
      int windows,
      long low,
      long high,
      long[] out,
      int at) {
    out[at] = words.get(ValueLayout.JAVA_BYTE, 0);
    // A range that is open above is the opposite of one from zero, which needs no subtraction.
    boolean opposite = low > 0 && high == (1L << width) - 1;
    long from = opposite ? 0 : low;
    long to = opposite ? low - 1 : high;
    for (int window = first; window < first + windows; window++) {
      int row = BitPacking.rowStart(width, 0, window);

      long spilt = BitPacking.below(width, window);
      long start = BitPacking.scatter(width, window, from);
      LongVector here =
          LongVector.broadcast(
              LONGS, BitPacking.scatter(width, window, (1L << width) - 1) & ~spilt);
      LongVector below = LongVector.broadcast(LONGS, spilt);
      LongVector lows = LongVector.broadcast(LONGS, start);
      LongVector spans = LongVector.broadcast(LONGS, BitPacking.scatter(width, window, to) - start);

      int word = at + 2 * (window - first);
      IntVector early = IntVector.zero(INTS);
      IntVector late = early;
      for (int i = 0; i < Integer.SIZE; i += STEP) {
        long offset = offset(row + i);
        IntVector x = fields(words, offset, spilt != 0, here, below).reinterpretAsInts();
        IntVector y =
            fields(words, offset + 32 * Long.BYTES, spilt != 0, here, below).reinterpretAsInts();
        if (from != 0) {
          x = x.sub(lows.reinterpretAsInts());
          y = y.sub(lows.reinterpretAsInts());
        }
        IntVector bits = LongVector.fromArray(LONGS, INT_BITS, i).reinterpretAsInts();
        early = early.lanewise(OR, bits, x.compare(UGT, spans.reinterpretAsInts()));
        late = late.lanewise(OR, bits, y.compare(UGT, spans.reinterpretAsInts()));
      }
      long lower = early.reinterpretAsLongs().reduceLanes(OR) ^ (opposite ? 0 : -1);
      long upper = late.reinterpretAsLongs().reduceLanes(OR) ^ (opposite ? 0 : -1);
      out[word] = (lower & 0xffff_ffffL) | (upper << 32);
      out[word + 1] = (lower >>> 32) | (upper & (-1L << 32));
    }
  }

  /**
   * The mask changes nothing, but the compiler's way to hoist checks is too slow for short loops.
   */
  private static long offset(int word) {
    return (long) (word & (Integer.SIZE * BitPacking.ROW_WORDS - 1)) * Long.BYTES;
  }

  private static LongVector fields(
      MemorySegment words, long offset, boolean spills, LongVector here, LongVector below) {
    LongVector fields = load(words, offset).and(here);
    return spills
        ? fields.or(load(words, offset + BitPacking.ROW_WORDS * Long.BYTES).and(below))
        : fields;
  }

  private static LongVector load(MemorySegment words, long offset) {
    return LongVector.fromMemorySegment(LONGS, words, offset, ByteOrder.LITTLE_ENDIAN);
  }
}
