package dev.plimsoll.internal.exec.hash;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.CanIgnoreReturnValue;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;

/**
 * Maps 64-bit key codes to ids, with a fixed capacity.
 *
 * <p>A slot holds an id plus one, or 0. Small codes index the slots directly (perfect hashing).
 * Others use open addressing with linear probing, and the slot's spare bits hold a tag of the code,
 * so that a wrong slot seldom costs a second cache miss.
 */
final class CodeTable {
  /** What {@link #replace} returns when a code's slot lies in another region. */
  static final int PAST_REGION = -2;

  private static final long GOLDEN_RATIO = 0x9e37_79b9_7f4a_7c15L;
  private static final int MAX_IDS = 1 << 29;

  /** Direct indexing is used up to this many slots for each id, or up to a fixed total. */
  private static final int DIRECT_SLOTS_PER_ID = 16;

  private static final int FEW_SLOTS = 1 << 12;

  /** While a table fits in the cache, an empty slot costs less than a collision. */
  private static final int SPARSE_SLOTS = 1 << 17;

  private static final int SPARSE_SLOTS_PER_ID = 8;

  private static final int CACHED_IDS = 1 << 15;

  private final boolean direct;
  private final int capacity;
  private final int[] slots;
  private final int slotBits;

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
    slots =
        new int
            [direct
                ? 2 * Integer.highestOneBit((int) Math.max(1, codeLimit))
                : Math.clamp(
                    SPARSE_SLOTS,
                    2 * rounded,
                    (int) Math.min((long) SPARSE_SLOTS_PER_ID * rounded, 2 * MAX_IDS))];
    slotBits = Integer.SIZE - Integer.numberOfLeadingZeros(slots.length - 1);
    codes = new long[direct ? 0 : capacity + 1];
    entryMask = direct ? Integer.MAX_VALUE : rounded * 2 - 1;
  }

  /**
   * Hashes a code into the high bits. With one multiplication, evenly spaced codes would collide at
   * some spacings.
   */
  static long scatter(long code) {
    long product = code * GOLDEN_RATIO;
    return (product ^ (product >>> 32)) * GOLDEN_RATIO;
  }

  private static int tag(long scattered, int entryMask) {
    return ((int) scattered >>> 1) & ~entryMask;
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

  /** Writes each code's id, or -1, and returns whether all were found. */
  @CanIgnoreReturnValue
  boolean find(long[] wanted, int count, int[] ids, Workspace workspace) {
    if (direct) {
      return findDirectly(wanted, count, ids);
    }
    if (capacity > CACHED_IDS) {
      readHomes(wanted, count, ids);
      followTags(wanted, count, ids);
      return confirm(wanted, Vectors.gather(codes, ids, count, workspace), count, ids);
    }
    return findCached(wanted, count, ids);
  }

  /** The code -1 leads to slot 0, which stays empty. */
  private boolean findDirectly(long[] wanted, int count, int[] ids) {
    int[] table = slots;
    int signs = 0;
    for (int i = 0; i < count; i++) {
      ids[i] = table[(int) wanted[i] + 1] - 1;
      signs |= ids[i];
    }
    return signs >= 0;
  }

  /**
   * Writes the id of each code of a direct table, or -1, and returns the bits of all together. A
   * code that is too large gets any.
   */
  int findDirectly(int[] wanted, int count, int[] ids) {
    int[] table = slots;
    int signs = 0;
    for (int i = 0; i < count; i++) {
      int id = table[(wanted[i] + 1) & (table.length - 1)] - 1;
      ids[i] = id;
      signs |= id;
    }
    return signs;
  }

  /**
   * Writes the id of each code of a direct table, and gives the new codes of the rows in a mask the
   * ids from {@code nextId} on. Lists the rows that did so, and returns their number. Other rows
   * may get 0.
   */
  int addDirectly(int[] wanted, int count, long[] rows, int[] ids, int nextId, int[] newRows) {
    int[] table = slots;
    int added = 0;
    // New and known codes alternate at random, so nothing branches on which a code is.
    for (int i = 0; i < count; i++) {
      int slot = (wanted[i] + 1) & (table.length - 1);
      int isNew = ((table[slot] - 1) >>> 31) & (int) (rows[i >>> 6] >>> i);
      int entry = table[slot] | (-isNew & (nextId + added + 1));
      table[slot] = entry;
      ids[i] = Math.max(entry - 1, 0);
      newRows[added] = i;
      added += isNew;
    }
    return added;
  }

  /** Like {@link #addDirectly}, for the first so many rows in {@code newRows}. */
  int addListed(int[] wanted, int listed, int[] ids, int nextId, int[] newRows) {
    int added = 0;
    for (int i = 0; i < listed; i++) {
      int row = newRows[i];
      if (slots[wanted[row] + 1] == 0) {
        slots[wanted[row] + 1] = nextId + added + 1;
        newRows[added++] = row;
      }
      ids[row] = slots[wanted[row] + 1] - 1;
    }
    return added;
  }

  /**
   * Writes each code's id, giving new codes the ids from {@code nextId} on. Lists the rows that did
   * so, and returns their number. Rows whose id is not -1 are skipped.
   */
  int addMissing(long[] wanted, int count, int[] ids, int nextId, int[] newRows) {
    int added = 0;
    for (int i = 0; i < count; i++) {
      if (ids[i] < 0) {
        ids[i] = findOrAdd(wanted[i], nextId + added);
        if (ids[i] == nextId + added) {
          newRows[added++] = i;
        }
      }
    }
    return added;
  }

  /**
   * Like {@link #find}, in a direct table whose codes are the {@code width} raw values from {@code
   * start} on.
   */
  Found findRawValues(long[] values, long start, long width, int count, int[] ids) {
    int[] table = slots;
    // Every slot past the last code's is empty, unless NULL has taken the first of them.
    if (table[(int) width + 1] != 0) {
      return Found.DECLINED;
    }
    long first = start - 1;
    long used = 0;
    int signs = 0;
    for (int i = 0; i < count; i++) {
      long slot = values[i] - first;
      used |= slot;
      ids[i] = table[(int) slot & (table.length - 1)] - 1;
      signs |= ids[i];
    }
    return (used & -table.length) == 0 ? Found.of(signs) : Found.DECLINED;
  }

  private boolean findCached(long[] wanted, int count, int[] ids) {
    int[] table = slots;
    long[] stored = codes;
    int shift = Long.SIZE - slotBits;
    int mask = entryMask;
    int signs = 0;
    for (int i = 0; i < count; i++) {
      long code = wanted[i];
      int slot = (int) (scatter(code) >>> shift);
      int entry = table[slot & (table.length - 1)] & mask;
      if (stored[entry] != code) {
        entry = entryFrom(slot, code);
      }
      ids[i] = entry - 1;
      signs |= entry - 1;
    }
    return signs >= 0;
  }

  private int entryFrom(int home, long code) {
    for (int slot = home; ; slot++) {
      int entry = slots[slot & (slots.length - 1)] & entryMask;
      if (entry == 0 || codes[entry] == code) {
        return entry;
      }
    }
  }

  /** Reads each code's first slot. The shorter the loop that loads, the more misses overlap. */
  void readHomes(long[] wanted, int count, int[] entries) {
    if (!direct) {
      int[] table = slots;
      int shift = Long.SIZE - slotBits;
      for (int i = 0; i < count; i++) {
        entries[i] = (int) (scatter(wanted[i]) >>> shift);
      }
      for (int i = 0; i < count; i++) {
        entries[i] = table[entries[i] & (table.length - 1)];
      }
    }
  }

  /**
   * Probes on from each first slot, now in the cache, to one that is empty or has the code's tag.
   */
  private void followTags(long[] wanted, int count, int[] entries) {
    int[] table = slots;
    int mask = entryMask;
    for (int i = 0; i < count; i++) {
      int tag = tag(scatter(wanted[i]), mask);
      int entry = entries[i];
      for (int slot = home(wanted[i]); ((entry ^ tag) & ~mask & (-entry >> 31)) != 0; ) {
        slot = (slot + 1) & (table.length - 1);
        entry = table[slot];
      }
      entries[i] = entry & mask;
    }
  }

  /**
   * Turns slots into ids and verifies the codes. A false tag match is rare, so one test after the
   * loop serves all rows.
   */
  private boolean confirm(long[] wanted, long[] found, int count, int[] ids) {
    long differences = 0;
    for (int i = 0; i < count; i++) {
      int entry = ids[i];
      differences |= (found[i] ^ wanted[i]) & (-entry >> 31);
      ids[i] = entry - 1;
    }
    for (int i = 0; differences != 0 && i < count; i++) {
      if (((found[i] ^ wanted[i]) & (~ids[i] >> 31)) != 0) {
        ids[i] = idOf(wanted[i]);
      }
    }
    return !KeyHashing.anyNegative(ids, count);
  }

  private int idOf(long code) {
    return (slots[slotOf(code, slots.length)] & entryMask) - 1;
  }

  private int home(long code) {
    return direct ? (int) code + 1 : (int) (scatter(code) >>> (Long.SIZE - slotBits));
  }

  /**
   * Returns the slot that holds a code, or else the empty one where it belongs. Gives up with -1 on
   * reaching a multiple of {@code stop}, a power of two, unless that is the number of slots.
   */
  private int slotOf(long code, int stop) {
    int slot = home(code);
    if (direct) {
      return slot;
    }
    int tag = tag(scatter(code), entryMask);
    for (int entry = slots[slot]; entry != 0; entry = slots[slot]) {
      if ((entry ^ tag) <= entryMask && codes[entry ^ tag] == code) {
        break;
      }
      slot = (slot + 1) & (slots.length - 1);
      if (stop != slots.length && (slot & (stop - 1)) == 0) {
        return -1;
      }
    }
    return slot;
  }

  /** Returns the id of a code. If it has none, it gets {@code newId}. */
  int findOrAdd(long code, int newId) {
    int slot = slotOf(code, slots.length);
    if (slots[slot] != 0) {
      return (slots[slot] & entryMask) - 1;
    }
    slots[slot] = tag(scatter(code), entryMask) | (newId + 1);
    if (!direct) {
      codes[newId + 1] = code;
    }
    return newId;
  }

  /** Records the codes of consecutive ids, which {@link #replace} may then place. */
  void setCodes(int firstId, long[] from, int count) {
    if (!direct) {
      System.arraycopy(from, 0, codes, firstId + 1, count);
    }
  }

  /** Returns which of {@code 1 << regionBits} runs of slots a code starts in. */
  int region(long code, int regionBits) {
    return home(code) >>> Math.max(0, slotBits - regionBits);
  }

  /**
   * Gives a code this id, and returns the id that it had, -1 if none, or {@link #PAST_REGION}. It
   * touches only the code's region, so threads may fill different regions at once.
   */
  int replace(long code, int id, int regionBits) {
    int slot = slotOf(code, slots.length >>> regionBits);
    if (slot < 0) {
      return PAST_REGION;
    }
    int before = (slots[slot] & entryMask) - 1;
    slots[slot] = tag(scatter(code), entryMask) | (id + 1);
    return before;
  }
}
