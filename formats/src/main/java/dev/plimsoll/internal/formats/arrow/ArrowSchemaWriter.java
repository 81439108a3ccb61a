package dev.plimsoll.internal.formats.arrow;

import com.google.flatbuffers.FlatBufferBuilder;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.text.UuidText;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.flatbuf.Date;
import org.apache.arrow.flatbuf.DateUnit;
import org.apache.arrow.flatbuf.Decimal;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.FixedSizeBinary;
import org.apache.arrow.flatbuf.FixedSizeList;
import org.apache.arrow.flatbuf.FloatingPoint;
import org.apache.arrow.flatbuf.Int;
import org.apache.arrow.flatbuf.Interval;
import org.apache.arrow.flatbuf.IntervalUnit;
import org.apache.arrow.flatbuf.KeyValue;
import org.apache.arrow.flatbuf.Precision;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.flatbuf.Time;
import org.apache.arrow.flatbuf.TimeUnit;
import org.apache.arrow.flatbuf.Timestamp;
import org.apache.arrow.flatbuf.Type;

/** Writes the schema of types made by {@link ArrowType#of}. */
public final class ArrowSchemaWriter {
  private record Details(byte id, int offset) {}

  private final FlatBufferBuilder out;

  ArrowSchemaWriter(FlatBufferBuilder out) {
    this.out = out;
  }

  /** Returns a FlatBuffer that holds only a schema. */
  public static Schema of(List<ArrowType> columns) {
    FlatBufferBuilder out = new FlatBufferBuilder();
    out.finish(new ArrowSchemaWriter(out).schema(columns));
    return Schema.getRootAsSchema(out.dataBuffer());
  }

  /** Returns the offset of the schema. */
  int schema(List<ArrowType> columns) {
    int[] fields = new int[columns.size()];
    Arrays.setAll(fields, i -> field(columns.get(i), 0));
    return Schema.createSchema(
        out, Endianness.Little, Schema.createFieldsVector(out, fields), 0, 0);
  }

  /** Arrow forbids NULL in a map's entries and keys: {@code requiredLevels} is 2 and 1 there. */
  private int field(ArrowType field, int requiredLevels) {
    DataType type = field.type();
    int[] children = new int[field.storedChildren().size()];
    for (int i = 0; i < children.length; i++) {
      children[i] =
          field(
              field.children().get(i),
              type.id() == TypeId.MAP ? 2 : requiredLevels == 2 && i == 0 ? 1 : 0);
    }

    Details details = details(type);
    return Field.createField(
        out,
        out.createString(field.name()),
        requiredLevels == 0,
        details.id(),
        details.offset(),
        0,
        Field.createChildrenVector(out, children),
        type.id() == TypeId.UUID ? extension(ArrowType.UUID_EXTENSION) : 0);
  }

  private int extension(String name) {
    return Field.createCustomMetadataVector(
        out,
        new int[] {entry(ArrowType.EXTENSION_KEY, name), entry("ARROW:extension:metadata", "")});
  }

  private int entry(String key, String value) {
    return KeyValue.createKeyValue(out, out.createString(key), out.createString(value));
  }

  private Details details(DataType type) {
    return switch (type.id()) {
      case NULL -> bare(Type.Null);
      case BOOLEAN -> bare(Type.Bool);
      case TINYINT, SMALLINT, INTEGER, BIGINT, UTINYINT, USMALLINT, UINTEGER, UBIGINT ->
          new Details(Type.Int, Int.createInt(out, type.integerBits(), !type.isUnsigned()));
      case FLOAT16 -> floating(Precision.HALF);
      case FLOAT -> floating(Precision.SINGLE);
      case DOUBLE -> floating(Precision.DOUBLE);
      case DECIMAL ->
          new Details(
              Type.Decimal, Decimal.createDecimal(out, type.precision(), type.scale(), 128));
      case VARCHAR, JSON -> bare(Type.Utf8);
      case UUID ->
          new Details(
              Type.FixedSizeBinary, FixedSizeBinary.createFixedSizeBinary(out, UuidText.BYTES));
      case BLOB -> bare(Type.Binary);
      case DATE -> new Details(Type.Date, Date.createDate(out, DateUnit.DAY));
      case TIME -> new Details(Type.Time, Time.createTime(out, TimeUnit.NANOSECOND, 64));
      case TIMESTAMP, TIMESTAMPTZ -> timestamp(type, TimeUnit.MICROSECOND);
      case TIMESTAMP_NS, TIMESTAMPTZ_NS -> timestamp(type, TimeUnit.NANOSECOND);
      case INTERVAL ->
          new Details(Type.Interval, Interval.createInterval(out, IntervalUnit.MONTH_DAY_NANO));
      case LIST -> bare(Type.List);
      case ARRAY ->
          new Details(Type.FixedSizeList, FixedSizeList.createFixedSizeList(out, type.length()));
      case MAP -> bare(Type.Map);
      case STRUCT -> bare(Type.Struct_);
    };
  }

  private Details floating(short precision) {
    return new Details(Type.FloatingPoint, FloatingPoint.createFloatingPoint(out, precision));
  }

  private Details timestamp(DataType type, short unit) {
    return new Details(
        Type.Timestamp,
        Timestamp.createTimestamp(out, unit, type.isZoned() ? out.createString("UTC") : 0));
  }

  private Details bare(byte id) {
    out.startTable(0);
    return new Details(id, out.endTable());
  }
}
