package dev.plimsoll.kernels;

import dev.plimsoll.kernels.internal.MappedCopy;
import dev.plimsoll.kernels.internal.backend.KernelBackend;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.Objects;

/**
 * How a value is stored in little-endian memory, and its conversion to and from a 64-bit lane.
 *
 * <p>Integers are extended by their sign or by zeros. A float becomes the bits of the DOUBLE with
 * the same value, and a NaN keeps its sign, its payload and whether it signals. Offsets into memory
 * count bytes, and need no alignment.
 */
public enum LaneFormat {
  INT8(1, LaneOrder.SIGNED),
  INT16(2, LaneOrder.SIGNED),
  INT32(4, LaneOrder.SIGNED),
  INT64(8, LaneOrder.SIGNED),
  UINT8(1, LaneOrder.UNSIGNED),
  UINT16(2, LaneOrder.UNSIGNED),
  UINT32(4, LaneOrder.UNSIGNED),
  UINT64(8, LaneOrder.UNSIGNED),
  FLOAT16(2, LaneOrder.FLOAT),
  FLOAT32(4, LaneOrder.FLOAT),
  FLOAT64(8, LaneOrder.FLOAT);

  private static final ValueLayout.OfShort SHORT =
      ValueLayout.JAVA_SHORT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
  private static final ValueLayout.OfInt INT =
      ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
  private static final ValueLayout.OfLong LONG =
      ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
  private static final ValueLayout.OfFloat FLOAT =
      ValueLayout.JAVA_FLOAT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
  private static final int STEP = 2048;
  private static final int MIN_IN_PLACE = 256;
  private static final ThreadLocal<Staging> STAGING = ThreadLocal.withInitial(Staging::new);

  /**
   * Loops over segments slow down once they have seen several kinds, so values pass through arrays.
   */
  private static final class Staging {
    final byte[] copied = new byte[STEP * Integer.BYTES];
    final byte[] bytes = new byte[STEP];
    final short[] shorts = new short[STEP];
    final int[] ints = new int[STEP];
    final float[] floats = new float[STEP];
  }

  private final int bytes;
  private final LaneOrder order;

  LaneFormat(int bytes, LaneOrder order) {
    this.bytes = bytes;
    this.order = order;
  }

  /** Returns the size of one stored value. */
  public int bytes() {
    return bytes;
  }

  /** Returns the order of this format's lanes. */
  public LaneOrder order() {
    return order;
  }

  /** Returns the lane of one stored value, of which only the low {@link #bytes} bytes count. */
  public long widen(long stored) {
    int spare = 64 - 8 * bytes;
    if (this == FLOAT32) {
      return widenFloat((int) stored);
    }
    if (this == FLOAT16) {
      return widenHalf((short) stored);
    }
    return order == LaneOrder.SIGNED ? stored << spare >> spare : stored << spare >>> spare;
  }

  /** Widens {@code count} values into {@code lanes}, starting at index {@code at}. */
  public void widen(byte[] source, int offset, long[] lanes, int at, int count) {
    widen(MemorySegment.ofArray(source), offset, lanes, at, count);
  }

  /** Widens {@code count} values into {@code lanes}, starting at index {@code at}. */
  public void widen(MemorySegment source, long offset, long[] lanes, int at, int count) {
    if (bytes == 8) {
      MappedCopy.copy(source, offset, lanes, at, count);
      return;
    }
    Objects.checkFromIndexSize(at, count, lanes.length);
    Staging staging = STAGING.get();
    for (int done = widenInPlace(source, offset, lanes, at, count); done < count; done += STEP) {
      int step = Math.min(STEP, count - done);
      long from = offset + (long) done * bytes;
      if (source.isMapped() && bytes != Short.BYTES) {
        MappedCopy.copy(source, from, staging.copied, 0, step * bytes);
        widenStep(MemorySegment.ofArray(staging.copied), 0, staging, lanes, at + done, step);
      } else {
        widenStep(source, from, staging, lanes, at + done, step);
      }
    }
  }

  private void widenStep(
      MemorySegment source, long from, Staging staging, long[] lanes, int at, int step) {
    if (this == FLOAT32) {
      widenFloats(source, from, staging, lanes, at, step);
    } else if (this == FLOAT16) {
      MappedCopy.copy(source, from, staging.shorts, step);
      widenHalves(staging, lanes, at, step);
    } else if (bytes == 4) {
      MemorySegment.copy(source, INT, from, staging.ints, 0, step);
      widenInts(staging.ints, lanes, at, step);
    } else if (bytes == 2) {
      MappedCopy.copy(source, from, staging.shorts, step);
      widenShorts(staging.shorts, lanes, at, step);
    } else {
      MemorySegment.copy(source, ValueLayout.JAVA_BYTE, from, staging.bytes, 0, step);
      widenBytes(staging.bytes, lanes, at, step);
    }
  }

