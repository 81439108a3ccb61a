package dev.plimsoll.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;

/**
 * A suite's tables at one size: Parquet files written by DuckDB, and a Plimsoll database. Both are
 * kept between runs.
 */
record DataSet(Suite suite, long rows, Path folder) {
  static DataSet in(Path root, Suite suite, long rows) {
    return new DataSet(suite, rows, root.resolve(suite.name() + "-" + rows));
  }

  Path parquet(String table) {
    return folder.resolve(table + ".parquet");
  }

  /** Writes the Parquet files unless they are there. */
  void generate(int threads) throws SQLException, IOException {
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

  /** Returns DuckDB with the tables in memory, or as views of the files. */
  Peer duckDb(boolean onFiles, int threads) throws SQLException {
    Peer duck = Peer.duckDb(threads);
    duck.execute("SET temp_directory = " + Peer.quote(folder.resolve("duckdb.tmp")));
    define(duck, onFiles, "FLOAT");
    return duck;
  }

  /** Returns Plimsoll with the tables stored, or as views of the files. */
  Peer plimsoll(boolean onFiles, int threads) throws SQLException, IOException {
    Path database = database(onFiles);
    Path loaded = database.resolveSibling(database.getFileName() + ".loaded");
    Peer plimsoll = Peer.plimsoll(database, threads);
    if (!Files.exists(loaded)
        || !Files.readString(loaded).equals(folder.toAbsolutePath().toString())) {
      define(plimsoll, onFiles, "FLOAT16");
      Files.writeString(loaded, folder.toAbsolutePath().toString());
    }
    return plimsoll;
  }

  Path database(boolean onFiles) {
    return folder.resolve(onFiles ? "views" : "tables");
  }

  List<Suite.Query> queries(boolean onFiles) {
    return suite.queries(onFiles).stream()
        .map(
            query ->
                new Suite.Query(
                    query.name(),
                    query.sql().replace("{rows - 10}", Long.toString(rows - 10)),
                    query.comparedColumn()))
        .toList();
  }

  private void define(Peer engine, boolean onFiles, String smallestFloat) throws SQLException {
    for (String table : suite.tables()) {
      engine.execute(
          "CREATE OR REPLACE "
              + (onFiles ? "VIEW " : "TABLE ")
              + table
              + " AS SELECT * FROM "
              + Peer.quote(parquet(table).toAbsolutePath()));
    }
    for (String sql : onFiles ? List.<String>of() : suite.afterLoading()) {
      engine.execute(
          sql.replace("CREATE ", "CREATE OR REPLACE ").replace("{FLOAT16}", smallestFloat));
    }
  }
}
