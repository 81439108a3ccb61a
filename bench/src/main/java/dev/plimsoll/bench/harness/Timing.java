package dev.plimsoll.bench.harness;

import java.util.List;

/** One query's median milliseconds in both engines. */
public record Timing(
    String suite, String source, long rows, String query, double ours, double theirs) {
  public double ratio() {
    return theirs / ours;
  }

  public Timing against(double millis) {
    return new Timing(suite, source, rows, query, ours, millis);
  }

  public Timing withOurs(double millis) {
    return new Timing(suite, source, rows, query, millis, theirs);
  }

  public static double geometricMean(List<Timing> results) {
    return Math.exp(
        results.stream()
            .mapToDouble(result -> Math.log(result.ratio()))
            .average()
            .orElse(Double.NaN));
  }

  /** Returns where the query ran, in words. */
  public String setting() {
    return Markdown.format("%s, %,d rows", source, rows);
  }

  public String toLine() {
    return String.join(
        "\t",
        suite,
        source,
        Long.toString(rows),
        query,
        Double.toString(ours),
        Double.toString(theirs));
  }

  public static Timing fromLine(String line) {
    String[] fields = line.split("\t", -1);
    return new Timing(
        fields[0],
        fields[1],
        Long.parseLong(fields[2]),
        fields[3],
        Double.parseDouble(fields[4]),
        Double.parseDouble(fields[5]));
  }
}
