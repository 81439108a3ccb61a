package dev.plimsoll.internal.exec.sort;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.domain.Domain;
import dev.plimsoll.internal.domain.Key;
import dev.plimsoll.internal.exec.Execution;
import dev.plimsoll.internal.exec.Operator;
import dev.plimsoll.internal.plan.Column;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.SortKey;
import dev.plimsoll.internal.scan.BatchStream;
import dev.plimsoll.internal.scan.Morsels;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SortOperatorTest {
  @TempDir Path directory;

  @Test
  void agreesWithAStableSortOfPlainObjects() {
    for (int seed = 0; seed < 400; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      List<DataType> types =
          random
              .ints(3, -4, Model.TYPES.size())
              .mapToObj(type -> Model.TYPES.get(Math.max(0, type)))
              .toList();
      Table table = Table.random(types, random.nextInt(seed % 10 == 0 ? 4000 : 400), random);
      List<SortKey> keys =
          table.columns().subList(1, 2 + random.nextInt(3)).stream()
              .map(column -> new SortKey(column, random.nextBoolean(), random.nextBoolean()))
              .toList();
      int count = table.rows().size();
      long offset = random.nextBoolean() ? 0 : random.nextInt(random.nextBoolean() ? 5 : count + 2);
      long limit =
          new long[] {-1, -1, Long.MAX_VALUE, random.nextInt(4), random.nextInt(count + 2)}
              [random.nextInt(5)];
      check(table, keys, offset, limit, Table.execution(random, directory), "seed " + seed);
    }
  }

  @Test
  void findsTheLatestRowsOfAscendingInput() {
    Table table = Table.random(List.of(DataType.DOUBLE), 5000, new SplittableRandom(1));
    check(
        table,
        List.of(new SortKey(table.columns().getFirst(), true, false)),
        2,
        5,
        Table.execution(3, 1 << 30, 100, directory),
        "latest");
  }

  @Test
  void findsADeepPageOfInputThatFollowsTheOrder() {
    Column x = new Column("x", DataType.DOUBLE);
    Column id = new Column("id", DataType.BIGINT);
    for (int seed = 0; seed < 120; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      boolean descending = random.nextBoolean();
      List<List<Object>> rows = new ArrayList<>();
      for (long row = 0; row < 600; row++) {
        double value = (row / 20 + random.nextInt(3) - 10) * (descending ? -1 : 1);
        value = value == 0 && random.nextBoolean() ? -0.0 : value;
        value = random.nextInt(100) == 0 ? Double.NaN : value;
        rows.add(Arrays.asList(random.nextInt(30) == 0 ? null : Model.Bits.of(value), -row));
      }
      check(
          new Table(List.of(x, id), rows),
          List.of(new SortKey(x, descending, random.nextBoolean()), new SortKey(id, false, false))
              .subList(0, 1 + seed % 2),
          random.nextInt(100, 300),
          random.nextInt(1, 40),
          Table.execution(1 + seed % 3, 1 << 30, 4, directory),
          "seed " + seed);
    }
  }

  @Test
  void aLateZeroOfTheOtherSignBeatsAThresholdOfZero() {
    Column x = new Column("x", DataType.DOUBLE);
    for (double late : new double[] {-0.0, 0.0}) {
      Table table =
          new Table(
              List.of(x),
              IntStream.range(0, 500)
                  .mapToObj(row -> List.<Object>of(Model.Bits.of(row == 250 ? late : -late)))
                  .toList());
      check(
          table,
          List.of(new SortKey(x, 1 / late > 0, false)),
          0,
          2,
          Table.execution(1, 1 << 30, 10, directory),
          "late " + late);
    }
  }

  @Test
  void comparesVeryLongEqualStringsWithoutDeepRecursion() {
    String start = "x".repeat(300_000);
    Column text = new Column("text", DataType.VARCHAR);
    Table table =
        new Table(
            List.of(text),
            Stream.of("b", "", "a", "b", "", "c")
                .map(end -> List.<Object>of(start + end))
                .toList());
    check(
        table,
        List.of(new SortKey(text, false, false)),
        0,
        -1,
        Table.execution(2, 1, 2, directory),
        "long strings");
  }

  @Test
  void aTopKTellsTheScanWhichRowsItCannotUse() {
    Table table = Table.random(List.of(), 1000, new SplittableRandom(1));
    try (Execution execution = Table.execution(1, 1 << 30, 10, directory)) {
      List<Supplier<Domain>> domains = new ArrayList<>();
      Operator input =
          new Operator() {
            @Override
            public void restrict(int output, Supplier<Domain> domain) {
              domains.add(domain);
            }

            @Override
            public Morsels open() {
              return table.scan(execution).open();
            }
          };
      Table.run(
          new SortOperator(
              new Plan.Sort(
                  table.plan(), List.of(new SortKey(table.columns().getFirst(), false, true))),
              0,
              5,
              input,
              execution),
          execution);
      assertEquals(
          Domain.between(null, new Key.FixedWidth(4)).withNull(true), domains.getFirst().get());
    }
  }

  @Test
  void staysWithinTheLimitAndStopsWhenCancelled() {
    Table table = Table.random(List.of(DataType.DOUBLE), 30_000, new SplittableRandom(1));
    Plan.Sort plan =
        new Plan.Sort(table.plan(), List.of(new SortKey(table.columns().getLast(), false, false)));
    Execution execution = Table.execution(2, 200_000, 10, directory);
    try (execution) {
      BatchStream sorted =
          BatchStream.serial(
              new SortOperator(plan, 0, -1, table.scan(execution), execution).open());
      assertNotNull(sorted.next());
      assertTrue(execution.memory().available() > 0);
      execution.workers().cancel(new PlimsollException(ErrorCode.CANCELLED, "Stop"));
      assertThrows(
          PlimsollException.class,
          () -> Stream.generate(sorted::next).takeWhile(Objects::nonNull).forEach(Batch::columns));
    }
    assertEquals(200_000, execution.memory().available());
  }

  private static void check(
      Table table,
      List<SortKey> keys,
      long offset,
      long limit,
      Execution execution,
      String context) {
    List<List<Object>> expected =
        table.rows().stream()
            .sorted(Model.order(table.columns(), keys, true))
            .skip(offset)
            .limit(limit < 0 ? table.rows().size() : Math.min(limit, table.rows().size()))
            .toList();
    try (execution) {
      Operator sort =
          new SortOperator(
              new Plan.Sort(table.plan(), keys), offset, limit, table.scan(execution), execution);
      Table.assertRows(expected, Table.run(sort, execution), context);
    }
  }
}
