package dev.plimsoll.internal.exec.join;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.DictionaryColumn;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.exec.eval.Evaluator;
import dev.plimsoll.internal.exec.hash.JoinHashTable;
import dev.plimsoll.kernels.Masks;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One thread's walk through the right rows that a {@link JoinIndex} offers to a left batch. */
abstract sealed class Candidates permits ChainCandidates, CrossCandidates, RangeCandidates {
  /** Pairs of row numbers. With {@code sameRows}, the left ones are just those of the batch. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Pairs(int[] left, int[] right, int size, boolean sameRows) {}

  final JoinSemantics rules;
  final int batchRows;
  final @Nullable Evaluator residual;

  /** The marks of the right rows. */
  final boolean[] marks;

  private final @Nullable Evaluator filter;
  private final JoinCondition.Operands keys;
  private final JoinHashTable.@Nullable Reader reader;

  /** The left rows that have candidates left. */
  int[] rows = {};

  int count;
  int batchSize;

  Candidates(JoinIndex index, JoinSpec spec, boolean[] marks) {
    this.rules = spec.rules();
    this.batchRows = spec.execution().settings().batchRows();
    this.marks = marks;
    residual = index.residual() == null ? null : index.residual().get();
    filter = index.condition().leftFilter() == null ? null : index.condition().leftFilter().get();
    keys =
        new JoinCondition.Operands(
            index.condition().keys().stream().map(JoinCondition.Equality::left));
    reader = index.table() == null ? null : index.table().newReader();
  }

  static Candidates of(JoinIndex index, JoinSpec spec, boolean[] marks) {
    if (index.everyRow().length > 0) {
      return new CrossCandidates(index, spec, marks);
    }
    return index.ranges() == null
        ? new ChainCandidates(index, spec, marks)
        : new RangeCandidates(index, spec, marks);
  }

  /** Looks up a batch's rows. The workspace lasts until the next batch. */
  abstract void start(Batch batch, Workspace workspace);

  /**
   * Returns the next pairs, while {@link #count} is above 0. The mask has the left rows that have
   * matched.
   */
  abstract Pairs next(long[] matched, Workspace workspace);

  /** See {@link JoinHashTable.Reader#findInPlace}. Call it only if {@link #needsOnlyFirst}. */
  long[] findInPlace(Batch batch, int[] heads, Workspace workspace) {
    long[] selection = filtered(batch, workspace);
    if (Masks.isEmpty(selection, batch.size())) {
      Arrays.fill(heads, 0, batch.size(), 0);
      return selection;
    }
    JoinHashTable.Reader table = requireNonNull(reader);
    DictionaryColumn coded = table.hashes() ? keys.codedNumber(batch, workspace) : null;
    long[] found = coded == null ? null : table.tryFindInPlace(coded, selection, heads, workspace);
    return found != null
        ? found
        : table.findInPlace(
            keys.evaluate(batch, selection, workspace), batch.size(), selection, heads, workspace);
  }

  /** Returns whether the first candidate of each left row is the only one that counts. */
  boolean needsOnlyFirst() {
    return false;
  }

  final long[] filtered(Batch batch, Workspace workspace) {
    return filter == null ? batch.selection() : filter.select(batch, batch.selection(), workspace);
  }

  /** Takes the selected rows whose keys have a chain, and returns the start of each chain. */
  final int[] lookUp(Batch batch, long[] selection, Workspace workspace) {
    batchSize = batch.size();
    rows = workspace.ints(batchSize);
    int[] heads = workspace.ints(batchSize);
    count =
        reader == null || Masks.isEmpty(selection, batchSize)
            ? Masks.toRows(selection, batchSize, rows)
            : reader.find(
                keys.evaluate(batch, selection, workspace),
                batchSize,
                selection,
                rows,
                heads,
                workspace);
    return heads;
  }
}
