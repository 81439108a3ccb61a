package dev.plimsoll.internal.function.cast;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.columnar.Layout;
import dev.plimsoll.internal.columnar.ListVector;
import dev.plimsoll.internal.columnar.Span;
import dev.plimsoll.internal.columnar.StructVector;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.function.Coercions;
import dev.plimsoll.internal.function.ElementSearch;
import dev.plimsoll.internal.function.cast.CastRule.Run;
import dev.plimsoll.internal.text.Zone;
import dev.plimsoll.kernels.Masks;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Casts between lists, arrays, maps and structs, part by part. */
final class NestedCasts {
  private NestedCasts() {}

  static @Nullable CastRule find(DataType from, DataType to, Zone zone) {
    if (from.id() == TypeId.STRUCT && to.id() == TypeId.STRUCT) {
      return structs(from, to, zone);
    }
    if (from.id() == TypeId.STRUCT && to.id() == TypeId.MAP) {
      return structToMap(from, to, zone);
    }
    if (from.layout() != Layout.LIST
        || to.layout() != Layout.LIST
        || (to.id() == TypeId.MAP && from.id() != TypeId.MAP)
        || dimensionsDiffer(from, to)) {
      return null;
    }
    CastRule elements = Casts.find(from.element(), to.element(), zone);
    if (elements == null) {
      return null;
    }
    boolean checksLength = to.id() == TypeId.ARRAY && from.id() != TypeId.ARRAY;
    return new CastRule(
        elements.total() && !checksLength && !changesKeys(from, to), run -> lists(run, elements));
  }

  /** A cast can make two keys of a map equal, and a lenient one can make a key NULL. */
  private static boolean changesKeys(DataType from, DataType to) {
    return to.id() == TypeId.MAP
        && !from.element().fields().getFirst().equals(to.element().fields().getFirst());
  }

  /** Says why two nested types have no cast, where their names do not make it plain. */
  static String hint(DataType from, DataType to) {
    if (dimensionsDiffer(from, to)) {
      return ": " + wrongLength(from.length(), to);
    }
    if (from.id() == TypeId.STRUCT
        && to.id() == TypeId.STRUCT
        && losesMember(Coercions.places(from, to))) {
      return ": a member would be lost";
    }
    return "";
  }

  private static boolean dimensionsDiffer(DataType from, DataType to) {
    return from.id() == TypeId.ARRAY && to.id() == TypeId.ARRAY && from.length() != to.length();
  }

  private static String wrongLength(int length, DataType to) {
    return "it has "
        + length
        + (length == 1 ? " element" : " elements")
        + ", and the array's dimension is "
        + to.length();
  }

  private static boolean losesMember(int[] places) {
    return Arrays.stream(places).anyMatch(place -> place < 0);
  }

  private static Vector lists(Run run, CastRule conversion) {
    ListVector list = (ListVector) run.input;
    for (int row = 0; run.to.id() == TypeId.ARRAY && row < run.size; row++) {
      if (list.length(row) != run.to.length() && run.wants(row)) {
        run.reject(row, ErrorCode.CONVERSION, wrongLength(list.length(row), run.to));
      }
    }
    if (list.type().element().equals(run.to.element())) {
      return new ListVector(run.to, run.size, run.presence(), list.spans(), list.elements());
    }
    // The elements of other rows may be many, and must not raise errors.
    long[] spans = run.workspace.longs(run.size);
    long total = 0;
    for (int row = 0; row < run.size; row++) {
      spans[row] = run.wants(row) ? list.spans()[row] : 0;
      total += Span.length(spans[row]);
    }
    Vector source = list.elements().size() <= 2 * total ? list.elements() : compacted(list, spans);
    long[] wanted = run.workspace.mask(source.size(), false);
    for (int row = 0; row < run.size; row++) {
      Masks.setRange(wanted, Span.offset(spans[row]), Span.end(spans[row]));
    }
    Vector elements =
        conversion.apply(source, run.to.element(), wanted, run.lenient, run.workspace);
    if (changesKeys(list.type(), run.to)) {
      Vector keys = ((StructVector) elements).members().getFirst();
      for (int row = 0; row < run.size; row++) {
        if (!ElementSearch.areKeys(keys, Span.offset(spans[row]), Span.end(spans[row]))) {
          run.reject(row, ErrorCode.CONVERSION, "a map's keys must differ and not be NULL");
        }
      }
    }
    Vector result = new ListVector(run.to, run.size, run.presence(), spans, elements);
    return result.withPresence(Vectors.present(result, run.rows, run.workspace));
  }

  /** Copies the elements in some spans, and points those at the copies. */
  private static Vector compacted(ListVector list, long[] spans) {
    VectorBuilder copies = new VectorBuilder(list.type().element());
    for (int row = 0; row < list.size(); row++) {
      int length = Span.length(spans[row]);
      copies.appendRange(list.elements(), Span.offset(spans[row]), length);
      spans[row] = Span.of(copies.size() - length, length);
    }
    return copies.build();
  }

  /** Makes a map from names to values of one type, and then casts its keys. */
  private static @Nullable CastRule structToMap(DataType from, DataType to, Zone zone) {
    DataType value = to.element().fields().getLast().type();
    DataType byName = DataType.map(DataType.VARCHAR, value);
    DataType uniform =
        DataType.struct(
            from.fields().stream().map(field -> new Field(field.name(), value)).toList());
    CastRule values = structs(from, uniform, zone);
    CastRule keys = find(byName, to, zone);
    if (values == null || keys == null || from.fields().getFirst().name().isEmpty()) {
      return null;
    }
    List<Vector> names =
        from.fields().stream().map(field -> Value.of(field.name()).vector()).toList();
    return new CastRule(
        values.total() && keys.total(),
        run -> {
          List<Vector> members =
              ((StructVector)
                      values.apply(run.input, uniform, run.rows, run.lenient, run.workspace))
                  .members();
          VectorBuilder maps = new VectorBuilder(byName, run.size);
          VectorBuilder entries = maps.child(0);
          for (int row = 0; row < run.size; row++) {
            if (!run.wants(row)) {
              maps.appendNull();
              continue;
            }
            for (int member = 0; member < members.size(); member++) {
              entries.child(0).append(names.get(member), 0);
              entries.child(1).append(members.get(member), row);
              entries.endStruct();
            }
            maps.endList(members.size());
          }
          return keys.apply(maps.build(), to, run.rows, run.lenient, run.workspace);
        });
  }

  private static @Nullable CastRule structs(DataType from, DataType to, Zone zone) {
    if (losesMember(Coercions.places(from, to))) {
      return null;
    }
    int[] sources = Coercions.places(to, from);
    List<CastRule> conversions = new ArrayList<>();
    for (int i = 0; i < sources.length; i++) {
      CastRule member =
          Casts.find(
              sources[i] < 0 ? DataType.NULL : from.fields().get(sources[i]).type(),
              to.fields().get(i).type(),
              zone);
      if (member == null) {
        return null;
      }
      conversions.add(member);
    }
    return new CastRule(
        conversions.stream().allMatch(CastRule::total),
        run -> {
          List<Vector> members = new ArrayList<>();
          for (int i = 0; i < sources.length; i++) {
            Vector source =
                sources[i] < 0
                    ? Vectors.nulls(DataType.NULL, run.size, run.workspace)
                    : ((StructVector) run.input).members().get(sources[i]);
            members.add(
                conversions
                    .get(i)
                    .apply(
                        source, to.fields().get(i).type(), run.rows, run.lenient, run.workspace));
          }
          return new StructVector(to, run.size, run.presence(), members);
        });
  }
}
