package dev.plimsoll.internal.formats.json;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.formats.text.CellParser;
import dev.plimsoll.internal.formats.text.TextFile;
import dev.plimsoll.internal.memory.MemoryBudget;
import dev.plimsoll.internal.scan.Cursor;
import dev.plimsoll.internal.scan.Morsels;
import dev.plimsoll.internal.scan.RowSource;
import dev.plimsoll.internal.scan.ScanRequest;
import dev.plimsoll.internal.text.Zone;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A JSON file whose schema is known. Each chunk between two bounds is a morsel. */
final class JsonSource implements RowSource {
  private static final int MAX_BATCH_BYTES = 4 << 20;
  private static final int MAX_BATCH_CELLS = 1 << 18;

  private final TextFile file;
  private final long[] bounds;
  private final JsonSchemaNode schema;
  private final List<String> keys;
  private final List<Field> fields;
  private final long rows;
  private final Zone zone;

  JsonSource(
      TextFile file,
      long[] bounds,
      JsonSchemaNode schema,
      List<String> keys,
      List<Field> fields,
      long rows,
      Zone zone) {
    this.zone = zone;
    this.file = file;
    this.bounds = bounds;
    this.schema = schema;
    this.keys = keys;
    this.fields = JsonValueReader.readable(DataType.struct(fields)).fields();
    this.rows = rows;
  }

  @Override
  public List<Field> fields() {
    return fields;
  }

  @Override
  public String describe() {
    return "JSON " + Names.quoteText(file.location());
  }

  @Override
  public long estimatedRows() {
    return rows;
  }

  @Override
  public Morsels scan(ScanRequest request) {
    for (int column : request.columns()) {
      JsonSchemaNode member = schema.members().get(keys.get(column));
      String textReason =
          member == null || fields.get(column).type().id() != TypeId.VARCHAR
              ? null
              : member.textReason(file);
      if (textReason != null) {
        request
            .report()
            .notice(
                "Read the column "
                    + Names.quote(fields.get(column).name())
                    + " as text, because "
                    + textReason);
      }
    }
    return new Morsels() {
      @Override
      public int count() {
        return bounds.length - 1;
      }

      @Override
      public Cursor newCursor() {
        return new RecordCursor(request);
      }
    };
  }

  @Override
  public void close() {
    file.close();
  }

  private final class RecordCursor implements Cursor {
    private final List<Integer> members;
    private final int batchRows;
    private final VectorBuilder records;
    private final JsonValueReader values;
    private @Nullable JsonRecordReader in;

    RecordCursor(ScanRequest request) {
      List<Integer> wanted = request.columns().stream().distinct().sorted().toList();
      this.members =
          request.columns().stream()
              .map(column -> Collections.binarySearch(wanted, column))
              .toList();
      this.batchRows = Math.clamp(MAX_BATCH_CELLS / (wanted.size() + 1), 1, request.batchRows());
      this.records = new VectorBuilder(DataType.struct(wanted.stream().map(fields::get).toList()));
      this.values =
          new JsonValueReader(
              "", records, wanted.stream().map(keys::get).toList(), new CellParser(zone));
    }

    @Override
    public void start(int morsel) {
      MemoryBudget.noteThreadBuffer(Math.min(bounds[morsel + 1] - bounds[morsel], MAX_BATCH_BYTES));
      in =
          JsonRecordReader.open(
              file,
              Math.min(bounds[morsel], file.size()),
              Math.min(bounds[morsel + 1], file.size()));
    }

    @Override
    public @Nullable Batch next() {
      JsonRecordReader input = requireNonNull(in);
      records.clear();
      try {
        long limit = input.position() + MAX_BATCH_BYTES;
        while (records.size() < batchRows
            && (records.size() % 16 != 1 || input.position() < limit)
            && input.nextRecord()) {
          values.append(input);
        }
      } catch (IOException e) {
        throw input.describe(e);
      }
      return records.size() == 0
          ? null
          : new Batch(
              records.size(),
              members.stream().map(member -> records.child(member).build()).toList());
    }
  }
}
