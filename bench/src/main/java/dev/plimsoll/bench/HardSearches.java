package dev.plimsoll.bench;

import dev.plimsoll.Database;
import dev.plimsoll.Result;
import dev.plimsoll.bench.harness.Markdown;
import dev.plimsoll.bench.harness.Times;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Times searches that defeat the vector index's bounds, with the index and by a scan. The argument
 * is a database's folder. The first run only fills it.
 */
public final class HardSearches {
  private static final int ELEMENTS = 12_800_000;
  private static final int APPENDED_ROWS = 10_000;
  private static final long WARM_NANOS = 250_000_000;
  private static final int RUNS = 30;
  private static final String NEAREST = "SELECT id FROM %s ORDER BY v <-> ? LIMIT 10";

  /** A table of generated vectors. */
  private record Cloud(String name, int dimension, Function<Random, double[]> vectors) {}

  private record Search(String title, Cloud cloud, String sql) {}

  private static final Cloud UNIFORM =
      new Cloud("uniform", 128, random -> random.doubles(128).toArray());
  private static final Cloud GAUSSIAN =
      new Cloud("gaussian", 768, random -> normal(random, 768, 0, 1));
  private static final Cloud SHORT = new Cloud("short", 8, random -> normal(random, 8, 0, 1));
  private static final Cloud ALIKE =
      new Cloud("alike", 128, random -> normal(random, 128, 1, 1e-5));
  private static final Cloud TIES =
      new Cloud("ties", 128, random -> normal(new Random(random.nextInt(4)), 128, 0, 1));
  private static final Cloud OUTLIERS =
      new Cloud(
          "outliers", 128, random -> normal(random, 128, 0, random.nextInt(200) == 0 ? 1e9 : 1));

  private static final List<Search> SEARCHES =
      List.of(
          new Search("Uniform, 128 dimensions", UNIFORM, NEAREST),
          new Search("Gaussian, 768 dimensions", GAUSSIAN, NEAREST),
          new Search("Nearly equal vectors", ALIKE, NEAREST),
          new Search("The same by cosine", ALIKE, NEAREST.replace("<->", "<=>")),
          new Search("Four distinct vectors", TIES, NEAREST),
          new Search("One in 200 is 10^9 times as long", OUTLIERS, NEAREST),
          limit(UNIFORM, 900),
          limit(UNIFORM, 10_000),
          limit(SHORT, 5_000),
          limit(SHORT, 50_000),
          within(UNIFORM, 4.1),
          within(UNIFORM, 4.3),
          within(UNIFORM, 5),
          within(SHORT, 2),
          within(SHORT, 4),
          where(UNIFORM, "id %% 1000 = 0"),
          where(UNIFORM, "id %% 200 = 0"),
          where(UNIFORM, "id %% 50 = 0"),
          where(UNIFORM, "id %% 2 = 0"),
          where(UNIFORM, "id < 3000"),
          where(UNIFORM, "md5(id::VARCHAR) LIKE '00%%'"),
          where(SHORT, "id %% 100 = 0"),
          where(SHORT, "id %% 2 = 0"));

  private HardSearches() {}

  private static double[] normal(Random random, int dimension, double mean, double deviation) {
    return IntStream.range(0, dimension)
        .mapToDouble(_ -> random.nextGaussian(mean, deviation))
        .toArray();
  }

  private static Search limit(Cloud cloud, int count) {
    return new Search(
        cloud.name + ", the nearest " + count,
        cloud,
        "SELECT sum(id) FROM (SELECT id FROM %s ORDER BY v <-> ? LIMIT " + count + ")");
  }

  private static Search within(Cloud cloud, double distance) {
    return new Search(
        cloud.name + ", within " + distance,
        cloud,
        "SELECT count(*) FROM %s WHERE v <-> ? < " + distance);
  }

  private static Search where(Cloud cloud, String condition) {
    return new Search(
        cloud.name + ", " + condition.formatted(),
        cloud,
        NEAREST.replace("ORDER", "WHERE " + condition + " ORDER"));
  }

  public static void main(String[] arguments) {
    try (Database database = Database.open(Path.of(arguments[0]))) {
      database.execute("SET threads = 2");
      if (database.query("SHOW TABLES").toList().isEmpty()) {
        SEARCHES.stream().map(Search::cloud).distinct().forEach(cloud -> load(database, cloud));
        return;
      }
      // The first pass lets the JIT compiler see every path.
      SEARCHES.forEach(search -> time(database, search));
      Markdown table = new Markdown("Search", "Index, ms", "Scan, ms", "Ratio");
      SEARCHES.forEach(search -> table.row(time(database, search)));
      System.out.println(table);
    }
  }

  private static void load(Database database, Cloud cloud) {
    Random random = new Random(1);
    database.execute(
        "BEGIN; CREATE TABLE %s (id INTEGER, v FLOAT[%d])".formatted(cloud.name, cloud.dimension));
    for (int from = 0; from < ELEMENTS / Math.max(16, cloud.dimension); from += APPENDED_ROWS) {
      database
          .table(cloud.name)
          .append(
              IntStream.range(from, from + APPENDED_ROWS).toArray(),
              IntStream.range(0, APPENDED_ROWS).mapToObj(_ -> next(cloud, random)).toArray());
    }
    database.execute(
        "COMMIT; OPTIMIZE %1$s; CREATE INDEX by_%1$s ON %1$s USING vector (v); VACUUM %1$s RETAIN 1 VERSIONS"
            .formatted(cloud.name));
  }

  private static float[] next(Cloud cloud, Random random) {
    double[] wide = cloud.vectors.apply(random);
    float[] vector = new float[wide.length];
    for (int i = 0; i < wide.length; i++) {
      vector[i] = (float) wide[i];
    }
    return vector;
  }

  private static List<String> time(Database database, Search search) {
    String sql = search.sql.formatted(search.cloud.name);
    Random random = new Random(2);
    Times indexed = new Times();
    Times scanned = new Times();
    long end = System.nanoTime() + WARM_NANOS;
    for (int run = 0; run < RUNS || System.nanoTime() < end; run++) {
      float[] query = next(search.cloud, random);
      // Whichever goes second finds more in the processor's cache.
      List<?> before = run % 2 == 0 ? rows(database, "never", sql, query, scanned) : null;
      List<?> found = rows(database, "auto", sql, query, indexed);
      if (!found.equals(before != null ? before : rows(database, "never", sql, query, scanned))) {
        throw new IllegalStateException("The index changes the result of " + sql);
      }
    }
    return List.of(
        search.title,
        Markdown.format("%.2f", indexed.median()),
        Markdown.format("%.2f", scanned.median()),
        Markdown.format("%.2f", indexed.median() / scanned.median()));
  }

  private static List<?> rows(
      Database database, String indexUse, String sql, float[] query, Times times) {
    database.execute("SET use_indexes = '" + indexUse + "'");
    long start = System.nanoTime();
    try (Result result = database.query(sql, (Object) query)) {
      List<?> rows = result.toList();
      times.add((System.nanoTime() - start) / 1e6);
      return rows;
    }
  }
}
