package dev.plimsoll.internal.formats.parquet;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.formats.parquet.metadata.ArrowMetadata;
import dev.plimsoll.internal.formats.parquet.metadata.LeafType;
import dev.plimsoll.internal.formats.parquet.metadata.ParquetException;
import dev.plimsoll.internal.formats.parquet.metadata.ParquetFile;
import dev.plimsoll.internal.formats.parquet.metadata.ParquetSchema;
import dev.plimsoll.internal.formats.parquet.metadata.SchemaNode;
import dev.plimsoll.internal.formats.parquet.metadata.SparkMetadata;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.Type;

/** Refines the types of a Parquet schema by what its writer recorded in the footer's metadata. */
public final class TypeHints {
  /** Our key for fixed-size lists: {@code leaf:repetition:length} for each, with commas between. */
  public static final String ARRAYS_KEY = "plimsoll.arrays";

  private final ParquetFile file;
  private final boolean int96AsSpark;
  private final ArrowMetadata arrow;
  private final SparkMetadata spark;
  private final Map<String, Integer> lengths = new HashMap<>();

  private TypeHints(ParquetFile file, boolean int96AsSpark) {
    this.file = file;
    this.int96AsSpark = int96AsSpark;
    this.arrow = new ArrowMetadata(file);
    this.spark = new SparkMetadata(file);
  }

  static ParquetFile apply(ParquetFile file, boolean int96AsSpark) {
    TypeHints hints = new TypeHints(file, int96AsSpark);
    hints.readLengths();
    List<SchemaNode> columns = file.schema().columns().stream().map(hints::refine).toList();
    return columns.equals(file.schema().columns())
        ? file
        : new ParquetFile(file.input(), file.footer(), file.schema().with(columns));
  }

  /** Names a list within its file. */
  public static String place(SchemaNode.Sequence list) {
    return list.leaves().getFirst().index() + ":" + list.repetition();
  }

  private void readLengths() {
    String own = file.metadata(ARRAYS_KEY);

    try {
      if (own != null) {
        for (String entry : own.split(",", -1)) {
          int cut = entry.lastIndexOf(':');
          lengths.put(entry.substring(0, cut), Integer.parseInt(entry.substring(cut + 1)));
        }
      }
    } catch (IllegalArgumentException | IndexOutOfBoundsException _) {
      throw new ParquetException("the footer's record of fixed-size lists cannot be decoded");
    }
  }

  private SchemaNode refine(SchemaNode node) {
    return switch (node) {
      case SchemaNode.Leaf leaf ->
          new SchemaNode.Leaf(
              leaf.index(),
              leaf.path(),
              spark.refine(
                  leaf,
                  leaf.stored().physical() == Type.INT96 && leaf.type().isTimestamp()
                      ? int96(leaf)
                      : arrow.refine(leaf)),
              leaf.definition(),
              leaf.repetition());
      case SchemaNode.Struct struct ->
          ParquetSchema.struct(
              struct.type().fields().stream().map(Field::name).toList(),
              struct.definition(),
              struct.members().stream().map(this::refine).toList());
      case SchemaNode.Sequence list -> {
        SchemaNode element = refine(list.element());
        List<Field> entry = element.type().fields();
        int length = lengths.getOrDefault(place(list), arrow.length(list));
        DataType type =
            list.type().id() == TypeId.MAP
                ? DataType.map(entry.get(0).type(), entry.get(1).type())
                : length > 0
                    ? DataType.array(element.type(), length)
                    : DataType.list(element.type());
        yield new SchemaNode.Sequence(type, list.definition(), list.repetition(), element);
      }
    };
  }

  /**
   * INT96 does not say whether it is an instant, and no 64-bit type has its range and precision.
   */
  private LeafType int96(SchemaNode.Leaf leaf) {
    if (int96AsSpark) {
      return leaf.stored().withType(DataType.TIMESTAMPTZ, LeafType.DROP_NANOS);
    }
    DataType type = arrow.timestamp(leaf);
    if (type == null) {
      type =
          spark.isPresent()
              ? DataType.TIMESTAMPTZ
              : needsMicroseconds(leaf) ? DataType.TIMESTAMP : DataType.TIMESTAMP_NS;
    }
    return leaf.stored().withType(type, 1);
  }

  /** Reads a column, to see whether a value lies outside the years 1677 to 2262. */
  private boolean needsMicroseconds(SchemaNode.Leaf leaf) {
    try {
      new ColumnReader(file, leaf, Workspace.unpooled())
          .forEachValue(0, file.groupCount(), _ -> {});
      return false;
    } catch (PlimsollException failure) {
      // Any other fault is reported when a query reads the column.
      return failure.code() == ErrorCode.OUT_OF_RANGE;
    }
  }
}
