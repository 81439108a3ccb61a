package dev.plimsoll.internal.columnar;

/** An offset and a length in one long, so that strings and lists move as cheaply as numbers. */
public final class Span {
  private Span() {}

  public static long of(int offset, int length) {
    return ((long) length << 32) | offset;
  }

  public static int offset(long span) {
    return (int) span;
  }

  public static int length(long span) {
    return (int) (span >>> 32);
  }

  public static int end(long span) {
    return offset(span) + length(span);
  }

  /** Empties the span of each row in a range that a mask lacks. */
  static void clearAbsent(long[] spans, long[] presence, int from, int to) {
    for (int row = from; row < to; row++) {
      spans[row] &= -((presence[row >>> 6] >>> row) & 1);
    }
  }

  static long totalLength(long[] spans, int from, int to) {
    long total = 0;
    for (int row = from; row < to; row++) {
      total += length(spans[row]);
    }
    return total;
  }

  /** Returns where the spans that are not empty start if they lie end to end, and else -1. */
  static int startIfAdjacent(long[] spans, int from, int to) {
    int row = from;
    while (row < to && length(spans[row]) == 0) {
      row++;
    }
    int start = row < to ? offset(spans[row]) : 0;
    for (int end = start; row < to; row++) {
      if (offset(spans[row]) != end && length(spans[row]) != 0) {
        return -1;
      }
      end += length(spans[row]);
    }
    return start;
  }

  /** Lists the positions that some spans cover, of which there are so many. */
  static int[] positions(long[] spans, int from, int to, int total) {
    int[] positions = new int[total];
    for (int row = from, count = 0; row < to; row++) {
      for (int at = offset(spans[row]), end = end(spans[row]); at < end; at++) {
        positions[count++] = at;
      }
    }
    return positions;
  }

  static void layEndToEnd(long[] spans, int from, int to, int start) {
    for (int row = from, at = start; row < to; row++) {
      spans[row] = of(at, length(spans[row]));
      at += length(spans[row]);
    }
  }
}
