package dev.plimsoll.internal.exec.parallel;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.EncodedColumn;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.exec.Execution;
import dev.plimsoll.internal.scan.Cursor;
import dev.plimsoll.internal.scan.Morsels;
import dev.plimsoll.internal.scan.Workers;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** Morsels whose batches go through a step that knows how many rows came before. */
public record NumberedMorsels(
    Morsels input, IntToLongFunction rowsBefore, int morselsBefore, Step step, Execution execution)
    implements Morsels {
  /** An ordinal is a morsel's number, followed by this many bits for the row in it. */
  public static final int ROW_BITS = 36;

  /** One batch's turn. */
  @FunctionalInterface
  public interface Step {
    Batch apply(Batch batch, long rowsBefore, Workspace workspace);
  }

  /** Adds a last column with each row's number, from 1, given what {@link #count} returned. */
  public static Morsels withNumbers(Morsels input, long[] rowsBefore, Execution execution) {
    return new NumberedMorsels(
        input, morsel -> rowsBefore[morsel], 0, NumberedMorsels::numbered, execution);
  }

  /**
   * Adds a last column of BIGINTs that ascend with row order. Their gaps spare counting the rows.
   */
  public static Morsels withOrdinals(Morsels input, Execution execution) {
    return new NumberedMorsels(
        input, morsel -> (long) morsel << ROW_BITS, 0, NumberedMorsels::numbered, execution);
  }

  /** Returns the number of rows before each morsel, and then that of all rows. */
  public static long[] count(Morsels rows, Workers workers) {
    Map<Integer, Long> counts = new ConcurrentHashMap<>();
    workers.drain(rows, () -> new Counter(counts));
    long[] rowsBefore = new long[counts.size() + 1];
    for (int morsel = 0; morsel < counts.size(); morsel++) {
      rowsBefore[morsel + 1] = rowsBefore[morsel] + requireNonNull(counts.get(morsel));
    }
    return rowsBefore;
  }

  @Override
  public int count() {
    return input.count();
  }

  @Override
  public @Nullable Morsels next() {
    int morsels = morselsBefore + input.count();
    Morsels next = input.next();
    return next == null ? null : new NumberedMorsels(next, rowsBefore, morsels, step, execution);
  }

  @Override
  public Cursor newCursor() {
    Cursor cursor = input.newCursor();
    Workspace workspace = execution.newWorkspace();
    return new Cursor() {
      private long rows;

      @Override
      public void start(int morsel) {
        cursor.start(morsel);
        rows = rowsBefore.applyAsLong(morselsBefore + morsel);
      }

      @Override
      public @Nullable Batch next() {
        Batch batch = cursor.next();
        if (batch == null) {
          return null;
        }
        workspace.reset();
        long before = rows;
        rows += batch.selectedCount();
        return step.apply(batch, before, workspace);
      }
    };
  }

  private static Batch numbered(Batch batch, long rowsBefore, Workspace workspace) {
    long[] selection = batch.selection();
    int count = batch.selectedCount();
    int passed = batch.columnCount();
    return new Batch(
        batch.size(),
        selection,
        passed + 1,
        new Batch.Loader() {
          @Override
          public Vector load(int column, long[] wanted) {
            batch.narrow(wanted);
            return column < passed
                ? batch.column(column)
                : numbers(rowsBefore + 1, selection, count, batch.size(), workspace);
          }

          @Override
          public @Nullable EncodedColumn encoded(int column, long[] wanted) {
            batch.narrow(wanted);
            return column < passed ? batch.encoded(column) : null;
          }
        });
  }

  private static Vector numbers(
      long first, long[] selection, int count, int size, Workspace workspace) {
    long[] numbers = workspace.longs(size);
    if (count == size) {
      for (int row = 0; row < size; row++) {
        numbers[row] = first + row;
      }
    } else {
      long next = first;
      for (int row = 0; row < size; row++) {
        numbers[row] = next;
        next += (selection[row >>> 6] >>> row) & 1;
      }
    }
    return new FixedWidthVector(DataType.BIGINT, size, null, numbers);
  }

  private static final class Counter implements Workers.Sink {
    private final Map<Integer, Long> counts;
    private int morsel;
    private long rows;

    Counter(Map<Integer, Long> counts) {
      this.counts = counts;
    }

    @Override
    public void startMorsel(int number) {
      morsel = number;
      rows = 0;
    }

    @Override
    public void accept(Batch batch) {
      rows += batch.selectedCount();
    }

    @Override
    public void endMorsel() {
      counts.put(morsel, rows);
    }
  }
}
