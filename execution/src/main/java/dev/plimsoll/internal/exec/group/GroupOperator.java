package dev.plimsoll.internal.exec.group;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.domain.Domain;
import dev.plimsoll.internal.exec.Execution;
import dev.plimsoll.internal.exec.Operator;
import dev.plimsoll.internal.exec.RuntimeFilter;
import dev.plimsoll.internal.exec.parallel.NumberedMorsels;
import dev.plimsoll.internal.exec.sort.SortOperator;
import dev.plimsoll.internal.exec.stream.PushedFilters;
import dev.plimsoll.internal.exec.stream.RuntimeFilterOperator;
import dev.plimsoll.internal.function.aggregate.Accumulator;
import dev.plimsoll.internal.function.aggregate.AggregateFunction;
import dev.plimsoll.internal.optimize.join.CardinalityEstimate;
import dev.plimsoll.internal.plan.AggregateCall;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.Plans;
import dev.plimsoll.internal.plan.SortKey;
import dev.plimsoll.internal.scan.Morsels;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Runs a {@link Plan.Aggregate}, with keys or without. */
public final class GroupOperator implements Operator {
  private final Plan.Aggregate plan;
  private final Execution execution;

  /** The input, with a column of ordinals for each row order that a call depends on. */
  private Operator rows;

  private final List<Column> columns;
  private final Map<Column, Integer> positions = new HashMap<>();
  private final Map<List<SortKey>, Column> ordinals = new HashMap<>();
  private final Operator input;
  private final PushedFilters pushed = new PushedFilters();

  public GroupOperator(Plan.Aggregate plan, Operator input, Execution execution) {
    this.plan = plan;
    this.input = input;
    this.execution = execution;
    rows = input;
    columns = new ArrayList<>(plan.input().outputs());
    for (int position = 0; position < columns.size(); position++) {
      positions.put(columns.get(position), position);
    }
  }

  @Override
  public void restrict(int output, Supplier<Domain> domain) {
    if (output < plan.keys().size()) {
      input.restrict(positionOf(plan.keys().get(output)), domain);
      pushed.add(output, domain);
    }
  }

  @Override
  public boolean pushFilter(int output, RuntimeFilter runtimeFilter) {
    if (output >= plan.keys().size()) {
      return false;
    }
    rows =
        RuntimeFilterOperator.of(
            rows, positionOf(plan.keys().get(output)), runtimeFilter, execution);
    pushed.add(output, runtimeFilter);
    return true;
  }

  @Override
  public Morsels open() {
    return pushed.applyTo(aggregate(), execution);
  }

  private Morsels aggregate() {
    List<Integer> keys = new ArrayList<>();
    List<DataType> keyTypes = new ArrayList<>();
    for (Column key : plan.keys()) {
      keys.add(positionOf(key));
      keyTypes.add(key.type());
    }
    List<GroupSpec.Call> calls = new ArrayList<>();
    boolean distinct = false;
    for (AggregateCall call : plan.calls()) {
      calls.add(locate(call));
      distinct |= DistinctAggregation.takes(call);
    }
    GroupSpec spec = new GroupSpec(keys, keyTypes, calls);
    Morsels morsels =
        new Stretches(rows.open(), execution.workers().threads(), wantsLateRows(calls));
    if (distinct) {
      List<DataType> types = columns.stream().map(Column::type).toList();
      long expectedRows = keys.isEmpty() ? 0 : (long) CardinalityEstimate.of(plan.input()).rows();
      return new DistinctAggregation(spec, plan.calls(), types, expectedRows, execution)
          .run(morsels);
    }
    Grouping grouping = Grouping.of(spec, execution);
    execution.workers().drain(morsels, grouping::newSink);
    return grouping.finish();
  }

  /**
   * Stored rows tend to ascend. So if the calls pick the latest row of each group, reading from the
   * end lets most rows lose at once.
   */
  private boolean wantsLateRows(List<GroupSpec.Call> calls) {
    List<Accumulator> ordered =
        calls.stream()
            .map(GroupSpec.Call::function)
            .filter(AggregateFunction::ordered)
            .map(function -> function.accumulators().get())
            .toList();
    return !ordered.isEmpty()
        && ordered.stream().allMatch(Accumulator::picksGreatest)
        && Plans.isCheapToReread(plan.input());
  }

  private int positionOf(Column column) {
    return requireNonNull(positions.get(column));
  }

  private GroupSpec.Call locate(AggregateCall call) {
    AggregateFunction function = call.function();
    List<Column> arguments = new ArrayList<>(call.arguments());
    // The rows of a group tie on its keys.
    List<SortKey> order =
        call.order().stream()
            .filter(
                key -> !plan.keys().contains(key.column()) || !key.column().type().hasOneSpelling())
            .toList();
    if (function.ordered() && (order.isEmpty() || needsSortedInput(call))) {
      arguments.add(ordinalOf(order));
    } else if (function.ordered()) {
      for (SortKey key : order) {
        if (!arguments.contains(key.column())) {
          arguments.add(key.column());
        }
      }
      arguments.add(ordinalOf(List.of()));
      function =
          function.orderedBy(
              SortKey.terms(order, arguments), arguments.stream().map(Column::type).toList());
    }
    Column filter = call.filter();
    return new GroupSpec.Call(
        function,
        arguments.stream().map(this::positionOf).toList(),
        filter == null ? List.of() : List.of(new GroupSpec.Guard(positionOf(filter), 1)));
  }

  /**
   * An accumulator orders each group's rows itself. But a distinct value in the order of other
   * columns needs the place of its first row, and all threads should share the sort of a single
   * group.
   */
  private boolean needsSortedInput(AggregateCall call) {
    return call.distinct()
        ? !call.order().stream().map(SortKey::column).allMatch(call.arguments()::contains)
        : DistinctAggregation.takes(call)
            || (plan.keys().isEmpty() && call.function().accumulators().get().isHolistic());
  }

  /** Returns a column that ascends in an order, whose ties keep the order of the input. */
  private Column ordinalOf(List<SortKey> order) {
    Column known = ordinals.get(order);
    if (known != null) {
      return known;
    }
    if (!order.isEmpty()) {
      Column inputOrdinal = ordinalOf(List.of());
      if (ordinals.size() > 1) {
        sortBy(List.of(new SortKey(inputOrdinal, false, false)));
      }
      sortBy(order);
    }
    Operator unnumbered = rows;
    rows = () -> NumberedMorsels.withOrdinals(unnumbered.open(), execution);
    Column ordinal = new Column("ordinal", DataType.BIGINT);
    positions.put(ordinal, columns.size());
    columns.add(ordinal);
    ordinals.put(order, ordinal);
    return ordinal;
  }

  private void sortBy(List<SortKey> order) {
    Plan layout = new Plan.Values(List.of(), List.copyOf(columns));
    rows = new SortOperator(new Plan.Sort(layout, order), 0, -1, rows, execution);
  }
}
