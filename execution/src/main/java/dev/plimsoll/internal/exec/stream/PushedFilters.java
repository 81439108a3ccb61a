package dev.plimsoll.internal.exec.stream;

import dev.plimsoll.internal.domain.Domain;
import dev.plimsoll.internal.exec.DomainFilter;
import dev.plimsoll.internal.exec.Execution;
import dev.plimsoll.internal.exec.RuntimeFilter;
import dev.plimsoll.internal.scan.Morsels;
import dev.plimsoll.internal.scan.WrappedMorsels;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * The filters that a grouping or a window has passed to its input, to be applied to its output too.
 *
 * <p>The input may drop only some rows of a key that fails a filter. That key's results are then
 * wrong, and an expression above could raise an error on them before their rows are discarded.
 */
public final class PushedFilters {
  private record Entry(int output, RuntimeFilter filter) {}

  private final List<Entry> entries = new ArrayList<>();

  public void add(int output, RuntimeFilter filter) {
    entries.add(new Entry(output, filter));
  }

  public void add(int output, Supplier<Domain> domain) {
    add(output, new DomainFilter(domain));
  }

  /** Returns the rows that pass every filter. */
  public Morsels applyTo(Morsels output, Execution execution) {
    Morsels rows = output;
    for (Entry entry : entries) {
      rows = WrappedMorsels.map(rows, execution::newWorkspace, () -> narrowing(entry));
    }
    return rows;
  }

  private static WrappedMorsels.BatchMapper narrowing(Entry entry) {
    RuntimeFilter.Test test = entry.filter.newTest();
    return (batch, workspace) -> {
      if (batch.selectedCount() > 0) {
        batch.narrow(test.select(batch, entry.output, workspace));
      }
      return batch;
    };
  }
}
