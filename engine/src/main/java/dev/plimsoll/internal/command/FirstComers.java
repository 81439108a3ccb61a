package dev.plimsoll.internal.command;

import dev.plimsoll.internal.bind.BoundStatement;
import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.exec.Execution;
import dev.plimsoll.internal.exec.parallel.ReadAhead;
import dev.plimsoll.internal.scan.Morsels;
import dev.plimsoll.internal.scan.WrappedMorsels;
import dev.plimsoll.kernels.Masks;
import java.util.Arrays;

/**
 * Takes an upsert's rows one at a time, and keeps those that share no key with a row that was kept
 * before. See {@link BoundStatement.Upsert#rivalries}.
 */
final class FirstComers implements WrappedMorsels.BatchMapper {
  /** For each key, a bit for each number that a kept row has. */
  private final long[][] taken;

  private FirstComers(int keys) {
    this.taken = new long[keys][0];
  }

  /** Returns the rows to store, without the columns of the rivalries. */
  static Morsels of(Morsels rows, int rivalries, Execution execution) {
    if (rivalries == 0) {
      return rows;
    }
    FirstComers filter = new FirstComers(rivalries);
    return WrappedMorsels.map(
        ReadAhead.of(rows, execution).asMorsel(), execution::newWorkspace, () -> filter);
  }

  @Override
  public Batch apply(Batch batch, Workspace workspace) {
    int size = batch.size();
    int columns = batch.columnCount() - taken.length;
    long[][] numbers = new long[taken.length][];
    Arrays.setAll(numbers, key -> ((FixedWidthVector) batch.column(columns + key)).longs());
    long[] kept = workspace.mask(size, false);
    long[] selected = batch.selection();
    for (int row = Masks.next(selected, 0, size);
        row >= 0;
        row = Masks.next(selected, row + 1, size)) {
      if (isFree(numbers, row)) {
        take(numbers, row);
        Masks.set(kept, row);
      }
    }
    batch.narrow(kept);
    return new Batch(size, batch.selection(), columns, (column, _) -> batch.column(column));
  }

  private boolean isFree(long[][] numbers, int row) {
    for (int key = 0; key < taken.length; key++) {
      long number = numbers[key][row];
      int word = word(number);
      if (word < taken[key].length && (taken[key][word] & 1L << number) != 0) {
        return false;
      }
    }
    return true;
  }

  private void take(long[][] numbers, int row) {
    for (int key = 0; key < taken.length; key++) {
      long number = numbers[key][row];
      int word = word(number);
      if (word >= taken[key].length) {
        taken[key] = Arrays.copyOf(taken[key], word + word / 2 + 1);
      }
      taken[key][word] |= 1L << number;
    }
  }

  private static int word(long number) {
    return Math.toIntExact(number / Long.SIZE);
  }
}
