package dev.plimsoll.internal.exec.group;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.CompressedText;
import dev.plimsoll.internal.columnar.EncodedColumn;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.function.aggregate.Accumulator;
import dev.plimsoll.internal.function.aggregate.AggregateResults;
import dev.plimsoll.internal.function.aggregate.SpillContext;
import dev.plimsoll.internal.scan.Workers;
import dev.plimsoll.kernels.Masks;
import dev.plimsoll.kernels.internal.OutOfLine;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The states of a grouping's calls, for groups by dense id. A call may read another's state, as a
 * sum does a mean's.
 */
final class AggregateStates {
  private static final int SPARSE = 3;

  private record Fed(GroupSpec.Call call, Accumulator accumulator) {}

  private final List<Fed> fed = new ArrayList<>();
  private final AggregateResults[] results;

  AggregateStates(List<GroupSpec.Call> calls) {
    List<Accumulator> own = new ArrayList<>();
    Map<List<?>, List<Integer>> byInput = new LinkedHashMap<>();
    for (GroupSpec.Call call : calls) {
      List<?> input = List.of(call.read(call.arguments().size()), call.guards());
      byInput.computeIfAbsent(input, _ -> new ArrayList<>()).add(own.size());
      own.add(call.function().accumulators().get());
    }
    results = new AggregateResults[own.size()];
    for (List<Integer> alike : byInput.values()) {
      List<Integer> states = fewestStates(alike, own);
      for (int call : alike) {
        results[call] =
            states.contains(call) ? own.get(call) : requireNonNull(readFrom(states, call, own));
      }
      states.forEach(call -> fed.add(new Fed(calls.get(call), own.get(call))));
    }
  }

  /** Of several calls on one input, returns the fewest whose states serve all of them. */
  private static List<Integer> fewestStates(List<Integer> calls, List<Accumulator> own) {
    List<Integer> states = new ArrayList<>();
    for (int call : calls) {
      if (readFrom(states, call, own) == null) {
        states.removeIf(other -> own.get(call).resultsOf(own.get(other)) != null);
        states.add(call);
      }
    }
    return states;
  }

  private static @Nullable AggregateResults readFrom(
      List<Integer> states, int call, List<Accumulator> own) {
    for (int state : states) {
      AggregateResults shared = own.get(state).resultsOf(own.get(call));
      if (shared != null) {
        return shared;
      }
    }
    return null;
  }

  void seal() {
    fed.forEach(state -> state.accumulator.seal());
  }

  boolean isHolistic() {
    return fed.stream().anyMatch(state -> state.accumulator.isHolistic());
  }

  /** Returns the number of states that take rows. */
  int stateCount() {
    return fed.size();
  }

  AggregateResults results(int call) {
    return results[call];
  }

  void ensureGroups(int count) {
    for (Fed state : fed) {
      state.accumulator.ensureGroups(count);
    }
  }

  void use(SpillContext spillContext) {
    fed.forEach(state -> state.accumulator.use(spillContext));
  }

  long retainedBytes() {
    long bytes = 0;
    for (Fed state : fed) {
      bytes += state.accumulator.retainedBytes();
    }
    return bytes;
  }

  /** Adds each selected row to the group of its id, or without ids to {@code group}. */
  void add(Batch batch, int @Nullable [] ids, int group, Workspace workspace) {
    for (Fed state : fed) {
      long[] rows = batch.selection();
      for (GroupSpec.Guard guard : state.call.guards()) {
        rows = guard.select(batch, rows, workspace);
      }
      long[] left =
          addEncoded(
              state,
              batch,
              ids,
              group,
              contenders(state, batch, ids, group, rows, workspace),
              workspace);
      if (Masks.isEmpty(left, batch.size())) {
        continue;
      }
      Vector[] arguments = argumentsOf(state.call, batch, left, workspace);
      if (ids == null) {
        OutOfLine.run(
            () -> state.accumulator.addAll(group, arguments, batch.size(), left, workspace));
      } else {
        OutOfLine.run(() -> state.accumulator.add(ids, arguments, batch.size(), left, workspace));
      }
    }
  }

  /** Returns vectors that are right in some rows. If those are few, it decodes no other strings. */
  private static Vector[] argumentsOf(
      GroupSpec.Call call, Batch batch, long[] rows, Workspace workspace) {
    boolean few = SPARSE * Masks.count(rows, batch.size()) < batch.selectedCount();
    Vector[] arguments = new Vector[call.arguments().size()];
    for (int i = 0; i < arguments.length; i++) {
      int column = call.arguments().get(i);
      arguments[i] =
          few && batch.encoded(column) instanceof CompressedText text
              ? text.decode(rows, workspace)
              : batch.column(column);
    }
    return arguments;
  }

  private static long[] contenders(
      Fed state, Batch batch, int @Nullable [] ids, int group, long[] rows, Workspace workspace) {
    List<Integer> positions = state.call.arguments();
    Batch arguments =
        new Batch(
            batch.size(), batch.selection(), positions.size(), batch.columnsAt(positions::get));
    return OutOfLine.get(
        () -> state.accumulator.contenders(ids, group, arguments, rows, workspace));
  }

  private static long[] addEncoded(
      Fed state, Batch batch, int @Nullable [] ids, int group, long[] rows, Workspace workspace) {
    if (Masks.isEmpty(rows, batch.size())) {
      return rows;
    }
    EncodedColumn[] arguments = new EncodedColumn[state.call.arguments().size()];
    for (int i = 0; i < arguments.length; i++) {
      EncodedColumn encoded = batch.encoded(state.call.arguments().get(i));
      if (encoded == null) {
        return rows;
      }
      arguments[i] = encoded;
    }
    return arguments.length == 0
        ? rows
        : OutOfLine.get(
            () ->
                state.accumulator.addEncoded(ids, group, arguments, batch.size(), rows, workspace));
  }

  /** Adds each group of each of the others to the group {@code into[other][group]}. */
  void mergeAll(List<AggregateStates> others, int[][] into, Workers workers) {
    workers.forEach(others.size() + 1, (_, i) -> (i < others.size() ? others.get(i) : this).seal());
    workers.forEach(
        fed.size(),
        (_, state) -> {
          for (int other = 0; other < into.length; other++) {
            mergeAll(
                others.get(other).fed.get(state).accumulator,
                into[other],
                fed.get(state).accumulator);
          }
        });
  }

  private static void mergeAll(Accumulator source, int[] into, Accumulator target) {
    int[] from = new int[Math.min(into.length, Batch.DEFAULT_ROWS)];
    for (int first = 0; first < into.length; first += from.length) {
      int count = Math.min(from.length, into.length - first);
      for (int i = 0; i < count; i++) {
        from[i] = first + i;
      }
      target.merge(source, from, Arrays.copyOfRange(into, first, first + count), count);
    }
  }

  /** See {@link Accumulator#merge}. */
  void merge(AggregateStates other, int[] from, int[] into, int count) {
    for (int i = 0; i < fed.size(); i++) {
      fed.get(i).accumulator.merge(other.fed.get(i).accumulator, from, into, count);
    }
  }
}
