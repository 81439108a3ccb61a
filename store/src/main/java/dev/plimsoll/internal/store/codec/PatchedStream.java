package dev.plimsoll.internal.store.codec;

import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.kernels.LaneFormat;
import dev.plimsoll.kernels.LaneOrder;
import dev.plimsoll.kernels.Masks;
import java.util.Arrays;

/**
 * A stream with exceptions, which are kept in a stream of their own: outliers, floats that are no
 * decimals, or everything but the one value that fills most of a sparse column.
 */
public final class PatchedStream extends CodedStream {
  private static final int PENALTY_BITS_PER_PATCH = 6;

  private final CodedStream base;
  private final Bitmap positions;
  private final CodedStream patches;

  PatchedStream(BlockInput in, int count, LaneOrder order) {
    super(count, order);
    base = in.readLongs(count, order);
    positions = Bitmap.readNonEmpty(in, count);
    patches = in.readLongs(positions.members(), order);
  }

  /** Returns the values that are not exceptions: a narrow frame of integers, or one float. */
  private static Frame usual(long[] values, LaneFormat format) {
    if (format.order() != LaneOrder.FLOAT) {
      return Frame.withoutOutliers(values, Frame.of(values, 0, values.length).width());
    }
    long[] sorted = Frame.spread(values, 64);
    Arrays.sort(sorted);
    int commonest = 0;
    int most = 0;
    for (int start = 0, end = 0; start < sorted.length; start = end) {
      while (end < sorted.length && sorted[end] == sorted[start]) {
        end++;
      }
      commonest = end - start > most ? start : commonest;
      most = Math.max(most, end - start);
    }
    return new Frame(sorted[commonest], sorted[commonest]);
  }

  /** Returns false, and writes nothing, if too few values are alike or none stands out. */
  public static boolean tryWrite(long[] values, LaneFormat format, StreamWriter writer) {
    long[] outside = usual(values, format).outside(values);
    int count = Masks.count(outside, values.length);
    if (count == 0 || count > values.length - values.length / 4) {
      return false;
    }
    long[] base = values.clone();
    return tryWrite(values, format, base, outside, writer, () -> writer.write(base, format));
  }

  /**
   * Writes a base stream and the exceptions, if there are any. Returns false, and writes nothing,
   * if there is nothing else.
   *
   * @param base what {@code writeBase} is about to write. This first fills its gaps.
   */
  public static boolean tryWrite(
      long[] values,
      LaneFormat format,
      long[] base,
      long[] exceptions,
      StreamWriter writer,
      Runnable writeBase) {
    int count = Masks.count(exceptions, values.length);
    if (count == values.length) {
      return false;
    }
    if (count == 0) {
      writeBase.run();
      return true;
    }
    fillGaps(base, exceptions);
    writer.out.put(Codec.PATCHED);
    writeBase.run();
    Bitmap.write(exceptions, values.length, writer);
    writer.writePatches(pick(values, exceptions), format);
    writer.charge((long) PENALTY_BITS_PER_PATCH * count + values.length);
    return true;
  }

  /** Gives each value of a mask the one before it, or at the start the first that is no gap. */
  public static void fillGaps(long[] values, long[] gaps) {
    int first = 0;
    while (first < values.length && Masks.get(gaps, first)) {
      first++;
    }
    Arrays.fill(values, 0, first, first < values.length ? values[first] : 0);
    for (int gap = Masks.next(gaps, first, values.length);
        gap >= 0;
        gap = Masks.next(gaps, gap + 1, values.length)) {
      values[gap] = values[gap - 1];
    }
  }

  /** Returns the values of a mask. */
  public static long[] pick(long[] values, long[] mask) {
    long[] picked = new long[Masks.count(mask, values.length)];
    for (int word = 0, next = 0; next < picked.length; word++) {
      for (long bits = Masks.word(mask, word, values.length); bits != 0; bits &= bits - 1) {
        picked[next++] = values[(word << 6) + Long.numberOfTrailingZeros(bits)];
      }
    }
    return picked;
  }

  @Override
  public void decode(int from, int length, long[] out, int at, Workspace workspace) {
    base.decode(from, length, out, at, workspace);
    int first = positions.rank(from);
    int found = positions.rank(from + length) - first;
    if (found > 0) {
      long[] values = patches.decode(first, found, workspace);
      long[] mask = positions.slice(from, length, workspace);
      for (int word = 0, next = 0; next < found; word++) {
        for (long bits = mask[word]; bits != 0; bits &= bits - 1) {
          out[at + (word << 6) + Long.numberOfTrailingZeros(bits)] = values[next++];
        }
      }
    }
  }

  @Override
  public long get(int index, Workspace workspace) {
    return positions.get(index)
        ? patches.get(positions.rank(index), workspace)
        : base.get(index, workspace);
  }

  @Override
  int valuesPerGet() {
    return Math.max(base.valuesPerGet(), patches.valuesPerGet());
  }

  @Override
  public boolean trySelect(
      int from, int length, long low, long high, long[] out, Workspace workspace) {
    if (!base.trySelect(from, length, low, high, out, workspace)) {
      return false;
    }
    int first = positions.rank(from);
    int found = positions.rank(from + length) - first;
    if (found > 0) {
      long[] matches = patches.select(first, found, low, high, workspace);
      long[] mask = positions.slice(from, length, workspace);
      for (int word = 0, next = 0; next < found; word++) {
        long bits = matches[next >>> 6] >>> next;
        if ((next >>> 6) + 1 < Masks.words(found)) {
          bits |= matches[(next >>> 6) + 1] << 1 << ~next;
        }
        out[word] = (out[word] & ~mask[word]) | deposit(bits, mask[word]);
        next += Long.bitCount(mask[word]);
      }
    }
    return true;
  }

  /** {@link Long#expand} takes some 60 steps where it is no instruction, however few the bits. */
  private static long deposit(long bits, long mask) {
    if ((mask & mask - 1) == 0) {
      return -(bits & 1) & mask;
    }
    return Long.expand(bits, mask);
  }

  @Override
  public String describe() {
    return describe(Codec.PATCHED, base, patches);
  }
}
