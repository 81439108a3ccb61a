package dev.plimsoll.internal.function.nested;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.ListVector;
import dev.plimsoll.internal.columnar.Span;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.function.Row;
import dev.plimsoll.internal.function.RowLoops;
import dev.plimsoll.internal.function.ScalarFunction;
import dev.plimsoll.internal.function.ScalarFunction.Body;
import dev.plimsoll.internal.function.scalar.Call;
import dev.plimsoll.internal.sort.RowSort;
import dev.plimsoll.kernels.Masks;
import java.util.Arrays;
import java.util.function.IntBinaryOperator;
import java.util.function.ToLongFunction;

/** Builds lists by picking elements of a call's first argument, and gathers them all at once. */
final class PickedLists {
  /** Picks the elements of one row's result. */
  @FunctionalInterface
  interface Picker {
    void pick(Row row, PickedLists out);
  }

  private static final int MAX_ELEMENTS = Integer.MAX_VALUE - 64;

  private int[] picks = new int[64];
  private int count;

  private int[] spare = {};

  static ScalarFunction of(Call call, DataType element, Picker picker) {
    return of(
        call,
        element,
        picker,
        (lists, out, workspace) ->
            Vectors.gatherOrNull(lists.elements(), out.picks, out.count, workspace));
  }

  /** Gives the positions of the picked elements, none of them NULL, in their lists. */
  static ScalarFunction ofPositions(Call call, Picker picker) {
    return of(
        call,
        DataType.BIGINT,
        (row, out) -> {
          int start = out.count;
          picker.pick(row, out);
          for (int i = start; i < out.count; i++) {
            out.picks[i] += 1 - row.start(0);
          }
        },
        (_, out, workspace) -> {
          long[] positions = workspace.longs(out.count);
          for (int i = 0; i < out.count; i++) {
            positions[i] = out.picks[i];
          }
          return new FixedWidthVector(DataType.BIGINT, out.count, null, positions);
        });
  }

  /** Gives a part of each list, where it lies. The function returns its {@link Span}. */
  static ScalarFunction ofParts(Call call, DataType element, ToLongFunction<Row> part) {
    return call.perThread(
        DataType.list(element),
        () -> {
          Body spans =
              RowLoops.rows(call.name(), DataType.BIGINT, row -> row.put(part.applyAsLong(row)));
          return (in, size, rows, workspace) ->
              lists(
                  element,
                  spans.apply(in, size, rows, workspace),
                  rows,
                  ((ListVector) in[0]).elements());
        });
  }

  @FunctionalInterface
  private interface Elements {
    Vector of(ListVector lists, PickedLists picked, Workspace workspace);
  }

  private static ScalarFunction of(Call call, DataType element, Picker picker, Elements elements) {
    return call.perThread(
        DataType.list(element),
        () -> {
          PickedLists out = new PickedLists();
          Body spans =
              RowLoops.rows(
                  call.name(),
                  DataType.BIGINT,
                  row -> {
                    int start = out.count;
                    picker.pick(row, out);
                    row.put(Span.of(start, out.count - start));
                  });
          return (in, size, rows, workspace) -> {
            out.count = 0;
            Vector found = spans.apply(in, size, rows, workspace);
            return lists(element, found, rows, elements.of((ListVector) in[0], out, workspace));
          };
        });
  }

  private static Vector lists(DataType element, Vector found, long[] rows, Vector elements) {
    long[] spans = RowLoops.longs(found);
    for (int row = 0; row < found.size(); row++) {
      spans[row] = Masks.get(rows, row) ? spans[row] : 0;
    }
    return new ListVector(DataType.list(element), found.size(), found.presence(), spans, elements);
  }

  /** Sorts the last few picks. Those that tie keep their order. */
  void sortLast(int picked, IntBinaryOperator order) {
    if (spare.length < picked / 2) {
      spare = new int[picked];
    }
    RowSort.sort(picks, count - picked, count, spare, order);
  }

  /** Replaces the element that was added some steps before the last. */
  void replace(int stepsBack, int index) {
    picks[count - 1 - stepsBack] = index;
  }

  /** Adds the element at an index among all, or NULL for a negative one. */
  void add(int index) {
    if (count == picks.length) {
      if (count == MAX_ELEMENTS) {
        throw new PlimsollException(
            ErrorCode.LIMIT_EXCEEDED,
            "The lists of one batch have too many elements: the limit is " + MAX_ELEMENTS);
      }
      picks = Arrays.copyOf(picks, (int) Math.min(2L * count, MAX_ELEMENTS));
    }
    picks[count++] = index;
  }
}
