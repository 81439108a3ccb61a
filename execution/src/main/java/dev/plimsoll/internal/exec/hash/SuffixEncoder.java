package dev.plimsoll.internal.exec.hash;

import dev.plimsoll.internal.columnar.BytesVector;
import dev.plimsoll.internal.columnar.Span;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.kernels.internal.ByteArrays;
import dev.plimsoll.kernels.internal.OutOfLine;
import java.util.Arrays;

/**
 * For one string that is short, or short after a prefix that all share, as names and identifiers
 * often are: the code is the rest and its length. Any other string gets a negative code.
 */
final class SuffixEncoder implements KeyEncoder {
  private static final int MAX_SUFFIX = 7;
  private static final int MAX_PREFIX = 2 * Long.BYTES;

  /** The bytes that are read from the start of each string. */
  private static final int WINDOW = MAX_PREFIX + Long.BYTES;

  private static final long NULL_CODE = (MAX_SUFFIX + 1L) << (Byte.SIZE * MAX_SUFFIX);

  private final int prefix;
  private final long first;
  private final long second;
  private final long firstMask;
  private final long secondMask;

  private SuffixEncoder(byte[] model, int prefix) {
    byte[] padded = Arrays.copyOf(model, WINDOW);
    this.prefix = prefix;
    first = ByteArrays.getLong(padded, 0);
    second = ByteArrays.getLong(padded, Long.BYTES);
    firstMask = lowBytes(prefix);
    secondMask = lowBytes(prefix - Long.BYTES);
  }

  private static long lowBytes(int count) {
    return count >= Long.BYTES ? -1 : (1L << (Byte.SIZE * Math.max(0, count))) - 1;
  }

  /** Returns an encoder that covers some strings, with room for one more byte if it can. */
  static KeyEncoder of(BytesVector strings, int count) {
    byte[] model = null;
    int common = 0;
    int longest = 0;
    for (int row = 0; row < count && longest - MAX_SUFFIX <= Math.min(common, MAX_PREFIX); row++) {
      if (!strings.isNull(row)) {
        if (model == null) {
          model = strings.getBytes(row);
          common = model.length;
        }
        int offset = strings.offset(row);
        int length = strings.length(row);
        int differs = Arrays.mismatch(model, 0, common, strings.heap(), offset, offset + length);
        common = differs < 0 ? common : differs;
        longest = Math.max(longest, length);
      }
    }
    int prefix =
        longest <= MAX_SUFFIX
            ? 0
            : Math.min(Math.min(common, MAX_PREFIX), longest - MAX_SUFFIX + 1);
    return longest - prefix > MAX_SUFFIX
        ? new Hashed()
        : new SuffixEncoder(model == null ? new byte[0] : model, prefix);
  }

  @Override
  public long[] encode(Vector[] keys, int count, Workspace workspace) {
    BytesVector strings = (BytesVector) keys[0];
    long[] codes = workspace.longs(count);
    OutOfLine.run(() -> encode(strings.heap(), strings.spans(), count, codes));
    KeyHashing.fillNulls(strings, count, codes, NULL_CODE);
    return codes;
  }

  private void encode(byte[] heap, long[] spans, int count, long[] codes) {
    for (int row = 0; row < count; row++) {
      int offset = Span.offset(spans[row]);
      int length = Span.length(spans[row]);
      codes[row] =
          offset <= heap.length - WINDOW
              ? code(heap, offset, length)
              : code(padded(heap, offset), 0, length);
    }
  }

  private static byte[] padded(byte[] heap, int offset) {
    int start = Math.min(offset, heap.length);
    return OutOfLine.get(() -> Arrays.copyOfRange(heap, start, start + WINDOW));
  }

  private long code(byte[] heap, int offset, int length) {
    long rest = (long) length - prefix;
    long wrong =
        ((ByteArrays.getLong(heap, offset) ^ first) & firstMask)
            | ((ByteArrays.getLong(heap, offset + Long.BYTES) ^ second) & secondMask)
            | (rest & ~MAX_SUFFIX);
    long suffix = ByteArrays.getLong(heap, offset + prefix) & ~(-1L << (Byte.SIZE * rest));
    return suffix | rest << (Byte.SIZE * MAX_SUFFIX) | (wrong | -wrong) >> 63;
  }

  @Override
  public boolean hasRanges() {
    return true;
  }

  @Override
  public KeyEncoder covering(Vector[] keys, int count) {
    return covers(keys, count, Workspace.unpooled()) ? this : new Hashed();
  }

  boolean covers(Vector[] keys, int count, Workspace workspace) {
    return !KeyHashing.anyNegative(encode(keys, count, workspace), count);
  }
}
