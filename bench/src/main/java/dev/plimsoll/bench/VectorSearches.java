package dev.plimsoll.bench;

import dev.plimsoll.bench.harness.Folders;
import dev.plimsoll.bench.harness.Markdown;
import dev.plimsoll.bench.harness.Peer;
import dev.plimsoll.bench.harness.Times;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Times the vector index through JDBC, beside the scans of Plimsoll and DuckDB. The scripts in
 * {@code bench/peers} time FAISS and LanceDB on the same file.
 *
 * <p>The arguments are an Arrow file with the columns {@code id}, from 0, and {@code v}, and
 * perhaps the distance function. The first rows are the queries, and are not in the table.
 */
public final class VectorSearches {
  private static final int THREADS = 2;
  private static final int QUERIES = 200;
  private static final int SCANS = 7;
  private static final long WARM_CPU_MILLIS = 3000;

  private final List<Object> queries = new ArrayList<>();
  private final Markdown table =
      new Markdown("Search", "First, ms", "Warm, ms", "CPU, ms", "Recall");
  private List<Set<Long>> exact = List.of();

  private VectorSearches() {}

  public static void main(String[] arguments) throws SQLException, IOException {
    Path folder = Files.createTempDirectory("plimsoll-vectors");
    try {
      new VectorSearches()
          .run(
              Path.of(arguments[0]),
              arguments.length > 1 ? arguments[1] : "array_distance",
              folder);
    } finally {
      Folders.delete(folder);
    }
  }

  private void run(Path file, String distance, Path folder) throws SQLException {
    try (Peer ours = Peer.plimsoll(folder.resolve("db"), THREADS);
        Peer duck = Peer.duckDb(THREADS)) {
      String type = readQueries(ours, file);
      ours.execute("CREATE TABLE t AS FROM " + Peer.quote(file) + " WHERE id >= " + QUERIES);
      long start = System.nanoTime();
      double before = cpuMillis();
      ours.execute("CREATE INDEX i ON t USING vector (v)");
      double buildCpu = cpuMillis() - before;
      double build = (System.nanoTime() - start) / 1e6;
      String sql = "SELECT id FROM t ORDER BY " + distance + "(v, ?::" + type + ") LIMIT 10";
      exact = time("exact", ours, sql, QUERIES);
      for (String recall : List.of("0.99", "0.95", "0.9", "0.8")) {
        ours.execute("SET vector_recall = " + recall);
        time("vector_recall = " + recall, ours, sql, QUERIES);
      }
      ours.execute("SET use_indexes = 'never'");
      time("scan", ours, sql, SCANS);
      Path copy = folder.resolve("t.parquet");
      ours.execute("COPY t TO " + Peer.quote(copy) + " (COMPRESSION uncompressed)");
      duck.execute("CREATE TABLE t AS SELECT id, v::" + type + " AS v FROM " + Peer.quote(copy));
      time("DuckDB's scan", duck, sql, SCANS);
      System.out.println(
          Markdown.format(
              "%s%nBuilding the index: %.0f ms, %.0f ms of CPU", table, build, buildCpu));
    }
  }

  private String readQueries(Peer ours, Path file) throws SQLException {
    try (Statement statement = ours.connection().createStatement();
        ResultSet rows =
            statement.executeQuery("SELECT v FROM " + Peer.quote(file) + " LIMIT " + QUERIES)) {
      while (rows.next()) {
        queries.add(rows.getArray(1).getArray());
      }
      return rows.getMetaData().getColumnTypeName(1);
    }
  }

  private List<Set<Long>> time(String name, Peer engine, String sql, int count)
      throws SQLException {
    List<Set<Long>> found = new ArrayList<>();
    double first = -1;
    double leastCpu = Double.POSITIVE_INFINITY;
    Times times = new Times();
    try (PreparedStatement search = engine.connection().prepareStatement(sql)) {
      double end = cpuMillis() + (exact.isEmpty() ? 3 : 1) * WARM_CPU_MILLIS;
      for (double before; (before = cpuMillis()) < end; ) {
        found.clear();
        times = new Times();
        for (Object query : queries.subList(0, count)) {
          long start = System.nanoTime();
          search.setArray(1, engine.connection().createArrayOf("FLOAT", (Object[]) query));
          found.add(ids(search));
          times.add((System.nanoTime() - start) / 1e6);
        }
        leastCpu = Math.min(leastCpu, (cpuMillis() - before) / count);
        first = first < 0 ? times.first() : first;
      }
    }
    List<Set<Long>> truth = exact.isEmpty() ? found : exact;
    double hits = 0;
    for (int i = 0; i < count; i++) {
      hits += (double) found.get(i).stream().filter(truth.get(i)::contains).count();
    }
    table.row(
        name,
        Markdown.millis(first),
        Markdown.format("%.2f", times.median()),
        Markdown.format("%.2f", leastCpu),
        Markdown.format("%.3f", hits / (10 * count)));
    return found;
  }

  /** Returns the time of all threads together, which other work on the machine changes little. */
  private static double cpuMillis() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos() / 1e6;
  }

  private static Set<Long> ids(PreparedStatement search) throws SQLException {
    Set<Long> ids = new HashSet<>();
    try (ResultSet rows = search.executeQuery()) {
      while (rows.next()) {
        ids.add(rows.getLong(1));
      }
    }
    return ids;
  }
}
