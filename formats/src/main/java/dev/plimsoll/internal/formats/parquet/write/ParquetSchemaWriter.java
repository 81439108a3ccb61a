package dev.plimsoll.internal.formats.parquet.write;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.columnar.Layout;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.formats.parquet.TypeHints;
import dev.plimsoll.internal.formats.parquet.metadata.SchemaNode;
import dev.plimsoll.internal.text.UuidText;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.Float16Type;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.JsonType;
import org.apache.parquet.format.ListType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MapType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.NanoSeconds;
import org.apache.parquet.format.NullType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.UUIDType;

/** Lays out our types as a Parquet schema. Older readers get the older annotations too. */
final class ParquetSchemaWriter {
  private static final int MAX_INT32_DIGITS = 9;

  private final List<SchemaElement> elements = new ArrayList<>();

  private ParquetSchemaWriter() {}

  static List<SchemaElement> elements(List<Field> fields) {
    ParquetSchemaWriter writer = new ParquetSchemaWriter();
    writer.elements.add(new SchemaElement("schema").setNum_children(fields.size()));
    fields.forEach(field -> writer.add(field.name(), field.type(), FieldRepetitionType.OPTIONAL));
    return writer.elements;
  }

  /**
   * Returns the value for {@link TypeHints#ARRAYS_KEY}, which is empty if there is no fixed-size
   * list.
   */
  static String arrays(List<Field> fields, List<SchemaNode> nodes) {
    StringJoiner arrays = new StringJoiner(",");
    listArrays(fields, nodes, arrays);
    return arrays.toString();
  }

  private static void listArrays(List<Field> fields, List<SchemaNode> nodes, StringJoiner arrays) {
    for (int i = 0; i < fields.size(); i++) {
      DataType type = fields.get(i).type();
      if (nodes.get(i) instanceof SchemaNode.Sequence list) {
        if (type.id() == TypeId.ARRAY) {
          arrays.add(TypeHints.place(list) + ":" + type.length());
        }
        listArrays(type.fields(), List.of(list.element()), arrays);
      } else if (nodes.get(i) instanceof SchemaNode.Struct struct) {
        listArrays(type.fields(), struct.members(), arrays);
      }
    }
  }

  private void add(String name, DataType type, FieldRepetitionType repetition) {
    SchemaElement element = new SchemaElement(name).setRepetition_type(repetition);
    elements.add(element);
    switch (type.id()) {
      case STRUCT -> {
        if (type.fields().isEmpty()) {
          throw new PlimsollException(
              ErrorCode.UNSUPPORTED,
              "Parquet cannot hold " + Names.quote(name) + ", a STRUCT with no members");
        }
        element.setNum_children(type.fields().size());
        type.fields()
            .forEach(member -> add(member.name(), member.type(), FieldRepetitionType.OPTIONAL));
      }
      case LIST, ARRAY -> {
        element
            .setNum_children(1)
            .setConverted_type(ConvertedType.LIST)
            .setLogicalType(LogicalType.LIST(new ListType()));
        elements.add(
            new SchemaElement("list")
                .setRepetition_type(FieldRepetitionType.REPEATED)
                .setNum_children(1));
        add("element", type.element(), FieldRepetitionType.OPTIONAL);
      }
      case MAP -> {
        element
            .setNum_children(1)
            .setConverted_type(ConvertedType.MAP)
            .setLogicalType(LogicalType.MAP(new MapType()));
        elements.add(
            new SchemaElement("key_value")
                .setRepetition_type(FieldRepetitionType.REPEATED)
                .setNum_children(2));
        add("key", type.element().fields().get(0).type(), FieldRepetitionType.REQUIRED);
        add("value", type.element().fields().get(1).type(), FieldRepetitionType.OPTIONAL);
      }
      default -> describe(element, type);
    }
  }

  private static void describe(SchemaElement element, DataType type) {
    switch (type.id()) {
      case NULL -> element.setType(Type.INT32).setLogicalType(LogicalType.UNKNOWN(new NullType()));
      case BOOLEAN -> element.setType(Type.BOOLEAN);
      case INTEGER -> element.setType(Type.INT32);
      case BIGINT -> element.setType(Type.INT64);
      case TINYINT, SMALLINT, UTINYINT, USMALLINT, UINTEGER, UBIGINT ->
          element
              .setType(type.integerBits() == 64 ? Type.INT64 : Type.INT32)
              .setConverted_type(
                  ConvertedType.valueOf(
                      (type.isUnsigned() ? "UINT_" : "INT_") + type.integerBits()))
              .setLogicalType(
                  LogicalType.INTEGER(new IntType((byte) type.integerBits(), !type.isUnsigned())));
      case FLOAT16 ->
          element
              .setType(Type.FIXED_LEN_BYTE_ARRAY)
              .setType_length(2)
              .setLogicalType(LogicalType.FLOAT16(new Float16Type()));
      case FLOAT -> element.setType(Type.FLOAT);
      case DOUBLE -> element.setType(Type.DOUBLE);
      case DECIMAL -> {
        element
            .setConverted_type(ConvertedType.DECIMAL)
            .setPrecision(type.precision())
            .setScale(type.scale())
            .setLogicalType(LogicalType.DECIMAL(new DecimalType(type.scale(), type.precision())));
        if (type.layout() == Layout.WIDE) {
          element.setType(Type.FIXED_LEN_BYTE_ARRAY).setType_length(16);
        } else {
          element.setType(type.precision() <= MAX_INT32_DIGITS ? Type.INT32 : Type.INT64);
        }
      }
      case UUID ->
          element
              .setType(Type.FIXED_LEN_BYTE_ARRAY)
              .setType_length(UuidText.BYTES)
              .setLogicalType(LogicalType.UUID(new UUIDType()));
      case JSON ->
          element
              .setType(Type.BYTE_ARRAY)
              .setConverted_type(ConvertedType.JSON)
              .setLogicalType(LogicalType.JSON(new JsonType()));
      case VARCHAR ->
          element
              .setType(Type.BYTE_ARRAY)
              .setConverted_type(ConvertedType.UTF8)
              .setLogicalType(LogicalType.STRING(new StringType()));
      case BLOB -> element.setType(Type.BYTE_ARRAY);
      case DATE ->
          element
              .setType(Type.INT32)
              .setConverted_type(ConvertedType.DATE)
              .setLogicalType(LogicalType.DATE(new DateType()));
      case TIME ->
          element
              .setType(Type.INT64)
              .setLogicalType(
                  LogicalType.TIME(new TimeType(false, TimeUnit.NANOS(new NanoSeconds()))));
      case TIMESTAMP, TIMESTAMPTZ ->
          element
              .setType(Type.INT64)
              .setConverted_type(ConvertedType.TIMESTAMP_MICROS)
              .setLogicalType(
                  LogicalType.TIMESTAMP(
                      new TimestampType(type.isZoned(), TimeUnit.MICROS(new MicroSeconds()))));
      case TIMESTAMP_NS, TIMESTAMPTZ_NS ->
          element
              .setType(Type.INT64)
              .setLogicalType(
                  LogicalType.TIMESTAMP(
                      new TimestampType(type.isZoned(), TimeUnit.NANOS(new NanoSeconds()))));
      case INTERVAL ->
          element
              .setType(Type.FIXED_LEN_BYTE_ARRAY)
              .setType_length(12)
              .setConverted_type(ConvertedType.INTERVAL);
      case LIST, ARRAY, MAP, STRUCT -> throw new IllegalArgumentException(type + " is nested");
    }
  }
}
