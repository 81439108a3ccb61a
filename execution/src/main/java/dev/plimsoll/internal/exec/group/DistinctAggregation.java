package dev.plimsoll.internal.exec.group;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.EncodedColumn;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.exec.Execution;
import dev.plimsoll.internal.function.Argument;
import dev.plimsoll.internal.function.aggregate.AggregateFunction;
import dev.plimsoll.internal.function.aggregate.BuiltinAggregate;
import dev.plimsoll.internal.plan.AggregateCall;
import dev.plimsoll.internal.scan.Morsels;
import dev.plimsoll.internal.scan.Workers;
import dev.plimsoll.internal.sort.SortColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An aggregation with calls that need only the distinct values: DISTINCT ones, and {@code mode},
 * which also needs their counts.
 *
 * <p>Each set of DISTINCT arguments has a grouping of its own, on the keys and those arguments. Its
 * groups then enter the main grouping as rows, shaped like the input's. One more column names each
 * row's origin, and a call counts only the rows of its own origin.
 */
final class DistinctAggregation {
  private static final int INPUT_ORIGIN = -1;

  /**
   * The rows whose distinct values some calls need. The ordinal's column is -1 if none is ordered.
   *
   * @param counted the column whose values are counted, or -1
   */
  private record Source(
      List<Integer> values, List<GroupSpec.Guard> guards, int ordinal, int counted) {}

  private final List<DataType> types;
  private final long expectedRows;
  private final Execution execution;
  private final List<Source> sources = new ArrayList<>();
  private final List<Grouping> groupings = new ArrayList<>();
  private final Grouping main;

  /**
   * Whether the main aggregation also reads the input, for a non-DISTINCT call or to create every
   * group.
   */
  private final boolean needsInput;

  DistinctAggregation(
      GroupSpec spec,
      List<AggregateCall> planned,
      List<DataType> types,
      long expectedRows,
      Execution execution) {
    this.types = types;
    this.expectedRows = expectedRows;
    this.execution = execution;
    List<GroupSpec.Call> calls = new ArrayList<>();
    for (int i = 0; i < planned.size(); i++) {
      GroupSpec.Call call = spec.calls().get(i);
      boolean distinct = takes(planned.get(i));
      boolean counts = distinct && !planned.get(i).distinct();
      List<GroupSpec.Guard> guards = new ArrayList<>(distinct ? List.of() : call.guards());
      guards.add(
          new GroupSpec.Guard(
              types.size(), distinct ? originOf(spec.keys(), call, counts) : INPUT_ORIGIN));
      calls.add(
          counts
              ? commonest(call, guards)
              : new GroupSpec.Call(call.function(), call.arguments(), guards));
    }
    needsInput = planned.stream().anyMatch(call -> !takes(call) || call.filter() != null);
    if (!needsInput && sources.size() == 1) {
      // All rows have one origin.
      calls.replaceAll(call -> new GroupSpec.Call(call.function(), call.arguments(), List.of()));
    }
    main = Grouping.of(new GroupSpec(spec.keys(), spec.keyTypes(), calls), execution);
  }

  static boolean takes(AggregateCall call) {
    return call.distinct() || call.function().accumulators().get().picksCommonest();
  }

  /** Returns {@code any_value(value ORDER BY count DESC)}, whose ties go by the ordinal. */
  private GroupSpec.Call commonest(GroupSpec.Call call, List<GroupSpec.Guard> guards) {
    DataType type = call.function().result();
    return new GroupSpec.Call(
        BuiltinAggregate.ANY_VALUE
            .resolve(List.of(Argument.of(type)))
            .orderedBy(
                List.of(SortColumn.ascending(1).reversed()),
                List.of(type, DataType.BIGINT, DataType.BIGINT)),
        List.of(call.arguments().getFirst(), types.size() + 1, call.arguments().getLast()),
        guards);
  }

  private int originOf(List<Integer> keys, GroupSpec.Call call, boolean counts) {
    boolean ordered = call.function().ordered();
    List<Integer> arguments = call.arguments();
    Set<Integer> values = new LinkedHashSet<>(keys);
    values.addAll(call.read(arguments.size() - (ordered ? 1 : 0)));
    Source source =
        new Source(
            List.copyOf(values),
            call.guards(),
            ordered ? arguments.getLast() : -1,
            counts ? arguments.getFirst() : -1);
    if (!sources.contains(source)) {
      sources.add(source);
      groupings.add(
          DistinctPairs.of(specOf(source), Set.copyOf(keys).size(), expectedRows, execution));
    }
    return sources.indexOf(source);
  }

