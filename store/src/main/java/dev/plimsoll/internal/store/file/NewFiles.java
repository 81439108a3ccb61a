package dev.plimsoll.internal.store.file;

import dev.plimsoll.internal.formats.io.RoundTrips;
import dev.plimsoll.internal.memory.Daemons;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** The files that one transaction writes. Those that no commit names are deleted at its end. */
public final class NewFiles {
  /** A larger file is synced at once on a thread of its own, while the next is being written. */
  private static final long BACKGROUND_SYNC_BYTES = 1 << 20;

  private final Folder folder;
  private final long base;
  private final Set<String> created = ConcurrentHashMap.newKeySet();
  private final Set<String> embedded = ConcurrentHashMap.newKeySet();
  private final Map<String, ChecksumStream> unfinished = new ConcurrentHashMap<>();
  private final Map<String, CompletableFuture<?>> syncs = new ConcurrentHashMap<>();
  private final Set<String> listed = ConcurrentHashMap.newKeySet();
  private volatile Set<String> kept = Set.of();

  /** The writer has pinned the commit {@code base}. */
  public NewFiles(Folder folder, long base) {
    this.folder = folder;
    this.base = base;
  }

  public Folder folder() {
    return folder;
  }

  public long base() {
    return base;
  }

  public boolean contains(StoredFile file) {
    return created.contains(file.name()) || embedded.contains(file.name());
  }

  /** Returns whether any file was too large to embed. */
  public boolean anyInFolder() {
    return !created.isEmpty();
  }

  public ChecksumStream create(long table, String extension) {
    String name = FileName.next(table, base, extension);
    String key = Folder.DATA + name;
    ChecksumStream stream =
        new ChecksumStream(
            name,
            folder.objects().location(key),
            folder.embeddedBytes(),
            () -> {
              created.add(name);
              return folder.objects().create(key);
            },
            this::finished);
    unfinished.put(name, stream);
    return stream;
  }

  /** Takes over a file that another process wrote and synced under this writer's pin. */
  public void adopt(StoredFile file) {
    if (file.embedded() != null) {
      embedded.add(file.name());
      return;
    }
    created.add(file.name());
    syncs.put(file.name(), CompletableFuture.completedFuture(file.name()));
  }

  private void finished(StoredFile file) {
    unfinished.remove(file.name());
    if (file.embedded() != null) {
      embedded.add(file.name());
    } else if (file.size() >= BACKGROUND_SYNC_BYTES && !folder.objects().isTemporary()) {
      syncs.put(
          file.name(),
          CompletableFuture.runAsync(
              () -> sync(file.name()),
              task -> Daemons.builder().name("plimsoll-sync").start(task)));
    }
  }

  private void sync(String name) {
    folder.objects().sync(Folder.DATA + name);
  }

  /** Makes durable those of these files that are new. */
  public void sync(Set<String> names) {
    List<String> unlisted = new ArrayList<>();
    for (String name : names) {
      if (created.contains(name) && !listed.contains(name)) {
        unlisted.add(name);
        if (!syncs.containsKey(name)) {
          sync(name);
          syncs.put(name, CompletableFuture.completedFuture(name));
        }
        RoundTrips.join(syncs.get(name));
      }
    }
    if (!unlisted.isEmpty()) {
      folder.objects().syncFolder(Folder.DATA);
      listed.addAll(unlisted);
    }
  }

  /** Says which files a commit names, or may name. */
  public void keep(Set<String> names) {
    kept = names;
  }

  /** Deletes the other files, and returns whether there were any. */
  public boolean discardRest() {
    for (ChecksumStream stream : unfinished.values()) {
      try {
        stream.close();
      } catch (IOException _) {
        // The file is about to be deleted.
      }
    }
    created.removeAll(kept);
    created.forEach(name -> folder.objects().discard(Folder.DATA + name));
    return !created.isEmpty();
  }
}
