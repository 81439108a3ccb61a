package dev.plimsoll.internal.exec.stream;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.domain.Domain;
import dev.plimsoll.internal.exec.Execution;
import dev.plimsoll.internal.exec.Operator;
import dev.plimsoll.internal.exec.RuntimeFilter;
import dev.plimsoll.internal.scan.Morsels;
import dev.plimsoll.internal.scan.WrappedMorsels;
import java.util.function.Supplier;

/** Drops the rows that fail a runtime filter, for as long as most of them do. */
public record RuntimeFilterOperator(
    Operator input, int column, RuntimeFilter runtimeFilter, Execution execution)
    implements Operator {
  /** After a batch that mostly passed, this many go untested. */
  private static final int UNTESTED_BATCHES = 31;

  /** Returns the input with the runtime filter applied as far down as it goes. */
  public static Operator of(
      Operator input, int column, RuntimeFilter runtimeFilter, Execution execution) {
    return input.pushFilter(column, runtimeFilter)
        ? input
        : new RuntimeFilterOperator(input, column, runtimeFilter, execution);
  }

  @Override
  public void restrict(int output, Supplier<Domain> domain) {
    input.restrict(output, domain);
  }

  @Override
  public boolean pushFilter(int output, RuntimeFilter other) {
    return input.pushFilter(output, other);
  }

  @Override
  public Morsels open() {
    return WrappedMorsels.map(
        input.open(),
        execution::newWorkspace,
        () -> new Filtering(column, runtimeFilter.newTest()));
  }

  private static final class Filtering implements WrappedMorsels.BatchMapper {
    private final int column;
    private final RuntimeFilter.Test test;
    private int untested;

    Filtering(int column, RuntimeFilter.Test test) {
      this.column = column;
      this.test = test;
    }

    @Override
    public Batch apply(Batch batch, Workspace workspace) {
      int before = batch.selectedCount();
      if (untested > 0) {
        untested--;
      } else if (before > 0) {
        batch.narrow(test.select(batch, column, workspace));
        untested = 3L * batch.selectedCount() > before ? UNTESTED_BATCHES : 0;
      }
      return batch;
    }
  }
}
