package dev.plimsoll.internal.formats.files;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.formats.FileOptions;
import dev.plimsoll.internal.formats.arrow.ArrowSource;
import dev.plimsoll.internal.formats.csv.CsvFormat;
import dev.plimsoll.internal.formats.io.FileStamp;
import dev.plimsoll.internal.formats.io.Input;
import dev.plimsoll.internal.formats.io.Locations;
import dev.plimsoll.internal.formats.io.Presumptions;
import dev.plimsoll.internal.formats.io.RemotePath;
import dev.plimsoll.internal.formats.io.RoundTrips;
import dev.plimsoll.internal.formats.io.TemporaryFiles;
import dev.plimsoll.internal.formats.json.JsonFormat;
import dev.plimsoll.internal.formats.parquet.ParquetSource;
import dev.plimsoll.internal.formats.text.DeclaredSchema;
import dev.plimsoll.internal.formats.text.InferenceCache;
import dev.plimsoll.internal.formats.text.Rejection;
import dev.plimsoll.internal.formats.text.TextCompression;
import dev.plimsoll.internal.formats.text.TextFile;
import dev.plimsoll.internal.formats.text.TextFormat;
import dev.plimsoll.internal.scan.RowSource;
import dev.plimsoll.internal.scan.Workers;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Opens files, patterns and folders as one table. */
public final class FileSources {
  /** The option that reads INT96 as Spark does. */
  public static final String INT96_AS_SPARK = "int96_as_spark";

  private static final List<String> COMMON_OPTIONS =
      List.of("nan_as_null", "hive_partitioning", "filename", "union_by_name");

  private final TypeSystem types;
  private final Workers workers;

  private final InferenceCache cache;
  private final RejectedRows rejected;

  /** The workers read text files through once, to find their types, unless the cache has them. */
  public FileSources(TypeSystem types, Workers workers, InferenceCache cache) {
    this(types, workers, cache, new RejectedRows());
  }

  /** The rows that {@code store_rejects} asks for go to {@code rejected}. */
  public FileSources(
      TypeSystem types, Workers workers, InferenceCache cache, RejectedRows rejected) {
    this.rejected = rejected;
    this.types = types;
    this.workers = workers;
    this.cache = cache;
  }

