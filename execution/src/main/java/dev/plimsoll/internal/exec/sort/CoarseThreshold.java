package dev.plimsoll.internal.exec.sort;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.domain.Domain;
import dev.plimsoll.internal.domain.Key;
import dev.plimsoll.internal.sort.SortColumn;
import dev.plimsoll.kernels.Comparison;
import dev.plimsoll.kernels.LaneOrder;
import dev.plimsoll.kernels.Masks;
import java.util.Comparator;
import java.util.PriorityQueue;

/**
 * Bounds the first, fixed-width key of an order's first rows, when those are too many for a {@link
 * TopK}. It keeps only each batch's worst key, which is close if the input follows the order.
 */
final class CoarseThreshold {
  /** A score is a key, inverted if the order descends. */
  private record Part(long worstScore, int rows) {}

  private final SortColumn term;
  private final long wanted;
  private final long inversion;

  /** The best batches that hold the wanted rows between them, with the worst on top. */
  private final PriorityQueue<Part> parts =
      new PriorityQueue<>(Comparator.comparingLong(Part::worstScore).reversed());

  private long rows;
  private volatile Domain domain = Domain.ALL;

  CoarseThreshold(SortColumn term, long wanted) {
    this.term = term;
    this.wanted = wanted;
    this.inversion = term.descending() ? -1 : 0;
  }

  /** Returns the values of the first key that can still be in the result. */
  Domain firstKeyDomain() {
    return domain;
  }

  /** Counts a batch's rows, on any thread, and returns the batch. */
  Batch note(Batch batch) {
    if (batch.selectedCount() > 0) {
      FixedWidthVector keys = (FixedWidthVector) batch.column(term.column());
      long[] present = Vectors.present(keys, batch.selection(), Workspace.unpooled());
      add(new Part(worstScore(keys, present), Masks.count(present, batch.size())));
    }
    return batch;
  }

  private long worstScore(FixedWidthVector keys, long[] present) {
    LaneOrder order = keys.type().order();
    long[] lanes = keys.longs();
    long worst = Long.MIN_VALUE;
    for (int word = 0; word < Masks.words(keys.size()); word++) {
      for (long bits = Masks.word(present, word, keys.size()); bits != 0; bits &= bits - 1) {
        long lane = lanes[(word << 6) + Long.numberOfTrailingZeros(bits)];
        worst = Math.max(worst, order.key(lane) ^ inversion);
      }
    }
    return worst;
  }

  private synchronized void add(Part part) {
    if (part.rows == 0) {
      return;
    }
    parts.add(part);
    rows += part.rows;
    while (rows - parts.element().rows >= wanted) {
      rows -= parts.remove().rows;
    }
    if (rows >= wanted) {
      domain =
          Domain.compare(
                  term.descending() ? Comparison.GREATER_OR_EQUAL : Comparison.LESS_OR_EQUAL,
                  new Key.FixedWidth(parts.element().worstScore ^ inversion))
              .withNull(term.nullsFirst());
    }
  }
}
