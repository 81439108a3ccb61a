package dev.plimsoll.internal.store.codec;

import dev.plimsoll.kernels.Kernels;
import dev.plimsoll.kernels.LaneOrder;
import dev.plimsoll.kernels.Masks;
import java.util.Arrays;

/** An inclusive range of integers. */
public record Frame(long least, long greatest) {
  private static final int SAMPLE = 128;

  /** What an exception's position costs, in bits. */
  private static final int POSITION_BITS = 8;

  /** Returns the range of one or more values. */
  public static Frame of(long[] values, int from, int to) {
    long least = values[from];
    long greatest = least;
    // In pairs, which halves the chain of steps that wait for each other.
    for (int i = from + ((to - from) & 1); i < to; i += 2) {
      least = Math.min(least, Math.min(values[i], values[i + 1]));
      greatest = Math.max(greatest, Math.max(values[i], values[i + 1]));
    }
    return new Frame(least, greatest);
  }

  /**
   * Returns the bits of the least and the greatest float. NaNs lie beyond the infinity of their
   * sign.
   */
  public static Frame ofFloats(long[] values, int from, int to) {
    long least = Long.MAX_VALUE;
    long greatest = Long.MIN_VALUE;
    for (int i = from; i < to; i++) {
      long key = sortKey(values[i]);
      if (key < least || key > greatest) {
        least = Math.min(least, key);
        greatest = Math.max(greatest, key);
      }
    }
    return new Frame(sortKey(least), sortKey(greatest));
  }

  /** Orders as floats do, keeps every bit, and is its own inverse. */
  public static long sortKey(long bits) {
    return bits ^ (bits >> 63 >>> 1);
  }

  /** Returns the bits that a value takes as an offset from the least. */
  int width() {
    return Long.SIZE - Long.numberOfLeadingZeros(greatest - least);
  }

  /** Returns the mask of the values that lie outside. */
  long[] outside(long[] values) {
    long[] mask = new long[Masks.words(values.length)];
    Kernels.best().inRange(LaneOrder.SIGNED, values, least, greatest, values.length, mask);
    return Masks.not(mask, values.length, mask);
  }

  /** Returns values at even distances, with a jitter so that a period does not hide any. */
  static long[] spread(long[] values, int count) {
    if (values.length <= count) {
      return values.clone();
    }
    int stride = values.length / count;
    long[] picked = new long[count];
    for (int i = 0; i < count; i++) {
      picked[i] = values[i * stride + (int) ((LaneOrder.mix(i) >>> 33) % stride)];
    }
    return picked;
  }

  /**
   * Returns the frame that packs some values smallest, if those outside it are kept apart at {@code
   * exceptionBits} each. It is judged on a sample, and then widened to all that its width allows.
   */
  static Frame withoutOutliers(long[] values, int exceptionBits) {
    long[] sorted = spread(values, SAMPLE);
    Arrays.sort(sorted);
    int count = sorted.length;
    Frame best = new Frame(sorted[0], sorted[count - 1]);
    long bestBits = (long) count * best.width();
    for (int outside = 1; outside < count; outside += 1 + outside / 2) {
      for (int first = 0; first <= outside; first++) {
        Frame frame = new Frame(sorted[first], sorted[first + count - outside - 1]);
        long bits = (long) count * frame.width() + (long) outside * (exceptionBits + POSITION_BITS);
        if (bits < bestBits) {
          best = frame;
          bestBits = bits;
        }
      }
    }
    return best.widened();
  }

  private Frame widened() {
    long slack = width() >= Long.SIZE - 1 ? 0 : (1L << width()) - 1 - (greatest - least);
    long from = least - slack / 2;
    long to = greatest + (slack - slack / 2);
    return from <= least && to >= greatest ? new Frame(from, to) : this;
  }
}
