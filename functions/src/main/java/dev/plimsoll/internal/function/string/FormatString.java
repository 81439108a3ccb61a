package dev.plimsoll.internal.function.string;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.function.Argument;
import dev.plimsoll.internal.function.Coercions;
import dev.plimsoll.internal.function.Row;
import dev.plimsoll.internal.function.RowLoops;
import dev.plimsoll.internal.function.ScalarFunction;
import dev.plimsoll.internal.function.scalar.Call;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The first argument of {@code printf} or {@code format}: text with places for the others. */
final class FormatString {
  private static final Pattern PERCENT =
      Pattern.compile(
          "%%|%(?:(?<index>\\d{1,4})\\$)?(?<flags>[-+ 0,]*+)(?<width>\\d{0,4})(?:\\.(?<precision>\\d{1,4}))?l{0,2}(?<kind>[sdiufFeEgGxXob])|(?<stray>%)");
  private static final Pattern BRACES =
      Pattern.compile(
          "\\{\\{|}}|\\{(?<index>\\d{1,4})?(?::(?:(?<fill>[^{}])?(?<align>[<>^]))?(?<flags>[+ ]?0?)(?<width>\\d{0,4})(?<comma>,)?(?:\\.(?<precision>\\d{1,4}))?(?<kind>[sdfFeEgGxXob])?)?}|(?<stray>[{}])");

  /** The text before each place, and after the last. */
  private final List<byte[]> texts = new ArrayList<>();

  private final List<FormatSpecifier> places = new ArrayList<>();

  static ScalarFunction resolve(Call call, boolean percent) {
    call.require(
        call.count() > 0 && Coercions.isImplicit(call.type(0), DataType.VARCHAR),
        "a template and values");
    DataType[] types = call.arguments().stream().map(Argument::type).toArray(DataType[]::new);
    types[0] = DataType.VARCHAR;
    return call.casting(types)
        .compiling(
            DataType.VARCHAR,
            row -> new FormatString(row.string(0), percent, row.count() - 1),
            (row, template) -> template.fill(row),
            0);
  }

  private FormatString(String template, boolean percent, int values) {
    Matcher found = (percent ? PERCENT : BRACES).matcher(template);
    StringBuilder text = new StringBuilder();
    int end = 0;
    while (found.find()) {
      text.append(template, end, found.start());
      end = found.end();
      if (found.group("stray") != null) {
        throw RowLoops.invalid(
            "The template "
                + RowLoops.show(template)
                + " has a malformed field at character "
                + (template.codePointCount(0, found.start()) + 1));
      }
      if (end - found.start() == 2 && template.charAt(end - 1) == template.charAt(end - 2)) {
        text.append(template.charAt(end - 1));
        continue;
      }
      FormatSpecifier place = place(found, percent);
      if (place.argument() < 1 || place.argument() > values) {
        throw RowLoops.invalid(
            "The template "
                + RowLoops.show(template)
                + " has no value for its field "
                + found.group());
      }
      places.add(place);
      texts.add(text.toString().getBytes(StandardCharsets.UTF_8));
      text.setLength(0);
    }
    texts.add(
        text.append(template, end, template.length()).toString().getBytes(StandardCharsets.UTF_8));
  }

  private FormatSpecifier place(Matcher found, boolean percent) {
    String flags = group(found, "flags", "") + (percent ? "" : group(found, "comma", ""));
    String index = group(found, "index", "");
    char kind = group(found, "kind", " ").charAt(0);
    String align =
        percent
            ? (flags.contains("-") ? "<" : flags.contains("0") && kind != 's' ? "" : ">")
            : group(found, "align", "");
    return new FormatSpecifier(
        index.isEmpty() ? places.size() + 1 : Integer.parseInt(index) + (percent ? 0 : 1),
        percent ? " " : group(found, "fill", " "),
        align,
        flags,
        Integer.parseInt(group(found, "width", "0")),
        Integer.parseInt(group(found, "precision", "-1")),
        kind,
        percent && "uxXob".indexOf(kind) >= 0);
  }

  private static String group(Matcher found, String name, String otherwise) {
    String text = found.group(name);
    return text == null || text.isEmpty() ? otherwise : text;
  }

  private void fill(Row row) {
    for (int i = 0; i < places.size(); i++) {
      row.text.append(texts.get(i), 0, texts.get(i).length);
      places.get(i).append(row);
    }
    row.put(texts.getLast());
  }
}
