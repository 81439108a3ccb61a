package dev.plimsoll.internal.store.block;

import dev.plimsoll.internal.columnar.BytesVector;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.ListVector;
import dev.plimsoll.internal.columnar.Span;
import dev.plimsoll.internal.columnar.StructVector;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.WideVector;
import dev.plimsoll.kernels.LaneFormat;
import dev.plimsoll.kernels.LaneOrder;
import dev.plimsoll.kernels.Masks;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/** Seeded columns in the shapes that the codecs are for, with the values that break them. */
final class Columns {
  private static final long[] AWKWARD_FLOATS = {
    0,
    LaneOrder.NEGATIVE_ZERO,
    LaneOrder.INFINITY,
    LaneOrder.INFINITY | Long.MIN_VALUE,
    LaneOrder.CANONICAL_NAN,
    0xfff4_0000_0000_0001L,
    0x7ff0_0c00_0000_0000L,
    1,
    Long.MIN_VALUE + 1,
    LaneOrder.INFINITY - 1,
    Double.doubleToRawLongBits(Float.MIN_VALUE),
    Double.doubleToRawLongBits(0x1p51),
    Double.doubleToRawLongBits(-1e19)
  };
  private static final long[] AWKWARD_INTEGERS = {
    0, -1, Long.MIN_VALUE, Long.MAX_VALUE, Long.MIN_VALUE + 1, 1L << 61, -(1L << 62)
  };
  private static final String[] WORDS = {
    "", "a", "é", "\0", "pump ", "the quick brown fox jumps ", "https://example.com/", "日本語"
  };

  static final List<DataType> TYPES =
      List.of(
          DataType.BIGINT,
          DataType.DOUBLE,
          DataType.FLOAT,
          DataType.VARCHAR,
          DataType.UBIGINT,
          DataType.FLOAT16,
          DataType.DOUBLE,
          DataType.decimal(30, 2),
          DataType.list(DataType.VARCHAR),
          DataType.array(DataType.FLOAT, 3),
          DataType.struct(
              List.of(
                  new Field("a", DataType.DOUBLE),
                  new Field("b", DataType.list(DataType.BIGINT)))));

  private final SplittableRandom random;

  Columns(SplittableRandom random) {
    this.random = random;
  }

  static Vector longs(DataType type, int size, IntToLongFunction value) {
    return new FixedWidthVector(
        type, size, null, IntStream.range(0, size).mapToLong(value).toArray());
  }

  static Vector strings(int size, IntFunction<String> text) {
    VectorBuilder out = new VectorBuilder(DataType.VARCHAR);
    IntStream.range(0, size).forEach(row -> out.appendString(text.apply(row)));
    return out.build();
  }

  Vector next(DataType type, int size) {
    return values(type, size).withPresence(random.nextBoolean() ? null : mask(size));
  }

  /** Returns scattered rows or stretches of them, of any density. */
  long[] mask(int size) {
    double share = new double[] {0, 0.002, 0.03, 0.5, 0.97, 1}[random.nextInt(6)];
    int stretch = random.nextBoolean() ? 1 : 1 + random.nextInt(700);
    long[] mask = new long[Masks.words(size)];
    for (int row = 0; row < size; row += stretch) {
      if (random.nextDouble() < share) {
        Masks.setRange(mask, row, Math.min(size, row + stretch));
      }
    }
    return mask;
  }

