package dev.plimsoll.internal.columnar;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Strings or blobs, each a {@link Span} of one heap. Spans may overlap and come in any order.
 *
 * @param dictionary an optional second view of the same values, for work done once per entry
 */
public record BytesVector(
    DataType type,
    int size,
    long @Nullable [] presence,
    long[] spans,
    byte[] heap,
    @Nullable Dictionary dictionary)
    implements Vector {
  /**
   * Row {@code i} equals {@code entries[codes[i]]}. The entries have no NULL, may repeat a value
   * and never change, so results for them can be cached under the identity of {@code entries}.
   */
  public record Dictionary(BytesVector entries, int[] codes) {}

  public BytesVector(
      DataType type, int size, long @Nullable [] presence, long[] spans, byte[] heap) {
    this(type, size, presence, spans, heap, null);
  }

  /** Looks up each code in {@code entries}, which must not be empty. */
  public static BytesVector decode(
      BytesVector entries, int[] codes, int size, long @Nullable [] presence, Workspace workspace) {
    long[] spans = Vectors.gather(entries.spans, codes, size, workspace);
    return new BytesVector(
        entries.type, size, presence, spans, entries.heap, new Dictionary(entries, codes));
  }

  public int offset(int row) {
    return Span.offset(spans[row]);
  }

  public int length(int row) {
    return Span.length(spans[row]);
  }

  public byte[] getBytes(int row) {
    return Arrays.copyOfRange(heap, offset(row), Span.end(spans[row]));
  }

  public String getString(int row) {
    return new String(heap, offset(row), length(row), StandardCharsets.UTF_8);
  }

  @Override
  public BytesVector withPresence(long @Nullable [] presence) {
    return new BytesVector(type, size, presence, spans, heap, dictionary);
  }
}
