package dev.plimsoll.internal.formats.io;

import dev.plimsoll.error.PlimsollException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/** A small file or object that was read whole. */
record CopiedInput(String location, String version, MemorySegment bytes) implements Input {
  /** Below this size, reading a file is faster than mapping and unmapping it. */
  static final int MAX_FILE_BYTES = 64 << 10;

  /** Reads a file, or as much as is left if it has shrunk since its attributes were taken. */
  static CopiedInput read(Path path, BasicFileAttributes attributes) {
    ByteBuffer content = ByteBuffer.allocate((int) attributes.size());
    try (FileChannel channel = FileChannel.open(path)) {
      for (int count = 0; count >= 0 && content.hasRemaining(); ) {
        count = channel.read(content);
      }
    } catch (IOException e) {
      throw PlimsollException.io("read", path, e);
    }
    return new CopiedInput(
        path.toString(), MappedFile.versionOf(attributes), MemorySegment.ofBuffer(content.flip()));
  }

  @Override
  public long size() {
    return bytes.byteSize();
  }

  @Override
  public MemorySegment read(long offset, long length) {
    return bytes.asSlice(offset, length);
  }

  @Override
  public void close() {}
}
