package dev.plimsoll.kernels.internal.sum;

import dev.plimsoll.kernels.internal.Bitmaps;

/**
 * One thread's rows on their way to their groups' sums. It borrows its input until it must change
 * it.
 */
public final class GroupedRows {
  private static final int MAX_KEPT_ROWS = 1 << 16;
  private static final ThreadLocal<GroupedRows> LOCAL = ThreadLocal.withInitial(GroupedRows::new);

  int[] groups = {};
  long[] xs = {};
  long[] ys = {};
  int count;

  /** Room for a list of rows. */
  int[] listed = {};

  /** Room for terms. */
  long[] products = {};

  long[] errors = {};
  private int[] ownGroups = {};
  private long[] ownXs = {};
  private long[] ownYs = {};
  private boolean paired;

  private GroupedRows() {}

  /** Takes all rows. */
  public static GroupedRows of(SumSet set, int[] groups, long[] xs, long[] ys, int count) {
    GroupedRows rows = count <= MAX_KEPT_ROWS ? LOCAL.get() : new GroupedRows();
    if (rows.listed.length < count) {
      rows.grow(count);
    }
    rows.paired = set.isPaired();
    rows.groups = groups;
    rows.xs = xs;
    rows.ys = rows.paired ? ys : xs;
    rows.count = count;
    return rows;
  }

  private void grow(int capacity) {
    listed = new int[capacity];
    products = new long[capacity];
    errors = new long[capacity];
    ownGroups = new int[capacity];
    ownXs = new long[capacity];
    ownYs = new long[capacity];
  }

  public int count() {
    return count;
  }

  /** Lets go of the input. */
  public void clear() {
    useOwn(0);
  }

  /** Gives the rows outside a mask to a dummy group, which is quicker than dropping a few. */
  public void redirect(long[] mask, int dummy) {
    int[] targets = ownGroups;
    System.arraycopy(groups, 0, targets, 0, count);
    for (int first = 0; first < count; first += Long.SIZE) {
      long holes = ~mask[first >>> 6] & Bitmaps.lastWord(Math.min(count, first + Long.SIZE));
      for (; holes != 0; holes &= holes - 1) {
        targets[first + Long.numberOfTrailingZeros(holes)] = dummy;
      }
    }
    groups = targets;
  }

  /** Keeps the rows of a mask. */
  public void keep(long[] mask) {
    if (paired) {
      pick(groups, ys, mask, count, ownGroups, ownYs);
    }
    useOwn(pick(groups, xs, mask, count, ownGroups, ownXs));
  }

  private static int pick(
      int[] groups, long[] values, long[] mask, int count, int[] outGroups, long[] outValues) {
    int kept = 0;
    for (int word = 0; word < Bitmaps.words(count); word++) {
      for (long bits = Bitmaps.word(mask, word, count); bits != 0; bits &= bits - 1) {
        int row = (word << 6) + Long.numberOfTrailingZeros(bits);
        outGroups[kept] = groups[row];
        outValues[kept++] = values[row];
      }
    }
    return kept;
  }

  /** Keeps the first so many {@link #listed} rows, which ascend, except for a dummy group's. */
  void keepListed(int length, int dummy) {
    int kept = 0;
    for (int i = 0; i < length; i++) {
      int row = listed[i];
      int group = groups[row];
      long y = ys[row];
      ownGroups[kept] = group;
      ownXs[kept] = xs[row];
      ownYs[kept] = y;
      kept += group == dummy ? 0 : 1;
    }
    useOwn(kept);
  }

  private void useOwn(int kept) {
    groups = ownGroups;
    xs = ownXs;
    ys = paired ? ownYs : ownXs;
    count = kept;
  }
}
