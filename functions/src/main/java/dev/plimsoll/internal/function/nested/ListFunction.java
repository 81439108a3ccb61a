package dev.plimsoll.internal.function.nested;

import static dev.plimsoll.internal.columnar.DataType.BIGINT;
import static dev.plimsoll.internal.columnar.DataType.BOOLEAN;
import static dev.plimsoll.internal.columnar.DataType.VARCHAR;
import static dev.plimsoll.internal.function.Signature.POSITIONAL;
import static dev.plimsoll.internal.function.Signature.args;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Layout;
import dev.plimsoll.internal.columnar.ListVector;
import dev.plimsoll.internal.columnar.Span;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.function.Argument;
import dev.plimsoll.internal.function.Coercions;
import dev.plimsoll.internal.function.ElementSearch;
import dev.plimsoll.internal.function.Row;
import dev.plimsoll.internal.function.RowLoops;
import dev.plimsoll.internal.function.ScalarFunction;
import dev.plimsoll.internal.function.Signature;
import dev.plimsoll.internal.function.Signature.Trait;
import dev.plimsoll.internal.function.datetime.TimestampSeries;
import dev.plimsoll.internal.function.scalar.Call;
import dev.plimsoll.internal.function.scalar.ScalarDefinition;
import dev.plimsoll.internal.function.string.Strings;
import dev.plimsoll.internal.function.string.Utf8;
import dev.plimsoll.kernels.Masks;
import java.util.Arrays;
import java.util.function.ObjIntConsumer;

/** Functions on lists and arrays. Positions count from 1, and negative ones from the end. */
public enum ListFunction implements ScalarDefinition {
  LIST_VALUE(POSITIONAL.alias("list_pack").with(Trait.CONSTRUCTOR)),
  ARRAY_VALUE(POSITIONAL),
  ARRAY_LENGTH(args("list, dimension? | map").alias("cardinality")),
  LIST_EXTRACT(args("list, index").alias("list_element", "array_extract")),
  LIST_SLICE(args("list, begin, end, step?").alias("array_slice")),
  LIST_CONTAINS(
      args("list, element")
          .alias("list_has", "array_contains", "array_has")
          .with(Trait.FINDS_ELEMENT)),
  LIST_HAS_ANY(args("list1, list2").alias("array_has_any").with(Trait.COMPARES_LISTS)),
  LIST_HAS_ALL(args("list1, list2").alias("array_has_all").with(Trait.COMPARES_LISTS)),
  LIST_POSITION(
      args("list, element")
          .alias("list_indexof", "array_position", "array_indexof")
          .with(Trait.FINDS_ELEMENT)),
  LIST_CONCAT(POSITIONAL.alias("list_cat", "array_concat", "array_cat")),
  LIST_APPEND(args("l, e").alias("array_append", "array_push_back")),
  LIST_PREPEND(args("e, l").alias("array_prepend")),
  LIST_REVERSE(args("l").alias("array_reverse")),
  LIST_SORT(args("list, sort_order='ASC', null_order?").alias("array_sort")),
  LIST_REVERSE_SORT(args("list, null_order?").alias("array_reverse_sort")),
  LIST_DISTINCT(args("list").alias("array_distinct")),
  FLATTEN(args("nested_list")),
  ARRAY_TO_STRING(args("arr, sep?").alias("array_to_string_comma_default")),
  RANGE(args("stop | start, stop, step?").with(Signature.Trait.TAKES_LENGTH)),
  GENERATE_SERIES(args("stop | start, stop, step?").with(Signature.Trait.TAKES_LENGTH));

  @SuppressWarnings("ImmutableEnumChecker") // Its collections are unmodifiable.
  private final Signature signature;

  ListFunction(Signature signature) {
    this.signature = signature;
  }

  @Override
  public Signature signature() {
    return signature;
  }

