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
import dev.plimsoll.kernels.Masks;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;

/** Writes values as JSON. */
public final class JsonValues {
  private JsonValues() {}

  /** Appends rows of one vector. */
  @FunctionalInterface
  public interface Writer {
    void append(int row, TextBuffer out);
  }

  /** A float that is not finite becomes a string, as in a JSON file. */
  public static Writer writer(Vector vector, Zone zone) {
    Writer values =
        switch (vector) {
          case FixedWidthVector fixed ->
              (row, out) -> appendRaw(fixed.type(), fixed.longs()[row], zone, out);
          case BytesVector json when json.type().id() == TypeId.JSON ->
              (row, out) -> {
                int end = json.offset(row) + json.length(row);
                JsonText.appendMinified(
                    json.heap(), JsonText.start(json.heap(), json.offset(row), end), end, out);
              };
          case ListVector list -> ofLists(list, zone);
          case StructVector struct -> ofStructs(struct, zone);
          case WideVector wide when wide.type().isNumeric() ->
              (row, out) -> ValueText.append(wide, row, out);
          case WideVector _, BytesVector _ -> (row, out) -> appendString(vector, row, zone, out);
        };
    long[] presence = vector.presence();
    return presence == null
        ? values
        : (row, out) -> {
          if (Masks.get(presence, row)) {
            values.append(row, out);
          } else {
            out.append("null");
          }
        };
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

  private static Writer ofStructs(StructVector struct, Zone zone) {
    List<Field> fields = struct.type().fields();
    boolean named = !fields.getFirst().name().isEmpty();
    TextBuffer[] leads = new TextBuffer[fields.size()];
    Writer[] members = new Writer[fields.size()];
    for (int i = 0; i < members.length; i++) {
      leads[i] = new TextBuffer().append(i > 0 ? ',' : named ? '{' : '[');
      if (named) {
        quote(fields.get(i).name(), leads[i]);
        leads[i].append(':');
      }
      members[i] = writer(struct.members().get(i), zone);
    }
    return (row, out) -> {
      for (int i = 0; i < members.length; i++) {
        members[i].append(row, out.append(leads[i].array(), 0, leads[i].length()));
      }
      out.append(named ? '}' : ']');
    };
  }

  private static Writer ofLists(ListVector list, Zone zone) {
    boolean isMap = list.type().id() == TypeId.MAP;
    Writer items =
        isMap
            ? ofEntries(((StructVector) list.elements()).members(), zone)
            : writer(list.elements(), zone);
    return (row, out) -> {
      out.append(isMap ? '{' : '[');
      for (int i = 0; i < list.length(row); i++) {
        items.append(list.offset(row) + i, i > 0 ? out.append(',') : out);
      }
      out.append(isMap ? '}' : ']');
    };
  }

  private static Writer ofEntries(List<Vector> entry, Zone zone) {
    Writer values = writer(entry.getLast(), zone);
    return (row, out) -> {
      appendString(entry.getFirst(), row, zone, out);
      values.append(row, out.append(':'));
    };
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
