package dev.plimsoll.internal.exec.group;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.domain.Domain;
import dev.plimsoll.internal.domain.Key;
import dev.plimsoll.internal.exec.DomainFilter;
import dev.plimsoll.internal.exec.Execution;
import dev.plimsoll.internal.exec.Operator;
import dev.plimsoll.internal.exec.Settings;
import dev.plimsoll.internal.exec.hash.KeyShape;
import dev.plimsoll.internal.exec.hash.KeyedRows;
import dev.plimsoll.internal.exec.sort.Table;
import dev.plimsoll.internal.function.Argument;
import dev.plimsoll.internal.function.aggregate.AggregateFunction;
import dev.plimsoll.internal.function.catalog.FunctionCatalog;
import dev.plimsoll.internal.plan.AggregateCall;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.NullOrder;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.SortKey;
import dev.plimsoll.internal.scan.BatchStream;
import dev.plimsoll.internal.scan.IndexUse;
import dev.plimsoll.internal.scan.MemorySource;
import dev.plimsoll.internal.scan.WrappedMorsels;
import dev.plimsoll.internal.text.Zone;
import dev.plimsoll.kernels.Kernels;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GroupOperatorTest {
  @TempDir private Path temp;

  /** A call, and its answer for the positions of a group's rows. */
  private record Check(AggregateCall call, Function<List<Integer>, Value> model) {}

  @Test
  void givesNoGroupThatAPushedFilterRejects() {
    Column key = new Column("key", DataType.BIGINT);
    Table table =
        new Table(
            List.of(key),
            LongStream.range(0, 40).mapToObj(row -> List.<Object>of(row % 4)).toList());
    try (Execution execution = Table.execution(1, 1 << 30, 8, temp)) {
      Operator ignoresFilters = () -> table.scan(execution).open();
      GroupOperator grouping =
          new GroupOperator(
              new Plan.Aggregate(table.plan(), List.of(key), List.of(key), List.of()),
              ignoresFilters,
              execution);
      grouping.restrict(0, () -> Domain.between(null, new Key.FixedWidth(1)));
      // Most of the first batch passes, so the rest of the input goes untested.
      grouping.pushFilter(0, new DomainFilter(() -> Domain.between(new Key.FixedWidth(1), null)));
      assertEquals(List.of(List.of(1L)), Table.run(grouping, execution));
    }
  }

  @Test
  void agreesWithAMapOnEveryPath() throws IOException {
    for (int seed = 0; seed < 150; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      List<KeyShape> shapes = new ArrayList<>(seed % 6 == 0 ? List.of() : KeyShape.some(random));
      int keyCount = shapes.size();
      shapes.add(KeyShape.DOUBLE);
      int size = seed % 25 == 0 ? 0 : random.nextInt(600);
      KeyedRows rows =
          new KeyedRows(shapes, size, 1 << random.nextInt(1, 16), seed % 7 == 0, random);
      Column odd = new Column("odd", DataType.BOOLEAN);
      List<Check> checks = checks(rows, odd).stream().filter(_ -> random.nextInt(3) == 0).toList();
      List<Column> keys = rows.columns().subList(0, keyCount);
      Plan input =
          new Plan.Values(
              List.of(), Stream.concat(rows.columns().stream(), Stream.of(odd)).toList());
      Plan.Aggregate plan =
          new Plan.Aggregate(input, keys, keys, checks.stream().map(Check::call).toList());

      Map<List<Integer>, List<Integer>> groups =
          new HashMap<>(keyCount == 0 ? Map.of(List.of(), new ArrayList<>()) : Map.of());
      for (int row = 0; row < size; row++) {
        groups.computeIfAbsent(rows.key(row).subList(0, keyCount), _ -> new ArrayList<>()).add(row);
      }
      Map<List<Value>, Integer> expected = new HashMap<>();
      groups.forEach(
          (key, members) ->
              expected.put(
                  Stream.concat(
                          IntStream.range(0, keyCount)
                              .mapToObj(i -> shapes.get(i).value(key.get(i))),
                          checks.stream().map(check -> check.model.apply(members)))
                      .toList(),
                  1));

      Execution execution = KeyedRows.execution(random, temp);
      try (execution) {
        Operator source =
            () ->
                WrappedMorsels.map(
                    rows.operator(execution).open(),
                    execution::newWorkspace,
                    () -> GroupOperatorTest::withParity);
        assertEquals(
            expected,
            KeyedRows.collect(new GroupOperator(plan, source, execution), execution),
            "seed " + seed);
      }
      assertEquals(execution.memory().limit(), execution.memory().available());
    }
    try (Stream<Path> left = Files.list(temp)) {
      assertEquals(List.of(), left.toList());
    }
  }

  private static List<Check> checks(KeyedRows rows, Column odd) {
    Column x = rows.columns().get(rows.columns().size() - 2);
    Column position = rows.columns().getLast();
    Function<Integer, Integer> number = row -> rows.key(row).getLast();
    Function<List<Integer>, Stream<Integer>> odds =
        members -> members.stream().filter(row -> row % 2 == 1);
    Function<Stream<Integer>, Value> distinctCount =
        members -> Value.of(members.map(number).filter(n -> n >= 0).distinct().count());
    return List.of(
        new Check(call("count", null, false, null, List.of()), members -> Value.of(members.size())),
        new Check(
            call("count", x, false, odd, List.of()),
            members -> Value.of(odds.apply(members).filter(row -> number.apply(row) >= 0).count())),
        new Check(
            call("count", x, true, null, List.of()),
            members -> distinctCount.apply(members.stream())),
        new Check(call("count", x, true, odd, List.of()), odds.andThen(distinctCount)),
        new Check(
            call("list", position, false, null, List.of()),
            members ->
                list(DataType.BIGINT, members.stream().map(row -> Value.of(row.longValue())))),
        new Check(
            call("list", x, true, null, List.of()),
            members ->
                list(
                    DataType.DOUBLE,
                    members.stream().map(number).distinct().map(KeyShape.DOUBLE::value))),
        new Check(
            call("list", position, false, null, List.of(new SortKey(position, true, false))),
            members ->
                list(
                    DataType.BIGINT,
                    members.reversed().stream().map(row -> Value.of(row.longValue())))),
        new Check(
            call("list", position, false, null, List.of(new SortKey(odd, false, false))),
            members ->
                list(
                    DataType.BIGINT,
                    members.stream()
                        .sorted(Comparator.comparingInt(row -> row % 2))
                        .map(row -> Value.of(row.longValue())))));
  }

  private static AggregateCall call(
      String name,
      @Nullable Column argument,
      boolean distinct,
      @Nullable Column filter,
      List<SortKey> order) {
    List<Column> arguments = Stream.ofNullable(argument).toList();
    AggregateFunction function =
        new FunctionCatalog()
            .aggregate(name)
            .resolve(arguments.stream().map(column -> Argument.of(column.type())).toList());
    return new AggregateCall(
        new Column(name, function.result()), function, arguments, distinct, filter, order);
  }

  private static Value list(DataType element, Stream<Value> values) {
    VectorBuilder out = new VectorBuilder(DataType.list(element));
    values.forEach(value -> out.child(0).append(value.vector(), 0));
    int length = out.child(0).size();
    return Value.of((length == 0 ? out.appendNull() : out.endList(length)).build(), 0);
  }

  /** Adds a column that says whether the position is odd. */
  private static Batch withParity(Batch batch, Workspace workspace) {
    long[] parity =
        Arrays.stream(((FixedWidthVector) batch.columns().getLast()).longs())
            .map(raw -> raw & 1)
            .toArray();
    return batch.withColumns(
        1, _ -> new FixedWidthVector(DataType.BOOLEAN, batch.size(), null, parity));
  }

  @Test
  void countsMoreGroupsThanAThreadKeeps() {
    int size = 400_000;
    int groups = 300_000;
    Column key = new Column("key", DataType.DOUBLE);
    long[] longs =
        LongStream.range(0, size)
            .map(row -> Double.doubleToRawLongBits((double) (row % groups)))
            .toArray();
    Plan.Aggregate plan =
        new Plan.Aggregate(
            new Plan.Values(List.of(), List.of(key)),
            List.of(key),
            List.of(key),
            List.of(call("count", null, false, null, List.of())));
    for (long limit : new long[] {1, 1L << 30}) {
      Settings settings =
          new Settings(
              2,
              limit,
              256,
              Kernels.best(),
              IndexUse.AUTO,
              true,
              true,
              false,
              Zone.UTC,
              NullOrder.NULLS_LAST,
              temp,
              "auto",
              1);
      try (Execution execution =
          new Execution(settings, task -> Thread.ofVirtual().start(task), List.of())) {
        Operator source =
            () ->
                MemorySource.morsels(
                    size,
                    List.of(new FixedWidthVector(DataType.DOUBLE, size, null, longs)),
                    256,
                    Kernels.best());
        long[] counts = new long[groups];
        BatchStream results = BatchStream.serial(new GroupOperator(plan, source, execution).open());
        for (Batch batch = results.next(); batch != null; batch = results.next()) {
          for (int row = 0; row < batch.size(); row++) {
            int group = (int) ((FixedWidthVector) batch.column(0)).getDouble(row);
            assertEquals(0, counts[group]);
            counts[group] = ((FixedWidthVector) batch.column(1)).longs()[row];
          }
        }
        assertArrayEquals(
            LongStream.range(0, groups).map(group -> group < size - groups ? 2 : 1).toArray(),
            counts);
      }
    }
  }
}
