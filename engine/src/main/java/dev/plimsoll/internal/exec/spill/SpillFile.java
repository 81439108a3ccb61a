package dev.plimsoll.internal.exec.spill;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.exec.Execution;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A temporary file to which threads append batches, and from which they read them back bit for bit.
 *
 * <p>The file is made at the first write, readable only by the user. It loses its name as soon as
 * it is open, so the system takes it back however the process ends. The execution closes it at the
 * latest.
 */
public final class SpillFile {
  /** The JDK keeps, for each thread, a native buffer as large as its largest transfer. */
  private static final int TRANSFER_BYTES = 1 << 18;

  private static final int MAX_COLUMN_BYTES = Integer.MAX_VALUE - 64;

  /** The handle of one written batch. */
  public static final class Block {
    private final int rows;
    private final DataType[] types;

    /** Where each column starts in the file, and where the last one ends. */
    private final long[] positions;

    private Block(int rows, DataType[] types, long[] positions) {
      this.rows = rows;
      this.types = types;
      this.positions = positions;
    }

    public int rows() {
      return rows;
    }

    /** Returns the size in the file, which is about the size in memory. */
    public long bytes() {
      return positions[types.length] - positions[0];
    }
  }

  private final Path directory;
  private final AtomicLong end = new AtomicLong();
  private final Queue<ByteBuffer> spareBuffers = new ConcurrentLinkedQueue<>();
  private volatile @Nullable FileChannel channel;
  private boolean closed;

  private SpillFile(Path directory) {
    this.directory = directory;
  }

  /** Returns a file that the execution owns. It costs nothing until it is written to. */
  public static SpillFile create(Execution execution) {
    SpillFile file = new SpillFile(execution.settings().tempDirectory());
    execution.own(file::close);
    return file;
  }

  /** Appends the selected rows of a batch. */
  public Block write(Batch batch) {
    Batch selected = batch.compact(Workspace.unpooled());
    return write(selected.size(), selected.columns());
  }

  /** Appends vectors that each have {@code rows} rows. */
  public Block write(int rows, List<? extends Vector> columns) {
    Vector[] dense = new Vector[columns.size()];
    DataType[] types = new DataType[dense.length];
    long[] positions = new long[dense.length + 1];
    for (int column = 0; column < dense.length; column++) {
      dense[column] = VectorCodec.dense(columns.get(column));
      types[column] = dense[column].type();
      positions[column + 1] = positions[column] + VectorCodec.length(dense[column]);
    }
    long start = end.getAndAdd(positions[dense.length]);
    for (int column = 0; column <= dense.length; column++) {
      positions[column] += start;
    }
    for (int column = 0; column < dense.length; column++) {
      ByteBuffer buffer = borrow(positions[column + 1] - positions[column]);
      VectorCodec.encode(dense[column], buffer);
      transfer(buffer, positions[column], true);
      spareBuffers.add(buffer);
    }
    return new Block(rows, types, positions);
  }

  /** Reads a block into a batch that borrows nothing. */
  public Batch read(Block block) {
    return new Batch(block.rows, read(block, Workspace.unpooled()).columns());
  }

  /** Returns a block as a batch that reads each column into the workspace when it is asked for. */
  public Batch read(Block block, Workspace workspace) {
    return new Batch(
        block.rows,
        workspace.mask(block.rows, true),
        block.types.length,
        (column, _) -> {
          ByteBuffer buffer = borrow(block.positions[column + 1] - block.positions[column]);
          transfer(buffer, block.positions[column], false);
          Vector vector = VectorCodec.decode(block.types[column], block.rows, buffer, workspace);
          spareBuffers.add(buffer);
          return vector;
        });
  }

  /** Returns the bytes written so far. */
  public long bytes() {
    return end.get();
  }

  /** Gives the space back. No block may be read afterwards. */
  public synchronized void close() {
    closed = true;
    spareBuffers.clear();
    FileChannel open = channel;
    if (open != null) {
      try {
        open.close();
      } catch (IOException failure) {
        throw PlimsollException.io("close a temporary file in", directory, failure);
      }
    }
  }

  private ByteBuffer borrow(long length) {
    if (length > MAX_COLUMN_BYTES) {
      throw new PlimsollException(
          ErrorCode.LIMIT_EXCEEDED,
          "One batch of a column is too large to spill: the limit is 2 GB");
    }
    ByteBuffer spare = spareBuffers.poll();
    if (spare == null || spare.capacity() < length) {
      spare = ByteBuffer.allocate((int) length).order(ByteOrder.nativeOrder());
    }
    return spare.clear().limit((int) length);
  }

  /** Moves the whole buffer, and leaves it ready to be read from its start. */
  private void transfer(ByteBuffer buffer, long position, boolean writing) {
    int length = buffer.limit();
    try {
      FileChannel file = channel;
      file = file == null ? open() : file;
      for (int done = 0; done < length; ) {
        ByteBuffer piece = buffer.slice(done, Math.min(TRANSFER_BYTES, length - done));
        int moved =
            writing ? file.write(piece, position + done) : file.read(piece, position + done);
        if (moved < 0) {
          throw new EOFException("the file ends early");
        }
        done += moved;
      }
      buffer.rewind();
    } catch (ClosedChannelException failure) {
      throw new PlimsollException(ErrorCode.CANCELLED, "The query was cancelled", failure);
    } catch (IOException failure) {
      throw PlimsollException.io(
          writing ? "spill rows past the memory limit to" : "read spilled rows back from",
          directory,
          failure);
    }
  }

  private synchronized FileChannel open() throws IOException {
    if (closed) {
      throw new ClosedChannelException();
    }
    FileChannel file = channel;
    if (file == null) {
      Path path = Files.createTempFile(directory, "plimsoll-", ".spill");
      try {
        file = FileChannel.open(path, READ, WRITE, DELETE_ON_CLOSE);
      } catch (IOException failure) {
        Files.deleteIfExists(path);
        throw failure;
      }
      channel = file;
    }
    return file;
  }
}
