package dev.plimsoll.kernels.internal.sum;

import dev.plimsoll.kernels.internal.DoubleBits;
import dev.plimsoll.kernels.internal.OutOfLine;
import dev.plimsoll.kernels.internal.Prefetch;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The exact sums of many groups, in a few words each.
 *
 * <p>A group keeps each sum as a pair of floats, like a double-double: the running total, and the
 * total of its rounding errors, which Knuth's TwoSum gives. On ordinary data the second addition is
 * exact. When it is not, the pair is moved to the {@link PowerSums} that only such a group gets.
 */
public final class DoubleDoubleSums {
  private static final int HAS_POSITIVE_INFINITY = 1;
  private static final int HAS_NEGATIVE_INFINITY = 2;

  private static final int BYTES_PER_FULL_SUM = 160;

  /**
   * From 2^-450 to 2^450 a product and its rounding error are both floats. This is that distance
   * from 1, as a difference of bits.
   */
  private static final long EXACT_PRODUCT_RANGE = 450L << 52;

  private final SumSet set;
  private final boolean paired;
  private final boolean squares;

  /**
   * For each pair of floats in a group's state, the sum in {@link PowerSums} that it is part of.
   */
  private final int[] sumOfPair;

  /** The words of one group: its pairs and then, except for a plain sum, its count. */
  private final int stride;

  /**
   * The floats are all -0.0 at first. The first error total stays so only until a value comes, and
   * the first total is NaN once a NaN has.
   */
  private long[] state = {};

  private byte[] infinities = {};
  private @Nullable PowerSums[] overflow = {};
  private int overflowCount;
  private int groupCount;

  public DoubleDoubleSums(SumSet set, boolean counts) {
    this.set = set;
    this.paired = set.isPaired();
    this.squares = set.has(SumSet.XX);
    int[] order = {
      SumSet.X, SumSet.XX, SumSet.XX, SumSet.Y, SumSet.XY, SumSet.XY, SumSet.YY, SumSet.YY
    };
    int pairs = 0;
    for (int sum : order) {
      if (set.has(sum)) {
        order[pairs++] = sum;
      }
    }
    sumOfPair = Arrays.copyOf(order, pairs);
    stride = 2 * pairs + (counts ? 1 : 0);
  }

  public void ensureGroups(int count) {
    if (count > infinities.length) {
      int capacity =
          Math.max(
              count, (int) Math.min(2L * infinities.length, (Integer.MAX_VALUE - 64) / stride));
      state = Arrays.copyOf(state, Math.multiplyExact(capacity, stride));
      infinities = Arrays.copyOf(infinities, capacity);
    }
    if (count > groupCount) {
      Arrays.fill(state, groupCount * stride, count * stride, DoubleBits.NEGATIVE_ZERO);
      for (int group = groupCount; stride > 2 && group < count; group++) {
        state[(group + 1) * stride - 1] = 0;
      }
      groupCount = count;
    }
  }

  /** Adds rows in short passes, over as many at a time as stay in the cache. */
  public void addRows(GroupedRows rows) {
    if (set != SumSet.LINEAR) {
      OutOfLine.run(() -> addImmoderate(rows));
    }
    for (int start = 0; start < rows.count; start += Prefetch.STEP) {
      int from = start;
      int to = Math.min(rows.count, from + Prefetch.STEP);
      if (stride > 2) {
        OutOfLine.run(() -> countRows(rows.groups, from, to));
      }
      for (int pair = 0; pair < sumOfPair.length; pair++) {
        int sum = sumOfPair[pair];
        long[] left = sum == SumSet.Y || sum == SumSet.YY ? rows.ys : rows.xs;
        long[] right = sum == SumSet.XX ? rows.xs : rows.ys;
        if (sum == SumSet.X || sum == SumSet.Y) {
          addTerms(rows.groups, left, from, to, pair);
        } else {
          OutOfLine.run(() -> multiply(left, right, from, to, rows.products, rows.errors));
          addTerms(rows.groups, rows.products, from, to, pair);
          addTerms(rows.groups, rows.errors, from, to, ++pair);
        }
      }
    }
  }

  /** Takes the rows whose products are not exact. */
  private void addImmoderate(GroupedRows rows) {
    long[] xs = rows.xs;
    long[] ys = rows.ys;
    int kept = 0;
    for (int row = 0; row < rows.count; row++) {
      double x = Double.longBitsToDouble(xs[row]);
      double y = Double.longBitsToDouble(ys[row]);
      if (hasExactProducts(x) && hasExactProducts(y)) {
        rows.listed[kept++] = row;
      } else {
        int group = rows.groups[row];
        OutOfLine.run(() -> addRow(group, x, y));
      }
    }
    if (kept < rows.count) {
      rows.keepListed(kept, groupCount);
    }
  }

  /** This also brings the states into the cache. The loop is short, so its misses overlap. */
  private void countRows(int[] groups, int from, int to) {
    long[] words = state;
    int width = stride;
    long firsts = 0;
    for (int row = from; row < to; row++) {
      int at = groups[row] * width;
      words[at + width - 1]++;
      firsts += words[at];
    }
    Prefetch.keep(firsts);
  }

