package dev.plimsoll.internal.formats.parquet;

import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.kernels.Masks;
import dev.plimsoll.kernels.internal.OutOfLine;

/**
 * Expands a page's dense values to their rows, with a gap at each NULL. Arrow C++ calls this
 * spaced.
 */
final class SpacedValues {
  /**
   * With more NULLs than this in a word, copying the runs between them is slower than a plain loop.
   */
  private static final int MAX_GAPS = 6;

  private SpacedValues() {}

  /** Returns a vector whose present rows hold the values in order. */
  static Vector over(long[] presence, int size, Vector values, Workspace workspace) {
    if (values.size() == size) {
      return values;
    }
    if (values.size() == 0 || values.type().id() == TypeId.NULL) {
      return Vectors.nulls(values.type(), size, workspace);
    }
    if (values instanceof FixedWidthVector dense) {
      return new FixedWidthVector(
          dense.type(),
          size,
          presence,
          OutOfLine.get(() -> longs(presence, size, dense, workspace.longs(size))));
    }
    int[] sources = workspace.ints(size);
    int last = values.size() - 1;
    for (int row = 0, next = 0; row < size; row++) {
      sources[row] = Math.min(next, last);
      next += (int) (presence[row >>> 6] >>> row) & 1;
    }
    return Vectors.gather(values, sources, size, workspace).withPresence(presence);
  }

  /**
   * Returns the codes in the present rows, and a neighbour's in the others. It overwrites one past
   * the last.
   */
  static int[] codes(long[] presence, int size, int[] dense, int count, Workspace workspace) {
    int[] out = workspace.ints(64 * Masks.words(size));
    dense[count] = 0;
    for (int word = 0, next = 0; word < Masks.words(size); word++) {
      long bits = Masks.word(presence, word, size);
      if (bits == -1) {
        System.arraycopy(dense, next, out, word << 6, 64);
      } else {
        spread(bits, dense, next, out, word << 6);
      }
      next += Long.bitCount(bits);
    }
    return out;
  }

  private static void spread(long word, int[] dense, int from, int[] out, int at) {
    long bits = word;
    for (int row = 0, next = from; row < 64; row += 4, bits >>>= 4) {
      out[at + row] = dense[next];
      next += (int) (bits & 1);
      out[at + row + 1] = dense[next];
      next += (int) (bits >>> 1 & 1);
      out[at + row + 2] = dense[next];
      next += (int) (bits >>> 2 & 1);
      out[at + row + 3] = dense[next];
      next += (int) (bits >>> 3 & 1);
    }
  }

  private static long[] longs(long[] presence, int size, FixedWidthVector values, long[] out) {
    long[] dense = values.longs();
    int last = values.size() - 1;
    int next = 0;
    // The rows from here up to the next NULL are still to be copied.
    int runStart = 0;
    for (int base = 0; base < size; base += 64) {
      int end = Math.min(size, base + 64);
      long gaps = ~presence[base >>> 6] & Masks.lastWord(end);
      if (Long.bitCount(gaps) <= MAX_GAPS) {
        for (; gaps != 0; gaps &= gaps - 1) {
          int gap = base + Long.numberOfTrailingZeros(gaps);
          System.arraycopy(dense, next, out, runStart, gap - runStart);
          next += gap - runStart;
          runStart = gap + 1;
        }
      } else {
        System.arraycopy(dense, next, out, runStart, base - runStart);
        next += base - runStart;
        for (int row = base; row < end; row++) {
          out[row] = dense[Math.min(next, last)];
          next += (int) (~gaps >>> row) & 1;
        }
        runStart = end;
      }
    }
    System.arraycopy(dense, next, out, runStart, size - runStart);
    return out;
  }
}
