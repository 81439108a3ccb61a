package dev.plimsoll.internal.files;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.formats.FileOptions;
import dev.plimsoll.internal.formats.files.FileFormat;
import dev.plimsoll.internal.formats.files.FileSources;
import dev.plimsoll.internal.formats.files.FileTargets;
import dev.plimsoll.internal.formats.files.RejectedRows;
import dev.plimsoll.internal.formats.files.TypeSystem;
import dev.plimsoll.internal.formats.text.InferenceCache;
import dev.plimsoll.internal.function.Coercions;
import dev.plimsoll.internal.function.cast.Casts;
import dev.plimsoll.internal.scan.Morsels;
import dev.plimsoll.internal.scan.RowSource;
import dev.plimsoll.internal.scan.Workers;
import dev.plimsoll.internal.sql.SqlParser;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The table functions that read files, and both directions of COPY. */
public final class FileTables {
  /** The lower-case names that {@link #open} takes. */
  public static final List<String> FUNCTIONS = FileFormat.functions();

  private FileTables() {}

  /**
   * Calls a reading function. The caller closes the source.
   *
   * @param function one of {@link #FUNCTIONS}, or null for a bare {@code FROM 'path'}
   */
  public static RowSource open(
      @Nullable String function,
      List<Value> arguments,
      Map<String, Value> options,
      Workers workers) {
    return open(function, arguments, options, workers, new InferenceCache(), new RejectedRows());
  }

  /** Like the other {@code open}, for a caller that remembers the types of text files. */
  public static RowSource open(
      @Nullable String function,
      List<Value> arguments,
      Map<String, Value> options,
      Workers workers,
      InferenceCache cache,
      RejectedRows rejected) {
    List<String> paths = arguments.size() == 1 ? FileOptions.strings(arguments.getFirst()) : null;
    if (paths == null || paths.isEmpty()) {
      throw new PlimsollException(
          ErrorCode.INVALID_ARGUMENT,
          function + " takes a path or a list of paths, and then named options");
    }
    return new FileSources(types(), workers, cache, rejected)
        .open(
            function == null ? null : FileFormat.named(function),
            paths,
            new FileOptions(options),
            List.of());
  }

  /** Opens the file of {@code COPY table FROM}. Text is parsed straight to the columns' types. */
  public static RowSource copySource(
      String path,
      Map<String, Value> options,
      List<Field> columns,
      Workers workers,
      RejectedRows rejected) {
    Map<String, Value> others = new LinkedHashMap<>(options);
    others.remove("format");
    return new FileSources(types(), workers, new InferenceCache(), rejected)
        .open(
            FileFormat.ofCopy(path, new FileOptions(options)),
            List.of(path),
            new FileOptions(others),
            columns);
  }

  /** Runs {@code COPY ... TO}, and returns the number of rows. */
  public static long copyTo(
      String path,
      Map<String, Value> options,
      List<Field> columns,
      Supplier<Morsels> rows,
      Workers workers) {
    return FileTargets.write(path, new FileOptions(options), columns, rows, workers);
  }

  /** Returns the dialect's types and casts, as readers of files need them. */
  public static TypeSystem types() {
    return new SqlTypes();
  }

  private static final class SqlTypes implements TypeSystem {
    @Override
    public DataType named(String name) {
      try {
        return SqlParser.parseType(name);
      } catch (PlimsollException e) {
        // Its position is one in the name, not in the statement.
        throw new PlimsollException(e.code(), e.getMessage(), e);
      }
    }

    @Override
    public @Nullable DataType common(DataType first, DataType second) {
      return Coercions.commonType(first, second);
    }

    @Override
    public Vector cast(Vector vector, DataType type, long[] rows, Workspace workspace) {
      return Casts.resolve(vector.type(), type, false)
          .bodies()
          .get()
          .apply(new Vector[] {vector}, vector.size(), rows, workspace);
    }
  }
}
