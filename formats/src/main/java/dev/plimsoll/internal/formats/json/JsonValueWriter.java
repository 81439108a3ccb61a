package dev.plimsoll.internal.formats.json;

import dev.plimsoll.internal.columnar.BytesVector;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.Layout;
import dev.plimsoll.internal.columnar.ListVector;
import dev.plimsoll.internal.columnar.StructVector;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.formats.text.CellClassifier;
import dev.plimsoll.internal.formats.text.CellTraits;
import dev.plimsoll.internal.formats.text.Notation;
import dev.plimsoll.internal.text.TextBuffer;
import dev.plimsoll.internal.text.ValueText;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;

/** Prints values as JSON, for one thread. */
final class JsonValueWriter {
  private final CellClassifier classifier = new CellClassifier(Notation.STANDARD);
  private final TextBuffer scratch = new TextBuffer();
  private final boolean marksText;

  /** {@link JsonRowWriter} explains {@code marksText}. */
  JsonValueWriter(boolean marksText) {
    this.marksText = marksText;
  }

  void append(Vector vector, int row, TextBuffer out) {
    DataType type = vector.type();
    if (vector.isNull(row)) {
      out.append("null");
    } else if (vector instanceof FixedWidthVector values
        && type.isFloat()
        && !Double.isFinite(values.getDouble(row))) {
      out.append('"').append(Double.toString(values.getDouble(row))).append('"');
    } else if (type.isNumeric() || type.id() == TypeId.BOOLEAN) {
      ValueText.append(vector, row, out);
    } else if (vector instanceof BytesVector json && type.id() == TypeId.JSON) {
      // In valid JSON, a line end is only ever white space.
      for (int at = json.offset(row); at < json.offset(row) + json.length(row); at++) {
        byte next = json.heap()[at];
        out.append(next == '\n' || next == '\r' ? ' ' : (char) next);
      }
    } else if (vector instanceof ListVector list) {
      appendList(list, row, out);
    } else if (vector instanceof StructVector struct) {
      out.append('{');
      for (int i = 0; i < struct.members().size(); i++) {
        String name = type.fields().get(i).name();
        appendKey(name.isEmpty() ? Integer.toString(i + 1) : name, i > 0 ? out.append(',') : out);
        append(struct.members().get(i), row, out);
      }
      out.append('}');
    } else {
      appendAsString(vector, row, marksText && type.layout() != Layout.FIXED_WIDTH, out);
    }
  }

  /** Appends a member's name and the colon. */
  static void appendKey(String name, TextBuffer out) {
    byte[] bytes = name.getBytes(StandardCharsets.UTF_8);
    appendString(bytes, bytes.length, false, out);
    out.append(':');
  }

  private void appendList(ListVector list, int row, TextBuffer out) {
    boolean isMap = list.type().id() == TypeId.MAP;
    out.append(isMap ? '{' : '[');
    for (int element = list.offset(row); element < list.offset(row) + list.length(row); element++) {
      if (element > list.offset(row)) {
        out.append(',');
      }
      if (isMap) {
        List<Vector> entry = ((StructVector) list.elements()).members();
        appendAsString(entry.get(0), element, false, out);
        append(entry.get(1), element, out.append(':'));
      } else {
        append(list.elements(), element, out);
      }
    }
    out.append(isMap ? '}' : ']');
  }

  private void appendAsString(Vector vector, int row, boolean isText, TextBuffer out) {
    scratch.truncate(0);
    ValueText.append(vector, row, scratch);
    boolean mark =
        isText
            && CellTraits.any(
                stringTraits(classifier, scratch.array(), scratch.length()), CellTraits.TYPED);
    appendString(scratch.array(), scratch.length(), mark, out);
  }

  /**
   * Returns a string's traits. Only NaN, the infinities and ISO dates and times are typed, as JSON
   * has no other way to write them.
   */
  static int stringTraits(CellClassifier classifier, byte[] text, int length) {
    if (CellClassifier.isMissing(text, 0, length)) {
      return CellTraits.MISSING;
    }
    if (length < 3) {
      return CellTraits.TEXT;
    }
    boolean isoOrder = length >= 8 && (text[4] == '-' || text[2] == ':') && text[0] <= '9';
    if (!isoOrder && text[0] != 'N' && text[0] != 'I' && text[1] != 'I') {
      return CellTraits.TEXT;
    }
    if (!isoOrder) {
      boolean special =
          length <= 9
              && List.of("NaN", "Infinity", "-Infinity", "Inf", "-Inf")
                  .contains(new String(text, 0, length, StandardCharsets.ISO_8859_1));
      return special ? CellTraits.NUMBER | CellTraits.FRACTION | CellTraits.FLOAT : CellTraits.TEXT;
    }
    int traits = classifier.classify(text, 0, length);
    boolean ordered =
        CellTraits.any(
            traits, CellTraits.DAY_FIRST | CellTraits.MONTH_FIRST | CellTraits.DAY_OR_MONTH);
    return CellTraits.any(traits, CellTraits.DATE | CellTraits.TIME) && !ordered
        ? traits
        : CellTraits.TEXT;
  }

  static void appendString(byte[] text, int length, boolean escapeFirst, TextBuffer out) {
    out.append('"');
    for (int at = 0; at < length; at++) {
      byte next = text[at];
      if (next == '"' || next == '\\') {
        out.append('\\').append((char) next);
      } else if (next == '\n' || next == '\r' || next == '\t') {
        out.append('\\').append(next == '\n' ? 'n' : next == '\r' ? 'r' : 't');
      } else if ((next >= 0 && next < ' ') || (escapeFirst && at == 0)) {
        out.append("\\u00").append(HexFormat.of().toHexDigits(next));
      } else {
        out.append((char) next);
      }
    }
    out.append('"');
  }
}
