package dev.plimsoll.internal.domain;

import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.kernels.LaneOrder;
import dev.plimsoll.kernels.Masks;
import java.util.Arrays;

/**
 * Tests raw values against many ranges of keys, as a long IN list gives. A radix table leads to the
 * few ranges near a key, and a binary search among those goes over all rows a step at a time, so
 * that it takes no branch.
 */
final class RangeSearch {
  private static final int BUCKETS_PER_RANGE = 64;
  private static final int MAX_BUCKET_BITS = 16;

  private final LaneOrder order;

  /** The ranges count from 1, as 0 stands for a key before them all. Some to spare follow. */
  private final long[] firsts;

  private final long[] lasts;

  /** The keys that the buckets cover. The outermost ranges may reach far beyond the others. */
  private final long low;

  private final long high;
  private final int shift;

  /** For each bucket, the last range that starts before it. */
  private final int[] starts;

  private final int firstStep;

  /** Takes at least three ranges that ascend and do not overlap. */
  RangeSearch(LaneOrder order, long[] firstKeys, long[] lastKeys) {
    this.order = order;
    int count = firstKeys.length;
    low = firstKeys[1];
    high = firstKeys[count - 1];
    int bits =
        Math.min(MAX_BUCKET_BITS, 64 - Long.numberOfLeadingZeros((long) BUCKETS_PER_RANGE * count));
    shift = Math.max(0, 64 - Long.numberOfLeadingZeros(high - low) - bits);
    starts = new int[bucket(high) + 1];
    for (long key : firstKeys) {
      starts[bucket(key)]++;
    }
    firstStep = Integer.highestOneBit(Arrays.stream(starts).max().orElseThrow());
    for (int bucket = 0, before = 0; bucket < starts.length; bucket++) {
      int own = starts[bucket];
      starts[bucket] = before;
      before += own;
    }
    firsts = padded(firstKeys);
    lasts = padded(lastKeys);
  }

  /** The ranges to spare repeat the last one. */
  private long[] padded(long[] keys) {
    long[] all = new long[keys.length + 2 * firstStep];
    Arrays.fill(all, keys[keys.length - 1]);
    System.arraycopy(keys, 0, all, 1, keys.length);
    return all;
  }

  private int bucket(long key) {
    return (int) ((Math.max(low, Math.min(high, key)) - low) >>> shift);
  }

  /** Sets the bit of each row in a range, and clears the others. */
  void select(long[] values, int size, long[] out, Workspace workspace) {
    long[] keys = workspace.longs(size);
    int[] found = workspace.ints(size);
    enter(values, size, keys, found);
    for (int step = firstStep; step > 0; step >>= 1) {
      advance(keys, size, step, found);
    }
    byte[] inside = workspace.bytes(64 * Masks.words(size));
    test(keys, found, size, inside);
    DomainMatcher.pack(inside, size, out);
  }

  private void enter(long[] values, int size, long[] keys, int[] found) {
    for (int row = 0; row < size; row++) {
      keys[row] = order.key(values[row]);
      found[row] = starts[bucket(keys[row])];
    }
  }

  private void advance(long[] keys, int size, int step, int[] found) {
    for (int row = 0; row < size; row++) {
      found[row] += step & ~below(keys[row], firsts[found[row] + step]);
    }
  }

  private void test(long[] keys, int[] found, int size, byte[] inside) {
    for (int row = 0; row < size; row++) {
      inside[row] = (byte) (~below(lasts[found[row]], keys[row]) & -found[row] >> 31);
    }
  }

  /** Returns all ones if one key is less than another, and else zero. */
  private static int below(long left, long right) {
    long difference = left - right;
    return (int) ((difference ^ ((left ^ right) & (difference ^ left))) >> 63);
  }
}
