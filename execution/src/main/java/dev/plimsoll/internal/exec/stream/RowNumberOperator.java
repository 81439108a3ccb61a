package dev.plimsoll.internal.exec.stream;

import dev.plimsoll.internal.exec.Execution;
import dev.plimsoll.internal.exec.Operator;
import dev.plimsoll.internal.exec.parallel.NumberedMorsels;
import dev.plimsoll.internal.exec.parallel.ReadAhead;
import dev.plimsoll.internal.scan.Morsels;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Adds each row's number as a last column, without holding any row.
 *
 * @param again the same rows once more, if they are cheap to count; threads can then share the work
 */
public record RowNumberOperator(
    Operator input, @Nullable Supplier<Operator> again, Execution execution) implements Operator {
  @Override
  public Morsels open() {
    long[] rowsBefore =
        again == null
            ? new long[1]
            : NumberedMorsels.count(again.get().open(), execution.workers());
    Morsels rows = again == null ? ReadAhead.of(input.open(), execution).asMorsel() : input.open();
    return NumberedMorsels.withNumbers(rows, rowsBefore, execution);
  }
}
