package dev.plimsoll.internal.exec.join;

import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.exec.eval.Evaluator;
import dev.plimsoll.internal.exec.hash.JoinHashTable;
import dev.plimsoll.kernels.Masks;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds the right rows that may match a left row under one alternative of a condition.
 *
 * @param indexed the mask of the rows that pass the filter and whose keys can match
 * @param table null without keys, or without such rows
 * @param ranges null if the table's chains are short enough to test in whole
 * @param everyRow the indexed rows if nothing narrows them down and all pairs count, and else none
 * @param walked for a join that only marks right rows: whether the chain at a row has been taken
 * @param residual what is left to test on the pairs that it finds
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record JoinIndex(
    JoinCondition.Alternative condition,
    Vector[] keys,
    Vector[] operands,
    long[] indexed,
    @Nullable JoinHashTable table,
    @Nullable RangeIndex ranges,
    int[] everyRow,
    boolean[] walked,
    @Nullable Supplier<Evaluator> residual) {
  /** With fewer rows for a key, testing them all is quicker than sorting and searching. */
  private static final int LONG_CHAIN = 16;

  static JoinIndex of(JoinCondition.Alternative condition, BuildSide side, JoinSpec spec) {
    int rows = side.rows();
    Workspace workspace = Workspace.unpooled();
    long[] indexed = side.select(condition.rightFilter());
    Vector[] keys =
        condition.keys().stream()
            .map(key -> side.valuesOf(key.right(), indexed))
            .toArray(Vector[]::new);
    for (int key = 0; key < keys.length; key++) {
      if (!condition.keys().get(key).nullsMatch()) {
        Masks.and(indexed, Vectors.present(keys[key], indexed, workspace), rows, indexed);
      }
    }
    if (Masks.isEmpty(indexed, rows)) {
      return empty(condition);
    }

    int count = Masks.count(indexed, rows);
    if (keys.length == 0 && condition.bounds().isEmpty() && (spec.rules().pairs() || count == 1)) {
      int[] everyRow = new int[count];
      Masks.toRows(indexed, rows, everyRow);
      return new JoinIndex(
          condition,
          keys,
          new Vector[0],
          indexed,
          null,
          null,
          everyRow,
          new boolean[0],
          condition.residual());
    }
    JoinHashTable table =
        keys.length == 0 ? null : JoinHashTable.of(keys, indexed, spec.execution());
    boolean shrinks = spec.rules().onlyTestsRight();
    boolean helps = !condition.bounds().isEmpty() || (shrinks && condition.residual() != null);
    if (table != null && !(helps && table.typicalChainLength() >= LONG_CHAIN)) {
      return new JoinIndex(
          condition,
          keys,
          new Vector[0],
          indexed,
          table,
          null,
          new int[0],
          new boolean[shrinks ? rows : 0],
          condition.boundsAndResidual());
    }

    Vector[] operands =
        condition.bounds().stream()
            .map(bound -> side.valuesOf(bound.right(), indexed))
            .toArray(Vector[]::new);
    long[] bounded = indexed;
    for (Vector operand : operands) {
      bounded = Vectors.present(operand, bounded, workspace);
    }
    return Masks.isEmpty(bounded, rows)
        ? empty(condition)
        : new JoinIndex(
            condition,
            keys,
            operands,
            indexed,
            table,
            new RangeIndex(
                condition.bounds(), operands, table, bounded, rows, shrinks, spec.execution()),
            new int[0],
            new boolean[0],
            condition.residual());
  }

  private static JoinIndex empty(JoinCondition.Alternative condition) {
    return new JoinIndex(
        condition,
        new Vector[0],
        new Vector[0],
        new long[0],
        null,
        null,
        new int[0],
        new boolean[0],
        null);
  }

  boolean isEmpty() {
    return table == null && ranges == null && everyRow.length == 0;
  }
}
