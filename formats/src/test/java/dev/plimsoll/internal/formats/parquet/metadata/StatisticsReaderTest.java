package dev.plimsoll.internal.formats.parquet.metadata;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.domain.Domain;
import dev.plimsoll.internal.domain.Key;
import dev.plimsoll.internal.formats.io.MappedFile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.parquet.format.BoundaryOrder;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.IEEE754TotalOrder;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.NullType;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.UUIDType;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What statistics may be trusted for, by the rules in the format's parquet.thrift. */
class StatisticsReaderTest {
  private static final int ROWS = 30;
  private static final ColumnOrder BY_TYPE = ColumnOrder.TYPE_ORDER(new TypeDefinedOrder());
  private static final ColumnOrder TOTAL =
      ColumnOrder.IEEE_754_TOTAL_ORDER(new IEEE754TotalOrder());
  private static final List<Double> VALUES = Arrays.asList(-2.0, -1.0, 0.0, 1.0, Double.NaN, null);

  @TempDir Path folder;

  private static Key key(double value) {
    return Key.of(Value.of(value));
  }

  @Test
  void aClaimHoldsItsValuesAndWhatItCannotRuleOut() {
    for (int subset = 1; subset < 1 << VALUES.size(); subset++) {
      List<Double> rows =
          BitSet.valueOf(new long[] {subset}).stream().mapToObj(VALUES::get).toList();
      List<Double> numbers =
          rows.stream().filter(value -> value != null && !value.isNaN()).toList();
      for (int known = 0; known < 16; known++) {
        Double min = (known & 1) == 0 || numbers.isEmpty() ? null : numbers.getFirst();
        Double max = (known & 2) == 0 || numbers.isEmpty() ? null : numbers.getLast();
        long nulls = (known & 4) == 0 ? -1 : Collections.frequency(rows, null);
        long nans = (known & 8) == 0 ? -1 : Collections.frequency(rows, Double.NaN);
        Domain domain =
            new ColumnStatistics(
                    7,
                    7 + rows.size(),
                    min == null ? null : key(min),
                    max == null ? null : key(max),
                    nulls,
                    nans)
                .values(DataType.DOUBLE);
        assertEquals(nulls != 0, domain.hasNull());
        assertEquals(nans != 0 && nulls < rows.size(), domain.contains(key(Double.NaN)));
        boolean noNumbers = nulls >= 0 && nulls + Math.max(nans, 0) == rows.size();
        for (double number : VALUES.subList(0, 4)) {
          assertEquals(
              !noNumbers && (min == null || number >= min) && (max == null || number <= max),
              domain.contains(key(number)));
        }
      }
    }
  }

  @Test
  void contradictionsRuleNothingOut() {
    for (ColumnStatistics statisticsOf :
        List.of(
            new ColumnStatistics(0, 3, key(2), key(1), 1, 0),
            new ColumnStatistics(0, 3, key(1), Key.NAN, 1, 0),
            new ColumnStatistics(0, 3, Key.NAN, null, 1, 0))) {
      assertEquals(Domain.ALL, statisticsOf.values(DataType.DOUBLE));
    }
    assertTrue(
        new ColumnStatistics(0, 3, key(1), null, 3, 0).values(DataType.DOUBLE).contains(key(1)));
    assertTrue(
        new ColumnStatistics(0, 3, null, key(1), 3, 0).values(DataType.DOUBLE).contains(key(1)));
    assertTrue(
        new ColumnStatistics(0, 3, null, null, -1, 4).values(DataType.DOUBLE).contains(key(1)));
    // This integer has the key of NaN.
    assertEquals(
        Domain.anyOf(List.of(Key.NAN)),
        new ColumnStatistics(0, 3, Key.NAN, Key.NAN, 0, 0).values(DataType.BIGINT));
  }

  private static SchemaElement column(Type type) {
    return new SchemaElement("c").setType(type).setRepetition_type(FieldRepetitionType.OPTIONAL);
  }

  private static SchemaElement decimal(Type type) {
    return column(type)
        .setType_length(1)
        .setConverted_type(ConvertedType.DECIMAL)
        .setPrecision(2)
        .setScale(0);
  }

  private static byte[] bytes(String hex) {
    return HexFormat.of().parseHex(hex);
  }

  private static byte[] bytes(double value) {
    return ByteBuffer.allocate(8).order(ByteOrder.LITTLE_ENDIAN).putDouble(value).array();
  }

  private static StatisticsReader reader(
      SchemaElement column,
      ColumnOrder order,
      String writer,
      ColumnChunk chunk,
      MappedFile mapped) {
    List<SchemaElement> schema = List.of(new SchemaElement("m").setNum_children(1), column);
    FileMetaData footer =
        new FileMetaData(1, schema, ROWS, List.of(new RowGroup(List.of(chunk), 0, ROWS)))
            .setCreated_by(writer)
            .setColumn_orders(order == null ? null : List.of(order));
    ParquetFile file = new ParquetFile(mapped, footer, ParquetSchema.of(schema));
    return new StatisticsReader(file, file.schema().leaves().getFirst());
  }

