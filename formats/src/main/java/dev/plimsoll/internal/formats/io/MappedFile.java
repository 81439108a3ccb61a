package dev.plimsoll.internal.formats.io;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A local file, mapped whole, so that reads copy nothing. It holds no file descriptor. */
public final class MappedFile implements Input {
  private final String location;
  private final String version;
  private final IdleMappings.Mapping mapping;

  /** Null if the mapping ends with this input. */
  private final IdleMappings.@Nullable Identity kept;

  private boolean closed;

  private MappedFile(
      String location,
      String version,
      IdleMappings.Mapping mapping,
      IdleMappings.@Nullable Identity kept) {
    this.version = version;
    this.location = location;
    this.mapping = mapping;
    this.kept = kept;
  }

  public static MappedFile open(Path path) {
    return open(path, attributesOf(path), path.toString(), false);
  }

  /** Fails unless the path is a regular file. */
  static BasicFileAttributes attributesOf(Path path) {
    try {
      BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
      if (!attributes.isRegularFile()) {
        String kind = attributes.isDirectory() ? "a folder" : "a pipe or a device";
        throw new PlimsollException(
            ErrorCode.IO, "Cannot read '" + path + "': it is " + kind + ", not a file");
      }
      return attributes;
    } catch (IOException e) {
      throw PlimsollException.io("read", path, e);
    }
  }

  static String versionOf(BasicFileAttributes file) {
    return file.size() + " " + file.lastModifiedTime().to(TimeUnit.NANOSECONDS);
  }

  /**
   * Opens what messages call {@code location}.
   *
   * @param lingers whether its mapping may come from {@link IdleMappings}, and go there
   */
  @SuppressWarnings("MustBeClosedChecker") // close() closes the arena.
  static MappedFile open(
      Path path, BasicFileAttributes attributes, String location, boolean lingers) {
    // Opening checks the permissions, also if a mapping is at hand.
    try (FileChannel channel = FileChannel.open(path)) {
      IdleMappings.Identity file = lingers ? IdleMappings.identify(attributes) : null;
      if (file != null
          && (channel.size() != file.size()
              || !file.equals(
                  IdleMappings.identify(Files.readAttributes(path, BasicFileAttributes.class))))) {
        // It changed while it was being opened.
        file = null;
      }
      IdleMappings.Mapping mapping = file == null ? null : IdleMappings.take(file);
      if (mapping == null) {
        Arena arena = Arena.ofShared();
        mapping =
            new IdleMappings.Mapping(
                arena,
                channel.map(
                    FileChannel.MapMode.READ_ONLY,
                    0,
                    file == null ? channel.size() : file.size(),
                    arena));
      }
      return new MappedFile(location, versionOf(attributes), mapping, file);
    } catch (IOException e) {
      throw PlimsollException.io("read", path, e);
    }
  }

  @Override
  public String location() {
    return location;
  }

  @Override
  public String version() {
    return version;
  }

  public MemorySegment segment() {
    return mapping.segment();
  }

  @Override
  public long size() {
    return segment().byteSize();
  }

  @Override
  public MemorySegment read(long offset, long length) {
    return segment().asSlice(offset, length);
  }

  @Override
  public void finishedWith(MemorySegment range) {
    if (kept == null) {
      Input.super.finishedWith(range);
    }
  }

  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    if (kept == null) {
      mapping.arena().close();
    } else {
      IdleMappings.keep(kept, mapping);
    }
  }
}
