package dev.plimsoll.kernels;

import dev.plimsoll.kernels.internal.OutOfLine;
import dev.plimsoll.kernels.internal.backend.KernelBackend;
import dev.plimsoll.kernels.internal.sum.BlockSummation;
import dev.plimsoll.kernels.internal.sum.DoubleDoubleSums;
import dev.plimsoll.kernels.internal.sum.Estimate;
import dev.plimsoll.kernels.internal.sum.FloatSource;
import dev.plimsoll.kernels.internal.sum.GroupedRows;
import dev.plimsoll.kernels.internal.sum.ScaledSums;
import dev.plimsoll.kernels.internal.sum.SumSet;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One exact {@link Statistic} for many groups, numbered from 0, in a few words each. No result
 * depends on the order in which rows were added or groups merged. One thread adds; once it has
 * finished, any number may read.
 */
public final class GroupedMoments {
  private static final int MIN_BLOCK_ROWS = 32;

  /**
   * {@link ScaledSums} pay once they would have had this many rows for each group, and some more.
   */
  private static final int ROWS_PER_GROUP = 8;

  private static final int ROWS_PER_GROUP_WITH_PRODUCTS = 3;
  private static final int ROWS_BEFORE_SCALING = 1 << 11;

  /** Past this many groups, a second state costs a plain sum more cache misses than it saves. */
  private static final int MAX_SCALED_GROUPS = 1 << 15;

  private static final int MAX_SCALED_GROUPS_WITH_PRODUCTS = 1 << 20;

  /** The rows that do not fit one scale go on to the next. */
  private static final int SCALES = 3;

  /** The squares of floats whose exponents are this close still split in two. */
  private static final int SQUARED_EXPONENTS = 14;

  private final Statistic statistic;
  private final DoubleDoubleSums pairs;

  /** These hold the latest rows until the state is read. */
  private final @Nullable ScaledSums[] scaled = new ScaledSums[SCALES];

  private final long[] rowsForScale = new long[SCALES];
  private volatile boolean pending;

  /** Creates a state with no groups. */
  public GroupedMoments(Statistic statistic) {
    this.statistic = statistic;
    this.pairs = new DoubleDoubleSums(statistic.sums(), statistic != Statistic.SUM);
  }

  /** Makes room for the groups 0 to {@code count - 1}; new ones are empty. */
  public void ensureGroups(int count) {
    pairs.ensureGroups(count);
  }

  /**
   * Adds each row of the mask to the group {@code groups[row]}. A statistic of single values
   * ignores {@code y}.
   */
  public void add(int[] groups, long[] x, long[] y, long[] mask, int rows) {
    add(groups, x, y, null, mask, rows);
  }

  /**
   * Does the same. The magnitudes of {@code x}, which must cover the rows of the mask, spare a
   * test.
   */
  public void add(
      int[] groups, long[] x, long[] y, @Nullable Magnitudes magnitudes, long[] mask, int rows) {
    int count = Masks.count(mask, rows);
    GroupedRows left = GroupedRows.of(statistic.sums(), groups, x, y, rows);
    ScaledSums sums = count == 0 ? null : scaledIfTheyPay(0, count);
    if (count < rows && sums != null && 16L * count >= 13L * rows) {
      OutOfLine.run(() -> left.redirect(mask, pairs.groupCount()));
    } else if (count < rows) {
      OutOfLine.run(() -> left.keep(mask));
    }
    Magnitudes known = magnitudes == null || magnitudes.hasNaN() ? Magnitudes.NONE : magnitudes;
    for (int next = 1; sums != null; next++) {
      sums.take(left, known.smallest(), known.largest());
      sums = next == SCALES || left.count() == 0 ? null : scaledIfTheyPay(next, left.count());
    }
    if (left.count() > 0) {
      OutOfLine.run(() -> pairs.addRows(left));
    }
    left.clear();
  }

  /** Does the same, whichever kernels are given. */
  public void add(Kernels kernels, int[] groups, long[] x, long[] y, long[] mask, int rows) {
    add(groups, x, y, mask, rows);
  }

