package dev.plimsoll.bench.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.stream.IntStream;

/**
 * Times each query's first run, in order, in a new JVM with no flags. Each engine has a JVM of its
 * own, so the JIT compiler gets no free time during the other's turn. Plimsoll's may first be
 * warmed up, by the connection property {@code warm_up}.
 */
public final class FirstRuns {
  private FirstRuns() {}

  public static List<Timing> measure(
      DataSet data, TableSource source, List<Suite.Query> queries, int threads, boolean warmUp)
      throws IOException, SQLException {
    data.plimsoll(source, threads).close();
    List<String> texts = queries.stream().map(Suite.Query::sql).toList();
    List<Double> ours = inNewJvm("jdbc:plimsoll:" + data.database(source), threads, warmUp, texts);
    List<Double> theirs = inNewJvm(data.duckDbUrl(source, threads), threads, false, texts);
    return IntStream.range(0, texts.size())
        .mapToObj(i -> data.timing(source, queries.get(i), ours.get(i), theirs.get(i)))
        .toList();
  }

  private static List<Double> inNewJvm(
      String url, int threads, boolean warmUp, List<String> queries) throws IOException {
    Path times = Files.createTempFile("times", ".txt");
    try {
      List<String> arguments =
          new ArrayList<>(
              List.of(url, Integer.toString(threads), Boolean.toString(warmUp), times.toString()));
      arguments.addAll(queries);
      Processes.java(
          System.getProperty("java.class.path"), Child.class, arguments.toArray(String[]::new));
      return Files.readAllLines(times).stream().map(Double::valueOf).toList();
    } finally {
      Files.delete(times);
    }
  }

  /**
   * Takes a URL, a number of threads, whether to warm up, a file for the milliseconds, and the
   * queries.
   */
  public static final class Child {
    private Child() {}

    public static void main(String[] arguments) throws SQLException, IOException {
      List<String> times = new ArrayList<>();
      Properties properties = new Properties();
      if (Boolean.parseBoolean(arguments[2])) {
        properties.setProperty("warm_up", "true");
      }
      try (Peer peer = new Peer(arguments[0], Integer.parseInt(arguments[1]), properties)) {
        for (int i = 4; i < arguments.length; i++) {
          times.add(Double.toString(peer.time(arguments[i])));
        }
      }
      Files.write(Path.of(arguments[3]), times);
    }
  }
}
