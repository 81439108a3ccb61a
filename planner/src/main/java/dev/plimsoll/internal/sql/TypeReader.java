package dev.plimsoll.internal.sql;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.columnar.Layout;
import dev.plimsoll.internal.columnar.Names;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.sql.grammar.DialectParser;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/** Reads the names of types. */
final class TypeReader {
  private static final DataType DEFAULT_DECIMAL = DataType.decimal(18, 3);
  private static final int FLOAT_MANTISSA_BITS = 24;
  private static final int MILLISECOND_DIGITS = 3;
  private static final int MICROSECOND_DIGITS = 6;
  private static final int NANOSECOND_DIGITS = 9;
  private static final int MAX_NUMBER_DIGITS = 9;
  private static final Map<String, DataType> TYPES = types();

  private final ReaderContext reading;

  TypeReader(ReaderContext reading) {
    this.reading = reading;
  }

  private static Map<String, DataType> types() {
    Map<String, DataType> types = new LinkedHashMap<>();
    add(types, DataType.BOOLEAN, "BOOLEAN", "BOOL", "LOGICAL");
    add(types, DataType.TINYINT, "TINYINT", "INT1");
    add(types, DataType.SMALLINT, "SMALLINT", "INT2", "INT16", "SHORT");
    add(types, DataType.INTEGER, "INTEGER", "INT", "INT4", "INT32", "SIGNED");
    add(types, DataType.BIGINT, "BIGINT", "INT8", "INT64", "LONG");
    add(types, DataType.UTINYINT, "UTINYINT", "UINT8");
    add(types, DataType.USMALLINT, "USMALLINT", "UINT16");
    add(types, DataType.UINTEGER, "UINTEGER", "UINT32");
    add(types, DataType.UBIGINT, "UBIGINT", "UINT64");
    add(types, DataType.decimal(DataType.MAX_DECIMAL_DIGITS, 0), "HUGEINT");
    add(types, DataType.FLOAT16, "FLOAT16", "HALF", "FLOAT2");
    add(types, DataType.FLOAT, "FLOAT", "REAL", "FLOAT4", "FLOAT32");
    add(types, DataType.DOUBLE, "DOUBLE", "FLOAT8", "FLOAT64");
    add(types, DEFAULT_DECIMAL, "DECIMAL", "NUMERIC", "DEC");
    add(
        types,
        DataType.VARCHAR,
        "VARCHAR",
        "TEXT",
        "STRING",
        "CHAR",
        "CHARACTER",
        "BPCHAR",
        "NVARCHAR");
    add(types, DataType.BLOB, "BLOB", "BYTEA", "BINARY", "VARBINARY");
    add(types, DataType.UUID, "UUID");
    add(types, DataType.JSON, "JSON");
    add(types, DataType.DATE, "DATE");
    add(types, DataType.TIME, "TIME", "TIME_NS");
    add(types, DataType.TIMESTAMP, "TIMESTAMP", "DATETIME", "TIMESTAMP_US");
    add(types, DataType.TIMESTAMP_S, "TIMESTAMP_S");
    add(types, DataType.TIMESTAMP_MS, "TIMESTAMP_MS");
    add(types, DataType.TIMESTAMPTZ, "TIMESTAMPTZ");
    add(types, DataType.TIMESTAMP_NS, "TIMESTAMP_NS");
    add(types, DataType.TIMESTAMPTZ_NS, "TIMESTAMPTZ_NS");
    add(types, DataType.INTERVAL, "INTERVAL");
    return types;
  }

  private static void add(Map<String, DataType> types, DataType type, String... names) {
    for (String name : names) {
      types.put(name, type);
    }
  }

  DataType type(DialectParser.TypeContext node) {
    try {
      return type(node, 0);
    } catch (PlimsollException e) {
      throw e.at(reading.position(node));
    }
  }

  private DataType type(DialectParser.TypeContext node, int outerDepth) {
    int depth = outerDepth + node.dimension().size();
    if (depth > SqlLimits.MAX_TYPE_DEPTH) {
      throw SqlLimits.exceeded(
          "levels in a type", SqlLimits.MAX_TYPE_DEPTH, reading.position(node));
    }
    Identifier name = reading.identifier(node.name());
    List<DialectParser.TypeArgumentContext> arguments = node.typeArgument();
    DataType type =
        switch (name.folded()) {
          case "struct", "row" -> struct(node, depth + 1);
          case "map" -> {
            require(
                arguments.size() == 2
                    && arguments.stream()
                        .allMatch(part -> part.type() != null && part.label() == null),
                "MAP takes a key type and a value type");
            yield DataType.map(
                type(arguments.get(0).type(), depth + 1), type(arguments.get(1).type(), depth + 1));
          }
          default ->
              zoned(
                  sized(
                      named(name),
                      name,
                      ReaderContext.each(arguments, part -> number(part.NUMBER()))),
                  node.zone());
        };
    require(node.PRECISION() == null || type.id() == TypeId.DOUBLE, "Only DOUBLE takes PRECISION");
    require(node.VARYING() == null || type.layout() == Layout.BYTES, "Only a string takes VARYING");
    require(
        node.zone() == null || type.isTimestamp() || type.id() == TypeId.TIME,
        "Only a timestamp can have a time zone");
    for (DialectParser.DimensionContext dimension : node.dimension()) {
      int length = dimension.NUMBER() == null ? -1 : number(dimension.NUMBER());
      require(length != 0, "An array holds at least one element");
      type = length < 0 ? DataType.list(type) : DataType.array(type, length);
      if (arrayValues(type) > SqlLimits.MAX_ARRAY_VALUES) {
        throw SqlLimits.exceeded(
            "values in an array", SqlLimits.MAX_ARRAY_VALUES, reading.position(node));
      }
    }
    return type;
  }

