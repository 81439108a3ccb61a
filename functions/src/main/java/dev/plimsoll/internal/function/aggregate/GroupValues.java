package dev.plimsoll.internal.function.aggregate;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.kernels.Masks;
import java.util.List;
import java.util.function.ObjIntConsumer;

/** An accumulator that keeps all fixed-width values of each group, in no order. They may spill. */
public abstract class GroupValues extends ArrayAccumulator {
  final ValueChunks values = new ValueChunks();

  @Override
  protected void grow(int from, int to) {
    values.grow(from, to);
  }

  @Override
  public void add(int[] groups, Vector[] arguments, int size, long[] rows, Workspace workspace) {
    int[] present = workspace.ints(size);
    int count = Masks.toRows(Vectors.present(arguments[0], rows, workspace), size, present);
    values.add(groups, groupCount(), longs(arguments[0]), present, count);
  }

  @Override
  public void addAll(int group, Vector[] arguments, int size, long[] rows, Workspace workspace) {
    Batch present =
        new Batch(
                size,
                Vectors.present(arguments[0], rows, workspace),
                List.of(arguments[0].withPresence(null)))
            .compact(workspace);
    values.addAll(group, longs(present.column(0)), 0, present.size());
  }

  @Override
  public void use(SpillContext spillContext) {
    values.use(spillContext);
  }

  @Override
  public void merge(Accumulator other, int[] from, int[] into, int count) {
    other.seal();
    for (int i = 0; i < count; i++) {
      values.merge(into[i], ((GroupValues) other).values, from[i]);
    }
  }

  @Override
  public void seal() {
    values.flush();
  }

  @Override
  public boolean isHolistic() {
    return true;
  }

  @Override
  public long retainedBytes() {
    return values.retainedBytes();
  }

  /** Returns a group's raw values in a new array, once the state is sealed. */
  protected final long[] copyOf(int group) {
    long[] copy = new long[values.size(group)];
    int filled = 0;
    for (ValueChunks.Chunk chunk : values.chunks(group)) {
      System.arraycopy(chunk.longs().get(), 0, copy, filled, chunk.size());
      filled += chunk.size();
    }
    return copy;
  }

  /** Passes each array of a group's raw values, and how many it holds, once the state is sealed. */
  protected final void forEachChunk(int group, ObjIntConsumer<long[]> action) {
    values.chunks(group).forEach(chunk -> action.accept(chunk.longs().get(), chunk.size()));
  }
}
