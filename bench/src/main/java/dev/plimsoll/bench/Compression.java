package dev.plimsoll.bench;

import dev.plimsoll.bench.harness.DataSet;
import dev.plimsoll.bench.harness.Folders;
import dev.plimsoll.bench.harness.Markdown;
import dev.plimsoll.bench.harness.Options;
import dev.plimsoll.bench.harness.Peer;
import dev.plimsoll.bench.harness.Race;
import dev.plimsoll.bench.harness.Suite;
import dev.plimsoll.bench.harness.TableSource;
import dev.plimsoll.bench.harness.Times;
import dev.plimsoll.bench.harness.Timing;
import dev.plimsoll.bench.suite.DbBenchmarkSuite;
import dev.plimsoll.bench.suite.SensorSuite;
import dev.plimsoll.bench.suite.ShapeSuite;
import dev.plimsoll.bench.suite.SweepSuite;
import dev.plimsoll.bench.suite.TpchSuite;
import dev.plimsoll.bench.suite.TradeSuite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLSyntaxErrorException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * What the table codecs give and cost: sizes and loading times beside DuckDB's database file and
 * its Zstandard Parquet, and query times beside an earlier release.
 */
public final class Compression {
  private static final String HELP =
      """
      --suite REGEX   sweep (telemetry), trades, db-benchmark, tpch, sensors or shapes [sweep|trades|db-benchmark|tpch]
      --files LIST    Parquet or CSV files to size as well, separated by commas []
      --mode NAME     size, which also times loading; codecs of each column; or queries [size]
      --jars FOLDER   the jars of the release that queries are timed beside []
      --only REGEX    the queries to run, by name [.*]
      --rows N        the size; 20000000 is scale 1 for tpch [6000000]
      --runs N        the runs of which the median counts [5]
      --warmup N      the seconds of untimed queries for each release [10]
      --threads N     for every engine [2]
      --data FOLDER   where the data is kept between runs [bench/target/data]""";

  /** The Parquet files of one data set, and the folder for what is made of them. */
  private record Tables(String name, List<Path> files, Path folder) {
    static String nameOf(Path file) {
      return file.getFileName().toString().replaceAll("\\.parquet$", "");
    }

    /** Creates the tables, and returns the milliseconds that it took. */
    double load(Peer engine, String after) throws SQLException {
      long start = System.nanoTime();
      for (Path file : files) {
        engine.execute("CREATE TABLE \"" + nameOf(file) + "\" AS FROM " + Peer.quote(file));
      }
      if (!after.isEmpty()) {
        engine.execute(after);
      }
      return (System.nanoTime() - start) / 1e6;
    }
  }

  private final Options options;
  private final int threads;

  private Compression(Options options) {
    this.options = options;
    this.threads = options.number("--threads");
  }

  public static void main(String[] arguments) throws Exception {
    new Compression(new Options(HELP, arguments)).run();
  }

  private void run() throws Exception {
    Path root = Path.of(options.text("--data"));
    List<Tables> sets = new ArrayList<>();
    for (Suite suite :
        List.of(
            new SweepSuite(1, 1),
            new TradeSuite(),
            new DbBenchmarkSuite(),
            new TpchSuite(),
            new SensorSuite(),
            new ShapeSuite())) {
      if (options.picks("--suite", suite.name().replaceAll("\\d", ""))) {
        DataSet data = DataSet.in(root, suite, options.number("--rows"));
        data.generate(threads);
        sets.add(
            new Tables(
                suite.name(), suite.tables().stream().map(data::parquet).toList(), data.folder()));
        if (options.text("--mode").equals("queries")) {
          race(data, sets.getLast());
        }
      }
    }
    for (String file : options.text("--files").split(",", -1)) {
      if (!file.isEmpty()) {
        sets.add(converted(Path.of(file), root));
      }
    }
    if (options.text("--mode").equals("size")) {
      printSizes(sets);
    } else if (options.text("--mode").equals("codecs")) {
      for (Tables tables : sets) {
        printCodecs(tables);
      }
    }
  }

  /** DuckDB reads the file, so that both engines get the same types. */
  private Tables converted(Path file, Path root) throws SQLException, IOException {
    String name = file.getFileName().toString().replaceAll("\\.[a-z]+$", "");
    Path copy = Files.createDirectories(root.resolve(name)).resolve("t.parquet");
    String source =
        file.toString().endsWith(".csv")
            ? "read_csv(" + Peer.quote(file) + ", nullstr = ['', 'NA'])"
            : Peer.quote(file);
    try (Peer duck = Peer.duckDb(threads)) {
      duck.execute("COPY (FROM " + source + ") TO " + Peer.quote(copy));
    }
    return new Tables(name, List.of(copy), root.resolve(name));
  }

