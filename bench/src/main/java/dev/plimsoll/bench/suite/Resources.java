package dev.plimsoll.bench.suite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;

/** The text files that lie beside the suites. */
final class Resources {
  private Resources() {}

  /** Returns a file's lines, without the empty ones and the comments. */
  static List<String> lines(String name) {
    try (InputStream in = requireNonNull(Resources.class.getResourceAsStream(name))) {
      return new String(in.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.isEmpty() && !line.startsWith("#"))
          .toList();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
