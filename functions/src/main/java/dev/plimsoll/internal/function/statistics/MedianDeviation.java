package dev.plimsoll.internal.function.statistics;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Interval;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.function.RowLoops;
import dev.plimsoll.internal.function.aggregate.GroupValues;
import dev.plimsoll.internal.function.aggregate.QuickSelect;
import dev.plimsoll.internal.function.aggregate.SortedFrame;
import dev.plimsoll.kernels.LaneOrder;

/** The median of the distances from the median, of floats or of times. */
final class MedianDeviation extends GroupValues {
  private final DataType input;

  MedianDeviation(DataType input) {
    this.input = input;
  }

  @Override
  public Vector finish(int firstGroup, int count, Workspace workspace) {
    seal();
    VectorBuilder out =
        new VectorBuilder(input.isFloat() ? DataType.DOUBLE : DataType.INTERVAL, count);
    LaneOrder order = input.order();
    for (int group = firstGroup; group < firstGroup + count; group++) {
      long[] ranks = copyOf(group);
      if (ranks.length == 0) {
        out.appendNull();
        continue;
      }
      for (int i = 0; i < ranks.length; i++) {
        ranks[i] = order.rank(ranks[i]);
      }
      long median = median(ranks);
      for (int i = 0; i < ranks.length; i++) {
        ranks[i] = distance(ranks[i], median);
      }
      append(median(ranks), out);
    }
    return out.build();
  }

  private long median(long[] ranks) {
    QuickSelect selection = new QuickSelect(ranks, ranks.length);
    long low = selection.select((ranks.length - 1) / 2);
    return midpoint(low, ranks.length % 2 == 0 ? selection.select(ranks.length / 2) : low);
  }

  private static double real(long rank) {
    return RowLoops.real(LaneOrder.FLOAT.laneOfRank(rank));
  }

  private static long rank(double value) {
    return LaneOrder.FLOAT.rank(RowLoops.raw(value));
  }

  /** Takes two ranks in order, and returns one. */
  private long midpoint(long low, long high) {
    if (!input.isFloat()) {
      return high - ((high - low) >>> 1);
    }
    double sum = real(low) + real(high);
    return rank(Double.isFinite(sum) ? sum / 2 : real(low) / 2 + real(high) / 2);
  }

  /** A distance of times may need all 64 bits, so it is ranked with its top bit flipped. */
  private long distance(long rank, long median) {
    return input.isFloat()
        ? rank(Math.abs(real(rank) - real(median)))
        : (Math.max(rank, median) - Math.min(rank, median)) ^ Long.MIN_VALUE;
  }

  private void append(long distance, VectorBuilder out) {
    if (input.isFloat()) {
      out.appendRaw(RowLoops.raw(real(distance)));
      return;
    }
    long units = distance ^ Long.MIN_VALUE;
    long nanosPerUnit = 1_000_000_000L / input.unitsPerSecond();
    long unitsPerDay = Interval.NANOS_PER_DAY / nanosPerUnit;
    out.appendWide(
        new Interval(
                0,
                (int) Long.divideUnsigned(units, unitsPerDay),
                Long.remainderUnsigned(units, unitsPerDay) * nanosPerUnit)
            .pack());
  }

  @Override
  public Sliding sliding() {
    return new Frame();
  }

  /** The half of the values that is nearest to the median is a run in their order. */
  private final class Frame extends SortedFrame {
    /** Where that run starts. Mostly it moves little from one frame to the next. */
    private int first;

    private long median;

    Frame() {
      super(input);
    }

    @Override
    protected void append(int count, VectorBuilder out) {
      int half = (count + 1) / 2;
      median = midpoint(rankAt(half - 1), rankAt(count / 2));
      if (input.isFloat() && !Double.isFinite(real(median))) {
        out.appendDouble(Double.NaN);
        return;
      }
      first = findRun(half, count - half);
      long low = Math.max(distanceAt(first), distanceAt(first + half - 1));
      long next =
          Math.min(
              first > 0 ? distanceAt(first - 1) : Long.MAX_VALUE,
              first + half < count ? distanceAt(first + half) : Long.MAX_VALUE);
      MedianDeviation.this.append(midpoint(low, count % 2 == 0 ? next : low), out);
    }

    /** Gallops from the last start to the first from which a step up brings nothing nearer. */
    private int findRun(int length, int last) {
      int low = Math.min(first, last);
      int high = low;
      for (int step = 1; low > 0 && !gainsByStep(low - 1, length); step *= 2) {
        high = low - 1;
        low = Math.max(0, low - step);
      }
      for (int step = 1; high < last && gainsByStep(high, length); step *= 2) {
        low = high + 1;
        high = Math.min(last, high + step);
      }
      while (low < high) {
        int middle = (low + high) >>> 1;
        if (gainsByStep(middle, length)) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      return low;
    }

    private boolean gainsByStep(int start, int length) {
      return distanceAt(start + length) < distanceAt(start);
    }

    private long distanceAt(int index) {
      return distance(rankAt(index), median);
    }
  }
}
