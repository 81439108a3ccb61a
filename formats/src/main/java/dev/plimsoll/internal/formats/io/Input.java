package dev.plimsoll.internal.formats.io;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.kernels.internal.MappedCopy;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An open file or object, read by range, after Trino's {@code TrinoInput} and Vortex's {@code
 * read_at}. Threads share it.
 *
 * <p>Readers ask only for the ranges that they use, some as small as a page header. They announce
 * larger ones to an input that {@link #isRemote}.
 */
public interface Input extends AutoCloseable {
  /** Some consecutive bytes. */
  record Range(long offset, long length) {}

  /** Opens a local file or an object. */
  static Input open(Path path) {
    if (path instanceof RemotePath remote) {
      return remote.open();
    }
    BasicFileAttributes attributes = MappedFile.attributesOf(path);
    return attributes.size() < CopiedInput.MAX_FILE_BYTES
        ? CopiedInput.read(path, attributes)
        : MappedFile.open(path, attributes, path.toString(), true);
  }

  /** Returns a copy of an immutable object's bytes, which stays readable after it is closed. */
  static Input of(String location, byte[] content) {
    return new CopiedInput(
        location, "", Arena.ofAuto().allocateFrom(ValueLayout.JAVA_BYTE, content));
  }

  /** Returns the path or URL, for messages and as a key of caches. */
  String location();

  long size();

  /**
   * Returns a stamp that differs once the content has been replaced, such as an ETag or a time of
   * modification. Every process sees the same stamp.
   */
  String version();

  /**
   * Returns a range, which is valid until this input is closed. It may be a mapping, so only {@link
   * MappedCopy} may copy from it.
   *
   * @throws IndexOutOfBoundsException unless the input {@link #contains} the range
   */
  MemorySegment read(long offset, long length);

  /** Copies a range into an array. */
  default void read(long offset, byte[] target, int at, int length) {
    MappedCopy.copy(read(offset, length), 0, target, at, length);
  }

  default byte[] readBytes(long offset, long length) {
    return MappedCopy.toBytes(read(offset, length));
  }

  default boolean contains(long offset, long length) {
    return offset >= 0 && length >= 0 && length <= size() - offset;
  }

  /** Returns whether a read may wait for a server, so that {@link #prefetch} pays. */
  default boolean isRemote() {
    return false;
  }

  /** Starts to fetch ranges that will be read soon. What lies outside the input is ignored. */
  default void prefetch(List<Range> ranges) {}

  /** Says that the reads will go through all of the input, more or less in order. */
  default void expectSequentialReads() {}

  /**
   * Says that a range which {@link #read} gave will not be needed soon. Unloading it now spares the
   * one thread that closes the input.
   */
  default void finishedWith(MemorySegment range) {
    if (range.isMapped() && range.byteSize() >= 64 << 10) {
      range.unload();
    }
  }

  /** Drops any local copy, because the content has turned out to be damaged. */
  default void evict() {}

  /** A second call does nothing. */
  @Override
  void close();

  /**
   * Returns the error for damaged content. The reason is a clause: {@code the footer is cut off}.
   */
  static PlimsollException damaged(Object location, String reason, @Nullable Throwable cause) {
    return new PlimsollException(
        ErrorCode.FILE_DAMAGED, "The file '" + location + "' is damaged: " + reason, cause);
  }
}
