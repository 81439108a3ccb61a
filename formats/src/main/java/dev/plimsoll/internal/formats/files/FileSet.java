package dev.plimsoll.internal.formats.files;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.domain.Domain;
import dev.plimsoll.internal.domain.Key;
import dev.plimsoll.internal.domain.RowFilter;
import dev.plimsoll.internal.scan.Cursor;
import dev.plimsoll.internal.scan.Morsels;
import dev.plimsoll.internal.scan.RowSource;
import dev.plimsoll.internal.scan.ScanRequest;
import dev.plimsoll.internal.scan.WrappedMorsels;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Files read as one table. Columns are matched by name, and are NULL where a file lacks them.
 *
 * <p>A scan goes in stages, so that only some dozens of files are open at a time.
 */
final class FileSet implements RowSource {
  static final int OPEN_FILES = 64;

  private final String description;
  private final List<TableFile> files;
  private final TypeSystem types;
  private final List<Field> fields;

  /** By column, the values that come from the files' paths. They override a file's own. */
  private final Map<Integer, Constants> constants = new HashMap<>();

  private record Constants(Vector values, BitSet files) {}

  private final Map<List<Field>, int[]> placesBySchema = new ConcurrentHashMap<>();
  private final Set<RowSource> scanning = ConcurrentHashMap.newKeySet();

  /** The fields are those of {@link #columns}, for these files or for a set that has them. */
  FileSet(
      String description,
      List<Field> fields,
      List<TableFile> files,
      List<PathColumn> fromPaths,
      TypeSystem types) {
    this.description = description;
    this.fields = fields;
    this.files = files;
    this.types = types;
    for (PathColumn path : fromPaths) {
      int column = indexOf(path, fields);
      constants.put(
          column, new Constants(path.values(fields.get(column).type(), types), path.given()));
    }
  }

  /** A partition keeps the type that its column has in the files, if that holds its values. */
  static List<Field> columns(List<TableFile> files, List<PathColumn> fromPaths, TypeSystem types) {
    List<Field> fields = new SchemaMerge(types).columns(files);
    for (PathColumn path : fromPaths) {
      int column = indexOf(path, fields);
      if (column < 0) {
        fields.add(new Field(path.name(), path.inferType(types)));
      } else if (!path.fits(fields.get(column).type(), types)) {
        Field own = fields.get(column);
        boolean needed =
            IntStream.range(0, files.size())
                .anyMatch(
                    file ->
                        !path.given().get(file) && indexOf(path, files.get(file).fields()) >= 0);
        if (needed && own.type().id() != TypeId.NULL) {
          throw new PlimsollException(
              ErrorCode.TYPE_MISMATCH,
              "The column %s is %s in the files, but a folder gives it a value of another type"
                  .formatted(Names.quote(own.name()), own.type()));
        }
        fields.set(column, new Field(own.name(), path.inferType(types)));
      }
    }
    return fields;
  }

  private static int indexOf(PathColumn path, List<Field> fields) {
    int[] positions =
        SchemaMerge.positions(fields, List.of(new Field(path.name(), DataType.VARCHAR)));
    return IntStream.range(0, positions.length)
        .filter(i -> positions[i] == 0)
        .findFirst()
        .orElse(-1);
  }

  @Override
  public List<Field> fields() {
    return fields;
  }

  @Override
  public String describe() {
    return description;
  }

  @Override
  public long estimatedRows() {
    return files.stream().mapToLong(TableFile::rows).sum();
  }

  @Override
  public Morsels scan(ScanRequest request) {
    return new Stage(request, 0);
  }

  @Override
  public void close() {
    scanning.forEach(RowSource::close);
    scanning.clear();
    files.stream().map(TableFile::kept).filter(Objects::nonNull).forEach(RowSource::close);
  }

  /** One file's view of the table's columns. */
  private final class Member {
    private final int index;
    private final TableFile file;

    /** For each column of the table, its place in the file, or -1. */
    private final int[] places;

    Member(int index) {
      this.index = index;
      this.file = files.get(index);
      this.places =
          placesBySchema
              .computeIfAbsent(file.fields(), own -> SchemaMerge.positions(fields, own))
              .clone();
      constants.forEach(
          (column, path) -> {
            if (path.files().get(index)) {
              places[column] = -1;
            }
          });
    }

    private @Nullable Vector fromPaths(int column) {
      Constants path = constants.get(column);
      return path == null ? null : path.values();
    }