  private static ColumnStatistics statisticsOf(
      SchemaElement column, ColumnOrder order, String writer, Statistics statistics) {
    return reader(
            column,
            order,
            writer,
            new ColumnChunk().setMeta_data(new ColumnMetaData().setStatistics(statistics)),
            null)
        .ofChunk(0);
  }

  /**
   * A bound counts in the newer fields if the file names its order, and in the older ones if {@code
   * signed}.
   */
  private static void assertBound(SchemaElement column, String hex, Key expected, boolean signed) {
    assertEquals(
        new ColumnStatistics(0, ROWS, expected, null, -1, -1),
        statisticsOf(column, BY_TYPE, null, new Statistics().setMin_value(bytes(hex))));
    assertEquals(
        new ColumnStatistics(0, ROWS, null, expected, -1, -1),
        statisticsOf(column, BY_TYPE, "parquet-mr", new Statistics().setMax_value(bytes(hex))));
    assertEquals(
        new ColumnStatistics(0, ROWS, null, null, -1, -1),
        statisticsOf(
            column,
            null,
            null,
            new Statistics().setMin_value(bytes(hex)).setMax_value(bytes(hex))));
    Key old = signed ? expected : null;
    assertEquals(
        new ColumnStatistics(0, ROWS, old, old, -1, -1),
        statisticsOf(
            column, BY_TYPE, null, new Statistics().setMin(bytes(hex)).setMax(bytes(hex))));
  }

  @Test
  void boundsAreReadOnlyWhereTheirOrderIsKnown() {
    assertBound(column(Type.INT32), "feffffff", new Key.FixedWidth(-2), true);
    assertBound(
        column(Type.INT32).setConverted_type(ConvertedType.UINT_32),
        "feffffff",
        new Key.FixedWidth(0xffff_fffeL),
        false);
    assertBound(column(Type.FLOAT), "0000c03f", key(1.5), true);
    assertBound(column(Type.BOOLEAN), "01", new Key.FixedWidth(1), true);
    assertBound(column(Type.BOOLEAN), "00", new Key.FixedWidth(0), true);
    assertBound(column(Type.BYTE_ARRAY), "", Key.of(Value.of("")), false);
    assertBound(column(Type.BYTE_ARRAY), "c3a9", Key.of(Value.of("é")), false);
    assertBound(decimal(Type.BYTE_ARRAY), "fffe", new Key.FixedWidth(-2), false);
    assertBound(decimal(Type.FIXED_LEN_BYTE_ARRAY), "fe", new Key.FixedWidth(-2), false);
    assertBound(
        column(Type.FIXED_LEN_BYTE_ARRAY)
            .setType_length(16)
            .setLogicalType(LogicalType.UUID(new UUIDType())),
        "ab".repeat(16),
        Key.of(Value.of("abababab-abab-abab-abab-abababababab")),
        false);

    assertBound(column(Type.INT96), "00000000000000008c3d2500", null, false);
    assertBound(
        column(Type.FIXED_LEN_BYTE_ARRAY)
            .setType_length(12)
            .setConverted_type(ConvertedType.INTERVAL),
        "01".repeat(12),
        null,
        false);
    assertBound(column(Type.INT32), "0100000000", null, true);
    assertBound(column(Type.BOOLEAN), "0101", null, true);
    assertBound(decimal(Type.BYTE_ARRAY), "", null, false);
    assertBound(column(Type.INT32).setConverted_type(ConvertedType.INT_8), "00010000", null, true);
  }

  @Test
  void oldWritersLoseFloatsAndNulls() {
    Statistics claim =
        new Statistics().setMin(bytes("0000c03f")).setMax(bytes("0000c03f")).setNull_count(0);
    Map<String, String> doubted =
        Map.of(
            "parquet-mr", "floats nulls",
            "parquet-mr version 1.8.1 (build 4aba4dae)", "floats nulls",
            "parquet-mr version 1.10.0 (build 031a6654)", "",
            "parquet-cpp version 1.3.2-SNAPSHOT", "floats nulls",
            "parquet-cpp version 1.5.1-SNAPSHOT", "nulls",
            "parquet-cpp-arrow version 5.0.0", "nulls",
            "parquet-cpp-arrow version 23.0.1", "",
            "impala version 2.11.0", "floats");
    doubted.forEach(
        (writer, doubts) -> {
          StatisticsReader reader =
              reader(
                  column(Type.FLOAT),
                  BY_TYPE,
                  writer,
                  new ColumnChunk().setMeta_data(new ColumnMetaData().setStatistics(claim)),
                  null);
          Domain values = reader.values(reader.ofChunk(0));
          assertEquals(doubts.contains("floats"), values.contains(key(7)), writer);
          assertEquals(doubts.contains("nulls"), values.hasNull(), writer);
        });
  }

