package dev.plimsoll.internal.formats.files;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.formats.text.Rejection;
import dev.plimsoll.internal.formats.text.TextFile;
import dev.plimsoll.internal.scan.DelegatingSource;
import dev.plimsoll.internal.scan.MemorySource;
import dev.plimsoll.internal.scan.RowSource;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Collects what {@code ignore_errors} leaves out of a table's files, for a note and for {@code
 * store_rejects}.
 */
public final class RejectedRows {
  private static final int MAX_LINE_BYTES = 10_000;
  private static final List<Field> FIELDS =
      List.of(
          new Field("file_path", DataType.VARCHAR),
          new Field("line", DataType.BIGINT),
          new Field("line_byte_position", DataType.BIGINT),
          new Field("column_name", DataType.VARCHAR),
          new Field("error_type", DataType.VARCHAR),
          new Field("csv_line", DataType.VARCHAR),
          new Field("error_message", DataType.VARCHAR));

  private final List<VectorBuilder> columns =
      FIELDS.stream().map(field -> new VectorBuilder(field.type())).toList();
  private boolean isStored;

  /**
   * Returns the rows of {@code reject_errors}, or null unless some table was read with {@code
   * store_rejects}.
   */
  public @Nullable RowSource table() {
    return isStored
        ? new MemorySource(
            FIELDS,
            columns.getFirst().size(),
            columns.stream().map(column -> Vectors.copy(column.build())).toList())
        : null;
  }

  void store(TextFile file, List<Rejection> rejections) {
    isStored = true;
    long line = 1;
    long counted = 0;
    for (Rejection rejection : rejections) {
      long start = rejection.position();
      line += file.linesBetween(counted, start);
      counted = start;
      byte[] text =
          new byte
              [(int)
                  (file.nextLine(start + 1, Math.min(file.size(), start + MAX_LINE_BYTES))
                      - start)];
      file.copy(start, text, 0, text.length);
      columns.get(0).appendString(file.location());
      columns.get(1).appendRaw(line);
      columns.get(2).appendRaw(start + 1);
      if (rejection.column() == null) {
        columns.get(3).appendNull();
      } else {
        columns.get(3).appendString(rejection.column());
      }
      columns.get(4).appendString(rejection.kind().name().replace('_', ' '));
      columns
          .get(5)
          .appendString(new String(text, StandardCharsets.UTF_8).lines().findFirst().orElse(""));
      columns.get(6).appendString(rejection.reason());
    }
  }

  /** Returns a source that adds notes to each scan. */
  static RowSource noted(RowSource source, List<String> notices) {
    return new DelegatingSource(
        source,
        request -> {
          notices.forEach(request.report()::notice);
          return source.scan(request);
        },
        source::close);
  }

  static String notice(TextFile file, List<Rejection> rejections) {
    Rejection first = rejections.getFirst();
    return "Left out %d bad row%s, from %s on, where %s"
        .formatted(
            rejections.size(),
            rejections.size() == 1 ? "" : "s",
            file.place(first.position()),
            first.reason());
  }
}
