package dev.plimsoll.internal.store.codec;

import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.kernels.Kernels;
import dev.plimsoll.kernels.LaneFormat;
import dev.plimsoll.kernels.LaneOrder;
import dev.plimsoll.kernels.Masks;
import dev.plimsoll.kernels.internal.DecimalUnit;
import java.util.List;
import java.util.Objects;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Floats that were decimals, as integers times a unit such as 0.01: ALP (Afroozeh, Kuffó and Boncz,
 * SIGMOD 2024). Values that do not come back bit for bit are patched.
 *
 * <p>The paper multiplies by two powers of ten, and searches for the pair that fails least. Here
 * the unit has twice a DOUBLE's digits and is applied by a fused multiply-add. That costs the same,
 * gives the correctly rounded decimal, and lets the unit take in a common divisor, as in 0.25.
 */
public final class AlpStream extends MappedStream {
  private static final int SAMPLE = 64;
  private static final int MAX_DIGITS = 22;
  private static final long MAX_INTEGER = 1L << 51;

  private final DecimalUnit unit;

  AlpStream(BlockInput in, int count, LaneOrder order) {
    super(in, count, order);
    unit =
        new DecimalUnit(
            Double.longBitsToDouble(in.readLong()),
            Double.longBitsToDouble(in.readLong()),
            Objects.checkIndex(in.readByte(), 52));
    BlockInput.require(
        order == LaneOrder.FLOAT
            && unit.high() > 0
            && least >= -MAX_INTEGER
            && greatest <= MAX_INTEGER);
  }

  /** Returns how many low bits of a DOUBLE every value of a float format leaves zero. */
  static int unusedBits(LaneFormat format) {
    return format == LaneFormat.FLOAT64 ? 0 : format == LaneFormat.FLOAT32 ? 29 : 42;
  }

  /** Returns the unit under which a sample is smallest, or null if none shrinks it. */
  private static @Nullable DecimalUnit chooseUnit(long[] values, LaneFormat format) {
    long[] sample = Frame.spread(values, SAMPLE);
    int plainBits = Byte.SIZE * format.bytes();
    // A DOUBLE column often holds decimals that once passed through a FLOAT.
    boolean wereFloats =
        format == LaneFormat.FLOAT64 && LongStream.of(sample).allMatch(LaneFormat.FLOAT32::holds);
    DecimalUnit best = null;
    long bestBits = (long) sample.length * plainBits;
    for (LaneFormat rounding : wereFloats ? List.of(format, LaneFormat.FLOAT32) : List.of(format)) {
      double power = 1;
      for (int digits = 0; digits <= MAX_DIGITS; digits++, power *= 10) {
        long[] integers = new long[sample.length];
        long[] failed = encode(DecimalUnit.of(1, power, unusedBits(rounding)), sample, integers);
        int failures = Masks.count(failed, sample.length);
        if (failures == sample.length) {
          continue;
        }
        PatchedStream.fillGaps(integers, failed);
        int width = Frame.of(integers, 0, integers.length).width();
        long bits = (long) sample.length * width + (long) failures * plainBits;
        if (bits < bestBits) {
          bestBits = bits;
          best = DecimalUnit.of(commonDivisor(integers), power, unusedBits(rounding));
        }
        if (failures == 0 || (long) sample.length * width >= bestBits) {
          break;
        }
      }
    }
    return best;
  }

  /** Writes each value's integer, and returns the mask of those that have none. */
  private static long[] encode(DecimalUnit unit, long[] values, long[] integers) {
    long[] failed = new long[Masks.words(values.length)];
    double inverse = 1 / unit.high();
    for (int i = 0; i < values.length; i++) {
      long integer = (long) Math.rint(Double.longBitsToDouble(values[i]) * inverse);
      integers[i] = integer;
      if (unit.times(integer) != values[i] || integer > MAX_INTEGER || integer < -MAX_INTEGER) {
        Masks.set(failed, i);
      }
    }
    return failed;
  }

  private static long commonDivisor(long[] integers) {
    long divisor = 0;
    for (long integer : integers) {
      divisor = ScaledStream.gcd(Math.abs(integer), divisor);
    }
    return Math.max(1, divisor);
  }

  /** Returns false, and writes nothing, if the values are not decimals. */
  static boolean tryWrite(long[] values, LaneFormat format, StreamWriter writer) {
    DecimalUnit unit = chooseUnit(values, format);
    if (unit == null) {
      return false;
    }
    long[] integers = new long[values.length];
    return PatchedStream.tryWrite(
        values,
        format,
        integers,
        encode(unit, values, integers),
        writer,
        () -> {
          writeIntegers(Codec.ALP, integers, writer);
          writer.out.put(LaneFormat.INT64, Double.doubleToRawLongBits(unit.high()));
          writer.out.put(LaneFormat.INT64, Double.doubleToRawLongBits(unit.low()));
          writer.out.putByte(unit.droppedBits());
        });
  }

  /** Returns what is equal for streams that give their integers the same values. */
  public Object unit() {
    return unit;
  }

  @Override
  public long map(long integer) {
    return unit.times(integer);
  }

  @Override
  void mapAll(long[] longs, int from, int to, Kernels kernels) {
    kernels.scaleIntegers(longs, from, to, unit.high(), unit.low(), unit.droppedBits());
  }

  @Override
  public void decode(int from, int length, long[] out, int at, Workspace workspace) {
    if (integers instanceof PackedStream packed && unit.droppedBits() == 0) {
      packed.decode(from, length, unit, out, at, workspace);
    } else {
      super.decode(from, length, out, at, workspace);
    }
  }

  @Override
  public String describe() {
    return describe(Codec.ALP, integers);
  }
}
