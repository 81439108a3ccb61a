package dev.plimsoll.kernels.internal.sum;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;

class ScaleTest {
  private static long lane(double value) {
    return Double.doubleToRawLongBits(value);
  }

  @Test
  void aScaleTakesJustItsExponentsAndZero() {
    Scale scale = Scale.of(3, 11);
    assertTrue(fits(scale, 0.0));
    assertFalse(fits(scale, -0.0));
    for (int exponent = -1030; exponent <= 1024; exponent++) {
      boolean inside = exponent >= -8 && exponent < 3;
      assertEquals(inside, fits(scale, Math.scalb(1.0, exponent)));
      assertEquals(inside, fits(scale, Math.scalb(-Math.nextDown(2.0), exponent)));
    }
  }

  @Test
  void aFewFloatsDoNotDrawTheScaleAway() {
    long[] sample =
        DoubleStream.of(1.5, 3, 0.7, 1e30, 1e-30, Double.NaN, 0, 0, 0, 0)
            .mapToLong(ScaleTest::lane)
            .toArray();
    Scale scale = Scale.covering(sample, sample.length, 11, 2);
    assertTrue(fits(scale, 0.7) && fits(scale, 3));
  }

  private static boolean fits(Scale scale, double value) {
    return Scale.fits(lane(value), scale.least(), scale.most());
  }
}
