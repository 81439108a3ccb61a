package dev.plimsoll.internal.optimize.aggregate;

import dev.plimsoll.internal.columnar.BytesVector;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.EncodedColumn;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.function.aggregate.Accumulator;
import dev.plimsoll.internal.function.aggregate.AggregateFunction;
import dev.plimsoll.internal.plan.AggregateCall;
import dev.plimsoll.kernels.Masks;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Splits an aggregate in two: one gives each group's state as a BLOB, and one merges those. */
final class PartialStates {
  private PartialStates() {}

  static boolean canSplit(AggregateCall call) {
    return !call.distinct()
        && !call.function().ordered()
        && call.function().accumulators().get() instanceof Accumulator.Portable;
  }

  static AggregateFunction partial(AggregateFunction whole) {
    return new AggregateFunction(
        "partial_" + whole.name(),
        whole.parameters(),
        DataType.BLOB,
        false,
        false,
        null,
        () -> new Exporter((Accumulator.Portable) whole.accumulators().get()));
  }

  static AggregateFunction merging(AggregateFunction whole) {
    return new AggregateFunction(
        "merge_" + whole.name(),
        List.of(DataType.BLOB),
        whole.result(),
        false,
        false,
        null,
        () -> new Importer((Accumulator.Portable) whole.accumulators().get()));
  }

  private abstract static class Step implements Accumulator {
    final Portable states;

    Step(Portable states) {
      this.states = states;
    }

    @Override
    public void ensureGroups(int groups) {
      states.ensureGroups(groups);
    }

    @Override
    public void merge(Accumulator other, int[] from, int[] into, int count) {
      states.merge(((Step) other).states, from, into, count);
    }

    @Override
    public void seal() {
      states.seal();
    }

    @Override
    public long retainedBytes() {
      return states.retainedBytes();
    }
  }

  private static final class Exporter extends Step {
    Exporter(Portable states) {
      super(states);
    }

    @Override
    public void add(int[] groups, Vector[] arguments, int size, long[] rows, Workspace workspace) {
      states.add(groups, arguments, size, rows, workspace);
    }

    @Override
    public long[] addEncoded(
        int @Nullable [] groups,
        int group,
        EncodedColumn[] arguments,
        int size,
        long[] rows,
        Workspace workspace) {
      return states.addEncoded(groups, group, arguments, size, rows, workspace);
    }

    @Override
    public void addAll(int group, Vector[] arguments, int size, long[] rows, Workspace workspace) {
      states.addAll(group, arguments, size, rows, workspace);
    }

    @Override
    public Vector finish(int firstGroup, int count, Workspace workspace) {
      VectorBuilder out = new VectorBuilder(DataType.BLOB, count);
      byte[] bytes = workspace.bytes(Portable.MAX_STATE_BYTES);
      ByteBuffer state = ByteBuffer.wrap(bytes);
      for (int i = 0; i < count; i++) {
        states.writeState(firstGroup + i, state.clear());
        out.appendBytes(bytes, 0, state.position());
      }
      return out.build();
    }
  }

  private static final class Importer extends Step {
    Importer(Portable states) {
      super(states);
    }

    @Override
    public void add(int[] groups, Vector[] arguments, int size, long[] rows, Workspace workspace) {
      addEach(row -> groups[row], (BytesVector) arguments[0], size, rows);
    }

    @Override
    public void addAll(int group, Vector[] arguments, int size, long[] rows, Workspace workspace) {
      addEach(_ -> group, (BytesVector) arguments[0], size, rows);
    }

    private void addEach(IntUnaryOperator groups, BytesVector partials, int size, long[] rows) {
      ByteBuffer heap = ByteBuffer.wrap(partials.heap());
      for (int row = Masks.next(rows, 0, size); row >= 0; row = Masks.next(rows, row + 1, size)) {
        int offset = partials.offset(row);
        states.addState(
            groups.applyAsInt(row), heap.limit(offset + partials.length(row)).position(offset));
      }
    }

    @Override
    public Vector finish(int firstGroup, int count, Workspace workspace) {
      return states.finish(firstGroup, count, workspace);
    }
  }
}
