package dev.plimsoll.kernels;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Groups' statistics against BigInteger, however their rows are added, merged and read. */
class GroupedMomentsTest {
  private static final List<Statistic> STATES =
      List.of(
          Statistic.SUM,
          Statistic.MEAN,
          Statistic.SAMPLE_VARIANCE,
          Statistic.SAMPLE_COVARIANCE,
          Statistic.CORRELATION);

  private final SplittableRandom random = new SplittableRandom(3);

  static void assertHolds(List<ExactMoments> expected, Statistic statistic, GroupedMoments state) {
    int first = expected.size() / 3;
    long[] lanes = new long[expected.size()];
    long[] presence = new long[1];
    Moments whole = new Moments(statistic);
    for (int[] part : new int[][] {{first, expected.size() - first}, {0, first}}) {
      state.results(part[0], part[1], lanes, presence);
      for (int i = 0; i < part[1]; i++) {
        ExactMoments group = expected.get(part[0] + i);
        assertEquals(group.count() >= statistic.minimumRows(), Masks.get(presence, i));
        group.assertGives(statistic, Double.longBitsToDouble(lanes[i]));
        state.load(part[0] + i, whole);
        group.assertSums(whole);
      }
    }
  }

  /** A state under test, and what its groups should hold. */
  private final class Tracked {
    final Statistic statistic;
    final GroupedMoments state;
    final List<ExactMoments> expected = new ArrayList<>();

    Tracked(Statistic statistic) {
      this.statistic = statistic;
      this.state = new GroupedMoments(statistic);
    }

    void expect(int group, ExactMoments more) {
      while (expected.size() <= group) {
        expected.add(ExactMoments.NONE);
      }
      state.ensureGroups(expected.size());
      expected.set(group, expected.get(group).plus(more));
    }

    void add(Summands rows, Kernels kernels, int way) {
      int group = way >= 4 ? random.nextInt(expected.size() + 1) : -1;
      if (group < 0) {
        IntStream.range(0, rows.expected().size())
            .forEach(each -> expect(each, rows.expected().get(each)));
      } else {
        expect(group, rows.total());
      }
      long[] x = Fixtures.lanes(rows.x());
      long[] y = Fixtures.lanes(rows.y());
      switch (way) {
        case 0 -> state.add(rows.groups(), x, y, rows.mask(), rows.rows());
        case 1, 2 -> state.add(kernels, rows.groups(), x, y, rows.mask(), rows.rows());
        case 4 -> state.add(kernels, group, x, y, rows.mask(), rows.rows());
        default -> rows.addInPlace(kernels, state, group, random.nextInt(3));
      }
    }

    void merge(Tracked other) {
      int shift = random.nextInt(2);
      for (int group = 0; group < other.expected.size(); group++) {
        expect(group + shift, other.expected.get(group));
        state.merge(other.state, group, group + shift);
      }
    }

    void check() {
      assertHolds(expected, statistic, state);
      long[] sum = new long[1];
      if (state.gives(Statistic.SUM)) {
        state.results(Statistic.SUM, 0, 1, sum, new long[1]);
        expected.getFirst().assertGives(Statistic.SUM, Double.longBitsToDouble(sum[0]));
      }
    }
  }

  private Summands pick(List<Summands> pool) {
    return pool.get(random.nextInt(pool.size()));
  }

  @Test
  void fewRowsAreExact() {
    for (int trial = 0; trial < 700; trial++) {
      Tracked whole = new Tracked(STATES.get(trial % STATES.size()));
      whole.add(pick(Summands.SHORT), Kernels.scalar(), random.nextInt(6));
      if (random.nextBoolean()) {
        Tracked part = new Tracked(whole.statistic);
        part.add(pick(Summands.SHORT), Kernels.scalar(), random.nextInt(6));
        whole.merge(part);
      }
      if (random.nextBoolean()) {
        whole.add(pick(Summands.SHORT), Kernels.scalar(), 0);
      }
      whole.check();
    }
  }

  /** Groups start to share a scale only after some thousand rows. */
  private Tracked warmedUp(Statistic statistic) {
    Tracked tracked = new Tracked(statistic);
    for (int i = 0; i < 3; i++) {
      tracked.add(WorstBlocks.ORDINARY, Kernels.scalar(), 0);
    }
    return tracked;
  }

