package dev.plimsoll.internal.exec.hash;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.DictionaryColumn;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.exec.Execution;
import dev.plimsoll.internal.exec.MemoryReservation;
import dev.plimsoll.internal.exec.rows.ColumnBuilder;
import dev.plimsoll.internal.exec.rows.PackedRows;
import dev.plimsoll.internal.exec.spill.SpillFile;
import dev.plimsoll.internal.scan.BatchStream;
import dev.plimsoll.kernels.LaneOrder;
import dev.plimsoll.kernels.internal.OutOfLine;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.IntConsumer;

/**
 * Rows partitioned by the hash of their keys. They stay in memory within the budget, and spill
 * after that. Threads may write concurrently, and later read concurrently.
 */
public final class HashPartitions {
  public static final int COUNT = 64;
  private static final int SHIFT = Long.SIZE - Integer.numberOfTrailingZeros(COUNT);

  /**
   * Some rows of one partition.
   *
   * @param bytes about how many they take when they are unpacked
   * @param held how many are reserved for them, which is none if they are in the file
   */
  private record Chunk(PackedRows rows, long bytes, long held) {}

  private final Execution execution;
  private final SpillFile file;
  private final MemoryReservation memory;
  private final int level;
  private final List<List<Chunk>> chunks = new ArrayList<>();
  private final AtomicLongArray rowCounts = new AtomicLongArray(COUNT);

  /** Creates partitions that keep up to the memory budget divided by {@code shares} in memory. */
  public HashPartitions(Execution execution, double shares) {
    this(
        execution,
        SpillFile.create(execution),
        new MemoryReservation(execution, shares, Long.MAX_VALUE),
        0);
  }

  private HashPartitions(Execution execution, SpillFile file, MemoryReservation memory, int level) {
    this.execution = execution;
    this.file = file;
    this.memory = memory;
    this.level = level;
    for (int partition = 0; partition < COUNT; partition++) {
      chunks.add(new ArrayList<>());
    }
  }

  /** Returns empty partitions that split the rows of one of these, by another hash. */
  public HashPartitions finer() {
    return new HashPartitions(execution, file, memory, level + 1);
  }

  /** Writes the partition of each row to {@code out}, from {@code at} on. Without keys it is 0. */
  public void assign(Vector[] keys, int count, byte[] out, int at, Workspace workspace) {
    if (keys.length == 0) {
      Arrays.fill(out, at, at + count, (byte) 0);
      return;
    }
    long[] hashes = KeyHashing.hash(keys, count, workspace);
    long salt = LaneOrder.mix(level + 1L);
    for (int i = 0; i < count; i++) {
      out[at + i] = (byte) (LaneOrder.mix(hashes[i] + salt) >>> SHIFT);
    }
  }

  /** Writes the rows to {@code sorted} by partition, and returns where each partition starts. */
  public static int[] sort(byte[] assigned, int count, int[] sorted) {
    int[] starts = new int[COUNT + 1];
    for (int row = 0; row < count; row++) {
      starts[assigned[row] + 1]++;
    }
    for (int partition = 0; partition < COUNT; partition++) {
      starts[partition + 1] += starts[partition];
    }
    int[] next = starts.clone();
    for (int row = 0; row < count; row++) {
      sorted[next[assigned[row]]++] = row;
    }
    return starts;
  }

  /** Returns how many rows a partition has, even while threads write. */
  public long rows(int partition) {
    return rowCounts.get(partition);
  }

  public long bytes(int partition) {
    return chunks.get(partition).stream().mapToLong(Chunk::bytes).sum();
  }

  /** Returns a partition's rows, in the same batches each time. */
  public BatchStream read(int partition) {
    Iterator<Chunk> remaining = chunks.get(partition).iterator();
    Workspace workspace = execution.newWorkspace();
    return () -> {
      execution.workers().checkCancelled();
      if (!remaining.hasNext()) {
        return null;
      }
      workspace.reset();
      return remaining.next().rows.read(file, workspace);
    };
  }

  /** Takes a batch out of a partition, even while threads write. */
  public Batch takeLast(int partition, Workspace workspace) {
    List<Chunk> stored = chunks.get(partition);
    Chunk chunk;
    synchronized (stored) {
      chunk = stored.removeLast();
    }
    forget(partition, chunk);
    return chunk.rows.read(file, workspace);
  }

  private void forget(int partition, Chunk chunk) {
    rowCounts.addAndGet(partition, -chunk.rows.rows());
    memory.tryAdd(-chunk.held);
  }

  /** Forgets a partition's rows. */
  public void release(int partition) {
    chunks.set(partition, List.of()).forEach(chunk -> forget(partition, chunk));
  }

