package dev.plimsoll.internal.exec.sort;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.exec.spill.SpillFile;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Up to about a hundred thousand rows of a {@link RowStore}, in memory or in its spill file. */
final class Chunk {
  private final RowStore store;
  private final AtomicInteger liveRows;
  private final long heldBytes;
  private final SpillFile.@Nullable Block block;
  private final @Nullable SpillFile file;
  private List<Vector> columns;

  /** Takes over vectors that a builder made, or spills them if there is no room. */
  Chunk(RowStore store, int rows, List<Vector> vectors) {
    this.store = store;
    this.liveRows = new AtomicInteger(rows);
    long bytes = 0;
    for (Vector vector : vectors) {
      bytes += Vectors.retainedBytes(vector);
    }
    boolean fits = store.tryHold(bytes);
    this.heldBytes = fits ? bytes : 0;
    this.columns = fits ? vectors : List.of();
    this.file = fits ? null : store.joinFile();
    this.block = file == null ? null : file.writeDense(rows, vectors);
  }

  boolean isSpilled() {
    return file != null;
  }

  Vector read(int column, int from, int count, Workspace workspace) {
    return file == null
        ? Vectors.slice(columns.get(column), from, count, workspace)
        : file.read(requireNonNull(block), column, from, count, workspace);
  }

  /** Appends a run of rows, which pass through the workspace if they were spilled. */
  void appendTo(VectorBuilder out, int column, int from, int count, Workspace workspace) {
    if (file == null) {
      out.appendRange(columns.get(column), from, count);
    } else {
      workspace.reset();
      out.appendRange(read(column, from, count, workspace), 0, count);
    }
  }

  /** Says that this many rows will not be read again. The room is freed with the last. */
  void release(int rows) {
    if (liveRows.addAndGet(-rows) == 0) {
      columns = List.of();
      store.release(heldBytes, file);
    }
  }
}
