package dev.plimsoll.internal.function.string;

import dev.plimsoll.internal.columnar.BytesVector;
import dev.plimsoll.internal.columnar.ListVector;
import dev.plimsoll.internal.columnar.Span;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.domain.Domain;
import dev.plimsoll.internal.domain.Key;
import dev.plimsoll.internal.function.Row;
import dev.plimsoll.internal.function.RowLoops;
import dev.plimsoll.internal.text.Utf8Validator;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.regex.Pattern;

/** The string functions' work on one row, whose first argument is the string. */
public final class Strings {
  /** Longer than any string, and small enough to add and negate freely. */
  private static final long ENDLESS = 1L << 40;

  private static final Pattern MARKS = Pattern.compile("\\p{M}");

  private static final byte[] SPACE = {' '};

  private Strings() {}

  /** Turns a position into an index from 0, which may be out of bounds. */
  public static long index(long position, int length) {
    return position < 0 ? length + position : position - 1;
  }

  /** Returns an integer argument that counts characters or elements. */
  public static long count(Row row, int argument) {
    return Math.clamp(row.raw(argument), -ENDLESS, ENDLESS);
  }

  /** Returns the position after some characters, or for a negative count before the last few. */
  static int position(Row row, long count) {
    return count >= 0
        ? Utf8.skip(row.heap(0), row.start(0), row.end(0), count)
        : Utf8.skipBack(row.heap(0), row.start(0), row.end(0), -count);
  }

  /** Gives the characters from one index up to another, counting from 0. */
  public static void putCharacters(Row row, long from, long to) {
    int start = position(row, Math.max(from, 0));
    row.putBytes(start, Utf8.skip(row.heap(0), start, row.end(0), to - Math.max(from, 0)));
  }

  public static void characterAt(Row row) {
    long index = index(count(row, 1), Utf8.count(row.heap(0), row.start(0), row.end(0)));
    putCharacters(row, index, index + 1);
  }

  static void substring(Row row) {
    long first = count(row, 1);
    long length = row.count() > 2 ? count(row, 2) : 4 * ENDLESS;
    long from = first >= 0 ? first - 1 : Utf8.count(row.heap(0), row.start(0), row.end(0)) + first;
    putCharacters(row, Math.min(from, from + length), Math.max(from, from + length));
  }

  /** Returns where the second argument next occurs, or -1. */
  static int find(Row row, int from) {
    return Utf8.indexOf(row.heap(0), from, row.end(0), row.heap(1), row.start(1), row.end(1));
  }

  static boolean occursAt(Row row, int at) {
    return row.length(1) <= row.length(0)
        && Utf8.occursAt(row.heap(0), at, row.heap(1), row.start(1), row.length(1));
  }

  static void trim(Row row, boolean left, boolean right) {
    byte[] text = row.heap(0);
    int from = row.start(0);
    int to = row.end(0);
    while (left && from < to && isTrimmed(row, from, Utf8.skip(text, from, to, 1))) {
      from = Utf8.skip(text, from, to, 1);
    }
    while (right && from < to && isTrimmed(row, Utf8.skipBack(text, from, to, 1), to)) {
      to = Utf8.skipBack(text, from, to, 1);
    }
    row.putBytes(from, to);
  }

  private static boolean isTrimmed(Row row, int from, int to) {
    byte[] text = row.heap(0);
    if (row.count() > 1) {
      return Utf8.indexOf(row.heap(1), row.start(1), row.end(1), text, from, to) >= 0;
    }
    return to - from == 1
        ? text[from] == ' '
        : Character.getType(Utf8.codePointAt(text, from, to)) == Character.SPACE_SEPARATOR;
  }

  /**
   * Joins the arguments that are not NULL. If {@code separated}, the first one goes between the
   * others.
   */
  static void join(Row row, boolean separated) {
    if (separated && row.isNull(0)) {
      row.putNull();
      return;
    }
    boolean started = false;
    for (int i = separated ? 1 : 0; i < row.count(); i++) {
      if (row.isNull(i)) {
        continue;
      }
      if (row.vector(i) instanceof ListVector list) {
        started = joinElements(row, (BytesVector) list.elements(), i, started);
        continue;
      }
      if (separated && started) {
        row.copyToText(0);
      }
      row.copyToText(i);
      started = true;
    }
    row.putText();
  }

  /** Appends a list's strings, and returns whether the result has any piece yet. */
  private static boolean joinElements(Row row, BytesVector strings, int list, boolean hadAny) {
    boolean started = hadAny;
    for (int at = row.start(list); at < row.end(list); at++) {
      if (!strings.isNull(at)) {
        if (started) {
          row.copyToText(0);
        }
        row.text.append(strings.heap(), strings.offset(at), strings.length(at));
        started = true;
      }
    }
    return started;
  }

  static void replace(Row row) {
    int at = row.start(0);
    for (int found = row.length(1) == 0 ? -1 : find(row, at); found >= 0; found = find(row, at)) {
      row.text.append(row.heap(0), at, found - at);
      row.copyToText(2);
      at = found + row.length(1);
    }
    row.text.append(row.heap(0), at, row.end(0) - at);
    row.putText();
  }

  static void normalize(Row row, boolean stripsAccents) {
    if (Utf8Validator.isAscii(row.heap(0), row.start(0), row.length(0))) {
      row.putBytes(row.start(0), row.end(0));
      return;
    }
    String text = row.string(0);
    row.put(
        Normalizer.normalize(
            stripsAccents
                ? MARKS.matcher(Normalizer.normalize(text, Normalizer.Form.NFD)).replaceAll("")
                : text,
            Normalizer.Form.NFC));
  }

