package dev.plimsoll.internal.domain;

import dev.plimsoll.internal.columnar.DictionaryColumn;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.kernels.Masks;
import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A domain translated to the codes of one dictionary. If the codes that match form a few ranges, as
 * they do for an equality or in a sorted dictionary, a filter compares packed codes. Otherwise it
 * looks each code up.
 */
final class MatchingCodes {
  /** A scan of few rows should not pay for judging a large dictionary. */
  private static final int ENTRIES_PER_ROW = 4;

  private final Vector entries;
  private final int maxRanges;
  private long rowsSeen;

  /**
   * For each entry, 1 if it matches. Null until the entries are judged. Its length is a power of
   * two, so that a mask spares the check of bounds.
   */
  private byte @Nullable [] verdicts;

  /** The first code of each range and the one after its last. */
  private int[] edges = {};

  /** Whether the ranges hold the codes that do not match, which is so if the first code does. */
  private boolean inverted;

  MatchingCodes(Vector entries, int maxRanges) {
    this.entries = entries;
    this.maxRanges = maxRanges;
  }

  @SuppressWarnings("ReferenceEquality") // A dictionary is known by its identity.
  boolean isOf(Vector dictionary) {
    return entries == dictionary;
  }

  /**
   * Sets the bits of the matching rows in an empty mask, or returns false and leaves it empty.
   *
   * @param judge gives the mask of the entries that match
   */
  boolean trySelect(
      DictionaryColumn column, Function<Vector, long[]> judge, long[] out, Workspace workspace) {
    int size = column.size();
    rowsSeen += size;
    if (ENTRIES_PER_ROW * rowsSeen < entries.size()) {
      return false;
    }
    if (verdicts == null) {
      long[] matching = judge.apply(entries);
      edges = edges(matching);
      verdicts = new byte[Integer.highestOneBit(2 * entries.size() - 1)];
      for (int code = 0; code < entries.size(); code++) {
        verdicts[code] = (byte) ((matching[code >>> 6] >>> code) & 1);
      }
    }
    DictionaryColumn.PackedCodes packed = column.packedCodes();
    if (edges.length == 0) {
      Masks.fill(out, size, inverted);
    } else if (packed == null
        || !(edges.length <= 2 * maxRanges
            ? trySelectRanges(packed, size, out, workspace)
            : packed.tryLookUp(verdicts, out))) {
      lookUp(verdicts, column.codes(), size, Masks.fill(out, size, false));
    }
    return true;
  }

  private static void lookUp(byte[] table, int[] codes, int size, long[] out) {
    int mask = table.length - 1;
    long bits = 0;
    int row = 0;
    for (; row < size - 7; row += 8) {
      long eight =
          table[codes[row] & mask]
              | table[codes[row + 1] & mask] << 1
              | table[codes[row + 2] & mask] << 2
              | table[codes[row + 3] & mask] << 3
              | table[codes[row + 4] & mask] << 4
              | table[codes[row + 5] & mask] << 5
              | table[codes[row + 6] & mask] << 6
              | table[codes[row + 7] & mask] << 7;
      bits = bits >>> 8 | eight << 56;
      out[row >>> 6] = bits >>> (56 - row);
    }
    for (; row < size; row++) {
      out[row >>> 6] |= (long) table[codes[row] & mask] << row;
    }
  }

  private boolean trySelectRanges(
      DictionaryColumn.PackedCodes codes, int size, long[] out, Workspace workspace) {
    long[] matches = workspace.mask(size);
    for (int edge = 0; edge < edges.length; edge += 2) {
      if (!codes.trySelect(edges[edge], edges[edge + 1] - 1, matches, workspace)) {
        return false;
      }
      Masks.or(out, matches, size, out);
    }
    if (inverted) {
      Masks.not(out, size, out);
    }
    return true;
  }

  /** Stops at one range too many. */
  private int[] edges(long[] matching) {
    inverted = Masks.get(matching, 0);
    int[] found = new int[2 * maxRanges + 2];
    int count = 0;
    for (int code = 1; code <= entries.size() && count < found.length; code++) {
      boolean inRange = code < entries.size() && Masks.get(matching, code) != inverted;
      if (inRange != (count % 2 == 1)) {
        found[count++] = code;
      }
    }
    return Arrays.copyOf(found, count);
  }
}
