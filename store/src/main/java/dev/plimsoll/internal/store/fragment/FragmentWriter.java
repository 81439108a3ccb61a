package dev.plimsoll.internal.store.fragment;

import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.Span;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.formats.GrowableBytes;
import dev.plimsoll.internal.store.block.ColumnEncoder;
import dev.plimsoll.internal.store.block.DictionaryBudget;
import dev.plimsoll.internal.store.codec.BlockOutput;
import dev.plimsoll.internal.store.codec.Codec;
import dev.plimsoll.internal.store.file.ChecksumStream;
import dev.plimsoll.internal.store.file.StoredFile;
import dev.plimsoll.internal.store.log.FragmentEntry;
import dev.plimsoll.internal.store.log.StoredColumn;
import dev.plimsoll.kernels.Kernels;
import dev.plimsoll.kernels.LaneFormat;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes one fragment, a block at a time. */
final class FragmentWriter {
  private static final long MAX_BLOCK_BYTES = 8 << 20;

  /** Strings and lists end a block at this size. Encoding them takes several copies. */
  static final long FULL_BLOCK_BYTES =
      Math.clamp(
          Runtime.getRuntime().maxMemory() / 32 / Runtime.getRuntime().availableProcessors(),
          1 << 20,
          MAX_BLOCK_BYTES);

  private static final int MIN_BLOCK_ROWS = 512;
  private static final long MAX_FILE_BYTES = 128 << 20;

  /** Bounds the outline, which is in memory, however well the blocks compress. */
  private static final int MAX_CHUNKS = 1 << 17;

  /** Blocks wait until they take this much, and then go to the file column by column. */
  private static final int STRIPE_BYTES = 4 << 20;

  /** What one writer may spend on dictionaries and token tables, over all columns. */
  private static final long DICTIONARY_BYTES =
      Math.min(
          96 << 20,
          Runtime.getRuntime().maxMemory() / 8 / Runtime.getRuntime().availableProcessors());

  /** About the most that a writer holds. */
  static final long BUFFER_BYTES = 2 * FULL_BLOCK_BYTES + STRIPE_BYTES + DICTIONARY_BYTES;

  private final ChecksumStream stream;
  private final List<ColumnChunks> columns = new ArrayList<>();
  private final Workspace workspace = new Workspace(Kernels.best());
  private final BlockOutput scratch = new BlockOutput();
  private final List<Integer> blockSizes = new ArrayList<>();
  private final int blockRows;
  private int rowsInBlock;
  private int rows;
  private long position;
  private long waitingBytes;

  FragmentWriter(List<StoredColumn> stored, @Nullable Codec forced, ChecksumStream stream) {
    this.stream = stream;
    this.blockRows = blockRows(stored);
    long leaves = stored.stream().mapToLong(column -> ColumnEncoder.leaves(column.type())).sum();
    DictionaryBudget budget = new DictionaryBudget(DICTIONARY_BYTES, leaves);
    for (StoredColumn column : stored) {
      columns.add(new ColumnChunks(column, forced, budget, this::write));
    }
  }

  /**
   * Returns the rows in a block: fewer if rows are wide, to bound the memory that writing takes.
   */
  static int blockRows(List<StoredColumn> columns) {
    long rowBytes = 0;
    for (StoredColumn column : columns) {
      rowBytes += Fragment.Column.rawBytes(column.type());
    }
    return Math.clamp(
        Long.highestOneBit(MAX_BLOCK_BYTES / Math.max(1, rowBytes)),
        MIN_BLOCK_ROWS,
        Fragment.BLOCK_ROWS);
  }

  /** Appends rows up to the end of the block, and returns how many. */
  int append(List<Vector> vectors, int from, int count) {
    if (isBlockFull()) {
      endBlock(false);
    }
    int taken = Math.min(count, Math.min(blockRows - rowsInBlock, Fragment.MAX_ROWS - rows));
    for (int column = 0; column < columns.size(); column++) {
      workspace.reset();
      columns.get(column).append(vectors.get(column), from, taken, workspace);
    }
    rowsInBlock += taken;
    rows += taken;
    return taken;
  }

  private boolean isBlockFull() {
    long bytes = 0;
    for (ColumnChunks column : columns) {
      bytes += column.blockBytes();
    }
    // Fixed-width values alone never cut a block short.
    return rowsInBlock == blockRows
        || bytes >= FULL_BLOCK_BYTES + (long) Long.BYTES * rowsInBlock * columns.size();
  }

  /** Returns whether the block at hand is complete, and must be the last. */
  boolean isFull() {
    return (rows > Fragment.MAX_ROWS - Fragment.BLOCK_ROWS
            || position + waitingBytes >= MAX_FILE_BYTES
            || (long) blockSizes.size() * columns.size() >= MAX_CHUNKS)
        && (isBlockFull() || rows == Fragment.MAX_ROWS);
  }

  private void endBlock(boolean last) {
    blockSizes.add(rowsInBlock);
    rowsInBlock = 0;
    for (ColumnChunks column : columns) {
      waitingBytes += column.endBlock(last, scratch);
    }
    if (waitingBytes >= STRIPE_BYTES) {
      columns.forEach(ColumnChunks::flush);
      waitingBytes = 0;
    }
  }

  private long write(byte[] chunk) {
    long place = Span.of(Math.toIntExact(position / Long.BYTES), chunk.length);
    byte[] padding = new byte[-chunk.length & (Long.BYTES - 1)];
    try {
      stream.write(chunk);
      stream.write(padding);
    } catch (IOException e) {
      throw PlimsollException.io("write", stream.location(), e);
    }
    position += chunk.length + padding.length;
    return place;
  }

  FragmentEntry finish() {
    endBlock(true);
    BlockOutput outline = new BlockOutput();
    outline.putUnsigned(blockSizes.size());
    blockSizes.forEach(outline::putUnsigned);
    outline.putUnsigned(columns.size());
    columns.forEach(column -> column.finish(outline));
    outline.put(LaneFormat.INT64, position);
    try {
      stream.write(outline.array(), 0, outline.size());
      stream.write(stream.startTrailer());
      return new FragmentEntry(summarized(stream.finish()), rows, null, Map.of());
    } catch (IOException e) {
      throw PlimsollException.io("write", stream.location(), e);
    }
  }

  private StoredFile summarized(StoredFile file) {
    if (file.embedded() != null) {
      return file;
    }
    GrowableBytes zones = new GrowableBytes();
    columns.stream().limit(FragmentSummary.MAX_COLUMNS).forEach(column -> column.summarize(zones));
    return file.withSummary(new StoredFile.Summary(position, blockSizes.size(), zones.toArray()));
  }
}
