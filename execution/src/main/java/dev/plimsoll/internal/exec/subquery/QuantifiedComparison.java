package dev.plimsoll.internal.exec.subquery;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.columnar.ValueOrder;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.domain.VectorComparison;
import dev.plimsoll.internal.scan.BatchStream;
import dev.plimsoll.kernels.Comparison;
import dev.plimsoll.kernels.Masks;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * ANY with an operator other than {@code =}: if it holds for some value, it holds for the least or
 * the greatest.
 */
final class QuantifiedComparison implements SubqueryResult {
  private final Comparison op;
  private @Nullable Value least;
  private @Nullable Value greatest;
  private boolean hasNull;

  QuantifiedComparison(Comparison op, BatchStream rows) {
    this.op = op;
    for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
      Vector values = batch.column(0);
      for (int row = Masks.next(batch.selection(), 0, batch.size());
          row >= 0;
          row = Masks.next(batch.selection(), row + 1, batch.size())) {
        if (values.isNull(row)) {
          hasNull = true;
          continue;
        }
        if (least == null || ValueOrder.compare(values, row, least.vector(), 0) < 0) {
          least = Value.of(values, row);
        }
        if (greatest == null || ValueOrder.compare(values, row, greatest.vector(), 0) > 0) {
          greatest = Value.of(values, row);
        }
      }
    }
  }

  @Override
  public Vector apply(Vector[] operands, int size, long[] rows, Workspace workspace) {
    long[] holds = workspace.mask(size, false);
    if (least == null || greatest == null) {
      return Vectors.booleans(holds, size, hasNull ? holds : null, workspace);
    }
    long[] present = Vectors.present(operands[0], rows, workspace);
    for (Value extreme : List.of(least, greatest)) {
      Masks.or(
          holds,
          VectorComparison.select(
              op,
              operands[0],
              Vectors.repeat(extreme.vector(), 0, size, workspace),
              present,
              workspace),
          size,
          holds);
    }
    return Vectors.booleans(holds, size, hasNull ? holds : present, workspace);
  }
}