  private Vector values(DataType type, int size) {
    return switch (type.layout()) {
      case FIXED_WIDTH ->
          new FixedWidthVector(
              type, size, null, type.isFloat() ? floats(type, size) : integers(size));
      case WIDE -> new WideVector(type, size, null, integers(size), integers(size));
      case BYTES -> {
        long[] numbers = integers(size);
        if (random.nextInt(3) == 0) {
          String form =
              List.of("%016x", "é%016X-%016X.", "%016x/%016x%016x").get(random.nextInt(3));
          yield strings(
              size, row -> form.formatted(numbers[row], row * 31L, LaneOrder.mix(numbers[row])));
        }
        yield strings(
            size,
            row -> WORDS[(int) numbers[row] & 7] + (numbers[row] % 5 == 0 ? "" : numbers[row]));
      }
      case LIST -> {
        long[] spans = new long[size];
        int total = 0;
        for (int row = 0; row < size; total += Span.length(spans[row++])) {
          spans[row] =
              Span.of(total, type.id() == TypeId.ARRAY ? type.length() : random.nextInt(3));
        }
        yield new ListVector(type, size, null, spans, next(type.element(), total));
      }
      case STRUCT ->
          new StructVector(
              type,
              size,
              null,
              type.fields().stream().map(field -> next(field.type(), size)).toList());
    };
  }

  private long[] integers(int size) {
    return sprinkle(
        shaped(size, random.nextInt(65), random.nextBoolean() ? 0 : random.nextLong()),
        AWKWARD_INTEGERS);
  }

  private long[] shaped(int size, int width, long base) {
    long factor = random.nextInt(3) > 0 ? 1 : 1 + random.nextInt(100_000);
    int period = 1 + random.nextInt(300);
    int shape = random.nextInt(7);
    long[] values = new long[size];
    for (int row = 0; row < size; row++) {
      long noise = width == 0 ? 0 : random.nextLong() >> -width;
      long previous = row == 0 ? 0 : values[row - 1];
      values[row] =
          switch (shape) {
            case 0 -> row;
            case 1 -> previous + (noise >> (width / 2));
            case 2 -> random.nextInt(period) == 0 ? noise : previous;
            case 3 -> row < period ? noise : values[row - period];
            case 4 -> row < period ? noise : values[random.nextInt(period)];
            case 5 -> random.nextInt(5) == 0 ? noise : 7;
            default -> noise;
          };
    }
    Arrays.setAll(values, row -> base + factor * values[row]);
    return values;
  }

  private long[] floats(DataType type, int size) {
    LaneFormat format =
        type.id() == TypeId.FLOAT16
            ? LaneFormat.FLOAT16
            : type.id() == TypeId.FLOAT || random.nextInt(4) == 0
                ? LaneFormat.FLOAT32
                : LaneFormat.FLOAT64;
    double divisor = random.nextInt(3) == 0 ? Math.PI : Math.pow(10, random.nextInt(7));
    long[] values = shaped(size, random.nextInt(36), 0);
    if (random.nextInt(8) > 0) {
      Arrays.setAll(values, row -> Double.doubleToRawLongBits(values[row] / divisor));
    } else {
      Arrays.setAll(values, row -> LaneOrder.mix(values[row]));
    }
    sprinkle(values, AWKWARD_FLOATS);
    Arrays.setAll(values, row -> format.widen(format.narrow(values[row])));
    return values;
  }

  private long[] sprinkle(long[] values, long[] awkward) {
    long[] rows = random.nextBoolean() ? new long[Masks.words(values.length)] : mask(values.length);
    int kinds = 1 + random.nextInt(3) * 6;
    int first = random.nextInt(awkward.length);
    for (int row = 0; row < values.length; row++) {
      if (Masks.get(rows, row)) {
        values[row] = awkward[(first + random.nextInt(kinds)) % awkward.length];
      }
    }
    return values;
  }

  /** Returns a row with every bit of it, as nested lists. */
  static Object bits(Vector vector, int row) {
    if (vector.isNull(row)) {
      return "NULL";
    }
    return switch (vector) {
      case FixedWidthVector longs -> longs.longs()[row];
      case WideVector wide -> wide.get(row);
      case BytesVector bytes -> ByteBuffer.wrap(bytes.getBytes(row));
      case ListVector list ->
          IntStream.range(0, list.length(row))
              .mapToObj(i -> bits(list.elements(), list.offset(row) + i))
              .toList();
      case StructVector struct ->
          struct.members().stream().map(member -> bits(member, row)).toList();
    };
  }
}
