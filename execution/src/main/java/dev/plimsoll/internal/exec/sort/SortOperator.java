package dev.plimsoll.internal.exec.sort;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Layout;
import dev.plimsoll.internal.domain.Domain;
import dev.plimsoll.internal.exec.DomainFilter;
import dev.plimsoll.internal.exec.Execution;
import dev.plimsoll.internal.exec.Operator;
import dev.plimsoll.internal.exec.rows.RowSequence;
import dev.plimsoll.internal.exec.rows.RowStore;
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
  private static final int MAX_TOP_ROWS = 100_000;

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
    boolean top = end <= MAX_TOP_ROWS && !terms.isEmpty();
    if (top) {
      types.add(DataType.BIGINT);
      terms.add(SortColumn.ascending(columns.size()));
    }
    RowStore store = new RowStore(types, execution);
    RowSequence rows =
        end == offset
            ? new RowSequence()
            : top ? collectTop(store, terms) : store.collect(input.open());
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
    // Testing strings can cost more than the joins and filters that it would spare.
    if (execution.settings().useOptimizer()
        && store.types().get(key).layout() == Layout.FIXED_WIDTH) {
      input.pushFilter(key, new DomainFilter(top::firstKeyDomain));
    }
    return top.collect(input.open());
  }
}