    boolean mayHold(int column, Domain domain) {
      if (places[column] >= 0) {
        return true;
      }
      Vector values = fromPaths(column);
      return (values == null || values.isNull(index))
          ? domain.hasNull()
          : domain.contains(Key.of(values, index));
    }

    Morsels scan(RowSource source, ScanRequest request) {
      List<Integer> read =
          request.columns().stream()
              .map(column -> places[column])
              .filter(place -> place >= 0)
              .distinct()
              .sorted()
              .toList();
      Supplier<RowFilter> filter =
          () ->
              request
                  .filter()
                  .get()
                  .mapLeaves(
                      in -> {
                        int place = places[in.column()];
                        if (place < 0) {
                          return mayHold(in.column(), in.domain())
                              ? RowFilter.all()
                              : new RowFilter.Or(List.of());
                        }
                        return source
                                .fields()
                                .get(place)
                                .type()
                                .equals(fields.get(in.column()).type())
                            ? new RowFilter.In(place, in.domain())
                            : RowFilter.all();
                      });
      return WrappedMorsels.derive(
          source.scan(request.with(read, filter)),
          request,
          requested -> {
            int column = request.columns().get(requested);
            return places[column] >= 0
                    && source.fields().get(places[column]).type().equals(fields.get(column).type())
                ? Collections.binarySearch(read, places[column])
                : -1;
          },
          (batch, requested, workspace) -> {
            int column = request.columns().get(requested);
            Vector values = fromPaths(column);
            Vector vector =
                places[column] >= 0
                    ? batch.column(Collections.binarySearch(read, places[column]))
                    : values != null
                        ? Vectors.repeat(values, index, batch.size(), workspace)
                        : Vectors.nulls(fields.get(column).type(), batch.size(), workspace);
            return convert(vector, fields.get(column), batch.selection(), workspace);
          });
    }

    private Vector convert(Vector vector, Field field, long[] rows, Workspace workspace) {

      try {
        return new Widening(types, workspace).convert(vector, field.type(), rows);
      } catch (PlimsollException e) {
        throw new PlimsollException(
            e.code(),
            "Cannot read the column %s of '%s' as %s. %s"
                .formatted(Names.quote(field.name()), file.path(), field.type(), e.getMessage()),
            e);
      }
    }
  }

  private final class Stage implements Morsels {
    private final ScanRequest request;
    private final List<RowSource> opened = new ArrayList<>();
    private final List<Morsels> parts = new ArrayList<>();
    private final int[] firstMorsels = new int[OPEN_FILES + 1];
    private int nextFile;

    Stage(ScanRequest request, int firstFile) {
      this.request = request;
      for (nextFile = firstFile; nextFile < files.size() && parts.size() < OPEN_FILES; nextFile++) {
        Member member = new Member(nextFile);
        if (!request.useStatistics() || request.filter().get().mayMatch(member::mayHold)) {
          add(member.scan(open(member.file), request));
        } else {
          request.report().count("files skipped by their folders or columns", 1);
        }
      }
    }

    private RowSource open(TableFile file) {
      if (file.kept() != null) {
        return file.kept();
      }
      RowSource source = file.opener().get();
      scanning.add(source);
      opened.add(source);
      return source;
    }

    private void add(Morsels part) {
      firstMorsels[parts.size() + 1] = firstMorsels[parts.size()] + part.count();
      parts.add(part);
    }

    @Override
    public int count() {
      return firstMorsels[parts.size()];
    }

    @Override
    public @Nullable Morsels next() {
      if (parts.stream().anyMatch(part -> part.next() != null)) {
        throw new IllegalStateException("A file's scan must have one stage");
      }
      opened.stream().filter(scanning::remove).forEach(RowSource::close);
      return nextFile < files.size() ? new Stage(request, nextFile) : null;
    }

    @Override
    public Cursor newCursor() {
      return new Cursor() {
        private int part = -1;
        private @Nullable Cursor cursor;

        @Override
        public void start(int morsel) {
          int wanted = 0;
          while (morsel >= firstMorsels[wanted + 1]) {
            wanted++;
          }
          if (cursor == null || wanted != part) {
            cursor = parts.get(wanted).newCursor();
          }
          part = wanted;
          cursor.start(morsel - firstMorsels[part]);
        }

        @Override
        public @Nullable Batch next() {
          return requireNonNull(cursor).next();
        }
      };
    }
  }
}
