package dev.plimsoll.internal.function.string;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.function.Row;
import dev.plimsoll.internal.function.RowLoops;
import java.util.Arrays;

/** Distances between the bytes of a row's two strings. It keeps its tables, for one thread. */
final class Similarity {
  /** The most pairs of bytes that one call compares. */
  private static final long MAX_PAIRS = 1L << 30;

  /** For each byte, where it stands in 64 bytes of a string. All zero between calls. */
  private final long[] places = new long[256];

  // The last short string that Jaro's measure got second, and its places.
  private final byte[] kept = new byte[Long.SIZE];
  private int keptLength;
  private final long[] keptPlaces = new long[256];

  private final int[] lastRows = new int[256];
  private int[] cells = {};

  private int[] cells(Row row, int count) {
    if ((long) row.length(0) * row.length(1) > MAX_PAIRS) {
      throw new PlimsollException(
          ErrorCode.LIMIT_EXCEEDED,
          "Strings of "
              + row.length(0)
              + " and "
              + row.length(1)
              + " bytes are too long to compare: the product's limit is "
              + MAX_PAIRS);
    }
    if (cells.length < count) {
      cells = new int[count];
    }
    return cells;
  }

  private static void mark(long[] places, byte[] text, int from, int count) {
    for (int i = 0; i < count; i++) {
      places[text[from + i] & 0xff] |= 1L << i;
    }
  }

  private static void unmark(long[] places, byte[] text, int from, int count) {
    for (int i = 0; i < count; i++) {
      places[text[from + i] & 0xff] = 0;
    }
  }

  /** Myers's bit-parallel algorithm, in strips of 64 bytes that pass on their last row's steps. */
  long levenshtein(Row row) {
    byte[] text = row.heap(1);
    int start = row.start(1);
    int length = row.length(1);
    int[] steps = cells(row, length);
    Arrays.fill(steps, 0, length, 1);
    for (int from = row.start(0); from < row.end(0); from += Long.SIZE) {
      int width = Math.min(Long.SIZE, row.end(0) - from);
      mark(places, row.heap(0), from, width);
      long up = -1;
      long down = 0;
      for (int i = 0; i < length; i++) {
        long falls = (long) steps[i] >>> 63;
        long rises = -(long) steps[i] >>> 63;
        long equal = places[text[start + i] & 0xff];
        long vertical = equal | down;
        equal |= falls;
        long horizontal = (((equal & up) + up) ^ up) | equal;
        long plus = down | ~(horizontal | up);
        long minus = up & horizontal;
        steps[i] = (int) (((plus >>> (width - 1)) & 1) - ((minus >>> (width - 1)) & 1));
        plus = (plus << 1) | rises;
        up = (minus << 1) | falls | ~(vertical | plus);
        down = plus & vertical;
      }
      unmark(places, row.heap(0), from, width);
    }
    long distance = row.length(0);
    for (int i = 0; i < length; i++) {
      distance += steps[i];
    }
    return distance;
  }

  /** The distance with transpositions, in three rows of memory (Zhao and Sahni). */
  long damerau(Row row) {
    byte[] one = row.heap(0);
    byte[] other = row.heap(1);
    int first = row.start(0) - 1;
    int second = row.start(1) - 1;
    int length = row.length(1);
    int width = length + 2;
    int far = Integer.MAX_VALUE / 2;
    int[] table = cells(row, 3 * width);
    Arrays.fill(table, 0, 3 * width, far);
    Arrays.fill(lastRows, -1);
    int current = 1;
    int previous = width + 1;
    int saved = 2 * width + 1;
    for (int j = 0; j <= length; j++) {
      table[current + j] = j;
    }
    for (int i = 1; i <= row.length(0); i++) {
      int swap = current;
      current = previous;
      previous = swap;
      int lastColumn = -1;
      int twoAbove = table[current];
      int atLastMatch = far;
      table[current] = i;
      for (int j = 1; j <= length; j++) {
        boolean same = one[first + i] == other[second + j];
        int best =
            Math.min(
                table[previous + j - 1] + (same ? 0 : 1),
                Math.min(table[current + j - 1], table[previous + j]) + 1);
        int lastRow = lastRows[other[second + j] & 0xff];
        if (same) {
          lastColumn = j;
          table[saved + j] = table[previous + j - 2];
          atLastMatch = twoAbove;
        } else if (j - lastColumn == 1) {
          best = Math.min(best, table[saved + j] + i - lastRow);
        } else if (i - lastRow == 1) {
          best = Math.min(best, atLastMatch + j - lastColumn);
        }
        twoAbove = table[current + j];
        table[current + j] = best;
      }
      lastRows[one[first + i] & 0xff] = i;
    }
    return table[current + length];
  }

