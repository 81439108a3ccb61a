package dev.plimsoll.internal.random;

import dev.plimsoll.internal.random.Values.Blob;
import dev.plimsoll.internal.random.Values.Clock;
import dev.plimsoll.internal.random.Values.Moment;
import dev.plimsoll.internal.random.Values.Real;
import dev.plimsoll.internal.random.Values.Span;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/** The types that columns take. A new one is an entry in {@link #ALL}. */
final class Types {
  private static final List<Object> NUMBERS = numbers();

  private static final List<Object> MOMENTS =
      Stream.<Object>concat(
              Stream.of(
                      "1970-01-01T00:00",
                      "1969-12-31T23:59:59.999999999",
                      "1970-01-01T00:00:00.000000001",
                      "1970-01-01T00:00:00.000001",
                      "1969-12-31T23:59:59.9999995",
                      "2024-02-29T00:00",
                      "2024-02-29T12:30:00.5",
                      "1677-09-22T00:00",
                      "2262-04-11T23:47:16.854775806",
                      "2262-04-12T00:00",
                      "0001-01-01T00:00",
                      "0000-12-31T00:00",
                      "9999-12-31T23:59:59.999999",
                      "-290308-12-22T00:00",
                      "+294247-01-10T04:00:54.775806",
                      "-5877641-06-25T00:00",
                      "+5881580-07-10T00:00")
                  .map(text -> Moment.of(LocalDateTime.parse(text))),
              Stream.of(Moment.LATEST, Moment.EARLIEST))
          .toList();

  /** Lengths straddle a word, two words and the bounds that statistics keep. */
  private static final List<String> STRINGS =
      List.of(
          "",
          "a",
          "A",
          "ab",
          "a ",
          "a\0",
          "b",
          "1",
          "%",
          "it's",
          "NULL",
          "\u00e9",
          "\uffff",
          "\ud83d\ude00",
          "\udbff\udfff".repeat(17),
          "abcdefg",
          "abcdefgh",
          "abcdefghi",
          "abcdefghijklmno",
          "abcdefghijklmnop",
          "abcdefghijklmnopq",
          "a".repeat(63) + "\u00e9",
          "a".repeat(64),
          "a".repeat(64) + "b",
          "a".repeat(300),
          "a".repeat(300) + "b",
          "a".repeat(5000) + "b");

  private static final long DAY = Values.DAY.longValue();

  static final Type BOOLEAN =
      Type.scalar("BOOLEAN", "boolean", List.of(false, true), (_, n) -> n % 3 == 0, value -> value);
  static final Type INTEGER = integer("INTEGER", 32, true);
  static final Type BIGINT = integer("BIGINT", 64, true);
  static final Type UBIGINT = integer("UBIGINT", 64, false);
  static final Type FLOAT16 = real("FLOAT16", 16);
  static final Type FLOAT = real("FLOAT", 32);
  static final Type DOUBLE = real("DOUBLE", 64);
  static final Type DATE = moment("DATE", DAY, Integer.MAX_VALUE);
  static final Type TIMESTAMP = moment("TIMESTAMP", 1000, Long.MAX_VALUE);
  static final Type TIMESTAMP_NS = moment("TIMESTAMP_NS", 1, Long.MAX_VALUE);
  static final Type VARCHAR =
      Type.scalar(
          "VARCHAR",
          "text",
          STRINGS,
          (from, n) -> from + Integer.toString(n, 6).replace('0', 'a').replace('5', '\u00e9'),
          value -> value);

