package dev.plimsoll.internal.function.nested;

import static dev.plimsoll.internal.columnar.DataType.VARCHAR;
import static dev.plimsoll.internal.function.Signature.POSITIONAL;
import static dev.plimsoll.internal.function.Signature.args;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.columnar.StructVector;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.function.Coercions;
import dev.plimsoll.internal.function.ElementSearch;
import dev.plimsoll.internal.function.Row;
import dev.plimsoll.internal.function.RowLoops;
import dev.plimsoll.internal.function.ScalarFunction;
import dev.plimsoll.internal.function.Signature;
import dev.plimsoll.internal.function.Signature.Trait;
import dev.plimsoll.internal.function.scalar.Call;
import dev.plimsoll.internal.function.scalar.ScalarDefinition;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Functions that make a struct or a map from the members or entries of others. */
public enum MergeFunction implements ScalarDefinition {
  STRUCT_INSERT(POSITIONAL.with(Trait.NAMES_FIELDS)),
  STRUCT_UPDATE(POSITIONAL.with(Trait.NAMES_FIELDS)),
  STRUCT_CONCAT(POSITIONAL),
  STRUCT_KEYS(args("struct")),
  MAP_FROM_ENTRIES(args("entries")),
  MAP_CONCAT(POSITIONAL);

  @SuppressWarnings("ImmutableEnumChecker") // Its collections are unmodifiable.
  private final Signature signature;

  MergeFunction(Signature signature) {
    this.signature = signature;
  }

  @Override
  public Signature signature() {
    return signature;
  }

  @Override
  public ScalarFunction resolve(Call call) {
    return switch (this) {
      case STRUCT_INSERT, STRUCT_UPDATE -> extend(call, this == STRUCT_UPDATE);
      case STRUCT_CONCAT -> concatenate(call);
      case STRUCT_KEYS -> {
        call.require(call.count() == 1 && call.type(0).id() == TypeId.STRUCT, "a struct");
        VectorBuilder names = new VectorBuilder(DataType.list(VARCHAR));
        call.type(0).fields().forEach(field -> names.child(0).appendString(field.name()));
        Vector list = names.endList(names.child(0).size()).build();
        yield call.total()
            .batch(
                list.type(), (_, size, _, workspace) -> Vectors.repeat(list, 0, size, workspace));
      }
      case MAP_FROM_ENTRIES -> fromEntries(call);
      case MAP_CONCAT -> {
        DataType type = Coercions.commonType(call.arguments());
        if (type == null || type.id() != TypeId.MAP) {
          throw call.mismatch("maps of a common type");
        }
        // A cast to the common type could make two keys equal, and is what fails then.
        yield call.castingAll(type).calledOnNull().total().rows(type, MergeFunction::mergeMaps);
      }
    };
  }

  private static ScalarFunction extend(Call call, boolean replaces) {
    String form = "a struct and named values, as in " + call.name() + "(s, x := 1)";
    call.require(
        call.count() > 1
            && call.type(0).id() == TypeId.STRUCT
            && call.arguments().getFirst().name() == null,
        form);
    List<Field> fields = new ArrayList<>(call.type(0).fields());
    List<String> names =
        new ArrayList<>(fields.stream().map(field -> Names.fold(field.name())).toList());
    Set<String> taken = new HashSet<>(replaces ? List.of() : names);
    int[] places = new int[call.count()];
    for (int i = 1; i < places.length; i++) {
      String name = call.arguments().get(i).name();
      if (name == null) {
        throw call.mismatch(form);
      }
      claim(taken, name);
      places[i] = names.indexOf(Names.fold(name));
      if (places[i] < 0) {
        fields.add(new Field(name, call.type(i)));
      } else {
        fields.set(places[i], new Field(name, call.type(i)));
      }
    }
    DataType type = DataType.struct(fields);
    // Calls are told apart by their function's name, so it holds the places that change.
    return new Call(call.name() + (replaces ? Arrays.toString(places) : ""), call.arguments())
        .calledOnNull()
        .total()
        .batch(
            type,
            (in, size, _, workspace) -> {
              List<Vector> members = members(in[0], workspace);
              for (int i = 1; i < in.length; i++) {
                if (places[i] < 0) {
                  members.add(in[i]);
                } else {
                  members.set(places[i], in[i]);
                }
              }
              return new StructVector(type, size, null, members);
            });
  }

