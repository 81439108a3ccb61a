package dev.plimsoll.internal.formats.arrow;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.Int128;
import dev.plimsoll.internal.columnar.Interval;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Reads Arrow's integration files in both forms, and compares every value with the JSON beside
 * them.
 */
class IntegrationFilesTest {
  private static final Map<String, String> REFUSED =
      Map.of(
          "generated_union",
          "Union",
          "generated_decimal256",
          "Decimal256",
          "generated_duration",
          "Duration");

  /** A JSON value: text, or members by name or position. */
  private record Json(String text, Map<String, Json> members) {
    static Json parse(JsonParser parser) throws IOException {
      Map<String, Json> members = new HashMap<>();
      if (!parser.currentToken().isStructStart()) {
        return new Json(parser.getText(), members);
      }
      for (JsonToken token = parser.nextToken(); !token.isStructEnd(); token = parser.nextToken()) {
        String key =
            token == JsonToken.FIELD_NAME ? parser.currentName() : String.valueOf(members.size());
        if (token == JsonToken.FIELD_NAME) {
          parser.nextToken();
        }
        members.put(key, parse(parser));
      }
      return new Json("", members);
    }

    Json at(Object... path) {
      Json found = this;
      for (Object step : path) {
        found = found == null ? null : found.members.get(step.toString());
      }
      return found;
    }

    long number(Object... path) {
      return Long.parseLong(at(path).text);
    }

    List<Json> items() {
      return IntStream.range(0, members.size()).mapToObj(this::at).toList();
    }
  }

  @TestFactory
  Stream<DynamicTest> everyFileHasItsValues() throws IOException {
    Path folder =
        Path.of(System.getProperty("plimsoll.root"), "..", "shared", "data", "arrow-testing");
    assumeTrue(Files.isDirectory(folder));
    try (Stream<Path> files = Files.walk(folder)) {
      return files
          .filter(file -> file.toString().matches(".*\\.(stream|arrow_file)"))
          .sorted()
          .toList()
          .stream()
          .map(file -> DynamicTest.dynamicTest(file.getFileName().toString(), () -> check(file)));
    }
  }

  private static void check(Path file) throws IOException {
    String name = file.getFileName().toString().replaceAll("\\..*", "");
    if (REFUSED.containsKey(name)) {
      String message =
          assertThrows(PlimsollException.class, () -> ArrowRoundTripTest.read(file, 100))
              .getMessage();
      assertTrue(message.contains("Arrow type " + REFUSED.get(name)), message);
      return;
    }
    Json root;
    try (JsonParser parser =
        new JsonFactory()
            .createParser(
                new GZIPInputStream(
                    Files.newInputStream(file.resolveSibling(name + ".json.gz"))))) {
      parser.nextToken();
      root = Json.parse(parser);
    }
    for (int batchRows : new int[] {3, 2048}) {
      List<Vector> columns = ArrowRoundTripTest.read(file, batchRows);
      assertEquals(root.at("schema", "fields").items().size(), columns.size());
      for (int column = 0; column < columns.size(); column++) {
        VectorBuilder expected = new VectorBuilder(columns.get(column).type());
        for (Json batch : root.at("batches").items()) {
          for (int row = 0; row < batch.number("count"); row++) {
            append(
                root,
                root.at("schema", "fields", column),
                batch.at("columns", column),
                row,
                true,
                expected);
          }
        }
        ArrowRoundTripTest.assertIdentical(expected.build(), columns.get(column));
      }
    }
  }

