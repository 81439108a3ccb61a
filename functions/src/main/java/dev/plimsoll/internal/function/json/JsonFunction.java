package dev.plimsoll.internal.function.json;

import static dev.plimsoll.internal.columnar.DataType.BIGINT;
import static dev.plimsoll.internal.columnar.DataType.BOOLEAN;
import static dev.plimsoll.internal.columnar.DataType.UBIGINT;
import static dev.plimsoll.internal.columnar.DataType.VARCHAR;
import static dev.plimsoll.internal.function.Signature.POSITIONAL;
import static dev.plimsoll.internal.function.Signature.args;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Layout;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.function.RowLoops;
import dev.plimsoll.internal.function.ScalarFunction;
import dev.plimsoll.internal.function.ScalarFunction.Body;
import dev.plimsoll.internal.function.Signature;
import dev.plimsoll.internal.function.Variation;
import dev.plimsoll.internal.function.json.JsonLookup.Reader;
import dev.plimsoll.internal.function.jsontext.JsonReader;
import dev.plimsoll.internal.function.jsontext.JsonShape;
import dev.plimsoll.internal.function.jsontext.JsonText;
import dev.plimsoll.internal.function.jsontext.JsonValues;
import dev.plimsoll.internal.function.scalar.Call;
import dev.plimsoll.internal.function.scalar.ScalarDefinition;
import dev.plimsoll.internal.text.TextBuffer;
import dev.plimsoll.internal.text.TextParser;
import dev.plimsoll.internal.text.Zone;
import java.util.Arrays;
import java.util.function.BiFunction;

/** Functions that look into JSON text, or write it. */
public enum JsonFunction implements ScalarDefinition {
  JSON_EXTRACT(args("json, path").alias("json_extract_path")),
  JSON_EXTRACT_STRING(args("json, path").alias("json_extract_path_text")),
  JSON_VALUE(args("json, path")),
  JSON_EXISTS(args("json, path")),
  JSON_TYPE(args("json, path?")),
  JSON_ARRAY_LENGTH(args("json, path?")),
  JSON_KEYS(args("json, path?")),
  JSON_VALID(args("json")),
  JSON(args("json")),
  TO_JSON(args("value").alias("json_quote", "array_to_json", "row_to_json")),
  JSON_ARRAY(POSITIONAL),
  JSON_OBJECT(POSITIONAL);

  @SuppressWarnings("ImmutableEnumChecker") // Its collections are unmodifiable.
  private final Signature signature;

  JsonFunction(Signature signature) {
    this.signature = signature;
  }

  @Override
  public Signature signature() {
    return signature;
  }

  @Override
  public ScalarFunction resolve(Call call) {

    return switch (this) {
      case JSON_EXTRACT, JSON -> atPath(call, DataType.JSON, orNull(JsonReader::appendJson));
      case JSON_EXTRACT_STRING -> atPath(call, VARCHAR, orNull(JsonFunction::text));
      case JSON_VALUE -> atPath(call, VARCHAR, orNull(JsonFunction::scalar));
      case JSON_EXISTS ->
          atPath(call, BOOLEAN, (_, at, _, out, _) -> out.appendRaw(at < 0 ? 0 : 1));
      case JSON_TYPE ->
          atPath(
              call,
              VARCHAR,
              orNull((text, at, to, out, _) -> out.appendString(kind(text, at, to))));
      case JSON_ARRAY_LENGTH ->
          atPath(
              call,
              UBIGINT,
              orNull((text, at, to, out, _) -> out.appendRaw(JsonText.length(text, at, to))));
      case JSON_KEYS -> atPath(call, DataType.list(VARCHAR), orNull(JsonFunction::keys));
      case JSON_VALID ->
          call.takes(VARCHAR)
              .compiling(
                  BOOLEAN,
                  _ -> new JsonShape(),
                  (row, shape) -> {
                    shape.open(row.heap(0), row.start(0), row.end(0));
                    row.put(shape.check() >= 0);
                  });
      case TO_JSON ->
          writing(
              call.require(call.count() == 1, "one value").total(),
              (in, zone) -> JsonValues.writer(in[0], zone));
      case JSON_ARRAY ->
          writing(call.calledOnNull().total(), (in, zone) -> container(in, false, zone));
      case JSON_OBJECT ->
          writing(
              call.require(call.count() % 2 == 0, "keys and values in turn").calledOnNull(),
              (in, zone) -> container(in, true, zone));
    };
  }

