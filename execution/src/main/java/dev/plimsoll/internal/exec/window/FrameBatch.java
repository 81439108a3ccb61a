package dev.plimsoll.internal.exec.window;

/**
 * The frames of some rows. Each is one range of rows, or with an exclusion several pieces, in
 * order. A piece ends before the row {@code ends[piece][frame]}, and an empty one where it starts.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record FrameBatch(int[][] starts, int[][] ends, int count) {
  int pieces() {
    return starts.length;
  }

  /** Returns the number of rows in a frame. */
  int size(int frame) {
    int size = 0;
    for (int piece = 0; piece < starts.length; piece++) {
      size += ends[piece][frame] - starts[piece][frame];
    }
    return size;
  }

  /** Returns the rows in all frames together. */
  long totalSize() {
    long size = 0;
    for (int frame = 0; frame < count; frame++) {
      size += size(frame);
    }
    return size;
  }

  /** Returns how far the frames' ends move back in all, as they do if offsets vary by row. */
  long stepsBack() {
    int[] firsts = starts[0];
    int[] lasts = ends[pieces() - 1];
    long steps = 0;
    for (int frame = 1; frame < count; frame++) {
      steps += Math.max(0, firsts[frame - 1] - firsts[frame]);
      steps += Math.max(0, lasts[frame - 1] - lasts[frame]);
    }
    return steps;
  }

  FrameBatch pick(int[] frames, int picked) {
    return new FrameBatch(pick(starts, frames, picked), pick(ends, frames, picked), picked);
  }

  private static int[][] pick(int[][] bounds, int[] frames, int count) {
    int[][] picked = new int[bounds.length][count];
    for (int piece = 0; piece < bounds.length; piece++) {
      for (int i = 0; i < count; i++) {
        picked[piece][i] = bounds[piece][frames[i]];
      }
    }
    return picked;
  }
}
