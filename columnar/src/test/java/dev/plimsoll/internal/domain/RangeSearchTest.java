package dev.plimsoll.internal.domain;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.kernels.LaneOrder;
import dev.plimsoll.kernels.Masks;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class RangeSearchTest {
  @Test
  void agreesWithTestingEachRange() {
    SplittableRandom random = new SplittableRandom(5);
    for (int round = 0; round < 400; round++) {
      int spread = random.nextInt(1, 64);
      long[] edges =
          LongStream.concat(
                  LongStream.generate(() -> random.nextLong() >> random.nextInt(spread))
                      .limit(random.nextInt(8, 200)),
                  round % 3 == 0 ? LongStream.of(Long.MIN_VALUE, Long.MAX_VALUE) : LongStream.of())
              .distinct()
              .sorted()
              .toArray();
      int width = round % 2;
      long[] firsts = IntStream.range(0, edges.length / 2).mapToLong(i -> edges[2 * i]).toArray();
      long[] lasts =
          IntStream.range(0, firsts.length).mapToLong(i -> edges[2 * i + width]).toArray();
      long[] values = LongStream.of(edges).flatMap(e -> LongStream.of(e - 1, e, e + 1)).toArray();
      long[] out = new long[Masks.words(values.length)];
      new RangeSearch(LaneOrder.SIGNED, firsts, lasts)
          .select(values, values.length, out, Workspace.unpooled());
      for (int row = 0; row < values.length; row++) {
        long value = values[row];
        assertEquals(
            IntStream.range(0, firsts.length)
                .anyMatch(i -> firsts[i] <= value && value <= lasts[i]),
            Masks.get(out, row),
            "round " + round + ", value " + value);
      }
    }
  }
}
