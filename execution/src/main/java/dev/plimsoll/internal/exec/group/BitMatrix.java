package dev.plimsoll.internal.exec.group;

import dev.plimsoll.kernels.Masks;
import org.jspecify.annotations.Nullable;

/** A bit for each pair of a row and a column, which grows in both. */
final class BitMatrix {
  private long[] words = {};
  private int rows;

  /** A row has {@code 1 << wordBits} words. */
  private int wordBits;

  /** Returns about how many words a matrix takes. */
  static long wordsFor(long rows, int columns) {
    return rows << wordBitsFor(columns);
  }

  private static int wordBitsFor(int columns) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(1, Masks.words(columns)) - 1);
  }

  void ensure(int rowCount, int columns) {
    int bits = wordBitsFor(columns);
    if (bits > wordBits || rowCount > rows) {
      int capacity = rowCount > rows ? rowCount + rowCount / 4 : rows;
      long[] grown = new long[capacity << bits];
      for (int row = 0; row < rows; row++) {
        System.arraycopy(words, row << wordBits, grown, row << bits, 1 << wordBits);
      }
      words = grown;
      rows = capacity;
      wordBits = bits;
    }
  }

  /** Sets the bit of each pair in a mask. The other pairs are within bounds too. */
  void set(int[] rowIds, int[] columnIds, long[] mask, int count) {
    long[] bits = words;
    int shift = wordBits;
    for (int i = 0; i < count; i++) {
      bits[(rowIds[i] << shift) + (columnIds[i] >>> 6)] |=
          (mask[i >>> 6] >>> i & 1) << columnIds[i];
    }
  }

  /** Sets the bits of a row in a mask, each at the place that a table gives, or else at its own. */
  void addRowTo(int row, int @Nullable [] places, long[] mask) {
    int first = row << wordBits;
    int length = Math.min(1 << wordBits, mask.length);
    for (int word = 0; places == null && word < length; word++) {
      mask[word] |= words[first + word];
    }
    for (int word = 0; places != null && word < length; word++) {
      for (long bits = words[first + word]; bits != 0; bits &= bits - 1) {
        Masks.set(mask, places[(word << 6) + Long.numberOfTrailingZeros(bits)]);
      }
    }
  }

  long retainedBytes() {
    return 8L * words.length;
  }
}
