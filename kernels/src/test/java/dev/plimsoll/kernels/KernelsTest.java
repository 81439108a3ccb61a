package dev.plimsoll.kernels;

import static dev.plimsoll.kernels.Fixtures.BACK_ENDS;
import static dev.plimsoll.kernels.Fixtures.LENGTHS;
import static dev.plimsoll.kernels.Fixtures.maskOf;
import static dev.plimsoll.kernels.Fixtures.place;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.plimsoll.kernels.internal.backend.InPlaceKernels;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/**
 * Every back end, vector width, format and awkward length, against a reference that never compares
 * floats.
 */
class KernelsTest {
  private final SplittableRandom random = new SplittableRandom(2);

  private record Sample(long[] stored, long[] lanes, BigInteger[] places) {}

  private Sample sample(LaneFormat format, int rows) {
    long[] stored =
        LongStream.generate(() -> Fixtures.stored(format, random)).limit(rows).toArray();
    return new Sample(
        stored,
        Arrays.stream(stored).map(format::widen).toArray(),
        Arrays.stream(stored).mapToObj(bits -> place(format, bits)).toArray(BigInteger[]::new));
  }

  private void check(
      String what, int rows, IntPredicate expected, BiConsumer<Kernels, long[]> kernel) {
    long[] mask = maskOf(rows, expected);
    for (Kernels kernels : BACK_ENDS) {
      long[] out = random.longs(mask.length).toArray();
      kernel.accept(kernels, out);
      assertArrayEquals(mask, out, () -> what + " on " + rows + " rows, " + kernels.name());
    }
  }

  @Test
  void predicatesFollowTheOneOrder() {
    for (LaneFormat format : LaneFormat.values()) {
      LaneOrder order = format.order();
      for (int rows : LENGTHS) {
        Sample x = sample(format, rows);
        Sample y = sample(format, rows);
        Sample constants = sample(format, 40);
        for (Comparison op : Comparison.values()) {
          check(
              format + " " + op,
              rows,
              row -> op.holds(x.places[row].compareTo(y.places[row])),
              (kernels, out) -> kernels.compare(order, op, x.lanes, y.lanes, rows, out));
          for (int i : random.ints(3, 0, 39).toArray()) {
            check(
                format + " " + op + " " + constants.stored[i],
                rows,
                row -> op.holds(x.places[row].compareTo(constants.places[i])),
                (kernels, out) ->
                    kernels.compare(order, op, x.lanes, constants.lanes[i], rows, out));
          }
        }
        checkInPlace(format, x, y, constants);
        for (int i : random.ints(4, 0, 39).toArray()) {
          check(
              format + " BETWEEN",
              rows,
              row ->
                  x.places[row].compareTo(constants.places[i]) >= 0
                      && x.places[row].compareTo(constants.places[i + 1]) <= 0,
              (kernels, out) ->
                  kernels.between(
                      order, x.lanes, constants.lanes[i], constants.lanes[i + 1], rows, out));
        }
        for (int count : new int[] {0, 1, 3, 40}) {
          check(
              format + " IN",
              rows,
              row -> Arrays.asList(constants.places).subList(0, count).contains(x.places[row]),
              (kernels, out) ->
                  kernels.in(order, x.lanes, Arrays.copyOf(constants.lanes, count), rows, out));
        }
      }
    }
  }

  /** A back end may decline to work in place, but each SIMD one must take the commonest case. */
  private void checkInPlace(LaneFormat format, Sample x, Sample y, Sample constants) {
    int rows = x.lanes.length;
    MemorySegment left = stored(format, x);
    LaneOrder order = format.order();
    for (Comparison op : Comparison.values()) {
      check(
          format + " in place " + op,
          rows,
          row -> op.holds(x.places[row].compareTo(y.places[row])),
          (kernels, out) -> {
            if (!kernels.tryCompare(format, op, left, stored(format, y), rows, out)) {
              assertFalse(
                  kernels.name().startsWith("SIMD")
                      && format == LaneFormat.FLOAT64
                      && op == Comparison.LESS
                      && rows == 64);
              kernels.compare(order, op, x.lanes, y.lanes, rows, out);
            }
          });
    }
    for (int i = 0; i < 39; i++) {
      BigInteger from = i % 3 == 0 ? null : constants.places[i];
      BigInteger to = i % 3 == 1 ? null : constants.places[i + 1];
      long low = from == null ? Long.MIN_VALUE : order.key(constants.lanes[i]);
      long high = to == null ? Long.MAX_VALUE : order.key(constants.lanes[i + 1]);
      check(
          format + " in place from " + from + " to " + to,
          rows,
          row ->
              (from == null || x.places[row].compareTo(from) >= 0)
                  && (to == null || x.places[row].compareTo(to) <= 0),
          (kernels, out) -> {
            if (!kernels.tryInRange(format, left, low, high, rows, out)) {
              kernels.inRange(order, x.lanes, low, high, rows, out);
            }
          });
    }
  }

  private static MemorySegment stored(LaneFormat format, Sample sample) {
    byte[] bytes = new byte[sample.lanes.length * format.bytes()];
    format.narrow(sample.lanes, 0, bytes, 0, sample.lanes.length);
    return MemorySegment.ofArray(bytes);
  }