  /**
   * Adds single values to one group. Their magnitudes, which must cover the rows of the mask, spare
   * a pass.
   */
  public void add(
      Kernels kernels, int group, long[] values, Magnitudes magnitudes, long[] mask, int rows) {
    // Squares double the range, and that of a few rows is narrower than that of all.
    boolean useful =
        statistic.sums().power() == 1
            || magnitudes.largest() - magnitudes.smallest() <= SQUARED_EXPONENTS;
    FloatSource.Lanes source = lanes(kernels, values, useful ? magnitudes : null);
    addToGroup(group, source, source, mask, rows);
  }

  /**
   * Adds so many finite values, which are not all zero, by numbers that have the same exact sum.
   * Returns false if the statistic needs more than their sum.
   */
  public boolean tryAddSum(int group, int count, double[] parts) {
    if (statistic != Statistic.SUM && statistic != Statistic.MEAN) {
      return false;
    }
    pairs.overflow(group).addSum(count, parts);
    return true;
  }

  private static FloatSource.Lanes lanes(
      Kernels kernels, long[] values, @Nullable Magnitudes known) {
    return known == null || known.hasNaN()
        ? new FloatSource.Lanes(kernels.backend(), values)
        : new FloatSource.Lanes(kernels.backend(), values, known.smallest(), known.largest());
  }

  /**
   * Adds stored DOUBLEs to {@code group} for as long as that is faster than copying them, which
   * with {@code groups} it never is. Returns the first row that is left to add, a multiple of 64.
   */
  public int addInPlace(
      Kernels kernels,
      int @Nullable [] groups,
      int group,
      StoredDoubles x,
      StoredDoubles y,
      long[] mask,
      int rows) {
    KernelBackend backend = kernels.backend();
    return groups != null
        ? 0
        : BlockSummation.addInPlace(
            inPlace(backend, x), inPlace(backend, y), mask, rows, pairs.overflow(group));
  }

  /** Adds the rows of the mask to one group. */
  public void add(Kernels kernels, int group, long[] x, long[] y, long[] mask, int rows) {
    addToGroup(group, lanes(kernels, x, null), lanes(kernels, y, null), mask, rows);
  }

  private void addToGroup(
      int group, FloatSource.Lanes xs, FloatSource.Lanes ys, long[] mask, int rows) {
    long[] x = xs.lanes();
    long[] y = ys.lanes();
    if (Masks.count(mask, rows) >= MIN_BLOCK_ROWS) {
      BlockSummation.add(xs, ys, mask, rows, pairs.overflow(group));
      return;
    }
    for (int row = Masks.next(mask, 0, rows); row >= 0; row = Masks.next(mask, row + 1, rows)) {
      pairs.addRow(group, Double.longBitsToDouble(x[row]), Double.longBitsToDouble(y[row]));
    }
  }

  /**
   * Adds a group of another state for the same statistic, which is only read, to a group of this
   * one.
   */
  public void merge(GroupedMoments other, int from, int into) {
    merge(other, new int[] {from}, new int[] {into}, 1);
  }

  /** Merges the group {@code from[i]} of another state into the group {@code into[i]}, in order. */
  public void merge(GroupedMoments other, int[] from, int[] into, int count) {
    if (other.statistic != statistic) {
      throw new IllegalArgumentException("Cannot merge " + other.statistic + " into " + statistic);
    }
    other.flush();
    pairs.merge(other.pairs, from, into, count);
  }

  /**
   * Writes the lanes of consecutive groups' results, and the mask of those with enough rows to have
   * one. This only reads the state.
   */
  public void results(int firstGroup, int count, long[] lanes, long[] presence) {
    results(statistic, firstGroup, count, lanes, presence);
  }

