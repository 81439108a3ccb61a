package dev.plimsoll.internal.function.nested;

import static dev.plimsoll.internal.function.Signature.POSITIONAL;
import static dev.plimsoll.internal.function.Signature.args;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.columnar.ListVector;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.columnar.StructVector;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.function.Argument;
import dev.plimsoll.internal.function.ElementSearch;
import dev.plimsoll.internal.function.Row;
import dev.plimsoll.internal.function.RowLoops;
import dev.plimsoll.internal.function.ScalarFunction;
import dev.plimsoll.internal.function.Signature;
import dev.plimsoll.internal.function.Signature.Trait;
import dev.plimsoll.internal.function.scalar.Call;
import dev.plimsoll.internal.function.scalar.ScalarDefinition;
import dev.plimsoll.internal.text.ValueText;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Functions on structs and maps. */
public enum StructFunction implements ScalarDefinition {
  STRUCT_PACK(POSITIONAL.with(Trait.CONSTRUCTOR, Trait.NAMES_FIELDS)),
  ROW(POSITIONAL.with(Trait.CONSTRUCTOR)),
  STRUCT_EXTRACT(args("struct, entry")),
  MAP(args("keys, values")),
  MAP_KEYS(args("map")),
  MAP_VALUES(args("map")),
  MAP_ENTRIES(args("map")),
  MAP_EXTRACT_VALUE(args("map, key")),
  MAP_EXTRACT(args("map, key").alias("element_at")),
  MAP_CONTAINS(args("map, key"));

  @SuppressWarnings("ImmutableEnumChecker") // Its collections are unmodifiable.
  private final Signature signature;

  StructFunction(Signature signature) {
    this.signature = signature;
  }

  @Override
  public Signature signature() {
    return signature;
  }

  @Override
  public ScalarFunction resolve(Call call) {
    return switch (this) {
      case STRUCT_PACK, ROW -> pack(call, this == STRUCT_PACK);
      case STRUCT_EXTRACT -> extract(call);
      case MAP -> map(call);
      case MAP_KEYS -> entries(call, 0);
      case MAP_VALUES -> entries(call, 1);
      case MAP_ENTRIES -> entries(call, -1);
      case MAP_EXTRACT_VALUE ->
          lookingUp(call)
              .rows(
                  part(call, 1),
                  row -> {
                    int found = find(row);
                    if (found < 0) {
                      row.putNull();
                    } else {
                      row.put(member(row.elements(0), 1), found);
                    }
                  });
      case MAP_EXTRACT ->
          lookingUp(call)
              .rows(
                  DataType.list(part(call, 1)),
                  row -> {
                    int found = find(row);
                    if (found >= 0) {
                      row.out().child(0).append(member(row.elements(0), 1), found);
                    }
                    row.out().endList(found < 0 ? 0 : 1);
                  });
      case MAP_CONTAINS -> lookingUp(call).rows(DataType.BOOLEAN, row -> row.put(find(row) >= 0));
    };
  }

  private static ScalarFunction pack(Call call, boolean named) {
    List<Field> fields = new ArrayList<>();
    Set<String> names = new HashSet<>();
    for (Argument argument : call.require(call.count() > 0, "one or more values").arguments()) {
      String name = named ? Objects.requireNonNullElse(argument.name(), "") : "";
      call.require(!named || !name.isEmpty(), "named values, as in struct_pack(x := 1)");
      MergeFunction.claim(names, name);
      fields.add(new Field(name, argument.type()));
    }
    DataType type = DataType.struct(fields);
    return call.total()
        .calledOnNull()
        .batch(type, (in, size, _, _) -> new StructVector(type, size, null, List.of(in)));
  }

  private static ScalarFunction extract(Call call) {
    if (call.type(0).id() == TypeId.MAP) {
      return MAP_EXTRACT_VALUE.resolve(call);
    }
    Value key = call.constant(1);
    if (call.count() != 2
        || call.type(0).id() != TypeId.STRUCT
        || key == null
        || (call.text(1) == null && !key.type().isInteger())) {
      throw call.mismatch("a struct and a member's name or position, as a constant");
    }
    List<String> names = call.type(0).fields().stream().map(Field::name).toList();
    String name = ValueText.format(key);
    int index =
        key.type().isInteger()
            ? Math.clamp(key.raw() - 1, -1, names.size())
            : names.contains(name)
                ? names.indexOf(name)
                : names.stream().map(Names::fold).toList().indexOf(Names.fold(name));
    if (index < 0 || index >= names.size()) {
      throw new PlimsollException(
          ErrorCode.UNKNOWN_NAME,
          "The struct has no member " + Names.quote(name) + Names.suggestion(name, names));
    }
    return call.total()
        .batch(call.type(0).fields().get(index).type(), (in, _, _, _) -> member(in[0], index));
  }

  private static Vector member(Vector struct, int index) {
    return ((StructVector) struct).members().get(index);
  }

  /** Returns the type of the first argument's keys (0) or values (1). */
  private static DataType part(Call call, int index) {
    return call.require(call.type(0).id() == TypeId.MAP, "a map as argument 1")
        .type(0)
        .element()
        .fields()
        .get(index)
        .type();
  }

  private static ScalarFunction map(Call call) {
    DataType keys = Lists.parameter(call, 0);
    DataType values = Lists.parameter(call, 1);
    return call.takes(keys, values)
        .rows(
            DataType.map(keys.element(), values.element()),
            row -> {
              if (row.length(0) != row.length(1)) {
                throw RowLoops.invalid(
                    "A map needs as many values as keys, not "
                        + row.length(1)
                        + " and "
                        + row.length(0));
              }
              if (!ElementSearch.areKeys(row.elements(0), row.start(0), row.end(0))) {
                throw RowLoops.invalid(
                    "A map's keys must differ and not be NULL: "
                        + RowLoops.show(row.vector(0), row.index));
              }
              VectorBuilder entries = row.out().child(0);
              for (int i = 0; i < row.length(0); i++) {
                entries.child(0).append(row.elements(0), row.start(0) + i);
                entries.child(1).append(row.elements(1), row.start(1) + i);
                entries.endStruct();
              }
              row.out().endList(row.length(0));
            });
  }

  /** Lists one member of each entry, or for -1 the whole entries. */
  private static ScalarFunction entries(Call call, int index) {
    DataType member = part(call.require(call.count() == 1, "a map"), Math.max(index, 0));
    DataType type = DataType.list(index < 0 ? call.type(0).element() : member);
    return call.total()
        .batch(
            type,
            (in, size, _, _) -> {
              ListVector map = (ListVector) in[0];
              return new ListVector(
                  type,
                  size,
                  null,
                  map.spans(),
                  index < 0 ? map.elements() : member(map.elements(), index));
            });
  }

  private static Call lookingUp(Call call) {
    Argument key = Argument.of(part(call.require(call.count() == 2, "a map and a key"), 0));
    DataType stored = ElementSearch.comparedAs(key, call.arguments().get(1));
    DataType sought = ElementSearch.comparedAs(call.arguments().get(1), key);
    if (stored == null || sought == null) {
      throw call.mismatch("a map and a key of its type");
    }
    return call.casting(DataType.map(stored, part(call, 1)), sought).total();
  }

  private static int find(Row row) {
    return ElementSearch.scan(
        member(row.elements(0), 0), row.start(0), row.end(0), row.vector(1), row.index);
  }
}
