package dev.plimsoll.internal.store;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.Value;
import dev.plimsoll.internal.domain.Domain;
import dev.plimsoll.internal.domain.Key;
import dev.plimsoll.internal.domain.RowFilter;
import dev.plimsoll.internal.scan.BatchStream;
import dev.plimsoll.internal.scan.IndexUse;
import dev.plimsoll.internal.scan.Workers;
import dev.plimsoll.internal.store.log.ColumnDefinition;
import dev.plimsoll.kernels.Comparison;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The indexes that skip runs of rows deliver just the runs that docs/format.md says. */
class ZonedIndexTest {
  private static final int ROWS = 2 * 4096 + 100;
  private static final int NULL_ROW = 5000;
  private static final List<ColumnDefinition> COLUMNS =
      List.of(Rows.column("x", DataType.DOUBLE), Rows.column("s", DataType.VARCHAR));

  @TempDir Path folder;
  private Store store;
  private Transaction transaction;

  /** The floats ascend from -0.0 to NaN, and the strings ascend too. */
  private static Value value(int column, int row) {
    return row == NULL_ROW
        ? Value.ofNull(COLUMNS.get(column).type())
        : column == 1
            ? Value.of("s" + (10_000 + row))
            : Value.of(row == 0 ? -0.0 : row == ROWS - 1 ? Double.longBitsToDouble(-1) : row);
  }

  private void create(String kind, int rows, int... columns) {
    store = Rows.withFiles(folder);
    transaction = store.begin();
    transaction.createTable("t", COLUMNS);
    transaction.append(
        "t",
        Rows.morsels(
            COLUMNS,
            IntStream.range(0, rows)
                .mapToObj(row -> List.of(value(0, row), value(1, row)))
                .toList()),
        Workers.serial());
    for (int column : columns) {
      transaction
          .alter("t", Workers.serial())
          .createIndex("i" + column, kind, List.of(COLUMNS.get(column).name()), Map.of());
    }
  }

  @AfterEach
  void close() {
    store.close();
  }

  private int delivered(int column, Domain domain) {
    StoredTable table = transaction.table("t");
    BatchStream batches =
        BatchStream.serial(
            table.scan(
                Rows.request(
                    table, new RowFilter.In(column, domain), IndexUse.ALWAYS, false, 4096)));
    int rows = 0;
    for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
      rows += batch.selectedCount();
    }
    return rows;
  }

  @Test
  void theLastZoneMayBeFull() {
    create("zonemap", 2048, 0);
    assertEquals(1024, delivered(0, Domain.anyOf(List.of(Key.of(value(0, 2047))))));
  }

  @ParameterizedTest
  @CsvSource({"zonemap, 1024", "bloom, 4096"})
  void aLookupDeliversOneZone(String kind, int zoneRows) {
    create(kind, ROWS, 0, 1);
    for (int column = 0; column < 2; column++) {
      for (int row : new int[] {0, 1023, 1024, 4095, 4096, NULL_ROW, 8191, 8192, ROWS - 1}) {
        Domain domain =
            row == NULL_ROW ? Domain.ONLY_NULL : Domain.anyOf(List.of(Key.of(value(column, row))));
        assertEquals(row < 8192 ? zoneRows : 100, delivered(column, domain), "row " + row);
      }
    }
    assertEquals(
        zoneRows + 100, delivered(0, Domain.anyOf(List.of(Key.of(Value.of(0.0)), Key.NAN))));
    assertEquals(
        100,
        delivered(
            0, Domain.compare(Comparison.GREATER, Key.of(Value.of(Double.POSITIVE_INFINITY)))));
    assertEquals(0, delivered(0, Domain.anyOf(List.of(Key.of(Value.of(-5.0))))));
    assertEquals(ROWS, delivered(0, Domain.NOT_NULL));
  }

  /**
   * Stored filters must keep their meaning, so the bits are worked out here from the description.
   */
  @ParameterizedTest
  @ValueSource(ints = {9, ROWS})
  void aBloomFilterHasTheDocumentedBits(int rows) throws IOException {
    create("bloom", rows, 1);
    int zones = Math.ceilDiv(rows, 4096);
    int perZone = Math.ceilDiv(Math.min(rows, 4096), 4);
    long[] expected = new long[zones * perZone];
    for (int row = 0; row < rows; row++) {
      long hash =
          row == NULL_ROW
              ? 0x0123456789abcdefL
              : Hashing.xxh3_64()
                  .hashBytesToLong(value(1, row).string().getBytes(StandardCharsets.UTF_8));
      for (int i = 0; i < 5; i++) {
        expected[(int) (((hash >>> 32) * perZone) >>> 32) * zones + row / 4096] |=
            1L << ((hash >>> (6 * i)) % 64);
      }
    }
    Path file =
        Rows.files(folder).stream()
            .filter(path -> path.toString().endsWith(".index"))
            .findFirst()
            .orElseThrow();
    long[] found = new long[expected.length];
    ByteBuffer.wrap(Files.readAllBytes(file))
        .order(ByteOrder.LITTLE_ENDIAN)
        .asLongBuffer()
        .get(found);
    assertArrayEquals(expected, found);
  }
}
