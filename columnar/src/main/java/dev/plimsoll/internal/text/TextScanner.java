package dev.plimsoll.internal.text;

import dev.plimsoll.internal.columnar.CanIgnoreReturnValue;

/** A cursor over UTF-8 bytes, with the scanning steps that the parsers share. */
final class TextScanner {
  byte[] text = {};
  int at;
  int end;

  /** Starts on some text, without the spaces around it. */
  @SuppressWarnings("ReferenceEquality") // The very same array needs no store.
  void reset(byte[] bytes, int offset, int length) {
    // Storing a reference costs a garbage collector barrier, and most calls pass the same array.
    if (text != bytes) {
      text = bytes;
    }
    int from = offset;
    int to = offset + length;
    while (from < to && isSpace(bytes[from])) {
      from++;
    }
    while (from < to && isSpace(bytes[to - 1])) {
      to--;
    }
    at = from;
    end = to;
  }

  boolean atEnd() {
    return at == end;
  }

  /** Returns the next byte, or 0 at the end. */
  int peek() {
    return at < end ? text[at] : 0;
  }

  /** Steps over a character if it comes next. */
  boolean take(char expected) {
    boolean found = at < end && text[at] == expected;
    at += found ? 1 : 0;
    return found;
  }

  /** Steps over a lower-case word if it comes next, in any letter case. */
  boolean take(String word) {
    boolean found = end - at >= word.length() && isWord(text, at, at + word.length(), word);
    at += found ? word.length() : 0;
    return found;
  }

  /** Steps over an optional sign, and returns whether it was a minus. */
  boolean takeMinus() {
    int sign = peek();
    at += sign == '-' || sign == '+' ? 1 : 0;
    return sign == '-';
  }

  void skipSpaces() {
    while (at < end && isSpace(text[at])) {
      at++;
    }
  }

  /** Steps over digits, and returns how many there were. */
  @CanIgnoreReturnValue
  int skipDigits() {
    int start = at;
    int next = start;
    while (next < end && isDigit(text[next])) {
      next++;
    }
    at = next;
    return next - start;
  }

  /** Reads up to {@code maxDigits} digits, at most 18. Returns -1 if there is none. */
  long digits(int maxDigits) {
    if (maxDigits == 2 && end - at >= 2 && isDigit(text[at]) && isDigit(text[at + 1])) {
      at += 2;
      return 10L * (text[at - 2] - '0') + (text[at - 1] - '0');
    }
    return someDigits(maxDigits);
  }

  private long someDigits(int maxDigits) {
    int start = at;
    int next = start;
    long value = 0;
    for (int limit = Math.min(end - start, maxDigits) + start;
        next < limit && isDigit(text[next]);
        next++) {
      value = 10 * value + (text[next] - '0');
    }
    at = next;
    return next == start ? -1 : value;
  }

  /** Returns whether all that is left is this lower-case word, in any letter case. */
  boolean restIs(String word) {
    return isWord(text, at, end, word);
  }

  static boolean isWord(byte[] text, int from, int to, String word) {
    if (to - from != word.length()) {
      return false;
    }
    for (int i = 0; i < word.length(); i++) {
      int next = text[from + i];
      if ((next >= 'A' && next <= 'Z' ? next | 0x20 : next) != word.charAt(i)) {
        return false;
      }
    }
    return true;
  }

  static boolean isDigit(int character) {
    return character >= '0' && character <= '9';
  }

  static boolean isSpace(int character) {
    return character <= ' ' && (character == ' ' || (character >= '\t' && character <= '\r'));
  }
}
