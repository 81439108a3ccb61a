package dev.plimsoll.internal.exec.rows;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.exec.Execution;
import dev.plimsoll.internal.exec.Settings;
import dev.plimsoll.internal.exec.parallel.ReorderedMorsels;
import dev.plimsoll.internal.memory.MemoryPool;
import dev.plimsoll.internal.scan.Morsels;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;

/**
 * Holds the rows of one operator in chunks: in memory as far as the budget allows, and the rest on
 * disk.
 */
public final class RowStore {
  /** The scratch memory that sorting takes for each row: a key word, a row number and two tags. */
  public static final int SORT_BYTES_PER_ROW = 28;

  private static final long MAX_THREAD_BYTES = 64L << 20;
  private static final long MIN_THREAD_BYTES_PER_BATCH_ROW = 1024;
  private static final int BATCHES_PER_CHUNK = 64;

  /**
   * Leaves room for an array's header and a few rows more, so that it fills whole regions of the
   * heap.
   */
  private static final int HEADER_ROWS = 8;

  private final Execution execution;
  private final List<DataType> types;
  private final ChunkAllocator allocator;

  public RowStore(List<DataType> types, Execution execution) {
    this(types, execution, new ChunkAllocator(execution));
  }

  private RowStore(List<DataType> types, Execution execution, ChunkAllocator allocator) {
    this.execution = execution;
    this.types = types;
    this.allocator = allocator;
  }

  public Execution execution() {
    return execution;
  }

  public List<DataType> types() {
    return types;
  }

  /**
   * Returns how much one thread may load at a time. However low the limit is, that is enough to
   * make progress.
   */
  public long threadBytes() {
    Settings settings = execution.settings();
    long share = execution.memory().limit() / (8L * execution.workers().threads());
    long least =
        Math.min(
            MIN_THREAD_BYTES_PER_BATCH_ROW * settings.batchRows(),
            MemoryPool.PROCESS.capacity() / (16L * execution.workers().threads()));
    return Math.min(MAX_THREAD_BYTES, Math.max(share, least));
  }

  /** Returns the most rows in a chunk: one column of them fits in a core's cache. */
  public int chunkRows() {
    long byCache =
        (long) BATCHES_PER_CHUNK * Math.min(execution.settings().batchRows(), Batch.DEFAULT_ROWS)
            - HEADER_ROWS;
    return Math.clamp(threadBytes() / (8L * types.size() + SORT_BYTES_PER_ROW), 1, (int) byCache);
  }

  /**
   * Reads all morsels, whose batches have this store's types, and returns their rows in order. For
   * {@link ReorderedMorsels} that is the order of their input.
   */
  public RowSequence collect(Morsels morsels) {
    return collect(morsels, UnaryOperator.identity());
  }

  /** Like {@link #collect(Morsels)}, with each batch first adapted, on any thread. */
  public RowSequence collect(Morsels morsels, UnaryOperator<Batch> adapt) {
    IntUnaryOperator numbers =
        morsels instanceof ReorderedMorsels reordered
            ? reordered::numberInRowOrder
            : IntUnaryOperator.identity();
    return ChunkWriter.finish(
        execution.workers().drain(morsels, () -> new ChunkWriter(this, adapt, numbers)),
        execution.workers());
  }

  /** Keeps a copy of the rows {@code order[0]} to {@code order[count - 1]} as one chunk. */
  public RowSequence keep(IntFunction<Vector> columns, int[] order, int count) {
    List<Vector> vectors = new ArrayList<>(types.size());
    for (int column = 0; column < types.size(); column++) {
      vectors.add(
          new VectorBuilder(types.get(column), count)
              .appendRows(columns.apply(column), order, 0, count)
              .build());
    }
    RowSequence rows = new RowSequence();
    rows.add(ChunkSlice.of(new Chunk(this, count, vectors), vectors, 0, count));
    return rows;
  }

  /**
   * Returns a store with the same allocator, which reads and writes only the first columns of these
   * rows.
   */
  public RowStore firstColumns(int count) {
    return new RowStore(types.subList(0, count), execution, allocator);
  }

  /** See {@link ChunkAllocator#makeRoom}. */
  public void makeRoom() {
    allocator.makeRoom();
  }

  public ChunkAllocator allocator() {
    return allocator;
  }
}