  /**
   * Returns the stored bits of a lane, zero-extended. An integer loses its high bits; a float that
   * this width cannot hold is rounded once, to the nearest.
   */
  public long narrow(long lane) {
    if (this == FLOAT32) {
      return narrowFloat(lane) & 0xffff_ffffL;
    }
    if (this == FLOAT16) {
      return narrowHalf(lane) & 0xffffL;
    }
    return lane & (-1L >>> (64 - 8 * bytes));
  }

  /** Stores {@code count} lanes, starting with the one at index {@code at}. */
  public void narrow(long[] lanes, int at, byte[] target, int offset, int count) {
    narrow(lanes, at, MemorySegment.ofArray(target), offset, count);
  }

  /** Stores {@code count} lanes, starting with the one at index {@code at}. */
  public void narrow(long[] lanes, int at, MemorySegment target, long offset, int count) {
    if (bytes == 8) {
      MemorySegment.copy(lanes, at, target, LONG, offset, count);
      return;
    }
    Objects.checkFromIndexSize(at, count, lanes.length);
    Staging staging = STAGING.get();
    for (int done = 0; done < count; done += STEP) {
      int step = Math.min(STEP, count - done);
      long to = offset + (long) done * bytes;
      if (bytes == 4) {
        narrowInts(lanes, at + done, staging.ints, step);
        MemorySegment.copy(staging.ints, 0, target, INT, to, step);
      } else if (bytes == 2) {
        for (int i = 0; i < step; i++) {
          staging.shorts[i] = (short) narrow(lanes[at + done + i]);
        }
        MemorySegment.copy(staging.shorts, 0, target, SHORT, to, step);
      } else {
        for (int i = 0; i < step; i++) {
          staging.bytes[i] = (byte) lanes[at + done + i];
        }
        MemorySegment.copy(staging.bytes, 0, target, ValueLayout.JAVA_BYTE, to, step);
      }
    }
  }

  /** Returns the lane of one stored value. */
  public long get(byte[] source, int offset) {
    long stored = 0;
    for (int i = 0; i < bytes; i++) {
      stored |= (source[offset + i] & 0xffL) << (8 * i);
    }
    return widen(stored);
  }

  /** Returns the lane of one stored value. */
  public long get(MemorySegment source, long offset) {
    return widen(
        switch (bytes) {
          case 1 -> source.get(ValueLayout.JAVA_BYTE, offset);
          case 2 -> source.get(SHORT, offset);
          case 4 -> source.get(INT, offset);
          default -> source.get(LONG, offset);
        });
  }

  /** Stores one lane. */
  public void put(long lane, byte[] target, int offset) {
    long stored = narrow(lane);
    for (int i = 0; i < bytes; i++) {
      target[offset + i] = (byte) (stored >>> (8 * i));
    }
  }

  /** Stores one lane. */
  public void put(long lane, MemorySegment target, long offset) {
    long stored = narrow(lane);
    switch (bytes) {
      case 1 -> target.set(ValueLayout.JAVA_BYTE, offset, (byte) stored);
      case 2 -> target.set(SHORT, offset, (short) stored);
      case 4 -> target.set(INT, offset, (int) stored);
      default -> target.set(LONG, offset, stored);
    }
  }

  /** Returns whether a lane is one of this format's, so that storing it loses nothing. */
  public boolean holds(long lane) {
    return widen(narrow(lane)) == lane;
  }

  /**
   * Rounds once to this float width, ties to even, and returns the lane. Too large a value becomes
   * an infinity, and any NaN the canonical one.
   */
  public long round(double value) {
    if (order != LaneOrder.FLOAT) {
      throw new UnsupportedOperationException(this + " is not a float format");
    }
    return widen(narrow(Double.doubleToLongBits(value)));
  }

  /** Widens the first values without a copy, if that is faster, and returns how many. */
  private int widenInPlace(MemorySegment source, long offset, long[] lanes, int at, int count) {
    int padded = count & -KernelBackend.PADDING;
    if (padded < MIN_IN_PLACE || (this != INT32 && this != FLOAT32)) {
      return 0;
    }
    KernelBackend backend = Kernels.best().backend();
    boolean done =
        this == INT32
            ? backend.tryWidenInts(source, offset, padded, lanes, at)
            : backend.tryWidenFloats(source, offset, padded, lanes, at);
    return done ? padded : 0;
  }

