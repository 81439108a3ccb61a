package dev.plimsoll.internal.exec.hash;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.exec.Execution;
import dev.plimsoll.kernels.Masks;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows that have a given key, among fixed rows. Threads build it together, and the rows
 * of one key form a chain.
 */
public final class RowIndex {
  private static final int SLICES_PER_TASK = 16;
  private static final int SLICE_ROWS = Batch.DEFAULT_ROWS;

  private final Vector[] keys;
  private final KeyCoder coder;
  private final CodeTable table;
  private final @Nullable CodeFilter filter;
  private final int[] next;

  /** In the rare case that two keys share a hash, the index is of their ids in this table. */
  private final @Nullable KeyTable ids;

  private volatile boolean repeats;
  private volatile boolean collides;

  private RowIndex(Vector[] keys, int rows, @Nullable KeyTable ids) {
    this.keys = keys;
    this.ids = ids;
    coder = KeyCoder.forKeys(keys).covering(keys, rows);
    table = new CodeTable(rows, coder.codeLimit());
    filter = table.isDirect() ? null : new CodeFilter(rows, coder.codeLimit());
    next = new int[rows];
  }

  /** Indexes the rows of the mask {@code wanted}, by one or more keys. */
  public static RowIndex of(Vector[] keys, long[] wanted, Execution execution) {
    int rows = keys[0].size();
    RowIndex index = new RowIndex(keys, rows, null);
    index.build(wanted, execution);
    if (index.collides) {
      KeyTable ids = new KeyTable(Arrays.stream(keys).map(Vector::type).toList());
      Workspace workspace = Workspace.unpooled();
      index =
          new RowIndex(
              new Vector[] {KeyRows.lanesOf(ids.insert(keys, rows, workspace), rows, workspace)},
              rows,
              ids);
      index.build(wanted, execution);
    }
    return index;
  }

  /** Goes backwards, so that on one thread each chain is in row order. */
  private void build(long[] wanted, Execution execution) {
    int slices = Math.ceilDiv(next.length, SLICE_ROWS);
    Workspace[] workspaces = new Workspace[execution.workers().threads()];
    execution
        .workers()
        .forEach(
            Math.ceilDiv(slices, SLICES_PER_TASK),
            (worker, task) -> {
              if (workspaces[worker] == null) {
                workspaces[worker] = execution.newWorkspace();
              }
              int end = slices - task * SLICES_PER_TASK;
              for (int slice = end - 1; slice >= Math.max(0, end - SLICES_PER_TASK); slice--) {
                link(slice * SLICE_ROWS, wanted, workspaces[worker]);
              }
            });
  }

  private void link(int first, long[] wanted, Workspace workspace) {
    workspace.reset();
    int count = Math.min(SLICE_ROWS, next.length - first);
    Vector[] slice = KeyRows.slice(keys, first, count, workspace);
    long[] codes = coder.encode(slice, count, workspace);
    int[] followers = workspace.ints(count);
    table.findAtHome(codes, count, followers); // Brings the slots into the cache.
    int signs = -1;
    for (int i = count - 1; i >= 0; i--) {
      followers[i] = Masks.get(wanted, first + i) ? table.replace(codes[i], first + i) : -1;
      signs &= followers[i];
    }
    for (int i = 0; filter != null && i < count; i++) {
      filter.add(codes[i]);
    }
    System.arraycopy(followers, 0, next, first, count);
    if (signs >= 0) {
      repeats = true;
      if (!coder.isExact()
          && !Masks.isEmpty(KeyRows.mismatches(slice, keys, followers, count, workspace), count)) {
        collides = true;
      }
    }
  }

  /** Returns whether some key has several rows. */
  public boolean repeats() {
    return repeats;
  }

  /** Returns, for each row, the next one of its chain or -1. Callers do not write to it. */
  public int[] chains() {
    return next;
  }

  /** Returns a reader for one thread. */
  public Reader newReader() {
    return new Reader();
  }

  /** Looks up keys, and learns whether the filter is worth asking first. */
  public final class Reader {
    /** After a batch that the filter mostly let through, this many go without it. */
    private static final int UNFILTERED_BATCHES = 15;

    private int unfiltered;

    private Reader() {}

    /**
     * Looks up the selected rows. Writes those that have a chain to {@code rows} and the start of
     * each chain to {@code heads}, and returns how many there are.
     */
    public int find(
        Vector[] wanted, int size, long[] selection, int[] rows, int[] heads, Workspace workspace) {
      int count = Masks.count(selection, size);
      boolean dense = count == size;
      int[] selected = dense ? rows : workspace.ints(size);
      if (!dense) {
        Masks.toRows(selection, size, selected);
      }
      Vector[] picked = dense ? wanted : KeyRows.gather(wanted, selected, count, workspace);
      if (ids != null) {
        picked =
            new Vector[] {KeyRows.lanesOf(ids.lookup(picked, count, workspace), count, workspace)};
      }
      int found = findCodes(coder.encode(picked, count, workspace), count, rows, heads, workspace);
      if (!coder.isExact()) {
        found = dropCollisions(picked, rows, heads, found, workspace);
      }
      for (int i = 0; !dense && i < found; i++) {
        rows[i] = selected[rows[i]];
      }
      return found;
    }

    private int findCodes(long[] codes, int count, int[] rows, int[] heads, Workspace workspace) {
      if (filter == null || unfiltered > 0) {
        unfiltered = Math.max(0, unfiltered - 1);
        table.find(codes, count, heads);
        for (int i = 0; i < count; i++) {
          rows[i] = i;
        }
        return dropMisses(rows, heads, count);
      }
      int passed = filter.select(codes, count, rows);
      unfiltered = passed > count - count / 8 ? UNFILTERED_BATCHES : 0;
      table.find(Vectors.gather(codes, rows, passed, workspace), passed, heads);
      return dropMisses(rows, heads, passed);
    }

    private int dropCollisions(
        Vector[] wanted, int[] rows, int[] heads, int count, Workspace workspace) {
      long[] wrong =
          KeyRows.mismatches(
              KeyRows.gather(wanted, rows, count, workspace), keys, heads, count, workspace);
      for (int i = Masks.next(wrong, 0, count); i >= 0; i = Masks.next(wrong, i + 1, count)) {
        heads[i] = -1;
      }
      return dropMisses(rows, heads, count);
    }

    private static int dropMisses(int[] rows, int[] heads, int count) {
      if (!KeyRows.anyNegative(heads, count)) {
        return count;
      }
      int kept = 0;
      for (int i = 0; i < count; i++) {
        int head = heads[i];
        rows[kept] = rows[i];
        heads[kept] = head;
        kept += ~head >>> 31;
      }
      return kept;
    }
  }
}