  @Override
  public ScalarFunction resolve(Call call) {
    return switch (this) {
      case LIST_VALUE, ARRAY_VALUE -> pack(call, this == ARRAY_VALUE);
      case ARRAY_LENGTH ->
          call.count() == 2
              ? call.takes(Lists.parameter(call, 0), BIGINT).rows(BIGINT, ListFunction::dimension)
              : call.takes(
                      call.type(0).id() == TypeId.MAP ? call.type(0) : Lists.parameter(call, 0))
                  .total()
                  .rows(BIGINT, row -> row.put(row.length(0)));
      case LIST_EXTRACT -> extract(call);
      case LIST_SLICE -> slice(call);
      case LIST_CONTAINS ->
          finding(searching(call, false), BOOLEAN, (row, found) -> row.put(found >= 0));
      case LIST_HAS_ANY -> searching(call, true).rows(BOOLEAN, row -> row.put(anyIs(row, true)));
      case LIST_HAS_ALL -> searching(call, true).rows(BOOLEAN, row -> row.put(!anyIs(row, false)));
      case LIST_POSITION ->
          finding(searching(call, false).calledOnNull(), DataType.INTEGER, ListFunction::position);
      case LIST_CONCAT -> Lists.concatenate(call.calledOnNull());
      case LIST_APPEND -> Lists.extend(call, 1);
      case LIST_PREPEND -> Lists.extend(call, 0);
      case LIST_REVERSE ->
          PickedLists.of(
              call.takes(Lists.parameter(call, 0)).total(),
              Lists.parameter(call, 0).element(),
              (row, out) -> {
                for (int i = row.end(0) - 1; i >= row.start(0); i--) {
                  out.add(i);
                }
              });
      case LIST_SORT ->
          sort(call.takesAtLeast(1, Lists.parameter(call, 0), VARCHAR, VARCHAR), false);
      case LIST_REVERSE_SORT -> sort(call.takesAtLeast(1, Lists.parameter(call, 0), VARCHAR), true);
      case LIST_DISTINCT -> Lists.distinct(call);
      case FLATTEN -> Lists.flatten(call);
      case ARRAY_TO_STRING ->
          call.takesAtLeast(1, Lists.parameter(call, 0), VARCHAR)
              .total()
              .calledOnNull()
              .rows(VARCHAR, Lists::join);
      case RANGE, GENERATE_SERIES ->
          call.type(2).id() == TypeId.INTERVAL || call.type(0).isMoment()
              ? TimestampSeries.list(call, this == GENERATE_SERIES)
              : call.takesAtLeast(1, BIGINT, BIGINT, BIGINT)
                  .rows(DataType.list(BIGINT), row -> Lists.range(row, this == GENERATE_SERIES));
    };
  }

  /** Below the first dimension, only arrays have one length. */
  private static void dimension(Row row) {
    long length = row.length(0);
    DataType type = row.vector(0).type();
    for (long level = 1; level != row.raw(1); level++) {
      type = type.element();
      if (type.id() != TypeId.ARRAY) {
        throw RowLoops.invalid(
            "A " + row.vector(0).type() + " has no one length in its dimension " + row.raw(1));
      }
      length = type.length();
    }
    row.put(length);
  }

  private static ScalarFunction pack(Call call, boolean fixedLength) {
    DataType element = Coercions.commonType(call.arguments());
    if (element == null || (fixedLength && call.count() == 0)) {
      throw call.mismatch("values of a common type");
    }
    DataType type = fixedLength ? DataType.array(element, call.count()) : DataType.list(element);
    return call.castingAll(element)
        .total()
        .calledOnNull()
        .batch(type, (in, size, rows, workspace) -> pack(type, in, size, rows, workspace));
  }

  /** Puts the wanted rows of the arguments end to end, and then interleaves them. */
  private static Vector pack(
      DataType type, Vector[] in, int size, long[] rows, Workspace workspace) {
    if (type.element().layout() == Layout.FIXED_WIDTH && 2 * Masks.count(rows, size) > size) {
      return interleave(type, in, size, workspace);
    }
    int[] wanted = workspace.ints(size);
    int count = Masks.toRows(rows, size, wanted);
    int total = count * in.length;
    VectorBuilder values = new VectorBuilder(type.element(), total);
    int[] picks = workspace.ints(total);
    for (int argument = 0; argument < in.length; argument++) {
      values.appendRows(in[argument], wanted, 0, count);
      for (int i = 0; i < count; i++) {
        picks[i * in.length + argument] = argument * count + i;
      }
    }
    long[] spans = workspace.longs(size);
    Arrays.fill(spans, 0, size, 0);
    for (int i = 0; i < count; i++) {
      spans[wanted[i]] = Span.of(i * in.length, in.length);
    }
    return new ListVector(
        type,
        size,
        count == size ? null : rows.clone(),
        spans,
        Vectors.gather(values.build(), picks, total, workspace));
  }

  /** Packs every row of fixed-width arguments. */
  private static Vector interleave(DataType type, Vector[] in, int size, Workspace workspace) {
    int width = in.length;
    int total = Math.multiplyExact(size, width);
    long[] values = workspace.longs(total);
    long[] presence = null;
    for (int argument = 0; argument < width; argument++) {
      long[] source = RowLoops.longs(in[argument]);
      for (int row = 0, at = argument; row < size; row++, at += width) {
        values[at] = source[row];
      }
      long[] present = in[argument].presence();
      if (present != null) {
        presence = presence == null ? workspace.mask(total, true) : presence;
        for (int row = 0, at = argument; row < size; row++, at += width) {
          presence[at >>> 6] &= ~((~(present[row >>> 6] >>> row) & 1) << at);
        }
      }
    }
    long[] spans = workspace.longs(size);
    for (int row = 0; row < size; row++) {
      spans[row] = Span.of(row * width, width);
    }
    return new ListVector(
        type, size, null, spans, new FixedWidthVector(type.element(), total, presence, values));
  }

