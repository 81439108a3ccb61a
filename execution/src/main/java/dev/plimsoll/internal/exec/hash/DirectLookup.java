package dev.plimsoll.internal.exec.hash;

import dev.plimsoll.internal.columnar.EntryCache;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.kernels.Masks;
import dev.plimsoll.kernels.internal.OutOfLine;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Finds and adds keys in a directly indexed table, with 32-bit codes and in few passes. */
final class DirectLookup {
  /** With more than one row in this many new, a branch on that is too often mispredicted. */
  private static final int ROWS_PER_NEW_KEY = 8;

  private final KeyEncoder.Packed encoder;
  private final CodeTable table;
  private final @Nullable KeyNumbers[] numbers;

  /** How many keys the last batch brought. */
  private int added = Integer.MAX_VALUE;

  DirectLookup(KeyEncoder.Packed encoder, CodeTable table, @Nullable KeyNumbers[] numbers) {
    this.encoder = encoder;
    this.table = table;
    this.numbers = numbers;
  }

  /**
   * Like {@link CodeTable#addDirectly}, from the keys. Returns -1, having added nothing, if one of
   * {@code rows} lies outside the encoder's ranges.
   */
  int insert(
      KeySource keys,
      int count,
      long[] rows,
      int[] ids,
      int nextId,
      int[] newRows,
      Workspace workspace) {
    int[] first = offsets(keys, 0);
    if (first == null
        && added == 0
        && numbers.length == 1
        && keys.column(0) instanceof FixedWidthVector key
        && key.presence() == null
        && table.findRawValues(key.longs(), encoder.start(0), encoder.width(0), count, ids)
            == Found.ALL) {
      return 0;
    }
    int[] codes = first != null ? first : workspace.ints(count);
    if (first == null) {
      Arrays.fill(codes, 0, count, 0);
    }
    for (int key = first == null ? 0 : 1; key < numbers.length; key++) {
      int digit = key;
      if (!OutOfLine.test(() -> addDigits(keys, digit, count, rows, codes, workspace))) {
        return -1;
      }
    }
    if (added > count / ROWS_PER_NEW_KEY) {
      added = OutOfLine.getAsInt(() -> table.addDirectly(codes, count, rows, ids, nextId, newRows));
    } else if (OutOfLine.getAsInt(() -> table.findDirectly(codes, count, ids)) >= 0) {
      added = 0;
    } else {
      int listed = OutOfLine.getAsInt(() -> EntryCache.listMissing(ids, rows, count, newRows));
      added = OutOfLine.getAsInt(() -> table.addListed(codes, listed, ids, nextId, newRows));
    }
    return added;
  }

  /** Returns a key's digits, if the source has those at hand. */
  private int @Nullable [] offsets(KeySource keys, int key) {
    return numbers[key] != null || encoder.width(key) == 0
        ? null
        : keys.offsets(key, encoder.start(key), (int) encoder.width(key) - 1);
  }

  /** Returns whether all of {@code rows} are in the key's range. */
  private boolean addDigits(
      KeySource keys, int key, int count, long[] rows, int[] sums, Workspace workspace) {
    KeyNumbers numbered = numbers[key];
    long start = encoder.start(key);
    long width = encoder.width(key);
    int weight = (int) encoder.weight(key);
    int[] digits = key == 0 ? null : offsets(keys, key);
    if (digits != null) {
      return addMultiples(digits, 0, (int) width - 1, weight, count, sums) >= 0;
    }
    Vector values = keys.column(key);
    if (numbered != null) {
      int[] found = numbered.insert(values, count, rows, workspace);
      return addMultiples(found, (int) start, (int) width - 1, weight, count, sums) >= 0
          || areInside(
              KeyHashing.longsOf(found, count, workspace).longs(), start, width, rows, count);
    }
    long[] longs = ((FixedWidthVector) values).longs();
    boolean inside = addMultiples(longs, start, width - 1, weight, count, sums) >= 0;
    long[] presence = values.presence();
    if (presence != null) {
      correctNulls(presence, longs, start + width, weight, count, sums);
    }
    return inside
        || areInside(longs, start, width, Vectors.present(values, rows, workspace), count);
  }

  private static int addMultiples(
      int[] values, int start, int last, int weight, int count, int[] sums) {
    int signs = 0;
    for (int i = 0; i < count; i++) {
      int digit = values[i] - start;
      sums[i] += digit * weight;
      signs |= digit | (last - digit);
    }
    return signs;
  }

  private static boolean areInside(long[] longs, long start, long width, long[] rows, int count) {
    long signs = 0;
    for (int word = 0; word < Masks.words(count); word++) {
      for (long bits = Masks.word(rows, word, count); bits != 0; bits &= bits - 1) {
        long digit = longs[(word << 6) + Long.numberOfTrailingZeros(bits)] - start;
        signs |= digit | (width - 1 - digit);
      }
    }
    return signs >= 0;
  }

  /** Gives each NULL the digit of the raw value {@code end}, in place of that of its own. */
  private static void correctNulls(
      long[] presence, long[] longs, long end, int weight, int count, int[] sums) {
    for (int first = 0; first < count; first += Long.SIZE) {
      long nulls = ~presence[first >>> 6] & Masks.lastWord(Math.min(count, first + Long.SIZE));
      for (; nulls != 0; nulls &= nulls - 1) {
        int row = first + Long.numberOfTrailingZeros(nulls);
        sums[row] += (int) (end - longs[row]) * weight;
      }
    }
  }

  /** Returns a negative number if a digit is not from 0 to {@code last}. */
  private static long addMultiples(
      long[] longs, long start, long last, int weight, int count, int[] sums) {
    long signs = 0;
    for (int i = 0; i < count; i++) {
      long digit = longs[i] - start;
      sums[i] += (int) digit * weight;
      signs |= digit | (last - digit);
    }
    return signs;
  }
}
