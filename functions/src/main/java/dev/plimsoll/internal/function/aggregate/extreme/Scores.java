package dev.plimsoll.internal.function.aggregate.extreme;

import dev.plimsoll.internal.columnar.BytesVector;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Int128;
import dev.plimsoll.internal.columnar.ListVector;
import dev.plimsoll.internal.columnar.StructVector;
import dev.plimsoll.internal.columnar.ValueOrder;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.WideVector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.sort.NormalizedKeys;
import dev.plimsoll.internal.sort.RowSorter;
import dev.plimsoll.internal.sort.SortColumn;
import dev.plimsoll.kernels.Masks;
import java.util.List;

/** Abbreviated sort keys: one long for each value, which never falls where the order rises. */
public final class Scores {
  private Scores() {}

  /** Returns the scores of one or more ascending rows. */
  public static long[] of(
      Vector key,
      boolean descending,
      boolean nullsFirst,
      int[] rows,
      int count,
      Workspace workspace) {
    // Within a nested value NULL is the greatest.
    long[] scores =
        switch (key) {
          case StructVector struct ->
              of(struct.members().getFirst(), descending, descending, rows, count, workspace);
          case ListVector lists -> ofLists(lists, descending, rows, count, workspace);
          case WideVector wide ->
              ofWide(wide, descending ? -1 : 0, rows, count, workspace.longs(count));
          case FixedWidthVector _, BytesVector _ -> {
            long[] words = workspace.longs(count);
            new NormalizedKeys(List.of(new SortColumn(0, descending, nullsFirst, false)), _ -> key)
                .fill(NormalizedKeys.FIRST_STEP, rows, 0, count, words);
            yield words;
          }
        };
    long[] presence =
        key instanceof FixedWidthVector || key instanceof BytesVector ? null : key.presence();
    for (int i = 0; presence != null && i < count; i++) {
      scores[i] =
          Masks.get(presence, rows[i]) ? scores[i] : nullsFirst ? Long.MIN_VALUE : Long.MAX_VALUE;
    }
    return scores;
  }

  private static long[] ofLists(
      ListVector lists, boolean descending, int[] rows, int count, Workspace workspace) {
    int[] picks = workspace.ints(count);
    for (int i = 0; i < count; i++) {
      picks[i] = lists.isNull(rows[i]) || lists.length(rows[i]) == 0 ? -1 : lists.offset(rows[i]);
    }
    Vector firsts = Vectors.gatherOrNull(lists.elements(), picks, count, workspace);
    int[] all = workspace.ints(count);
    RowSorter.number(all, count);
    long[] scores = of(firsts, descending, descending, all, count, workspace);
    for (int i = 0; i < count; i++) {
      scores[i] = picks[i] >= 0 ? scores[i] : descending ? Long.MAX_VALUE : Long.MIN_VALUE;
    }
    return scores;
  }

  /** The first word of a wide key seldom differs, so the score is the nearest long. */
  private static long[] ofWide(WideVector values, long flip, int[] rows, int count, long[] scores) {
    for (int i = 0; i < count; i++) {
      Int128 key = ValueOrder.wideKey(values, rows[i]);
      scores[i] = (key.fitsLong() ? key.low() : (key.high() >> 63) ^ Long.MAX_VALUE) ^ flip;
    }
    return scores;
  }
}
