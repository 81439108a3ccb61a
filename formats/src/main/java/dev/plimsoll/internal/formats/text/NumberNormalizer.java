package dev.plimsoll.internal.formats.text;

import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.text.TextBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Map;

/** Rewrites a number as people and programs write it, such as 1.234,5 or 1.#INF, in plain form. */
final class NumberNormalizer {
  private static final Map<String, String> SPECIALS =
      Map.of(
          "nan",
          "nan",
          "nan(ind)",
          "nan",
          "1.#qnan",
          "nan",
          "1.#snan",
          "nan",
          "1.#ind",
          "nan",
          "qnan",
          "nan",
          "inf",
          "inf",
          "infinity",
          "inf",
          "1.#inf",
          "inf",
          "\u221e",
          "inf");
  private static final int MAX_SPECIAL_BYTES = 8;

  final TextBuffer plain = new TextBuffer();
  int wholeDigits;
  int fractionDigits;
  boolean hasDecimal;
  boolean hasExponent;
  boolean isSpecial;
  boolean leadsWithZero;

  /** Returns whether the text is a number under this decimal separator. */
  boolean read(byte[] text, int from, int to, char decimal, char thousands) {
    plain.truncate(0);
    wholeDigits = fractionDigits = 0;
    hasDecimal = hasExponent = isSpecial = false;
    int at = from;
    boolean longMinus = startsWith(text, at, to, 0xE2, 0x88, 0x92);
    if (longMinus || text[at] == '-') {
      plain.append('-');
    }
    at += longMinus ? 3 : text[at] == '-' || text[at] == '+' ? 1 : 0;
    leadsWithZero = at < to && text[at] == '0';
    return readDigits(text, at, to, decimal, thousands)
        || readSpecial(text, at, to, longMinus || text[from] == '-');
  }

  private boolean readDigits(byte[] text, int from, int to, char decimal, char thousands) {
    int at = copyDigits(text, from, to);
    wholeDigits = at - from;
    boolean mayGroup = wholeDigits >= 1 && wholeDigits <= 3 && !leadsWithZero;
    for (int gap; mayGroup && (gap = separatorLength(text, at, to, decimal, thousands)) > 0; ) {
      int end = copyDigits(text, at + gap, to);
      if (end - at - gap != 3) {
        return false;
      }
      wholeDigits += 3;
      at = end;
    }
    if (at < to && text[at] == decimal) {
      hasDecimal = true;
      plain.append('.');
      fractionDigits = copyDigits(text, at + 1, to) - at - 1;
      at += 1 + fractionDigits;
    }
    if (at + 1 < to && ((text[at] | 0x20) == 'e' || isFortranExponent(text, at))) {
      hasExponent = true;
      plain.append('e');
      if (text[++at] == '-' || text[at] == '+') {
        plain.append((char) text[at++]);
      }
      return wholeDigits + fractionDigits > 0 && at < to && copyDigits(text, at, to) == to;
    }
    return wholeDigits + fractionDigits > 0 && at == to;
  }

  /** Fortran writes 1.5D+03. Without a point or a sign, as in 12D4, it is more likely a code. */
  private boolean isFortranExponent(byte[] text, int at) {
    return (text[at] | 0x20) == 'd' && (hasDecimal || text[at + 1] == '+');
  }

  private boolean readSpecial(byte[] text, int from, int to, boolean negative) {
    int length = to - from;
    boolean plausible =
        length >= 3
            && length <= MAX_SPECIAL_BYTES
            && ("niq".indexOf(text[from] | 0x20) >= 0 || text[from] < 0 || text[from + 2] == '#');
    String special =
        plausible
            ? SPECIALS.get(Names.fold(new String(text, from, length, StandardCharsets.UTF_8)))
            : null;
    if (special != null) {
      plain.truncate(negative ? 1 : 0);
      plain.append(special);
      isSpecial = true;
    }
    return isSpecial;
  }

  /** The other of point and comma marks thousands, and so do the two no-break spaces. */
  private static int separatorLength(byte[] text, int at, int to, char decimal, char thousands) {
    if (at < to
        && (text[at] == (decimal == '.' ? ',' : '.')
            || (thousands != 0 && text[at] == thousands))) {
      return 1;
    }
    if (at + 1 < to && text[at] == (byte) 0xC2 && text[at + 1] == (byte) 0xA0) {
      return 2;
    }
    return startsWith(text, at, to, 0xE2, 0x80, 0xAF) ? 3 : 0;
  }

  private static boolean startsWith(byte[] text, int at, int to, int first, int second, int third) {
    return at + 2 < to
        && text[at] == (byte) first
        && text[at + 1] == (byte) second
        && text[at + 2] == (byte) third;
  }

  private int copyDigits(byte[] text, int from, int to) {
    int end = skipDigits(text, from, to);
    plain.append(text, from, end - from);
    return end;
  }

  static int skipDigits(byte[] text, int from, int to) {
    int at = from;
    while (at < to && isDigit(text[at])) {
      at++;
    }
    return at;
  }

  static boolean isDigit(int character) {
    return character >= '0' && character <= '9';
  }
}
