package dev.plimsoll.internal.formats.files;

import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.formats.io.Input;
import dev.plimsoll.internal.formats.io.Locations;
import dev.plimsoll.internal.formats.io.RemotePath;
import dev.plimsoll.internal.formats.io.RoundTrips;
import dev.plimsoll.internal.formats.parquet.ParquetSource;
import dev.plimsoll.internal.formats.text.TextFile;
import dev.plimsoll.internal.scan.DelegatingSource;
import dev.plimsoll.internal.scan.RowSource;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive row groups of a Parquet file, named so that a Spark executor can read them.
 *
 * @param stamp the file's {@link Input#version} when the groups were listed
 */
public record ParquetSplit(String path, String stamp, int first, int end, long rows)
    implements Serializable {
  /** Lists the row groups of some files, one by one. Remote footers are fetched side by side. */
  public static List<ParquetSplit> list(List<Path> files) {
    Map<Integer, List<ParquetSplit>> groups = new ConcurrentSkipListMap<>();
    RoundTrips.forEach(
        files.stream().anyMatch(RemotePath.class::isInstance),
        files.size(),
        index -> groups.put(index, list(files.get(index))));
    return groups.values().stream().flatMap(List::stream).toList();
  }

  private static List<ParquetSplit> list(Path file) {
    String path = file.toAbsolutePath().toString();
    Input input = Input.open(file);
    try (ParquetSource source = ParquetSource.open(input, true)) {
      long[] rows = source.groupRows();
      return IntStream.range(0, rows.length)
          .mapToObj(group -> new ParquetSplit(path, input.version(), group, group + 1, rows[group]))
          .toList();
    }
  }

  /** Returns these groups and the others as one, or null if the others do not follow directly. */
  public @Nullable ParquetSplit join(ParquetSplit others) {
    return path.equals(others.path) && end == others.first
        ? new ParquetSplit(path, stamp, first, others.end, rows + others.rows)
        : null;
  }

  /**
   * Opens the groups as rows of the set of files that they belong to. The caller closes the source.
   *
   * @param fields the columns of the whole set
   * @param folderColumns whether folders such as {@code year=2024} are among them
   */
  public RowSource open(List<Field> fields, boolean folderColumns, TypeSystem types) {
    Path file = Locations.path(path);
    Input input = Input.open(file);
    ParquetSource whole = ParquetSource.open(input, true);
    try {
      if (!input.version().equals(stamp)) {
        throw TextFile.changed(file);
      }
      RowSource groups =
          new DelegatingSource(whole, request -> whole.scan(request, first, end), whole::close);
      List<PathColumn> fromPath = folderColumns ? PathColumn.partitions(List.of(file)) : List.of();
      if (whole.fields().equals(fields) && fromPath.isEmpty()) {
        return groups;
      }
      return new FileSet(
          whole.describe(),
          fields,
          List.of(new TableFile(file, whole.fields(), rows, groups, () -> groups)),
          fromPath,
          types);
    } catch (RuntimeException failure) {
      whole.close();
      throw failure;
    }
  }
}
