package dev.plimsoll.internal.domain;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.LaneVector;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.kernels.Comparison;
import dev.plimsoll.kernels.Masks;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Checks domains against plain sets of places on a short ladder of values. */
class DomainTest {
  /** Ascending; the values of one rung are equal. */
  private static final double[][] LADDER = {
    {Double.NEGATIVE_INFINITY},
    {-Double.MAX_VALUE},
    {-1},
    {-Double.MIN_VALUE},
    {-0.0, 0.0},
    {Double.MIN_VALUE},
    {1},
    {Math.nextUp(1.0)},
    {Double.MAX_VALUE},
    {Double.POSITIVE_INFINITY},
    {Double.NaN, Double.longBitsToDouble(-1), Double.longBitsToDouble(0x7ff0_0000_0000_0001L)}
  };

  private static final int NULL = LADDER.length;

  private record Sample(Domain domain, IntPredicate holds) {}

  private final SplittableRandom random = new SplittableRandom(2);

  @Test
  void combinationsMatchTheRowsThatTheirPredicatesDo() {
    VectorBuilder values = new VectorBuilder(DataType.DOUBLE);
    int[] rungs = random.ints(150, 0, NULL + 1).toArray();
    for (int rung : rungs) {
      if (rung == NULL) {
        values.appendNull();
      } else {
        values.appendDouble(pick(rung));
      }
    }
    Workspace workspace = Workspace.unpooled();
    for (int trial = 0; trial < 2000; trial++) {
      Sample sample = sample(4);
      long[] matched =
          new DomainMatcher(sample.domain)
              .select(values.build(), workspace.mask(rungs.length, true), workspace);
      for (int row = 0; row < rungs.length; row++) {
        assertEquals(
            sample.holds.test(rungs[row]), Masks.get(matched, row), sample.domain::toString);
      }
    }
  }

  @Test
  void domainsOverlapExactlyWhenTheirIntersectionIsNotEmpty() {
    for (int trial = 0; trial < 5000; trial++) {
      Sample one = sample(3);
      Sample other = sample(3);
      boolean overlaps = one.domain.overlaps(other.domain);
      assertEquals(!one.domain.intersect(other.domain).isEmpty(), overlaps);
      assertTrue(overlaps || IntStream.rangeClosed(0, NULL).noneMatch(one.holds.and(other.holds)));
    }
  }

  @Test
  void listsOfIntegersMatchJustTheirMembers() {
    for (long first : new long[] {Long.MIN_VALUE, -70, Long.MAX_VALUE - 300}) {
      Set<Long> members =
          random.longs(40, 0, 301).mapToObj(offset -> first + offset).collect(Collectors.toSet());
      // Those far away would land on a member if only their low bits counted.
      long[] lanes =
          LongStream.range(-400, 900)
              .flatMap(
                  offset ->
                      LongStream.of(
                          first + offset,
                          first + offset + (1L << 40),
                          first + offset + Long.MIN_VALUE))
              .toArray();
      Workspace workspace = Workspace.unpooled();
      long[] matched =
          new DomainMatcher(Domain.anyOf(members.stream().map(Key.Lane::new).toList()))
              .select(
                  new LaneVector(DataType.BIGINT, lanes.length, null, lanes),
                  workspace.mask(lanes.length, true),
                  workspace);
      for (int row = 0; row < lanes.length; row++) {
        assertEquals(members.contains(lanes[row]), Masks.get(matched, row));
      }
    }
  }

  @Test
  void theEndsOfTheIntegersBoundNothing() {
    assertTrue(Domain.compare(Comparison.LESS, new Key.Lane(Long.MIN_VALUE)).isEmpty());
    assertTrue(Domain.compare(Comparison.GREATER, new Key.Lane(Long.MAX_VALUE)).isEmpty());
    assertTrue(
        Domain.compare(Comparison.EQUAL, new Key.Lane(Long.MAX_VALUE))
            .contains(new Key.Lane(Long.MAX_VALUE)));
  }

  @Test
  void pointsAreListedOnlyWhenFew() {
    List<Key> words = Stream.of("", "a", "a\0", "b").map(word -> Key.of(Value.of(word))).toList();
    assertEquals(words, Domain.anyOf(words.reversed()).points(4));
    assertNull(Domain.anyOf(words).points(3));
    assertNull(Domain.between(words.get(1), words.get(3)).points(100));
  }

  private Sample sample(int depth) {
    int rung = random.nextInt(NULL);
    return switch (random.nextInt(depth == 0 ? 3 : 7)) {
      case 0 -> new Sample(Domain.ONLY_NULL, row -> row == NULL);
      case 1 -> {
        Comparison op = Comparison.values()[random.nextInt(6)];
        yield new Sample(Domain.compare(op, key(rung)), row -> row != NULL && op.holds(row - rung));
      }
      case 2 -> {
        List<Integer> members = random.ints(4, 0, NULL).boxed().toList();
        yield new Sample(Domain.anyOf(members.stream().map(this::key).toList()), members::contains);
      }
      case 3 -> {
        Sample inner = sample(depth - 1);
        yield new Sample(inner.domain.otherValues(), row -> row != NULL && !inner.holds.test(row));
      }
      default -> {
        Sample left = sample(depth - 1);
        Sample right = sample(depth - 1);
        yield random.nextBoolean()
            ? new Sample(left.domain.union(right.domain), left.holds.or(right.holds))
            : new Sample(left.domain.intersect(right.domain), left.holds.and(right.holds));
      }
    };
  }

  private Key key(int rung) {
    return Key.of(Value.of(pick(rung)));
  }

  private double pick(int rung) {
    return LADDER[rung][random.nextInt(LADDER[rung].length)];
  }
}
