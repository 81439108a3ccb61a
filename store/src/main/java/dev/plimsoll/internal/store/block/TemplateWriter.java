package dev.plimsoll.internal.store.block;

import dev.plimsoll.internal.columnar.BytesVector;
import dev.plimsoll.internal.columnar.Span;
import dev.plimsoll.internal.columnar.ValueOrder;
import dev.plimsoll.internal.store.codec.BlockOutput;
import dev.plimsoll.internal.store.codec.Codec;
import dev.plimsoll.internal.store.codec.PatchedStream;
import dev.plimsoll.internal.store.codec.StreamWriter;
import dev.plimsoll.internal.text.Decimals;
import dev.plimsoll.kernels.LaneFormat;
import dev.plimsoll.kernels.Masks;
import dev.plimsoll.kernels.internal.ByteArrays;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Splits one block's strings into templates and numbers, for a {@link TemplateBlock}. */
final class TemplateWriter {
  /** A template, with its first run of digits cut out and the least length of that run. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Known(int hash, byte[] rest, int headBytes, int firstDigits) {}

  private static final long TOPS = 0x8080_8080_8080_8080L;

  private final List<Known> known = new ArrayList<>();

  /** By a hash's low bits, the template that had them last. */
  private final byte[] recent = new byte[1 << 10];

  // The string at hand, split as a template is.
  private final byte[] rest = new byte[Template.MAX_BYTES + Long.BYTES];
  private int restBytes;
  private int headBytes;
  private int firstDigits;
  private boolean padded;
  private int hash;
  private long number;

  private TemplateWriter() {}

  /** Returns false, and writes nothing, if the strings need too many templates or digits. */
  static boolean tryWrite(BytesVector strings, StreamWriter writer) {
    TemplateWriter templates = new TemplateWriter();
    long[] spans = strings.spans();
    long[] codes = new long[strings.size()];
    long[] numbers = new long[strings.size()];
    long[] nulls = ColumnEncoder.nullsOf(strings);
    long[] withoutDigits = nulls.clone();
    for (int row = 0; row < codes.length; row++) {
      if (Masks.get(nulls, row)) {
        continue;
      }
      if (!templates.trySplit(strings.heap(), spans[row])) {
        return false;
      }
      codes[row] = templates.code();
      numbers[row] = templates.number;
      if (codes[row] == TemplateBlock.MAX_TEMPLATES) {
        return false;
      }
      if (templates.firstDigits == 0) {
        Masks.set(withoutDigits, row);
      }
    }
    if (templates.known.isEmpty()) {
      return false;
    }
    PatchedStream.fillGaps(codes, nulls);
    PatchedStream.fillGaps(numbers, withoutDigits);
    templates.writeTemplates(writer.out);
    writer.write(codes, LaneFormat.INT64);
    writer.write(numbers, LaneFormat.INT64);
    return true;
  }

  static boolean isDigit(byte value) {
    return value >= '0' && value <= '9';
  }

  private boolean trySplit(byte[] heap, long span) {
    int at = Span.offset(span);
    int end = Span.end(span);
    if (end - at > Template.MAX_BYTES) {
      return false;
    }

    int kept = 0;
    int digits = 0;
    long value = 0;
    headBytes = end - at;
    firstDigits = 0;
    padded = false;
    while (at < end) {
      long word = ByteArrays.getPadded(heap, at);
      ByteArrays.setLong(rest, kept, word);
      int others = Math.min(end - at, Long.numberOfTrailingZeros(digitTops(word)) >>> 3);
      kept += others;
      at += others;
      if (others == Long.BYTES || at == end) {
        continue;
      }
      int first = at;
      for (int run = Long.BYTES; run == Long.BYTES && at < end; at += run) {
        word = ByteArrays.getPadded(heap, at);
        run = Math.min(end - at, Long.numberOfTrailingZeros(digitTops(word) ^ TOPS) >>> 3);
        value = value * Decimals.power(run) + (run == 0 ? 0 : parse(word << (Byte.SIZE * -run)));
        ByteArrays.setLong(rest, kept, Template.ZEROS);
        kept += digits == 0 ? 0 : run;
      }
      if (digits == 0) {
        headBytes = kept;
        firstDigits = at - first;
        padded = firstDigits > 1 && heap[first] == '0';
      }
      digits += at - first;
    }
    restBytes = kept;
    hash = (int) ValueOrder.hashBytes(rest, Span.of(0, kept));
    number = value;
    return digits <= Template.MAX_DIGITS;
  }

  /** Sets the top bit of each byte that is a digit. */
  private static long digitTops(long word) {
    long values = word ^ Template.ZEROS;
    return ~(((values & ~TOPS) + 0x7676_7676_7676_7676L) | values) & TOPS;
  }

  /**
   * Returns the number in eight digits, the first in the lowest byte. Each step joins pairs of
   * fields.
   */
  private static long parse(long digits) {
    long twos = ((digits & 0x0f0f_0f0f_0f0f_0f0fL) * (10 << 8 | 1)) >>> 8;
    long fours = ((twos & 0x00ff_00ff_00ff_00ffL) * (100 << 16 | 1)) >>> 16;
    return ((fours & 0x0000_ffff_0000_ffffL) * (10_000L << 32 | 1)) >>> 32;
  }

  /** Returns a template for the string at hand, which it adds if it must. */
  private int code() {
    int slot = (hash * 0x9e37_79b9) >>> 22;
    if (recent[slot] < known.size() && fits(known.get(recent[slot]))) {
      return recent[slot];
    }
    int code = 0;
    while (code < known.size() && !fits(known.get(code))) {
      code++;
    }
    if (code == known.size()) {
      int least = padded ? firstDigits : Math.min(1, firstDigits);
      known.add(new Known(hash, Arrays.copyOf(rest, restBytes), headBytes, least));
    }
    recent[slot] = (byte) code;
    return code;
  }

  private boolean fits(Known template) {
    return template.hash == hash
        && template.headBytes == headBytes
        && (template.firstDigits == firstDigits
            || (!padded && template.firstDigits > 0 && template.firstDigits < firstDigits))
        && Arrays.equals(template.rest, 0, template.rest.length, rest, 0, restBytes);
  }

  private void writeTemplates(BlockOutput out) {
    out.put(Codec.TEMPLATES);
    out.putByte(known.size());
    for (Known template : known) {
      out.putByte(template.rest.length + template.firstDigits);
      out.put(template.rest, 0, template.headBytes);
      for (int digit = 0; digit < template.firstDigits; digit++) {
        out.putByte('0');
      }
      out.put(template.rest, template.headBytes, template.rest.length - template.headBytes);
    }
  }
}
