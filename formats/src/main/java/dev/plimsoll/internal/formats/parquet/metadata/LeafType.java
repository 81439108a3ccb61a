package dev.plimsoll.internal.formats.parquet.metadata;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.internal.columnar.BytesVector;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Int128;
import dev.plimsoll.internal.columnar.Interval;
import dev.plimsoll.internal.columnar.Layout;
import dev.plimsoll.internal.columnar.Span;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.WideVector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.formats.TimeUnits;
import dev.plimsoll.internal.formats.ValueRanges;
import dev.plimsoll.internal.text.Utf8Validator;
import dev.plimsoll.internal.text.UuidText;
import dev.plimsoll.kernels.LaneFormat;
import dev.plimsoll.kernels.internal.ByteArrays;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * How a column's values are stored, and their conversion to vectors.
 *
 * @param width the bytes of a value, or 0 for booleans and byte arrays
 * @param format how a value widens to a raw value, if it is a little-endian number
 * @param factor how many of the type's units make a stored one; for a duration, nanoseconds
 * @param calendar the calendar of the stored values, unless it is ours
 * @param refusal the name of the stored type, if it is not supported
 * @param ordered whether we know the order that its bounds are written in
 */
public record LeafType(
    Type physical,
    int width,
    @Nullable LaneFormat format,
    DataType type,
    long factor,
    @Nullable HybridCalendar calendar,
    @Nullable String refusal,
    boolean ordered) {
  /** The factor of an INT96 that is cut to microseconds, where otherwise that is an error. */
  public static final long DROP_NANOS = 0;

  private static final long EPOCH_JULIAN_DAY = 2_440_588;

  static LeafType refused(Type physical, int width, String name) {
    return new LeafType(physical, width, null, DataType.BLOB, 1, null, name, false);
  }

  public LeafType withType(DataType other, long otherFactor) {
    return new LeafType(physical, width, format, other, otherFactor, calendar, refusal, ordered);
  }

  LeafType withCalendar(HybridCalendar other) {
    return new LeafType(physical, width, format, type, factor, other, refusal, ordered);
  }

  /** Returns whether a stored number differs from the raw value that it is read as. */
  boolean isConverted() {
    return factor > 1 || !isOnlyScaled();
  }

  /** Returns whether a finite raw value is a stored number times the factor. */
  boolean isOnlyScaled() {
    return format != null && calendar == null && !isDate64() && type.id() != TypeId.INTERVAL;
  }

  private boolean isDate64() {
    return type.id() == TypeId.DATE && physical == Type.INT64;
  }

  LeafType unordered() {
    return new LeafType(physical, width, format, type, factor, calendar, refusal, false);
  }

  boolean isUuid() {
    return type.id() == TypeId.UUID;
  }

  /** Converts values of {@link #width} bytes that lie one after the other. */
  public Vector fromFixedWidth(byte[] bytes, int offset, int count, Workspace workspace) {
    long[] values = workspace.longs(count);
    if (format != null) {
      format.widen(bytes, offset, values, 0, count);
      return fromLongs(values, count, workspace);
    }
    if (type.id() == TypeId.DECIMAL
        && type.layout() == Layout.FIXED_WIDTH
        && width <= Long.BYTES
        && offset + (long) count * width <= bytes.length - Long.BYTES) {
      // A short decimal is the top of a big-endian word.
      for (int i = 0; i < count; i++) {
        values[i] =
            Long.reverseBytes(ByteArrays.getLong(bytes, offset + i * width))
                >> (Byte.SIZE * -width);
      }
      return checkDigits(new FixedWidthVector(type, count, null, values), workspace);
    }
    for (int i = 0; i < count; i++) {
      values[i] = Span.of(offset + i * width, width);
    }
    return fromBytes(values, bytes, count, workspace);
  }

  /** Converts stored numbers in place. */
  public Vector fromLongs(long[] values, int count, Workspace workspace) {
    switch (type.id()) {
      case NULL -> {
        return Vectors.nulls(type, count, workspace);
      }
      case TINYINT, SMALLINT ->
          checkRange(
              values, count, -1L << (type.integerBits() - 1), ~(-1L << (type.integerBits() - 1)));
      case UTINYINT, USMALLINT -> checkRange(values, count, 0, ~(-1L << type.integerBits()));
      case DECIMAL -> {
        return checkDigits(new FixedWidthVector(type, count, null, values), workspace);
      }
      case TIME -> checkRange(values, count, 0, Interval.NANOS_PER_DAY / factor);
      case INTERVAL -> {
        return durations(values, count, workspace);
      }
      default -> {}
    }
    if (isConverted() && !(isOnlyScaled() && TimeUnits.tryScaleAll(values, count, factor))) {
      for (int i = 0; i < count; i++) {
        values[i] = convert(values[i]);
      }
    }
    return new FixedWidthVector(type, count, null, values);
  }

  private long convert(long stored) {
    try {
      long value = isDate64() ? TimeUnits.days(stored) : TimeUnits.scale(type, stored, factor);
      return calendar == null ? value : calendar.rebase(type, value);
    } catch (ArithmeticException _) {
      throw outOfRange("the stored value " + stored);
    }
  }

  /** An INT32 counts months, and an INT64 a unit of time. */
  private Vector durations(long[] values, int count, Workspace workspace) {
    long[] highs = workspace.longs(count);
    for (int i = 0; i < count; i++) {
      try {
        Int128 bits =
            (physical == Type.INT32
                    ? new Interval((int) values[i], 0, 0)
                    : TimeUnits.duration(values[i], factor))
                .pack();
        highs[i] = bits.high();
        values[i] = bits.low();
      } catch (ArithmeticException _) {
        throw outOfRange("the stored value " + values[i]);
      }
    }
    return new WideVector(type, count, null, highs, values);
  }

  private void checkRange(long[] values, int count, long min, long max) {
    for (int i = 0; i < count; i++) {
      if (values[i] < min || values[i] > max) {
        throw outOfRange("the stored value " + values[i]);
      }
    }
  }

  private static Vector checkDigits(Vector decimals, Workspace workspace) {
    String misfit = ValueRanges.misfit(decimals, workspace.mask(decimals.size(), true));
    if (misfit != null) {
      throw new ParquetException(ErrorCode.OUT_OF_RANGE, misfit);
    }
    return decimals;
  }

  private ParquetException outOfRange(String value) {
    return new ParquetException(ErrorCode.OUT_OF_RANGE, value + " does not fit the type " + type);
  }

  /** Converts stored byte strings. It may overwrite the spans. */
  public Vector fromBytes(long[] spans, byte[] heap, int count, Workspace workspace) {
    return switch (type.id()) {
      case NULL -> Vectors.nulls(type, count, workspace);
      case BLOB -> new BytesVector(type, count, null, spans, heap);
      case VARCHAR -> text(spans, heap, count);
      case UUID -> UuidText.fromBytes(spans, heap, count, null, workspace);
      case DECIMAL -> checkDigits(decimals(spans, heap, count, workspace), workspace);
      case INTERVAL -> intervals(spans, heap, count, workspace);
      default -> {
        for (int i = 0; i < count; i++) {
          int offset = Span.offset(spans[i]);
          spans[i] = format != null ? format.get(heap, offset) : timestamp96(heap, offset);
        }
        yield new FixedWidthVector(type, count, null, spans);
      }
    };
  }

  /** The spans ascend, so one pass over their range checks ASCII text. */
  private Vector text(long[] spans, byte[] heap, int count) {
    if (count > 0
        && !Utf8Validator.isAscii(
            heap, Span.offset(spans[0]), Span.end(spans[count - 1]) - Span.offset(spans[0]))) {
      for (int i = 0; i < count; i++) {
        if (!Utf8Validator.isValid(heap, Span.offset(spans[i]), Span.length(spans[i]))) {
          throw new ParquetException("a string is not valid UTF-8");
        }
      }
    }
    return new BytesVector(type, count, null, spans, heap);
  }

  private Vector decimals(long[] spans, byte[] heap, int count, Workspace workspace) {
    boolean wide = type.layout() == Layout.WIDE;
    long[] highs = workspace.longs(count);
    for (int i = 0; i < count; i++) {
      int from = Span.offset(spans[i]);
      int end = Span.end(spans[i]);
      long low = from < end ? heap[from] >> 7 : 0;
      long high = low;
      boolean fits = true;
      for (int at = from; at < end; at++) {
        fits &= high >> 55 == high >> 63;
        high = high << 8 | low >>> 56;
        low = low << 8 | (heap[at] & 0xff);
      }
      if (!fits || (!wide && high != low >> 63)) {
        throw outOfRange("a stored value");
      }
      highs[i] = high;
      spans[i] = low;
    }
    return wide
        ? new WideVector(type, count, null, highs, spans)
        : new FixedWidthVector(type, count, null, spans);
  }

  /** The format has no negative parts. DuckDB writes negative months and days all the same. */
  private Vector intervals(long[] spans, byte[] heap, int count, Workspace workspace) {
    long[] highs = workspace.longs(count);
    for (int i = 0; i < count; i++) {
      int at = Span.offset(spans[i]);
      Int128 bits =
          new Interval(
                  (int) LaneFormat.INT32.get(heap, at),
                  (int) LaneFormat.INT32.get(heap, at + 4),
                  LaneFormat.UINT32.get(heap, at + 8) * 1_000_000)
              .pack();
      highs[i] = bits.high();
      spans[i] = bits.low();
    }
    return new WideVector(type, count, null, highs, spans);
  }

  /** An INT96 is the nanoseconds of a day and that day's Julian number. */
  private long timestamp96(byte[] heap, int offset) {
    long nanos = LaneFormat.INT64.get(heap, offset);
    long day = LaneFormat.INT32.get(heap, offset + Long.BYTES);
    if (type.unitsPerSecond() > DataType.TIMESTAMP.unitsPerSecond()) {
      Int128 total =
          Int128.product(day - EPOCH_JULIAN_DAY, Interval.NANOS_PER_DAY).plus(Int128.of(nanos));
      if (total.fitsLong()) {
        return total.low();
      }
    } else {
      long microsPerDay = Interval.NANOS_PER_DAY / 1000;
      Int128 julian = Int128.product(day, microsPerDay).plus(Int128.of(nanos / 1000));
      if (julian.fitsLong() && (nanos % 1000 == 0 || factor == DROP_NANOS)) {
        // Spark's shift to Julian days wraps around in its last years, and this wraps back.
        long micros = julian.low() - EPOCH_JULIAN_DAY * microsPerDay;
        return calendar == null ? micros : calendar.rebase(type, micros);
      }
    }
    throw outOfRange("the INT96 timestamp of Julian day " + day + " and " + nanos + " nanoseconds");
  }
}
