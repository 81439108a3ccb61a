package dev.plimsoll.internal.exec.spill;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.exec.Execution;
import dev.plimsoll.internal.exec.Settings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A temporary file to which threads append batches, and from which they read them back bit for bit.
 *
 * <p>It is private to the user and leaves nothing behind, even if the process is killed. The
 * execution closes it at the latest.
 */
public final class SpillFile {
  /** The handle of one written batch. */
  public static final class Block {
    private final int rows;
    private final List<SpilledVector> columns;
    private final TemporaryFile file;

    private Block(TemporaryFile file, int rows, List<SpilledVector> columns) {
      this.file = file;
      this.rows = rows;
      this.columns = columns;
    }
  }

  private static final int MAX_FILES = 16;

  /** A file system lets one thread at a time write to a file, so there are several. */
  private final TemporaryFile[] files;

  private SpillFile(Settings settings) {
    files = new TemporaryFile[Math.min(MAX_FILES, settings.threads())];
    Arrays.setAll(files, _ -> new TemporaryFile(settings.tempDirectory()));
  }

  /** Returns a file that the execution owns. It costs nothing until it is written to. */
  public static SpillFile create(Execution execution) {
    SpillFile file = new SpillFile(execution.settings());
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
    return writeDense(rows, columns.stream().map(DenseVectors::of).toList());
  }

  /** Appends vectors that are known to be {@link DenseVectors}, which spares a copy. */
  public Block writeDense(int rows, List<Vector> columns) {
    long bytes = columns.stream().mapToLong(SpilledVector::length).sum();
    TemporaryFile file = idleFile();
    TemporaryFile.Writer out = file.append(bytes);
    List<SpilledVector> stored = new ArrayList<>(columns.size());
    columns.forEach(column -> stored.add(SpilledVector.write(column, out)));
    out.finish();
    return new Block(file, rows, stored);
  }

  private TemporaryFile idleFile() {
    TemporaryFile best = files[0];
    for (TemporaryFile file : files) {
      best = file.writers() < best.writers() ? file : best;
    }
    return best;
  }

  /** Reads a block into a batch that borrows nothing. */
  public Batch read(Block block) {
    return new Batch(
        block.rows,
        block.columns.stream()
            .map(column -> column.read(block.file, 0, block.rows, Workspace.unpooled()))
            .toList());
  }

  /** Reads a run of rows of one column. */
  public Vector read(Block block, int column, int from, int count, Workspace workspace) {
    return block.columns.get(column).read(block.file, from, count, workspace);
  }

  /** Deletes the files. No block may be read afterwards. */
  public void close() {
    for (TemporaryFile file : files) {
      file.close();
    }
  }
}
