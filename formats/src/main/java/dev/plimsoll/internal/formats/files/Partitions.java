package dev.plimsoll.internal.formats.files;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.text.TextParser;
import dev.plimsoll.internal.text.ValueText;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The columns that folders such as {@code year=2024} give to the files in them. */
final class Partitions {
  private static final Set<String> NULLS = Set.of("NULL", "__HIVE_DEFAULT_PARTITION__");

  private Partitions() {}

  /** Returns each column's name and its values, one for each file. */
  static Map<String, Vector> of(List<Path> paths) {
    Map<String, String> spellings = new HashMap<>();
    Map<String, @Nullable String[]> texts = new LinkedHashMap<>();
    for (int file = 0; file < paths.size(); file++) {
      Path path = paths.get(file).normalize();
      for (int depth = 0; depth < path.getNameCount() - 1; depth++) {
        String[] pair = path.getName(depth).toString().split("=", 2);
        if (pair.length == 2 && !pair[0].isEmpty()) {
          String name = spellings.computeIfAbsent(Names.fold(pair[0]), _ -> decode(pair[0]));
          texts.computeIfAbsent(name, _ -> new String[paths.size()])[file] =
              NULLS.contains(pair[1]) ? null : decode(pair[1]);
        }
      }
    }
    Map<String, Vector> columns = new LinkedHashMap<>();
    texts.forEach((name, values) -> columns.put(name, typed(values)));
    return columns;
  }

  private static String decode(String text) {
    return URLDecoder.decode(
        text.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), StandardCharsets.UTF_8);
  }

  /** A type counts only if it prints each value back as it is written. */
  private static Vector typed(@Nullable String[] values) {
    TextParser parser = new TextParser();
    for (DataType type : List.of(DataType.BIGINT, DataType.DATE)) {
      VectorBuilder column = new VectorBuilder(type);
      for (String value : values) {
        if (value == null) {
          column.appendNull();
          continue;
        }
        byte[] bytes = value.getBytes(StandardCharsets.UTF_8);
        if (parser.parse(type, bytes, 0, bytes.length)
            && value.equals(ValueText.format(Value.ofLane(type, parser.lane())))) {
          column.appendLane(parser.lane());
        }
      }
      if (column.size() == values.length) {
        return column.build();
      }
    }
    VectorBuilder column = new VectorBuilder(DataType.VARCHAR);
    for (String value : values) {
      if (value == null) {
        column.appendNull();
      } else {
        column.appendString(value);
      }
    }
    return column.build();
  }
}
