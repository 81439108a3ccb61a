package dev.plimsoll.internal.diff;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.plimsoll.internal.session.Engine;
import dev.plimsoll.internal.session.Session;
import dev.plimsoll.internal.session.Sql;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class DiffTest {
  private static List<String> diff(String columns, String first, String second, String... keys) {
    try (Engine engine = Engine.temporary();
        Session session = engine.newSession()) {
      String form = "(FROM (VALUES %s) t(" + columns + "))";
      Diff diff = new Diff(session, form.formatted(first), form.formatted(second), List.of(keys));
      List<String> lines = new ArrayList<>(diff.columnDifferences());
      diff.run(
          each ->
              lines.add(
                  "%s>%s %s %s x%d"
                      .formatted(
                          Sql.text(each.first()),
                          Sql.text(each.second()),
                          each.gap().kind(),
                          Long.toUnsignedString(each.gap().ulps()),
                          each.copies())));
      return lines;
    }
  }

  @Test
  void orderAndNanBitsAreNoDifference() {
    assertEquals(
        List.of(), diff("k, x", "(1, 'NaN'::DOUBLE), (2, NULL)", "(2, NULL), (1, '-NaN'::DOUBLE)"));
    assertEquals(
        List.of(">3 1.0 NONE 0 x1"),
        diff("k, x", "(1, 'NaN'::DOUBLE), (2, NULL)", "(2, NULL), (3, 1.0), (1, '-NaN'::DOUBLE)"));
  }

  @Test
  void withoutAKeyOnlyNearRowsPair() {
    assertEquals(
        List.of(
            "1 0.0>1 -0.0 ZERO_SIGN 0 x2",
            "1 0.0> NONE 0 x1",
            "2 1.0>2 1.0000000000000004 ULPS 2 x1",
            "3 1.0> NONE 0 x1",
            ">3 2.0 NONE 0 x1"),
        diff(
            "k, x",
            "(1, 0.0), (1, 0.0), (1, 0.0), (2, 1.0), (3, 1.0)",
            "(1, -0.0), (1, -0.0), (2, 1.0000000000000004), (3, 2.0)"));
  }

  @Test
  void aKeyPairsAnyRows() {
    assertEquals(
        List.of(
            "-0.0 5.0>0.0 5.0 ZERO_SIGN 0 x1",
            "1.0 1.0>1.0 2.0 ULPS " + (1L << 52) + " x1",
            "2.0 nan>2.0 NULL OTHER 0 x1",
            "NULL -5e-324>NULL 5e-324 ULPS 2 x1"),
        diff(
            "k, x",
            "(-0.0, 5.0), (1, 1.0), (2, 'NaN'::DOUBLE), (NULL, -5e-324)",
            "(0.0, 5.0), (1, 2.0), (2, NULL), (NULL, 5e-324)",
            "K"));
  }

  @Test
  void ulpsAreThoseOfTheWidthAndReachIntoLists() {
    assertEquals(
        List.of("[1.0, 0.0]>[1.0000001, 0.0] ULPS 1 x1"),
        diff("v", "([1, 0]::FLOAT[])", "([1.0000001, 0]::FLOAT[])"));
    assertEquals(List.of("[0.0]>[-0.0] ZERO_SIGN 0 x1"), diff("v", "([0.0])", "([-0.0])"));
  }

  @Test
  void otherTypesAreReportedAndStillCompared() {
    assertEquals(
        List.of("Column \"n\" is INTEGER in A and BIGINT in B; compared as BIGINT"),
        diff("n", "(1::INTEGER)", "(1::BIGINT)"));
    assertEquals(3, diff("n", "(9007199254740993)", "(9007199254740992::DOUBLE)").size());
  }

  @Test
  void aLargeDiffFitsASmallMemoryLimit() {
    try (Engine engine = Engine.temporary();
        Session session = engine.newSession()) {
      Sql.run(session, "SET memory_limit = '16MB'");
      List<Difference> found = new ArrayList<>();
      new Diff(
              session,
              "(SELECT range AS k, range / 8 AS x FROM range(300000))",
              "(SELECT range AS k, CASE WHEN range = 777 THEN 0 ELSE range / 8 END AS x FROM range(300000))",
              List.of("k"))
          .run(found::add);
      assertEquals(
          List.of("777 0.0"), found.stream().map(each -> Sql.text(each.second())).toList());
    }
  }
}