  private static void multiply(
      long[] left, long[] right, int from, int to, long[] products, long[] errors) {
    for (int row = from; row < to; row++) {
      double x = Double.longBitsToDouble(left[row]);
      double y = Double.longBitsToDouble(right[row]);
      products[row] = Double.doubleToRawLongBits(x * y);
      errors[row] = Double.doubleToRawLongBits(Math.fma(x, y, -(x * y)));
    }
  }

  private void addTerms(int[] groups, long[] terms, int from, int to, int pair) {
    for (int row = from; row < to; row++) {
      int start = row;
      row = OutOfLine.getAsInt(() -> addWhileHeld(groups, terms, start, to, pair));
      if (row < to) {
        addRefused(groups[row], pair, Double.longBitsToDouble(terms[row]));
      }
    }
  }

  public void merge(DoubleDoubleSums other, int[] from, int[] into, int count) {
    for (int first = 0; first < count; first += Prefetch.STEP) {
      int end = Math.min(count, first + Prefetch.STEP);
      Prefetch.records(other.state, stride, from, first, end);
      Prefetch.records(state, stride, into, first, end);
      for (int i = first; i < end; i++) {
        merge(
            other.state,
            from[i] * stride,
            other.infinities[from[i]],
            other.overflowOrNull(from[i]),
            into[i]);
      }
    }
  }

  private void merge(long[] words, int at, byte infinite, @Nullable PowerSums rest, int into) {
    long last = words[at + stride - 1];
    for (int pair = 0; pair < sumOfPair.length && rowsOf(last) > 0; pair++) {
      accumulate(
          into,
          pair,
          Double.longBitsToDouble(words[at + 2 * pair]),
          Double.longBitsToDouble(words[at + 2 * pair + 1]));
    }
    if (stride > 2) {
      state[(into + 1) * stride - 1] += last;
    }
    if (infinite != 0) {
      infinities[into] |= infinite;
    }
    if (rest != null) {
      overflow(into).merge(rest);
    }
  }

  public void write(int group, ByteBuffer out) {
    for (int word = 0; word < stride; word++) {
      out.putLong(state[group * stride + word]);
    }
    out.put(infinities[group]);
    PowerSums rest = overflowOrNull(group);
    if (rest != null) {
      rest.write(out);
    }
  }

  /** Merges what {@link #write} wrote, which fills the rest of the buffer. */
  public void add(int group, ByteBuffer in) {
    long[] words = new long[stride];
    for (int word = 0; word < stride; word++) {
      words[word] = in.getLong();
    }
    byte infinite = in.get();
    PowerSums rest = null;
    if (in.hasRemaining()) {
      rest = new PowerSums(set);
      rest.read(in);
    }
    merge(words, 0, infinite, rest, group);
  }

  /** Returns a group's number of rows. Without counts it only tells none from some. */
  public long rows(int group) {
    PowerSums rest = overflowOrNull(group);
    return pairRows(group) + (rest == null ? 0 : rest.count());
  }

  public boolean isNaN(int group) {
    return Double.isNaN(read(group * stride));
  }

  /** Returns whether a group's pairs hold all of it, so that it needs no {@link #load}. */
  public boolean isCompact(int group) {
    return overflowOrNull(group) == null && infinities[group] == 0;
  }

  /** Returns a compact group's sum over a divisor if one operation rounds that, or else NaN. */
  public double tryQuotient(int group, long divisor) {
    double total = read(group * stride);
    double errors = read(group * stride + 1);
    return errors == 0 ? total / divisor : divisor == 1 ? total + errors : Double.NaN;
  }

  /** Returns one sum of a compact group, or that of x in place of one that is not kept. */
  public Estimate estimate(int group, int sum) {
    int at = group * stride + 2 * (set.has(sum) ? firstPair(sum) : 0);
    Estimate total = Estimate.sum(read(at), read(at + 1), 0);
    return !set.has(sum) || sum == SumSet.X || sum == SumSet.Y
        ? total
        : total.plus(Estimate.sum(read(at + 2), read(at + 3), 0));
  }

  public long retainedBytes() {
    return 8L * state.length
        + infinities.length
        + 4L * overflow.length
        + (long) overflowCount * (sumOfPair.length + 1) * BYTES_PER_FULL_SUM;
  }

  /** Puts all that a group holds in one state. */
  public void load(int group, PowerSums whole) {
    whole.clear();
    int at = group * stride;
    whole.addCount(pairRows(group), state[at] != DoubleBits.NEGATIVE_ZERO);
    for (int i = 0; i < 2 * sumOfPair.length; i++) {
      whole.sum(sumOfPair[i / 2]).add(read(at + i));
    }
    if ((infinities[group] & HAS_POSITIVE_INFINITY) != 0) {
      whole.addNonFinite(Double.POSITIVE_INFINITY, 1);
    }
    if ((infinities[group] & HAS_NEGATIVE_INFINITY) != 0) {
      whole.addNonFinite(Double.NEGATIVE_INFINITY, 1);
    }
    PowerSums rest = overflowOrNull(group);
    if (rest != null) {
      whole.merge(rest);
    }
  }

