package dev.plimsoll.internal.formats.parquet;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjIntConsumer;
import java.util.function.UnaryOperator;
import org.apache.parquet.conf.ParquetConfiguration;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.filter2.compat.FilterCompat;
import org.apache.parquet.hadoop.ParquetReader;
import org.apache.parquet.hadoop.api.ReadSupport;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.example.GroupReadSupport;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/** The format's reference implementation, as a second reader and writer. */
public final class ParquetJava {
  private ParquetJava() {}

  /** Writes a file. The schema is a list of fields in parquet-java's notation. */
  public static Path write(
      Path path,
      String fields,
      int rows,
      UnaryOperator<ExampleParquetWriter.Builder> options,
      ObjIntConsumer<Group> fill)
      throws IOException {
    MessageType schema = MessageTypeParser.parseMessageType("message m {" + fields + "}");
    try (var writer =
        options
            .apply(
                ExampleParquetWriter.builder(new LocalOutputFile(path))
                    .withConf(new PlainParquetConfiguration())
                    .withType(schema))
            .build()) {
      for (int row = 0; row < rows; row++) {
        Group group = new SimpleGroup(schema);
        fill.accept(group, row);
        writer.write(group);
      }
    }
    return path;
  }

  /**
   * Reads the rows that pushdown leaves, as Spark does: without parquet-java's own test of each
   * row.
   */
  static List<Group> read(Path path, FilterCompat.Filter filter) throws IOException {
    ParquetConfiguration configuration = new PlainParquetConfiguration();
    var builder =
        new ParquetReader.Builder<Group>(new LocalInputFile(path), configuration) {
          @Override
          protected ReadSupport<Group> getReadSupport() {
            return new GroupReadSupport();
          }
        };
    List<Group> rows = new ArrayList<>();
    try (ParquetReader<Group> reader =
        builder.withFilter(filter).useRecordFilter(false).usePageChecksumVerification().build()) {
      for (Group row = reader.read(); row != null; row = reader.read()) {
        rows.add(row);
      }
    }
    return rows;
  }
}