  /** Without a length, or with a negative one, it replaces as many characters as it puts in. */
  static void overlay(Row row) {
    long from = count(row, 2) - 1;
    long length =
        row.count() > 3 && row.raw(3) >= 0
            ? count(row, 3)
            : Utf8.count(row.heap(1), row.start(1), row.end(1));
    int rest = position(row, Math.max(0, from + length));
    row.text.append(row.heap(0), row.start(0), position(row, Math.max(0, from)) - row.start(0));
    row.copyToText(1);
    row.text.append(row.heap(0), rest, row.end(0) - rest);
    row.putText();
  }

  static void repeat(Row row) {
    long times = row.length(0) == 0 ? 0 : Math.clamp(row.raw(1), 0, Integer.MAX_VALUE);
    row.text.reserve(times * row.length(0));
    for (long i = 0; i < times; i++) {
      row.copyToText(0);
    }
    row.putText();
  }

  /** Keeps each letter with its accents, and each emoji whole. */
  static void reverse(Row row) {
    if (Utf8.count(row.heap(0), row.start(0), row.end(0)) < row.length(0)) {
      row.put(String.join("", Arrays.asList(row.string(0).split("\\b{g}", -1)).reversed()));
      return;
    }
    int start = row.text.length();
    row.copyToText(0);
    byte[] text = row.heap(0);
    byte[] out = row.text.array();
    for (int i = 0, length = row.length(0), last = row.end(0) - 1; i < length; i++) {
      out[start + i] = text[last - i];
    }
    row.putText();
  }

  static void pad(Row row, boolean left) {
    long wanted = Math.max(0, count(row, 1));
    long missing = wanted - Utf8.count(row.heap(0), row.start(0), row.end(0));
    if (missing <= 0) {
      putCharacters(row, 0, wanted);
      return;
    }
    byte[] filler = row.count() > 2 ? row.heap(2) : SPACE;
    int from = row.count() > 2 ? row.start(2) : 0;
    int to = row.count() > 2 ? row.end(2) : 1;
    int fillerCharacters = Utf8.count(filler, from, to);
    if (fillerCharacters == 0) {
      throw RowLoops.invalid(
          "Cannot pad " + RowLoops.show(row.string(0)) + " with an empty string");
    }
    row.text.reserve(wanted);
    if (!left) {
      row.copyToText(0);
    }
    for (; missing > 0; missing -= fillerCharacters) {
      row.text.append(
          filler,
          from,
          (missing >= fillerCharacters ? to : Utf8.skip(filler, from, to, missing)) - from);
    }
    if (left) {
      row.copyToText(0);
    }
    row.putText();
  }

  /**
   * Returns where the next separator starts, or -1. An empty one stands between any two characters.
   */
  private static int separator(Row row, int from) {
    if (row.length(1) > 0) {
      return find(row, from);
    }
    int next = Utf8.skip(row.heap(0), from, row.end(0), 1);
    return next < row.end(0) ? next : -1;
  }

  /** Gives a list of the spans of the parts. A NULL separates nothing. */
  static void split(Row row) {
    if (row.isNull(0)) {
      row.putNull();
      return;
    }
    VectorBuilder lists = row.out();
    VectorBuilder spans = lists.child(0);
    int first = spans.size();
    int at = row.start(0);
    if (!row.isNull(1) && row.length(1) == 1 && row.end(0) <= row.heap(0).length - Long.BYTES) {
      splitAtByte(row.heap(0), at, row.end(0), row.heap(1)[row.start(1)], spans);
      lists.endList(spans.size() - first);
      return;
    }
    for (int found = row.isNull(1) ? -1 : separator(row, at);
        found >= 0;
        found = separator(row, at)) {
      spans.appendRaw(Span.of(at, found - at));
      at = found + row.length(1);
    }
    spans.appendRaw(Span.of(at, row.end(0) - at));
    lists.endList(spans.size() - first);
  }

  /** Finds the separators among 64 bytes at a time. The heap has a word to spare after the text. */
  private static void splitAtByte(
      byte[] text, int from, int to, byte separator, VectorBuilder spans) {
    int part = from;
    for (int block = from; block < to; block += Long.SIZE) {
      for (long hits = Utf8.places(text, block, Math.min(Long.SIZE, to - block), separator);
          hits != 0;
          hits &= hits - 1) {
        int found = block + Long.numberOfTrailingZeros(hits);
        spans.appendRaw(Span.of(part, found - part));
        part = found + 1;
      }
    }
    spans.appendRaw(Span.of(part, to - part));
  }

  static void splitPart(Row row) {
    long part = row.raw(2);
    if (part < 0) {
      part += 2;
      for (int found = separator(row, row.start(0));
          found >= 0;
          found = separator(row, found + row.length(1))) {
        part++;
      }
    }
    int at = row.start(0);
    int found = separator(row, at);
    for (; part > 1 && found >= 0; part--) {
      at = found + row.length(1);
      found = separator(row, at);
    }
    row.putBytes(at, part != 1 ? at : found < 0 ? row.end(0) : found);
  }

  static void character(Row row) {
    long code = row.raw(0);
    if (code < 0
        || code > Character.MAX_CODE_POINT
        || Character.getType((int) code) == Character.SURROGATE) {
      throw RowLoops.invalid("No character has the code " + code);
    }
    row.put(Character.toString((int) code));
  }

  /** Returns the strings that start with some bytes. */
  static Domain startingWith(byte[] prefix) {
    // UTF-8 never uses the byte 0xff, so that sorts after anything that can follow.
    byte[] last = Arrays.copyOf(prefix, prefix.length + 1);
    last[prefix.length] = (byte) 0xff;
    return Domain.between(new Key.Bytes(prefix), new Key.Bytes(last));
  }
}
