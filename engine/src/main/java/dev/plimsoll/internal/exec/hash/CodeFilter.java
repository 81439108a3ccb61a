package dev.plimsoll.internal.exec.hash;

import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.kernels.LaneOrder;
import dev.plimsoll.kernels.Masks;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * Turns away most codes that a table lacks, from an array small enough for the cache: a bit for
 * each code where they are dense, and a Bloom filter with one word for each probe otherwise.
 */
final class CodeFilter {
  private static final VarHandle WORD = MethodHandles.arrayElementVarHandle(long[].class);
  private static final int LEAST_BLOOM_BITS_PER_CODE = 8;

  /** A bitmap needs no hashing, and is read in order when the codes come in order. */
  private static final int MOST_BITMAP_BITS_PER_CODE = 256;

  private static final long SMALL_BITS = 1 << 18;
  private static final long MOST_BITMAP_BITS = 1 << 27;

  private final boolean bitmap;
  private final long[] words;

  /** A Bloom filter chooses a word as the table does a slot, so their regions agree. */
  private final int shift;

  CodeFilter(int codes, long codeLimit) {
    bitmap =
        codeLimit
            <= Math.clamp((long) codes * MOST_BITMAP_BITS_PER_CODE, SMALL_BITS, MOST_BITMAP_BITS);
    long bloomBits =
        Math.max((long) codes * LEAST_BLOOM_BITS_PER_CODE, Math.min(SMALL_BITS, 64L * (codes + 1)));
    words =
        new long
            [(int) (bitmap ? (codeLimit >>> 6) + 1 : Long.highestOneBit(2 * bloomBits - 1) >>> 6)];
    shift = Long.numberOfLeadingZeros(words.length - 1L);
  }

  /** Adds codes of one region of the table. Threads may add those of different regions at once. */
  void add(long[] codes, int from, int to) {
    for (int i = from; i < to; i++) {
      if (bitmap) {
        long _ =
            (long) WORD.getAndBitwiseOr(words, (int) ((codes[i] + 1) >>> 6), 1L << (codes[i] + 1));
      } else {
        long hash = CodeTable.scatter(codes[i]);
        words[(int) (hash >>> shift) & (words.length - 1)] |= bloomBits(hash);
      }
    }
  }

  /** Writes the positions of the codes that may have been added, and returns how many there are. */
  int select(long[] codes, int count, int[] positions, boolean fewPass, Workspace workspace) {
    if (bitmap && fewPass) {
      return selectFewFromBitmap(codes, count, positions);
    }
    long[] lacking = workspace.longs(count);
    if (bitmap) {
      lackingInBitmap(codes, count, lacking);
    } else {
      lackingInBloom(codes, count, lacking);
    }
    long[] passed = workspace.mask(count);
    workspace.kernels().inRange(LaneOrder.SIGNED, lacking, 0, 0, count, passed);
    return Masks.toRows(passed, count, positions);
  }

  /** The code -1 leads to bit 0, which stays clear. */
  private void lackingInBitmap(long[] codes, int count, long[] lacking) {
    long[] filter = words;
    for (int i = 0; i < count; i++) {
      int bit = (int) codes[i] + 1;
      lacking[i] = (1L << bit) & ~filter[bit >>> 6];
    }
  }

  /** A branch that is seldom taken costs less than a store for every code. */
  private int selectFewFromBitmap(long[] codes, int count, int[] positions) {
    long[] filter = words;
    int passed = 0;
    for (int i = 0; i < count; i++) {
      int bit = (int) codes[i] + 1;
      if (((filter[bit >>> 6] >>> bit) & 1) != 0) {
        positions[passed++] = i;
      }
    }
    return passed;
  }

  private void lackingInBloom(long[] codes, int count, long[] lacking) {
    long[] filter = words;
    for (int i = 0; i < count; i++) {
      long hash = CodeTable.scatter(codes[i]);
      lacking[i] = bloomBits(hash) & ~filter[(int) (hash >>> shift) & (filter.length - 1)];
    }
  }

  /** Returns three bits, of which one rotation places two. */
  private static long bloomBits(long hash) {
    return (1L << (hash >>> 20)) | Long.rotateRight(0x0080_0001L, (int) (hash >>> 26));
  }
}
