package dev.plimsoll.internal.exec.group;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.exec.Execution;
import dev.plimsoll.internal.exec.Settings;
import dev.plimsoll.internal.exec.hash.BatchKeys;
import dev.plimsoll.internal.exec.hash.GroupHashTable;
import dev.plimsoll.internal.exec.hash.KeyHashing;
import dev.plimsoll.internal.function.aggregate.SpillContext;
import dev.plimsoll.internal.scan.Morsels;
import dev.plimsoll.internal.scan.RangeMorsels;
import dev.plimsoll.internal.scan.Workers;
import dev.plimsoll.kernels.Masks;
import dev.plimsoll.kernels.internal.OutOfLine;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A hash table of groups with their aggregate states, in memory, for one thread. */
final class AggregationTable {
  /**
   * With few groups, consecutive updates stall on the same state. Splitting the batch by group lets
   * each aggregate run over contiguous rows, which pays if several share the split.
   */
  private static final int FEW_GROUPS = 8;

  private static final int MANY_CALLS = 4;
  private static final int LONG_RUN_ROWS = 128;

  /**
   * Runs of one key that are this long on average are added one by one, without looking up each
   * row.
   */
  private static final int MEAN_RUN_ROWS = 256;

  private final GroupSpec spec;

  /** Null without keys: then there is always exactly one group. */
  private final @Nullable GroupHashTable table;

  private final @Nullable BatchKeys batchKeys;
  private final AggregateStates aggregates;

  /** Reused from group to group of a batch, so that its arrays stay in the cache. */
  private @Nullable Workspace groupSpace;

  AggregationTable(GroupSpec spec, int expectedGroups) {
    this.spec = spec;
    table = spec.keys().isEmpty() ? null : new GroupHashTable(spec.keyTypes(), expectedGroups);
    batchKeys = table == null ? null : new BatchKeys(table, spec.keys());
    aggregates = new AggregateStates(spec.calls());
    aggregates.ensureGroups(Math.max(size(), expectedGroups));
  }

  GroupHashTable.Hint hint() {
    return requireNonNull(table).hint();
  }

  void follow(GroupHashTable.Hint hint) {
    requireNonNull(table).follow(hint);
  }

  int size() {
    return table == null ? 1 : table.size();
  }

  /** See {@link Accumulator#isHolistic}. */
  boolean isHolistic() {
    return aggregates.isHolistic();
  }

  Vector[] keys() {
    return table == null ? new Vector[0] : table.keys();
  }

  long retainedBytes() {
    return (table == null ? 0 : table.retainedBytes())
        + aggregates.retainedBytes()
        + (batchKeys == null ? 0 : batchKeys.retainedBytes());
  }

  /** Adds the selected rows, of which there is at least one. */
  void add(Batch batch, Workspace workspace) {
    if (batchKeys == null) {
      accumulate(batch, null, 0, workspace);
      return;
    }
    int[] starts = batchKeys.runs(batch, batch.size() / MEAN_RUN_ROWS);
    if (starts != null) {
      accumulateEachRun(batchKeys, batch, starts, workspace);
      return;
    }
    int[] ids = batchKeys.insert(batch, workspace);
    if (isWorthSplitting(batch)) {
      accumulateEachGroup(batch, ids, workspace);
    } else {
      accumulate(batch, ids, 0, workspace);
    }
  }

  private void accumulateEachRun(BatchKeys keys, Batch batch, int[] starts, Workspace workspace) {
    for (int run = 0; run < starts.length - 1; run++) {
      int from = starts[run];
      int count = starts[run + 1] - from;
      Workspace space = emptyGroupSpace(workspace);
      long[] rows = Masks.slice(batch.selection(), from, count, space.mask(count));
      if (!Masks.isEmpty(rows, count)) {
        int group = keys.insert(batch, new int[] {from}, 1, space)[0];
        if (count == batch.size()) {
          accumulate(batch, null, group, space);
          return;
        }
        accumulate(
            new Batch(
                count,
                rows,
                batch.columnCount(),
                (column, _) -> Vectors.slice(batch.column(column), from, count, space)),
            null,
            group,
            space);
      }
    }
  }

  private Workspace emptyGroupSpace(Workspace like) {
    if (groupSpace == null) {
      groupSpace = new Workspace(like.kernels());
    }
    groupSpace.reset();
    return groupSpace;
  }

