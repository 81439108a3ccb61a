package dev.plimsoll.internal.exec.hash;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Interval;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.exec.Execution;
import dev.plimsoll.internal.exec.Settings;
import dev.plimsoll.kernels.LaneOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GroupHashTableTest {
  private final Workspace workspace = Workspace.unpooled();

  @Test
  void givesEqualKeysOneDenseIdAndStoresThemCanonically() {
    for (int seed = 0; seed < 120; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      List<KeyShape> shapes = KeyShape.some(random);
      int distinct = 1 << random.nextInt(12);
      GroupHashTable table = new GroupHashTable(shapes.stream().map(KeyShape::type).toList());
      Map<List<Integer>, Integer> model = new HashMap<>();
      KeyedRows inserted = new KeyedRows(shapes, random.nextInt(1500), distinct, false, random);
      forEachId(
          inserted,
          random,
          table,
          true,
          (key, id) -> assertEquals(model.computeIfAbsent(key, _ -> id), id));
      assertEquals(model.size(), table.size(), "seed " + seed);
      assertEquals(model.size(), Set.copyOf(model.values()).size());
      Vector[] stored = table.keys();
      model.forEach(
          (key, id) -> {
            for (int i = 0; i < stored.length; i++) {
              assertEquals(shapes.get(i).value(key.get(i)), Value.of(stored[i], id));
            }
          });
      KeyedRows sought = new KeyedRows(shapes, 500, 4 * distinct, false, random);
      forEachId(
          sought, random, table, false, (key, id) -> assertEquals(model.getOrDefault(key, -1), id));
    }
  }

  private void forEachId(
      KeyedRows rows,
      SplittableRandom random,
      GroupHashTable table,
      boolean inserting,
      BiConsumer<List<Integer>, Integer> check) {
    for (Batch batch : rows.batches(1 << random.nextInt(9))) {
      Vector[] keys = batch.columns().subList(0, batch.columnCount() - 1).toArray(Vector[]::new);
      int[] ids =
          inserting
              ? table.insert(keys, batch.size(), batch.selection(), workspace)
              : table.lookup(keys, batch.size(), batch.selection(), workspace);
      long[] positions = ((FixedWidthVector) batch.column(keys.length)).longs();
      for (int i = 0; i < batch.size(); i++) {
        if (positions[i] >= 0) {
          check.accept(rows.key((int) positions[i]), ids[i]);
        } else if (inserting) {
          assertTrue(ids[i] >= 0 && ids[i] < Math.max(1, table.size()));
        } else {
          assertEquals(-1, ids[i]);
        }
      }
    }
  }

  @Test
  void steadyFloatKeysKeepTheirIdsAndStillTakeNewOnes() {
    SplittableRandom random = new SplittableRandom(2);
    GroupHashTable table = new GroupHashTable(List.of(DataType.DOUBLE));
    Map<String, Integer> model = new HashMap<>();
    for (int batch = 0; batch < 200; batch++) {
      double[] values =
          random
              .ints(1000, -100, 100)
              .mapToDouble(step -> step == 0 && random.nextBoolean() ? -0.0 : step / 4.0)
              .toArray();
      values[7] =
          batch % 50 == 49
              ? 1000 + batch
              : batch % 60 == 30 ? Double.longBitsToDouble(-1 - batch) : values[7];
      long[] longs = Arrays.stream(values).mapToLong(Double::doubleToRawLongBits).toArray();
      int[] ids =
          table.insert(
              new Vector[] {new FixedWidthVector(DataType.DOUBLE, longs.length, null, longs)},
              longs.length,
              workspace);
      for (int row = 0; row < longs.length; row++) {
        assertEquals(
            model.computeIfAbsent(Double.toString(values[row] + 0.0), _ -> model.size()), ids[row]);
      }
    }
  }

  @Test
  void keepsIdsWhileAscendingKeysOutgrowEachCoding() {
    for (KeyShape shape :
        List.of(KeyShape.SMALL_INTEGER, KeyShape.SPARSE_INTEGER, KeyShape.CODED_STRING)) {
      SplittableRandom random = new SplittableRandom(1);
      GroupHashTable table = new GroupHashTable(List.of(shape.type()));
      for (int first = 0; first < 80_000; first += 1000) {
        int[] numbers =
            IntStream.concat(IntStream.range(first, first + 1000), random.ints(100, 0, first + 1))
                .toArray();
        assertArrayEquals(
            numbers,
            table.insert(
                new Vector[] {shape.vector(numbers, numbers, random)}, numbers.length, workspace));
      }
    }
  }

  /** Returns keys that all have one hash, and lie too far apart to be packed. */
  private static Vector[] colliding(long... firsts) {
    long[] seconds = Arrays.stream(firsts).map(first -> -KeyHashing.combine(first, 0)).toArray();
    return new Vector[] {
      new FixedWidthVector(DataType.BIGINT, firsts.length, null, firsts),
      new FixedWidthVector(DataType.BIGINT, firsts.length, null, seconds)
    };
  }

  @Test
  void tellsApartKeysWithOneHash() {
    Vector[] keys = colliding(10, 20, 10, 30, 40, 30);
    assertArrayEquals(new long[6], KeyHashing.hash(keys, 6, workspace));
    GroupHashTable table = new GroupHashTable(List.of(DataType.BIGINT, DataType.BIGINT));
    assertArrayEquals(new int[] {0, 1, 0, 2, 3, 2}, table.insert(keys, 6, workspace));
    assertArrayEquals(new int[] {3, -1, 1}, table.lookup(colliding(40, 50, 20), 3, workspace));

    try (Execution execution = new Execution(Settings.defaults(), Runnable::run, List.of())) {
      JoinHashTable index = JoinHashTable.of(keys, workspace.mask(6, true), execution);
      int[] followers = {0, 1, 2, 3, 4, 5};
      assertEquals(2, index.advance(new int[6], followers, 6));
      assertEquals(List.of(2, 5), List.of(followers[0], followers[1]));
      int[] rows = new int[3];
      int[] heads = new int[3];
      assertEquals(
          2,
          index
              .newReader()
              .find(colliding(30, 50, 20), 3, workspace.mask(3, true), rows, heads, workspace));
      assertEquals(List.of(0, 3, 2, 1), List.of(rows[0], heads[0], rows[1], heads[1]));
      JoinHashTable single =
          JoinHashTable.of(
              new Vector[] {KeyShape.DOUBLE.value(0).vector(), Value.of(0).vector()},
              workspace.mask(1, true),
              execution);
      Vector[] other = {
        KeyShape.DOUBLE.value(1).vector(),
        Value.of(KeyHashing.combine(0, 0) - KeyHashing.combine(LaneOrder.CANONICAL_NAN, 0)).vector()
      };
      assertEquals(
          0, single.newReader().find(other, 1, workspace.mask(1, true), rows, heads, workspace));
    }
  }

  /**
   * Short strings are coded by what follows a common prefix, until one comes that has no such code.
   */
  @Test
  void tellsApartStringsAroundACommonPrefix() {
    SplittableRandom random = new SplittableRandom(1);
    for (int trial = 0; trial < 400; trial++) {
      String prefix = "a\0b-device-0000-0000".substring(0, trial % 20);
      GroupHashTable table = new GroupHashTable(List.of(DataType.VARCHAR));
      Map<String, Integer> model = new HashMap<>();
      for (int batch = 0; batch < 6; batch++) {
        List<String> strings = new ArrayList<>();
        VectorBuilder keys = new VectorBuilder(DataType.VARCHAR);
        for (int row = 0; row < 20; row++) {
          StringBuilder text = new StringBuilder(prefix);
          random.ints(random.nextInt(5 + batch), 0, 2).forEach(text::appendCodePoint);
          if (batch > 1 && !text.isEmpty() && random.nextInt(40) == 0) {
            text.setCharAt(random.nextInt(text.length()), 'x');
          }
          strings.add(row == 7 ? "NULL" : text.toString());
          keys = row == 7 ? keys.appendNull() : keys.appendString(text.toString());
        }
        Vector[] columns = {keys.build()};
        int[] found = table.lookup(columns, 20, workspace);
        for (int row = 0; row < 20; row++) {
          assertEquals(model.getOrDefault(strings.get(row), -1), found[row]);
        }
        int[] ids = table.insert(columns, 20, workspace);
        for (int row = 0; row < 20; row++) {
          int id = ids[row];
          assertEquals(model.computeIfAbsent(strings.get(row), _ -> id), id);
        }
        assertEquals(model.size(), Set.copyOf(model.values()).size());
      }
    }
  }

  @Test
  void choosesAmongEqualIntervalsWhateverTheirOrder() {
    List<Value> equal =
        Stream.of(
                new Interval(1, 0, 0),
                new Interval(0, 30, 0),
                new Interval(0, 29, Interval.NANOS_PER_DAY))
            .map(interval -> Value.ofWide(DataType.INTERVAL, interval.pack()))
            .toList();
    for (List<Value> order : List.of(equal, equal.reversed())) {
      GroupHashTable table = new GroupHashTable(List.of(DataType.INTERVAL));
      order.forEach(value -> table.insert(new Vector[] {value.vector()}, 1, workspace));
      assertEquals(1, table.size());
      assertEquals(equal.getLast(), Value.of(table.keys()[0], 0));
    }
  }
}
