package dev.plimsoll.internal.exec.stream;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.exec.Execution;
import dev.plimsoll.internal.exec.Operator;
import dev.plimsoll.internal.exec.hash.GroupHashTable;
import dev.plimsoll.internal.exec.parallel.ReadAhead;
import dev.plimsoll.internal.memory.MemoryBudget;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.scan.BatchStream;
import dev.plimsoll.internal.scan.Cursor;
import dev.plimsoll.internal.scan.MemorySource;
import dev.plimsoll.internal.scan.Morsels;
import dev.plimsoll.kernels.Masks;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs a recursive CTE one round at a time, as its rows are read, so that a LIMIT can end it. */
public record RecursiveOperator(Plan.Recursive plan, Runner runner, Execution execution)
    implements Operator {
  /** Starts the seed or the step, after a round that gave some rows. */
  @FunctionalInterface
  public interface Runner {
    Morsels open(Plan round, Morsels previous, Execution nested);
  }

  @Override
  public Morsels open() {
    return new Morsels() {
      @Override
      public int count() {
        return 1;
      }

      @Override
      public Cursor newCursor() {
        return new Rounds();
      }
    };
  }

  private final class Rounds implements Cursor {
    private final Workspace workspace = execution.newWorkspace();
    private final MemoryBudget.Reservation memory = execution.reserve();
    private @Nullable GroupHashTable seen;
    private @Nullable QuotaCounts counts;
    private @Nullable Plan pending;
    private Morsels previous = rowsOf(0, List.of());
    private BatchStream current = () -> null;

    @Override
    public void start(int morsel) {
      seen =
          plan.distinct()
              ? new GroupHashTable(plan.outputs().stream().map(Column::type).toList())
              : null;
      counts = plan.quota() == null ? null : new QuotaCounts(plan, plan.quota());
      pending = plan.seed();
      current = () -> null;
    }

    @Override
    public @Nullable Batch next() {
      Batch batch = current.next();
      if (batch != null || pending == null) {
        return batch;
      }
      execution.workers().checkCancelled();
      List<VectorBuilder> builders =
          plan.outputs().stream().map(column -> new VectorBuilder(column.type())).toList();
      int rows = run(pending, builders);
      List<Vector> columns = builders.stream().map(VectorBuilder::build).toList();
      memory.resize(
          columns.stream().mapToLong(Vectors::retainedBytes).sum()
              + (seen == null ? 0 : seen.retainedBytes())
              + (counts == null ? 0 : counts.retainedBytes()));
      previous = rowsOf(rows, columns);
      current = BatchStream.serial(previous);
      int[] open = counts == null ? null : counts.add(columns, rows, workspace);
      if (open != null && open.length < rows) {
        rows = open.length;
        previous =
            rowsOf(
                rows,
                columns.stream()
                    .map(column -> Vectors.gather(column, open, open.length, Workspace.unpooled()))
                    .toList());
      }
      pending = rows == 0 ? null : plan.step();
      return current.next();
    }

    private Morsels rowsOf(int rows, List<Vector> columns) {
      return MemorySource.morsels(
          rows, columns, execution.settings().batchRows(), execution.settings().kernels());
    }

    /** Appends a round's new rows to a builder for each column, and returns their number. */
    private int run(Plan round, List<VectorBuilder> builders) {
      int rows = 0;
      try (Execution nested = execution.nested()) {
        BatchStream batches = ReadAhead.of(runner.open(round, previous, nested), nested);
        for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
          workspace.reset();
          Vector[] columns = batch.columns().toArray(Vector[]::new);
          int known = seen == null ? 0 : seen.size();
          int[] ids =
              seen == null
                  ? null
                  : seen.insert(columns, batch.size(), batch.selection(), workspace);
          int[] fresh = workspace.ints(batch.size());
          int count = 0;
          for (int row = 0; row < batch.size(); row++) {
            if (Masks.get(batch.selection(), row) && (ids == null || ids[row] >= known)) {
              fresh[count++] = row;
            }
          }
          for (int column = 0; column < columns.length; column++) {
            builders.get(column).appendRows(columns[column], fresh, 0, count);
          }
          rows += count;
        }
      }
      return rows;
    }
  }
}
