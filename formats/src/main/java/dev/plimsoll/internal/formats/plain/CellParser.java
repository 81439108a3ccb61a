package dev.plimsoll.internal.formats.plain;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Int128;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.text.TextParser;

/** Turns cells into fixed-width values, for one thread. */
public final class CellParser {
  private final TextParser parser = new TextParser();
  private final NumberForms numbers = new NumberForms();
  private final DateForms dates = new DateForms();

  /** Returns the clause that says that a cell could not be parsed. */
  public static String mismatch(String cell, String column, DataType type) {
    return TextFile.excerpt(cell)
        + " in column "
        + Names.quote(column)
        + " is not a value of the type "
        + type;
  }

  public long lane() {
    return parser.lane();
  }

  public Int128 wide() {
    return parser.wide();
  }

  /** Returns whether a cell that is not empty is a value of the type. No digit is dropped. */
  public boolean parse(DataType type, Notation notation, byte[] text, int offset, int length) {
    if (notation.decimal() != ',' || !type.isNumeric()) {
      if (parser.parse(type, text, offset, length)) {
        return true;
      }
    }
    return parseUnusual(type, notation, text, offset, offset + length);
  }

  private boolean parseUnusual(DataType type, Notation notation, byte[] text, int from, int to) {
    if (type.isNumeric()) {
      if (!numbers.read(
          text, from, to, notation.decimal() == ',' ? ',' : '.', notation.thousands())) {
        return false;
      }
      byte[] plain = numbers.plain.array();
      int length = numbers.plain.length();
      // Tools that hold integers as floats write 12 as 12.0.
      if (type.isInteger() && numbers.hasDecimal && !numbers.hasExponent && !numbers.isSpecial) {
        while (plain[length - 1] == '0') {
          length--;
        }
        length -= plain[length - 1] == '.' ? 1 : 0;
      }
      return parser.parse(type, plain, 0, length);
    }
    Notation.DateOrder order = notation.dateOrder();
    return dates.read(text, from, to, order == null ? Notation.DateOrder.DMY : order, order != null)
        && (order != null || !dates.dependsOnOrder)
        && parser.parse(type, dates.plain.array(), 0, dates.plain.length());
  }
}
