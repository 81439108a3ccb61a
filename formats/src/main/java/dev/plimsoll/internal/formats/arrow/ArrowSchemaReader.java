package dev.plimsoll.internal.formats.arrow;

import com.google.flatbuffers.Table;
import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.columnar.Layout;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.formats.arrow.ArrowType.Kind;
import dev.plimsoll.internal.text.UuidText;
import dev.plimsoll.kernels.LaneFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.arrow.flatbuf.Date;
import org.apache.arrow.flatbuf.DateUnit;
import org.apache.arrow.flatbuf.Decimal;
import org.apache.arrow.flatbuf.DictionaryEncoding;
import org.apache.arrow.flatbuf.Duration;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.FixedSizeBinary;
import org.apache.arrow.flatbuf.FixedSizeList;
import org.apache.arrow.flatbuf.FloatingPoint;
import org.apache.arrow.flatbuf.Int;
import org.apache.arrow.flatbuf.Interval;
import org.apache.arrow.flatbuf.IntervalUnit;
import org.apache.arrow.flatbuf.Precision;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.flatbuf.Time;
import org.apache.arrow.flatbuf.TimeUnit;
import org.apache.arrow.flatbuf.Timestamp;
import org.apache.arrow.flatbuf.Type;
import org.apache.arrow.flatbuf.Union;
import org.apache.arrow.flatbuf.UnionMode;
import org.jspecify.annotations.Nullable;

/** Turns an Arrow schema into types, and refuses by name one from a later version of the format. */
public final class ArrowSchemaReader {
  private static final int MAX_DEPTH = 128;
  private static final long[] NANOS_PER_UNIT = {1_000_000_000, 1_000_000, 1_000, 1};

  /** Fields can share their bytes, so a small schema could otherwise describe an endless tree. */
  private int fieldsLeft;

  private ArrowSchemaReader(int fieldsLeft) {
    this.fieldsLeft = fieldsLeft;
  }

  public static List<ArrowType> read(Schema schema) {
    if (schema.endianness() != Endianness.Little) {
      throw new ArrowException(ErrorCode.UNSUPPORTED, "big-endian Arrow data is not supported");
    }
    ArrowSchemaReader reader = new ArrowSchemaReader(schema.getByteBuffer().capacity());
    List<ArrowType> columns = new ArrayList<>();
    for (int i = 0; i < schema.fieldsLength(); i++) {
      columns.add(reader.field(schema.fields(i), 0));
    }
    return columns;
  }

  /** Returns the types of the columns, with null for each that {@link #read} does not support. */
  public static List<@Nullable ArrowType> readKnown(Schema schema) {
    ArrowSchemaReader reader = new ArrowSchemaReader(schema.getByteBuffer().capacity());
    List<@Nullable ArrowType> columns = new ArrayList<>();
    for (int i = 0; i < schema.fieldsLength(); i++) {
      try {
        columns.add(reader.field(schema.fields(i), 0));
      } catch (ArrowException problem) {
        if (problem.isDamage()) {
          throw problem;
        }
        columns.add(null);
      }
    }
    return columns;
  }

  private ArrowType field(org.apache.arrow.flatbuf.Field field, int depth) {
    ArrowException.require(fieldsLeft-- > 0, "the fields form a loop");
    if (depth > MAX_DEPTH) {
      throw new ArrowException(
          ErrorCode.LIMIT_EXCEEDED, "types are nested more than " + MAX_DEPTH + " deep");
    }
    List<ArrowType> children = new ArrayList<>();
    for (int i = 0; i < field.childrenLength(); i++) {
      children.add(field(field.children(i), depth + 1));
    }
    ArrowType values =
        new Described(field, Objects.requireNonNullElse(field.name(), ""), children).type();
    DictionaryEncoding dictionary = field.dictionary();
    if (dictionary == null) {
      return values;
    }
    Int codes = dictionary.indexType();
    return values.encoded(
        dictionary.id(), codes == null ? LaneFormat.INT32 : integer("", codes).format());
  }

  private static ArrowType integer(String name, Int integer) {
    boolean signed = integer.isSigned();
    return ArrowType.of(
        name,
        switch (integer.bitWidth()) {
          case 8 -> signed ? DataType.TINYINT : DataType.UTINYINT;
          case 16 -> signed ? DataType.SMALLINT : DataType.USMALLINT;
          case 32 -> signed ? DataType.INTEGER : DataType.UINTEGER;
          case 64 -> signed ? DataType.BIGINT : DataType.UBIGINT;
          default ->
              throw new ArrowException(ErrorCode.FILE_DAMAGED, "an integer has an unknown width");
        });
  }

