package dev.plimsoll.internal.exec.eval;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.kernels.Masks;

/** Lets a whole batch pass if its condition fails there, and pauses while that rejects few rows. */
final class PrefilterCondition implements Condition {
  private final Condition condition;
  private final Backoff backoff = new Backoff();

  PrefilterCondition(Condition condition) {
    this.condition = condition;
  }

  @Override
  public TruthMasks test(Batch batch, long[] rows, Workspace workspace) {
    long[] passing = select(batch, rows, workspace);
    return new TruthMasks(
        passing, Masks.andNot(rows, passing, batch.size(), workspace.mask(batch.size())));
  }

  @Override
  public long[] select(Batch batch, long[] rows, Workspace workspace) {
    if (backoff.isPausing()) {
      return rows;
    }
    long[] passing = rows;
    try {
      passing = condition.select(batch, rows, workspace);
    } catch (PlimsollException failure) {
      if (failure.code() == ErrorCode.CANCELLED) {
        throw failure;
      }
    }
    if (4L * Masks.count(passing, batch.size()) > 3L * Masks.count(rows, batch.size())) {
      backoff.failed();
    } else {
      backoff.succeeded();
    }
    return passing;
  }
}
