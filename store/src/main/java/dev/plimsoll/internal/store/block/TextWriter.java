package dev.plimsoll.internal.store.block;

import dev.plimsoll.internal.columnar.BytesVector;
import dev.plimsoll.internal.columnar.Span;
import dev.plimsoll.internal.store.codec.BlockOutput;
import dev.plimsoll.internal.store.codec.Codec;
import dev.plimsoll.internal.store.codec.StreamWriter;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Writes blocks of strings as templates, hexadecimal numbers or tokens if that pays, and else as
 * they are.
 */
final class TextWriter {
  /** Less text does not pay for a table. */
  private static final int MIN_BYTES = 1 << 11;

  /** Above this, the eight bytes that a token takes while it is written would strain the heap. */
  private static final int MAX_BYTES = 1 << 24;

  /** Tokens are several times slower to read than a copy, so they must save a good share. */
  private static final double MAX_RATIO = 0.7;

  /** A table is learnt again once the text has drifted so that it takes this much more room. */
  private static final double DRIFT = 1.25;

  /** Tokens hold digits in about half their room, so templates that need more cannot win. */
  private static final double MAX_TEMPLATE_RATIO = 0.45;

  private static final int PAUSE_BLOCKS = 16;

  private final ColumnEncoder.Options options;
  private @Nullable TokenMatcher matcher;
  private int part;
  private double firstRatio;
  private int pause;
  private int templatePause;

  TextWriter(ColumnEncoder.Options options) {
    this.options = options;
  }

  static long byteCount(BytesVector strings) {
    return Arrays.stream(strings.spans(), 0, strings.size()).map(Span::length).sum();
  }

  /** The strings have an empty span under each NULL. */
  void write(BytesVector strings, boolean last, StreamWriter writer) {
    long bytes = byteCount(strings);
    boolean triesHex =
        options.forced() == null ? bytes >= MIN_BYTES : options.forced() == Codec.HEX;
    if (tryWriteTemplates(strings, bytes, writer)
        || (triesHex && HexBlock.tryWrite(strings, writer))) {
      return;
    }
    boolean forced = options.forced() == Codec.TOKENS;
    boolean tries =
        bytes <= MAX_BYTES
            && (forced || (options.forced() != Codec.PLAIN && bytes >= MIN_BYTES && pause-- <= 0));
    int start = writer.out.size();
    if (!tries || !tryWriteTokens(strings, bytes, last, forced, writer)) {
      writer.out.truncate(start);
      BytesBlock.writePlain(strings, writer);
    }
  }

  private boolean tryWriteTemplates(BytesVector strings, long bytes, StreamWriter writer) {
    if (options.forced() == Codec.TEMPLATES) {
      return TemplateWriter.tryWrite(strings, writer);
    }
    if (options.forced() != null || bytes < MIN_BYTES || templatePause-- > 0) {
      return false;
    }
    int start = writer.out.size();
    if (TemplateWriter.tryWrite(strings, writer)
        && writer.out.size() - start <= MAX_TEMPLATE_RATIO * (bytes + strings.size())) {
      return true;
    }
    writer.out.truncate(start);
    templatePause = PAUSE_BLOCKS;
    return false;
  }

  private boolean tryWriteTokens(
      BytesVector strings, long bytes, boolean last, boolean forced, StreamWriter writer) {
    TokenMatcher used =
        matcher != null ? matcher : new TokenMatcher(strings, bytes, options.budget().share());
    int start = writer.out.size();
    BytesBlock.writeTokens(strings, bytes, used, writer);
    // Plain strings would take about a byte each for their lengths.
    double plainBytes = bytes + strings.size() + 1.0;
    double ratio = (writer.out.size() - start) / plainBytes;
    if (matcher == null) {
      StreamWriter table = new StreamWriter(new BlockOutput());
      used.table.write(table);
      if (!forced && ratio + table.out.size() / plainBytes / (last ? 1 : 8) > MAX_RATIO) {
        pause = PAUSE_BLOCKS;
        return false;
      }
      part = options.parts().reserve();
      options.parts().write(part, table.out);
      firstRatio = ratio;
    }
    writer.out.putUnsigned(part);
    matcher = ratio > DRIFT * firstRatio ? null : used;
    return forced || ratio < 1;
  }
}
