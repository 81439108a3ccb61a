package dev.plimsoll.internal.columnar;

import dev.plimsoll.kernels.Kernels;
import dev.plimsoll.kernels.Masks;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One thread's scratch arrays and kernels. Reusing arrays from batch to batch keeps them in cache.
 *
 * <p>An array may be longer than asked for, holds anything at first, and is lent until {@link
 * #reset}.
 */
public final class Workspace {
  private final Kernels kernels;
  private final boolean reuses;
  private final Pool<long[]> longs = new Pool<>();
  private final Pool<long[]> masks = new Pool<>();
  private final Pool<int[]> ints = new Pool<>();
  private final Pool<byte[]> bytes = new Pool<>();

  public Workspace(Kernels kernels) {
    this(kernels, true);
  }

  private Workspace(Kernels kernels, boolean reuses) {
    this.kernels = kernels;
    this.reuses = reuses;
  }

  /** Returns a workspace whose arrays are new and the caller's to keep. Threads may share it. */
  public static Workspace unpooled() {
    return new Workspace(Kernels.best(), false);
  }

  public Kernels kernels() {
    return kernels;
  }

  public long[] longs(int length) {
    return longs(longs, length);
  }

  private long[] longs(Pool<long[]> pool, int length) {
    long[] array = pool.peek();
    return lend(pool, array != null && array.length >= length ? array : new long[length]);
  }

  /** Returns room for a mask over this many rows. */
  public long[] mask(int rows) {
    return longs(masks, Masks.words(rows));
  }

  /** Returns a mask that gives every row the same bit. */
  public long[] mask(int rows, boolean value) {
    return Masks.fill(mask(rows), rows, value);
  }

  public int[] ints(int length) {
    int[] array = ints.peek();
    return lend(ints, array != null && array.length >= length ? array : new int[length]);
  }

  public byte[] bytes(int length) {
    byte[] array = bytes.peek();
    return lend(bytes, array != null && array.length >= length ? array : new byte[length]);
  }

  /** Takes back every array. */
  public void reset() {
    longs.lent = 0;
    masks.lent = 0;
    ints.lent = 0;
    bytes.lent = 0;
  }

  private <T> T lend(Pool<T> pool, T array) {
    if (reuses) {
      if (pool.lent == pool.arrays.size()) {
        pool.arrays.add(array);
      } else {
        pool.arrays.set(pool.lent, array);
      }
      pool.lent++;
    }
    return array;
  }

  private static final class Pool<T> {
    final List<T> arrays = new ArrayList<>();
    int lent;

    @Nullable T peek() {
      return lent < arrays.size() ? arrays.get(lent) : null;
    }
  }
}
