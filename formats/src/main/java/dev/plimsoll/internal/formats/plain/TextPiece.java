package dev.plimsoll.internal.formats.plain;

import dev.plimsoll.internal.text.TextBuffer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * A run of a text file's rows. Under gzip each is a member of its own, so threads compress at once.
 */
public final class TextPiece {
  private final TextBuffer text = new TextBuffer();
  private final @Nullable ByteArrayOutputStream compressed;

  public TextPiece(boolean gzip) {
    this.compressed = gzip ? new ByteArrayOutputStream() : null;
  }

  public TextBuffer text() {
    return text;
  }

  /** Says that the text is complete. */
  public void seal() {
    if (compressed != null) {
      compressed.reset();
      try (OutputStream gzip = new GZIPOutputStream(compressed, 1 << 16)) {
        gzip.write(text.array(), 0, text.length());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  public void writeTo(OutputStream out) throws IOException {
    if (compressed != null) {
      compressed.writeTo(out);
    } else {
      out.write(text.array(), 0, text.length());
    }
  }
}
