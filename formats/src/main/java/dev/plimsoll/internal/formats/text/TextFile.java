package dev.plimsoll.internal.formats.text;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.formats.FileOptions;
import dev.plimsoll.internal.formats.io.Input;
import dev.plimsoll.internal.formats.io.TemporaryFiles;
import io.airlift.compress.v3.MalformedInputException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.lang.foreign.ValueLayout;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystemException;
import java.util.List;
import java.util.stream.LongStream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/**
 * A text file as UTF-8 bytes that threads can read anywhere.
 *
 * <p>A pipe, a compressed file or one in another encoding is first copied to a temporary file.
 */
public final class TextFile implements AutoCloseable {
  public static final String NOT_UTF8 =
      "it is not UTF-8 text; name its encoding, such as encoding => 'windows-1252' or 'utf-16'";
  private static final int BUFFER_BYTES = 1 << 16;

  private final String location;
  private final Input content;

  /** The ranges that {@link #copy} gives as spaces, but for their line ends. */
  private final long[] blankStarts;

  private final long[] blankEnds;

  private TextFile(String location, Input content) {
    this(location, content, new long[0], new long[0]);
  }

  private TextFile(String location, Input content, long[] blankStarts, long[] blankEnds) {
    this.blankStarts = blankStarts;
    this.blankEnds = blankEnds;
    this.location = location;
    this.content = content;
  }

  /** Takes over an input, which is closed with the result or on a failure. */
  public static TextFile of(Input input, FileOptions options) {
    boolean kept = false;
    try {
      TextFile raw = new TextFile(input.location(), input);
      if (TextCompression.of(raw.location, options) != TextCompression.NONE
          || !charset(options.text("encoding")).equals(StandardCharsets.UTF_8)) {
        return of(raw.location, raw.stream(0, raw.size()), options);
      }
      kept = true;
      return raw.requireText();
    } finally {
      if (!kept) {
        input.close();
      }
    }
  }

  /** Decompresses and decodes a stream to its end. */
  public static TextFile of(String location, InputStream raw, FileOptions options) {
    Charset charset = charset(options.text("encoding"));
    TextCompression compression = TextCompression.of(location, options);
    try (InputStream in = compression.decompress(raw)) {
      return new TextFile(
              location, TemporaryFiles.spool(location, out -> transcode(in, charset, out)))
          .requireText();
    } catch (ZipException | EOFException | MalformedInputException e) {
      throw Input.damaged(
          location, "its " + compression.title() + " data is cut off or not valid", e);
    } catch (CharacterCodingException e) {
      throw Input.damaged(location, "its text is not valid " + charset.name(), e);
    } catch (IOException e) {
      // The Zstandard library reports bad data as a plain IOException.
      if (compression == TextCompression.ZSTD && !(e instanceof FileSystemException)) {
        throw Input.damaged(
            location, "its Zstandard data is cut off or cannot be unpacked: " + e.getMessage(), e);
      }
      throw PlimsollException.io("read", location, e);
    }
  }

  private TextFile requireText() {
    byte[] head = new byte[(int) Math.min(size(), 512)];
    copy(0, head, 0, head.length);
    String kind = TextCompression.describeBinary(new String(head, StandardCharsets.ISO_8859_1));
    if (kind != null) {
      close();
      throw new PlimsollException(
          ErrorCode.FILE_DAMAGED, "Cannot read '" + location + "' as text: it is " + kind);
    }
    return this;
  }

  private static Charset charset(@Nullable String name) {
    try {
      return name == null
          ? StandardCharsets.UTF_8
          : Charset.forName(name.equalsIgnoreCase("latin-1") ? "latin1" : name);
    } catch (IllegalArgumentException _) {
      throw FileOptions.invalid(
          "encoding", "the name of an encoding, such as 'windows-1252' or 'utf-16'");
    }
  }

  private static void transcode(InputStream in, Charset charset, OutputStream out)
      throws IOException {
    if (charset.equals(StandardCharsets.UTF_8)) {
      in.transferTo(out);
    } else {
      Writer utf8 = new OutputStreamWriter(out, StandardCharsets.UTF_8.newEncoder());
      new InputStreamReader(in, charset.newDecoder()).transferTo(utf8);
      utf8.flush();
    }
  }

  /** Returns a view in which these rejected lines are spaces too. Closing it closes this file. */
  public TextFile without(List<Rejection> rejections) {
    long[] starts =
        LongStream.concat(
                LongStream.of(blankStarts), LongStream.of(Rejection.positions(rejections)))
            .sorted()
            .toArray();
    long[] ends = LongStream.of(starts).map(start -> nextLine(start + 1, size())).toArray();
    return starts.length == 0 ? this : new TextFile(location, content, starts, ends);
  }

