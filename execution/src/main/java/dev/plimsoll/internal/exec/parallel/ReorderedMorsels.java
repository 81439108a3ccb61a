package dev.plimsoll.internal.exec.parallel;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.scan.Cursor;
import dev.plimsoll.internal.scan.Morsels;
import java.util.function.IntBinaryOperator;
import org.jspecify.annotations.Nullable;

/** Hands out the morsels of each stage in another order. */
public final class ReorderedMorsels implements Morsels {
  /** Gives the input's morsel from a turn and the number of morsels. */
  private final IntBinaryOperator order;

  private Morsels stage;
  private int morselsBefore;

  private ReorderedMorsels(Morsels first, IntBinaryOperator order) {
    this.stage = first;
    this.order = order;
  }

  /**
   * Hands out the last morsel second. Data is often stored in the order of time, so the best rows
   * are at one end or the other. Once a top-k has seen both ends, its threshold lets the scan skip
   * the middle.
   */
  public static ReorderedMorsels lastEarly(Morsels first) {
    return new ReorderedMorsels(
        first, (turn, count) -> turn == 1 ? count - 1 : Math.max(0, turn - 1));
  }

  public static ReorderedMorsels backwards(Morsels first) {
    return new ReorderedMorsels(first, (turn, count) -> count - 1 - turn);
  }

  /** Maps the number of a morsel of the present stage, counted over all stages, to the input's. */
  public int numberInRowOrder(int number) {
    return morselsBefore + original(number - morselsBefore);
  }

  private int original(int morsel) {
    return order.applyAsInt(morsel, stage.count());
  }

  @Override
  public int count() {
    return stage.count();
  }

  @Override
  public Cursor newCursor() {
    Cursor cursor = stage.newCursor();
    return new Cursor() {
      @Override
      public void start(int morsel) {
        cursor.start(original(morsel));
      }

      @Override
      public @Nullable Batch next() {
        return cursor.next();
      }
    };
  }

  @Override
  public @Nullable Morsels next() {
    morselsBefore += stage.count();
    Morsels next = stage.next();
    if (next == null) {
      return null;
    }
    stage = next;
    return this;
  }
}
