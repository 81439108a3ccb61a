package dev.plimsoll.internal.columnar;

import dev.plimsoll.internal.memory.Footprint;
import dev.plimsoll.internal.memory.MemoryBudget;
import dev.plimsoll.kernels.Kernels;
import dev.plimsoll.kernels.Masks;
import java.lang.reflect.Array;
import java.util.Arrays;

/**
 * One thread's scratch arrays and kernels. Reusing arrays from batch to batch keeps them in cache.
 *
 * <p>An array may be longer than asked for, holds anything at first, and is lent until {@link
 * #reset}.
 */
public final class Workspace {
  /** Growth is reported in steps, which the smallest queries never reach. */
  private static final long NOTED_STEP_BYTES = 128 << 10;

  private final Kernels kernels;
  private final boolean reuses;
  private long heldBytes;
  private long notedBytes;
  private final Pool longs = new Pool(long.class, Long.BYTES);
  private final Pool masks = new Pool(long.class, Long.BYTES);
  private final Pool ints = new Pool(int.class, Integer.BYTES);
  private final Pool bytes = new Pool(byte.class, 1);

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
    return (long[]) longs.lend(length);
  }

  /** Returns room for a mask over this many rows. */
  public long[] mask(int rows) {
    return (long[]) masks.lend(Masks.words(rows));
  }

  /** Returns a mask that gives every row the same bit. */
  public long[] mask(int rows, boolean value) {
    return Masks.fill(mask(rows), rows, value);
  }

  public int[] ints(int length) {
    return (int[]) ints.lend(length);
  }

  public byte[] bytes(int length) {
    return (byte[]) bytes.lend(length);
  }

  /** Takes back every array. */
  public void reset() {
    longs.lent = 0;
    masks.lent = 0;
    ints.lent = 0;
    bytes.lent = 0;
  }

  private final class Pool {
    private final Class<?> element;
    private final long elementBytes;
    private Object[] arrays = {};
    private int[] lengths = {};
    private int count;
    int lent;

    Pool(Class<?> element, long elementBytes) {
      this.elementBytes = elementBytes;
      this.element = element;
    }

    /** The JIT compiler inlines this into most of the engine, so the rare case is kept apart. */
    Object lend(int length) {
      return lent < count && lengths[lent] >= length ? arrays[lent++] : lendNew(length);
    }

    private Object lendNew(int length) {
      if (reuses) {
        heldBytes +=
            Footprint.of(elementBytes * length)
                - (lent < count ? Footprint.of(elementBytes * lengths[lent]) : 0);
        if (heldBytes - notedBytes >= NOTED_STEP_BYTES) {
          MemoryBudget.noteWorkspace(heldBytes, heldBytes - notedBytes);
          notedBytes = heldBytes;
        }
      }
      Object array = Array.newInstance(element, length);
      if (reuses) {
        if (lent == arrays.length) {
          arrays = Arrays.copyOf(arrays, 2 * lent + 8);
          lengths = Arrays.copyOf(lengths, arrays.length);
        }
        arrays[lent] = array;
        lengths[lent++] = length;
        count = Math.max(count, lent);
      }
      return array;
    }
  }
}
