package dev.plimsoll.internal.formats.files;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.formats.BatchWriter;
import dev.plimsoll.internal.scan.BatchStream;
import dev.plimsoll.internal.scan.Workers;
import dev.plimsoll.kernels.Kernels;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows that are sorted by some columns to a folder such as {@code year=2024} for each value.
 */
final class PartitionedWrite {
  /** Makes the writer of one file. */
  interface Writers {
    BatchWriter open(OutputStream out, List<Field> fields) throws IOException;
  }

  private final PartitionFolder target;
  private final String fileName;
  private final List<Field> columns;
  private final List<Integer> keys;
  private final List<Integer> written;
  private final Writers writers;
  private final Workers workers;
  private final Queue<String> files = new ConcurrentLinkedQueue<>();
  private final LongAdder count = new LongAdder();

  /** A partition that is smaller is copied, so that other threads can go on with the next ones. */
  private static final long MAX_COPIED_BYTES = 1 << 18;

  // The place in the rows, which one thread at a time advances.
  private final Workspace workspace = new Workspace(Kernels.best());
  private final Semaphore turn = new Semaphore(1);
  private final BatchStream rows;
  private @Nullable Batch batch;
  private int row;
  private volatile boolean failed;

  /**
   * The columns at {@code keys} name the folders, and those at {@code written} go into the files.
   */
  PartitionedWrite(
      PartitionFolder target,
      String fileName,
      List<Field> columns,
      List<Integer> keys,
      List<Integer> written,
      Writers writers,
      BatchStream rows,
      Workers workers) {
    this.target = target;
    this.fileName = fileName;
    this.columns = columns;
    this.keys = keys;
    this.written = written;
    this.writers = writers;
    this.rows = rows;
    this.workers = workers;
  }

  /** Writes the files durably, and returns the number of rows. */
  long run() {
    workers.forEach(
        workers.threads(),
        (_, _) -> {
          boolean more = true;
          while (more && !failed) {
            more = writeNext();
          }
        });
    return count.sum();
  }

  List<String> files() {
    return files.stream().sorted().toList();
  }

  /** The turn passes on at a partition's last row, so its last chunk is encoded beside the next. */
  private boolean writeNext() {
    workers.await(turn::acquire);
    AtomicBoolean hasTurn = new AtomicBoolean(true);
    Runnable passTurn =
        () -> {
          if (hasTurn.getAndSet(false)) {
            turn.release();
          }
        };
    try {
      Batch first = failed ? null : current();
      if (first == null) {
        return false;
      }
      String folder = folderOf(first, row);
      BatchStream rest =
          () -> {
            Batch piece = hasTurn.get() ? nextOf(folder) : null;
            if (piece == null) {
              passTurn.run();
            }
            return piece;
          };
      Deque<Batch> copies = new ArrayDeque<>();
      long bytes = 0;
      for (Batch piece; bytes <= MAX_COPIED_BYTES && (piece = rest.next()) != null; ) {
        copies.add(piece.copy());
        bytes += copies.getLast().columns().stream().mapToLong(Vectors::retainedBytes).sum();
      }
      write(
          folder,
          () -> copies.isEmpty() ? rest.next() : copies.remove(),
          hasTurn.get() ? workers : Workers.serial());
      return true;
    } catch (RuntimeException | Error e) {
      failed = true;
      throw e;
    } finally {
      passTurn.run();
    }
  }

  /** Returns the batch of the next row, or null at the end. */
  private @Nullable Batch current() {
    while (batch == null || row == batch.size()) {
      workers.checkCancelled();
      workspace.reset();
      Batch next = failed ? null : rows.next();
      batch = next == null ? null : next.compact(workspace);
      row = 0;
      if (batch == null) {
        return null;
      }
    }
    return batch;
  }

  /** Returns the next rows of a folder, or null when it has no more. */
  private @Nullable Batch nextOf(String folder) {
    Batch source = current();
    if (source == null || !folderOf(source, row).equals(folder)) {
      return null;
    }
    int from = row;
    int inside = row;
    int outside = source.size();
    for (int probe = outside - 1; probe > inside; probe = (inside + outside) >>> 1) {
      if (folderOf(source, probe).equals(folder)) {
        inside = probe;
      } else {
        outside = probe;
      }
    }
    row = outside;
    int size = outside - from;
    return new Batch(
        size,
        written.stream()
            .map(column -> Vectors.slice(source.column(column), from, size, workspace))
            .toList());
  }

  private String folderOf(Batch source, int at) {
    StringBuilder folder = new StringBuilder();
    for (int key : keys) {
      folder
          .append(PathColumn.folderName(columns.get(key).name(), Value.of(source.column(key), at)))
          .append('/');
    }
    return folder.toString();
  }

  private void write(String folder, BatchStream partition, Workers encoders) {
    String file = folder + fileName;
    target.write(
        file,
        out ->
            count.add(
                writers
                    .open(out, written.stream().map(columns::get).toList())
                    .writeAll(partition.asMorsel(), encoders)));
    files.add(file);
  }
}
