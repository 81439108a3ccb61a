package dev.plimsoll.internal.plan;

import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.function.Argument;
import dev.plimsoll.internal.function.aggregate.Accumulator;
import dev.plimsoll.internal.function.aggregate.AggregateFunction;
import dev.plimsoll.internal.function.aggregate.BuiltinAggregate;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One aggregate of a grouping.
 *
 * @param filter a BOOLEAN column; only rows where it is true count
 * @param order the ORDER BY inside the call, for {@code list} and its like
 */
public record AggregateCall(
    Column output,
    AggregateFunction function,
    List<Column> arguments,
    boolean distinct,
    @Nullable Column filter,
    List<SortKey> order) {
  public static AggregateCall of(BuiltinAggregate aggregate, List<Column> arguments) {
    return of(aggregate, arguments, null, List.of());
  }

  /** Returns a call that takes its arguments' types as they are, and is named after the first. */
  public static AggregateCall of(
      BuiltinAggregate aggregate,
      List<Column> arguments,
      @Nullable Column filter,
      List<SortKey> order) {
    AggregateFunction function =
        aggregate.resolve(arguments.stream().map(column -> Argument.of(column.type())).toList());
    String name = arguments.isEmpty() ? function.name() : arguments.getFirst().name();
    return new AggregateCall(
        new Column(name, function.result()), function, arguments, false, filter, order);
  }

  /** Returns every input column that the call reads. */
  public List<Column> inputs() {
    List<Column> inputs = new ArrayList<>(arguments);
    if (filter != null) {
      inputs.add(filter);
    }
    order.forEach(key -> inputs.add(key.column()));
    return inputs;
  }

  public Value resultOfNoRows() {
    Accumulator accumulator = function.accumulators().get();
    accumulator.ensureGroups(1);
    return Value.of(accumulator.finish(0, 1, Workspace.unpooled()), 0);
  }
}