  @Test
  void manyRowsAreExact() {
    for (int trial = 0; trial < 150; trial++) {
      Tracked tracked = warmedUp(STATES.get(trial % STATES.size()));
      for (int step = 0; step < 3; step++) {
        tracked.add(pick(Summands.LONG), Kernels.scalar(), random.nextInt(1, 4));
      }
      if (random.nextBoolean()) {
        Tracked merged = new Tracked(tracked.statistic);
        merged.merge(tracked);
        merged.check();
      }
      tracked.check();
    }
  }

  /** A few rows outside the shared scale, from just past its ends on, take another way. */
  @Test
  void outliersAreExact() {
    double[] usual = random.doubles(2048, 1, 2).toArray();
    for (int exponent : new int[] {-1070, -600, -45, -34, -33, -25, -17, -16, -15, 1, 12, 600}) {
      double[] x = usual.clone();
      double[] y = usual.clone();
      for (int row = 7; row < x.length - 1; row += 90) {
        x[row] = Math.scalb(x[row], exponent);
        y[row + 1] = Math.scalb(-y[row + 1], exponent);
      }
      Summands rows = Summands.of(x, y);
      Summands scale = Summands.of(usual, usual);
      for (Statistic statistic : STATES) {
        Tracked tracked = new Tracked(statistic);
        for (int step = 0; step < 6; step++) {
          tracked.add(step < 4 ? scale : rows, Kernels.scalar(), 1 + step % 2 * 2);
        }
        tracked.check();
      }
    }
  }

  /** The largest values that a scale takes fill the high parts, and the smallest the low ones. */
  @Test
  void theEndsOfTheSharedScaleLoseNoBit() {
    double[] usual = random.doubles(2048, 1, 2).toArray();
    for (Statistic statistic : STATES) {
      for (int shift = 0; shift < 4; shift++) {
        boolean linear = statistic == Statistic.SUM || statistic == Statistic.MEAN;
        int top = (linear ? 7 : 3) + shift / 2;
        int bottom = (linear ? -20 : -8) - shift % 2;
        double[] x = new double[8192];
        Arrays.setAll(
            x,
            row ->
                row % 1021 == 0
                    ? Math.scalb(random.nextDouble(1, 2), bottom)
                    : Math.scalb(2 - random.nextDouble() / 1000, top - 1));
        Tracked tracked = new Tracked(statistic);
        for (int step = 0; step < 4; step++) {
          tracked.add(
              step < 3 ? Summands.of(usual, usual) : Summands.of(x, x), Kernels.scalar(), 0);
        }
        tracked.check();
      }
    }
  }

  /** The words of a group wrap around, and are drained at about a million rows. */
  @Test
  void millionsOfTheLargestRowsAreExact() {
    double[] usual = random.doubles(2048, 1, 2).toArray();
    for (double largest : new double[] {Math.nextDown(8.0), 8 - 0x1p-18}) {
      double[] x = new double[8192];
      double[] y = new double[8192];
      Arrays.fill(x, largest);
      Arrays.fill(y, -largest);
      x[0] = 0x1p-8;
      y[1] = -0x1p-8;
      Summands rows = Summands.of(x, y);
      boolean whole = largest == 8 - 0x1p-18;
      double[] first = Arrays.stream(usual).map(value -> whole ? 1 : value).toArray();
      Tracked tracked = new Tracked(Statistic.CORRELATION);
      for (int step = 0; step < 300; step++) {
        tracked.add(step < 3 ? Summands.of(first, first) : rows, Kernels.scalar(), 0);
      }
      tracked.check();
    }
  }

  /** Whole numbers skip the splitting of their products, up to some number of bits. */
  @Test
  void wholeNumbersOfAnyLengthAreExact() {
    for (int bits = 17; bits <= 27; bits++) {
      long limit = 1L << bits;
      Summands rows =
          Summands.of(
              random.longs(2048, limit - 999, limit).asDoubleStream().toArray(),
              random.longs(2048, -limit, 999 - limit).asDoubleStream().toArray());
      Tracked tracked = new Tracked(Statistic.CORRELATION);
      for (int repeat = 0; repeat < 4; repeat++) {
        tracked.add(rows, Kernels.scalar(), 1);
      }
      tracked.check();
    }
  }

