package dev.plimsoll.kernels.internal;

/**
 * Dot products of 4-bit codes, 16 to a long, with 8-bit levels.
 *
 * <p>One multiplication does four: if two longs hold four 16-bit fields in opposite orders, the top
 * field of their product is their dot product. Sixteen products of a code and a level sum to less
 * than 2^16, so no field carries.
 *
 * <p>So levels lie in four planes, one for each place of a code in its field, with their fields
 * reversed.
 */
public final class PackedDot {
  public static final int CODES_PER_WORD = 16;

  private static final long FIELDS = 0x000f_000f_000f_000fL;

  private PackedDot() {}

  public static int words(int dimension) {
    return Math.ceilDiv(dimension, CODES_PER_WORD);
  }

  /** Puts a code from 0 to 15 in words that start out zero. */
  public static void putCode(long[] codes, int at, int index, long code) {
    codes[at + (index >>> 4)] |= code << (4 * (index & 15));
  }

  public static int code(long[] codes, int at, int index) {
    return (int) (codes[at + (index >>> 4)] >>> (4 * (index & 15))) & 15;
  }

  /** Packs levels from 0 to 255, which are padded with zeros to whole words of codes. */
  public static void packLevels(int[] levels, long[] packed) {
    int plane = packed.length / 4;
    for (int word = 0; word < levels.length / CODES_PER_WORD; word++) {
      for (int place = 0, at = CODES_PER_WORD * word; place < 4; place++, at++) {
        packed[place * plane + word] =
            (long) levels[at] << 48
                | (long) levels[at + 4] << 32
                | (long) levels[at + 8] << 16
                | levels[at + 12];
      }
    }
  }

  public static long dot(long[] codes, int at, int words, long[] levels) {
    int plane = levels.length / 4;
    long sum = 0;
    for (int i = 0; i < words; i++) {
      sum +=
          dot(
              codes[at + i],
              levels[i],
              levels[plane + i],
              levels[2 * plane + i],
              levels[3 * plane + i]);
    }
    return sum;
  }

  private static long dot(long codes, long a, long b, long c, long d) {
    return ((codes & FIELDS) * a
            + ((codes >>> 4) & FIELDS) * b
            + ((codes >>> 8) & FIELDS) * c
            + ((codes >>> 12) & FIELDS) * d)
        >>> 48;
  }
}
