package dev.plimsoll.internal.exec.join;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.exec.hash.HashPartitions;
import dev.plimsoll.internal.scan.BatchStream;
import dev.plimsoll.internal.scan.Workers;
import java.util.function.Function;

/** One thread's writer of a join input to hash partitions. */
final class PartitionSink implements Workers.Sink {
  private final HashPartitions.Writer writer;
  private final JoinCondition.Operands keys;
  private final Workspace workspace;

  PartitionSink(
      JoinSpec spec,
      Function<JoinCondition.Equality, JoinCondition.Operand> side,
      HashPartitions target) {
    writer = target.newWriter();
    keys = new JoinCondition.Operands(spec.condition().partitionKeys().stream().map(side));
    workspace = spec.execution().newWorkspace();
  }

  @Override
  public void accept(Batch batch) {
    workspace.reset();
    Batch dense = batch.compact(workspace);
    if (dense.size() > 0) {
      writer.add(dense, keys.evaluate(dense, dense.selection(), workspace), workspace);
    }
  }

  void acceptAll(BatchStream batches) {
    for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
      accept(batch);
    }
  }

  void flush() {
    writer.flush();
  }
}