  /** Deletes the spill file, which finer partitions share. */
  public void close() {
    file.close();
  }

  /** Returns a writer for one thread. */
  public Writer newWriter() {
    return newWriter(_ -> {});
  }

  /** Returns a writer that tells of each partition in which it has stored a batch. */
  public Writer newWriter(IntConsumer listener) {
    return new Writer(listener);
  }

  /**
   * Collects batches, each in the order of its partitions, until it has half a batch for each
   * partition or memory is short. It then packs them, and uses its buffers again.
   */
  public final class Writer {
    private static final int SHARES_PER_THREAD = 8;

    private final MemoryReservation room =
        new MemoryReservation(execution, SHARES_PER_THREAD * execution.workers().threads());
    private final int batchRows = execution.settings().batchRows();
    private final Workspace packing = execution.newWorkspace();
    private final List<ColumnBuilder> waiting = new ArrayList<>();

    /** For each batch that waits, where each partition starts in it, and then its end. */
    private final List<int[]> starts = new ArrayList<>();

    private final IntConsumer listener;
    private int rows;
    private long mostBytes;

    private Writer(IntConsumer listener) {
      this.listener = listener;
    }

    /** Adds a batch in which every row is selected. */
    public void add(Batch batch, Vector[] keys, Workspace workspace) {
      byte[] assigned = workspace.bytes(batch.size());
      OutOfLine.run(() -> assign(keys, batch.size(), assigned, 0, workspace));
      int[] sorted = workspace.ints(batch.size());
      starts.add(OutOfLine.get(() -> sort(assigned, batch.size(), sorted)));
      long bytes = (long) Integer.BYTES * COUNT * starts.size();
      for (int column = 0; column < batch.columnCount(); column++) {
        Vector values = batch.column(column);
        if (column == waiting.size()) {
          waiting.add(new ColumnBuilder(values.type(), 0));
        }
        ColumnBuilder builder = waiting.get(column);
        OutOfLine.run(() -> builder.append(values, sorted, 0, batch.size()));
        bytes += builder.usedBytes();
      }
      rows += batch.size();
      // A builder that grows may double.
      mostBytes = Math.max(mostBytes, 2 * bytes);
      if ((!room.hold(mostBytes) && 3 * bytes > mostBytes) || rows >= COUNT / 2 * batchRows) {
        store(bytes);
      }
    }

    /** Stores the buffered rows, and frees their buffers. */
    public void flush() {
      store(waiting.stream().mapToLong(ColumnBuilder::usedBytes).sum());
      waiting.clear();
      mostBytes = 0;
      room.hold(0);
    }

    private void store(long bytes) {
      List<Vector> columns = waiting.stream().map(ColumnBuilder::build).toList();
      long shared = 0;
      for (Vector column : columns) {
        DictionaryColumn coded = DictionaryColumn.of(column);
        shared += coded == null ? 0 : Vectors.retainedBytes(coded.entries());
      }
      int[] picked = new int[Math.min(rows, batchRows)];
      for (int partition = 0; partition < COUNT; partition++) {
        int count = 0;
        int first = 0;
        for (int[] batch : starts) {
          for (int row = first + batch[partition]; row < first + batch[partition + 1]; row++) {
            picked[count++] = row;
            if (count == picked.length) {
              store(partition, columns, picked, count, bytes, shared);
              count = 0;
            }
          }
          first += batch[COUNT];
        }
        if (count > 0) {
          store(partition, columns, picked, count, bytes, shared);
        }
      }
      waiting.forEach(ColumnBuilder::clear);
      starts.clear();
      rows = 0;
    }

    /** Takes the bytes of all waiting rows, and those of their dictionaries. */
    private void store(
        int partition, List<Vector> columns, int[] picked, int count, long bytes, long shared) {
      packing.reset();
      // Only rows that stay in memory keep their dictionaries, so that is settled before packing.
      long expected = Math.ceilDiv((bytes / 2 + shared) * count, rows);
      boolean mayStay = memory.tryAdd(expected);
      PackedRows packed = new PackedRows(columns, picked, count, mayStay, packing);
      long held = mayStay ? packed.retainedBytes() + Math.ceilDiv(shared * count, rows) : 0;
      if (mayStay) {
        memory.add(held - expected);
      } else {
        packed.spill(file);
      }
      List<Chunk> stored = chunks.get(partition);
      synchronized (stored) {
        stored.add(new Chunk(packed, Math.ceilDiv(bytes * count, rows), held));
      }
      rowCounts.addAndGet(partition, count);
      listener.accept(partition);
    }
  }
}