  static final List<Type> ALL =
      List.of(
          BOOLEAN,
          integer("TINYINT", 8, true),
          integer("SMALLINT", 16, true),
          INTEGER,
          BIGINT,
          integer("UTINYINT", 8, false),
          integer("USMALLINT", 16, false),
          integer("UINTEGER", 32, false),
          UBIGINT,
          FLOAT16,
          FLOAT,
          DOUBLE,
          decimal(4, 1),
          decimal(9, 2),
          decimal(18, 0),
          decimal(18, 17),
          decimal(19, 4),
          decimal(38, 0),
          decimal(38, 10),
          decimal(38, 38),
          VARCHAR,
          Type.scalar(
              "BLOB",
              "blob",
              Stream.of(
                      "",
                      "00",
                      "0000",
                      "61",
                      "7f",
                      "80",
                      "ff",
                      "ff".repeat(8),
                      "ff".repeat(64),
                      "ff".repeat(65),
                      "00".repeat(8),
                      "00".repeat(17))
                  .map(Blob::new)
                  .toList(),
              (from, n) -> new Blob(((Blob) from).hex() + HexFormat.of().toHexDigits(n)),
              value -> value),
          DATE,
          TIMESTAMP,
          TIMESTAMP_NS,
          moment("TIMESTAMP_S", 1_000_000_000, Long.MAX_VALUE / 1_000_000 + 1),
          moment("TIMESTAMP_MS", 1_000_000, Long.MAX_VALUE / 1000 + 1),
          moment("TIMESTAMPTZ", 1000, Long.MAX_VALUE),
          moment("TIMESTAMPTZ_NS", 1, Long.MAX_VALUE),
          Type.scalar(
              "TIME",
              "time",
              Stream.of(0L, 1L, 1000L, DAY / 2, DAY - 1000, DAY - 1, DAY).map(Clock::new).toList(),
              (from, n) -> new Clock(Math.floorMod(((Clock) from).nanos() + n * 1000L, DAY)),
              value -> value),
          Type.scalar(
              "INTERVAL",
              "interval",
              List.of(
                  new Span(0, 0, 0),
                  new Span(0, 0, 1),
                  new Span(0, 0, -1000),
                  new Span(1, 0, 0),
                  new Span(0, 30, 0),
                  new Span(0, 1, 0),
                  new Span(0, 0, DAY),
                  new Span(1, -30, 0),
                  new Span(0, 1, -1000),
                  new Span(-1, 0, 0),
                  new Span(Integer.MAX_VALUE, Integer.MAX_VALUE, Long.MAX_VALUE),
                  new Span(-Integer.MAX_VALUE, -Integer.MAX_VALUE, -Long.MAX_VALUE)),
              (from, n) -> new Span(((Span) from).months(), n / 4, n % 4 * DAY / 2),
              value -> value),
          NestedTypes.list(DOUBLE),
          NestedTypes.list(FLOAT16),
          NestedTypes.list(BIGINT),
          NestedTypes.list(UBIGINT),
          NestedTypes.list(decimal(38, 10)),
          NestedTypes.list(VARCHAR),
          NestedTypes.list(DATE),
          NestedTypes.list(TIMESTAMP_NS),
          NestedTypes.list(NestedTypes.list(INTEGER)),
          NestedTypes.list(NestedTypes.struct(FLOAT, BOOLEAN)),
          NestedTypes.array(FLOAT),
          NestedTypes.struct(UBIGINT, VARCHAR),
          NestedTypes.struct(DOUBLE, VARCHAR),
          NestedTypes.struct(TIMESTAMP, NestedTypes.list(DOUBLE)),
          NestedTypes.map(VARCHAR, DOUBLE),
          NestedTypes.map(UBIGINT, DATE));

  private Types() {}

  /** The ends of each integer type and decimal, and of the integers that each float holds. */
  private static List<Object> numbers() {
    List<BigDecimal> sizes = new ArrayList<>();
    Stream.of("0", "1", "2", "3", "7", "0.5", "0.1", "2.5", "1e-17", "1e-38", "65504", "999.9")
        .forEach(text -> sizes.add(new BigDecimal(text)));
    for (int bits : new int[] {7, 8, 11, 15, 16, 24, 31, 32, 53, 63, 64}) {
      for (int offset = -1; offset <= 1; offset++) {
        sizes.add(BigDecimal.TWO.pow(bits).add(BigDecimal.valueOf(offset)));
      }
    }
    return sizes.stream().<Object>flatMap(size -> Stream.of(size, size.negate())).toList();
  }

  private static List<Object> numbersAnd(Object... more) {
    return Stream.concat(NUMBERS.stream(), Stream.of(more)).toList();
  }

  private static Type integer(String name, int bits, boolean signed) {
    return Type.scalar(
        name,
        "number",
        NUMBERS,
        (from, n) -> ((BigInteger) from).add(BigInteger.valueOf(n)),
        value -> {
          if (value instanceof Real real && !Double.isFinite(real.value())) {
            return null;
          }
          BigInteger whole =
              (value instanceof Real real
                      ? new BigDecimal(Math.rint(real.value()))
                      : Values.decimal(value).setScale(0, RoundingMode.HALF_UP))
                  .toBigInteger();
          return (signed
                  ? whole.bitLength() < bits
                  : whole.signum() >= 0 && whole.bitLength() <= bits)
              ? whole
              : null;
        });
  }

