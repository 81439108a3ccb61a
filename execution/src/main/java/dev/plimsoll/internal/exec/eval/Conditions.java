package dev.plimsoll.internal.exec.eval;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.FlatColumn;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.domain.VectorComparison;
import dev.plimsoll.kernels.Comparison;
import dev.plimsoll.kernels.Masks;
import dev.plimsoll.kernels.internal.OutOfLine;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Comparisons and three-valued logic. */
final class Conditions {
  private Conditions() {}

  static Condition compare(Comparison op, Evaluator left, Evaluator right) {
    return (batch, rows, workspace) -> {
      TruthMasks inPlace =
          compareFlat(
              op,
              left.encoded(batch, workspace) instanceof FlatColumn flat ? flat : null,
              right,
              batch,
              rows,
              workspace);
      if (inPlace != null) {
        return inPlace;
      }
      Vector one = left.evaluate(batch, rows, workspace);
      Vector other = right.evaluate(batch, rows, workspace);
      long[] known = Vectors.present(one, Vectors.present(other, rows, workspace), workspace);
      return TruthMasks.of(
          OutOfLine.get(() -> VectorComparison.select(op, one, other, known, workspace)),
          known,
          batch.size(),
          workspace);
    };
  }

  private static @Nullable TruthMasks compareFlat(
      Comparison op,
      @Nullable FlatColumn one,
      Evaluator right,
      Batch batch,
      long[] rows,
      Workspace workspace) {
    FlatColumn other =
        one != null && right.encoded(batch, workspace) instanceof FlatColumn flat ? flat : null;
    int size = batch.size();
    long[] holds = workspace.mask(size);
    if (one == null
        || other == null
        || one.format() != other.format()
        || !workspace
            .kernels()
            .tryCompare(one.format(), op, one.values(), other.values(), size, holds)) {
      return null;
    }
    long[] known = one.present(other.present(rows, workspace), workspace);
    return TruthMasks.of(Masks.and(holds, known, size, holds), known, size, workspace);
  }

  static Condition notDistinct(Evaluator left, Evaluator right) {
    return (batch, rows, workspace) -> {
      int size = batch.size();
      Vector one = left.evaluate(batch, rows, workspace);
      Vector other = right.evaluate(batch, rows, workspace);
      long[] onePresent = Vectors.present(one, rows, workspace);
      long[] bothNull = Masks.andNot(rows, onePresent, size, workspace.mask(size));
      Masks.andNot(bothNull, Vectors.present(other, rows, workspace), size, bothNull);
      long[] equal =
          VectorComparison.select(
              Comparison.EQUAL,
              one,
              other,
              Vectors.present(other, onePresent, workspace),
              workspace);
      return TruthMasks.of(Masks.or(equal, bothNull, size, equal), rows, size, workspace);
    };
  }

  static Condition not(Condition operand) {
    return (batch, rows, workspace) -> operand.test(batch, rows, workspace).not();
  }

  /** Each term sees only the rows that no earlier one made true. */
  static Condition or(List<Condition> terms) {
    return new Condition() {
      @Override
      public TruthMasks test(Batch batch, long[] rows, Workspace workspace) {
        int size = batch.size();
        long[] open = Masks.slice(rows, 0, size, workspace.mask(size));
        long[] allFalse = Masks.slice(rows, 0, size, workspace.mask(size));
        for (int i = 0; i < terms.size() && !Masks.isEmpty(open, size); i++) {
          TruthMasks truth = terms.get(i).test(batch, open, workspace);
          Masks.and(allFalse, truth.isFalse(), size, allFalse);
          Masks.andNot(open, truth.isTrue(), size, open);
        }
        return new TruthMasks(Masks.andNot(rows, open, size, open), allFalse);
      }

      @Override
      public long[] select(Batch batch, long[] rows, Workspace workspace) {
        int size = batch.size();
        long[] open = Masks.slice(rows, 0, size, workspace.mask(size));
        for (int i = 0; i < terms.size() && !Masks.isEmpty(open, size); i++) {
          Masks.andNot(open, terms.get(i).select(batch, open, workspace), size, open);
        }
        return Masks.andNot(rows, open, size, open);
      }
    };
  }
}
