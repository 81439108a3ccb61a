package dev.plimsoll.internal.columnar;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.plimsoll.internal.domain.VectorComparison;
import dev.plimsoll.kernels.Comparison;
import dev.plimsoll.kernels.Masks;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Checks the order of vectors against one of plain Java values: numbers, intervals, Latin-1 strings
 * for bytes, lists and null.
 */
class ValueOrderTest {
  private static final DataType PAIR =
      DataType.struct(List.of(new Field("a", DataType.DOUBLE), new Field("b", DataType.INTERVAL)));
  private static final List<DataType> TYPES =
      List.of(
          DataType.DOUBLE,
          DataType.UBIGINT,
          DataType.decimal(38, 0),
          DataType.INTERVAL,
          DataType.BLOB,
          DataType.list(DataType.DOUBLE),
          PAIR,
          DataType.list(PAIR));
  private static final int ROWS = 90;

  private final SplittableRandom random = new SplittableRandom(1);

  private <T> T pick(List<T> items) {
    return items.get(random.nextInt(items.size()));
  }

  /** Appends a random value, and returns it. */
  private Object append(VectorBuilder out) {
    if (random.nextInt(8) == 0) {
      out.appendNull();
      return null;
    }
    return switch (out.type().id()) {
      case DOUBLE -> {
        double value =
            pick(List.of(-0.0, 0.0, -0.0, 0.0, -1.0, 1.0, Double.NaN, Double.longBitsToDouble(-1)));
        out.appendDouble(value);
        yield value;
      }
      case UBIGINT -> {
        long value = pick(List.of(0L, 1L, Long.MAX_VALUE, Long.MIN_VALUE, -1L));
        out.appendRaw(value);
        yield new BigInteger(Long.toUnsignedString(value));
      }
      case DECIMAL -> {
        BigInteger value =
            BigInteger.valueOf(random.nextInt(-2, 3))
                .shiftLeft(63)
                .add(BigInteger.valueOf(random.nextInt(-1, 2)));
        out.appendWide(Int128.of(value));
        yield value;
      }
      case INTERVAL -> {
        Interval value = new Interval(random.nextInt(2), 30 * random.nextInt(2), random.nextInt(2));
        out.appendWide(value.pack());
        yield value;
      }
      case BLOB -> {
        String value =
            "x".repeat(pick(List.of(0, 7, 15, 20)))
                + pick(List.of("", "\0", "a", "\377", "a\0", "ab"));
        out.appendBytes(value.getBytes(StandardCharsets.ISO_8859_1), 0, value.length());
        yield value;
      }
      default -> {
        boolean struct = out.type().id() == TypeId.STRUCT;
        List<Object> items =
            IntStream.range(0, struct ? 2 : random.nextInt(4))
                .mapToObj(i -> append(out.child(struct ? i : 0)))
                .toList();
        if (struct) {
          out.endStruct();
        } else {
          out.endList(items.size());
        }
        yield items;
      }
    };
  }

  /** Makes all NaNs alike. */
  private static Object oneNan(Object value) {
    return value instanceof List<?> items
        ? items.stream().map(ValueOrderTest::oneNan).toList()
        : value instanceof Double number && number.isNaN() ? (Object) Double.NaN : value;
  }

  /** With {@code bits}, values that tie are told apart by how they are stored. */
  private static int expected(Object left, Object right, boolean bits) {
    if (left == null || right == null) {
      return Boolean.compare(left == null, right == null);
    }
    return Integer.signum(
        switch (left) {
          case Double one -> {
            int byValue = Double.compare(one + 0.0, (Double) right + 0.0);
            yield byValue != 0 || !bits
                ? byValue
                : Long.compare(
                    Double.doubleToRawLongBits(one), Double.doubleToRawLongBits((Double) right));
          }
          case BigInteger one -> one.compareTo((BigInteger) right);
          case Interval one ->
              Comparator.<Interval>comparingInt(each -> 30 * each.months() + each.days())
                  .thenComparingLong(Interval::nanos)
                  .thenComparingInt(each -> bits ? each.months() : 0)
                  .compare(one, (Interval) right);
          case String one -> one.compareTo((String) right);
          default ->
              Arrays.compare(
                  ((List<?>) left).toArray(),
                  ((List<?>) right).toArray(),
                  (one, other) -> expected(one, other, bits));
        });
  }

  @Test
  void valuesCompareAndHashAsTheirModelsDo() {
    for (DataType type : TYPES) {
      VectorBuilder[] builders = {new VectorBuilder(type), new VectorBuilder(type)};
      List<Object> lefts = Stream.generate(() -> append(builders[0])).limit(ROWS).toList();
      List<Object> rights = Stream.generate(() -> append(builders[1])).limit(ROWS).toList();
      Vector left = builders[0].build();
      Vector right = builders[1].build();
      for (int i = 0; i < ROWS; i++) {
        for (int j = 0; j < ROWS; j++) {
          int byValue = expected(lefts.get(i), rights.get(j), false);
          int byBits = expected(lefts.get(i), rights.get(j), true);
          assertEquals(byValue, Integer.signum(ValueOrder.compare(left, i, right, j)));
          assertEquals(
              byValue != 0 ? byValue : expected(oneNan(lefts.get(i)), oneNan(rights.get(j)), true),
              Integer.signum(ValueOrder.compareStrictly(left, i, right, j)));
          assertEquals(byBits == 0, ValueOrder.identical(left, i, right, j));
          assertEquals(byValue == 0, ValueOrder.hash(left, i) == ValueOrder.hash(right, j));
        }
      }
      Workspace workspace = Workspace.unpooled();
      long[] rows = workspace.mask(ROWS, false);
      IntStream.range(0, ROWS)
          .filter(row -> row % 5 != 4 && lefts.get(row) != null && rights.get(row) != null)
          .forEach(row -> Masks.set(rows, row));
      for (Comparison op : Comparison.values()) {
        long[] selected = VectorComparison.select(op, left, right, rows, workspace);
        for (int row = 0; row < ROWS; row++) {
          assertEquals(
              Masks.get(rows, row) && op.holds(expected(lefts.get(row), rights.get(row), false)),
              Masks.get(selected, row));
        }
      }
    }
  }

  @Test
  void everyByteCountsAndNoneAroundThem() {
    for (int length = 0; length <= 20; length++) {
      byte[] text = new byte[length];
      random.nextBytes(text);
      for (int after = 0; after <= 17; after++) {
        byte[] heap = new byte[3 + length + after];
        random.nextBytes(heap);
        System.arraycopy(text, 0, heap, 3, length);
        long span = Span.of(3, length);
        assertSameness(true, text, heap, span);
        if (after > 0) {
          heap[3 + length] = 0;
          assertSameness(false, text, heap, Span.of(3, length + 1));
        }
        for (int at = 3; at < 3 + length; at++) {
          heap[at] ^= (byte) 0x80;
          assertSameness(false, text, heap, span);
          heap[at] ^= (byte) 0x80;
        }
      }
    }
  }

  private static void assertSameness(boolean same, byte[] text, byte[] heap, long span) {
    long whole = Span.of(0, text.length);
    assertEquals(same, ValueOrder.equalBytes(text, whole, heap, span));
    assertEquals(same, ValueOrder.equalBytes(heap, span, text, whole));
    assertEquals(same, ValueOrder.hashBytes(text, whole) == ValueOrder.hashBytes(heap, span));
  }
}
