package dev.plimsoll.bench;

import dev.plimsoll.bench.harness.Markdown;
import dev.plimsoll.bench.harness.Options;
import dev.plimsoll.bench.harness.Peer;
import dev.plimsoll.bench.harness.Timing;
import dev.plimsoll.kernels.Kernels;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Measures the figures of the performance page and prints them as Markdown. Each part's figures are
 * kept beside the data, so the parts can be run one by one, and the report holds the latest run of
 * each.
 */
public final class Report {
  static final String HELP =
      """
      The targets: tables, parquet, tpch, no-flags, first, warmed-up, launcher and cliffs.
      Other parts: shapes, small, threads and growth (ten times the rows).
      --parts REGEX    the parts to measure; none only prints [tables|parquet|tpch|no-flags|first|warmed-up|launcher|cliffs]
      --seed N         picks the sweep's data and queries [100]
      --rows N         the size: the sweep has 30% of it, db-benchmark half, and the default is scale 1 for tpch [20000000]
      --runs N         the warm runs of which the median counts [7]
      --warmup N       the seconds of untimed runs before those [20]
      --data FOLDER    where the data and the figures are kept [bench/target/data]
      --chart FILE     where the chart goes [bench/target/ratios.svg]
      --launcher FILE  the launcher to time [./plimsoll]""";

  /** A part that is not a {@link Target}. */
  private record Section(String part, String title, Measurement markdown) {}

  @FunctionalInterface
  private interface Measurement {
    String run() throws Exception;
  }

  private final Options options;
  private final Setup setup;
  private final Path figures;
  private final Markdown dates = new Markdown("Part", "Measured, UTC");

  private Report(Options options) throws IOException {
    this.options = options;
    this.setup = new Setup(options);
    this.figures = Files.createDirectories(setup.folder().resolve("figures-" + setup.rows()));
  }

  public static void main(String[] arguments) throws Exception {
    System.out.print(markdown(arguments));
  }

  static String markdown(String... arguments) throws Exception {
    return new Report(new Options(HELP, arguments)).run();
  }

  private String run() throws Exception {
    Map<Target, List<Timing>> results = new EnumMap<>(Target.class);
    for (Target target : Target.values()) {
      String lines =
          latest(
              target.part(),
              () ->
                  target.measure(setup).stream()
                      .map(Timing::toLine)
                      .collect(Collectors.joining("\n")));
      if (lines != null) {
        results.put(target, lines.lines().map(Timing::fromLine).toList());
      }
    }
    StringBuilder page = new StringBuilder("## Hardware\n\n").append(hardware());
    if (!results.isEmpty()) {
      RatioTables tables = new RatioTables(results);
      page.append('\n').append(tables.markdown());
      if (!tables.charted().isEmpty()) {
        Files.writeString(Path.of(options.text("--chart")), new Chart(tables.charted()).svg());
      }
    }
    for (Section section :
        List.of(
            new Section("threads", "Two threads over one", () -> ThreadScaling.measure(setup)),
            new Section("growth", "Ten times the rows", () -> Growth.measure(setup)))) {
      String markdown = latest(section.part, section.markdown);
      if (markdown != null) {
        page.append("\n## ").append(section.title).append("\n\n").append(markdown);
      }
    }
    return page.append("\n## Runs\n\n").append(dates).toString();
  }

  /**
   * Measures a part if it is asked for, and returns its latest figures, or null if it has never
   * run.
   */
  private @Nullable String latest(String part, Measurement measurement) throws Exception {
    Path file = figures.resolve(part + ".txt");
    if (options.picks("--parts", part)) {
      long start = System.nanoTime();
      Files.writeString(file, measurement.run());
      System.err.printf(
          Locale.ROOT, "Measured %s in %.0f s.%n", part, (System.nanoTime() - start) / 1e9);
    }
    if (!Files.exists(file)) {
      dates.row(part, "never");
      return null;
    }
    dates.row(
        part,
        DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm")
            .format(Files.getLastModifiedTime(file).toInstant().atOffset(ZoneOffset.UTC)));
    return Files.readString(file);
  }

  private static String hardware() throws SQLException {
    var system =
        ManagementFactory.getPlatformMXBean(com.sun.management.OperatingSystemMXBean.class);
    try (Peer duck = Peer.duckDb(1)) {
      return Markdown.format(
          "%s on %s with %d cores and %.0f GiB; Java %s (%s) with a heap of %d MiB and %s kernels; DuckDB %s. Both engines use %d threads.\n",
          system.getName(),
          system.getArch(),
          system.getAvailableProcessors(),
          system.getTotalMemorySize() / (double) (1 << 30),
          Runtime.version(),
          System.getProperty("java.vendor"),
          Runtime.getRuntime().maxMemory() >> 20,
          Kernels.best().name(),
          duck.connection().getMetaData().getDatabaseProductVersion(),
          Setup.THREADS);
    }
  }
}
