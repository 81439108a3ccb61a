package dev.plimsoll.internal.formats.files;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.domain.Domain;
import dev.plimsoll.internal.domain.Key;
import dev.plimsoll.internal.domain.RowFilter;
import dev.plimsoll.internal.scan.BatchStream;
import dev.plimsoll.internal.scan.RowSource;
import dev.plimsoll.internal.scan.ScanRequest;
import dev.plimsoll.kernels.Kernels;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Merges the columns of several files, and the members of their structs, by name. Each gets a type
 * in which no value changes.
 *
 * <p>Names match in any letter case, except those that one file has in several spellings.
 */
final class SchemaMerge {
  private final TypeSystem types;

  SchemaMerge(TypeSystem types) {
    this.types = types;
  }

  List<Field> columns(List<TableFile> files) {
    List<List<Field>> schemas = files.stream().map(TableFile::fields).distinct().toList();
    List<Field> merged = new ArrayList<>();
    for (List<Field> versions : byName(schemas)) {
      DataType type = common(typesOf(versions));
      merged.add(
          new Field(versions.getFirst().name(), type != null ? type : fail(versions, files)));
    }
    for (int column = 0; schemas.size() > 1 && column < merged.size(); column++) {
      Field field = merged.get(column);
      DataType micros = inMicroseconds(field.type());
      if (!micros.equals(field.type()) && !holdsAll(merged, column, files)) {
        merged.set(column, new Field(field.name(), micros));
      }
    }
    return merged;
  }

  /** Returns, for each of some merged fields, its position among a file's fields, or -1. */
  static int[] positions(List<Field> merged, List<Field> own) {
    Set<String> twins = twins(List.of(merged));
    Map<String, Integer> positions = new HashMap<>();
    keys(own, twins).forEach(key -> positions.put(key, positions.size()));
    return keys(merged, twins).stream().mapToInt(key -> positions.getOrDefault(key, -1)).toArray();
  }

  private static List<List<Field>> byName(List<List<Field>> schemas) {
    Set<String> twins = twins(schemas);
    Map<String, List<Field>> versions = new LinkedHashMap<>();
    for (List<Field> schema : schemas) {
      List<String> keys = keys(schema, twins);
      for (int i = 0; i < keys.size(); i++) {
        versions.computeIfAbsent(keys.get(i), _ -> new ArrayList<>()).add(schema.get(i));
      }
    }
    return List.copyOf(versions.values());
  }

  /** Returns the folded names that occur more than once in one schema. */
  private static Set<String> twins(List<List<Field>> schemas) {
    Set<String> twins = new HashSet<>();
    for (List<Field> schema : schemas) {
      Set<String> seen = new HashSet<>();
      for (Field field : schema) {
        if (!seen.add(Names.fold(field.name()))) {
          twins.add(Names.fold(field.name()));
        }
      }
    }
    return twins;
  }

  /** Fields of exactly the same name match in their order. */
  private static List<String> keys(List<Field> schema, Set<String> twins) {
    Map<String, Integer> uses = new HashMap<>();
    List<String> keys = new ArrayList<>();
    for (Field field : schema) {
      String folded = Names.fold(field.name());
      String name = twins.contains(folded) ? field.name() : folded;
      keys.add(uses.merge(name, 1, Integer::sum) + " " + name);
    }
    return keys;
  }

  private static List<DataType> typesOf(List<Field> versions) {
    return versions.stream().map(Field::type).toList();
  }

  /**
   * Returns null if there is no common type. {@link Widening} checks the values that may not fit.
   */
  private @Nullable DataType common(List<DataType> versions) {
    List<DataType> known =
        versions.stream().filter(type -> type.id() != TypeId.NULL).distinct().toList();
    if (known.size() < 2) {
      return known.isEmpty() ? DataType.NULL : known.getFirst();
    }
    if (known.stream().anyMatch(DataType::isNested)) {
      return commonNested(known);
    }
    DataType common = known.getFirst();
    for (int i = 1; common != null && i < known.size(); i++) {
      common = commonScalar(common, known.get(i));
    }
    return common;
  }

