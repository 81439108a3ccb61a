package dev.plimsoll.internal.exec.sort;

import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import java.util.List;

/**
 * One thread's current bucket, loaded and sorted. Its columns are gathered only when they are read.
 */
final class SortedBucket implements OrderedRows {
  private final RowLoader loader;
  private final RowSorter sorter;
  private final Workspace wholeColumns;
  private Rows rows = new Rows();
  private int[] order = {};
  private int size;

  public SortedBucket(RowStore store, List<Term> terms) {
    this.loader = new RowLoader(store);
    this.sorter = new RowSorter(terms);
    this.wholeColumns = store.execution().newWorkspace();
  }

  /** Moves to other rows. This takes back every vector of those before. */
  public void sort(Rows next) {
    rows = next;
    size = loader.load(next);
    order = sorter.sort(size, loader::column);
    wholeColumns.reset();
  }

  /** Puts a copy of the sorted rows in a store. */
  Rows keepIn(RowStore store) {
    return store.keep(loader::column, order, size);
  }

  /** Frees the room of the present rows, which will not be read again. */
  public void release() {
    rows.release();
    loader.idle();
  }

  @Override
  public Vector read(int column, int from, int count, Workspace workspace) {
    int[] picked = workspace.ints(count);
    System.arraycopy(order, from, picked, 0, count);
    return Vectors.gather(loader.column(column), picked, count, workspace);
  }

  @Override
  public Vector whole(int column) {
    return Vectors.gather(loader.column(column), order, size, wholeColumns);
  }

  @Override
  public int size() {
    return size;
  }
}
