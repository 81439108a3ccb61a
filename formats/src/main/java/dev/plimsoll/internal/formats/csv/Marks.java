package dev.plimsoll.internal.formats.csv;

import dev.plimsoll.internal.formats.plain.Words;

/**
 * The places in a window where a cell may end: separators and control characters.
 *
 * <p>They are found ahead, a stretch at a time and without a branch for each, so that splitting
 * does not stall on the length of every cell.
 */
final class Marks {
  /** How far past its last byte a window is read. */
  static final int REACH = 64;

  private static final int STRETCH_BYTES = 2048;
  private static final long ONES = 0x0101010101010101L;
  private static final long LOW_BITS = 0x7F7F7F7F7F7F7F7FL;

  final int[] places = new int[STRETCH_BYTES + 8];
  private final long delimiters;
  private int indexed;

  Marks(char delimiter) {
    this.delimiters = ONES * delimiter;
  }

  /** Makes the next stretch start here. */
  void restart(int from) {
    indexed = from;
  }

  /**
   * Fills {@link #places} from the next stretch that has any, and returns how many. {@code last} is
   * a line end.
   */
  int advance(byte[] bytes, int last) {
    int[] out = places;
    int count = 0;
    while (count == 0) {
      int block = Math.min(indexed, last);
      for (int stop = Math.min(block + STRETCH_BYTES, last + 1); block < stop; block += 64) {
        long bits = 0;
        for (int word = 0; word < 64; word += 8) {
          bits |= find(Words.at(bytes, block + word)) << word;
        }
        int found = count + Long.bitCount(bits);
        for (; count < found; count += 8) {
          for (int i = 0; i < 8; i++) {
            out[count + i] = block + Long.numberOfTrailingZeros(bits);
            bits &= bits - 1;
          }
        }
        count = found;
      }
      indexed = block;
    }
    return count;
  }

  /** Returns a bit for each byte that is the separator or at most CR. */
  private long find(long word) {
    long low = word & LOW_BITS;
    long others =
        (((low ^ delimiters) + LOW_BITS) & (low + (0x7F - '\r') * ONES)) | word | LOW_BITS;
    return (~others * 0x0002040810204081L) >>> 56;
  }
}
