package dev.plimsoll.bench.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;

/**
 * A suite's tables at one size: Parquet files written by DuckDB, and a Plimsoll database. Both are
 * kept between runs.
 */
public record DataSet(Suite suite, long rows, Path folder) {
  public static DataSet in(Path root, Suite suite, long rows) {
    return new DataSet(suite, rows, root.resolve(suite.name() + "-" + rows));
  }

  public Path parquet(String table) {
    return folder.resolve(table + ".parquet");
  }

  /** Writes the Parquet files unless they are there. */
  public void generate(int threads) throws SQLException, IOException {
    if (Files.exists(parquet(suite.tables().getLast()))) {
      return;
    }
    Files.createDirectories(folder);
    try (Peer duck = Peer.duckDb(threads)) {
      duck.execute("SET temp_directory = " + Peer.quote(folder.resolve("duckdb.tmp")));
      suite.generate(duck, rows);
      for (String table : suite.tables()) {
        duck.execute("COPY " + table + " TO " + Peer.quote(parquet(table)));
      }
    }
  }

  /** Returns the same tables in Parquet files that pyarrow writes, with its default encodings. */
  public DataSet byPyarrow(String python) throws IOException {
    DataSet copy = new DataSet(suite, rows, folder.resolve("pyarrow"));
    Files.createDirectories(copy.folder);
    for (String table : suite.tables()) {
      if (!Files.exists(copy.parquet(table))) {
        Processes.run(
            python,
            "-c",
            "import sys, pyarrow.parquet as p; p.write_table(p.read_table(sys.argv[1]), sys.argv[2])",
            parquet(table).toString(),
            copy.parquet(table).toString());
      }
    }
    return copy;
  }

  /** Returns DuckDB on its own database file, which holds the tables or views of the files. */
  public Peer duckDb(TableSource source, int threads) throws SQLException {
    return new Peer(duckDbUrl(source, threads), threads);
  }

  /** Returns DuckDB with the tables in memory, for work that changes them. */
  public Peer duckDbInMemory(int threads) throws SQLException {
    Peer duck = Peer.duckDb(threads);
    define(duck, TableSource.TABLE, "FLOAT");
    return duck;
  }

  String duckDbUrl(TableSource source, int threads) throws SQLException {
    return "jdbc:duckdb:" + duckDbFile(source, threads);
  }

  /** Returns Plimsoll with the tables stored, or as views of the files. */
  public Peer plimsoll(TableSource source, int threads) throws SQLException, IOException {
    Path database = database(source);
    Path loaded = database.resolveSibling(database.getFileName() + ".loaded");
    Peer plimsoll = Peer.plimsoll(database, threads);
    if (!Files.exists(loaded)
        || !Files.readString(loaded).equals(folder.toAbsolutePath().toString())) {
      define(plimsoll, source, "FLOAT16");
      Files.writeString(loaded, folder.toAbsolutePath().toString());
    }
    return plimsoll;
  }

  public Path database(TableSource source) {
    return folder.resolve(source == TableSource.PARQUET ? "views" : "tables");
  }

  public List<Suite.Query> queries(TableSource source) {
    return suite.queries(source).stream()
        .map(
            query ->
                new Suite.Query(
                    query.name(),
                    query.sql().replace("{rows - 10}", Long.toString(rows - 10)),
                    query.comparedColumn()))
        .toList();
  }

  /** Returns the queries whose names match a regular expression. */
  public List<Suite.Query> queries(TableSource source, String names) {
    return queries(source).stream().filter(query -> query.name().matches(names)).toList();
  }

  public Timing timing(TableSource source, Suite.Query query, double ours, double theirs) {
    return new Timing(suite.name(), source.label(), rows, query.name(), ours, theirs);
  }

  /** Returns DuckDB's database file, which it writes unless it is there. */
  public Path duckDbFile(TableSource source, int threads) throws SQLException {
    Path file = folder.resolve(database(source).getFileName() + ".duckdb");
    if (!Files.exists(file)) {
      try (Peer duck = Peer.duckDb(threads)) {
        duck.execute("ATTACH " + Peer.quote(file) + " AS kept; USE kept");
        define(duck, source, "FLOAT");
        duck.execute("CHECKPOINT kept");
      }
    }
    return file;
  }

  /** Creates the tables, or views of the files, in an engine. */
  public void define(Peer engine, TableSource source, String smallestFloat) throws SQLException {
    for (String table : suite.tables()) {
      engine.execute(
          "CREATE OR REPLACE "
              + (source == TableSource.PARQUET ? "VIEW " : "TABLE ")
              + table
              + " AS SELECT * FROM "
              + Peer.quote(parquet(table).toAbsolutePath()));
    }
    for (String sql : source == TableSource.PARQUET ? List.<String>of() : suite.afterLoading()) {
      engine.execute(
          sql.replace("CREATE ", "CREATE OR REPLACE ").replace("{FLOAT16}", smallestFloat));
    }
  }
}