  /** Winkler's form adds a bonus for up to four common first bytes. */
  double jaro(Row row, boolean winkler) {
    byte[] one = row.heap(0);
    byte[] other = row.heap(1);
    int first = row.start(0);
    int second = row.start(1);
    int length = row.length(0);
    int otherLength = row.length(1);
    int reach = Math.max(0, Math.max(length, otherLength) / 2 - 1);
    long counts =
        Math.max(length, otherLength) <= Long.SIZE ? matchShort(row, reach) : matchLong(row, reach);
    double common = (int) counts;
    if (common == 0) {
      return 0;
    }
    int transposed = (int) (counts >>> 33);
    double jaro = (common / length + common / otherLength + (common - transposed) / common) / 3;
    int prefix = 0;
    while (prefix < Math.min(4, Math.min(length, otherLength))
        && one[first + prefix] == other[second + prefix]) {
      prefix++;
    }
    return winkler && jaro > 0.7 ? jaro + prefix * 0.1 * (1 - jaro) : jaro;
  }

  /**
   * Returns the number of Jaro's matches, and in the high half that of those out of order. The
   * second string is often a constant, so its places are kept.
   */
  private long matchShort(Row row, int reach) {
    byte[] text = row.heap(0);
    int start = row.start(0);
    if (!Arrays.equals(kept, 0, keptLength, row.heap(1), row.start(1), row.end(1))) {
      unmark(keptPlaces, kept, 0, keptLength);
      keptLength = row.length(1);
      System.arraycopy(row.heap(1), row.start(1), kept, 0, keptLength);
      mark(keptPlaces, kept, 0, keptLength);
    }
    long free = -1;
    long matched = 0;
    long window = (2L << reach) - 1;
    for (int i = 0, length = row.length(0); i < length; i++) {
      long options = keptPlaces[text[start + i] & 0xff] & window & free;
      free ^= options & -options;
      matched |= ((options | -options) >>> 63) << i;
      window = (window << 1) | ((i - reach) >>> 31);
    }
    long swapped = 0;
    for (long own = matched, taken = ~free; own != 0; own &= own - 1, taken &= taken - 1) {
      int difference =
          text[start + Long.numberOfTrailingZeros(own)] ^ kept[Long.numberOfTrailingZeros(taken)];
      swapped += -(difference & 0xff) >>> 31;
    }
    return swapped << 32 | Long.bitCount(matched);
  }

  /** The same for strings of any length, in strips of 64 bytes. */
  private long matchLong(Row row, int reach) {
    byte[] one = row.heap(0);
    byte[] other = row.heap(1);
    int first = row.start(0);
    int second = row.start(1);
    int length = row.length(0);
    int otherLength = row.length(1);
    // First the matched bytes of the one, then whether each byte of the other is matched.
    int[] state = cells(row, length + otherLength);
    Arrays.fill(state, length, length + otherLength, 0);
    int matches = 0;
    // Each byte of the other takes the first free match within reach, which 64 bytes find at once.
    for (int from = 0; from < length; from += Long.SIZE) {
      int width = Math.min(Long.SIZE, length - from);
      mark(places, one, first + from, width);
      long taken = 0;
      for (int j = Math.max(0, from - reach), end = Math.min(otherLength, from + width + reach);
          j < end;
          j++) {
        long window =
            (-1L << Math.max(0, j - reach - from)) & (-1L >>> Math.max(0, 63 - (j + reach - from)));
        long free = places[other[second + j] & 0xff] & window & ~taken & (state[length + j] - 1L);
        taken |= free & -free;
        state[length + j] |= (int) ((free | -free) >>> 63);
      }
      unmark(places, one, first + from, width);
      for (; taken != 0; taken &= taken - 1) {
        state[matches++] = one[first + from + Long.numberOfTrailingZeros(taken)];
      }
    }
    long swapped = 0;
    for (int j = 0, next = 0; next < matches; next += state[length + j++]) {
      swapped += state[length + j] & (-((state[next] ^ other[second + j]) & 0xff) >>> 31);
    }
    return swapped << 32 | matches;
  }

  double jaccard(Row row) {
    if (row.length(0) == 0 || row.length(1) == 0) {
      throw RowLoops.invalid("jaccard needs two strings that are not empty");
    }
    for (int side = 0; side < 2; side++) {
      byte[] text = row.heap(side);
      for (int at = row.start(side), end = row.end(side); at < end; at++) {
        places[4 * side + ((text[at] & 0xff) >> 6)] |= 1L << text[at];
      }
    }
    int both = 0;
    int either = 0;
    for (int word = 0; word < 4; word++) {
      both += Long.bitCount(places[word] & places[word + 4]);
      either += Long.bitCount(places[word] | places[word + 4]);
    }
    Arrays.fill(places, 0, 8, 0);
    return (double) both / either;
  }

  static long hamming(Row row) {
    if (row.length(0) != row.length(1)) {
      throw RowLoops.invalid(
          "hamming needs two strings of one length, not "
              + row.length(0)
              + " and "
              + row.length(1)
              + " bytes");
    }
    byte[] one = row.heap(0);
    byte[] other = row.heap(1);
    long count = 0;
    for (int i = 0, first = row.start(0), second = row.start(1), length = row.length(0);
        i < length;
        i++) {
      count += one[first + i] == other[second + i] ? 0 : 1;
    }
    return count;
  }
}
