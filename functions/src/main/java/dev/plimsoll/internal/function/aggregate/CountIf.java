package dev.plimsoll.internal.function.aggregate;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.EncodedColumn;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.kernels.LaneOrder;
import dev.plimsoll.kernels.Masks;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Counts the rows where a condition is true. The count is NULL where it is NULL in every row. */
final class CountIf extends ArrayAccumulator implements Accumulator.Portable {
  private final Count matches = new Count();

  /** Rows that are not NULL. They are counted only while some group has had none. */
  private final Count known = new Count();

  /** The groups before this one have had such a row. */
  private int firstUnknown;

  @Override
  protected void grow(int from, int to) {
    matches.ensureGroups(to);
    known.ensureGroups(to);
  }

  @Override
  public void add(int[] groups, Vector[] arguments, int size, long[] rows, Workspace workspace) {
    add(groups, 0, arguments[0], size, rows, workspace);
  }

  @Override
  public void addAll(int group, Vector[] arguments, int size, long[] rows, Workspace workspace) {
    add(null, group, arguments[0], size, rows, workspace);
  }

  private void add(
      int @Nullable [] groups,
      int group,
      Vector condition,
      int size,
      long[] rows,
      Workspace workspace) {
    long[] isTrue = workspace.mask(size);
    workspace.kernels().inRange(LaneOrder.SIGNED, longs(condition), 1, 1, size, isTrue);
    count(groups, group, isTrue, Vectors.present(condition, rows, workspace), size, workspace);
  }

  @Override
  public long[] addEncoded(
      int @Nullable [] groups,
      int group,
      EncodedColumn[] arguments,
      int size,
      long[] rows,
      Workspace workspace) {
    long[] isTrue = workspace.mask(size);
    if (!arguments[0].trySelect(1, 1, isTrue, workspace)) {
      return rows;
    }
    count(groups, group, isTrue, arguments[0].present(rows, workspace), size, workspace);
    return workspace.mask(size, false);
  }

  private void count(
      int @Nullable [] groups,
      int group,
      long[] isTrue,
      long[] present,
      int size,
      Workspace workspace) {
    matches.count(groups, group, Masks.and(isTrue, present, size, isTrue), size, workspace);
    while (firstUnknown < groupCount() && known.get(firstUnknown) > 0) {
      firstUnknown++;
    }
    if (firstUnknown < groupCount()) {
      known.count(groups, group, present, size, workspace);
    }
  }

  @Override
  public void merge(Accumulator other, int[] from, int[] into, int count) {
    matches.merge(((CountIf) other).matches, from, into, count);
    known.merge(((CountIf) other).known, from, into, count);
  }

  @Override
  public Vector finish(int firstGroup, int count, Workspace workspace) {
    long[] presence = workspace.mask(count);
    workspace
        .kernels()
        .inRange(
            LaneOrder.SIGNED,
            longs(known.finish(firstGroup, count, workspace)),
            1,
            Long.MAX_VALUE,
            count,
            presence);
    return matches.finish(firstGroup, count, workspace).withPresence(presence);
  }

  @Override
  public void writeState(int group, ByteBuffer out) {
    matches.writeState(group, out);
    known.writeState(group, out);
  }

  @Override
  public void addState(int group, ByteBuffer in) {
    matches.addState(group, in);
    known.addState(group, in);
  }

  @Override
  public long retainedBytes() {
    return matches.retainedBytes() + known.retainedBytes();
  }

  @Override
  public Sliding sliding() {
    return new IntegerSum(DataType.BOOLEAN, DataType.BIGINT).sliding();
  }
}
