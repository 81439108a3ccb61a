package dev.plimsoll.internal.exec.rows;

import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A fixed-width column in frame-of-reference encoding with bit packing. With 64 bits it is kept as
 * it is.
 *
 * @param firstWord where the column starts among the packed words of its chunk
 */
record PackedColumn(long least, int bits, int firstWord) {
  private static final int MAX_BITS = 40;
  private static final int TRIAL_ROWS = 256;

  /** Returns null unless the vector is fixed-width, has no NULL, and packing it saves much. */
  static @Nullable PackedColumn of(Vector vector, int firstWord) {
    if (!(vector instanceof FixedWidthVector longs)
        || longs.presence() != null
        || longs.size() == 0) {
      return null;
    }
    long least = longs.longs()[0];
    long most = least;
    for (int from = 0, to; from < longs.size(); from = to) {
      to = from == 0 ? Math.min(TRIAL_ROWS, longs.size()) : longs.size();
      long[] values = longs.longs();
      for (int row = from; row < to; row++) {
        // The bounds seldom move, so one branch is quicker than a minimum and a maximum.
        if (values[row] < least || values[row] > most) {
          least = Math.min(least, values[row]);
          most = Math.max(most, values[row]);
        }
      }
      if ((most - least) >>> MAX_BITS != 0) {
        return null;
      }
    }
    return new PackedColumn(least, Long.SIZE - Long.numberOfLeadingZeros(most - least), firstWord);
  }

  /** Returns the index of the word in which a row starts. */
  int wordOf(int row) {
    return firstWord + (int) (((long) row * bits) >>> 6);
  }

  /** Returns the end of the words that hold the rows before this one. */
  int wordsUpTo(int row) {
    return wordOf(row) + 1;
  }

  void pack(long[] longs, int count, long[] words) {
    if (bits == Long.SIZE) {
      System.arraycopy(longs, 0, words, firstWord, count);
      return;
    }
    long word = 0;
    int at = firstWord;
    for (int row = 0, used = 0; bits > 0 && row < count; row++) {
      long distance = longs[row] - least;
      word |= distance << used;
      used += bits;
      if (used >= Long.SIZE) {
        words[at++] = word;
        used -= Long.SIZE;
        word = distance >>> (bits - used);
      }
    }
    words[at] = word;
  }

  /** Unpacks a run of rows from words in which the first of them starts at index {@code at}. */
  long[] unpack(long[] words, int at, int from, int count, long[] out) {
    if (bits == 0) {
      Arrays.fill(out, 0, count, least);
      return out;
    }
    if (bits == Long.SIZE) {
      System.arraycopy(words, at, out, 0, count);
      return out;
    }
    long mask = (1L << bits) - 1;
    int next = at + 1;
    int used = (int) ((long) from * bits & 63);
    long word = words[at];
    for (int i = 0; i < count; i++) {
      long distance = word >>> used;
      used += bits;
      if (used >= Long.SIZE) {
        word = words[next++];
        used -= Long.SIZE;
        distance |= word << (bits - used);
      }
      out[i] = least + (distance & mask);
    }
    return out;
  }
}
