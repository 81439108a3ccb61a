package dev.plimsoll.internal.function.cast;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.text.Decimals;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class FloatToDecimalTest {
  @Test
  void tiesAndTheirNeighboursRoundAsTheyPrint() {
    SplittableRandom random = new SplittableRandom(3);
    for (int round = 0; round < 20_000; round++) {
      int scale = random.nextInt(25);
      int precision = random.nextInt(Math.max(1, scale), 39);
      long digits = (random.nextLong() >> random.nextInt(14, 64)) * 10 + (round % 4 == 0 ? 0 : 5);
      double near = BigDecimal.valueOf(digits, scale + 1).doubleValue();
      for (double value : new double[] {near, Math.nextUp(near), Math.nextDown(near)}) {
        BigDecimal expected =
            new BigDecimal(Double.toString(value)).setScale(scale, RoundingMode.HALF_UP);
        Value cast = Casts.apply(Value.of(value), DataType.decimal(precision, scale), true);
        assertEquals(
            expected.precision() > precision ? null : expected,
            cast.isNull() ? null : Decimals.get(cast.vector(), 0),
            value + " to " + precision + ", " + scale);
      }
    }
  }
}
