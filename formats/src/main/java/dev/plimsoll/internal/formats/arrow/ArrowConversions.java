package dev.plimsoll.internal.formats.arrow;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Int128;
import dev.plimsoll.internal.columnar.Interval;
import dev.plimsoll.internal.columnar.LaneVector;
import dev.plimsoll.internal.columnar.Layout;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.WideVector;
import dev.plimsoll.kernels.LaneFormat;
import dev.plimsoll.kernels.Masks;

/**
 * Reads the Arrow types whose unit or width differs from a vector's. A value that would change is
 * an error.
 */
final class ArrowConversions {
  private static final long MILLIS_PER_DAY = 86_400_000;

  private ArrowConversions() {}

  static Vector times(ArrowDecoder run) {
    long[] lanes = run.lanes();
    long[] rows = run.rows();
    if (run.type.kind() == ArrowType.Kind.DATE_MILLIS) {
      for (int row = 0; row < run.count; row++) {
        long days = lanes[row] / MILLIS_PER_DAY;
        if ((int) days * MILLIS_PER_DAY != lanes[row] && Masks.get(rows, row)) {
          throw misfit("Date64", lanes[row], run);
        }
        lanes[row] = days;
      }
    } else {
      long factor = run.type.parameter();
      long limit = Long.MAX_VALUE / factor;
      for (int row = 0; row < run.count; row++) {
        if ((lanes[row] > limit || lanes[row] < -limit) && Masks.get(rows, row)) {
          throw misfit(run.type.type().isTimestamp() ? "Timestamp" : "Time", lanes[row], run);
        }
        lanes[row] *= factor;
      }
    }
    return new LaneVector(run.type.type(), run.count, run.presence, lanes);
  }

  static Vector decimals(ArrowDecoder run) {
    int count = run.count;
    int stride = (int) run.type.parameter() / Long.BYTES;
    long[] words = words(run, stride);
    DataType type = run.type.type();
    int kept = type.layout() == Layout.LANE ? 1 : 2;
    for (int word = kept; word < stride; word++) {
      long differences = 0;
      for (int row = 0; row < count; row++) {
        differences |= words[row * stride + word] ^ (words[row * stride + kept - 1] >> 63);
      }
      if (differences != 0) {
        long[] rows = run.rows();
        for (int row = Masks.next(rows, 0, count);
            row >= 0;
            row = Masks.next(rows, row + 1, count)) {
          ArrowProblem.require(
              words[row * stride + word] == words[row * stride + kept - 1] >> 63,
              "a decimal has more digits than its type");
        }
      }
    }
    long[] low = every(words, stride, 0, run);
    return kept == 1
        ? new LaneVector(type, count, run.presence, low)
        : new WideVector(type, count, run.presence, every(words, stride, 1, run), low);
  }

  static Vector intervals(ArrowDecoder run) {
    ArrowType.Kind kind = run.type.kind();
    long[] stored = kind == ArrowType.Kind.MONTHS_DAYS_NANOS ? words(run, 2) : run.lanes();
    long[] high = run.workspace.longs(run.count);
    long[] low = run.workspace.longs(run.count);
    long[] rows = run.rows();
    for (int row = Masks.next(rows, 0, run.count);
        row >= 0;
        row = Masks.next(rows, row + 1, run.count)) {
      Interval interval =
          switch (kind) {
            case MONTHS -> new Interval((int) stored[row], 0, 0);
            case DAYS_MILLIS -> new Interval(0, (int) stored[row], (stored[row] >> 32) * 1_000_000);
            case DURATION -> duration(stored[row], run);
            default ->
                new Interval(
                    (int) stored[2 * row], (int) (stored[2 * row] >> 32), stored[2 * row + 1]);
          };
      Int128 bits = interval.pack();
      high[row] = bits.high();
      low[row] = bits.low();
    }
    return new WideVector(DataType.INTERVAL, run.count, run.presence, high, low);
  }

  private static Interval duration(long units, ArrowDecoder run) {
    long nanosPerUnit = run.type.parameter();
    if (Int128.product(units, nanosPerUnit).fitsLong()) {
      return new Interval(0, 0, units * nanosPerUnit);
    }
    long unitsPerDay = Interval.NANOS_PER_DAY / nanosPerUnit;
    long days = units / unitsPerDay;
    if (days != (int) days) {
      throw misfit("Duration", units, run);
    }
    return new Interval(0, (int) days, units % unitsPerDay * nanosPerUnit);
  }

  private static long[] words(ArrowDecoder run, int stride) {
    int size = ArrowDecoder.checkedSize((long) run.count * stride);
    long[] words = run.workspace.longs(size);
    LaneFormat.INT64.widen(run.buffer(1), run.from * stride * Long.BYTES, words, 0, size);
    return words;
  }

  private static long[] every(long[] words, int stride, int first, ArrowDecoder run) {
    long[] lanes = run.workspace.longs(run.count);
    for (int row = 0; row < run.count; row++) {
      lanes[row] = words[row * stride + first];
    }
    return lanes;
  }

  private static ArrowProblem misfit(String arrowType, long value, ArrowDecoder run) {
    return new ArrowProblem(
        ErrorCode.OUT_OF_RANGE,
        "the Arrow type "
            + arrowType
            + " is read as "
            + run.type.type()
            + ", which cannot hold the value "
            + value);
  }
}
