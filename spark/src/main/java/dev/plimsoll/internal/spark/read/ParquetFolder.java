package dev.plimsoll.internal.spark.read;

import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.files.FileTables;
import dev.plimsoll.internal.formats.FileOptions;
import dev.plimsoll.internal.formats.files.FileFormat;
import dev.plimsoll.internal.formats.files.FileSources;
import dev.plimsoll.internal.formats.files.Globs;
import dev.plimsoll.internal.formats.files.NanAsNull;
import dev.plimsoll.internal.formats.files.ParquetSplit;
import dev.plimsoll.internal.formats.files.TableLogs;
import dev.plimsoll.internal.formats.text.InferenceCache;
import dev.plimsoll.internal.scan.RowSource;
import dev.plimsoll.internal.scan.Workers;
import dev.plimsoll.internal.spark.type.SparkTypes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** The Parquet files that some paths matched when they were opened. */
public final class ParquetFolder implements ScanInput {
  private final String name;
  private final List<Field> fields;
  private final List<ParquetSplit> groups;
  private final boolean folderColumns;
  private final boolean nanAsNull;

  /** The options are those of {@code read_parquet}. */
  public ParquetFolder(List<String> patterns, Map<String, Value> options) {
    Map<String, Value> all = new HashMap<>(options);
    all.put(FileSources.INT96_AS_SPARK, Value.of(true));
    FileOptions given = new FileOptions(all);
    this.folderColumns =
        given.flag("hive_partitioning", patterns.size() > 1 || Globs.isPlural(patterns.getFirst()));
    this.nanAsNull = given.flag("nan_as_null", false);
    this.groups =
        ParquetSplit.list(
            patterns.stream().flatMap(pattern -> TableLogs.liveFiles(pattern).stream()).toList());
    try (RowSource source =
        new FileSources(FileTables.types(), Workers.serial(), new InferenceCache())
            .open(FileFormat.PARQUET, patterns, given, List.of())) {
      this.name = source.describe();
      this.fields = List.copyOf(source.fields());
    }
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public List<Field> fields() {
    return Field.distinct(fields);
  }

  @Override
  public StructType schema() {
    return DataTypes.createStructType(
        fields().stream().map(field -> SparkTypes.column(field, true)).toList());
  }

  @Override
  public long[] unitRows() {
    return groups.stream().mapToLong(ParquetSplit::rows).toArray();
  }

  @Override
  public List<TaskInput> pieces(int from, int to) {
    List<ParquetSplit> runs = new ArrayList<>();
    for (ParquetSplit group : groups.subList(from, to)) {
      ParquetSplit joined = runs.isEmpty() ? null : runs.getLast().join(group);
      if (joined == null) {
        runs.add(group);
      } else {
        runs.set(runs.size() - 1, joined);
      }
    }
    return runs.stream()
        .<TaskInput>map(run -> new FilePiece(run, fields, folderColumns, nanAsNull))
        .toList();
  }

  private record FilePiece(
      ParquetSplit groups, List<Field> fields, boolean folderColumns, boolean nanAsNull)
      implements TaskInput {
    @Override
    public RowSource open() {
      RowSource source = groups.open(fields, folderColumns, FileTables.types());
      return nanAsNull ? new NanAsNull(source) : source;
    }
  }
}
