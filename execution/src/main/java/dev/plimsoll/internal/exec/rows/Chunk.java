package dev.plimsoll.internal.exec.rows;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.exec.spill.SpillFile;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Up to a few hundred thousand rows of a {@link RowStore}, in memory or in its spill file. */
public final class Chunk {

  private final RowStore store;
  private final int rows;
  private final AtomicInteger liveRows;
  private final @Nullable PackedColumn[] packings;

  /** The columns, with an empty vector for each that is packed, and then the packed words. */
  private List<Vector> columns;

  private SpillFile.@Nullable Block block;
  private @Nullable SpillFile file;

  /** Takes ownership of a builder's vectors, or packs or spills them if memory is short. */
  public Chunk(RowStore store, int rows, List<Vector> vectors) {
    this.store = store;
    this.rows = rows;
    this.liveRows = new AtomicInteger(rows);
    this.packings = new PackedColumn[vectors.size()];
    this.columns = store.allocator().isFillingUp() ? pack(vectors, rows, packings) : vectors;
    if (!store.allocator().tryHold(this, Vectors.footprint(columns))) {
      spill();
    }
  }

  private static List<Vector> pack(
      List<Vector> vectors, int rows, @Nullable PackedColumn[] packings) {
    int size = 0;
    for (int column = 0; column < packings.length; column++) {
      PackedColumn packing = PackedColumn.of(vectors.get(column), size);
      packings[column] = packing;
      size = packing == null ? size : packing.wordsUpTo(rows);
    }
    long[] words = new long[size];
    List<Vector> kept = new ArrayList<>(vectors);
    for (int column = 0; column < packings.length; column++) {
      PackedColumn packing = packings[column];
      if (packing != null) {
        packing.pack(((FixedWidthVector) vectors.get(column)).longs(), rows, words);
        kept.set(column, new VectorBuilder(DataType.BIGINT).build());
      }
    }
    kept.add(new FixedWidthVector(DataType.BIGINT, size, null, words));
    return kept;
  }

  /** Moves the rows to disk. Nobody may be reading them. */
  void spill() {
    file = store.allocator().joinFile();
    block = file.writeDense(rows, columns);
    columns = List.of();
  }

  /** Returns whether the vector that was given for a column is still in use. */
  public boolean holdsOnTo(int column) {
    return file == null && packings[column] == null;
  }

  public Vector read(int column, int from, int count, Workspace workspace) {
    PackedColumn packing = packings[column];
    if (packing == null) {
      return file == null
          ? Vectors.slice(columns.get(column), from, count, workspace)
          : file.read(requireNonNull(block), column, from, count, workspace);
    }
    int first = packing.wordOf(from);
    Vector words =
        file == null
            ? columns.getLast()
            : file.read(
                requireNonNull(block),
                packings.length,
                first,
                packing.wordsUpTo(from + count) - first,
                workspace);
    return new FixedWidthVector(
        store.types().get(column),
        count,
        null,
        packing.unpack(
            ((FixedWidthVector) words).longs(),
            file == null ? first : 0,
            from,
            count,
            workspace.longs(count)));
  }

  /** Appends a run of rows, which pass through the workspace if they were packed or spilled. */
  void appendTo(VectorBuilder out, int column, int from, int count, Workspace workspace) {
    if (holdsOnTo(column)) {
      out.appendRange(columns.get(column), from, count);
    } else {
      workspace.reset();
      out.appendRange(read(column, from, count, workspace), 0, count);
    }
  }

  /** Marks this many rows as consumed. The chunk is freed with the last. */
  void release(int count) {
    if (liveRows.addAndGet(-count) == 0) {
      columns = List.of();
      store.allocator().release(this, file);
    }
  }
}