  private static void append(
      Json root, Json field, Json array, long row, boolean mayBeCode, VectorBuilder out) {
    String type = field.at("type", "name").text;
    if (type.equals("null")
        || (array.at("VALIDITY") != null && array.number("VALIDITY", row) == 0)) {
      out.appendNull();
    } else if (mayBeCode && field.at("dictionary") != null) {
      Json dictionary =
          root.at("dictionaries").items().stream()
              .filter(each -> each.number("id") == field.number("dictionary", "id"))
              .findFirst()
              .orElseThrow();
      append(
          root, field, dictionary.at("data", "columns", 0), array.number("DATA", row), false, out);
    } else if (type.equals("runendencoded")) {
      int run = 0;
      while (array.number("children", 0, "DATA", run) <= row) {
        run++;
      }
      append(root, field.at("children", 1), array.at("children", 1), run, true, out);
    } else if (type.equals("struct")) {
      for (int i = 0; i < field.at("children").items().size(); i++) {
        append(root, field.at("children", i), array.at("children", i), row, true, out.child(i));
      }
      out.endStruct();
    } else if (type.contains("list") || type.equals("map")) {
      boolean fixed = type.equals("fixedsizelist");
      long from = fixed ? row * field.number("type", "listSize") : array.number("OFFSET", row);
      long length =
          fixed
              ? field.number("type", "listSize")
              : type.endsWith("view")
                  ? array.number("SIZE", row)
                  : array.number("OFFSET", row + 1) - from;
      for (long i = 0; i < length; i++) {
        append(
            root, field.at("children", 0), array.at("children", 0), from + i, true, out.child(0));
      }
      out.endList((int) length);
    } else if (type.endsWith("view") && array.at("VIEWS", row, "INLINED") == null) {
      Json view = array.at("VIEWS", row);
      out.appendBytes(
          HexFormat.of()
              .parseHex(array.at("VARIADIC_DATA_BUFFERS", view.number("BUFFER_INDEX")).text),
          (int) view.number("OFFSET"),
          (int) view.number("SIZE"));
    } else {
      appendScalar(
          field.at("type"),
          type.endsWith("view") ? array.at("VIEWS", row, "INLINED") : array.at("DATA", row),
          out);
    }
  }

  private static void appendScalar(Json type, Json value, VectorBuilder out) {
    String unit = type.at("unit") == null ? "" : type.at("unit").text;
    long nanos =
        Map.of("SECOND", 1_000_000_000L, "MILLISECOND", 1_000_000L, "MICROSECOND", 1000L)
            .getOrDefault(unit, 1L);
    switch (type.at("name").text) {
      case "bool" -> out.appendRaw(value.text.equals("true") ? 1 : 0);
      case "int", "decimal" -> out.appendWide(Int128.of(new BigInteger(value.text)));
      case "floatingpoint" ->
          out.appendDouble(
              type.at("precision").text.equals("SINGLE")
                  ? Float.parseFloat(value.text)
                  : Double.parseDouble(value.text));
      case "utf8", "largeutf8", "utf8view" -> out.appendString(value.text);
      case "fixedsizebinary" -> {
        if (out.type().id() == TypeId.UUID) {
          out.appendString(
              value
                  .text
                  .toLowerCase(Locale.ROOT)
                  .replaceFirst("(.{8})(.{4})(.{4})(.{4})", "$1-$2-$3-$4-"));
        } else {
          byte[] bytes = HexFormat.of().parseHex(value.text);
          out.appendBytes(bytes, 0, bytes.length);
        }
      }
      case "date" -> out.appendRaw(value.number() / (unit.equals("DAY") ? 1 : 86_400_000));
      case "time" -> out.appendRaw(value.number() * nanos);
      case "timestamp" -> {
        assertEquals(type.at("timezone") != null, out.type().isZoned());
        out.appendRaw(value.number() * (nanos == 1 ? 1 : nanos / 1000));
      }
      case "interval" ->
          out.appendWide(
              (switch (unit) {
                    case "YEAR_MONTH" -> new Interval((int) value.number(), 0, 0);
                    case "DAY_TIME" ->
                        new Interval(
                            0,
                            (int) value.number("days"),
                            value.number("milliseconds") * 1_000_000);
                    default ->
                        new Interval(
                            (int) value.number("months"),
                            (int) value.number("days"),
                            value.number("nanoseconds"));
                  })
                  .pack());
      default -> out.appendBytes(HexFormat.of().parseHex(value.text), 0, value.text.length() / 2);
    }
  }
}
