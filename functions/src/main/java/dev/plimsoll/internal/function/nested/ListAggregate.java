package dev.plimsoll.internal.function.nested;

import static dev.plimsoll.internal.function.Signature.args;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.ListVector;
import dev.plimsoll.internal.columnar.Span;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.function.Argument;
import dev.plimsoll.internal.function.RowLoops;
import dev.plimsoll.internal.function.ScalarFunction;
import dev.plimsoll.internal.function.Signature;
import dev.plimsoll.internal.function.aggregate.Accumulator;
import dev.plimsoll.internal.function.aggregate.AggregateDefinition;
import dev.plimsoll.internal.function.aggregate.AggregateFunction;
import dev.plimsoll.internal.function.scalar.Call;
import dev.plimsoll.internal.function.scalar.ScalarDefinition;
import dev.plimsoll.kernels.Masks;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Applies an aggregate to the elements of each list: {@code list_sum(l)} or {@code
 * list_aggregate(l, 'sum')}.
 *
 * @param fixed the aggregate, or null if the second argument names it
 * @param aggregates finds an aggregate by that name, or throws
 */
public record ListAggregate(
    String name,
    @Nullable AggregateDefinition fixed,
    Function<String, AggregateDefinition> aggregates)
    implements ScalarDefinition {
  @Override
  public Signature signature() {
    return fixed != null
        ? args("l")
        : args("list, function_name").alias("list_aggr", "array_aggregate", "array_aggr");
  }

  @Override
  public ScalarFunction resolve(Call call) {
    List<Argument> arguments = call.arguments();
    boolean byName = fixed == null;
    int firstExtra = byName ? 2 : 1;
    DataType list = arguments.size() < firstExtra ? DataType.BOOLEAN : arguments.getFirst().type();
    if (list.id() != TypeId.LIST && list.id() != TypeId.ARRAY && list.id() != TypeId.NULL) {
      throw new PlimsollException(
          ErrorCode.TYPE_MISMATCH,
          call.name() + " takes a list" + (byName ? " and the name of an aggregate" : ""));
    }
    List<Argument> inputs = new ArrayList<>();
    inputs.add(Argument.of(list.id() == TypeId.NULL ? list : list.element()));
    inputs.addAll(arguments.subList(firstExtra, arguments.size()));
    AggregateFunction aggregate =
        (fixed != null ? fixed : aggregates.apply(aggregateName(call))).resolve(inputs);
    List<DataType> parameters = new ArrayList<>(aggregate.parameters());
    parameters.set(0, DataType.list(parameters.getFirst()));
    if (byName) {
      parameters.add(1, DataType.VARCHAR);
    }
    return new ScalarFunction(
        call.name(),
        parameters,
        aggregate.result(),
        ScalarFunction.Behavior.MAY_FAIL,
        () ->
            (in, size, rows, workspace) ->
                apply(
                    aggregate,
                    in,
                    firstExtra,
                    size,
                    Vectors.present(in[0], rows, workspace),
                    workspace));
  }

  private static String aggregateName(Call call) {
    String aggregate = call.text(1);
    if (aggregate == null) {
      throw RowLoops.invalid(call.name() + " needs the aggregate's name as a constant string");
    }
    return aggregate;
  }

  private static @Nullable Vector ofRanges(
      Accumulator accumulator, ListVector lists, long[] rows, Workspace workspace) {
    int size = lists.size();
    int first = Masks.next(rows, 0, size);
    if (first < 0) {
      return null;
    }
    long[] spans = lists.spans();
    long empty = Span.of(lists.offset(first), 0);
    int[] starts = workspace.ints(size);
    int[] ends = workspace.ints(size);
    for (int row = 0; row < size; row++) {
      long span = Masks.get(rows, row) ? spans[row] : empty;
      starts[row] = Span.offset(span);
      ends[row] = Span.end(span);
    }
    return accumulator.ofRanges(List.of(lists.elements()), null, starts, ends, size, workspace);
  }

  /** Makes each list a group, and feeds their elements a batch at a time. */
  private static Vector apply(
      AggregateFunction aggregate,
      Vector[] in,
      int firstExtra,
      int size,
      long[] rows,
      Workspace workspace) {
    ListVector lists = (ListVector) in[0];
    Accumulator accumulator = aggregate.accumulators().get();
    Vector direct = in.length == firstExtra ? ofRanges(accumulator, lists, rows, workspace) : null;
    if (direct != null) {
      return direct.withPresence(Vectors.present(direct, rows, workspace));
    }
    accumulator.ensureGroups(size);
    Workspace scratch = new Workspace(workspace.kernels());
    int[] elements = workspace.ints(Batch.DEFAULT_ROWS);
    int[] groups = workspace.ints(Batch.DEFAULT_ROWS);

    for (int row = 0, next = 0; row < size; ) {
      int count = 0;
      while (row < size && count < Batch.DEFAULT_ROWS) {
        int length = Masks.get(rows, row) ? lists.length(row) : 0;
        int first = lists.offset(row);
        for (int end = next + Math.min(length - next, Batch.DEFAULT_ROWS - count);
            next < end;
            next++) {
          elements[count] = first + next;
          groups[count++] = row;
        }
        if (next == length) {
          row++;
          next = 0;
        }
      }
      if (count > 0) {
        List<Vector> inputs = new ArrayList<>();
        inputs.add(Vectors.gather(lists.elements(), elements, count, scratch));
        for (int extra = firstExtra; extra < in.length; extra++) {
          inputs.add(Vectors.gather(in[extra], groups, count, scratch));
        }
        if (aggregate.ordered()) {
          long[] order = scratch.longs(count);
          for (int i = 0; i < count; i++) {
            order[i] = elements[i];
          }
          inputs.add(new FixedWidthVector(DataType.BIGINT, count, null, order));
        }
        accumulator.add(
            groups, inputs.toArray(Vector[]::new), count, scratch.mask(count, true), scratch);
        scratch.reset();
      }
    }
    Vector result = accumulator.finish(0, size, workspace);
    return result.withPresence(Vectors.present(result, rows, workspace));
  }
}
