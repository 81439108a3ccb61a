package dev.plimsoll.kernels;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LaneFormatTest {
  private final SplittableRandom random = new SplittableRandom(3);

  @Test
  void wideningKeepsEveryValueAndEveryBit() {
    for (LaneFormat format : LaneFormat.values()) {
      int count = format.bytes() == 2 ? 65_536 : 4100;
      int width = format.bytes();
      long[] stored = new long[count];
      Arrays.setAll(stored, i -> width == 2 ? i : Fixtures.stored(format, random));
      byte[] bytes = new byte[3 + count * width];
      IntStream.range(0, count * width)
          .forEach(at -> bytes[3 + at] = (byte) (stored[at / width] >>> (8 * (at % width))));
      long[] lanes = new long[count + 1];
      format.widen(bytes, 3, lanes, 1, count);
      byte[] single = new byte[bytes.length];
      for (int i = 0; i < count; i++) {
        long lane = lanes[i + 1];
        assertEquals(lane, format.get(bytes, 3 + i * width));
        assertEquals(lane, format.get(MemorySegment.ofArray(bytes), 3 + (long) i * width));
        assertEquals(stored[i], format.narrow(lane));
        format.put(lane, single, 3 + i * width);
        BigDecimal value = Fixtures.value(format, stored[i]);
        if (format.order() != LaneOrder.FLOAT) {
          assertEquals(value.longValue(), lane);
        } else if (value != null) {
          assertEquals(0, value.compareTo(new BigDecimal(Double.longBitsToDouble(lane))));
        } else {
          assertEquals(Fixtures.isNaN(format, stored[i]), LaneOrder.isNaN(lane));
        }
      }
      assertArrayEquals(bytes, single);
      try (Arena arena = Arena.ofConfined()) {
        MemorySegment back = arena.allocate(bytes.length);
        format.narrow(lanes, 1, back, 3, count);
        assertArrayEquals(bytes, back.toArray(ValueLayout.JAVA_BYTE));
      }
    }
  }

  @Test
  void halvesRoundOnceAtEveryTie() {
    for (int bits = 0; bits < 0x7c00; bits++) {
      double low = Float.float16ToFloat((short) bits);
      double high = Float.float16ToFloat((short) (bits + 1));
      double tie = (low + Math.min(high, 65_536)) / 2;
      assertEquals(Double.doubleToLongBits(low), LaneFormat.FLOAT16.round(Math.nextDown(tie)));
      assertEquals(
          Double.doubleToLongBits(bits % 2 == 0 ? low : high), LaneFormat.FLOAT16.round(tie));
      assertEquals(Double.doubleToLongBits(-high), LaneFormat.FLOAT16.round(-Math.nextUp(tie)));
    }
  }

  @Test
  void aNaNRoundsToTheCanonicalOneAndNeverNarrowsToInfinity() {
    for (LaneFormat format : Fixtures.FLOATS) {
      assertEquals(0x7ff8000000000000L, format.round(Double.longBitsToDouble(-1)));
      assertTrue(Fixtures.isNaN(format, format.narrow(0x7ff0000000000001L)));
    }
  }
}