  @Test
  void theWorstBlocksLoseNoBit() {
    for (Summands rows : WorstBlocks.ALL) {
      for (int way : new int[] {1, 3, 4, 5}) {
        Statistic statistic = STATES.get(random.nextBoolean() ? 0 : random.nextInt(STATES.size()));
        Tracked tracked = way < 4 ? warmedUp(statistic) : new Tracked(statistic);
        for (int repeat = 0; repeat < (way < 4 ? 3 : 1); repeat++) {
          tracked.add(rows, Kernels.scalar(), way);
        }
        tracked.check();
      }
    }
  }

  @Test
  void storedValuesAreExactInPlace() {
    for (Summands rows :
        Stream.of(Summands.SHORT, Summands.LONG, WorstBlocks.ALL).flatMap(List::stream).toList()) {
      Tracked tracked =
          new Tracked(STATES.get(random.nextInt(rows.rows() < 200 ? STATES.size() : 2)));
      tracked.add(rows, Kernels.simd(), 5);
      tracked.check();
    }
  }

  /** Each sum is two floats, and its mean is on or right beside the midpoint of two. */
  @Test
  void meansNearATieAreRoundedOnce() {
    for (int trial = 0; trial < 400; trial++) {
      double[] x = new double[random.nextInt(2, 12)];
      double mean =
          Math.scalb(
              trial % 4 == 0 ? Math.nextDown(2.0) : random.nextDouble(1, 2),
              List.of(0, 0, 448, -449, -400, -1000, -1020, 1015).get(random.nextInt(8)));
      x[0] = mean * x.length;
      x[1] = Math.fma(mean, (double) x.length, -x[0]) + x.length * Math.ulp(mean) / 2;
      x[1] +=
          random.nextInt(-1, 2)
              * Math.scalb(Math.ulp(x[1]), random.nextInt(2) * random.nextInt(50));
      Tracked tracked = new Tracked(Statistic.MEAN);
      tracked.add(Summands.whole(x, x), Kernels.scalar(), 0);
      tracked.check();
    }
  }

  @Test
  void storedValuesThatLieFarApartAreExact() {
    for (Summands rows : WorstBlocks.FAR_APART) {
      for (Statistic statistic : List.of(Statistic.MEAN, Statistic.SAMPLE_VARIANCE)) {
        GroupedMoments state = new GroupedMoments(statistic);
        state.ensureGroups(1);
        rows.addInPlace(Kernels.scalar(), state, 0, 2);
        assertHolds(rows.expected(), statistic, state);
      }
    }
  }

  /** The first and the last row do not count, but the magnitudes cover them. */
  @Test
  void negativeZerosKeepTheirSignAmongOtherValues() {
    for (int rows : new int[] {20, 128}) {
      for (double other : new double[] {1, 1e-90}) {
        double[] x =
            IntStream.range(0, rows)
                .mapToDouble(row -> row == 0 ? 1 : row == rows - 1 ? other : -0.0)
                .toArray();
        Summands zeros =
            Summands.of(x, x, Fixtures.maskOf(rows, row -> x[row] == 0), new int[rows], 1);
        GroupedMoments state = new GroupedMoments(Statistic.SUM);
        state.ensureGroups(1);
        zeros.addInPlace(Kernels.simd(), state, 0, 2);
        assertHolds(zeros.expected(), Statistic.SUM, state);
      }
    }
  }

  @Test
  void aThreadsFirstSumIsExact() throws Exception {
    try (ExecutorService thread = Executors.newSingleThreadExecutor()) {
      thread.submit(this::storedValuesThatLieFarApartAreExact).get();
    }
  }

  @Test
  void aStateRefusesWhatItDoesNotKeep() {
    GroupedMoments sums = new GroupedMoments(Statistic.SUM);
    sums.ensureGroups(1);
    assertTrue(
        sums.gives(Statistic.SUM)
            && new GroupedMoments(Statistic.SAMPLE_VARIANCE).gives(Statistic.MEAN));
    assertFalse(new GroupedMoments(Statistic.MEAN).gives(Statistic.SAMPLE_VARIANCE));
    assertThrows(
        IllegalArgumentException.class,
        () -> sums.results(Statistic.MEAN, 0, 1, new long[1], new long[1]));
    assertThrows(
        IllegalArgumentException.class, () -> sums.merge(new GroupedMoments(Statistic.MEAN), 0, 0));
  }
}
