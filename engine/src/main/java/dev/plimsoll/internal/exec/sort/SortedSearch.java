package dev.plimsoll.internal.exec.sort;

import dev.plimsoll.internal.columnar.LaneVector;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.kernels.LaneOrder;

/** Finds the places of a batch's values in sorted ranges of a column. */
public final class SortedSearch {
  /** A search steps away from its hint by 1, 2, 4 rows and so on, up to this, before it bisects. */
  private static final int MAX_STEP = 8;

  private final Term term;
  private final Vector sorted;
  private final Vector probes;
  private final int tieSign;
  private final LaneOrder order;

  /**
   * Creates a search for values with the column's layout, lane order and scale.
   *
   * @param afterTies whether a value's place is after the rows that equal it, or before them
   */
  public SortedSearch(Term term, Vector sorted, Vector probes, boolean afterTies) {
    this.term = term;
    this.sorted = sorted;
    this.probes = probes;
    this.tieSign = afterTies ? 1 : 0;
    this.order = sorted.type().order();
  }

  /**
   * Returns a probe's place from {@code from} to {@code to}. That is quick if it is near the hint.
   */
  public int place(int probe, int from, int to, int hint) {
    int low = from;
    int high = to;
    int row = hint;
    for (int step = 1; step <= MAX_STEP && row >= low && row < high; step *= 2) {
      if (compare(row, probe) < tieSign) {
        low = row + 1;
        row += step;
      } else {
        high = row;
        row -= step;
      }
    }
    while (low < high) {
      row = (low + high) >>> 1;
      if (compare(row, probe) < tieSign) {
        low = row + 1;
      } else {
        high = row;
      }
    }
    return low;
  }

  /** Compares a row of the column with a probe, in the column's direction. */
  public int compare(int row, int probe) {
    if (sorted instanceof LaneVector lanes
        && probes instanceof LaneVector others
        && !lanes.isNull(row)
        && !others.isNull(probe)) {
      int sign = order.compare(lanes.lanes()[row], others.lanes()[probe]);
      return term.descending() ? -sign : sign;
    }
    return term.compare(sorted, row, probes, probe);
  }
}
