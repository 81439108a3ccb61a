package dev.plimsoll.internal.store.codec;

import dev.plimsoll.kernels.Kernels;
import dev.plimsoll.kernels.LaneFormat;
import dev.plimsoll.kernels.LaneOrder;
import java.util.Objects;

/**
 * Floats without the bits that they share: the trailing zeros, and by a frame of reference on their
 * magnitudes, most of the exponent. Unlike ALP-RD's dictionary of front bits, this keeps their
 * order, so filters and deltas work on the integers. NaNs and outliers are patched.
 */
final class TrimmedStream extends MappedStream {
  private final int droppedBits;
  private final long leastMagnitude;

  TrimmedStream(BlockInput in, int count, LaneOrder order) {
    super(in, count, order);
    droppedBits = Objects.checkIndex(in.readByte(), Long.SIZE);
    leastMagnitude = in.readSigned();
    BlockInput.require(order == LaneOrder.FLOAT);
  }

  /** Returns false, and writes nothing, if every value would be an exception. */
  static boolean tryWrite(long[] values, LaneFormat format, StreamWriter writer) {
    long used = 1L << 52;
    for (long value : values) {
      used |= value;
    }
    int droppedBits = Long.numberOfTrailingZeros(used);
    long[] integers = new long[values.length];
    for (int i = 0; i < values.length; i++) {
      integers[i] = (values[i] & Long.MAX_VALUE) >>> droppedBits;
    }
    Frame frame = Frame.withoutOutliers(integers, Byte.SIZE * format.bytes());
    // The room that the width leaves goes below the greatest value, where floats thin out slowly.
    long greatest = 0;
    long span = frame.greatest() - frame.least();
    long infinity = LaneOrder.INFINITY >>> droppedBits;
    long limit = frame.greatest() > infinity - span / 8 ? infinity : frame.greatest() + span / 8;
    for (long magnitude : integers) {
      if (magnitude > greatest && magnitude <= limit) {
        greatest = magnitude;
      }
    }
    Frame kept = new Frame(Math.max(0, greatest - span), greatest);
    long[] failed = kept.outside(integers);
    for (int i = 0; i < values.length; i++) {
      integers[i] = integers[i] - kept.least() ^ values[i] >> 63;
    }
    return PatchedStream.tryWrite(
        values,
        format,
        integers,
        failed,
        writer,
        () -> {
          writeIntegers(Codec.TRIMMED, integers, writer);
          writer.out.putByte(droppedBits);
          writer.out.putSigned(kept.least());
          writer.charge(values.length);
        });
  }

  @Override
  public long map(long integer) {
    long sign = integer >> 63;
    return ((integer ^ sign) + leastMagnitude) << droppedBits | sign << 63;
  }

  @Override
  void mapAll(long[] longs, int from, int to, Kernels kernels) {
    for (int i = from; i < to; i++) {
      longs[i] = map(longs[i]);
    }
  }

  @Override
  public String describe() {
    return describe(Codec.TRIMMED, integers);
  }
}
