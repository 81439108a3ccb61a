package dev.plimsoll.internal.formats.io;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.*;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A local file's inode, size and times. They include ctime, which no program can set back. An
 * object has its version.
 */
public record FileStamp(Map<String, Object> attributes) {
  /** A smaller file is quick to read again, so nothing about it is cached. */
  private static final long MIN_BYTES = 64 << 10;

  /** Within this time of a change, a coarse clock could give the next change the same times. */
  private static final Duration SETTLING = Duration.ofSeconds(2);

  /**
   * Returns null for a file that is small or has only just changed, and where the system lacks such
   * times.
   */
  public static @Nullable FileStamp of(Path path) {
    if (path instanceof RemotePath remote) {
      return new FileStamp(Map.of("version", remote.version()));
    }
    if (path.toFile().length() < MIN_BYTES) {
      return null;
    }
    Instant settled = Instant.now().minus(SETTLING);
    try {
      Map<String, Object> attributes =
          Files.readAttributes(path, "unix:dev,ino,size,lastModifiedTime,ctime");
      return attributes.get("ctime") instanceof FileTime changed
              && changed.toInstant().isBefore(settled)
          ? new FileStamp(attributes)
          : null;
    } catch (IOException | UnsupportedOperationException _) {
      return null;
    }
  }
}
