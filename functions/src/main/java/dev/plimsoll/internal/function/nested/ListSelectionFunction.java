package dev.plimsoll.internal.function.nested;

import static dev.plimsoll.internal.columnar.DataType.BIGINT;
import static dev.plimsoll.internal.columnar.DataType.BOOLEAN;
import static dev.plimsoll.internal.columnar.DataType.UBIGINT;
import static dev.plimsoll.internal.function.Signature.POSITIONAL;
import static dev.plimsoll.internal.function.Signature.args;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.columnar.ListVector;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.columnar.Span;
import dev.plimsoll.internal.columnar.StructVector;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.function.Argument;
import dev.plimsoll.internal.function.Coercions;
import dev.plimsoll.internal.function.ElementSearch;
import dev.plimsoll.internal.function.Row;
import dev.plimsoll.internal.function.RowLoops;
import dev.plimsoll.internal.function.ScalarFunction;
import dev.plimsoll.internal.function.Signature;
import dev.plimsoll.internal.function.scalar.Call;
import dev.plimsoll.internal.function.scalar.ScalarDefinition;
import dev.plimsoll.kernels.Masks;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Functions that select, pair or pad the elements of lists. */
public enum ListSelectionFunction implements ScalarDefinition {
  LIST_WHERE(args("value_list, mask_list").alias("array_where")),
  LIST_SELECT(args("value_list, index_list").alias("array_select")),
  LIST_RESIZE(args("list, size, value?").alias("array_resize").with(Signature.Trait.TAKES_LENGTH)),
  LIST_ZIP(POSITIONAL.alias("array_zip")),
  LIST_INTERSECT(args("l1, l2").alias("array_intersect")),
  LIST_UNIQUE(args("list").alias("array_unique")),
  LIST_GRADE_UP(args("list, sort_order='ASC', null_order?").alias("array_grade_up", "grade_up")),
  ARRAY_POP_FRONT(args("arr")),
  ARRAY_POP_BACK(args("arr"));

  private static final long MAX_SIZE = 100_000_000;

  @SuppressWarnings("ImmutableEnumChecker") // Its collections are unmodifiable.
  private final Signature signature;

  ListSelectionFunction(Signature signature) {
    this.signature = signature;
  }

  @Override
  public Signature signature() {
    return signature;
  }

  @Override
  public ScalarFunction resolve(Call call) {
    DataType list = Lists.parameter(call.require(call.count() > 0, "a list"), 0);
    return switch (this) {
      case LIST_WHERE ->
          PickedLists.of(
              call.takes(list, DataType.list(BOOLEAN)),
              list.element(),
              (row, out) -> {
                for (int i = 0; i < row.length(1); i++) {
                  if (selector(row, i) != 0) {
                    out.add(i < row.length(0) ? row.start(0) + i : -1);
                  }
                }
              });
      case LIST_SELECT ->
          PickedLists.of(
              call.takes(list, DataType.list(BIGINT)),
              list.element(),
              (row, out) -> {
                for (int i = 0; i < row.length(1); i++) {
                  long position = selector(row, i);
                  out.add(
                      position >= 1 && position <= row.length(0)
                          ? row.start(0) + (int) position - 1
                          : -1);
                }
              });
      case LIST_RESIZE -> resize(call, list);
      case LIST_ZIP -> zip(call);
      case LIST_INTERSECT -> Lists.intersect(call);
      case LIST_UNIQUE ->
          call.takes(list)
              .total()
              .rows(
                  UBIGINT,
                  row -> {
                    ElementSearch seen = new ElementSearch(row, 0);
                    Vector elements = row.elements(0);
                    long count = 0;
                    for (int i = row.start(0); i < row.end(0); i++) {
                      count += !elements.isNull(i) && seen.indexOf(elements, i) == i ? 1 : 0;
                    }
                    row.put(count);
                  });
      case LIST_GRADE_UP ->
          PickedLists.ofPositions(
              call.takesAtLeast(1, list, DataType.VARCHAR, DataType.VARCHAR)
                  .totalIf(call.count() == 1),
              (row, out) -> Lists.pickSorted(row, false, out));
      case ARRAY_POP_FRONT, ARRAY_POP_BACK ->
          PickedLists.ofParts(
              call.takes(list).total(),
              list.element(),
              row ->
                  row.length(0) == 0
                      ? 0
                      : Span.of(
                          row.start(0) + (this == ARRAY_POP_FRONT ? 1 : 0), row.length(0) - 1));
    };
  }

