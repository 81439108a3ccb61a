package dev.plimsoll.kernels;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One exact {@link Statistic} for many groups, numbered from 0, in a few words each.
 *
 * <p>A group keeps each sum as two floats: the running total, and the total of that one's rounding
 * errors. On ordinary data the second addition is exact. When it is not, what it drops goes to a
 * full {@link Moments}, which only that group gets.
 */
public final class GroupedMoments {
  private static final int HAS_NAN = 1;
  private static final int HAS_POSITIVE_INFINITY = 2;
  private static final int HAS_NEGATIVE_INFINITY = 4;
  private static final int MIN_BLOCK_ROWS = 32;
  private static final int BYTES_PER_FULL_SUM = 160;

  private final Statistic statistic;

  /** For each pair of floats in a group's state, the sum in {@link Moments} that it is part of. */
  private final int[] sumOfPair;

  /** The words of one group: its pairs and then, except for a plain sum, its count. */
  private final int stride;

  /** The floats are all -0.0 at first. The first error total stays so only until a value comes. */
  private long[] state = {};

  private byte[] nonFinite = {};
  private @Nullable Moments[] overflow = {};
  private int overflowCount;
  private int groups;

  /** Creates a state with no groups. */
  public GroupedMoments(Statistic statistic) {
    this.statistic = statistic;
    int[] order = {
      Moments.X, Moments.XX, Moments.XX, Moments.Y, Moments.XY, Moments.XY, Moments.YY, Moments.YY
    };
    int pairs = 0;
    for (int sum : order) {
      if (statistic.needs(sum)) {
        order[pairs++] = sum;
      }
    }
    sumOfPair = Arrays.copyOf(order, pairs);
    stride = 2 * pairs + (statistic == Statistic.SUM ? 0 : 1);
  }

  /** Makes room for the groups 0 to {@code count - 1}; new ones are empty. */
  public void ensureGroups(int count) {
    if (count > nonFinite.length) {
      int capacity =
          Math.max(count, (int) Math.min(2L * nonFinite.length, (Integer.MAX_VALUE - 64) / stride));
      state = Arrays.copyOf(state, Math.multiplyExact(capacity, stride));
      nonFinite = Arrays.copyOf(nonFinite, capacity);
    }
    for (; groups < count; groups++) {
      Arrays.fill(
          state, groups * stride, groups * stride + 2 * sumOfPair.length, LaneOrder.NEGATIVE_ZERO);
    }
  }

  /**
   * Adds each row of the mask to the group {@code groups[row]}. A statistic of single values
   * ignores {@code y}.
   */
  public void add(int[] groups, long[] x, long[] y, long[] mask, int rows) {
    if (sumOfPair.length == 1) {
      addLinear(groups, x, mask, rows);
      return;
    }
    for (int word = 0; word < Masks.words(rows); word++) {
      for (long bits = Masks.word(mask, word, rows); bits != 0; bits &= bits - 1) {
        int row = (word << 6) + Long.numberOfTrailingZeros(bits);
        addRow(groups[row], Double.longBitsToDouble(x[row]), Double.longBitsToDouble(y[row]));
      }
    }
  }

  /** Adds the rows of the mask to one group. */
  public void add(Kernels kernels, int group, long[] x, long[] y, long[] mask, int rows) {
    if (Masks.count(mask, rows) >= MIN_BLOCK_ROWS) {
      overflow(group).add(kernels, x, y, mask, rows);
      return;
    }
    for (int row = Masks.next(mask, 0, rows); row >= 0; row = Masks.next(mask, row + 1, rows)) {
      addRow(group, Double.longBitsToDouble(x[row]), Double.longBitsToDouble(y[row]));
    }
  }

