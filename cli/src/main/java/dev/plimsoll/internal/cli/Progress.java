package dev.plimsoll.internal.cli;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.Locale;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/** A bar on the last line of a terminal, for a statement that takes a while. */
final class Progress implements AutoCloseable {
  private static final Duration DELAY = Duration.ofSeconds(1);
  private static final Duration STEP = Duration.ofMillis(100);
  private static final int CELLS = 24;
  private static final String ERASE_LINE = "\r\033[K";

  private final @Nullable Thread painter;

  /** Without a terminal nothing is shown. */
  Progress(@Nullable PrintWriter terminal, DoubleSupplier fraction) {
    painter =
        terminal == null
            ? null
            : Thread.ofPlatform().name("progress").daemon().start(() -> paint(terminal, fraction));
  }

  private static void paint(PrintWriter terminal, DoubleSupplier fraction) {
    long start = System.nanoTime();
    String line = "";
    try {
      Thread.sleep(DELAY);
      while (true) {
        // Work remains after the last row is read, so the bar never claims to be done.
        int percent = Math.min(99, (int) (fraction.getAsDouble() * 100));
        int filled = percent * CELLS / 100;
        line =
            String.format(
                Locale.ROOT,
                "%3d%% [%s%s] %.1f s",
                percent,
                "#".repeat(filled),
                "-".repeat(CELLS - filled),
                (System.nanoTime() - start) / 1e9);
        terminal.append('\r').append(line).flush();
        Thread.sleep(STEP);
      }
    } catch (InterruptedException _) {
      if (!line.isEmpty()) {
        terminal.append(ERASE_LINE).flush();
      }
    }
  }

  /** Returns once the bar is wiped. */
  @Override
  public void close() {
    if (painter != null) {
      painter.interrupt();
      try {
        painter.join();
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