  /**
   * Opens a table.
   *
   * @param given the format, or null to go by the files' names
   * @param columns what a text file is known to hold, or nothing
   */
  public RowSource open(
      @Nullable FileFormat given, List<String> patterns, FileOptions options, List<Field> columns) {
    List<Path> paths = patterns.stream().flatMap(pattern -> filesOf(pattern).stream()).toList();
    FileFormat format = given != null ? given : formatOf(paths);
    List<String> known = new ArrayList<>(COMMON_OPTIONS);
    known.addAll(
        switch (format) {
          case PARQUET -> List.of(INT96_AS_SPARK);
          case ARROW -> List.of();
          case CSV -> CsvFormat.OPTIONS;
          case JSON -> JsonFormat.OPTIONS;
        });
    known.addAll(format.isText() ? Rejection.OPTIONS : List.of());
    options.allowOnly(format.function(), known);
    if (options.flag("store_rejects", false) && !Rejection.isAllowed(options)) {
      throw FileOptions.invalid("ignore_errors", "true beside store_rejects");
    }
    List<String> notices = new ArrayList<>();
    boolean plural = patterns.size() > 1 || Globs.isPlural(patterns.getFirst(), paths);
    boolean int96AsSpark = options.flag(INT96_AS_SPARK, false);
    boolean nanAsNull = options.flag("nan_as_null", false);
    List<PathColumn> fromPaths =
        new ArrayList<>(
            options.flag("hive_partitioning", plural) ? PathColumn.partitions(paths) : List.of());
    boolean filenames = options.flag("filename", false);
    DeclaredSchema declared =
        columns.isEmpty()
            ? DeclaredSchema.of(options, types::named)
            : new DeclaredSchema(columns, List.of());
    Queue<Runnable> closers = new ConcurrentLinkedQueue<>();
    try {
      List<TableFile> files =
          switch (format) {
            case PARQUET ->
                openBinary(paths, input -> ParquetSource.open(input, int96AsSpark), closers);
            case ARROW -> openBinary(paths, ArrowSource::open, closers);
            case CSV ->
                openText(
                    paths, new CsvFormat(options, declared), options, declared, closers, notices);
            case JSON ->
                openText(
                    paths, new JsonFormat(options, declared), options, declared, closers, notices);
          };
      RowSource source = files.getFirst().kept();
      if (source == null
          || files.size() > 1
          || !fromPaths.isEmpty()
          || filenames
          || !source.fields().equals(files.getFirst().fields())) {
        String description =
            "%s %s%s (%d file%s)"
                .formatted(
                    format.title(),
                    Names.quoteText(patterns.getFirst()),
                    patterns.size() > 1 ? " and others" : "",
                    files.size(),
                    files.size() == 1 ? "" : "s");
        List<Field> fields = FileSet.columns(files, fromPaths, types);
        if (filenames) {
          if (fields.stream().anyMatch(field -> Names.fold(field.name()).equals("filename"))) {
            throw new PlimsollException(
                ErrorCode.INVALID_ARGUMENT,
                "The option filename adds a column of that name, and the files already have one");
          }
          fields.add(new Field("filename", DataType.VARCHAR));
          fromPaths.add(PathColumn.filenames(paths));
        }
        source = new FileSet(description, fields, files, fromPaths, types);
      }
      closers.clear();
      source = notices.isEmpty() ? source : RejectedRows.noted(source, notices);
      return nanAsNull ? new NanAsNull(source) : source;
    } finally {
      closers.forEach(Runnable::run);
    }
  }

  private static List<Path> filesOf(String pattern) {
    if (Locations.isRemote(pattern)) {
      return RemoteFiles.of(pattern);
    }
    // It may be a pipe, which can be read only once.
    Presumptions.settle();
    return TableLogs.liveFiles(pattern);
  }

  private static FileFormat formatOf(List<Path> paths) {
    FileFormat format = FileFormat.ofPath(paths.getFirst().toString());
    for (Path path : paths) {
      FileFormat own = FileFormat.ofPath(path.toString());
      if (own == null && !Files.exists(path)) {
        throw PlimsollException.io("read", path, new NoSuchFileException(path.toString()));
      }
      if (own == null) {
        TextCompression.requireSupported(path.toString());
        throw new PlimsollException(
            ErrorCode.UNSUPPORTED,
            "The name '"
                + path
                + "' does not say the file's format; use read_parquet, read_arrow, read_csv or read_json");
      }
      if (own != format) {
        throw new PlimsollException(
            ErrorCode.INVALID_ARGUMENT,
            "The files '%s' and '%s' have different formats; use a pattern that matches one format"
                .formatted(paths.getFirst(), path));
      }
    }
    return requireNonNull(format);
  }

  private List<TableFile> openBinary(
      List<Path> paths, Function<Input, RowSource> opener, Queue<Runnable> closers) {
    TableFile[] files = new TableFile[paths.size()];
    forEach(
        paths,
        true,
        index -> {
          Path path = paths.get(index);
          RowSource source = opener.apply(isPipe(path) ? spooled(path) : Input.open(path));
          List<Field> fields = source.fields();
          boolean keep = index < FileSet.OPEN_FILES;
          files[index] =
              new TableFile(
                  path,
                  fields,
                  source.estimatedRows(),
                  keep ? source : null,
                  () -> {
                    RowSource again = opener.apply(Input.open(path));
                    if (!again.fields().equals(fields)) {
                      again.close();
                      throw TextFile.changed(path);
                    }
                    return again;
                  });
          if (keep) {
            closers.add(source::close);
          } else {
            source.close();
          }
        });
    return List.of(files);
  }

