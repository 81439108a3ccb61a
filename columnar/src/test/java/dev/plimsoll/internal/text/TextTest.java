package dev.plimsoll.internal.text;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Value;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class TextTest {
  private final TextParser parser = new TextParser();
  private final SplittableRandom random = new SplittableRandom(7);

  private boolean parse(DataType type, String text) {
    byte[] padded = ("99" + text + "99").getBytes(StandardCharsets.UTF_8);
    return parser.parse(type, padded, 2, padded.length - 4);
  }

  private double read(DataType type, String text) {
    assertTrue(parse(type, text), text);
    return Double.longBitsToDouble(parser.raw());
  }

  private static String print(DataType type, double value) {
    return ValueText.format(Value.ofRaw(type, Double.doubleToRawLongBits(value)));
  }

  @Test
  void floatsReadBackInTheJdkAndHere() {
    for (int i = 0; i < 20_000; i++) {
      double wide =
          i < 200
              ? i * Double.MIN_VALUE
              : i % 2 == 0
                  ? Double.longBitsToDouble(random.nextLong())
                  : random.nextGaussian() * Math.pow(10, random.nextInt(-8, 20));
      float narrow = i < 200 ? i * Float.MIN_VALUE : (float) wide;
      if (Double.isFinite(wide)) {
        assertEquals(wide, Double.parseDouble(print(DataType.DOUBLE, wide)));
        assertEquals(wide, read(DataType.DOUBLE, print(DataType.DOUBLE, wide)));
      }
      if (Float.isFinite(narrow)) {
        assertEquals(narrow, Float.parseFloat(print(DataType.FLOAT, narrow)));
        assertEquals((double) narrow, read(DataType.FLOAT, print(DataType.FLOAT, narrow)));
      }
    }
  }

  @Test
  void plainDoublesHaveTheDigitsOfTheJdk() {
    for (int i = 0; i < 200_000; i++) {
      // Few significant bits give exact decimals, and ties between two candidates.
      long significand =
          (random.nextLong() >>> 11 | 1L << 52) & (-1L << (i % 2 * random.nextInt(53)));
      double value = Math.scalb((double) (significand + i % 3 / 2), random.nextInt(-65, -2));
      BigDecimal expected = BigDecimal.valueOf(value).stripTrailingZeros();
      assertEquals(
          expected.setScale(Math.max(1, expected.scale())).toPlainString(),
          print(DataType.DOUBLE, value));
    }
  }

  @Test
  void halvesPrintInTheFewestDigitsThatReadBack() {
    for (int bits = 1; bits < 0x7c00; bits += bits % 1024 == 0 ? 1 : 31) {
      float value = Float.float16ToFloat((short) bits);
      BigDecimal printed = new BigDecimal(print(DataType.FLOAT16, value)).stripTrailingZeros();
      assertEquals(bits, Float.floatToFloat16(printed.floatValue()));
      for (RoundingMode mode : List.of(RoundingMode.UP, RoundingMode.DOWN)) {
        float shorter =
            new BigDecimal(value)
                .round(new MathContext(printed.precision() - 1, mode))
                .floatValue();
        assertTrue(
            printed.precision() == 1 || Float.floatToFloat16(shorter) != bits, printed.toString());
      }
    }
  }

  @Test
  void valuesBesideATieRoundOnce() {
    BigDecimal nudge = new BigDecimal("1e-90");
    for (int i = 0; i < 2000; i++) {
      boolean half = i % 2 == 0;
      DataType type = half ? DataType.FLOAT16 : DataType.FLOAT;
      int bits = random.nextInt(half ? 0x7bff : 0x7f7f_ffff);
      double below = half ? Float.float16ToFloat((short) bits) : Float.intBitsToFloat(bits);
      double above =
          half ? Float.float16ToFloat((short) (bits + 1)) : Float.intBitsToFloat(bits + 1);
      BigDecimal tie = new BigDecimal((below + above) / 2);
      List<BigDecimal> values = List.of(tie.subtract(nudge), tie, tie.add(nudge));
      double[] expected = {below, bits % 2 == 0 ? below : above, above};
      for (int side = 0; side < 3; side++) {
        assertEquals(expected[side], FloatText.round(values.get(side), type));
        assertEquals(-expected[side], read(type, "-" + values.get(side)));
      }
    }
  }

  @Test
  void onlyTheSignOfAWrittenNaNIsKept() {
    assertTrue(parse(DataType.FLOAT, "-NaN"));
    assertEquals(0xfff8_0000_0000_0000L, parser.raw());
    assertEquals("nan", ValueText.format(Value.ofRaw(DataType.FLOAT, parser.raw())));
    assertEquals(Double.NEGATIVE_INFINITY, read(DataType.FLOAT16, " -iNfInItY "));
    assertEquals(-0.0, read(DataType.DOUBLE, "-0e0"));
  }

  @Test
  void otherTextIsRefusedWithoutAnException() {
    for (String text :
        List.of(
            "",
            " ",
            "-",
            ".",
            "1d",
            "1f",
            "0x1p3",
            "1e",
            "e5",
            "1.2.3",
            "nan1",
            "in",
            "1e999",
            "1e99999999999999999999",
            "1,5",
            "١")) {
      for (DataType type :
          List.of(
              DataType.DOUBLE,
              DataType.FLOAT16,
              DataType.BIGINT,
              DataType.decimal(10, 2),
              DataType.DATE,
              DataType.TIME)) {
        assertFalse(parse(type, text), text + " as " + type);
      }
    }
    assertFalse(parse(DataType.FLOAT16, "65520"));
    assertFalse(parse(DataType.DATE, "01/02/03"));
    assertFalse(parse(DataType.DATE, "2020-01-02 03:04:05"));
    assertFalse(parse(DataType.TIMESTAMP_NS, "2263-01-01"));
  }

  @Test
  void mangledTextNeverThrows() {
    List<String> samples =
        List.of(
            "2020-01-02 03:04:05.678+05:30",
            "-12.5e+10",
            "1 year 2.5 days 03:00:00 ago",
            "0044-03-15 (BC)");
    List<DataType> types =
        List.of(
            DataType.TIMESTAMPTZ_NS,
            DataType.TIME,
            DataType.INTERVAL,
            DataType.FLOAT16,
            DataType.DOUBLE,
            DataType.decimal(38, 20),
            DataType.UBIGINT);
    for (int i = 0; i < 10_000; i++) {
      StringBuilder text = new StringBuilder(samples.get(i % samples.size()));
      text.setCharAt(random.nextInt(text.length()), "0123456789:-+. eé".charAt(random.nextInt(17)));
      text.setLength(random.nextInt(text.length() + 1));
      for (DataType type : types) {
        if (parse(type, text.toString())) {
          Value value = Value.ofWide(type, parser.wide());
          assertTrue(parse(type, ValueText.format(value)), text + " as " + type);
          assertEquals(value, Value.ofWide(type, parser.wide()), text + " as " + type);
        }
      }
    }
  }

  @Test
  void decimalsRoundAsBigDecimalDoes() {
    for (int i = 0; i < 10_000; i++) {
      int precision = random.nextInt(1, 39);
      DataType type = DataType.decimal(precision, random.nextInt(precision + 1));
      BigDecimal value =
          BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), random.nextInt(-5, 25));
      BigDecimal expected = value.setScale(type.scale(), RoundingMode.HALF_UP);
      assertEquals(
          expected.precision() <= precision,
          parse(type, i % 4 == 0 ? value.toString() : value.toPlainString()),
          value + " as " + type);
      if (expected.precision() <= precision) {
        assertEquals(expected.toPlainString(), ValueText.format(Value.ofWide(type, parser.wide())));
      }
    }
  }

  @Test
  void theCalendarIsTheJdks() {
    for (int i = 0; i < 50_000; i++) {
      long day = random.nextInt() >> random.nextInt(20);
      LocalDate date = LocalDate.ofEpochDay(day);
      assertEquals(
          new CivilDate(date.getYear(), date.getMonthValue(), date.getDayOfMonth()),
          CivilDate.ofEpochDay(day));
      assertEquals(
          day, CivilDate.epochDay(date.getYear(), date.getMonthValue(), date.getDayOfMonth()));
    }
  }

  @Test
  void aTimestampTellsItsZoneAndItsDigits() {
    assertTrue(parse(DataType.TIMESTAMPTZ, "1970-01-01T01:00:00.0000015+01"));
    assertEquals(1, parser.raw());
    assertTrue(parser.hadZone());
    assertEquals(7, parser.fractionDigits());
  }
}
