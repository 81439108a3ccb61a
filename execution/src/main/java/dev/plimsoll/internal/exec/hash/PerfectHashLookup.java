package dev.plimsoll.internal.exec.hash;

import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.kernels.LaneOrder;
import dev.plimsoll.kernels.Masks;
import java.util.Arrays;

/**
 * Branch-free lookup of one fixed-width key by perfect hashing (hash and displace; Belazzougui et
 * al., ESA 2009). A value's hash picks a bucket and a slot, and each bucket has a displacement that
 * moves all of its values to free slots.
 */
final class PerfectHashLookup {
  /** More would leave the cache, where a table that probes is as fast. */
  static final int MAX_KEYS = 1 << 14;

  /** Finding the displacements costs about as much as looking up so many rows for each key. */
  static final int ROWS_PER_KEY = 128;

  private static final int SLOTS_PER_BUCKET = 2;
  private static final int SLOT_SHIFT = 33;
  private static final int BUCKET_SHIFT = 49;
  private static final int MAX_TRIES = 16;

  /**
   * The key in each slot. A free slot repeats some key and its id, so that a hit on it is still
   * right.
   */
  private final long[] values;

  private final int[] ids;
  private final char[] displacements;
  private long multiplier;
  private int idOfNull = -1;

  /** Takes the keys by id, of which one or more are not NULL. */
  PerfectHashLookup(FixedWidthVector keys) {
    long[] raws = new long[keys.size() + 1];
    int[] idOfRaw = new int[raws.length];
    int count = 0;
    for (int id = 0; id < keys.size(); id++) {
      if (keys.isNull(id)) {
        idOfNull = id;
        continue;
      }
      raws[count] = keys.longs()[id];
      idOfRaw[count++] = id;
      if (keys.type().isFloat() && keys.longs()[id] == 0) {
        raws[count] = LaneOrder.NEGATIVE_ZERO;
        idOfRaw[count++] = id;
      }
    }
    values = new long[2 * Integer.highestOneBit(count * 5 / 4 + 1)];
    ids = new int[values.length];
    displacements = new char[values.length / SLOTS_PER_BUCKET];
    // If every try fails, lookups miss and the general table answers.
    int tries = 0;
    do {
      multiplier = LaneOrder.mix(++tries) | 1;
    } while (!place(raws, idOfRaw, count) && tries < MAX_TRIES);
  }

  /**
   * Places the largest buckets first, while most slots are free. Fails if two raw values share a
   * bucket and a slot.
   */
  private boolean place(long[] raws, int[] idOfRaw, int count) {
    Arrays.fill(values, raws[0]);
    Arrays.fill(ids, idOfRaw[0]);
    Arrays.fill(displacements, (char) 0);
    // A bucket's members form a chain, counted from 1.
    int[] heads = new int[displacements.length];
    int[] sizes = new int[displacements.length];
    int[] next = new int[count + 1];
    int largest = 0;
    for (int i = 0; i < count; i++) {
      int bucket = bucket(hash(raws[i], multiplier), displacements);
      next[i + 1] = heads[bucket];
      heads[bucket] = i + 1;
      largest = Math.max(largest, ++sizes[bucket]);
    }
    boolean[] taken = new boolean[values.length];
    for (int size = largest; size > 0; size--) {
      for (int bucket = 0; bucket < heads.length; bucket++) {
        if (sizes[bucket] != size) {
          continue;
        }
        for (int member = heads[bucket]; member != 0; ) {
          boolean free = !taken[slotOf(raws[member - 1])];
          if (!free && ++displacements[bucket] == values.length - 1) {
            return false;
          }
          member = free ? next[member] : heads[bucket];
        }
        for (int member = heads[bucket]; member != 0; member = next[member]) {
          int slot = slotOf(raws[member - 1]);
          if (taken[slot]) {
            return false;
          }
          taken[slot] = true;
          values[slot] = raws[member - 1];
          ids[slot] = idOfRaw[member - 1];
        }
      }
    }
    return true;
  }

  private int slotOf(long raw) {
    return displaced(hash(raw, multiplier), displacements) & (values.length - 1);
  }

  /** Round floats differ only in their high bits, which a multiplication alone would not mix. */
  private static long hash(long raw, long multiplier) {
    return (raw ^ (raw >>> 32)) * multiplier;
  }

  private static int bucket(long hash, char[] displacements) {
    return (int) (hash >>> BUCKET_SHIFT) & (displacements.length - 1);
  }

  private static int displaced(long hash, char[] displacements) {
    return (int) (hash >>> SLOT_SHIFT) + displacements[bucket(hash, displacements)];
  }

  /** Writes the id of each row, or -1. */
  Found find(Vector[] keys, int count, long[] rows, int[] found, Workspace workspace) {
    long[] wanted = ((FixedWidthVector) keys[0]).longs();
    long[] presence = keys[0].presence();
    // Two short loops unroll, and one long one does not.
    findSlots(wanted, count, multiplier, displacements, found);
    if (presence == null && readSlots(wanted, count, values, ids, found) == 0) {
      return Found.ALL;
    }
    if (presence == null) {
      findSlots(wanted, count, multiplier, displacements, found);
    }
    for (int i = 0; i < count; i++) {
      int slot = found[i] & (values.length - 1);
      long difference = values[slot] ^ wanted[i];
      found[i] = ids[slot] | (int) ((difference | -difference) >> 63);
    }
    if (presence != null) {
      int[] nulls = workspace.ints(count);
      long[] absent = Masks.not(presence, count, workspace.mask(count));
      for (int i = Masks.toRows(absent, count, nulls) - 1; i >= 0; i--) {
        found[nulls[i]] = idOfNull;
      }
    }
    return KeyHashing.anyNegative(found, count) ? Found.SOME : Found.ALL;
  }

  private static void findSlots(
      long[] wanted, int count, long multiplier, char[] displacements, int[] slots) {
    for (int i = 0; i < count; i++) {
      slots[i] = displaced(hash(wanted[i], multiplier), displacements);
    }
  }

  /** Turns slots into ids, and returns the bits in which any raw value differs from its slot's. */
  private static long readSlots(long[] wanted, int count, long[] values, int[] ids, int[] slots) {
    long differences = 0;
    for (int i = 0; i < count; i++) {
      int slot = slots[i];
      differences |= values[slot & (values.length - 1)] ^ wanted[i];
      slots[i] = ids[slot & (ids.length - 1)];
    }
    return differences;
  }
}
