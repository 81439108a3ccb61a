package dev.plimsoll.internal.sort;

import java.util.Arrays;

/**
 * A stable sort of (key, row) pairs by signed key. Each thread has its own, which keeps its scratch
 * arrays.
 *
 * <p>It sorts on just enough of the leading bits in which the keys differ to tell nearly all of
 * them apart, and then sorts the runs that still tie. So wide keys take no more passes than narrow
 * ones.
 */
public final class RadixSort {
  private static final int INSERTION_ROWS = 24;
  private static final int MAX_DIGIT_BITS = 11;

  /** The bits taken beyond the logarithm of the count: then about one key in 16 still ties. */
  private static final int SPARE_BITS = 4;

  /** Keys that differ in more bits than this are often floats, whose exponents say little. */
  private static final int FRACTION_BITS = 56;

  private long[] spareKeys = {};
  private int[] spareRows = {};
  private int[] counts = {};

  /**
   * Sorts both arrays from {@code from} up to, but not including, {@code to}. It keeps 12 bytes of
   * scratch for each pair.
   */
  public void sort(long[] keys, int[] rows, int from, int to) {
    if (to - from <= INSERTION_ROWS) {
      insertionSort(keys, rows, from, to);
    } else if (!isSorted(keys, from, to)) {
      radixSort(keys, rows, from, to);
    }
  }

  private void radixSort(long[] keys, int[] rows, int from, int to) {
    long min = keys[from];
    long max = min;
    for (int i = from; i < to; i++) {
      min = Math.min(min, keys[i]);
      max = Math.max(max, keys[i]);
    }
    int count = to - from;
    int width = 64 - Long.numberOfLeadingZeros(max - min);
    int countBits = 32 - Integer.numberOfLeadingZeros(count);
    int wanted = Math.min(width, countBits + SPARE_BITS + Math.max(0, width - FRACTION_BITS));
    int passes = Math.ceilDiv(wanted, Math.min(MAX_DIGIT_BITS, countBits + 1));
    int digitBits = Math.ceilDiv(wanted, passes);
    int ignored = Math.max(0, width - passes * digitBits);
    if (spareKeys.length < count) {
      spareKeys = new long[count + count / 8];
      spareRows = new int[spareKeys.length];
    }
    for (int pass = 0; pass < passes; pass++) {
      int shift = ignored + pass * digitBits;
      if (pass % 2 == 0) {
        scatter(keys, rows, from, spareKeys, spareRows, 0, count, min, shift, digitBits);
      } else {
        scatter(spareKeys, spareRows, 0, keys, rows, from, count, min, shift, digitBits);
      }
    }
    if (passes % 2 == 1) {
      System.arraycopy(spareKeys, 0, keys, from, count);
      System.arraycopy(spareRows, 0, rows, from, count);
    }
    if (ignored > 0) {
      sortTies(keys, rows, from, to, min, ignored);
    }
  }

  private void scatter(
      long[] keys,
      int[] rows,
      int from,
      long[] keysOut,
      int[] rowsOut,
      int at,
      int count,
      long min,
      int shift,
      int digitBits) {
    int digits = 1 << digitBits;
    if (counts.length < digits) {
      counts = new int[digits];
    }
    int[] next = counts;
    Arrays.fill(next, 0, digits, 0);
    for (int i = from; i < from + count; i++) {
      next[(int) ((keys[i] - min) >>> shift) & (digits - 1)]++;
    }
    for (int digit = 0, start = at; digit < digits; digit++) {
      int size = next[digit];
      next[digit] = start;
      start += size;
    }
    for (int i = from; i < from + count; i++) {
      long key = keys[i];
      int place = next[(int) ((key - min) >>> shift) & (digits - 1)]++;
      keysOut[place] = key;
      rowsOut[place] = rows[i];
    }
  }

  /**
   * Keys are out of order only within a run that shares the sorted bits, so it looks for descents.
   */
  private void sortTies(long[] keys, int[] rows, int from, int to, long min, int ignored) {
    for (int end = nextDescent(keys, from, to); end < to; end = nextDescent(keys, end, to)) {
      long sortedBits = (keys[end] - min) >>> ignored;
      int start = end - 1;
      while (start > from && (keys[start - 1] - min) >>> ignored == sortedBits) {
        start--;
      }
      while (end < to && (keys[end] - min) >>> ignored == sortedBits) {
        end++;
      }
      sort(keys, rows, start, end);
    }
  }

  private static boolean isSorted(long[] keys, int from, int to) {
    return nextDescent(keys, from, to) == to;
  }

  /**
   * Returns the first place after {@code from} whose key is less than the one before, or {@code
   * to}.
   */
  private static int nextDescent(long[] keys, int from, int to) {
    for (int i = from + 1; i < to; i++) {
      if (keys[i] < keys[i - 1]) {
        return i;
      }
    }
    return to;
  }

  private static void insertionSort(long[] keys, int[] rows, int from, int to) {
    for (int i = from + 1; i < to; i++) {
      long key = keys[i];
      int row = rows[i];
      int place = i;
      for (; place > from && keys[place - 1] > key; place--) {
        keys[place] = keys[place - 1];
        rows[place] = rows[place - 1];
      }
      keys[place] = key;
      rows[place] = row;
    }
  }
}
