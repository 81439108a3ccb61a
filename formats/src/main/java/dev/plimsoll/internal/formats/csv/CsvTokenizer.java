package dev.plimsoll.internal.formats.csv;

import dev.plimsoll.internal.columnar.Span;
import dev.plimsoll.internal.formats.text.Rejection;
import dev.plimsoll.internal.formats.text.SwarParser;
import dev.plimsoll.internal.formats.text.TextFile;
import dev.plimsoll.internal.memory.MemoryBudget;
import dev.plimsoll.internal.text.Utf8Validator;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * Cuts rows into cells, for one thread.
 *
 * <p>It copies the file through a window. A cell is a {@link Span} of the window, without its
 * quotes and padding, and with the sign bit set if it had quotes.
 */
final class CsvTokenizer {
  static final int MAX_ROW_BYTES = 64 << 20;

  private static final long QUOTED = Long.MIN_VALUE;
  private static final int WINDOW_BYTES = 256 << 10;
  private static final int SLACK = Math.max(StructuralIndex.PADDING, SwarParser.PADDING) + 2;

  /** The row runs past the window. */
  static final int INCOMPLETE = -1;

  private final TextFile file;
  private final CsvDialect dialect;
  private final int delimiter;
  private final int quote;
  private final StructuralIndex marks;
  private final int maxRowBytes;

  private byte[] window = {};
  private long base;
  private long end;
  private int at;
  private int limit;
  private long lastCell;
  private int unescapedUpTo;
  private int nextMark;
  private int markCount;

  CsvTokenizer(TextFile file, CsvDialect dialect, int maxRowBytes) {
    this.file = file;
    this.dialect = dialect;
    this.maxRowBytes = maxRowBytes;
    // An unused character becomes 256, which no byte equals.
    this.delimiter = dialect.delimiter() == 0 ? 256 : dialect.delimiter();
    this.quote = dialect.quote() == 0 ? 256 : dialect.quote();
    this.marks = new StructuralIndex(dialect);
  }

  static boolean isQuoted(long cell) {
    return cell < 0;
  }

  static long span(long cell) {
    return cell & ~QUOTED;
  }

  static int length(long cell) {
    return Span.length(span(cell));
  }

  /** Returns whether the cell has nothing in it, not even quotes. */
  static boolean isEmpty(long cell) {
    return cell >>> 32 == 0;
  }

  byte[] window() {
    return window;
  }

  /** Returns where in the file the next row starts. */
  long position() {
    return base + at;
  }

  long positionOf(long cell) {
    return base + Span.offset(cell);
  }

  String text(long cell) {
    return new String(window, Span.offset(cell), length(cell), StandardCharsets.UTF_8);
  }

  /** Moves to the start of a row, in a file that is taken to stop at {@code to}. */
  void seek(long from, long to) {
    base = from;
    end = to;
    at = 0;
    limit = (int) Math.min(to - from, Math.max(WINDOW_BYTES, window.length - SLACK));
    if (window.length < limit + SLACK) {
      growWindow(limit + SLACK);
    }
    file.copy(from, window, 0, limit);
    // A sentinel, so that searches need no bounds check.
    window[limit] = '\n';
    marks.restart(0);
    nextMark = 0;
    markCount = 0;
  }

  private void growWindow(int length) {
    MemoryBudget.noteWorkspace(length, length - window.length);
    window = new byte[length];
  }

  /** Reads more of an incomplete row into the window. This invalidates all earlier cells. */
  void refill() {
    if (at == 0) {
      if (limit >= maxRowBytes) {
        throw new MalformedRowException(
            base,
            Rejection.Kind.LINE_SIZE_OVER_MAXIMUM,
            "the row is longer than the limit of 64 MB; perhaps a quote is never closed");
      }
      growWindow(2 * limit + SLACK);
    }
    seek(position(), end);
  }

  /** Fails unless the bytes from a position in the window up to the next row are UTF-8. */
  void checkText(long from) {
    int invalid = Utf8Validator.firstInvalid(window, (int) (from - base), at);
    if (invalid >= 0) {
      throw new MalformedRowException(
          base + invalid, Rejection.Kind.INVALID_ENCODING, TextFile.NOT_UTF8);
    }
  }

  /**
   * Returns where the first byte ahead in the window is that is not UTF-8, or else the window's
   * end.
   */
  long firstInvalidText() {
    int invalid = Utf8Validator.firstInvalid(window, at, limit);
    return base + (invalid < 0 ? limit : invalid);
  }

  /** Returns where the line of a position in the window starts. */
  long lineStart(long position) {
    int start = (int) (position - base);
    while (start > 0 && !isLineEnd(window[start - 1])) {
      start--;
    }
    return base + start;
  }

  /**
   * Undoes a split that failed, whose quotes may have taken in later lines, and steps over the
   * first line. Returns false if that runs past the window.
   */
  boolean abandonRow() {
    file.copy(position(), window, at, Math.clamp(unescapedUpTo, at, limit) - at);
    marks.restart(at);
    nextMark = 0;
    markCount = 0;
    return skipLine();
  }

  boolean atComment() {
    return window[at] == dialect.comment() && dialect.comment() != 0;
  }

  /** Steps over a line, whatever it holds. Returns false if it runs past the window. */
  boolean skipLine() {
    int next = at;
    while (!isLineEnd(window[next])) {
      next++;
    }
    return endRow(next);
  }

