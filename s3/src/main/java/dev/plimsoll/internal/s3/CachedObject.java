package dev.plimsoll.internal.s3;

import dev.plimsoll.internal.columnar.CanIgnoreReturnValue;
import dev.plimsoll.kernels.internal.MappedCopy;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.zip.CRC32C;

/**
 * The pages of one object that have been fetched, in a sparse file that is mapped whole. A second
 * file lists each page's number and CRC-32C. A page counts only once it matches, so nothing is
 * synced or locked, and a crash or another process can do no more than make it be fetched again.
 */
final class CachedObject {
  static final int PAGE_BYTES = 16 << 10;

  private static final int RECORD_BYTES = 2 * Integer.BYTES;
  private static final int ABSENT = 0;
  private static final int LISTED = 1;
  private static final int VERIFIED = 2;
  private static final ThreadLocal<byte[]> PAGE =
      ThreadLocal.withInitial(() -> new byte[PAGE_BYTES]);

  private final Path path;
  private final RandomAccessFile data;
  private final FileOutputStream records;
  private final Arena arena;
  private final MemorySegment mapping;
  private final AtomicIntegerArray states;
  private final int[] checksums;
  private volatile long pagesHeld;

  /** Guarded by the cache. */
  int users;

  @SuppressWarnings("MustBeClosedChecker") // close() closes the arena.
  CachedObject(Path path, long size) throws IOException {
    this.path = path;
    this.states = new AtomicIntegerArray(pages(size));
    this.checksums = new int[pages(size)];
    this.data = new RandomAccessFile(path.toFile(), "rw");
    this.arena = Arena.ofShared();
    try {
      if (data.length() < size) {
        data.setLength(size);
      }
      this.mapping = data.getChannel().map(FileChannel.MapMode.READ_ONLY, 0, size, arena);
      File sums = sums(path);
      ByteBuffer listed =
          ByteBuffer.wrap(sums.exists() ? Files.readAllBytes(sums.toPath()) : new byte[0]);
      for (; listed.remaining() >= RECORD_BYTES; pagesHeld = listed.position() / RECORD_BYTES) {
        int page = listed.getInt();
        int checksum = listed.getInt();
        if (page >= 0 && page < checksums.length) {
          checksums[page] = checksum;
          states.set(page, LISTED);
        }
      }
      this.records = new FileOutputStream(sums, true);
      // A record that was cut short must not shift the later ones.
      records.write(new byte[-listed.remaining() & (RECORD_BYTES - 1)]);
    } catch (IOException failure) {
      arena.close();
      data.close();
      throw failure;
    }
  }

  static int pages(long bytes) {
    return Math.toIntExact(Math.ceilDiv(bytes, PAGE_BYTES));
  }

  static File sums(Path path) {
    return new File(path + ".sums");
  }

  static long space(long pages) {
    return pages * (PAGE_BYTES + RECORD_BYTES);
  }

  /** An empty copy counts for a page, so that their number is bounded too. */
  static long spaceOf(File sums) {
    return space(Math.max(1, sums.length() / RECORD_BYTES));
  }

  long space() {
    return space(pagesHeld);
  }

  @CanIgnoreReturnValue
  static boolean delete(Path path) {
    return path.toFile().delete() && sums(path).delete();
  }

  String name() {
    return path.toFile().getName();
  }

  void touch() {
    var _ = sums(path).setLastModified(System.currentTimeMillis());
  }

  /** Returns whether a page is probably here, without reading it. */
  boolean lists(int page) {
    return states.get(page) != ABSENT;
  }

  /** Returns whether a page is here and intact. */
  boolean holds(int page) {
    int state = states.get(page);
    if (state != LISTED) {
      return state == VERIFIED;
    }
    long start = (long) page * PAGE_BYTES;
    int length = (int) Math.min(PAGE_BYTES, mapping.byteSize() - start);
    byte[] copy = PAGE.get();
    MappedCopy.copy(mapping, start, copy, 0, length);
    boolean intact = checksum(copy, 0, length) == checksums[page];
    states.compareAndSet(page, LISTED, intact ? VERIFIED : ABSENT);
    return intact;
  }

  MemorySegment slice(long offset, long length) {
    return mapping.asSlice(offset, length);
  }

  /** Adds whole pages, and returns false if the disk refuses. */
  boolean write(int firstPage, byte[] bytes, int length) {
    int count = pages(length);
    ByteBuffer listed = ByteBuffer.allocate(count * RECORD_BYTES);
    for (int page = 0; page < count; page++) {
      int start = page * PAGE_BYTES;
      listed.putInt(firstPage + page);
      listed.putInt(checksum(bytes, start, Math.min(PAGE_BYTES, length - start)));
    }
    synchronized (this) {
      // The records go first, so that the bound counts whatever a crash leaves.
      try {
        records.write(listed.array());
        pagesHeld += count;
        data.seek((long) firstPage * PAGE_BYTES);
        data.write(bytes, 0, length);
      } catch (IOException _) {
        return false;
      }
    }
    for (int page = 0; page < count; page++) {
      states.set(firstPage + page, VERIFIED);
    }
    return true;
  }

  private static int checksum(byte[] bytes, int offset, int length) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, offset, length);
    return (int) crc.getValue();
  }

  synchronized void close() {
    arena.close();
    try (data;
        records) {
      // Both are closed even if one fails.
    } catch (IOException _) {
      // The checksums show what was not written.
    }
  }
}