  static Type decimal(int precision, int scale) {
    BigDecimal most = new BigDecimal(BigInteger.TEN.pow(precision).subtract(BigInteger.ONE), scale);
    return Type.scalar(
        "DECIMAL(" + precision + "," + scale + ")",
        "number",
        numbersAnd(most, most.negate(), most.ulp()),
        (from, n) -> ((BigDecimal) from).add(BigDecimal.valueOf(n, Math.min(scale, 2))),
        value -> {
          if (value instanceof Real real && !Double.isFinite(real.value())) {
            return null;
          }
          BigDecimal rounded =
              (value instanceof Real real
                      ? (Math.abs(real.value()) < 0x1p53
                          ? BigDecimal.valueOf(real.value())
                          : new BigDecimal(real.value()))
                      : Values.decimal(value))
                  .setScale(scale, RoundingMode.HALF_UP);
          return rounded.abs().compareTo(most) <= 0 ? rounded : null;
        });
  }

  private static Type real(String name, int width) {
    Stream<Real> special =
        Stream.of(
                -0.0,
                Double.NaN,
                Double.longBitsToDouble(0xfff8L << 48),
                Double.POSITIVE_INFINITY,
                Double.NEGATIVE_INFINITY,
                Double.MIN_VALUE,
                Double.MAX_VALUE,
                -Double.MAX_VALUE,
                1e-160,
                (double) Float.MIN_VALUE,
                (double) Float.MAX_VALUE,
                0x1p-24)
            .map(
                value ->
                    new Real(Double.doubleToRawLongBits(value), Double.isNaN(value) ? width : 64));
    return Type.scalar(
        name,
        "number",
        numbersAnd(special.toArray()),
        // Hundredths, or digits and exponents that leap from step to step.
        (from, n) -> {
          double base = ((Real) from).value();
          return Real.of(
              !Double.isFinite(base)
                  ? Math.scalb(StrictMath.sin(n), n % (Double.isNaN(base) ? 12 : width * 16))
                  : base + (base < 0 ? StrictMath.sin(n) : n / 100.0),
              64);
        },
        value -> {
          if (value instanceof Real real && real.width() == width) {
            return real;
          }
          Real result =
              Real.of(
                  value instanceof Real real ? real.value() : Ratio.of(value).round(width), width);
          boolean wasFinite = !(value instanceof Real real) || Double.isFinite(real.value());
          return wasFinite && Double.isInfinite(result.value()) ? null : result;
        });
  }

  /** Returns a type that counts units of nanoseconds, and has an infinity at each end. */
  private static Type moment(String name, long unitNanos, long infinity) {
    BigInteger unit = BigInteger.valueOf(unitNanos);
    BigInteger end = unit.multiply(BigInteger.valueOf(infinity));
    return Type.scalar(
        name,
        "moment",
        MOMENTS,
        (from, n) ->
            new Moment(
                ((Moment) from).isInfinite()
                    ? Values.DAY.multiply(BigInteger.valueOf(n)).shiftRight(2)
                    : ((Moment) from).nanos().add(unit.multiply(BigInteger.valueOf(n)))),
        value -> {
          BigInteger nanos = ((Moment) value).nanos();
          // A date is the day of a timestamp, and a timestamp is the nearest, ties away from 1970.
          BigInteger rounded =
              new BigDecimal(nanos)
                  .divide(
                      new BigDecimal(unit),
                      0,
                      unitNanos == DAY ? RoundingMode.FLOOR : RoundingMode.HALF_UP)
                  .toBigInteger()
                  .multiply(unit);
          // At the ends of the range, the nearest is the last that the type holds.
          if (nanos.abs().compareTo(end) < 0) {
            rounded = rounded.min(end.subtract(unit)).max(unit.subtract(end));
          }
          return ((Moment) value).isInfinite()
              ? value
              : rounded.abs().compareTo(end) < 0 ? new Moment(rounded) : null;
        });
  }
}
