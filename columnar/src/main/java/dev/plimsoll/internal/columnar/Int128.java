package dev.plimsoll.internal.columnar;

import java.math.BigInteger;
import java.nio.ByteBuffer;

/** A two's-complement integer of 128 bits. */
public record Int128(long high, long low) implements Comparable<Int128> {
  public static Int128 of(long value) {
    return new Int128(value >> 63, value);
  }

  /** Takes the low 128 bits. */
  public static Int128 of(BigInteger value) {
    return new Int128(value.shiftRight(64).longValue(), value.longValue());
  }

  public static Int128 product(long left, long right) {
    return new Int128(Math.multiplyHigh(left, right), left * right);
  }

  /** Adds, wrapping around. */
  public Int128 plus(Int128 other) {
    long sum = low + other.low;
    return new Int128(high + other.high + (Long.compareUnsigned(sum, low) < 0 ? 1 : 0), sum);
  }

  public boolean fitsLong() {
    return high == low >> 63;
  }

  public BigInteger toBigInteger() {
    return fitsLong()
        ? BigInteger.valueOf(low)
        : new BigInteger(ByteBuffer.allocate(16).putLong(high).putLong(low).array());
  }

  @Override
  public int compareTo(Int128 other) {
    return high != other.high
        ? Long.compare(high, other.high)
        : Long.compareUnsigned(low, other.low);
  }
}
