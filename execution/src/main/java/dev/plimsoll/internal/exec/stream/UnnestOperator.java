package dev.plimsoll.internal.exec.stream;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.BytesVector;
import dev.plimsoll.internal.columnar.DictionaryColumn;
import dev.plimsoll.internal.columnar.ListVector;
import dev.plimsoll.internal.columnar.Span;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.exec.Execution;
import dev.plimsoll.internal.exec.Operator;
import dev.plimsoll.internal.plan.Expr;
import dev.plimsoll.internal.plan.Plan;
import dev.plimsoll.internal.plan.Plans;
import dev.plimsoll.internal.scan.Cursor;
import dev.plimsoll.internal.scan.Morsels;
import dev.plimsoll.internal.scan.WrappedMorsels;
import dev.plimsoll.kernels.Masks;
import java.util.Arrays;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gives one row for each element of a row's lists. */
public record UnnestOperator(Plan.Unnest plan, Operator input, Execution execution)
    implements Operator {
  @Override
  public Morsels open() {
    return new WrappedMorsels(
        input.open(),
        cursor ->
            plan.elements().isEmpty()
                ? new CopyingCursor(
                    cursor, Plans.positions(plan.input(), plan.lists())[0], execution)
                : plan.byElement()
                    ? new Repeats(cursor, plan, execution)
                    : new Elements(cursor, plan, execution));
  }

  /** Gives each batch once for each element of a constant list, and copies no row. */
  private static final class Repeats implements Cursor {
    private final Cursor input;
    private final int position;
    private final Workspace workspace;
    private @Nullable Batch current;
    private int element;

    Repeats(Cursor input, Plan.Unnest plan, Execution execution) {
      this.input = input;
      this.position = Plans.positions(plan.input(), plan.lists())[0];
      this.workspace = execution.newWorkspace();
    }

    @Override
    public void start(int morsel) {
      input.start(morsel);
      current = null;
    }

    @Override
    public @Nullable Batch next() {
      workspace.reset();
      for (Batch batch = current != null ? current : input.next();
          batch != null;
          batch = input.next()) {
        element = current == null ? 0 : element + 1;
        int size = batch.size();
        int row = Masks.next(batch.selection(), 0, size);
        if (row >= 0
            && batch.column(position) instanceof ListVector list
            && element < list.length(row)) {
          current = batch;
          int at = list.offset(row) + element;
          return batch.withColumns(1, _ -> Vectors.repeat(list.elements(), at, size, workspace));
        }
        current = null;
      }
      return null;
    }
  }

  /**
   * Lists that come from a dictionary share their elements. Those serve as a dictionary in turn, so
   * later operators work once for each.
   */
  private static final class SharedStrings {
    private static final int MAX_BYTES = 1 << 22;

    private @Nullable Vector elements;
    private long uses;
    private @Nullable Vector entries;

    @SuppressWarnings("ReferenceEquality") // A dictionary is known by its identity.
    @Nullable Vector entriesFor(Vector offered, int count) {
      if (offered != elements) {
        elements = offered;
        uses = 0;
        entries = null;
      }
      uses += count;
      if (entries == null
          && uses > 2L * offered.size()
          && offered instanceof BytesVector strings
          && strings.presence() == null
          && strings.heap().length + 8L * strings.size() <= MAX_BYTES) {
        // The elements are borrowed, and a dictionary must last.
        entries =
            new BytesVector(
                strings.type(),
                strings.size(),
                null,
                Arrays.copyOf(strings.spans(), strings.size()),
                strings.heap().clone());
      }
      return entries;
    }
  }

  private static final class Elements implements Cursor {
    private final Cursor input;
    private final int[] lists;
    private final int batchRows;
    private final Workspace workspace;
    private @Nullable Batch current;
    private int row;
    private int element;

    private final ListVector[] vectors;
    private final @Nullable Vector[] constants;
    private final SharedStrings shared = new SharedStrings();
    private int[] longest = {};

    /** Whether any list of the current batch is shorter than another in its row. */
    private boolean padded;

    /** The length of the current batch's lists if they are regular, and otherwise 0. */
    private int width;

    // Each output row's place in its list and its input row, for regular lists of a width.
    private int cycleWidth;
    private int[] cycle = {};
    private int[] quotients = {};

    Elements(Cursor input, Plan.Unnest plan, Execution execution) {
      this.input = input;
      this.lists = Plans.positions(plan.input(), plan.lists());
      this.vectors = new ListVector[lists.length];
      this.constants = new Vector[lists.length];
      for (int list = 0; list < lists.length; list++) {
        constants[list] = constantElements(plan.input(), lists[list]);
      }
      this.batchRows = execution.settings().batchRows();
      this.workspace = execution.newWorkspace();
    }

    @Override
    public void start(int morsel) {
      input.start(morsel);
      current = null;
    }

    @Override
    public @Nullable Batch next() {
      workspace.reset();
      while (current == null || row < 0) {
        current = input.next();
        if (current == null) {
          return null;
        }
        row = Masks.next(current.selection(), 0, current.size());
        element = 0;
        if (row >= 0) {
          measure(current);
        }
        while (row >= 0 && width == 0 && longest[row] == 0) {
          row = Masks.next(current.selection(), row + 1, current.size());
        }
      }
      Batch batch = current;
      if (width > 0) {
        return nextRegular(batch);
      }
      int[] rows = workspace.ints(batchRows);
      int[] places = workspace.ints(batchRows);
      int count = fill(batch, rows, places);
      return repeated(
          batch, count, () -> rows, places, list -> elements(list, rows, places, count));
    }

    /** With lists of one length that lie end to end, the elements are in order already. */
    private Batch nextRegular(Batch batch) {
      int first = row;
      int taken = Math.min(batch.size() - first, batchRows / width);
      int count = taken * width;
      row = first + taken < batch.size() ? first + taken : -1;
      if (cycleWidth != width) {
        cycleWidth = width;
        cycle = IntStream.range(0, batchRows).map(i -> i % width).toArray();
        quotients = IntStream.range(0, batchRows).map(i -> i / width).toArray();
      }
      return repeated(
          batch,
          count,
          () -> {
            int[] rows = workspace.ints(count);
            for (int i = 0; i < count; i++) {
              rows[i] = first + quotients[i];
            }
            return rows;
          },
          cycle,
          list -> Vectors.slice(list.elements(), list.offset(first), count, workspace));
    }

    /** Returns the length of all of a batch's lists if they are regular, and otherwise 0. */
    private int regularWidth(Batch batch) {
      int length = vectors[0].length(0);
      boolean regular = batch.selectedCount() == batch.size() && length <= batchRows;
      for (int list = 0; regular && list < lists.length; list++) {
        ListVector vector = vectors[list];
        regular =
            vector.presence() == null
                && vector.length(0) == length
                && (constants[list] != null || liesEndToEnd(vector.spans(), batch.size(), length));
      }
      return regular ? length : 0;
    }

    private static boolean liesEndToEnd(long[] spans, int size, int length) {
      long step = Span.of(length, 0);
      long differing = 0;
      for (int at = 1; at < size; at++) {
        differing |= spans[at] - spans[at - 1] - step;
      }
      return differing == 0;
    }

    private Batch repeated(
        Batch batch,
        int count,
        Supplier<int[]> rows,
        int[] places,
        Function<ListVector, Vector> elements) {
      int passed = batch.columnCount();
      return new Batch(
          count,
          workspace.mask(count, true),
          passed + lists.length,
          new Batch.Loader() {
            @Override
            public Vector load(int column, long[] wanted) {
              DictionaryColumn coded = encoded(column, wanted);
              if (coded != null) {
                return coded.decode(workspace);
              }
              return column < passed
                  ? Vectors.gather(batch.column(column), rows.get(), count, workspace)
                  : elements.apply(vectors[column - passed]);
            }

            @Override
            public @Nullable DictionaryColumn encoded(int column, long[] wanted) {
              Vector entries = column < passed || padded ? null : constants[column - passed];
              return entries == null ? null : new DictionaryColumn(entries, places, count, null);
            }
          });
    }

    /** Takes the lists of the next input batch, and finds how many rows each of its rows gives. */
    private void measure(Batch batch) {
      int size = batch.size();
      for (int list = 0; list < lists.length; list++) {
        vectors[list] = (ListVector) batch.column(lists[list]);
      }
      padded = false;
      width = regularWidth(batch);
      if (width > 0) {
        return;
      }
      longest = longest.length < size ? new int[size] : longest;
      Arrays.fill(longest, 0, size, 0);
      for (int list = 0; list < lists.length; list++) {
        extend(vectors[list], size);
      }
      for (int list = 0; lists.length > 1 && list < lists.length; list++) {
        padded |= isShorter(vectors[list], batch.selection(), size);
      }
    }

    private void extend(ListVector list, int size) {
      for (int at = 0; at < size; at++) {
        longest[at] = Math.max(longest[at], length(list, at));
      }
    }

    private boolean isShorter(ListVector list, long[] selection, int size) {
      for (int at = 0; at < size; at++) {
        if (length(list, at) != longest[at] && Masks.get(selection, at)) {
          return true;
        }
      }
      return false;
    }

    /** Lists the next rows, each with its place in the lists. */
    private int fill(Batch batch, int[] rows, int[] places) {
      long[] selection = batch.selection();
      int count = 0;
      int at = row;
      int place = element;
      for (; at < batch.size(); at++, place = 0) {
        int end = Masks.get(selection, at) ? longest[at] : 0;
        for (; place < end && count < batchRows; count++) {
          rows[count] = at;
          places[count] = place++;
        }
        if (place < end) {
          break;
        }
      }
      row = at < batch.size() ? at : -1;
      element = place;
      return count;
    }

    private Vector elements(ListVector list, int[] rows, int[] places, int count) {
      int[] picked = workspace.ints(count);
      if (!padded) {
        for (int i = 0; i < count; i++) {
          picked[i] = list.offset(rows[i]) + places[i];
        }
        Vector entries = lists.length == 1 ? shared.entriesFor(list.elements(), count) : null;
        return entries == null
            ? Vectors.gather(list.elements(), picked, count, workspace)
            : new DictionaryColumn(entries, picked, count, null).decode(workspace);
      }
      for (int i = 0; i < count; i++) {
        picked[i] = places[i] < length(list, rows[i]) ? list.offset(rows[i]) + places[i] : -1;
      }
      return Vectors.gatherOrNull(list.elements(), picked, count, workspace);
    }

    /** Returns the elements of a list that every row has, if they can be a dictionary's entries. */
    private static @Nullable Vector constantElements(Plan input, int list) {
      if (input instanceof Plan.Project project
          && project.expressions().get(list) instanceof Expr.Literal(Value value)
          && !value.isNull()
          && value.vector() instanceof ListVector one
          && one.length(0) > 0
          && !one.elements().type().isNested()) {
        Vector entries =
            new VectorBuilder(one.elements().type())
                .appendRange(one.elements(), one.offset(0), one.length(0))
                .build();
        return entries.presence() == null ? entries : null;
      }
      return null;
    }

    private static int length(ListVector list, int row) {
      return list.isNull(row) ? 0 : list.length(row);
    }
  }
}