  /** Writes the results of another statistic, which this state must {@link #gives give}. */
  public void results(Statistic wanted, int firstGroup, int count, long[] lanes, long[] presence) {
    if (!gives(wanted)) {
      throw new IllegalArgumentException("The state for " + statistic + " does not give " + wanted);
    }
    flush();
    Moments whole = new Moments(statistic);
    Masks.fill(presence, count, true);
    for (int i = 0; i < count; i++) {
      int group = firstGroup + i;
      long rows = pairs.rows(group);
      double result = Double.NaN;
      if (rows < wanted.minimumRows()) {
        Masks.clear(presence, i);
      } else if (!pairs.isNaN(group)) {
        result = pairs.isCompact(group) ? tryRound(wanted, group, rows) : Double.NaN;
        if (Double.isNaN(result)) {
          load(group, whole);
          result = whole.get(wanted);
          if (Double.isNaN(result) && whole.isUndefined(wanted)) {
            Masks.clear(presence, i);
          }
        }
      }
      lanes[i] = Double.doubleToLongBits(result);
    }
  }

  private double tryRound(Statistic wanted, int group, long rows) {
    if (wanted.sums() == SumSet.LINEAR) {
      double quotient = pairs.tryQuotient(group, wanted == Statistic.SUM ? 1 : rows);
      return Double.isNaN(quotient)
          ? pairs.estimate(group, SumSet.X).over(Estimate.of((double) rows)).tryRound()
          : quotient;
    }
    return wanted.tryRound(
        rows,
        pairs.estimate(group, SumSet.X),
        pairs.estimate(group, SumSet.XX),
        pairs.estimate(group, SumSet.Y),
        pairs.estimate(group, SumSet.XY),
        pairs.estimate(group, SumSet.YY));
  }

  /**
   * Returns whether this state holds all that another statistic needs. A plain sum keeps no count.
   */
  public boolean gives(Statistic wanted) {
    return statistic == Statistic.SUM ? wanted == statistic : statistic.gives(wanted);
  }

  /** Writes all that a group holds, in under 4 KB, for {@link #addState}. This only reads. */
  public void writeState(int group, ByteBuffer out) {
    flush();
    pairs.write(group, out);
  }

  /**
   * Adds what {@link #writeState} wrote for the same statistic, in this process, to a group. It
   * fills the rest of the buffer.
   */
  public void addState(int group, ByteBuffer in) {
    pairs.add(group, in);
  }

  /** Returns about how much memory the state holds. */
  public long retainedBytes() {
    long bytes = pairs.retainedBytes();
    for (ScaledSums sums : scaled) {
      bytes += sums == null ? 0 : sums.retainedBytes();
    }
    return bytes;
  }

  /** Puts all that a group holds in one state, once this one is {@link #flush flushed}. */
  void load(int group, Moments whole) {
    pairs.load(group, whole.sums());
  }

  private static FloatSource.InPlace inPlace(KernelBackend backend, StoredDoubles doubles) {
    Magnitudes known = Objects.requireNonNullElse(doubles.magnitudes(), Magnitudes.NONE);
    return new FloatSource.InPlace(
        backend, doubles.values(), known.smallest(), known.largest(), known.hasNaN());
  }

  private @Nullable ScaledSums scaledIfTheyPay(int level, int rows) {
    boolean linear = statistic.sums() == SumSet.LINEAR;
    long groups = pairs.groupCount();
    if (groups > (linear ? MAX_SCALED_GROUPS : MAX_SCALED_GROUPS_WITH_PRODUCTS)) {
      return null;
    }
    ScaledSums sums = scaled[level];
    if (sums == null) {
      long enough = (linear ? ROWS_PER_GROUP : ROWS_PER_GROUP_WITH_PRODUCTS) * groups;
      rowsForScale[level] += rows;
      if (rowsForScale[level] < enough + ROWS_BEFORE_SCALING) {
        return null;
      }
      sums = ScaledSums.of(pairs, statistic.sums());
      scaled[level] = sums;
      pending = true;
    }
    return sums.isWorthTrying(rows) ? sums : null;
  }

  /** Does the work that the first reader would otherwise do. Several threads may ask at once. */
  public void flush() {
    if (pending) {
      drain();
    }
  }

  private synchronized void drain() {
    for (ScaledSums sums : scaled) {
      if (sums != null) {
        sums.drain();
      }
    }
    Arrays.fill(scaled, null);
    Arrays.fill(rowsForScale, 0);
    pending = false;
  }
}