  private static long arrayValues(DataType type) {
    return switch (type.id()) {
      case ARRAY -> type.length() * arrayValues(type.element());
      case STRUCT ->
          Math.min(
              Integer.MAX_VALUE,
              type.fields().stream().mapToLong(field -> arrayValues(field.type())).sum());
      default -> 1;
    };
  }

  /** Reads the type of a literal such as {@code DATE '2024-01-01'}. */
  DataType type(DialectParser.TypedTextContext node) {
    try {
      return zoned(named(reading.identifier(node.name())), node.zone());
    } catch (PlimsollException e) {
      throw e.at(reading.position(node));
    }
  }

  private static DataType named(Identifier name) {
    DataType type = TYPES.get(name.text().toUpperCase(Locale.ROOT));
    if (type == null) {
      PlimsollException missing = MissingFeatures.named(name);
      throw missing != null
          ? missing
          : new PlimsollException(
                  ErrorCode.UNKNOWN_NAME,
                  "There is no type " + name + Names.suggestion(name.text(), TYPES.keySet()))
              .at(name.position());
    }
    return type;
  }

  private static DataType sized(DataType type, Identifier name, List<Integer> sizes) {
    if (sizes.isEmpty()) {
      return type;
    }
    int size = sizes.getFirst();
    if (type.equals(DEFAULT_DECIMAL) && sizes.size() <= 2) {
      return DataType.decimal(size, sizes.size() == 2 ? sizes.getLast() : 0);
    }
    boolean takesSize =
        type.id() == TypeId.VARCHAR
            || type.id() == TypeId.FLOAT
            || type.id() == TypeId.TIME
            || type.isTimestamp();
    require(takesSize && sizes.size() == 1, "The type " + name + " does not take these sizes");
    if (type.id() == TypeId.FLOAT) {
      return size > FLOAT_MANTISSA_BITS ? DataType.DOUBLE : type;
    }
    if (type.id() == TypeId.TIMESTAMP && size <= MILLISECOND_DIGITS) {
      return size == 0 ? DataType.TIMESTAMP_S : DataType.TIMESTAMP_MS;
    }
    if (type.id() != TypeId.VARCHAR && (size <= MILLISECOND_DIGITS || size > NANOSECOND_DIGITS)) {
      throw new PlimsollException(
          ErrorCode.UNSUPPORTED,
          "No type keeps "
              + size
              + " digits of a second. Leave out the size, and use date_trunc to drop digits");
    }
    if (type.isTimestamp() && size > MICROSECOND_DIGITS) {
      return type.isZoned() ? DataType.TIMESTAMPTZ_NS : DataType.TIMESTAMP_NS;
    }
    return type;
  }

  private static DataType zoned(DataType type, DialectParser.@Nullable ZoneContext zone) {
    if (zone == null || zone.WITH() == null) {
      return type;
    }
    if (type.id() == TypeId.TIME) {
      throw new PlimsollException(
          ErrorCode.UNSUPPORTED, "TIME WITH TIME ZONE is not supported; use TIMESTAMPTZ or TIME");
    }
    require(type.isTimestamp(), "Only a timestamp can have a time zone");
    if (type.tick() > 1) {
      throw new PlimsollException(
          ErrorCode.UNSUPPORTED,
          "No zoned type keeps so few digits of a second. Leave out the size, and use date_trunc to drop digits");
    }
    return type.unitsPerSecond() == DataType.TIMESTAMP.unitsPerSecond()
        ? DataType.TIMESTAMPTZ
        : DataType.TIMESTAMPTZ_NS;
  }

  private DataType struct(DialectParser.TypeContext node, int depth) {
    List<Field> fields = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    for (DialectParser.TypeArgumentContext argument : node.typeArgument()) {
      require(argument.label() != null, "Each field of a STRUCT needs a name and a type");
      Identifier name = reading.identifier(argument.label());
      require(seen.add(name.folded()), "The STRUCT has two fields named " + name);
      fields.add(new Field(name.text(), type(argument.type(), depth)));
    }
    require(!fields.isEmpty(), "A STRUCT needs at least one field");
    return DataType.struct(fields);
  }

  private static int number(@Nullable TerminalNode node) {
    String text = node == null ? "" : node.getText();
    require(
        !text.isEmpty()
            && text.length() <= MAX_NUMBER_DIGITS
            && text.chars().allMatch(Character::isDigit),
        "A type's size must be a whole number of at most nine digits");
    return Integer.parseInt(text);
  }

  private static void require(boolean condition, String message) {
    if (!condition) {
      throw new PlimsollException(ErrorCode.SYNTAX, message);
    }
  }
}
