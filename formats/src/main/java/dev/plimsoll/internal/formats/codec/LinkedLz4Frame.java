package dev.plimsoll.internal.formats.codec;

import dev.plimsoll.kernels.LaneFormat;
import io.airlift.compress.v3.lz4.Lz4Decompressor;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;

/**
 * Expands an LZ4 frame whose blocks refer to the output before them, as Arrow C++ writes by
 * default. The library decodes only independent blocks, so each is made one by putting that output
 * in front of its first literals.
 */
final class LinkedLz4Frame {
  private static final int INDEPENDENT = 0x20;
  private static final int BLOCK_CHECKSUMS = 0x10;
  private static final int CONTENT_SIZE = 0x08;
  private static final int WINDOW_BYTES = 1 << 16;

  private final Lz4Decompressor blocks = Lz4Decompressor.create();
  private final MemorySegment output;
  private byte[] joined = {};
  private long written;

  private LinkedLz4Frame(MemorySegment output) {
    this.output = output;
  }

  static boolean isLinked(MemorySegment frame) {
    return (flags(frame) & INDEPENDENT) == 0;
  }

  /** Returns the bytes written. */
  static long expand(MemorySegment frame, MemorySegment output) {
    LinkedLz4Frame reader = new LinkedLz4Frame(output);
    long at = (flags(frame) & CONTENT_SIZE) == 0 ? 7 : 15;
    for (long header; (header = LaneFormat.INT32.get(frame, at)) != 0; ) {
      MemorySegment block = frame.asSlice(at + Integer.BYTES, header & Integer.MAX_VALUE);
      if (header < 0) {
        reader.copy(block);
      } else {
        reader.decode(block);
      }
      at +=
          Integer.BYTES
              + block.byteSize()
              + ((flags(frame) & BLOCK_CHECKSUMS) == 0 ? 0 : Integer.BYTES);
    }
    return reader.written;
  }

  private static long flags(MemorySegment frame) {
    return LaneFormat.UINT8.get(frame, Integer.BYTES);
  }

  private void copy(MemorySegment block) {
    output.asSlice(written).copyFrom(block);
    written += block.byteSize();
  }

  /**
   * A block starts with a token whose high half counts literals. At 15, bytes add to it until one
   * is below 255.
   */
  private void decode(MemorySegment block) {
    long token = LaneFormat.UINT8.get(block, 0);
    long literals = token >>> 4;
    int start = 1;
    for (long more = literals == 15 ? 255 : 0; more == 255; literals += more) {
      more = LaneFormat.UINT8.get(block, start++);
    }
    int window = (int) Math.min(written, WINDOW_BYTES);
    literals += window;
    int rest = (int) block.byteSize() - start;
    int countBytes = literals < 15 ? 0 : Math.toIntExact((literals - 15) / 255 + 1);
    int size = Math.toIntExact(1L + countBytes + window + rest);
    if (size > joined.length) {
      joined = new byte[size];
    }
    joined[0] = (byte) ((Math.min(literals, 15) << 4) | (token & 15));
    if (countBytes > 0) {
      Arrays.fill(joined, 1, countBytes, (byte) 255);
      joined[countBytes] = (byte) ((literals - 15) % 255);
    }
    written -= window;
    MemorySegment.copy(output, ValueLayout.JAVA_BYTE, written, joined, 1 + countBytes, window);
    MemorySegment.copy(block, ValueLayout.JAVA_BYTE, start, joined, size - rest, rest);
    written +=
        blocks.decompress(MemorySegment.ofArray(joined).asSlice(0, size), output.asSlice(written));
  }
}
