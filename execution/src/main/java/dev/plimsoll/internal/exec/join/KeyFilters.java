package dev.plimsoll.internal.exec.join;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.domain.Domain;
import dev.plimsoll.internal.domain.Key;
import dev.plimsoll.internal.exec.Execution;
import dev.plimsoll.internal.exec.Operator;
import dev.plimsoll.internal.exec.RuntimeFilter;
import dev.plimsoll.internal.exec.hash.JoinHashTable;
import dev.plimsoll.internal.exec.hash.KeyHashing;
import dev.plimsoll.kernels.Masks;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Tells a join's left input which values of its columns can match (sideways information passing).
 */
final class KeyFilters {
  /** Up to this many keys are pushed one by one, and more by their bounds. */
  private static final int EXACT_KEYS = 256;

  /** Up to this many rows are indexed again by each of several keys, for a runtime filter. */
  private static final int RUNTIME_FILTER_ROWS = 1 << 16;

  private KeyFilters() {}

  static void push(JoinIndex index, Operator left, Execution execution) {
    if (index.table() != null) {
      pushKeys(index, index.table(), left, execution);
    }
    for (int i = 0; index.ranges() != null && i < index.operands().length; i++) {
      JoinCondition.Bound bound = index.condition().bounds().get(i);
      if (bound.left().column() >= 0 && !bound.left().type().isNested()) {
        Vector ends = KeyHashing.extremes(index.operands()[i], execution);
        Domain domain = Domain.compare(bound.op().swapped(), Key.of(ends, bound.isLower() ? 1 : 0));
        left.restrict(bound.left().column(), () -> domain);
      }
    }
  }

  private static void pushKeys(
      JoinIndex index, JoinHashTable table, Operator left, Execution execution) {
    Vector[] keys = index.keys();
    int[] distinct = fewDistinctRows(table, index.indexed(), keys[0].size());
    for (int key = 0; key < keys.length; key++) {
      JoinCondition.Equality equality = index.condition().keys().get(key);
      Vector values = keys[key];
      if (equality.left().column() >= 0 && !values.type().isNested()) {
        Domain present =
            distinct == null
                ? bounds(values, execution)
                : Domain.anyOf(
                    Arrays.stream(distinct)
                        .filter(row -> !values.isNull(row))
                        .mapToObj(row -> Key.of(values, row))
                        .toList());
        Domain domain = present.withNull(equality.nullsMatch() && values.presence() != null);
        left.restrict(equality.left().column(), () -> domain);

        if (execution.settings().useOptimizer()
            && (keys.length == 1 || values.size() <= RUNTIME_FILTER_ROWS)) {
          KeyFilter runtimeFilter = new KeyFilter();
          if (left.pushFilter(equality.left().column(), runtimeFilter)) {
            runtimeFilter.table =
                keys.length == 1
                    ? table
                    : JoinHashTable.of(new Vector[] {values}, index.indexed(), execution);
          }
        }
      }
    }
  }

  /** The runtime filter on one key. Its table is built only if an operator accepts it. */
  private static final class KeyFilter implements RuntimeFilter {
    @Nullable JoinHashTable table;

    @Override
    public Test newTest() {
      JoinHashTable.Reader reader = requireNonNull(table).newReader();
      return (batch, column, workspace) ->
          reader.filter(
              new Vector[] {batch.column(column)}, batch.size(), batch.selection(), workspace);
    }
  }

  /** Returns a row of each chain, or null if there are many. */
  private static int @Nullable [] fewDistinctRows(JoinHashTable table, long[] indexed, int rows) {
    int[] found = new int[EXACT_KEYS];
    int count = 0;
    for (int row = 0; row < rows; row++) {
      if (table.endsChain(row) && Masks.get(indexed, row)) {
        if (count == EXACT_KEYS) {
          return null;
        }
        found[count++] = row;
      }
    }
    return Arrays.copyOf(found, count);
  }

  private static Domain bounds(Vector values, Execution execution) {
    Vector ends = KeyHashing.extremes(values, execution);
    return ends.isNull(0) ? Domain.NONE : Domain.between(Key.of(ends, 0), Key.of(ends, 1));
  }
}
