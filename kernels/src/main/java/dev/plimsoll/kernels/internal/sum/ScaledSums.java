package dev.plimsoll.kernels.internal.sum;

import dev.plimsoll.kernels.internal.OutOfLine;
import dev.plimsoll.kernels.internal.Prefetch;
import java.util.Arrays;

/**
 * Sums of many groups that share one {@link Scale}, on which no addition rounds, so that none needs
 * a test. They take the rows that fit it, and are drained to {@link DoubleDoubleSums}.
 */
public abstract sealed class ScaledSums permits SplitSums, FixedPointSums {
  /** The rows that are added before the counts are looked at. */
  static final int STEP = 1 << 12;

  private static final int SAMPLED_ROWS = 1 << 10;

  /** A new scale drains every group, so it waits for this many refused rows for each. */
  private static final int REFUSED_ROWS_PER_GROUP = 4;

  private static final int ROWS_BEFORE_RETRYING = 1 << 18;

  final DoubleDoubleSums target;

  /** The words of each group, and then of a dummy group. The first has a count in its low bits. */
  long[] totals = {};

  /** The bitwise OR of the first words that a loop has written. */
  long bitsOfCounts;

  /** A power of two. A group with this many rows is drained before the next step. */
  private final long fullCount;

  private long[] empty = {};
  private int groupCount;
  private long refusedRows;
  private long idleRows;

  ScaledSums(DoubleDoubleSums target, long fullCount) {
    this.target = target;
    this.fullCount = fullCount;
  }

  public static ScaledSums of(DoubleDoubleSums target, SumSet set) {
    return set == SumSet.LINEAR ? new SplitSums(target) : new FixedPointSums(target, set);
  }

  /** Moves to the scale of the first rows, and returns the words of an empty group. */
  abstract long[] rescale(GroupedRows rows, int sampled);

  /**
   * Returns whether all floats from one exponent field to another fit, so that they need no test.
   */
  abstract boolean covers(int smallest, int largest);

  /**
   * Adds the rows of a range that fit. Lists the others after so many, and returns how many are
   * listed.
   */
  abstract int add(GroupedRows rows, boolean covered, int from, int to, int listed);

  /** Adds the sums in some words, but not their count, to a group of the target. */
  abstract void drain(int at, int group);

  /** Returns false for a while after it has refused nearly all rows. It is offered so many. */
  public final boolean isWorthTrying(int rows) {
    idleRows = Math.max(0, idleRows - rows);
    return idleRows == 0;
  }

  /**
   * Takes the rows that fit, and those of the group after the target's last. Their exponent fields
   * lie from {@code smallest} to {@code largest}, unless the first is above the second.
   */
  public final void take(GroupedRows rows, int smallest, int largest) {
    int offered = rows.count;
    boolean rescales =
        empty.length == 0 || refusedRows > (long) REFUSED_ROWS_PER_GROUP * groupCount + 4 * STEP;
    if (rescales) {
      drain();
      empty = rescale(rows, Math.min(offered, SAMPLED_ROWS));
      groupCount = 0;
      refusedRows = 0;
    }
    grow();
    boolean covered = covers(smallest, largest);
    int step = Prefetch.pays(totals) ? Prefetch.STEP : STEP;
    int listed = 0;
    for (int from = 0; from < offered; from += step) {
      listed = addStep(rows, covered, from, Math.min(offered, from + step), listed);
    }
    rows.keepListed(listed, groupCount);
    refusedRows += rows.count;
    idleRows = rescales && 8L * rows.count > 7L * offered ? ROWS_BEFORE_RETRYING : 0;
  }

  private int addStep(GroupedRows rows, boolean covered, int from, int to, int listed) {
    Prefetch.records(totals, empty.length, rows.groups, from, to);
    clear(groupCount);
    int more = OutOfLine.getAsInt(() -> add(rows, covered, from, to, listed));
    if ((bitsOfCounts & fullCount) != 0) {
      boolean byGroup = groupCount < to - from;
      for (int i = byGroup ? 0 : from; i < (byGroup ? groupCount : to); i++) {
        int group = byGroup ? i : rows.groups[i];
        // Draining half-full groups too lets the next steps skip this search.
        if (group < groupCount && count(group) >= fullCount / 2) {
          drain(group);
        }
      }
    }
    return more;
  }

  private void grow() {
    int wanted = target.groupCount();
    int length = Math.multiplyExact(wanted + 1, empty.length);
    if (length > totals.length) {
      totals = Arrays.copyOf(totals, length + length / 8);
    }
    for (; groupCount < wanted; groupCount++) {
      clear(groupCount);
    }
  }

  private long count(int group) {
    return totals[group * empty.length] & (2 * fullCount - 1);
  }

  /** Drains every group to the target. */
  public final void drain() {
    for (int group = 0; group < groupCount; group++) {
      if (count(group) > 0) {
        drain(group);
      }
    }
  }

  private void drain(int group) {
    drain(group * empty.length, group);
    target.countRows(group, (int) count(group));
    clear(group);
  }

  private void clear(int group) {
    for (int word = 0; word < empty.length; word++) {
      totals[group * empty.length + word] = empty[word];
    }
  }

  public final long retainedBytes() {
    return 8L * totals.length;
  }
}
