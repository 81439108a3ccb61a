package dev.plimsoll.internal.cli;

import dev.plimsoll.internal.columnar.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jline.utils.WCWidth;

/**
 * The widths of a table's columns, with numbers to the right. To fit a terminal, long text is cut
 * at an ellipsis, and the columns that still have no room go in a further block below. A number is
 * never cut.
 */
final class TableLayout {
  private static final int GAP = 2;

  /** Text is not cut shorter than this, which keeps a timestamp whole. */
  private static final int MIN_TEXT_WIDTH = 32;

  private final List<Field> fields;
  private final List<String> header;
  private final int[] widths;
  private final List<Integer> blockEnds = new ArrayList<>();
  private final boolean cuts;

  /** A terminal width of 0 is no limit. A lone column is left for the terminal to wrap. */
  TableLayout(List<Field> fields, List<List<String>> sample, int terminalWidth) {
    this.fields = fields;
    this.header = fields.stream().map(field -> Printable.of(field.name())).toList();
    this.widths = header.stream().mapToInt(TableLayout::width).toArray();
    this.cuts = terminalWidth > 0 && fields.size() > 1;
    for (List<String> line : sample) {
      Arrays.setAll(widths, column -> Math.max(widths[column], width(line.get(column))));
    }
    if (cuts) {
      fit(terminalWidth);
    } else if (terminalWidth > 0 && !isNumber(0)) {
      widths[0] = Math.min(widths[0], terminalWidth);
    }
    blockEnds.add(widths.length);
  }

  private void fit(int terminalWidth) {
    int textWidth = terminalWidth;
    while (textWidth > MIN_TEXT_WIDTH && totalWidth(textWidth) > terminalWidth) {
      textWidth--;
    }
    int used = -GAP;
    for (int column = 0; column < widths.length; column++) {
      widths[column] = limited(column, textWidth);
      used += GAP + widths[column];
      if (used > terminalWidth && column > 0) {
        blockEnds.add(column);
        used = widths[column];
      }
    }
  }

  private long totalWidth(int textWidth) {
    return IntStream.range(0, widths.length)
            .mapToLong(column -> GAP + limited(column, textWidth))
            .sum()
        - GAP;
  }

  private int limited(int column, int textWidth) {
    return isNumber(column) ? widths[column] : Math.min(widths[column], textWidth);
  }

  /** Returns lines of text. Several blocks always have their headers. */
  String render(List<List<String>> lines, boolean isFirst) {
    StringBuilder text = new StringBuilder();
    int from = 0;
    for (int to : blockEnds) {
      if (isFirst || blockEnds.size() > 1) {
        text.append(isFirst && from == 0 ? "" : "\n");
        append(header, from, to, text);
        append(Arrays.stream(widths).mapToObj("-"::repeat).toList(), from, to, text);
      }
      for (List<String> line : lines) {
        append(line, from, to, text);
      }
      from = to;
    }
    return text.toString();
  }

  private void append(List<String> line, int from, int to, StringBuilder text) {
    for (int column = from; column < to; column++) {
      boolean toTheRight = isNumber(column);
      String cell =
          cuts && !toTheRight
              ? cut(line.get(column), Math.max(widths[column], MIN_TEXT_WIDTH))
              : line.get(column);
      int padding = Math.max(0, widths[column] - width(cell));
      text.repeat(' ', (column == from ? 0 : GAP) + (toTheRight ? padding : 0))
          .append(cell)
          .repeat(' ', toTheRight || column == to - 1 ? 0 : padding);
    }
    text.append('\n');
  }

  private boolean isNumber(int column) {
    return fields.get(column).type().isNumeric();
  }

  private static String cut(String text, int limit) {
    if (width(text) <= limit) {
      return text;
    }
    int end = 0;
    for (int used = width(text.codePointAt(0));
        used < limit;
        used += width(text.codePointAt(end))) {
      end = text.offsetByCodePoints(end, 1);
    }
    return text.substring(0, end) + "…";
  }

  private static int width(String text) {
    int width = 0;
    for (int i = 0; i < text.length(); i += Character.charCount(text.codePointAt(i))) {
      width += width(text.codePointAt(i));
    }
    return width;
  }

  private static int width(int point) {
    return point < 0x7f ? 1 : Math.max(0, WCWidth.wcwidth(point));
  }
}
