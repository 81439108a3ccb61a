package dev.plimsoll.internal.function.nested;

import dev.plimsoll.internal.columnar.BytesVector;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.ListVector;
import dev.plimsoll.internal.columnar.Span;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.ValueOrder;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.function.ElementSearch;
import dev.plimsoll.internal.function.RawFunction;
import dev.plimsoll.internal.function.RowLoops;
import dev.plimsoll.internal.function.ScalarFunction.Body;
import dev.plimsoll.kernels.LaneOrder;
import dev.plimsoll.kernels.Masks;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The first position of a value in each list, or whether it has one. */
final class ListSearch implements Body {
  private final DataType result;

  /** The result is a BOOLEAN, or else the position. */
  ListSearch(DataType result) {
    this.result = result;
  }

  @Override
  public Vector apply(Vector[] in, int size, long[] rows, Workspace workspace) {
    ListVector lists = (ListVector) in[0];
    long[] wanted = Vectors.present(lists, rows, workspace);
    int[] listed = workspace.ints(size);
    int count = Masks.toRows(wanted, size, listed);
    long[] positions = workspace.longs(size);
    Arrays.fill(positions, 0, size, 0);
    long[] spans = lists.spans();
    long[] equal = equalElements(lists, in[1], listed, count, workspace);
    if (equal != null) {
      findMarked(spans, equal, listed, count, positions);
    } else {
      findEach(lists, in[1], listed, count, positions);
    }
    if (result.id() == TypeId.BOOLEAN) {
      return new FixedWidthVector(
          result,
          size,
          null,
          RowLoops.map((RawFunction) position -> -position >>> 63, positions, size, workspace));
    }
    long[] found = workspace.mask(size);
    workspace.kernels().inRange(LaneOrder.SIGNED, positions, 1, Long.MAX_VALUE, size, found);
    return new FixedWidthVector(result, size, found, positions);
  }

  /**
   * Marks the elements that equal a value which all rows share, or returns null if that does not
   * pay.
   */
  private static long @Nullable [] equalElements(
      ListVector lists, Vector sought, int[] rows, int count, Workspace workspace) {
    Vector elements = lists.elements();
    long[] spans = lists.spans();
    long total = 0;
    for (int i = 0; i < count; i++) {
      total += Span.length(spans[rows[i]]);
    }
    if (count == 0
        || elements.size() > 2 * total
        || Vector.isNullAt(sought, 0)
        || Vectors.runEnd(sought, 0) < lists.size()) {
      return null;
    }
    long[] equal = workspace.mask(elements.size(), false);
    if (elements instanceof FixedWidthVector own
        && sought instanceof FixedWidthVector value
        && own.type().order() == value.type().order()) {
      long key = own.type().order().key(value.longs()[0]);
      workspace.kernels().inRange(own.type().order(), own.longs(), key, key, own.size(), equal);
    } else if (elements instanceof BytesVector own && sought instanceof BytesVector value) {
      markEqual(own, value, equal);
    } else {
      return null;
    }
    return Vectors.present(elements, equal, workspace);
  }

  /** The lengths rule most strings out, without a branch. */
  private static void markEqual(BytesVector elements, BytesVector value, long[] equal) {
    long[] spans = elements.spans();
    long sought = value.spans()[0];
    for (int first = 0; first < elements.size(); first += Long.SIZE) {
      long marks = 0;
      for (int i = first, end = Math.min(elements.size(), first + Long.SIZE); i < end; i++) {
        marks |= (Span.length(spans[i] ^ sought) - 1L) >>> 63 << i;
      }
      for (long bits = marks; bits != 0; bits &= bits - 1) {
        int i = first + Long.numberOfTrailingZeros(bits);
        boolean same =
            !Vector.isNullAt(elements, i)
                && ValueOrder.equalBytes(elements.heap(), spans[i], value.heap(), sought);
        marks ^= (same ? 0L : 1L) << i;
      }
      equal[first >>> 6] = marks;
    }
  }

  private static void findMarked(
      long[] spans, long[] equal, int[] rows, int count, long[] positions) {
    for (int i = 0; i < count; i++) {
      int from = Span.offset(spans[rows[i]]);
      int length = Span.length(spans[rows[i]]);
      int skipped = length == 0 ? 0 : Long.numberOfTrailingZeros(equal[from >>> 6] >>> from);
      if ((from & 63) + length > Long.SIZE) {
        int found = Masks.next(equal, from, from + length);
        skipped = found < 0 ? length : found - from;
      }
      positions[rows[i]] = (skipped + 1L) & ((skipped - length) >> 31);
    }
  }

  private static void findEach(
      ListVector lists, Vector sought, int[] rows, int count, long[] positions) {
    for (int i = 0; i < count; i++) {
      long span = lists.spans()[rows[i]];
      int found =
          ElementSearch.scan(lists.elements(), Span.offset(span), Span.end(span), sought, rows[i]);
      positions[rows[i]] = found < 0 ? 0 : found - Span.offset(span) + 1;
    }
  }
}
