package dev.plimsoll.internal.exec.hash;

import dev.plimsoll.kernels.LaneOrder;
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

  CodeFilter(int codes, long codeLimit) {
    bitmap =
        codeLimit
            <= Math.clamp((long) codes * MOST_BITMAP_BITS_PER_CODE, SMALL_BITS, MOST_BITMAP_BITS);
    long bloomBits =
        Math.max((long) codes * LEAST_BLOOM_BITS_PER_CODE, Math.min(SMALL_BITS, 64L * (codes + 1)));
    words =
        new long
            [(int) (bitmap ? (codeLimit >>> 6) + 1 : Long.highestOneBit(2 * bloomBits - 1) >>> 6)];
  }

  /** Threads may add at once. */
  void add(long code) {
    long hash = LaneOrder.mix(code);
    int word = bitmap ? (int) ((code + 1) >>> 6) : (int) hash & (words.length - 1);
    long bits = bitmap ? 1L << (code + 1) : bloomBits(hash);
    if ((words[word] & bits) != bits) {
      long _ = (long) WORD.getAndBitwiseOr(words, word, bits);
    }
  }

  private static long bloomBits(long hash) {
    return (1L << (hash >>> 58)) | (1L << (hash >>> 52)) | (1L << (hash >>> 46));
  }

  /** Writes the positions of the codes that may have been added, and returns how many there are. */
  int select(long[] codes, int count, int[] positions) {
    return bitmap
        ? selectFromBitmap(codes, count, positions)
        : selectFromBloom(codes, count, positions);
  }

  /** The code -1 leads to bit 0, which stays clear. */
  private int selectFromBitmap(long[] codes, int count, int[] positions) {
    long[] filter = words;
    int passed = 0;
    for (int i = 0; i < count; i++) {
      int bit = (int) codes[i] + 1;
      positions[passed] = i;
      passed += (int) (filter[bit >>> 6] >>> bit) & 1;
    }
    return passed;
  }

  private int selectFromBloom(long[] codes, int count, int[] positions) {
    long[] filter = words;
    int passed = 0;
    for (int i = 0; i < count; i++) {
      long hash = LaneOrder.mix(codes[i]);
      long lacking = bloomBits(hash) & ~filter[(int) hash & (filter.length - 1)];
      positions[passed] = i;
      passed += Long.numberOfLeadingZeros(lacking) >>> 6;
    }
    return passed;
  }
}
