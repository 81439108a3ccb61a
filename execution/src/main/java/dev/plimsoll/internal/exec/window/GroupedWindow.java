package dev.plimsoll.internal.exec.window;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.Layout;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.exec.Execution;
import dev.plimsoll.internal.exec.Operator;
import dev.plimsoll.internal.exec.group.GroupOperator;
import dev.plimsoll.internal.exec.hash.BatchKeys;
import dev.plimsoll.internal.exec.hash.GroupHashTable;
import dev.plimsoll.internal.exec.parallel.ReadAhead;
import dev.plimsoll.internal.function.WindowKind;
import dev.plimsoll.internal.plan.AggregateCall;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.scan.BatchStream;
import dev.plimsoll.internal.scan.Cursor;
import dev.plimsoll.internal.scan.Morsels;
import dev.plimsoll.internal.scan.WrappedMorsels;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Aggregates over whole partitions without a sort: it groups the rows, and then reads them again,
 * and each looks up its group's results. Rows keep their order.
 *
 * <p>That pays only while the groups are few. Only their number decides whether it is used, so no
 * setting changes the order of the output.
 */
final class GroupedWindow {
  private static final int MAX_GROUPS = 1 << 17;
  private static final int TRIAL_MORSELS = 4;

  private final Plan.Window plan;
  private final Operator rows;
  private final Execution execution;
  private final List<Integer> keys;
  private final @Nullable GroupHashTable groups;

  /** Takes rows that can be opened any number of times. */
  GroupedWindow(Plan.Window plan, Operator rows, Execution execution) {
    this.plan = plan;
    this.rows = rows;
    this.execution = execution;
    this.keys = plan.partition().stream().map(plan.input().outputs()::indexOf).toList();
    this.groups = keys.isEmpty() ? null : newKeyTable();
  }

  static boolean suits(Plan.Window plan) {
    return plan.order().isEmpty()
        && plan.calls().stream()
            .allMatch(
                call ->
                    call.kind() == WindowKind.AGGREGATE
                        && call.output().type().layout() != Layout.LIST
                        && Frames.areWholePartitions(call.frame(), false));
  }

  /** Returns the window's output, or null if it should be computed by sorting. */
  @Nullable Morsels tryOpen() {
    List<Vector> results = groups != null && startsWithTooManyGroups() ? null : aggregate();
    return results == null
        ? null
        : WrappedMorsels.map(rows.open(), execution::newWorkspace, () -> appender(results));
  }

  private GroupHashTable newKeyTable() {
    return new GroupHashTable(plan.partition().stream().map(Column::type).toList());
  }

  /** Reads on while most rows have a new key, to spare an aggregation that would be in vain. */
  private boolean startsWithTooManyGroups() {
    GroupHashTable trial = newKeyTable();
    BatchKeys trialKeys = new BatchKeys(trial, keys);
    Workspace workspace = execution.newWorkspace();
    Morsels morsels = rows.open();
    Cursor cursor = morsels.newCursor();
    long seen = 0;
    for (int morsel = 0; morsel < Math.min(TRIAL_MORSELS, morsels.count()); morsel++) {
      cursor.start(morsel);
      for (Batch batch = cursor.next(); batch != null; batch = cursor.next()) {
        workspace.reset();
        trialKeys.insert(batch, workspace);
        seen += batch.selectedCount();
        if (trial.size() > MAX_GROUPS || 3L * trial.size() < 2 * seen) {
          return trial.size() > MAX_GROUPS;
        }
      }
    }
    return false;
  }

  /** Returns each call's results by group, or null if the groups are too many. */
  private @Nullable List<Vector> aggregate() {
    List<AggregateCall> calls =
        plan.calls().stream()
            .map(
                call ->
                    new AggregateCall(
                        call.output(),
                        requireNonNull(call.aggregate()),
                        call.arguments(),
                        call.distinct(),
                        call.filter(),
                        call.order()))
            .toList();
    List<Column> keyOutputs =
        plan.partition().stream().map(key -> new Column(key.name(), key.type())).toList();
    List<VectorBuilder> results =
        calls.stream().map(call -> new VectorBuilder(call.output().type())).toList();
    Workspace workspace = execution.newWorkspace();
    try (Execution grouping = execution.nested();
        BatchStream grouped =
            ReadAhead.of(
                new GroupOperator(
                        new Plan.Aggregate(plan.input(), plan.partition(), keyOutputs, calls),
                        rows,
                        grouping)
                    .open(),
                grouping)) {
      for (Batch batch = grouped.next(); batch != null; batch = grouped.next()) {
        workspace.reset();
        if (!keep(batch.compact(workspace), results, workspace)) {
          return null;
        }
      }
    }
    return results.stream().map(VectorBuilder::build).toList();
  }

  /** Keeps a batch of groups, and returns whether they are still few. */
  private boolean keep(Batch batch, List<VectorBuilder> results, Workspace workspace) {
    int keyCount = plan.partition().size();
    for (int call = 0; call < results.size(); call++) {
      results.get(call).appendRange(batch.column(keyCount + call), 0, batch.size());
    }
    if (groups != null) {
      groups.appendDistinct(
          batch.columns().subList(0, keyCount).toArray(new Vector[0]), batch.size(), workspace);
    }
    return groups == null || groups.size() <= MAX_GROUPS;
  }

  /** Returns one thread's step that adds these results for each row's group. */
  private WrappedMorsels.BatchMapper appender(List<Vector> results) {
    BatchKeys finder = groups == null ? null : new BatchKeys(groups, keys);
    return (batch, workspace) -> {
      int[] ids = finder == null ? null : finder.find(batch, workspace);
      return batch.withColumns(
          results.size(),
          call -> {
            Vector result = results.get(call);
            // A dynamic filter may have spared the aggregation rows that will be dropped anyway.
            return result.size() == 0
                ? Vectors.nulls(result.type(), batch.size(), workspace)
                : ids == null
                    ? Vectors.repeat(result, 0, batch.size(), workspace)
                    : Vectors.gather(result, ids, batch.size(), workspace);
          });
    };
  }
}
