package dev.plimsoll.internal.domain;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.plimsoll.internal.columnar.BytesVector;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.FlatColumn;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.kernels.Comparison;
import dev.plimsoll.kernels.Kernels;
import dev.plimsoll.kernels.LaneFormat;
import dev.plimsoll.kernels.Masks;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Checks domains against plain sets of places on a short ladder of values. */
class DomainTest {
  private record Sample(Domain domain, IntPredicate holds) {}

  private final SplittableRandom random = new SplittableRandom(2);

  @Test
  void combinationsMatchTheRowsThatTheirPredicatesDo() {
    // Reused arrays hold what the last trial left in them.
    Workspace workspace = new Workspace(Kernels.scalar());
    for (Ladder ladder : Ladder.ALL) {
      // The first two words of the mask are full, and the last is not.
      int[] rungs =
          IntStream.range(0, 200)
              .map(row -> random.nextInt(ladder.nullRung() + (row < 128 ? 0 : 1)))
              .toArray();
      long[] rows = {-1, -1, random.nextLong(), 0xff};
      List<Vector> forms = forms(ladder, rungs);
      for (int trial = 0; trial < 150; trial++) {
        Sample sample = sample(ladder, trial % 4);
        DomainMatcher matcher = new DomainMatcher(sample.domain);
        for (Vector vector : forms) {
          workspace.reset();
          long[] wanted = trial % 3 == 0 ? new long[] {0xff, 0, 0, 0x81} : rows;
          assertMatches(
              sample,
              rungs,
              wanted,
              matcher.select(vector, wanted, trial % 2 == 0 ? workspace : Workspace.unpooled()));
        }
      }
    }
  }

  /** Strings also come as codes, of one dictionary twice and then of another. */
  private List<Vector> forms(Ladder ladder, int[] rungs) {
    Vector plain = ladder.vector(rungs, random);
    List<Vector> forms = new ArrayList<>(List.of(plain));
    int count = ladder.nullRung();
    for (int turn = 0; plain instanceof BytesVector && turn < 2; turn++) {
      int shift = turn;
      BytesVector entries =
          (BytesVector)
              ladder.vector(
                  IntStream.range(0, count).map(code -> (code + count - shift) % count).toArray(),
                  random);
      int[] codes = IntStream.of(rungs).map(rung -> (rung + shift) % count).toArray();
      forms.addAll(
          Collections.nCopies(
              2,
              BytesVector.decode(
                  entries, codes, rungs.length, plain.presence(), Workspace.unpooled())));
    }
    return forms;
  }

  private static void assertMatches(Sample sample, int[] rungs, long[] rows, long[] matched) {
    for (int row = 0; row < rungs.length; row++) {
      assertEquals(
          Masks.get(rows, row) && sample.holds.test(rungs[row]),
          Masks.get(matched, row),
          sample.domain::toString);
    }
  }

  @Test
  void aColumnIsMatchedWhereItLies() {
    Ladder ladder = Ladder.ALL.getFirst();
    int[] rungs = random.ints(128, 0, ladder.nullRung() + 1).toArray();
    FixedWidthVector vector = (FixedWidthVector) ladder.vector(rungs, random);
    long[] rows = {-1, random.nextLong()};
    FlatColumn stored =
        new FlatColumn(
            vector.type(),
            rungs.length,
            vector.presence(),
            LaneFormat.FLOAT64,
            Arena.ofAuto().allocateFrom(ValueLayout.JAVA_LONG, vector.longs()),
            null);
    int matched = 0;
    for (int trial = 0; trial < 200; trial++) {
      Sample sample = sample(ladder, trial % 3);
      DomainMatcher matcher = new DomainMatcher(sample.domain);
      long[] found =
          matcher.trySelect(
              stored, rows, new Workspace(trial % 4 == 0 ? Kernels.scalar() : Kernels.simd()));
      if (found != null) {
        assertMatches(sample, rungs, rows, found);
        matched += sample.domain.hasValues() && !sample.domain.hasAllValues() ? 1 : 0;
      }
    }
    assertTrue(matched > 20);
  }

