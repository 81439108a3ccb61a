package dev.plimsoll.internal.formats.parquet;

import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** Reads the format's Thrift structures from mapped memory. */
final class Thrift {
  private Thrift() {}

  @FunctionalInterface
  interface Parser<T> {
    T parse(InputStream in) throws IOException;
  }

  /** A structure, and the number of bytes that it took. */
  record Parsed<T>(T value, int length) {}

  /** Parses the structure at the start of a segment. */
  static <T> Parsed<T> read(MemorySegment bytes, String what, Parser<T> parser) {
    SegmentStream in = new SegmentStream(bytes);
    try {
      T value = parser.parse(in);
      return new Parsed<>(value, Math.toIntExact(in.consumed()));
    } catch (IOException | RuntimeException | StackOverflowError failure) {
      ContentException damage = new ContentException(what + " cannot be decoded");
      damage.initCause(failure);
      throw damage;
    }
  }

  /** Thrift reads byte by byte, so this stream takes no lock. */
  private static final class SegmentStream extends InputStream {
    private final MemorySegment source;
    private final byte[] buffer = new byte[512];
    private long copied;
    private int position;
    private int end;

    SegmentStream(MemorySegment source) {
      this.source = source;
    }

    long consumed() {
      return copied - (end - position);
    }

    private boolean fill() {
      position = 0;
      end = (int) Math.min(buffer.length, source.byteSize() - copied);
      MemorySegment.copy(source, ValueLayout.JAVA_BYTE, copied, buffer, 0, end);
      copied += end;
      return end > 0;
    }

    @Override
    public int read() {
      return position < end || fill() ? buffer[position++] & 0xff : -1;
    }

    @Override
    public int read(byte[] target, int offset, int length) {
      if (position == end && !fill()) {
        return -1;
      }
      int count = Math.min(length, end - position);
      if (count == 1) {
        target[offset] = buffer[position];
      } else {
        System.arraycopy(buffer, position, target, offset, count);
      }
      position += count;
      return count;
    }
  }
}
