package dev.plimsoll.internal.formats.parquet.metadata;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Layout;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.kernels.LaneFormat;
import java.util.UUID;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.Type;

/** Finds our type for a primitive element of a Parquet schema. */
@SuppressWarnings("NullAway") // Thrift marks even the fields that it requires as nullable.
final class LeafTypes {
  private final SchemaElement element;
  private final Type physical;
  private final int width;

  private LeafTypes(SchemaElement element) {
    this.element = element;
    this.physical = element.getType();
    this.width =
        switch (physical) {
          case BOOLEAN, BYTE_ARRAY -> 0;
          case INT32, FLOAT -> 4;
          case INT64, DOUBLE -> 8;
          case INT96 -> 12;
          case FIXED_LEN_BYTE_ARRAY -> element.getType_length();
        };
    if (physical == Type.FIXED_LEN_BYTE_ARRAY && width <= 0) {
      throw new ParquetException(
          "the column " + Names.quote(element.getName()) + " has a length of " + width);
    }
  }

  static LeafType of(SchemaElement element) {
    LeafTypes types = new LeafTypes(element);
    // The format says to ignore an annotation from a later version, which Thrift leaves unset.
    if (element.isSetLogicalType() && element.getLogicalType().isSet()) {
      return types.logical(element.getLogicalType());
    }
    return element.isSetConverted_type()
        ? types.converted(element.getConverted_type())
        : element.isSetLogicalType() ? types.bare().unordered() : types.bare();
  }

  private LeafType bare() {
    return switch (physical) {
      case BOOLEAN -> bytes(DataType.BOOLEAN);
      case INT32 -> integer(32, true);
      case INT64 -> integer(64, true);
      case INT96 -> bytes(DataType.TIMESTAMP_NS).unordered();
      case FLOAT -> number(LaneFormat.FLOAT32, DataType.FLOAT, 1);
      case DOUBLE -> number(LaneFormat.FLOAT64, DataType.DOUBLE, 1);
      case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> bytes(DataType.BLOB);
    };
  }

  private LeafType logical(LogicalType logical) {
    String name = logical.getSetField().getFieldName();
    return switch (logical.getSetField()) {
      case STRING, ENUM, JSON -> converted(ConvertedType.UTF8);
      case BSON -> converted(ConvertedType.BSON);
      case DATE -> converted(ConvertedType.DATE);
      case DECIMAL -> decimal(logical.getDECIMAL().getPrecision(), logical.getDECIMAL().getScale());
      case INTEGER ->
          integer(logical.getINTEGER().getBitWidth(), logical.getINTEGER().isIsSigned());
      case TIME -> time(perSecond(logical.getTIME().getUnit()));
      case TIMESTAMP ->
          timestamp(
              perSecond(logical.getTIMESTAMP().getUnit()),
              logical.getTIMESTAMP().isIsAdjustedToUTC());
      case UNKNOWN -> bare().withType(DataType.NULL, 1);
      case UUID -> isFixed(16) ? bytes(DataType.UUID) : misplaced(name);
      case FLOAT16 ->
          isFixed(2) ? number(LaneFormat.FLOAT16, DataType.FLOAT16, 1) : misplaced(name);
      default -> refused(name);
    };
  }

  private LeafType converted(ConvertedType converted) {
    return switch (converted) {
      case UTF8, ENUM, JSON ->
          physical == Type.BYTE_ARRAY ? bytes(DataType.VARCHAR) : misplaced("STRING");
      case BSON -> bare();
      case DECIMAL -> decimal(element.getPrecision(), element.getScale());
      case DATE -> physical == Type.INT32 ? counted(DataType.DATE, 1) : misplaced("DATE");
      case TIME_MILLIS -> time(1000);
      case TIME_MICROS -> time(1_000_000);
      case TIMESTAMP_MILLIS -> timestamp(1000, true);
      case TIMESTAMP_MICROS -> timestamp(1_000_000, true);
      case INT_8, UINT_8 -> integer(8, converted == ConvertedType.INT_8);
      case INT_16, UINT_16 -> integer(16, converted == ConvertedType.INT_16);
      case INT_32, UINT_32 -> integer(32, converted == ConvertedType.INT_32);
      case INT_64, UINT_64 -> integer(64, converted == ConvertedType.INT_64);
      case INTERVAL -> isFixed(12) ? bytes(DataType.INTERVAL).unordered() : misplaced("INTERVAL");
      case MAP, MAP_KEY_VALUE, LIST -> misplaced(converted.name());
    };
  }

  private LeafType integer(int bits, boolean signed) {
    DataType type =
        switch (bits) {
          case 8 -> signed ? DataType.TINYINT : DataType.UTINYINT;
          case 16 -> signed ? DataType.SMALLINT : DataType.USMALLINT;
          case 32 -> signed ? DataType.INTEGER : DataType.UINTEGER;
          default -> signed ? DataType.BIGINT : DataType.UBIGINT;
        };
    if (type.integerBits() != bits || physical != (bits == 64 ? Type.INT64 : Type.INT32)) {
      return misplaced("INT(" + bits + ")");
    }
    return signed
        ? counted(type, 1)
        : number(bits == 64 ? LaneFormat.UINT64 : LaneFormat.UINT32, type, 1);
  }

  private LeafType decimal(int precision, int scale) {
    String name = "DECIMAL(" + precision + "," + scale + ")";
    if (precision < 1
        || precision > DataType.MAX_DECIMAL_DIGITS
        || scale < 0
        || scale > precision) {
      return refused(name);
    }
    DataType type = DataType.decimal(precision, scale);
    return switch (physical) {
      case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> bytes(type);
      case INT32, INT64 -> type.layout() == Layout.FIXED_WIDTH ? counted(type, 1) : misplaced(name);
      default -> misplaced(name);
    };
  }

  /** Returns 0 for a unit from a later version of the format. */
  private static long perSecond(TimeUnit unit) {
    return unit.isSetMILLIS()
        ? 1000
        : unit.isSetMICROS() ? 1_000_000 : unit.isSetNANOS() ? 1_000_000_000 : 0;
  }

  private LeafType time(long perSecond) {
    return perSecond > 0 && physical == (perSecond == 1000 ? Type.INT32 : Type.INT64)
        ? counted(DataType.TIME, DataType.TIME.unitsPerSecond() / perSecond)
        : misplaced("TIME");
  }

  private LeafType timestamp(long perSecond, boolean zoned) {
    DataType micros = zoned ? DataType.TIMESTAMPTZ : DataType.TIMESTAMP;
    DataType nanos = zoned ? DataType.TIMESTAMPTZ_NS : DataType.TIMESTAMP_NS;
    DataType type = perSecond > micros.unitsPerSecond() ? nanos : micros;
    return perSecond > 0 && physical == Type.INT64
        ? counted(type, type.unitsPerSecond() / perSecond)
        : misplaced("TIMESTAMP");
  }

  private boolean isFixed(int length) {
    return physical == Type.FIXED_LEN_BYTE_ARRAY && width == length;
  }

  private LeafType counted(DataType type, long factor) {
    return number(physical == Type.INT32 ? LaneFormat.INT32 : LaneFormat.INT64, type, factor);
  }

  private LeafType number(LaneFormat format, DataType type, long factor) {
    return new LeafType(physical, width, format, type, factor, null, null, true);
  }

  private LeafType bytes(DataType type) {
    return new LeafType(physical, width, null, type, 1, null, null, true);
  }

  private LeafType misplaced(String name) {
    return refused(name + " stored as " + physical);
  }

  private LeafType refused(String name) {
    return LeafType.refused(physical, width, name);
  }
}