  /**
   * Opens files one by one, or else side by side: on the workers, or more at once from a server.
   */
  private void forEach(List<Path> paths, boolean parallel, IntConsumer action) {
    if (parallel && paths.getFirst() instanceof RemotePath) {
      RoundTrips.overlap(
          paths.size(),
          index -> {
            workers.checkCancelled();
            action.accept(index);
          });
    } else {
      (parallel ? workers : Workers.serial())
          .forEach(paths.size(), (_, index) -> action.accept(index));
    }
  }

  private static boolean isPipe(Path path) {
    return !Files.isRegularFile(path) && Files.exists(path) && !Files.isDirectory(path);
  }

  private static Input spooled(Path path) {
    try (InputStream pipe = Files.newInputStream(path)) {
      return TemporaryFiles.spool(path.toString(), pipe::transferTo);
    } catch (IOException e) {
      throw PlimsollException.io("read", path, e);
    }
  }

  private static TextFile openText(Path path, FileOptions options) {
    if (!isPipe(path)) {
      Input input = Input.open(path);
      input.expectSequentialReads();
      return TextFile.of(input, options);
    }
    try (InputStream pipe = Files.newInputStream(path)) {
      return TextFile.of(path.toString(), pipe, options);
    } catch (IOException e) {
      throw PlimsollException.io("read", path, e);
    }
  }

  private <S> List<TableFile> openText(
      List<Path> paths,
      TextFormat<S> format,
      FileOptions options,
      DeclaredSchema declared,
      Queue<Runnable> closers,
      List<String> notices) {
    Map<Integer, S> inferences = new ConcurrentSkipListMap<>();
    Map<Integer, TextFile> kept = new ConcurrentHashMap<>();
    long[] sizes = new long[paths.size()];
    boolean byFile = paths.size() >= 2 * workers.threads();
    forEach(
        paths,
        byFile,
        index -> {
          workers.checkCancelled();
          FileStamp stamp = FileStamp.of(paths.get(index));
          TextFile file = openText(paths.get(index), options);
          boolean unchanged = stamp != null && stamp.equals(FileStamp.of(paths.get(index)));
          sizes[index] = file.size();
          try {
            inferences.put(
                index,
                cache.of(
                    file,
                    unchanged ? stamp : null,
                    List.of(format.getClass(), options.all(), declared),
                    () -> format.infer(file, byFile ? Workers.serial() : workers)));
          } finally {
            if (index < FileSet.OPEN_FILES) {
              kept.put(index, file);
              closers.add(file::close);
            } else {
              file.close();
            }
          }
        });
    List<TextFormat.ResolvedFile> readers = format.resolve(List.copyOf(inferences.values()));
    return IntStream.range(0, paths.size())
        .mapToObj(
            index -> {
              TextFormat.ResolvedFile reader = readers.get(index);
              TextFile open = kept.get(index);
              List<Rejection> bad =
                  Rejection.isAllowed(options)
                      ? rejections(reader, open, paths.get(index), options, notices)
                      : List.of();
              return new TableFile(
                  paths.get(index),
                  reader.fields(),
                  reader.rows(),
                  open == null ? null : reader.source().apply(open, bad),
                  () -> {
                    TextFile again = openText(paths.get(index), options);
                    if (again.size() != sizes[index]) {
                      again.close();
                      throw TextFile.changed(paths.get(index));
                    }
                    return reader.source().apply(again, bad);
                  });
            })
        .toList();
  }

  private List<Rejection> rejections(
      TextFormat.ResolvedFile reader,
      @Nullable TextFile open,
      Path path,
      FileOptions options,
      List<String> notices) {
    try (TextFile again = open == null ? openText(path, options) : null) {
      TextFile file = open == null ? requireNonNull(again) : open;
      List<Rejection> rejections = reader.rejections().apply(file, workers);
      if (!rejections.isEmpty()) {
        notices.add(RejectedRows.notice(file, rejections));
      }
      if (options.flag("store_rejects", false)) {
        rejected.store(file, rejections);
      }
      return rejections;
    }
  }
}