  private long selector(Row row, int index) {
    if (Vector.isNullAt(row.elements(1), row.start(1) + index)) {
      throw RowLoops.invalid("The second list of " + Names.fold(name()) + " cannot hold NULL");
    }
    return RowLoops.longs(row.elements(1))[row.start(1) + index];
  }

  private static ScalarFunction resize(Call call, DataType list) {
    DataType element =
        call.count() < 3
            ? list.element()
            : Coercions.commonType(List.of(Argument.of(list.element()), call.arguments().get(2)));
    if (element == null) {
      throw call.mismatch("a list, a size and a value of the list's element type");
    }
    DataType type = DataType.list(element);
    return call.takesAtLeast(2, type, BIGINT, element)
        .calledOnNull()
        .rows(
            type,
            row -> {
              if (row.isNull(0)) {
                return;
              }
              long size = row.isNull(1) ? 0 : row.raw(1);
              if (size < 0 || size > MAX_SIZE) {
                throw RowLoops.invalid(
                    "The size of list_resize must be from 0 to " + MAX_SIZE + ", not " + size);
              }
              VectorBuilder out = row.out().child(0);
              out.appendRange(row.elements(0), row.start(0), (int) Math.min(size, row.length(0)));
              for (int i = row.length(0); i < size; i++) {
                if (row.count() > 2) {
                  out.append(row.vector(2), row.index);
                } else {
                  out.appendNull();
                }
              }
              row.out().endList((int) size);
            });
  }

  /** A last BOOLEAN argument cuts the result to the shortest list. A NULL list counts as empty. */
  private static ScalarFunction zip(Call call) {
    int lists = call.count() - (call.type(call.count() - 1).id() == TypeId.BOOLEAN ? 1 : 0);
    List<DataType> parameters =
        new ArrayList<>(IntStream.range(0, lists).mapToObj(i -> Lists.parameter(call, i)).toList());
    DataType struct =
        DataType.struct(parameters.stream().map(list -> new Field("", list.element())).toList());
    DataType type = DataType.list(struct);
    parameters.add(BOOLEAN);
    return call.takesAtLeast(lists, parameters.toArray(DataType[]::new))
        .calledOnNull()
        .total()
        .batch(
            type,
            (in, size, rows, workspace) -> {
              long[] spans = workspace.longs(size);
              long total = 0;
              for (int row = 0; row < size; row++) {
                boolean cuts =
                    lists < in.length
                        && !in[lists].isNull(row)
                        && RowLoops.longs(in[lists])[row] != 0;
                int length = length(in[0], row);
                for (int i = 1; i < lists; i++) {
                  length =
                      cuts
                          ? Math.min(length, length(in[i], row))
                          : Math.max(length, length(in[i], row));
                }
                spans[row] = Span.of((int) total, Masks.get(rows, row) ? length : 0);
                total += Span.length(spans[row]);
              }
              int count = Math.toIntExact(total);
              int[] picks = workspace.ints(count);
              List<Vector> members = new ArrayList<>();
              for (int i = 0; i < lists; i++) {
                ListVector list = (ListVector) in[i];
                for (int row = 0; row < size; row++) {
                  for (int at = 0, own = length(list, row); at < Span.length(spans[row]); at++) {
                    picks[Span.offset(spans[row]) + at] = at < own ? list.offset(row) + at : -1;
                  }
                }
                members.add(Vectors.gatherOrNull(list.elements(), picks, count, workspace));
              }
              return new ListVector(
                  type, size, null, spans, new StructVector(struct, count, null, members));
            });
  }

  private static int length(Vector list, int row) {
    return list.isNull(row) ? 0 : ((ListVector) list).length(row);
  }
}
