package dev.plimsoll.internal.formats.parquet;

import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.formats.codec.Codecs;
import dev.plimsoll.internal.formats.codec.LazyDecompressor;
import dev.plimsoll.internal.formats.codec.SnappyReader;
import dev.plimsoll.internal.formats.io.Input;
import dev.plimsoll.kernels.internal.MappedCopy;
import java.lang.foreign.MemorySegment;
import java.util.zip.CRC32;
import java.util.zip.DataFormatException;
import org.jspecify.annotations.Nullable;

/** A reusable buffer for one decompressed page. */
final class PageBuffer {
  static final int MAX_BYTES = Integer.MAX_VALUE - 2 * LazyDecompressor.PADDING;
  private static final int CHECKSUM_STEP = 32 << 10;

  private final Input input;
  private final Workspace scratch;
  private @Nullable SnappyReader snappy;
  private byte[] bytes = {};
  private MemorySegment last = MemorySegment.NULL;

  PageBuffer(Input input, Workspace scratch) {
    this.input = input;
    this.scratch = scratch;
  }

  /**
   * Native code must not read the mapping, here or below: if the file shrank, that would end the
   * process.
   */
  int checksum(MemorySegment stored) {
    scratch.reset();
    byte[] copy = scratch.bytes(CHECKSUM_STEP);
    CRC32 checksum = new CRC32();
    for (long at = 0; at < stored.byteSize(); at += CHECKSUM_STEP) {
      int step = (int) Math.min(CHECKSUM_STEP, stored.byteSize() - at);
      MappedCopy.copy(stored, at, copy, 0, step);
      checksum.update(copy, 0, step);
    }
    return (int) checksum.getValue();
  }

  /** Returns a reader of a page, which overwrites the one before. */
  ByteReader open(MemorySegment stored, Codecs codec, int length) {
    input.finishedWith(last);
    last = stored;
    if (bytes.length < length + LazyDecompressor.PADDING) {
      bytes = new byte[withSlack(length) + LazyDecompressor.PADDING];
    }
    try {
      if (codec == Codecs.SNAPPY && length > 0 && (snappy == null || !snappy.handedOver())) {
        snappy = snappy == null ? new SnappyReader() : snappy;
        snappy.open(stored, bytes, length);
        return new ByteReader(bytes, length, snappy);
      }
      codec.decompress(
          codec == Codecs.NONE ? stored : onHeap(stored),
          MemorySegment.ofArray(bytes).asSlice(0, length));
      return new ByteReader(bytes, 0, length);
    } catch (DataFormatException failure) {
      throw ByteReader.unreadable(failure);
    }
  }

  private MemorySegment onHeap(MemorySegment mapped) {
    scratch.reset();
    byte[] copy = scratch.bytes(withSlack(mapped.byteSize()));
    MappedCopy.copy(mapped, 0, copy, 0, Math.toIntExact(mapped.byteSize()));
    return MemorySegment.ofArray(copy).asSlice(0, mapped.byteSize());
  }

  /** Pages differ a little in size, so some slack avoids most reallocations. */
  private static int withSlack(long length) {
    return (int) Math.max(length, Math.min(length + length / 32, MAX_BYTES));
  }
}
