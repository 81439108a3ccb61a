package dev.plimsoll.jdbc;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A batch that runs as one statement stores what its entries would, one after another. */
class InsertBatchTest extends DriverFixture {
  private static final int ENTRIES = 16;

  /** New York is five hours behind UTC in January. */
  @ParameterizedTest
  @ValueSource(strings = {"INSERT", "INSERT OR IGNORE"})
  void castsInTheSessionsZone(String verb) throws SQLException {
    statement.execute(
        """
        SET TimeZone = 'America/New_York';
        CREATE TABLE t (k INT PRIMARY KEY, a TIMESTAMPTZ, b TIMESTAMPTZ, c DATE, d TIMESTAMPTZ[])""");
    try (PreparedStatement insert =
        connection.prepareStatement(verb + " INTO t VALUES (?, ?, ?, ?, ?)")) {
      insert.setString(2, "1970-01-01 01:00");
      insert.setObject(3, LocalDateTime.of(1970, 1, 1, 2, 0));
      insert.setObject(4, Instant.EPOCH);
      insert.setArray(5, connection.createArrayOf("TIMESTAMPTZ", new String[] {"1970-01-01"}));
      for (int k = 0; k < ENTRIES; k++) {
        insert.setInt(1, k);
        insert.addBatch();
      }
      insert.executeBatch();
    }
    assertEquals(
        List.of("21600.0 25200.0 1969-12-31 18000.0"),
        lines(
            statement.executeQuery(
                "SELECT DISTINCT concat_ws(' ', epoch(a), epoch(b), c, epoch(d[1])) AS x FROM t"),
            "x"));
  }

  @Test
  void aMacroSeesTheEntriesBeforeItsOwn() throws SQLException {
    statement.execute(
        """
        CREATE TABLE t (id BIGINT, v INT);
        CREATE MACRO next_id() AS (SELECT count(*) + 1 FROM t)""");
    try (PreparedStatement insert =
        connection.prepareStatement("INSERT INTO t VALUES (next_id(), ?)")) {
      for (int v = 1; v <= ENTRIES; v++) {
        insert.setInt(1, v);
        insert.addBatch();
      }
      insert.executeBatch();
    }
    assertEquals(
        List.of("" + ENTRIES),
        lines(statement.executeQuery("SELECT count(*) AS n FROM t WHERE id = v"), "n"));
  }
}
