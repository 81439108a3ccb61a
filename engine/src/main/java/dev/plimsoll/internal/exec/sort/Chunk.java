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
  private final int rows;
  private final AtomicInteger liveRows;
  private List<Vector> columns;
  private SpillFile.@Nullable Block block;
  private @Nullable SpillFile file;

  /** Takes over vectors that a builder made, or spills them if there is no room. */
  Chunk(RowStore store, int rows, List<Vector> vectors) {
    this.store = store;
    this.rows = rows;
    this.liveRows = new AtomicInteger(rows);
    this.columns = vectors;
    long bytes = 0;
    for (Vector vector : vectors) {
      bytes += Vectors.retainedBytes(vector);
    }
    if (!store.tryHold(this, bytes)) {
      spill();
    }
  }

  /** Moves the rows to disk. Nobody may be reading them. */
  void spill() {
    file = store.joinFile();
    block = file.writeDense(rows, columns);
    columns = List.of();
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
  void release(int count) {
    if (liveRows.addAndGet(-count) == 0) {
      columns = List.of();
      store.release(this, file);
    }
  }
}
