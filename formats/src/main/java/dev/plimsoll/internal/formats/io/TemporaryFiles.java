package dev.plimsoll.internal.formats.io;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Spools bytes that come only as a stream, so that threads can read them by range. */
public final class TemporaryFiles {
  /** Writes the bytes to spool. */
  public interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  private TemporaryFiles() {}

  public static Input spool(String location, Content content) throws IOException {
    Path copy = Files.createTempFile("plimsoll-", ".txt");
    try {
      try (OutputStream out = Files.newOutputStream(copy)) {
        content.writeTo(out);
      }
      return MappedFile.open(copy, MappedFile.attributesOf(copy), location, false);
    } finally {
      // The mapping keeps the bytes. Only Windows refuses to delete a mapped file.
      if (!copy.toFile().delete()) {
        copy.toFile().deleteOnExit();
      }
    }
  }
}
