package dev.plimsoll.internal.formats.csv;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Span;
import dev.plimsoll.internal.formats.text.CellParser;
import dev.plimsoll.internal.formats.text.Notation;
import dev.plimsoll.internal.formats.text.Rejection;
import dev.plimsoll.internal.formats.text.TextFile;
import dev.plimsoll.internal.scan.Workers;
import java.nio.charset.StandardCharsets;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Checks that rows labelled as totals are totals, as they would otherwise be data that is lost. */
final class TotalRows {
  private static final Pattern LABEL =
      Pattern.compile(
          "(?i)((grand|overall|sub)[ -]?)?(total(s|e|es)?|sum(me|ma)?|gesamt(summe|ergebnis)?|average|mean)( ?\\(.*\\))? ?:?");

  private static final Pattern STATISTIC =
      Pattern.compile(
          "(?i)n|count|size|nunique|(min|max)(imum)?\\.?|median|mode|range|sd|se|sem|std(d?ev)?|var(iance)?|skew(ness)?|kurt(osis)?|iqr|[pq]\\d+|\\d+%");

  private TotalRows() {}

  /** Returns whether text names a row of a table of statistics. */
  static boolean isStatistic(String text) {
    return isLabel(text) || STATISTIC.matcher(text).matches();
  }

  static boolean isLabel(String text) {
    return text.length() > 2
        && mayStartLabel(text.charAt(0), text.charAt(1), text.charAt(2))
        && LABEL.matcher(text).matches();
  }

  /** A quick test of three letters, as the writer asks about every string. */
  static boolean mayStartLabel(int first, int second, int third) {
    return switch (first | 0x20) {
      case 'g' -> (second | 0x20) == 'r' || (third | 0x20) == 's';
      case 'o', 'a' -> (second | 0x20) == 'v';
      case 's' -> (second | 0x20) == 'u';
      case 't' -> (third | 0x20) == 't';
      case 'm' -> (third | 0x20) == 'a';
      default -> false;
    };
  }

  /** Fails unless each number of each such row is the sum or the mean of its column. */
  static void check(
      TextFile file, CsvInference inference, List<Notation> notations, Workers workers) {
    CsvLayout layout = inference.layout;
    List<DoubleSummaryStatistics> columns = summarize(file, inference, notations, workers);
    CellParser parser = new CellParser();
    for (SampleRow total : layout.totals()) {
      for (int column = 0; column < layout.width(); column++) {
        String cell = total.cells.get(column);
        byte[] text = cell.getBytes(StandardCharsets.UTF_8);
        Notation notation = notations.get(column);
        if (text.length > 0
            && columns.get(column).getCount() > 0
            && parser.parse(DataType.DOUBLE, notation, text, 0, text.length)
            && !matches(
                Double.longBitsToDouble(parser.raw()),
                decimals(cell, notation),
                columns.get(column))) {
          throw file.error(
              ErrorCode.FILE_AMBIGUOUS,
              total.start,
              "it looks like a row of totals, but %s is neither the sum nor the mean of its column; set skip_footer => %d to leave it out, or skip_footer => %d if it is data"
                  .formatted(
                      TextFile.excerpt(cell),
                      linesFrom(file, layout.end()),
                      linesFrom(file, layout.totals().getLast().end)));
        }
      }
    }
  }

  private static long linesFrom(TextFile file, long position) {
    return position == file.size() ? 0 : file.linesBetween(position, file.size() - 1) + 1;
  }

  private static int decimals(String number, Notation notation) {
    int point = number.indexOf(notation.decimal());
    return point < 0
        ? 0
        : (int) number.substring(point + 1).chars().takeWhile(Character::isDigit).count();
  }

  /** A spreadsheet rounds the total that it shows, and adds up more digits than the rows show. */
  private static boolean matches(double total, int decimals, DoubleSummaryStatistics column) {
    double rounding = 0.5 * StrictMath.pow(10, -decimals);
    double noise = 1e-12 * Math.max(Math.abs(column.getMin()), Math.abs(column.getMax()));
    double rows = column.getCount();
    return Math.abs(total - column.getSum())
            <= rounding * (decimals == 0 ? 1 : 1 + Math.sqrt(rows)) + noise * rows
        || Math.abs(total - column.getAverage()) <= rounding + noise;
  }

  private static List<DoubleSummaryStatistics> summarize(
      TextFile file, CsvInference inference, List<Notation> notations, Workers workers) {
    CsvLayout layout = inference.layout;
    List<DoubleSummaryStatistics> columns =
        Stream.generate(DoubleSummaryStatistics::new).limit(layout.width()).toList();
    CellParser parser = new CellParser();
    TokenizedRows block =
        new TokenizedRows(file, layout, Batch.DEFAULT_ROWS, CsvTokenizer.MAX_ROW_BYTES, false);
    block.skipped = Rejection.positions(inference.malformed);
    block.seek(layout.start(), layout.end());
    for (int count; (count = block.next(Batch.DEFAULT_ROWS, false)) > 0; ) {
      workers.checkCancelled();
      for (int column = 0; column < layout.width(); column++) {
        for (int row = 0; row < count && layout.kinds().get(column) != 0; row++) {
          long cell = block.tokenizer.trim(block.cells[column * block.stride + row]);
          int length = CsvTokenizer.length(cell);
          if (length > 0
              && parser.parse(
                  DataType.DOUBLE,
                  notations.get(column),
                  block.tokenizer.window(),
                  Span.offset(cell),
                  length)) {
            double value = Double.longBitsToDouble(parser.raw());
            if (!Double.isNaN(value)) {
              columns.get(column).accept(value);
            }
          }
        }
      }
    }
    return columns;
  }
}