  @Test
  void extremesRankNegativeZeroFirstAndNaNLast() {
    for (LaneFormat format : LaneFormat.values()) {
      for (int rows : LENGTHS) {
        Sample x = sample(format, rows + 1);
        long[] mask = Fixtures.mask(rows, random);
        // Hiding one sign, and the NaNs, makes the zeros the extreme.
        int hidden = random.nextInt(-1, 3);
        IntStream.range(0, rows)
            .filter(row -> x.places[row].signum() == hidden)
            .forEach(row -> Masks.clear(mask, row));
        long[] ranked =
            IntStream.rangeClosed(0, rows)
                .filter(row -> row == rows || Masks.get(mask, row))
                .boxed()
                .sorted(
                    Comparator.<Integer, BigInteger>comparing(row -> x.places[row])
                        .thenComparingLong(row -> x.lanes[row]))
                .mapToLong(
                    row ->
                        Fixtures.isNaN(format, x.stored[row]) ? 0x7ff8000000000000L : x.lanes[row])
                .toArray();
        for (Kernels kernels : BACK_ENDS) {
          assertEquals(ranked[0], kernels.min(format.order(), x.lanes[rows], x.lanes, mask, rows));
          assertEquals(
              ranked[ranked.length - 1],
              kernels.max(format.order(), x.lanes[rows], x.lanes, mask, rows));
        }
      }
    }
  }

  @Test
  void floatArithmeticIsJavasWithOneNaN() {
    for (LaneFormat format : List.of(LaneFormat.FLOAT32, LaneFormat.FLOAT64)) {
      for (int rows : LENGTHS) {
        long[] x = sample(format, rows).lanes;
        long[] y = sample(format, rows).lanes;
        for (Arithmetic op : Arithmetic.values()) {
          long[] expected = new long[rows];
          Arrays.setAll(
              expected,
              row ->
                  Double.doubleToLongBits(
                      java(
                          op,
                          format,
                          Double.longBitsToDouble(x[row]),
                          Double.longBitsToDouble(y[row]))));
          for (Kernels kernels : BACK_ENDS) {
            long[] out = x.clone();
            kernels.floatArithmetic(op, format, out, y, rows, out);
            assertArrayEquals(expected, out, op + " " + kernels.name());
          }
        }
      }
    }
  }

  @Test
  void signsChangeAndLanesBlend() {
    for (int rows : LENGTHS) {
      long[] x = sample(LaneFormat.FLOAT64, rows).lanes;
      long[] y = random.longs(rows).toArray();
      long[] mask = Fixtures.mask(rows, random);
      long[] out = new long[rows];
      for (Kernels kernels : BACK_ENDS) {
        kernels.changeSign(true, x, rows, out);
        assertArrayEquals(
            Arrays.stream(x)
                .map(lane -> Double.doubleToLongBits(-Double.longBitsToDouble(lane)))
                .toArray(),
            out);
        kernels.changeSign(false, x, rows, out);
        assertArrayEquals(
            Arrays.stream(x)
                .map(lane -> Double.doubleToLongBits(Math.abs(Double.longBitsToDouble(lane))))
                .toArray(),
            out);
        kernels.blend(mask, x, y, rows, out);
        assertArrayEquals(
            IntStream.range(0, rows)
                .mapToLong(row -> Masks.get(mask, row) ? x[row] : y[row])
                .toArray(),
            out);
      }
    }
  }

  @Test
  void storedIntsAndFloatsWidenInPlace() {
    int[] ints = random.ints(65).toArray();
    float[] floats = new float[65];
    IntStream.range(0, 65).forEach(row -> floats[row] = (float) random.nextGaussian());
    for (Kernels kernels : BACK_ENDS.subList(1, BACK_ENDS.size())) {
      InPlaceKernels stored = kernels.backend();
      long[] lanes = new long[66];
      stored.tryWidenInts(MemorySegment.ofArray(ints), 4, 64, lanes, 2);
      IntStream.range(0, 64).forEach(row -> assertEquals(ints[1 + row], lanes[2 + row]));
      assertTrue(stored.tryWidenFloats(MemorySegment.ofArray(floats), 4, 64, lanes, 2));
      IntStream.range(0, 64)
          .forEach(
              row -> assertEquals(Double.doubleToRawLongBits(floats[1 + row]), lanes[2 + row]));
      float[] withNaN = floats.clone();
      withNaN[random.nextInt(64)] = Float.NaN;
      assertFalse(stored.tryWidenFloats(MemorySegment.ofArray(withNaN), 0, 64, lanes, 0));
    }
  }

  private static double java(Arithmetic op, LaneFormat format, double x, double y) {
    boolean narrow = format == LaneFormat.FLOAT32;
    return switch (op) {
      case ADD -> narrow ? (float) x + (float) y : x + y;
      case SUBTRACT -> narrow ? (float) x - (float) y : x - y;
      case MULTIPLY -> narrow ? (float) x * (float) y : x * y;
      case DIVIDE -> narrow ? (float) x / (float) y : x / y;
    };
  }

