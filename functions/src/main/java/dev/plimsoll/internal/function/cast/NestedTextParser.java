package dev.plimsoll.internal.function.cast;

import dev.plimsoll.internal.columnar.BytesVector;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.columnar.Layout;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.function.Coercions;
import dev.plimsoll.internal.text.Zone;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads a list, a struct or a map as it prints. One level is split into strings, which are then
 * cast.
 */
final class NestedTextParser {
  private final String text;
  private int at;

  /** Whether the items are JSON, which is written as it is. */
  private final boolean isJson;

  private NestedTextParser(String text, boolean isJson) {
    this.text = text.strip();
    this.isJson = isJson;
  }

  static @Nullable CastRule conversion(DataType to, Zone zone) {
    DataType split =
        switch (to.id()) {
          case MAP -> DataType.map(DataType.VARCHAR, DataType.VARCHAR);
          case STRUCT ->
              DataType.struct(
                  to.fields().stream()
                      .map(field -> new Field(field.name(), DataType.VARCHAR))
                      .toList());
          default -> DataType.list(DataType.VARCHAR);
        };
    CastRule parts = Casts.find(split, to, zone);
    if (parts == null) {
      return null;
    }
    boolean isJson = to.layout() == Layout.LIST && to.element().id() == TypeId.JSON;
    return new CastRule(
        false,
        run -> {
          VectorBuilder out = new VectorBuilder(split, run.size);
          for (int row = 0; row < run.size; row++) {
            if (!run.wants(row)
                || !new NestedTextParser(((BytesVector) run.input).getString(row), isJson)
                    .readInto(out)) {
              run.check(row, false);
              out.appendNull();
            }
          }
          return parts.apply(out.build(), to, run.rows, run.lenient, run.workspace);
        });
  }

  /** Appends the value, or nothing if the text is not one. */
  private boolean readInto(VectorBuilder out) {
    boolean isList = out.type().id() == TypeId.LIST;
    boolean isMap = out.type().id() == TypeId.MAP;
    boolean byPosition = !isList && !isMap && text.startsWith("(");
    List<@Nullable String> parts =
        isList
            ? split('[', ',', ']')
            : byPosition ? split('(', ',', ')') : split('{', isMap ? '=' : ':', '}');
    if (parts == null) {
      return false;
    }
    if (isList) {
      parts.forEach(part -> append(part, out.child(0)));
      out.endList(parts.size());
      return true;
    }
    return isMap ? appendMap(parts, out) : appendStruct(parts, byPosition, out);
  }

  private static boolean appendMap(List<@Nullable String> parts, VectorBuilder out) {
    Set<String> keys = new HashSet<>();
    for (int i = 0; i < parts.size(); i += 2) {
      String key = parts.get(i);
      if (key == null || !keys.add(key)) {
        return false;
      }
    }
    VectorBuilder entries = out.child(0);
    for (int i = 0; i < parts.size(); i += 2) {
      append(parts.get(i), entries.child(0));
      append(parts.get(i + 1), entries.child(1));
      entries.endStruct();
    }
    out.endList(keys.size());
    return true;
  }

  private static boolean appendStruct(
      List<@Nullable String> parts, boolean byPosition, VectorBuilder out) {
    List<Field> written = new ArrayList<>();
    int step = byPosition ? 1 : 2;
    for (int i = 0; i < parts.size(); i += step) {
      written.add(new Field(byPosition ? "" : String.valueOf(parts.get(i)), DataType.VARCHAR));
    }
    int[] sources = Coercions.places(out.type(), DataType.struct(written));
    if (Arrays.stream(sources).filter(source -> source >= 0).count() < written.size()) {
      return false;
    }
    for (int i = 0; i < sources.length; i++) {
      append(sources[i] < 0 ? null : parts.get(sources[i] * step + step - 1), out.child(i));
    }
    out.endStruct();
    return true;
  }

  private static void append(@Nullable String part, VectorBuilder out) {
    if (part == null) {
      out.appendNull();
    } else {
      out.appendString(part);
    }
  }

  /**
   * Returns the items between two brackets. Unless {@code afterKey} is a comma, keys and values
   * alternate.
   */
  private @Nullable List<@Nullable String> split(char open, char afterKey, char close) {
    int end = text.length() - 1;
    if (end < 1 || text.charAt(0) != open || text.charAt(end) != close) {
      return null;
    }
    List<@Nullable String> parts = new ArrayList<>();
    if (text.substring(1, end).isBlank()) {
      return parts;
    }
    // A row may end with a comma, as one of a single member does.
    while (at < end && !(open == '(' && text.substring(at + 1, end).isBlank())) {
      int start = ++at;
      if (!skipTo(parts.size() % 2 == 0 ? afterKey : ',', end)) {
        return null;
      }
      String part = text.substring(start, at).strip();
      parts.add(isJson && !part.equals("NULL") ? part : unquote(part));
    }
    return afterKey == ',' || parts.size() % 2 == 0 ? parts : null;
  }

  /**
   * Moves to the next separator outside quotes and brackets, or to the end. Returns whether they
   * all closed.
   */
  private boolean skipTo(char separator, int end) {
    int depth = 0;
    char quote = 0;
    for (;
        at < end && depth >= 0 && (depth > 0 || quote != 0 || text.charAt(at) != separator);
        at++) {
      char next = text.charAt(at);
      if (quote != 0) {
        at += next == '\\' ? 1 : 0;
        quote = next == quote ? 0 : quote;
      } else if (isEscapedQuote(text, at)) {
        at++;
      } else if (isQuote(next)) {
        quote = next;
      } else {
        depth += nesting(next);
      }
    }
    return depth == 0 && quote == 0;
  }

  private static int nesting(char next) {
    return "[{(".indexOf(next) >= 0 ? 1 : "]})".indexOf(next) >= 0 ? -1 : 0;
  }

  private static boolean isQuote(char next) {
    return next == '\'' || next == '"';
  }

  private static boolean isEscapedQuote(String text, int at) {
    return text.charAt(at) == '\\' && at + 1 < text.length() && isQuote(text.charAt(at + 1));
  }

  /**
   * Takes out the quotes and escapes, except within brackets. In quotes a backslash escapes any
   * character, and outside them only a quote.
   */
  private static @Nullable String unquote(String part) {
    if (part.equalsIgnoreCase("null")) {
      return null;
    }
    StringBuilder out = new StringBuilder(part.length());
    int depth = 0;
    char quote = 0;
    for (int i = 0; i < part.length(); i++) {
      char next = part.charAt(i);
      boolean escapes =
          quote == 0 ? isEscapedQuote(part, i) : next == '\\' && i + 1 < part.length();
      boolean toggles = quote == 0 ? isQuote(next) : next == quote;
      if (depth > 0 || !(escapes || toggles)) {
        out.append(next);
      }
      if (escapes) {
        out.append(part.charAt(++i));
      } else if (toggles) {
        quote = quote == 0 ? next : 0;
      } else if (quote == 0) {
        depth += nesting(next);
      }
    }
    return out.toString();
  }
}