  /**
   * Splits one row. The first {@code room} cells go to {@code cells[first]}, {@code cells[first +
   * stride]} and so on. Returns the number of cells, or {@link #INCOMPLETE}.
   */
  int split(long[] cells, int first, int stride, int room) {
    byte[] bytes = window;
    boolean padded = dialect.padded();
    int next = at;
    int count = 0;
    for (int slot = first; ; slot += stride, next++) {
      int start = next;
      long cell;
      if (bytes[start] == quote || bytes[start] == ' ' || padded) {
        next = splitUnusualCell(start);
        cell = lastCell;
      } else {
        next = cellEnd(start);
        cell =
            next > start && bytes[next - 1] == ' '
                ? trimmed(start, next)
                : Span.of(start, next - start);
      }
      if (count++ < room) {
        cells[slot] = cell;
      }
      if (isLineEnd(bytes[next])) {
        return endRow(next) ? count : INCOMPLETE;
      }
    }
  }

  /**
   * Splits rows as {@link #split} does, for as long as they are plain: of the full width, without
   * quotes, and with something in the first cell. Returns the number of the next row.
   */
  int splitPlainRows(long[] cells, int firstRow, int maxRows, int stride, int width, long until) {
    byte[] bytes = window;
    int[] places = marks.places;
    int separator = delimiter;
    int mark = nextMark;
    int start = at;
    int stop = (int) Math.min(until - base, limit);
    int row = firstRow;
    while (mark < markCount && places[mark] < start) {
      mark++;
    }
    nextMark = mark;
    for (int lastMark = markCount - width;
        row < maxRows
            && mark < lastMark
            && start < stop
            && places[mark] > start
            && bytes[start] != ' ';
        row++) {
      int violations = 0;
      int place = start - 1;
      for (int column = 0, slot = row; column < width; column++, slot += stride) {
        int from = place + 1;
        place = places[mark + column];
        cells[slot] = Span.of(from, place - from);
        violations += bytes[place] == separator ? 0 : 1;
      }
      // In a plain row, only the last cell does not end at a separator.
      if (violations != 1 || !isLineEnd(bytes[place]) || place >= limit - 1) {
        break;
      }
      int extra = bytes[place] == '\r' && bytes[place + 1] == '\n' ? 1 : 0;
      start = place + 1 + extra;
      mark += width + extra;
    }
    at = start;
    nextMark = mark;
    return row;
  }

  /** Returns a cell without the spaces around it, which {@link #splitPlainRows} leaves on. */
  long trim(long cell) {
    int start = Span.offset(cell);
    int length = isQuoted(cell) ? 0 : Span.length(cell);
    if (length == 0
        || (window[start] != ' ' && window[start + length - 1] != ' ')
        || !dialect.trim()) {
      return cell;
    }
    return trimmed(Math.min(skipPadding(start), start + length), start + length);
  }

  private boolean endRow(int lineEnd) {
    if (lineEnd >= limit - 1 && base + limit < end) {
      return false;
    }
    at =
        Math.min(limit, lineEnd + (window[lineEnd] == '\r' && window[lineEnd + 1] == '\n' ? 2 : 1));
    return true;
  }

  private static boolean isLineEnd(byte character) {
    return character == '\n' || character == '\r';
  }

  /** Finds the next separator or line end. */
  private int cellEnd(int from) {
    for (; ; nextMark++) {
      if (nextMark == markCount) {
        markCount = marks.advance(window, limit);
        nextMark = 0;
      }
      int place = marks.places[nextMark];
      byte character = window[place];
      if (place >= from
          && (character == delimiter
              || isLineEnd(character)
              || (character == '\t' && dialect.padded()))) {
        return place;
      }
    }
  }

  private long trimmed(int from, int to) {
    int last = to;
    while (last > from && window[last - 1] == ' ' && dialect.trim()) {
      last--;
    }
    return Span.of(from, last - from);
  }

  private int skipPadding(int from) {
    int next = from;
    while (dialect.padded()
        ? window[next] == ' ' || window[next] == '\t'
        : window[next] == ' ' && delimiter != ' ') {
      next++;
    }
    return next;
  }

  /** Reads a cell with quotes or padding into {@link #lastCell}, and returns where it stops. */
  private int splitUnusualCell(int from) {
    int start = skipPadding(from);
    int stop;
    if (window[start] == quote) {
      stop = unquote(start);
    } else {
      stop = cellEnd(start);
      lastCell = trimmed(dialect.trim() || dialect.padded() ? start : from, stop);
    }
    int next = skipPadding(stop);
    if (isLineEnd(window[next]) || window[next] == delimiter) {
      return next;
    }
    if (dialect.padded() && next > stop) {
      return next - 1;
    }
    throw new MalformedRowException(
        base + next,
        Rejection.Kind.UNQUOTED_VALUE,
        "text follows a closing quote; a quote inside quotes must be doubled, unless the option escape or quote says otherwise");
  }

  /** Removes escapes in place, and returns the position after the closing quote. */
  private int unquote(int opening) {
    byte[] bytes = window;
    int escape = dialect.escape() == 0 ? quote : dialect.escape();
    int written = opening + 1;
    for (int next = written; next < limit; next++) {
      byte character = bytes[next];
      if (character == escape && (bytes[next + 1] == quote || bytes[next + 1] == escape)) {
        character = bytes[++next];
      } else if (character == quote) {
        lastCell = Span.of(opening + 1, written - opening - 1) | QUOTED;
        // The bytes left over after unescaping may be half a character, and fail the UTF-8 check.
        Arrays.fill(bytes, written, next, (byte) ' ');
        unescapedUpTo = next;
        return next + 1;
      }
      bytes[written++] = character;
    }
    unescapedUpTo = limit;
    if (base + limit < end) {
      return limit;
    }
    throw new MalformedRowException(
        base + opening,
        Rejection.Kind.UNQUOTED_VALUE,
        "a quote is opened and never closed, so the file may be cut off");
  }
}