  public String location() {
    return location;
  }

  public long size() {
    return content.size();
  }

  /** Returns where the text starts, after any byte-order mark. */
  public long start() {
    return size() >= 3
            && byteAt(0) == (byte) 0xEF
            && byteAt(1) == (byte) 0xBB
            && byteAt(2) == (byte) 0xBF
        ? 3
        : 0;
  }

  public byte byteAt(long position) {
    return content.read(position, 1).get(ValueLayout.JAVA_BYTE, 0);
  }

  public void copy(long position, byte[] target, int offset, int length) {
    content.read(position, target, offset, length);
    for (int i = Rejection.firstFrom(blankEnds, position);
        i < blankStarts.length && blankStarts[i] < position + length;
        i++) {
      for (long at = Math.max(position, blankStarts[i]);
          at < Math.min(position + length, blankEnds[i]);
          at++) {
        int index = offset + (int) (at - position);
        target[index] = target[index] == '\n' || target[index] == '\r' ? target[index] : (byte) ' ';
      }
    }
  }

  public InputStream stream(long from, long to) {
    return new InputStream() {
      private long position = from;

      // GZIPInputStream looks for another member only if bytes are available.
      @Override
      public int available() {
        return (int) Math.min(to - position, Integer.MAX_VALUE);
      }

      @Override
      public int read() {
        return position < to ? byteAt(position++) & 0xFF : -1;
      }

      @Override
      public int read(byte[] target, int offset, int length) {
        int count = (int) Math.min(length, to - position);
        copy(position, target, offset, count);
        position += count;
        return count == 0 && length > 0 ? -1 : count;
      }
    };
  }

  /** Returns whether a line ends just before this position, with LF, CRLF or CR. */
  public boolean startsLine(long position) {
    byte before = byteAt(position - 1);
    return before == '\n' || (before == '\r' && (position == size() || byteAt(position) != '\n'));
  }

  /** Returns the first start of a line from a position on, or {@code limit} if there is none. */
  public long nextLine(long position, long limit) {
    long at = position;
    while (at < limit && !startsLine(at)) {
      at++;
    }
    return Math.min(at, limit);
  }

  /** Returns the text from a position to the end of its line, but at most 256 bytes of it. */
  public String lineAt(long position) {
    byte[] head = new byte[(int) Math.min(size() - position, 256)];
    copy(position, head, 0, head.length);
    return new String(head, StandardCharsets.UTF_8).lines().findFirst().orElse("");
  }

  /** Counts the line ends between two positions. */
  public long linesBetween(long from, long to) {
    long lines = 0;
    byte[] block = new byte[BUFFER_BYTES];
    for (long at = from; at < to; at += block.length) {
      int count = (int) Math.min(block.length, to - at);
      copy(at, block, 0, count);
      for (int i = 0; i < count; i++) {
        lines += block[i] == '\n' || (block[i] == '\r' && startsLine(at + i + 1)) ? 1 : 0;
      }
    }
    return lines;
  }

  /**
   * Returns a place for a message, such as {@code line 3 of 'a.csv'}. It scans the file up to
   * there.
   */
  public String place(long position) {
    return "line " + (1 + linesBetween(0, Math.min(position, size()))) + " of '" + location + "'";
  }

  /** Returns the error for bad content at a position. The reason is a clause. */
  public PlimsollException error(ErrorCode code, long position, String reason) {
    return new PlimsollException(code, "Cannot read " + place(position) + ": " + reason);
  }

  public static PlimsollException changed(Object location) {
    return new PlimsollException(
        ErrorCode.IO, "Cannot read '" + location + "': it changed while it was being read");
  }

  /** Returns some of the file's text in quotes, cut short and safe to print on one line. */
  public static String excerpt(String text) {
    String cut =
        text.codePointCount(0, text.length()) > 60
            ? text.substring(0, text.offsetByCodePoints(0, 57)) + "..."
            : text;
    return "'" + cut.replaceAll("\\p{Cc}", " ") + "'";
  }

  @Override
  public void close() {
    content.close();
  }

  /** Returns the position after skipping {@code count} lines. */
  public long skipLines(long from, int count) {
    long at = from;
    for (int i = 0; i < count && at < size(); i++) {
      at = nextLine(at + 1, size());
    }
    return at;
  }
}
