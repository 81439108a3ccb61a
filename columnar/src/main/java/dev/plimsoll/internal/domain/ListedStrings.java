package dev.plimsoll.internal.domain;

import dev.plimsoll.internal.columnar.BytesVector;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Span;
import dev.plimsoll.internal.columnar.ValueOrder;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.kernels.Masks;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A domain of a few strings, or of all but those, as a hash table. */
final class ListedStrings {
  /** Strings that differ only in their middle share a hash, so this also bounds a search. */
  private static final int MAX_LISTED = 64;

  private static final int SLOT_BITS = 10;

  private final BytesVector listed;
  private final boolean listsOthers;

  /** One more than a position in {@link #listed}, or 0. */
  private final byte[] slots = new byte[(1 << SLOT_BITS) + MAX_LISTED];

  /** A bit for each listed length, modulo 64. */
  private long lengths;

  private ListedStrings(List<Key> points, boolean listsOthers) {
    this.listsOthers = listsOthers;
    VectorBuilder strings = new VectorBuilder(DataType.BLOB);
    for (Key point : points) {
      byte[] bytes = ((Key.Bytes) point).key();
      strings.appendBytes(bytes, 0, bytes.length);
      lengths |= 1L << bytes.length;
      int slot = slotOf(bytes, Span.of(0, bytes.length));
      while (slots[slot] != 0) {
        slot++;
      }
      slots[slot] = (byte) strings.size();
    }
    this.listed = (BytesVector) strings.build();
  }

  /** Returns null for any other domain. */
  static @Nullable ListedStrings of(Domain domain) {
    List<Key> points = domain.points(MAX_LISTED);
    List<Key> listed = points != null ? points : domain.otherValues().points(MAX_LISTED);
    return listed == null ? null : new ListedStrings(listed, points == null);
  }

  /** Fills a mask with those of {@code rows} that are in the domain. */
  void select(BytesVector strings, long[] rows, long[] out) {
    byte[] heap = strings.heap();
    long[] spans = strings.spans();
    for (int word = 0; word < Masks.words(strings.size()); word++) {
      long open = Masks.word(rows, word, strings.size());
      long found = 0;
      for (long bits = open; bits != 0; bits &= bits - 1) {
        int row = (word << 6) + Long.numberOfTrailingZeros(bits);
        found |= (isListed(heap, spans[row]) ? 1L : 0L) << row;
      }
      out[word] = listsOthers ? open & ~found : found;
    }
  }

  private boolean isListed(byte[] heap, long span) {
    if (((lengths >>> Span.length(span)) & 1) == 0) {
      return false;
    }
    for (int slot = slotOf(heap, span); slots[slot] != 0; slot++) {
      if (ValueOrder.equalBytes(heap, span, listed.heap(), listed.spans()[slots[slot] - 1])) {
        return true;
      }
    }
    return false;
  }

  /** Hashes the first and the last eight bytes. */
  private static int slotOf(byte[] heap, long span) {
    int offset = Span.offset(span);
    int length = Span.length(span);
    long first = ValueOrder.word(heap, offset, length);
    long last = ValueOrder.word(heap, offset + Math.max(0, length - Long.BYTES), length);
    return (int) (((first + Long.rotateLeft(last, 29)) * 0x9e37_79b9_7f4a_7c15L) >>> -SLOT_BITS);
  }
}
