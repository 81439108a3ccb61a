package dev.plimsoll.internal.sort;

import java.util.function.IntBinaryOperator;

/**
 * A stable sort of row numbers without boxing, which is linear on rows that are in order already.
 */
public final class RowSort {
  private static final int FEW = 8;

  private RowSort() {}

  public static void sort(int[] rows, IntBinaryOperator order) {
    sort(rows, 0, rows.length, new int[rows.length / 2], order);
  }

  /** Sorts a range, with spare room for half of it. */
  public static void sort(int[] rows, int from, int to, int[] spare, IntBinaryOperator order) {
    if (to - from <= FEW) {
      insertEach(rows, from, to, order);
      return;
    }
    int half = (to - from) / 2;
    int right = from + half;
    sort(rows, from, right, spare, order);
    sort(rows, right, to, spare, order);
    if (order.applyAsInt(rows[right - 1], rows[right]) > 0) {
      System.arraycopy(rows, from, spare, 0, half);
      for (int left = 0, at = from; left < half; at++) {
        rows[at] =
            right < to && order.applyAsInt(rows[right], spare[left]) < 0
                ? rows[right++]
                : spare[left++];
      }
    }
  }

  private static void insertEach(int[] rows, int from, int to, IntBinaryOperator order) {
    for (int next = from + 1; next < to; next++) {
      int row = rows[next];
      int at = next;
      for (; at > from && order.applyAsInt(rows[at - 1], row) > 0; at--) {
        rows[at] = rows[at - 1];
      }
      rows[at] = row;
    }
  }
}
