package dev.plimsoll.internal.function.aggregate.extreme;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.DictionaryColumn;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.ValueOrder;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.sort.RowSorter;
import dev.plimsoll.internal.sort.SortColumn;
import dev.plimsoll.kernels.Kernels;
import dev.plimsoll.kernels.LaneOrder;
import dev.plimsoll.kernels.Masks;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rejects the rows that cannot come first in their group, by the first term of an order alone. It
 * keeps each group's best score among the rows that it has let through; the least is the best.
 */
public final class ScoreBounds {
  /** After a batch of which most rows passed, this many go untested. */
  private static final int UNTESTED_BATCHES = 15;

  /** A dictionary of strings is sorted once it has come with this many rows for each entry. */
  private static final int ROWS_PER_ENTRY = 8;

  private final boolean descending;

  /** Whether a row that ties can still win. If not, the scores are ranks of strings. */
  private final boolean keepsTies;

  private long[] bounds = {};
  private int capacity;
  private int untested;

  /** The scores of strings are the ranks of these entries. */
  private @Nullable Vector entries;

  private long rowsOfEntries;
  private long @Nullable [] ranks;

  public ScoreBounds(boolean descending, boolean keepsTies) {
    this.descending = descending;
    this.keepsTies = keepsTies;
  }

  /** The bounds take room only once they are used. */
  public void grow(int to) {
    capacity = to;
  }

  public long retainedBytes() {
    return 8L * (bounds.length + (ranks == null ? 0 : ranks.length));
  }

  /** Returns those of the rows that may come first. The NULLs always may. */
  public long[] select(
      int @Nullable [] groups, int group, Vector key, long[] rows, Workspace workspace) {
    FixedWidthVector values =
        untested-- > 0 ? null : key instanceof FixedWidthVector own ? own : ranksOf(key, workspace);
    untested = Math.max(untested, 0);
    if (values == null) {
      return rows;
    }
    int known = bounds.length;
    if (known < capacity) {
      bounds = Arrays.copyOf(bounds, capacity);
      Arrays.fill(bounds, known, capacity, Long.MAX_VALUE);
    }
    int size = key.size();
    long[] present = Vectors.present(key, rows, workspace);
    long[] passed =
        groups == null
            ? selectOfOne(group, values, present, workspace)
            : selectOfEach(groups, values, present, workspace);
    untested = 2 * Masks.count(passed, size) > size ? UNTESTED_BATCHES : 0;
    return Masks.or(passed, Masks.andNot(rows, present, size, workspace.mask(size)), size, passed);
  }

  private long[] selectOfOne(int group, FixedWidthVector values, long[] rows, Workspace workspace) {
    int size = values.size();
    long[] passed = workspace.mask(size, false);
    int first = Masks.next(rows, 0, size);
    if (first < 0) {
      return passed;
    }
    LaneOrder order = values.type().order();
    long[] longs = values.longs();
    Kernels kernels = workspace.kernels();
    // In sorted data an end wins, so the kernel finds no better candidate.
    long last = longs[Masks.get(rows, size - 1) ? size - 1 : first];
    long start = (order.compare(last, longs[first]) > 0) == descending ? last : longs[first];
    long key =
        order.key(
            descending
                ? kernels.max(order, start, longs, rows, size)
                : kernels.min(order, start, longs, rows, size));
    long score = descending ? ~key : key;
    if (score > bounds[group]) {
      return passed;
    }
    bounds[group] = score;
    kernels.inRange(order, longs, key, key, size, passed);
    return Masks.and(passed, rows, size, passed);
  }

  private long[] selectOfEach(
      int[] groups, FixedWidthVector values, long[] rows, Workspace workspace) {
    int size = values.size();
    LaneOrder order = values.type().order();
    long[] longs = values.longs();
    long flip = descending ? -1 : 0;
    long margin = keepsTies ? 0 : 1;
    long[] passed = workspace.mask(size, false);
    // Starting from the better end, rows that are in order pass only once for each group.
    boolean backwards = (order.key(longs[size - 1]) ^ flip) < (order.key(longs[0]) ^ flip);
    long[] best = bounds;
    for (int i = 0, words = Masks.words(size); i < words; i++) {
      int word = backwards ? words - 1 - i : i;
      long bits = Masks.word(rows, word, size);
      long hits = 0;
      // Turning the word around turns the numbers of its rows around.
      int mirror = backwards ? Long.SIZE - 1 : 0;
      for (bits = backwards ? Long.reverse(bits) : bits; bits != 0; bits &= bits - 1) {
        int row = (word << 6) + (Long.numberOfTrailingZeros(bits) ^ mirror);
        long score = order.key(longs[row]) ^ flip;
        if (score <= best[groups[row]]) {
          best[groups[row]] = score - margin;
          hits |= 1L << row;
        }
      }
      passed[word] = hits;
    }
    return passed;
  }

  @SuppressWarnings("ReferenceEquality") // A dictionary is known by its identity.
  private @Nullable FixedWidthVector ranksOf(Vector key, Workspace workspace) {
    DictionaryColumn coded = DictionaryColumn.of(key);
    if (coded == null) {
      return null;
    }
    if (coded.entries() != entries) {
      entries = coded.entries();
      rowsOfEntries = 0;
      ranks = null;
    }
    rowsOfEntries += key.size();
    if (ranks == null) {
      if (rowsOfEntries < (long) ROWS_PER_ENTRY * coded.entries().size() + capacity) {
        return null;
      }
      ranks = rank(coded.entries());
      Arrays.fill(bounds, Long.MAX_VALUE);
    }
    return new FixedWidthVector(
        DataType.BIGINT,
        key.size(),
        null,
        Vectors.gather(ranks, coded.codes(), key.size(), workspace));
  }

  /** Gives equal values the same rank. */
  private static long[] rank(Vector values) {
    int[] sorted = new RowSorter(List.of(SortColumn.ascending(0))).sort(values.size(), _ -> values);
    long[] ranks = new long[values.size()];
    for (int i = 1; i < ranks.length; i++) {
      boolean same = ValueOrder.compare(values, sorted[i - 1], values, sorted[i]) == 0;
      ranks[sorted[i]] = ranks[sorted[i - 1]] + (same ? 0 : 1);
    }
    return ranks;
  }
}