  private boolean isWorthSplitting(Batch batch) {
    return size() <= FEW_GROUPS
        && aggregates.stateCount() >= MANY_CALLS
        && batch.selectedCount() >= size() * LONG_RUN_ROWS;
  }

  private void accumulateEachGroup(Batch batch, int[] ids, Workspace workspace) {
    int size = batch.size();
    int[] selected = workspace.ints(size);
    int count = Masks.toRows(batch.selection(), size, selected);
    int[] members = workspace.ints(size() * size);
    int[] ends = workspace.ints(size());
    for (int group = 0; group < size(); group++) {
      ends[group] = group * size;
    }
    OutOfLine.run(() -> listMembers(ids, selected, count, ends, members));
    for (int group = 0; group < size(); group++) {
      int length = ends[group] - group * size;
      if (length > 0) {
        Workspace space = emptyGroupSpace(workspace);
        int[] rows = space.ints(length);
        System.arraycopy(members, group * size, rows, 0, length);
        accumulate(
            new Batch(
                length,
                space.mask(length, true),
                batch.columnCount(),
                (column, _) -> Vectors.gather(batch.column(column), rows, length, space)),
            null,
            group,
            space);
      }
    }
  }

  private static void listMembers(int[] ids, int[] rows, int count, int[] ends, int[] members) {
    for (int i = 0; i < count; i++) {
      members[ends[ids[rows[i]]]++] = rows[i];
    }
  }

  /** Adds the rows of a dense batch whose groups are here, and returns the others. */
  Batch addKnown(Batch batch, Workspace workspace) {
    int size = batch.size();
    int[] ids =
        requireNonNull(table).lookup(GroupSpec.columns(batch, spec.keys()), size, workspace);
    long[] known = workspace.mask(size, false);
    for (int row = 0; row < size; row++) {
      known[row >>> 6] |= (long) (~ids[row] >>> 31) << row;
    }
    if (!Masks.isEmpty(known, size)) {
      add(new Batch(size, known, batch.columns()), workspace);
    }
    batch.narrow(Masks.not(known, size, workspace.mask(size)));
    return batch.compact(workspace);
  }

  private void accumulate(Batch batch, int @Nullable [] ids, int group, Workspace workspace) {
    aggregates.ensureGroups(size());
    aggregates.add(batch, ids, group, workspace);
  }

  /**
   * Adds the groups {@code ids[from]} to {@code ids[to - 1]} of another table, which has these
   * keys.
   */
  void merge(
      AggregationTable other,
      Vector[] otherKeys,
      int[] ids,
      int from,
      int to,
      Workspace workspace) {
    for (int start = from; start < to; start += Batch.DEFAULT_ROWS) {
      workspace.reset();
      int count = Math.min(Batch.DEFAULT_ROWS, to - start);
      int[] sources = workspace.ints(count);
      System.arraycopy(ids, start, sources, 0, count);
      int[] targets =
          table == null
              ? new int[1]
              : table.insert(
                  KeyHashing.gather(otherKeys, sources, count, workspace), count, workspace);
      aggregates.ensureGroups(size());
      aggregates.merge(other.aggregates, sources, targets, count);
    }
  }

  /** Adds all groups of other tables. Threads share the keys, and then take a state each. */
  void mergeAll(List<AggregationTable> others, Execution execution, Workers workers) {
    int[][] targets =
        table == null
            ? new int[others.size()][1]
            : table.insertAll(
                others.stream().map(other -> requireNonNull(other.table)).toList(), execution);
    aggregates.ensureGroups(size());
    aggregates.mergeAll(others.stream().map(other -> other.aggregates).toList(), targets, workers);
  }

  void use(SpillContext spillContext) {
    aggregates.use(spillContext);
  }

  /** Frees the hash index. No row can be added afterwards. */
  void seal() {
    requireNonNull(table).dropIndex();
    aggregates.seal();
  }

  /** Returns the finished groups of a range of ids. */
  Morsels results(int from, int to, Settings settings, int batchesPerMorsel) {
    Vector[] keys = keys();
    return RangeMorsels.of(
        to - from,
        settings.batchRows(),
        batchesPerMorsel,
        settings.kernels(),
        (first, count, workspace) ->
            new Batch(
                count,
                workspace.mask(count, true),
                keys.length + spec.calls().size(),
                (column, _) ->
                    column < keys.length
                        ? Vectors.slice(keys[column], from + (int) first, count, workspace)
                        : aggregates
                            .results(column - keys.length)
                            .finish(from + (int) first, count, workspace)));
  }
}