  private @Nullable DataType commonScalar(DataType first, DataType second) {
    if (first.isText() && second.isText()) {
      return DataType.VARCHAR;
    }
    if (first.isFloat() != second.isFloat()) {
      return first.isInteger() || second.isInteger() ? DataType.DOUBLE : null;
    }
    boolean related =
        (first.isNumeric() && second.isNumeric())
            || (first.isMoment() && second.isMoment() && first.isZoned() == second.isZoned());
    DataType common = related ? types.common(first, second) : null;
    boolean rounds =
        common != null
            && (common.isFloat() != first.isFloat()
                || common.scale() < Math.max(first.scale(), second.scale()));
    return rounds ? null : common;
  }

  private @Nullable DataType commonNested(List<DataType> versions) {
    DataType first = versions.getFirst();
    boolean alike =
        versions.stream()
            .allMatch(type -> type.id() == first.id() && type.length() == first.length());
    if (!alike
        && !versions.stream()
            .allMatch(type -> type.id() == TypeId.LIST || type.id() == TypeId.ARRAY)) {
      return null;
    }
    List<Field> fields = new ArrayList<>();
    for (List<Field> member : byName(versions.stream().map(DataType::fields).toList())) {
      DataType type = common(typesOf(member));
      if (type == null) {
        return null;
      }
      fields.add(new Field(member.getFirst().name(), type));
    }
    return alike
        ? new DataType(first.id(), 0, 0, first.length(), List.copyOf(fields))
        : DataType.list(fields.getFirst().type());
  }

  /** Names the first file whose column has no type in common with those before it. */
  private DataType fail(List<Field> versions, List<TableFile> files) {
    List<Field> distinct = versions.stream().distinct().toList();
    int odd = 1;
    while (common(typesOf(distinct.subList(0, odd + 1))) != null) {
      odd++;
    }
    Field field = distinct.get(odd);
    throw new PlimsollException(
        ErrorCode.TYPE_MISMATCH,
        "The column %s is %s in '%s' but %s in the files before it, and no type holds both"
            .formatted(
                Names.quote(distinct.getFirst().name()),
                field.type(),
                files.stream()
                    .filter(file -> file.fields().contains(field))
                    .findFirst()
                    .orElseThrow()
                    .path(),
                common(typesOf(distinct.subList(0, odd)))));
  }

  private static DataType inMicroseconds(DataType type) {
    if (type.isTimestamp()) {
      return type.isZoned() ? DataType.TIMESTAMPTZ : DataType.TIMESTAMP;
    }
    List<Field> fields =
        type.fields().stream()
            .map(field -> new Field(field.name(), inMicroseconds(field.type())))
            .toList();
    return new DataType(type.id(), type.precision(), type.scale(), type.length(), fields);
  }

  /** Nanoseconds span only the years 1677 to 2262, so only the values tell whether they will do. */
  private boolean holdsAll(List<Field> merged, int column, List<TableFile> files) {
    DataType type = merged.get(column).type();
    for (TableFile file : files) {
      int position = positions(merged, file.fields())[column];
      if (position >= 0 && !file.fields().get(position).type().equals(type)) {
        RowSource source = file.kept() != null ? file.kept() : file.opener().get();
        try {
          if (!boundsFitNanoseconds(source, position) && !valuesFit(source, position, type)) {
            return false;
          }
        } finally {
          if (file.kept() == null) {
            source.close();
          }
        }
      }
    }
    return true;
  }

  private static boolean boundsFitNanoseconds(RowSource source, int column) {
    DataType type = source.fields().get(column).type();
    long limit = Long.MAX_VALUE / 1000;
    return type.isTimestamp()
        && !source
            .bounds(column)
            .overlaps(
                Domain.between(Key.ofRaw(type, -limit), Key.ofRaw(type, limit)).otherValues());
  }

  private boolean valuesFit(RowSource source, int column, DataType type) {
    Workspace workspace = new Workspace(Kernels.best());
    BatchStream batches =
        BatchStream.serial(source.scan(ScanRequest.of(List.of(column), RowFilter.all())));
    try {
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        workspace.reset();
        new Widening(types, workspace).convert(batch.column(0), type, batch.selection());
      }
      return true;
    } catch (PlimsollException failure) {
      // Damage is reported when a query reads the column.
      return failure.code() != ErrorCode.OUT_OF_RANGE && failure.code() != ErrorCode.CONVERSION;
    }
  }
}
