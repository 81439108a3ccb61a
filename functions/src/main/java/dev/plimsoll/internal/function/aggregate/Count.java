package dev.plimsoll.internal.function.aggregate;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.EncodedColumn;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.kernels.Masks;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Counts the rows where no argument is NULL. */
public final class Count extends ArrayAccumulator implements Accumulator.Portable {
  private long[] counts = {};

  @Override
  protected void grow(int from, int to) {
    counts = Arrays.copyOf(counts, to);
  }

  @Override
  public void add(int[] groups, Vector[] arguments, int size, long[] rows, Workspace workspace) {
    count(groups, 0, complete(arguments, size, rows, workspace), size, workspace);
  }

  long get(int group) {
    return counts[group];
  }

  /** Counts the rows of a mask in their groups, or without those in {@code group}. */
  void count(int @Nullable [] groups, int group, long[] counted, int size, Workspace workspace) {
    if (groups == null) {
      counts[group] += Masks.count(counted, size);
      return;
    }
    // With most rows counting, it is quicker to count them all and take the others off.
    if (4 * Masks.count(counted, size) > 3 * size) {
      countAll(groups, size, counts);
      countSome(groups, Masks.not(counted, size, workspace.mask(size)), size, -1, counts);
    } else {
      countSome(groups, counted, size, 1, counts);
    }
  }

  private static void countAll(int[] groups, int size, long[] totals) {
    for (int row = 0; row < size; row++) {
      totals[groups[row]]++;
    }
  }

  private static void countSome(int[] groups, long[] walked, int size, int step, long[] totals) {
    for (int word = 0; word < Masks.words(size); word++) {
      for (long bits = Masks.word(walked, word, size); bits != 0; bits &= bits - 1) {
        totals[groups[(word << 6) + Long.numberOfTrailingZeros(bits)]] += step;
      }
    }
  }

  @Override
  public long[] addEncoded(
      int @Nullable [] groups,
      int group,
      EncodedColumn[] arguments,
      int size,
      long[] rows,
      Workspace workspace) {
    count(groups, group, complete(arguments, rows, workspace), size, workspace);
    return workspace.mask(size, false);
  }

  @Override
  public void addAll(int group, Vector[] arguments, int size, long[] rows, Workspace workspace) {
    count(null, group, complete(arguments, size, rows, workspace), size, workspace);
  }

  @Override
  public void merge(Accumulator other, int[] from, int[] into, int count) {
    long[] others = ((Count) other).counts;
    for (int i = 0; i < count; i++) {
      counts[into[i]] += others[from[i]];
    }
  }

  @Override
  public Vector finish(int firstGroup, int count, Workspace workspace) {
    long[] out = workspace.longs(count);
    System.arraycopy(counts, firstGroup, out, 0, count);
    return new FixedWidthVector(DataType.BIGINT, count, null, out);
  }

  @Override
  public void writeState(int group, ByteBuffer out) {
    out.putLong(counts[group]);
  }

  @Override
  public void addState(int group, ByteBuffer in) {
    counts[group] += in.getLong();
  }

  @Override
  public long retainedBytes() {
    return 8L * counts.length;
  }

  @Override
  public Total total() {
    return Total.ROWS;
  }

  @Override
  public Sliding sliding() {
    return new Sliding() {
      private long count;

      @Override
      public void add(Vector[] arguments, int row) {
        count += isComplete(arguments, row) ? 1 : 0;
      }

      @Override
      public void remove(Vector[] arguments, int row) {
        count -= isComplete(arguments, row) ? 1 : 0;
      }

      @Override
      public void appendResult(VectorBuilder out) {
        out.appendRaw(count);
      }
    };
  }
}