  /** Returns the number of rows in a group's pairs; for a plain sum, 1 stands for any. */
  private long pairRows(int group) {
    return rowsOf(state[(group + 1) * stride - 1]);
  }

  /** Takes a group's last word. */
  private long rowsOf(long last) {
    return stride > 2 ? last : last == DoubleBits.NEGATIVE_ZERO ? 0 : 1;
  }

  private double read(int at) {
    return Double.longBitsToDouble(state[at]);
  }

  /**
   * Stops at the first row that its group's pair cannot hold. No row changes a pair that is NaN.
   */
  private int addWhileHeld(int[] groups, long[] terms, int from, int to, int pair) {
    long[] floats = state;
    int width = stride;
    for (int row = from; row < to; row++) {
      int at = groups[row] * width + 2 * pair;
      if (!tryAdd(floats, at, Double.longBitsToDouble(terms[row]))
          && !Double.isNaN(Double.longBitsToDouble(floats[at]))) {
        return row;
      }
    }
    return to;
  }

  public void addRow(int group, double x, double y) {
    if (sumOfPair.length == 1) {
      accumulate(group, 0, x);
    } else if (!addWithProducts(group, x, paired ? y : x)) {
      overflow(group).update(x, y, 1);
      return;
    }
    countRows(group, 1);
  }

  public int groupCount() {
    return groupCount;
  }

  void countRows(int group, int rows) {
    if (stride > 2) {
      state[(group + 1) * stride - 1] += rows;
    }
  }

  /** Returns the first of the pairs that hold a sum of {@link PowerSums}. */
  int firstPair(int sum) {
    int pair = 0;
    while (sumOfPair[pair] != sum) {
      pair++;
    }
    return pair;
  }

  /** Returns false, having done nothing, if a product of the values is out of DOUBLE's range. */
  private boolean addWithProducts(int group, double x, double y) {
    if (!hasExactProducts(x) || !hasExactProducts(y)) {
      if (Double.isFinite(x) && Double.isFinite(y)) {
        return false;
      }
      accumulate(group, 0, paired ? Double.NaN : x);
      return true;
    }
    accumulate(group, 0, x);
    int pair = squares ? accumulateProduct(group, 1, x, x) : 1;
    if (paired) {
      accumulate(group, pair, y);
      pair = accumulateProduct(group, pair + 1, x, y);
      if (squares) {
        accumulateProduct(group, pair, y, y);
      }
    }
    return true;
  }

  /** Adds a product to two pairs, and returns the pair after them. */
  private int accumulateProduct(int group, int pair, double left, double right) {
    double product = left * right;
    accumulate(group, pair, product);
    accumulate(group, pair + 1, Math.fma(left, right, -product));
    return pair + 2;
  }

  void accumulate(int group, int pair, double value) {
    int at = group * stride + 2 * pair;
    if (!tryAdd(state, at, value) && !Double.isNaN(read(at))) {
      addRefused(group, pair, value);
    }
  }

  /** Adds two floats, of which the second is often zero. */
  void accumulate(int group, int pair, double first, double second) {
    accumulate(group, pair, first);
    if (second != 0) {
      accumulate(group, pair, second);
    }
  }

  private void addRefused(int group, int pair, double value) {
    int at = group * stride + 2 * pair;
    if (Double.isFinite(value)) {
      // An emptied pair is more likely to hold the values to come.
      PowerSums rest = overflow(group);
      rest.addCount(0, true);
      rest.sum(sumOfPair[pair]).add(read(at));
      rest.sum(sumOfPair[pair]).add(read(at + 1));
      state[at] = Double.doubleToRawLongBits(value);
      state[at + 1] = 0;
    } else {
      if (Double.isNaN(value)) {
        state[at] = DoubleBits.CANONICAL_NAN;
      } else {
        infinities[group] |= (byte) (value > 0 ? HAS_POSITIVE_INFINITY : HAS_NEGATIVE_INFINITY);
      }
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

  /** Returns whether the products of such values, and their rounding errors, are floats. */
  private static boolean hasExactProducts(double value) {
    // Zero passes without a branch of its own, as it is common: 0 - 1 wraps around.
    long magnitude = Double.doubleToRawLongBits(value) & Long.MAX_VALUE;
    long one = Double.doubleToRawLongBits(1);
    return magnitude <= one + EXACT_PRODUCT_RANGE
        && Long.compareUnsigned(magnitude - 1, one - EXACT_PRODUCT_RANGE) >= 0;
  }

  /** Knuth's TwoSum: what the addition {@code sum = left + right} dropped. */
  static double roundingError(double left, double right, double sum) {
    double taken = sum - left;
    return (left - (sum - taken)) + (right - taken);
  }

  private @Nullable PowerSums overflowOrNull(int group) {
    return group < overflow.length ? overflow[group] : null;
  }

  public PowerSums overflow(int group) {
    if (group >= overflow.length) {
      overflow = Arrays.copyOf(overflow, infinities.length);
    }
    PowerSums moments = overflow[group];
    if (moments == null) {
      moments = new PowerSums(set);
      overflow[group] = moments;
      overflowCount++;
    }
    return moments;
  }
}