  private void printSizes(List<Tables> sets) throws SQLException, IOException {
    Markdown table =
        new Markdown(
            "Data",
            "Plimsoll, MiB",
            "DuckDB",
            "Parquet",
            "Over the smaller",
            "Load, ms",
            "DuckDB",
            "Ratio");
    double logSum = 0;
    for (Tables tables : sets) {
      Path ours = tables.folder.resolve("sized");
      Path theirs = tables.folder.resolve("sized-duckdb");
      Times ourLoads = new Times();
      Times theirLoads = new Times();
      for (int run = 0; run < options.number("--runs"); run++) {
        Folders.delete(Files.createDirectories(ours));
        Folders.delete(Files.createDirectories(theirs));
        try (Peer plimsoll = Peer.plimsoll(ours, threads);
            Peer duck = Peer.duckDb(threads)) {
          ourLoads.add(tables.load(plimsoll, ""));
          Path file = Files.createDirectories(theirs).resolve("tables.duckdb");
          duck.execute("ATTACH " + Peer.quote(file) + " AS kept; USE kept");
          theirLoads.add(tables.load(duck, "CHECKPOINT kept"));
        }
      }
      long size = Folders.size(ours.resolve("data")) + Folders.size(ours.resolve("log"));
      long parquet = zstandardBytes(tables);
      double ratio = (double) size / Math.min(Folders.size(theirs), parquet);
      logSum += Math.log(ratio);
      table.row(
          tables.name,
          mebibytes(size),
          mebibytes(Folders.size(theirs)),
          mebibytes(parquet),
          Markdown.ratio(ratio),
          Markdown.millis(ourLoads.median()),
          Markdown.millis(theirLoads.median()),
          Markdown.ratio(theirLoads.median() / ourLoads.median()));
    }
    System.out.printf(
        "%s%nGeometric mean of the sizes: %s%n",
        table, Markdown.ratio(Math.exp(logSum / sets.size())));
  }

  private long zstandardBytes(Tables tables) throws SQLException, IOException {
    long bytes = 0;
    for (Path file : tables.files) {
      Path copy = tables.folder.resolve(Tables.nameOf(file) + ".zstd");
      if (!Files.exists(copy)) {
        try (Peer duck = Peer.duckDb(threads)) {
          duck.execute(
              "COPY (FROM %s) TO %s (FORMAT parquet, COMPRESSION zstd)"
                  .formatted(Peer.quote(file), Peer.quote(copy)));
        }
      }
      bytes += Files.size(copy);
    }
    return bytes;
  }

  private static String mebibytes(long bytes) {
    return String.format(Locale.ROOT, "%.3g", bytes / (double) (1 << 20));
  }

  private void printCodecs(Tables tables) throws SQLException, IOException {
    Path folder = tables.folder.resolve("sized");
    Folders.delete(Files.createDirectories(folder));
    try (Peer plimsoll = Peer.plimsoll(folder, threads)) {
      tables.load(plimsoll, "");
      for (Path file : tables.files) {
        System.out.printf("%n%s, %s%n", tables.name, Tables.nameOf(file));
        String show = "SHOW STORAGE FROM \"" + Tables.nameOf(file) + "\"";
        plimsoll.rows(new Suite.Query("codecs", show)).forEach(System.out::println);
      }
    }
  }

  /** Both releases run in this JVM, the earlier one in a class loader of its own. */
  private void race(DataSet data, Tables tables) throws Exception {
    Path folder = tables.folder.resolve("earlier");
    boolean loaded = Files.exists(folder);
    List<Suite.Query> queries = new ArrayList<>();
    try (Peer ours = data.plimsoll(TableSource.TABLE, threads);
        Peer earlier = Peer.release(Path.of(options.text("--jars")), folder, threads)) {
      if (!loaded) {
        data.define(earlier, TableSource.TABLE, "FLOAT16");
      }
      for (Suite.Query query : data.queries(TableSource.TABLE, options.text("--only"))) {
        try {
          earlier.execute("EXPLAIN " + query.sql());
          queries.add(query);
        } catch (SQLSyntaxErrorException | SQLFeatureNotSupportedException _) {
          System.out.println("The earlier release cannot run " + query.name());
        }
      }
      for (Peer peer : List.of(ours, earlier)) {
        new Race(data, TableSource.TABLE, queries, peer, null).warmUp(options.number("--warmup"));
      }
      List<Timing> results =
          new Race(data, TableSource.TABLE, queries, ours, earlier)
              .measure(options.number("--runs"));
      Markdown table = new Markdown(tables.name, "Now, ms", "Earlier", "Ratio");
      for (Timing result : results) {
        table.row(
            result.query(),
            Markdown.millis(result.ours()),
            Markdown.millis(result.theirs()),
            Markdown.ratio(result.ratio()));
      }
      System.out.printf(
          "%s%nGeometric mean %s%n%n", table, Markdown.ratio(Timing.geometricMean(results)));
    }
  }
}