  @Test
  void domainsOverlapExactlyWhenTheirIntersectionIsNotEmpty() {
    for (Ladder ladder : Ladder.ALL) {
      for (int trial = 0; trial < 500; trial++) {
        Sample one = sample(ladder, 2);
        Sample other = sample(ladder, 2);
        boolean overlaps = one.domain.overlaps(other.domain);
        Domain both = one.domain.intersect(other.domain);
        assertEquals(!both.isEmpty(), overlaps);
        assertTrue(
            overlaps
                || IntStream.rangeClosed(0, ladder.nullRung())
                    .noneMatch(one.holds.and(other.holds)));
        Domain same = other.domain.intersect(one.domain);
        assertTrue(both.equals(same) && both.hashCode() == same.hashCode());
        assertTrue(
            !one.domain.equals(other.domain)
                || IntStream.rangeClosed(0, ladder.nullRung())
                    .allMatch(rung -> one.holds.test(rung) == other.holds.test(rung)));
      }
    }
  }

  @Test
  void aFilterJoinsTheAnswersOfItsColumns() {
    List<RowFilter> leaves =
        IntStream.range(0, 3)
            .<RowFilter>mapToObj(column -> new RowFilter.In(column, Domain.ALL))
            .toList();
    RowFilter filter =
        new RowFilter.And(
            List.of(leaves.get(0), new RowFilter.Or(leaves.subList(1, 3)), RowFilter.all()));
    RowFilter mirrored = filter.mapLeaves(in -> new RowFilter.In(2 - in.column(), in.domain()));
    for (int answers = 0; answers < 8; answers++) {
      BitSet holds = BitSet.valueOf(new long[] {answers});
      assertEquals(
          holds.get(0) && (holds.get(1) || holds.get(2)),
          filter.mayMatch((column, _) -> holds.get(column)));
      assertEquals(
          holds.get(2) && (holds.get(1) || holds.get(0)),
          mirrored.mayMatch((column, _) -> holds.get(column)));
    }
  }

  @Test
  void listsOfIntegersMatchJustTheirMembers() {
    for (long first : new long[] {Long.MIN_VALUE, -70, Long.MAX_VALUE - 300}) {
      Set<Long> members =
          random
              .longs(first == -70 ? 5 : 40, 0, 301)
              .mapToObj(offset -> first + offset)
              .collect(Collectors.toSet());
      // Those far away would land on a member if only their low bits counted.
      long[] values =
          LongStream.range(-400, 880)
              .flatMap(
                  offset ->
                      LongStream.of(
                          first + offset,
                          first + offset + (1L << 40),
                          first + offset + Long.MIN_VALUE))
              .toArray();
      values[0] = members.iterator().next() + (1L << 40);
      Workspace workspace = Workspace.unpooled();
      long[] matched =
          new DomainMatcher(Domain.anyOf(members.stream().map(Key.FixedWidth::new).toList()))
              .select(
                  new FixedWidthVector(DataType.BIGINT, values.length, null, values),
                  workspace.mask(values.length, true),
                  workspace);
      for (int row = 0; row < values.length; row++) {
        assertEquals(members.contains(values[row]), Masks.get(matched, row));
      }
    }
  }

  @Test
  void listsOfStringsMatchJustTheirMembers() {
    for (int trial = 0; trial < 80; trial++) {
      // Some differ only in their middle, and some only by a trailing zero byte.
      String edge = "e".repeat(trial % 11);
      List<String> all =
          IntStream.range(0, 300)
              .mapToObj(i -> edge + (i < 3 ? "" : i / 3) + edge + "\0".repeat(i % 3))
              .toList();
      VectorBuilder builder = new VectorBuilder(DataType.VARCHAR);
      all.forEach(text -> builder.appendBytes(text.getBytes(UTF_8), 0, text.length()));
      Vector vector = builder.build();
      Set<Integer> listed = random.ints(trial + 1, 0, 300).boxed().collect(Collectors.toSet());
      Domain domain = Domain.anyOf(listed.stream().map(row -> Key.of(vector, row)).toList());
      long[] rows = random.longs(5).toArray();
      long[] in = new DomainMatcher(domain).select(vector, rows, Workspace.unpooled());
      long[] out =
          new DomainMatcher(domain.otherValues()).select(vector, rows, Workspace.unpooled());
      for (int row = 0; row < all.size(); row++) {
        assertEquals(Masks.get(rows, row) && listed.contains(row), Masks.get(in, row));
        assertEquals(Masks.get(rows, row) && !listed.contains(row), Masks.get(out, row));
      }
    }
  }

