package dev.plimsoll.internal.command;

import dev.plimsoll.internal.domain.RowFilter;
import dev.plimsoll.internal.scan.DelegatingSource;
import dev.plimsoll.internal.scan.Morsels;
import dev.plimsoll.internal.scan.NeighbourIndex;
import dev.plimsoll.internal.scan.RowSource;
import dev.plimsoll.internal.scan.ScanRequest;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * Notes the filters under which a table is scanned. It claims no bounds, so that the filters hold
 * for rows that are added later too.
 */
final class WatchedScan extends DelegatingSource {
  private final RowSource table;
  private final Queue<RowFilter> filters = new ConcurrentLinkedQueue<>();

  WatchedScan(RowSource table) {
    super(table, table::scan);
    this.table = table;
  }

  @Override
  public boolean isColumnar() {
    return true;
  }

  /** A search notes no filter, or only those beside its distance, which pass more rows than it. */
  @Override
  public @Nullable NeighbourIndex neighbours(int column) {
    return table.neighbours(column);
  }

  @Override
  public Morsels scan(ScanRequest request) {
    filters.add(request.filter().get());
    return super.scan(request);
  }

  /** Returns a filter that passes every row which could have changed the result. */
  RowFilter read() {
    return filters.isEmpty() ? RowFilter.all() : new RowFilter.Or(List.copyOf(filters));
  }
}
