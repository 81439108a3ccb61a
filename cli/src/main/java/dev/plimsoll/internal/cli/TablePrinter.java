package dev.plimsoll.internal.cli;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.scan.BatchStream;
import dev.plimsoll.internal.text.ValueText;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jline.utils.WCWidth;
import org.jspecify.annotations.Nullable;

/**
 * Prints aligned columns, with numbers to the right. The first rows set the widths; a later, longer
 * value sticks out.
 */
final class TablePrinter {
  private static final int MEASURED_ROWS = 10_000;

  private final List<Field> fields;
  private final OutputStream out;
  private final int[] widths;

  private TablePrinter(List<Field> fields, OutputStream out) {
    this.fields = fields;
    this.out = out;
    this.widths = new int[fields.size()];
  }

  static void print(List<Field> fields, @Nullable Batch first, BatchStream rest, OutputStream out)
      throws IOException {
    TablePrinter table = new TablePrinter(fields, out);
    List<String> header = fields.stream().map(field -> Printable.of(field.name())).toList();
    List<List<String>> lines = new ArrayList<>(List.of(header));
    Batch batch = first;
    for (; batch != null && lines.size() < MEASURED_ROWS; batch = rest.next()) {
      lines.addAll(cells(batch));
    }
    lines.forEach(table::measure);
    lines.add(1, Arrays.stream(table.widths).mapToObj("-"::repeat).toList());
    table.write(lines);
    for (; batch != null; batch = rest.next()) {
      table.write(cells(batch));
    }
  }

  private static List<List<String>> cells(Batch batch) {
    List<Vector> columns = batch.columns();
    return IntStream.range(0, batch.size())
        .mapToObj(
            row ->
                columns.stream()
                    .map(column -> Printable.of(ValueText.format(column, row)))
                    .toList())
        .toList();
  }

  private void measure(List<String> line) {
    Arrays.setAll(widths, column -> Math.max(widths[column], width(line.get(column))));
  }

  private void write(List<List<String>> lines) throws IOException {
    StringBuilder text = new StringBuilder();
    for (List<String> line : lines) {
      for (int column = 0; column < widths.length; column++) {
        int padding = Math.max(0, widths[column] - width(line.get(column)));
        boolean toTheRight = fields.get(column).type().isNumeric();
        text.repeat(' ', (column == 0 ? 0 : 2) + (toTheRight ? padding : 0))
            .append(line.get(column))
            .repeat(' ', toTheRight || column == widths.length - 1 ? 0 : padding);
      }
      text.append('\n');
    }
    out.write(text.toString().getBytes(StandardCharsets.UTF_8));
  }

  private static int width(String text) {
    return text.codePoints()
        .map(point -> point < 0x7f ? 1 : Math.max(0, WCWidth.wcwidth(point)))
        .sum();
  }
}