  private static ScalarFunction extract(Call call) {
    return switch (call.type(0).id()) {
      case STRUCT -> StructFunction.STRUCT_EXTRACT.resolve(call);
      case MAP -> StructFunction.MAP_EXTRACT_VALUE.resolve(call);
      case VARCHAR -> call.takes(VARCHAR, BIGINT).total().rows(VARCHAR, Strings::characterAt);
      default ->
          call.takes(Lists.parameter(call, 0), BIGINT)
              .total()
              .batch(
                  Lists.parameter(call, 0).element(),
                  (in, size, _, workspace) -> {
                    ListVector list = (ListVector) in[0];
                    long[] positions = RowLoops.longs(in[1]);
                    int[] picks = workspace.ints(size);
                    for (int row = 0; row < size; row++) {
                      long index = Strings.index(positions[row], list.length(row));
                      picks[row] =
                          index >= 0 && index < list.length(row)
                              ? list.offset(row) + (int) index
                              : -1;
                    }
                    return Vectors.gatherOrNull(list.elements(), picks, size, workspace);
                  });
    };
  }

  private static ScalarFunction slice(Call call) {
    if (call.type(0).id() == TypeId.VARCHAR) {
      return call.takes(VARCHAR, BIGINT, BIGINT)
          .total()
          .rows(
              VARCHAR,
              row -> {
                int length = Utf8.count(row.heap(0), row.start(0), row.end(0));
                Strings.putCharacters(
                    row,
                    Strings.index(Strings.count(row, 1), length),
                    Strings.index(Strings.count(row, 2), length) + 1);
              });
    }
    if (call.type(0).id() == TypeId.BLOB) {
      return call.takes(DataType.BLOB, BIGINT, BIGINT)
          .total()
          .rows(
              DataType.BLOB,
              row -> {
                long part = part(row, 1, 2);
                row.putBytes(Span.offset(part), Span.end(part));
              });
    }
    DataType list = Lists.parameter(call, 0);
    if (call.takesAtLeast(3, list, BIGINT, BIGINT, BIGINT).count() == 3) {
      return PickedLists.ofParts(call.total(), list.element(), row -> part(row, 1, 2));
    }
    return PickedLists.of(
        call,
        list.element(),
        (row, out) -> {
          long step = Strings.count(row, 3);
          if (step == 0) {
            throw RowLoops.invalid("The step of a slice must not be 0");
          }
          long part = step > 0 ? part(row, 1, 2) : part(row, 2, 1);
          for (long i = 0; i < Span.length(part); i += Math.abs(step)) {
            out.add((int) (step > 0 ? Span.offset(part) + i : Span.end(part) - 1 - i));
          }
        });
  }

  /** Returns the span between the positions in two arguments, both included. */
  private static long part(Row row, int first, int last) {
    int length = row.length(0);
    int from = Math.clamp(Strings.index(Strings.count(row, first), length), 0, length);
    int to = Math.clamp(Strings.index(Strings.count(row, last), length) + 1, from, length);
    return Span.of(row.start(0) + from, to - from);
  }

  private static ScalarFunction sort(Call call, boolean reversed) {
    return PickedLists.of(
        call.totalIf(call.count() == 1),
        Lists.parameter(call, 0).element(),
        (row, out) -> Lists.pickSorted(row, reversed, out));
  }

  /** Chooses the parameters for a search of a list, for one value or for those of another list. */
  private static Call searching(Call call, boolean forList) {
    String form =
        forList
            ? "two lists of comparable values"
            : "a list and a value to compare with its elements";
    call.require(
        call.count() == 2
            && Coercions.isList(call.type(0))
            && (!forList || Coercions.isList(call.type(1))),
        form);
    Argument element = Argument.of(Lists.parameter(call, 0).element());
    Argument sought =
        forList ? Argument.of(Lists.parameter(call, 1).element()) : call.arguments().get(1);
    DataType left = ElementSearch.comparedAs(element, sought);
    DataType right = ElementSearch.comparedAs(sought, element);
    if (left == null || right == null) {
      throw call.mismatch(form);
    }
    return call.casting(
            Coercions.withElement(call.type(0), left),
            forList ? Coercions.withElement(call.type(1), right) : right)
        .total();
  }

  /**
   * The function gets the index of the sought value in its list, or -1. A long list that all rows
   * share is hashed.
   */
  private static ScalarFunction finding(Call call, DataType result, ObjIntConsumer<Row> function) {
    return call.specializing(
        call.batch(result, new ListSearch(result)),
        constants -> {
          ElementSearch search = new ElementSearch(constants, 0);
          int start = constants.start(0);
          return RowLoops.rows(
              call.name(),
              result,
              row -> {
                int found = search.indexOf(row.vector(1), row.index);
                function.accept(row, found < 0 ? -1 : found - start);
              });
        },
        0);
  }

  private static void position(Row row, int found) {
    if (found < 0) {
      row.putNull();
    } else {
      row.put(found + 1L);
    }
  }

  /**
   * Returns whether any element of the second list, NULLs aside, is in the first, or whether any is
   * not.
   */
  private static boolean anyIs(Row row, boolean present) {
    ElementSearch first = new ElementSearch(row, 0);
    Vector sought = row.elements(1);
    for (int i = row.start(1); i < row.end(1); i++) {
      if (!sought.isNull(i) && (first.indexOf(sought, i) >= 0) == present) {
        return true;
      }
    }
    return false;
  }
}
