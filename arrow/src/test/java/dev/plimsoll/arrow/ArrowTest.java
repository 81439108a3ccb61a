package dev.plimsoll.arrow;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.plimsoll.Database;
import dev.plimsoll.Result;
import dev.plimsoll.Session;
import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import java.io.*;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.*;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.dictionary.*;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.ipc.*;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ArrowTest {
  private static final long ODD_NAN = 0xfff8000000000123L;

  private final RootAllocator allocator = new RootAllocator();
  private final Database database = Database.temporary();
  private final Session session = database.newSession();

  /** The allocator fails here if a buffer leaked. */
  @AfterEach
  void close() {
    database.close();
    allocator.close();
  }

  private VectorSchemaRoot doubles(int rows) {
    Float8Vector x = new Float8Vector("x", allocator);
    for (int row = 0; row < rows; row++) {
      x.setSafe(row, row);
    }
    x.setValueCount(rows);
    return VectorSchemaRoot.of(x);
  }

  @Test
  void queriesVectorsInPlace() {
    try (VectorSchemaRoot root = doubles(4);
        ArrowTable _ = ArrowTable.register(session, "v", root)) {
      Float8Vector x = (Float8Vector) root.getVector(0);
      x.set(1, -0.0);
      x.set(2, Double.longBitsToDouble(ODD_NAN));
      assertEquals(
          List.of(List.of(0L), List.of(Long.MIN_VALUE), List.of(ODD_NAN)),
          session.query("SELECT float_bits(x) FROM v WHERE x = 0 OR x > 'inf'").toList());
    }
    assertEquals(
        ErrorCode.UNKNOWN_NAME,
        assertThrows(PlimsollException.class, () -> session.query("FROM v")).code());
  }

  @Test
  void aUuidKeepsItsType() throws IOException {
    UUID id = UUID.fromString("a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11");
    try (ArrowReader reader =
            ArrowResults.reader(
                session.query("SELECT unnest([?::UUID, NULL]) AS u", id), allocator);
        ArrowTable _ = ArrowTable.register(session, "v", reader)) {
      assertEquals(
          "arrow.uuid",
          reader
              .getVectorSchemaRoot()
              .getSchema()
              .findField("u")
              .getMetadata()
              .get("ARROW:extension:name"));
      assertEquals(
          List.of(List.of(id), Collections.singletonList(null)), session.query("FROM v").toList());
    }
  }

  @Test
  void outlivesItsVectorsAndFailsCleanlyOnceClosed() {
    ArrowTable table;
    try (VectorSchemaRoot root = doubles(10_000)) {
      table = ArrowTable.register(session, "v", root);
    }
    assertEquals(List.of(List.of(49_995_000.0)), session.query("SELECT sum(x) FROM v").toList());
    Result open = session.query("FROM v");
    open.next();
    table.close();
    assertEquals(ErrorCode.CLOSED, assertThrows(PlimsollException.class, open::next).code());
  }

  @Test
  void readsAStreamWhoseDictionaryIsReplaced() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (VarCharVector words = new VarCharVector("s", allocator)) {
      words.setSafe(0, new byte[] {'a'});
      words.setValueCount(1);
      Dictionary dictionary = new Dictionary(words, new DictionaryEncoding(7, false, null));
      var provider = new DictionaryProvider.MapDictionaryProvider(dictionary);
      try (VectorSchemaRoot root =
              VectorSchemaRoot.of((FieldVector) DictionaryEncoder.encode(words, dictionary));
          ArrowStreamWriter writer = new ArrowStreamWriter(root, provider, bytes)) {
        assertThrows(PlimsollException.class, () -> ArrowTable.register(session, "v", root));
        writer.writeBatch();
        words.getDataBuffer().setByte(0, 'b');
        writer.writeBatch();
      }
    }
    try (ArrowReader reader =
            new ArrowStreamReader(new ByteArrayInputStream(bytes.toByteArray()), allocator);
        ArrowTable _ = ArrowTable.register(session, "v", reader)) {
      assertEquals(List.of(List.of("a"), List.of("b")), session.query("FROM v").toList());
    }
  }

  @Test
  void givesResultsAsArrowVectors() throws IOException {
    try (ArrowReader reader =
        ArrowResults.reader(
            session.query(
                "SELECT range AS n, ? AS x, nullif('s' || range, 's4') AS s, [range, NULL] AS l FROM range(5)",
                Double.longBitsToDouble(ODD_NAN)),
            allocator,
            3)) {
      VectorSchemaRoot root = reader.getVectorSchemaRoot();
      assertTrue(reader.loadNextBatch() && root.getRowCount() == 3);
      assertTrue(reader.loadNextBatch() && root.getRowCount() == 2);
      assertEquals(4, ((BigIntVector) root.getVector("n")).get(1));
      assertEquals(ODD_NAN, root.getVector("x").getDataBuffer().getLong(8));
      assertEquals("[s3, null]", root.getVector("s").toString());
      assertEquals(Arrays.asList(3L, null), ((ListVector) root.getVector("l")).getObject(0));
      assertFalse(reader.loadNextBatch());
      assertFalse(reader.loadNextBatch());
    }
  }

  @Test
  void everyTypeSurvivesTheWayOutAndBack() throws IOException {
    String query =
        """
        SELECT range % 2 = 0 AS b, (range % 100)::TINYINT AS t, range::UBIGINT AS u, (range % 9)::FLOAT16 AS h, -range::FLOAT AS f, range::DECIMAL(30,2) AS d,
          CASE WHEN range % 3 > 0 THEN 'é' || range END AS s, 'a'::BLOB AS bytes, DATE '2024-01-01' + range::INT AS day, TIME '01:02:03' AS clock,
          TIMESTAMPTZ '2024-01-01 00:00:00+00' AS zoned, TIMESTAMP_NS '2024-01-01 00:00:00.000000001' AS fine, INTERVAL 3 MONTH AS span,
          [1, range]::FLOAT[2] AS pair, {'a': [range], 'b': 'x'} AS nested, map([range], ['v']) AS m FROM range(?)
        """
            .replace("% ", "%% ")
            .replace("?", "%d");
    for (int rows : new int[] {0, 5000}) {
      try (ArrowReader reader =
              ArrowResults.reader(session.query(query.formatted(rows)), allocator, 999);
          ArrowTable _ = ArrowTable.register(session, "back", reader)) {
        assertEquals(session.contentHash(query.formatted(rows)), session.contentHash("FROM back"));
      }
    }
  }

  @Test
  void membersWithoutNamesEachGetAVector() throws IOException {
    try (ArrowReader reader =
            ArrowResults.reader(session.query("SELECT [row(1, 'a')]"), allocator);
        ArrowTable _ = ArrowTable.register(session, "back", reader)) {
      assertEquals("[[[{1=1, _1=a}]]]", session.query("FROM back").toList().toString());
    }
  }
}
