package dev.plimsoll.internal.domain;

import dev.plimsoll.internal.columnar.CompressedText;
import dev.plimsoll.internal.columnar.Span;
import dev.plimsoll.internal.columnar.ValueOrder;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.kernels.Masks;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Tests strings against a domain. Their first eight bytes decide most comparisons. */
final class StringEdges {
  /** With more, decoding is quicker than a pass for each. */
  private static final int MAX_PASSES = 6;

  private final boolean startsInside;

  /** Ascending. Membership flips at each. */
  private final byte[][] edges;

  private final long[] heads;

  StringEdges(List<Domain.Range> ranges) {
    startsInside = ranges.getFirst().from() == null;
    List<byte[]> keys = new ArrayList<>();
    for (Domain.Range range : ranges) {
      if (range.from() instanceof Key.Bytes from) {
        keys.add(from.key());
      }
      if (range.to() instanceof Key.Bytes to) {
        keys.add(to.key());
      }
    }
    edges = keys.toArray(byte[][]::new);
    heads =
        keys.stream()
            .mapToLong(key -> ValueOrder.orderWord(key, Span.of(0, key.length), 0))
            .toArray();
  }

  /** Writes the mask of the strings in the domain, or returns false. */
  boolean trySelect(CompressedText text, long[] out, Workspace workspace) {
    if (edges.length > MAX_PASSES) {
      return false;
    }
    Masks.fill(out, text.size(), startsInside != (edges.length % 2 == 1));
    for (byte[] edge : edges) {
      long[] below = text.below(edge, workspace);
      for (int word = 0; word < Masks.words(text.size()); word++) {
        out[word] ^= below[word];
      }
    }
    return true;
  }

  boolean contains(byte[] heap, long span) {
    int offset = Span.offset(span);
    long head = ValueOrder.orderWord(heap, span, 0);
    int passed = 0;
    for (int end = edges.length; passed < end; ) {
      int middle = (passed + end) >>> 1;
      if (head == heads[middle]
          ? Arrays.compareUnsigned(
                  heap, offset, Span.end(span), edges[middle], 0, edges[middle].length)
              >= 0
          : head > heads[middle]) {
        passed = middle + 1;
      } else {
        end = middle;
      }
    }
    return startsInside != ((passed & 1) == 1);
  }
}
