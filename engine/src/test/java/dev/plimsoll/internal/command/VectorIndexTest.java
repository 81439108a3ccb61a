package dev.plimsoll.internal.command;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.plimsoll.Database;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A search through the index gives the scan's rows, order and bits. */
class VectorIndexTest {
  private static final String[][] ORDERS = {
    {"array_distance", ""},
    {"1 - array_cosine_similarity", ""},
    {"1 - array_cosine_distance", " DESC"},
    {"-array_inner_product", ""},
    {"array_cosine_distance", ""},
    {"array_cosine_similarity", " DESC"},
    {"array_inner_product", " DESC"},
    {"list_negative_inner_product", ""}
  };

  private final Database database = Database.temporary();

  @AfterEach
  void close() {
    database.close();
  }

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("plimsoll.vectorSeeds", 6));
  }

  /** Vectors of one of several kinds, each hard on some bound. */
  private record Cloud(Random random, int kind, double scale, double[][] centres) {
    static Cloud of(Random random, int kind, int dimension, double scale) {
      double[][] centres = new double[12][];
      Arrays.setAll(centres, _ -> random.doubles(dimension, -1, 1).toArray());
      return new Cloud(random, kind, scale, centres);
    }

    double[] next() {
      double length = scale * (kind == 3 ? Math.scalb(1.0, random.nextInt(-8, 8)) : 1);
      return Arrays.stream(centres[random.nextInt(centres.length)])
          .map(
              centre ->
                  length
                      * switch (kind) {
                        case 1 -> random.nextInt(3) - 1; // Many ties, and zero vectors.
                        case 2 -> 1000 + centre + 1e-4 * random.nextGaussian();
                        case 4 -> random.nextInt(5) == 0 ? centre : 0;
                        default -> centre + 0.3 * random.nextGaussian();
                      })
          .toArray();
    }

    Object odd() {
      List<Double> vector = new ArrayList<>(Arrays.stream(next()).boxed().toList());
      Double[] elements = {null, Double.NaN, Double.POSITIVE_INFINITY, 6e4, 1e-42, -0.0};
      vector.set(0, elements[random.nextInt(elements.length)]);
      return random.nextInt(6) == 0 ? null : vector;
    }
  }

  private void append(Cloud cloud, int from, int count, boolean withOdd) {
    Object[] vectors = new Object[count];
    Arrays.setAll(
        vectors, _ -> withOdd && cloud.random.nextInt(50) == 0 ? cloud.odd() : cloud.next());
    database.table("t").append(IntStream.range(from, from + count).toArray(), vectors);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void exactSearchEqualsTheScan(int seed) {
    Random random = new Random(seed * 7919L);
    String width = List.of("FLOAT", "DOUBLE", "FLOAT16").get(seed % 3);
    int dimension = List.of(1, 3, 16, 37).get(seed % 4);
    double[] scales =
        switch (width) {
          case "FLOAT16" -> new double[] {1, 1e-5};
          case "FLOAT" -> new double[] {1, 1, 1e-14, 1e12, 1e-30};
          default -> new double[] {1, 1, 1e-15, 1e14, 1e200};
        };
    Cloud cloud = Cloud.of(random, seed % 5, dimension, scales[random.nextInt(scales.length)]);
    String type = width + (random.nextInt(4) == 0 ? "[]" : "[" + dimension + "]");
    database.execute("CREATE TABLE t (id INTEGER, v " + type + ")");
    append(cloud, 0, seed % 2 == 0 ? 1500 : 200, true);
    database.execute("CREATE INDEX i ON t USING vector (v)");
    compare(cloud, "t", type);
    append(cloud, 2000, 40, true);
    database.execute("DELETE FROM t WHERE id % 7 = 0");
    database.execute("UPDATE t SET v = ?::" + type + " WHERE id % 90 = 1", (Object) cloud.next());
    compare(cloud, "t", type);
    database.execute("OPTIMIZE t");
    compare(cloud, random.nextBoolean() ? "t" : "t FOR VERSION AS OF 4", type);
  }

  private void compare(Cloud cloud, String table, String type) {
    Random random = cloud.random;
    for (int round = 0; round < 3; round++) {
      String[] order = ORDERS[random.nextInt(ORDERS.length)];
      Object target = random.nextInt(10) == 0 ? cloud.odd() : cloud.next();
      String rows = "(SELECT id, %s(v, $1::%s) AS d FROM %s)".formatted(order[0], type, table);
      String filter =
          List.of("true", "id % 3 = 1", "id < 9", "d IS NOT NULL").get(random.nextInt(4));
      String sort = " ORDER BY d" + order[1];
      List<List<Object>> nearest =
          same(
              "FROM %s WHERE %s%s LIMIT %d OFFSET %d"
                  .formatted(rows, filter, sort, 1 + random.nextInt(30), random.nextInt(2)),
              target);
      if (!nearest.isEmpty()) {
        Object edge = nearest.get(random.nextInt(nearest.size())).get(1);
        String test = List.of(" < ", " <= ", " = ", " >= ", " > ").get(random.nextInt(5));
        same("FROM " + rows + " WHERE d" + test + "$2", target, edge);
        same("FROM " + rows + " WHERE d" + test + "$2" + sort + ", id DESC LIMIT 5", target, edge);
        same(
            "SELECT q.id, t.id FROM t q JOIN t ON %s(t.v, q.v)%s$1 WHERE q.id < 4 ORDER BY ALL"
                .formatted(order[0], test),
            edge);
      }
      String pair = order[0] + "(t.v, q.v)" + order[1];
      same("SELECT q.id, t.id FROM t, t q WHERE q.id < 3 ORDER BY " + pair + ", 1, 2 LIMIT 7");
      same(
          "SELECT t.id FROM t, (SELECT $1::" + type + " AS v) q ORDER BY " + pair + " LIMIT 7",
          target);
      same(
          "SELECT id, (SELECT nullif(id % 9, 0) FROM t ORDER BY "
              + pair
              + ", id LIMIT 1) FROM (FROM t WHERE id < 4) q ORDER BY id");
      same(
          """
          SELECT q.id, n.* FROM t q, LATERAL (SELECT id, %s(v, q.v) AS d FROM t WHERE %s%s, id LIMIT 3) n
          WHERE q.id < 6 ORDER BY ALL"""
              .formatted(
                  order[0],
                  List.of("true", "id <> q.id", "id % 4 > q.id % 4", "id > 50")
                      .get(random.nextInt(4)),
                  sort));
    }
  }

  /** Boxed floats are equal by their bits. */
  private List<List<Object>> same(String sql, Object... parameters) {
    database.execute("SET use_indexes = 'never'");
    List<List<Object>> scanned = database.query(sql, parameters).toList();
    database.execute("SET use_indexes = 'always'");
    assertEquals(scanned, database.query(sql, parameters).toList(), sql);
    return scanned;
  }

  private String explain(String sql, Object... parameters) {
    return database.query("EXPLAIN ANALYZE " + sql, parameters).toList().stream()
        .map(line -> (String) line.getFirst())
        .collect(Collectors.joining("\n"));
  }

  @Test
  void fewRowsAreMeasuredAndTheRecallIsMet() {
    Random random = new Random(1);
    double[][] vectors = new double[6000][];
    Arrays.setAll(vectors, _ -> random.doubles(12).toArray());
    database.execute("CREATE TABLE t (id INTEGER, v DOUBLE[12])");
    database.table("t").append(IntStream.range(0, vectors.length).toArray(), vectors);
    database.execute("CREATE INDEX i ON t USING vector (v)");
    String search = "SELECT id FROM t ORDER BY array_distance(v, ?) LIMIT 10";
    for (String sql :
        List.of(search, "FROM t WHERE array_distance(v, ?) BETWEEN 0 AND 0.5 AND id % 2 = 0")) {
      String plan = explain(sql, (Object) vectors[0]);
      assertTrue(
          plan.matches("(?s).*vector on v\\), exact.*rows skipped by index: 5,?9\\d\\d.*"), plan);
    }
    String lateral =
        "FROM t q, LATERAL (FROM t WHERE id <> q.id ORDER BY array_distance(v, q.v) LIMIT 2) WHERE q.id < 3";
    assertTrue(explain(lateral).contains("vector on v"), explain(lateral));

    database.execute("CREATE RULE r AS " + search.replace("?", Arrays.toString(vectors[0])));
    database.execute("SET vector_recall = 0.7");
    assertFalse(explain("FROM r").contains("approximate"));
    assertTrue(explain(search, (Object) vectors[0]).contains("approximate with recall 0.7"));
    int found = 0;
    for (int query = 0; query < 100; query++) {
      double[] target = random.doubles(12).toArray();
      List<Object> ids =
          database.query(search, (Object) target).toList().stream().map(List::getFirst).toList();
      assertEquals(10, ids.size());
      found += (int) nearest(vectors, target).stream().filter(ids::contains).count();
    }
    assertTrue(found >= 700 && found < 1000, found + " of 1000");
  }

  @Test
  void aSearchScansOnlyWhereTheBoundsFail() {
    // The first half are all the same, and one in a hundred of the rest is far out.
    database.execute(
        """
        CREATE TABLE t AS SELECT i AS id, CASE WHEN i < 4000 THEN [9, 9, 9] WHEN i % 100 = 0 THEN [i * 1e9, 0, 0]
          ELSE [sin(i), cos(7 * i), sin(3 * i + 1)] END::FLOAT[3] AS v FROM range(8000) r(i);
        CREATE INDEX i ON t USING vector (v)""");
    Map<String, Boolean> skipsMost =
        Map.of(
            "ORDER BY v <-> [0, 1, 0] LIMIT 5", true,
            "WHERE v <-> [sin(4001), cos(28007), sin(12004)]::FLOAT[3] < 0.03", true,
            "WHERE id % 999 = 1 ORDER BY v <-> [0, 1, 0] LIMIT 5", true,
            "ORDER BY v <-> [9, 9, 8] LIMIT 5", false,
            "WHERE v <-> [0, 1, 0] < 3", false,
            "ORDER BY v <-> [0, 1, 0] LIMIT 500", false);
    skipsMost.forEach(
        (rest, skips) -> {
          String sql = "SELECT id FROM t " + rest;
          List<List<Object>> scanned = same(sql);
          database.execute("RESET use_indexes");
          assertEquals(scanned, database.query(sql).toList(), sql);
          String plan = explain(sql);
          assertEquals(skips, plan.matches("(?s).*rows skipped by index: 7,?9\\d\\d.*"), plan);
        });
  }

  @Test
  void commonFormsUseTheIndex() {
    database.execute(
        "CREATE TABLE t AS SELECT range AS id, [sin(id), cos(id), id % 7]::FLOAT[3] AS v FROM range(3000)");
    database.execute("CREATE INDEX i ON t USING vector (v)");
    for (String sql :
        List.of(
            "FROM t ORDER BY 1 - array_cosine_similarity(v, [1, 2, 3]) LIMIT ?",
            "FROM t WHERE 1 - (v <=> [1, 2, 3]) > 0.99 AND id > ?",
            "FROM t ORDER BY -array_inner_product(v, [1, 2, 3]) LIMIT ?",
            "WITH q AS (FROM t WHERE id = 5) FROM t, q ORDER BY t.v <-> q.v LIMIT ?",
            "SELECT (SELECT id FROM t ORDER BY v <-> q.v LIMIT 1) FROM (FROM t WHERE id < ?) q",
            "FROM (FROM t WHERE id < 2) q LEFT JOIN LATERAL (FROM t ORDER BY v <-> q.v LIMIT $1 OFFSET $1) ON true ORDER BY ALL")) {
      assertTrue(explain(sql, 3).contains("vector on v"), explain(sql, 3));
      same(sql, 3);
    }
    String near = "FROM t WHERE v <-> [0, 1, 3] < 0.1";
    long count = database.query(near).toList().size();
    assertTrue(
        database
            .query("EXPLAIN ANALYZE DELETE " + near)
            .toList()
            .toString()
            .contains("vector on v"));
    assertEquals(List.of(List.of(3000 - count)), database.query("SELECT count(*) FROM t").toList());
  }

  @Test
  void theRecallIsMetWhereAFilterLeavesOnlyFarRows() {
    Random random = new Random(2);
    Cloud cloud = Cloud.of(random, 0, 16, 1);
    double[][] vectors = new double[12_000][];
    Arrays.setAll(vectors, _ -> cloud.next());
    database.execute("CREATE TABLE t (id INTEGER, v DOUBLE[16])");
    database.table("t").append(IntStream.range(0, vectors.length).toArray(), vectors);
    database.execute("CREATE INDEX i ON t USING vector (v)");
    database.execute("SET vector_recall = 0.9");
    double[][] allowed =
        Arrays.stream(vectors)
            .map(v -> v[0] > 0.5 ? v : IntStream.range(0, 16).mapToDouble(_ -> 99).toArray())
            .toArray(double[][]::new);
    int found = 0;
    for (int query = 0; query < 50; query++) {
      double[] target = cloud.next();
      List<List<Object>> rows =
          database
              .query("SELECT id FROM t WHERE v[1] > 0.5 ORDER BY v <-> ? LIMIT 10", (Object) target)
              .toList();
      found +=
          (int) nearest(allowed, target).stream().filter(id -> rows.contains(List.of(id))).count();
    }
    assertTrue(found >= 450, found + " of 500");
  }

  private static List<Integer> nearest(double[][] vectors, double[] target) {
    double[] squares = new double[vectors.length];
    for (int row = 0; row < vectors.length; row++) {
      for (int i = 0; i < target.length; i++) {
        squares[row] += (vectors[row][i] - target[i]) * (vectors[row][i] - target[i]);
      }
    }
    return IntStream.range(0, vectors.length)
        .boxed()
        .sorted(Comparator.comparingDouble(row -> squares[row]))
        .limit(10)
        .toList();
  }
}