  /** Notes a member's name, or throws if another has it. */
  static void claim(Set<String> taken, String name) {
    if (!name.isEmpty() && !taken.add(Names.fold(name))) {
      throw new PlimsollException(
          ErrorCode.DUPLICATE_NAME, "The struct has two members named " + Names.quote(name));
    }
  }

  /** The members of a NULL struct are NULL. */
  private static List<Vector> members(Vector struct, Workspace workspace) {
    long[] presence = struct.presence();
    List<Vector> members = new ArrayList<>();
    for (Vector member : ((StructVector) struct).members()) {
      members.add(
          presence == null
              ? member
              : member.withPresence(Vectors.present(member, presence, workspace)));
    }
    return members;
  }

  private static ScalarFunction concatenate(Call call) {
    call.require(
        call.count() > 0
            && call.arguments().stream()
                .allMatch(argument -> argument.type().id() == TypeId.STRUCT),
        "structs");
    List<Field> fields =
        call.arguments().stream().flatMap(argument -> argument.type().fields().stream()).toList();
    Set<String> taken = new HashSet<>();
    fields.forEach(field -> claim(taken, field.name()));
    call.require(
        taken.isEmpty() || taken.size() == fields.size(),
        "structs that all have names, or all have none");
    DataType type = DataType.struct(fields);
    return call.calledOnNull()
        .total()
        .batch(
            type,
            (in, size, _, workspace) ->
                new StructVector(
                    type,
                    size,
                    null,
                    Arrays.stream(in)
                        .flatMap(struct -> members(struct, workspace).stream())
                        .toList()));
  }

  private static ScalarFunction fromEntries(Call call) {
    DataType entry = Lists.parameter(call, 0).element();
    call.require(
        call.count() == 1 && entry.id() == TypeId.STRUCT && entry.fields().size() == 2,
        "a list of structs of a key and a value");
    return call.rows(
        DataType.map(entry.fields().getFirst().type(), entry.fields().getLast().type()),
        row -> {
          Vector entries = row.elements(0);
          if (IntStream.range(row.start(0), row.end(0)).anyMatch(entries::isNull)
              || !ElementSearch.areKeys(keys(entries), row.start(0), row.end(0))) {
            throw RowLoops.invalid(
                "A map's keys must differ and not be NULL: "
                    + RowLoops.show(row.vector(0), row.index));
          }
          row.out().child(0).appendRange(entries, row.start(0), row.length(0));
          row.out().endList(row.length(0));
        });
  }

  private static Vector keys(Vector entries) {
    return ((StructVector) entries).members().getFirst();
  }

  /** A key keeps its first place, and takes its last value. NULL maps are skipped. */
  private static void mergeMaps(Row row) {
    VectorBuilder all = new VectorBuilder(row.elements(0).type());
    boolean any = false;
    for (int i = 0; i < row.count(); i++) {
      if (!row.isNull(i)) {
        any = true;
        all.appendRange(row.elements(i), row.start(i), row.length(i));
      }
    }
    if (!any) {
      return;
    }
    Vector entries = all.build();
    ElementSearch search = new ElementSearch(keys(entries), 0, entries.size());
    int[] latest = new int[entries.size()];
    Arrays.fill(latest, -1);
    for (int i = 0; i < latest.length; i++) {
      latest[search.indexOf(keys(entries), i)] = i;
    }
    int[] kept = Arrays.stream(latest).filter(index -> index >= 0).toArray();
    row.out().child(0).appendRows(entries, kept, 0, kept.length);
    row.out().endList(kept.length);
  }
}
