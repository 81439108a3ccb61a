package dev.plimsoll.internal.exec.sort;

import java.util.Arrays;

/**
 * Finds the places of many words among a few ascending ones.
 *
 * <p>A table on the leading bits gives each search its start, and a fixed number of halvings ends
 * it. Nothing branches on a word, since on random keys half of such branches would be mispredicted.
 */
final class WordSearch {
  /** Enough for a float's sign, exponent and four bits more. */
  private static final int MAX_CELL_BITS = 16;

  /** The different words, and then padding that nothing exceeds. */
  private final long[] distinct;

  private final int count;

  /** Where each different word first is in the array that was given, and then the end. */
  private final int[] positions;

  private final long min;
  private final long max;
  private final int shift;

  /**
   * For each cell of the range from {@code min} to {@code max}, the number of words in the cells
   * before.
   */
  private final int[] cellStarts;

  private int mostInCell;

  /** Prepares for about {@code searches} searches among one or more words. */
  WordSearch(long[] words, int from, int to, int searches) {
    distinct = new long[3 * (to - from)];
    positions = new int[to - from + 1];
    Arrays.fill(distinct, Long.MAX_VALUE);
    int found = 0;
    for (int i = from; i < to; i++) {
      if (i == from || words[i] != words[i - 1]) {
        distinct[found] = words[i];
        positions[found++] = i;
      }
    }
    count = found;
    positions[count] = to;
    // NULL's word would stretch the cells, so the outermost words share the end cells.
    int outliers = count > 2 ? 1 : 0;
    min = distinct[outliers];
    max = distinct[count - 1 - outliers];
    int cellBits = Math.clamp(31 - Integer.numberOfLeadingZeros(searches), 1, MAX_CELL_BITS);
    shift = Math.max(0, 64 - Long.numberOfLeadingZeros(max - min) - cellBits);
    cellStarts = new int[cell(max) + 1];
    for (int word = 0, filled = 0; word < count; word++) {
      int cell = cell(distinct[word]);
      Arrays.fill(cellStarts, filled, cell + 1, word);
      filled = cell + 1;
      mostInCell = Math.max(mostInCell, word + 1 - cellStarts[cell]);
    }
  }

  /** Writes the place of each of {@code size} words: how many different words are less. */
  void find(long[] words, int from, int size, int[] places) {
    for (int i = 0; i < size; i++) {
      places[i] = cellStarts[cell(words[from + i])];
    }
    // All searches take each step together, so that their loads overlap.
    for (int stride = Integer.highestOneBit(mostInCell); stride > 0; stride /= 2) {
      step(distinct, stride, words, from, size, places);
    }
  }

  /**
   * Returns the position, in the array that was given, of the first word that is not less than
   * those at a place.
   */
  int position(int place) {
    return positions[place];
  }

  /** Returns 1 if a word equals the one at its place, and else 0. */
  int matches(int place, long word) {
    return (Long.numberOfLeadingZeros(distinct[place] ^ word) >>> 6) & ((place - count) >>> 31);
  }

  private int cell(long word) {
    return (int) ((Math.min(max, Math.max(min, word)) - min) >>> shift);
  }

  private static void step(
      long[] sorted, int stride, long[] words, int from, int size, int[] places) {
    for (int i = 0; i < size; i++) {
      // Unlike a signed comparison, this always compiles without a branch.
      int sign =
          Long.compareUnsigned(
              sorted[places[i] + stride - 1] ^ Long.MIN_VALUE, words[from + i] ^ Long.MIN_VALUE);
      places[i] += stride & (sign >> 31);
    }
  }
}