  private record Described(
      org.apache.arrow.flatbuf.Field field, String name, List<ArrowType> children) {
    ArrowType type() {
      byte id = field.typeType();
      return switch (id) {
        case Type.Null -> plain(DataType.NULL);
        case Type.Bool -> plain(DataType.BOOLEAN);
        case Type.Int -> integer(name, details(new Int()));
        case Type.FloatingPoint ->
            plain(
                switch (details(new FloatingPoint()).precision()) {
                  case Precision.HALF -> DataType.FLOAT16;
                  case Precision.SINGLE -> DataType.FLOAT;
                  case Precision.DOUBLE -> DataType.DOUBLE;
                  default -> throw unsupported("FloatingPoint of an unknown precision");
                });
        case Type.Decimal -> decimal(details(new Decimal()));
        case Type.Date ->
            details(new Date()).unit() == DateUnit.DAY
                ? plain(DataType.DATE)
                : flat(DataType.DATE, Kind.DATE_MILLIS, LaneFormat.INT64, 0);
        case Type.Time -> {
          Time time = details(new Time());
          ArrowException.require(
              time.bitWidth() == (time.unit() <= TimeUnit.MILLISECOND ? 32 : 64),
              "a time's width does not suit its unit");
          yield scaled(
              DataType.TIME,
              time.bitWidth() == 32 ? LaneFormat.INT32 : LaneFormat.INT64,
              NANOS_PER_UNIT[time.unit()]);
        }
        case Type.Timestamp -> timestamp(details(new Timestamp()));
        case Type.Duration ->
            flat(
                DataType.INTERVAL,
                Kind.DURATION,
                LaneFormat.INT64,
                NANOS_PER_UNIT[details(new Duration()).unit()]);
        case Type.Interval ->
            switch (details(new Interval()).unit()) {
              case IntervalUnit.YEAR_MONTH ->
                  flat(DataType.INTERVAL, Kind.MONTHS, LaneFormat.INT32, 0);
              case IntervalUnit.DAY_TIME ->
                  flat(DataType.INTERVAL, Kind.DAYS_MILLIS, LaneFormat.INT64, 0);
              case IntervalUnit.MONTH_DAY_NANO -> plain(DataType.INTERVAL);
              default -> throw unsupported("Interval of an unknown unit");
            };
        case Type.Utf8 -> plain(DataType.VARCHAR);
        case Type.Binary -> plain(DataType.BLOB);
        case Type.LargeUtf8 -> flat(DataType.VARCHAR, Kind.BYTES, LaneFormat.INT64, 0);
        case Type.LargeBinary -> flat(DataType.BLOB, Kind.BYTES, LaneFormat.INT64, 0);
        case Type.Utf8View -> flat(DataType.VARCHAR, Kind.BYTES_VIEW, LaneFormat.INT32, 0);
        case Type.BinaryView -> flat(DataType.BLOB, Kind.BYTES_VIEW, LaneFormat.INT32, 0);
        case Type.FixedSizeBinary -> {
          int width = size(details(new FixedSizeBinary()).byteWidth());
          boolean isUuid = width == UuidText.BYTES && isExtension(ArrowType.UUID_EXTENSION);
          yield flat(
              isUuid ? DataType.UUID : DataType.BLOB, Kind.FIXED_BYTES, LaneFormat.INT8, width);
        }
        case Type.List -> nested(DataType.list(element()), Kind.LIST, LaneFormat.INT32);
        case Type.LargeList -> nested(DataType.list(element()), Kind.LIST, LaneFormat.INT64);
        case Type.ListView -> nested(DataType.list(element()), Kind.LIST_VIEW, LaneFormat.INT32);
        case Type.LargeListView ->
            nested(DataType.list(element()), Kind.LIST_VIEW, LaneFormat.INT64);
        case Type.FixedSizeList ->
            nested(
                DataType.array(element(), size(details(new FixedSizeList()).listSize())),
                Kind.FIXED_LIST,
                LaneFormat.INT32);
        case Type.Struct_ ->
            nested(
                DataType.struct(
                    children.stream().map(child -> new Field(child.name(), child.type())).toList()),
                Kind.STRUCT,
                LaneFormat.INT32);
        case Type.Map -> map();
        case Type.Union ->
            nested(
                DataType.BLOB,
                details(new Union()).mode() == UnionMode.Sparse
                    ? Kind.SPARSE_UNION
                    : Kind.DENSE_UNION,
                LaneFormat.INT8);
        case Type.RunEndEncoded -> {
          ArrowException.require(
              children.size() == 2
                  && children.getFirst().kind() == Kind.FIXED_WIDTH
                  && children.getFirst().type().isInteger(),
              "run ends are not integers");
          yield nested(children.getLast().type(), Kind.RUN_END, children.getFirst().format());
        }
        default ->
            throw unsupported(id > 0 && id < Type.names.length ? Type.name(id) : "number " + id);
      };
    }

    private boolean isExtension(String extension) {
      return IntStream.range(0, field.customMetadataLength())
          .mapToObj(field::customMetadata)
          .anyMatch(
              entry ->
                  ArrowType.EXTENSION_KEY.equals(entry.key()) && extension.equals(entry.value()));
    }

    private ArrowType map() {
      List<Field> members = element().fields();
      ArrowType entries = children.getFirst();
      ArrowException.require(
          entries.kind() == Kind.STRUCT && members.size() == 2, "a map's entries are not pairs");
      DataType type = DataType.map(members.get(0).type(), members.get(1).type());
      ArrowType renamed =
          new ArrowType(
              entries.name(), type.element(), Kind.STRUCT, entries.format(), 0, entries.children());
      return new ArrowType(name, type, Kind.LIST, LaneFormat.INT32, 0, List.of(renamed));
    }

    private ArrowType decimal(Decimal decimal) {
      int bits = decimal.bitWidth();
      int digits = decimal.precision();
      int scale = decimal.scale();
      if (digits < 1 || digits > DataType.MAX_DECIMAL_DIGITS || scale < 0 || scale > digits) {
        return flat(DataType.BLOB, Kind.OTHER_DECIMAL, LaneFormat.INT8, bits);
      }
      DataType type = DataType.decimal(digits, scale);
      if (bits == 128 || bits == 256) {
        return flat(type, Kind.LONG_DECIMAL, LaneFormat.INT64, bits / 8);
      }
      ArrowException.require(
          (bits == 32 || bits == 64) && type.layout() == Layout.FIXED_WIDTH,
          "a decimal's width does not suit its digits");
      return flat(type, Kind.FIXED_WIDTH, bits == 32 ? LaneFormat.INT32 : LaneFormat.INT64, 0);
    }

    private ArrowType timestamp(Timestamp timestamp) {
      boolean zoned = !Objects.requireNonNullElse(timestamp.timezone(), "").isEmpty();
      return timestamp.unit() == TimeUnit.NANOSECOND
          ? plain(zoned ? DataType.TIMESTAMPTZ_NS : DataType.TIMESTAMP_NS)
          : scaled(
              zoned ? DataType.TIMESTAMPTZ : DataType.TIMESTAMP,
              LaneFormat.INT64,
              NANOS_PER_UNIT[timestamp.unit()] / 1000);
    }

    private ArrowType scaled(DataType type, LaneFormat format, long factor) {
      return flat(type, factor == 1 ? Kind.FIXED_WIDTH : Kind.SCALED, format, factor);
    }

    private ArrowType plain(DataType type) {
      return ArrowType.of(name, type);
    }

    private ArrowType flat(DataType type, Kind kind, LaneFormat format, long parameter) {
      return new ArrowType(name, type, kind, format, parameter, List.of());
    }

    private ArrowType nested(DataType type, Kind kind, LaneFormat offsets) {
      return new ArrowType(name, type, kind, offsets, 0, children);
    }

    private DataType element() {
      ArrowException.require(children.size() == 1, "a list does not have one element type");
      return children.getFirst().type();
    }

    private static int size(int size) {
      ArrowException.require(size >= 0, "a fixed size is negative");
      return size;
    }

    private <T extends Table> T details(T table) {
      ArrowException.require(field.type(table) != null, "a field has no type");
      return table;
    }

    private ArrowException unsupported(String type) {
      return new ArrowException(
          ErrorCode.UNSUPPORTED,
          "the field "
              + Names.quote(name)
              + " has the Arrow type "
              + type
              + ", which is not supported");
    }
  }
}
