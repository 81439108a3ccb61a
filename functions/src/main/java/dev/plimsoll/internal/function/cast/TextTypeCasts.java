package dev.plimsoll.internal.function.cast;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.internal.columnar.BytesVector;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.Vectors;
import dev.plimsoll.internal.function.jsontext.JsonReader;
import dev.plimsoll.internal.function.jsontext.JsonShape;
import dev.plimsoll.internal.function.jsontext.JsonText;
import dev.plimsoll.internal.function.jsontext.JsonValues;
import dev.plimsoll.internal.text.TextBuffer;
import dev.plimsoll.internal.text.UuidText;
import dev.plimsoll.internal.text.Zone;
import dev.plimsoll.kernels.Masks;
import org.jspecify.annotations.Nullable;

/** Casts to and from UUID and JSON, which are text of a known form. */
final class TextTypeCasts {
  private TextTypeCasts() {}

  static @Nullable CastRule find(DataType from, DataType to, Zone zone) {
    if (to.id() == TypeId.VARCHAR) {
      return new CastRule(true, TextTypeCasts::retyped);
    }
    if (to.id() == TypeId.JSON) {
      return from.id() == TypeId.VARCHAR
          ? new CastRule(false, TextTypeCasts::checkJson)
          : new CastRule(
              true, run -> TextCasts.write(run, JsonValues.writer(run.input, zone)::append));
    }
    if (from.id() == TypeId.JSON) {
      CastRule rest = Casts.find(JsonReader.textTypeFor(to), to, zone);
      return rest == null ? null : new CastRule(false, run -> readJson(run, rest));
    }
    if (from.id() == TypeId.BLOB) {
      return new CastRule(
          false, run -> TextCasts.write(run, (row, out) -> fromBytes(run, row, out)));
    }
    if (to.id() == TypeId.BLOB) {
      return new CastRule(true, run -> TextCasts.write(run, (row, out) -> toBytes(run, row, out)));
    }
    return from.id() != TypeId.VARCHAR
        ? null
        : new CastRule(
            false,
            run ->
                TextCasts.write(
                    run,
                    (row, out) -> {
                      BytesVector text = (BytesVector) run.input;
                      run.check(
                          row,
                          UuidText.normalize(
                              text.heap(),
                              text.offset(row),
                              text.offset(row) + text.length(row),
                              out));
                    }));
  }

  private static void fromBytes(CastRule.Run run, int row, TextBuffer out) {
    BytesVector bytes = (BytesVector) run.input;
    if (bytes.length(row) != UuidText.BYTES) {
      run.reject(row, ErrorCode.CONVERSION, "a UUID has 16 bytes");
      return;
    }
    byte[] text = new byte[UuidText.LENGTH];
    UuidText.fromBytes(bytes.heap(), bytes.offset(row), text, 0);
    out.append(text, 0, text.length);
  }

  private static void toBytes(CastRule.Run run, int row, TextBuffer out) {
    BytesVector text = (BytesVector) run.input;
    byte[] bytes = new byte[UuidText.BYTES];
    UuidText.toBytes(text.heap(), text.offset(row), bytes, 0);
    out.append(bytes, 0, bytes.length);
  }

  private static Vector retyped(CastRule.Run run) {
    BytesVector text = (BytesVector) run.input;
    return new BytesVector(run.to, run.size, run.presence(), text.spans(), text.heap());
  }

  private static Vector checkJson(CastRule.Run run) {
    BytesVector text = (BytesVector) run.input;
    JsonShape shape = new JsonShape();
    for (int row = Masks.next(run.rows, 0, run.size);
        row >= 0;
        row = Masks.next(run.rows, row + 1, run.size)) {
      shape.open(text.heap(), text.offset(row), text.offset(row) + text.length(row));
      int start = shape.check();
      if (start < 0) {
        run.reject(
            row, ErrorCode.CONVERSION, "it is malformed at byte " + (~start - text.offset(row)));
      }
    }
    return retyped(run);
  }

  private static Vector readJson(CastRule.Run run, CastRule rest) {
    BytesVector text = (BytesVector) run.input;
    VectorBuilder shaped = new VectorBuilder(JsonReader.textTypeFor(run.to), run.size);
    JsonReader reader = new JsonReader(shaped);
    for (int row = 0; row < run.size; row++) {
      int end = text.offset(row) + text.length(row);
      if (!run.wants(row)) {
        shaped.appendNull();
      } else if (reader.read(text.heap(), JsonText.start(text.heap(), text.offset(row), end), end)
          < 0) {
        run.reject(row, ErrorCode.CONVERSION, "it has another shape");
      }
    }
    Vector values = shaped.build();
    long[] kept = run.presence();
    return rest.apply(
        kept == null ? values : values.withPresence(Vectors.present(values, kept, run.workspace)),
        run.to,
        run.rows,
        run.lenient,
        run.workspace);
  }
}
