package dev.plimsoll.internal.exec.window;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Int128;
import dev.plimsoll.internal.columnar.Interval;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.WideVector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.exec.rows.RankSelectBitmap;
import dev.plimsoll.internal.exec.sort.EqualRuns;
import dev.plimsoll.internal.function.DecimalMath;
import dev.plimsoll.internal.function.Integers;
import dev.plimsoll.internal.function.RowLoops;
import dev.plimsoll.internal.plan.WindowCall;
import dev.plimsoll.internal.text.CivilDate;
import dev.plimsoll.kernels.Masks;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/**
 * Replaces each NULL by the value on the line through its two neighbours, or at the ends of a
 * partition through the nearest two values. It computes as DuckDB does.
 */
final class Fill implements WindowFunction {
  /** A DOUBLE holds the integers below this, and their differences. */
  private static final long EXACT = 1L << 52;

  private final DataType type;
  private final EqualRuns partitions;
  private final @Nullable CallOrder order;
  private final Vector input;

  /** The values and their keys, by place. */
  private final Vector values;

  private final Vector keys;

  /** The places whose value and key are finite. */
  private final RankSelectBitmap anchors;

  Fill(WindowCall call, WindowRows rows) {
    type = call.output().type();
    partitions = rows.partitions();
    order = call.order().isEmpty() ? null : new CallOrder(call, rows);
    input = rows.whole(call.arguments().getFirst());
    Vector key = rows.whole((order == null ? rows.order() : call.order()).getFirst().column());
    values = order == null ? input : order.sorted(input);
    keys = order == null ? key : order.sorted(key);
    long[] mask = new long[Masks.words(rows.size())];
    for (int place = 0; place < rows.size(); place++) {
      mask[place >>> 6] |= (isFinite(values, place) && isFinite(keys, place) ? 1L : 0L) << place;
    }
    anchors = new RankSelectBitmap(mask, rows.size(), rows.workers());
  }

  static boolean isFinite(Vector vector, int row) {
    if (vector.isNull(row)) {
      return false;
    }
    return !(vector instanceof FixedWidthVector flat)
        || (flat.type().isFloat()
            ? Double.isFinite(flat.getDouble(row))
            : !flat.type().isMoment() || !CivilDate.isInfinite(flat.type(), flat.longs()[row]));
  }

  @Override
  public Vector evaluate(int from, int count, Workspace workspace) {
    Vector given = Vectors.slice(input, from, count, workspace);
    long[] known = given.presence();
    if (known == null) {
      return given;
    }
    long[] low = workspace.longs(count);
    long[] high = workspace.longs(count);
    System.arraycopy(DecimalMath.low(given), 0, low, 0, count);
    if (given instanceof WideVector wide) {
      System.arraycopy(wide.high(), 0, high, 0, count);
    }
    long[] gaps = Masks.not(known, count, workspace.mask(count));
    long[] presence = Masks.not(gaps, count, workspace.mask(count));
    for (int i = Masks.next(gaps, 0, count); i >= 0; i = Masks.next(gaps, i + 1, count)) {
      if (fill(from + i, i, high, low)) {
        Masks.set(presence, i);
      }
    }
    return given instanceof WideVector
        ? new WideVector(type, count, presence, high, low)
        : new FixedWidthVector(type, count, presence, low);
  }

  /** Writes a row's value at an index, and returns whether it has one. */
  private boolean fill(int row, int index, long[] high, long[] low) {
    int place = order == null ? row : order.place(row);
    int run = partitions.runOf(row);
    int first = anchors.rank(partitions.start(run));
    int last = anchors.rank(partitions.end(run)) - 1;
    if (last < first || !isFinite(keys, place)) {
      return false;
    }
    int left = Math.max(first, Math.min(anchors.rank(place), last) - 1);
    int before = anchors.member(left);
    int after = anchors.member(Math.min(left + 1, last));
    double span = distance(before, after);
    double share = span == 0 ? 0 : distance(before, place) / span;
    if (type.isFloat()) {
      low[index] = onLine((FixedWidthVector) values, before, after, share);
      return true;
    }
    Int128 value =
        Double.isFinite(share) ? onLine(units(values, before), units(values, after), share) : null;
    if (value == null || !fits(value)) {
      return false;
    }
    high[index] = value.high();
    low[index] = value.low();
    return true;
  }

  private double distance(int from, int to) {
    if (keys.type().isFloat()) {
      // Halves cannot overflow, and have the same ratio unless they underflow.
      FixedWidthVector floats = (FixedWidthVector) keys;
      return floats.getDouble(to) / 2 - floats.getDouble(from) / 2;
    }
    Int128 difference = units(keys, to).plus(DecimalMath.negate(units(keys, from)));
    return keys instanceof FixedWidthVector && difference.fitsLong()
        ? (double) difference.low()
        : units(keys, to).toBigInteger().subtract(units(keys, from).toBigInteger()).doubleValue();
  }

  private long onLine(FixedWidthVector floats, int before, int after, double share) {
    if (share == 0 || share == 1) {
      return floats.longs()[share == 0 ? before : after];
    }
    double from = floats.getDouble(before);
    double to = floats.getDouble(after);
    double value = from * (1 - share) + to * share;
    return RowLoops.raw(type.id() == TypeId.FLOAT ? (double) (float) value : value);
  }

  /**
   * Between the two it truncates, and beyond them it rounds the step from the smaller. Null means
   * too large.
   */
  private static @Nullable Int128 onLine(Int128 from, Int128 to, double share) {
    boolean between = share >= 0 && share <= 1;
    if (!between && from.compareTo(to) > 0) {
      return onLine(to, from, 1 - share);
    }
    double step = (double) (to.low() - from.low()) * share;
    if (isSmall(from) && isSmall(to) && Math.abs(step) < EXACT) {
      return Int128.of(
          between ? (long) ((double) from.low() + step) : from.low() + (long) Math.rint(step));
    }
    BigDecimal start = new BigDecimal(from.toBigInteger());
    BigDecimal exact =
        new BigDecimal(to.toBigInteger()).subtract(start).multiply(new BigDecimal(share));
    BigInteger value =
        start.add(between ? exact : exact.setScale(0, RoundingMode.HALF_EVEN)).toBigInteger();
    return value.bitLength() < 2 * Long.SIZE ? Int128.of(value) : null;
  }

  private static boolean isSmall(Int128 value) {
    return value.fitsLong() && value.low() > -EXACT && value.low() < EXACT;
  }

  private boolean fits(Int128 value) {
    if (type.id() == TypeId.DECIMAL) {
      return DecimalMath.fits(value, type.precision());
    }
    if (type.isInteger()) {
      return Integers.fits(value, type);
    }
    long limit = type.isMoment() ? CivilDate.infinity(type) - 1 : Interval.NANOS_PER_DAY;
    return value.fitsLong()
        && value.low() <= limit
        && value.low() >= (type.isMoment() ? -limit : 0);
  }

  private static Int128 units(Vector vector, int row) {
    return vector.type().id() == TypeId.UBIGINT
        ? new Int128(0, ((FixedWidthVector) vector).longs()[row])
        : DecimalMath.unscaled(vector, row);
  }
}
