package dev.plimsoll.internal.function.jsontext;

import dev.plimsoll.internal.columnar.CanIgnoreReturnValue;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.function.ElementSearch;
import dev.plimsoll.internal.text.TextBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** Appends the values of well-formed JSON to a vector, with every scalar as text. */
public final class JsonReader {
  private final VectorBuilder out;
  private final TypeId kind;
  private final TextBuffer scratch = new TextBuffer();

  /** Of a struct's members, a list's elements, or a map's keys and values. */
  private final JsonReader[] parts;

  private final byte[][] names;

  /** Takes a builder of a type that {@link #textTypeFor} gave. */
  public JsonReader(VectorBuilder out) {
    this.out = out;
    kind = out.type().id();
    VectorBuilder parent = kind == TypeId.MAP ? out.child(0) : out;
    List<Field> fields = parent.type().fields();
    parts = new JsonReader[fields.size()];
    names = new byte[fields.size()][];
    for (int i = 0; i < parts.length; i++) {
      parts[i] = new JsonReader(parent.child(i));
      names[i] = fields.get(i).name().getBytes(StandardCharsets.UTF_8);
    }
  }

  /** Returns the type of the same nesting that a reader fills. A cast does the rest. */
  public static DataType textTypeFor(DataType type) {
    return switch (type.id()) {
      case LIST, ARRAY -> DataType.list(textTypeFor(type.element()));
      case MAP ->
          DataType.map(DataType.VARCHAR, textTypeFor(type.element().fields().getLast().type()));
      case STRUCT ->
          DataType.struct(
              type.fields().stream()
                  .map(field -> new Field(field.name(), textTypeFor(field.type())))
                  .toList());
      case JSON -> type;
      default -> DataType.VARCHAR;
    };
  }

  /**
   * Appends the value at a place. Returns where it ends, or the complement of that if it or a part
   * of it is nested otherwise than the type.
   */
  public int read(byte[] text, int at, int to) {
    if (text[at] == 'n' || (parts.length > 0 && text[at] != (kind == TypeId.LIST ? '[' : '{'))) {
      out.appendNull();
      return text[at] == 'n' ? JsonText.end(text, at, to) : ~JsonText.end(text, at, to);
    }
    if (parts.length > 0) {
      return readItems(text, at, to);
    }
    if (kind == TypeId.JSON) {
      appendJson(text, at, to, out, scratch);
      return JsonText.end(text, at, to);
    }
    return appendText(text, at, to, out, scratch);
  }

  private int readItems(byte[] text, int container, int to) {
    int start = (kind == TypeId.STRUCT ? out : out.child(0)).size();
    int signs = 0;
    int end = container + 1;
    for (int item = JsonText.first(text, container, to), count = 0;
        item >= 0;
        item = JsonText.after(text, end, to)) {
      end =
          switch (kind) {
            case STRUCT -> readMember(text, item, to, count++);
            case MAP -> readEntry(text, item, to);
            default -> parts[0].read(text, item, to);
          };
      signs |= end;
      end ^= end >> 31;
    }
    if (kind == TypeId.STRUCT) {
      for (JsonReader member : parts) {
        if (member.out.size() == start) {
          member.out.appendNull();
        }
      }
      out.endStruct();
    } else {
      int size = out.child(0).size();
      signs |=
          kind != TypeId.MAP || ElementSearch.areKeys(parts[0].out.build(), start, size) ? 0 : -1;
      out.endList(size - start);
    }
    return JsonText.closedAfter(text, end) ^ (signs >> 31);
  }

  /** Keys mostly come in the members' order, so the search starts at the key's own place. */
  private int readMember(byte[] text, int key, int to, int place) {
    int value = JsonText.valueOf(text, key, to);
    for (int i = 0, member = place < parts.length ? place : 0; i < parts.length; i++) {
      if (parts[member].out.size() == out.size() && JsonText.isName(text, key, to, names[member])) {
        return parts[member].read(text, value, to);
      }
      member = member + 1 == parts.length ? 0 : member + 1;
    }
    return JsonText.end(text, value, to);
  }

  private int readEntry(byte[] text, int key, int to) {
    appendText(text, key, to, parts[0].out, scratch);
    int end = parts[1].read(text, JsonText.valueOf(text, key, to), to);
    out.child(0).endStruct();
    return end;
  }

  /** Appends the value at a place as JSON, without spaces. */
  public static void appendJson(
      byte[] text, int at, int to, VectorBuilder out, TextBuffer scratch) {
    scratch.truncate(0);
    JsonText.appendMinified(text, at, to, scratch);
    out.appendBytes(scratch.array(), 0, scratch.length());
  }

  /** Appends what a string stands for, or any other value as JSON. Returns where it ends. */
  @CanIgnoreReturnValue
  public static int appendText(byte[] text, int at, int to, VectorBuilder out, TextBuffer scratch) {
    int end = JsonText.plainEnd(text, at, to);
    if (end >= 0) {
      int quotes = text[at] == '"' ? 1 : 0;
      out.appendBytes(text, at + quotes, end - at - 2 * quotes);
      return end;
    }
    scratch.truncate(0);
    JsonText.appendText(text, at, to, scratch);
    out.appendBytes(scratch.array(), 0, scratch.length());
    return JsonText.end(text, at, to);
  }
}