  @Test
  void integerArithmeticFindsOverflowOnlyInCheckedRows() {
    for (LaneFormat format : EnumSet.range(LaneFormat.INT8, LaneFormat.UINT64)) {
      for (int trial = 0; trial < 500; trial++) {
        Sample x = sample(format, 1);
        Sample y = sample(format, 1);
        Map.of(
                Arithmetic.ADD,
                x.places[0].add(y.places[0]),
                Arithmetic.SUBTRACT,
                x.places[0].subtract(y.places[0]),
                Arithmetic.MULTIPLY,
                x.places[0].multiply(y.places[0]))
            .forEach(
                (op, exact) -> {
                  boolean fits =
                      format.order() == LaneOrder.SIGNED
                          ? exact.bitLength() < 8 * format.bytes()
                          : exact.signum() >= 0 && exact.bitLength() <= 8 * format.bytes();
                  long[] out = new long[1];
                  assertEquals(
                      fits ? -1 : 0,
                      Kernels.scalar()
                          .integerArithmetic(op, format, x.lanes, y.lanes, new long[] {1}, 1, out));
                  assertEquals(
                      -1,
                      Kernels.scalar()
                          .integerArithmetic(
                              op, format, x.lanes, y.lanes, new long[] {~1}, 1, out));
                  assertEquals(exact.longValue(), out[0]);
                });
      }
    }
  }

  @Test
  void theBestBackEndIsRightBeforeAndAfterItWarms() {
    Sample x = sample(LaneFormat.FLOAT64, 4096);
    long[] expected = maskOf(4096, row -> x.places[row].signum() > 0);
    long[] out = new long[64];
    assertEquals("SIMD", Kernels.best().name());
    for (int call = 0; call < 20_000; call++) {
      Kernels.best().compare(LaneOrder.FLOAT, Comparison.GREATER, x.lanes, 0, 4096, out);
      assertArrayEquals(expected, out);
    }
  }

  @Test
  void aPartMarksTheBlocksWhereItsEndsAndMiddleFit() {
    for (int length : new int[] {1, 2, 3, 8, 70}) {
      byte[] text = new byte[9000];
      byte[] part = new byte[length];
      int values = length < 3 ? 256 / (length * length * length * length) : 5;
      for (byte[] bytes : List.of(text, part)) {
        for (int at = 0; at < bytes.length; at++) {
          bytes[at] = (byte) (126 + random.nextInt(values));
        }
      }
      check(
          "a part of " + length,
          141,
          block ->
              5 + 64 * block + 63 + length > text.length
                  || IntStream.range(5 + 64 * block, 69 + 64 * block)
                      .anyMatch(
                          at ->
                              IntStream.of(0, length / 2, length - 1)
                                  .allMatch(i -> text[at + i] == part[i])),
          (kernels, out) -> kernels.markPart(text, 5, part, 141, out));
    }
  }

  @Test
  void codesOfEveryWidthUnpackFromEveryBit() {
    Random source = new Random(1);
    for (int width = 0; width <= 31; width++) {
      for (int skipped = 0; skipped < 9; skipped++) {
        int count = 1 + source.nextInt(90);
        byte[] bytes = new byte[Math.ceilDiv((skipped + count) * width, 8) + 8];
        source.nextBytes(bytes);
        BitSet bits = BitSet.valueOf(bytes);
        int[] expected = new int[count + 3];
        for (int bit = 0; bit < count * width; bit++) {
          expected[3 + bit / width] |= (bits.get(skipped * width + bit) ? 1 : 0) << (bit % width);
        }
        int greatest = IntStream.of(expected).max().orElseThrow();
        for (Kernels kernels : List.of(Kernels.scalar(), Kernels.simd())) {
          int[] out = new int[expected.length];
          long start = (long) skipped * width;
          assertFalse(kernels.unpackCodes(bytes, start, width, greatest - 1, out, 3, out.length));
          assertTrue(kernels.unpackCodes(bytes, start, width, greatest, out, 3, out.length));
          assertArrayEquals(expected, out, "width " + width);
        }
      }
    }
  }

  @Test
  void integersScaleToTheNearestDecimal() {
    long[] integers = new Random(2).longs(200, -1L << 30, 1L << 30).toArray();
    integers[3] = 0;
    integers[4] = 1L << 51;
    integers[5] = -1L << 51;
    double low = Math.fma(-0.01, 100, 1) / 100;
    for (Kernels kernels : List.of(Kernels.scalar(), Kernels.simd())) {
      long[] doubles = integers.clone();
      long[] floats = integers.clone();
      kernels.scaleIntegers(doubles, 3, 200, 0.01, low, 0);
      kernels.scaleIntegers(floats, 3, 200, 1.0 / 3, 0, 29);
      for (int i = 3; i < 200; i++) {
        assertEquals(integers[i] / 100.0, Double.longBitsToDouble(doubles[i]));
        assertEquals(
            (double) (float) (integers[i] * (1.0 / 3) * (1 + 0x1p-50)),
            Double.longBitsToDouble(floats[i]));
      }
    }
  }
}
