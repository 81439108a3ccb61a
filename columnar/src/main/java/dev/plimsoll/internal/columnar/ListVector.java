package dev.plimsoll.internal.columnar;

import org.jspecify.annotations.Nullable;

/**
 * Lists, arrays or maps, each a {@link Span} of {@code elements}. A NULL array's span may be empty.
 */
public record ListVector(
    DataType type, int size, long @Nullable [] presence, long[] spans, Vector elements)
    implements Vector {
  public int offset(int row) {
    return Span.offset(spans[row]);
  }

  public int length(int row) {
    return Span.length(spans[row]);
  }

  @Override
  public ListVector withPresence(long @Nullable [] presence) {
    return new ListVector(type, size, presence, spans, elements);
  }
}
