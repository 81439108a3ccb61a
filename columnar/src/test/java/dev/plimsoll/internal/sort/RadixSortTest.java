package dev.plimsoll.internal.sort;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class RadixSortTest {
  @Test
  void sortsARangeStablyWhateverTheKeysLookLike() {
    SplittableRandom random = new SplittableRandom(1);
    List<LongSupplier> shapes =
        List.of(
            random::nextLong,
            () -> random.nextLong(-3, 3),
            () -> random.nextLong() >> random.nextInt(64),
            () ->
                random.nextInt(50) == 0
                    ? Long.MIN_VALUE
                    : random.nextInt(50) == 0 ? Long.MAX_VALUE : random.nextInt(5000),
            () -> Double.doubleToRawLongBits(random.nextGaussian()));
    RadixSort sort = new RadixSort();
    for (LongSupplier shape : shapes) {
      for (int count : new int[] {0, 1, 2, 24, 25, 26, 100, 1000, 30_000}) {
        long[] original = LongStream.generate(shape).limit(count + 6).toArray();
        long[] keys = original.clone();
        int[] rows = IntStream.range(0, keys.length).toArray();
        List<Integer> expected = Arrays.stream(rows).boxed().collect(Collectors.toList());
        expected.subList(3, count + 3).sort(Comparator.comparingLong(row -> original[row]));
        sort.sort(keys, rows, 3, count + 3);
        assertArrayEquals(expected.stream().mapToInt(row -> row).toArray(), rows);
        assertArrayEquals(expected.stream().mapToLong(row -> original[row]).toArray(), keys);
      }
    }
  }
}
