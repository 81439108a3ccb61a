package dev.plimsoll.internal.exec.hash;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.kernels.LaneOrder;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * Maps 64-bit codes to ids, for up to a fixed number of them.
 *
 * <p>A slot holds an id plus one, or 0. Small codes are their own slots. Others are hashed and
 * probed linearly, and the slot's spare bits hold more of the hash, so that a wrong slot seldom
 * costs a second cache miss.
 */
final class CodeTable {
  private static final VarHandle SLOT = MethodHandles.arrayElementVarHandle(int[].class);
  private static final int MAX_IDS = 1 << 29;

  /** A slot for each code is worth this many slots for each id, or so many in all. */
  private static final int DIRECT_SLOTS_PER_ID = 16;

  private static final int FEW_SLOTS = 1 << 12;

  /** While a table fits in the cache, an empty slot costs less than a collision. */
  private static final int SPARSE_IDS = 1 << 14;

  private final boolean direct;
  private final int capacity;
  private final int[] slots;

  /** By id plus one. A direct table needs none. */
  private final long[] codes;

  private final int entryMask;

  /** Creates a table for this many ids, whose codes will all be below the limit. */
  CodeTable(long ids, long codeLimit) {
    if (ids > MAX_IDS) {
      throw new PlimsollException(
          ErrorCode.LIMIT_EXCEEDED, "A hash table cannot hold more than " + MAX_IDS + " keys");
    }
    direct = codeLimit <= Math.clamp(ids * DIRECT_SLOTS_PER_ID, FEW_SLOTS, MAX_IDS);
    capacity = direct ? Integer.MAX_VALUE : (int) ids;
    int rounded = Integer.highestOneBit((int) Math.max(ids, 2) * 2 - 1);
    slots = new int[direct ? (int) codeLimit + 1 : rounded * (ids <= SPARSE_IDS ? 8 : 2)];
    codes = new long[direct ? 0 : capacity + 1];
    entryMask = direct ? Integer.MAX_VALUE : rounded * 2 - 1;
  }

  boolean isDirect() {
    return direct;
  }

  int capacity() {
    return capacity;
  }

  long retainedBytes() {
    return 4L * slots.length + 8L * codes.length;
  }

  /** Copies the codes of consecutive ids out of a table that is not direct. */
  long[] codesOf(int firstId, int count, long[] out) {
    System.arraycopy(codes, firstId + 1, out, 0, count);
    return out;
  }

  /** Writes each code's id, or -1. */
  void find(long[] wanted, int count, int[] ids) {
    if (!findAtHome(wanted, count, ids) && !direct) {
      for (int i = 0; i < count; i++) {
        if (ids[i] < 0) {
          long hash = LaneOrder.mix(wanted[i]);
          ids[i] = (slots[slotOf(wanted[i], hash)] & entryMask) - 1;
        }
      }
    }
  }

  /**
   * Writes the id of each code that lies in its first slot, and -1 for the others; returns whether
   * all were found. No branch depends on the table, so the cache misses of many rows overlap.
   */
  boolean findAtHome(long[] wanted, int count, int[] ids) {
    return (direct ? findDirectly(wanted, count, ids) : findHashed(wanted, count, ids)) >= 0;
  }

  /** The code -1 leads to slot 0, which stays empty. */
  private int findDirectly(long[] wanted, int count, int[] ids) {
    int[] table = slots;
    int signs = 0;
    for (int i = 0; i < count; i++) {
      int id = table[(int) wanted[i] + 1] - 1;
      ids[i] = id;
      signs |= id;
    }
    return signs;
  }

  private int findHashed(long[] wanted, int count, int[] ids) {
    int[] table = slots;
    long[] stored = codes;
    int limit = entryMask;
    int signs = 0;
    for (int i = 0; i < count; i++) {
      long hash = LaneOrder.mix(wanted[i]);
      int entry = table[(int) hash & (table.length - 1)] ^ tag(hash, limit);
      entry &= ~((limit - entry) >> 31);
      long difference = stored[entry] ^ wanted[i];
      int id = (entry - 1) | (int) ((difference | -difference) >> 63);
      ids[i] = id;
      signs |= id;
    }
    return signs;
  }

  private static int tag(long hash, int entryMask) {
    return (int) (hash >>> 33) & ~entryMask;
  }

  /** Returns the slot that holds a code, or else the empty one where it belongs. */
  private int slotOf(long code, long hash) {
    if (direct) {
      return (int) code + 1;
    }
    int tag = tag(hash, entryMask);
    int slot = (int) hash & (slots.length - 1);
    while (!isFor(slots[slot], code, tag)) {
      slot = (slot + 1) & (slots.length - 1);
    }
    return slot;
  }

  private boolean isFor(int entry, long code, int tag) {
    return entry == 0 || ((entry ^ tag) <= entryMask && codes[entry ^ tag] == code);
  }

  /** Returns the id of a code. If it has none, it gets {@code newId}. */
  int findOrAdd(long code, int newId) {
    long hash = direct ? 0 : LaneOrder.mix(code);
    int slot = slotOf(code, hash);
    if (slots[slot] != 0) {
      return (slots[slot] & entryMask) - 1;
    }
    slots[slot] = tag(hash, entryMask) | (newId + 1);
    if (!direct) {
      codes[newId + 1] = code;
    }
    return newId;
  }

  /**
   * Gives a code this id, and returns the id that it had, or -1. Threads may call this at once,
   * each for ids of its own.
   */
  int replace(long code, int id) {
    long hash = direct ? 0 : LaneOrder.mix(code);
    int tag = tag(hash, entryMask);
    int slot = direct ? (int) code + 1 : (int) hash & (slots.length - 1);
    if (!direct) {
      codes[id + 1] = code;
    }
    while (true) {
      int entry = (int) SLOT.getAcquire(slots, slot);
      if (!direct && !isFor(entry, code, tag)) {
        slot = (slot + 1) & (slots.length - 1);
      } else if (SLOT.compareAndSet(slots, slot, entry, tag | (id + 1))) {
        return (entry & entryMask) - 1;
      }
    }
  }
}
