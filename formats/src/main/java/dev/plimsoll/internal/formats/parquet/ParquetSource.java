package dev.plimsoll.internal.formats.parquet;

import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.domain.Domain;
import dev.plimsoll.internal.formats.io.Input;
import dev.plimsoll.internal.formats.parquet.metadata.ParquetException;
import dev.plimsoll.internal.formats.parquet.metadata.ParquetFile;
import dev.plimsoll.internal.formats.parquet.metadata.SchemaNode;
import dev.plimsoll.internal.formats.parquet.metadata.StatisticsReader;
import dev.plimsoll.internal.scan.Morsels;
import dev.plimsoll.internal.scan.RowSource;
import dev.plimsoll.internal.scan.ScanRequest;
import java.util.List;
import java.util.stream.IntStream;

/** The rows of one Parquet file. */
public final class ParquetSource implements RowSource {
  private final ParquetFile file;

  private ParquetSource(ParquetFile file) {
    this.file = file;
  }

  /** Reads the footer. The source owns the input, and closes it also if this fails. */
  public static ParquetSource open(Input input) {
    return open(input, false);
  }

  /** If {@code int96AsSpark}, any writer's INT96 is an instant in microseconds, as in Spark. */
  public static ParquetSource open(Input input, boolean int96AsSpark) {
    try {
      return new ParquetSource(TypeHints.apply(ParquetFile.read(input), int96AsSpark));
    } catch (RuntimeException failure) {
      input.close();
      throw failure instanceof ParquetException fault ? fault.in(input, "") : failure;
    }
  }

  ParquetFile file() {
    return file;
  }

  @Override
  public List<Field> fields() {
    return file.schema().fields();
  }

  @Override
  public String describe() {
    return "Parquet " + Names.quoteText(file.input().location());
  }

  @Override
  public boolean isColumnar() {
    return true;
  }

  @Override
  public long estimatedRows() {
    return file.rows();
  }

  @Override
  public Domain bounds(int column) {
    SchemaNode.Leaf leaf = Pruner.prunable(file, column);
    if (leaf == null) {
      return Domain.ALL;
    }
    StatisticsReader reader = new StatisticsReader(file, leaf);
    return union(
        IntStream.range(0, file.groupCount())
            .mapToObj(group -> reader.values(reader.ofChunk(group)))
            .toList());
  }

  /** Divide and conquer keeps the union of many separate ranges from taking quadratic time. */
  private static Domain union(List<Domain> domains) {
    int half = domains.size() / 2;
    if (half == 0) {
      return domains.isEmpty() ? Domain.NONE : domains.getFirst();
    }
    return union(domains.subList(0, half)).union(union(domains.subList(half, domains.size())));
  }

  @Override
  public Morsels scan(ScanRequest request) {
    return scan(request, 0, file.groupCount());
  }

  /** Scans the row groups from {@code firstGroup} up to, but not including, {@code endGroup}. */
  public Morsels scan(ScanRequest request, int firstGroup, int endGroup) {
    return new ParquetScan(file, firstGroup, endGroup, request);
  }

  /** Returns the number of rows in each row group. */
  public long[] groupRows() {
    return IntStream.range(0, file.groupCount()).mapToLong(file::rows).toArray();
  }

  @Override
  public void close() {
    file.input().close();
  }
}
