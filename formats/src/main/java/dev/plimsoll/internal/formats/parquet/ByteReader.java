package dev.plimsoll.internal.formats.parquet;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * A position in a page. The array goes on for {@link #PADDING} bytes, so words can be loaded
 * anywhere.
 */
final class ByteReader {
  static final int PADDING = 16;
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  final byte[] bytes;
  private final int end;
  private int position;

  ByteReader(byte[] bytes, int from, int end) {
    this.bytes = bytes;
    this.position = from;
    this.end = end;
  }

  static long word(byte[] bytes, int offset) {
    return (long) LONGS.get(bytes, offset);
  }

  int position() {
    return position;
  }

  int remaining() {
    return end - position;
  }

  /** Passes over bytes, and returns the offset of the first. */
  int take(long length) {
    if (length < 0 || length > end - position) {
      throw new ContentException("a page ends before its values do");
    }
    position += (int) length;
    return position - (int) length;
  }

  /** Passes over bytes, and returns a reader of just those. */
  ByteReader split(long length) {
    int from = take(length);
    return new ByteReader(bytes, from, position);
  }

  ByteReader duplicate() {
    return new ByteReader(bytes, position, end);
  }

  int readInt() {
    return (int) word(bytes, take(Integer.BYTES));
  }

  int readByte() {
    return bytes[take(1)] & 0xff;
  }

  long readVarint() {
    long value = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      int next = readByte();
      value |= (long) (next & 0x7f) << shift;
      if (next < 0x80) {
        return value;
      }
    }
    throw new ContentException("a page holds a number of more than 64 bits");
  }

  long readZigzag() {
    long value = readVarint();
    return (value >>> 1) ^ -(value & 1);
  }
}
