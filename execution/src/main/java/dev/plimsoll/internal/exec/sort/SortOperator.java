package dev.plimsoll.internal.exec.sort;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Layout;
import dev.plimsoll.internal.domain.Domain;
import dev.plimsoll.internal.exec.DomainFilter;
import dev.plimsoll.internal.exec.Execution;
import dev.plimsoll.internal.exec.Operator;
import dev.plimsoll.internal.exec.rows.RowSequence;
import dev.plimsoll.internal.exec.rows.RowStore;
import dev.plimsoll.internal.exec.stream.RuntimeFilterOperator;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.SortKey;
import dev.plimsoll.internal.scan.Morsels;
import dev.plimsoll.internal.sort.SortColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** ORDER BY, with the OFFSET and LIMIT that follow it. */
public final class SortOperator implements Operator {
  /** Beyond this, a top-k's repeated sorts cost more than its threshold saves. */
  private static final long MAX_TOP_BATCHES = 25;

  private final Plan.Sort plan;
  private final long offset;
  private final long end;
  private final Operator input;
  private final Execution execution;

  /**
   * Creates a sort that skips {@code offset} rows and gives at most {@code limit}, or all for -1.
   */
  public SortOperator(
      Plan.Sort plan, long offset, long limit, Operator input, Execution execution) {
    this.plan = plan;
    this.offset = offset;
    this.end = limit < 0 || limit > Long.MAX_VALUE - offset ? Long.MAX_VALUE : offset + limit;
    this.input = input;
    this.execution = execution;
  }

  @Override
  public void restrict(int output, Supplier<Domain> domain) {
    if (offset == 0 && end == Long.MAX_VALUE) {
      input.restrict(output, domain);
    }
  }

  @Override
  public Morsels open() {
    List<Column> columns = plan.outputs();
    List<DataType> types = new ArrayList<>(columns.stream().map(Column::type).toList());
    List<SortColumn> terms = new ArrayList<>(SortKey.terms(plan.keys(), columns));
    boolean top =
        end <= MAX_TOP_BATCHES * Math.min(execution.settings().batchRows(), Batch.DEFAULT_ROWS)
            && !terms.isEmpty();
    if (top) {
      types.add(DataType.BIGINT);
      terms.add(SortColumn.ascending(columns.size()));
    }
    RowStore store = new RowStore(types, execution);
    RowSequence rows =
        end == offset ? new RowSequence() : top ? collectTop(store, terms) : collect(store, terms);
    return new BucketMorsels(
        store,
        SortBuckets.covering(store, rows, terms, offset, end),
        terms,
        BucketMorsels.firstColumns(columns.size()),
        offset,
        end);
  }

  private RowSequence collectTop(RowStore store, List<SortColumn> terms) {
    TopK top = new TopK(store, terms, (int) end);
    int key = terms.getFirst().column();
    input.restrict(key, top::firstKeyDomain);
    if (filtersBy(key)) {
      input.pushFilter(key, new DomainFilter(top::firstKeyDomain));
    }
    return top.collect(input.open());
  }

  private RowSequence collect(RowStore store, List<SortColumn> terms) {
    if (end == Long.MAX_VALUE || terms.isEmpty() || !filtersBy(terms.getFirst().column())) {
      return store.collect(input.open());
    }
    CoarseThreshold threshold = new CoarseThreshold(terms.getFirst(), end);
    int key = terms.getFirst().column();
    input.restrict(key, threshold::firstKeyDomain);
    Operator filtered =
        RuntimeFilterOperator.of(
            input, key, new DomainFilter(threshold::firstKeyDomain), execution);
    return store.collect(filtered.open(), threshold::note);
  }

  /** Testing strings can cost more than the work that it would spare. */
  private boolean filtersBy(int key) {
    return execution.settings().useOptimizer()
        && plan.outputs().get(key).type().layout() == Layout.FIXED_WIDTH;
  }
}
