package dev.plimsoll.jdbc;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.*;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.*;
import java.sql.Date;
import java.sql.Timestamp;
import java.time.*;
import java.util.Arrays;
import java.util.Calendar;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ConversionsTest extends DriverFixture {
  private final TimeZone original = TimeZone.getDefault();

  @AfterEach
  void restoreZone() {
    TimeZone.setDefault(original);
  }

  private ResultSet echo(Object value) throws SQLException {
    PreparedStatement echo = connection.prepareStatement("SELECT ?");
    echo.setObject(1, value);
    ResultSet rows = echo.executeQuery();
    assertTrue(rows.next());
    return rows;
  }

  @Test
  void boundFloatsKeepTheirBitsAndCompareByValue() throws SQLException {
    for (long bits : new long[] {0x8000000000000000L, 0xfff8000000000123L, 1}) {
      assertEquals(
          bits, Double.doubleToRawLongBits(echo(Double.longBitsToDouble(bits)).getDouble(1)));
    }
    assertEquals(
        0xffc00123, Float.floatToRawIntBits(echo(Float.intBitsToFloat(0xffc00123)).getFloat(1)));
    statement.execute(
        "CREATE TABLE t (x DOUBLE, y DOUBLE NAN AS NULL); INSERT INTO t VALUES (0.0, 1), (-0.0, 'NaN'), ('-NaN', 2), ('inf', 3)");
    for (Object[] check :
        new Object[][] {
          {"x = ?", -0.0, 2},
          {"x < ?", 0.0, 0},
          {"x = ?", Double.NaN, 1},
          {"x < ?", Double.NaN, 3},
          {"y <> ?", Double.NaN, 0},
          {"y IS NOT DISTINCT FROM ?", Double.NaN, 1}
        }) {
      PreparedStatement count =
          connection.prepareStatement("SELECT count(*) AS n FROM t WHERE " + check[0]);
      count.setDouble(1, (double) check[1]);
      assertEquals(
          List.of(check[2].toString()), lines(count.executeQuery(), "n"), Arrays.toString(check));
    }
  }

  @Test
  void aBoundStringIsNeverSql() throws SQLException {
    String text = "'); DROP TABLE t; -- ? $1 \0 \\ é";
    statement.execute("CREATE TABLE t (s VARCHAR)");
    PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?)");
    insert.setString(1, text);
    insert.execute();
    insert.addBatch();
    insert.executeBatch();
    assertEquals(List.of(text, text), lines(statement.executeQuery("FROM t"), "s"));
    assertState("22018", () -> echo("half \ud83d"));
  }

  @Test
  void numbersAndBooleansConvert() throws SQLException {
    ResultSet row =
        row(
            "SELECT ' 42 ', 'true', '-NaN', 1, true, 2.50::DECIMAL(4,2), 3e0, 18446744073709551615::UBIGINT, NULL::INT");
    assertEquals(42, row.getByte(1));
    assertEquals(42.0, row.getDouble(1));
    assertTrue(row.getBoolean(2) && row.getBoolean(4));
    assertTrue(Double.isNaN(row.getDouble(3)));
    assertEquals(1, row.getInt(5));
    assertEquals(new BigDecimal("2.50"), row.getObject(6));
    assertEquals(3L, row.getObject(7, long.class));
    assertEquals(new BigDecimal("18446744073709551615"), row.getBigDecimal(8));
    assertEquals("1", row.getObject(4, String.class));
    assertEquals(0, row.getInt(9));
    assertTrue(row.wasNull());
    assertNull(row.getObject(9, Integer.class));
  }

  @Test
  void noValueIsLostSilently() throws SQLException {
    ResultSet row =
        row(
            "SELECT 2.5, 3000000000, 1e300, 'NaN'::DOUBLE, 2, TIME '01:02:03.000004', 'é', [1, NULL], '1e999999999', DATE '1582-10-10'");
    assertState("22003", () -> row.getLong(1));
    assertState("22003", () -> row.getInt(2));
    assertState("22003", () -> row.getFloat(3));
    assertState("22003", () -> row.getBigDecimal(4));
    assertState("22003", () -> row.getBoolean(5));
    assertState("22003", () -> row.getTime(6));
    assertState("22018", () -> row.getAsciiStream(7));
    assertState("22018", () -> row.getInt(7));
    assertState("22003", () -> row.getObject(8, int[].class));
    assertState("22003", () -> row.getObject(9, BigInteger.class));
    assertState("22003", () -> row.getDate(10));
    assertEquals(LocalDate.of(1582, 10, 10), row.getObject(10));
  }

  @Test
  void timestampsAreThoseOfTheJdkAroundChangesOfTheClocks() throws SQLException {
    for (String zone : List.of("America/New_York", "Australia/Lord_Howe", "Pacific/Apia")) {
      TimeZone.setDefault(TimeZone.getTimeZone(zone));
      ResultSet rows =
          connection
              .createStatement()
              .executeQuery(
                  "FROM range(TIMESTAMP '2011-01-01 00:00:00.5', TIMESTAMP '2012-01-02', INTERVAL 25 MINUTE)");
      while (rows.next()) {
        LocalDateTime time = rows.getObject(1, LocalDateTime.class);
        Timestamp stamp = Timestamp.valueOf(time);
        assertEquals(stamp.toLocalDateTime().equals(time) ? stamp : time, rows.getObject(1));
      }
    }
  }

  @Test
  void timesFollowTheCalendarOrTheJvm() throws SQLException {
    TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
    Calendar tokyo = Calendar.getInstance(TimeZone.getTimeZone("Asia/Tokyo"));
    ResultSet row =
        row(
            "SELECT TIMESTAMP '2024-03-10 02:30:00.000001', DATE '2024-01-02', TIME '09:00:00.25', TIMESTAMPTZ '2024-01-01 23:00:00+00', '2024-01-02 03:04:05+01', 'infinity'::DATE");
    assertEquals(
        Instant.parse("2024-03-09T17:30:00.000001Z"), row.getTimestamp(1, tokyo).toInstant());
    assertState("22003", () -> row.getTimestamp(1));
    assertEquals(LocalDateTime.parse("2024-03-10T02:30:00.000001"), row.getObject(1));
    assertEquals(Date.valueOf("2024-01-02"), row.getObject(2));
    assertEquals(
        new Date(Instant.parse("2024-01-01T15:00:00Z").toEpochMilli()), row.getDate(2, tokyo));
    assertEquals(new Time(250), row.getTime(3, tokyo));
    assertEquals(Instant.parse("2024-01-01T23:00:00Z"), row.getTimestamp(4).toInstant());
    assertEquals(Instant.parse("2024-01-02T02:04:05Z"), row.getTimestamp(5).toInstant());
    assertEquals(LocalDate.MAX, row.getObject(6, LocalDate.class));
    assertEquals("infinity", echo(LocalDate.MAX).getString(1));
    PreparedStatement echo = connection.prepareStatement("SELECT ? AS v");
    echo.setTimestamp(1, new Timestamp(0), tokyo);
    assertEquals(List.of("1970-01-01 09:00:00"), lines(echo.executeQuery(), "v"));
  }

  @Test
  void setObjectConvertsToTheNamedType() throws SQLException {
    PreparedStatement echo = connection.prepareStatement("SELECT typeof($1) AS t, $1 AS v");
    for (Object[] check :
        new Object[][] {
          {"12", JDBCType.INTEGER, "INTEGER 12"},
          {1, JDBCType.BOOLEAN, "BOOLEAN true"},
          {-0.0, JDBCType.VARCHAR, "VARCHAR -0.0"},
          {"2024-01-02", JDBCType.DATE, "DATE 2024-01-02"},
          {7L, JDBCType.DOUBLE, "DOUBLE 7.0"}
        }) {
      echo.setObject(1, check[0], (JDBCType) check[1]);
      assertEquals(List.of(check[2]), lines(echo.executeQuery(), "t", "v"));
    }
    echo.setObject(1, new BigDecimal("1.255"), Types.DECIMAL, 2);
    assertEquals(List.of("1.26"), lines(echo.executeQuery(), "v"));
    assertState("22003", () -> echo.setObject(1, 300, Types.TINYINT));
  }

  @Test
  void streamsGoInAndOut() throws SQLException, IOException {
    byte[] bytes = {0, -1, 2};
    assertArrayEquals(
        bytes, echo(new ByteArrayInputStream(bytes)).getBinaryStream(1).readAllBytes());
    assertArrayEquals(bytes, echo(echo(bytes).getBlob(1)).getBytes(1));
    assertEquals("né", echo(new StringReader("né")).getCharacterStream(1).readAllAsString());
    assertEquals("", echo(echo("").getClob(1)).getString(1));
    assertState(
        "22023",
        () ->
            connection
                .prepareStatement("SELECT ?")
                .setCharacterStream(1, new StringReader("ab"), 3));
  }

  @Test
  void arraysStructsAndMapsGoInAndOut() throws SQLException {
    ResultSet row = echo(connection.createArrayOf("DOUBLE", new Object[] {-0.0, null, 3}));
    Array array = row.getArray(1);
    assertEquals(Types.DOUBLE, array.getBaseType());
    assertArrayEquals(new Double[] {-0.0, null, 3.0}, (Double[]) array.getArray());
    assertEquals(List.of("2 null", "3 3.0"), lines(array.getResultSet(2, 5), "INDEX", "VALUE"));
    assertEquals("[-0.0, NULL, 3.0]", array.toString());
    assertArrayEquals(new float[] {1, -0f}, echo(new float[] {1, -0f}).getObject(1, float[].class));
    Struct struct =
        (Struct)
            echo(connection.createStruct(
                    "STRUCT(d DATE, xs INT[])", new Object[] {"2024-01-02", List.of(1)}))
                .getObject(1);
    assertEquals("STRUCT(d DATE, xs INTEGER[])", struct.getSQLTypeName());
    assertEquals(Date.valueOf("2024-01-02"), struct.getAttributes()[0]);
    assertArrayEquals(
        new Integer[] {1}, (Integer[]) ((Array) struct.getAttributes()[1]).getArray());
    assertEquals(Map.of(1, "a"), echo(Map.of(1, "a")).getObject(1));
    Struct unnamed = (Struct) row("SELECT (1, 'a')").getObject(1);
    assertArrayEquals(new Object[] {1, "a"}, unnamed.getAttributes());
    assertEquals("(1, a)", unnamed.toString());
    assertEquals("[{'a': 1}, NULL]", row("SELECT [{'a': 1}, NULL]").getObject(1).toString());
  }
}
