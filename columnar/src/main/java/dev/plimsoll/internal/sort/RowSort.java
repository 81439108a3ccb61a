package dev.plimsoll.internal.sort;

import java.util.function.IntBinaryOperator;

/**
 * A stable sort of row numbers without boxing, which is linear on rows that are in order already.
 */
public final class RowSort {
  private RowSort() {}

  public static void sort(int[] rows, IntBinaryOperator order) {
    sort(rows, 0, rows.length, new int[rows.length / 2], order);
  }

  private static void sort(int[] rows, int from, int to, int[] spare, IntBinaryOperator order) {
    int half = (to - from) / 2;
    if (half == 0) {
      return;
    }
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
}
