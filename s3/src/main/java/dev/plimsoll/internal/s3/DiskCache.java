package dev.plimsoll.internal.s3;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A bounded folder of {@link CachedObject}s, which a user's processes share. The least recently
 * opened go first. Those in use here stay, since readers hold their mappings; when they fill the
 * cache, nothing more is added.
 */
final class DiskCache {
  private static final long DEFAULT_MEGABYTES = 4096;

  /** So many objects stay open after their last use, and need not be verified again. */
  private static final int MAX_IDLE = 256;

  /** What other processes have added is counted after each such share of the limit. */
  private static final int RECOUNTS = 16;

  private static final long FULL_NANOS = 1_000_000_000;

  private final Path folder;
  private final long limit;

  /** In the order of their last opening. */
  private final SequencedMap<String, CachedObject> open = new LinkedHashMap<>();

  private @Nullable Boolean usable;
  private int idle;

  /** How much may be added before the folder is counted again. */
  private long allowance;

  /** Bytes that are reserved and not yet in a file. */
  private long promised;

  private long fullUntil = System.nanoTime();

  DiskCache(Path parent, long limit) {
    this.folder = parent.resolve("s3");
    this.limit = limit;
  }

  static DiskCache fromSettings() {
    String home =
        Objects.requireNonNullElse(
            System.getenv("XDG_CACHE_HOME"), System.getProperty("user.home") + "/.cache");
    String megabytes = setting("plimsoll.s3.cacheMb", "PLIMSOLL_S3_CACHE_MB", DEFAULT_MEGABYTES);
    if (!megabytes.matches("\\d{1,12}")) {
      throw new PlimsollException(
          ErrorCode.INVALID_ARGUMENT,
          "PLIMSOLL_S3_CACHE_MB must be a number of megabytes, not '" + megabytes + "'");
    }
    Path parent = Path.of(setting("plimsoll.s3.cache", "PLIMSOLL_S3_CACHE", home + "/plimsoll"));
    // Java gives a user without a home the relative folder "?".
    return new DiskCache(parent, parent.isAbsolute() ? Long.parseLong(megabytes) << 20 : 0);
  }

  private static String setting(String property, String variable, Object otherwise) {
    return System.getProperty(
        property, Objects.requireNonNullElse(System.getenv(variable), otherwise.toString()));
  }

  /**
   * Returns the copy of an object, or null if there can be none. The caller releases it.
   *
   * @param identity differs for any other content
   */
  synchronized @Nullable CachedObject acquire(String identity, long size) {
    if (usable == null) {
      usable = limit > 0 && createPrivateFolder();
    }
    if (!usable || size == 0) {
      return null;
    }
    String name = digest(identity);
    CachedObject object = open.get(name);
    try {
      if (object == null) {
        object = new CachedObject(folder.resolve(name), size);
      } else if (object.users == 0) {
        idle--;
      }
    } catch (IOException _) {
      return null;
    }
    open.putLast(name, object);
    object.users++;
    object.touch();
    return object;
  }

  synchronized void release(CachedObject object) {
    if (--object.users > 0) {
      return;
    }
    if (!object.equals(open.get(object.name()))) {
      object.close();
    } else if (++idle > MAX_IDLE) {
      open.values().stream().filter(each -> each.users == 0).findFirst().ifPresent(this::close);
    }
    fullUntil = System.nanoTime();
  }

  /** Removes a copy that is in use. */
  synchronized void evict(CachedObject object) {
    if (open.remove(object.name(), object)) {
      CachedObject.delete(folder.resolve(object.name()));
    }
  }

  private void close(CachedObject object) {
    open.remove(object.name());
    idle--;
    object.close();
  }

  /** Runs a write of so many pages if there is room, and returns whether it succeeded. */
  boolean add(int pages, BooleanSupplier write) {
    long space = CachedObject.space(pages);
    if (!reserve(space)) {
      return false;
    }
    try {
      return write.getAsBoolean();
    } finally {
      synchronized (this) {
        promised -= space;
      }
    }
  }

  private synchronized boolean reserve(long bytes) {
    if (bytes > allowance && System.nanoTime() - fullUntil >= 0) {
      long step = Math.max(bytes, limit / RECOUNTS);
      allowance = Math.min(step, limit - trim(limit - step));
      fullUntil = System.nanoTime() + (bytes > allowance ? FULL_NANOS : 0);
    }
    if (bytes > allowance) {
      return false;
    }
    allowance -= bytes;
    promised += bytes;
    return true;
  }

  /** Deletes copies until the rest take at most so many bytes, and returns what they take. */
  private long trim(long target) {
    record Copy(String name, long used, long space) {}
    List<Copy> copies = new ArrayList<>();
    long total = promised;
    for (CachedObject object : open.values()) {
      total += object.users > 0 ? object.space() : 0;
    }
    for (String name : Objects.requireNonNullElse(folder.toFile().list(), new String[0])) {
      CachedObject object = open.get(name);
      if (name.matches("\\p{XDigit}{64}") && (object == null || object.users == 0)) {
        File sums = CachedObject.sums(folder.resolve(name));
        copies.add(new Copy(name, sums.lastModified(), CachedObject.spaceOf(sums)));
        total += copies.getLast().space;
      }
    }
    copies.sort(Comparator.comparingLong(Copy::used));
    for (Copy copy : copies) {
      if (total <= target) {
        break;
      }
      CachedObject object = open.get(copy.name);
      if (object != null) {
        close(object);
      }
      total -= CachedObject.delete(folder.resolve(copy.name)) ? copy.space : 0;
    }
    return total;
  }

  /** Only a folder's owner can set its permissions, so one that another user made is not used. */
  private boolean createPrivateFolder() {
    try {
      Files.createDirectories(folder);
      if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
        if (!Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)) {
          return false;
        }
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
        // The superuser can set anyone's.
        Path own = Files.createTempFile(folder, "owner", "");
        try {
          return Files.getOwner(own).equals(Files.getOwner(folder));
        } finally {
          Files.delete(own);
        }
      }
      return true;
    } catch (IOException _) {
      return false;
    }
  }

  private static String digest(String identity) {
    try {
      return HexFormat.of()
          .formatHex(
              MessageDigest.getInstance("SHA-256")
                  .digest(identity.getBytes(StandardCharsets.UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError(e);
    }
  }
}
