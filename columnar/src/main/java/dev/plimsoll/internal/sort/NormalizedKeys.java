package dev.plimsoll.internal.sort;

import dev.plimsoll.internal.columnar.BytesVector;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Int128;
import dev.plimsoll.internal.columnar.Span;
import dev.plimsoll.internal.columnar.ValueOrder;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.WideVector;
import dev.plimsoll.kernels.LaneOrder;
import dev.plimsoll.kernels.Masks;
import dev.plimsoll.kernels.internal.ByteArrays;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The sort keys of some rows, each as a sequence of signed words that compare as the rows do.
 *
 * <p>Words are made on demand, for the rows that tie on all words before. A <em>step</em> names a
 * word: its term in the high half, and its depth within the value in the low half.
 */
public final class NormalizedKeys {
  public static final long FIRST_STEP = 0;

  /**
   * A string's word holds this many bytes, and then a length byte: one more than the number of
   * bytes left.
   */
  private static final int WORD_BYTES = 7;

  /** The length byte of a string that continues in the next word. */
  private static final int CONTINUES = WORD_BYTES + 2;

  private final SortColumn[] terms;
  private final IntFunction<Vector> columns;
  private final @Nullable Vector[] vectors;

  /**
   * For each term on the signs of zero: whether its column was searched for -0.0, and may have one.
   */
  private final boolean[] searched;

  private final boolean[] negativeZeros;

  public NormalizedKeys(List<SortColumn> terms, IntFunction<Vector> columns) {
    this.terms = terms.toArray(new SortColumn[0]);
    this.columns = columns;
    this.vectors = new Vector[this.terms.length];
    this.searched = new boolean[vectors.length];
    this.negativeZeros = new boolean[vectors.length];
  }

  /** Returns whether rows that tie up to this step tie on every term. */
  public boolean isEnd(long step) {
    return step >>> 32 == terms.length;
  }

  /** Returns the step for the rows that had this word at the step before. */
  public long next(long step, long word) {
    SortColumn term = terms[(int) (step >>> 32)];
    int depth = (int) step;
    boolean maybeNull = word == nullWord(term);
    boolean deeper =
        switch (vector(step)) {
          case BytesVector _ -> ((term.descending() ? ~word : word) & 0xff) == CONTINUES;
          case WideVector _ -> depth == 0 && !maybeNull;
          // The extreme integers share their word with NULL.
          case Vector values -> depth == 0 && maybeNull && !values.type().isFloat();
        };
    return deeper ? step + 1 : nextTerm(step);
  }

  /** Returns whether rows that tie at this step tie on every term, whatever their word. */
  boolean isLast(long step) {
    return isEnd(nextTerm(step))
        && vector(step) instanceof FixedWidthVector values
        && (values.type().isFloat() || values.presence() == null);
  }

  /** Skips the signs of zero of columns in which all are alike. */
  private long nextTerm(long step) {
    long next = (step | 0xffff_ffffL) + 1;
    while (!isEnd(next) && terms[(int) (next >>> 32)].zeroSigns() && !hasNegativeZero(next)) {
      next += 1L << 32;
    }
    return next;
  }

  private boolean hasNegativeZero(long step) {
    int index = (int) (step >>> 32);
    if (!searched[index]) {
      searched[index] = true;
      negativeZeros[index] =
          !(columns.apply(terms[index].column()) instanceof FixedWidthVector floats)
              || contains(floats.longs(), floats.size(), LaneOrder.NEGATIVE_ZERO);
    }
    return negativeZeros[index];
  }

  private static boolean contains(long[] values, int count, long value) {
    for (int row = 0; row < count; row++) {
      if (values[row] == value) {
        return true;
      }
    }
    return false;
  }

  /**
   * Writes the word of {@code rows[i]} to {@code words[i]}, for each {@code i} in the range. The
   * rows ascend.
   */
  public void fill(long step, int[] rows, int from, int to, long[] words) {
    SortColumn term = terms[(int) (step >>> 32)];
    int depth = (int) step;
    long flip = term.descending() ? -1 : 0;
    Vector vector = vector(step);
    if (vector instanceof BytesVector bytes) {
      fillBytes(bytes, depth * WORD_BYTES, flip, rows, from, to, words);
    } else if (vector instanceof WideVector wide) {
      fillWide(wide, depth, flip, rows, from, to, words);
    } else if (depth > 0) {
      Arrays.fill(words, from, to, 0);
    } else if (term.zeroSigns() && vector.type().isFloat()) {
      fillZeroSigns(((FixedWidthVector) vector).longs(), flip, rows, from, to, words);
    } else {
      fillLongs((FixedWidthVector) vector, flip, rows, from, to, words);
    }
    long[] presence = vector.presence();
    if (presence != null) {
      fillNulls(presence, nullWord(term), rows, from, to, words);
    }
  }