  @Test
  void onlyOneRangeOfKeysCanBeMatchedInPlace() {
    for (Key key : List.of(Key.of(Value.of(1)), Key.of(Value.of("a")))) {
      FlatColumn flat =
          new FlatColumn(
              DataType.BIGINT,
              64,
              null,
              LaneFormat.INT64,
              MemorySegment.ofArray(new long[64]),
              null);
      for (Domain half : List.of(Domain.between(key, null), Domain.between(null, key))) {
        assertEquals(
            key instanceof Key.FixedWidth,
            new DomainMatcher(half).trySelect(flat, new long[] {-1}, new Workspace(Kernels.simd()))
                != null);
      }
    }
  }

  @Test
  void theEndsOfTheIntegersBoundNothing() {
    assertTrue(Domain.compare(Comparison.LESS, new Key.FixedWidth(Long.MIN_VALUE)).isEmpty());
    assertTrue(Domain.compare(Comparison.GREATER, new Key.FixedWidth(Long.MAX_VALUE)).isEmpty());
    assertTrue(
        Domain.compare(Comparison.EQUAL, new Key.FixedWidth(Long.MAX_VALUE))
            .contains(new Key.FixedWidth(Long.MAX_VALUE)));
  }

  @Test
  void pointsAreListedOnlyWhenFew() {
    List<Key> words = Stream.of("", "a", "a\0", "b").map(word -> Key.of(Value.of(word))).toList();
    assertEquals(words, Domain.anyOf(words.reversed()).points(4));
    assertNull(Domain.anyOf(words).points(3));
    assertEquals(words.subList(0, 1), Domain.anyOf(words.subList(0, 1)).points(1));
    assertNull(Domain.anyOf(words).otherValues().points(100));
    assertNull(Domain.between(words.get(1), null).points(100));
    assertNull(Domain.between(words.get(1), words.get(3)).points(100));
  }

  private Sample sample(Ladder ladder, int depth) {
    int absent = ladder.nullRung();
    IntFunction<Key> key = rung -> Key.of(ladder.value(rung, random));
    int rung = random.nextInt(absent);
    return switch (random.nextInt(depth == 0 ? 4 : 9)) {
      case 0 -> new Sample(Domain.ONLY_NULL, row -> row == absent);
      case 1 -> {
        Comparison op = Comparison.values()[random.nextInt(6)];
        yield new Sample(
            Domain.compare(op, key.apply(rung)), row -> row != absent && op.holds(row - rung));
      }
      case 2 -> {
        List<Integer> members = random.ints(random.nextInt(9), 0, absent).boxed().toList();
        yield new Sample(
            Domain.anyOf(members.stream().map(key::apply).toList()), members::contains);
      }
      case 3 -> {
        int last = random.nextInt(absent);
        yield new Sample(
            Domain.between(key.apply(rung), key.apply(last)), row -> row >= rung && row <= last);
      }
      case 4, 5 -> {
        Sample inner = sample(ladder, depth - 1);
        boolean withNull = random.nextInt(3) == 0;
        yield new Sample(
            inner.domain.otherValues().withNull(withNull),
            row -> row == absent ? withNull : !inner.holds.test(row));
      }
      case 6 -> {
        List<Sample> parts =
            Stream.generate(() -> sample(ladder, depth - 1)).limit(random.nextInt(1, 4)).toList();
        yield new Sample(
            Domain.intersection(parts.stream().map(Sample::domain).toList()),
            row -> parts.stream().allMatch(part -> part.holds.test(row)));
      }
      default -> {
        Sample left = sample(ladder, depth - 1);
        Sample right = sample(ladder, depth - 1);
        yield new Sample(left.domain.union(right.domain), left.holds.or(right.holds));
      }
    };
  }
}
