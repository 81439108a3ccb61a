package dev.plimsoll.kernels;

import static dev.plimsoll.kernels.Fixtures.isNaN;
import static dev.plimsoll.kernels.Fixtures.maskOf;
import static dev.plimsoll.kernels.Fixtures.place;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.sun.management.ThreadMXBean;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class FloatColumnTest {
  private final SplittableRandom random = new SplittableRandom(7);

  private long[] stored(LaneFormat format, int rows) {
    return LongStream.generate(() -> Fixtures.stored(format, random)).limit(rows).toArray();
  }

  private static MemorySegment memory(LaneFormat format, long[] stored) {
    MemorySegment memory = Arena.ofAuto().allocate((long) stored.length * format.bytes());
    for (int at = 0; at < memory.byteSize(); at++) {
      memory.set(
          ValueLayout.JAVA_BYTE,
          at,
          (byte) (stored[at / format.bytes()] >>> (8 * (at % format.bytes()))));
    }
    return memory;
  }

  private static void forEachShape(BiConsumer<LaneFormat, Integer> test) {
    for (LaneFormat format : Fixtures.FLOATS) {
      IntStream.of(0, 1, 63, 64, 65, 1023, 1024, 1025, 2113)
          .forEach(rows -> test.accept(format, rows));
    }
  }

  @Test
  void presenceAndNaNsAreMadeToAgree() {
    forEachShape(
        (format, rows) -> {
          long[] stored = stored(format, rows);
          MemorySegment memory = memory(format, stored);
          FloatColumn column = FloatColumn.of(memory, format);
          long[] mask = Fixtures.mask(rows, random);
          assertArrayEquals(maskOf(rows, row -> !isNaN(format, stored[row])), column.presence());
          assertEquals(
              IntStream.range(0, rows)
                  .filter(row -> Masks.get(mask, row) == isNaN(format, stored[row]))
                  .count(),
              column.disagreements(mask));
          assertEquals(
              IntStream.range(0, rows)
                  .filter(row -> Masks.get(mask, row) && !isNaN(format, stored[row]))
                  .count(),
              column.moments(mask).count());
          column.writeNaN(mask);
          long nan =
              format == LaneFormat.FLOAT16
                  ? 0x7e00
                  : format == LaneFormat.FLOAT32 ? 0x7fc00000 : 0x7ff8000000000000L;
          Arrays.setAll(stored, row -> Masks.get(mask, row) ? stored[row] : nan);
          assertEquals(-1, memory.mismatch(memory(format, stored)));
        });
  }

  @Test
  void countingDisagreementsAllocatesNothing() {
    FloatColumn column = FloatColumn.of(new float[5000]).on(Kernels.scalar());
    long[] mask = new long[Masks.words(5000)];
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long least = Long.MAX_VALUE;
    for (int call = 0; call < 10; call++) {
      long before = threads.getCurrentThreadAllocatedBytes();
      int disagreements = column.disagreements(mask);
      least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
      assertEquals(5000, disagreements);
    }
    assertEquals(0, least);
  }

  @Test
  void aNaNMatchesNeitherAComparisonNorItsNegation() {
    forEachShape(
        (format, rows) -> {
          long[] x = stored(format, rows);
          for (Comparison op : Comparison.values()) {
            long[] y = stored(format, rows);
            FloatColumn column =
                FloatColumn.of(memory(format, x), format)
                    .on(Fixtures.BACK_ENDS.get(random.nextInt(4)));
            checkComparison(
                format, op, x, y, column.compare(op, FloatColumn.of(memory(format, y), format)));
            long threshold = Fixtures.stored(format, random);
            Arrays.fill(y, threshold);
            checkComparison(
                format,
                op,
                x,
                y,
                column.compare(op, Double.longBitsToDouble(format.widen(threshold))));
          }
        });
  }

  private static void checkComparison(
      LaneFormat format, Comparison op, long[] x, long[] y, Truth truth) {
    IntPredicate present = row -> !isNaN(format, x[row]) && !isNaN(format, y[row]);
    IntPredicate holds = row -> op.holds(place(format, x[row]).compareTo(place(format, y[row])));
    assertArrayEquals(maskOf(x.length, present.and(holds)), truth.matches());
    assertArrayEquals(maskOf(x.length, present.and(holds.negate())), truth.not().matches());
    assertArrayEquals(maskOf(x.length, present), truth.presence());
  }

  @Test
  void logicIsThreeValued() {
    for (int rows : Fixtures.LENGTHS) {
      // With FALSE, NULL and TRUE as 0, 1 and 2, AND is the minimum and OR the maximum.
      int[] x = random.ints(rows, 0, 3).toArray();
      int[] y = random.ints(rows, 0, 3).toArray();
      Truth and = truth(x).and(truth(y));
      Truth or = truth(x).or(truth(y));
      assertArrayEquals(maskOf(rows, row -> Math.min(x[row], y[row]) == 2), and.matches());
      assertArrayEquals(maskOf(rows, row -> Math.min(x[row], y[row]) == 0), and.not().matches());
      assertArrayEquals(maskOf(rows, row -> Math.max(x[row], y[row]) == 2), or.matches());
      assertArrayEquals(maskOf(rows, row -> Math.max(x[row], y[row]) == 0), or.not().matches());
    }
    assertThrows(IllegalArgumentException.class, () -> truth(new int[1]).and(truth(new int[2])));
  }

  private Truth truth(int[] values) {
    int padded = 64 * Masks.words(values.length);
    return Truth.of(
        maskOf(
            padded,
            row ->
                row >= values.length
                    || values[row] == 2
                    || (values[row] == 1 && random.nextBoolean())),
        maskOf(padded, row -> row >= values.length || values[row] != 1),
        values.length);
  }
}
