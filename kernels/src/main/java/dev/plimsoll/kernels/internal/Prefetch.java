package dev.plimsoll.kernels.internal;

/**
 * Brings scattered words into the cache. Java has no prefetch instruction, but in a loop that only
 * loads, many misses overlap, while one with a long body waits for each.
 */
public final class Prefetch {
  /** So many words stay in the cache anyway. */
  private static final int CACHED_WORDS = 1 << 17;

  /** The rows to fetch for at a time. */
  public static final int STEP = 512;

  /** Keeps the compiler from dropping the loads. Next to nothing is ever written here. */
  @SuppressWarnings("unused")
  private static long sink;

  private Prefetch() {}

  public static boolean pays(long[] words) {
    return words.length > CACHED_WORDS;
  }

  /**
   * Fetches the records of {@code stride} words that {@code ids[from]} to before {@code to} name,
   * if they exist.
   */
  public static void records(long[] words, int stride, int[] ids, int from, int to) {
    if (pays(words)) {
      OutOfLine.run(() -> load(words, stride, ids, from, to));
    }
  }

  private static void load(long[] words, int stride, int[] ids, int from, int to) {
    long all = 0;
    for (int i = from; i < to; i++) {
      int at = ids[i] * stride;
      if (at >= 0 && at <= words.length - stride) {
        all += words[at] ^ words[at + stride - 1];
      }
    }
    keep(all);
  }

  /** Takes what a loop has loaded only to fetch it. */
  public static void keep(long loaded) {
    if (loaded == 0x5bd1_e995_9e37_79b9L) {
      sink = loaded;
    }
  }
}
