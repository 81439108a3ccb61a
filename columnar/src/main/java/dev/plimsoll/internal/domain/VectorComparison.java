package dev.plimsoll.internal.domain;

import dev.plimsoll.internal.columnar.BytesVector;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.StructVector;
import dev.plimsoll.internal.columnar.ValueOrder;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.WideVector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.kernels.Comparison;
import dev.plimsoll.kernels.Masks;

/** Compares two vectors row by row, in the {@link ValueOrder}. */
public final class VectorComparison {
  private VectorComparison() {}

  /**
   * Returns the mask of those of {@code rows} where {@code left op right}. None of them is NULL.
   */
  public static long[] select(
      Comparison op, Vector left, Vector right, long[] rows, Workspace workspace) {
    int size = left.size();
    if (left instanceof FixedWidthVector values) {
      long[] out = workspace.mask(size);
      workspace
          .kernels()
          .compare(
              values.type().order(),
              op,
              values.longs(),
              ((FixedWidthVector) right).longs(),
              size,
              out);
      return Masks.and(out, rows, size, out);
    }
    if (left instanceof StructVector struct) {
      return selectByMembers(op, struct, (StructVector) right, rows, workspace);
    }
    if (left instanceof BytesVector strings) {
      return selectBytes(op, strings, (BytesVector) right, rows, workspace.mask(size));
    }
    long[] open = rows;
    long[] out;
    if (left instanceof WideVector wide) {
      FixedWidthVector keys = NarrowKeys.of(wide, workspace);
      open = NarrowKeys.saturated(keys, rows, workspace);
      out =
          select(
              op,
              keys,
              NarrowKeys.of((WideVector) right, workspace),
              Masks.andNot(rows, open, size, workspace.mask(size)),
              workspace);
    } else {
      out = workspace.mask(size, false);
    }
    for (int row = Masks.next(open, 0, size); row >= 0; row = Masks.next(open, row + 1, size)) {
      out[row >>> 6] |= (op.holds(ValueOrder.compare(left, row, right, row)) ? 1L : 0L) << row;
    }
    return out;
  }

  private static long[] selectBytes(
      Comparison op, BytesVector left, BytesVector right, long[] rows, long[] out) {
    boolean ordered = op.holds(-1) != op.holds(1);
    long outcomes = (op.holds(-1) ? 1 : 0) | (op.holds(0) ? 2 : 0) | (op.holds(1) ? 4 : 0);
    byte[] leftHeap = left.heap();
    byte[] rightHeap = right.heap();
    long[] leftSpans = left.spans();
    long[] rightSpans = right.spans();
    for (int word = 0; word < Masks.words(left.size()); word++) {
      long holds = 0;
      for (long bits = Masks.word(rows, word, left.size()); bits != 0; bits &= bits - 1) {
        int row = (word << 6) + Long.numberOfTrailingZeros(bits);
        int sign =
            ordered
                ? Integer.signum(
                    ValueOrder.compareBytes(leftHeap, leftSpans[row], rightHeap, rightSpans[row]))
                : ValueOrder.equalBytes(leftHeap, leftSpans[row], rightHeap, rightSpans[row])
                    ? 0
                    : 1;
        holds |= (outcomes >>> (sign + 1) & 1) << row;
      }
      out[word] = holds;
    }
    return out;
  }

  /** Each member decides the rows that tie on those before it. */
  private static long[] selectByMembers(
      Comparison op, StructVector left, StructVector right, long[] rows, Workspace workspace) {
    int size = left.size();
    boolean ordered = op.holds(-1) != op.holds(1);
    long[] less = workspace.mask(size, false);
    long[] tied = rows;
    for (int i = 0; i < left.members().size() && !Masks.isEmpty(tied, size); i++) {
      Vector one = left.members().get(i);
      Vector other = right.members().get(i);
      long[] present = Vectors.present(one, tied, workspace);
      long[] both = Vectors.present(other, present, workspace);
      if (ordered) {
        Masks.or(less, Masks.andNot(present, both, size, workspace.mask(size)), size, less);
        Masks.or(less, select(Comparison.LESS, one, other, both, workspace), size, less);
      }
      long[] neither = Masks.andNot(tied, present, size, workspace.mask(size));
      Masks.andNot(neither, Vectors.present(other, tied, workspace), size, neither);
      tied =
          Masks.or(neither, select(Comparison.EQUAL, one, other, both, workspace), size, neither);
    }
    // The rows whose outcome is not that of a greater one.
    long[] others = op.holds(0) == op.holds(1) ? less : Masks.or(less, tied, size, less);
    return op.holds(1) ? Masks.andNot(rows, others, size, others) : others;
  }
}