  /**
   * Adds a group of another state for the same statistic, which is only read, to a group of this
   * one.
   */
  public void merge(GroupedMoments other, int from, int into) {
    if (other.statistic != statistic) {
      throw new IllegalArgumentException("Cannot merge " + other.statistic + " into " + statistic);
    }
    int source = from * stride;
    for (int pair = 0; pair < sumOfPair.length && other.pairRows(from) > 0; pair++) {
      accumulate(into, pair, other.read(source + 2 * pair));
      double errors = other.read(source + 2 * pair + 1);
      if (errors != 0) {
        accumulate(into, pair, errors);
      }
    }
    if (stride > 2) {
      state[(into + 1) * stride - 1] += other.state[source + stride - 1];
    }
    nonFinite[into] |= other.nonFinite[from];
    Moments rest = other.overflowOrNull(from);
    if (rest != null) {
      overflow(into).merge(rest);
    }
  }

  /**
   * Writes the lanes of consecutive groups' results, and the mask of those with enough rows to have
   * one. This only reads the state.
   */
  public void results(int firstGroup, int count, long[] lanes, long[] presence) {
    Moments whole = new Moments(statistic);
    Masks.fill(presence, count, true);
    for (int i = 0; i < count; i++) {
      int group = firstGroup + i;
      Moments rest = overflowOrNull(group);
      long rows = pairRows(group) + (rest == null ? 0 : rest.count());
      double result = Double.NaN;
      if (rows < statistic.minimumRows()) {
        Masks.clear(presence, i);
      } else if ((nonFinite[group] & HAS_NAN) == 0) {
        if (stride <= 3 && rest == null && nonFinite[group] == 0) {
          result = quickQuotient(read(group * stride), read(group * stride + 1), rows);
        }
        if (Double.isNaN(result)) {
          load(group, whole);
          result = whole.get(statistic);
        }
      }
      lanes[i] = Double.doubleToLongBits(result);
    }
  }

  /** Returns about how much memory the state holds. */
  public long retainedBytes() {
    return 8L * state.length
        + nonFinite.length
        + 4L * overflow.length
        + (long) overflowCount * (sumOfPair.length + 1) * BYTES_PER_FULL_SUM;
  }

  /** Returns {@code (total + errors) / rows} rounded once, or NaN where floats cannot prove it. */
  private static double quickQuotient(double total, double errors, long rows) {
    if (errors == 0) {
      return total / rows;
    }
    double sum = total + errors;
    if (rows == 1) {
      return sum;
    }
    if (!Moments.hasExactProducts(sum) || !Moments.hasExactProducts(errors)) {
      return Double.NaN;
    }
    double quotient = sum / rows;
    double correction =
        (Math.fma(-quotient, (double) rows, sum) + roundingError(total, errors, sum)) / rows;
    double result = quotient + correction * (1 + 0x1p-50);
    return result == quotient + correction * (1 - 0x1p-50) ? result : Double.NaN;
  }

  private void load(int group, Moments whole) {
    whole.clear();
    int at = group * stride;
    whole.addCount(pairRows(group), state[at] != LaneOrder.NEGATIVE_ZERO);
    for (int i = 0; i < 2 * sumOfPair.length; i++) {
      whole.sum(sumOfPair[i / 2]).add(read(at + i));
    }
    if ((nonFinite[group] & HAS_POSITIVE_INFINITY) != 0) {
      whole.addNonFinite(Double.POSITIVE_INFINITY, 1);
    }
    if ((nonFinite[group] & HAS_NEGATIVE_INFINITY) != 0) {
      whole.addNonFinite(Double.NEGATIVE_INFINITY, 1);
    }
    Moments rest = overflowOrNull(group);
    if (rest != null) {
      whole.merge(rest);
    }
  }

  /** Returns the number of rows in a group's pairs; for a plain sum, 1 stands for any. */
  private long pairRows(int group) {
    long last = state[(group + 1) * stride - 1];
    return stride > 2 ? last : last == LaneOrder.NEGATIVE_ZERO ? 0 : 1;
  }

  private double read(int at) {
    return Double.longBitsToDouble(state[at]);
  }

