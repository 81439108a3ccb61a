package dev.plimsoll.internal.function.statistics;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.function.RowLoops;
import dev.plimsoll.internal.function.aggregate.Accumulator;
import dev.plimsoll.kernels.Masks;
import java.util.Arrays;

/** The AND, OR or XOR of integers. An AND is kept as the OR of the complements. */
final class BitwiseFold extends ListedRows {
  private final DataType type;
  private final long flip;
  private final long cancel;
  private long[] bits = {};
  private boolean[] seen = {};

  BitwiseFold(DataType type, boolean and, boolean exclusive) {
    this.type = type;
    flip = and ? -1 : 0;
    cancel = exclusive ? -1 : 0;
  }

  @Override
  protected void grow(int from, int to) {
    bits = Arrays.copyOf(bits, to);
    seen = Arrays.copyOf(seen, to);
  }

  private long fold(long one, long other) {
    return (one | other) & ~(one & other & cancel);
  }

  @Override
  void addRows(int[] groups, Vector[] arguments, int[] rows, int count, Workspace workspace) {
    long[] values = RowLoops.longs(arguments[0]);
    for (int i = 0; i < count; i++) {
      int group = groups[rows[i]];
      bits[group] = fold(bits[group], values[rows[i]] ^ flip);
      seen[group] = true;
    }
  }

  @Override
  public void addAll(int group, Vector[] arguments, int size, long[] rows, Workspace workspace) {
    if (Masks.count(Vectors.present(arguments[0], rows, workspace), size) < Math.max(size, 1)) {
      super.addAll(group, arguments, size, rows, workspace);
      return;
    }
    long[] values = RowLoops.longs(arguments[0]);
    long any = 0;
    long odd = 0;
    for (int row = 0; row < size; row++) {
      any |= values[row] ^ flip;
      odd ^= values[row];
    }
    bits[group] = fold(bits[group], cancel == 0 ? any : odd);
    seen[group] = true;
  }

  @Override
  public void merge(Accumulator other, int[] from, int[] into, int count) {
    BitwiseFold source = (BitwiseFold) other;
    for (int i = 0; i < count; i++) {
      bits[into[i]] = fold(bits[into[i]], source.bits[from[i]]);
      seen[into[i]] |= source.seen[from[i]];
    }
  }

  @Override
  public Vector finish(int firstGroup, int count, Workspace workspace) {
    VectorBuilder out = new VectorBuilder(type, count);
    for (int group = firstGroup; group < firstGroup + count; group++) {
      if (seen[group]) {
        out.appendRaw(bits[group] ^ flip);
      } else {
        out.appendNull();
      }
    }
    return out.build();
  }

  @Override
  public long retainedBytes() {
    return 9L * bits.length;
  }
}
