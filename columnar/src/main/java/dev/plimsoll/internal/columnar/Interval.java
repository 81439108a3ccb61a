package dev.plimsoll.internal.columnar;

/**
 * An INTERVAL. A wide vector holds months and days in the high word, and nanoseconds in the low
 * one.
 */
public record Interval(int months, int days, long nanos) {
  public static final long NANOS_PER_DAY = 86_400_000_000_000L;
  public static final int DAYS_PER_MONTH = 30;

  public static Interval unpack(Int128 bits) {
    return new Interval((int) (bits.high() >> 32), (int) bits.high(), bits.low());
  }

  public Int128 pack() {
    return new Int128(((long) months << 32) | Integer.toUnsignedLong(days), nanos);
  }

  /** Returns the length in nanoseconds by which intervals compare: a month counts as 30 days. */
  public Int128 length() {
    return Int128.product((long) months * DAYS_PER_MONTH + days, NANOS_PER_DAY)
        .plus(Int128.of(nanos));
  }

  /** Returns the low word of the {@link #length}, which is quicker and enough for a hash. */
  public long wrappedLength() {
    return ((long) months * DAYS_PER_MONTH + days) * NANOS_PER_DAY + nanos;
  }
}