  private static void widenHalves(Staging staging, long[] lanes, int at, int count) {
    short[] halves = staging.shorts;
    float[] floats = staging.floats;
    for (int i = 0; i < count; i++) {
      floats[i] = Float.float16ToFloat(halves[i]);
    }
    for (int i = widenStaged(floats, lanes, at, count); i < count; i++) {
      lanes[at + i] = widenHalf(halves[i]);
    }
  }

  /** Widens the first floats, unless a NaN is among them, and returns how many. */
  private static int widenStaged(float[] floats, long[] lanes, int at, int count) {
    int padded = count & -KernelBackend.PADDING;
    return Float.isNaN(Kernels.best().backend().widen(floats, padded, lanes, at)) ? 0 : padded;
  }

  private static void widenFloats(
      MemorySegment source, long offset, Staging staging, long[] lanes, int at, int count) {
    MemorySegment.copy(source, FLOAT, offset, staging.floats, 0, count);
    int done = widenStaged(staging.floats, lanes, at, count);
    if (done < count) {
      MemorySegment.copy(source, INT, offset + 4L * done, staging.ints, done, count - done);
      for (int i = done; i < count; i++) {
        lanes[at + i] = widenFloat(staging.ints[i]);
      }
    }
  }

  private void widenInts(int[] ints, long[] lanes, int at, int count) {
    // The compiler makes SIMD of each of these plain loops, but not of one that does both.
    for (int i = 0; i < count; i++) {
      lanes[at + i] = ints[i];
    }
    for (int i = 0; this == UINT32 && i < count; i++) {
      lanes[at + i] &= 0xffff_ffffL;
    }
  }

  private void widenShorts(short[] shorts, long[] lanes, int at, int count) {
    long keep = this == INT16 ? -1 : 0xffff;
    for (int i = 0; i < count; i++) {
      lanes[at + i] = shorts[i] & keep;
    }
  }

  private void widenBytes(byte[] source, long[] lanes, int at, int count) {
    long keep = this == INT8 ? -1 : 0xff;
    for (int i = 0; i < count; i++) {
      lanes[at + i] = source[i] & keep;
    }
  }

  private void narrowInts(long[] lanes, int at, int[] ints, int count) {
    if (this == FLOAT32) {
      for (int i = 0; i < count; i++) {
        ints[i] = narrowFloat(lanes[at + i]);
      }
    } else {
      for (int i = 0; i < count; i++) {
        ints[i] = (int) lanes[at + i];
      }
    }
  }

  // The processor's conversions would quieten a signalling NaN, so NaNs are moved by their bits.

  private static long widenFloat(int bits) {
    return widened(Float.intBitsToFloat(bits), widenNaN(bits, 23));
  }

  private static long widenHalf(short bits) {
    return widened(Float.float16ToFloat(bits), widenNaN(bits, 10));
  }

  /** Takes no branch, since NaNs for missing readings may lie anywhere. */
  private static long widened(float value, long ifNaN) {
    long lane = Double.doubleToRawLongBits(value);
    return lane ^ ((lane ^ ifNaN) & (LaneOrder.INFINITY - (lane & Long.MAX_VALUE)) >> 63);
  }

  private static long widenNaN(long signExtended, int fractionBits) {
    return (signExtended & Long.MIN_VALUE)
        | LaneOrder.INFINITY
        | (signExtended << (64 - fractionBits) >>> 12);
  }

  private static int narrowFloat(long lane) {
    return LaneOrder.isNaN(lane)
        ? narrowNaN(lane, 32, 23)
        : Float.floatToRawIntBits((float) Double.longBitsToDouble(lane));
  }

  private static short narrowHalf(long lane) {
    if (LaneOrder.isNaN(lane)) {
      return (short) narrowNaN(lane, 16, 10);
    }
    // Rounding to odd at FLOAT's precision keeps the second rounding from making a false tie.
    long dropped = (1L << 29) - 1;
    long odd = (lane & dropped) == 0 ? lane : (lane & ~dropped) | (1L << 29);
    return Float.floatToFloat16((float) Double.longBitsToDouble(odd));
  }

  private static int narrowNaN(long lane, int width, int fractionBits) {
    int payload = (int) (lane << 12 >>> (64 - fractionBits));
    int exponent = (-1 >>> (33 - width)) & (-1 << fractionBits);
    return (int) (lane >>> 63) << (width - 1)
        | exponent
        | (payload == 0 ? 1 << (fractionBits - 1) : payload);
  }
}
