package dev.plimsoll.internal.exec.recursion;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.exec.Execution;
import dev.plimsoll.internal.exec.Operator;
import dev.plimsoll.internal.exec.hash.GroupHashTable;
import dev.plimsoll.internal.exec.parallel.ReadAhead;
import dev.plimsoll.internal.exec.parallel.Stages;
import dev.plimsoll.internal.memory.MemoryBudget;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.scan.BatchStream;
import dev.plimsoll.internal.scan.Cursor;
import dev.plimsoll.internal.scan.MemorySource;
import dev.plimsoll.internal.scan.Morsels;
import dev.plimsoll.kernels.Masks;
import java.util.ArrayList;
import java.util.Arrays;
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
    return Stages.of(1, Rounds::new);
  }

  private final class Rounds implements Cursor {
    private final Workspace workspace = execution.newWorkspace();
    private final MemoryBudget.Reservation memory = execution.reserve();
    private final @Nullable StepPipeline pipeline = StepPipeline.of(plan, runner, execution);
    private @Nullable GroupHashTable seen;
    private @Nullable QuotaCounts counts;
    private @Nullable Plan pending;
    private BatchStream current = () -> null;

    /** The rows that the pending round reads. */
    private List<Vector> previous = List.of();

    private int previousRows;

    @Override
    public void start(int morsel) {
      seen =
          plan.distinct()
              ? new GroupHashTable(plan.outputs().stream().map(Column::type).toList())
              : null;
      counts = plan.quota() == null ? null : new QuotaCounts(plan, plan.quota());
      pending = plan.seed();
      previousRows = 0;
      current = () -> null;
    }

    @Override
    public @Nullable Batch next() {
      Batch batch = current.next();
      if (batch != null || pending == null) {
        return batch;
      }
      execution.workers().checkCancelled();
      if (pipeline != null
          && previousRows > 0
          && previousRows <= execution.settings().batchRows()) {
        collect(pipeline.run(previous, previousRows));
      } else {
        try (Execution nested = execution.nested()) {
          collect(ReadAhead.of(runner.open(pending, previousMorsels(), nested), nested));
        }
      }
      long bytes =
          (seen == null ? 0 : seen.retainedBytes()) + (counts == null ? 0 : counts.retainedBytes());
      for (Vector column : previous) {
        bytes += Vectors.retainedBytes(column);
      }
      memory.resize(bytes);
      current = BatchStream.serial(previousMorsels());
      int[] open = counts == null ? null : counts.add(previous, previousRows, workspace);
      if (open != null && open.length < previousRows) {
        previousRows = open.length;
        previous =
            previous.stream()
                .map(column -> Vectors.gather(column, open, open.length, Workspace.unpooled()))
                .toList();
      }
      pending = previousRows == 0 ? null : plan.step();
      if (pending == null && pipeline != null) {
        pipeline.close();
      }
      return current.next();
    }

    private Morsels previousMorsels() {
      return MemorySource.morsels(
          previousRows, previous, execution.settings().batchRows(), execution.settings().kernels());
    }

    /** Makes a round's new rows the previous ones. */
    private void collect(BatchStream batches) {
      VectorBuilder[] builders = new VectorBuilder[plan.outputs().size()];
      Arrays.setAll(
          builders, column -> new VectorBuilder(plan.outputs().get(column).type(), previousRows));
      int rows = 0;
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        workspace.reset();
        int[] fresh = workspace.ints(batch.size());
        int count = Masks.toRows(batch.selection(), batch.size(), fresh);
        if (count > 0) {
          Vector[] columns = batch.columns().toArray(new Vector[0]);
          count = seen == null ? count : keepUnseen(seen, columns, batch, fresh, count);
          for (int column = 0; column < columns.length; column++) {
            builders[column].appendRows(columns[column], fresh, 0, count);
          }
          rows += count;
        }
      }
      previous = new ArrayList<>(builders.length);
      for (VectorBuilder builder : builders) {
        previous.add(builder.build());
      }
      previousRows = rows;
    }

    /** Keeps the first of some rows for each value that is new, and returns their number. */
    private int keepUnseen(
        GroupHashTable table, Vector[] columns, Batch batch, int[] rows, int count) {
      int known = table.size();
      int[] ids = table.insert(columns, batch.size(), batch.selection(), workspace);
      long[] taken = workspace.mask(batch.size(), false);
      int kept = 0;
      for (int i = 0; i < count; i++) {
        int id = ids[rows[i]] - known;
        if (id >= 0 && !Masks.get(taken, id)) {
          Masks.set(taken, id);
          rows[kept++] = rows[i];
        }
      }
      return kept;
    }
  }
}
