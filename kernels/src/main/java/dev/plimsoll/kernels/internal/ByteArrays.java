package dev.plimsoll.kernels.internal;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Reads and writes eight bytes of an array at once, little-endian and at any index. */
public final class ByteArrays {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private ByteArrays() {}

  public static long getLong(byte[] bytes, int at) {
    return (long) LONGS.get(bytes, at);
  }

  /** Like {@link #getLong}, with zeros for what lies past the array's end. */
  public static long getPadded(byte[] bytes, int at) {
    if (at <= bytes.length - Long.BYTES) {
      return getLong(bytes, at);
    }
    long word = 0;
    for (int i = bytes.length - 1; i >= at; i--) {
      word = (word << Byte.SIZE) | (bytes[i] & 0xff);
    }
    return word;
  }

  public static void setLong(byte[] bytes, int at, long value) {
    LONGS.set(bytes, at, value);
  }
}
