package dev.plimsoll.internal.exec.window;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.domain.Domain;
import dev.plimsoll.internal.exec.Execution;
import dev.plimsoll.internal.exec.Operator;
import dev.plimsoll.internal.exec.Settings;
import dev.plimsoll.internal.exec.parallel.Stages;
import dev.plimsoll.internal.exec.rows.OrderedRows;
import dev.plimsoll.internal.exec.rows.RowSequence;
import dev.plimsoll.internal.exec.rows.RowStore;
import dev.plimsoll.internal.exec.sort.BucketMorsels;
import dev.plimsoll.internal.exec.sort.SortBuckets;
import dev.plimsoll.internal.exec.sort.SortedRows;
import dev.plimsoll.internal.exec.stream.PushedFilters;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.scan.Morsels;
import dev.plimsoll.internal.scan.RangeMorsels;
import dev.plimsoll.internal.sort.SortColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Window functions over one partitioning and order. Rows come out in that order, and ties in input
 * order, unless a {@link GroupedWindow} spares the sort.
 *
 * <p>Rows are cut into buckets of whole partitions. One thread sorts and evaluates each, unless it
 * is a single large partition.
 */
public final class WindowOperator implements Operator {
  /** A partition of fewer batches is not worth sharing among threads. */
  private static final int MIN_SHARED_BATCHES = 32;

  private static final int BATCHES_PER_MORSEL = 32;

  private final Plan.Window plan;
  private final Operator input;
  private final @Nullable Supplier<Operator> again;
  private final List<Consumer<Operator>> restrictions = new ArrayList<>();
  private final PushedFilters pushed = new PushedFilters();
  private final Execution execution;

  public WindowOperator(Plan.Window plan, Operator input, Execution execution) {
    this(plan, input, null, execution);
  }

  /**
   * With {@code again}, which makes operators like the input, it may read twice and store nothing.
   */
  public WindowOperator(
      Plan.Window plan, Operator input, @Nullable Supplier<Operator> again, Execution execution) {
    this.again = again;
    this.plan = plan;
    this.input = input;
    this.execution = execution;
  }

  @Override
  public void restrict(int output, Supplier<Domain> domain) {
    if (plan.partition().contains(plan.outputs().get(output))) {
      input.restrict(output, domain);
      restrictions.add(other -> other.restrict(output, domain));
      pushed.add(output, domain);
    }
  }

  @Override
  public Morsels open() {
    return pushed.applyTo(evaluate(), execution);
  }

  private Morsels evaluate() {
    boolean groups = GroupedWindow.suits(plan);
    Morsels grouped =
        groups && again != null ? new GroupedWindow(plan, this::reopen, execution).tryOpen() : null;
    if (grouped != null) {
      return grouped;
    }
    WindowLayout layout = new WindowLayout(plan);
    RowStore store = new RowStore(layout.storedTypes(), execution);
    RowSequence rows = store.collect(input.open(), layout::toStored);
    if (groups && again == null && rows.count() <= SortedRows.MAX_ROWS) {
      OrderedRows stored = SortedRows.sort(store, rows, List.of()).view();
      grouped = new GroupedWindow(plan, () -> read(layout, stored), execution).tryOpen();
      if (grouped != null) {
        return Stages.finallyDo(grouped, rows::release);
      }
    }
    Settings settings = execution.settings();
    long sharedRows =
        settings.threads() == 1
            ? Long.MAX_VALUE
            : Math.max(
                (long) MIN_SHARED_BATCHES * settings.batchRows(),
                rows.count() / (2L * settings.threads()));
    return new Output(layout, store, sharedRows)
        .stages(SortBuckets.keepingTies(store, rows, layout.partitionTerms()), 0);
  }

  private Morsels reopen() {
    Operator rows = requireNonNull(again).get();
    restrictions.forEach(restriction -> restriction.accept(rows));
    return rows.open();
  }

  private Morsels read(WindowLayout layout, OrderedRows rows) {
    List<Column> inputs = plan.input().outputs();
    return RangeMorsels.of(
        rows.size(),
        execution.settings().batchRows(),
        BATCHES_PER_MORSEL,
        execution.settings().kernels(),
        (from, count, workspace) ->
            new Batch(
                count,
                workspace.mask(count, true),
                inputs.size(),
                (column, _) ->
                    layout.read(rows, inputs.get(column), (int) from, count, workspace)));
  }

  /** Gives each large partition a stage of its own, and the buckets between them one together. */
  private record Output(WindowLayout layout, RowStore store, long sharedRows) {
    Morsels stages(List<SortBuckets.Bucket> buckets, int first) {
      int shared = first;
      while (shared < buckets.size() && !isShared(buckets.get(shared))) {
        shared++;
      }
      boolean alone = shared == first && first < buckets.size();
      int end = alone ? first + 1 : shared;
      Morsels stage =
          alone
              ? new SharedPartition(layout, store, buckets.get(first).rows())
              : oneThreadEach(buckets.subList(first, end));
      return Stages.concat(stage, () -> end == buckets.size() ? null : stages(buckets, end));
    }

    private boolean isShared(SortBuckets.Bucket bucket) {
      RowSequence rows = bucket.rows();
      return bucket.uniform()
          && (rows.count() > sharedRows || rows.workingBytes() > store.threadBytes());
    }

    private Morsels oneThreadEach(List<SortBuckets.Bucket> buckets) {
      List<SortColumn> terms = new ArrayList<>(layout.partitionTerms());
      terms.addAll(layout.orderTerms());
      BucketMorsels.Output output =
          bucket ->
              new WindowBatches(
                      layout.plan(), new WindowRows(layout, bucket, false, store.execution()))
                  .newProducer();
      return new BucketMorsels(store, buckets, terms, output, 0, Long.MAX_VALUE);
    }
  }
}
