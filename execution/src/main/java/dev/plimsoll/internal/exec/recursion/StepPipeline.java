package dev.plimsoll.internal.exec.recursion;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.exec.Execution;
import dev.plimsoll.internal.exec.join.JoinOperator;
import dev.plimsoll.internal.exec.parallel.ReadAhead;
import dev.plimsoll.internal.exec.parallel.Stages;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.Plans;
import dev.plimsoll.internal.scan.BatchStream;
import dev.plimsoll.internal.scan.Cursor;
import dev.plimsoll.internal.scan.Morsels;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs the small rounds of a recursion whose step treats each row by itself. One cursor serves them
 * all, so its operators, evaluators and arrays are made once.
 */
final class StepPipeline {
  private final Plan step;
  private final RecursiveOperator.Runner runner;
  private final Execution execution;

  private List<Vector> round = List.of();
  private int rows;
  private boolean isRead;

  /** Holds what the operators reserve, for as long as the cursor is kept. */
  private @Nullable Execution nested;

  private @Nullable Cursor kept;

  private StepPipeline(Plan step, RecursiveOperator.Runner runner, Execution execution) {
    this.step = step;
    this.runner = runner;
    this.execution = execution;
    execution.own(this::close);
  }

  /** Returns null if the step needs a whole round at once. */
  static @Nullable StepPipeline of(
      Plan.Recursive loop, RecursiveOperator.Runner runner, Execution execution) {
    Plan step = loop.step();
    // The recursion drops repeated rows too, so this grouping is needed only to make keys
    // canonical.
    if (loop.distinct()
        && step instanceof Plan.Aggregate group
        && group.calls().isEmpty()
        && group.keys().stream().allMatch(key -> key.type().hasOneSpelling())) {
      step = Plans.keep(group.input(), group.keys());
    }
    return !Plans.isVolatile(step) && streams(step, loop.key())
        ? new StepPipeline(step, runner, execution)
        : null;
  }

  private static boolean streams(Plan plan, Object key) {
    List<Plan> readers =
        Plans.inputsAndSubqueries(plan).stream()
            .filter(part -> Plans.workTables(part).contains(key))
            .toList();
    if (readers.size() != 1) {
      return plan instanceof Plan.WorkTable;
    }
    Plan reader = readers.getFirst();
    boolean passesRows =
        switch (plan) {
          case Plan.Filter _, Plan.Project _, Plan.Unnest _ -> Plans.inputs(plan).contains(reader);
          case Plan.Join join ->
              (reader.equals(join.left()) && JoinOperator.canKeepBuildSide(join.kind()))
                  || (reader.equals(join.right())
                      && JoinOperator.canKeepBuildSide(join.kind().mirrored()));
          default -> false;
        };
    return passesRows && streams(reader, key);
  }

  /** Returns the step's rows for a round of at most one batch. */
  BatchStream run(List<Vector> columns, int size) {
    round = columns;
    rows = size;
    if (kept == null) {
      close();
      nested = execution.nested();
      isRead = false;
      Morsels morsels = runner.open(step, Stages.of(1, Feed::new), nested);
      if (isRead || morsels.count() != 1) {
        // A join has built on the round, as it does until it keeps an index of its other side.
        return ReadAhead.of(morsels, nested);
      }
      kept = morsels.newCursor();
    }
    kept.start(0);
    return kept::next;
  }

  void close() {
    kept = null;
    if (nested != null) {
      nested.close();
    }
  }

  /** Gives the current round each time it is started. */
  private final class Feed implements Cursor {
    private final Workspace workspace = execution.newWorkspace();
    private boolean isDone;

    @Override
    public void start(int morsel) {
      isRead = true;
      isDone = false;
    }

    @Override
    public @Nullable Batch next() {
      if (isDone) {
        return null;
      }
      isDone = true;
      workspace.reset();
      return new Batch(rows, workspace.mask(rows, true), round);
    }
  }
}
