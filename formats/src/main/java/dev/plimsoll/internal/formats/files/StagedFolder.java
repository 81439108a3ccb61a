package dev.plimsoll.internal.formats.files;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.formats.io.Fsync;
import dev.plimsoll.internal.formats.io.IoAction;
import dev.plimsoll.internal.formats.io.ObjectStore;
import dev.plimsoll.internal.formats.io.RoundTrips;
import dev.plimsoll.internal.formats.io.TemporaryFiles;
import dev.plimsoll.internal.scan.Workers;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;

/**
 * New files for a folder of partitions. They are written beside it, and appear at {@link #commit}.
 */
final class StagedFolder implements PartitionFolder {
  private final Path target;
  private final Mode mode;
  private final Path staging;
  private final ObjectStore store;
  private final Queue<CompletableFuture<?>> syncs = new ConcurrentLinkedQueue<>();

  StagedFolder(Path path, Mode mode) throws IOException {
    this.target = Files.exists(path) ? path.toRealPath() : path.toAbsolutePath().normalize();
    this.mode = mode;
    PartitionFolder.check(target, mode);
    this.staging = Files.createDirectory(hiddenName());
    this.store = ObjectStore.at(staging);
  }

  @Override
  public void write(String file, TemporaryFiles.Content content) {
    IoAction.attempt(
        "create",
        staging.resolve(file),
        () -> Files.createDirectories(staging.resolve(folderOf(file))));
    try (OutputStream out = store.create(file)) {
      content.writeTo(out);
    } catch (IOException e) {
      throw PlimsollException.io("write", store.location(file), e);
    }
    // The disk works while the next file is encoded.
    syncs.add(CompletableFuture.runAsync(() -> store.sync(file), Thread::startVirtualThread));
  }

  private static String folderOf(String file) {
    return file.substring(0, file.lastIndexOf('/'));
  }

  /** Patterns pass over a name that starts with a dot. */
  private Path hiddenName() {
    return target.resolveSibling(".plimsoll-" + UUID.randomUUID() + ".tmp");
  }

  /** A failure leaves the folder as it was. */
  @Override
  public void commit(List<String> files, Workers workers) throws IOException {
    List<Path> folders;
    try (Stream<Path> all = Files.walk(staging)) {
      folders = all.filter(Files::isDirectory).toList();
    }
    RoundTrips.overlap(
        folders.size(),
        index -> IoAction.attempt("write", target, () -> Fsync.folder(folders.get(index))));
    syncs.forEach(RoundTrips::join);
    workers.checkCancelled();
    PartitionFolder.check(target, mode);
    if (mode == Mode.APPEND && Files.exists(target)) {
      PendingAppend.undoAbandoned(target);
      if (!files.isEmpty()) {
        append(files);
      }
    } else {
      replace();
    }
  }

  private void replace() throws IOException {
    Path old = null;
    if (Files.exists(target)) {
      PosixFileAttributeView view =
          Files.getFileAttributeView(target, PosixFileAttributeView.class);
      if (view != null) {
        Files.setPosixFilePermissions(staging, view.readAttributes().permissions());
      }
      old =
          mode == Mode.OVERWRITE
              ? Files.move(target, hiddenName(), StandardCopyOption.ATOMIC_MOVE)
              : null;
    }
    try {
      // This takes the place of an empty folder, and of no other.
      Files.move(staging, target, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      if (old != null) {
        Files.move(old, target, StandardCopyOption.ATOMIC_MOVE);
      }
      throw e;
    }
    try {
      Fsync.folder(target.resolveSibling("."));
      if (old != null) {
        delete(old);
      }
    } catch (IOException e) {
      throw ObjectStore.unknownOutcome(PlimsollException.io("write", target, e));
    }
  }

  private void append(List<String> files) throws IOException {
    try (PendingAppend pending = PendingAppend.start(target, staging, Path.of(files.getFirst()))) {
      try {
        add(files);
      } catch (IOException e) {
        pending.undo();
        throw e;
      }
      pending.end();
    }
    try {
      Fsync.folder(target);
    } catch (IOException e) {
      throw ObjectStore.unknownOutcome(PlimsollException.io("write", target, e));
    }
  }

  private void add(List<String> files) throws IOException {
    Deque<Path> added = new ArrayDeque<>();
    Set<Path> changed = new HashSet<>();
    try {
      for (String file : files) {
        Path folder = target;
        for (Path name : requireNonNull(Path.of(file).getParent())) {
          changed.add(folder);
          folder = folder.resolve(name);
          if (Files.isSymbolicLink(folder)) {
            throw new IOException("'" + folder + "' is a link, which may lead out of the folder");
          }
          if (!Files.isDirectory(folder)) {
            added.push(Files.createDirectories(folder));
          }
        }
        changed.add(folder);
        added.push(Files.move(staging.resolve(file), target.resolve(file)));
      }
      for (Path folder : changed) {
        Fsync.folder(folder);
      }
      added.clear();
    } finally {
      for (Path path : added) {
        try {
          Files.delete(path);
        } catch (DirectoryNotEmptyException _) {
          // Another writer uses it now.
        }
      }
    }
  }

  private static void delete(Path folder) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      for (Path path : all.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }

  @Override
  public void close() throws IOException {
    syncs.forEach(sync -> sync.exceptionally(_ -> null).join());
    if (Files.exists(staging)) {
      delete(staging);
    }
  }
}
