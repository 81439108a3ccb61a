package dev.plimsoll.bench;

import dev.plimsoll.Database;
import dev.plimsoll.bench.harness.Folders;
import dev.plimsoll.bench.harness.Options;
import dev.plimsoll.internal.store.codec.Codec;
import dev.plimsoll.kernels.BinaryElementary;
import dev.plimsoll.kernels.Elementary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Prints digests of the bits that functions, sums, distances and codecs give on seeded data. Every
 * processor must print the same.
 */
public final class BitDigests {
  private static final String HELP =
      """
      --rows N        the size [100000]
      --seed N        picks the data [1]""";

  private static final double[] SPECIAL = {
    0,
    -0.0,
    1,
    -1,
    Double.NaN,
    Double.longBitsToDouble(0xfff0_0000_0000_0001L),
    Double.POSITIVE_INFINITY,
    Double.NEGATIVE_INFINITY,
    Double.MIN_VALUE,
    Double.MAX_VALUE
  };

  private static final List<String> ARITHMETIC =
      List.of(
          "wild + other",
          "wild - other",
          "wild * other",
          "wild / other",
          "wild % other",
          "-wild",
          "abs(wild)",
          "sqrt(wild)",
          "round(wild, 3)",
          "floor(wild)",
          "least(wild, other)",
          "greatest(wild, other)",
          "TRY_CAST(wild AS FLOAT)",
          "TRY_CAST(wild AS FLOAT16)",
          "TRY_CAST(wild AS BIGINT)::DOUBLE",
          "wild::VARCHAR::DOUBLE",
          "normal::FLOAT * price::FLOAT",
          "normal * price + wide");

  private static final List<String> STATISTICS =
      List.of(
          "sum(wild)",
          "sum(wide)",
          "avg(price)",
          "stddev(wide)",
          "var_pop(price)",
          "corr(normal, price)",
          "covar_samp(wide, normal)",
          "skewness(normal)",
          "kurtosis(price)",
          "product(normal)",
          "geomean(price)",
          "quantile_cont(wide, 0.3)",
          "weighted_avg(normal, price)",
          "min(wild)",
          "max(wild)");

  private static final List<String> DISTANCES =
      List.of("array_distance(u, v)", "array_cosine_distance(u, v)", "array_inner_product(u, v)");

  private BitDigests() {}

  public static void main(String[] arguments) throws IOException {
    Options options = new Options(HELP, arguments);
    try (Database database = Database.temporary()) {
      fill(database, options);
      for (String kernels : List.of("scalar", "simd")) {
        database.execute("SET kernels = '" + kernels + "'");
        printQueries(database, kernels);
      }
    }
    for (Codec codec : Codec.values()) {
      printStored(codec.toString(), options);
    }
    printStored("auto", options);
  }

  private static void printQueries(Database database, String kernels) {
    for (Elementary function : Elementary.values()) {
      print(
          database,
          kernels,
          function,
          Stream.of("wild", "normal", "price").map(x -> function + "(" + x + ")"),
          "");
    }
    for (BinaryElementary function : BinaryElementary.values()) {
      print(
          database,
          kernels,
          function,
          Stream.of("wild, other", "price, normal").map(x -> function + "(" + x + ")"),
          "");
    }
    print(database, kernels, "arithmetic", ARITHMETIC.stream(), "");
    print(database, kernels, "totals", STATISTICS.stream(), "");
    print(database, kernels, "groups", STATISTICS.stream(), "GROUP BY id % 37");
    print(
        database,
        kernels,
        "windows",
        STATISTICS.stream().map(call -> call + " OVER (ORDER BY id ROWS 9 PRECEDING)"),
        "");
    print(database, kernels, "distances", DISTANCES.stream(), "");
  }

  /** The content hash takes all NaNs for one, so it is given their bits. */
  private static void print(
      Database database, String kernels, Object name, Stream<String> floats, String tail) {
    String columns = String.join(", ", floats.map(call -> "float_bits(" + call + ")").toList());
    System.out.printf(
        Locale.ROOT,
        "%s %s %s%n",
        kernels,
        name,
        database.contentHash("SELECT " + columns + " FROM t " + tail));
  }

  /** Prints digests of a table's files, and of what is read back from them. */
  private static void printStored(String codec, Options options) throws IOException {
    Path folder = Files.createTempDirectory("plimsoll-bits");
    try (Database database = Database.open(folder)) {
      database.execute("SET threads = 1; SET force_compression = '" + codec + "'");
      fill(database, options);
      long files = 0;
      for (Path file : Folders.entries(folder.resolve("data"))) {
        files += Files.isRegularFile(file) ? Arrays.hashCode(Files.readAllBytes(file)) : 0;
      }
      System.out.println(codec + " files " + Long.toHexString(files));
      print(
          database,
          codec,
          "values",
          Stream.of("wild", "other", "wide", "normal", "price", "u[1]", "v[19]"),
          "");
    } finally {
      Folders.delete(folder);
    }
  }

  /** Draws with integers and plain arithmetic alone, which are the same everywhere. */
  private static void fill(Database database, Options options) {
    int rows = options.number("--rows");
    SplittableRandom random = new SplittableRandom(options.number("--seed"));
    Object[][] vectors = new Object[2][rows];
    for (Object[] column : vectors) {
      Arrays.setAll(column, _ -> random.doubles(19, -1, 1).toArray());
    }
    database.execute(
        "CREATE TABLE t (id BIGINT, wild DOUBLE, other DOUBLE, wide DOUBLE, normal DOUBLE, price DOUBLE, u FLOAT[19], v DOUBLE[19], note VARCHAR)");
    database
        .table("t")
        .append(
            LongStream.range(0, rows).toArray(),
            wild(random, rows),
            wild(random, rows),
            random.doubles(rows, -1, 1).map(x -> Math.scalb(x, random.nextInt(-60, 60))).toArray(),
            random.doubles(rows).map(x -> x - random.nextDouble()).toArray(),
            random.ints(rows, 1, 100_000).mapToDouble(cents -> cents / 100.0).toArray(),
            vectors[0],
            vectors[1],
            random.ints(rows).mapToObj(n -> "order " + n + " via route " + n % 7).toArray());
  }

  private static double[] wild(SplittableRandom random, int rows) {
    return random
        .longs(rows)
        .mapToDouble(
            bits ->
                bits % 8 == 0
                    ? SPECIAL[random.nextInt(SPECIAL.length)]
                    : Double.longBitsToDouble(bits))
        .toArray();
  }
}
