package dev.plimsoll.internal.store.codec;

import dev.plimsoll.kernels.LaneFormat;
import dev.plimsoll.kernels.LaneOrder;
import dev.plimsoll.kernels.internal.BitPacking;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/**
 * Reads what a {@link BlockOutput} wrote. Whatever does not fit throws a runtime exception, which
 * the fragment reports as damage.
 */
public final class BlockInput {
  /** Above any cascade that a writer makes, and far below what overflows the stack. */
  private static final int MAX_DEPTH = 32;

  private final MemorySegment bytes;
  private final int maxCount;
  private long position;
  private int depth;

  /**
   * @param maxCount the most values that a stream may claim. A few bytes can stand for any number.
   */
  public BlockInput(MemorySegment bytes, long maxCount) {
    this.bytes = bytes;
    this.maxCount = Math.clamp(maxCount, 0, Integer.MAX_VALUE - BitPacking.UNIT);
  }

  public static void require(boolean sound) {
    if (!sound) {
      throw new IllegalArgumentException("A block contradicts itself");
    }
  }

  public int readByte() {
    return (int) LaneFormat.UINT8.get(bytes, position++);
  }

  long readLong() {
    return LaneFormat.INT64.get(take(Long.BYTES), 0);
  }

  public long readUnsigned() {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      int next = readByte();
      value |= (next & 0x7fL) << shift;
      if (next < 0x80) {
        return value;
      }
    }
  }

  long readSigned() {
    long folded = readUnsigned();
    return folded >>> 1 ^ -(folded & 1);
  }

  public int readCount() {
    return (int) Objects.checkIndex(readUnsigned(), maxCount + 1L);
  }

  public MemorySegment take(long length) {
    MemorySegment taken = bytes.asSlice(position, length);
    position += length;
    return taken;
  }

  void align() {
    position += -position & Long.BYTES - 1;
  }

  /** Reads a stream of integers. */
  public CodedStream readIntegers(int count) {
    return readLongs(count, LaneOrder.SIGNED);
  }

  /** Reads the outline of a stream, whose values stay where they lie. */
  public CodedStream readLongs(int count, LaneOrder order) {
    return readLongs(Codec.read(this), count, order);
  }

  public CodedStream readLongs(Codec codec, int count, LaneOrder order) {
    require(++depth < MAX_DEPTH);
    CodedStream values =
        switch (codec) {
          case PLAIN -> new PlainStream(this, count, order);
          case SEQUENCE -> new SequenceStream(this, count, order);
          case PACKED -> new PackedStream(this, count, order);
          case SCALED -> new ScaledStream(this, count, order);
          case DELTA -> new DeltaStream(this, count, order);
          case RUNS -> new RunStream(this, count, order);
          case PERIODIC -> new PeriodicStream(this, count, order);
          case PATCHED -> new PatchedStream(this, count, order);
          case ALP -> new AlpStream(this, count, order);
          case TRIMMED -> new TrimmedStream(this, count, order);
          case ALP_RD -> new AlpRdStream(this, count, order);
          case DICTIONARY, TOKENS, TEMPLATES, HEX ->
              throw new IllegalArgumentException("Not a codec of longs");
        };
    depth--;
    return values;
  }
}