  private void addLinear(int[] groups, long[] lanes, long[] mask, int rows) {
    long[] floats = state;
    int width = stride;
    for (int word = 0, words = Masks.words(rows); word < words; word++) {
      long refused = 0;
      // A call in this loop would cost it its registers, so the rare rows wait for the next.
      for (long bits = Masks.word(mask, word, rows); bits != 0; bits &= bits - 1) {
        int row = (word << 6) + Long.numberOfTrailingZeros(bits);
        int at = groups[row] * width;
        if (!tryAdd(floats, at, Double.longBitsToDouble(lanes[row]))) {
          refused |= 1L << row;
        }
        if (width > 2) {
          floats[at + 2]++;
        }
      }
      for (; refused != 0; refused &= refused - 1) {
        int row = (word << 6) + Long.numberOfTrailingZeros(refused);
        accumulate(groups[row], 0, Double.longBitsToDouble(lanes[row]));
      }
    }
  }

  private void addRow(int group, double x, double y) {
    boolean paired = statistic.isPaired();
    if (sumOfPair.length == 1 || !Double.isFinite(x)) {
      accumulate(group, 0, x);
    } else if (paired && !Double.isFinite(y)) {
      accumulate(group, 0, y);
    } else if (Moments.hasExactProducts(x) && (!paired || Moments.hasExactProducts(y))) {
      accumulate(group, 0, x);
      int pair = statistic.needs(Moments.XX) ? accumulateProduct(group, 1, x, x) : 1;
      if (paired) {
        accumulate(group, pair, y);
        pair = accumulateProduct(group, pair + 1, x, y);
      }
      if (statistic.needs(Moments.YY)) {
        accumulateProduct(group, pair, y, y);
      }
    } else {
      overflow(group).update(x, y, 1);
      return;
    }
    if (stride > 2) {
      state[(group + 1) * stride - 1]++;
    }
  }

  /** Adds a product to two pairs, and returns the pair after them. */
  private int accumulateProduct(int group, int pair, double left, double right) {
    double product = left * right;
    accumulate(group, pair, product);
    accumulate(group, pair + 1, Math.fma(left, right, -product));
    return pair + 2;
  }

  private void accumulate(int group, int pair, double value) {
    if (!tryAdd(state, group * stride + 2 * pair, value)) {
      addRefused(group, pair, value);
    }
  }

  private void addRefused(int group, int pair, double value) {
    int at = group * stride + 2 * pair;
    if (Double.isFinite(value)) {
      // Starting the pair afresh suits it to the scale of the values to come.
      Moments rest = overflow(group);
      rest.addCount(0, true);
      rest.sum(sumOfPair[pair]).add(read(at));
      rest.sum(sumOfPair[pair]).add(read(at + 1));
      state[at] = Double.doubleToRawLongBits(value);
      state[at + 1] = 0;
    } else {
      nonFinite[group] |=
          (byte)
              (Double.isNaN(value)
                  ? HAS_NAN
                  : value > 0 ? HAS_POSITIVE_INFINITY : HAS_NEGATIVE_INFINITY);
      state[at + 1] = Double.doubleToRawLongBits(read(at + 1) + 0.0);
    }
  }

  /** Adds a value to a pair if that loses nothing. An overflow or a NaN fails the same test. */
  private static boolean tryAdd(long[] floats, int at, double value) {
    double total = Double.longBitsToDouble(floats[at]);
    double errors = Double.longBitsToDouble(floats[at + 1]);
    double newTotal = total + value;
    double error = roundingError(total, value, newTotal);
    double newErrors = errors + error;
    if (newErrors - errors != error || newErrors - error != errors) {
      return false;
    }
    floats[at] = Double.doubleToRawLongBits(newTotal);
    floats[at + 1] = Double.doubleToRawLongBits(newErrors);
    return true;
  }

  /** Knuth's two-sum: what the addition {@code sum = left + right} dropped. */
  private static double roundingError(double left, double right, double sum) {
    double taken = sum - left;
    return (left - (sum - taken)) + (right - taken);
  }

  private @Nullable Moments overflowOrNull(int group) {
    return group < overflow.length ? overflow[group] : null;
  }

  private Moments overflow(int group) {
    if (group >= overflow.length) {
      overflow = Arrays.copyOf(overflow, nonFinite.length);
    }
    Moments moments = overflow[group];
    if (moments == null) {
      moments = new Moments(statistic);
      overflow[group] = moments;
      overflowCount++;
    }
    return moments;
  }
}