  /** For ordered aggregates, a distinct value takes the ordinal of its first row. */
  private GroupSpec specOf(Source source) {
    List<GroupSpec.Call> calls = new ArrayList<>();
    if (source.ordinal >= 0) {
      AggregateFunction min = BuiltinAggregate.MIN.resolve(List.of(Argument.of(DataType.BIGINT)));
      calls.add(new GroupSpec.Call(min, List.of(source.values.size()), List.of()));
    }
    if (source.counted >= 0) {
      calls.add(
          new GroupSpec.Call(BuiltinAggregate.COUNT_STAR.resolve(List.of()), List.of(), List.of()));
    }
    if (keepsSpelling(source)) {
      calls.add(
          new GroupSpec.Call(
              BuiltinAggregate.FIRST.resolve(List.of(Argument.of(types.get(source.counted)))),
              List.of(source.values.indexOf(source.counted), source.values.size()),
              List.of()));
    }
    return new GroupSpec(
        IntStream.range(0, source.values.size()).boxed().toList(),
        source.values.stream().map(types::get).toList(),
        calls);
  }

  /** A key is canonical, but the commonest value has the bits of its first row. */
  private boolean keepsSpelling(Source source) {
    return source.counted >= 0 && !types.get(source.counted).hasOneSpelling();
  }

  Morsels run(Morsels input) {
    execution.workers().drain(input, InputSink::new);
    for (int origin = 0; origin < sources.size(); origin++) {
      int from = origin;
      execution.workers().drain(groupings.get(origin).finish(), () -> valueSink(from));
    }
    return main.finish();
  }

  /** Adds the origin, and then the counts. Without any, that column is not read. */
  private static Batch withOrigin(
      Batch batch, int origin, @Nullable Vector counts, Workspace workspace) {
    return batch.withColumns(
        2,
        added -> {
          if (added == 1 && counts != null) {
            return counts;
          }
          long[] longs = workspace.longs(batch.size());
          Arrays.fill(longs, 0, batch.size(), origin);
          return new FixedWidthVector(DataType.BIGINT, batch.size(), null, longs);
        });
  }

  /** Returns where a source's groups have a column of the input, or -1. */
  private int positionOf(int column, Source source) {
    return column == source.ordinal
        ? source.values.size()
        : column == source.counted && keepsSpelling(source)
            ? source.values.size() + 2
            : source.values.indexOf(column);
  }

  private Workers.Sink valueSink(int origin) {
    Source source = sources.get(origin);
    Workers.Sink sink = main.newSink();
    Workspace workspace = execution.newWorkspace();
    return values -> {
      workspace.reset();
      Batch.Loader loader =
          new Batch.Loader() {
            @Override
            public Vector load(int column, long[] wanted) {
              int position = positionOf(column, source);
              return position < 0
                  ? Vectors.nulls(types.get(column), values.size(), workspace)
                  : values.column(position);
            }

            @Override
            public @Nullable EncodedColumn encoded(int column, long[] wanted) {
              int position = positionOf(column, source);
              return position < 0 ? null : values.encoded(position);
            }
          };
      sink.accept(
          withOrigin(
              new Batch(values.size(), values.selection(), types.size(), loader),
              origin,
              source.counted < 0 ? null : values.column(source.values.size() + 1),
              workspace));
    };
  }

  private final class InputSink implements Workers.Sink {
    private final Workspace workspace = execution.newWorkspace();
    private final Workers.@Nullable Sink mainSink = needsInput ? main.newSink() : null;
    private final List<Workers.Sink> sinks = groupings.stream().map(Grouping::newSink).toList();

    @Override
    public void accept(Batch batch) {
      workspace.reset();
      if (mainSink != null) {
        mainSink.accept(withOrigin(batch, INPUT_ORIGIN, null, workspace));
      }
      for (int origin = 0; origin < sinks.size(); origin++) {
        Source source = sources.get(origin);
        long[] rows = batch.selection();
        for (GroupSpec.Guard guard : source.guards) {
          rows = guard.select(batch, rows, workspace);
        }
        int values = source.values.size();
        Batch.Loader loader =
            batch.columnsAt(column -> column < values ? source.values.get(column) : source.ordinal);
        sinks
            .get(origin)
            .accept(
                new Batch(batch.size(), rows, source.ordinal < 0 ? values : values + 1, loader));
      }
    }
  }
}
