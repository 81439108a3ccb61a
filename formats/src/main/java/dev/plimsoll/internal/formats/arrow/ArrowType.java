package dev.plimsoll.internal.formats.arrow;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.kernels.LaneFormat;
import java.util.ArrayList;
import java.util.List;

/**
 * How an Arrow field lies in its buffers, and the type that it is read as.
 *
 * @param format how values, offsets or dictionary codes are stored
 * @param parameter a number whose meaning depends on the {@link Kind}
 */
public record ArrowType(
    String name,
    DataType type,
    Kind kind,
    LaneFormat format,
    long parameter,
    List<ArrowType> children) {
  /** The key in a field's metadata that names its extension type. */
  static final String EXTENSION_KEY = "ARROW:extension:name";

  static final String UUID_EXTENSION = "arrow.uuid";

  /** The physical layouts. */
  public enum Kind {
    NULL(0),
    BOOLEAN(2),

    FIXED_WIDTH(2),
    /** A time or a timestamp, to be multiplied by the parameter. */
    SCALED(2),
    DATE_MILLIS(2),
    /** A decimal that takes as many bytes as the parameter says: 16 or 32. */
    LONG_DECIMAL(2),
    /** The parameter is the nanoseconds in one unit. */
    DURATION(2),
    MONTHS(2),
    DAYS_MILLIS(2),
    MONTHS_DAYS_NANOS(2),
    BYTES(3),
    /** The parameter is the length of each value. */
    FIXED_BYTES(2),
    /** Any number of data buffers follow the views. */
    BYTES_VIEW(2),
    LIST(2),
    LIST_VIEW(3),
    FIXED_LIST(1),
    STRUCT(1),
    /** The parameter is the dictionary's id, and the one child is the type of its values. */
    DICTIONARY(2),
    RUN_END(0),

    /**
     * A decimal that no type holds. As with the unions, only reading its values fails. The
     * parameter is its bits.
     */
    OTHER_DECIMAL(2),
    SPARSE_UNION(1),
    DENSE_UNION(2);

    private final int buffers;

    Kind(int buffers) {
      this.buffers = buffers;
    }

    /** Returns the number of buffers, counting the validity bitmap. */
    public int buffers() {
      return buffers;
    }
  }

  boolean isUnion() {
    return kind == Kind.SPARSE_UNION || kind == Kind.DENSE_UNION;
  }

  /** Returns the types of the arrays that lie below this one in a record batch. */
  public List<ArrowType> storedChildren() {
    return kind == Kind.DICTIONARY ? List.of() : children;
  }

  /** Returns the bytes that each row takes in the second buffer. */
  long rowBytes() {
    return switch (kind) {
      case LONG_DECIMAL, FIXED_BYTES -> parameter;
      case MONTHS_DAYS_NANOS, BYTES_VIEW -> 16;
      default -> format.bytes();
    };
  }

  /** Returns how a type is written. */
  public static ArrowType of(String name, DataType type) {
    List<ArrowType> children = new ArrayList<>();
    for (Field field : type.fields()) {
      children.add(of(type.id() == TypeId.MAP ? "entries" : field.name(), field.type()));
    }
    Kind kind =
        switch (type.id()) {
          case NULL -> Kind.NULL;
          case BOOLEAN -> Kind.BOOLEAN;
          case DECIMAL -> Kind.LONG_DECIMAL;
          case INTERVAL -> Kind.MONTHS_DAYS_NANOS;
          case VARCHAR, BLOB, JSON -> Kind.BYTES;
          case UUID -> Kind.FIXED_BYTES;
          case LIST, MAP -> Kind.LIST;
          case ARRAY -> Kind.FIXED_LIST;
          case STRUCT -> Kind.STRUCT;
          default -> Kind.FIXED_WIDTH;
        };
    LaneFormat format =
        switch (type.id()) {
          case TINYINT -> LaneFormat.INT8;
          case SMALLINT -> LaneFormat.INT16;
          case INTEGER, DATE, VARCHAR, BLOB, JSON, LIST, MAP -> LaneFormat.INT32;
          case UTINYINT -> LaneFormat.UINT8;
          case USMALLINT -> LaneFormat.UINT16;
          case UINTEGER -> LaneFormat.UINT32;
          case UBIGINT -> LaneFormat.UINT64;
          case FLOAT16 -> LaneFormat.FLOAT16;
          case FLOAT -> LaneFormat.FLOAT32;
          case DOUBLE -> LaneFormat.FLOAT64;
          default -> LaneFormat.INT64;
        };
    return new ArrowType(
        name,
        type,
        kind,
        format,
        kind == Kind.LONG_DECIMAL || kind == Kind.FIXED_BYTES ? 16 : 0,
        children);
  }

  /** Returns this type, dictionary-encoded. */
  ArrowType encoded(long dictionaryId, LaneFormat codes) {
    return new ArrowType(name, type, Kind.DICTIONARY, codes, dictionaryId, List.of(this));
  }
}
