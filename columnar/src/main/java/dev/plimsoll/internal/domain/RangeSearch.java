package dev.plimsoll.internal.domain;

import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.kernels.LaneOrder;
import dev.plimsoll.kernels.Masks;
import java.util.Arrays;

/**
 * Tests raw values against many ranges of keys, as a long IN list gives. A radix table settles most
 * rows by one look-up. Those in a bucket where a range starts or ends take a binary search among
 * its few ranges, which goes over them all a step at a time, so that it takes no branch.
 */
final class RangeSearch {
  private static final int BUCKETS_PER_RANGE = 256;
  private static final int MAX_BUCKET_BITS = 16;
  private static final byte INSIDE = 1;
  private static final byte MIXED = 2;

  private final LaneOrder order;

  /** The ranges count from 1, as 0 stands for a key before them all. Some to spare follow. */
  private final long[] firsts;

  private final long[] lasts;

  /**
   * The buckets run from just before the first range's end to just after the last one's start. The
   * outer two also take all keys beyond.
   */
  private final long low;

  private final long high;
  private final int shift;
  private final byte[] kinds;

  /** For each bucket, the last range that starts before it. */
  private final int[] starts;

  private final int firstStep;

  /** Takes at least three ranges that ascend and do not overlap. */
  RangeSearch(LaneOrder order, long[] firstKeys, long[] lastKeys) {
    this.order = order;
    int count = firstKeys.length;
    long from = lastKeys[0];
    long to = firstKeys[count - 1];
    int bits =
        Math.min(MAX_BUCKET_BITS, 64 - Long.numberOfLeadingZeros((long) BUCKETS_PER_RANGE * count));
    shift = Math.max(0, 64 - Long.numberOfLeadingZeros(to - from) - bits);
    low = Math.max(from, Long.MIN_VALUE + (1L << shift)) - (1L << shift);
    high = Math.min(to, Long.MAX_VALUE - (1L << shift)) + (1L << shift);
    kinds = new byte[bucket(high) + 1];
    starts = new int[kinds.length];
    for (int i = 0; i < count; i++) {
      int first = bucket(firstKeys[i]);
      int last = bucket(lastKeys[i]);
      Arrays.fill(kinds, first, last + 1, INSIDE);
      if (firstKeys[i] != Long.MIN_VALUE) {
        kinds[first] = MIXED;
      }
      if (lastKeys[i] != Long.MAX_VALUE) {
        kinds[last] = MIXED;
      }
      starts[first]++;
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
    byte[] kindOfRow = workspace.bytes(64 * Masks.words(size));
    classify(values, size, kindOfRow);
    long[] mixed = workspace.mask(size);
    DomainMatcher.pack(kindOfRow, 0, size, out);
    DomainMatcher.pack(kindOfRow, 1, size, mixed);
    int[] rows = workspace.ints(size);
    int count = Masks.toRows(mixed, size, rows);
    long[] keys = workspace.longs(count);
    int[] found = workspace.ints(count);
    for (int i = 0; i < count; i++) {
      keys[i] = order.key(values[rows[i]]);
      found[i] = starts[bucket(keys[i])];
    }
    for (int step = firstStep; step > 0; step >>= 1) {
      advance(keys, count, step, found);
    }
    mark(rows, keys, found, count, out);
  }

  private void classify(long[] values, int size, byte[] kindOfRow) {
    for (int row = 0; row < size; row++) {
      kindOfRow[row] = kinds[bucket(order.key(values[row]))];
    }
  }

  private void advance(long[] keys, int count, int step, int[] found) {
    for (int i = 0; i < count; i++) {
      found[i] += step & ~below(keys[i], firsts[found[i] + step]);
    }
  }

  private void mark(int[] rows, long[] keys, int[] found, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      int inside = (~below(lasts[found[i]], keys[i]) & -found[i]) >>> 31;
      out[rows[i] >>> 6] |= (long) inside << rows[i];
    }
  }

  /** Returns all ones if one key is less than another, and else zero. */
  private static int below(long left, long right) {
    long difference = left - right;
    return (int) ((difference ^ ((left ^ right) & (difference ^ left))) >> 63);
  }
}
