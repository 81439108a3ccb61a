package dev.plimsoll.internal.memory;

/** What an array takes of the heap. */
public final class Footprint {
  /** G1 gives whole regions to an array of half a region or more. This is its smallest region. */
  private static final long REGION_BYTES = 1 << 20;

  private static final long HEADER_BYTES = 16;

  private Footprint() {}

  public static long of(long arrayBytes) {
    return arrayBytes < REGION_BYTES / 2
        ? arrayBytes
        : Math.ceilDiv(arrayBytes + HEADER_BYTES, REGION_BYTES) * REGION_BYTES;
  }
}