  private Vector vector(long step) {
    int index = (int) (step >>> 32);
    Vector vector = vectors[index];
    if (vector == null) {
      vector = columns.apply(terms[index].column());
      vector = vector.type().isNested() ? NestedRanks.of(vector, terms[index].zeroSigns()) : vector;
      vectors[index] = vector;
    }
    return vector;
  }

  private static long nullWord(SortColumn term) {
    return term.nullsFirst() ? Long.MIN_VALUE : Long.MAX_VALUE;
  }

  private static void fillLongs(
      FixedWidthVector vector, long flip, int[] rows, int from, int to, long[] words) {
    LaneOrder order = vector.type().order();
    long[] values = vector.longs();
    if (from < to && rows[to - 1] - rows[from] == to - 1 - from) {
      System.arraycopy(values, rows[from], words, from, to - from);
    } else {
      for (int i = from; i < to; i++) {
        words[i] = values[rows[i]];
      }
    }
    toKeys(order, flip, words, from, to);
  }

  /** An integer's key differs from it by a constant, which keeps its loop free of branches. */
  private static void toKeys(LaneOrder order, long flip, long[] words, int from, int to) {
    if (order == LaneOrder.FLOAT) {
      for (int i = from; i < to; i++) {
        words[i] = LaneOrder.FLOAT.key(words[i]) ^ flip;
      }
      return;
    }
    long difference = order.key(0) ^ flip;
    for (int i = from; difference != 0 && i < to; i++) {
      words[i] ^= difference;
    }
  }

  private static void fillZeroSigns(
      long[] values, long flip, int[] rows, int from, int to, long[] words) {
    for (int i = from; i < to; i++) {
      words[i] = (values[rows[i]] == LaneOrder.NEGATIVE_ZERO ? 0 : 1) ^ flip;
    }
  }

  private static void fillWide(
      WideVector vector, int depth, long flip, int[] rows, int from, int to, long[] words) {
    for (int i = from; i < to; i++) {
      Int128 key = ValueOrder.wideKey(vector, rows[i]);
      words[i] = (depth == 0 ? key.high() : LaneOrder.UNSIGNED.key(key.low())) ^ flip;
    }
  }

  private static void fillBytes(
      BytesVector vector, int skipped, long flip, int[] rows, int from, int to, long[] words) {
    byte[] heap = vector.heap();
    long[] spans = vector.spans();
    for (int i = from; i < to; i++) {
      long span = spans[rows[i]];
      int left = Math.min(Span.length(span) - skipped, WORD_BYTES + 1);
      long kept = ~(-1L >>> (8 * Math.min(left, WORD_BYTES)));
      long eight = Long.reverseBytes(ByteArrays.getPadded(heap, Span.offset(span) + skipped));
      long word = (eight & kept) | (left + 1);
      words[i] = LaneOrder.UNSIGNED.key(word) ^ flip;
    }
  }

  private static void fillNulls(
      long[] presence, long nullWord, int[] rows, int from, int to, long[] words) {
    if (from == 0 && rows[to - 1] == to - 1) {
      // These are all rows up to there, so the mask can be read a word at a time.
      for (int word = 0; word < Masks.words(to); word++) {
        long inRange = word == Masks.words(to) - 1 ? Masks.lastWord(to) : -1L;
        for (long absent = ~presence[word] & inRange; absent != 0; absent &= absent - 1) {
          words[(word << 6) + Long.numberOfTrailingZeros(absent)] = nullWord;
        }
      }
      return;
    }

    for (int i = from; i < to; i++) {
      long present = -((presence[rows[i] >>> 6] >>> rows[i]) & 1);
      words[i] = (words[i] & present) | (nullWord & ~present);
    }
  }
}