  private static ScalarFunction writing(
      Call call, BiFunction<Vector[], Zone, JsonValues.Writer> writers) {
    Zone zone =
        call.arguments().stream().anyMatch(argument -> argument.type().holdsZoned())
            ? call.zone(DataType.TIMESTAMPTZ)
            : Zone.UTC;
    return call.perThread(
            DataType.JSON,
            () -> {
              JsonValues.Writer[] writer = new JsonValues.Writer[1];
              Body loop =
                  RowLoops.rows(
                      call.name(),
                      DataType.JSON,
                      row -> {
                        writer[0].append(row.index, row.text);
                        row.putText();
                      });
              return (in, size, rows, workspace) -> {
                writer[0] = writers.apply(in, zone);
                return loop.apply(in, size, rows, workspace);
              };
            })
        .varying(new Variation(1, false));
  }

  private static Reader orNull(Reader reader) {
    return (text, at, to, out, scratch) -> {
      if (at < 0) {
        out.appendNull();
      } else {
        reader.read(text, at, to, out, scratch);
      }
    };
  }

  /** A list of paths, or a constant one with a wildcard, gives a list. */
  private ScalarFunction atPath(Call call, DataType type, Reader reader) {
    call.require(
        call.count() >= signature.fewest() && call.count() <= signature.most(),
        "(" + signature.forms() + ")");
    boolean several = call.type(1).layout() == Layout.LIST;
    DataType pathType =
        several ? DataType.list(VARCHAR) : call.type(1).isInteger() ? BIGINT : VARCHAR;
    // Text is checked as it is searched, and JSON needs no check.
    DataType source = call.type(0).id() == TypeId.VARCHAR ? VARCHAR : DataType.JSON;
    call.takesAtLeast(1, VARCHAR, pathType)
        .casting(Arrays.copyOf(new DataType[] {source, pathType}, call.count()));
    String constant = call.text(1);
    boolean wild = constant != null && new JsonPath(constant).hasWildcard();
    DataType result = several || wild ? DataType.list(type) : type;
    return call.perThread(
        result, () -> new JsonLookup(result, reader, several, wild, this == JSON_KEYS));
  }

  private static void text(byte[] text, int at, int to, VectorBuilder out, TextBuffer scratch) {
    if (text[at] == 'n') {
      out.appendNull();
    } else {
      JsonReader.appendText(text, at, to, out, scratch);
    }
  }

  private static void scalar(byte[] text, int at, int to, VectorBuilder out, TextBuffer scratch) {
    if (text[at] == 'n' || text[at] == '{' || text[at] == '[') {
      out.appendNull();
    } else {
      JsonReader.appendJson(text, at, to, out, scratch);
    }
  }

  private static String kind(byte[] text, int at, int to) {
    return switch (text[at]) {
      case '{' -> "OBJECT";
      case '[' -> "ARRAY";
      case '"' -> "VARCHAR";
      case 't', 'f' -> "BOOLEAN";
      case 'n' -> "NULL";
      default -> {
        int end = JsonText.end(text, at, to);
        DataType whole = text[at] == '-' ? BIGINT : UBIGINT;
        boolean digits = true;
        for (int i = at + 1; i < end; i++) {
          digits &= text[i] >= '0' && text[i] <= '9';
        }
        yield digits && new TextParser().parse(whole, text, at, end - at)
            ? whole.id().name()
            : "DOUBLE";
      }
    };
  }

  private static void keys(byte[] text, int at, int to, VectorBuilder out, TextBuffer scratch) {
    int count = 0;
    for (int key = text[at] == '{' ? JsonText.first(text, at, to) : -1; key >= 0; count++) {
      JsonReader.appendText(text, key, to, out.child(0), scratch);
      key = JsonText.next(text, JsonText.valueOf(text, key, to), to);
    }
    out.endList(count);
  }

  private static JsonValues.Writer container(Vector[] items, boolean object, Zone zone) {
    JsonValues.Writer[] writers = new JsonValues.Writer[items.length];
    Arrays.setAll(
        writers,
        i -> object && i % 2 == 0 ? key(items[i], zone) : JsonValues.writer(items[i], zone));
    return (row, out) -> {
      out.append(object ? '{' : '[');
      for (int i = 0; i < writers.length; i++) {
        writers[i].append(row, i == 0 ? out : out.append(object && i % 2 == 1 ? ':' : ','));
      }
      out.append(object ? '}' : ']');
    };
  }

  private static JsonValues.Writer key(Vector keys, Zone zone) {
    return (row, out) -> {
      if (Vector.isNullAt(keys, row)) {
        throw RowLoops.invalid("A key of json_object cannot be NULL");
      }
      JsonValues.appendString(keys, row, zone, out);
    };
  }
}