  @Test
  void oldArrowWritersMisorderedTheBytesOfDecimals() {
    String writer = "parquet-cpp version 1.5.1";
    assertNull(
        statisticsOf(
                decimal(Type.FIXED_LEN_BYTE_ARRAY),
                BY_TYPE,
                writer,
                new Statistics().setMin_value(bytes("01")))
            .min());
    assertEquals(
        new Key.FixedWidth(1),
        statisticsOf(
                decimal(Type.INT32),
                BY_TYPE,
                writer,
                new Statistics().setMin_value(bytes("01000000")))
            .min());
    assertEquals(
        Key.of(Value.of("a")),
        statisticsOf(
                column(Type.BYTE_ARRAY),
                BY_TYPE,
                writer,
                new Statistics().setMin_value(bytes("61")))
            .min());
  }

  @Test
  void countsComeFromTheFileOrFromTheSchema() {
    assertEquals(
        new ColumnStatistics(0, ROWS, null, null, 2, 3),
        statisticsOf(
            column(Type.DOUBLE), BY_TYPE, null, new Statistics().setNull_count(2).setNan_count(3)));
    assertEquals(
        0,
        statisticsOf(
                column(Type.DOUBLE).setRepetition_type(FieldRepetitionType.REQUIRED),
                BY_TYPE,
                null,
                null)
            .nulls());
    assertEquals(
        new ColumnStatistics(0, ROWS, null, null, ROWS, -1),
        statisticsOf(
            column(Type.INT32).setLogicalType(LogicalType.UNKNOWN(new NullType())),
            BY_TYPE,
            null,
            new Statistics().setMin_value(bytes("01000000"))));
  }

  @Test
  void onlyTheTotalOrderMakesNanBoundsMeanAllNan() {
    Statistics nans =
        new Statistics().setMin_value(bytes(Double.NaN)).setMax_value(bytes(Double.NaN));
    assertEquals(
        Domain.ALL, statisticsOf(column(Type.DOUBLE), TOTAL, null, nans).values(DataType.DOUBLE));
    for (int nulls : new int[] {0, 2}) {
      nans.setNull_count(nulls);
      assertEquals(
          Domain.anyOf(List.of(Key.NAN)).withNull(nulls > 0),
          statisticsOf(column(Type.DOUBLE), TOTAL, null, nans).values(DataType.DOUBLE));
      assertEquals(
          Domain.NOT_NULL.withNull(nulls > 0),
          statisticsOf(column(Type.DOUBLE), BY_TYPE, null, nans).values(DataType.DOUBLE));
    }
    assertNull(statisticsOf(column(Type.INT64), TOTAL, null, nans).min());
    assertEquals(
        Domain.ALL,
        statisticsOf(column(Type.DOUBLE), TOTAL, null, nans.deepCopy().setMin_value(bytes(1)))
            .values(DataType.DOUBLE));
    assertEquals(
        Domain.ALL,
        statisticsOf(column(Type.DOUBLE), TOTAL, null, nans.deepCopy().setMax_value(bytes(1)))
            .values(DataType.DOUBLE));
  }

  @Test
  void eachPageHasItsOwnClaim() throws IOException {
    Function<Double, ByteBuffer> bound = value -> ByteBuffer.wrap(bytes(value));
    ColumnIndex index =
        new ColumnIndex(
            List.of(false, true),
            Stream.of(1.0, 0.0).map(bound).toList(),
            Stream.of(2.0, 0.0).map(bound).toList(),
            BoundaryOrder.UNORDERED);
    assertEquals(
        List.of(
            new ColumnStatistics(0, 10, key(1), key(2), -1, -1),
            new ColumnStatistics(10, ROWS, null, null, 20, -1)),
        pages(index, BY_TYPE));
    index.setNull_counts(List.of(3L, -1L)).setNan_counts(List.of(4L, 0L));
    assertEquals(
        List.of(
            new ColumnStatistics(0, 10, key(1), key(2), 3, 4),
            new ColumnStatistics(10, ROWS, null, null, -1, 0)),
        pages(index, BY_TYPE));
    assertEquals(new ColumnStatistics(0, 10, null, null, 3, 4), pages(index, null).getFirst());
    List<ByteBuffer> nans = Stream.of(1.0, Double.NaN).map(bound).toList();
    assertEquals(
        new ColumnStatistics(10, ROWS, null, null, 5, 15),
        pages(
                new ColumnIndex(List.of(false, false), nans, nans, BoundaryOrder.UNORDERED)
                    .setNull_counts(List.of(0L, 5L)),
                TOTAL)
            .getLast());
    assertThrows(ParquetException.class, () -> pages(index.setNull_pages(List.of(false)), BY_TYPE));
  }

  private List<ColumnStatistics> pages(ColumnIndex index, ColumnOrder order) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Util.writeColumnIndex(index, out);
    ColumnChunk chunk =
        new ColumnChunk().setColumn_index_offset(0).setOffset_index_offset(out.size());
    Util.writeOffsetIndex(
        new OffsetIndex(List.of(new PageLocation(0, 0, 0), new PageLocation(0, 0, 10))), out);
    try (MappedFile mapped =
        MappedFile.open(Files.write(folder.resolve("indexes"), out.toByteArray()))) {
      return reader(column(Type.DOUBLE), order, null, chunk, mapped).ofPages(0);
    }
  }
}
