package dev.plimsoll.internal.formats.io;

import dev.plimsoll.internal.memory.Daemons;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the mappings of users' files for a moment after a query. Filling and clearing page tables
 * takes a quarter of a light scan, and the next query often reads the same file.
 *
 * <p>A mapping shows the file as it is now, and keeps its inode from being used again, so it is
 * never stale. It also keeps a deleted file's space, which is why it lasts only seconds.
 */
public final class IdleMappings {
  private static final long LINGER_NANOS = TimeUnit.SECONDS.toNanos(2);
  private static final int MAX_FILES = 1024;

  /** A larger file's pages are unloaded as the scan goes. */
  private static final long MAX_BYTES = 2L << 30;

  record Mapping(Arena arena, MemorySegment segment) {}

  record Identity(Object inode, long size, FileTime modified) {}

  private record Idle(Identity file, Mapping mapping, long since) {}

  /** The oldest first. It is also the lock. */
  private static final Deque<Idle> IDLE = new ArrayDeque<>();

  private static boolean watched;

  private IdleMappings() {}

  /** Returns null for a file that is not kept. Windows has no keys, and locks a mapped file. */
  static @Nullable Identity identify(BasicFileAttributes file) {
    return file.fileKey() == null || file.size() > MAX_BYTES
        ? null
        : new Identity(file.fileKey(), file.size(), file.lastModifiedTime());
  }

  /** Hands over a file's mapping, if there is one. */
  static @Nullable Mapping take(Identity file) {
    synchronized (IDLE) {
      for (Iterator<Idle> all = IDLE.iterator(); all.hasNext(); ) {
        Idle idle = all.next();
        if (idle.file.equals(file)) {
          all.remove();
          return idle.mapping;
        }
      }
      return null;
    }
  }

  static void keep(Identity file, Mapping mapping) {
    synchronized (IDLE) {
      IDLE.add(new Idle(file, mapping, System.nanoTime()));
      if (IDLE.size() > MAX_FILES) {
        IDLE.remove().mapping.arena.close();
      }
      if (!watched) {
        Daemons.builder()
            .name("plimsoll-unmap")
            .inheritInheritableThreadLocals(false)
            .start(IdleMappings::expire);
        watched = true;
      }
    }
  }

  /** Unmaps all files that no query reads. */
  public static void release() {
    synchronized (IDLE) {
      while (!IDLE.isEmpty()) {
        IDLE.remove().mapping.arena.close();
      }
      IDLE.notifyAll();
    }
  }

  private static void expire() {
    synchronized (IDLE) {
      try {
        while (!IDLE.isEmpty()) {
          long left = LINGER_NANOS - (System.nanoTime() - IDLE.element().since);
          if (left > 0) {
            TimeUnit.NANOSECONDS.timedWait(IDLE, left);
          } else {
            IDLE.remove().mapping.arena.close();
          }
        }
      } catch (InterruptedException _) {
        release();
      } finally {
        watched = false;
      }
    }
  }
}
