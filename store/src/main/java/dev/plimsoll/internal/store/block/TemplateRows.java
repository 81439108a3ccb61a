package dev.plimsoll.internal.store.block;

import dev.plimsoll.internal.columnar.BytesVector;
import dev.plimsoll.internal.columnar.CompressedText;
import dev.plimsoll.internal.columnar.DictionaryColumn;
import dev.plimsoll.internal.columnar.Span;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.text.Decimals;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Tests the rows of a {@link TemplateBlock} by their numbers. Rows with one template and equally
 * long numbers have one <em>shape</em>: their strings differ only in digits, and sort as the
 * numbers do.
 */
final class TemplateRows extends BlockRows implements CompressedText {
  /** A long has from 0 to 19 digits. */
  private static final int LENGTHS = 20;

  private final TemplateBlock block;
  private long[] numbers = {};
  private @Nullable DictionaryColumn shapes;

  TemplateRows(TemplateBlock block, Block.Slice slice) {
    super(block, slice);
    this.block = block;
  }

  @Override
  public DictionaryColumn shapes() {
    if (shapes == null) {
      shapes = slice.reading(() -> readShapes(slice.workspace()));
    }
    return shapes;
  }

  private DictionaryColumn readShapes(Workspace workspace) {
    numbers = block.numbers.decode(slice.from(), size(), workspace);
    long[] spans = new long[block.templates.length * LENGTHS];
    int[] codes = workspace.ints(size());
    classify(block.codes.decode(slice.from(), size(), workspace), numbers, size(), codes, spans);
    int used = (int) Arrays.stream(spans).sum();
    byte[] heap = workspace.bytes(used * block.mostBytes + Template.SLACK);
    for (int shape = 0, at = 0; shape < spans.length; shape++) {
      if (spans[shape] != 0) {
        long number = shape % LENGTHS == 0 ? 0 : Decimals.power(shape % LENGTHS - 1);
        int end = block.templates[shape / LENGTHS].fill(number, heap, at);
        spans[shape] = Span.of(at, end - at);
        at = end;
      }
    }
    return new DictionaryColumn(
        new BytesVector(block.type, spans.length, null, spans, heap), codes, size(), presence);
  }

  /** Writes each row's shape, and a 1 for each shape that is used. */
  private static void classify(
      long[] templates, long[] numbers, int count, int[] shapes, long[] used) {
    for (int row = 0; row < count; row++) {
      long number = numbers[row] & Long.MAX_VALUE;
      // 1233 / 4096 is just under log10(2), so this is the number of digits or one less.
      int digits = ((Long.SIZE - Long.numberOfLeadingZeros(number)) * 1233) >>> 12;
      int shape =
          (int) templates[row] * LENGTHS
              + digits
              + (int) ((Decimals.power(digits) + ~number) >>> 63);
      shapes[row] = shape;
      used[shape] = 1;
    }
  }

  @Override
  public long[] below(byte[] key, Workspace workspace) {
    BytesVector entries = (BytesVector) shapes().entries();
    long[] limits = workspace.longs(entries.size());
    for (int shape = 0; shape < entries.size(); shape++) {
      limits[shape] = firstReaching(key, entries.heap(), entries.spans()[shape]);
    }
    return negatives(
        subtract(numbers, limits, shapes().codes(), size(), workspace.longs(size())), workspace);
  }

  private static long[] subtract(
      long[] numbers, long[] limits, int[] shapes, int count, long[] out) {
    for (int row = 0; row < count; row++) {
      out[row] = numbers[row] - limits[shapes[row]];
    }
    return out;
  }

  /** Returns the least number whose string of a shape is not below a key, or the greatest long. */
  private static long firstReaching(byte[] key, byte[] heap, long shape) {
    int start = Span.offset(shape);
    long number = 0;
    long end = 1;
    // How the shape compares with the key, once the digits so far are the key's.
    int sign = 0;
    for (int at = 0; at < Span.length(shape); at++) {
      byte own = heap[start + at];
      boolean digit = TemplateWriter.isDigit(own);
      boolean follows =
          sign == 0
              && at < key.length
              && (digit ? TemplateWriter.isDigit(key[at]) : own == key[at]);
      if (sign == 0 && !follows) {
        sign = at < key.length ? Byte.compareUnsigned(own, key[at]) : 1;
        number += sign < 0 ? 1 : 0;
      }
      if (digit) {
        number = 10 * number + (follows ? key[at] - '0' : 0);
        end *= 10;
      }
    }
    number += sign == 0 && key.length > Span.length(shape) ? 1 : 0;
    return number == end ? Long.MAX_VALUE : number;
  }
}
