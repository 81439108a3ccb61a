package dev.plimsoll.internal.formats.parquet;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.domain.RowFilter;
import dev.plimsoll.internal.formats.io.MappedFile;
import dev.plimsoll.internal.scan.RowSource;
import dev.plimsoll.internal.scan.ScanRequest;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ParquetSourceTest {
  @TempDir Path folder;

  @Test
  void readsEveryEncodingOfTheReferenceWriter() throws IOException, SQLException {
    String fields =
        """
        optional boolean flag; optional int32 small; required int64 large; optional float f; optional double d; optional binary text (STRING);
        optional fixed_len_byte_array(5) amount (DECIMAL(11,2)); optional int64 at (TIMESTAMP(MILLIS,false)); optional int32 clock (TIME(MILLIS,false));
        optional fixed_len_byte_array(16) id (UUID); repeated group pairs { required int32 n; repeated binary words (STRING); }""";
    try (Duck duck = new Duck()) {
      for (int mode = 0; mode < 8; mode++) {
        Random random = new Random(mode);
        int bits = mode;
        Path path =
            ParquetJava.write(
                folder.resolve(mode + ".parquet"),
                fields,
                1500,
                builder ->
                    builder
                        .withWriterVersion(ParquetProperties.WriterVersion.values()[bits & 1])
                        .withDictionaryEncoding((bits & 2) != 0)
                        .withByteStreamSplitEncoding((bits & 4) != 0)
                        .withPageRowCountLimit(170)
                        .withDictionaryPageSize(2000),
                (group, row) -> fill(group, row, random));
        List<List<Object>> expected = duck.rows("FROM '" + path + "'");
        if (mode >= 4) {
          Footers.edit(
              path,
              footer ->
                  footer
                      .getRow_groups()
                      .forEach(
                          group ->
                              group.getColumns().forEach(ColumnChunk::unsetOffset_index_offset)));
        }
        try (RowSource source = ParquetSource.open(MappedFile.open(path))) {
          Fixtures.assertRows(expected, Fixtures.read(path), "mode " + mode);
          for (int batchRows : new int[] {1, 7, 300}) {
            ParquetWriterTest.assertSparseReads(
                source,
                Fixtures.request(
                    ScanRequest.everything(source).columns(), RowFilter.all(), batchRows),
                expected,
                random);
          }
        }
      }
    }
  }

  private static void fill(Group group, int row, Random random) {
    group.add("large", random.nextLong() >> (row / 24));
    if (random.nextInt(10) == 0) {
      return;
    }
    byte[] bytes = new byte[16];
    random.nextBytes(bytes);
    bytes[0] >>= 4;
    group
        .append("flag", random.nextBoolean())
        .append("small", row < 600 ? row % 9 : random.nextInt())
        .append("f", random.nextFloat())
        .append("d", random.nextGaussian())
        .append("text", "prefix-é" + (row < 600 ? row % 5 : row))
        .append("amount", Binary.fromConstantByteArray(bytes, 0, 5))
        .append("at", random.nextLong(1L << 41))
        .append("clock", random.nextInt(86_400_000))
        .append("id", Binary.fromConstantByteArray(bytes));
    for (int pairs = random.nextInt(4); pairs > 0; pairs--) {
      Group pair = group.addGroup("pairs").append("n", pairs);
      for (int words = random.nextInt(3); words > 0; words--) {
        pair.add("words", "w" + random.nextInt(9));
      }
    }
  }

  @Test
  void readsDuckDbsFilesInEveryCodec() throws SQLException {
    try (Duck duck = new Duck()) {
      for (String options :
          List.of(
              "COMPRESSION brotli",
              "COMPRESSION gzip, PARQUET_VERSION V2",
              "COMPRESSION zstd, PARQUET_VERSION V2",
              "COMPRESSION lz4")) {
        Path path = folder.resolve("duck.parquet");
        duck.run(
            "COPY (SELECT i, nullif(i % 7, 0) AS n, (i * 7919 % 1013)::FLOAT AS f, 't' || i AS t, [i, NULL] AS l, {'x': i / 4} AS s FROM range(3000) r(i)) TO '"
                + path
                + "' ("
                + options
                + ")");
        Fixtures.assertRows(duck.rows("FROM '" + path + "'"), Fixtures.read(path), options);
      }
    }
  }

  /** Snappy is decompressed a part at a time, so these pages have many parts. */
  @Test
  void readsLargeSnappyPagesInEveryEncodingOfDuckDb() throws SQLException {
    try (Duck duck = new Duck()) {
      for (String version : List.of("V1", "V2")) {
        Path path = folder.resolve(version + ".parquet");
        duck.run(
            "COPY (SELECT hash(i) >> 1 AS n, sin(i) AS d, nullif(i * 1.37, 137)::FLOAT AS f, md5(i::VARCHAR) AS t, hash(i) % 1000 AS coded, hash(i) % 2 = 0 AS b, [cos(i), NULL] AS l FROM range(20000) r(i)) TO '"
                + path
                + "' (COMPRESSION snappy, PARQUET_VERSION "
                + version
                + ")");
        Fixtures.assertRows(duck.rows("FROM '" + path + "'"), Fixtures.read(path), version);
      }
    }
  }

  /** The example in the format's description of the encoding. */
  @Test
  void readsLevelsPackedFromTheHighBit() {
    int[] levels = new int[8];
    RleDecoder.highBitFirst(
            new ByteReader(new byte[] {0b00000101, 0b00111001, 0b01110111}, 0, 3), 3, 8)
        .read(levels, 0, 8);
    assertArrayEquals(new int[] {0, 1, 2, 3, 4, 5, 6, 7}, levels);
  }

  @Test
  void restoresFixedSizeListsFromArrowsSchema() throws IOException {
    var element =
        org.apache.arrow.vector.types.pojo.Field.nullable("item", new ArrowType.Int(32, true));
    var pair =
        new org.apache.arrow.vector.types.pojo.Field(
            "v", FieldType.nullable(new ArrowType.FixedSizeList(2)), List.of(element));
    String schema =
        Base64.getEncoder()
            .encodeToString(
                new org.apache.arrow.vector.types.pojo.Schema(List.of(pair)).serializeAsMessage());
    Path path =
        ParquetJava.write(
            folder.resolve("pairs.parquet"),
            "optional group v (LIST) { repeated int32 item; }",
            1,
            builder -> builder.withExtraMetaData(Map.of("ARROW:schema", schema)),
            (group, _) -> group.addGroup(0).append("item", 3).append("item", 4));
    try (RowSource source = ParquetSource.open(MappedFile.open(path))) {
      assertEquals(DataType.array(DataType.INTEGER, 2), source.fields().getFirst().type());
    }
    assertEquals("[[[3, 4]]]", Fixtures.read(path).toString());
    Footers.edit(
        path,
        footer ->
            footer.addToKey_value_metadata(new KeyValue(TypeHints.ARRAYS_KEY).setValue("0:1:3")));
    assertRefused(path, ErrorCode.FILE_DAMAGED, "INTEGER[3] has 2 elements");
  }

  @Test
  void int96KeepsItsNanosecondsOrItsRange() throws IOException {
    int lastDay = (int) LocalDate.of(9999, 12, 31).toEpochDay() + 2_440_588;
    Path path =
        ParquetJava.write(
            folder.resolve("int96.parquet"),
            "required int96 fine; required int96 far; required int96 both;",
            1,
            builder -> builder,
            (group, _) ->
                group
                    .append("fine", new NanoTime(2_440_589, 7))
                    .append("far", new NanoTime(lastDay, 1000))
                    .append("both", new NanoTime(lastDay, 7)));
    try (RowSource source = ParquetSource.open(MappedFile.open(path))) {
      assertEquals(
          List.of(
              List.of(
                  Instant.parse("1970-01-02T00:00:00.000000007Z"),
                  Instant.parse("9999-12-31T00:00:00.000001Z"))),
          Fixtures.read(source, ScanRequest.of(List.of(0, 1), RowFilter.all())));
    }
    assertRefused(path, ErrorCode.OUT_OF_RANGE, "\"both\"");
  }

  @Test
  void refusesATypeOnlyWhenItsColumnIsRead() throws IOException {
    Path path =
        ParquetJava.write(
            folder.resolve("wide.parquet"),
            "required int32 n; optional binary huge (DECIMAL(50,2));",
            1,
            builder -> builder,
            (group, _) -> group.add(0, 4));
    try (RowSource source = ParquetSource.open(MappedFile.open(path))) {
      assertEquals(
          List.of(List.of(BigDecimal.valueOf(4))),
          Fixtures.read(source, ScanRequest.of(List.of(0), RowFilter.all())));
    }
    assertRefused(path, ErrorCode.UNSUPPORTED, "\"huge\" holds the type DECIMAL(50,2)");
  }

  @Test
  void badFilesGiveOneClearError() throws IOException {
    Path path = folder.resolve("bad.parquet");
    assertRefused(path, ErrorCode.FILE_NOT_FOUND, "no such file");
    assertRefused(Files.writeString(path, ""), ErrorCode.FILE_DAMAGED, "it is empty");
    assertRefused(
        Files.writeString(path, "a,b\n1,2\n"), ErrorCode.FILE_DAMAGED, "is not a Parquet file");
    assertRefused(Files.writeString(path, "PARE........PARE"), ErrorCode.UNSUPPORTED, "encrypted");
    byte[] bytes =
        Files.readAllBytes(
            Fixtures.write(path, List.of(Value.of("some text").vector()), "none", 0));
    assertRefused(
        Files.write(path, Arrays.copyOf(bytes, bytes.length - 9)),
        ErrorCode.FILE_DAMAGED,
        "cut off");
    bytes[new String(bytes, StandardCharsets.ISO_8859_1).indexOf("some")]++;
    assertRefused(
        Files.write(path, bytes),
        ErrorCode.FILE_DAMAGED,
        "\"c0\" of row group 1, a page does not match its checksum");
    assertRefused(
        ParquetJava.write(
            folder.resolve("latin.parquet"),
            "required binary t (STRING);",
            1,
            builder -> builder,
            (group, _) -> group.add(0, Binary.fromConstantByteArray(new byte[] {(byte) 0xe9}))),
        ErrorCode.FILE_DAMAGED,
        "not valid UTF-8");
  }

  private static void assertRefused(Path path, ErrorCode code, String cause) {
    PlimsollException error = assertThrows(PlimsollException.class, () -> Fixtures.read(path));
    assertEquals(code, error.code(), error.getMessage());
    assertTrue(
        error.getMessage().contains(path.toString()) && error.getMessage().contains(cause),
        error.getMessage());
  }
}
