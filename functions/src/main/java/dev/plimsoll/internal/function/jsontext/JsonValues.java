package dev.plimsoll.internal.function.jsontext;

import dev.plimsoll.internal.columnar.BytesVector;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.columnar.FixedWidthVector;
import dev.plimsoll.internal.columnar.ListVector;
import dev.plimsoll.internal.columnar.StructVector;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.WideVector;
import dev.plimsoll.internal.text.TextBuffer;
import dev.plimsoll.internal.text.ValueText;
import dev.plimsoll.internal.text.Zone;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;

/** Writes values as JSON. */
public final class JsonValues {
  private JsonValues() {}

  /** A float that is not finite becomes a string, as in a JSON file. */
  public static void append(Vector vector, int row, Zone zone, TextBuffer out) {
    if (Vector.isNullAt(vector, row)) {
      out.append("null");
      return;
    }
    switch (vector) {
      case FixedWidthVector values -> appendRaw(values.type(), values.longs()[row], zone, out);
      case BytesVector json when json.type().id() == TypeId.JSON -> {
        int end = json.offset(row) + json.length(row);
        JsonText.appendMinified(
            json.heap(), JsonText.start(json.heap(), json.offset(row), end), end, out);
      }
      case ListVector list -> appendList(list, row, zone, out);
      case StructVector struct -> appendStruct(struct, row, zone, out);
      case WideVector wide when wide.type().isNumeric() -> ValueText.append(wide, row, out);
      case WideVector _, BytesVector _ -> appendString(vector, row, zone, out);
    }
  }

  private static void appendRaw(DataType type, long raw, Zone zone, TextBuffer out) {
    if (type.isFloat() && !Double.isFinite(Double.longBitsToDouble(raw))) {
      quote(Double.toString(Double.longBitsToDouble(raw)), out);
    } else if (type.isNumeric() || type.id() == TypeId.BOOLEAN) {
      ValueText.appendRaw(type, raw, out);
    } else {
      ValueText.appendRaw(type, raw, out.in(zone).append('"'));
      out.append('"');
    }
  }

  private static void appendStruct(StructVector struct, int row, Zone zone, TextBuffer out) {
    List<Field> fields = struct.type().fields();
    boolean named = !fields.getFirst().name().isEmpty();
    out.append(named ? '{' : '[');
    for (int i = 0; i < fields.size(); i++) {
      if (i > 0) {
        out.append(',');
      }
      if (named) {
        quote(fields.get(i).name(), out);
        out.append(':');
      }
      append(struct.members().get(i), row, zone, out);
    }
    out.append(named ? '}' : ']');
  }

  private static void appendList(ListVector list, int row, Zone zone, TextBuffer out) {
    boolean isMap = list.type().id() == TypeId.MAP;
    out.append(isMap ? '{' : '[');
    for (int i = 0; i < list.length(row); i++) {
      if (i > 0) {
        out.append(',');
      }
      Vector values = list.elements();
      if (isMap) {
        List<Vector> entry = ((StructVector) values).members();
        appendString(entry.getFirst(), list.offset(row) + i, zone, out);
        out.append(':');
        values = entry.getLast();
      }
      append(values, list.offset(row) + i, zone, out);
    }
    out.append(isMap ? '}' : ']');
  }

  /** Appends a value's text as a JSON string. */
  public static void appendString(Vector vector, int row, Zone zone, TextBuffer out) {
    if (vector instanceof BytesVector text && text.type().isText()) {
      quote(text.heap(), text.offset(row), text.offset(row) + text.length(row), out);
    } else {
      quote(ValueText.format(vector, row, zone), out);
    }
  }

  private static void quote(String text, TextBuffer out) {
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    quote(bytes, 0, bytes.length, out);
  }

  static void quote(byte[] text, int from, int to, TextBuffer out) {
    out.append('"');
    int done = from;
    for (int at = JsonText.nextSpecial(text, from, to);
        at < to;
        at = JsonText.nextSpecial(text, done, to)) {
      out.append(text, done, at - done).append('\\');
      int known = "\"\\\b\f\n\r\t".indexOf(text[at]);
      out.append(
          known < 0
              ? "u00" + HexFormat.of().withUpperCase().toHexDigits(text[at])
              : "\"\\bfnrt".substring(known, known + 1));
      done = at + 1;
    }
    out.append(text, done, to - done).append('"');
  }
}
