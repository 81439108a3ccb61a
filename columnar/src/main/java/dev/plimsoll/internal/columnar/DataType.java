package dev.plimsoll.internal.columnar;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.kernels.LaneOrder;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A logical type.
 *
 * @param precision a DECIMAL's digits, or the last digits of a TIMESTAMP's microseconds that are
 *     always zero
 * @param scale a DECIMAL's digits after the point
 * @param length an ARRAY's number of elements
 * @param fields a STRUCT's members, or the one element of a LIST, ARRAY or MAP
 */
public record DataType(TypeId id, int precision, int scale, int length, List<Field> fields)
    implements Serializable {
  public static final int MAX_DECIMAL_DIGITS = 38;
  public static final int MAX_LONG_DIGITS = 18;

  public static final DataType NULL = of(TypeId.NULL);
  public static final DataType BOOLEAN = of(TypeId.BOOLEAN);
  public static final DataType TINYINT = of(TypeId.TINYINT);
  public static final DataType SMALLINT = of(TypeId.SMALLINT);
  public static final DataType INTEGER = of(TypeId.INTEGER);
  public static final DataType BIGINT = of(TypeId.BIGINT);
  public static final DataType UTINYINT = of(TypeId.UTINYINT);
  public static final DataType USMALLINT = of(TypeId.USMALLINT);
  public static final DataType UINTEGER = of(TypeId.UINTEGER);
  public static final DataType UBIGINT = of(TypeId.UBIGINT);
  public static final DataType FLOAT16 = of(TypeId.FLOAT16);
  public static final DataType FLOAT = of(TypeId.FLOAT);
  public static final DataType DOUBLE = of(TypeId.DOUBLE);
  public static final DataType VARCHAR = of(TypeId.VARCHAR);
  public static final DataType BLOB = of(TypeId.BLOB);
  public static final DataType UUID = of(TypeId.UUID);
  public static final DataType JSON = of(TypeId.JSON);
  public static final DataType DATE = of(TypeId.DATE);
  public static final DataType TIME = of(TypeId.TIME);
  public static final DataType TIMESTAMP = of(TypeId.TIMESTAMP);
  public static final DataType TIMESTAMP_S = new DataType(TypeId.TIMESTAMP, 6, 0, 0, List.of());
  public static final DataType TIMESTAMP_MS = new DataType(TypeId.TIMESTAMP, 3, 0, 0, List.of());
  public static final DataType TIMESTAMPTZ = of(TypeId.TIMESTAMPTZ);
  public static final DataType TIMESTAMP_NS = of(TypeId.TIMESTAMP_NS);
  public static final DataType TIMESTAMPTZ_NS = of(TypeId.TIMESTAMPTZ_NS);
  public static final DataType INTERVAL = of(TypeId.INTERVAL);

  /** Returns a type that has no parameters. */
  public static DataType of(TypeId id) {
    return new DataType(id, 0, 0, 0, List.of());
  }

  public static DataType decimal(int precision, int scale) {
    if (precision < 1 || precision > MAX_DECIMAL_DIGITS || scale < 0 || scale > precision) {
      throw new PlimsollException(
          ErrorCode.UNSUPPORTED,
          "The type DECIMAL(%d,%d) is not supported: the precision must be 1 to %d, and the scale 0 to the precision"
              .formatted(precision, scale, MAX_DECIMAL_DIGITS));
    }
    return new DataType(TypeId.DECIMAL, precision, scale, 0, List.of());
  }

  public static DataType list(DataType element) {
    return sequence(TypeId.LIST, element, 0);
  }

  public static DataType array(DataType element, int length) {
    return sequence(TypeId.ARRAY, element, length);
  }

  public static DataType map(DataType key, DataType value) {
    return sequence(
        TypeId.MAP, struct(List.of(new Field("key", key), new Field("value", value))), 0);
  }

  public static DataType struct(List<Field> fields) {
    return new DataType(TypeId.STRUCT, 0, 0, 0, List.copyOf(fields));
  }

  private static DataType sequence(TypeId id, DataType element, int length) {
    return new DataType(id, 0, 0, length, List.of(new Field("item", element)));
  }

  /** Returns the element type of a LIST or ARRAY, or the entry struct of a MAP. */
  public DataType element() {
    return fields.getFirst().type();
  }

  public Layout layout() {
    return switch (id) {
      case DECIMAL -> precision <= MAX_LONG_DIGITS ? Layout.FIXED_WIDTH : Layout.WIDE;
      case INTERVAL -> Layout.WIDE;
      case VARCHAR, BLOB, UUID, JSON -> Layout.BYTES;
      case LIST, ARRAY, MAP -> Layout.LIST;
      case STRUCT -> Layout.STRUCT;
      default -> Layout.FIXED_WIDTH;
    };
  }

  /** Returns the order of a type with the {@link Layout#FIXED_WIDTH} layout. */
  public LaneOrder order() {
    return isFloat()
        ? LaneOrder.FLOAT
        : id == TypeId.UBIGINT ? LaneOrder.UNSIGNED : LaneOrder.SIGNED;
  }

  public boolean isFloat() {
    return id == TypeId.DOUBLE || id == TypeId.FLOAT || id == TypeId.FLOAT16;
  }

  public boolean isInteger() {
    return integerBits() > 0;
  }

  public boolean isUnsigned() {
    return id == TypeId.UTINYINT
        || id == TypeId.USMALLINT
        || id == TypeId.UINTEGER
        || id == TypeId.UBIGINT;
  }

  /** Returns an integer type's width, or 0 for any other type. */
  public int integerBits() {
    return switch (id) {
      case TINYINT, UTINYINT -> 8;
      case SMALLINT, USMALLINT -> 16;
      case INTEGER, UINTEGER -> 32;
      case BIGINT, UBIGINT -> 64;
      default -> 0;
    };
  }

  public boolean isNumeric() {
    return isInteger() || isFloat() || id == TypeId.DECIMAL;
  }

  public boolean isText() {
    return id == TypeId.VARCHAR || isSpecialText();
  }

  /** Returns whether values are text of a form that a cast from VARCHAR checks. */
  public boolean isSpecialText() {
    return id == TypeId.UUID || id == TypeId.JSON;
  }

  public boolean isMoment() {
    return id == TypeId.DATE || isTimestamp();
  }

  public boolean isTimestamp() {
    return id == TypeId.TIMESTAMP || id == TypeId.TIMESTAMP_NS || isZoned();
  }

  public boolean isZoned() {
    return id == TypeId.TIMESTAMPTZ || id == TypeId.TIMESTAMPTZ_NS;
  }

  /** Returns the zoned type of a timestamp's precision, and any other type as it is. */
  public DataType withZone() {
    return id == TypeId.TIMESTAMP ? TIMESTAMPTZ : id == TypeId.TIMESTAMP_NS ? TIMESTAMPTZ_NS : this;
  }

  /** Returns the local type of a zoned timestamp's precision, and any other type as it is. */
  public DataType withoutZone() {
    return id == TypeId.TIMESTAMPTZ ? TIMESTAMP : id == TypeId.TIMESTAMPTZ_NS ? TIMESTAMP_NS : this;
  }

  /** Returns whether this is a zoned timestamp or has one nested in it. */
  public boolean holdsZoned() {
    return isZoned()
        || (isNested() && fields.stream().anyMatch(field -> field.type().holdsZoned()));
  }

  /**
   * Returns the units between a timestamp's values: more than 1 for TIMESTAMP_S and TIMESTAMP_MS.
   */
  public long tick() {
    return id != TypeId.TIMESTAMP || precision == 0 ? 1 : precision == 3 ? 1000 : 1_000_000;
  }

  /** Returns TIMESTAMP for its coarser forms, which compute as it, and any other type as it is. */
  public DataType withEveryTick() {
    return id == TypeId.TIMESTAMP ? TIMESTAMP : this;
  }

  /** Returns how many of a TIME's or timestamp's units make a second. */
  public long unitsPerSecond() {
    return id == TypeId.TIMESTAMP || id == TypeId.TIMESTAMPTZ ? 1_000_000L : 1_000_000_000L;
  }

  public boolean isNested() {
    return layout() == Layout.LIST || id == TypeId.STRUCT;
  }

  /** Returns whether equal values have equal bits, as floats and intervals need not. */
  public boolean hasOneSpelling() {
    return !isFloat() && !isNested() && id != TypeId.INTERVAL;
  }

  /** Returns whether this is a float type or has one nested in it. */
  public boolean holdsFloat() {
    return isFloat() || fields.stream().anyMatch(field -> field.type().holdsFloat());
  }

  /** Returns the type as SQL writes it. */
  @Override
  public String toString() {
    return switch (id) {
      case DECIMAL -> "DECIMAL(" + precision + "," + scale + ")";
      case TIMESTAMP ->
          precision == 0 ? "TIMESTAMP" : precision == 3 ? "TIMESTAMP_MS" : "TIMESTAMP_S";
      case TIMESTAMPTZ -> "TIMESTAMP WITH TIME ZONE";
      case LIST -> element() + "[]";
      case ARRAY -> element() + "[" + length + "]";
      case MAP ->
          "MAP(" + element().fields.get(0).type() + ", " + element().fields.get(1).type() + ")";
      case STRUCT ->
          fields.stream()
              .map(field -> Names.quoteIfNeeded(field.name()) + " " + field.type())
              .collect(Collectors.joining(", ", "STRUCT(", ")"));
      default -> id.name();
    };
  }
}
