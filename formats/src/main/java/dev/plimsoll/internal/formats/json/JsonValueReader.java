package dev.plimsoll.internal.formats.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.SerializedString;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.formats.text.CellClassifier;
import dev.plimsoll.internal.formats.text.CellParser;
import dev.plimsoll.internal.formats.text.Notation;
import dev.plimsoll.internal.text.TextBuffer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Appends the values at one JSON path to a vector. */
final class JsonValueReader {
  private static final int MAX_SKIPPED_KEYS = 1024;

  /** A key of an object, with its reader unless it is skipped, and the key that last came next. */
  private static final class Key {
    final SerializedString text;
    final @Nullable JsonValueReader member;
    final boolean isAscii;
    @Nullable Key next;

    Key(String text, @Nullable JsonValueReader member) {
      this.text = new SerializedString(text);
      this.member = member;
      this.isAscii = text.chars().allMatch(each -> each < 0x80);
    }
  }

  private final String name;
  private final VectorBuilder out;
  private final List<JsonValueReader> children = new ArrayList<>();
  private final Map<String, Key> byKey = new HashMap<>();
  private final Key start = new Key("", null);
  private final CellParser cells;

  /** For a struct, {@code keys} has the key of each member. */
  JsonValueReader(String name, VectorBuilder out, List<String> keys, CellParser cells) {
    this.name = name;
    this.out = out;
    this.cells = cells;
    for (int i = 0; i < keys.size(); i++) {
      Field field = out.type().fields().get(i);
      List<String> inner = field.type().fields().stream().map(Field::name).toList();
      children.add(
          new JsonValueReader(name.isEmpty() ? field.name() : name, out.child(i), inner, cells));
      byKey.put(keys.get(i), new Key(keys.get(i), children.getLast()));
    }
  }

  /** Returns the nearest type that this class reads. A cast does the rest. */
  static DataType readable(DataType type) {
    return switch (type.id()) {
      case BLOB, UUID -> DataType.VARCHAR;
      case LIST, ARRAY -> DataType.list(readable(type.element()));
      case MAP -> DataType.map(DataType.VARCHAR, readable(type.element().fields().get(1).type()));
      case STRUCT ->
          DataType.struct(
              type.fields().stream()
                  .map(field -> new Field(field.name(), readable(field.type())))
                  .toList());
      default -> type;
    };
  }

  void append(JsonRecordReader in) throws IOException {
    JsonToken token = in.parser.currentToken();
    DataType type = out.type();
    if (token == JsonToken.VALUE_NULL) {
      out.appendNull();
    } else if (token == JsonToken.START_OBJECT && type.id() == TypeId.STRUCT) {
      appendStruct(in);
    } else if (token == JsonToken.START_OBJECT && type.id() == TypeId.MAP) {
      appendMap(in);
    } else if (token == JsonToken.START_ARRAY && type.id() == TypeId.LIST) {
      int length = 0;
      for (; in.parser.nextToken() != JsonToken.END_ARRAY; length++) {
        children.getFirst().append(in);
      }
      out.endList(length);
    } else {
      if (token.isStructStart()) {
        in.readRaw();
      } else {
        in.readText();
      }
      appendText(in, type);
    }
  }

  private void appendText(JsonRecordReader in, DataType type) throws IOException {
    TextBuffer text = in.text;
    if (type.id() == TypeId.JSON && in.parser.currentToken() == JsonToken.VALUE_STRING) {
      TextBuffer quoted = new TextBuffer();
      JsonValueWriter.appendString(text.array(), text.length(), false, quoted);
      out.appendBytes(quoted.array(), 0, quoted.length());
    } else if (type.id() == TypeId.VARCHAR || type.id() == TypeId.JSON) {
      out.appendBytes(text.array(), 0, text.length());
    } else if (!type.isNested()
        && text.length() > 0
        && cells.parse(type, Notation.STANDARD, text.array(), 0, text.length())) {
      out.appendWide(cells.wide());
    } else if (CellClassifier.isMissing(text.array(), 0, text.length())) {
      out.appendNull();
    } else {
      throw new BadLines.Mismatch(name, CellParser.mismatch(text.toString(), name, type));
    }
  }

  private void appendStruct(JsonRecordReader in) throws IOException {
    JsonParser parser = in.parser;
    for (Key key = nextKey(parser, start); key != null; key = nextKey(parser, key)) {
      JsonValueReader member = key.member;
      parser.nextToken();
      if (member == null || member.out.size() > out.size()) {
        parser.skipChildren();
      } else {
        member.append(in);
      }
    }
    out.endStruct();
    for (JsonValueReader member : children) {
      if (member.out.size() < out.size()) {
        member.out.appendNull();
      }
    }
  }

  /** Records mostly have their keys in one order, and the parser matches a given key quickly. */
  private @Nullable Key nextKey(JsonParser parser, Key before) throws IOException {
    Key expected = before.next;
    if (expected == null) {
      parser.nextToken();
    } else if (parser.nextFieldName(expected.text)) {
      return expected;
    }
    if (parser.currentToken() != JsonToken.FIELD_NAME) {
      return null;
    }
    Key key = byKey.get(parser.currentName());
    if (key == null) {
      key = new Key(parser.currentName(), null);
      if (byKey.size() >= children.size() + MAX_SKIPPED_KEYS) {
        return key;
      }
      byKey.put(parser.currentName(), key);
    }
    // Only an ASCII key is sure to have bytes to match.
    before.next = key.isAscii ? key : null;
    return key;
  }

  private void appendMap(JsonRecordReader in) throws IOException {
    JsonValueReader entries = children.getFirst();
    int length = 0;
    for (String key; (key = in.parser.nextFieldName()) != null; length++) {
      entries.out.child(0).appendString(key);
      in.parser.nextToken();
      entries.children.get(1).append(in);
      entries.out.endStruct();
    }
    out.endList(length);
  }
}
