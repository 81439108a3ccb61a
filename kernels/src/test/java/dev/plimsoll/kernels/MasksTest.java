package dev.plimsoll.kernels;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import java.util.BitSet;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Checks the mask operations against {@link BitSet}, with stray bits past the last row. */
class MasksTest {
  private final SplittableRandom random = new SplittableRandom(1);

  @Test
  void operationsIgnoreStrayBitsAndLeaveNone() {
    for (int rows = 0; rows <= 200; rows++) {
      long[] left = noise(rows);
      long[] right = noise(rows);
      BitSet one = BitSet.valueOf(left).get(0, rows);
      BitSet other = BitSet.valueOf(right).get(0, rows);
      assertEquals(
          with(one, bits -> bits.and(other)),
          BitSet.valueOf(Masks.and(left, right, rows, noise(rows))));
      assertEquals(
          with(one, bits -> bits.or(other)),
          BitSet.valueOf(Masks.or(left, right, rows, noise(rows))));
      assertEquals(
          with(one, bits -> bits.andNot(other)),
          BitSet.valueOf(Masks.andNot(left, right, rows, noise(rows))));
      int end = rows;
      assertEquals(
          with(one, bits -> bits.flip(0, end)), BitSet.valueOf(Masks.not(left, rows, noise(rows))));
      assertEquals(one.cardinality(), Masks.count(left, rows));
      int[] listed = new int[rows];
      assertArrayEquals(
          one.stream().toArray(), Arrays.copyOf(listed, Masks.toRows(left, rows, listed)));
      for (int from = 0; from <= rows; from++) {
        assertEquals(one.nextSetBit(from), Masks.next(left, from, rows));
      }
    }
  }

  @Test
  void rangesStartAndEndAnywhere() {
    long[] mask = noise(192);
    for (int from = 0; from <= 192; from++) {
      for (int to = from; to <= 192; to++) {
        assertEquals(
            BitSet.valueOf(mask).get(from, to),
            BitSet.valueOf(Masks.slice(mask, from, to - from, noise(to - from))));
        BitSet expected = new BitSet();
        expected.set(from, to);
        long[] range = new long[3];
        Masks.setRange(range, from, to);
        assertEquals(expected, BitSet.valueOf(range));
      }
    }
  }

  private long[] noise(int rows) {
    return random.longs(Masks.words(rows)).toArray();
  }

  private static BitSet with(BitSet bits, Consumer<BitSet> change) {
    BitSet copy = (BitSet) bits.clone();
    change.accept(copy);
    return copy;
  }
}
