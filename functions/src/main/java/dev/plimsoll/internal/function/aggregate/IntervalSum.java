package dev.plimsoll.internal.function.aggregate;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Interval;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.WideVector;
import dev.plimsoll.internal.columnar.Workspace;
import java.math.BigInteger;
import java.util.Arrays;

/**
 * The sum or mean of intervals. In a mean, what is left of the months goes to the days, and so on
 * down.
 */
final class IntervalSum extends ArrayAccumulator {

  private final boolean mean;
  private final IntegerSum[] parts = new IntegerSum[3];

  IntervalSum(boolean mean) {
    this.mean = mean;
    Arrays.setAll(parts, _ -> new IntegerSum(DataType.BIGINT, DataType.BIGINT));
  }

  @Override
  protected void grow(int from, int to) {
    for (IntegerSum part : parts) {
      part.ensureGroups(to);
    }
  }

  @Override
  public void add(int[] groups, Vector[] arguments, int size, long[] rows, Workspace workspace) {
    WideVector intervals = (WideVector) arguments[0];
    long[][] fields = {workspace.longs(size), workspace.longs(size), intervals.low()};
    for (int row = 0; row < size; row++) {
      Interval interval = Interval.unpack(intervals.get(row));
      fields[0][row] = interval.months();
      fields[1][row] = interval.days();
    }
    for (int part = 0; part < parts.length; part++) {
      Vector[] field = {
        new FixedWidthVector(DataType.BIGINT, size, intervals.presence(), fields[part])
      };
      parts[part].add(groups, field, size, rows, workspace);
    }
  }

  @Override
  public void merge(Accumulator other, int[] from, int[] into, int count) {
    for (int part = 0; part < parts.length; part++) {
      parts[part].merge(((IntervalSum) other).parts[part], from, into, count);
    }
  }

  @Override
  public Vector finish(int firstGroup, int count, Workspace workspace) {
    VectorBuilder out = new VectorBuilder(DataType.INTERVAL, count);
    for (int group = firstGroup; group < firstGroup + count; group++) {
      if (parts[0].count(group) == 0) {
        out.appendNull();
      } else {
        out.appendWide(result(group).pack());
      }
    }
    return out.build();
  }

  private Interval result(int group) {
    BigInteger rows = BigInteger.valueOf(mean ? parts[0].count(group) : 1);
    BigInteger[] months = parts[0].sum(group).divideAndRemainder(rows);
    BigInteger[] days =
        carried(months[1], Interval.DAYS_PER_MONTH, parts[1].sum(group)).divideAndRemainder(rows);
    BigInteger nanos = carried(days[1], Interval.NANOS_PER_DAY, parts[2].sum(group)).divide(rows);
    if (months[0].bitLength() > 31 || days[0].bitLength() > 31 || nanos.bitLength() > 63) {
      throw new PlimsollException(
          ErrorCode.OUT_OF_RANGE,
          "The " + (mean ? "mean" : "sum") + " of the intervals does not fit INTERVAL");
    }
    return new Interval(months[0].intValue(), days[0].intValue(), nanos.longValue());
  }

  private static BigInteger carried(BigInteger larger, long factor, BigInteger smaller) {
    return larger.multiply(BigInteger.valueOf(factor)).add(smaller);
  }

  @Override
  public long retainedBytes() {
    return parts.length * parts[0].retainedBytes();
  }
}
